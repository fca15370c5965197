// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFileLayout_h
#define itkOpticsFileLayout_h

#include <cstddef>
#include <string>

namespace itk::optics::io
{
/** What a file says beyond an image of three axes, so that a result can be written like it. The volumes of a fourth
 * axis, of time or of echoes, lie one after the other along the image's third. */
struct FileLayout
{
  bool        isStated{}; ///< the fourth axis is one of the file's own, which the pages of a TIFF are not
  std::size_t volumes{ 1 };
  double      step{ 1 };
  double      start{};
  bool        isList{};      ///< the volumes are NRRD's list axis, which has no place in space
  std::string niftiHeader{}; ///< in this machine's byte order; it can say more of geometry than an image can
};
} // namespace itk::optics::io

#endif
