// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsImageSteps_h
#define itkOpticsImageSteps_h

#include "Speckle/detail/AlignmentSteps.h"
#include "Speckle/detail/ModulusSteps.h"

/** The steps from a tile's moments and spectrum to the mosaic. */
namespace itk::optics
{
/** Means over the frames and over a ring of frequencies, one bin wide. */
struct Ring
{
  float power;
  float coherentPower; ///< of the aligned mean
  float logPower;      ///< which a fixed pattern at a few frequencies hardly moves
  float variance;      ///< of the power from frame to frame, over the mean power
};

/** Over tiles and rings. */
struct AverageRings : RowSums<4>
{
  HalfPlane       plane;
  int             frames;
  const Moments * moments;
  const int *     bins;   ///< ring by ring
  const int *     starts; ///< of each ring in `bins`, and their end
  int             count;
  Ring *          rings;

  ITK_OPTICS_POINTWISE Sum
  Gather(int row, const Team & team) const
  {
    const float share = 1 / static_cast<float>(frames);
    Sum         sum{};
    for (int i = starts[row % count] + team.member; i < starts[row % count + 1]; i += team.size)
    {
      const Moments sums = plane.Nth(moments, row / count)[bins[i]];
      const float   power = sums.power * share + 1e-30f;
      sum = Merge(sum,
                  { sums.power * share,
                    Intensity(sums.aligned * share),
                    logf(power),
                    sums.squaredPower * share / power - power });
    }
    return sum;
  }

  ITK_OPTICS_POINTWISE void
  Finish(int row, const Sum & sum) const
  {
    const float share = 1 / fmaxf(static_cast<float>(starts[row % count + 1] - starts[row % count]), 1);
    rings[row] = { sum[0] * share, sum[1] * share, sum[2] * share, sum[3] * share };
  }
};

/** Over bins and tiles: the spectrum of the apodised result, with the mean put back. */
struct AssembleSpectra
{
  HalfPlane       plane;
  int             frames;
  const Moments * moments;
  const Complex * restored; ///< optional; without it the result is the aligned mean
  const float *   gains;    ///< for each tile and ring
  int             ringCount;
  const Shift *   pulls; ///< optional; they are undone
  Complex *       spectra;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & item) const
  {
    const int   tile = item.position[1];
    const Place u = plane.FrequencyOf(item.position[0]);
    const float share = 1 / static_cast<float>(frames);
    Complex     value = moments[item.at].aligned * share;
    if (restored && item.position[0] > 0)
    {
      const float * table = gains + static_cast<std::ptrdiff_t>(tile) * ringCount;
      const float   radius = sqrtf(static_cast<float>(u.x * u.x + u.y * u.y));
      const auto    ring = static_cast<int>(radius);
      const float   gain = table[ring] + (radius - static_cast<float>(ring)) * (table[ring + 1] - table[ring]);
      value = restored[item.at] * gain;
    }
    if (pulls)
    {
      const float turns = pulls[tile].x * static_cast<float>(u.x) + pulls[tile].y * static_cast<float>(u.y);
      value = value * PhaseFactor(turns / static_cast<float>(plane.side));
    }
    if (2 * u.x == plane.side || 2 * u.y == plane.side)
    {
      value = {}; // half a pixel's shift would erase these, so they have no phase
    }
    if (item.position[0] > 0)
    {
      value.re += plane.Nth(moments, tile)->aligned.re * share * WindowSpectrum(u);
    }
    spectra[item.at] = value;
  }
};

/** Over the rows of tiles: the detail's energy, and its sums with the slope of the squared window's logarithm. */
struct SumEnergyRows : RowSums<3>
{
  static constexpr int Reach = 4; ///< differences over twice this are the detail

  int           side;
  const float * squares;
  const float * slopes;
  Sum *         rows;

  ITK_OPTICS_POINTWISE Sum
  Gather(int row, const Team & team) const
  {
    const int     y = row % side;
    const float * square = squares + static_cast<std::ptrdiff_t>(row - y) * side;
    const auto at = [&](int column, int line) { return square[(line + side) % side * side + (column + side) % side]; };
    Sum        sum{};
    for (int x = team.member; x < side; x += team.size)
    {
      const float across = at(x + Reach, y) - at(x - Reach, y);
      const float down = at(x, y + Reach) - at(x, y - Reach);
      const float energy = across * across + down * down;
      sum = Merge(sum, { energy, energy * slopes[x], energy * slopes[y] });
    }
    return sum;
  }

  ITK_OPTICS_POINTWISE void
  Finish(int row, const Sum & sum) const
  {
    rows[row] = sum;
  }
};

/** Over tiles. The window falls across each cloud of speckles, and so pulls what is restored from it towards the tile's
 * middle: by the variance of the cloud's energy times the slope of the squared window's logarithm. That is a fraction
 * of a pixel for granulation, but many for a lone star, which would come out once for each tile that sees it. */
struct FindPulls : RowSums<3>
{
  /** Simulated scenes show this share of what a lone cloud would. */
  static constexpr float PullShare = 0.85f;

  int                side;
  const Sum *        rows;
  const TileSeeing * seeing;
  Shift *            pulls;

  ITK_OPTICS_POINTWISE Sum
  Gather(int tile, const Team & team) const
  {
    Sum sum{};
    for (int row = tile * side + team.member; row < (tile + 1) * side; row += team.size)
    {
      sum = Merge(sum, rows[row]);
    }
    return sum;
  }

  ITK_OPTICS_POINTWISE void
  Finish(int tile, const Sum & sum) const
  {
    const float factor = PullShare * seeing[tile].cloudVariance / (sum[0] + 1e-20f);
    pulls[tile] = { factor * sum[1], factor * sum[2] };
  }
};

/** Over the part of a tile that is in the field. One that was pulled far is right only roughly, and counts for little.
 */
struct AddTile
{
  const float * square;
  int           side;
  const float * fade;
  const Shift * pull; ///< optional
  float *       weight;
  Place         corner;
  Plane         mosaic;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const int   x = pixel.position[0] + (corner.x < 0 ? -corner.x : 0);
    const int   y = pixel.position[1] + (corner.y < 0 ? -corner.y : 0);
    const float doubt = pull ? (pull->x * pull->x + pull->y * pull->y) / 2 : 0.f;
    const float own = 0.02f + 1 / (1 + doubt * doubt);
    mosaic.Row<float>(corner.y + y)[corner.x + x] += square[y * side + x] * fade[x] * fade[y] * own;
    if (pixel.at == 0)
    {
      *weight = own;
    }
  }
};

struct ClearValues
{
  float * values;
  float   value{};

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    values[pixel.at] = value;
  }
};

/** Divides by the sum of all that the tiles were multiplied by, and restores the burst's scale. */
struct FinishMosaic
{
  int               side;
  Pair<int>         counts;
  Pair<const int *> starts; ///< of the columns and the rows of tiles
  const float *     window;
  const float *     fade;
  const float *     weights;
  float             scale;
  float             level;
  float *           mosaic;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    float     sum = 0;
    const int first = FirstOver(starts.x, counts.x, pixel.position[0]);
    for (int row = FirstOver(starts.y, counts.y, pixel.position[1]);
         row < counts.y && starts.y[row] <= pixel.position[1];
         ++row)
    {
      const int y = pixel.position[1] - starts.y[row];
      for (int column = first; column < counts.x && starts.x[column] <= pixel.position[0]; ++column)
      {
        const int x = pixel.position[0] - starts.x[column];
        sum += weights[row * counts.x + column] * window[x] * fade[x] * window[y] * fade[y];
      }
    }
    mosaic[pixel.at] = level + scale * mosaic[pixel.at] / sum;
  }

  /** The first tile that ends beyond a place. */
  ITK_OPTICS_POINTWISE int
  FirstOver(const int * tiles, int count, int place) const
  {
    int first = 0;
    for (int end = count; first < end;)
    {
      const int middle = (first + end) / 2;
      if (tiles[middle] + side > place)
      {
        end = middle;
      }
      else
      {
        first = middle + 1;
      }
    }
    return first;
  }
};
} // namespace itk::optics

#endif
