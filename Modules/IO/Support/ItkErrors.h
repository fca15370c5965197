// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsItkErrors_h
#define itkOpticsItkErrors_h

#include "Core/detail/Error.h"
#include "itkMacro.h"

#include <string>

namespace itk::optics::io
{
/** The cause that an ITK exception gives, on one line and without the class and the address that it starts with. */
inline std::string
CauseOf(const ExceptionObject & error)
{
  std::istringstream lines(error.GetDescription());
  std::string        cause;
  for (std::string line; std::getline(lines, line);)
  {
    // The NRRD library lists its call stack, the innermost call last.
    if (cause.empty() || line.rfind("[nrrd] ", 0) == 0)
    {
      cause = line;
    }
  }
  for (const auto & [start, end] : { std::pair{ "ITK ERROR: ", "): " }, { "[nrrd] ", ": " } })
  {
    if (const std::size_t at = cause.find(end); cause.rfind(start, 0) == 0 && at != std::string::npos)
    {
      cause.erase(0, at + std::char_traits<char>::length(end));
    }
  }
  return cause;
}

class ReadError : public Error
{
public:
  using Error::Error;
};

/** Returns read(), or throws its failure as a ReadError, or as OutOfMemory, that names the file. */
template <typename TRead>
auto
NamingTheFile(const std::string & path, const TRead & read)
try
{
  return read();
}
catch (const ExceptionObject & error)
{
  throw ReadError(Text("cannot read ", path, ": ", CauseOf(error)));
}
catch (const OutOfMemory & error)
{
  throw OutOfMemory(Text("cannot read ", path, ": ", error.what()));
}
catch (const std::bad_alloc &)
{
  throw OutOfMemory(Text("cannot read ", path, ": out of memory"));
}
catch (const std::exception & error)
{
  throw ReadError(Text("cannot read ", path, ": ", error.what()));
}
} // namespace itk::optics::io

#endif
