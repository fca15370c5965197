// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsBackgroundSteps_h
#define itkOpticsBackgroundSteps_h

#include "Phase/detail/WrappedPhase.h"

/** The steps that take a background off a phase. */
namespace itk::optics
{
/** Divides a complex field by its reference, or subtracts phases. A real pixel is a phase. */
struct SubtractReference
{
  Plane input;
  Plane reference;
  bool  wraps;
  Plane output;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const Complex value = input.Read(pixel.at, 0);
    const Complex other = reference.Read(pixel.at, 0);
    const float   size = IsComplex(reference.type) ? hypotf(other.re, other.im) : 1.f;
    if (IsComplex(input.type))
    {
      const Complex unit = IsComplex(reference.type) ? other * (1 / size) : PhaseFactor(other.re / (2 * Pi));
      const Complex ratio = value * Conjugate(unit) * (1 / size);
      output.Row<Complex>(0)[pixel.at] = IsValid(ratio.re) && IsValid(ratio.im) ? ratio : Complex{ Masked, Masked };
      return;
    }
    const float difference = value.re - (IsComplex(reference.type) ? atan2f(other.im, other.re) : other.re);
    const float result = wraps ? static_cast<float>(difference - 2 * Pi * rint(difference / (2 * Pi))) : difference;
    output.Row<float>(0)[pixel.at] = size > 0 && IsValid(result) ? result : Masked;
  }
};

/** A polynomial in coordinates that go from -1 to 1 across the image. */
struct Polynomial
{
  static constexpr int MostOrder = 6;
  static constexpr int MostTerms = (MostOrder + 1) * (MostOrder + 2) * (MostOrder + 3) / 6;

  Lattice lattice;
  int     order;

  /** By falling powers of z, within those of y, and within those of x. */
  std::array<double, MostTerms> coefficients;

  /** The highest power along an axis, of the degree that is left. */
  ITK_OPTICS_POINTWISE int
  TopPower(int axis, int degree) const
  {
    return degree < lattice.size[axis] ? degree : lattice.size[axis] - 1;
  }

  ITK_OPTICS_POINTWISE double
  Coordinate(int axis, int position) const
  {
    return (2 * position + 1.0) / lattice.size[axis] - 1;
  }

  ITK_OPTICS_POINTWISE double
  operator()(const std::array<int, 3> & position) const
  {
    const double x = Coordinate(0, position[0]);
    const double y = Coordinate(1, position[1]);
    const double z = Coordinate(2, position[2]);
    int          term = 0;
    double       inZ = 0;
    for (int c = TopPower(2, order); c >= 0; --c)
    {
      double inY = 0;
      for (int b = TopPower(1, order - c); b >= 0; --b)
      {
        double inX = 0;
        for (int a = TopPower(0, order - c - b); a >= 0; --a)
        {
          inX = inX * x + coefficients[term++];
        }
        inY = inY * y + inX;
      }
      inZ = inZ * z + inY;
    }
    return inZ;
  }
};

/** Where a phase means something. Each plane is optional. */
struct Light
{
  Plane field; ///< whose phase it is
  Plane beam;  ///< the reference by which that was divided, so that it no longer shows the dark

  ITK_OPTICS_POINTWISE float
  operator()(int at) const
  {
    return (field.data ? Intensity(field.Read(at, 0)) : 1.f) * (beam.data ? Intensity(beam.Read(at, 0)) : 1.f);
  }
};

/** Pixels spread over the image by the golden ratio, which no periodic pattern shares. It runs over the samples. */
struct TakeSamples
{
  /** Each has a number for every sample. Those round it are before and after it along x, and along y, less the sample
   * itself; NaN outside the image. */
  enum Row : std::uint8_t
  {
    Value = 0,
    Brightness = 1,
    Around = 2,
    RowCount = Around + 4
  };

  Plane   input;
  Light   light;
  Lattice lattice;
  int     sampleCount;
  int     reach; ///< from a sample to its neighbours, in pixels
  float * rows;

  static ITK_OPTICS_POINTWISE int
  PlaceOf(int number, int count, const Lattice & lattice)
  {
    const std::uint32_t fraction = static_cast<std::uint32_t>(number) * 2654435769U;
    return count == lattice.Count() ? number : static_cast<int>((std::uint64_t{ fraction } * lattice.Count()) >> 32);
  }

  /** The usual one: about as far as a hologram's noise is alike. */
  static ITK_OPTICS_POINTWISE int
  Reach(const Lattice & lattice)
  {
    const int side = lattice.size[0] < lattice.size[1] ? lattice.size[0] : lattice.size[1];
    return side < 128 ? side / 43 + 1 : 4;
  }

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & item) const
  {
    const int   at = PlaceOf(item.at, sampleCount, lattice);
    const Pixel pixel = PixelAt(lattice, at);
    const float value = input.Read(at, 0).re;
    const auto  own = [&](int row) -> float & { return rows[row * sampleCount + item.at]; };
    own(Value) = value;
    own(Brightness) = light(at);
    for (int side = 0; side < 4; ++side)
    {
      const int  step = (side % 2 * 2 - 1) * reach;
      const int  place = pixel.position[side / 2] + step;
      const bool isInside = place >= 0 && place < lattice.size[side / 2];
      own(Around + side) = isInside ? input.Read(at + step * (side < 2 ? 1 : lattice.size[0]), 0).re - value : Masked;
    }
  }
};

/** Whether a pixel is off the rim, where a field rings. */
ITK_OPTICS_POINTWISE bool
IsInner(const Lattice & lattice, const Pixel & pixel, int rim)
{
  return pixel.position[0] >= rim && pixel.position[0] < lattice.size[0] - rim && pixel.position[1] >= rim &&
         pixel.position[1] < lattice.size[1] - rim;
}

/** Sums what stands out of a levelled phase, each way. The dark does not count. */
struct WeighObjects : Summing
{
  enum Term : std::uint8_t
  {
    Above,
    Below
  };

  Lattice       lattice;
  const float * phase;
  Light         light;
  float         faint;
  float         least;

  ITK_OPTICS_POINTWISE Terms
  operator()(const Pixel & pixel) const
  {
    const bool  counts = IsInner(lattice, pixel, 3 * TakeSamples::Reach(lattice)) && light(pixel.at) > faint;
    const float value = counts ? phase[pixel.at] : 0.f;
    return { value > least ? value : 0.f, value < -least ? -value : 0.f };
  }
};

/** Cells are round, and the gaps between them hollow, with corners. So most of the length of all outlines bends round
 * the side that the objects are on. It sums the squared slope where a contour bends gently round each side. */
struct WeighOutlines : Summing
{
  enum Term : std::uint8_t
  {
    RoundHigh,
    RoundLow
  };

  Lattice       lattice;
  const float * phase;
  Light         light;
  float         faint;
  int           reach; ///< as for samples

  ITK_OPTICS_POINTWISE float
  Between(int at, float x, float y) const
  {
    const float   right = x - floorf(x);
    const float   down = y - floorf(y);
    const float * row =
      phase + at + static_cast<std::ptrdiff_t>(floorf(y)) * lattice.size[0] + static_cast<int>(floorf(x));
    const float * next = row + lattice.size[0];
    return (1 - down) * (row[0] + right * (row[1] - row[0])) + down * (next[0] + right * (next[1] - next[0]));
  }

  ITK_OPTICS_POINTWISE Terms
  operator()(const Pixel & pixel) const
  {

    if (!IsInner(lattice, pixel, 4 * reach) || light(pixel.at) <= faint)
    {
      return {};
    }
    const int   rows = reach * lattice.size[0];
    const float alongX = phase[pixel.at + reach] - phase[pixel.at - reach];
    const float alongY = phase[pixel.at + rows] - phase[pixel.at - rows];
    const float slope = sqrtf(alongX * alongX + alongY * alongY);
    if (!IsValid(slope) || slope < 1e-6f)
    {
      return {};
    }
    const float x = static_cast<float>(-2 * reach) * alongY / slope;
    const float y = static_cast<float>(2 * reach) * alongX / slope;
    const float bend = 2 * phase[pixel.at] - Between(pixel.at, x, y) - Between(pixel.at, -x, -y);
    const float weight = fabsf(bend) < slope / 2 ? slope * slope : 0.f;
    return { bend > 0 ? weight : 0.f, bend < 0 ? weight : 0.f };
  }
};

/** Counts the pixels of objects that twin-image removal cannot have got right. */
struct CheckInLineObjects : Summing
{
  enum Term : std::uint8_t
  {
    Objects,
    Strong, ///< beyond pi, or darkened, which is how a phase that is held below pi gives way
    Wide    ///< the object reaches `radius` pixels further on all four sides
  };

  Lattice       lattice;
  const float * phase;
  Light         light;
  float         dark;
  float         least;
  int           radius;

  ITK_OPTICS_POINTWISE Terms
  operator()(const Pixel & pixel) const
  {
    const float value = fabsf(phase[pixel.at]);
    if (!(value > least) || !IsInner(lattice, pixel, 3 * TakeSamples::Reach(lattice)))
    {
      return {};
    }
    bool isWide = IsInner(lattice, pixel, radius);
    for (int way = 0; way < 4; ++way)
    {
      for (int step = 1; isWide && step <= radius; ++step)
      {
        isWide = fabsf(phase[pixel.at + (way % 2 * 2 - 1) * step * (way < 2 ? 1 : lattice.size[0])]) > least;
      }
    }
    return { 1, value > 1.05 * Pi || (value > 1 && light(pixel.at) < dark) ? 1.f : 0.f, isWide ? 1.f : 0.f };
  }
};

/** Sums over the background pixels of part of a column. */
struct ColumnMoments
{
  static constexpr int Rows = 256;

  std::array<double, 2 * Polynomial::MostOrder + 1> ofOne; ///< y^n
  std::array<double, Polynomial::MostOrder + 1>     ofValue;
};

/** Runs over (x, part of the column, z). Background is what the mask selects and what lies near `estimate`. */
struct SumColumnMoments
{
  Plane           input;
  Plane           mask; ///< optional
  Polynomial      estimate;
  double          reach;
  ColumnMoments * moments;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & column) const
  {
    const auto &  size = estimate.lattice.size;
    const auto &  position = column.position;
    ColumnMoments sums{};
    for (int y = position[1] * ColumnMoments::Rows; y < (position[1] + 1) * ColumnMoments::Rows && y < size[1]; ++y)
    {
      const int   at = (position[2] * size[1] + y) * size[0] + position[0];
      const float value = input.Read(at, 0).re;
      if (IsValid(value) && (!mask.data || fabsf(mask.Read(at, 0).re) > 0) &&
          fabs(value - estimate({ position[0], y, position[2] })) <= reach)
      {
        Add(sums, estimate.Coordinate(1, y), value);
      }
    }
    moments[column.at] = sums;
  }

  static ITK_OPTICS_POINTWISE void
  Add(ColumnMoments & sums, double y, double value)
  {
    double power = 1;
    for (double & sum : sums.ofOne)
    {
      sum += power;
      power *= y;
    }
    for (double & sum : sums.ofValue)
    {
      sum += value;
      value *= y;
    }
  }
};

/** Gathers the columns' moments into a few groups, so that little comes to the host. It runs over (the number in a
 * ColumnMoments, the power of x, the group within the power of z). */
struct GatherMoments
{
  static constexpr int Groups = 32;
  static constexpr int OfOne = 2 * Polynomial::MostOrder + 1;
  static constexpr int Numbers = sizeof(ColumnMoments) / sizeof(double);

  const ColumnMoments * moments;
  Lattice               columns;
  Polynomial            shape;
  double *              sums;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const int  number = pixel.position[0];
    const int  a = pixel.position[1];
    const int  c = pixel.position[2] / Groups;
    const bool isOfOne = number < OfOne;
    const bool counts = isOfOne ? a + number + c <= 2 * shape.order : a + number - OfOne + c <= shape.order;
    double     sum = 0;
    for (int row = 0; counts && row < columns.size[1] * columns.size[2]; ++row)
    {
      double inRow = 0;
      for (int x = pixel.position[2] % Groups; x < columns.size[0]; x += Groups)
      {
        const ColumnMoments & column = moments[row * columns.size[0] + x];
        inRow += Power(shape.Coordinate(0, x), a) * (isOfOne ? column.ofOne[number] : column.ofValue[number - OfOne]);
      }
      sum += Power(shape.Coordinate(2, row / columns.size[1]), c) * inRow;
    }
    sums[pixel.at] = sum;
  }

  static ITK_OPTICS_POINTWISE double
  Power(double base, int exponent)
  {
    double power = 1;
    for (int i = 0; i < exponent; ++i)
    {
      power *= base;
    }
    return power;
  }
};

/** Takes a polynomial of low order off an image, in float32 and in a form that vectorises. */
struct SubtractSurface
{
  static constexpr int MostOrder = 4;

  const float *                                               input;
  std::array<std::array<float, MostOrder + 1>, MostOrder + 1> coefficients; ///< by the powers of y and of x
  std::array<float, 2>                                        pixelSize;    ///< where the image goes from -1 to 1
  float *                                                     output;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const float x = (static_cast<float>(pixel.position[0]) + 0.5f) * pixelSize[0] - 1;
    const float y = (static_cast<float>(pixel.position[1]) + 0.5f) * pixelSize[1] - 1;
    const auto  along = [&](int a) {
      return (((coefficients[4][a] * y + coefficients[3][a]) * y + coefficients[2][a]) * y + coefficients[1][a]) * y +
             coefficients[0][a];
    };
    output[pixel.at] = input[pixel.at] - ((((along(4) * x + along(3)) * x + along(2)) * x + along(1)) * x + along(0));
  }
};

/** Gives a field another phase, times a sign, wherever that is valid. */
struct ReplacePhase
{
  const Complex * field;
  const float *   phase;
  float           sign;
  Complex *       output;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const Complex value = field[pixel.at];
    const bool    isValid = IsValid(phase[pixel.at]);
    const Complex factor = PhaseFactor(isValid ? sign * phase[pixel.at] / RadiansPerTurn : 0.f);
    output[pixel.at] = isValid ? factor * sqrtf(Intensity(value)) : value;
  }
};

struct SubtractPolynomial
{
  Plane      input;
  Polynomial background;
  float *    output;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    output[pixel.at] = static_cast<float>(input.Read(pixel.at, 0).re - background(pixel.position));
  }
};
} // namespace itk::optics

#endif
