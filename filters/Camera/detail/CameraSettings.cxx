// SPDX-License-Identifier: Apache-2.0
#include "Camera/detail/CameraSettings.h"

#include "Core/detail/Checks.h"
#include "Core/detail/FastLength.h"

namespace itk::optics
{
using Irradiance = CameraEnums::Irradiance;

void
RequireSet(const std::string & name, double value)
{
  if (value <= 0 || std::isnan(value))
  {
    throw Error(value == 0 ? name + " is not set" : Text(name, " is ", value, "; it must be positive"));
  }
}

void
Shot::Expose(const CameraSettings & settings, double imageDistance, double gain)
{
  if (settings.fieldOfView != 0)
  {
    RequireWithin("FieldOfView, in radians,", settings.fieldOfView, 1e-9, 3.14);
    pitch.fill(2 * imageDistance * std::tan(settings.fieldOfView / 2) / scene.width);
  }
  else if (settings.pitch != std::array<double, 2>{})
  {
    RequireWithin("PixelPitch", std::min(settings.pitch[0], settings.pitch[1]), 1e-9, 1e9);
    pitch = settings.pitch;
  }
  RequireWithin("RadianceScale", settings.radianceScale, 0, 1e38);
  const std::vector<double> & transmittance = settings.transmittance;
  if (transmittance.size() != 1 && transmittance.size() != static_cast<std::size_t>(scene.bands))
  {
    throw Error(Text("Transmittance has ",
                     transmittance.size(),
                     " values; it takes 1, or one for each of the ",
                     scene.bands,
                     " bands"));
  }
  gains.clear();
  for (int band = 0; band < scene.bands; ++band)
  {
    const double passed = transmittance[band % transmittance.size()];
    RequireWithin("Transmittance", passed, 0, 1);
    gains.push_back(static_cast<float>(gain * passed * settings.radianceScale));
  }
  padWith = settings.padWith;
  padded = { scene.width, scene.height };
  crops = true;
}

void
Shot::Pad(const CameraSettings & settings, const std::array<double, 2> & needed)
{
  RequireWithin("Padding", settings.padding, -1, 100);
  std::array<double, 2> sides{ static_cast<double>(scene.width), static_cast<double>(scene.height) };
  for (int axis = 0; axis < 2; ++axis)
  {
    sides[axis] += 2 * (settings.padding < 0 ? std::ceil(needed[axis]) : std::round(settings.padding * sides[axis]));
  }
  if (sides[0] * sides[1] > Lattice::MostPixels)
  {
    throw Error(
      Text("with its padding a band has ", sides[0], " x ", sides[1], " pixels; the most is ", Lattice::MostPixels));
  }
  padded = { static_cast<int>(sides[0]), static_cast<int>(sides[1]) };
  before = { (padded[0] - scene.width) / 2, (padded[1] - scene.height) / 2 };
  crops = settings.crops;
}

void
Shot::PadForFft(const CameraSettings & settings, const std::array<double, 2> & needed)
{
  // Beyond the scene's own size, more padding would keep back little more of a wide PSF's faint light.
  const auto bounded = [](double pixels, int side) {
    return std::clamp(pixels, 8.0, std::max<double>(side, LeastPaddingLimit));
  };
  Pad(settings, { bounded(needed[0], scene.width), bounded(needed[1], scene.height) });
  if (settings.padding < 0)
  {
    padded = { FastLength(padded[0]), FastLength(padded[1]) };
    before = { (padded[0] - scene.width) / 2, (padded[1] - scene.height) / 2 };
  }
}

void
ThinLens::RequireImage(const std::string & name) const
{
  RequireSet("FocalLength", focalLength);
  RequireSet("SceneDistance", distance);
  RequireWithin("FocalLength", focalLength, 1e-6, 1e9);
  if (distance <= focalLength)
  {
    throw Error(
      Text(name, ", ", distance, " mm, is not beyond the focal length, ", focalLength, " mm, so there is no image"));
  }
}

void
ThinLens::Expose(const CameraSettings & settings, Shot & shot, double openShare) const
{
  const bool converts = settings.irradiance != Irradiance::None;
  if (!converts && !fallsOff && settings.fieldOfView == 0)
  {
    shot.Expose(settings, 0, 1);
    return;
  }
  RequireImage();
  const bool isClassic = settings.irradiance == Irradiance::Classic;
  double     gain = 1;
  if (converts)
  {
    RequireSet("FNumber", fNumber);
    const double magnification = ImageDistance() / distance;
    const double cone = 4 * std::pow(fNumber * (1 + magnification), 2);
    gain = openShare * Pi / (isClassic ? 1 + cone : std::max(magnification * magnification + cone, 1.0));
  }
  shot.Expose(settings, ImageDistance(), gain);
  for (int axis = 0; fallsOff && axis < 2; ++axis)
  {
    shot.slope[axis] = static_cast<float>(shot.pitch[axis] / (isClassic ? focalLength : ImageDistance()));
  }
}
} // namespace itk::optics
