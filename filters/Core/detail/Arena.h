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

  /** How much lay(arena) takes. */
  template <typename TLay>
  static std::size_t
  Measure(const TLay & lay)
  {
    Arena sizes;
    lay(sizes);
    return sizes.m_Bytes;
  }

  /** Sizes `buffer` for what lay(arena) takes, and calls it again with that memory. */
  template <typename TLay>
  static void
  LayOut(Buffer & buffer, const std::shared_ptr<Device> & device, const TLay & lay)
  {
    buffer.Resize(device, Measure(lay));
    Arena arena(buffer.Write());
    lay(arena);
  }

private:
  char *      m_Memory;
  std::size_t m_Bytes{};
};
} // namespace itk::optics

#endif
