// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsBurst_h
#define itkOpticsBurst_h

#include "Core/detail/Plane.h"

#include <array>
#include <cfloat>

namespace itk::optics
{
/** Reflects an index into 0 to size - 1, about the first and the last pixel. */
ITK_OPTICS_POINTWISE int
Mirror(int index, int size)
{
  if (index >= 0 && index < size)
  {
    return index;
  }
  const int period = size > 1 ? 2 * (size - 1) : 1;
  const int folded = (index < 0 ? -index : index) % period;
  return folded < size ? folded : period - folded;
}

/** Squares of anything greater could not be summed in float32, and no camera records it. */
ITK_OPTICS_POINTWISE bool
IsPlausible(float value)
{
  return fabsf(value) < 1e15f;
}

/** The frames of a burst as they were recorded, and all that is needed to calibrate and repair a pixel as it is read.
 * So no second copy of the burst is ever made. */
struct Burst
{
  Plane         pixels; ///< the rows of all frames, dense
  int           height{};
  const float * dark{};               ///< optional
  const float * flat{};               ///< optional
  float         flatLevel{ 1 };       ///< the flat's mean, without the dark
  float         darkInFlat{};         ///< 1 if the dark is still to be taken off the flat
  float         roughness{ FLT_MAX }; ///< a pixel that departs further from its row is looked at as a possible spike

  int
  Frames() const
  {
    return pixels.height / height;
  }

  /** NaN where the flat has no light. */
  ITK_OPTICS_POINTWISE float
  Calibrate(float raw, int x, int y) const
  {
    const int   at = y * pixels.width + x;
    const float offset = dark ? dark[at] : 0.f;
    if (!flat)
    {
      return raw - offset;
    }
    const float response = flat[at] - darkInFlat * offset;
    return response > 0.01f * flatLevel ? (raw - offset) * (flatLevel / response) : NAN;
  }

  ITK_OPTICS_POINTWISE float
  Raw(int x, int y, int frame) const
  {
    return pixels.Read(x, frame * height + y).re;
  }

  ITK_OPTICS_POINTWISE float
  Calibrated(int x, int y, int frame) const
  {
    return Calibrate(Raw(x, y, frame), x, y);
  }

  ITK_OPTICS_POINTWISE std::array<int, 2>
                       Beside(int x) const
  {
    return { x > 0 ? x - 1 : 1, x + 1 < pixels.width ? x + 1 : x - 1 };
  }

  /** The pixel between its neighbours in the row. */
  template <typename TPixel>
  ITK_OPTICS_POINTWISE std::array<float, 3>
                       RawTriple(int x, int y, int frame) const
  {
    const auto * row = pixels.Row<TPixel>(frame * height + y);
    return { ToComplex(row[Beside(x)[0]]).re, ToComplex(row[x]).re, ToComplex(row[Beside(x)[1]]).re };
  }

  ITK_OPTICS_POINTWISE std::array<float, 3>
                       Calibrate(const std::array<float, 3> & raw, int x, int y) const
  {
    return { Calibrate(raw[0], Beside(x)[0], y), Calibrate(raw[1], x, y), Calibrate(raw[2], Beside(x)[1], y) };
  }

  ITK_OPTICS_POINTWISE std::array<float, 3>
                       Triple(int x, int y, int frame) const
  {
    return Calibrate(
      VisitPixelType(pixels.type, [&](auto pixel) { return RawTriple<decltype(pixel)>(x, y, frame); }), x, y);
  }

  static ITK_OPTICS_POINTWISE float
  Bend(float before, float value, float after)
  {
    return fabsf(value - (before + after) / 2);
  }

  ITK_OPTICS_POINTWISE bool
  LooksSound(float before, float value, float after) const
  {
    return (IsPlausible(value) ? Bend(before, value, after) : INFINITY) <= roughness;
  }

  /** The calibrated pixel, or what its surroundings make of a spike or a NaN. NaN only in the middle of a large hole.
   */
  ITK_OPTICS_POINTWISE float
  Clean(int x, int y, int frame) const
  {
    const auto triple = Triple(x, y, frame);
    return LooksSound(triple[0], triple[1], triple[2]) ? triple[1] : Repair(x, y, frame);
  }

  ITK_OPTICS_SELDOM float
  Repair(int x, int y, int frame) const
  {
    const float value = Calibrated(x, y, frame);
    if (IsPlausible(value))
    {
      return WithoutSpike(value, x, y, frame);
    }
    const float inLine = FillLine(x, y, frame);
    return IsPlausible(inLine) ? inLine : FillHole(x, y, frame);
  }

private:
  /** A spike stands out by more than optics can make it: by many times the spread of the nine pixels round it, of which
   * the two highest and the two lowest do not count. */
  ITK_OPTICS_SELDOM float
  WithoutSpike(float value, int x, int y, int frame) const
  {
    if (roughness == FLT_MAX)
    {
      return value;
    }
    std::array<float, 9> sorted{};
    int                  count = 0;
    for (int i = 0; i < 9; ++i)
    {
      const float other = Calibrated(Within(x, i % 3, pixels.width), Within(y, i / 3, height), frame);
      if (IsPlausible(other))
      {
        int place = count++;
        for (; place > 0 && sorted[place - 1] > other; --place)
        {
          sorted[place] = sorted[place - 1];
        }
        sorted[place] = other;
      }
    }
    const float low = sorted[count / 4];
    const float high = sorted[count - 1 - count / 4];
    const bool  isSpike = fmaxf(value - high, low - value) > fmaxf(8 * (high - low), roughness);
    return isSpike || IsInBadColumn(x, y, frame) ? sorted[count / 2] : value;
  }

  /** One of the three places round `centre` that are all inside. */
  static ITK_OPTICS_POINTWISE int
  Within(int centre, int which, int size)
  {
    const int first = centre > 0 ? centre - 1 : 0;
    return (first + 3 < size ? first : size - 3) + which;
  }

  /** In three rows of five the column departs from its neighbours, which do not follow it as they would a line in the
   * sky. */
  ITK_OPTICS_POINTWISE bool
  IsInBadColumn(int x, int y, int frame) const
  {
    int sound = x >= 2 && x + 2 < pixels.width ? 0 : 3;
    for (int dy = -2; dy <= 2 && sound < 3; ++dy)
    {
      const auto  at = [&](int dx) { return Calibrated(x + dx, Mirror(y + dy, height), frame); };
      const float bend = Bend(at(-1), at(0), at(1));
      sound +=
        bend > roughness && bend > 4 * (fabsf(at(-1) - at(-2)) + fabsf(at(1) - at(2)) + fabsf(at(1) - at(-1))) ? 0 : 1;
    }
    return sound < 3;
  }

  /** In a lost row or column, the cubic through the four beside it, or at the border the slope of two. Elsewhere NaN.
   */
  ITK_OPTICS_POINTWISE float
  FillLine(int x, int y, int frame) const
  {
    const bool isRow =
      !IsPlausible(Calibrated(Beside(x)[0], y, frame)) && !IsPlausible(Calibrated(Beside(x)[1], y, frame));
    const auto at = [&](int across, int along) {
      const int   column = Mirror(x + (isRow ? along : across), pixels.width);
      const int   row = Mirror(y + (isRow ? across : along), height);
      const float value = Calibrated(column, row, frame);
      return IsPlausible(value) ? WithoutSpike(value, column, row, frame) : NAN;
    };
    if (IsPlausible(at(0, -1)) || IsPlausible(at(0, 1)))
    {
      return NAN;
    }
    const bool isAtBorder = isRow ? y == 0 || y + 1 == height : x == 0 || x + 1 == pixels.width;
    return isAtBorder ? 2 * at(1, 0) - at(2, 0) : (4 * (at(-1, 0) + at(1, 0)) - at(-2, 0) - at(2, 0)) / 6;
  }

  /** Interpolates between the nearest valid pixels of the row and of the column. */
  ITK_OPTICS_POINTWISE float
  FillHole(int x, int y, int frame) const
  {
    constexpr int reach = 64;
    float         sum = 0;
    float         weights = 0;
    for (int way = 0; way < 4; ++way)
    {
      const int dx = way < 2 ? 2 * way - 1 : 0;
      const int dy = way < 2 ? 0 : 2 * way - 5;
      for (int distance = 1; distance <= reach; ++distance)
      {
        const int column = Mirror(x + distance * dx, pixels.width);
        const int row = Mirror(y + distance * dy, height);
        if (const float other = Calibrated(column, row, frame); IsPlausible(other))
        {
          sum += WithoutSpike(other, column, row, frame) / static_cast<float>(distance);
          weights += 1 / static_cast<float>(distance);
          break;
        }
      }
    }
    return weights > 0 ? sum / weights : NAN;
  }
};
} // namespace itk::optics

#endif
