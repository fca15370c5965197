// SPDX-License-Identifier: Apache-2.0
#include "Commands/Commands.h"
#include "Commands/Quantities.h"
#include "itkFresnelPropagationImageFilter.h"
#include "itkHologramViewImageFilter.h"

namespace itk::optics::cli
{
namespace
{
using Kind = Parameter::Kind;
using Method = HolographyEnums::Method;

/** A scene is macroscopic from this distance on, in millimetres. */
constexpr double MacroscopicDistance = 100;

io::LoadedImage
ReadFrame(Invocation & invocation, const std::string & path)
{
  io::LoadedImage frame = invocation.Read(path);
  if (const auto slices = frame.Grid().GetBufferedRegion().GetSize(2); slices > 1)
  {
    throw Error(Text(path, " holds ", slices, " frames; a hologram must be one"));
  }
  io::RequireFinite(frame, path);
  return frame;
}

/** Gives the hologram its pitch in the object's space. */
void
ResolvePitch(Invocation & invocation, const io::LoadedImage & hologram)
{
  const Arguments & arguments = invocation.GetArguments();
  ImageBase<3> &    grid = hologram.Grid();
  if (arguments.Has("pitch"))
  {
    ApplyPitch(invocation, grid);
  }
  else if (!hologram.hasPitch)
  {
    throw UsageError("--pitch is missing, and " + arguments.Word("IN") + " does not state the pixel pitch");
  }
  else if (const double pitch = std::max(grid.GetSpacing()[0], grid.GetSpacing()[1]); pitch > 1)
  {
    throw UsageError(
      Text(arguments.Word("IN"), " states a pixel pitch of ", pitch, " mm, which is not plausible; give --pitch"));
  }
  auto spacing = grid.GetSpacing();
  spacing[0] /= arguments.Number("magnification");
  spacing[1] /= arguments.Number("magnification");
  grid.SetSpacing(spacing);
}

/** Divides a raw frame by the mean of the backgrounds. */
void
DivideByBackground(Invocation & invocation, const io::LoadedImage & hologram)
{
  const auto & paths = invocation.GetArguments().Texts("background");
  if (!hologram.real)
  {
    throw UsageError("--background is for raw frames, but the input is a complex field");
  }
  const auto &       region = hologram.real->GetBufferedRegion();
  std::vector<float> sum(region.GetNumberOfPixels());
  for (const std::string & path : paths)
  {
    const io::LoadedImage background = ReadFrame(invocation, path);
    if (!background.real || background.real->GetBufferedRegion() != region)
    {
      throw Error(Text("the background ",
                       path,
                       " must be a raw frame of ",
                       region.GetSize(0),
                       " x ",
                       region.GetSize(1),
                       " pixels, as the hologram is"));
    }
    std::transform(sum.begin(), sum.end(), background.real->GetBufferPointer(), sum.begin(), std::plus<>());
  }
  float * pixels = hologram.real->GetBufferPointer();
  std::transform(
    sum.begin(), sum.end(), pixels, pixels, [count = static_cast<float>(paths.size())](float lit, float pixel) {
      return lit > 0 ? pixel * count / lit : 1.f;
    });
  const auto dark = static_cast<std::size_t>(std::count_if(sum.begin(), sum.end(), [](float lit) { return lit <= 0; }));
  if (dark == sum.size())
  {
    throw Error("the background is dark in every pixel");
  }
  if (dark > 0)
  {
    invocation.Warn(Text("the background is not positive in ", dark, " pixels; the hologram is taken as 1 there"));
  }
}

/** The direct method for a macroscopic scene that lies within its valid range, and else the angular spectrum. */
std::string
ChooseMethod(const Arguments & arguments, const ImageBase<3> & grid)
{
  if (arguments.Word("method") != "auto")
  {
    return arguments.Word("method");
  }
  PropagationSettings direct;
  direct.method = Method::Direct;
  direct.light = { arguments.Number("wavelength"), arguments.Number("index"), arguments.Number("distance") };
  for (int i = 0; i < 2; ++i)
  {
    direct.axes[i] = { static_cast<int>(grid.GetBufferedRegion().GetSize(i)), grid.GetSpacing()[i] };
  }
  const bool macroscopic =
    arguments.Number("magnification") <= 1 && std::abs(direct.light.distance) >= MacroscopicDistance;
  return macroscopic && direct.SamplingWarning().empty() ? "direct" : "angular";
}

template <typename TFilter>
void
Propagate(Invocation & invocation, TFilter & filter, const typename TFilter::InputImageType & hologram)
{
  constexpr bool                      isRaw = std::is_same_v<typename TFilter::InputPixelType, float>;
  const std::map<std::string, Method> methods{ { "angular", Method::AngularSpectrum },
                                               { "convolution", Method::Convolution },
                                               { "direct", Method::Direct } };
  const Arguments &                   arguments = invocation.GetArguments();
  const std::string                   method = ChooseMethod(arguments, hologram);
  const std::string &                 fill = arguments.Word("pad-with");

  filter.SetInput(&hologram);
  filter.SetMethod(methods.at(method));
  filter.SetWavelength(arguments.Number("wavelength"));
  filter.SetRefractiveIndex(arguments.Number("index"));
  // The light went from the object to the sensor, so a raw frame is carried back.
  filter.SetDistance(isRaw ? -arguments.Number("distance") : arguments.Number("distance"));
  filter.SetPadding(arguments.Number("padding"));
  filter.SetPadWithMean(fill == "mean" || (fill == "auto" && isRaw));
  filter.SetRemoveMean(isRaw && method == "direct" && !arguments.Has("keep-mean"));
  filter.SetBandLimit(arguments.Has("band-limit"));
  if (arguments.Has("memory-limit"))
  {
    filter.SetMemoryLimit(static_cast<SizeValueType>(arguments.Number("memory-limit")));
  }
  if (arguments.Has("aperture"))
  {
    const std::vector<SizeValueType> box(arguments.Numbers("aperture").begin(), arguments.Numbers("aperture").end());
    if (box[2] == 0 || box[3] == 0)
    {
      throw UsageError("--aperture has no area");
    }
    filter.SetAperture({ MakeIndex(box[0], box[1]), MakeSize(box[2], box[3]) });
  }
  invocation.Update(filter);

  if (!filter.GetSamplingWarning().empty())
  {
    invocation.Warn(filter.GetSamplingWarning());
  }
  const auto & output = *filter.GetOutput();
  Report &     report = invocation.GetReport();
  report.Set("method", method);
  report.Set("distance_mm", arguments.Number("distance"));
  report.Set("valid_distances_mm", std::vector{ filter.GetMinimumValidDistance(), filter.GetMaximumValidDistance() });
  report.Set("pitch_mm", std::vector{ hologram.GetSpacing()[0], hologram.GetSpacing()[1] });
  report.Set("output_pitch_mm", std::vector{ output.GetSpacing()[0], output.GetSpacing()[1] });
  report.Set("output_size",
             std::vector<std::size_t>{ output.GetBufferedRegion().GetSize(0), output.GetBufferedRegion().GetSize(1) });
  report.Set("low_memory_mode", filter.GetLowMemoryModeUsed());
  if (arguments.Word("method") == "auto")
  {
    std::cout << "method: " << method << '\n';
  }
}

bool
WantsView(const Arguments & arguments)
{
  const std::string & quantity = arguments.Word("output");
  return io::ImageWriter::IsPicture(arguments.Word("OUT")) && (quantity == "amplitude" || quantity == "intensity");
}

template <typename TImage>
void
WriteView(Invocation & invocation, const TImage & hologram, unsigned int dimension)
{
  const Arguments & arguments = invocation.GetArguments();
  const auto        view = HologramViewImageFilter<TImage>::New();
  const double      usualGamma = arguments.Word("output") == "intensity" ? 1 : 0.5;
  view->SetGamma(arguments.Has("gamma") ? arguments.Number("gamma") : usualGamma);
  if (arguments.Has("thresholds"))
  {
    view->SetLowerThreshold(arguments.Numbers("thresholds")[0]);
    view->SetUpperThreshold(arguments.Numbers("thresholds")[1]);
  }
  Propagate(invocation, *view, hologram);
  invocation.GetReport().Set("thresholds",
                             std::vector{ view->GetAppliedLowerThreshold(), view->GetAppliedUpperThreshold() });
  invocation.Write("OUT", *view->GetOutput(), dimension);
}

template <typename TImage>
void
Reconstruct(Invocation & invocation, TImage & hologram, unsigned int dimension)
{
  const Arguments & arguments = invocation.GetArguments();
  if (WantsView(arguments))
  {
    WriteView(invocation, hologram, dimension);
    return;
  }
  const io::ComplexImage::Pointer field = [&] {
    const auto filter = FresnelPropagationImageFilter<TImage>::New();
    filter->SetIncludeConstantPhase(arguments.Has("constant-phase"));
    Propagate(invocation, *filter, hologram);
    return io::ComplexImage::Pointer(filter->GetOutput());
  }();
  hologram.ReleaseData(); // makes room for the quantity
  WriteQuantity(invocation, "OUT", *field, dimension, arguments.Word("output"));
}

void
Run(Invocation & invocation)
{
  const Arguments & arguments = invocation.GetArguments();
  if (arguments.Word("output") == "field")
  {
    RequireComplexFormat(arguments, "OUT");
  }
  if ((arguments.Has("gamma") || arguments.Has("thresholds")) && !WantsView(arguments))
  {
    throw UsageError("--gamma and --thresholds apply only to a .png of the amplitude or the intensity");
  }
  if (const double wavelength = arguments.Number("wavelength");
      wavelength < 100 * OpticsUnits::nm || wavelength > 20 * OpticsUnits::um)
  {
    invocation.Warn(
      Text("the wavelength, ", wavelength / OpticsUnits::nm, " nm, is far from that of light; check its unit"));
  }

  const io::LoadedImage hologram = ReadFrame(invocation, arguments.Word("IN"));
  ResolvePitch(invocation, hologram);
  if (arguments.Has("background"))
  {
    DivideByBackground(invocation, hologram);
  }
  hologram.real ? Reconstruct(invocation, *hologram.real, hologram.dimension)
                : Reconstruct(invocation, *hologram.complex, hologram.dimension);
}
} // namespace

Command
HologramCommand()
{
  return {
    "hologram",
    "Reconstructs a hologram, or refocuses a complex field.",
    {
      Parameter("IN", Kind::InputFile, "A raw frame or a complex field."),
      Parameter("OUT", Kind::OutputFile, "A .png gets a picture; .nrrd, .mha, .nii and .tif get the numbers."),
      WavelengthParameter(),
      DistanceParameter("How far in front of the sensor the object stood. A complex field is carried forward by it."),
      PitchParameter("The sensor's pixel pitch, or its x and y. Required unless the file states it."),
      Parameter("magnification", Kind::Number, "Of the microscope; distance and output are in the object's space.")
        .Within(1e-3, 1e7)
        .Default("1"),
      IndexParameter(),
      Parameter("method", Kind::Choice, "auto is direct for a macroscopic scene, and angular otherwise.")
        .OneOf({ "auto", "direct", "convolution", "angular" })
        .Default("auto"),
      Parameter("output", Kind::Choice, "What to write; phase is in radians.")
        .OneOf({ "amplitude", "intensity", "phase", "field" })
        .Default("amplitude"),
      Parameter("aperture", Kind::Integer, "The part of the hologram to look through: corner and size in pixels.")
        .Values(4, 4, "X,Y,W,H")
        .Within(0, 1e9),
      Parameter("background", Kind::InputFile, "Frames without the object; the hologram is divided by their mean.")
        .Values(1, SIZE_MAX, "FILE..."),
      Parameter("padding", Kind::Number, "The margin on each side, as a fraction of the size.")
        .Within(0, 8)
        .Default("0"),
      Parameter(
        "pad-with", Kind::Choice, "What lies in the margin and outside the aperture; auto is the mean for a raw frame.")
        .OneOf({ "auto", "mean", "zero" })
        .Default("auto"),
      Parameter("band-limit", Kind::Switch, "Drops the waves that would wrap round the window."),
      Parameter("keep-mean", Kind::Switch, "Keeps a raw frame's mean, which the direct method removes otherwise."),
      Parameter("constant-phase", Kind::Switch, "Includes the factor exp(ikd)."),
      Parameter("gamma",
                Kind::Number,
                "The power of the intensity that a picture shows. Default: 0.5 for amplitude, 1 for intensity.")
        .Within(0.01, 2),
      Parameter("thresholds",
                Kind::Number,
                "The values of intensity^gamma that are black and white. Default: 0.1 % are clipped at each end.")
        .Values(2, 2, "MIN,MAX"),
      Parameter(
        "memory-limit", Kind::Bytes, "The most GPU memory to take, such as 500MB or 2GB; a bare number is in MB.")
        .In("MB")
        .Within(0.01, 1e9),
    },
    Run
  };
}
} // namespace itk::optics::cli
