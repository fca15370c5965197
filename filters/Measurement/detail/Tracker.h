// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTracker_h
#define itkOpticsTracker_h

#include <array>
#include <cstddef>
#include <vector>

namespace itk::optics
{
/** One object in one frame. */
struct Sighting
{
  std::array<double, 3> place{};  ///< in one unit, with any axis that is measured less well shrunk by as much
  double                reach{};  ///< the farthest that it may lie from where it is expected
  double                amount{}; ///< what it keeps from frame to frame, a mass or a size; zero if it is cut off
};

/** Links the objects of a series as its frames come. It follows a drift of the whole field, and each object's own
 * velocity as far as that has predicted well. */
class Tracker
{
public:
  /** A track ends when it has been missed in more frames than this. */
  static constexpr std::size_t LongestGap = 3;

  /** With `divides`, two that share the amount and the place of one start two new tracks. */
  explicit Tracker(bool divides = false)
    : m_Divides(divides)
  {}

  /** The track of each, from 1. Frames come in rising order; one that is left out is a gap. */
  std::vector<int>
  Link(std::size_t frame, const std::vector<Sighting> & sightings);

  /** Zero for a track that no division has started. */
  int
  ParentOf(int track) const
  {
    return m_Parents[track - 1];
  }

  int
  TrackCount() const
  {
    return static_cast<int>(m_Parents.size());
  }

  /** One that may yet go on. */
  struct Track
  {
    int                   number{};
    std::size_t           frame{}; ///< in which it was last seen
    Sighting              last;    ///< moved on with the drift
    std::array<double, 3> velocity{};
  };

private:
  bool               m_Divides;
  std::vector<Track> m_Open;
  std::vector<int>   m_Parents;
  double             m_Inertia{}; ///< the share of a step that the next one repeats
};
} // namespace itk::optics

#endif
