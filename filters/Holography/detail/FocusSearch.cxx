// SPDX-License-Identifier: Apache-2.0
#include "Holography/detail/FocusSearch.h"

#include "Core/detail/Error.h"
#include "Holography/detail/FocusScale.h"

#include <numeric>

namespace itk::optics
{
namespace
{
using Method = PropagationSettings::Method;

constexpr int    LeastPlanes = 25;
constexpr int    UsualMostPlanes = 400;
constexpr int    MostPlanes = 2000;
constexpr double MostScannedPixels = 1.1e8;
constexpr int    MostReduction = 16;

constexpr std::size_t MostPeaks = 3;
/** The part of the progress that the scan of the whole range stands for. */
constexpr double ScanShare = 0.8;

std::size_t
Best(const std::vector<double> & scores)
{
  return std::max_element(scores.begin(), scores.end()) - scores.begin();
}

PixelBox
CheckedRegion(const PropagationSettings &        settings,
              int                                leastSide,
              const std::array<long, 2> &        corner,
              const std::array<std::size_t, 2> & size)
{
  const bool isWhole = size[0] == 0 && size[1] == 0;
  PixelBox   region{ {}, { settings.OutputSize(0), settings.OutputSize(1) } };
  for (int axis = 0; axis < 2 && !isWhole; ++axis)
  {
    const auto most = static_cast<std::size_t>(settings.OutputSize(axis));
    if (corner[axis] < 0 || size[axis] > most || static_cast<std::size_t>(corner[axis]) > most - size[axis])
    {
      throw Error(Text("the region of interest leaves the image: along ",
                       "xy"[axis],
                       " it takes ",
                       size[axis],
                       " pixels from pixel ",
                       corner[axis],
                       ", of ",
                       most));
    }
    region.corner[axis] = static_cast<int>(corner[axis]);
    region.size[axis] = static_cast<int>(size[axis]);
  }
  if (std::min(region.size[0], region.size[1]) < leastSide)
  {
    throw Error(Text("a region of ",
                     region.size[0],
                     " x ",
                     region.size[1],
                     " pixels is too small to focus on; the least is ",
                     leastSide,
                     " each way"));
  }
  return region;
}
} // namespace

void
FocusSearch::Configure(const PropagationSettings &        settings,
                       bool                               isRaw,
                       std::array<double, 2>              range,
                       Object                             object,
                       const std::array<long, 2> &        regionCorner,
                       const std::array<std::size_t, 2> & regionSize)
{
  if (std::isnan(range[0]) || std::isnan(range[1]))
  {
    throw Error("the range of distances is not set");
  }
  if (range[0] >= range[1])
  {
    throw Error(
      Text("the range of distances, ", range[0], " to ", range[1], " mm, is reversed or empty; give the lesser first"));
  }
  m_Asked = range;
  const bool spansSensor = range[0] < 0 && range[1] > 0;
  if (spansSensor && isRaw)
  {
    // A real frame focuses alike on both sides.
    range = { std::min(range[0], -range[1]), 0 };
  }
  if (settings.method == Method::Direct)
  {
    if (spansSensor && !isRaw)
    {
      throw Error("with the direct method the range of distances must lie on one side of zero");
    }
    // Far inside its valid distances the method has nothing to find, and would need planes without end.
    PropagationSettings plane = settings;
    plane.sourceDistance = 0;
    const double nearest = std::min(plane.ValidDistances()[0], std::max(-range[0], range[1]) / 8);
    range = range[1] > 0 ? std::array{ std::max(range[0], nearest), range[1] }
                         : std::array{ range[0], std::min(range[1], -nearest) };
  }
  m_Settings = settings;
  for (const double distance : range)
  {
    m_Settings.light.distance = distance;
    m_Settings.Validate();
  }
  m_Region = CheckedRegion(m_Settings, FocusMeter::LeastSide(settings, object), regionCorner, regionSize);
  m_HasRegion = regionSize[0] > 0;
  m_IsRaw = isRaw;
  m_Range = range;
  m_Object = object;
}

int
FocusSearch::PlanesFor(int reduction) const
{
  const FocusScale scale(m_Settings, reduction);
  return static_cast<int>(
    std::clamp<double>(scale.Depths(m_Range[1]) - scale.Depths(m_Range[0]) + 2, LeastPlanes, MostPlanes));
}

int
FocusSearch::ChooseReduction() const
{
  const double pixels = static_cast<double>(m_Settings.Length(0)) * m_Settings.Length(1);
  const int    room = std::min(m_Region.size[0], m_Region.size[1]) / (4 * FocusMeter::LeastSide(m_Settings, m_Object));
  int          reduction = 1;
  while (2 * reduction <= std::min(room, MostReduction) &&
         (PlanesFor(reduction) > UsualMostPlanes ||
          PlanesFor(reduction) * pixels > MostScannedPixels * reduction * reduction))
  {
    reduction *= 2;
  }
  return reduction;
}

auto
FocusSearch::ScanBetween(double from, double to, int count, int reduction, const std::function<void(double)> & progress)
  -> Scan
{
  const FocusScale scale(m_Settings, reduction);
  from = std::max(from, scale.Depths(m_Range[0]));
  to = std::min(to, scale.Depths(m_Range[1]));
  Scan scan;
  for (int i = 0; i < count; ++i)
  {
    scan.distances.push_back(std::clamp(scale.Distance(from + (to - from) * i / (count - 1)), m_Range[0], m_Range[1]));
  }
  scan.scores = m_Meter.Score(scan.distances, reduction, progress);
  m_Planes += count;
  return scan;
}

std::vector<double>
FocusSearch::Baseline(const Scan & scan, int reduction)
{
  std::vector<double> baseline = scan.scores;
  if (!HasSensorPeak())
  {
    std::sort(baseline.begin(), baseline.end());
    return std::vector<double>(baseline.size(), baseline[baseline.size() / 4]);
  }
  // An in-line frame is itself a sharp picture, of its fringes. So a plane is held against the lowest score between it
  // and the sensor, inside the range or not.
  const bool          isBack = m_Range[1] <= 0;
  const double        nearest = m_Range[isBack ? 1 : 0];
  std::vector<double> probes{ 0.3 * nearest, 0.5 * nearest, 0.7 * nearest, 0.85 * nearest };
  m_Planes += static_cast<int>(probes.size());
  probes = m_Meter.Score(probes, reduction, [](double) {});
  double lowest = *std::min_element(probes.begin(), probes.end());
  for (std::size_t i = 0; i < baseline.size(); ++i)
  {
    double & score = baseline[isBack ? baseline.size() - 1 - i : i];
    score = lowest = std::min(lowest, score);
  }
  return baseline;
}

auto
FocusSearch::Sharpened(const Peak & peak, int reduction) -> Peak
{
  constexpr int    planes = 9;
  const FocusScale coarse(m_Settings, 2 * reduction);
  const FocusScale fine(m_Settings, reduction);
  const auto       bound = [&](double side) {
    const double depths = std::clamp(
      coarse.Depths(peak.distance) + side * peak.reach, coarse.Depths(m_Range[0]), coarse.Depths(m_Range[1]));
    return fine.Depths(coarse.Distance(depths));
  };
  const Scan        scan = ScanBetween(bound(-1), bound(1), planes, reduction, m_Poll);
  const std::size_t best = Best(scan.scores);
  const double      floor = HasSensorPeak() ? *std::min_element(scan.scores.begin(), scan.scores.end()) : 0;
  // A best plane at the end may have the peak beyond it.
  const double reach = (bound(1) - bound(-1)) / (planes - 1) * (best == 0 || best == planes - 1 ? 3 : 1);
  return { scan.distances[best], reach, scan.scores[best] - floor };
}

double
FocusSearch::Summit(const Peak & peak)
{
  constexpr int    planes = 6;
  constexpr double fineEnough = 0.15;
  const FocusScale scale(m_Settings, 1);
  double           middle = scale.Depths(peak.distance);
  for (double reach = peak.reach;;)
  {
    const Scan        scan = ScanBetween(middle - reach, middle + reach, planes, 1, m_Poll);
    const std::size_t best = Best(scan.scores);
    middle = scale.Depths(scan.distances[best]);
    reach = scale.Depths(scan.distances[1]) - scale.Depths(scan.distances[0]);
    if (reach > fineEnough)
    {
      continue;
    }
    const std::size_t inner = std::clamp<std::size_t>(best, 1, planes - 2);
    const double      bend = 2 * scan.scores[inner] - scan.scores[inner - 1] - scan.scores[inner + 1];
    const double      offset = bend > 0
                                 ? std::clamp((scan.scores[inner + 1] - scan.scores[inner - 1]) / (2 * bend), -1.0, 1.0)
                                 : static_cast<double>(best) - static_cast<double>(inner);
    return std::clamp(scale.Distance(scale.Depths(scan.distances[inner]) + offset * reach), m_Range[0], m_Range[1]);
  }
}

auto
FocusSearch::Run(DataManager & data) -> Result
{
  m_Meter.Start(data, m_Settings, m_Object, m_Region, m_HasRegion);
  m_Planes = 0;
  m_Poll = [&data](double) { data.progress(ScanShare); };
  int              reduction = ChooseReduction();
  const FocusScale coarse(m_Settings, reduction);
  const double     span = coarse.Depths(m_Range[1]) - coarse.Depths(m_Range[0]);
  Result           result;
  result.scan = ScanBetween(
    -HUGE_VAL, HUGE_VAL, PlanesFor(reduction), reduction, [&](double done) { data.progress(ScanShare * done); });
  const auto & [distances, scores] = result.scan;
  const std::vector<double> baseline = Baseline(result.scan, reduction);

  std::vector<Peak> peaks;
  double            contrast = 0;
  for (std::size_t i = 0; i < scores.size(); ++i)
  {
    if (scores[i] >= scores[i > 0 ? i - 1 : i] && scores[i] >= scores[std::min(i + 1, scores.size() - 1)])
    {
      peaks.push_back({ distances[i], span / static_cast<double>(scores.size() - 1), scores[i] - baseline[i] });
      contrast = std::max(contrast, peaks.back().merit / (std::abs(baseline[i]) + 1e-10));
    }
  }
  if (peaks.empty())
  {
    throw Error("the reconstructions have no finite sharpness");
  }
  const auto isBetter = [](const Peak & a, const Peak & b) { return a.merit > b.merit; };
  std::sort(peaks.begin(), peaks.end(), isBetter);
  peaks.resize(std::min(peaks.size(), reduction > 1 ? MostPeaks : 1));
  peaks.erase(
    std::find_if(peaks.begin() + 1, peaks.end(), [&](const Peak & peak) { return peak.merit <= 0.3 * peaks[0].merit; }),
    peaks.end());
  while ((reduction /= 2) > 0)
  {
    std::transform(
      peaks.begin(), peaks.end(), peaks.begin(), [&](const Peak & peak) { return Sharpened(peak, reduction); });
  }
  const Peak best = *std::min_element(peaks.begin(), peaks.end(), isBetter);
  result.distance = Summit(best);
  result.planes = m_Planes;

  const FocusScale fine(m_Settings, 1);
  const auto       isNear = [&](double end) {
    return std::abs(fine.Depths(result.distance) - fine.Depths(end)) < std::min(best.reach, 1.0) / 2;
  };
  if (isNear(m_Range[0]) || isNear(m_Range[1]))
  {
    result.warning = "the sharpest plane lies at the end of the range, so the focus may lie beyond it; widen the range";
  }
  else if (contrast < (m_Object == Object::Phase ? 0.03 : 0.2) * std::min(1.0, span * span / 16))
  {
    result.warning = "no plane is much sharper than the others, so the focus is uncertain; check the range, the region "
                     "and the kind of object";
  }
  result.distance = result.distance < m_Asked[0] ? -result.distance : result.distance;
  return result;
}
} // namespace itk::optics
