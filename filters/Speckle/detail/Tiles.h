// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTiles_h
#define itkOpticsTiles_h

#include "Core/detail/Lattice.h"
#include "Speckle/detail/Burst.h"

/** How tiles, their spectra and their bispectra lie in memory, and the work on them that is not a step. */
namespace itk::optics
{
template <typename T>
struct Pair
{
  T x;
  T y;
};
using Place = Pair<int>;

/** In pixels: how far a frame shows the scene displaced. */
using Shift = Pair<float>;

/** The spectrum of a real square of even side: the frequencies with x >= 0, row by row as FFTW leaves them. */
struct HalfPlane
{
  int side;

  ITK_OPTICS_POINTWISE int
  Width() const
  {
    return side / 2 + 1;
  }

  ITK_OPTICS_POINTWISE int
  Bins() const
  {
    return side * Width();
  }

  /** y may be negative, down to -side. */
  ITK_OPTICS_POINTWISE int
  At(int x, int y) const
  {
    return (y < 0 ? y + side : y) * Width() + x;
  }

  ITK_OPTICS_POINTWISE Place
  FrequencyOf(int bin) const
  {
    const int row = bin / Width();
    return { bin - row * Width(), row > side / 2 ? row - side : row };
  }

  /** The start of the nth of several spectra. */
  template <typename T>
  ITK_OPTICS_POINTWISE T *
  Nth(T * first, int n) const
  {
    return first + static_cast<std::ptrdiff_t>(n) * Bins();
  }
};

/** The bispectrum's second frequencies v with |x|, |y| <= limit: one of each opposite pair, by x and then by y. */
struct ShiftSet
{
  static constexpr int GreatestLimit = 15;

  int limit;

  ITK_OPTICS_POINTWISE int
  Count() const
  {
    return 2 * limit * (limit + 1);
  }

  /** Negative for those with x = 0 that are not in the set. */
  ITK_OPTICS_POINTWISE int
  IndexOf(int x, int y) const
  {
    return x * (2 * limit + 1) + y - 1;
  }

  ITK_OPTICS_POINTWISE Place
  operator[](int index) const
  {
    const int x = (index + 1 + limit) / (2 * limit + 1);
    return { x, index + 1 - x * (2 * limit + 1) };
  }
};

/** Some tiles, and where each frame shows them. Arrays over both go tile by tile. */
struct TileSet
{
  static constexpr int GreatestBinning = 8;

  HalfPlane     plane;
  int           binning; ///< a sample is the sum of so many pixels each way, a power of two
  int           tiles;
  int           frames;
  const int *   frameNumbers; ///< in the burst
  const Place * corners;      ///< in the aligned field, which a tile may overhang
  Shift *       shifts;
  Place *       offsets; ///< the whole part of the shifts, by which the tiles were last cut

  /** The turns of phase at frequency 1 that undo what is left of a shift after the cut. */
  ITK_OPTICS_POINTWISE Shift
  TurnsLeft(int at) const
  {
    const auto span = static_cast<float>(plane.side * binning);
    return { (shifts[at].x - static_cast<float>(offsets[at].x)) / span,
             (shifts[at].y - static_cast<float>(offsets[at].y)) / span };
  }
};

/** The frames that are in memory at a time. Their squares and spectra go tile by tile. */
struct Chunk
{
  int first;
  int count;

  /** From an index over tiles and the chunk's frames to one over tiles and all frames. */
  ITK_OPTICS_POINTWISE int
  InWhole(int at, const TileSet & set) const
  {
    return at / count * set.frames + first + at % count;
  }
};

/** Brings a frame to the common level, less its mean, and to the tiles' scale. */
struct FrameScale
{
  float level; ///< comes off each pixel, and stands in for one without any value
  float scale;

  ITK_OPTICS_POINTWISE float
  operator()(float clean) const
  {
    return IsPlausible(clean) ? (clean - level) * scale : 0.f;
  }
};

/** Cuts calibrated, repaired and apodised tiles out of the frames. */
struct TileCut
{
  Burst              burst;
  TileSet            set;
  Chunk              chunk;
  const float *      window; ///< along one side
  const FrameScale * scales; ///< for each of the set's frames
  float *            squares;

  /** The field is mirrored where the tile overhangs it. So is the frame where its shift leaves the field uncovered, but
   * only so far that an object which has drifted to the edge gets no ghost. */
  static ITK_OPTICS_POINTWISE int
  Source(int aligned, int offset, int size)
  {
    constexpr int reach = 8;
    const int     wanted = Mirror(aligned, size) + offset;
    const int     above = wanted > -reach ? wanted : -reach;
    return Mirror(above < size + reach ? above : size + reach - 1, size);
  }
};

/** Sums over the frames at one frequency. */
struct Moments
{
  Complex aligned; ///< of the spectra with their shifts undone
  float   power;
  float   squaredPower;
};

/** Adds a chunk to the moments of each tile. The first chunk overwrites them. */
struct MomentSum
{
  TileSet         set;
  Chunk           chunk;
  const Complex * spectra;
  const Complex * ramps; ///< for each spectrum, the phase factors of its columns and then of its rows
  Moments *       moments;

  ITK_OPTICS_POINTWISE int
  RampLength() const
  {
    return set.plane.Width() + set.plane.side;
  }
};

/** Sums I(u) I(v) I*(u + v) over the frames, for every v. Rows wrap round, and I is zero beyond the last column. The
 * result goes by tile, then v, then u. */
struct BispectrumSum
{
  HalfPlane       plane;
  ShiftSet        shifts;
  int             tiles;
  int             frames;
  const Complex * spectra;
  Complex *       bispectra;
  bool            adds;   ///< to what is there
  const int *     widths; ///< the columns of u that are wanted in each row, at most side / 2; others may get anything
};
} // namespace itk::optics

#endif
