// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsZernikeWavefront_h
#define itkOpticsZernikeWavefront_h

#include <vector>

namespace itk::optics
{
/** A polynomial in x and y. */
class PlanePolynomial
{
public:
  explicit PlanePolynomial(int order = 0)
    : m_Order(order)
    , m_Terms(static_cast<std::size_t>(order + 1) * (order + 1))
  {}

  int
  Order() const
  {
    return m_Order;
  }

  /** The coefficient of x^i y^j. */
  double &
  Term(int i, int j)
  {
    return m_Terms[j * (m_Order + 1) + i];
  }

  double
  Term(int i, int j) const
  {
    return m_Terms[j * (m_Order + 1) + i];
  }

  double
  operator()(double x, double y) const;

  /** Along x for 0, and along y for 1. */
  PlanePolynomial
  Derivative(int axis) const;

  /** By the angle round the origin. */
  PlanePolynomial
  AngularDerivative() const;

  bool
  operator==(const PlanePolynomial & other) const
  {
    return m_Terms == other.m_Terms;
  }

private:
  int                 m_Order;
  std::vector<double> m_Terms;
};

/** A sum of Zernike polynomials over the unit disc, as an optical path. */
class ZernikeWavefront : public PlanePolynomial
{
public:
  static constexpr int HighestOrder = 20;
  static constexpr int MostTerms = (HighestOrder + 1) * (HighestOrder + 2) / 2;

  /** What sets how finely an OTF must be sampled. A typical value is the fourth root of the mean fourth power, on which
   * the error of a cubic depends. */
  struct Slopes
  {
    double greatest;
    double typical;
    double greatestBend;
    double typicalTwist;      ///< of the derivative by angle
    double typicalTwistSlope; ///< of that one's gradient
    int    azimuth;           ///< the highest of the terms; zero if the wavefront is the same all round
  };

  ZernikeWavefront() = default;

  /** The root mean squares of the terms, from OSA's number 0 on and from Noll's number 1 on. The two lists add. */
  ZernikeWavefront(const std::vector<double> & osa, const std::vector<double> & noll);

  const Slopes &
  GetSlopes() const
  {
    return m_Slopes;
  }

private:
  void
  Survey();

  Slopes m_Slopes{};
};
} // namespace itk::optics

#endif
