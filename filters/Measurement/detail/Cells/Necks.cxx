// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Cells/Necks.h"

#include "Core/detail/Complex.h"
#include "Measurement/detail/Cells/Hills.h"

#include <cmath>
#include <numeric>
#include <set>

namespace itk::optics
{
namespace
{
/** The parts of an outline between its necks: the hills of the distance from the dish, joined at wide passes. */
class Lobes
{
public:
  Lobes(const Relief & relief, const std::vector<float> & distances)
    : found(relief, distances)
    , m_Parents(found.hills.size())
  {
    constexpr float narrow = 0.8f;
    std::iota(m_Parents.begin(), m_Parents.end(), 0);
    std::stable_sort(
      found.cuts.begin(), found.cuts.end(), [](const Cut & a, const Cut & b) { return a.pass > b.pass; });
    for (const Cut & cut : found.cuts)
    {
      const auto [a, b] = RootsOf(cut);
      if (a != b && cut.pass + 0.5f >= narrow * std::min(found.hills[a].summit, found.hills[b].summit))
      {
        found.hills[a].Add(found.hills[b]);
        m_Parents[b] = a;
      }
    }
  }

  std::pair<int, int>
  RootsOf(const Cut & cut)
  {
    auto roots = cut.hills;
    for (int & lobe : roots)
    {
      while (m_Parents[lobe] != lobe)
      {
        lobe = m_Parents[lobe] = m_Parents[m_Parents[lobe]];
      }
    }
    return std::minmax(roots[0], roots[1]);
  }

  Hills found; ///< a root has the sums of all, and the widest pass comes first

private:
  std::vector<int> m_Parents;
};

/** Calls visit(bin) along a line through a bin, out to the dish on both sides, until the line is longer than `most`.
 * Returns its length, in which the foot of an edge counts half. */
template <typename TVisit>
float
Cross(const Relief &             relief,
      const std::vector<float> & distances,
      int                        middle,
      double                     angle,
      float                      most,
      const TVisit &             visit)
{
  const double right = std::cos(angle) / 2;
  const double down = std::sin(angle) / 2;
  float        length = 0;
  for (const int way : { -1, 1 })
  {
    for (int step = way, at = middle; relief.heights[at] > relief.floor && length < most; step += way)
    {
      length += distances[at] > 0 ? 1.f : 0.5f;
      const int row = middle + static_cast<int>(std::lround(step * down)) * relief.width;
      visit(at);
      visit(row + static_cast<int>(std::lround((step - way) * right)));
      at = row + static_cast<int>(std::lround(step * right));
    }
  }
  return length;
}

/** The shortest one through a neck. The distance is level along a neck, so its middle may lie a little beside the pass.
 */
std::vector<int>
ChordThrough(const Relief & relief, const std::vector<float> & distances, int pass)
{
  constexpr int directions = 18;
  constexpr int reach = 2;
  constexpr int side = 2 * reach + 1;
  float         least = INFINITY;
  int           bestMiddle = pass;
  double        bestAngle = 0;
  for (int place = 0; place < side * side; ++place)
  {
    const int  middle = pass + (place / side - reach) * relief.width + place % side - reach;
    const bool isLevel =
      middle > 0 && middle < static_cast<int>(distances.size()) && distances[middle] >= distances[pass] - 0.5f;
    for (int direction = 0; isLevel && direction < directions; ++direction)
    {
      const double angle = Pi * direction / directions;
      if (const float length = Cross(relief, distances, middle, angle, least, [](int) {}); length < least)
      {
        least = length;
        bestMiddle = middle;
        bestAngle = angle;
      }
    }
  }
  std::vector<int> chord;
  Cross(relief, distances, bestMiddle, bestAngle, INFINITY, [&](int at) { chord.push_back(at); });
  return chord;
}
} // namespace

std::vector<Neck>
FilledNecks(const Relief & relief, const std::vector<float> & distances)
{
  // A cell that is spread thin can have its nucleus in a neck of its own, so both lobes must be nearly flat.
  constexpr double              flat = 0.8;
  constexpr double              filled = 0.9;
  Lobes                         lobes(relief, distances);
  std::set<std::pair<int, int>> met;
  std::vector<Neck>             necks;
  for (const Cut & cut : lobes.found.cuts)
  {
    const auto roots = lobes.RootsOf(cut);
    if (roots.first == roots.second || !met.insert(roots).second)
    {
      continue;
    }
    const Hill & a = lobes.found.hills[roots.first];
    const Hill & b = lobes.found.hills[roots.second];
    const auto [lower, higher] = std::minmax({ a.squares / a.volume, b.squares / b.volume });
    if (relief.heights[cut.at] > filled * higher && a.Area() > flat * a.bins && b.Area() > flat * b.bins)
    {
      necks.push_back(
        { cut.at, static_cast<int>(cut.pass) + 1, static_cast<float>(lower), ChordThrough(relief, distances, cut.at) });
    }
  }
  return necks;
}
} // namespace itk::optics
