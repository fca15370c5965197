// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPathBackground_h
#define itkOpticsPathBackground_h

#include "Measurement/detail/PathMap.h"
#include "Phase/detail/Background.h"

#include <optional>

namespace itk::optics
{
/** Takes offset, tilt and curvature off the frames of a series. */
class PathBackground
{
public:
  /** Finds the background, takes it off and sets the noise. Returns whether it is sure of it. Throws BadFrame if the
   * frame has no data, or if its objects are dips. */
  bool
  TakeOff(PathMap & map);

  /** Forgets the frames so far. */
  void
  Restart()
  {
    m_Earlier.reset();
  }

private:
  KernelCache<PhaseKernels> m_Kernels;
  BackgroundSampler         m_Sampler;
  Layers                    m_Layers;
  std::optional<Background> m_Earlier;
};

/** For a frame on its own. */
inline void
TakeOffBackground(PathMap & map)
{
  PathBackground().TakeOff(map);
}

/** Takes off the polynomial that fits the pixels that are known to be empty, and sets the noise. Returns false, with
 * nothing changed, if they are too few. */
bool
TakeOffKnownBackground(PathMap & map, int order, const std::function<bool(int x, int y)> & isEmpty);

/** Takes off what the pixels of label zero have in common over a few times `scale` pixels. */
void
TakeOffRipples(PathMap & map, const std::vector<int> & labels, int scale);
} // namespace itk::optics

#endif
