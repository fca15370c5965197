// SPDX-License-Identifier: Apache-2.0
#include "Phase/detail/PolynomialFit.h"

#include <numeric>

namespace itk::optics
{
namespace
{
/** Solves symmetric normal equations by elimination in the given order, and skips an unknown without a pivot. */
std::vector<double>
SolveNormalEquations(std::vector<std::vector<double>> rows)
{
  const std::size_t   count = rows.size();
  std::vector<double> leastPivot(count);
  for (std::size_t i = 0; i < count; ++i)
  {
    leastPivot[i] = 1e-11 * rows[i][i];
  }
  for (std::size_t i = 0; i < count; ++i)
  {
    for (std::size_t below = i + 1; below < count && rows[i][i] > leastPivot[i]; ++below)
    {
      const double factor = rows[below][i] / rows[i][i];
      for (std::size_t j = i; j <= count; ++j)
      {
        rows[below][j] -= factor * rows[i][j];
      }
    }
  }
  std::vector<double> unknowns(count);
  for (std::size_t i = count; i-- > 0;)
  {
    if (rows[i][i] > leastPivot[i])
    {
      const double known = std::inner_product(unknowns.begin(), unknowns.end(), rows[i].begin(), 0.0);
      unknowns[i] = (rows[i][count] - known) / rows[i][i];
    }
  }
  return unknowns;
}

/** Samples, and their distances from the last polynomial that was fitted to some of them. */
class Trimmer
{
public:
  Trimmer(const Lattice & lattice, const std::vector<Sample> & samples)
    : m_Polynomial{ lattice, 0, {} }
    , m_Distances(samples.size())
  {
    for (const Sample & sample : samples)
    {
      m_Points.push_back({ PixelAt(lattice, sample.at).position, sample.value });
    }
  }

  /** Makes the distance that from the image's border, as a share of its size. */
  void
  MeasureFromBorder()
  {
    std::transform(m_Points.begin(), m_Points.end(), m_Distances.begin(), [&](const Point & point) {
      const auto outwards = [&](int axis) { return std::abs(m_Polynomial.Coordinate(axis, point.position[axis])); };
      return 1 - std::max({ outwards(0), outwards(1), outwards(2) });
    });
  }

  /** Fits to the samples within `reach`. */
  void
  Fit(int order, double reach)
  {
    PolynomialFit fit(m_Polynomial.lattice, order);
    for (std::size_t i = 0; i < m_Points.size(); ++i)
    {
      if (const auto & [position, value] = m_Points[i]; m_Distances[i] <= reach)
      {
        ColumnMoments moments{};
        SumColumnMoments::Add(moments, m_Polynomial.Coordinate(1, position[1]), value);
        fit.Add(position[0], position[2], moments);
      }
    }
    m_Polynomial = fit.Solve();
    std::transform(m_Points.begin(), m_Points.end(), m_Distances.begin(), [&](const Point & point) {
      return std::abs(point.value - m_Polynomial(point.position));
    });
  }

  /** The distance within which one sample in `parts` lies. */
  double
  Quantile(std::size_t parts) const
  {
    std::vector<double> sorted = m_Distances;
    const auto          nth = sorted.begin() + static_cast<std::ptrdiff_t>(sorted.size() / parts);
    std::nth_element(sorted.begin(), nth, sorted.end());
    return *nth;
  }

  double
  RootMeanSquare(double reach) const
  {
    double squares = 0;
    double count = 0;
    for (const double distance : m_Distances)
    {
      squares += distance <= reach ? distance * distance : 0;
      count += distance <= reach ? 1 : 0;
    }
    return std::sqrt(squares / std::max(count, 1.0));
  }

  const Polynomial &
  GetPolynomial() const
  {
    return m_Polynomial;
  }

private:
  struct Point
  {
    std::array<int, 3> position;
    double             value;
  };

  Polynomial          m_Polynomial;
  std::vector<Point>  m_Points;
  std::vector<double> m_Distances;
};
} // namespace

PolynomialFit::PolynomialFit(const Lattice & lattice, int order)
  : m_Shape{ lattice, order, {} }
  , m_Side(2 * order + 1)
  , m_OfOne(m_Side * m_Side * m_Side)
  , m_OfValue(m_OfOne.size())
{}

void
PolynomialFit::Add(int x, int z, const ColumnMoments & column)
{
  const double alongX = m_Shape.Coordinate(0, x);
  const double alongZ = m_Shape.Coordinate(2, z);
  const auto   spread = [&](const double * inY, int degree, std::vector<double> & moments) {
    double inZ = 1;
    for (int c = 0; c <= (m_Shape.lattice.size[2] > 1 ? degree : 0); ++c, inZ *= alongZ)
    {
      for (int b = 0; b + c <= degree; ++b)
      {
        double term = inZ * inY[b];
        for (int a = 0; a + b + c <= degree; ++a, term *= alongX)
        {
          moments[Index({ a, b, c })] += term;
        }
      }
    }
  };
  spread(column.ofOne.data(), 2 * m_Shape.order, m_OfOne);
  spread(column.ofValue.data(), m_Shape.order, m_OfValue);
}

Polynomial
PolynomialFit::Solve() const
{
  // In the reverse of the polynomial's order, which puts lower powers first.
  std::vector<Powers> terms;
  for (int c = 0; c <= m_Shape.TopPower(2, m_Shape.order); ++c)
  {
    for (int b = 0; b <= m_Shape.TopPower(1, m_Shape.order - c); ++b)
    {
      for (int a = 0; a <= m_Shape.TopPower(0, m_Shape.order - c - b); ++a)
      {
        terms.push_back({ a, b, c });
      }
    }
  }
  std::vector<std::vector<double>> rows;
  for (const Powers & term : terms)
  {
    auto & row = rows.emplace_back();
    for (const Powers & other : terms)
    {
      row.push_back(m_OfOne[Index(term) + Index(other)]);
    }
    row.push_back(m_OfValue[Index(term)]);
  }
  const std::vector<double> coefficients = SolveNormalEquations(std::move(rows));
  Polynomial                polynomial = m_Shape;
  std::copy(coefficients.rbegin(), coefficients.rend(), polynomial.coefficients.begin());
  return polynomial;
}

Consensus
FindConsensus(const Lattice & lattice, int order, const std::vector<Sample> & samples)
{
  constexpr std::size_t leastSamples = 64;
  constexpr std::size_t parts = 3;
  constexpr int         trimmingSteps = 8;
  constexpr int         growingSteps = 10;
  if (samples.size() < leastSamples)
  {
    return { { lattice, 0, {} }, INFINITY };
  }

  // A polynomial of high order could bend into an object, so it starts from what one of second order has selected.
  const int              firstOrder = std::min(order, 2);
  std::array<Trimmer, 2> starts{ Trimmer(lattice, samples), Trimmer(lattice, samples) };
  starts[0].MeasureFromBorder();
  starts[0].Fit(firstOrder, starts[0].Quantile(parts));
  starts[1].Fit(firstOrder, INFINITY);
  for (Trimmer & start : starts)
  {
    for (int step = 0; step < trimmingSteps; ++step)
    {
      start.Fit(step < trimmingSteps / 2 ? firstOrder : order, start.Quantile(parts));
    }
  }
  // An object can be as smooth as its background, so the border has the benefit of the doubt.
  Trimmer & best = starts[0].Quantile(parts) <= 2 * starts[1].Quantile(parts) ? starts[0] : starts[1];

  double rounding = 0;
  for (const Sample & sample : samples)
  {
    rounding = std::max(rounding, 1e-6 * std::abs(sample.value));
  }
  double reach = best.Quantile(parts);
  for (int step = 0; step < growingSteps; ++step)
  {
    reach = std::max(2.5 * best.RootMeanSquare(reach), rounding);
    best.Fit(order, reach);
  }
  return { best.GetPolynomial(), reach };
}
} // namespace itk::optics
