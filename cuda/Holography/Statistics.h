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
MeanOfEach(Context & context, const Plane & first, int frames, int frameRows, Complex * means);

void
FindRange(Context & context, const RangeSample & sample, IntensityRange * range, void * work);
} // namespace itk::optics::cuda

#endif
