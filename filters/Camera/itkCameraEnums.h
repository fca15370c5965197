// SPDX-License-Identifier: Apache-2.0
#ifndef itkCameraEnums_h
#define itkCameraEnums_h

#include <cstdint>
#include <iosfwd>

namespace itk
{
/** \class CameraEnums
 * \brief The enumerations of the camera filters.
 * \ingroup Optics
 */
class CameraEnums
{
public:
  /** How radiance becomes irradiance. \sa RadianceToIrradianceImageFilter for the equations. */
  enum class Irradiance : std::uint8_t
  {
    Exact,
    Classic, ///< ISET's until 2021
    None     ///< the input is irradiance already
  };

  /** What lies outside the scene. */
  enum class PadWith : std::uint8_t
  {
    Zero,
    Mean,   ///< of each band
    Corner, ///< the first pixel, which ISET calls "border"
    Edge    ///< the nearest pixel
  };

  /** How a PSF is interpolated when it is rotated. */
  enum class Rotation : std::uint8_t
  {
    Bilinear,
    Nearest
  };

  /** Which way leads from the axis to the field point in a PSF's array, shown with its first row on top. */
  enum class FieldDirection : std::uint8_t
  {
    Right,
    Down,
    Left,
    Up
  };

  /** The colours of a sensor's first two pixels in its first two rows. */
  enum class ColourFilterArray : std::uint8_t
  {
    None,
    RGGB,
    GRBG,
    GBRG,
    BGGR
  };

  enum class SensorOutput : std::uint8_t
  {
    Electrons,
    Raw,      ///< counts
    Linear,   ///< three planes in sRGB's primaries
    Developed ///< those, encoded as sRGB
  };
};

std::ostream &
operator<<(std::ostream & out, CameraEnums::Irradiance value);

std::ostream &
operator<<(std::ostream & out, CameraEnums::PadWith value);

std::ostream &
operator<<(std::ostream & out, CameraEnums::Rotation value);

std::ostream &
operator<<(std::ostream & out, CameraEnums::FieldDirection value);

std::ostream &
operator<<(std::ostream & out, CameraEnums::ColourFilterArray value);

std::ostream &
operator<<(std::ostream & out, CameraEnums::SensorOutput value);
} // namespace itk

#endif
