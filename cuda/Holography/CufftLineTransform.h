// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCufftLineTransform_h
#define itkOpticsCufftLineTransform_h

#include "Core/Fft/CufftLines.h"
#include "Core/detail/PlanCache.h"
#include "Holography/detail/LinePass.h"

namespace itk::optics::cuda
{
/** Runs a LinePass of any length and pixel type: cuFFT, with a pointwise kernel wherever a step calls for one.
 * Columns are turned into rows on the way in and back on the way out, since cuFFT's strided batches are up to four
 * times slower at lengths with several prime factors. */
class CufftLineTransform
{
public:
  explicit CufftLineTransform(Context & context)
    : m_Context(context)
  {}

  std::size_t
  WorkBytes(const LinePass & pass);

  void
  Run(const LinePass & pass, void * work);

private:
  const CufftLines &
  PlanFor(const Plane & lines);

  Context &                                 m_Context;
  PlanCache<CufftLines::Layout, CufftLines> m_Plans;
};
} // namespace itk::optics::cuda

#endif
