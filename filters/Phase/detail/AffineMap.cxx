// SPDX-License-Identifier: Apache-2.0
#include "Phase/detail/AffineMap.h"

#include "Core/detail/Error.h"

#include <algorithm>

namespace itk::optics
{
AffineMap
Chain(const AffineMap & second, const AffineMap & first)
{
  AffineMap map{ 0, 0, second[2], 0, 0, second[5] };
  for (std::size_t entry = 0; entry < map.size(); ++entry)
  {
    const std::size_t row = entry / 3 * 3;
    map[entry] += second[row] * first[entry % 3] + second[row + 1] * first[3 + entry % 3];
  }
  return map;
}

AffineMap
InverseOf(const AffineMap & map)
{
  const double det = map[0] * map[4] - map[1] * map[3];
  return Chain({ map[4] / det, -map[1] / det, 0, -map[3] / det, map[0] / det, 0 }, { 1, 0, -map[2], 0, 1, -map[5] });
}

void
ValidateAffineMap(const AffineMap & map, const Lattice & lattice, const std::string & name)
{
  const auto fail = [&](const char * why) {
    return Error(Text(name, " (", map[0], ',', map[1], ',', map[2], ',', map[3], ',', map[4], ',', map[5], ") ", why));
  };
  if (!std::all_of(map.begin(), map.end(), [](double entry) { return std::isfinite(entry); }))
  {
    throw fail("is not finite");
  }
  const double squares = map[0] * map[0] + map[1] * map[1] + map[3] * map[3] + map[4] * map[4];
  if (std::abs(map[0] * map[4] - map[1] * map[3]) <= 1e-6 * std::max(squares, 1.0))
  {
    throw fail("is singular");
  }
  for (const std::size_t axis : { 0, 1 })
  {
    const double alongX = map[3 * axis] * (lattice.size[0] - 1);
    const double alongY = map[3 * axis + 1] * (lattice.size[1] - 1);
    const double least = map[3 * axis + 2] + std::min(alongX, 0.0) + std::min(alongY, 0.0);
    if (least > lattice.size[axis] - 0.5 || least + std::abs(alongX) + std::abs(alongY) < -0.5)
    {
      throw fail("moves the whole image off the camera");
    }
  }
}
} // namespace itk::optics
