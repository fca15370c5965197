// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Embryo/CircleSearch.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace itk::optics::embryo
{
CircleSearch::CircleSearch(int leastRadius, int greatestRadius, double bulk)
  : m_Rings(greatestRadius + OutlineReach + 1)
{
  const int reach = greatestRadius + OutlineReach;
  for (int y = -reach; y <= reach; ++y)
  {
    for (int x = -reach; x <= reach; ++x)
    {
      if (const long ring = std::lround(std::hypot(x, y)); ring <= reach)
      {
        m_Rings[ring].push_back({ x, y });
      }
    }
  }
  for (int radius = leastRadius; radius <= greatestRadius; ++radius)
  {
    Ellipsoid sphere;
    sphere.radius = radius;
    const Patch outlines = Outlines(sphere.Dome(), bulk);
    Profile     profile{ radius, {}, 0 };
    for (int ring = 0; ring <= radius + OutlineReach; ++ring)
    {
      double mean = 0;
      for (const auto & [x, y] : m_Rings[ring])
      {
        mean += 2.0 * radius * *outlines.At(x, y) / static_cast<double>(m_Rings[ring].size());
      }
      profile.means.push_back(static_cast<float>(mean));
      profile.energy += mean * mean * static_cast<double>(m_Rings[ring].size());
    }
    m_Profiles.push_back(profile);
  }
}

std::vector<Ellipsoid>
CircleSearch::Find(const Patch & outlines, const Ellipsoid & bounds, double greatestRadius, std::size_t count) const
{
  // A greater circle has less room for its centre.
  const auto centresFor = [&](int radius) {
    const double room = std::max(bounds.SemiAxes()[0] - 0.8 * radius, 2.0);
    return Box::Around(bounds.x, bounds.y, room, room) & outlines.box;
  };
  const int greatest = m_Profiles.back().radius;
  Patch     padded(Box::Around(bounds.x, bounds.y, outlines.box.Width() + greatest, outlines.box.Width() + greatest));
  padded.Add(outlines, 1);
  std::vector<Patch> ringSums;
  for (std::size_t ring = 0; ring < m_Rings.size() && static_cast<double>(ring) <= greatestRadius + OutlineReach;
       ++ring)
  {
    Patch sum(centresFor(static_cast<int>(ring) - OutlineReach));
    for (const auto & [x, y] : m_Rings[ring])
    {
      sum.AddShifted(padded, x, y);
    }
    ringSums.push_back(std::move(sum));
  }

  std::vector<std::tuple<float, int, int, int, float>> peaks; // by their gain
  for (const Profile & profile : m_Profiles)
  {
    if (profile.radius > greatestRadius)
    {
      break;
    }
    Patch match(centresFor(profile.radius));
    for (std::size_t ring = 0; ring < profile.means.size(); ++ring)
    {
      match.Add(ringSums[ring], profile.means[ring]);
    }
    const std::ptrdiff_t width = match.box.Width();
    for (int y = match.box.top + 1; y + 1 < match.box.bottom; ++y)
    {
      for (int x = match.box.left + 1; x + 1 < match.box.right; ++x)
      {
        const float * at = match.At(x, y);
        if (*at > std::max({ 0.f, at[-1], at[1], at[-width], at[width] }))
        {
          const auto step = static_cast<float>(*at / profile.energy);
          peaks.emplace_back(*at * step, x, y, profile.radius, step);
        }
      }
    }
  }
  std::make_heap(peaks.begin(), peaks.end());

  std::vector<Ellipsoid> found;
  for (; !peaks.empty() && found.size() < count; peaks.pop_back())
  {
    std::pop_heap(peaks.begin(), peaks.end());
    const auto [gain, x, y, radius, step] = peaks.back();
    Ellipsoid sphere{ static_cast<double>(x), static_cast<double>(y), static_cast<double>(radius) };
    sphere.step = step;
    const auto isAlike = [&](const Ellipsoid & other) { return OutlineDistance(sphere, other) < 0.4 * sphere.radius; };
    if (bounds.Reach(sphere.x, sphere.y) + 0.75 * sphere.radius / bounds.radius < 1.05 &&
        std::none_of(found.begin(), found.end(), isAlike))
    {
      found.push_back(sphere);
    }
  }
  return found;
}
} // namespace itk::optics::embryo
