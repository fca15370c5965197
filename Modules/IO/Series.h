// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSeries_h
#define itkOpticsSeries_h

#include <cstddef>

namespace itk::optics::io
{
/** A file's fourth axis: time, or echoes. Its volumes lie one after the other along the third axis of one image. */
struct Series
{
  bool        isStated{}; ///< as an axis of its own, which the pages of a TIFF are not
  std::size_t volumes{ 1 };
  double      step{ 1 };
  double      start{};
};
} // namespace itk::optics::io

#endif
