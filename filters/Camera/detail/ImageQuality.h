// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsImageQuality_h
#define itkOpticsImageQuality_h

#include "Camera/detail/LensResponse.h"

namespace itk::optics
{
/** The figures by which a lens is judged. Pairs are along x and along y. What is not known is NaN. */
struct QualityFigures
{
  static constexpr std::array<double, 3> Shares{ 0.5, 0.8, 0.9 };

  std::array<double, 2> mtf50{ NAN, NAN };
  double                strehl{ NAN };
  double                encircled{ NAN };
  std::array<double, 3> radii{ NAN, NAN, NAN }; ///< round the centroid, that hold those shares of the light
};

struct ImageQuality : QualityFigures
{
  std::array<std::vector<double>, 2> mtf;
};

struct QualityQuestion
{
  double pixelWidth; ///< of a sensitive square, which counts in the MTF alone; zero for none
  double radius;     ///< of the encircled energy
};

/** The frequencies rise. */
ImageQuality
MeasureQuality(ResponseSampler &           sampler,
               const LensResponse &        response,
               const std::vector<double> & frequencies,
               const QualityQuestion &     question);

/** The first frequency at which mtf(frequency) falls to a half, as seen in steps up to `highest`; or NaN. */
double
FindMtf50(const std::function<double(double)> & mtf, double step, double highest);
} // namespace itk::optics

#endif
