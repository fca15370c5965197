// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPolynomialFit_h
#define itkOpticsPolynomialFit_h

#include "Phase/detail/BackgroundSteps.h"

#include <algorithm>
#include <vector>

namespace itk::optics
{
/** A least-squares polynomial, from the moments of the pixels that it is given. */
class PolynomialFit
{
public:
  PolynomialFit(const Lattice & lattice, int order);

  void
  Add(int x, int z, const ColumnMoments & column);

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
  using Powers = std::array<int, 3>;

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

/** A polynomial, and the distance from it within which a pixel is background. */
struct Consensus
{
  Polynomial polynomial;
  double     reach;
};

/** At most `count` of the samples, spread over all of them. */
std::vector<Sample>
Thinned(const std::vector<Sample> & samples, std::size_t count);

/** Finds polynomials that a third of the samples fit closely, by least trimmed squares from many starts. It takes the
 * one that most samples fit as closely as that, and then all samples within 2.5 standard deviations of it. */
Consensus
FindConsensus(const Lattice & lattice, int order, const std::vector<Sample> & samples);
} // namespace itk::optics

#endif
