// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/SensorDefects.h"

#include <algorithm>
#include <numeric>

namespace itk::optics
{
namespace
{
double
MiddleOf(std::vector<double> values)
{
  values.erase(std::remove_if(values.begin(), values.end(), [](double value) { return !std::isfinite(value); }),
               values.end());
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return values.empty() ? 0 : *middle;
}

/** The calibrated mean of some frames. */
class LongExposure
{
public:
  static constexpr int MostFrames = 12;

  LongExposure(const Host & host, const Burst & burst)
    : m_Burst(burst)
    , m_Size{ burst.pixels.width, burst.height }
    , m_Frames(std::min(MostFrames, burst.Frames()))
    , m_Mean(static_cast<std::size_t>(m_Size[0]) * m_Size[1])
  {
    host.parallelFor(m_Size[1], [&](int y, int) {
      float * const row = &At(0, y);
      VisitPixelType(burst.pixels.type, [&](auto pixel) {
        for (int k = 0; k < m_Frames; ++k)
        {
          const auto * raw = burst.pixels.Row<decltype(pixel)>(Frame(k) * m_Size[1] + y);
          std::transform(
            raw, raw + m_Size[0], row, row, [](const auto & value, float sum) { return sum + ToComplex(value).re; });
        }
      });
      for (int x = 0; x < m_Size[0]; ++x)
      {
        row[x] = burst.Calibrate(row[x] / static_cast<float>(m_Frames), x, y);
      }
    });
  }

  /** A mosaic's sites differ by far more than the scene's slope can explain, and alike all over the field. */
  void
  EvenSites(SensorDefects & defects)
  {
    using Cell = std::array<double, 5>; // the grey, and the sites
    std::vector<Cell> cells;
    ForSomePixels([&](int x, int y) {
      Cell cell{};
      for (int site = 0; site < 4; ++site)
      {
        cell[1 + site] = SiteAround(x, y, site);
        cell[0] += cell[1 + site] / 4;
      }
      cells.insert(cells.end(), std::isfinite(cell[0]) ? 1 : 0, cell);
    });
    std::sort(cells.begin(), cells.end());
    const auto fifth = static_cast<std::ptrdiff_t>(cells.size() / 5);
    if (fifth < 4)
    {
      return;
    }
    const auto mean = [](auto first, auto last) {
      Cell sum{};
      std::for_each(first, last, [&](const Cell & cell) {
        std::transform(cell.begin(), cell.end(), sum.begin(), sum.begin(), [&](double value, double before) {
          return before + value / static_cast<double>(last - first);
        });
      });
      return sum;
    };
    // The sky tells the sites' offsets, if there is one.
    const Cell sky = mean(cells.begin(), cells.begin() + fifth);
    const Cell top = mean(cells.end() - std::max<std::ptrdiff_t>(fifth / 10, 4), cells.end());
    const bool hasSky = top[0] > 1.5 * sky[0];
    const auto lit =
      hasSky ? std::lower_bound(cells.begin(), cells.end(), Cell{ (sky[0] + top[0]) / 2 }) : cells.begin();
    const Cell    bright = mean(lit, cells.end());
    const Cell    dim = hasSky ? sky : Cell{};
    const auto    count = static_cast<double>(cells.end() - lit);
    SensorDefects found;
    for (int site = 0; site < 4; ++site)
    {
      const double gain = (bright[1 + site] - dim[1 + site]) / (bright[0] - dim[0]);
      const double offset = dim[1 + site] - gain * dim[0];
      const double variance = std::accumulate(lit, cells.end(), 0.0, [&](double sum, const Cell & cell) {
        return sum + std::pow(cell[1 + site] - offset - gain * cell[0], 2) / count;
      });
      const double departure = std::abs(bright[1 + site] - bright[0]);
      found.siteGains[site] = gain;
      found.siteOffsets[site] = offset;
      found.isMosaic = found.isMosaic || (count >= 16 && departure > 0.02 * std::abs(bright[0] - dim[0]) &&
                                          departure > 8 * std::sqrt(variance / count));
    }
    if (found.isMosaic && *std::min_element(found.siteGains.begin(), found.siteGains.end()) > -0.01)
    {
      defects = found;
      for (std::size_t at = 0; at < m_Mean.size(); ++at)
      {
        const std::size_t site = at / m_Size[0] % 2 * 2 + at % m_Size[0] % 2;
        m_Mean[at] = static_cast<float>((m_Mean[at] - found.siteOffsets[site]) / found.siteGains[site]);
      }
    }
  }

  /** Of the rows, or with `axis` 0 the columns. Up to three side by side are bad if they depart alike all along, while
   * their neighbours do not follow them as they would a line in the scene. */
  std::vector<double>
  LineGains(int axis) const
  {
    const int            lines = m_Size[axis];
    const int            count = std::min(96, m_Size[1 - axis]);
    std::vector<Profile> profiles(lines);
    for (int line = 0; line < lines; ++line)
    {
      for (int i = 0; i < count; ++i)
      {
        const int along = i * m_Size[1 - axis] / count;
        profiles[line][i % Combs] += axis == 1 ? At(along, line) : At(line, along);
      }
    }
    std::vector<double> gains(lines, 1);
    for (int width = 3; width > 0; --width)
    {
      for (int first = 0; lines > 8 && first + width <= lines; ++first)
      {
        // At the border, the lines on one side stand in for those on the other.
        std::vector<Profile> around;
        for (int line = first - 2; line < first + width + 2; ++line)
        {
          around.push_back(profiles[line >= 0 && line < lines ? line : 2 * first + width - 1 - line]);
        }
        std::vector<double> band(width);
        std::generate(
          band.begin(), band.end(), [&, place = 0]() mutable { return GainInBand(&around[2], width, place++); });
        // A line in the scene has flanks.
        const double middle = std::abs(band[width / 2] - 1);
        const double outer = std::min(std::abs(band.front() - 1), std::abs(band.back() - 1));
        std::copy_n(band.begin(), outer > 0.6 * middle ? width : 0, gains.begin() + first);
      }
    }
    return gains;
  }

  /** Pixels that stand far out of the ring two pixels round them, in nearly every frame, and have no wings. */
  std::vector<int>
  BadPixels(const Host & host) const
  {
    std::vector<double> bends;
    ForSomePixels([&](int x, int y) { bends.push_back(Burst::Bend(At(x - 1, y), At(x, y), At(x + 1, y))); });
    const auto                    least = static_cast<float>(12 * MiddleOf(bends));
    std::vector<std::vector<int>> ofRows(m_Size[1]);
    host.parallelFor(std::min(m_Size[0], m_Size[1]) < 7 ? 0 : m_Size[1], [&](int y, int) {
      for (int x = 0; x < m_Size[0]; ++x)
      {
        if (Burst::Bend(At(Beside(x, -3, 0), y), At(x, y), At(Beside(x, 3, 0), y)) > least && IsBad(x, y, least))
        {
          ofRows[y].push_back(y * m_Size[0] + x);
        }
      }
    });
    std::vector<int> all;
    std::for_each(
      ofRows.begin(), ofRows.end(), [&](const auto & row) { all.insert(all.end(), row.begin(), row.end()); });
    return all;
  }

private:
  /** A line's sums over as many interleaved sets of its pixels, so that a bad pixel spoils just one. */
  static constexpr int Combs = 8;
  using Profile = std::array<double, Combs>;

  /** Of one line of a band, against the parabola through the two lines on either side; 1 unless it clearly departs. */
  static double
  GainInBand(const Profile * band, int width, int place)
  {
    const double        inner = (width + 1) / 2.0;
    const double        outer = inner + 1;
    const double        from = place + 1 - inner; // the band's middle
    std::vector<double> levels;
    std::vector<double> departures;
    std::vector<double> bends;
    std::vector<double> twists;
    for (int comb = 0; comb < Combs; ++comb)
    {
      const auto   at = [&](int line) { return band[line][comb]; };
      const double near = (at(-1) + at(width)) / 2;
      const double slope = (at(width) - at(-1)) / (2 * inner);
      bends.push_back(near - (at(-2) + at(width + 1)) / 2);
      twists.push_back((at(width + 1) - at(-2)) / 2 - slope * outer);
      levels.push_back(near + slope * from +
                       bends.back() * (inner * inner - from * from) / (outer * outer - inner * inner));
      departures.push_back(at(place) - levels.back());
    }
    const double level = MiddleOf(levels);
    const double departure = MiddleOf(departures);
    std::for_each(departures.begin(), departures.end(), [&](double & own) { own = std::abs(own - departure); });
    const double doubt = std::max(
      { 6 * MiddleOf(departures), 4 * (std::abs(MiddleOf(bends)) + std::abs(MiddleOf(twists))), 0.005 * level });
    return level > 0 && std::abs(departure) > doubt && std::abs(departure) < 1.1 * level ? 1 + departure / level : 1;
  }

  /** A step along an axis, or the other way if it would leave the frame. */
  int
  Beside(int place, int step, int axis) const
  {
    return place + step >= 0 && place + step < m_Size[axis] ? place + step : place - step;
  }

  int
  Frame(int k) const
  {
    return static_cast<int>((k + 0.5) * m_Burst.Frames() / m_Frames);
  }

  float &
  At(int x, int y)
  {
    return m_Mean[static_cast<std::size_t>(y) * m_Size[0] + x];
  }

  float
  At(int x, int y) const
  {
    return m_Mean[static_cast<std::size_t>(y) * m_Size[0] + x];
  }

  /** One site of the mosaic, interpolated to a pixel, so that a slope favours none. */
  double
  SiteAround(int x, int y, int site) const
  {
    const int right = (x + site) % 2;
    const int down = (y + site / 2) % 2;
    return (At(x - right, y - down) + At(x + right, y - down) + At(x - right, y + down) + At(x + right, y + down)) / 4;
  }

  /** Spread evenly, and none on the border. */
  template <typename TVisit>
  void
  ForSomePixels(const TVisit & visit) const
  {
    const int count = std::min(16384, (m_Size[0] - 2) * (m_Size[1] - 2) / 4);
    for (int i = 0; i < count; ++i)
    {
      visit(1 + static_cast<int>(std::fmod(i * 0.6180339887, 1.0) * (m_Size[0] - 2)),
            1 + static_cast<int>((i + 0.5) / count * (m_Size[1] - 2)));
    }
  }

  bool
  IsBad(int x, int y, float least) const
  {
    // All but nine of the 7 x 7 pixels round it lie within a narrow band, and it lies far outside.
    constexpr int         mostBad = 9;
    const int             left = std::clamp(x - 3, 0, m_Size[0] - 7);
    const int             top = std::clamp(y - 3, 0, m_Size[1] - 7);
    std::array<float, 49> around{};
    for (int i = 0; i < 49; ++i)
    {
      const float value = At(left + i % 7, top + i / 7);
      around[i] = std::isfinite(value) ? value : At(x, y);
    }
    std::vector<float> rim;
    for (int i = 0; i < 49; ++i)
    {
      rim.insert(rim.end(), i < 7 || i >= 42 || i % 7 % 6 == 0 ? 1 : 0, around[i]);
    }
    std::sort(rim.begin(), rim.end());
    std::sort(around.begin(), around.end());
    const float excess = At(x, y) - around[24];
    const float band = around[48 - mostBad] - around[mostBad];
    if (std::abs(excess) <= std::max(least, 4 * band))
    {
      return false;
    }
    // A star, however sharp, moves or twinkles.
    int steady = 0;
    for (int k = 0; k < m_Frames; ++k)
    {
      const auto at = [&](int right, int down) {
        return m_Burst.Calibrated(Beside(x, right, 0), Beside(y, down, 1), Frame(k));
      };
      const float own = at(0, 0) - (at(-3, 0) + at(3, 0) + at(0, -3) + at(0, 3)) / 4;
      steady += std::abs(own / excess - 1) < 0.5f ? 1 : 0;
    }
    const float peak = excess > 0 ? around.back() - around[24] : around.front() - around[24];
    const auto  isWing = [&](float value) {
      const float share = (value - around[24]) / peak;
      return share > 0 && share < 0.4f && std::abs(value - around[24]) > 2 * (rim[13] - rim[2]);
    };
    return 6 * steady >= 5 * m_Frames && std::count_if(around.begin(), around.end(), isWing) < 3;
  }

  const Burst &      m_Burst;
  std::array<int, 2> m_Size;
  int                m_Frames;
  std::vector<float> m_Mean;
};
} // namespace

SensorDefects
SensorDefects::Find(const Host & host, const Burst & burst, bool ofPixels)
{
  SensorDefects defects;
  LongExposure  mean(host, burst);
  mean.EvenSites(defects);
  defects.rowGains = ofPixels ? mean.LineGains(1) : std::vector<double>(burst.height, 1);
  defects.columnGains = ofPixels ? mean.LineGains(0) : std::vector<double>(burst.pixels.width, 1);
  defects.badPixels = ofPixels ? mean.BadPixels(host) : std::vector<int>();
  return defects;
}

std::size_t
SensorDefects::BadLines() const
{
  const auto isBad = [](double gain) { return gain != 1; };
  return std::count_if(rowGains.begin(), rowGains.end(), isBad) +
         std::count_if(columnGains.begin(), columnGains.end(), isBad);
}

void
SensorDefects::Mend(const Burst & burst, float * dark, float * flat) const
{
  for (int y = 0, at = 0; y < burst.height; ++y)
  {
    for (int x = 0; x < burst.pixels.width; ++x, ++at)
    {
      const int    site = y % 2 * 2 + x % 2;
      const float  offset = burst.dark ? burst.dark[at] : 0;
      const double response = burst.flat ? (burst.flat[at] - burst.darkInFlat * offset) / burst.flatLevel : 1;
      const double gain = siteGains[site] * rowGains[y] * columnGains[x];
      dark[at] = static_cast<float>(offset + siteOffsets[site] * response);
      flat[at] = gain > 0.1 ? static_cast<float>(gain * response) : NAN; // the rest is mostly noise
    }
  }
  std::for_each(badPixels.begin(), badPixels.end(), [&](int at) { flat[at] = NAN; });
}

void
MosaicToGrey(const Host & host, const Burst & burst, float * grey)
{
  const int width = burst.pixels.width;
  host.parallelFor(burst.pixels.height, [&](int row, int) {
    std::vector<float> down(width);
    for (int x = 0; x < width; ++x)
    {
      const auto at = [&](int step) {
        return burst.Calibrated(x, Mirror(row % burst.height + step, burst.height), row / burst.height);
      };
      down[x] = at(-1) + 2 * at(0) + at(1);
    }
    for (int x = 0; x < width; ++x)
    {
      grey[static_cast<std::size_t>(row) * width + x] =
        (down[Mirror(x - 1, width)] + 2 * down[x] + down[Mirror(x + 1, width)]) / 16;
    }
  });
}
} // namespace itk::optics
