// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCpuBispectrum_h
#define itkOpticsCpuBispectrum_h

#include "Core/detail/Host.h"
#include "Speckle/detail/Tiles.h"

#include <vector>

namespace itk::optics
{
/** The bispectrum in vector registers: lanes go along x, and a loop keeps the sums of a column of shifts. */
class CpuBispectrum
{
public:
  /** The floats in this processor's widest registers with fused multiply-add: 16, 8, or else 4. */
  static int
  WidestLanes();

  explicit CpuBispectrum(int lanes = WidestLanes())
    : m_Lanes(lanes)
  {}

  void
  Sum(const Host & host, const BispectrumSum & sum);

private:
  int                             m_Lanes;
  std::vector<std::vector<float>> m_Scratch; ///< for each worker
};
} // namespace itk::optics

#endif
