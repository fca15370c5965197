// SPDX-License-Identifier: Apache-2.0
#include "IO/Image/PixelMemory.h"

#include "Core/detail/HostDevice.h"

namespace itk::optics::io
{
namespace
{
HostPool * inputPool = nullptr;
} // namespace

std::shared_ptr<void>
LeaseForInput(std::size_t bytes)
{
  return inputPool ? inputPool->Lease(bytes) : HostPool::For(HostDevice())->Lease(bytes);
}

RecycledPixels::RecycledPixels(const std::shared_ptr<Device> & device)
  : m_ForInputs(HostPool::For(device))
  , m_ForResults(HostPool::For(HostDevice()))
{
  m_ForInputs->KeepAllBlocks();
  m_ForResults->KeepAllBlocks();
  inputPool = m_ForInputs.get();
}

RecycledPixels::~RecycledPixels()
{
  inputPool = nullptr;
}
} // namespace itk::optics::io
