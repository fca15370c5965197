// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPlaneSteps_h
#define itkOpticsPlaneSteps_h

#include "Camera/detail/ColourSteps.h"
#include "Camera/detail/Sampling.h"

/** Steps that take planes to another grid, or to a few numbers. */
namespace itk::optics
{
/** How the cells of another grid lie on planes of `size` samples. All is in those samples. */
struct Cells
{
  std::array<int, 2>   size;
  std::array<float, 2> first; ///< the centre of that cell
  std::array<float, 2> step;
  std::array<float, 2> width; ///< at least 1

  ITK_OPTICS_POINTWISE std::ptrdiff_t
                       Area() const
  {
    return static_cast<std::ptrdiff_t>(size[0]) * size[1];
  }

  ITK_OPTICS_POINTWISE float
  Mean(const float * plane, int x, int y) const
  {
    const Footprint across{ first[0] + static_cast<float>(x) * step[0], width[0] };
    const Footprint down{ first[1] + static_cast<float>(y) * step[1], width[1] };
    float           sum = 0;
    for (int j = down.First(); j <= down.Last(); ++j)
    {
      const float * row = plane + static_cast<std::ptrdiff_t>(Clamped(j, 0, size[1] - 1)) * size[0];
      float         part = 0;
      for (int i = across.First(); i <= across.Last(); ++i)
      {
        part += across.Overlap(i) * row[Clamped(i, 0, size[0] - 1)];
      }
      sum += down.Overlap(j) * part;
    }
    return sum / (width[0] * width[1]);
  }
};

using ColourMatrix = std::array<Colour, 3>;

ITK_OPTICS_POINTWISE Colour
operator*(const ColourMatrix & matrix, const Colour & colour)
{
  Colour product{};
  for (int i = 0; i < 3; ++i)
  {
    product[i] = matrix[i][0] * colour[0] + matrix[i][1] * colour[1] + matrix[i][2] * colour[2];
  }
  return product;
}

/** Over the cells: three planes, shrunk and in other primaries. */
struct ShrinkColours
{
  const float * planes;
  Cells         cells;
  ColourMatrix  matrix;
  Colour *      colours;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & cell) const
  {
    Colour mean{};
    for (int i = 0; i < 3; ++i)
    {
      mean[i] = cells.Mean(planes + i * cells.Area(), cell.position[0], cell.position[1]);
    }
    colours[cell.at] = matrix * mean;
  }
};

struct PlaneSurvey
{
  double sum;
  double squares;
  double steps; ///< the squared differences to the right and downward
  double peak;
  double full; ///< the number of values that reach a level
};

struct Surveying
{
  using Sum = PlaneSurvey;

  PlaneSurvey * surveys;

  static ITK_OPTICS_POINTWISE Sum
  Merge(const Sum & a, const Sum & b)
  {
    return {
      a.sum + b.sum, a.squares + b.squares, a.steps + b.steps, b.peak > a.peak ? b.peak : a.peak, a.full + b.full
    };
  }

  ITK_OPTICS_POINTWISE void
  Finish(int row, const Sum & sum) const
  {
    surveys[row] = sum;
  }
};

/** A row step over a plane. */
struct SurveyRows : Surveying
{
  const float *      plane;
  std::array<int, 2> size;
  float              level;
  double             aspect{ 1 }; ///< a pixel's width over its height

  ITK_OPTICS_POINTWISE Sum
  Gather(int y, const Team & team) const
  {
    const float * row = plane + static_cast<std::ptrdiff_t>(y) * size[0];
    const float * below = y + 1 < size[1] ? row + size[0] : row;
    Sum           sum{};
    for (int x = team.member; x < size[0]; x += team.size)
    {
      const double value = row[x];
      const double right = row[x + 1 < size[0] ? x + 1 : x] - row[x];
      const double down = (below[x] - row[x]) * aspect;
      sum = Merge(sum, { value, value * value, right * right + down * down, value, row[x] >= level ? 1.0 : 0.0 });
    }
    return sum;
  }
};

/** A row step of one row, which joins those. */
struct JoinSurveys : Surveying
{
  const PlaneSurvey * rows;
  int                 count;

  ITK_OPTICS_POINTWISE Sum
  Gather(int /*row*/, const Team & team) const
  {
    Sum sum{};
    for (int row = team.member; row < count; row += team.size)
    {
      sum = Merge(sum, rows[row]);
    }
    return sum;
  }
};
} // namespace itk::optics

#endif
