// SPDX-License-Identifier: Apache-2.0
#ifndef itkSubApertureImageFilter_h
#define itkSubApertureImageFilter_h

#include "Holography/detail/HologramAxes.h"
#include "Holography/detail/SubAperture.h"

namespace itk
{
/** \class SubApertureImageFilter
 * \brief Selects one direction of view from a hologram.
 *
 * The aperture, whose centre pixel lies at \f$a\f$ from the optical axis, is moved on to that axis and tilted:
 *
 * \f[ U_A(x) = U(x + a) \exp(2\pi i \, a \cdot x / (\lambda d)) \f]
 *
 * inside it, and zero outside: Eq. 5 of Ahrenberg et al. (see FresnelPropagationImageFilter). Propagated by the same
 * distance \f$d\f$, it shows the scene from the aperture's side, with what lies at that distance kept in place. The
 * output has the input's size. The tilt is paraxial, and is sampled finely enough for the methods other than the
 * direct one only while \f$|a| < \lambda|d| / (2\delta)\f$, at the pitch \f$\delta\f$.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<std::complex<float>, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT SubApertureImageFilter : public OpticsImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SubApertureImageFilter);

  using Self = SubApertureImageFilter;
  using Superclass = OpticsImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  static_assert(std::is_same_v<typename TOutputImage::PixelType, std::complex<float>>,
                "The output must be std::complex<float>.");

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SubApertureImageFilter);

  using PitchType = Vector<double, 2>;
  using ApertureType = ImageRegion<2>;

  /** Those of the propagation that follows, in millimetres. Wavelength and distance are required. */
  itkOpticsParameterMacro(Wavelength, double, m_SubAperture.light.wavelength);
  itkOpticsParameterMacro(Distance, double, m_SubAperture.light.distance);
  itkOpticsParameterMacro(RefractiveIndex, double, m_SubAperture.light.refractiveIndex);

  /** The pixel pitch along x and y. Zero, the default, takes the input's spacing. */
  itkOpticsParameterMacro(PixelPitch, const PitchType &, m_PixelPitch);
  void
  SetPixelPitch(double pitch)
  {
    this->SetPixelPitch(MakeVector(pitch, pitch));
  }

  /** The part of the hologram to look through, in the input's indices. Empty, the default, is all of it. */
  itkOpticsParameterMacro(Aperture, const ApertureType &, m_Aperture);

protected:
  using typename Superclass::Geometry;

  SubApertureImageFilter() = default;
  ~SubApertureImageFilter() override = default;

  void
  ComputeOutputGeometry(Geometry & geometry) override
  {
    m_SubAperture.axes = optics::ResolveAxes(geometry, m_PixelPitch, m_Aperture);
    m_SubAperture.Validate();
  }

  void
  Compute(optics::DataManager & data) override
  {
    m_SubAperture.Run(data);
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Distance: " << this->GetDistance() << '\n';
    os << indent << "Wavelength: " << this->GetWavelength() << '\n';
    os << indent << "RefractiveIndex: " << this->GetRefractiveIndex() << '\n';
    os << indent << "PixelPitch: " << m_PixelPitch << '\n';
    os << indent << "Aperture: " << m_Aperture.GetIndex() << ' ' << m_Aperture.GetSize() << '\n';
  }

private:
  PitchType           m_PixelPitch{};
  ApertureType        m_Aperture;
  optics::SubAperture m_SubAperture;
};
} // namespace itk

#endif
