// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCufftLines_h
#define itkOpticsCufftLines_h

#include "Core/CudaContext.h"
#include "Core/Fft/CufftPlan.h"
#include "Core/detail/Plane.h"

namespace itk::optics::cuda
{
/** A cuFFT plan for all rows of a complex plane. The caller brings the work memory. */
class CufftLines
{
public:
  struct Layout
  {
    int            length;
    int            lines;
    std::ptrdiff_t stride; ///< of the plane

    bool
    operator==(const Layout & other) const
    {
      return length == other.length && lines == other.lines && stride == other.stride;
    }
  };

  explicit CufftLines(const Layout & layout);

  std::size_t
  WorkBytes() const
  {
    return m_Plan.WorkBytes();
  }

  /** `direction` is CUFFT_FORWARD or CUFFT_INVERSE. `from` may be `to`; if it is not, it is left as it is. */
  void
  Run(void * from, void * to, int direction, void * work, cudaStream_t stream) const;

private:
  CufftPlan m_Plan;
};
} // namespace itk::optics::cuda

#endif
