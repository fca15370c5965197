// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsScan_h
#define itkOpticsScan_h

#include "Core/detail/SeriesHeader.h"

/** What the headers of a scan say of its echoes and of its values. */
namespace itk::optics
{
struct Echoes
{
  Echoes() = default;

  /** `given` are in seconds, in the order of the volumes; or empty. Throws an Error that names what is missing, or what
   * does not fit. */
  Echoes(const SeriesHeader & phase, const SeriesHeader & magnitude, const std::vector<double> & given);

  std::vector<double>      times;      ///< rising; two for a phase difference
  std::vector<std::size_t> phases;     ///< the volume of each echo; just one for a phase difference
  std::vector<std::size_t> magnitudes; ///< the volume for each of those
};

/** The values of -pi and pi: the scanner's scale that the phase fills, or else radians. Throws a UsageError if there is
 * none. `areWhole` is whether all values are whole numbers. */
std::array<double, 2>
RangeOfPhase(const SeriesHeader & phase, double least, double most, bool areWhole);
} // namespace itk::optics

#endif
