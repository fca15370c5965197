// SPDX-License-Identifier: Apache-2.0
#include "Commands/HologramInput.h"

#include "Commands/Commands.h"
#include "Commands/Quantities.h"
#include "itkReferenceBackgroundRemovalImageFilter.h"

#include <numeric>

namespace itk::optics::cli
{
namespace
{
using Kind = Parameter::Kind;

template <typename TImage>
double
MeanMagnitude(const TImage & image)
{
  const SizeValueType count = image.GetBufferedRegion().GetNumberOfPixels();
  const auto          add = [](double sum, auto value) { return sum + std::sqrt(std::norm(value)); };
  return std::accumulate(image.GetBufferPointer(), image.GetBufferPointer() + count, 0.0, add) /
         static_cast<double>(count);
}

/** The slices of real images of one width and height, in turn. */
io::RealImage::Pointer
Joined(const std::vector<io::RealImage::Pointer> & parts)
{
  if (parts.size() == 1)
  {
    return parts.front();
  }
  auto size = parts.front()->GetBufferedRegion().GetSize();
  size[2] = 0;
  for (const auto & part : parts)
  {
    size[2] += SlicesOf(*part);
  }
  auto joined = io::RealImage::New();
  joined->CopyInformation(parts.front());
  joined->SetRegions(size);
  io::AllocatePixels(*joined);
  float * next = joined->GetBufferPointer();
  for (const auto & part : parts)
  {
    next = std::copy_n(part->GetBufferPointer(), part->GetBufferedRegion().GetNumberOfPixels(), next);
  }
  return joined;
}

/** Reads raw frames of the width and height of `like`. `role` is for errors. */
io::RealImage::Pointer
ReadRawLike(Invocation & invocation, const std::string & path, const std::string & role, const ImageBase<3> & like)
{
  const io::LoadedImage image = invocation.ReadFrames(path);
  const auto            size = image.Grid().GetBufferedRegion().GetSize();
  const auto            wanted = like.GetBufferedRegion().GetSize();
  if (!image.real || size[0] != wanted[0] || size[1] != wanted[1])
  {
    throw Error(Text("the ",
                     role,
                     ' ',
                     path,
                     " must be a raw frame of ",
                     wanted[0],
                     " x ",
                     wanted[1],
                     " pixels, as the hologram is, but it ",
                     image.real ? Text("has ", size[0], " x ", size[1]) : "is a complex field"));
  }
  io::RequireFinite(image, path);
  return image.real;
}

/** Takes a filter's output away from it. */
template <typename TFilter>
typename TFilter::OutputImageType::Pointer
OwnOutput(TFilter & filter)
{
  const typename TFilter::OutputImageType::Pointer output = filter.GetOutput();
  output->DisconnectPipeline();
  return output;
}
} // namespace

Parameters
HologramInputParameters()
{
  return {
    PitchParameter("The sensor's pixel pitch, or its x and y. Required unless the file states it."),
    Parameter("magnification", Kind::Number, "Of the microscope; distance and output are in the object's space.")
      .Within(1e-3, 1e7)
      .Default("1"),
    Parameter("background",
              Kind::InputFile,
              "Frames without the object. An in-line hologram is divided by their mean; off-axis and phase-shifted "
              "ones by its field.")
      .Values(1, SIZE_MAX, "FILE..."),
    Parameter("dark", Kind::InputFile, "Frames without light; their mean is taken off all others.")
      .Values(1, SIZE_MAX, "FILE..."),
    Parameter("offaxis", Kind::Switch, "Takes the field from a sideband. A field only loses its carrier."),
    Parameter(
      "sideband", Kind::Number, "Its signed FFT bins, or the other of the two. Default: found, with a negative y.")
      .Values(2, 2, "X,Y|opposite")
      .OneOf({ "opposite" }),
    Parameter(
      "sideband-radius", Kind::Number, "Of the disc that is kept, in cycles a pixel. Default: a third of the carrier.")
      .Within(1e-4, 0.5),
    Parameter("phase-shift", Kind::Switch, "Takes the field from three or more phase-shifted frames."),
    Parameter("steps", Kind::Degrees, "The frames' phase steps, or which way the estimated ones go. Default: rising.")
      .In("deg")
      .Within(-1e5, 1e5)
      .Values(3, 256, "deg,deg,deg...|rising|falling")
      .OneOf({ "rising", "falling" }),
    Parameter("set-size",
              Kind::Integer,
              "The phase-shifted frames to each hologram of a series. Default: as many as --steps, or all.")
      .Within(3, 256),
  };
}

bool
HologramInput::IsOffAxis(const Arguments & arguments)
{
  return arguments.Has("offaxis") || arguments.Has("sideband") || arguments.Has("sideband-radius");
}

bool
HologramInput::IsPhaseShifted(const Arguments & arguments)
{
  return arguments.Has("phase-shift") || arguments.Has("steps") || arguments.Has("set-size");
}

bool
HologramInput::MakesField(const Arguments & arguments)
{
  return IsOffAxis(arguments) || IsPhaseShifted(arguments);
}

HologramInput::HologramInput(Invocation & invocation, const std::vector<std::string> & paths, bool needsPitch)
  : m_Invocation(invocation)
{
  const Arguments & arguments = invocation.GetArguments();
  if (paths.size() > 1 && !IsPhaseShifted(arguments))
  {
    throw UsageError("unexpected argument '" + paths[1] + "': only --phase-shift takes several input files");
  }
  m_Frames = invocation.ReadFrames(paths.front());
  io::RequireFinite(m_Frames, paths.front());
  for (const char * name : { "background", "dark", "phase-shift", "steps", "set-size" })
  {
    if (arguments.Has(name) && !m_Frames.real)
    {
      throw UsageError(Text("--", name, " is for raw frames, but the input is a complex field"));
    }
  }
  if (IsPhaseShifted(arguments))
  {
    std::vector parts{ m_Frames.real };
    std::transform(paths.begin() + 1, paths.end(), std::back_inserter(parts), [&](const std::string & path) {
      return ReadRawLike(invocation, path, "frame", m_Frames.Grid());
    });
    m_Frames.real = Joined(parts);
    PreparePhaseShifting();
  }
  ResolvePitch(paths.front(), needsPitch);

  if (IsOffAxis(arguments) && m_Frames.real && !m_Shifter)
  {
    m_Demodulator = m_Invocation.Filter<OffAxisDemodulationImageFilter<io::RealImage>>();
    Prepare(*m_Demodulator);
  }
  else if (IsOffAxis(arguments))
  {
    m_FieldDemodulator = m_Invocation.Filter<OffAxisDemodulationImageFilter<io::ComplexImage>>();
    Prepare(*m_FieldDemodulator);
    if (m_FieldDemodulator->GetUseOppositeSideband())
    {
      throw UsageError("a field has no opposite sideband; --steps falling negates the phase of phase-shifted frames");
    }
  }
  const std::string set = Text(DescribeFrame(m_Frames), " in sets of ", m_SetSize);
  const auto        background = invocation.Once(
    "background", set, [&] { return arguments.Has("background") ? MeanSet(*ReadCalibration("background")) : nullptr; });
  const auto dark = invocation.Once(
    "dark", set, [&] { return arguments.Has("dark") ? MeanSlice(*ReadCalibration("dark"), INFINITY) : nullptr; });
  PrepareNormalization(background, dark, set);
}

void
HologramInput::ResolvePitch(const std::string & path, bool needsPitch)
{
  const Arguments & arguments = m_Invocation.GetArguments();
  ImageBase<3> &    grid = m_Frames.Grid();
  if (arguments.Has("pitch"))
  {
    ApplyPitch(m_Invocation, grid);
    m_Frames.hasPitch = true;
  }
  else if (!m_Frames.hasPitch && !needsPitch)
  {
    return;
  }
  else if (!m_Frames.hasPitch)
  {
    throw UsageError("--pitch is missing, and " + path + " does not state the pixel pitch");
  }
  else if (const double pitch = std::max(grid.GetSpacing()[0], grid.GetSpacing()[1]); pitch > 1 && needsPitch)
  {
    throw UsageError(Text(path, " states a pixel pitch of ", pitch, " mm, which is not plausible; give --pitch"));
  }
  else if (pitch > 0.06 && needsPitch && m_Frames.isInteger)
  {
    m_Invocation.Warn(Text("the pixel pitch is taken as the input's spacing, ",
                           pitch,
                           " mm, which may be a resolution for printing; see --pitch"));
  }
  if (m_Frames.isCalibrated && !arguments.Has("pitch") && arguments.Number("magnification") != 1)
  {
    m_Invocation.Warn(path + " states its pixel size, which is divided by --magnification; leave that out if the size "
                             "is already the one at the specimen");
  }
  auto spacing = grid.GetSpacing();
  spacing[0] /= arguments.Number("magnification");
  spacing[1] /= arguments.Number("magnification");
  grid.SetSpacing(spacing);
}

io::RealImage::Pointer
HologramInput::ReadCalibration(const std::string & name)
{
  std::vector<io::RealImage::Pointer> parts;
  for (const std::string & path : m_Invocation.GetArguments().Texts(name))
  {
    parts.push_back(ReadRawLike(m_Invocation, path, name == "dark" ? "dark frame" : name, m_Frames.Grid()));
  }
  return Joined(parts);
}

io::RealImage::Pointer
HologramInput::MeanSet(io::RealImage & frames) const
{
  if (SlicesOf(frames) % m_SetSize != 0)
  {
    throw UsageError(Text(
      "--background has ", SlicesOf(frames), " frames, but needs one for each of the ", m_SetSize, " phase steps"));
  }
  const SizeValueType sets = SlicesOf(frames) / m_SetSize;
  auto                mean = ImageLike<io::RealImage>(*FrameOf(frames, 0, m_SetSize));
  const SizeValueType count = mean->GetBufferedRegion().GetNumberOfPixels();
  std::vector<double> sums(count);
  for (SizeValueType set = 0; set < sets; ++set)
  {
    std::transform(sums.begin(), sums.end(), PlaceOf(frames, *mean, set), sums.begin(), std::plus<>());
  }
  std::transform(sums.begin(), sums.end(), mean->GetBufferPointer(), [&](double sum) {
    return static_cast<float>(sum / static_cast<double>(sets));
  });
  return mean;
}

void
HologramInput::PrepareNormalization(io::RealImage * background, io::RealImage * dark, const std::string & set)
{
  if (dark || (background && IsRaw()))
  {
    m_Normalizer = m_Invocation.Filter<HologramNormalizationImageFilter<io::RealImage>>();
    m_Normalizer->SetDarkImage(dark);
  }
  if (!background)
  {
    return;
  }
  if (IsRaw())
  {
    m_Normalizer->SetBackgroundImage(background);
    return;
  }
  const auto reference = m_Invocation.Once("reference", set, [&] { return Normalized(*background); });
  if (m_Demodulator)
  {
    m_Demodulator->SetReferenceImage(reference.GetPointer());
    return;
  }
  m_ReferenceField = ShiftedBackground(*reference);
  if (m_FieldDemodulator)
  {
    m_FieldDemodulator->SetReferenceImage(std::exchange(m_ReferenceField, nullptr).GetPointer());
  }
}

io::RealImage::Pointer
HologramInput::Normalized(io::RealImage & frames)
{
  if (!m_Normalizer)
  {
    return &frames;
  }
  std::vector<io::RealImage::Pointer> slices;
  for (SizeValueType slice = 0; slice < SlicesOf(frames); ++slice)
  {
    m_Normalizer->SetInput(FrameOf(frames, slice, 1));
    // It would take whole frames on the GPU.
    m_Normalizer->SetBackend(m_Invocation.GetArguments().Has("memory-limit") ? OpticsEnums::Backend::CPU
                                                                             : m_Invocation.GetBackend());
    m_Invocation.UpdateProcess(*m_Normalizer);
    slices.push_back(OwnOutput(*m_Normalizer));
  }
  const float * first = slices.front()->GetBufferPointer();
  if (m_Normalizer->GetDarkImage() && std::none_of(first,
                                                   first + slices.front()->GetBufferedRegion().GetNumberOfPixels(),
                                                   [](float value) { return value > 0; }))
  {
    throw Error("the hologram is nowhere brighter than the dark frame");
  }
  if (const SizeValueType unlit = m_Normalizer->GetNumberOfUnlitPixels(); unlit > 0)
  {
    m_Invocation.Warn(Text("the background is not ",
                           m_Normalizer->GetDarkImage() ? "above the dark frame" : "positive",
                           " in ",
                           unlit,
                           " pixels; the hologram is taken as 1 there"));
  }
  return Joined(slices);
}

void
HologramInput::PreparePhaseShifting()
{
  const Arguments &   arguments = m_Invocation.GetArguments();
  const SizeValueType frames = SlicesOf(m_Frames.Grid());
  if (frames == 1 && m_Frames.chosenChannel)
  {
    throw Error("phase shifting takes several frames, not 1; if the file's channels are the steps, give --channel all");
  }
  std::vector<double> steps = arguments.Has("steps") ? arguments.Numbers("steps") : std::vector<double>{};
  std::transform(steps.begin(), steps.end(), steps.begin(), [](double degrees) { return degrees * Pi / 180; });
  m_SetSize = arguments.NumberOr("set-size", steps.empty() ? frames : steps.size());
  if (frames % m_SetSize != 0)
  {
    throw UsageError(
      Text("there are ", frames, " frames, which do not make whole sets of ", m_SetSize, " phase steps"));
  }
  m_Shifter = m_Invocation.Filter<PhaseShiftingImageFilter<io::RealImage, io::ComplexImage>>();
  m_Shifter->SetPhaseSteps(steps);
  m_Shifter->SetStepsFall(arguments.Has("steps") && arguments.Word("steps") == "falling");
}

io::ComplexImage::Pointer
HologramInput::Shifted(io::RealImage & set)
{
  m_Shifter->SetInput(&set);
  m_Invocation.Update(*m_Shifter);
  std::vector<double> degrees = m_Shifter->GetAppliedPhaseSteps();
  std::transform(degrees.begin(), degrees.end(), degrees.begin(), [](double step) { return step * 180 / Pi; });
  m_Invocation.GetReport().Set("steps_deg", degrees);
  m_Invocation.GetReport().Set("gains", m_Shifter->GetAppliedGains());
  auto field = OwnOutput(*m_Shifter);
  if (const double visibility = 2 * MeanMagnitude(*field) / MeanMagnitude(set); visibility < 0.05)
  {
    m_Invocation.Warn("the phase-shifted frames hardly differ, so their field may be noise");
  }
  else if (visibility > 2)
  {
    m_Invocation.Warn("the phase steps imply fringes that are far stronger than the light; --steps are in degrees");
  }
  return field;
}

io::ComplexImage::Pointer
HologramInput::ShiftedBackground(io::RealImage & set)
{
  try
  {
    return Shifted(set);
  }
  catch (const ExceptionObject &)
  {
    Shifted(*Normalized(*FrameOf(*m_Frames.real, 0, m_SetSize)));
  }
  const std::vector<double> given = m_Shifter->GetPhaseSteps();
  m_Shifter->SetPhaseSteps(m_Shifter->GetAppliedPhaseSteps());
  auto field = Shifted(set);
  m_Shifter->SetPhaseSteps(given);
  return field;
}

template <typename TImage>
void
HologramInput::Prepare(OffAxisDemodulationImageFilter<TImage> & demodulator)
{
  const Arguments & arguments = m_Invocation.GetArguments();
  demodulator.SetRadius(arguments.NumberOr("sideband-radius", 0.0));
  demodulator.SetSideband(MakeVector(0.0, 0.0));
  if (!arguments.Has("sideband"))
  {
    return;
  }
  const std::vector<double> & bin = arguments.Numbers("sideband");
  if (bin == std::vector<double>(2))
  {
    throw UsageError("--sideband 0,0 is the zero order");
  }
  bin.empty() ? demodulator.UseOppositeSidebandOn() : demodulator.SetSideband(MakeVector(bin[0], bin[1]));
}

template <typename TImage>
io::ComplexImage::Pointer
HologramInput::Demodulated(OffAxisDemodulationImageFilter<TImage> & demodulator, const TImage & hologram)
{
  demodulator.SetInput(&hologram);
  m_Invocation.Update(demodulator);
  const auto sideband = demodulator.GetAppliedSideband();
  m_Invocation.GetReport().Set("sideband", std::vector{ sideband[0], sideband[1] });
  m_Invocation.GetReport().Set("sideband_radius", demodulator.GetAppliedRadius());
  auto field = OwnOutput(demodulator);
  // The first frame's holds for the series.
  demodulator.UseOppositeSidebandOff();
  demodulator.SetSideband(sideband);
  demodulator.SetRadius(demodulator.GetAppliedRadius());
  return field;
}

io::LoadedImage
HologramInput::Get(std::size_t index)
{
  io::LoadedImage hologram;
  hologram.hasPitch = m_Frames.hasPitch;
  if (m_Frames.complex)
  {
    hologram.complex = FrameOf(*m_Frames.complex, index, 1);
  }
  else
  {
    hologram.real = Normalized(*FrameOf(*m_Frames.real, index, m_SetSize));
  }
  if (m_Demodulator || m_Shifter)
  {
    const auto frames = std::exchange(hologram.real, nullptr);
    hologram.complex = m_Shifter ? Shifted(*frames) : Demodulated(*m_Demodulator, *frames);
  }
  if (m_FieldDemodulator)
  {
    hologram.complex = Demodulated(*m_FieldDemodulator, *hologram.complex);
  }
  if (m_ReferenceField)
  {
    const auto division =
      m_Invocation.Filter<ReferenceBackgroundRemovalImageFilter<io::ComplexImage, io::ComplexImage>>();
    division->SetInput(hologram.complex);
    division->SetBackgroundImage(m_ReferenceField.GetPointer());
    m_Invocation.Update(*division);
    // One NaN, where the reference is dark, would spread over the whole reconstruction.
    hologram.complex = MapPixels(*division->GetOutput(),
                                 [](std::complex<float> value) { return std::isnan(value.real()) ? 0.f : value; });
  }
  return hologram;
}
} // namespace itk::optics::cli
