// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsAravis_h
#define itkOpticsAravis_h

#include "Core/detail/Error.h"
#include "IO/Live/GenICam.h"

#include <arv.h>

/** What the parts of the plug-in share. */
namespace itk::optics::io::aravis
{
struct Unreferencing
{
  void
  operator()(void * object) const
  {
    g_object_unref(object);
  }
};

template <typename T>
using Owned = std::unique_ptr<T, Unreferencing>;

/** Calls a function whose last argument is a GError, and throws that. */
template <typename TFunction, typename... TArguments>
auto
Call(TFunction function, TArguments... arguments)
{
  GError *   error = nullptr;
  const auto check = [&] {
    if (error)
    {
      const std::unique_ptr<GError, void (*)(GError *)> held(error, g_error_free);
      throw Error(held->message);
    }
  };
  if constexpr (std::is_void_v<decltype(function(arguments..., &error))>)
  {
    function(arguments..., &error);
    check();
  }
  else
  {
    const auto result = function(arguments..., &error);
    check();
    return result;
  }
}

/** Only the interfaces in ITKOPTICS_CAMERA_INTERFACES are searched, and for a simulated camera only its own. */
Owned<ArvCamera>
FindCamera(const std::string & name);

/** Throws a UsageError for a value that the camera cannot take. */
void
Configure(ArvCamera * camera, const GenICamSettings & settings);

std::unique_ptr<GenICamStream>
StreamOf(Owned<ArvCamera> camera);
} // namespace itk::optics::io::aravis

#endif
