// SPDX-License-Identifier: Apache-2.0
#include "Holography/detail/WavefrontFitter.h"

#include "Holography/detail/NormalEquations.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace itk::optics
{
namespace
{
using WavefrontEquations = NormalEquations<Wavefront::TermsOfCurvature>;
using Coefficients = Wavefront::Coefficients;

constexpr int MostCells = 32;
constexpr int LeastCellSide = 3;

/** In turns. A third of random phases lie within 1/6 of any value. */
constexpr double MostMisfit = 0.08;

/** In turns. Empty places stay within it. */
constexpr double BackgroundMisfit = 0.1 / (2 * Pi);

/** A phase, or a difference of two, that is known but for whole turns. */
struct Reading
{
  Coefficients basis;
  double       turns;
  bool         isAtBorder;

  double
  Misfit(const Coefficients & fit) const
  {
    const double misfit = turns - WavefrontEquations::Dot(basis, fit);
    return misfit - std::rint(misfit);
  }
};

struct Fit
{
  Coefficients coefficients{};
  double       misfit{ 0.5 }; ///< that a third of the readings stay within
};

std::vector<double>
MisfitsOf(const std::vector<Reading> & readings, const Coefficients & fit)
{
  std::vector<double> misfits(readings.size());
  std::transform(
    readings.begin(), readings.end(), misfits.begin(), [&](const Reading & reading) { return reading.Misfit(fit); });
  return misfits;
}

/** The size that a third of them stay within. */
double
LowerThird(std::vector<double> misfits)
{
  std::transform(misfits.begin(), misfits.end(), misfits.begin(), [](double misfit) { return std::abs(misfit); });
  const auto third = misfits.begin() + static_cast<std::ptrdiff_t>(misfits.size() / 3);
  std::nth_element(misfits.begin(), third, misfits.end());
  return *third;
}

/** Reweighted least squares, whose reach shrinks with the misfit until only the background counts. */
Fit
Descend(const std::vector<Reading> & readings, Coefficients start)
{
  constexpr int mostRounds = 8;
  Fit           fit{ start };
  for (int round = 0; !readings.empty(); ++round)
  {
    const std::vector<double> misfits = MisfitsOf(readings, fit.coefficients);
    const double              before = std::exchange(fit.misfit, LowerThird(misfits));
    if (round == mostRounds || (round > 0 && std::abs(fit.misfit - before) <= 0.03 * before))
    {
      break;
    }
    const double       sharpness = std::pow(5 * fit.misfit + 1e-9, -2);
    WavefrontEquations equations;
    for (std::size_t i = 0; i < readings.size(); ++i)
    {
      const double root = 1 / (1 + misfits[i] * misfits[i] * sharpness);
      equations.Add(readings[i].basis, misfits[i], root * root);
    }
    const Coefficients change = equations.Solve();
    std::transform(change.begin(), change.end(), fit.coefficients.begin(), fit.coefficients.begin(), std::plus<>());
  }
  return fit;
}

/** A large cell is nearly a parabola itself, so the fit starts from the border unless all readings agree on better. */
Fit
FitBackground(const std::vector<Reading> & readings, const Coefficients & start)
{
  std::vector<Reading> border;
  std::copy_if(readings.begin(), readings.end(), std::back_inserter(border), [](const Reading & reading) {
    return reading.isAtBorder;
  });
  const Fit fromBorder = Descend(readings, Descend(border, start).coefficients);
  const Fit fromAll = Descend(readings, start);
  return fromAll.misfit < 0.8 * fromBorder.misfit ? fromAll : fromBorder;
}

/** Enough to bring the next stage within reach. The stride is odd, since readings alternate between the axes. */
std::vector<Reading>
Thinned(std::vector<Reading> readings)
{
  constexpr std::size_t enough = 300;
  const std::size_t     stride = readings.size() / enough | 1;
  const std::size_t     count = readings.size() / stride;
  for (std::size_t i = 0; i < count; ++i)
  {
    readings[i] = readings[i * stride];
  }
  readings.resize(count);
  return readings;
}

/** Turns the cells that are lit into readings. */
class CellReader
{
public:
  CellReader(std::vector<WavefrontCell> cells,
             const std::array<int, 2> & count,
             const Wavefront &          wavefront,
             unsigned int               order)
    : m_Cells(std::move(cells))
    , m_Count(count)
    , m_Wavefront(wavefront)
    , m_Terms((order + 1) * (order + 2) / 2)
  {
    const auto add = [](double sum, const WavefrontCell & cell) { return sum + cell.intensity; };
    m_Dark = 0.1 * std::accumulate(m_Cells.begin(), m_Cells.end(), 0.0, add) / static_cast<double>(m_Cells.size());
  }

  /** From one pixel to the next, which never wraps. */
  std::vector<Reading>
  Slopes() const
  {
    std::vector<Reading> readings;
    ForEachLit([&](int x, int y, const WavefrontCell & cell) {
      readings.push_back({ Difference(BasisAt(cell, 1, 0), BasisAt(cell)), TurnsOf(cell.step[0]), IsAtBorder(x, y) });
      readings.push_back({ Difference(BasisAt(cell, 0, 1), BasisAt(cell)), TurnsOf(cell.step[1]), IsAtBorder(x, y) });
    });
    return readings;
  }

  /** Between cells that lie `lag` apart. */
  std::vector<Reading>
  Differences(int lag) const
  {
    std::vector<Reading> readings;
    ForEachLit([&](int x, int y, const WavefrontCell & cell) {
      for (const auto & [right, down] : { std::pair(x + lag, y), std::pair(x, y + lag) })
      {
        if (const WavefrontCell * other = Lit(right, down))
        {
          readings.push_back({ Difference(BasisAt(*other), BasisAt(cell)),
                               TurnsOf(other->value) - TurnsOf(cell.value),
                               IsAtBorder(x, y) && IsAtBorder(right, down) });
        }
      }
    });
    return readings;
  }

  std::vector<Reading>
  Phases() const
  {
    std::vector<Reading> readings;
    ForEachLit([&](int x, int y, const WavefrontCell & cell) {
      readings.push_back({ BasisAt(cell), TurnsOf(cell.value), IsAtBorder(x, y) });
    });
    return readings;
  }

private:
  const WavefrontCell *
  Lit(int x, int y) const
  {
    const WavefrontCell * cell = x < m_Count[0] && y < m_Count[1] ? &m_Cells[y * m_Count[0] + x] : nullptr;
    return cell && cell->intensity > m_Dark ? cell : nullptr;
  }

  template <typename TVisit>
  void
  ForEachLit(const TVisit & visit) const
  {
    for (int i = 0; i < m_Count[0] * m_Count[1]; ++i)
    {
      if (const WavefrontCell * cell = Lit(i % m_Count[0], i / m_Count[0]))
      {
        visit(i % m_Count[0], i / m_Count[0], *cell);
      }
    }
  }

  bool
  IsAtBorder(int x, int y) const
  {
    return 6 * std::min(x, m_Count[0] - 1 - x) < m_Count[0] || 6 * std::min(y, m_Count[1] - 1 - y) < m_Count[1];
  }

  Coefficients
  BasisAt(const WavefrontCell & cell, double right = 0, double down = 0) const
  {
    Coefficients basis = m_Wavefront.Basis(cell.centre[0] + right, cell.centre[1] + down);
    std::fill(basis.begin() + m_Terms, basis.end(), 0);
    return basis;
  }

  static Coefficients
  Difference(Coefficients a, const Coefficients & b)
  {
    std::transform(a.begin(), a.end(), b.begin(), a.begin(), std::minus<>());
    return a;
  }

  std::vector<WavefrontCell> m_Cells;
  std::array<int, 2>         m_Count;
  Wavefront                  m_Wavefront;
  unsigned int               m_Terms;
  double                     m_Dark;
};

/** The offset that most readings lie near. */
double
CommonestOffset(const std::vector<Reading> & readings, Coefficients fit)
{
  constexpr int             trials = 16;
  std::pair<double, double> best{ 1, 0 };
  for (int i = 0; i < trials && !readings.empty(); ++i)
  {
    fit[0] = static_cast<double>(i) / trials;
    best = std::min(best, { LowerThird(MisfitsOf(readings, fit)), fit[0] });
  }
  return best.second;
}
} // namespace

std::vector<WavefrontCell>
WavefrontFitter::SumCells(const Complex * field, const Wavefront & wavefront, const std::array<int, 2> & count)
{
  const Lattice lattice{ { count[0], count[1], 1 } };
  auto *        onDevice = m_Cells.Take<WavefrontCell>(m_Engine.Data(), lattice.Count());
  m_Engine.Run(lattice, SumWavefrontCells{ field, wavefront, count, onDevice });
  std::vector<WavefrontCell> cells(lattice.Count());
  m_Engine.Data().Fetch(onDevice, cells.data(), lattice.Count());
  return cells;
}

WavefrontFitter::Findings
WavefrontFitter::Run(DataManager & data, unsigned int order)
{
  m_Engine.Bind(data);
  const Plane              input = data.input.On(data.device);
  const Complex *          field = input.Row<Complex>(0);
  const auto               cellsAlong = [](int size) { return std::clamp((size - 1) / LeastCellSide, 1, MostCells); };
  const std::array<int, 2> count{ cellsAlong(input.width), cellsAlong(input.height) };

  // Each stage leaves so little that the next one, over a longer baseline, does not wrap.
  Wavefront wavefront{ { input.width, input.height }, {} };
  if (order > 0)
  {
    wavefront.coefficients =
      FitBackground(Thinned(CellReader(SumCells(field, wavefront, count), count, wavefront, order).Slopes()), {})
        .coefficients;
  }
  const CellReader reader(SumCells(field, wavefront, count), count, wavefront, order);
  Coefficients     rest{};
  for (int lag = 1; order > 0 && lag < MostCells / 2; lag *= 6)
  {
    rest = FitBackground(Thinned(reader.Differences(lag)), rest).coefficients;
  }
  const std::vector<Reading> phases = reader.Phases();
  const std::vector<Reading> some = Thinned(phases);
  rest[0] = CommonestOffset(some, rest);
  const Fit  fit = Descend(phases, FitBackground(some, rest).coefficients);
  const bool isFound = fit.misfit < MostMisfit;
  for (std::size_t i = 0; i < rest.size(); ++i)
  {
    wavefront.coefficients[i] = isFound ? wavefront.coefficients[i] + fit.coefficients[i] : 0;
  }
  m_Engine.Run(LatticeOf(input), SubtractWavefront{ field, wavefront, data.output.On(data.device).Row<Complex>(0) });
  const auto isOn = [&](const Reading & reading) {
    return std::abs(reading.Misfit(fit.coefficients)) < BackgroundMisfit;
  };
  return { isFound,
           static_cast<double>(std::count_if(phases.begin(), phases.end(), isOn)) /
             static_cast<double>(std::max<std::size_t>(phases.size(), 1)) };
}
} // namespace itk::optics
