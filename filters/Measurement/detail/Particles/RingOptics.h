// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsRingOptics_h
#define itkOpticsRingOptics_h

#include "Core/detail/Complex.h"
#include "Measurement/detail/Particles/Fringes.h"

#include <algorithm>
#include <array>

namespace itk::optics
{
/** The wave of a disc depends only on the distance from its axis, and so does its spectrum. This goes between the two,
 * by Hankel's transform. */
class RingOptics
{
public:
  static constexpr int    RingsToPixel = 4;
  static constexpr double WidestSine = 0.8; ///< of the light that counts

  using Profile = std::vector<float>;  ///< by ring
  using Spectrum = std::vector<float>; ///< by frequency

  /** For a wavelength in the medium, and discs up to `farthest` from a sensor with that diagonal. */
  RingOptics(double wavelength, double farthest, double diagonal);

  double
  Wavelength() const
  {
    return m_Wavelength;
  }

  static float
  AreaOf(std::size_t ring)
  {
    return static_cast<float>(2 * Pi) * static_cast<float>(ring) / (RingsToPixel * RingsToPixel);
  }

  /** About the greatest size of an opaque disc's wave on the sensor, up to 1. */
  double
  DepthOfShadow(const Particle & disc) const
  {
    return std::min(Pi * disc.radius * disc.radius / (m_Wavelength * disc.z + 1e-9), 1.0);
  }

  /** How many rings a disc's wave reaches. */
  int
  RingsOf(const Particle & disc) const;

  /** The spectrum of a disc in its own plane, as far as rings and pixels can hold it at depth `z`. */
  Spectrum
  Disc(double radius, double z) const;

  /** The real and the imaginary part of the transfer function to that depth. */
  std::array<Spectrum, 2>
  Transfer(double z) const;

  /** The real and the imaginary part of the spectrum of a disc's wave on the sensor. */
  std::array<Spectrum, 2>
  Wave(const Particle & disc) const;

  /** The same parts of the wave itself, in the first rings. */
  std::array<Profile, 2>
  WaveInRings(const Particle & disc, int rings) const;

  /** How much each frequency counts in a fit: the area of its ring, but less for the low ones of a disc whose shadow is
   * deep. There the square of its wave is as large as the wave. */
  Spectrum
  Weights(const Particle & disc) const;

  /** From the sum of the image over each ring. */
  Spectrum
  SpectrumOf(const Profile & sums) const;

  /** The values between which the image is linear. */
  Profile
  ProfileOf(const Spectrum & spectrum, int rings) const;

private:
  double
  Frequency(std::size_t number) const
  {
    return (static_cast<double>(number) + 0.5) * m_Step;
  }

  /** The highest frequency from that depth. */
  double
  Band(double z) const;

  double              m_Wavelength;
  double              m_Reach; ///< of the outermost ring
  double              m_Step;
  Spectrum            m_Areas;       ///< of each frequency's ring
  std::vector<double> m_Turns;       ///< of each frequency's phase, for each unit of depth
  std::vector<float>  m_ByRing;      ///< Bessel's J0
  std::vector<float>  m_ByFrequency; ///< the same, with the weights of the way back
};
} // namespace itk::optics

#endif
