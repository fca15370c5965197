// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsEnumNames_h
#define itkOpticsEnumNames_h

#include <array>
#include <ostream>

// NOLINTBEGIN(bugprone-macro-parentheses)
/** Defines operator<< for an enumeration, from the names of its values in their order. */
#define ITK_OPTICS_NAME_VALUES(Enumeration, ...)                                                                       \
  std::ostream & operator<<(std::ostream & out, Enumeration value)                                                     \
  {                                                                                                                    \
    return out << std::array{ __VA_ARGS__ }.at(static_cast<std::size_t>(value));                                       \
  }
// NOLINTEND(bugprone-macro-parentheses)

#endif
