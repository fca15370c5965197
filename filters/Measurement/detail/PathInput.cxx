// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/PathInput.h"

namespace itk::optics
{
namespace
{
std::string
UnitIn(const SeriesHeader & header, const PathWorkflowBase & settings)
{
  return settings.GetUnit().empty() && header.notes.count(ValueUnitKey) > 0 ? header.notes.at(ValueUnitKey)
                                                                            : settings.GetUnit();
}

/** In millimetres of path. */
double
SizeOfUnit(const SeriesHeader & header, const PathWorkflowBase & settings)
{
  const std::map<std::string, double> lengths{ { "nm", OpticsUnits::nm },      { "um", OpticsUnits::um },
                                               { "\u00b5m", OpticsUnits::um }, { "micron", OpticsUnits::um },
                                               { "mm", OpticsUnits::mm },      { "m", OpticsUnits::m } };
  const std::string                   unit = UnitIn(header, settings);
  if (lengths.count(unit) > 0)
  {
    return lengths.at(unit);
  }
  if (unit != "rad")
  {
    throw UsageError(
      Text(unit.empty() ? header.name + " states no unit for its values" : unit.substr(0, 20) + " is no unit of path",
           "; give `Unit` nm, um, mm or rad",
           header.HasIntegers() ? ", or reconstruct it first if it is a hologram" : ""));
  }
  if (!(settings.GetWavelength() > 0))
  {
    throw UsageError(header.name + " holds radians; give `Wavelength` to make them a path");
  }
  return settings.GetWavelength() / (2 * Pi);
}
} // namespace

PathInput::PathInput(SeriesInput input, const PathWorkflowBase & settings, bool isOwn)
  : m_Input(std::move(input))
{
  SeriesHeader & header = m_Input.header;
  m_Input.RequireReal();
  if (header.notes.count(ValueKindKey) > 0)
  {
    throw Error(header.name + " holds a thickness, where an optical path belongs");
  }
  if (header.time.isStated && header.time.volumes > 1 && header.SlicesPerVolume() > 1)
  {
    throw Error(header.name + " is a series of volumes, where images of optical path belong");
  }
  m_Micrometres = static_cast<float>((settings.GetNegate() ? -1 : 1) * SizeOfUnit(header, settings) / OpticsUnits::um);
  m_IsPhase = UnitIn(header, settings) == "rad";
  header.SetPitch(isOwn ? OpticsSeriesFilter::PairType{} : settings.GetPixelPitch());
  if (!header.HasPitch())
  {
    throw UsageError(header.name + " states no pixel pitch; give `PixelPitch`, as it is at the sample");
  }
  m_Input.RequireMemory(1, 8 * sizeof(float));
}

void
PathInput::RequireUnwrapped(const PathMap & stored) const
{
  std::array<float, 2> range{ INFINITY, -INFINITY };
  int                  jumps = 0;
  for (std::size_t at = 1; m_IsPhase && at < stored.values.size(); ++at)
  {
    range = { std::min(range[0], stored.values[at]), std::max(range[1], stored.values[at]) };
    jumps += std::abs(stored.values[at] - stored.values[at - 1]) > 1.8 * Pi ? 1 : 0;
  }
  if (jumps > 0 && range[1] - range[0] < 2.01 * Pi)
  {
    throw Error(Header().name + " holds wrapped phase; unwrap it first");
  }
}

void
PathInput::Read(std::size_t frame, PathMap & map) const
{
  const SeriesHeader & header = m_Input.header;
  map.width = static_cast<int>(header.size[0]);
  map.height = static_cast<int>(header.size[1]);
  map.pitch = { header.placement.spacing[0] / OpticsUnits::um, header.placement.spacing[1] / OpticsUnits::um };
  map.values.resize(header.Area());
  m_Input.ReadAs(frame, 1, map.values.data());
  RequireUnwrapped(map);
  for (float & value : map.values)
  {
    value = std::abs(value) < 1e30f ? value * m_Micrometres : NAN;
  }
}
} // namespace itk::optics
