// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsBadFrames_h
#define itkOpticsBadFrames_h

#include "itkOpticsFindings.h"

#include <map>

namespace itk::optics
{
/** The frames of a series that have no answer, with the causes. */
class BadFrames
{
public:
  /** With so many lit and bad frames at its start, a series is refused as a whole. */
  static constexpr std::size_t Patience = 20;

  void
  Add(std::size_t frame, const std::string & cause)
  {
    m_Causes[frame] = cause;
  }

  std::size_t
  Count() const
  {
    return m_Causes.size();
  }

  /** There must be one. */
  const std::string &
  LastCause() const
  {
    return m_Causes.rbegin()->second;
  }

  /** Whether this frame has made them so many. */
  bool
  AreHopeless(std::size_t frame) const;

  /** Sets bad_frames, and warns of each cause. */
  void
  Describe(OpticsFindings & findings, const char * fate = "NaN") const;

  /** Only warns, that the frames are `fate`. */
  void
  Warn(OpticsFindings & findings, const char * fate) const;

private:
  std::map<std::size_t, std::string> m_Causes;
};
} // namespace itk::optics

#endif
