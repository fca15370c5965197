// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/HologramStages.h"

#include "itkHologramNormalizationImageFilter.h"
#include "itkOffAxisDemodulationImageFilter.h"
#include "itkPhaseShiftingImageFilter.h"
#include "itkReferenceBackgroundRemovalImageFilter.h"

#include <iomanip>

namespace itk::optics
{
namespace
{
using Shifter = PhaseShiftingImageFilter<RealImage, ComplexImage>;

constexpr double SmallestSensorPitch = 0.9 * OpticsUnits::um;

bool
IsAnyBrighter(const Plane & frames, const RealImage & dark)
{
  return VisitPixelType(frames.type, [&](auto type) {
    const float * level = dark.GetBufferPointer();
    return !std::equal(level,
                       level + dark.GetBufferedRegion().GetNumberOfPixels(),
                       frames.Row<decltype(type)>(0),
                       [](float floor, const auto & pixel) { return ToComplex(pixel).re <= floor; });
  });
}
} // namespace

bool
HologramStages::IsOffAxis() const
{
  return m_Settings.GetOffAxis() || m_Settings.HasSideband() || m_Settings.GetUseOppositeSideband() ||
         m_Settings.GetSidebandRadius() != 0;
}

bool
HologramStages::IsPhaseShifted() const
{
  return m_Settings.GetPhaseShift() || !m_Settings.GetPhaseSteps().empty() || m_Settings.GetStepsFall() ||
         m_Settings.GetStepsRise() || m_Settings.GetFramesPerSet() > 0;
}

std::size_t
HologramStages::ResolveSetSize() const
{
  const std::size_t frames = m_Header.size[2];
  if (frames == 1 && m_Header.chosenChannel)
  {
    throw Error("phase shifting takes several frames, not 1; if the file's channels are the steps, give `Channel` all");
  }
  const bool        hasSets = !m_Header.time.isOfFiles && m_Header.SlicesPerVolume() >= 3;
  const std::size_t usual = hasSets ? m_Header.SlicesPerVolume() : frames;
  const std::size_t steps = m_Settings.GetPhaseSteps().empty() ? usual : m_Settings.GetPhaseSteps().size();
  const std::size_t size = m_Settings.GetFramesPerSet() > 0 ? m_Settings.GetFramesPerSet() : steps;
  if (frames % size != 0)
  {
    throw UsageError(Text("there are ", frames, " frames, which do not make whole sets of ", size, " phase steps"));
  }
  return size;
}

void
HologramStages::ResolvePitch(bool needsPitch)
{
  const double magnification = m_Settings.GetMagnification();
  const double stated = std::max(m_Header.placement.spacing[0], m_Header.placement.spacing[1]);
  if (!std::isfinite(magnification) || magnification <= 0)
  {
    throw UsageError("`Magnification` must be positive");
  }
  if (m_Settings.GetPixelPitch().GetNorm() != 0)
  {
    m_Header.SetPitch(m_Settings.GetPixelPitch());
  }
  else if (!m_Header.HasPitch())
  {
    if (needsPitch)
    {
      throw UsageError("`PixelPitch` is missing, and " + m_Header.name + " does not state the pixel pitch");
    }
    return;
  }
  else if (needsPitch && stated > (m_Header.HasIntegers() ? 0.06 : 1)) // as a resolution for printing is
  {
    throw UsageError(
      Text(m_Header.name, " states a pixel pitch of ", stated, " mm, which is not plausible; give `PixelPitch`"));
  }
  else if (m_Header.isCalibrated && magnification > 1 && stated < SmallestSensorPitch)
  {
    throw UsageError(Text(m_Header.name,
                          " states pixels of ",
                          stated / OpticsUnits::um,
                          " um, which no camera has, so that is at the specimen already; leave out `Magnification`, or "
                          "give the sensor's `PixelPitch`"));
  }
  else if (m_Header.isCalibrated && magnification != 1)
  {
    m_Engine.findings.Warn(m_Header.name + " states its pixel size, which is divided by `Magnification`; leave that "
                                           "out if the size is already the one at the specimen");
  }
  auto & spacing = m_Header.placement.spacing;
  m_Header.SetPitch(MakeVector(spacing[0] / magnification, spacing[1] / magnification));
  m_Engine.findings.Set("pitch_mm", std::array{ spacing[0], spacing[1] });
}

RealImage::Pointer
HologramStages::MeanOf(const std::string & name, std::size_t slices, Cached<RealImage::Pointer> & kept)
{
  const auto input = m_Engine.Input(name);
  if (!input)
  {
    return nullptr;
  }
  const SeriesHeader & header = input->header;
  if (IsComplex(m_Header.type))
  {
    throw UsageError('`' + name + "` is for raw frames, but the input is a complex field");
  }
  if (IsComplex(header.type) || header.size[0] != m_Header.size[0] || header.size[1] != m_Header.size[1])
  {
    throw Error(
      Text(name == "Dark" ? "the dark frame " : "the background ",
           header.name,
           " must be a raw frame of ",
           m_Header.size[0],
           " x ",
           m_Header.size[1],
           " pixels, as the hologram is, but it ",
           IsComplex(header.type) ? "is a complex field" : Text("has ", header.size[0], " x ", header.size[1])));
  }
  if (header.size[2] % slices != 0)
  {
    throw UsageError(
      Text("`Background` has ", header.size[2], " frames, but needs one for each of the ", slices, " phase steps"));
  }
  if (name == "Dark")
  {
    RequireSameDepth(header, m_Header);
  }
  return kept.Get(Text(input->stamp, ' ', m_SetSize), [&] {
    const auto mean = input->Mean(slices);
    RequireFinite(PixelsOf(*mean).plane, header);
    return slices < m_SetSize ? Companion<RealImage>::Repeated(*mean, m_SetSize) : mean;
  });
}

void
HologramStages::Prepare(bool needsPitch)
{
  if (std::exchange(m_Ahead, {}).valid())
  {
    m_Frame.reset();
  }
  const SeriesInput input = m_Engine.MainInput();
  m_Header = input.header;
  if (IsComplex(m_Header.type) && IsPhaseShifted())
  {
    throw UsageError("`PhaseShift` is for raw frames, but the input is a complex field");
  }
  if (m_Settings.GetUseOppositeSideband() && !HasOffAxisFrames())
  {
    throw UsageError("a field has no opposite sideband; falling `PhaseSteps` negate the phase of phase-shifted frames");
  }
  if (m_Settings.HasSideband() && m_Settings.GetSideband().GetNorm() == 0)
  {
    throw UsageError("`Sideband` 0,0 is the zero order");
  }
  m_SetSize = IsPhaseShifted() ? ResolveSetSize() : 1;
  ResolvePitch(needsPitch);
  m_Background = MeanOf("Background", m_SetSize, m_KeptBackground);
  m_Dark = MeanOf("Dark", 1, m_KeptDark);
  const bool areNew = m_Loader.Open(input, m_Header, m_SetSize, m_Settings.GetMemoryLimit() > 0);
  m_Blank.Measure(input, m_SetSize, m_Engine.Continues());

  std::string key = Text(std::setprecision(17),
                         m_Dark ? m_Dark->GetMTime() : 0,
                         ' ',
                         m_Background ? m_Background->GetMTime() : 0,
                         ' ',
                         IsOffAxis(),
                         IsPhaseShifted(),
                         m_Settings.GetUseOppositeSideband(),
                         m_Settings.GetStepsFall(),
                         m_Settings.GetSideband(),
                         m_Settings.GetSidebandRadius(),
                         m_Settings.GetSampling(),
                         m_Loader.real->GetSpacing());
  for (const double step : m_Settings.GetPhaseSteps())
  {
    key += ' ' + NoteOf(step);
  }
  if (std::exchange(m_Key, key) != key || areNew)
  {
    m_Frame.reset();
    m_Sideband = m_Engine.Continues() ? m_Sideband : std::nullopt;
    m_ReferenceField = m_Engine.Continues() ? m_ReferenceField : nullptr;
  }
  CountSets();
}

void
HologramStages::ChooseSampling()
{
  if (!IsOffAxis() || m_Settings.GetSampling() != WorkflowEnums::Sampling::Native)
  {
    return;
  }
  SeriesHeader grid;
  grid.TakeGrid(*Get(MakeFirst(true)).field);
  if (m_Header.HasPitch())
  {
    m_Header.SetPitch(MakeVector(grid.placement.spacing[0], grid.placement.spacing[1]));
    m_Header.placement.origin = grid.placement.origin;
  }
  std::copy_n(grid.size.begin(), 2, m_Header.size.begin());
}

void
HologramStages::CountSets()
{
  const bool isOfVolumes = m_Header.time.volumes > 1 && !m_Header.time.isOfFiles;
  const auto slices = static_cast<double>(isOfVolumes ? m_Header.SlicesPerVolume() : 1);
  m_Header.size[2] /= m_SetSize;
  m_Header.ForgetPlace(); // the grid may change
  if (m_SetSize > 1 || m_Header.time.isOfFiles || (m_Header.time.volumes == 1 && !m_Header.time.isStated))
  {
    m_Header.time = { false, m_Header.size[2] };
    m_Header.placement.dimension = m_SetSize > 1 && m_Header.size[2] == 1 ? 2 : m_Header.placement.dimension;
  }
  if (const auto interval = NotedNumber(m_Header.notes, FrameIntervalKey); interval && m_SetSize > 1)
  {
    m_Header.notes[FrameIntervalKey] = NoteOf(*interval * static_cast<double>(m_SetSize) / slices);
  }
}

template <typename TImage>
const DeviceReal *
HologramStages::Normalized(const TImage & frames, const std::string & role)
{
  auto & filter = m_Engine.Stage<HologramNormalizationImageFilter<RealImage>>(role);
  filter.SetInput(&frames);
  filter.SetDarkImage(m_Dark.GetPointer());
  filter.SetBackgroundImage(IsInLine() ? m_Background.GetPointer() : nullptr);
  const DeviceReal * normalized = m_Engine.Run(filter, m_Loader.Location());
  if (const SizeValueType unlit = filter.GetNumberOfUnlitPixels(); unlit > 0)
  {
    m_Findings.Warn(Text("the background is not ",
                         m_Dark ? "above the dark frame" : "positive",
                         " in ",
                         unlit,
                         " pixels; the hologram is taken as 1 there"));
  }
  return normalized;
}

const DeviceField *
HologramStages::Shifted(const DeviceReal & set, const std::vector<double> & steps, const std::string & role)
{
  auto & filter = m_Engine.Stage<Shifter>(role);
  filter.SetInput(&set);
  filter.SetPhaseSteps(steps);
  filter.SetStepsFall(m_Settings.GetStepsFall());
  const DeviceField * field = WithContext("", [&] { return m_Engine.Run(filter); });
  std::vector<double> degrees = filter.GetAppliedPhaseSteps();
  std::transform(degrees.begin(), degrees.end(), degrees.begin(), [](double step) { return step * 180 / Pi; });
  m_Findings.Set("steps_deg", degrees);
  m_Findings.Set("gains", filter.GetAppliedGains());
  m_Findings.Set("step_residual", filter.GetResidual());
  const double visibility = 2 * m_Pixels.MeanAmplitude(*field) / m_Pixels.MeanAmplitude(set);
  if (visibility > 2)
  {
    throw BadFrame(
      "the phase steps imply fringes that are far stronger than the light; check the unit of `PhaseSteps`");
  }
  if (constexpr double mostMisfit = 0.25; filter.GetMisfit() > mostMisfit)
  {
    throw BadFrame(Text("the frames depart from their phase steps by ",
                        std::lround(100 * filter.GetMisfit()),
                        " % of the fringes; check that all are lit and in their order",
                        steps.empty() ? "" : ", or leave out `PhaseSteps` to have them estimated"));
  }
  if (visibility < 0.05)
  {
    m_Findings.Warn("the phase-shifted frames hardly differ, so their field may be noise");
  }
  return field;
}

const DeviceField *
HologramStages::ShiftedBackground(const DeviceReal & background, const DeviceReal & set)
try
{
  return Shifted(background, m_Settings.GetPhaseSteps(), "background");
}
catch (const BadFrame &)
{
  // A flat phase does not show its steps, so they are taken from the first hologram.
  Shifted(set, m_Settings.GetPhaseSteps(), "frames");
  return Shifted(background, m_Engine.Stage<Shifter>("frames").GetAppliedPhaseSteps(), "background");
}

bool
HologramStages::IsEarlierSideband(const Vector<double, 2> & bin) const
{
  const std::vector<double> earlier = m_Engine.precedent.GetNumbers("sideband");
  return earlier.size() == 2 && (bin - MakeVector(earlier[0], earlier[1])).GetNorm() < bin.GetNorm() / 3;
}

template <typename TPixel>
const DeviceField *
HologramStages::Demodulated(const OpticsDeviceImage<TPixel, 3> & hologram,
                            const OpticsDeviceImage<TPixel, 3> * reference)
{
  auto & filter = m_Engine.Stage<OffAxisDemodulationImageFilter<Image<TPixel, 3>>>();
  filter.SetInput(&hologram);
  filter.SetReferenceImage(reference);
  filter.SetSideband(m_Sideband ? m_Sideband->bin : m_Settings.GetSideband());
  filter.SetRadius(m_Sideband ? m_Sideband->radius : m_Settings.GetSidebandRadius());
  filter.SetUseOppositeSideband(!m_Sideband && m_Settings.GetUseOppositeSideband());
  filter.SetOutputSize(m_Sideband ? m_Sideband->size : Size<2>{});
  const DeviceField * field = m_Engine.Run(filter);
  if (!m_Sideband)
  {
    if (!m_Settings.HasSideband() && HasOffAxisFrames() && IsEarlierSideband(-filter.GetAppliedSideband()))
    {
      filter.SetUseOppositeSideband(!filter.GetUseOppositeSideband()); // upright fringes have wandered across the axis
      m_Engine.Run(filter);
    }
    const Size<2> size =
      m_Settings.GetSampling() == WorkflowEnums::Sampling::Native ? filter.GetNativeSize() : Size<2>{};
    m_Sideband = { filter.GetAppliedSideband(),
                   filter.GetAppliedRadius(),
                   size,
                   size[0] > 0 ? static_cast<double>(m_Header.size[0]) / static_cast<double>(size[0]) : 1 };
    filter.SetOutputSize(size);
    field = m_Engine.Run(filter);
  }
  m_Findings.Set("sideband", m_Sideband->bin);
  m_Findings.Set("sideband_radius", m_Sideband->radius);
  return field;
}

const DeviceField *
HologramStages::ReferenceField()
{
  if (IsPhaseShifted())
  {
    return m_ReferenceField;
  }
  auto & filter = m_Engine.Stage<OffAxisDemodulationImageFilter<RealImage>>("background");
  filter.SetInput(Normalized(*m_Background, "background"));
  filter.SetSideband(m_Sideband.value_or(Sideband{}).bin);
  filter.SetRadius(m_Sideband.value_or(Sideband{}).radius);
  filter.SetOutputSize(m_Sideband.value_or(Sideband{}).size);
  return m_Engine.Run(filter);
}

Hologram
HologramStages::Make()
{
  m_Findings = {};
  if (!IsInteger(m_Header.type))
  {
    RequireFinite(m_Loader.Stored(), m_Header);
  }
  if (IsComplex(m_Header.type))
  {
    return { nullptr,
             IsOffAxis() ? Demodulated<std::complex<float>>(*m_Loader.field, nullptr) : m_Loader.field.GetPointer() };
  }
  if (!(HasOffAxisFrames() && m_Blank.ShowsFringes(m_Loader.Glimpse())) &&
      (m_Blank.IsBlank(m_Loader.Stored(), HasOffAxisFrames()) ||
       BlankFrames::HasDarkStep(m_Loader.Stored(), m_SetSize)))
  {
    throw BadFrame(BlankFrames::Cause);
  }
  const DeviceReal * frames =
    m_Dark || (m_Background && IsInLine()) ? Normalized(*m_Loader.real, "frames") : m_Loader.real.GetPointer();
  if (m_Dark && !IsAnyBrighter(m_Loader.Stored(), *m_Dark))
  {
    throw Error("the hologram is nowhere brighter than the dark frame");
  }
  if (IsInLine())
  {
    return { frames, nullptr };
  }
  const DeviceReal * background = m_Background ? Normalized(*m_Background, "background") : nullptr;
  if (!IsPhaseShifted())
  {
    return { nullptr, Demodulated(*frames, background) };
  }
  if (background && !m_ReferenceField)
  {
    m_ReferenceField = ShiftedBackground(*background, *frames);
  }
  const DeviceField * field = Shifted(*frames, m_Settings.GetPhaseSteps(), "frames");
  if (IsOffAxis() || !background)
  {
    return { nullptr, IsOffAxis() ? Demodulated(*field, m_ReferenceField) : field };
  }
  auto & division = m_Engine.Stage<ReferenceBackgroundRemovalImageFilter<ComplexImage>>();
  division.SetInput(field);
  division.SetBackgroundImage(m_ReferenceField);
  // One NaN, where the reference is dark, would spread over the whole reconstruction.
  return { nullptr, m_Pixels.Fill(*m_Engine.Run(division), 0) };
}

std::size_t
HologramStages::MakeFirst(bool orLast)
{
  constexpr std::size_t mostBad = 1000;
  for (std::size_t frame = orLast ? m_Frame.value_or(0) : 0;; ++frame)
  {
    try
    {
      m_Engine.InFrame(frame, [&] { Get(frame); });
      return frame;
    }
    catch (const BadFrame &)
    {
      if (frame + 1 >= std::min(m_Header.size[2], mostBad))
      {
        throw;
      }
    }
  }
}

void
HologramStages::MakeAhead(std::size_t frame)
{
  const auto hold = [this](std::size_t which, const DeviceField & field) {
    DeviceField & held = *m_Held[which % 2];
    m_Engine.data.device->ThreadQueue()->Copy(PixelsOf(field).plane, Overwrite(held, field, m_Engine.data.device));
    return &held;
  };
  if (m_Hologram.field != m_Held[(frame - 1) % 2])
  {
    m_Hologram.field = hold(frame - 1, *m_Hologram.field);
  }
  PixelsOf(*m_Hologram.field); // this thread's queue waits for it now, and so not for the next too
  m_Ahead = m_Engine.WorkAhead([this, hold, frame] {
    m_Engine.data.device->ThreadQueue()->GiveWay();
    m_Loader.Load(frame);
    hold(frame, *Make().field);
  });
}

bool
HologramStages::TakeAhead(std::size_t frame)
try
{
  const bool isNext = m_Frame == frame - 1;
  m_Frame.reset();
  std::exchange(m_Ahead, {}).get();
  m_Hologram = { nullptr, m_Held[frame % 2] };
  return isNext;
}
catch (const std::exception &)
{
  return false; // it fails again in its turn
}

Hologram
HologramStages::Get(std::size_t frame)
{
  if (!m_Ahead.valid() || frame != m_Frame)
  {
    const bool isMade = m_Ahead.valid() && TakeAhead(frame);
    if (const auto made = std::exchange(m_Frame, std::nullopt); !isMade && (m_Loader.Load(frame) || made != frame))
    {
      m_Hologram = Make();
    }
    m_Frame = frame;
    m_Shown = m_Findings;
    // On a GPU the host's part of the work would set the pace. A batch has other inputs for that.
    if (IsOffAxis() && m_Engine.WillCompute(frame + 1) && m_Loader.ReadsAheadToDevice() && !m_Engine.computeLimit)
    {
      MakeAhead(frame + 1);
    }
  }
  m_Engine.findings.Add(m_Shown);
  return m_Hologram;
}
} // namespace itk::optics
