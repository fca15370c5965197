// SPDX-License-Identifier: Apache-2.0
// What HologramStages settles before the first frame: sets, pitch, calibration and grid.
#include "Workflow/detail/HologramStages.h"

#include "Workflow/detail/HologramPitch.h"

#include <iomanip>

namespace itk::optics
{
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
  ResolveHologramPitch(
    m_Header, m_Settings.GetPixelPitch(), m_Settings.GetMagnification(), needsPitch, m_Engine.findings);
  m_Background = MeanOf("Background", m_SetSize, m_KeptBackground);
  m_Dark = MeanOf("Dark", 1, m_KeptDark);
  const bool areNew = m_Loader.Open(input, m_Header, m_SetSize, m_Settings.GetMemoryLimit() > 0);
  m_Blank.Measure(input, m_SetSize, m_Engine.Continues());
  if (m_Engine.Continues() && m_Blank.BeganInTheDark(HasOffAxisFrames()))
  {
    m_Engine.StartAnew();
    m_Blank = {};
    m_Blank.Measure(input, m_SetSize, false);
    m_Engine.findings.Set("earlier_frames_were_dark", true);
    m_Engine.findings.Warn("the frames before this one had no light, so their results are noise");
  }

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
} // namespace itk::optics
