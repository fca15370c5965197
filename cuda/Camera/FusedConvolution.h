// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFusedConvolution_h
#define itkOpticsFusedConvolution_h

#include "Camera/detail/Convolution.h"
#include "Core/CudaContext.h"
#include "Core/detail/PlanCache.h"

namespace itk::optics::cuda
{
/** Convolves all bands in three kernels: pairs of rows forward; columns forward, times the OTF, and back; pairs of rows
 * back. Irradiance, padding and cropping are part of their loads and stores, and the padding's rows are never stored.
 */
class FusedConvolution
{
public:
  explicit FusedConvolution(Context & context);
  FusedConvolution(const FusedConvolution &) = delete;
  FusedConvolution &
  operator=(const FusedConvolution &) = delete;
  ~FusedConvolution();

  /** Whether the lengths have no prime factor above 5, and fit in shared memory. */
  bool
  Takes(const Convolution & convolution) const;

  static std::size_t
  WorkBytes(const Convolution & convolution);

  void
  Run(const Convolution & convolution, void * work);

private:
  struct Axis;

  Context &                           m_Context;
  std::array<PlanCache<int, Axis>, 2> m_Axes;
};
} // namespace itk::optics::cuda

#endif
