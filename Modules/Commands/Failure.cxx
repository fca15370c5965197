// SPDX-License-Identifier: Apache-2.0
#include "Commands/Failure.h"

#include "Core/detail/ItkErrors.h"

namespace itk::optics::cli
{
Failure
Failure::Current()
try
{
  RethrowAsError();
}
catch (const UsageError & error)
{
  return { 2, error.what() };
}
catch (const std::bad_alloc &)
{
  return { 1, "out of memory", true };
}
catch (const std::exception & error)
{
  return { 1, error.what(), dynamic_cast<const OutOfMemory *>(&error) != nullptr };
}

void
Failure::Throw() const
{
  if (status == 2)
  {
    throw UsageError(cause);
  }
  throw Error(cause);
}
} // namespace itk::optics::cli
