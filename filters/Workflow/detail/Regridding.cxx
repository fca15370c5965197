// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/Regridding.h"

#include <iterator>
#include <numeric>

namespace itk::optics
{
namespace
{
/** The header with a GeoTIFF's place on its map as its place in space. */
std::optional<SeriesHeader>
OnMap(SeriesHeader header)
{
  const auto numbers = [&](std::size_t tag) {
    std::istringstream words(header.notes[GeoTiffKeys[tag]]);
    return std::vector<double>(std::istream_iterator<double>(words), {});
  };
  const auto scale = numbers(0);
  const auto tie = numbers(1);
  auto       matrix = numbers(2);
  if (scale.size() >= 2 && tie.size() == 6)
  {
    matrix = { scale[0], 0, 0, tie[3] - tie[0] * scale[0], 0, -scale[1], 0, tie[4] + tie[1] * scale[1] };
  }
  if (matrix.size() < 8)
  {
    return {};
  }
  const auto                  keys = numbers(3);
  const std::array<double, 4> pixelIsPoint{ 1025, 0, 1, 2 };
  const double                centre =
    std::search(keys.begin(), keys.end(), pixelIsPoint.begin(), pixelIsPoint.end()) == keys.end() ? 0.5 : 0;
  Placement & placement = header.placement;
  for (std::size_t axis = 0; axis < 2; ++axis)
  {
    placement.spacing[axis] = std::hypot(matrix[axis], matrix[4 + axis]);
    placement.axes[axis] = { matrix[axis] / placement.spacing[axis], matrix[4 + axis] / placement.spacing[axis], 0 };
    placement.origin[axis] = matrix[4 * axis + 3] + centre * (matrix[4 * axis] + matrix[4 * axis + 1]);
  }
  return header;
}

/** The header with its pixels spread over the place in space that its file had. */
SeriesHeader
AsRecorded(SeriesHeader header)
{
  const RecordedGrid recorded =
    header.recorded.value_or(RecordedGrid{ header.placement, { header.size[0], header.size[1] } });
  Placement & placement = header.placement;
  placement.origin = recorded.placement.origin;
  for (std::size_t axis = 0; axis < 2; ++axis)
  {
    const double step = recorded.placement.spacing[axis];
    placement.spacing[axis] = step * static_cast<double>(recorded.size[axis]) / static_cast<double>(header.size[axis]);
    for (std::size_t i = 0; i < 3; ++i)
    {
      placement.origin[i] += placement.axes[axis][i] * (placement.spacing[axis] - step) / 2;
    }
  }
  return header;
}
} // namespace

Regridding::Regridding(const SeriesHeader & from, const SeriesHeader & to)
  : m_From{ from.size[0], from.size[1], from.SlicesPerVolume() }
  , m_To{ to.size[0], to.size[1], to.SlicesPerVolume() }
{
  // A single slice holds for all depths.
  std::array<Vector<double, 3>, 3> axes;
  std::transform(from.placement.axes.begin(), from.placement.axes.end(), axes.begin(), [](const auto & axis) {
    return Vector<double, 3>(axis.data());
  });
  axes[2] = m_From[2] > 1 ? axes[2] : CrossProduct(axes[0], axes[1]);
  for (std::size_t axis = 0; axis < (m_From[2] > 1 ? 3U : 2U); ++axis)
  {
    // Across the other two, since the axes may be sheared.
    const Vector<double, 3> normal = CrossProduct(axes[(axis + 1) % 3], axes[(axis + 2) % 3]);
    const auto              along = [&](const std::array<double, 3> & vector) {
      return Vector<double, 3>(vector.data()) * normal / (axes[axis] * normal) / from.placement.spacing[axis];
    };
    for (std::size_t other = 0; other < 3; ++other)
    {
      m_Matrix[axis][other] = along(to.placement.axes[other]) * to.placement.spacing[other];
    }
    m_Matrix[axis][3] = along(to.placement.origin) - along(from.placement.origin);
  }
}

std::optional<std::size_t>
Regridding::Source(const Index & pixel) const
{
  std::size_t at = 0;
  for (std::size_t axis = 3; axis-- > 0;)
  {
    const double place =
      std::floor(std::inner_product(pixel.begin(),
                                    pixel.end(),
                                    m_Matrix[axis].begin(),
                                    m_Matrix[axis][3] + 0.5,
                                    std::plus<>(),
                                    [](std::size_t index, double step) { return static_cast<double>(index) * step; }));
    if (std::isnan(place) || place < 0 || place >= static_cast<double>(m_From[axis]))
    {
      return {};
    }
    at = at * m_From[axis] + static_cast<std::size_t>(place);
  }
  return at;
}

double
Regridding::Cover() const
{
  constexpr std::size_t side = 16;
  double                inside = 0;
  for (std::size_t i = 0; i < side * side * side; ++i)
  {
    const auto along = [&](std::size_t axis, std::size_t step) {
      return (2 * (step % side) + 1) * m_To[axis] / (2 * side);
    };
    inside += Source({ along(0, i), along(1, i / side), along(2, i / side / side) }) ? 1 : 0;
  }
  return inside / (side * side * side);
}

bool
Regridding::KeepsIndices() const
{
  bool keeps = m_From[0] == m_To[0] && m_From[1] == m_To[1] && (m_From[2] == m_To[2] || m_From[2] == 1);
  for (std::size_t corner = 0; corner < 8; ++corner)
  {
    const Index pixel{ corner % 2 * (m_To[0] - 1), corner / 2 % 2 * (m_To[1] - 1), corner / 4 * (m_To[2] - 1) };
    keeps = keeps && Source(pixel) == (pixel[2] % m_From[2] * m_To[1] + pixel[1]) * m_To[0] + pixel[0];
  }
  return keeps;
}

std::optional<Regridding>
Regridding::Between(const SeriesHeader & from, const SeriesHeader & to)
{
  const auto fromOnMap = OnMap(from);
  const auto toOnMap = OnMap(to);
  if (fromOnMap && toOnMap)
  {
    return InSpace(*fromOnMap, *toOnMap);
  }
  // A mask is drawn on the input's file, unless it has the pitch that the user gave, as one that is drawn on a result.
  const auto hasPixelsOf = [&own = from.placement.spacing](const SeriesHeader & grid) {
    return std::all_of(grid.placement.spacing.begin(), grid.placement.spacing.begin() + 2, [&](double step) {
      return std::any_of(own.begin(), own.end(), [&](double other) { return std::abs(other / step - 1) < 1e-4; });
    });
  };
  const SeriesHeader recorded = AsRecorded(to);
  return InSpace(from, hasPixelsOf(to) && !hasPixelsOf(recorded) ? to : recorded);
}

std::optional<Regridding>
Regridding::InSpace(const SeriesHeader & from, const SeriesHeader & to)
{
  // An array that was saved without a thought of space has its first pixel at the origin. A TIFF keeps only its depth.
  const auto isPlaced = [](const SeriesHeader & header) {
    return header.placement.origin[0] != 0 || header.placement.origin[1] != 0;
  };
  const Regridding forth(from, to);
  const double     cover = forth.Cover();
  const double     coverBack = Regridding(to, from).Cover();
  const bool       isReordered = cover == 1 && coverBack == 1 && from.placement.axes != to.placement.axes;
  const bool       isOneSlice = to.SlicesPerVolume() == 1 && from.SlicesPerVolume() > 1; // its slices are frames
  if (forth.KeepsIndices() || isOneSlice || !(isReordered || (isPlaced(from) && isPlaced(to))))
  {
    return {};
  }
  if (constexpr double nearlyAll = 0.8; cover < nearlyAll && coverBack < nearlyAll)
  {
    throw Error(Text(from.name,
                     " and ",
                     to.name,
                     " lie in different places in space; resample it to that grid or, if its pixels match as they are "
                     "stored, give it the other's header"));
  }
  return forth;
}
} // namespace itk::optics
