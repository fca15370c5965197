// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCameraSettings_h
#define itkOpticsCameraSettings_h

#include "Camera/detail/Bands.h"
#include "Camera/itkCameraEnums.h"
#include "Core/detail/Peers.h"

namespace itk::optics
{
/** What the user sets for every camera model. Lengths are in millimetres. */
struct CameraSettings
{
  double                  fieldOfView{}; ///< zero takes the pitch from the input
  std::array<double, 2>   pitch{};       ///< in place of the input's, unless it is zero
  double                  radianceScale{ 1 };
  CameraEnums::Irradiance irradiance{ CameraEnums::Irradiance::Exact };
  std::vector<double>     transmittance{ 1 };
  double                  padding{ -1 }; ///< negative is automatic
  CameraEnums::PadWith    padWith{ CameraEnums::PadWith::Zero };
  bool                    crops{ true };
  bool                    holdsEnds{};
  bool                    prefersXyz{};
};

/** A scene's way through a camera, as far as it is the same for every model. */
struct Shot
{
  /** Automatic padding ends at this many pixels, or at the scene's own size if that is more. */
  static constexpr int LeastPaddingLimit = 512;

  Cube                  scene;
  std::vector<double>   wavelengths;
  std::array<double, 2> pitch{};
  std::vector<float>    gains;   ///< from radiance to irradiance
  std::array<float, 2>  slope{}; ///< see SceneBands
  CameraEnums::PadWith  padWith{};
  std::array<int, 2>    padded{};
  std::array<int, 2>    before{}; ///< the padding left of the scene and above it
  bool                  crops{};
  bool                  givesXyz{};               ///< in place of the bands
  Peers *               peers{ &Peers::Alone() }; ///< between which the bands are split

  Cube
  Result() const
  {
    return crops ? scene : Cube{ padded[0], padded[1], scene.bands };
  }

  /** Sets the pitch from the field of view, if there is one, and the gains to `gain` times the transmittance. */
  void
  Expose(const CameraSettings & settings, double imageDistance, double gain);

  /** Pads by the fraction that the settings give, or else by `needed` pixels. */
  void
  Pad(const CameraSettings & settings, const std::array<double, 2> & needed);

  /** Pads the shot, with automatic padding widened to lengths that transform fast. */
  void
  PadForFft(const CameraSettings & settings, const std::array<double, 2> & needed);
};

struct ThinLens
{
  double fNumber{};
  double focalLength{};
  double distance{};
  bool   fallsOff{ true };

  double
  ImageDistance() const
  {
    return focalLength / (1 - focalLength / distance);
  }

  /** Throws unless it has a focal length, and its distance, which is called `name`, lies beyond that. */
  void
  RequireImage(const std::string & name = "the scene's distance") const;

  /** Checks what the settings need of it, and exposes the shot through so much of its pupil. */
  void
  Expose(const CameraSettings & settings, Shot & shot, double openShare = 1) const;
};

/** Throws unless a parameter without a default is set and positive. */
void
RequireSet(const std::string & name, double value);
} // namespace itk::optics

#endif
