// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/Columns.h"

#include "Core/detail/Host.h"

#include <algorithm>

namespace itk::optics
{
namespace
{
constexpr int Tile = 4;

/** How far ahead to prefetch; the hardware does not follow strides as long as a row. */
constexpr int PrefetchRows = 16;

/** Four complex values, moved as doubles. */
using Quad = double __attribute__((vector_size(32), aligned(8), may_alias));

void
TransposeTile(const Complex * from, std::ptrdiff_t fromStride, Complex * to, std::ptrdiff_t toStride)
{
  const auto in = [&](int row) -> const Quad & { return *reinterpret_cast<const Quad *>(from + row * fromStride); };
  const auto out = [&](int row) -> Quad & { return *reinterpret_cast<Quad *>(to + row * toStride); };
  const Quad a = __builtin_shufflevector(in(0), in(1), 0, 4, 2, 6);
  const Quad b = __builtin_shufflevector(in(0), in(1), 1, 5, 3, 7);
  const Quad c = __builtin_shufflevector(in(2), in(3), 0, 4, 2, 6);
  const Quad d = __builtin_shufflevector(in(2), in(3), 1, 5, 3, 7);
  out(0) = __builtin_shufflevector(a, c, 0, 1, 4, 5);
  out(1) = __builtin_shufflevector(b, d, 0, 1, 4, 5);
  out(2) = __builtin_shufflevector(a, c, 2, 3, 6, 7);
  out(3) = __builtin_shufflevector(b, d, 2, 3, 6, 7);
}

/** Calls moveTile(x, y) for the whole tiles of a block of columns, and move(x, y) for the pixels that are left. */
template <typename TPixel, typename TMoveTile, typename TMove>
void
Walk(const Plane & block, const TMoveTile & moveTile, const TMove & move)
{
  const int tiledWidth = block.width / Tile * Tile;
  const int tiledHeight = block.height / Tile * Tile;
  for (int top = 0; top < tiledHeight; top += Tile)
  {
    for (int y = top + PrefetchRows; y < std::min(top + PrefetchRows + Tile, block.height); ++y)
    {
      for (int x = 0; x < block.width; x += 64 / sizeof(TPixel))
      {
        __builtin_prefetch(block.Row<TPixel>(y) + x, 0, 2);
      }
      __builtin_prefetch(block.Row<TPixel>(y) + block.width - 1, 0, 2);
    }
    for (int x = 0; x < tiledWidth; x += Tile)
    {
      moveTile(x, top);
    }
  }
  for (int y = tiledWidth < block.width ? 0 : tiledHeight; y < block.height; ++y)
  {
    for (int x = y < tiledHeight ? tiledWidth : 0; x < block.width; ++x)
    {
      move(x, y);
    }
  }
}
} // namespace

ITK_OPTICS_VECTORIZED void
GatherColumns(Plane source, Complex * lines, std::ptrdiff_t stride)
{
  VisitPixelType(source.type, [&](auto pixel) {
    using Pixel = decltype(pixel);
    const auto move = [&](int x, int y) { lines[x * stride + y] = ToComplex(source.Row<Pixel>(y)[x]); };
    const auto moveTile = [&](int x, int y) {
      if constexpr (std::is_same_v<Pixel, Complex>)
      {
        TransposeTile(source.Row<Complex>(y) + x, source.stride, lines + x * stride + y, stride);
      }
      else
      {
        for (int i = 0; i < Tile * Tile; ++i)
        {
          move(x + i / Tile, y + i % Tile);
        }
      }
    };
    Walk<Pixel>(source, moveTile, move);
  });
}

ITK_OPTICS_VECTORIZED void
ScatterColumns(const Complex * lines, std::ptrdiff_t stride, Plane target)
{
  Walk<Complex>(
    target,
    [&](int x, int y) { TransposeTile(lines + x * stride + y, stride, target.Row<Complex>(y) + x, target.stride); },
    [&](int x, int y) { target.Row<Complex>(y)[x] = lines[x * stride + y]; });
}
} // namespace itk::optics
