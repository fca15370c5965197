// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSurveySteps_h
#define itkOpticsSurveySteps_h

#include "Core/detail/Lattice.h"
#include "Speckle/detail/Burst.h"

/** The row steps that look over a burst before it is reconstructed. */
namespace itk::optics
{
/** The sums of a row of the flat and of the dark, and the number of their valid pixels. */
struct SumCalibration : RowSums<3>
{
  Burst burst;
  Sum * rows;

  ITK_OPTICS_POINTWISE Sum
  Gather(int row, const Team & team) const
  {
    Sum sum{};
    for (int at = row * burst.pixels.width + team.member; at < (row + 1) * burst.pixels.width; at += team.size)
    {
      const float dark = burst.dark ? burst.dark[at] : 0.f;
      if (IsPlausible(burst.flat[at]) && IsPlausible(dark))
      {
        sum = Merge(sum, { burst.flat[at], dark, 1 });
      }
    }
    return sum;
  }

  ITK_OPTICS_POINTWISE void
  Finish(int row, const Sum & sum) const
  {
    rows[row] = sum;
  }
};

/** The bends along short stretches of rows, spread over the whole burst. Most have no spike. */
struct SampleRoughness
{
  static constexpr int Stretches = 1024;
  static constexpr int Length = 32;

  struct Sum
  {
    float sum{};
    float least{ FLT_MAX }; ///< that is not zero
  };

  Burst burst;
  Sum * bends;

  static ITK_OPTICS_POINTWISE Sum
  Merge(const Sum & a, const Sum & b)
  {
    return { a.sum + b.sum, fminf(a.least, b.least) };
  }

  ITK_OPTICS_POINTWISE Sum
  Gather(int stretch, const Team & team) const
  {
    const auto row = static_cast<int>((stretch + 0.5) / Stretches * burst.pixels.height);
    const auto start = static_cast<int>(fmod(stretch * 0.6180339887, 1.0) * burst.pixels.width);
    Sum        sum{};
    for (int i = team.member; i < Length; i += team.size)
    {
      const auto  triple = burst.Triple((start + i) % burst.pixels.width, row % burst.height, row / burst.height);
      const float bend = Burst::Bend(triple[0], triple[1], triple[2]);
      sum = Merge(sum, { bend, bend > 0 ? bend : FLT_MAX });
    }
    return sum;
  }

  ITK_OPTICS_POINTWISE void
  Finish(int stretch, const Sum & sum) const
  {
    bends[stretch] = sum;
  }
};

/** What a part of a frame holds. Counts are of pixels. */
struct PatchSummary
{
  double sum{};
  double squares{};
  double sharpness{}; ///< the sum of the products of neighbouring differences, to which noise adds nothing
  double removed{};   ///< the light of the spikes
  int    count{};
  int    invalid{};
  int    spikes{};
  int    atTop{};
  float  top{ -FLT_MAX };       ///< the greatest raw value that is no spike
  float  brightest{ -FLT_MAX }; ///< the greatest clean value
  float  darkest{ FLT_MAX };
  int    brightestX{};
  int    brightestY{};
};

/** Summarises each frame in Side x Side patches. */
struct SurveyPatches
{
  static constexpr int Side = 8;
  static constexpr int PerFrame = Side * Side;
  using Sum = PatchSummary;

  Burst          burst;
  int            firstFrame;
  bool           measuresSharpness;
  PatchSummary * patches;

  static ITK_OPTICS_POINTWISE Sum
  Merge(Sum a, const Sum & b)
  {
    a.sum += b.sum;
    a.squares += b.squares;
    a.sharpness += b.sharpness;
    a.removed += b.removed;
    a.count += b.count;
    a.invalid += b.invalid;
    a.spikes += b.spikes;
    a.atTop = (a.top >= b.top ? a.atTop : 0) + (b.top >= a.top ? b.atTop : 0);
    a.top = b.top > a.top ? b.top : a.top;
    a.darkest = b.darkest < a.darkest ? b.darkest : a.darkest;
    if (b.brightest > a.brightest)
    {
      a.brightest = b.brightest;
      a.brightestX = b.brightestX;
      a.brightestY = b.brightestY;
    }
    return a;
  }

  ITK_OPTICS_POINTWISE Sum
  Gather(int patch, const Team & team) const
  {
    const int frame = firstFrame + patch / PerFrame;
    const int column = patch % Side;
    const int row = patch / Side % Side;
    const int end = (column + 1) * burst.pixels.width / Side;
    Sum       sum;
    for (int y = row * burst.height / Side; y < (row + 1) * burst.height / Side; ++y)
    {
      // A GPU has the reads of several pixels in flight together.
      constexpr int together = 5;
      for (int first = column * burst.pixels.width / Side + team.member; first < end; first += together * team.size)
      {
        std::array<std::array<float, 3>, together> triples{};
        VisitPixelType(burst.pixels.type, [&](auto pixel) {
          ITK_OPTICS_UNROLL
          for (int i = 0; i < together; ++i)
          {
            const int x = first + i * team.size;
            triples[i] = burst.RawTriple<decltype(pixel)>(x < end ? x : first, y, frame);
          }
        });
        ITK_OPTICS_UNROLL
        for (int i = 0; i < together; ++i)
        {
          if (const int x = first + i * team.size; x < end)
          {
            Add(triples[i], x, y, frame, sum);
          }
        }
      }
    }
    return sum;
  }

  ITK_OPTICS_POINTWISE void
  Finish(int patch, const Sum & sum) const
  {
    patches[patch] = sum;
  }

  ITK_OPTICS_POINTWISE void
  Add(const std::array<float, 3> & raw, int x, int y, int frame, Sum & sum) const
  {
    const auto triple = burst.dark || burst.flat ? burst.Calibrate(raw, x, y) : raw;
    if (!IsPlausible(triple[1]))
    {
      ++sum.invalid;
      return;
    }
    const float  value = burst.LooksSound(triple[0], triple[1], triple[2]) ? triple[1] : burst.Repair(x, y, frame);
    const double wide = value;
    sum.sum += wide;
    sum.squares += wide * wide;
    ++sum.count;
    sum.darkest = value < sum.darkest ? value : sum.darkest;
    if (value > sum.brightest)
    {
      sum.brightest = value;
      sum.brightestX = x;
      sum.brightestY = y;
    }
    if (value != triple[1])
    {
      sum.removed += triple[1] - value;
      ++sum.spikes;
    }
    else if (raw[1] >= sum.top)
    {
      sum.atTop = raw[1] > sum.top ? 1 : sum.atTop + 1;
      sum.top = raw[1];
    }
    if (measuresSharpness)
    {
      sum.sharpness += Sharpness(value, x, y, frame);
    }
  }

  ITK_OPTICS_SELDOM double
  Sharpness(float value, int x, int y, int frame) const
  {
    double sum = 0;
    for (int axis = 0; axis < 2; ++axis)
    {
      const auto at = [&](int along, int across) {
        return burst.Clean(Mirror(x + (axis == 0 ? along : across), burst.pixels.width),
                           Mirror(y + (axis == 0 ? across : along), burst.height),
                           frame);
      };
      const float product = (at(2, 0) - value) * (at(2, 1) - at(0, 1));
      sum += IsPlausible(product * 1e-15f) ? product : 0.f;
    }
    return sum;
  }
};
} // namespace itk::optics

#endif
