// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTelescopeMacro_h
#define itkOpticsTelescopeMacro_h

/** Declares the parameters of an optics::Telescope that is stored in `member`, with declare(name, type, field):
 * - Diameter, Wavelength (both in millimetres) and PixelScale (radians), or in their place CutoffFrequency, which is
 *   Diameter x PixelScale / Wavelength cycles a pixel;
 * - Obstruction, the central one's diameter as a share of the aperture's;
 * - FriedParameter (r0, in millimetres), or in its place SeeingRatio, which is D/r0. */
#define itkOpticsTelescopeMacro(declare, member)                                                                       \
  declare(Diameter, double, (member).diameter);                                                                        \
  declare(Wavelength, double, (member).wavelength);                                                                    \
  declare(PixelScale, double, (member).pixelScale);                                                                    \
  declare(CutoffFrequency, double, (member).cutoff);                                                                   \
  declare(Obstruction, double, (member).obstruction);                                                                  \
  declare(FriedParameter, double, (member).friedParameter);                                                            \
  declare(SeeingRatio, double, (member).seeingRatio)

#endif
