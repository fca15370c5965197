// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsBurstSimulator_h
#define itkOpticsBurstSimulator_h

#include "Core/detail/Host.h"
#include "Core/detail/Plane.h"
#include "Speckle/detail/SpeckleSettings.h"

namespace itk::optics
{
struct SimulationSettings
{
  Telescope      telescope; ///< without seeing, the frames are the perfect telescope's
  AdaptiveOptics adaptiveOptics;
  double         rightSeeing{ 1 };    ///< r0 at the right edge over that at the left
  double         isoplanaticPixels{}; ///< zero for the same wavefront in all directions
  double         photons{};           ///< a pixel, in the mean; zero for no noise and the object's own scale
  unsigned int   frames{ 100 };
  unsigned int   seed{ 1 };

  void
  Validate() const;

  /** Throws unless memory holds the burst of such an object, and the work on it. */
  void
  RequireMemory(int width, int height, unsigned int threads) const;
};

/** Writes the frames, each of the object's size, to `burst`. The object is of floats. */
void
SimulateBurst(const Host &                        host,
              const std::function<void(double)> & progress,
              const SimulationSettings &          settings,
              const Plane &                       object,
              float *                             burst);
} // namespace itk::optics

#endif
