// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsZernike_h
#define itkOpticsZernike_h

#include "Core/detail/Complex.h"

#include <cmath>

namespace itk::optics
{
/** A Zernike polynomial over the unit disc, with a mean square of 1. */
struct Zernike
{
  int order;
  int azimuth; ///< negative for the sine

  /** R. J. Noll's numbering (J. Opt. Soc. Am. 66, 207, 1976), in which 1 is piston, 2 and 3 are tilt, and 4 is focus.
   */
  static Zernike
  Noll(int number)
  {
    const auto order = static_cast<int>((std::sqrt(8.0 * number - 7) - 1) / 2);
    const int  place = number - order * (order + 1) / 2 - 1;
    const int  azimuth = place + (place + order) % 2;
    return { order, number % 2 == 0 ? azimuth : -azimuth };
  }

  /** The numbering of OSA and ANSI Z80.28, in which 0 is piston, 1 and 2 are tilt, and 4 is focus. */
  static Zernike
  Osa(int number)
  {
    const auto order = static_cast<int>((std::sqrt(8.0 * number + 1) - 1) / 2);
    return { order, 2 * number - order * (order + 2) };
  }

  double
  operator()(double x, double y) const
  {
    // Jacobi's recurrence, since the explicit sum cancels itself at high orders.
    const int    m = std::abs(azimuth);
    const double square = x * x + y * y;
    const double t = 2 * square - 1;
    double       before = 0;
    double       radial = 1;
    for (int k = 1; 2 * k + m <= order; ++k)
    {
      const double n = 2 * k + m;
      const double next = k == 1
                            ? (n * t - m) / 2
                            : ((n - 1) * (n * (n - 2) * t - m * m) * radial - 2 * (k - 1) * (k + m - 1) * n * before) /
                                (2 * k * (k + m) * (n - 2));
      before = radial;
      radial = next;
    }
    const double angle = m * std::atan2(y, x);
    return std::sqrt((m == 0 ? 1 : 2) * (order + 1.0) * std::pow(square, m)) * radial *
           (azimuth < 0 ? std::sin(angle) : std::cos(angle));
  }
};
} // namespace itk::optics

#endif
