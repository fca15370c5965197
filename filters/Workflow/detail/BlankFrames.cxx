// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/BlankFrames.h"

#include "Core/detail/HostPool.h"
#include "Core/detail/Quantile.h"

#include <numeric>
#include <set>

namespace itk::optics
{
namespace
{
constexpr int Samples = 1024;

/** Fringes that are less clear do not tell a blank frame. */
constexpr double LeastClarity = 0.25;

/** In rows. A single one may be a dark fringe. */
constexpr int LeastTear = 2;

/** None lies along a row or a column, which a sensor's pattern follows. */
constexpr std::array<std::array<int, 2>, 6> Slants{ { { 1, 1 }, { 2, 1 }, { 1, 2 }, { 2, 2 }, { 3, 1 }, { 1, 3 } } };

/** The usual difference between pixels and those a little way off, from so many. */
template <int VCount>
double
DifferenceOf(const Plane & frame, std::ptrdiff_t way)
{
  const auto & [right, down] = Slants[way / 2];
  std::array<double, VCount> sizes{};
  for (int i = 0; i < VCount; ++i)
  {
    const auto [x, y] = SpreadPixel(i, VCount, frame.width, frame.height);
    const int otherX = (x + (way % 2 == 0 ? right : 3 * frame.width - right)) % frame.width;
    sizes[i] = std::fmax(std::abs(frame.Read(x, y).re - frame.Read(otherX, (y + down) % frame.height).re), 0.f);
  }
  constexpr int usual = VCount * 9 / 10; // the rest may be hot pixels
  std::nth_element(sizes.begin(), sizes.begin() + usual, sizes.end());
  return std::accumulate(sizes.begin(), sizes.begin() + usual, 0.0) / usual;
}

/** The rows that are all zero, and end a run of so many. None at the edge counts, which registration may have emptied.
 */
int
ZeroRowsOf(const Plane & frame, int leastRun)
{
  return VisitPixelType(frame.type, [&](auto pixel) {
    using Pixel = decltype(pixel);
    const int edge = frame.height / 32;
    int       count = 0;
    for (int y = edge, run = 0; y < frame.height - edge; ++y)
    {
      const Pixel * row = frame.Row<Pixel>(y);
      run = std::all_of(row, row + frame.width, [](Pixel value) { return ToComplex(value).re == 0; }) ? run + 1 : 0;
      count += run >= leastRun ? 1 : 0;
    }
    return count;
  });
}

double
Clarity(double along, double across)
{
  return across > along ? (across - along) / (across + along) : 0;
}

template <typename TTexture>
double
SpreadOf(const TTexture & texture)
{
  const auto [least, most] = std::minmax_element(texture.differences.begin(), texture.differences.end());
  return *most - *least;
}
} // namespace

auto
BlankFrames::TextureOf(const Plane & frame, bool withSlants) -> Texture
{
  constexpr int                               count = Samples;
  constexpr std::array<std::array<int, 2>, 5> offsets{ { { 0, 0 }, { 1, 0 }, { 2, 0 }, { 0, 1 }, { 0, 2 } } };
  std::array<std::array<double, count>, 5>    values{};
  const auto place = [&](int i) { return SpreadPixel(i, count, frame.width, frame.height); };
  for (int i = 0; i < count; ++i)
  {
    const auto [x, y] = place(i);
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
  for (int way = 0; withSlants && way < static_cast<int>(texture.differences.size()); ++way)
  {
    texture.differences[way] = DifferenceOf<count>(frame, way);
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
  m_Fringes = keeps ? m_Fringes : Texture{};
  m_ZeroRows = keeps ? m_ZeroRows : std::nullopt;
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
    const Plane frame = Plane::Dense(
      pixels.get(), header.type, static_cast<int>(header.size[0]), static_cast<int>(header.size[1] * slices));
    const Texture own = TextureOf(frame, true);
    m_ZeroRows = std::min(m_ZeroRows.value_or(frame.height), ZeroRowsOf(frame, LeastTear));
    m_First = keeps || set > 0 ? m_First : own;
    m_Yardstick = own.deviation > m_Yardstick.deviation && std::isfinite(own.deviation) ? own : m_Yardstick;
    m_Fringes = SpreadOf(own) > SpreadOf(m_Fringes) && std::isfinite(own.deviation) ? own : m_Fringes;
  }
}

std::pair<double, std::array<std::ptrdiff_t, 2>>
BlankFrames::UsualFringes() const
{
  const auto & known = m_Fringes.differences;
  const auto [along, across] = std::minmax_element(known.begin(), known.end());
  return { Clarity(*along, *across), { along - known.begin(), across - known.begin() } };
}

bool
BlankFrames::ShowsFringes(const Plane & part) const
{
  constexpr int few = 128;
  const auto [usual, ways] = UsualFringes();
  return usual > LeastClarity && Clarity(DifferenceOf<few>(part, ways[0]), DifferenceOf<few>(part, ways[1])) >= 0.4;
}

bool
BlankFrames::IsBlank(const Plane & frame, bool fringes) const
{
  if (m_Yardstick.deviation == 0)
  {
    return false;
  }
  if (const auto [usual, ways] = UsualFringes(); fringes && usual > LeastClarity)
  {
    return LacksFringes(DifferenceOf<Samples>(frame, ways[0]), DifferenceOf<Samples>(frame, ways[1]));
  }
  return IsNoise(TextureOf(frame, false), fringes);
}

bool
BlankFrames::IsTorn(const Plane & frame) const
{
  return m_ZeroRows && ZeroRowsOf(frame, LeastTear) > *m_ZeroRows;
}

bool
BlankFrames::MayBeTorn(const Plane & strip)
{
  return ZeroRowsOf(strip, 1) > 0;
}

bool
BlankFrames::BeganInTheDark(bool fringes) const
{
  // Fringes that have only turned are not blank for that.
  if (m_First.deviation >= 0.2 * m_Yardstick.deviation)
  {
    return false;
  }
  const auto [usual, ways] = UsualFringes();
  return fringes && usual > LeastClarity ? LacksFringes(m_First.differences[ways[0]], m_First.differences[ways[1]])
                                         : IsNoise(m_First, fringes);
}

bool
BlankFrames::LacksFringes(double along, double across) const
{
  return Clarity(along, across) < std::min(0.1, 0.3 * UsualFringes().first);
}

bool
BlankFrames::IsNoise(const Texture & own, bool fringes) const
{
  const double contrast = own.deviation / m_Yardstick.deviation;
  const bool   isNoise = contrast < 0.02 || (contrast < 0.5 && own.correlation < 0.25);
  return isNoise && (fringes || own.mean < 0.5 * m_Yardstick.mean);
}

bool
BlankFrames::HasDarkStep(const Plane & set, std::size_t steps)
{
  std::vector<Texture> own;
  const int            height = set.height / static_cast<int>(steps);
  for (int step = 0; steps == 3 && step < 3; ++step) // more steps show it by their misfit
  {
    own.push_back(TextureOf(Plane::Dense(set.Row<char>(step * height), set.type, set.width, height), false));
  }
  std::sort(own.begin(), own.end(), [](const Texture & a, const Texture & b) { return a.mean < b.mean; });
  return !own.empty() && own[0].correlation < 0.25 && own[2].correlation > 0.5 &&
         own[0].deviation < 0.05 * own[2].deviation && own[0].mean < 0.2 * own[1].mean;
}
} // namespace itk::optics
