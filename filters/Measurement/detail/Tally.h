// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTally_h
#define itkOpticsTally_h

#include "Core/detail/Error.h"
#include "Core/detail/Quantile.h"
#include "Measurement/detail/Tracker.h"
#include "Workflow/detail/BadFrames.h"

namespace itk::optics
{
/** The objects of a series so far: their tracks, how many each frame has, and the frames that have no answer. */
class Tally
{
public:
  explicit Tally(bool divides = false)
    : m_Tracker(divides)
  {}

  /** It goes on from push to push. */
  std::size_t
  FrameCount() const
  {
    return m_Counts.size();
  }

  /** Takes the next frame, and returns the track of each of its objects. */
  std::vector<int>
  Add(const std::vector<Sighting> & sightings)
  {
    m_Counts.push_back(static_cast<double>(sightings.size()));
    return m_Tracker.Link(FrameCount() - 1, sightings);
  }

  /** Takes a frame that has no answer. Throws an Error with the input's name if no frame has had one, and this is the
   * last or there have been many. */
  void
  PassOver(const std::string & cause, bool isLast, const std::string & name)
  {
    m_Bad.Add(FrameCount(), cause);
    m_Counts.push_back(NAN);
    if (m_Bad.Count() == FrameCount() && (isLast || m_Bad.AreHopeless(FrameCount() - 1)))
    {
      throw Error(name + " cannot be measured: " + cause);
    }
  }

  const Tracker &
  Tracks() const
  {
    return m_Tracker;
  }

  /** `key` gets the median count. */
  void
  Describe(const std::string & key, OpticsFindings & findings) const
  {
    findings.Set(key, Median(m_Counts));
    findings.Set("frames/" + key, m_Counts);
    findings.Set("tracks", m_Tracker.TrackCount());
    // An earlier stage may have named the same frames, with their first cause.
    if (!findings.Has("bad_frames") || findings.GetNumbers("bad_frames").size() < m_Bad.Count())
    {
      m_Bad.Describe(findings);
    }
  }

private:
  Tracker             m_Tracker;
  BadFrames           m_Bad;
  std::vector<double> m_Counts; ///< NaN for a bad frame
};
} // namespace itk::optics

#endif
