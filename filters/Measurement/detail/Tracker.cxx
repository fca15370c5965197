// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Tracker.h"

#include "Core/detail/Quantile.h"
#include "Measurement/detail/Assignment.h"

#include <numeric>

namespace itk::optics
{
namespace
{
using Step = std::array<double, 3>;
using Track = Tracker::Track;

Step
Moved(const Step & place, const Step & step, double times = 1)
{
  return { place[0] + times * step[0], place[1] + times * step[1], place[2] + times * step[2] };
}

double
DotOf(const Step & a, const Step & b)
{
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

double
Apart(const Step & a, const Step & b)
{
  const Step between = Moved(a, b, -1);
  return std::sqrt(DotOf(between, between));
}

/** How much two amounts differ, as a logarithm. Zero if one is not known. */
double
Unlikeness(double a, double b)
{
  return a > 0 && b > 0 ? std::abs(std::log(a / b)) : 0;
}

/** Links the open tracks to the sightings of one frame. */
class FrameLinks
{
public:
  /** Each track's last place must be where it is expected, but for the drift. */
  FrameLinks(std::vector<Track> expected, const std::vector<Sighting> & sightings, std::size_t frame)
    : m_Tracks(std::move(expected))
    , m_Sightings(sightings)
    , m_Frame(frame)
    , m_ByX(sightings.size())
  {
    std::iota(m_ByX.begin(), m_ByX.end(), 0);
    std::stable_sort(
      m_ByX.begin(), m_ByX.end(), [&](int a, int b) { return sightings[a].place[0] < sightings[b].place[0]; });
    FindDrift();
    Match();
    LearnFromMatches();
    Match();
  }

  /** Two sightings that are the halves of a track's object, if there are such. One is its match, if it has one. */
  std::vector<int>
  Daughters(std::size_t track, const std::vector<int> & numbers) const
  {
    const Sighting & mother = m_Tracks[track].last;
    std::vector<int> near;
    ForEachNear(Moved(mother.place, drift), mother.reach, [&](int other) {
      const double share = m_Sightings[other].amount / mother.amount;
      if (share > 0.2 && share < 0.8 && (numbers[other] == 0 || other == matches[track]))
      {
        near.push_back(other);
      }
    });
    std::vector<int> best;
    double           least = 1;
    for (std::size_t i = 0; i < near.size(); ++i)
    {
      for (std::size_t j = 0; j < i; ++j)
      {
        const Sighting & a = m_Sightings[near[i]];
        const Sighting & b = m_Sightings[near[j]];
        const Step       centre = Moved(a.place, Moved(b.place, a.place, -1), b.amount / (a.amount + b.amount));
        const double     misfit = std::hypot(Unlikeness(a.amount + b.amount, mother.amount) / 0.25,
                                             Apart(centre, Moved(mother.place, drift)) / (mother.reach / 2));
        if (misfit < least && (matches[track] < 0 || matches[track] == near[i] || matches[track] == near[j]))
        {
          least = misfit;
          best = { near[j], near[i] };
        }
      }
    }
    return best;
  }

  Step             drift{};
  std::vector<int> matches; ///< each track's sighting, or -1

private:
  template <typename TVisit>
  void
  ForEachNear(const Step & place, double reach, const TVisit & visit) const
  {
    const auto isLeft = [&](int other) { return m_Sightings[other].place[0] < place[0] - reach; };
    for (auto other = std::partition_point(m_ByX.begin(), m_ByX.end(), isLeft);
         other != m_ByX.end() && m_Sightings[*other].place[0] <= place[0] + reach;
         ++other)
    {
      if (Apart(m_Sightings[*other].place, place) <= reach)
      {
        visit(*other);
      }
    }
  }

  /** So many tracks from all over the list. */
  std::vector<const Sighting *>
  Some(std::size_t count) const
  {
    std::vector<const Sighting *> some(std::min(count, m_Tracks.size()));
    for (std::size_t i = 0; i < some.size(); ++i)
    {
      some[i] = &m_Tracks[i * m_Tracks.size() / some.size()].last;
    }
    return some;
  }

  /** About how many of some objects have their like where a shift puts them. */
  double
  Support(const std::vector<const Sighting *> & voters, const Step & shift) const
  {
    double sum = 0;
    for (const Sighting * voter : voters)
    {
      const Step place = Moved(voter->place, shift);
      double     best = 0;
      ForEachNear(place, voter->reach / 2, [&](int other) {
        const double far = Apart(m_Sightings[other].place, place) / (voter->reach / 3);
        const double unlike = Unlikeness(m_Sightings[other].amount, voter->amount) / 0.1;
        best = std::max(best, std::exp(-far * far - unlike * unlike));
      });
      sum += best;
    }
    return sum;
  }

  /** The step from one object to a near one, or to its like, that most others have taken too. */
  void
  FindDrift()
  {
    constexpr std::size_t tries = 8;
    const auto            voters = Some(64);
    double                best = 1.3 * Support(voters, {}) + 1.2; // any such step has the support of one
    std::vector<int>      others = m_ByX;
    for (const Sighting * from : Some(tries))
    {
      for (const bool byAmount : { false, true })
      {
        std::vector<double> ranks(m_Sightings.size());
        std::transform(m_Sightings.begin(), m_Sightings.end(), ranks.begin(), [&](const Sighting & to) {
          return byAmount ? std::abs(to.amount - from->amount) : Apart(to.place, from->place);
        });
        const auto end = others.begin() + static_cast<std::ptrdiff_t>(std::min(tries, others.size()));
        std::partial_sort(others.begin(), end, others.end(), [&](int a, int b) { return ranks[a] < ranks[b]; });
        std::for_each(others.begin(), end, [&](int to) {
          const Step shift = Moved(m_Sightings[to].place, from->place, -1);
          if (const double support = Support(voters, shift); support > best)
          {
            best = support;
            drift = shift;
          }
        });
      }
    }
  }

  double
  ReachOf(const Track & track) const
  {
    return track.last.reach * std::sqrt(static_cast<double>(m_Frame - track.frame));
  }

  /** The costs are the logarithms of long-tailed distributions, less that of the worst link that is made. */
  void
  Match()
  {
    const auto costOf = [&](double far, double unlike) {
      return 3 * std::log1p(std::pow(far / m_UsualStep, 2) / 4) +
             2 * std::log1p(std::pow(unlike / m_UsualChange, 2) / 6);
    };
    constexpr double                usualIfUnknown = 3;
    const double                    worst = costOf(1, 0.2);
    std::vector<std::vector<Offer>> offers(m_Tracks.size());
    for (std::size_t track = 0; track < m_Tracks.size(); ++track)
    {
      const Sighting & last = m_Tracks[track].last;
      const Step       place = Moved(last.place, drift);
      const double     reach = ReachOf(m_Tracks[track]);
      const double     lateness = 2 * std::log(reach / last.reach);
      ForEachNear(place, reach, [&](int other) {
        const Sighting & seen = m_Sightings[other];
        const double     unlike =
          seen.amount > 0 && last.amount > 0 ? Unlikeness(seen.amount, last.amount) : usualIfUnknown * m_UsualChange;
        offers[track].push_back({ other, costOf(Apart(seen.place, place) / reach, unlike) + lateness - worst });
      });
    }
    matches = Assign(offers, static_cast<int>(m_Sightings.size()));
  }

  void
  LearnFromMatches()
  {
    constexpr std::size_t              enough = 5;
    std::vector<std::size_t>           matched;
    std::array<std::vector<double>, 3> steps;
    for (std::size_t track = 0; track < m_Tracks.size(); ++track)
    {
      for (int axis = 0; axis < 3 && matches[track] >= 0; ++axis)
      {
        steps[axis].push_back(m_Sightings[matches[track]].place[axis] - m_Tracks[track].last.place[axis]);
      }
      matched.insert(matched.end(), matches[track] >= 0 ? 1 : 0, track);
    }
    if (matched.size() < enough)
    {
      return;
    }
    std::transform(steps.begin(), steps.end(), drift.begin(), Median<double>);
    std::vector<double> fars;
    std::vector<double> changes;
    for (const std::size_t track : matched)
    {
      const Sighting & last = m_Tracks[track].last;
      const Sighting & seen = m_Sightings[matches[track]];
      fars.push_back(Apart(seen.place, Moved(last.place, drift)) / ReachOf(m_Tracks[track]));
      changes.push_back(Unlikeness(seen.amount, last.amount));
    }
    m_UsualStep = std::max(Median(fars), 0.05);
    m_UsualChange = std::max(Quantile(changes, 0.7), 0.02);
  }

  std::vector<Track>            m_Tracks;
  const std::vector<Sighting> & m_Sightings;
  std::size_t                   m_Frame;
  std::vector<int>              m_ByX;
  double                        m_UsualStep{ 0.25 }; ///< as a share of the reach
  double                        m_UsualChange{ 0.08 };
};
} // namespace

std::vector<int>
Tracker::Link(std::size_t frame, const std::vector<Sighting> & sightings)
{
  const auto hasEnded = [&](const Track & track) { return track.number == 0 || frame - track.frame > LongestGap + 1; };
  m_Open.erase(std::remove_if(m_Open.begin(), m_Open.end(), hasEnded), m_Open.end());
  std::vector<Track> expected = m_Open;
  for (Track & track : expected)
  {
    track.last.place = Moved(track.last.place, track.velocity, m_Inertia * static_cast<double>(frame - track.frame));
  }
  const FrameLinks links(std::move(expected), sightings, frame);
  std::vector<int> numbers(sightings.size());
  for (std::size_t track = 0; track < m_Open.size(); ++track)
  {
    if (links.matches[track] >= 0)
    {
      numbers[links.matches[track]] = m_Open[track].number;
    }
  }

  std::vector<Track> started;
  const auto         start = [&](int sighting, int parent) {
    m_Parents.push_back(parent);
    numbers[sighting] = TrackCount();
    started.push_back({ TrackCount(), frame, sightings[sighting], {} });
  };
  double repeated = 0;
  double squares = 0;
  for (std::size_t number = 0; number < m_Open.size(); ++number)
  {
    Track & track = m_Open[number];
    track.last.place = Moved(track.last.place, links.drift);
    if (const auto pair = m_Divides ? links.Daughters(number, numbers) : std::vector<int>(); !pair.empty())
    {
      start(pair[0], track.number);
      start(pair[1], track.number);
      track.number = 0;
    }
    else if (links.matches[number] >= 0)
    {
      const Sighting & seen = sightings[links.matches[number]];
      const Step       velocity =
        Moved({}, Moved(seen.place, track.last.place, -1), 1 / static_cast<double>(frame - track.frame));
      repeated += DotOf(velocity, track.velocity);
      squares += DotOf(track.velocity, track.velocity);
      track = { track.number, frame, seen, velocity };
    }
  }
  m_Inertia = squares > 0 ? (m_Inertia + std::clamp(repeated / squares, 0.0, 1.0)) / 2 : m_Inertia;
  for (std::size_t sighting = 0; sighting < sightings.size(); ++sighting)
  {
    if (numbers[sighting] == 0)
    {
      start(static_cast<int>(sighting), 0);
    }
  }
  m_Open.insert(m_Open.end(), started.begin(), started.end());
  return numbers;
}
} // namespace itk::optics
