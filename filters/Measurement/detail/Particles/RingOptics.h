// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsRingOptics_h
#define itkOpticsRingOptics_h

#include "Measurement/detail/Particles/Fringes.h"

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

  /** The area of each frequency's ring, with which sums over a spectrum are those over the image. */
  const Spectrum &
  Areas() const
  {
    return m_Areas;
  }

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
  Spectrum            m_Areas;
  std::vector<double> m_Turns;       ///< of each frequency's phase, for each unit of depth
  std::vector<float>  m_ByRing;      ///< Bessel's J0
  std::vector<float>  m_ByFrequency; ///< the same, with the weights of the way back
};
} // namespace itk::optics

#endif
