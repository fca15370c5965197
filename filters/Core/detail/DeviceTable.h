// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDeviceTable_h
#define itkOpticsDeviceTable_h

#include "Core/detail/DataManager.h"

#include <algorithm>
#include <optional>

namespace itk::optics
{
/** A table on the device that is sent again only when it changes, since sending waits for the queued work. */
template <typename TValue>
class DeviceTable
{
public:
  const TValue *
  Holding(const DataManager & data, const std::vector<TValue> & values)
  {
    const std::size_t bytes = sizeof(TValue) * values.size();
    const auto *      first = reinterpret_cast<const char *>(values.data());
    if (!m_Buffer.Resize(data.device, bytes) || !std::equal(first, first + bytes, m_Sent.begin(), m_Sent.end()))
    {
      m_Sent.clear();
      data.Send(values, static_cast<TValue *>(m_Buffer.Write()));
      m_Sent.assign(first, first + bytes);
    }
    return static_cast<const TValue *>(m_Buffer.Read());
  }

private:
  Buffer            m_Buffer;
  std::vector<char> m_Sent;
};

/** A DeviceTable that is costly to make, and so is made only when its key, or the device, changes. */
template <typename TKey, typename TValue>
class KeyedDeviceTable
{
public:
  /** make() gives the `count` values. */
  template <typename TMake>
  void
  Update(const DataManager & data, const TKey & key, std::size_t count, const TMake & make)
  {
    if (!m_Buffer.Resize(data.device, sizeof(TValue) * count) || !(m_Key == key))
    {
      m_Key.reset();
      data.Send(make(), static_cast<TValue *>(m_Buffer.Write()));
      m_Key = key;
    }
  }

  const TValue *
  Get()
  {
    return static_cast<const TValue *>(m_Buffer.Read());
  }

private:
  Buffer              m_Buffer;
  std::optional<TKey> m_Key;
};
} // namespace itk::optics

#endif
