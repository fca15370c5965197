// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsApertureMacro_h
#define itkOpticsApertureMacro_h

/** Declares a telescope's optics as settings of an OpticsSeriesFilter. Zero leaves one unset. */
#define itkOpticsApertureMacro()                                                                                       \
  /** The aperture, the wavelength, and the angle of a pixel on the sky. Required, unless CutoffFrequency is set. */   \
  itkOpticsSettingMacro(Diameter, double, 0);                                                                          \
  itkOpticsSettingMacro(Wavelength, double, 0);                                                                        \
  itkOpticsSettingMacro(PixelScale, double, 0);                                                                        \
  /** In place of those three: Diameter x PixelScale / Wavelength, in cycles a pixel. */                               \
  itkOpticsSettingMacro(CutoffFrequency, double, 0);                                                                   \
  /** The central obstruction's diameter, as a share of the aperture's. */                                             \
  itkOpticsSettingMacro(Obstruction, double, 0)

#endif
