// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLinePass_h
#define itkOpticsLinePass_h

#include "Holography/detail/Formulas.h"

namespace itk::optics
{
/** One sweep over all rows or all columns. Every propagation is two or three of them, and a back end is free to do all
 * steps on a line while it holds it in cache or in registers. The steps, each optional, in order:
 *
 *     line = zeros(length);  line[sourceOffset...] = source - *subtract
 *     line *= before;  forward FFT;  line *= transfer or angular;  inverse FFT
 *     line = (line + *add) * after;  target = line[targetOffset...], through `display` if it has 8 bits
 *
 * The FFTs are unnormalised, and at least one of them is on. Tables have `length` entries. Source and target may be
 * the same memory if each sample keeps its address. */
struct LinePass
{
  bool columns{};
  int  length{};

  Plane           source;
  int             sourceOffset{};
  const Complex * subtract{};
  const Complex * before{};

  bool            forward{};
  const Complex * transfer{};
  bool            useAngular{}; ///< only on columns, with both FFTs
  AngularTransfer angular;
  int             firstLine{}; ///< the column of the spectrum that the first line is
  bool            inverse{};

  const Complex * add{};
  const Complex * after{};
  Plane           target; ///< Complex64, or UInt8 on rows
  int             targetOffset{};
  DisplayMap      display;

  /** The same pass over further frames, each so many rows below the last, and with the next `subtract` and `add`. */
  int frames{ 1 };
  int sourceFrameRows{};
  int targetFrameRows{};

  ITK_OPTICS_POINTWISE int
  Lines() const
  {
    return columns ? source.width : source.height;
  }

  ITK_OPTICS_POINTWISE int
  SourceSamples() const
  {
    return columns ? source.height : source.width;
  }

  ITK_OPTICS_POINTWISE int
  TargetSamples() const
  {
    return columns ? target.height : target.width;
  }

  /** Whether the first FFT could read the source as it lies. */
  bool
  HasPlainSource() const
  {
    return source.type == PixelType::Complex64 && SourceSamples() == length && !subtract && !before;
  }

  /** This pass on one of its frames. */
  LinePass
  OfFrame(int frame) const
  {
    LinePass one = *this;
    one.frames = 1;
    one.source = source.Crop(0, frame * sourceFrameRows, source.width, source.height);
    one.target = target.Crop(0, frame * targetFrameRows, target.width, target.height);
    one.subtract = subtract ? subtract + frame : nullptr;
    one.add = add ? add + frame : nullptr;
    return one;
  }

  /** This pass on some of its lines. */
  LinePass
  Strip(int first, int count) const
  {
    const auto crop = [&](const Plane & plane) {
      return columns ? plane.Crop(first, 0, count, plane.height) : plane.Crop(0, first, plane.width, count);
    };
    LinePass strip = *this;
    strip.source = crop(source);
    strip.target = crop(target);
    strip.firstLine += first;
    return strip;
  }
};
} // namespace itk::optics

#endif
