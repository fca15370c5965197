// SPDX-License-Identifier: Apache-2.0
#include "Commands/Live/LiveInput.h"

#include "Commands/Overwriting.h"
#include "Core/detail/SeriesInput.h"
#include "IO/Live/GrowingSeries.h"
#include "Options/SharedRows.h"
#include "itkOpticsGenICamSource.h"
#include "itkOpticsReplaySource.h"

namespace itk::optics::cli
{
namespace
{
constexpr std::string_view CameraPrefix = "camera:";

bool
IsCamera(const Arguments & arguments)
{
  return arguments.Has("IN") && arguments.Word("IN").rfind(CameraPrefix, 0) == 0;
}

OpticsLiveSource::Pointer
CameraOf(Invocation & invocation)
{
  const Arguments & arguments = invocation.arguments;
  if (arguments.Texts("IN").size() > 1)
  {
    throw UsageError("unexpected argument '" + arguments.Texts("IN")[1] + "': a camera is the only input");
  }
  const auto numberOf = [&](const char * name) {
    return arguments.Has(name) ? std::optional(arguments.Number(name)) : std::nullopt;
  };
  const auto camera = OpticsGenICamSource::New();
  camera->SetCameraName(arguments.Word("IN").substr(CameraPrefix.size()));
  camera->SetExposureTime(numberOf("exposure"));
  camera->SetGain(numberOf("gain"));
  camera->SetFrameRate(numberOf("frame-rate"));
  camera->SetPixelFormat(arguments.Has("pixel-format") ? arguments.Word("pixel-format") : "");
  if (arguments.Has("region"))
  {
    camera->SetRegion(Given{ Parameter("region", Kind::Integer, ""), arguments, invocation.GetFiles() }.Rectangle());
  }
  invocation.GetFiles().Provide(arguments.Word("IN"), RealImage::New()); // until the first frame is pushed
  return camera;
}

OpticsLiveSource::Pointer
ReplayOf(Invocation & invocation, bool loops)
{
  const Arguments &  arguments = invocation.arguments;
  const DataObject * series =
    Given{ InputParameter(""), arguments, invocation.GetFiles() }.SeriesBesides({ "background", "dark" });
  const SeriesHeader header = SeriesInput(*series, "IN").header;
  constexpr double   usualInterval = 0.04;
  const double       interval = NotedNumber(header.notes, FrameIntervalKey).value_or(usualInterval);
  const auto         replay = OpticsReplaySource::New();
  replay->SetInput(series);
  replay->SetFrameRate(arguments.NumberOr("replay", 1 / std::clamp(interval, 1e-3, 0.2)));
  replay->SetCount(loops ? 0 : header.size[2]);
  return replay;
}
} // namespace

Parameters
LiveParameters()
{
  const Condition camera{ "is for a camera, such as camera: or camera:NAME",
                          [](const Mode & mode) { return IsCamera(mode.arguments); } };
  const Condition live{ "is for a camera or a --replay", [](const Mode & mode) { return IsLive(mode.arguments); } };
  return {
    Parameter("replay", Kind::Number, "Plays the input as a camera, at so many frames a second.")
      .Within(1e-3, 1e6)
      .Needs({ "is for one recording, not for a camera or a batch",
               [](const Mode & mode) { return !IsCamera(mode.arguments) && !mode.arguments.Has("outdir"); } }),
    Parameter("count", Kind::Integer, "Ends after so many frames of a camera or a replay.").Within(1, 1e12).Needs(live),
    Parameter(
      "record", Kind::OutputFile, "Also keeps every raw frame in this .nrrd, and its time in a table beside it.")
      .NotAnImage()
      .Needs(live),
    Parameter(
      "buffer", Kind::Bytes, "The memory for frames that wait for the work, and again for the disk. Default: 2GB.")
      .In("MB")
      .Within(1e-3, 1e7)
      .Needs(live),
    Parameter("exposure", Kind::Duration, "The camera's exposure time, such as 500us or 2ms.")
      .In("s")
      .Within(1e-9, 1e5)
      .Sets("ExposureTime")
      .Needs(camera),
    Parameter("gain", Kind::Number, "Its gain, which is usually in dB.").Sets("Gain").Needs(camera),
    Parameter("frame-rate", Kind::Number, "Its frames a second.").Within(1e-6, 1e7).Sets("FrameRate").Needs(camera),
    Parameter("region", Kind::Integer, "The part of its sensor to read: corner and size in pixels.")
      .Values(4, 4, "X,Y,W,H")
      .Within(0, 1e6)
      .Sets("Region")
      .Needs(camera),
    Parameter("pixel-format", Kind::Name, "Its Mono or Bayer format, such as Mono8, Mono12p or Mono12Packed.")
      .Sets("PixelFormat")
      .Needs(camera),
  };
}

bool
IsLive(const Arguments & arguments)
{
  return IsCamera(arguments) || arguments.Has("replay");
}

OpticsLiveSource::Pointer
OpenLiveSource(Invocation & invocation, bool loops)
{
  const Arguments & arguments = invocation.arguments;
  if (IsPhaseShifted(arguments))
  {
    throw UsageError("phase-shifted frames cannot be taken live, since nothing tells which step a frame is of; record "
                     "them, and give the file");
  }
  const auto source = IsCamera(arguments) ? CameraOf(invocation) : ReplayOf(invocation, loops);
  source->SetCount(arguments.NumberOr("count", source->GetCount()));
  source->SetBufferSize(arguments.NumberOr("buffer", source->GetBufferSize()));
  source->SetBackend(Invocation::BackendOf(arguments));
  if (arguments.Has("pitch"))
  {
    source->SetPixelPitch(MakeVector(arguments.Numbers("pitch").front(), arguments.Numbers("pitch").back()));
  }
  if (arguments.Has("record"))
  {
    RequireReplaceable(io::GrowingSeries::TimesOf(arguments.Word("record")), "", arguments);
    invocation.Withdraw("record");
    source->StartRecording(arguments.Word("record"));
  }
  return source;
}
} // namespace itk::optics::cli
