// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCufftLines_h
#define itkOpticsCufftLines_h

#include "Core/CudaContext.h"
#include "Core/detail/Plane.h"

#include <cufft.h>

#include <functional>

namespace itk::optics::cuda
{
/** Throws OutOfMemory or Error, naming `action`, unless `status` is success. */
void
CheckCufft(cufftResult status, const char * action);

/** A handle that `make` has planned, and that allocates no work memory of its own. */
cufftHandle
MakeCufftPlan(const std::function<cufftResult(cufftHandle)> & make);

/** Gives a plan the stream and the work memory, if it needs any, of its next run. */
void
LendToCufft(cufftHandle plan, void * work, cudaStream_t stream);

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
  CufftLines(const CufftLines &) = delete;
  CufftLines &
  operator=(const CufftLines &) = delete;
  ~CufftLines();

  std::size_t
  WorkBytes() const
  {
    return m_WorkBytes;
  }

  /** `direction` is CUFFT_FORWARD or CUFFT_INVERSE. `from` may be `to`; if it is not, it is left as it is. */
  void
  Run(void * from, void * to, int direction, void * work, cudaStream_t stream) const;

private:
  cufftHandle m_Plan{};
  std::size_t m_WorkBytes{};
};
} // namespace itk::optics::cuda

#endif
