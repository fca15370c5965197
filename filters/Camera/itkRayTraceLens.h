// SPDX-License-Identifier: Apache-2.0
#ifndef itkRayTraceLens_h
#define itkRayTraceLens_h

#include "Camera/detail/LensData.h"
#include "itkCameraEnums.h"
#include "itkImage.h"
#include "itkOpticsCompatibility.h"

namespace itk
{
/** \class RayTraceLens
 * \brief What a design program says of a rotationally symmetric lens: tables over field height and wavelength.
 *
 * Heights are those of the ideal image, the focal length times the tangent of the field angle. All lengths are in
 * millimetres. Each table has its own heights and wavelengths, and one that is not set has no effect.
 *
 * A PSF is kept as that of a point to the right of the axis: with the first row on top, "outward" is to the right.
 *
 * \sa RayTraceOpticsImageFilter
 * \ingroup Optics
 */
class RayTraceLens : public Object
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(RayTraceLens);

  using Self = RayTraceLens;
  using Superclass = Object;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(RayTraceLens);

  using ValuesType = std::vector<double>;
  using PSFImageType = Image<float, 2>;
  using FieldDirectionEnum = CameraEnums::FieldDirection;

  /** For messages. */
  void
  SetName(const std::string & name);

  /** The effective focal length. Has no default. */
  void
  SetFocalLength(double length);

  /** Has no default. */
  void
  SetWorkingFNumber(double number);

  /** Only the classic formula for irradiance takes it. */
  void
  SetMagnification(double magnification);

  /** The chief ray's real heights. In all tables the wavelength varies fastest. */
  void
  SetDistortion(const ValuesType & heights, const ValuesType & wavelengths, const ValuesType & realHeights);

  /** The irradiance of an even scene, relative to that on the axis. */
  void
  SetRelativeIllumination(const ValuesType & heights, const ValuesType & wavelengths, const ValuesType & fractions);

  void
  SetTransmittance(const ValuesType & wavelengths, const ValuesType & fractions);

  /** Removes all PSFs, and makes room for one at each height and wavelength. */
  void
  SetPSFGrid(const ValuesType & heights, const ValuesType & wavelengths);

  /** Copies a PSF of any size, spacing and scale. The chief ray is at x = y = 0, unless the origin is left at zero:
   * then at sample n / 2. `outward` is the way from the axis to its field point. */
  void
  SetPSF(unsigned int         height,
         unsigned int         wavelength,
         const PSFImageType * image,
         FieldDirectionEnum   outward = FieldDirectionEnum::Right);

  /** A copy, with outward to the right. */
  PSFImageType::Pointer
  GetPSF(unsigned int height, unsigned int wavelength) const;

  /** The greatest height that all tables reach. */
  double
  GetFieldHeight() const
  {
    return m_Data.FieldHeight();
  }

  /** Throws an exception that names what is missing or malformed. The filter does the same. */
  void
  Validate() const;

  /** All that was set. */
  const optics::LensData &
  GetData() const
  {
    return m_Data;
  }

protected:
  RayTraceLens() = default;
  ~RayTraceLens() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  template <typename T>
  void
  Change(T & member, T value);

  std::size_t
  IndexOf(unsigned int height, unsigned int wavelength) const;

  optics::LensData m_Data;
};
} // namespace itk

#endif
