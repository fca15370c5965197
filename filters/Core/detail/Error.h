// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsError_h
#define itkOpticsError_h

#include <sstream>
#include <stdexcept>
#include <string>

namespace itk::optics
{
/** What the layers without ITK throw. The filter turns it into an itk::ExceptionObject. */
class Error : public std::runtime_error
{
public:
  using std::runtime_error::runtime_error;

  /** For a handler that throws it on, with its type. */
  void
  Reword(const std::string & message)
  {
    std::runtime_error::operator=(std::runtime_error(message));
  }
};

/** The settings are wrong, rather than the data. */
class UsageError : public Error
{
public:
  using Error::Error;
};

/** One frame cannot give an answer, though others of its series may. */
class BadFrame : public Error
{
public:
  using Error::Error;
};

/** A device has too little memory. It stays usable, so the caller may try again with less. */
class OutOfMemory : public Error
{
public:
  using Error::Error;
};

/** Streams its arguments into one string. */
template <typename... TParts>
std::string
Text(const TParts &... parts)
{
  std::ostringstream stream;
  stream.imbue(std::locale::classic());
  (stream << ... << parts);
  return stream.str();
}
} // namespace itk::optics

#endif
