// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsWavefrontFitter_h
#define itkOpticsWavefrontFitter_h

#include "Holography/detail/FieldEngine.h"

namespace itk::optics
{
/** Fits a polynomial to the wrapped phase of a field's background, and takes it off. */
class WavefrontFitter
{
public:
  struct Findings
  {
    bool   isFound{};
    double share{}; ///< of the lit area that lies on the polynomial
  };

  /** Finds nothing, and copies the field, if no third of it has such a phase. */
  Findings
  Run(DataManager & data, unsigned int order);

private:
  std::vector<WavefrontCell>
  SumCells(const Complex * field, const Wavefront & wavefront, const std::array<int, 2> & count);

  FieldEngine m_Engine;
  WorkBuffer  m_Cells;
};
} // namespace itk::optics

#endif
