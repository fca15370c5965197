// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsBackground_h
#define itkOpticsBackground_h

#include "Phase/detail/PhaseInput.h"

namespace itk::optics
{
/** Fits a polynomial to the background of an image, and subtracts it. */
class BackgroundFitter
{
public:
  /** Fits to what `mask` selects. Without one, it fits to all pixels or, with `findsBackground`, to those that agree.
   * Returns how many that were. */
  std::size_t
  Run(DataManager & data, const Lattice & lattice, int order, InputPort * mask, bool findsBackground);

private:
  std::vector<Sample>
  SampleValidPixels(DataManager & data, PhaseKernels & kernels, const Lattice & lattice);

  KernelCache<PhaseKernels> m_Kernels;
  Buffer                    m_Moments;
  Buffer                    m_Samples;
  int                       m_SampleCapacity{};
};
} // namespace itk::optics

#endif
