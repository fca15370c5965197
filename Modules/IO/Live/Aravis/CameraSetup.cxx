// SPDX-License-Identifier: Apache-2.0
#include "IO/Live/Aravis/Aravis.h"

#include <cmath>
#include <mutex>

namespace itk::optics::io::aravis
{
namespace
{
std::string
ListedCameras()
{
  arv_update_device_list();
  std::string names;
  for (unsigned int index = 0; index < arv_get_n_devices(); ++index)
  {
    names += Text(index > 0 ? ", " : "", arv_get_device_id(index));
  }
  return names;
}

void
SetPixelFormat(ArvCamera * camera, const std::string & wanted)
{
  guint                                                 count = 0;
  const std::unique_ptr<const char *, void (*)(void *)> formats(
    Call(arv_camera_dup_available_pixel_formats_as_strings, camera, &count), g_free);
  std::string listed;
  for (guint index = 0; index < count; ++index)
  {
    if (g_ascii_strcasecmp(formats.get()[index], wanted.c_str()) == 0)
    {
      Call(arv_camera_set_pixel_format_from_string, camera, formats.get()[index]);
      return;
    }
    listed += Text(index > 0 ? ", " : "", formats.get()[index]);
  }
  throw UsageError(Text("the camera has no `PixelFormat` ", wanted, "; it has ", listed));
}

void
SetRegion(ArvCamera * camera, const std::array<int, 4> & wanted)
{
  std::array<int, 2> sensor{};
  std::array<int, 4> taken{};
  Call(arv_camera_get_sensor_size, camera, sensor.data(), &sensor[1]);
  const auto refusal = [&] {
    return UsageError(Text("the camera cannot take this `Region`: its sensor has ",
                           sensor[0],
                           " x ",
                           sensor[1],
                           " pixels, and corner and size go in steps of ",
                           arv_camera_get_x_offset_increment(camera, nullptr),
                           ',',
                           arv_camera_get_y_offset_increment(camera, nullptr),
                           ',',
                           arv_camera_get_width_increment(camera, nullptr),
                           ',',
                           arv_camera_get_height_increment(camera, nullptr)));
  };
  GError * error = nullptr;
  if (wanted[0] >= 0 && wanted[1] >= 0 && wanted[2] <= sensor[0] - wanted[0] && wanted[3] <= sensor[1] - wanted[1])
  {
    arv_camera_set_region(camera, wanted[0], wanted[1], wanted[2], wanted[3], &error);
    Call(arv_camera_get_region, camera, taken.data(), &taken[1], &taken[2], &taken[3]);
  }
  g_clear_error(&error);
  if (taken != wanted)
  {
    throw refusal();
  }
}

/** Aravis would take the nearest bound, or pass the value on. */
void
RequireWithin(ArvCamera *                          camera,
              decltype(arv_camera_get_gain_bounds) bounds,
              double                               value,
              const char *                         setting,
              const char *                         unit)
{
  double least = 0;
  double most = 0;
  Call(bounds, camera, &least, &most);
  if (!std::isfinite(value) || value < least - 1e-9 * std::abs(least) || value > most + 1e-9 * std::abs(most))
  {
    throw UsageError(Text("the camera takes a `", setting, "` from ", least, " to ", most, unit, ", not ", value));
  }
}
} // namespace

Owned<ArvCamera>
FindCamera(const std::string & name)
{
  static std::mutex      mutex; // the interfaces and their list are the process's
  const std::scoped_lock lock(mutex);
  const char *           given = std::getenv("ITKOPTICS_CAMERA_INTERFACES");
  const std::string      usual = given && *given ? given : "GigEVision,USB3Vision";
  const std::string      interfaces = name.rfind("Fake_", 0) == 0 ? "Fake" : usual;
  for (unsigned int index = 0; index < arv_get_n_interfaces(); ++index)
  {
    const char * id = arv_get_interface_id(index);
    (interfaces.find(id) == std::string::npos ? arv_disable_interface : arv_enable_interface)(id);
  }
  if (name.empty())
  {
    const std::string names = ListedCameras();
    if (arv_get_n_devices() != 1)
    {
      throw Error(names.empty() ? "no camera answers on " + interfaces
                                : "there are several cameras; name one of " + names);
    }
    return Owned<ArvCamera>(Call(arv_camera_new, names.c_str()));
  }
  try
  {
    return Owned<ArvCamera>(Call(arv_camera_new, name.c_str()));
  }
  catch (const Error & error)
  {
    const std::string names = ListedCameras();
    throw Error(Text("cannot open the camera ",
                     name,
                     ": ",
                     error.what(),
                     "; the cameras that answer are: ",
                     names.empty() ? "none" : names));
  }
}

void
Configure(ArvCamera * camera, const GenICamSettings & settings)
{
  if (Call(arv_camera_is_feature_available, camera, "ChunkModeActive"))
  {
    arv_camera_set_chunk_mode(camera, FALSE, nullptr); // another program may have left it on
  }
  // Each bounds those after it.
  if (!settings.pixelFormat.empty())
  {
    SetPixelFormat(camera, settings.pixelFormat);
  }
  if (settings.region != std::array<int, 4>{})
  {
    SetRegion(camera, settings.region);
  }
  if (settings.exposureTime)
  {
    if (Call(arv_camera_is_exposure_auto_available, camera))
    {
      Call(arv_camera_set_exposure_time_auto, camera, ARV_AUTO_OFF);
    }
    RequireWithin(camera, arv_camera_get_exposure_time_bounds, *settings.exposureTime * 1e6, "ExposureTime", " us");
    Call(arv_camera_set_exposure_time, camera, *settings.exposureTime * 1e6);
  }
  if (settings.gain)
  {
    if (Call(arv_camera_is_gain_auto_available, camera))
    {
      Call(arv_camera_set_gain_auto, camera, ARV_AUTO_OFF);
    }
    RequireWithin(camera, arv_camera_get_gain_bounds, *settings.gain, "Gain", "");
    Call(arv_camera_set_gain, camera, *settings.gain);
  }
  if (settings.frameRate)
  {
    arv_camera_clear_triggers(camera, nullptr);
    RequireWithin(camera, arv_camera_get_frame_rate_bounds, *settings.frameRate, "FrameRate", " a second");
    Call(arv_camera_set_frame_rate, camera, *settings.frameRate);
  }
}
} // namespace itk::optics::io::aravis
