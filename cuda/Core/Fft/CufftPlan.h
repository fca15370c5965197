// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCufftPlan_h
#define itkOpticsCufftPlan_h

#include <cufft.h>

#include <functional>

namespace itk::optics::cuda
{
/** Throws OutOfMemory or Error, naming `action`, unless `status` is success. */
void
CheckCufft(cufftResult status, const char * action);

/** Owns a cuFFT handle that allocates no work memory of its own. */
class CufftPlan
{
public:
  /** `make` plans the handle, and gives the bytes of work memory that it needs. */
  explicit CufftPlan(const std::function<cufftResult(cufftHandle, std::size_t *)> & make);
  CufftPlan(const CufftPlan &) = delete;
  CufftPlan &
  operator=(const CufftPlan &) = delete;
  ~CufftPlan();

  std::size_t
  WorkBytes() const
  {
    return m_WorkBytes;
  }

  /** The handle, with the work memory and the stream of its next run. */
  cufftHandle
  With(void * work, cudaStream_t stream) const;

private:
  cufftHandle m_Handle{};
  std::size_t m_WorkBytes{};
};
} // namespace itk::optics::cuda

#endif
