// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCufftConvolution_h
#define itkOpticsCufftConvolution_h

#include "Camera/detail/Convolution.h"
#include "Core/Fft/CufftLines.h"
#include "Core/detail/PlanCache.h"

namespace itk::optics::cuda
{
/** Convolves through cuFFT, a few bands at a time, at any size. */
class CufftConvolution
{
public:
  explicit CufftConvolution(Context & context)
    : m_Context(context)
  {}

  std::size_t
  WorkBytes(const Convolution & convolution);

  void
  Run(const Convolution & convolution, void * work);

private:
  struct Layout;

  Context &                                 m_Context;
  PlanCache<CufftLines::Layout, CufftLines> m_Plans;
};
} // namespace itk::optics::cuda

#endif
