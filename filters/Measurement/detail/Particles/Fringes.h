// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFringes_h
#define itkOpticsFringes_h

#include <complex>
#include <vector>

namespace itk::optics
{
/** A real image. Throughout the search for particles, lengths are in its pixels. */
struct Fringes
{
  int                width{};
  int                height{};
  std::vector<float> values;

  float &
  At(int x, int y)
  {
    return values[static_cast<std::size_t>(y) * width + x];
  }

  float
  At(int x, int y) const
  {
    return values[static_cast<std::size_t>(y) * width + x];
  }

  /** With half as many pixels along each axis, each in the middle of four. */
  Fringes
  Halved() const;

  /** What varies more slowly than over a sixth of the image, as illumination does. */
  Fringes
  Trend() const;

  double
  MeanSquare() const;
};

/** A thin disc in the beam. */
struct Particle
{
  double               x{};
  double               y{};
  double               z{}; ///< in front of the sensor
  double               radius{};
  std::complex<double> contrast; ///< its transmittance less 1, so -1 if it is opaque
};
} // namespace itk::optics

#endif
