// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPhaseScreen_h
#define itkOpticsPhaseScreen_h

#include "Core/detail/FftwSquare.h"

#include <cstdint>
#include <vector>

namespace itk::optics
{
/** Draws squares of phase with Kolmogorov's structure function, 6.88 r^(5/3) for r in samples and r0 = 1.
 *
 * An FFT makes the short waves. The long ones, which its grid has too few of, are summed one by one at random
 * frequencies, octave by octave, and those longer still are a tilt. */
class PhaseScreen
{
public:
  PhaseScreen(int side, std::mutex & plannerLock);

  int
  Side() const
  {
    return m_Side;
  }

  /** Row by row, in radians. Any number of threads may draw. */
  std::vector<float>
  Draw(std::uint64_t seed) const;

private:
  int                m_Side;
  int                m_GridSide;
  FftwSquare         m_Fft;
  std::vector<float> m_Amplitudes;
};
} // namespace itk::optics

#endif
