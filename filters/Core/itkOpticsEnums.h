// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsEnums_h
#define itkOpticsEnums_h

#include <cstdint>
#include <iosfwd>

namespace itk
{
/** \class OpticsEnums
 * \brief The enumerations that all filters of the module share.
 * \ingroup Optics
 */
class OpticsEnums
{
public:
  /** Where a filter computes. Auto is CUDA where there is a GPU, and the CPU elsewhere. */
  enum class Backend : std::uint8_t
  {
    Auto,
    CPU,
    CUDA
  };
};

std::ostream &
operator<<(std::ostream & out, OpticsEnums::Backend value);
} // namespace itk

#endif
