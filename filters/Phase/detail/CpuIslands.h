// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCpuIslands_h
#define itkOpticsCpuIslands_h

#include "Phase/detail/PhaseKernels.h"

/** The CPU's side of PhaseKernels::Integrate, IntegrateRows and SumOverIslands. */
namespace itk::optics
{
void
IntegrateOnCpu(const Lattice & lattice, const float * phase, Link * forest, int * label, float * cycles);

void
IntegrateRowsOnCpu(const Host & host, const Lattice & lattice, const float * phase, float * cycles);

void
SumOverIslandsOnCpu(const Host &                     host,
                    const Lattice &                  lattice,
                    const PhaseKernels::IslandTerm & term,
                    const int *                      label,
                    IslandSum *                      sums);
} // namespace itk::optics

#endif
