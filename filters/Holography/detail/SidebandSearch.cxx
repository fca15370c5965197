// SPDX-License-Identifier: Apache-2.0
#include "Holography/detail/SidebandSearch.h"

#include <algorithm>
#include <numeric>

namespace itk::optics
{
namespace
{
using Frequency = std::array<double, 2>;

/** An island ends where the power has fallen to this part of its summit's. */
constexpr float Shore = 0.25f;
/** A summit is this much higher than the median at its frequency, which the rings of an in-line hologram are not. */
constexpr float LeastContrast = 8;
/** The part of the variance that both twins must hold. A patch of periodic structure in an in-line hologram makes an
 * island too, but not one sharp line, so one without a line needs more. */
constexpr double LeastShareWithLine = 0.01;
constexpr double LeastShareWithoutLine = 0.15;
constexpr double PartInLine = 0.1;
/** Uneven light can hold nearly all variance. Then it will do that little else lies so far from the zero order. */
constexpr double LeastShareIfAlone = 1e-4;

constexpr std::size_t MostSummits = 48;

double
Length(const Frequency & frequency)
{
  return std::hypot(frequency[0], frequency[1]);
}

/** The cells as a periodic landscape, smoothed so that speckle makes no summits. */
class Landscape
{
public:
  explicit Landscape(const CoarseSpectrum & spectrum)
    : m_Spectrum(spectrum)
    , m_Height(spectrum.cells.size())
    , m_CellSide(1.0 / std::min(spectrum.count[0], spectrum.count[1]))
  {
    for (int cell = 0; cell < Count(); ++cell)
    {
      ForNeighbourhood(cell, [&](int other) { m_Height[cell] += spectrum.cells[other].power; });
    }
  }

  /** The highest first, without those at the zero order and those that are their own twins. */
  std::vector<int>
  Summits() const
  {
    // A summit that stands out is well above the lowlands too, and most cells are not.
    std::vector<float> some;
    for (int cell = 0; cell < Count(); cell += 13)
    {
      some.push_back(m_Height[cell]);
    }
    const auto low = some.begin() + static_cast<std::ptrdiff_t>(some.size() / 4);
    std::nth_element(some.begin(), low, some.end());

    std::vector<int> summits;
    for (int cell = 0; cell < Count(); ++cell)
    {
      if (m_Height[cell] <= LeastContrast / 2 * *low)
      {
        continue;
      }
      bool isHighest = true;
      ForNeighbourhood(cell, [&](int other) { isHighest = isHighest && m_Height[other] <= m_Height[cell]; });
      if (isHighest && !MeetsItsTwin(cell))
      {
        summits.push_back(cell);
      }
    }
    std::sort(summits.begin(), summits.end(), [&](int a, int b) {
      return std::pair(m_Height[a], a) > std::pair(m_Height[b], b);
    });
    summits.resize(std::min(summits.size(), MostSummits));
    return summits;
  }

  bool
  StandsOut(int summit) const
  {
    constexpr int             points = 48;
    const double              radius = Length(FrequencyOf(summit));
    std::array<float, points> ring{};
    for (int i = 0; i < points; ++i)
    {
      const double angle = Pi * i / points;
      ring[i] = m_Height[CellAt({ radius * std::cos(angle), radius * std::sin(angle) })];
    }
    std::nth_element(ring.begin(), ring.begin() + points / 2, ring.end());
    return m_Height[summit] > LeastContrast * ring[points / 2];
  }

  /** Empty if it joins the zero order or a higher summit. */
  std::vector<int>
  Island(int summit) const
  {
    std::vector<bool> isTaken(Count());
    std::vector<int>  island{ summit };
    isTaken[summit] = true;
    for (std::size_t next = 0; next < island.size(); ++next)
    {
      const int cell = island[next];
      if (m_Height[cell] > m_Height[summit] || Length(FrequencyOf(cell)) < m_CellSide)
      {
        return {};
      }
      ForNeighbourhood(cell, [&](int other) {
        if (!isTaken[other] && m_Height[other] >= Shore * m_Height[summit])
        {
          isTaken[other] = true;
          island.push_back(other);
        }
      });
    }
    return island;
  }

  double
  Power(const std::vector<int> & island) const
  {
    return std::accumulate(
      island.begin(), island.end(), 0.0, [&](double sum, int cell) { return sum + m_Spectrum.cells[cell].power; });
  }

  bool
  HasLine(const std::vector<int> & island) const
  {
    const double binsInCell = static_cast<double>(m_Spectrum.size[0]) * m_Spectrum.size[1] / Count();
    const double least = PartInLine * Power(island) * binsInCell;
    return std::any_of(island.begin(), island.end(), [&](int cell) { return m_Spectrum.cells[cell].peak > least; });
  }

  /** Whether the summit's two discs hold most of what rises above the noise beyond half its frequency. */
  bool
  IsAlone(int summit) const
  {
    const Frequency    centre = FrequencyOf(summit);
    const double       carrier = Length(centre);
    std::vector<float> outer;
    double             inDisc = 0;
    int                cellsInDisc = 0;
    for (int cell = 0; cell < Count(); ++cell)
    {
      const Frequency at = FrequencyOf(cell);
      if (Length(at) > carrier / 2)
      {
        outer.push_back(m_Spectrum.cells[cell].power);
      }
      if (Length({ std::remainder(at[0] - centre[0], 1.0), std::remainder(at[1] - centre[1], 1.0) }) < carrier / 3)
      {
        inDisc += m_Spectrum.cells[cell].power;
        ++cellsInDisc;
      }
    }
    const double mean = std::accumulate(outer.begin(), outer.end(), 0.0) / static_cast<double>(outer.size());
    const auto   middle = outer.begin() + static_cast<std::ptrdiff_t>(outer.size() / 2);
    std::nth_element(outer.begin(), middle, outer.end());
    const double noise = *middle;
    return 2 * (inDisc - noise * cellsInDisc) > 0.6 * (mean - noise) * static_cast<double>(outer.size());
  }

  Lobe
  Describe(const std::vector<int> & island) const
  {
    const Frequency summit = FrequencyOf(island.front());
    const double    power = Power(island);
    Lobe            lobe{ {}, summit, 0, false };
    float           peak = -1;
    for (const int index : island)
    {
      const SpectrumCell & cell = m_Spectrum.cells[index];
      for (int axis = 0; axis < 2; ++axis)
      {
        lobe.centroid[axis] += std::remainder(FrequencyOf(index)[axis] - summit[axis], 1.0) * cell.power / power;
      }
      if (cell.peak > peak)
      {
        peak = cell.peak;
        lobe.peakBin = cell.peakBin;
      }
    }
    lobe.radius = std::sqrt(static_cast<double>(island.size()) / Count() / Pi);
    lobe.isBroad = lobe.radius > std::max(3 * m_CellSide, Length(summit) / 10);
    return lobe;
  }

private:
  int
  Count() const
  {
    return static_cast<int>(m_Height.size());
  }

  template <typename TVisit>
  void
  ForNeighbourhood(int cell, const TVisit & visit) const
  {
    const auto [width, height] = m_Spectrum.count;
    const auto around = [](int at, int count) {
      return std::array{ at > 0 ? at - 1 : count - 1, at, at + 1 < count ? at + 1 : 0 };
    };
    const auto columns = around(cell % width, width);
    for (const int y : around(cell / width, height))
    {
      for (const int x : columns)
      {
        visit(y * width + x);
      }
    }
  }

  Frequency
  FrequencyOf(int cell) const
  {
    const std::array at{ cell % m_Spectrum.count[0], cell / m_Spectrum.count[0] };
    Frequency        frequency{};
    for (int axis = 0; axis < 2; ++axis)
    {
      const int count = m_Spectrum.count[axis];
      const int size = m_Spectrum.size[axis];
      frequency[axis] = std::remainder(
        (PartStart(at[axis], count, size) + PartStart(at[axis] + 1, count, size) - 1) / (2.0 * size), 1.0);
    }
    return frequency;
  }

  int
  CellAt(const Frequency & frequency) const
  {
    const auto along = [&](int axis) {
      const int count = m_Spectrum.count[axis];
      return static_cast<int>((frequency[axis] + 0.5 / m_Spectrum.size[axis] + 1) * count) % count;
    };
    return along(1) * m_Spectrum.count[0] + along(0);
  }

  /** At zero frequency, or at the Nyquist frequency, where a sensor's own patterns lie. */
  bool
  MeetsItsTwin(int cell) const
  {
    const Frequency frequency = FrequencyOf(cell);
    return Length({ std::remainder(frequency[0], 0.5), std::remainder(frequency[1], 0.5) }) < 2.2 * m_CellSide;
  }

  const CoarseSpectrum & m_Spectrum;
  std::vector<float>     m_Height;
  double                 m_CellSide;
};
} // namespace

std::optional<Lobe>
FindLobe(const CoarseSpectrum & spectrum)
{
  const Landscape landscape(spectrum);
  const double    total =
    std::accumulate(spectrum.cells.begin(), spectrum.cells.end(), 0.0, [](double sum, const SpectrumCell & cell) {
      return sum + cell.power;
    });
  double           most = 0;
  std::vector<int> strongest;
  for (const int summit : landscape.Summits())
  {
    std::vector<int> island = landscape.StandsOut(summit) ? landscape.Island(summit) : std::vector<int>{};
    const double     power = landscape.Power(island);
    const auto       isCarrier = [&] {
      const double share = 2 * power / total;
      return share > (landscape.HasLine(island) ? LeastShareWithLine : LeastShareWithoutLine) ||
             (share > LeastShareIfAlone && landscape.IsAlone(summit));
    };
    if (power > most && isCarrier())
    {
      most = power;
      strongest = std::move(island);
    }
  }
  return strongest.empty() ? std::nullopt : std::optional(landscape.Describe(strongest));
}
} // namespace itk::optics
