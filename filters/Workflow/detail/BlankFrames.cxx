// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/BlankFrames.h"

#include "Core/detail/HostPool.h"

#include <numeric>
#include <set>

namespace itk::optics
{
auto
BlankFrames::TextureOf(const Plane & frame) -> Texture
{
  constexpr int                               count = 1024;
  constexpr std::array<std::array<int, 2>, 5> offsets{ { { 0, 0 }, { 1, 0 }, { 2, 0 }, { 0, 1 }, { 0, 2 } } };
  std::array<std::array<double, count>, 5>    values{};
  for (int i = 0; i < count; ++i)
  {
    const auto x = static_cast<int>(std::fmod(i * 0.6180339887, 1.0) * frame.width);
    const auto y = static_cast<int>((i + 0.5) / count * frame.height);
    for (std::size_t k = 0; k < offsets.size(); ++k)
    {
      values[k][i] = frame.Read((x + offsets[k][0]) % frame.width, (y + offsets[k][1]) % frame.height).re;
    }
  }
  Texture texture{ std::accumulate(values[0].begin(), values[0].end(), 0.0) / count };
  for (auto & row : values)
  {
    std::for_each(row.begin(), row.end(), [&](double & value) { value -= texture.mean; });
    const double covariance = std::inner_product(row.begin(), row.end(), values[0].begin(), 0.0) / count;
    if (&row == values.data())
    {
      texture.deviation = std::sqrt(covariance);
    }
    else
    {
      texture.correlation = std::fmax(texture.correlation, std::abs(covariance) / std::pow(texture.deviation, 2));
    }
  }
  return texture;
}

void
BlankFrames::Measure(const SeriesInput & input, std::size_t slices, bool keeps)
{
  const SeriesHeader & header = input.header;
  const std::string    stamp = Text(input.stamp, ' ', slices);
  const std::size_t    sets = header.size[2] / slices;
  if (std::exchange(m_Measured, stamp) == stamp)
  {
    return;
  }
  m_Yardstick = keeps ? m_Yardstick : Texture{};
  if (IsComplex(header.type) || (sets == 1 && !input.InMemory(0)))
  {
    return;
  }
  // A pipeline would have to compute the later frames.
  for (const std::size_t set :
       input.ReadsOnAnyThread() ? std::set{ std::size_t{}, sets / 2, sets - 1 } : std::set<std::size_t>{ 0 })
  {
    std::shared_ptr<void> pixels = input.InMemory(set * slices);
    try
    {
      if (!pixels)
      {
        pixels = HostPool::For(HostDevice())->Lease(header.Area() * slices * SizeOf(header.type));
        input.Read(set * slices, slices, pixels.get());
      }
    }
    catch (const std::exception &)
    {
      continue; // it fails again in its turn, under its own number
    }
    const Texture own = TextureOf(Plane::Dense(
      pixels.get(), header.type, static_cast<int>(header.size[0]), static_cast<int>(header.size[1] * slices)));
    m_Yardstick = own.deviation > m_Yardstick.deviation && std::isfinite(own.deviation) ? own : m_Yardstick;
  }
}

bool
BlankFrames::IsBlank(const Plane & frame, bool fringes) const
{
  if (m_Yardstick.deviation == 0)
  {
    return false;
  }
  const Texture own = TextureOf(frame);
  const double  contrast = own.deviation / m_Yardstick.deviation;
  const bool    isNoise = contrast < 0.02 || (contrast < 0.5 && own.correlation < 0.25);
  return isNoise && (fringes || own.mean < 0.5 * m_Yardstick.mean);
}
} // namespace itk::optics
