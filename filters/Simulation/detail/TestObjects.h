// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTestObjects_h
#define itkOpticsTestObjects_h

#include <complex>

/** The objects of the simulations. Unless it says otherwise, positions are fractions of the field's width and height
 * from its centre. */
namespace itk::optics
{
/** The transmission of opaque bar groups and discs on a clear plate. */
double
BarTarget(double x, double y);

/** The thickness, from 0 to 1, of a few round cells. The thickest is at the centre. */
double
Cells(double x, double y);

/** The reflected amplitude of a die seen from a corner, in the upper right quarter, clear of the zero order. */
double
Die(double x, double y);

/** The thickness of eight cells within a shell, with x, y and the result in units of the shell's radius. */
double
Embryo(double x, double y);

/** The brightness of solar granules, dark lanes and a few bright points, with x and y in units of a granule. */
double
Granulation(double x, double y);

/** The share of the quiet Sun's light at a distance in granules from the middle of a small spot: 0.2 in its umbra, up
 * to 1.25, and 0.75 in its penumbra, up to 2.5. */
double
SunspotShade(double distance);
} // namespace itk::optics

#endif
