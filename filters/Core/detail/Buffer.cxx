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
Buffer::Borrow(const std::shared_ptr<Device> & device, void * memory, std::size_t bytes, std::shared_ptr<void> owner)
{
  Release();
  m_Writer = device->ThreadQueue();
  m_Device = device;
  m_Memory = memory;
  m_Bytes = bytes;
  m_Owner = std::move(owner);
  m_IsBorrowed = true;
  m_IsShared = true;
}

void *
Buffer::Lend(std::uintptr_t handle)
{
  void *     memory = Read();
  const auto queue = m_Device->ThreadQueue();
  if (handle != UINTPTR_MAX)
  {
    handle != 0 ? queue->Precede(handle) : queue->Finish();
  }
  m_IsShared = true;
  return memory;
}

void
Buffer::FinishUses() noexcept
try
{
  m_Writer->Finish();
  std::for_each(m_Readers.begin(), m_Readers.end(), [](const auto & reader) { reader->Finish(); });
}
catch (const std::exception &)
{
  return; // a device that has failed runs nothing more
}

void
Buffer::Release() noexcept
{
  if (m_IsBorrowed)
  {
    FinishUses(); // the owner may give the memory to other work at once
  }
  else if (m_Memory)
  {
    m_Device->Free(m_Memory);
  }
  m_Owner.reset();
  m_IsBorrowed = false;
  m_IsShared = false;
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
