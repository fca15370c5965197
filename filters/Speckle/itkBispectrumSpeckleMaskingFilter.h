// SPDX-License-Identifier: Apache-2.0
#ifndef itkBispectrumSpeckleMaskingFilter_h
#define itkBispectrumSpeckleMaskingFilter_h

#include "itkBurstImageFilterBase.h"
#include "itkOpticsTelescopeMacro.h"

namespace itk
{
/** \class BispectrumSpeckleMaskingFilter
 * \brief Restores a burst of short exposures through the atmosphere to the image that a perfect telescope would give.
 *
 * In each apodised tile, with \f$I\f$ the spectra of the frames, the mean bispectrum
 *
 * \f[ B(u, v) = \langle I(u)\, I(v)\, I^*(u + v) \rangle, \qquad |v_x|, |v_y| \le \text{ShiftLimit} \f]
 *
 * has the object's closure phases, from which \f$\phi(u + v) = \phi(u) + \phi(v) - \arg B\f$ follows ring by ring. The
 * modulus is Labeyrie's, \f$T \sqrt{(\langle |I|^2 \rangle - N) / S}\f$, with \f$N\f$ the noise, \f$T\f$ the
 * telescope's transfer function and \f$S\f$ the speckle transfer function. That comes from a reference star, or from
 * the r0 and the correction by adaptive optics that are given, or that fit each tile's spectral ratio.
 *
 * Y. Zheng et al., "GPU-accelerated speckle masking reconstruction algorithm for high-resolution solar images",
 * J. Korean Astron. Soc. 51, 65 (2018), Eq. 1.
 *
 * \sa BurstImageFilterBase for preparation, tiles and memory.
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<float, 2>>
class ITK_TEMPLATE_EXPORT BispectrumSpeckleMaskingFilter : public BurstImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(BispectrumSpeckleMaskingFilter);

  using Self = BispectrumSpeckleMaskingFilter;
  using Superclass = BurstImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(BispectrumSpeckleMaskingFilter);

  /** The optics have no default. The seeing is measured unless it is set. */
  itkOpticsTelescopeMacro(itkOpticsParameterMacro, this->m_Settings.telescope);

  /** What is not set is fitted. Zero modes say that there is no adaptive optics, and -1, the default, that nobody
   * knows. */
  // NOLINTNEXTLINE(performance-unnecessary-value-param)
  itkOpticsCorrectionMacro(itkOpticsParameterMacro, this->m_Settings.adaptiveOptics);

  /** A burst of a single star in the same seeing. The dark and the flat hold for it too if it has their size. */
  itkOpticsSetInputMacro(ReferenceStar, "reference star", TInputImage);

  /** A burst of the same size that was exposed together with the input, and may be too faint to be restored by itself.
   * Its image follows from their cross power (C. U. Keller and O. von der Luehe, A&A 261, 321, 1992). */
  itkOpticsSetInputMacro(NarrowBand, "narrow band", TInputImage);

  /** As DarkImage, FlatImage and FlatIncludesDark, for that. */
  itkOpticsSetInputMacro(NarrowBandDarkImage, "narrow band's dark image", TOutputImage);
  itkOpticsSetInputMacro(NarrowBandFlatImage, "narrow band's flat image", TOutputImage);
  itkOpticsParameterMacro(NarrowBandFlatIncludesDark, bool, this->m_Inputs.narrow.flatHasDark);

  /** Of the last run, and null without a NarrowBand. Each run makes a new one. */
  TOutputImage *
  GetNarrowBandImage()
  {
    return m_NarrowBandImage;
  }

  /** From 1 to 15, and 5 by default. No more than a quarter of the tile is used. */
  itkOpticsParameterMacro(ShiftLimit, unsigned int, this->m_Settings.shiftLimit);

  /** Sweeps that move the recursion's phases towards the weighted least-squares ones, up to 0.6 of the cut-off. The
   * default is 12; zero keeps the recursion's. */
  itkOpticsParameterMacro(NumberOfRefinements, unsigned int, this->m_Settings.refinements);

  /** Scales the noise that the Wiener filter expects: 1 by default, more for a smoother image, and 0 for no filter. */
  itkOpticsParameterMacro(NoiseFilterStrength, double, this->m_Settings.noiseFilter);

  /** Also divides by the telescope's own transfer function, under a stronger noise filter. Off by default. */
  itkOpticsParameterMacro(Deconvolve, bool, this->m_Settings.deconvolves);
  itkBooleanMacro(Deconvolve);

  /** D/r0 of each tile, in the order of GetTileCenters(). It is NaN where adaptive optics hides it. */
  std::vector<double>
  GetTileSeeingRatios() const
  {
    return this->OfEachTile([](const optics::TileFindings & tile) { return tile.TurbulenceRatio(); });
  }

  /** In millimetres, or zero without a Diameter. */
  std::vector<double>
  GetTileFriedParameters() const
  {
    return this->OfEachTile(
      [&](const optics::TileFindings & tile) { return this->GetDiameter() / tile.TurbulenceRatio(); });
  }

  /** The modes that adaptive optics seems to have corrected in each tile, and their efficiency. Both are zero without.
   */
  std::vector<double>
  GetTileCorrectedModes() const
  {
    return this->OfEachTile(
      [](const optics::TileFindings & tile) { return tile.correction ? tile.correction->modes : 0; });
  }

  std::vector<double>
  GetTileEfficiencies() const
  {
    return this->OfEachTile(
      [](const optics::TileFindings & tile) { return tile.correction ? tile.correction->efficiency : 0; });
  }

  /** The tiles unfit for a fit, such as those of empty sky. They take the seeing of the nearest that has one. */
  std::vector<unsigned int>
  GetUnfittedTiles() const
  {
    std::vector<unsigned int> tiles;
    for (unsigned int tile = 0; tile < this->m_Findings.tiles.size(); ++tile)
    {
      if (this->m_Findings.tiles[tile].source >= optics::TileFindings::Source::Borrowed)
      {
        tiles.push_back(tile);
      }
    }
    return tiles;
  }

protected:
  BispectrumSpeckleMaskingFilter() { this->m_Settings.usesBispectrum = true; }
  ~BispectrumSpeckleMaskingFilter() override = default;

  void
  ComputeOutputGeometry(typename Superclass::Geometry & geometry) override
  {
    Superclass::ComputeOutputGeometry(geometry);
    this->RequireSameSize("narrow band", "burst");
    this->RequireFrameSize("narrow band's dark image", geometry);
    this->RequireFrameSize("narrow band's flat image", geometry);
    if (const auto * star = this->GetNamedInput("reference star"))
    {
      const auto size = star->GetLargestPossibleRegion().GetSize();
      this->m_Settings.ValidateStar(size[0], size[1], size[2]);
      this->m_Inputs.starHeight = static_cast<int>(size[1]);
    }
  }

  void
  Compute(optics::DataManager & data) override
  {
    this->m_Inputs.star = this->template BindNamedInput<typename TInputImage::PixelType>("reference star");
    optics::NarrowBandInputs & narrow = this->m_Inputs.narrow;
    narrow.frames = this->template BindNamedInput<typename TInputImage::PixelType>("narrow band");
    narrow.dark = this->template BindNamedInput<float, 2>("narrow band's dark image");
    narrow.flat = this->template BindNamedInput<float, 2>("narrow band's flat image");
    m_NarrowBandImage = narrow.frames ? TOutputImage::New() : nullptr;
    if (m_NarrowBandImage)
    {
      m_NarrowBandImage->CopyInformation(this->GetOutput());
      m_NarrowBandImage->SetRegions(this->GetOutput()->GetLargestPossibleRegion());
      m_NarrowBandImage->Allocate();
      narrow.result = data.output.Shape().At(m_NarrowBandImage->GetBufferPointer());
    }
    Superclass::Compute(data);
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Telescope: " << this->m_Settings.telescope.Describe() << '\n';
    os << indent << "AdaptiveOptics: " << this->m_Settings.adaptiveOptics.Describe() << '\n';
    os << indent << "ShiftLimit: " << this->GetShiftLimit() << '\n';
    os << indent << "NumberOfRefinements: " << this->GetNumberOfRefinements() << '\n';
    os << indent << "NoiseFilterStrength: " << this->GetNoiseFilterStrength() << '\n';
    os << indent << "Deconvolve: " << this->GetDeconvolve() << '\n';
  }

private:
  template <typename TValue>
  std::vector<double>
  OfEachTile(const TValue & value) const
  {
    std::vector<double> values(this->m_Findings.tiles.size());
    std::transform(this->m_Findings.tiles.begin(), this->m_Findings.tiles.end(), values.begin(), value);
    return values;
  }

  typename TOutputImage::Pointer m_NarrowBandImage;
};
} // namespace itk

#endif
