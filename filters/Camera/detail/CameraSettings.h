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
  CameraEnums::Irradiance irradiance{ CameraEnums::Irradiance::Exact };
  std::vector<double>     transmittance{ 1 };
  double                  padding{ -1 }; ///< negative is automatic
  CameraEnums::PadWith    padWith{ CameraEnums::PadWith::Zero };
  bool                    crops{ true };
  bool                    holdsEnds{};
};

/** A scene's way through a camera, as far as it is the same for every model. */
struct Shot
{
  Cube                  scene;
  std::vector<double>   wavelengths;
  std::array<double, 2> pitch{};
  std::vector<float>    gains;   ///< from radiance to irradiance
  std::array<float, 2>  slope{}; ///< see SceneBands
  CameraEnums::PadWith  padWith{};
  std::array<int, 2>    padded{};
  std::array<int, 2>    before{}; ///< the padding left of the scene and above it
  bool                  crops{};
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

  /** Checks what the settings need of it, and exposes the shot. */
  void
  Expose(const CameraSettings & settings, Shot & shot) const;
};

/** Throws unless a parameter without a default is set and positive. */
void
RequireSet(const std::string & name, double value);
} // namespace itk::optics

#endif
