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

struct Match
{
  AffineMap map;
  double    correlation;
};

/** How far apart two maps put the corners of an image, in the mean. */
double
Distance(const AffineMap & a, const AffineMap & b, const Lattice & lattice)
{
  double sum = 0;
  for (int corner = 0; corner < 4; ++corner)
  {
    const int  x = corner % 2 * lattice.size[0];
    const int  y = corner / 2 * lattice.size[1];
    const auto along = [&](int i) { return (a[i] - b[i]) * x + (a[i + 1] - b[i + 1]) * y + a[i + 2] - b[i + 2]; };
    sum += std::hypot(along(0), along(3));
  }
  return sum / 4;
}

/** Adds the shifts of `pose` at which the correlation peaks. */
void
AddPeaks(const Thumbnail &    fixed,
         const TargetImage &  moving,
         const AffineMap &    pose,
         double               step,
         std::vector<Match> & matches)
{
  const Thumbnail copy(moving, Chain(pose, { step, 0, 0, 0, step, 0 }), fixed.width, fixed.height);
  const Lattice   shifts{ { fixed.width / 3 * 2 + 1, fixed.height / 3 * 2 + 1, 1 } };
  const auto shiftOf = [&](int at, int axis) { return PixelAt(shifts, at).position[axis] - shifts.size[axis] / 2; };
  std::vector<double> correlations(shifts.Count());
  for (int at = 0; at < shifts.Count(); ++at)
  {
    correlations[at] = Correlation(fixed, copy, shiftOf(at, 0), shiftOf(at, 1));
  }
  for (int at = 0; at < shifts.Count(); ++at)
  {
    const auto site = SiteAt<2>(shifts, PixelAt(shifts, at));
    if (correlations[at] >= std::max({ correlations[site.next[0]],
                                       correlations[site.next[1]],
                                       correlations[site.previous[0]],
                                       correlations[site.previous[1]] }))
    {
      matches.push_back(
        { Chain(pose, { 1, 0, step * shiftOf(at, 0), 0, 1, step * shiftOf(at, 1) }), correlations[at] });
    }
  }
}
} // namespace

std::vector<AffineMap>
SearchAlignment(const TargetImage & fixed, const TargetImage & moving, double step)
{
  constexpr double degreesPerTurn = 3;
  constexpr int    turns = 4;
  const auto       centre = [](const TargetImage & image, int axis) { return (image.lattice.size[axis] - 1) / 2.0; };
  const int        width = std::max(static_cast<int>(fixed.lattice.size[0] / step), 1);
  const int        height = std::max(static_cast<int>(fixed.lattice.size[1] / step), 1);
  const Thumbnail  fixedCopy(fixed, { step, 0, 0, 0, step, 0 }, width, height);

  std::vector<Match> matches;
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
    AddPeaks(fixedCopy, moving, map, step, matches);
  }

  // Between the steps of the search a true match loses up to a quarter of its correlation.
  std::sort(
    matches.begin(), matches.end(), [](const Match & a, const Match & b) { return a.correlation > b.correlation; });
  const double least = std::min(0.7 * matches.front().correlation, matches.front().correlation);
  matches.erase(
    std::find_if(matches.begin(), matches.end(), [&](const Match & match) { return match.correlation < least; }),
    matches.end());
  const auto plainness = [&](const Match & match) {
    return Distance(match.map, IdentityMap, fixed.lattice) + 2 * step * (1 - match.correlation);
  };
  const AffineMap nearest = std::min_element(matches.begin(), matches.end(), [&](const Match & a, const Match & b) {
                              return plainness(a) < plainness(b);
                            })->map;
  const auto      other = std::find_if(matches.begin(), matches.end(), [&](const Match & match) {
    return Distance(match.map, nearest, fixed.lattice) > 2 * step;
  });
  return other == matches.end() ? std::vector{ nearest } : std::vector{ nearest, other->map };
}
} // namespace itk::optics
