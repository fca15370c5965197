// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLensParameters_h
#define itkOpticsLensParameters_h

#include "Commands/Invocation.h"
#include "IO/Optics/LensFile.h"

namespace itk::optics::cli
{
/** Adds those that say how a lens is read. */
Parameters
WithLensReading(Parameters parameters);

/** Reads the lens that the parameter `name` gives, and reports on it. */
RayTraceLens::Pointer
ReadLens(Invocation & invocation, const std::string & name);

/** The names of an enumeration's values, as they print. */
template <typename TEnum>
std::vector<std::string>
NamesOf(TEnum last)
{
  std::vector<std::string> names;
  for (int value = 0; value <= static_cast<int>(last); ++value)
  {
    names.push_back(Text(static_cast<TEnum>(value)));
  }
  return names;
}

/** The value that a choice among NamesOf(last) names. */
template <typename TEnum>
TEnum
Chosen(const Arguments & arguments, const std::string & name, TEnum last)
{
  const std::vector<std::string> names = NamesOf(last);
  return static_cast<TEnum>(std::find(names.begin(), names.end(), arguments.Word(name)) - names.begin());
}
} // namespace itk::optics::cli

#endif
