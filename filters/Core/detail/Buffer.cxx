// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/Buffer.h"

#include <algorithm>

namespace itk::optics
{
bool
Buffer::Resize(const std::shared_ptr<Device> & device, std::size_t bytes)
{
  if (Fits(device, bytes))
  {
    return true;
  }
  Release();
  m_Memory = bytes > 0 ? device->Allocate(bytes) : nullptr;
  m_Device = device;
  m_Bytes = bytes;
  return false;
}

void
Buffer::Release() noexcept
{
  if (m_Memory)
  {
    m_Device->Free(m_Memory);
  }
  m_Memory = nullptr;
  m_Bytes = 0;
  m_Writer.reset();
  m_Readers.clear();
  m_Device.reset();
}

void *
Buffer::Read()
{
  if (!m_Memory)
  {
    return nullptr;
  }
  auto                   queue = m_Device->ThreadQueue();
  const std::scoped_lock lock(m_Mutex);
  if (queue != m_Writer && std::find(m_Readers.begin(), m_Readers.end(), queue) == m_Readers.end())
  {
    if (m_Writer)
    {
      queue->WaitFor(*m_Writer);
    }
    m_Readers.push_back(std::move(queue));
  }
  return m_Memory;
}

void *
Buffer::Write()
{
  if (!m_Memory)
  {
    return nullptr;
  }
  auto                   queue = m_Device->ThreadQueue();
  const std::scoped_lock lock(m_Mutex);
  m_Readers.push_back(m_Writer);
  for (const auto & user : m_Readers)
  {
    if (user && user != queue)
    {
      queue->WaitFor(*user);
    }
  }
  m_Readers.clear();
  m_Writer = std::move(queue);
  return m_Memory;
}
} // namespace itk::optics
