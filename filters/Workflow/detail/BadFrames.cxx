// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/BadFrames.h"

#include "Workflow/detail/BlankFrames.h"

namespace itk::optics
{
bool
BadFrames::AreHopeless(std::size_t frame) const
{

  return frame + 1 == Patience && Count() == Patience && LastCause() != BlankFrames::Cause;
}

void
BadFrames::Describe(OpticsFindings & findings, const char * fate) const
{
  std::vector<std::size_t> frames(m_Causes.size());
  std::transform(m_Causes.begin(), m_Causes.end(), frames.begin(), [](const auto & bad) { return bad.first; });
  findings.Set("bad_frames", frames);
  Warn(findings, fate);
}

void
BadFrames::Warn(OpticsFindings & findings, const char * fate) const
{
  constexpr std::size_t                           mostNamed = 20;
  std::map<std::string, std::vector<std::size_t>> byCause;
  for (const auto & [frame, cause] : m_Causes)
  {
    byCause[cause].push_back(frame);
  }
  for (const auto & [cause, own] : byCause)
  {
    std::string numbers;
    for (std::size_t i = 0; i < std::min(own.size(), mostNamed); ++i)
    {
      numbers += Text(i > 0 ? ", " : "", own[i]);
    }
    findings.Warn(Text(own.size() > 1 ? "frames " : "frame ",
                       numbers,
                       own.size() > mostNamed ? Text(" and ", own.size() - mostNamed, " more") : "",
                       own.size() > 1 ? " are " : " is ",
                       fate,
                       ": ",
                       cause));
  }
}
} // namespace itk::optics
