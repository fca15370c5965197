// SPDX-License-Identifier: Apache-2.0
#ifndef itkFreeSpaceImageFilterBase_h
#define itkFreeSpaceImageFilterBase_h

#include "Holography/detail/HologramAxes.h"
#include "itkHolographyEnums.h"

namespace itk
{
/** \class FreeSpaceImageFilterBase
 * \brief The light, the sampling, the method and the padding of every filter that propagates.
 *
 * Lengths are in millimetres (see OpticsUnits). The input is one plane, 2D or W x H x 1, real or complex. The optical
 * axis goes through the pixel at size / 2, counted from the start of its region.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT FreeSpaceImageFilterBase : public OpticsImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(FreeSpaceImageFilterBase);

  using Self = FreeSpaceImageFilterBase;
  using Superclass = OpticsImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(FreeSpaceImageFilterBase);

  static_assert(TInputImage::ImageDimension >= 2, "A hologram has two axes.");

  using PitchType = Vector<double, 2>;
  using ApertureType = ImageRegion<2>;
  using MethodEnum = HolographyEnums::Method;

  /** The wavelength in vacuum. Required. */
  itkOpticsParameterMacro(Wavelength, double, m_Settings.light.wavelength);

  /** The refractive index of the medium. The default is 1. */
  itkOpticsParameterMacro(RefractiveIndex, double, m_Settings.light.refractiveIndex);

  /** The pixel pitch along x and y. Zero, the default, takes the input's spacing. */
  itkOpticsParameterMacro(PixelPitch, const PitchType &, m_PixelPitch);
  void
  SetPixelPitch(double pitch)
  {
    this->SetPixelPitch(MakeVector(pitch, pitch));
  }

  /** The part of the hologram to look through, in the input's indices. Empty, the default, is all of it. */
  itkOpticsParameterMacro(Aperture, const ApertureType &, m_Aperture);

  /** The default is the angular spectrum. */
  itkOpticsParameterMacro(Method, MethodEnum, m_Settings.method);

  /** The margin on each side, as a fraction of the size, rounded up to a fast FFT length: 0.5 doubles the window.
   * The direct method returns the whole window at a finer pitch; the others crop it. The default is none. */
  itkOpticsParameterMacro(Padding, double, m_Settings.padding);

  /** Fills the margin, and what lies outside the aperture, with the mean instead of zero, so that the edge of an
   * in-line hologram does not diffract. The direct method ignores it. */
  itkOpticsParameterMacro(PadWithMean, bool, m_Settings.padWithMean);
  itkBooleanMacro(PadWithMean);

  /** Subtracts the mean over the aperture first, which suppresses the zero order of a raw frame. */
  itkOpticsParameterMacro(RemoveMean, bool, m_Settings.removeMean);
  itkBooleanMacro(RemoveMean);

  /** Drops the waves that would move sideways by more than half the window and wrap round. The direct method
   * ignores it. */
  itkOpticsParameterMacro(BandLimit, bool, m_Settings.bandLimit);
  itkBooleanMacro(BandLimit);

  /** How far in front of the input plane a point source lies, on the optical axis; zero, the default, is a plane wave.
   * Input and output are then the field over the illumination. At the distance d the source, at L, magnifies by
   * L / (L + d), and the output has the object's own scale. This holds while the sensor looks small from the source. */
  itkOpticsParameterMacro(SourceDistance, double, m_Settings.sourceDistance);

  /** That magnification, as of UpdateOutputInformation(). */
  double
  GetMagnification() const
  {
    return m_Settings.Magnification();
  }

  /** The highest frequency in the input, in cycles a pixel: the radius of a demodulated sideband, say. The default is
   * 0.5. A lower one filters nothing, but widens the valid range and lets autofocus take longer steps. */
  itkOpticsParameterMacro(Bandwidth, double, m_Settings.bandwidth);

  /** The range of |distance| in which the method is sampled finely enough, as of UpdateOutputInformation(). */
  double
  GetMinimumValidDistance() const
  {
    return m_Settings.ValidDistances()[0];
  }
  double
  GetMaximumValidDistance() const
  {
    return m_Settings.ValidDistances()[1];
  }

  /** Empty if the distance is in that range. Otherwise the filter also issues it as a warning, once. */
  std::string
  GetSamplingWarning() const
  {
    return m_SamplingWarning;
  }

protected:
  using typename Superclass::Geometry;

  FreeSpaceImageFilterBase() = default;
  ~FreeSpaceImageFilterBase() override = default;

  /** Completes and checks the settings, for a propagation by each of `distances`; they keep the first. */
  void
  ResolveSettings(Geometry & geometry, std::initializer_list<double> distances);

  /** Gives the geometry a new size and pitch, with its centre pixel at `centre` from the optical axis. */
  void
  Regrid(Geometry & geometry, unsigned int axis, int size, double pitch, double centre = 0) const;

  /** To the grid that the method yields. */
  void
  UseOwnGrid(Geometry & geometry) const;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

  optics::PropagationSettings m_Settings;

private:
  PitchType    m_PixelPitch{};
  ApertureType m_Aperture;
  std::string  m_SamplingWarning;
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkFreeSpaceImageFilterBase.hxx"
#endif

#endif
