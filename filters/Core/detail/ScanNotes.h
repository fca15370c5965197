// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsScanNotes_h
#define itkOpticsScanNotes_h

#include "Core/detail/SeriesHeader.h"

namespace itk::optics
{
/** The times of the two echoes whose difference a volume is, in seconds. */
constexpr const char * EchoPairKey = "echo_pair_s";

/** Appends to the note EchoTimesKey. */
inline void
AddEchoTimes(const std::string & times, Notes & notes)
{
  std::string & all = notes[EchoTimesKey];
  all += all.empty() ? times : ' ' + times;
}

} // namespace itk::optics

#endif
