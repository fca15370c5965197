// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTelescopeMacro_h
#define itkOpticsTelescopeMacro_h

/** Declares the parameters of an optics::Telescope that is stored in `member`, with declare(name, type, field). */
#define itkOpticsTelescopeMacro(declare, member)                                                                       \
  /** Of the aperture, in millimetres. Required, unless CutoffFrequency is set. */                                     \
  declare(Diameter, double, (member).diameter);                                                                        \
  /** In millimetres. Required likewise. */                                                                            \
  declare(Wavelength, double, (member).wavelength);                                                                    \
  /** The angle of a pixel on the sky, in radians. Required likewise. */                                               \
  declare(PixelScale, double, (member).pixelScale);                                                                    \
  /** In place of those three: Diameter x PixelScale / Wavelength, in cycles a pixel. */                               \
  declare(CutoffFrequency, double, (member).cutoff);                                                                   \
  /** The central obstruction's diameter, as a share of the aperture's. */                                             \
  declare(Obstruction, double, (member).obstruction);                                                                  \
  /** The seeing as r0, in millimetres. */                                                                             \
  declare(FriedParameter, double, (member).friedParameter);                                                            \
  /** The seeing as D/r0, in place of FriedParameter. */                                                               \
  declare(SeeingRatio, double, (member).seeingRatio)

/** Likewise for an optics::AdaptiveOptics. */
#define itkOpticsCorrectionMacro(declare, member)                                                                      \
  /** How many Zernike modes adaptive optics corrects, in Noll's order from tip and tilt on. */                        \
  declare(CorrectedModes, int, (member).modes);                                                                        \
  /** The share of its amplitude that a mode loses at the lock point: one for all, or one for each. */                 \
  declare(Efficiencies, std::vector<double>, (member).efficiencies);                                                   \
  /** Where the wavefront is sensed: x and y in pixels. The default is the middle. */                                  \
  declare(LockPoint, std::vector<double>, (member).lockPoint)

#endif
