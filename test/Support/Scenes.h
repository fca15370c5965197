// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsScenes_h
#define itkOpticsScenes_h

#include "itkOpticsUnits.h"
#include "itkRayTraceLens.h"

#include <functional>
#include <numeric>

/** Spectral images and lenses from formulas. */
namespace itk::optics::test
{
using Bands = Image<float, 3>;
using Values = std::vector<double>;

constexpr double Degree = Pi / 180;
constexpr double nm = OpticsUnits::nm;
constexpr double um = OpticsUnits::um;

/** `count` evenly spaced values. */
Values
Spaced(double first, double last, int count);

/** With the wavelengths, given in nanometres, in its metadata. */
Bands::Pointer
DrawBands(int                                                   width,
          int                                                   height,
          const Values &                                        nanometres,
          const std::function<double(int x, int y, int band)> & formula);

/** Between 0 and 1e15. */
Bands::Pointer
DrawNoise(int width, int height, const Values & nanometres, int seed = 1);

/** Single pixels, `step` apart, of which one is the last. */
Bands::Pointer
DrawPoints(int width, int height, const Values & nanometres, int step);

Values
PixelsOf(const Bands & image);

inline double
Sum(const Values & values)
{
  return std::accumulate(values.begin(), values.end(), 0.0);
}

template <typename TFilter>
const Bands &
Updated(const SmartPointer<TFilter> & filter)
{
  filter->UpdateLargestPossibleRegion();
  return *filter->GetOutput();
}

/** The L2 norm of the difference over that of `truth`; infinite if the sizes differ. */
double
RelativeError(const Bands & image, const Values & truth);

/** That error, and the PSNR for the greatest value of `truth`. */
std::string
DescribeError(const Bands & image, const Values & truth);

struct Spot
{
  double light;
  double x;
  double y;
};

/** The sum and the centroid of the pixels up to `radius` from (x, y) along each axis. */
Spot
SpotAt(const Bands & image, int x, int y, int band, int radius);

/** A PSF's value at (x, y), in millimetres, for a fraction of the field and a wavelength. */
using PsfFormula = std::function<double(double x, double y, double field, double wavelength)>;

/** A core with rings, which grows a tail to the right, and a little downward, off the axis. */
double
Coma(double x, double y, double field, double wavelength);

/** An f/4 lens of 2 mm without distortion, with PSFs of `side` samples of 0.25 um centred on their middle. */
RayTraceLens::Pointer
MakeLens(const Values & heights, const Values & nanometres, int side, const PsfFormula & formula);
} // namespace itk::optics::test

#endif
