// SPDX-License-Identifier: Apache-2.0
#ifndef itkHologramImageFilterBase_h
#define itkHologramImageFilterBase_h

#include "Holography/detail/PropagationSettings.h"
#include "itkOpticsImageFilter.h"

namespace itk
{
/** \class HologramImageFilterBase
 * \brief The optics that the holography filters share: light, distance, pixel pitch and aperture.
 *
 * Lengths are in millimetres (see OpticsUnits). The input is one plane, 2D or W x H x 1, real or complex. The optical
 * axis goes through the pixel at size / 2, counted from the start of its region.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT HologramImageFilterBase : public OpticsImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(HologramImageFilterBase);

  using Self = HologramImageFilterBase;
  using Superclass = OpticsImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  using PitchType = Vector<double, 2>;
  using ApertureType = ImageRegion<2>;

  static_assert(TInputImage::ImageDimension >= 2, "A hologram has two axes.");

  itkOverrideGetNameOfClassMacro(HologramImageFilterBase);

  /** The wavelength in vacuum. Required. */
  void
  SetWavelength(double wavelength)
  {
    this->SetParameter(m_Light.wavelength, wavelength);
  }
  double
  GetWavelength() const
  {
    return m_Light.wavelength;
  }

  /** How far the field is carried forward; a negative distance carries it back. Required. */
  void
  SetDistance(double distance)
  {
    this->SetParameter(m_Light.distance, distance);
  }
  double
  GetDistance() const
  {
    return m_Light.distance;
  }

  /** The refractive index of the medium. The default is 1. */
  void
  SetRefractiveIndex(double index)
  {
    this->SetParameter(m_Light.refractiveIndex, index);
  }
  double
  GetRefractiveIndex() const
  {
    return m_Light.refractiveIndex;
  }

  /** The pixel pitch along x and y. Zero, the default, takes the input's spacing. */
  void
  SetPixelPitch(const PitchType & pitch)
  {
    this->SetParameter(m_PixelPitch, pitch);
  }
  void
  SetPixelPitch(double pitch)
  {
    this->SetPixelPitch(MakeVector(pitch, pitch));
  }
  itkGetConstReferenceMacro(PixelPitch, PitchType);

  /** The part of the hologram to look through, in the input's indices. Empty, the default, is all of it. */
  void
  SetAperture(const ApertureType & aperture)
  {
    this->SetParameter(m_Aperture, aperture);
  }
  itkGetConstReferenceMacro(Aperture, ApertureType);

protected:
  using typename Superclass::Geometry;

  HologramImageFilterBase() = default;
  ~HologramImageFilterBase() override = default;

  const optics::LightPath &
  GetLightPath() const
  {
    return m_Light;
  }

  /** Checks pitch and aperture, and makes the pitch the spacing of the input's `geometry`. */
  std::array<optics::HologramAxis, 2>
  ResolveAxes(Geometry & geometry) const
  {
    const auto & region = geometry.region;
    optics::RequireSinglePlane(region);
    if ((m_Aperture.GetSize(0) == 0) != (m_Aperture.GetSize(1) == 0))
    {
      throw optics::Error("the aperture has no area");
    }
    std::array<optics::HologramAxis, 2> axes;
    for (unsigned int i = 0; i < 2; ++i)
    {
      if (m_PixelPitch[i] != 0)
      {
        geometry.spacing[i] = m_PixelPitch[i];
      }
      axes[i] = optics::HologramAxis::Checked("xy"[i],
                                              region.GetSize(i),
                                              geometry.spacing[i],
                                              m_Aperture.GetIndex(i) - region.GetIndex(i),
                                              m_Aperture.GetSize(i));
    }
    return axes;
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Wavelength: " << m_Light.wavelength << '\n';
    os << indent << "Distance: " << m_Light.distance << '\n';
    os << indent << "RefractiveIndex: " << m_Light.refractiveIndex << '\n';
    os << indent << "PixelPitch: " << m_PixelPitch << '\n';
    os << indent << "Aperture: " << m_Aperture.GetIndex() << ' ' << m_Aperture.GetSize() << '\n';
  }

private:
  optics::LightPath m_Light;
  PitchType         m_PixelPitch{};
  ApertureType      m_Aperture;
};
} // namespace itk

#endif
