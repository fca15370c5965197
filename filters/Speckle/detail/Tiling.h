// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTiling_h
#define itkOpticsTiling_h

#include "Speckle/detail/Tiles.h"

#include <vector>

namespace itk::optics
{
/** The periodic Hann window, or without `tapers` none. */
std::vector<float>
Window(int side, bool tapers = true);

/** The slope of the logarithm of its square, which is held near the ends. */
std::vector<float>
WindowSlopes(int side);

/** What a restored tile is multiplied by, to hide its edges. It is flat in the middle, since what the window has leaked
 * between low frequencies then cancels between neighbours. */
std::vector<float>
Fade(int side);

/** Where the tiles of a mosaic lie. The outer ones overhang the field by a quarter, so that its edge is not lost in
 * the foot of their window. Tiles count row by row. */
struct Tiling
{
  static constexpr int LeastSide = 16;

  /** The side shrinks to fit a smaller field. */
  Tiling(int width, int height, int wantedSide, double overlap);

  /** Adds a column and a row, if need be, so that a tile has its middle there. */
  void
  CentreOn(const Pair<double> & place);

  Pair<double>
  Centre(int tile) const
  {
    return { Corner(tile).x + side / 2.0, Corner(tile).y + side / 2.0 };
  }

  /** The nearest to a place first. */
  std::vector<int>
  OrderFrom(const Pair<double> & place) const;

  int
  Count() const
  {
    return static_cast<int>(columns.size() * rows.size());
  }

  Place
  Corner(int tile) const
  {
    return { columns[tile % columns.size()], rows[tile / columns.size()] };
  }

  int              side;
  std::vector<int> columns; ///< where each starts
  std::vector<int> rows;
};

/** The frequencies of a spectrum, by their rounded distance from zero. Of opposite ones on the y axis only the positive
 * is listed, and none of the last row or column. */
struct RingOrder
{
  /** With the cut-off. */
  RingOrder(int tileSide, double cyclesPerPixel);

  int
  Count() const
  {
    return static_cast<int>(radii.size());
  }

  int                 side;
  double              cutoff;
  std::vector<int>    bins;
  std::vector<int>    starts; ///< of each ring in `bins`, and their end
  std::vector<double> radii;  ///< the mean of each ring
  int                 lastSignalRing;
  int                 lastRefinedRing;
  int                 firstNoiseRing; ///< beyond the cut-off, or else in the corners
  std::vector<int>    noiseBins;      ///< those of the highest rows, with all shifts of each inside the spectrum
  std::vector<int>    widths;         ///< of each row, as far as it has those or the signal

  /** Those up to the last signal ring, and up to the last refined one, each in the order of memory. */
  std::vector<int> signalBins;
  std::vector<int> refinedBins;
};
} // namespace itk::optics

#endif
