// SPDX-License-Identifier: Apache-2.0
#include "Camera/detail/ZernikeWavefront.h"

#include "Core/detail/Checks.h"
#include "Core/detail/Zernike.h"

#include <algorithm>
#include <array>

namespace itk::optics
{
namespace
{
double
Binomial(int n, int k)
{
  double product = 1;
  for (int i = 1; i <= k; ++i)
  {
    product = product * (n - k + i) / i;
  }
  return product;
}

/** The radial part is a sum of powers of x^2 + y^2, and the rest the real or the imaginary part of (x + iy)^m. */
void
AddZernike(PlanePolynomial & sum, const Zernike & zernike, double rms)
{
  const int    n = zernike.order;
  const int    m = std::abs(zernike.azimuth);
  const int    half = (n - m) / 2;
  const double scale = rms * std::sqrt((m == 0 ? 1 : 2) * (n + 1.0));
  for (int k = 0; k <= half; ++k)
  {
    const double radial = (k % 2 == 0 ? scale : -scale) * Binomial(n - k, k) * Binomial(n - 2 * k, half - k);
    for (int ofY = 0; ofY <= half - k; ++ofY)
    {
      for (int ofI = zernike.azimuth < 0 ? 1 : 0; ofI <= m; ofI += 2)
      {
        sum.Term(2 * (half - k - ofY) + m - ofI, 2 * ofY + ofI) +=
          (ofI / 2 % 2 == 0 ? radial : -radial) * Binomial(half - k, ofY) * Binomial(m, ofI);
      }
    }
  }
}
} // namespace

double
PlanePolynomial::operator()(double x, double y) const
{
  double sum = 0;
  for (int j = m_Order; j >= 0; --j)
  {
    double row = 0;
    for (int i = m_Order - j; i >= 0; --i)
    {
      row = row * x + Term(i, j);
    }
    sum = sum * y + row;
  }
  return sum;
}

PlanePolynomial
PlanePolynomial::Derivative(int axis) const
{
  PlanePolynomial derivative(std::max(m_Order - 1, 0));
  for (int j = 0; j < m_Order; ++j)
  {
    for (int i = 0; i + j < m_Order; ++i)
    {
      derivative.Term(i, j) = axis == 0 ? (i + 1) * Term(i + 1, j) : (j + 1) * Term(i, j + 1);
    }
  }
  return derivative;
}

PlanePolynomial
PlanePolynomial::AngularDerivative() const
{
  PlanePolynomial derivative(m_Order);
  for (int j = 0; j < m_Order; ++j)
  {
    for (int i = 0; i + j < m_Order; ++i)
    {
      derivative.Term(i + 1, j) += (j + 1) * Term(i, j + 1);
      derivative.Term(i, j + 1) -= (i + 1) * Term(i + 1, j);
    }
  }
  return derivative;
}

ZernikeWavefront::ZernikeWavefront(const std::vector<double> & osa, const std::vector<double> & noll)
{
  if (std::max(osa.size(), noll.size()) > MostTerms)
  {
    throw Error(Text("there are more than ", MostTerms, " Zernike coefficients, which end with order ", HighestOrder));
  }
  std::vector<std::pair<Zernike, double>> terms;
  int                                     order = 0;
  for (const std::vector<double> * list : { &osa, &noll })
  {
    for (int at = 0; at < static_cast<int>(list->size()); ++at)
    {
      RequireWithin("a Zernike coefficient, in mm,", (*list)[at], -1, 1);
      if (at > 0 && (*list)[at] != 0) // piston does not show in an image
      {
        const Zernike zernike = list == &osa ? Zernike::Osa(at) : Zernike::Noll(at + 1);
        terms.emplace_back(zernike, (*list)[at]);
        order = std::max(order, zernike.order);
        m_Slopes.azimuth = std::max(m_Slopes.azimuth, std::abs(zernike.azimuth));
      }
    }
  }
  PlanePolynomial::operator=(PlanePolynomial(order));
  for (const auto & [zernike, rms] : terms)
  {
    AddZernike(*this, zernike, rms);
  }
  if (order > 0)
  {
    Survey();
  }
}

void
ZernikeWavefront::Survey()
{
  const PlanePolynomial twist = AngularDerivative();
  const std::array      gradient{ Derivative(0), Derivative(1) };
  const std::array      twistGradient{ twist.Derivative(0), twist.Derivative(1) };
  const std::array      bends{ gradient[0].Derivative(0), gradient[0].Derivative(1), gradient[1].Derivative(1) };
  const int             rings = 2 * Order() + 4;
  const int             spokes = 4 * m_Slopes.azimuth + 1;
  std::array<double, 3> fourthPowers{};
  for (int ring = 1; ring <= rings; ++ring)
  {
    // The rings crowd towards the rim, where these polynomials are steepest.
    const auto   radiusAt = [&](double place) { return std::sin(Pi / 2 * std::min(place / rings, 1.0)); };
    const double share = (std::pow(radiusAt(ring + 0.5), 2) - std::pow(radiusAt(ring - 0.5), 2)) / spokes;
    for (int spoke = 0; spoke < spokes; ++spoke)
    {
      const double x = radiusAt(ring) * std::cos(2 * Pi * spoke / spokes);
      const double y = radiusAt(ring) * std::sin(2 * Pi * spoke / spokes);
      const double slope = std::hypot(gradient[0](x, y), gradient[1](x, y));
      const double alongX = bends[0](x, y);
      const double alongY = bends[2](x, y);
      const double bend = std::abs(alongX + alongY) / 2 + std::hypot((alongX - alongY) / 2, bends[1](x, y));
      m_Slopes.greatest = std::max(m_Slopes.greatest, slope);
      m_Slopes.greatestBend = std::max(m_Slopes.greatestBend, bend);
      fourthPowers[0] += share * std::pow(slope, 4);
      fourthPowers[1] += share * std::pow(twist(x, y), 4);
      fourthPowers[2] += share * std::pow(std::hypot(twistGradient[0](x, y), twistGradient[1](x, y)), 4);
    }
  }
  m_Slopes.typical = std::pow(fourthPowers[0], 0.25);
  if (m_Slopes.azimuth > 0) // or else they are rounding errors
  {
    m_Slopes.typicalTwist = std::pow(fourthPowers[1], 0.25);
    m_Slopes.typicalTwistSlope = std::pow(fourthPowers[2], 0.25);
  }
}
} // namespace itk::optics
