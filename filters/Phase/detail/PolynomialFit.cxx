// SPDX-License-Identifier: Apache-2.0
#include "Phase/detail/PolynomialFit.h"

#include <numeric>
#include <set>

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

  /** Makes each distance measure(x, y, z, residual), in coordinates from -1 to 1. */
  template <typename TMeasure>
  void
  Measure(const TMeasure & measure)
  {
    std::transform(m_Points.begin(), m_Points.end(), m_Distances.begin(), [&](const Point & point) {
      const auto along = [&](int axis) { return m_Polynomial.Coordinate(axis, point.position[axis]); };
      return measure(along(0), along(1), along(2), point.value - m_Polynomial(point.position));
    });
  }

  void
  Adopt(const Polynomial & polynomial)
  {
    m_Polynomial = polynomial;
    Measure([](double, double, double, double residual) { return std::abs(residual); });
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
    Adopt(fit.Solve());
  }

  /** The distance within which a share of the samples lies. */
  double
  Quantile(double share) const
  {
    std::vector<double> sorted = m_Distances;
    const auto          nth = sorted.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(sorted.size()));
    std::nth_element(sorted.begin(), nth, sorted.end());
    return *nth;
  }

  std::ptrdiff_t
  CountWithin(double reach) const
  {
    return std::count_if(m_Distances.begin(), m_Distances.end(), [&](double distance) { return distance <= reach; });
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

constexpr double Third = 1.0 / 3;

/** Fits that least trimmed squares reaches from the border, from below and above all objects, and from each side. */
std::vector<Trimmer>
Candidates(const Trimmer & samples, int order)
{
  // A polynomial of high order could bend into an object, so it starts from what one of second order has selected.
  const int            firstOrder = std::min(order, 2);
  std::vector<Trimmer> candidates;
  const auto           startFrom = [&](const auto & measure) {
    candidates.push_back(samples);
    candidates.back().Measure(measure);
    candidates.back().Fit(std::min(order, 1), candidates.back().Quantile(Third));
  };
  startFrom([](double x, double y, double z, double) { return -std::max({ std::abs(x), std::abs(y), std::abs(z) }); });
  for (const double sign : { 1, -1 })
  {
    for (const int envelopeOrder : std::set{ std::min(order, 1), firstOrder, order })
    {
      Trimmer & envelope = candidates.emplace_back(samples);
      envelope.Fit(envelopeOrder, INFINITY);
      for (const double share : { 0.7, 0.55, 0.45, Third, Third })
      {
        envelope.Measure([&](double, double, double, double residual) { return sign * residual; });
        envelope.Fit(envelopeOrder, envelope.Quantile(share));
      }
    }
    startFrom([&](double x, double, double, double) { return sign * x; });
    startFrom([&](double, double y, double, double) { return sign * y; });
  }
  for (Trimmer & candidate : candidates)
  {
    const int startOrder = std::max(firstOrder, candidate.GetPolynomial().order);
    for (int step = 0; step < 6; ++step)
    {
      candidate.Fit(step < 3 ? startOrder : order, candidate.Quantile(Third));
    }
  }
  return candidates;
}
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

void
PolynomialFit::AddPowers(int a, int c, const ColumnMoments & sums)
{
  for (int b = 0; a + b + c <= 2 * m_Shape.order; ++b)
  {
    m_OfOne[Index({ a, b, c })] += sums.ofOne[b];
    m_OfValue[Index({ a, b, c })] += a + b + c <= m_Shape.order ? sums.ofValue[b] : 0;
  }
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

std::vector<Sample>
Thinned(const std::vector<Sample> & samples, std::size_t count)
{
  if (samples.size() <= count)
  {
    return samples;
  }
  // In the order of the image, and by irregular steps, which no row length shares.
  std::vector<Sample> sorted = samples;
  std::sort(sorted.begin(), sorted.end(), [](const Sample & a, const Sample & b) { return a.at < b.at; });
  std::vector<Sample> thinned;
  const double        step = static_cast<double>(samples.size()) / static_cast<double>(count);
  for (std::size_t i = 0; i < count; ++i)
  {
    const auto place = static_cast<double>(i);
    thinned.push_back(sorted[static_cast<std::size_t>(step * (place + std::fmod(place * 0.6180339887, 1.0)))]);
  }
  return thinned;
}

Consensus
FindConsensus(const Lattice & lattice, int order, const std::vector<Sample> & samples)
{
  const auto terms =
    static_cast<std::size_t>((order + 1) * (order + 2) / 2 * (lattice.Axes() == 3 ? order + 3 : 3) / 3);
  if (samples.size() < 12 * terms)
  {
    return { { lattice, 0, {} }, INFINITY }; // too few for a third of them to say anything
  }
  double rounding = 0;
  for (const Sample & sample : samples)
  {
    rounding = std::max(rounding, 1e-6 * std::abs(sample.value));
  }

  const auto candidates = Candidates(Trimmer(lattice, Thinned(samples, std::max<std::size_t>(512, 24 * terms))), order);
  double     closest = INFINITY;
  for (const Trimmer & candidate : candidates)
  {
    closest = std::min(closest, std::max(candidate.Quantile(Third), rounding));
  }
  const auto best = std::max_element(candidates.begin(), candidates.end(), [&](const Trimmer & a, const Trimmer & b) {
    return a.CountWithin(4 * closest) < b.CountWithin(4 * closest);
  });

  Trimmer all(lattice, samples);
  all.Adopt(best->GetPolynomial());
  double reach = all.Quantile(Third);
  for (int step = 0; step < 10; ++step)
  {
    reach = std::max(2.5 * all.RootMeanSquare(reach), rounding);
    all.Fit(order, reach);
  }
  return { all.GetPolynomial(), reach };
}
} // namespace itk::optics
