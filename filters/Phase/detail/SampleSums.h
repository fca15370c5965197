// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSampleSums_h
#define itkOpticsSampleSums_h

#include "Core/detail/Host.h"

#include <array>
#include <numeric>
#include <vector>

/** Loops over the few thousand samples of a phase. A camera's next frame waits for them, so they are in float32. */
namespace itk::optics::sampled
{
using PerSample = std::vector<float>;

/** The sum of term(i) below `count`, in an order that vectorises. */
template <typename TTerm>
ITK_OPTICS_VECTORIZED double
SumOf(std::size_t count, TTerm term)
{
  constexpr std::size_t    lanes = 64;
  std::array<float, lanes> sums{};
  std::size_t              i = 0;
  for (; i + lanes <= count; i += lanes)
  {
    for (std::size_t lane = 0; lane < lanes; ++lane)
    {
      sums[lane] += term(i + lane);
    }
  }
  for (; i < count; ++i)
  {
    sums[i % lanes] += term(i);
  }
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

/** Gives each of the numbers value(i). */
template <typename TValue>
ITK_OPTICS_VECTORIZED void
Assign(PerSample & numbers, TValue value)
{
  float * const     to = numbers.data();
  const std::size_t count = numbers.size();
  ITK_OPTICS_INDEPENDENT
  for (std::size_t i = 0; i < count; ++i)
  {
    to[i] = value(i);
  }
}

inline double
Dot(const PerSample & a, const PerSample & b)
{
  return SumOf(a.size(), [first = a.data(), second = b.data()](std::size_t i) { return first[i] * second[i]; });
}

inline double
Dot(const PerSample & a, const PerSample & b, const PerSample & c)
{
  return SumOf(a.size(), [first = a.data(), second = b.data(), third = c.data()](std::size_t i) {
    return first[i] * second[i] * third[i];
  });
}

inline double
Sum(const PerSample & numbers)
{
  return SumOf(numbers.size(), [first = numbers.data()](std::size_t i) { return first[i]; });
}
} // namespace itk::optics::sampled

#endif
