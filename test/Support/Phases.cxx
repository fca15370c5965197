// SPDX-License-Identifier: Apache-2.0
#include "Support/Phases.h"

#include <gtest/gtest.h>

#include <map>

namespace itk::optics::test
{
namespace
{
/** a - b where `a` is not NaN. Images of unequal size, or NaN in `b` alone, fail the test. */
std::vector<double>
Differences(const Phase & a, const Phase & b)
{
  const std::vector<float> first = ValuesOf(a);
  const std::vector<float> second = ValuesOf(b);
  EXPECT_EQ(a.GetBufferedRegion().GetSize(), b.GetBufferedRegion().GetSize());
  std::vector<double> differences;
  for (std::size_t i = 0; i < std::min(first.size(), second.size()); ++i)
  {
    if (!std::isnan(first[i]))
    {
      differences.push_back(static_cast<double>(first[i]) - second[i]);
    }
  }
  EXPECT_FALSE(differences.empty());
  EXPECT_TRUE(std::all_of(differences.begin(), differences.end(), [](double value) { return std::isfinite(value); }));
  return differences;
}
} // namespace

Phase::Pointer
DrawWrapped(const Size<3> & size, const Formula & formula)
{
  return Draw(size, [&](int x, int y, int z) { return std::remainder(formula(x, y, z), 2 * Pi); });
}

double
NoiseAt(int x, int y, int z, int seed)
{
  std::uint64_t state = 0;
  const auto    next = [&](int salt) {
    state = (state + static_cast<std::uint64_t>(salt) + 1) * 0x9e3779b97f4a7c15;
    state = (state ^ (state >> 29)) * 0xbf58476d1ce4e5b9;
    state ^= state >> 32;
    return (static_cast<double>(state >> 11) + 0.5) * 0x1p-53;
  };
  next(x);
  next(y);
  next(z);
  const double radius = std::sqrt(-2 * std::log(next(seed)));
  return radius * std::cos(2 * Pi * next(0));
}

double
Hills(int x, int y, int z)
{
  return 0.3 * x - 0.2 * y + 0.25 * z + 8 * std::sin(0.1 * x + 0.05 * z) * std::cos(0.08 * y);
}

std::vector<float>
ValuesOf(const Phase & image)
{
  return { image.GetBufferPointer(), image.GetBufferPointer() + image.GetBufferedRegion().GetNumberOfPixels() };
}

void
ForEachEdge(const Phase & image, const std::function<void(std::size_t, std::size_t)> & visit)
{
  const auto  size = image.GetBufferedRegion().GetSize();
  std::size_t stride = 1;
  for (const SizeValueType side : size)
  {
    for (std::size_t at = 0; at < ImageRegion<3>(size).GetNumberOfPixels(); ++at)
    {
      if (at / stride % side + 1 < side)
      {
        visit(at, at + stride);
      }
    }
    stride *= side;
  }
}

std::size_t
Jumps(const Phase & image)
{
  const float * values = image.GetBufferPointer();
  std::size_t   jumps = 0;
  ForEachEdge(image,
              [&](std::size_t a, std::size_t b) { jumps += std::abs(values[a] - values[b]) > Pi + 0.001 ? 1 : 0; });
  return jumps;
}

double
Incongruence(const Phase & a, const Phase & b)
{
  double most = 0;
  for (const double difference : Differences(a, b))
  {
    most = std::max(most, std::abs(std::remainder(difference, 2 * Pi)));
  }
  return most;
}

double
GreatestDifference(const Phase & a, const Phase & b)
{
  double most = 0;
  for (const double difference : Differences(a, b))
  {
    most = std::max(most, std::abs(difference));
  }
  return most;
}

double
ShareOnWrongCycle(const Phase & result, const Phase & truth)
{
  const std::vector<double> differences = Differences(result, truth);
  std::map<long, double>    counts;
  double                    commonest = 0;
  for (const double difference : differences)
  {
    commonest = std::max(commonest, ++counts[std::lround(difference / (2 * Pi))]);
  }
  return 1 - commonest / static_cast<double>(differences.size());
}

std::size_t
CountNan(const Phase & image)
{
  const std::vector<float> values = ValuesOf(image);
  return std::count_if(values.begin(), values.end(), [](float value) { return std::isnan(value); });
}
} // namespace itk::optics::test
