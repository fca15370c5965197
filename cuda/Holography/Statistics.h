// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsStatistics_h
#define itkOpticsStatistics_h

#include "Core/CudaContext.h"
#include "Holography/detail/Formulas.h"

/** The two reductions of HolographyKernels. Both give the same result in every run. */
namespace itk::optics::cuda
{
void
Mean(Context & context, const Plane & source, Complex * mean, void * work);

void
FindRange(Context & context, const RangeSample & sample, IntensityRange * range, void * work);
} // namespace itk::optics::cuda

#endif
