// SPDX-License-Identifier: Apache-2.0
#include "itkHolographyEnums.h"

#include <ostream>

namespace itk
{
std::ostream &
operator<<(std::ostream & out, HolographyEnums::Method value)
{
  switch (value)
  {
    case HolographyEnums::Method::Convolution:
      return out << "convolution";
    case HolographyEnums::Method::Direct:
      return out << "direct";
    default:
      return out << "angular spectrum";
  }
}
} // namespace itk
