// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCudaIslands_h
#define itkOpticsCudaIslands_h

#include "Core/CudaContext.h"
#include "Phase/detail/PhaseKernels.h"

/** The GPU's side of PhaseKernels::Integrate, IntegrateRows and SumOverIslands. */
namespace itk::optics::cuda
{
void
IntegrateOnGpu(Context &       context,
               const Lattice & lattice,
               const float *   phase,
               Link *          forest,
               int *           label,
               float *         cycles);

void
IntegrateRowsOnGpu(Context & context, const Lattice & lattice, const float * phase, float * cycles);

void
SumOverIslandsOnGpu(Context &                        context,
                    const Lattice &                  lattice,
                    const PhaseKernels::IslandTerm & term,
                    const int *                      label,
                    IslandSum *                      sums);
} // namespace itk::optics::cuda

#endif
