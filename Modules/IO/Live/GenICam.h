// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsGenICam_h
#define itkOpticsGenICam_h

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

/** What Aravis does for us, from a plug-in that knows no ITK. Everything throws an Error. */
namespace itk::optics::io
{
/** See OpticsGenICamSource. */
struct GenICamSettings
{
  std::string           name;
  std::optional<double> exposureTime;
  std::optional<double> gain;
  std::optional<double> frameRate;
  std::array<int, 4>    region{}; ///< corner and size, or zeros
  std::string           pixelFormat;
};

class GenICamStream
{
public:
  /** Valid until the next is taken. */
  struct Payload
  {
    const std::uint8_t * pixels{}; ///< null if it has not come whole
    std::size_t          bytes{};
    std::size_t          rowPadding{};
    std::uint64_t        id{};
    std::uint64_t        nanoseconds{};
  };

  virtual ~GenICamStream() = default;

  virtual void
  Start() = 0;

  /** Nothing after a tenth of a second. Throws if the camera is gone. */
  virtual std::optional<Payload>
  Take() = 0;

  std::string name;
  std::string pixelFormat;
  int         width{};
  int         height{};
};

/** The plug-in's one symbol, a pointer to this function. Raise its number with every change to this file. */
#define ITK_OPTICS_OPEN_GENICAM itkOpticsOpenGenICam1
using OpenGenICamFunction = std::unique_ptr<GenICamStream> (*)(const GenICamSettings &);

class Grabber;

/** Unpacks a stream's pixels, and numbers its frames. */
std::unique_ptr<Grabber>
GrabberOf(std::unique_ptr<GenICamStream> stream);
} // namespace itk::optics::io

#endif
