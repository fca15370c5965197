// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPolynomialFit_h
#define itkOpticsPolynomialFit_h

#include "Phase/detail/BackgroundSteps.h"

#include <algorithm>
#include <vector>

namespace itk::optics
{
/** Of x, y and z. */
using Powers = std::array<int, 3>;

/** Those of a Polynomial, in the reverse of its order, which puts lower powers first. */
std::vector<Powers>
TermsOf(const Lattice & lattice, int order);

/** The same by rising degree, so that those of a lower order come first. */
std::vector<Powers>
TermsByDegree(const Lattice & lattice, int order);

/** Each row ends in its right side. It eliminates in the given order, and leaves an unknown at zero whose pivot has
 * fallen to `precision` of its first value. */
std::vector<double>
SolveNormalEquations(std::vector<std::vector<double>> rows, double precision = 1e-11);

/** A least-squares polynomial, from the moments of the pixels that it is given. */
class PolynomialFit
{
public:
  PolynomialFit(const Lattice & lattice, int order);

  /** Of sums that are weighted by x^a z^c already. */
  void
  AddPowers(int a, int c, const ColumnMoments & sums);

  std::size_t
  Count() const
  {
    return static_cast<std::size_t>(m_OfOne[0]);
  }

  /** Terms that the pixels cannot tell from lower ones are left at zero. */
  Polynomial
  Solve() const;

private:
  std::size_t
  Index(const Powers & powers) const
  {
    return (powers[2] * m_Side + powers[1]) * m_Side + powers[0];
  }

  Polynomial          m_Shape;
  std::size_t         m_Side;
  std::vector<double> m_OfOne;
  std::vector<double> m_OfValue;
};

} // namespace itk::optics

#endif
