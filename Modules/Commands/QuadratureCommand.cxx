// SPDX-License-Identifier: Apache-2.0
#include "Commands/CameraMatrices.h"
#include "Commands/Commands.h"
#include "Commands/PhaseChain.h"
#include "Commands/Quantities.h"
#include "itkOpticalQuadratureImageFilter.h"
#include "itkReferenceBackgroundRemovalImageFilter.h"

#include <set>

namespace itk::optics::cli
{
namespace
{
using Kind = Parameter::Kind;
using Quadrature = OpticalQuadratureImageFilter<io::RealImage>;
using FieldValue = std::complex<float>;

/** The files of one option, a stack for each camera. */
using Stacks = std::vector<io::LoadedImage>;

Stacks
ReadMixed(Invocation & invocation)
{
  const auto & paths = invocation.GetArguments().Texts("mixed");
  Stacks       mixed;
  for (const std::string & path : paths)
  {
    mixed.push_back(invocation.ReadSeries(path));
    RequireReal(mixed.back(), path);
    if (mixed.back().Grid().GetBufferedRegion() != mixed[0].Grid().GetBufferedRegion())
    {
      throw SizeError(path, mixed.back(), paths[0], mixed[0]);
    }
  }
  if (std::set(paths.begin(), paths.end()).size() < paths.size())
  {
    invocation.Warn("--mixed names the same file for two cameras");
  }
  return mixed;
}

Stacks
ReadCalibration(Invocation & invocation, const char * name, const io::LoadedImage & like)
{
  const Arguments & arguments = invocation.GetArguments();
  Stacks            stacks;
  for (std::size_t camera = 0; arguments.Has(name) && camera < CameraCount; ++camera)
  {
    stacks.push_back(ReadExposures(invocation, arguments.Texts(name)[camera], like, arguments.Word("mixed")));
  }
  return stacks;
}

/** Calls visit(value) for each pixel of each stack. */
template <typename TVisit>
void
ForEachValue(const Stacks & stacks, const TVisit & visit)
{
  for (const io::LoadedImage & stack : stacks)
  {
    std::for_each_n(stack.real->GetBufferPointer(), stack.Grid().GetBufferedRegion().GetNumberOfPixels(), visit);
  }
}

float
Brightest(const Stacks & stacks)
{
  float brightest = 0;
  ForEachValue(stacks, [&](float value) { brightest = std::isfinite(value) ? std::max(brightest, value) : brightest; });
  return brightest;
}

/** --signal, --reference and --dark. */
struct SingleBeams
{
  std::map<std::string, Stacks> stacks;
  float                         brightest{};
};

SingleBeams
ReadSingleBeams(Invocation & invocation, const io::LoadedImage & like)
{
  SingleBeams beams;
  for (const char * name : { "dark", "reference", "signal" })
  {
    beams.stacks[name] = ReadCalibration(invocation, name, like);
    beams.brightest = std::max(beams.brightest, Brightest(beams.stacks[name]));
  }
  if (beams.stacks["reference"].empty())
  {
    invocation.Warn("without --reference the four cameras are taken to be equally lit");
  }
  const auto brightness = [&](const char * name) {
    double sum = 0;
    double count = 0;
    ForEachValue(beams.stacks[name], [&](float value) {
      sum += value;
      ++count;
    });
    return sum / count;
  };
  if (!beams.stacks["reference"].empty() && !beams.stacks["dark"].empty() &&
      brightness("reference") <= brightness("dark"))
  {
    invocation.Warn("the --reference frames are no brighter than the --dark ones");
  }
  return beams;
}

/** Each camera's mean frame, or nulls. */
PerCamera<io::RealImage::Pointer>
MeansOf(const Stacks & stacks, float saturation)
{
  PerCamera<io::RealImage::Pointer> means;
  std::transform(stacks.begin(), stacks.end(), means.begin(), [&](const io::LoadedImage & stack) {
    return MeanSlice(*stack.real, saturation);
  });
  return means;
}

/** --saturation, or else the brightest value if it is the last of a camera's bits, in the low or the high ones. */
float
ResolveSaturation(Invocation & invocation, const Stacks & mixed, const SingleBeams & beams)
{
  const float brightest = std::max(Brightest(mixed), beams.brightest);
  float       level = INFINITY;
  for (const int bits : { 8, 10, 12, 14, 16 })
  {
    const int last = (1 << bits) - 1;
    level =
      brightest == static_cast<float>(last) || brightest == static_cast<float>(last << (16 - bits)) ? brightest : level;
  }
  level = invocation.GetArguments().NumberOr("saturation", level);
  invocation.GetReport().Set("saturation", static_cast<double>(level));

  std::size_t clipped = 0;
  ForEachValue(mixed, [&](float value) { clipped += std::isfinite(value) && value >= level ? 1 : 0; });
  if (clipped > mixed[0].Grid().GetBufferedRegion().GetNumberOfPixels() / 1000)
  {
    invocation.Warn(
      Text(clipped, " pixels of the mixed frames are saturated at ", level, ", which distorts their phase"));
  }
  return level;
}

/** A filter with all but its mixed frames. */
Quadrature::Pointer
Calibrate(Invocation & invocation, const Stacks & mixed)
{
  const std::map<std::string, void (Quadrature::*)(unsigned int, const ImageBase<3> *)> setters{
    { "signal", &Quadrature::SetSignalImage },
    { "reference", &Quadrature::SetReferenceImage },
    { "dark", &Quadrature::SetDarkImage }
  };
  const std::string frame = DescribeFrame(mixed[0]);
  const SingleBeams beams = invocation.Once("beams", frame, [&] { return ReadSingleBeams(invocation, mixed[0]); });
  const float       saturation = ResolveSaturation(invocation, mixed, beams);
  const auto        matrices = ResolveCameraMatrices(invocation, mixed);
  auto              filter = invocation.Filter<Quadrature>();
  filter->SetSaturationLevel(saturation);
  filter->SetCubicInterpolation(invocation.GetArguments().Word("interpolation") == "cubic");
  for (unsigned int camera = 0; camera < CameraCount; ++camera)
  {
    filter->SetMatrix(camera, matrices[camera]);
  }
  for (const auto & beam : beams.stacks)
  {
    const auto means =
      invocation.Once(beam.first, Text(frame, ' ', saturation), [&] { return MeansOf(beam.second, saturation); });
    for (unsigned int camera = 0; camera < CameraCount; ++camera)
    {
      std::invoke(setters.at(beam.first), *filter, camera, means[camera]);
    }
  }
  return filter;
}

/** The field without a sample, from its four mixed frames or from a file of its own. Null if there is none. */
io::ComplexImage::Pointer
BackgroundField(Invocation & invocation, Quadrature & filter, const io::LoadedImage & like)
{
  const Arguments & arguments = invocation.GetArguments();
  if (!arguments.Has("background"))
  {
    return nullptr;
  }
  if (const std::string & path = arguments.Word("background"); arguments.Texts("background").size() == 1)
  {
    return invocation.Once("background", DescribeShape(like), [&] {
      return AsField(ReadCompanion(invocation, path, like, arguments.Word("mixed")), path);
    });
  }
  const auto means = invocation.Once("background", DescribeFrame(like), [&] {
    return MeansOf(ReadCalibration(invocation, "background", like), INFINITY);
  });
  for (unsigned int camera = 0; camera < CameraCount; ++camera)
  {
    filter.SetMixedImage(camera, means[camera]);
  }
  invocation.Update(filter);
  io::ComplexImage::Pointer field = filter.GetOutput();
  field->DisconnectPipeline();
  return field;
}

/** Calls use(field, frame) for each frame of the mixed stacks. */
void
ForEachField(Invocation &                                                       invocation,
             const Stacks &                                                     mixed,
             const std::function<void(const io::ComplexImage &, std::size_t)> & use)
{
  const auto filter = Calibrate(invocation, mixed);
  const auto background = BackgroundField(invocation, *filter, mixed[0]);
  const auto removal = invocation.Filter<ReferenceBackgroundRemovalImageFilter<io::ComplexImage>>();
  invocation.ForEachFrame(SlicesOf(mixed[0].Grid()), [&](std::size_t frame) {
    for (unsigned int camera = 0; camera < CameraCount; ++camera)
    {
      filter->SetMixedImage(camera, FrameOf(*mixed[camera].real, frame, 1));
    }
    invocation.Update(*filter);
    if (background)
    {
      removal->SetInput(filter->GetOutput());
      removal->SetBackgroundImage(FrameOf(*background, frame, 1).GetPointer());
      invocation.Update(*removal);
    }
    use(background ? *removal->GetOutput() : *filter->GetOutput(), frame);
  });
}

/** Writes the field, its amplitude or its wrapped phase. */
void
WriteWrapped(Invocation & invocation, const Stacks & mixed)
{
  const Arguments & arguments = invocation.GetArguments();
  const auto        fields = ImageLike<io::ComplexImage>(mixed[0].Grid());
  if (arguments.Has("pitch"))
  {
    ApplyPitch(invocation, *fields);
  }
  ForEachField(invocation, mixed, [&](const io::ComplexImage & field, std::size_t frame) {
    std::copy_n(
      field.GetBufferPointer(), field.GetBufferedRegion().GetNumberOfPixels(), PlaceOf(*fields, field, frame));
  });
  const auto  fill = static_cast<float>(arguments.Number("fill"));
  std::size_t masked = 0;
  const auto  filled = [&](const auto & quantity) {
    return MapPixels(*fields, [&](FieldValue value) {
      masked += std::isnan(value.real()) ? 1 : 0;
      return std::isnan(value.real()) ? fill : quantity(value);
    });
  };
  const unsigned int   dimension = mixed[0].dimension;
  const io::FileLayout layout = ResultLayout(arguments, mixed[0]);
  constexpr auto       pi = static_cast<float>(Pi);
  if (arguments.Word("output") == "field")
  {
    invocation.Write("OUT", *filled([](FieldValue value) { return value; }), dimension, layout);
  }
  else if (arguments.Word("output") == "wrapped")
  {
    WriteReal(invocation, "OUT", *filled([](FieldValue value) { return std::arg(value); }), dimension, -pi, pi, layout);
  }
  else
  {
    WriteReal(invocation, "OUT", *filled([](FieldValue value) { return std::abs(value); }), dimension, 0, NAN, layout);
  }
  ReportMasked(invocation, masked, *fields);
}

void
RunQuadrature(Invocation & invocation)
{
  const Arguments &   arguments = invocation.GetArguments();
  const std::string & output = arguments.Word("output");
  const bool          unwraps = output == "phase" || output == "opd" || output == "thickness";
  CheckPhaseChainOptions(arguments, unwraps);
  if (output == "field")
  {
    RequireComplexFormat(arguments, "OUT");
  }
  if (const std::size_t files = arguments.Has("background") ? arguments.Texts("background").size() : 1;
      files != 1 && files != CameraCount)
  {
    throw UsageError("--background takes four mixed frames, or one file with their field or phase");
  }
  const Stacks     mixed = ReadMixed(invocation);
  const PhaseMasks masks(invocation, mixed[0], arguments.Word("mixed"));
  if (!unwraps)
  {
    WriteWrapped(invocation, mixed);
    return;
  }
  PhaseChain<io::ComplexImage> chain(invocation, mixed[0], masks);
  ForEachField(
    invocation, mixed, [&](const io::ComplexImage & field, std::size_t frame) { chain.Process(field, frame); });
  chain.Finish();
}

Parameter
FramesParameter(const char * name, const char * help)
{
  return Parameter(name, Kind::InputFile, help).Values(CameraCount, CameraCount, "F0 F1 F2 F3");
}
} // namespace

Command
QuadratureCommand()
{
  Parameters parameters{
    Parameter(
      "OUT", Kind::OutputFile, "Unwrapped radians by default, with the median of each island between -pi and pi."),
    FramesParameter("mixed", "Both beams, on cameras 0 to 3. Stacks are a time series.").Required(),
    FramesParameter("signal", "The signal beam alone. Stacks of this and the next two are averaged."),
    FramesParameter("reference", "The reference beam alone."),
    FramesParameter("dark", "No light."),
    Parameter("background", Kind::InputFile, "The four mixed frames without the sample, or their field or phase.")
      .Values(1, CameraCount, "FILE..."),
    Parameter("saturation",
              Kind::Number,
              "Masks calibration pixels from this value on. Default: the brightest value of all frames, if it is the "
              "top of 8, 10, 12, 14 or 16 bits.")
      .Within(1e-30, 1e30),
    Parameter("interpolation", Kind::Choice, "Between a camera's pixels.")
      .OneOf({ "cubic", "linear" })
      .Default("cubic"),
    Parameter("output",
              Kind::Choice,
              "Unwrapped phase, optical path difference or thickness; or, without unwrapping, the others.")
      .OneOf({ "phase", "opd", "thickness", "wrapped", "amplitude", "field" })
      .Default("phase"),
  };
  for (const Parameters & more : { CameraMatrixParameters(), PhaseChainParameters() })
  {
    parameters.insert(parameters.end(), more.begin(), more.end());
  }
  return { "quadrature",
           "Makes phase from the frames of a quadrature microscope's four cameras.",
           parameters,
           RunQuadrature,
           "mixed" };
}
} // namespace itk::optics::cli
