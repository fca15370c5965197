// SPDX-License-Identifier: Apache-2.0
#ifndef itkOffAxisDemodulationImageFilter_h
#define itkOffAxisDemodulationImageFilter_h

#include "Core/detail/FastLength.h"
#include "Holography/detail/Demodulator.h"
#include "itkOpticsImageFilter.h"

namespace itk
{
/** \class OffAxisDemodulationImageFilter
 * \brief Takes the complex field out of an off-axis hologram.
 *
 * \f[ U = F^{-1}[ M \cdot F[ (I - \bar I) \exp(-2\pi i (s_x x / W + s_y y / H)) ] ] \f]
 *
 * The sideband \f$s\f$ is in bins of the frame's FFT, and need not be whole; \f$M\f$ is a disc whose edge fades from
 * 0.85 to 1.15 radii. For a frame
 * \f$|R + O|^2\f$ the result is \f$O R^*\f$ or, from the other sideband, its conjugate, which negates both the phase
 * and the distance to focus. The output has the input's size, or covers it with fewer pixels.
 *
 * The sideband is found as the strongest island of the spectrum apart from the zero order: its peak, between bins, or
 * its centroid if a curved wave has spread it. Without one Update() throws. Of the two, that of negative y is taken,
 * or of negative x if y is zero.
 *
 * A complex input, from phase shifting say, has one sideband and no zero order. It loses the carrier of its strongest
 * wave, and is filtered only if a radius is set.
 *
 * \sa WavefrontFlatteningImageFilter for when there is no reference hologram.
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<std::complex<float>, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT OffAxisDemodulationImageFilter : public OpticsImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(OffAxisDemodulationImageFilter);

  using Self = OffAxisDemodulationImageFilter;
  using Superclass = OpticsImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(OffAxisDemodulationImageFilter);

  static_assert(std::is_same_v<typename TOutputImage::PixelType, std::complex<float>>,
                "The output must be std::complex<float>.");

  using SidebandType = Vector<double, 2>;

  /** Signed bins along x and y. Zero, the default, finds it in each frame. */
  void
  SetSideband(const SidebandType & bin)
  {
    this->SetParameter(m_Demodulator.given.bin, { bin[0], bin[1] });
  }
  SidebandType
  GetSideband() const
  {
    return m_Demodulator.given.bin.data();
  }

  /** Takes the twin of the sideband that is found or given. */
  itkOpticsParameterMacro(UseOppositeSideband, bool, m_Demodulator.opposite);
  itkBooleanMacro(UseOppositeSideband);

  /** Of the disc, in cycles a pixel. Zero, the default, is a third of the carrier, or more for a spread sideband. */
  itkOpticsParameterMacro(Radius, double, m_Demodulator.given.radius);

  /** Up to the input's, which is the default and what zero stands for. It must hold the disc. */
  void
  SetOutputSize(const Size<2> & size)
  {
    const auto side = [&](int axis) {
      return static_cast<int>(std::min<SizeValueType>(size[axis], optics::Lattice::MostPixels));
    };
    this->SetParameter(m_Demodulator.outputSize, { side(0), side(1) });
  }
  Size<2>
  GetOutputSize() const
  {
    return MakeSize(m_Demodulator.outputSize[0], m_Demodulator.outputSize[1]);
  }

  /** After a run, the least size with a fast FFT that loses nothing of the field: about a third of each side. */
  Size<2>
  GetNativeSize() const
  {
    const auto side = [&](int axis) {
      return std::min(optics::FastLength(m_Applied.BinsAlong(m_FrameSize[axis])), m_FrameSize[axis]);
    };
    return MakeSize(side(0), side(1));
  }

  /** A recording without the sample. The field is divided by its field, from the same sideband. */
  itkOpticsSetInputMacro(ReferenceImage, "reference hologram", TInputImage);

  /** Those of the last run. Setting them saves the search in later frames. */
  SidebandType
  GetAppliedSideband() const
  {
    return m_Applied.bin.data();
  }
  double
  GetAppliedRadius() const
  {
    return m_Applied.radius;
  }

protected:
  using typename Superclass::Geometry;

  OffAxisDemodulationImageFilter() = default;
  ~OffAxisDemodulationImageFilter() override = default;

  void
  ComputeOutputGeometry(Geometry & geometry) override
  {
    optics::RequireSinglePlane(geometry.region);
    this->RequireSameSize("reference hologram", "hologram");
    m_Demodulator.Validate(geometry.region.GetSize(0), geometry.region.GetSize(1));
    for (unsigned int axis = 0; axis < 2; ++axis)
    {
      m_FrameSize[axis] = static_cast<int>(geometry.region.GetSize(axis));
      const int    side = m_Demodulator.outputSize[axis] > 0 ? m_Demodulator.outputSize[axis] : m_FrameSize[axis];
      const double growth = (static_cast<double>(m_FrameSize[axis]) / side - 1) * geometry.spacing[axis];
      for (unsigned int i = 0; i < TOutputImage::ImageDimension; ++i)
      {
        geometry.origin[i] += geometry.direction(i, axis) * growth * (0.5 - geometry.region.GetIndex(axis));
      }
      geometry.spacing[axis] += growth;
      geometry.region.SetSize(axis, side);
    }
  }

  void
  Compute(optics::DataManager & data) override
  {
    m_Applied =
      m_Demodulator.Run(data, this->template BindNamedInput<typename TInputImage::PixelType>("reference hologram"));
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Sideband: " << this->GetSideband() << '\n';
    os << indent << "UseOppositeSideband: " << this->GetUseOppositeSideband() << '\n';
    os << indent << "Radius: " << this->GetRadius() << '\n';
    os << indent << "OutputSize: " << this->GetOutputSize() << '\n';
    os << indent << "AppliedSideband: " << this->GetAppliedSideband() << '\n';
    os << indent << "AppliedRadius: " << this->GetAppliedRadius() << '\n';
  }

private:
  optics::Demodulator m_Demodulator;
  optics::Sideband    m_Applied;
  std::array<int, 2>  m_FrameSize{};
};
} // namespace itk

#endif
