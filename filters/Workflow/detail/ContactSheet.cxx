// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/ContactSheet.h"

namespace itk::optics
{
namespace
{
/** A row runs through the last axes whole, unless that makes the sheet far wider or narrower than `ideal`. */
std::size_t
ColumnsFor(const std::vector<std::size_t> & sides, double ideal)
{
  auto        best = static_cast<std::size_t>(std::ceil(ideal));
  double      least = std::log(3.0);
  std::size_t columns = 1;
  for (auto side = sides.rbegin(); side != sides.rend(); ++side)
  {
    columns *= *side;
    if (const double miss = std::abs(std::log(static_cast<double>(columns) / ideal)); miss < least)
    {
      least = miss;
      best = columns;
    }
  }
  return std::min(best, columns);
}

/** sRGB's byte for each step of linear light, in steps so fine that none is skipped. */
const std::vector<std::uint8_t> &
SrgbBytes()
{
  static const auto bytes = [] {
    std::vector<std::uint8_t> table(1 << 15);
    for (std::size_t step = 0; step < table.size(); ++step)
    {
      auto value = static_cast<float>(step);
      EncodeSrgb{ &value, static_cast<float>(table.size() - 1) }(Pixel{});
      table[step] = static_cast<std::uint8_t>(std::lround(255 * value));
    }
    return table;
  }();
  return bytes;
}
} // namespace

void
ContactSheet::LayOut(const DesignGrid & grid, const std::array<std::size_t, 2> & size)
{
  constexpr double mostPixels = 6e6;
  const auto       count = static_cast<double>(grid.Count());
  const double     scale = std::min(std::sqrt(mostPixels / count / static_cast<double>(size[0] * size[1])), 1.0);
  m_Grid = &grid;
  std::transform(size.begin(), size.end(), m_Tile.begin(), [&](std::size_t side) {
    return std::max(static_cast<int>(std::lround(scale * static_cast<double>(side))), 1);
  });
  m_Letters = { m_Tile[0] >= 320 ? 2 : 1, { 220, 220, 220 } };
  int width = m_Tile[0];
  for (std::size_t design = 0; design < grid.Count(); ++design)
  {
    for (const std::string & label : grid.LabelsOf(design))
    {
      width = std::max(width, m_Letters.WidthOf(label));
    }
  }
  m_Cell = { width + Gap, m_Tile[1] + Gap / 2 + static_cast<int>(grid.Sides().size()) * m_Letters.LineHeight() + Gap };
  const std::size_t columns = ColumnsFor(grid.Sides(), std::sqrt(1.3 * count * m_Cell[1] / m_Cell[0]));
  m_Cells = { static_cast<int>(columns), static_cast<int>((grid.Count() - 1) / columns + 1) };
}

SeriesHeader
ContactSheet::Header() const
{
  SeriesHeader header;
  header.size = { static_cast<std::size_t>(m_Cells[0] * m_Cell[0] + Gap),
                  static_cast<std::size_t>(m_Cells[1] * m_Cell[1] + Gap),
                  3 };
  header.isColour = true;
  return header;
}

void
ContactSheet::Add(const DataManager &  data,
                  CameraKernels &      kernels,
                  std::size_t          design,
                  const DataObject &   planes,
                  const ColourMatrix & matrix)
{
  const Plane pixels = PixelsOf(planes).plane;
  Cells       cells{ { pixels.width, pixels.height / 3 }, {}, {}, {} };
  for (int axis = 0; axis < 2; ++axis)
  {
    cells.step[axis] = static_cast<float>(cells.size[axis]) / static_cast<float>(m_Tile[axis]);
    cells.first[axis] = (cells.step[axis] - 1) / 2;
    cells.width[axis] = std::max(cells.step[axis], 1.f);
  }
  m_Tiles.Resize(data.device, sizeof(Colour) * TileArea() * m_Grid->Count());
  kernels.Run(
    Lattice{ { m_Tile[0], m_Tile[1], 1 } },
    ShrinkColours{ pixels.Row<float>(0), cells, matrix, static_cast<Colour *>(m_Tiles.Write()) + design * TileArea() });
}

void
ContactSheet::Collect(const DataManager & data, Peers & peers)
{
  const auto        designs = static_cast<int>(m_Grid->Count());
  const std::size_t first = peers.StartOf(peers.Rank(), designs) * TileArea();
  const std::size_t count = peers.StartOf(peers.Rank() + 1, designs) * TileArea() - first;
  m_Collected = HostPool::For(HostDevice())->Lease(sizeof(Colour) * TileArea() * designs);
  auto * all = static_cast<Colour *>(m_Collected.get());
  if (count > 0)
  {
    data.Fetch(static_cast<const Colour *>(m_Tiles.Read()) + first, all + first, static_cast<int>(count));
  }
  peers.Gather(all + first, sizeof(Colour) * count, all);
  std::vector<float> peaks(peers.Rank() == 0 ? designs : 0);
  data.host.parallelFor(static_cast<int>(peaks.size()), [&](int design, int) {
    const float * values = all[design * TileArea()].data();
    peaks[design] = *std::max_element(values, values + 3 * TileArea());
  });
  m_Peak = peaks.empty() ? 0 : *std::max_element(peaks.begin(), peaks.end());
}

Sketch
ContactSheet::Draw(const Host & host, const std::function<double(std::size_t)> & whiteOf) const
{
  const std::vector<std::uint8_t> & bytes = SrgbBytes();
  const auto                        last = static_cast<float>(bytes.size() - 1);
  const auto                        size = Header().size;
  Sketch                            sketch(static_cast<int>(size[0]), static_cast<int>(size[1]), { 40, 40, 40 });
  host.parallelFor(static_cast<int>(m_Grid->Count()), [&](int design, int) {
    const int    left = Gap + design % m_Cells[0] * m_Cell[0];
    const int    top = Gap + design / m_Cells[0] * m_Cell[1];
    const double white = whiteOf(design);
    const auto   scale = static_cast<float>(white > 0 ? last / white : 0);
    const auto   byteOf = [&](float value) {
      return bytes[static_cast<std::size_t>(fminf(fmaxf(value * scale + 0.5f, 0.f), last))];
    };
    const Colour * colour = static_cast<const Colour *>(m_Collected.get()) + design * TileArea();
    for (int y = 0; y < m_Tile[1]; ++y)
    {
      for (int x = 0; x < m_Tile[0]; ++x, ++colour)
      {
        sketch.Set(left + x, top + y, { byteOf((*colour)[0]), byteOf((*colour)[1]), byteOf((*colour)[2]) });
      }
    }
    int line = top + m_Tile[1] + Gap / 2;
    for (const std::string & label : m_Grid->LabelsOf(design))
    {
      m_Letters.Print(sketch, left, std::exchange(line, line + m_Letters.LineHeight()), label);
    }
  });
  return sketch;
}
} // namespace itk::optics
