// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/ContactSheet.h"

#include "Core/detail/Arena.h"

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
  m_Tiles.Resize(data.device, sizeof(float) * TileValues() * m_Grid->Count());
  kernels.Run(
    Lattice{ { m_Tile[0], m_Tile[1], 1 } },
    ShrinkColours{
      pixels.Row<float>(0), cells, matrix, static_cast<Colour *>(m_Tiles.Write()) + design * (TileValues() / 3) });
}

std::array<int, 2>
ContactSheet::ShareOf(const Peers & peers) const
{
  const auto designs = static_cast<int>(m_Grid->Count());
  const int  first = peers.StartOf(peers.Rank(), designs);
  return { first, peers.StartOf(peers.Rank() + 1, designs) - first };
}

const float *
ContactSheet::TileOf(std::ptrdiff_t design)
{
  return static_cast<const float *>(m_Tiles.Read()) + design * TileValues();
}

double
ContactSheet::Peak(const DataManager & data, CameraKernels & kernels, Peers & peers)
{
  const auto [first, count] = ShareOf(peers);
  PlaneSurvey whole{};
  if (const int rows = count * m_Tile[1]; rows > 0)
  {
    m_Work.Resize(data.device, sizeof(PlaneSurvey) * (rows + 1));
    auto * surveys = static_cast<PlaneSurvey *>(m_Work.Write());
    kernels.Run(rows, SurveyRows{ { surveys + 1 }, TileOf(first), { 3 * m_Tile[0], rows }, HUGE_VALF });
    kernels.Run(1, JoinSurveys{ { surveys }, surveys + 1, rows });
    data.Fetch(surveys, &whole);
  }
  const std::vector<double> peaks = peers.Join(std::vector{ whole.peak });
  return *std::max_element(peaks.begin(), peaks.end());
}

void
ContactSheet::Paste(Sketch & sketch, int design, const std::uint8_t * bytes) const
{
  const int left = Gap + design % m_Cells[0] * m_Cell[0];
  const int top = Gap + design / m_Cells[0] * m_Cell[1];
  for (int y = 0; y < m_Tile[1]; ++y)
  {
    for (int x = 0; x < m_Tile[0]; ++x, bytes += 3)
    {
      sketch.Set(left + x, top + y, { bytes[0], bytes[1], bytes[2] });
    }
  }
  int line = top + m_Tile[1] + Gap / 2;
  for (const std::string & label : m_Grid->LabelsOf(design))
  {
    m_Letters.Print(sketch, left, std::exchange(line, line + m_Letters.LineHeight()), label);
  }
}

Sketch
ContactSheet::Draw(const DataManager & data, CameraKernels & kernels, Peers & peers, const std::vector<float> & whites)
{
  const auto [first, count] = ShareOf(peers);
  const std::size_t values = TileValues();
  const auto        memory = HostPool::For(HostDevice())->Lease(values * m_Grid->Count());
  auto *            all = static_cast<std::uint8_t *>(memory.get());
  if (count > 0)
  {
    float *        sent = nullptr;
    std::uint8_t * bytes = nullptr;
    Arena::LayOut(m_Work, data.device, [&, own = count](Arena & arena) {
      sent = arena.Take<float>(whites.size());
      bytes = arena.Take<std::uint8_t>(values * own);
    });
    data.Send(whites, sent);
    kernels.Run(Lattice{ { TileValues(), count, 1 } }, EncodeBytes{ TileOf(first), sent + first, bytes });
    data.Fetch(bytes, all + first * values, TileValues() * count);
  }
  peers.Gather(all + first * values, count * values, all);
  if (peers.Rank() > 0)
  {
    return {};
  }
  const auto size = Header().size;
  Sketch     sketch(static_cast<int>(size[0]), static_cast<int>(size[1]), { 40, 40, 40 });
  data.host.parallelFor(static_cast<int>(m_Grid->Count()),
                        [&](int design, int) { Paste(sketch, design, all + design * values); });
  return sketch;
}
} // namespace itk::optics
