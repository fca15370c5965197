// SPDX-License-Identifier: Apache-2.0
#include "itkHolographyEnums.h"

#include <array>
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

std::ostream &
operator<<(std::ostream & out, HolographyEnums::ObjectType value)
{
  return out << std::array{ "amplitude", "phase", "speckle" }.at(static_cast<std::size_t>(value));
}

std::ostream &
operator<<(std::ostream & out, HolographyEnums::Constraint value)
{
  return out << std::array{ "absorbing", "non-negative phase", "support" }.at(static_cast<std::size_t>(value));
}
} // namespace itk
