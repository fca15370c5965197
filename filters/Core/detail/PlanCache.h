// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPlanCache_h
#define itkOpticsPlanCache_h

#include <algorithm>
#include <list>
#include <tuple>
#include <utility>

namespace itk::optics
{
/** The FFT plans that one filter used last. A reference stays valid until `Capacity` other plans were asked for. */
template <typename TKey, typename TPlan>
class PlanCache
{
public:
  static constexpr std::size_t Capacity = 16;

  /** Constructs TPlan(key, arguments...) if there is none for `key`. */
  template <typename... TArguments>
  TPlan &
  Get(const TKey & key, TArguments &... arguments)
  {
    const auto found =
      std::find_if(m_Plans.begin(), m_Plans.end(), [&](const auto & entry) { return entry.first == key; });
    if (found != m_Plans.end())
    {
      m_Plans.splice(m_Plans.begin(), m_Plans, found);
    }
    else
    {
      m_Plans.emplace_front(std::piecewise_construct, std::tie(key), std::tie(key, arguments...));
      if (m_Plans.size() > Capacity)
      {
        m_Plans.pop_back();
      }
    }
    return m_Plans.front().second;
  }

private:
  std::list<std::pair<TKey, TPlan>> m_Plans;
};
} // namespace itk::optics

#endif
