// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPhaseSurvey_h
#define itkOpticsPhaseSurvey_h

#include "Phase/detail/PhaseInput.h"

namespace itk::optics
{
/** Among some loops on the host, within slices of that height. The period of real values is taken to be their range. */
double
ShareOfResidues(const Plane & phase, int height);

/** Maps of a wrapped phase that say where unwrapping is in doubt. */
class PhaseSurvey
{
public:
  /** Returns the number of residues. */
  std::size_t
  WriteResidues(DataManager & data, const PhaseInput & input);

  void
  WriteQualityWeights(DataManager & data, const PhaseInput & input);

private:
  PhaseKernels &
  Load(DataManager & data, const PhaseInput & input);

  KernelCache<PhaseKernels> m_Kernels;
  Buffer                    m_Memory;
  float *                   m_Phase{};
  Totals *                  m_Totals{};
};
} // namespace itk::optics

#endif
