// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsQuantile_h
#define itkOpticsQuantile_h

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace itk::optics
{
/** The value that a share of the finite ones lie below. Zero of nothing. */
template <typename TValue>
TValue
Quantile(std::vector<TValue> values, double share)
{
  values.erase(std::remove_if(values.begin(), values.end(), [](TValue value) { return !std::isfinite(value); }),
               values.end());
  if (values.empty())
  {
    return 0;
  }
  const auto count = static_cast<double>(values.size());
  const auto nth = values.begin() + static_cast<std::ptrdiff_t>(std::min(share * count, count - 1));
  std::nth_element(values.begin(), nth, values.end());
  return *nth;
}

template <typename TValue>
TValue
Median(std::vector<TValue> values)
{
  return Quantile(std::move(values), 0.5);
}

/** One of `count` pixels that are spread over an image by the golden ratio, which no periodic pattern shares. */
inline std::array<int, 2>
SpreadPixel(int which, int count, int width, int height)
{
  const double turns = which * 0.6180339887;
  return { static_cast<int>((turns - static_cast<int>(turns)) * width),
           static_cast<int>((which + 0.5) / count * height) };
}
} // namespace itk::optics

#endif
