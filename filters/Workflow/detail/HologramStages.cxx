// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/HologramStages.h"

#include "Workflow/detail/BadFrames.h"

#include "itkHologramNormalizationImageFilter.h"
#include "itkOffAxisDemodulationImageFilter.h"
#include "itkPhaseShiftingImageFilter.h"
#include "itkReferenceBackgroundRemovalImageFilter.h"

namespace itk::optics
{
namespace
{
using Shifter = PhaseShiftingImageFilter<RealImage, ComplexImage>;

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
  if (HasOffAxisFrames() && BlankFrames::MayBeTorn(m_Loader.Strip()) && m_Blank.IsTorn(m_Loader.Stored()))
  {
    throw BadFrame("rows are empty, as after a broken transfer");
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
  std::size_t           litAndBad = 0;
  for (std::size_t frame = orLast ? m_Frame.value_or(0) : 0;; ++frame)
  {
    try
    {
      m_Engine.InFrame(frame, [&] { Get(frame); });
      return frame;
    }
    catch (const BadFrame & error)
    {
      litAndBad += error.what() == Text("frame ", frame, ": ", BlankFrames::Cause) ? 0 : 1;
      if (frame + 1 >= std::min(m_Header.size[2], mostBad) || litAndBad == BadFrames::Patience)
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
