// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCudaDevice_h
#define itkOpticsCudaDevice_h

#include "Core/CudaQueue.h"
#include "Core/CudaTexture.h"

namespace itk::optics::cuda
{
/** The GPU that was current when it was opened: the first of CUDA_VISIBLE_DEVICES, unless the program chose another. */
class CudaDevice
  : public Device
  , public Context
{
public:
  /** A `turn` of zero or more takes that GPU instead, modulo their number. Throws an Error that says why none can be
   * used. */
  explicit CudaDevice(int turn);

  std::string
  Description() const override;

  bool
  SharesHostMemory() const override
  {
    return false;
  }

  std::size_t
  FreeBytes() const override;

  void *
  Allocate(std::size_t bytes) override;

  void
  Free(void * memory) noexcept override;

  void *
  AllocatePinned(std::size_t bytes) override;

  void
  FreePinned(void * memory) noexcept override;

  std::shared_ptr<Queue>
  ThreadQueue() override
  {
    return OwnQueue();
  }

  std::unique_ptr<TextureLink>
  LinkTexture(unsigned int name) override
  {
    return LinkOpenGlTexture(*this, name);
  }

  int
  Ordinal() const override
  {
    return m_Ordinal;
  }

  const cudaDeviceProp &
  Properties() const override
  {
    return m_Properties;
  }

  cudaStream_t
  Stream() override
  {
    return OwnQueue()->Stream();
  }

private:
  const std::shared_ptr<CudaQueue> &
  OwnQueue() const;

  int            m_Ordinal{};
  cudaDeviceProp m_Properties{};
};
} // namespace itk::optics::cuda

#endif
