// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/Reconstruction.h"

#include "itkAllInFocusImageFilter.h"
#include "itkFocusStackImageFilter.h"
#include "itkFresnelPropagationImageFilter.h"
#include "itkHologramViewImageFilter.h"
#include "itkScaledFresnelImageFilter.h"
#include "itkTwinImageRemovalImageFilter.h"

namespace itk::optics
{
FocusStack::FocusStack(const std::vector<double> & distances)
  : first(std::min(distances.front(), distances.back()))
  , step(std::abs(distances.back() - distances.front()) / static_cast<double>(distances.size() - 1))
  , count(static_cast<unsigned int>(distances.size()))
{
  const double towardsLast = std::copysign(step, distances.back() - distances.front());
  const auto   isUneven = [&](double a, double b) { return !std::isless(std::abs(b - a - towardsLast), 1e-3 * step); };
  if (count < 2 || std::adjacent_find(distances.begin(), distances.end(), isUneven) != distances.end())
  {
    throw UsageError("`StackDistances` takes two distances or more, evenly spaced");
  }
}

bool
Reconstruction::ChoosesGrid() const
{
  return m_Settings.HasOutputPitch() || m_Settings.HasOutputSize() || m_Settings.HasOutputCentre();
}

void
Reconstruction::CheckSettings(bool propagates) const
{
  const HologramWorkflow & given = m_Settings;
  const bool               hasStack = !given.GetStackDistances().empty();
  using Settings = std::vector<std::pair<const char *, bool>>;
  const auto refuse = [](bool applies, const Settings & settings, const char * before, const char * after) {
    for (const auto & [name, isSet] : settings)
    {
      if (applies && isSet)
      {
        throw UsageError(Text(before, '`', name, '`', after));
      }
    }
  };
  refuse(hasStack,
         { { "ObjectDistance", given.HasObjectDistance() },
           { "AutofocusRange", given.HasAutofocusRange() },
           { "TwinRemoval", given.HasTwinRemoval() },
           { "IncludeConstantPhase", given.GetIncludeConstantPhase() } },
         "`StackDistances` and ",
         " do not go together");
  refuse(!hasStack, { { "AllInFocus", given.GetAllInFocus() } }, "", " applies only with `StackDistances`");
  refuse(given.HasTwinRemoval(),
         { { "IncludeConstantPhase", given.GetIncludeConstantPhase() } },
         "`TwinRemoval` gives a transmittance, which has no ",
         "");
  refuse(ChoosesGrid(),
         { { "RegionOfInterest", given.GetRegionOfInterest().GetNumberOfPixels() > 0 } },
         "",
         " counts the method's own pixels, so it does not go with `OutputPitch`, `OutputSize` or `OutputCentre`; find "
         "the focus first");
  refuse(!propagates,
         { { "TwinRemoval", given.HasTwinRemoval() },
           { "SourceDistance", given.GetSourceDistance() != 0 },
           { "Aperture", given.GetAperture().GetNumberOfPixels() > 0 },
           { "IncludeConstantPhase", given.GetIncludeConstantPhase() },
           { "BandLimit", given.GetBandLimit() },
           { "OutputPitch", given.HasOutputPitch() },
           { "OutputSize", given.HasOutputSize() },
           { "OutputCentre", given.HasOutputCentre() } },
         "",
         " needs a `ObjectDistance`, which may be 0");
}

template <typename TFilter>
void
Reconstruction::ChooseGrid(TFilter & filter) const
{
  filter.SetOutputPitch(m_FirstPitch.value_or(m_Settings.GetOutputPitch()));
  filter.SetOutputSize(m_Settings.GetOutputSize());
  filter.SetOutputCentre(m_Settings.GetOutputCentre());
}

template <typename TFilter, typename THologram>
auto
Reconstruction::Connect(TFilter & filter, const THologram & hologram, double distance) -> Connection
{
  m_Optics.Connect(filter, hologram);
  filter.SetDistance(m_Optics.Signed(distance));
  SeriesEngine::Check(filter);
  OpticsFindings & findings = m_Engine.findings;
  const bool extends = !filter.GetSamplingWarning().empty() && m_Optics.GetMethod() != HologramOptics::Method::Direct;
  if (extends)
  {
    m_Optics.ExtendRange(filter);
    SeriesEngine::Check(filter);
  }
  if (!filter.GetSamplingWarning().empty())
  {
    throw UsageError(filter.GetSamplingWarning());
  }

  findings.Set("range_extended", extends);

  if (!findings.Has("valid_distances_mm"))
  {
    findings.Set("valid_distances_mm",
                 std::array{ filter.GetMinimumValidDistance(), filter.GetMaximumValidDistance() });
    if (m_Settings.GetSourceDistance() > 0)
    {
      findings.Set("source_magnification", filter.GetMagnification());
    }
  }
  return { &filter, filter.GetDeviceOutput() };
}

template <typename TPixel>
auto
Reconstruction::ConnectStack(const OpticsDeviceImage<TPixel, 3> & hologram) -> Connection
{
  const FocusStack stack(m_Settings.GetStackDistances());
  const auto       connect = [&](auto & filter) {
    ChooseGrid(filter);
    filter.SetDistanceStep(m_Optics.Signed(stack.step));
    filter.SetNumberOfSlices(stack.count);
    return Connect(filter, hologram, stack.first);
  };
  if (!m_Settings.GetAllInFocus())
  {
    return connect(m_Engine.Stage<FocusStackImageFilter<Image<TPixel, 3>>>());
  }
  auto & filter = m_Engine.Stage<AllInFocusImageFilter<Image<TPixel, 3>>>();
  filter.SetObjectType(m_Optics.GetObjectType());
  filter.SetWindowRadius(m_Settings.GetFocusWindow());
  Connection connection = connect(filter);
  connection.report = [this, &depth = *filter.GetDepthMap()] {
    m_Depth->SetRegions(depth.GetBufferedRegion());
    m_Depth->Allocate();
    std::transform(depth.GetBufferPointer(),
                   depth.GetBufferPointer() + depth.GetBufferedRegion().GetNumberOfPixels(),
                   m_Depth->GetBufferPointer(),
                   [&](float distance) { return static_cast<float>(m_Optics.Signed(distance)); });
    m_Engine.Emit("Depth", m_Depth);
  };
  return connection;
}

auto
Reconstruction::ConnectTwinRemoval(const DeviceReal & hologram, double distance) -> Connection
{
  auto &            filter = m_Engine.Stage<TwinImageRemovalImageFilter<RealImage>>();
  const MaskImage * mask = nullptr;
  if (const auto support = m_Engine.Input("Support"))
  {
    support->RequireReal();
    mask = m_Support.Get(support->stamp,
                         [&] { return Companion<MaskImage>::ReadPlain(*support, 0, support->header.size[2]); });
  }
  filter.SetSupportImage(mask);
  filter.SetConstraint(m_Settings.GetTwinRemoval());
  filter.SetNumberOfIterations(m_Settings.GetTwinIterations());
  Connection connection = Connect(filter, hologram, distance);
  if (!m_NeedsGrid)
  {
    return connection;
  }
  auto & resampler = m_Engine.Stage<ScaledFresnelImageFilter<ComplexImage>>("resampler");
  resampler.SetInput(filter.GetDeviceOutput());
  resampler.SetBackend(m_Engine.Backend());
  resampler.SetWavelength(filter.GetWavelength());
  resampler.SetDistance(0);
  ChooseGrid(resampler);
  SeriesEngine::Check(resampler);
  return { &resampler, resampler.GetDeviceOutput() };
}

template <typename TPixel>
auto
Reconstruction::ConnectPlane(const OpticsDeviceImage<TPixel, 3> & hologram, double distance) -> Connection
{
  using Input = Image<TPixel, 3>;
  const auto withinMemory = [&](auto & filter) {
    filter.SetMemoryLimit(m_Settings.GetMemoryLimit());
    Connection connection = Connect(filter, hologram, distance);
    connection.report = [this, &filter] {
      m_Engine.findings.Set("low_memory_mode", filter.GetLowMemoryModeUsed());
      if constexpr (std::is_same_v<decltype(filter), HologramViewImageFilter<Input> &>)
      {
        m_Engine.findings.Set("thresholds",
                              std::array{ filter.GetAppliedLowerThreshold(), filter.GetAppliedUpperThreshold() });
      }
    };
    return connection;
  };
  if (m_NeedsGrid)
  {
    auto & filter = m_Engine.Stage<ScaledFresnelImageFilter<Input>>();
    ChooseGrid(filter);
    filter.SetIncludeConstantPhase(m_Settings.GetIncludeConstantPhase());
    return Connect(filter, hologram, distance);
  }
  if (m_Settings.GetMakePicture() && m_Settings.GetQuantity() != Quantity::WrappedPhase)
  {
    auto & view = m_Engine.Stage<HologramViewImageFilter<Input>>();
    SetDisplay(m_Settings, view);
    return withinMemory(view);
  }
  auto & filter = m_Engine.Stage<FresnelPropagationImageFilter<Input>>();
  filter.SetIncludeConstantPhase(m_Settings.GetIncludeConstantPhase());
  return withinMemory(filter);
}

auto
Reconstruction::ConnectAll(const Hologram & hologram, double distance) -> Connection
{
  if (!m_Settings.HasTwinRemoval())
  {
    return hologram.Visit([&](const auto & image) {
      return m_Settings.GetStackDistances().empty() ? ConnectPlane(image, distance) : ConnectStack(image);
    });
  }
  if (!hologram.real)
  {
    throw UsageError(
      "`TwinRemoval` is for in-line frames; a complex, off-axis or phase-shifted hologram has no twin image");
  }
  return ConnectTwinRemoval(*hologram.real, distance);
}

SeriesHeader
Reconstruction::Prepare(const Hologram & first, double distance, bool isSeries)
{
  // A series that is focused frame by frame keeps the first frame's pitch.
  const bool pitchVaries = m_Optics.GetMethod() == HologramOptics::Method::Direct || m_Settings.GetSourceDistance() > 0;
  m_NeedsGrid = ChoosesGrid() || (isSeries && m_Settings.HasAutofocusRange() && pitchVaries);
  m_FirstPitch = m_Engine.Continues() ? m_FirstPitch : std::nullopt;
  const Connection connection = ConnectAll(first, distance);

  SeriesHeader grid;
  grid.TakeGrid(*connection.output);
  grid.size[2] = 1;
  Placement & placement = grid.placement;
  m_FirstPitch = MakeVector(placement.spacing[0], placement.spacing[1]);
  m_Engine.findings.Set("output_pitch_mm", *m_FirstPitch);
  m_Engine.findings.Set("output_size", std::array{ grid.size[0], grid.size[1] });
  if (!m_Settings.GetStackDistances().empty() && !m_Settings.GetAllInFocus())
  {
    // The filter's stack goes by its own distances, which may be the negatives of the workflow's.
    const double start = FocusStack(m_Settings.GetStackDistances()).first;
    for (unsigned int i = 0; i < 3; ++i)
    {
      const double towards = m_Optics.Signed(placement.axes[2][i]);
      placement.origin[i] = placement.origin[i] - towards * m_Optics.Signed(start) + towards * start;
      placement.axes[2][i] = towards;
    }
    grid.GiveGrid(*m_Slice, 1);
  }
  return grid;
}

const ImageBase<3> *
Reconstruction::Compute(const Hologram & hologram, double distance, std::size_t slice)
{
  m_Slice->GetResidentPixels() = {}; // or the stack would not write to the same memory again
  const Connection connection = ConnectAll(hologram, distance);
  auto             region = connection.output->GetLargestPossibleRegion();
  const bool       isStack = region.GetSize(2) > 1;
  region.SetIndex(2, static_cast<IndexValueType>(slice));
  region.SetSize(2, 1);
  connection.output->SetRequestedRegion(region);
  m_Engine.Update(*connection.filter, *connection.output);
  if (connection.report)
  {
    connection.report();
  }
  if (!isStack)
  {
    return connection.output;
  }
  m_Slice->GetResidentPixels() = static_cast<DeviceField *>(connection.output)->GetResidentPixels();
  m_Slice->Modified();
  return m_Slice;
}
} // namespace itk::optics
