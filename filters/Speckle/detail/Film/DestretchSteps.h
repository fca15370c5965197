// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDestretchSteps_h
#define itkOpticsDestretchSteps_h

#include "Speckle/detail/Tiles.h"

/** The steps that measure how one image is displaced against another, and undo it. */
namespace itk::optics
{
/** One picture of a film. */
struct Still
{
  float * pixels;
  int     width;
  int     height;

  Lattice
  All() const
  {
    return { { width, height, 1 } };
  }

  /** The edge goes on mirrored. */
  ITK_OPTICS_POINTWISE float
  At(int x, int y) const
  {
    return pixels[Mirror(y, height) * width + Mirror(x, width)];
  }
};

/** Over the smaller picture, each of whose pixels lies in the middle of factor x factor others. Zeros are
 * what a torn or shifted frame is filled with, and do not count. */
struct ShrinkStill
{
  Still   from;
  int     factor;
  float * to;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    // A tent over three of the new pixels leaves little to be aliased.
    const auto tent = [&](int i) {
      return 1.5f * static_cast<float>(factor) - fabsf(static_cast<float>(2 * i + 1 - factor) / 2);
    };
    float sum = 0;
    float weights = 0;
    for (int y = -factor; y < 2 * factor; ++y)
    {
      for (int x = -factor; x < 2 * factor; ++x)
      {
        const float value = from.At(pixel.position[0] * factor + x, pixel.position[1] * factor + y);
        const float weight = IsPlausible(value) && value != 0 ? tent(x) * tent(y) : 0.f;
        sum += weight > 0 ? weight * value : 0.f;
        weights += weight;
      }
    }
    to[pixel.at] = weights > 4 * static_cast<float>(factor * factor * factor * factor) ? sum / weights : NAN;
  }
};

/** Displacements on a square grid, with a smooth field between them. One node lies before the first pixel each way, and
 * two beyond the last. Places and displacements are in pixels of the whole picture. */
struct NodeGrid
{
  int spacing;
  int columns;
  int rows;

  static NodeGrid
  Over(int width, int height, int spacing)
  {
    return { spacing, (width - 1) / spacing + 4, (height - 1) / spacing + 4 };
  }

  int
  Count() const
  {
    return columns * rows;
  }

  ITK_OPTICS_POINTWISE Place
  PlaceOf(int node) const
  {
    return { (node % columns - 1) * spacing, (node / columns - 1) * spacing };
  }

  /** By Catmull and Rom's spline. Beyond the picture the field stays as at its edge. */
  ITK_OPTICS_POINTWISE Complex
  Interpolate(const Complex * nodes, float x, float y) const
  {
    const auto weightsAt = [&](float place, int count, int & first) {
      const float inNodes = fminf(fmaxf(place / static_cast<float>(spacing), 0), static_cast<float>(count - 3) - 1e-3f);
      first = static_cast<int>(inNodes);
      const float t = inNodes - static_cast<float>(first);
      return std::array<float, 4>{
        t * (t * (2 - t) - 1) / 2, 1 + t * t * (3 * t - 5) / 2, t * (1 + t * (4 - 3 * t)) / 2, t * t * (t - 1) / 2
      };
    };
    Place      first{};
    const auto across = weightsAt(x, columns, first.x);
    const auto down = weightsAt(y, rows, first.y);
    Complex    sum{};
    for (int j = 0; j < 4; ++j)
    {
      for (int i = 0; i < 4; ++i)
      {
        sum = sum + nodes[(first.y + j) * columns + first.x + i] * (across[i] * down[j]);
      }
    }
    return sum;
  }
};

/** Over the result: each pixel is what the picture shows at its displaced place, by Lanczos's kernel of six pixels. */
struct WarpStill
{
  Still           from;
  int             shrinkage; ///< of the picture, against the grid
  NodeGrid        grid;
  const Complex * displacements;
  float           fill; ///< for what lies beyond the picture
  float *         to;

  static ITK_OPTICS_POINTWISE std::array<float, 6>
                              Weights(float fraction)
  {
    // The sine of the whole distance is common to all but for its sign, and goes in the normalisation.
    const float          t = fminf(fmaxf(fraction, 1e-5f), 1 - 1e-5f);
    std::array<float, 6> weights{};
    float                sum = 0;
    for (int i = 0; i < 6; ++i)
    {
      const float distance = t + 2 - static_cast<float>(i);
      weights[i] = (i % 2 == 0 ? 1.f : -1.f) * PhaseFactorOfFraction(distance / 6).im / (distance * distance);
      sum += weights[i];
    }
    for (float & weight : weights)
    {
      weight /= sum;
    }
    return weights;
  }

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const auto    scale = static_cast<float>(shrinkage);
    const Complex own{ static_cast<float>(pixel.position[0]), static_cast<float>(pixel.position[1]) };
    const Complex place =
      own +
      grid.Interpolate(displacements, (own.re + 0.5f) * scale - 0.5f, (own.im + 0.5f) * scale - 0.5f) * (1 / scale);
    if (place.re < -1 || place.im < -1 || place.re > static_cast<float>(from.width) ||
        place.im > static_cast<float>(from.height))
    {
      to[pixel.at] = fill;
      return;
    }
    const Place first{ static_cast<int>(floorf(place.re)) - 2, static_cast<int>(floorf(place.im)) - 2 };
    const auto  across = Weights(place.re - floorf(place.re));
    const auto  down = Weights(place.im - floorf(place.im));
    float       sum = 0;
    for (int j = 0; j < 6; ++j)
    {
      for (int i = 0; i < 6; ++i)
      {
        sum += across[i] * down[j] * from.At(first.x + i, first.y + j);
      }
    }
    to[pixel.at] = IsPlausible(sum) ? sum : fill;
  }
};

/** What a patch says of the displacement that is left. */
struct PatchMatch
{
  Complex step;
  float   correlation;
};

/** Over nodes: one step of B. D. Lucas and T. Kanade's (1981) between two pictures of half the size, in a bell-shaped
 * window of four spacings. Level and contrast may differ. */
struct MatchPatches : RowSums<15>
{
  Still         reference;
  const float * moved;
  NodeGrid      grid;
  PatchMatch *  matches;

  ITK_OPTICS_POINTWISE Sum
  Gather(int node, const Team & team) const
  {
    const int   side = 2 * grid.spacing;
    const int   width = reference.width;
    const Place middle{ grid.PlaceOf(node).x / 2, grid.PlaceOf(node).y / 2 };
    const float level = reference.At(middle.x, middle.y); // comes off, to keep float32's digits for the detail
    const auto  window = [&](int i) {
      const float t = static_cast<float>(2 * i + 1 - side) / static_cast<float>(side);
      return (1 - t * t) * (1 - t * t);
    };
    Sum sum{};
    for (int j = 0; j < side; ++j)
    {
      const int y = middle.y - side / 2 + j;
      for (int i = team.member; i < side && y > 0 && y + 1 < reference.height; i += team.size)
      {
        const int x = middle.x - side / 2 + i;
        if (x < 1 || x + 1 >= width)
        {
          continue;
        }
        const float * first = reference.pixels + static_cast<std::ptrdiff_t>(y) * width + x;
        const float * second = moved + static_cast<std::ptrdiff_t>(y) * width + x;
        const float   a = *first - level;
        const float   b = *second - level;
        const float   gx = (first[1] - first[-1] + second[1] - second[-1]) / 4;
        const float   gy = (first[width] - first[-width] + second[width] - second[-width]) / 4;
        if (IsPlausible(a + b + gx + gy))
        {
          const float w = window(i) * window(j);
          sum = Merge(sum,
                      { w,
                        w * a,
                        w * b,
                        w * gx,
                        w * gy,
                        w * a * a,
                        w * a * b,
                        w * b * b,
                        w * gx * gx,
                        w * gx * gy,
                        w * gy * gy,
                        w * gx * a,
                        w * gy * a,
                        w * gx * b,
                        w * gy * b });
        }
      }
    }
    return sum;
  }

  ITK_OPTICS_POINTWISE void
  Finish(int node, const Sum & sum) const
  {
    const auto  covariance = [&](int both, int one, int other) { return sum[both] - sum[one] / sum[0] * sum[other]; };
    const float ofFirst = sqrtf(covariance(5, 1, 1));
    const float ofSecond = sqrtf(covariance(7, 2, 2));
    const float trace = covariance(8, 3, 3) + covariance(10, 4, 4);
    matches[node] = {};
    // A whole window weighs 1.14 squared spacings.
    if (sum[0] > 0.3f * static_cast<float>(grid.spacing * grid.spacing) && ofFirst > 0 && ofSecond > 0 && trace > 0)
    {
      // The damping keeps a patch from sliding along an edge.
      const float gain = sqrtf(ofFirst / ofSecond);
      const float xx = covariance(8, 3, 3) / trace + 0.03f;
      const float xy = covariance(9, 3, 4) / trace;
      const float yy = covariance(10, 4, 4) / trace + 0.03f;
      const float x = (covariance(11, 3, 1) / gain - covariance(13, 3, 2) * gain) / trace;
      const float y = (covariance(12, 4, 1) / gain - covariance(14, 4, 2) * gain) / trace;
      const auto  step = [&](float slope) { return 2 * fminf(fmaxf(slope / (xx * yy - xy * xy), -1), 1); };
      matches[node] = { { step(yy * x - xy * y), step(xx * y - xy * x) }, covariance(6, 1, 2) / ofFirst / ofSecond };
    }
  }
};
} // namespace itk::optics

#endif
