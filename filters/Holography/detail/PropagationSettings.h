// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPropagationSettings_h
#define itkOpticsPropagationSettings_h

#include "itkHolographyEnums.h"

#include <array>
#include <cstddef>
#include <limits>
#include <string>

namespace itk::optics
{
/** A physical parameter that the user has not set. */
constexpr double Unset = std::numeric_limits<double>::quiet_NaN();

/** The light and how far it travels, in millimetres. */
struct LightPath
{
  double wavelength{ Unset }; ///< in vacuum
  double refractiveIndex{ 1 };
  double distance{ Unset };

  double
  WavelengthInMedium() const
  {
    return wavelength / refractiveIndex;
  }

  /** Throws an Error that names a missing or absurd value. */
  void
  Validate() const;
};

/** One axis of a hologram. The optical axis goes through sample size / 2. */
struct HologramAxis
{
  int    size{};
  double pitch{};
  int    apertureStart{};
  int    apertureSize{};

  /** Narrows the arguments, or throws an Error. An aperture size of zero stands for the whole axis. */
  static HologramAxis
  Checked(char name, std::size_t size, double pitch, long apertureStart, std::size_t apertureSize);
};

struct PropagationSettings
{
  using Method = HolographyEnums::Method;

  LightPath                   light;
  std::array<HologramAxis, 2> axes;
  Method                      method{ Method::AngularSpectrum };
  double                      padding{};
  bool                        padWithMean{};
  bool                        removeMean{};
  bool                        bandLimit{};
  bool                        constantPhase{};
  std::size_t                 memoryLimit{};
  double                      bandwidth{ 0.5 }; ///< the highest frequency in the input, in cycles a pixel
  double                      sourceDistance{}; ///< of a point source behind the input plane; zero for a plane wave

  void
  Validate() const;

  /** How much larger a point source shows the output plane in the input plane. */
  double
  Magnification() const
  {
    return sourceDistance > 0 ? sourceDistance / (sourceDistance + light.distance) : 1;
  }

  /** The propagation of a plane wave that gives the same samples, by the Fresnel scaling theorem. */
  PropagationSettings
  AsPlaneWave() const;

  /** The length of the FFT along an axis. */
  int
  Length(int axis) const;

  /** The position of the hologram's first sample in a line of that length. */
  int
  Margin(int axis) const
  {
    return Length(axis) / 2 - axes[axis].size / 2;
  }

  int
  OutputSize(int axis) const
  {
    return method == Method::Direct ? Length(axis) : axes[axis].size;
  }

  double
  OutputPitch(int axis) const;

  /** The least and the greatest |distance| at which the method's chirp is sampled finely enough. */
  std::array<double, 2>
  ValidDistances() const;

  /** Empty if the distance is valid. The text holds the range but not the distance, so it is the same along a sweep. */
  std::string
  SamplingWarning() const;
};
} // namespace itk::optics

#endif
