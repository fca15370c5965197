// SPDX-License-Identifier: Apache-2.0
#include "Phase/detail/AlignmentSearch.h"

#include <algorithm>
#include <vector>

namespace itk::optics
{
namespace
{
/** A small copy of an image, zero where the image has no pixels. */
struct Thumbnail
{
  int                width;
  int                height;
  std::vector<float> values;

  Thumbnail(const TargetImage & image, const AffineMap & map, int columns, int rows)
    : width(columns)
    , height(rows)
  {
    const CameraView view{ image.pixels, map };
    for (int at = 0; at < width * height; ++at)
    {
      const float value = view.Read(image.lattice, { 0, { at % width, at / width, 0 } }, false);
      values.push_back(IsValid(value) ? value : 0.f);
    }
  }
};

/** Of a(x, y) and b(x + dx, y + dy), where both exist. */
double
Correlation(const Thumbnail & a, const Thumbnail & b, int dx, int dy)
{
  float product = 0;
  float squaresA = 0;
  float squaresB = 0;
  for (int y = std::max(-dy, 0); y < std::min(a.height - dy, a.height); ++y)
  {
    for (int x = std::max(-dx, 0); x < std::min(a.width - dx, a.width); ++x)
    {
      const float first = a.values[y * a.width + x];
      const float second = b.values[(y + dy) * a.width + x + dx];
      product += first * second;
      squaresA += first * first;
      squaresB += second * second;
    }
  }
  return product / std::sqrt(squaresA * static_cast<double>(squaresB) + 1e-30);
}
} // namespace

AffineMap
SearchAlignment(const TargetImage & fixed, const TargetImage & moving, double step)
{
  constexpr double degreesPerTurn = 3;
  constexpr int    turns = 4;
  const auto       centre = [](const TargetImage & image, int axis) { return (image.lattice.size[axis] - 1) / 2.0; };
  const int        width = std::max(static_cast<int>(fixed.lattice.size[0] / step), 1);
  const int        height = std::max(static_cast<int>(fixed.lattice.size[1] / step), 1);
  const Thumbnail  fixedCopy(fixed, { step, 0, 0, 0, step, 0 }, width, height);

  AffineMap best = IdentityMap;
  double    bestScore = -1;
  for (int pose = 0; pose < 4 * (2 * turns + 1); ++pose)
  {
    const double flipX = pose % 2 == 0 ? 1 : -1;
    const double flipY = pose / 2 % 2 == 0 ? 1 : -1;
    const int    turn = pose / 4 - turns;
    const double cosine = std::cos(turn * degreesPerTurn * Pi / 180);
    const double sine = std::sin(turn * degreesPerTurn * Pi / 180);
    AffineMap    map{ flipX * cosine, -flipY * sine, 0, flipX * sine, flipY * cosine, 0 };
    map[2] = centre(moving, 0) - map[0] * centre(fixed, 0) - map[1] * centre(fixed, 1);
    map[5] = centre(moving, 1) - map[3] * centre(fixed, 0) - map[4] * centre(fixed, 1);
    const Thumbnail movingCopy(
      moving, { map[0] * step, map[1] * step, map[2], map[3] * step, map[4] * step, map[5] }, width, height);
    for (int dy = -height / 3; dy <= height / 3; ++dy)
    {
      for (int dx = -width / 3; dx <= width / 3; ++dx)
      {
        // A repeating or symmetric target matches in many places; the plainest of them is to win.
        const double handicap = (flipX < 0 || flipY < 0 ? 0.1 : 0) + 0.01 * std::abs(turn) + 0.01 * std::hypot(dx, dy);
        if (const double score = Correlation(fixedCopy, movingCopy, dx, dy) * (1 - std::min(handicap, 0.5));
            score > bestScore)
        {
          bestScore = score;
          best = map;
          best[2] += step * (map[0] * dx + map[1] * dy);
          best[5] += step * (map[3] * dx + map[4] * dy);
        }
      }
    }
  }
  return best;
}
} // namespace itk::optics
