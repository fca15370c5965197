// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSeriesSteps_h
#define itkOpticsSeriesSteps_h

#include "Phase/detail/Islands.h"

/** The steps that tie the frames of a series together. */
namespace itk::optics
{
/** What a pixel last showed while it was trusted. */
struct EarlierPhase
{
  float turns;
  float trust; ///< zero if it has shown nothing yet
};

/** Gives each pixel the cycles by which it lies above its earlier phase, and a say in its island's offset. Pixels
 * without an earlier phase have their own cycles, and next to no say. */
struct CompareWithEarlier
{
  const float *        phase;
  const float *        cycles;
  const float *        quality; ///< optional
  const EarlierPhase * earlier;
  float *              lead;
  float *              say;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const EarlierPhase before = earlier[pixel.at];
    const float        trust = fminf(quality ? quality[pixel.at] : 1.f, before.trust);
    lead[pixel.at] = cycles[pixel.at] + (trust > 0 ? rintf(phase[pixel.at] - before.turns) : 0.f);
    say[pixel.at] = 1 + trust * 0x1p24f;
  }
};

/** A pixel that has suddenly become rough keeps its earlier phase for some frames, so a frame of noise is bridged. */
struct RememberPhase
{
  const int *    label;
  const float *  radians;
  const float *  quality; ///< optional
  bool           isFirst;
  EarlierPhase * earlier;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const EarlierPhase before = isFirst ? EarlierPhase{} : earlier[pixel.at];
    const float        trust = quality ? quality[pixel.at] : 1.f;
    const bool         isValid = label[pixel.at] != NoIsland;
    const bool         replaces = isValid && 10 * trust >= before.trust;
    earlier[pixel.at] = { replaces ? radians[pixel.at] / RadiansPerTurn : before.turns,
                          replaces ? trust : before.trust * (isValid ? 0.7f : 1.f) };
  }
};
} // namespace itk::optics

#endif
