// SPDX-License-Identifier: Apache-2.0
#include "Phase/detail/PolynomialFit.h"

#include <numeric>

namespace itk::optics
{
std::vector<double>
SolveNormalEquations(std::vector<std::vector<double>> rows, double precision)
{
  const std::size_t   count = rows.size();
  std::vector<double> leastPivot(count);
  for (std::size_t i = 0; i < count; ++i)
  {
    leastPivot[i] = precision * rows[i][i];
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

std::vector<Powers>
TermsOf(const Lattice & lattice, int order)
{
  const Polynomial    shape{ lattice, order, {} };
  std::vector<Powers> terms;
  for (int c = 0; c <= shape.TopPower(2, order); ++c)
  {
    for (int b = 0; b <= shape.TopPower(1, order - c); ++b)
    {
      for (int a = 0; a <= shape.TopPower(0, order - c - b); ++a)
      {
        terms.push_back({ a, b, c });
      }
    }
  }
  return terms;
}

std::vector<Powers>
TermsByDegree(const Lattice & lattice, int order)
{
  std::vector<Powers> terms = TermsOf(lattice, order);
  std::sort(terms.begin(), terms.end(), [](const Powers & a, const Powers & b) {
    return std::pair(a[0] + a[1] + a[2], a) < std::pair(b[0] + b[1] + b[2], b);
  });
  return terms;
}

PolynomialFit::PolynomialFit(const Lattice & lattice, int order)
  : m_Shape{ lattice, order, {} }
  , m_Side(2 * order + 1)
  , m_OfOne(m_Side * m_Side * m_Side)
  , m_OfValue(m_OfOne.size())
{}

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
  const std::vector<Powers>        terms = TermsOf(m_Shape.lattice, m_Shape.order);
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

} // namespace itk::optics
