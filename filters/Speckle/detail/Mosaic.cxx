// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/Mosaic.h"

namespace itk::optics
{
Mosaic::Mosaic(Arena & arena, const Tiling & tiling)
  : m_Tiling(tiling)
  , m_Starts{ arena.Take<int>(tiling.columns.size() + 1), arena.Take<int>(tiling.rows.size() + 1) }
  , m_Window(arena.Take<float>(tiling.side))
  , m_Fade(arena.Take<float>(tiling.side))
  , m_Weights(arena.Take<float>((tiling.columns.size() + 1) * (tiling.rows.size() + 1)))
{}

void
Mosaic::Begin(const DataManager & data, SpeckleKernels & kernels, const Plane & image)
{
  m_Kernels = &kernels;
  m_Image = image;
  data.Send(m_Tiling.columns, m_Starts.x);
  data.Send(m_Tiling.rows, m_Starts.y);
  data.Send(Window(m_Tiling.side), m_Window);
  data.Send(Fade(m_Tiling.side), m_Fade);
  kernels.Run({ { image.width, image.height, 1 } }, ClearValues{ image.Row<float>(0) });
}

void
Mosaic::Add(const std::vector<int> & tiles, const float * squares, const Shift * pulls)
{
  const int  side = m_Tiling.side;
  const auto inside = [&](int start, int size) { return std::min(start + side, size) - std::max(start, 0); };
  for (std::size_t i = 0; i < tiles.size(); ++i)
  {
    const Place corner = m_Tiling.Corner(tiles[i]);
    m_Kernels->Run(
      { { inside(corner.x, m_Image.width), inside(corner.y, m_Image.height), 1 } },
      AddTile{
        squares + i * side * side, side, m_Fade, pulls ? pulls + i : nullptr, m_Weights + tiles[i], corner, m_Image });
  }
}

void
Mosaic::Finish(double scale, double level)
{
  const Pair<int> counts{ static_cast<int>(m_Tiling.columns.size()), static_cast<int>(m_Tiling.rows.size()) };
  m_Kernels->Run({ { m_Image.width, m_Image.height, 1 } },
                 FinishMosaic{ m_Tiling.side,
                               counts,
                               { m_Starts.x, m_Starts.y },
                               m_Window,
                               m_Fade,
                               m_Weights,
                               static_cast<float>(scale),
                               static_cast<float>(level),
                               m_Image.Row<float>(0) });
}
} // namespace itk::optics
