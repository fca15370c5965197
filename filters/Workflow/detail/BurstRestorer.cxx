// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/BurstRestorer.h"

#include "Workflow/detail/QuantityStage.h"
#include "itkBispectrumSpeckleMaskingFilter.h"
#include "itkShiftAndAddImageFilter.h"

namespace itk::optics
{
namespace
{
template <typename TFilter>
void
NoteSeeing(const TFilter & filter, OpticsFindings & findings)
{
  const std::vector<unsigned int> unfitted = filter.GetUnfittedTiles();
  const std::vector<double>       modes = filter.GetTileCorrectedModes();
  const bool                      isCorrected = *std::max_element(modes.begin(), modes.end()) > 0;

  // Over the tiles that have their own, and behind adaptive optics over those that show it. Most must have a value.
  const auto noteMedian = [&](const std::string & key, const std::vector<double> & values) {
    std::vector<double> own;
    std::size_t         unknown = 0;
    for (unsigned int tile = 0; tile < values.size(); ++tile)
    {
      if ((unfitted.size() == values.size() || !std::binary_search(unfitted.begin(), unfitted.end(), tile)) &&
          (modes[tile] > 0) == isCorrected)
      {
        std::isnan(values[tile]) ? static_cast<void>(++unknown) : own.push_back(values[tile]);
      }
    }
    std::sort(own.begin(), own.end());
    if (own.size() > unknown)
    {
      findings.Set(key, own[own.size() / 2]);
    }
    findings.Set("tiles/" + key, values);
  };
  noteMedian("d_over_r0", filter.GetTileSeeingRatios());
  findings.Set("tiles/unfitted", unfitted);
  if (filter.GetDiameter() > 0)
  {
    if (findings.Has("d_over_r0"))
    {
      findings.Set("r0_mm", filter.GetDiameter() / findings.GetNumber("d_over_r0"));
    }
    findings.Set("tiles/r0_mm", filter.GetTileFriedParameters());
  }
  findings.Set("adaptive_optics", isCorrected);
  if (isCorrected)
  {
    noteMedian("ao_modes", modes);
    noteMedian("ao_efficiency", filter.GetTileEfficiencies());
  }
}
} // namespace

void
BurstRestorer::Open(const BurstPlan & plan)
{
  m_Channels = { m_Engine.MainInput() };
  m_Burst = m_Channels[0].header;
  m_Type = m_Burst.type;
  m_Arrival = {};
  for (const auto & other : { m_Engine.Input("ReferenceStar"), m_Engine.Input(NarrowBand) })
  {
    if (other)
    {
      RequireBurst(other->header);
      m_Type = other->header.type == m_Type ? m_Type : PixelType::Float32;
    }
  }
  if (const auto narrow = m_Engine.Input(NarrowBand))
  {
    RequireSameFrameSize(narrow->header, m_Burst, narrow->header.size[2] == m_Burst.size[2]);
    m_Channels.push_back(*narrow);
  }
  m_Burst.size[2] = plan.length;
  m_Starts = plan.starts;
}

template <typename TBurst>
auto
BurstRestorer::Take(std::size_t burst) -> Frames
{
  const std::size_t length = m_Burst.size[2];
  const auto        read = [this, length](std::size_t number) {
    Frames frames;
    for (const SeriesInput & channel : m_Channels)
    {
      if (length == channel.header.size[2])
      {
        frames.emplace_back(channel.Whole<TBurst>(m_Engine.data.device));
        continue;
      }
      channel.RequireMemory(length, sizeof(typename TBurst::PixelType));
      const auto image = ImageOnGrid<TBurst>(channel.header, length, m_Engine.data.device);
      channel.ReadAs(m_Starts[number], length, image->GetBufferPointer());
      frames.emplace_back(image);
    }
    return frames;
  };
  const bool isAhead = m_Arrival.valid() && m_BurstAhead == burst;
  if (m_Arrival.valid())
  {
    m_Arrival.get();
  }
  Frames frames = std::exchange(m_Ahead, {});
  if (!isAhead)
  {
    m_Engine.Timed("read", [&] { frames = read(burst); });
  }
  if (burst + 1 < m_Starts.size() &&
      std::all_of(m_Channels.begin(), m_Channels.end(), std::mem_fn(&SeriesInput::ReadsOnAnyThread)))
  {
    m_BurstAhead = burst + 1;
    m_Arrival = m_Engine.ReadAhead([this, read] { m_Engine.Timed("read", [&] { m_Ahead = read(m_BurstAhead); }); });
  }
  return frames;
}

template <typename TBurst>
auto
BurstRestorer::Run(BurstImageFilterBase<TBurst, FrameImage> &               filter,
                   const TBurst &                                           frames,
                   const OpticsDeviceImage<typename TBurst::PixelType, 3> * uploaded) -> Restored
{
  uploaded ? filter.SetInput(uploaded) : filter.SetInput(&frames);
  m_Calibration.GiveTo(filter);
  filter.KeepPhotonsOn();
  filter.SetTileSize(m_Settings.GetTileSize());
  filter.SetTileOverlap(m_Settings.GetTileOverlap());
  filter.SetSelectedFraction(m_Settings.GetSelectedFraction());
  filter.SetAlignFrames(m_Settings.GetAlignment() != WorkflowEnums::Alignment::Off);
  filter.SetAlignTiles(m_Settings.GetAlignment() == WorkflowEnums::Alignment::Tiles);
  filter.SetRemoveSpikes(m_Settings.GetRemoveSpikes());
  filter.SetWorkMemoryLimit(m_Settings.GetMemoryLimit());
  filter.SetPeers(*m_Engine.peers);
  Restored restored{ { m_Engine.Run(filter) }, {} };
  filter.SetInput(static_cast<const TBurst *>(nullptr));

  OpticsFindings & findings = restored.findings;
  std::for_each(filter.GetWarnings().begin(), filter.GetWarnings().end(), [&](const std::string & warning) {
    findings.Warn(warning);
  });
  findings.Set("frames", frames.GetBufferedRegion().GetSize(2));
  findings.Set("frame_gains", filter.GetFrameGains());
  findings.Set("photons_kept", filter.GetPhotonsKept());
  findings.Set("used_frames", filter.GetUsedFrames());
  findings.Set("dropped_frames", filter.GetDroppedFrames());
  findings.Set("frame_shifts", filter.GetFrameShifts());
  findings.Set("repaired_pixels", filter.GetNumberOfRepairedPixels());
  findings.Set("work_bytes", filter.GetWorkMemoryUsed());
  findings.Set("tile", filter.GetTileSizeUsed());
  findings.Set("tiles/centres", filter.GetTileCenters());
  return restored;
}

template <typename TBurst>
const OpticsDeviceImage<typename TBurst::PixelType, 3> *
BurstRestorer::CalibrateWhileUploading(const TBurst & frames)
{
  using Uploaded = OpticsDeviceImage<typename TBurst::PixelType, 3>;
  const auto & device = m_Engine.data.device;
  const auto   calibrate = [&] { m_Engine.Timed("compute", [&] { m_Calibration.Calibrate(frames, m_Burst); }); };
  if (device->SharesHostMemory())
  {
    m_Uploaded = nullptr;
    calibrate();
    return nullptr;
  }
  if (!dynamic_cast<Uploaded *>(m_Uploaded.GetPointer()))
  {
    m_Uploaded = Uploaded::New();
  }
  auto * const uploaded = static_cast<Uploaded *>(m_Uploaded.GetPointer());
  const Plane  target = Overwrite(*uploaded, frames, device);
  device->ThreadQueue()->Finish(); // the upload is on another thread's queue
  auto arrival = std::async(std::launch::async | std::launch::deferred, [&] {
    m_Engine.Timed("upload", [&] { device->ThreadQueue()->Upload(PixelsOf(frames).plane, target); });
  });
  calibrate();
  arrival.get();
  return uploaded;
}

template <typename TBurst>
auto
BurstRestorer::RestoreAs(std::size_t burst) -> Restored
{
  Frames         frames = Take<TBurst>(burst);
  const auto &   recorded = static_cast<const TBurst &>(*frames[0]);
  const TBurst * narrow = frames.size() > 1 ? static_cast<const TBurst *>(frames[1].GetPointer()) : nullptr;
  if (narrow)
  {
    SeriesHeader header = m_Channels[1].header;
    header.size = m_Burst.size;
    m_Engine.Timed("compute", [&] { m_NarrowCalibration.Calibrate(*narrow, header); });
  }
  const auto * uploaded = CalibrateWhileUploading(recorded);
  if (m_Settings.GetRestoration() == WorkflowEnums::Restoration::ShiftAndAdd)
  {
    if (!m_Calibration.IsMosaic())
    {
      return Run(m_Engine.Stage<ShiftAndAddImageFilter<TBurst>>(), recorded, uploaded);
    }
    const auto grey = m_Calibration.ToGrey(recorded, m_Burst);
    frames.clear();
    m_Uploaded = nullptr;
    return Run(m_Engine.Stage<ShiftAndAddImageFilter<RealImage>>(), *grey);
  }

  auto &     filter = m_Engine.Stage<BispectrumSpeckleMaskingFilter<TBurst>>();
  const auto star = m_Engine.Input("ReferenceStar");
  const auto read = [&] { return DataObject::Pointer(star->template ReadAll<TBurst>()); };
  m_Settings.GiveTelescope(filter);
  filter.SetCorrectedModes(m_Settings.GetCorrectedModes());
  filter.SetEfficiencies(m_Settings.GetEfficiencies());
  filter.SetLockPoint(m_Settings.GetLockPoint());
  filter.SetReferenceStar(
    star ? static_cast<const TBurst *>(m_Star.Get(star->stamp + typeid(TBurst).name(), read).GetPointer()) : nullptr);
  filter.SetNarrowBand(narrow);
  m_NarrowCalibration.GiveToNarrowBand(filter);
  filter.SetShiftLimit(m_Settings.GetShiftLimit());
  filter.SetNumberOfRefinements(m_Settings.GetNumberOfRefinements());
  filter.SetNoiseFilterStrength(m_Settings.GetNoiseFilterStrength());
  filter.SetDeconvolve(m_Settings.GetDeconvolve());
  Restored restored = Run(filter, recorded, uploaded);
  NoteSeeing(filter, restored.findings);
  if (narrow)
  {
    restored.images.push_back(filter.GetNarrowBandImage());
    filter.SetNarrowBand(static_cast<const TBurst *>(nullptr));
  }
  return restored;
}

auto
BurstRestorer::Restore(std::size_t burst) -> Restored
{
  return VisitBurstType(m_Type, [&](auto * image) { return RestoreAs<std::remove_pointer_t<decltype(image)>>(burst); });
}
} // namespace itk::optics
