// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPupil_h
#define itkOpticsPupil_h

#include "Core/detail/FftwSquare.h"

#include <vector>

namespace itk::optics
{
/** A round, perhaps obstructed aperture on a square of samples, with its modes. Samples on the rim are partly open.
 * Wavefronts are in radians, on the same square. */
class Pupil
{
public:
  /** The modes are Zernike's in Noll's order from tilt on, made orthonormal over this aperture. */
  Pupil(int side, double diameter, double obstruction, int modes);

  int
  Side() const
  {
    return m_Side;
  }

  const std::vector<float> &
  Amplitudes() const
  {
    return m_Amplitudes;
  }

  /** What a mirror takes off that removes these shares of the amplitudes of the first modes. */
  std::vector<float>
  MirrorFor(const std::vector<float> & wavefront, const std::vector<double> & efficiencies) const;

  /** Leaves the unnormalised transfer function in the first half of `wave`. That and `square` have the samples of an
   * `fft` of that side. */
  void
  Transfer(const std::vector<float> & wavefront,
           const FftwSquare &         fft,
           int                        side,
           std::vector<Complex> &     wave,
           std::vector<float> &       square) const;

private:
  double
  Product(const std::vector<float> & a, const std::vector<float> & b) const;

  int                             m_Side;
  std::vector<float>              m_Amplitudes;
  std::vector<std::vector<float>> m_Modes; ///< with piston first
};
} // namespace itk::optics

#endif
