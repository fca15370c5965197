// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsArena_h
#define itkOpticsArena_h

#include "Core/detail/Buffer.h"

namespace itk::optics
{
/** Where the arrays of a work buffer lie. Without memory it only adds up their sizes. */
class Arena
{
public:
  explicit Arena(void * memory = nullptr)
    : m_Memory(static_cast<char *>(memory))
  {}

  template <typename TValue>
  TValue *
  Take(std::size_t count)
  {
    char * start = m_Memory ? m_Memory + m_Bytes : nullptr;
    m_Bytes += AlignUp(count * sizeof(TValue));
    return reinterpret_cast<TValue *>(start);
  }

  /** Sizes `buffer` for what lay(arena) takes, and calls it again with that memory. */
  template <typename TLay>
  static void
  LayOut(Buffer & buffer, const std::shared_ptr<Device> & device, const TLay & lay)
  {
    Arena sizes;
    lay(sizes);
    buffer.Resize(device, sizes.m_Bytes);
    Arena arena(buffer.Write());
    lay(arena);
  }

private:
  char *      m_Memory;
  std::size_t m_Bytes{};
};
} // namespace itk::optics

#endif
