// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Cells/HillRange.h"

#include "Core/detail/Complex.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>

namespace itk::optics
{
namespace
{
/** Hills are joined across a wider waist than the first, and a group is split again at a narrower one than the second.
 */
constexpr double WideWaist = 0.72;
constexpr double NarrowWaist = 0.62;

/** A cut counts as so much wider if it has a pass at this share of the higher summit, as a red blood cell's ring has.
 */
constexpr double WorthOfHighPass = 0.25;
constexpr double HighPass = 0.85;

/** A section is at most about the volume over three standard deviations across it, whatever the shape. */
double
WaistBetween(const Hill & a, const Hill & b, double section)
{
  const double dx = a.moments[0] / a.volume - b.moments[0] / b.volume;
  const double dy = a.moments[1] / a.volume - b.moments[1] / b.volume;
  const auto   widestOf = [&](const Hill & hill) {
    const auto & sums = hill.moments;
    const double mean = (dx * sums[0] + dy * sums[1]) / hill.volume;
    const double square = (dx * dx * sums[2] + 2 * dx * dy * sums[3] + dy * dy * sums[4]) / hill.volume;
    return hill.volume / (3 * std::sqrt((square - mean * mean) / (dx * dx + dy * dy + 1e-9) + 1.0 / 12));
  };
  return section / std::min(widestOf(a), widestOf(b));
}
} // namespace

HillRange::HillRange(const Hills & found)
{
  Start(found);
  JoinAtWideCuts();

  // A hill that lies across a waist can have joined both sides, piece by piece.
  std::vector<std::vector<int>> groups(hills.size());
  for (int hill = 1; hill < static_cast<int>(hills.size()); ++hill)
  {
    groups[RootOf(hill)].push_back(hill);
  }
  Start(found);
  std::vector<char> sides(hills.size());
  for (std::size_t group = 0; group < groups.size();)
  {
    std::vector<int> beyond = SplitOff(groups[group], sides);
    beyond.empty() ? static_cast<void>(++group) : groups.push_back(std::move(beyond));
  }
  for (const std::vector<int> & group : groups)
  {
    for (std::size_t member = 1; member < group.size(); ++member)
    {
      Join(group.front(), group[member]);
    }
  }
}

void
HillRange::Start(const Hills & found)
{
  hills = found.hills;
  m_Parents.resize(hills.size());
  std::iota(m_Parents.begin(), m_Parents.end(), 0);
  m_Ages.assign(hills.size(), 0);
  m_Cuts.assign(hills.size(), {});
  for (const Cut & cut : found.cuts)
  {
    m_Cuts[cut.hills[0]].push_back(cut);
    m_Cuts[cut.hills[1]].push_back({ { cut.hills[1], cut.hills[0] }, cut.section, cut.pass });
  }
}

int
HillRange::RootOf(int hill)
{
  while (m_Parents[hill] != hill)
  {
    hill = m_Parents[hill] = m_Parents[m_Parents[hill]];
  }
  return hill;
}

void
HillRange::JoinAtWideCuts()
{
  using Candidate = std::tuple<double, int, int, int>; // the waist, the hills, and the sum of their ages
  std::priority_queue<Candidate> widest;
  const auto                     offer = [&](int hill, int othersBelow) {
    for (const Cut & cut : m_Cuts[hill])
    {
      const int    other = cut.hills[1];
      const double worth =
        cut.pass > HighPass * std::max(hills[hill].summit, hills[other].summit) ? WorthOfHighPass : 0;
      const double waist = other < othersBelow ? WaistBetween(hills[hill], hills[other], cut.section) + worth : 0;
      if (waist > WideWaist)
      {
        widest.emplace(waist, hill, other, m_Ages[hill] + m_Ages[other]);
      }
    }
  };
  const auto count = static_cast<int>(hills.size());
  for (int hill = 1; hill < count; ++hill)
  {
    offer(hill, hill);
  }
  while (!widest.empty())
  {
    const auto [waist, hill, other, ages] = widest.top();
    widest.pop();
    if (ages == m_Ages[hill] + m_Ages[other])
    {
      Join(hill, other);
      Gather(hill);
      offer(hill, count);
    }
  }
}

std::vector<int>
HillRange::SplitOff(std::vector<int> & group, std::vector<char> & sides) const
{
  enum Side : char
  {
    Outside,
    Before,
    Beyond
  };
  constexpr double leastShare = 0.15;
  constexpr int    directions = 6;
  const auto       putAll = [&](Side side) {
    std::for_each(group.begin(), group.end(), [&](int hill) { sides[hill] = side; });
  };
  double           narrowest = NarrowWaist;
  std::vector<int> best;
  std::size_t      bestCount = 0;
  for (int direction = 0; direction < directions && group.size() > 2; ++direction)
  {
    const double angle = Pi * direction / directions;
    const auto   along = [&, x = std::cos(angle), y = std::sin(angle)](int hill) {
      return std::pair((x * hills[hill].moments[0] + y * hills[hill].moments[1]) / hills[hill].volume, hill);
    };
    std::sort(group.begin(), group.end(), [&](int a, int b) { return along(a) < along(b); });
    std::vector<Hill> rests(group.size() + 1);
    for (std::size_t member = group.size(); member-- > 0;)
    {
      (rests[member] = rests[member + 1]).Add(hills[group[member]]);
    }
    putAll(Beyond);
    Hill   first;
    double section = 0;
    for (std::size_t count = 1; count < group.size(); ++count)
    {
      const int hill = group[count - 1];
      first.Add(hills[hill]);
      sides[hill] = Before;
      for (const Cut & cut : m_Cuts[hill])
      {
        section += sides[cut.hills[1]] == Beyond ? cut.section : 0;
        section -= sides[cut.hills[1]] == Before ? cut.section : 0;
      }
      const bool isEven = std::min(first.volume, rests[count].volume) > leastShare * rests[0].volume;
      if (const double waist = isEven ? WaistBetween(first, rests[count], section) : 1; waist < narrowest)
      {
        narrowest = waist;
        best = group;
        bestCount = count;
      }
    }
  }
  putAll(Outside);
  const auto cut = best.begin() + static_cast<std::ptrdiff_t>(bestCount);
  group = best.empty() ? group : std::vector<int>(best.begin(), cut);
  return { cut, best.end() };
}

void
HillRange::JoinToNeighbour(int hill)
{
  Gather(hill);
  const auto isLess = [](const Cut & a, const Cut & b) { return a.section < b.section; };
  if (const auto cut = std::max_element(m_Cuts[hill].begin(), m_Cuts[hill].end(), isLess); cut != m_Cuts[hill].end())
  {
    Join(cut->hills[1], hill);
  }
}

void
HillRange::Gather(int hill)
{
  std::vector<Cut> gathered;
  for (const Cut & cut : m_Cuts[hill])
  {
    const int  other = RootOf(cut.hills[1]);
    const auto known =
      std::find_if(gathered.begin(), gathered.end(), [=](const Cut & it) { return it.hills[1] == other; });
    if (known != gathered.end())
    {
      known->section += cut.section;
      known->pass = std::max(known->pass, cut.pass);
    }
    else if (other != hill)
    {
      gathered.push_back({ { hill, other }, cut.section, cut.pass });
    }
  }
  m_Cuts[hill] = std::move(gathered);
}

void
HillRange::Join(int hill, int other)
{
  hills[hill].Add(hills[other]);
  m_Parents[other] = hill;
  ++m_Ages[hill];
  ++m_Ages[other];
  m_Cuts[hill].insert(m_Cuts[hill].end(), m_Cuts[other].begin(), m_Cuts[other].end());
  m_Cuts[other] = {};
}
} // namespace itk::optics
