// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsIslands_h
#define itkOpticsIslands_h

#include "Phase/detail/WrappedPhase.h"

/** An island is a set of valid pixels that are joined through their faces. Each has a free constant of its own. Its
 * label is the index of its first pixel, the root, and what is known of the island is stored at that index. */
namespace itk::optics
{
constexpr int NoIsland = -1;

/** A node of the union-find forest that labels islands and integrates over them. */
struct alignas(8) Link
{
  int parent;
  int cycles; ///< this pixel's, less its parent's
};

/** The cycles of `to`, less those of its neighbour `from`. */
ITK_OPTICS_POINTWISE int
CyclesBetween(const float * phase, int from, int to)
{
  return static_cast<int>(rintf(phase[from] - phase[to]));
}

/** The sum of integers over an island, which is the same in any order. */
using IslandSum = long long;

struct ClearSums
{
  const int * label;
  IslandSum * sums;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    if (label[pixel.at] == pixel.at)
    {
      sums[pixel.at] = 0;
    }
  }
};

/** exp(2 pi i (phase - solution)) in fixed point, the real part in the upper half. */
struct RemainderPhasor
{
  const float * phase;
  const float * solution;
  const float * weight;
  float         scale; ///< small enough for the sums to fit their halves

  ITK_OPTICS_POINTWISE IslandSum
  operator()(const Pixel & pixel) const
  {
    const float   remainder = phase[pixel.at] - solution[pixel.at];
    const Complex phasor = PhaseFactor(weight[pixel.at] > 0 ? remainder : 0.f) * (weight[pixel.at] > 0 ? scale : 0.f);
    return static_cast<int>(phasor.re) * (IslandSum{ 1 } << 32) + static_cast<int>(phasor.im);
  }
};

/** The angle of a sum of RemainderPhasor, in turns: the constant that brings the solution nearest to the phase. */
struct FindOffsets
{
  const int *       label;
  const IslandSum * sums;
  float *           offset;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    if (label[pixel.at] == pixel.at)
    {
      const auto      im = static_cast<int>(sums[pixel.at]);
      const IslandSum re = (sums[pixel.at] - im) / (IslandSum{ 1 } << 32);
      offset[pixel.at] = atan2f(static_cast<float>(im), static_cast<float>(re)) / RadiansPerTurn;
    }
  }
};

/** Each island's median number of cycles is found by bisection. A pixel votes on whether it is `step` above the bound.
 */
struct MedianVote
{
  const int *   label;
  const float * cycles;
  const float * bound;
  float         step;
  const float * say; ///< optional; the votes that each pixel has

  ITK_OPTICS_POINTWISE IslandSum
  operator()(const Pixel & pixel) const
  {
    const int root = label[pixel.at];
    const int votes = say && root != NoIsland ? static_cast<int>(say[pixel.at]) : 1;
    return cycles[pixel.at] >= bound[root == NoIsland ? pixel.at : root] + step ? votes : -votes;
  }
};

struct RaiseMedians
{
  const int * label;
  IslandSum * votes;
  float *     bound;
  float       step;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    if (label[pixel.at] == pixel.at)
    {
      bound[pixel.at] += votes[pixel.at] > 0 ? step : 0.f;
      votes[pixel.at] = 0;
    }
  }
};

struct FindCycleRange : Maximizing
{
  const int *   label;
  const float * cycles;

  /** The greatest number of cycles, and minus the least. */
  ITK_OPTICS_POINTWISE Terms
  operator()(const Pixel & pixel) const
  {
    const float value = cycles[pixel.at];
    return { label[pixel.at] == NoIsland ? 0.f : value, label[pixel.at] == NoIsland ? 0.f : -value };
  }
};

/** Writes radians with each island's median at zero cycles, and counts the islands and the valid pixels. */
struct WriteRadians : Summing
{
  const int *   label;
  const float * turns;
  const float * cycles; ///< optional; may be `radians`
  const float * median;
  float         fill;
  float *       radians;

  ITK_OPTICS_POINTWISE Terms
  operator()(const Pixel & pixel) const
  {
    const int root = label[pixel.at];
    if (root == NoIsland)
    {
      radians[pixel.at] = fill;
      return {};
    }
    const double whole = (cycles ? cycles[pixel.at] : 0.f) - median[root];
    radians[pixel.at] = static_cast<float>(2 * Pi * (turns[pixel.at] + whole));
    return { root == pixel.at ? 1.f : 0.f, 1.f };
  }
};
} // namespace itk::optics

#endif
