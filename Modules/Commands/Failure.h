// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFailure_h
#define itkOpticsFailure_h

#include <string>

namespace itk::optics::cli
{
/** Why work has failed, as the user is told. */
struct Failure
{
  int         status{ 1 }; ///< of the program: 2 for wrong usage
  std::string cause;
  bool        isOutOfMemory{};

  /** Of the exception that is being handled. */
  static Failure
  Current();

  [[noreturn]] void
  Throw() const;
};
} // namespace itk::optics::cli

#endif
