// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsParticleTable_h
#define itkOpticsParticleTable_h

#include "Measurement/detail/Particles/Fringes.h"
#include "itkOpticsTable.h"

namespace itk::optics
{
/** A particle in a frame, in micrometres from the first pixel's centre. */
struct ParticleRecord
{
  std::size_t frame{};
  int         track{};
  Particle    particle;
};

/** `interval` is in seconds, or NaN. */
inline OpticsTable
TableOfParticles(const std::vector<ParticleRecord> & records, double interval)
{
  OpticsTable table({ "frame", "time_s", "track", "x_um", "y_um", "z_um", "diameter_um", "contrast" });
  for (const auto & [number, track, disc] : records)
  {
    const auto frame = static_cast<double>(number);
    table.AddRow(
      { frame, frame * interval, 1.0 * track, disc.x, disc.y, disc.z, 2 * disc.radius, std::abs(disc.contrast) });
  }
  return table;
}
} // namespace itk::optics

#endif
