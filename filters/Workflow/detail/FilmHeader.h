// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFilmHeader_h
#define itkOpticsFilmHeader_h

#include "Core/detail/SeriesHeader.h"

namespace itk::optics
{
/** The header of the images that are made of each `length` frames of a recording. Each has the mean time of its frames,
 * in seconds from the recording's first; `interval` stands in for the recording's own times if it is above zero. */
SeriesHeader
HeaderOfFilm(const SeriesHeader & recording, std::size_t length, double interval = 0);
} // namespace itk::optics

#endif
