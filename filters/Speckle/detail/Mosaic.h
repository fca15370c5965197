// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsMosaic_h
#define itkOpticsMosaic_h

#include "Core/detail/Arena.h"
#include "Core/detail/DataManager.h"
#include "Speckle/detail/SpeckleKernels.h"
#include "Speckle/detail/Tiling.h"

namespace itk::optics
{
/** Joins apodised tiles into one image, in the image's own memory. */
class Mosaic
{
public:
  /** Takes its memory from `arena`, with room for the tiling to get one more column and row before Begin(). */
  Mosaic(Arena & arena, const Tiling & tiling);

  void
  Begin(const DataManager & data, SpeckleKernels & kernels, const Plane & image);

  /** `pulls` are optional. */
  void
  Add(const std::vector<int> & tiles, const float * squares, const Shift * pulls);

  /** Makes each pixel level + scale x what the tiles say of it. */
  void
  Finish(double scale, double level);

private:
  const Tiling &   m_Tiling;
  SpeckleKernels * m_Kernels{};
  Plane            m_Image;
  Pair<int *>      m_Starts;
  float *          m_Window;
  float *          m_Fade;
  float *          m_Weights;
};
} // namespace itk::optics

#endif
