// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsColourSteps_h
#define itkOpticsColourSteps_h

#include "Camera/detail/SceneSteps.h"

/** Steps between bands and the three planes of a colour image, and for comparing images. `area` is a plane's pixels. */
namespace itk::optics
{
using Colour = std::array<float, 3>;

/** Over the pixels of one plane. */
struct BandsToColours
{
  const float *  bands;
  int            count;
  std::ptrdiff_t area;
  const Colour * weights; ///< of each band
  bool           adds;
  float *        colours;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    Colour sum{};
    for (int band = 0; band < count; ++band)
    {
      const float value = bands[band * area + pixel.at];
      for (int i = 0; i < 3; ++i)
      {
        sum[i] += weights[band][i] * value;
      }
    }
    for (int i = 0; i < 3; ++i)
    {
      float & colour = colours[i * area + pixel.at];
      colour = adds ? colour + sum[i] : sum[i];
    }
  }
};

/** Over (pixel of a plane, band). */
struct ColoursToBands
{
  const float *  colours;
  std::ptrdiff_t area;
  const Colour * weights;
  float *        bands;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const float *  colour = colours + pixel.position[0];
    const Colour & weight = weights[pixel.position[1]];
    bands[pixel.at] = weight[0] * colour[0] + weight[1] * colour[area] + weight[2] * colour[2 * area];
  }
};

/** Clipped to 0 and 1. */
ITK_OPTICS_POINTWISE float
SrgbOfLinear(float value)
{
  const float linear = fminf(fmaxf(value, 0.f), 1.f);
  return linear <= 0.0031308f ? 12.92f * linear : 1.055f * powf(linear, 1 / 2.4f) - 0.055f;
}

/** Over (value, picture): linear values to the bytes of sRGB, with a white for each picture. */
struct EncodeBytes
{
  const float *  values;
  const float *  whites;
  std::uint8_t * bytes;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    bytes[pixel.at] =
      static_cast<std::uint8_t>(rintf(255 * SrgbOfLinear(values[pixel.at] / whites[pixel.position[1]])));
  }
};

/** Linear values, of which `white` becomes 1, to those of IEC 61966-2-1. */
struct EncodeSrgb
{
  float * values;
  float   white;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    values[pixel.at] = SrgbOfLinear(values[pixel.at] / white);
  }
};

ITK_OPTICS_POINTWISE float
LinearOfSrgb(float value)
{
  return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

struct DecodeColours
{
  Plane   from;
  float   fullScale;
  bool    isLinear;
  float * to;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const float value = fmaxf(from.Read(pixel.position[0], pixel.position[1]).re / fullScale, 0.f);
    to[pixel.at] = isLinear ? value : LinearOfSrgb(value);
  }
};

/** What one row says of two images. */
struct RowErrors
{
  double squaredErrors;
  double squares;  ///< of the reference
  double peak;     ///< likewise
  double count;    ///< of the pixels that are NaN in neither; the sums are of those
  double lopsided; ///< of those that are NaN in just one
};

/** A row step. */
struct CompareRows
{
  using Sum = RowErrors;

  const float * image;
  const float * reference;
  int           width;
  RowErrors *   rows;

  static ITK_OPTICS_POINTWISE Sum
  Merge(const Sum & a, const Sum & b)
  {
    return { a.squaredErrors + b.squaredErrors,
             a.squares + b.squares,
             b.peak > a.peak ? b.peak : a.peak,
             a.count + b.count,
             a.lopsided + b.lopsided };
  }

  ITK_OPTICS_POINTWISE Sum
  Gather(int row, const Team & team) const
  {
    Sum sum{};
    for (int x = team.member; x < width; x += team.size)
    {
      const double value = reference[row * width + x];
      const double own = image[row * width + x];
      const double error = own - value;
      const double lopsided = std::isnan(own) != std::isnan(value) ? 1 : 0;
      sum = Merge(sum,
                  std::isnan(own) || std::isnan(value) ? Sum{ 0, 0, 0, 0, lopsided }
                                                       : Sum{ error * error, value * value, value, 1, 0 });
    }
    return sum;
  }

  ITK_OPTICS_POINTWISE void
  Finish(int row, const Sum & sum) const
  {
    rows[row] = sum;
  }
};

/** Over the pixels of one plane: takes some more bands into the root mean square over all. */
struct AddErrors
{
  const float *  image;
  const float *  reference;
  int            count;
  int            total;
  std::ptrdiff_t area;
  bool           adds;
  float *        map;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    double sum = 0;
    for (int band = 0; band < count; ++band)
    {
      const double error = static_cast<double>(image[band * area + pixel.at]) - reference[band * area + pixel.at];
      sum += error * error;
    }
    const double before = adds ? map[pixel.at] : 0;
    map[pixel.at] = static_cast<float>(sqrt(before * before + sum / total));
  }
};
} // namespace itk::optics

#endif
