// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFilmHeader_h
#define itkOpticsFilmHeader_h

#include "Core/detail/SeriesHeader.h"

namespace itk::optics
{
/** How a recording is cut into bursts of one length. None spans a pause, and they go by their times. */
struct BurstPlan
{
  BurstPlan() = default;

  /** `interval` is the time between frames that no pause parts, or zero for the recording's own. */
  BurstPlan(const SeriesHeader & recording, std::size_t frames, double interval = 0);

  std::size_t              length{};
  std::vector<std::size_t> starts;
  std::vector<double>      times; ///< the mean of each, in seconds from the recording's first frame; or none
};

/** The header of the images that are made of each burst. */
SeriesHeader
HeaderOfFilm(const SeriesHeader & recording, const BurstPlan & bursts);
} // namespace itk::optics

#endif
