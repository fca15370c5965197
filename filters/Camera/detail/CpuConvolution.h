// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCpuConvolution_h
#define itkOpticsCpuConvolution_h

#include "Camera/detail/SpectrumMix.h"
#include "Core/detail/FftwLine.h"
#include "Core/detail/Host.h"
#include "Core/detail/PlanCache.h"

namespace itk::optics
{
/** Convolves a band at a time in three passes, each of which keeps a line in cache through all its steps: pairs of
 * rows forward; columns forward, times the OTF, and back; pairs of rows back. */
class CpuConvolution
{
public:
  explicit CpuConvolution(const Host & host)
    : m_Host(host)
  {}

  std::size_t
  WorkBytes(const Convolution & convolution) const;

  void
  Run(const Convolution & convolution, void * work);

  void
  Mix(const SpectrumMix & mix, void * work) const;

private:
  const Host &             m_Host;
  PlanCache<int, FftwLine> m_Plans;
};
} // namespace itk::optics

#endif
