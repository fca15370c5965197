// SPDX-License-Identifier: Apache-2.0
#include "Simulation/detail/Colony.h"

#include "Core/detail/Complex.h"

#include <algorithm>
#include <utility>

namespace itk::optics
{
double
Colony::Member::Volume() const
{
  return Pi * radius * radius * meanPath;
}

double
Colony::Member::ShareOfRadius(Place offset) const
{
  const double distance = std::sqrt(std::norm(offset));
  const Place  way = distance > 0 ? offset / distance : 1;
  Place        harmonic = way;
  double       outline = 1;
  for (const Place lobe : lobes)
  {
    outline += std::real(lobe * (harmonic *= way));
  }
  return distance / (radius * outline);
}

double
Colony::Member::Profile(Place offset, double share) const
{
  const Place inRadii = offset / radius;
  double      texture = 1 + 0.25 * std::exp(-std::norm(inRadii - nucleus) / 0.1);
  for (const Place wave : grain)
  {
    texture += 0.04 * PhaseFactor(std::real(wave * inRadii) / (2 * Pi) + wave.imag()).re;
  }
  return std::pow(1 - share * share, roundness) * texture;
}

Colony::Place
Colony::Scatter(double deviation)
{
  std::normal_distribution<double> normal(0, deviation);
  return { normal(m_Random), normal(m_Random) };
}

double
Colony::Between(double least, double most)
{
  return std::uniform_real_distribution<double>(least, most)(m_Random);
}

Colony::Member
Colony::Born(Place place, double radius, int parent)
{
  Member member;
  member.track = ++m_Tracks;
  member.parent = parent;
  member.place = place;
  member.radius = radius;
  member.meanPath = Between(0.14, 0.26);
  member.lastRadius = std::max(m_Radius * Between(1.1, 1.35), 1.02 * radius);
  member.doubling = UsualDoubling * Between(0.8, 1.2);
  member.roundness = Between(0.4, 1.1);
  member.lobes = { std::polar(Between(0, 0.22), Between(0, 2 * Pi)), Scatter(0.03), Scatter(0.02) };
  std::generate(member.grain.begin(), member.grain.end(), [&] { return Scatter(6); });
  member.nucleus = Scatter(0.15);
  return member;
}

Colony::Colony(Place dish, double coverage, double radius, unsigned int seed)
  : size(dish)
  , m_Radius(radius)
  , m_Random(seed)
{
  for (double left = coverage * size.real() * size.imag(); left > 0;)
  {
    const Place place{ Between(0, size.real()), Between(0, size.imag()) };
    members.push_back(Born(place, radius * Between(0.7, 1.3), 0));
    left -= Pi * std::pow(members.back().radius, 2);
  }
  Settle(200);
}

void
Colony::Settle(int rounds)
{
  const auto wrapped = [](double value, double period) { return value - period * std::floor(value / period); };
  for (int round = 0; round < rounds; ++round)
  {
    for (Member & member : members)
    {
      member.place = { wrapped(member.place.real(), size.real()), wrapped(member.place.imag(), size.imag()) };
    }
    std::sort(members.begin(), members.end(), [](const Member & a, const Member & b) {
      return std::pair(a.place.real(), a.track) < std::pair(b.place.real(), b.track);
    });
    std::vector<Place> pushes(members.size());
    for (std::size_t first = 0; first < members.size(); ++first)
    {
      for (std::size_t step = 1; step < members.size(); ++step)
      {
        const std::size_t second = (first + step) % members.size();
        const Place       direct = members[second].place - members[first].place;
        const Place       apart{ wrapped(direct.real(), size.real()), std::remainder(direct.imag(), size.imag()) };
        if (apart.real() > 3 * m_Radius)
        {
          break;
        }
        const double distance = std::sqrt(std::norm(apart)) + 1e-9;
        const double depth = std::max(0.9 * (members[first].radius + members[second].radius) - distance, 0.0);
        pushes[first] -= 0.3 * depth / distance * apart;
        pushes[second] += 0.3 * depth / distance * apart;
      }
    }
    std::for_each(
      members.begin(), members.end(), [push = pushes.begin()](Member & member) mutable { member.place += *push++; });
  }
}

void
Colony::Advance(double seconds)
{
  for (Member member : std::exchange(members, {}))
  {
    member.radius *= std::exp2(seconds / member.doubling / 2);
    member.velocity = 0.6 * member.velocity + Scatter(0.1 * m_Radius);
    member.place += member.velocity;
    member.lobes[0] *= std::polar(1.0, Between(-0.3, 0.3));
    if (member.radius < member.lastRadius)
    {
      members.push_back(member);
      continue;
    }
    const double share = Between(0.42, 0.58);
    const Place  apart = std::polar(0.65 * member.radius, Between(0, 2 * Pi));
    for (const auto & [part, side] : { std::pair(share, 1.0), std::pair(1 - share, -1.0) })
    {
      members.push_back(Born(member.place + side * apart, member.radius * std::sqrt(part), member.track));
      members.back().meanPath = member.meanPath;
    }
  }
  Settle(20);
}
} // namespace itk::optics
