// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/DoubleStar/SeeingDisc.h"

#include "Core/detail/Quantile.h"

namespace itk::optics::doublestar
{
std::vector<StarFrames::Frame>
SomeOf(const StarFrames & frames, std::size_t most)
{
  std::vector<StarFrames::Frame> some(std::min(most, frames.used.size()));
  for (std::size_t i = 0; i < some.size(); ++i)
  {
    some[i] = frames.used[i * frames.used.size() / some.size()];
  }
  return some;
}

SeeingDisc::SeeingDisc(const StarFrames & frames, int reach)
{
  const auto some = SomeOf(frames, 200);
  StarMap    sum(2 * reach, 2 * reach);
  StarMap    seen = sum;
  for (const StarFrames::Frame & frame : some)
  {
    const int left = static_cast<int>(std::lround(frame.centre.real())) - reach;
    const int top = static_cast<int>(std::lround(frame.centre.imag())) - reach;
    for (int y = std::max(top, 0); y < std::min(top + sum.height, frames.burst.height); ++y)
    {
      for (int x = std::max(left, 0); x < std::min(left + sum.width, frames.burst.pixels.width); ++x)
      {
        sum(x - left, y - top) += frames.Light(x, y, frame);
        ++seen(x - left, y - top);
      }
    }
  }
  const float seldom = static_cast<float>(some.size()) / 2;
  std::transform(
    sum.values.begin(), sum.values.end(), seen.values.begin(), sum.values.begin(), [&](float all, float n) {
      return all / std::max(n, seldom);
    });
  image = sum.Smoothed(2);
  peak = image.Best([](Point, float value) { return value; });

  // A ring's median passes over a companion.
  std::vector<std::vector<float>> rings(reach);
  image.ForEach([&](Point offset, float value) {
    if (const auto ring = std::lround(std::abs(offset - peak)); ring < reach && seen.At(offset) >= seldom)
    {
      rings[ring].push_back(value);
    }
  });
  for (const auto & ring : rings)
  {
    m_Profile.push_back(std::clamp<double>(Median(ring), 0, m_Profile.empty() ? INFINITY : m_Profile.back()));
  }
  const auto isCore = [&](double value) { return value > m_Profile[0] / 2; };
  width = std::max(2.0 * static_cast<double>(std::count_if(m_Profile.begin(), m_Profile.end(), isCore)) - 1, 4.0);
}
} // namespace itk::optics::doublestar
