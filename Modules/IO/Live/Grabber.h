// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsGrabber_h
#define itkOpticsGrabber_h

#include "Core/detail/SeriesHeader.h"

namespace itk::optics::io
{
/** Where an OpticsLiveSource gets its frames. It runs for as long as it lives. */
class Grabber
{
public:
  struct Stamp
  {
    std::size_t number{};        ///< from 0, and with gaps where the camera has lost frames
    double      time{};          ///< in seconds, by the camera's clock
    bool        isWhole{ true }; ///< otherwise it is lost, and only its number counts
  };

  virtual ~Grabber() = default;

  virtual void
  Start() = 0;

  /** Writes the next frame, if it comes within a tenth of a second. Throws an Error if none ever will. */
  virtual std::optional<Stamp>
  Grab(void * pixels) = 0;

  SeriesHeader             header; ///< of one frame
  std::vector<std::string> warnings;
};
} // namespace itk::optics::io

#endif
