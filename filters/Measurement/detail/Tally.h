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

  /** Takes the next frame, and returns the track of each of its objects. `total` is what they should keep between
   * them, such as their mass. */
  std::vector<int>
  Add(const std::vector<Sighting> & sightings, double total = 0)
  {
    m_Totals.push_back(total);
    m_Counts.push_back(static_cast<double>(sightings.size()));
    return m_Tracker.Link(FrameCount() - 1, sightings);
  }

  /** Takes a frame that has no answer. Throws an Error with the input's name if it is the last and no frame has had an
   * object, or if it ends a long run of them at the start. */
  void
  PassOver(const std::string & cause, bool isLast, const std::string & name)
  {
    m_Bad.Add(FrameCount(), cause);
    m_Counts.push_back(NAN);
    m_Totals.push_back(NAN);
    if ((isLast && m_Tracker.TrackCount() == 0) || m_Bad.AreHopeless(FrameCount() - 1))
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
      m_Bad.Describe(findings, "left out");
    }
    BadFrames unlike;
    for (std::size_t frame = 0; frame < FrameCount(); ++frame)
    {
      if (Jumps(m_Counts, frame, 3) || Jumps(m_Totals, frame, 0))
      {
        unlike.Add(frame, "the count or the mass is far from that of the frames on both sides");
      }
    }
    unlike.Warn(findings, "doubtful");
  }

private:
  /** Whether a value lies far beyond both of its neighbours, and by more than `least`. */
  static bool
  Jumps(const std::vector<double> & values, std::size_t at, double least)
  {
    if (at == 0 || at + 1 == values.size())
    {
      return false;
    }
    const auto [less, more] = std::minmax(values[at - 1], values[at + 1]);
    return values[at] < 0.7 * less - least || values[at] > 1.4 * more + least;
  }

  Tracker             m_Tracker;
  BadFrames           m_Bad;
  std::vector<double> m_Counts; ///< NaN for a bad frame
  std::vector<double> m_Totals;
};
} // namespace itk::optics

#endif
