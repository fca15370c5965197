// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsItkErrors_h
#define itkOpticsItkErrors_h

#include "Core/detail/Error.h"
#include "itkMacro.h"

#include <string>

namespace itk::optics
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

/** Call in a catch block: throws the Error that an ITK exception was made of, or else one with its cause. Other
 * exceptions, and an abort, go on as they are. */
[[noreturn]] inline void
RethrowAsError()
try
{
  throw;
}
catch (const ProcessAborted &)
{
  throw;
}
catch (const ExceptionObject & error)
{
  std::rethrow_if_nested(error);
  if (dynamic_cast<const MemoryAllocationError *>(&error))
  {
    throw OutOfMemory(CauseOf(error));
  }
  throw Error(CauseOf(error));
}

/** Returns work(), or throws its failure as an Error whose message is reword(message). */
template <typename TWork, typename TReword>
auto
Rewording(const TWork & work, const TReword & reword)
try
{
  try
  {
    return work();
  }
  catch (const ExceptionObject &)
  {
    RethrowAsError();
  }
}
catch (Error & error)
{
  error.Reword(reword(error.what()));
  throw;
}

/** Returns work(), or throws its failure with `context` before the message. */
template <typename TWork>
auto
WithContext(const std::string & context, const TWork & work)
{
  return Rewording(work, [&](const std::string & cause) { return context + cause; });
}

class ReadError : public Error
{
public:
  ReadError(std::string file, const std::string & cause)
    : Error("cannot read " + file + ": " + cause)
    , path(std::move(file))
  {}

  std::string path;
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
  throw ReadError(path, CauseOf(error));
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
  throw ReadError(path, error.what());
}
} // namespace itk::optics

#endif
