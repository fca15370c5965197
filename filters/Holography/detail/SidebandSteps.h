// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSidebandSteps_h
#define itkOpticsSidebandSteps_h

#include "Core/detail/Lattice.h"
#include "Core/detail/Plane.h"

/** The steps that find and cut out a sideband, and that take the empty instrument's wave off a field. */
namespace itk::optics
{
/** A rectangle of neighbouring bins of a spectrum. */
struct SpectrumCell
{
  float              power; ///< the mean over its bins
  float              peak;
  std::array<int, 2> peakBin;
};

/** Where part `part` of `parts` of a length begins. */
ITK_OPTICS_POINTWISE int
PartStart(int part, int parts, int length)
{
  return static_cast<int>(static_cast<std::int64_t>(part) * length / parts);
}

/** Runs over the cells. Of a real frame's spectrum the columns up to the Nyquist frequency will do. */
struct SumSpectrumCells
{
  Plane              spectrum;
  int                width; ///< of the frame
  std::array<int, 2> count;
  SpectrumCell *     cells;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const int    left = PartStart(pixel.position[0], count[0], width);
    const int    right = PartStart(pixel.position[0] + 1, count[0], width);
    const int    top = PartStart(pixel.position[1], count[1], spectrum.height);
    const int    bottom = PartStart(pixel.position[1] + 1, count[1], spectrum.height);
    SpectrumCell cell{ 0, 0, { left, top } };
    for (int y = top; y < bottom; ++y)
    {
      const Complex * row = spectrum.Row<Complex>(y);
      const Complex * twin = spectrum.Row<Complex>(y > 0 ? spectrum.height - y : 0);
      for (int x = left; x < right; ++x)
      {
        const float power = Intensity(x < spectrum.width ? row[x] : twin[width - x]);
        cell.power += power;
        if (power > cell.peak)
        {
          cell.peak = power;
          cell.peakBin = { x, y };
        }
      }
    }
    cell.power /= static_cast<float>((right - left) * (bottom - top));
    cells[pixel.at] = cell;
  }
};

/** Clears the bins outside an ellipse, and scales the others. */
struct KeepBand
{
  /** The edge fades over this part of the radius to each side. A hard one would ring far in from the frame's borders.
   */
  static constexpr float Softness = 0.15f;

  Complex *            band;
  std::array<int, 2>   centre;
  std::array<float, 2> radii;
  float                scale;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const float x = static_cast<float>(pixel.position[0] - centre[0]) / radii[0];
    const float y = static_cast<float>(pixel.position[1] - centre[1]) / radii[1];
    const float inside = fminf(fmaxf((1 + Softness - sqrtf(x * x + y * y)) / (2 * Softness), 0.f), 1.f);
    band[pixel.at] = band[pixel.at] * (inside * inside * (3 - 2 * inside) * scale);
  }
};

/** Sums field times conjugate reference, and the reference's intensity. */
struct MatchFields : Summing
{
  const Complex * field;
  const Complex * reference;

  ITK_OPTICS_POINTWISE Terms
  operator()(const Pixel & pixel) const
  {
    const Complex product = field[pixel.at] * Conjugate(reference[pixel.at]);
    return { product.re, product.im, Intensity(reference[pixel.at]) };
  }
};

/** Where the reference's intensity falls below `faint`, the ratio goes over to its mean. Noise there, or an edge, would
 * be an object in the sensor's plane. */
struct DivideFields
{
  Complex *       field;
  const Complex * reference;
  const Totals *  match; ///< of MatchFields
  float           faint;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const auto    power = static_cast<float>((*match)[2]);
    const Complex usual{ static_cast<float>((*match)[0]) / power, static_cast<float>((*match)[1]) / power };
    const Complex divisor = reference[pixel.at];
    const float   intensity = Intensity(divisor);
    const float   lack = intensity < faint ? faint - intensity : 0.f;
    field[pixel.at] = (field[pixel.at] * Conjugate(divisor) + usual * lack) * (1 / (intensity + lack));
  }
};

/** A phase in turns, in coordinates that go from -1 to 1 across the image. */
struct Wavefront
{
  static constexpr int TermsOfCurvature = 6;
  using Coefficients = std::array<double, TermsOfCurvature>;

  std::array<int, 2> size;
  Coefficients       coefficients;

  /** 1, x, y, x^2, xy and y^2 at a position in pixels. */
  ITK_OPTICS_POINTWISE Coefficients
  Basis(double column, double row) const
  {
    const double x = (2 * column + 1) / size[0] - 1;
    const double y = (2 * row + 1) / size[1] - 1;
    return { 1, x, y, x * x, x * y, y * y };
  }

  ITK_OPTICS_POINTWISE Complex
  Inverse(int column, int row) const
  {
    const auto   b = Basis(column, row);
    const auto & c = coefficients;
    return PhaseFactor(-(c[0] + c[1] * b[1] + c[2] * b[2] + c[3] * b[3] + c[4] * b[4] + c[5] * b[5]));
  }
};

/** Sums over a square of a field from which a wavefront was taken. */
struct WavefrontCell
{
  Complex                value;
  std::array<Complex, 2> step; ///< a pixel's conjugate times its neighbour along each axis
  float                  intensity;
  std::array<float, 2>   centre;
};

/** Runs over the cells, and samples each on a grid. */
struct SumWavefrontCells
{
  static constexpr int MostSamples = 8;

  const Complex *    field;
  Wavefront          wavefront;
  std::array<int, 2> count;
  WavefrontCell *    cells;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    std::array<int, 2> first{};
    std::array<int, 2> stride{};
    std::array<int, 2> samples{};
    WavefrontCell      cell{};
    for (int axis = 0; axis < 2; ++axis)
    {
      const int side = (wavefront.size[axis] - 1) / count[axis];
      first[axis] = PartStart(pixel.position[axis], count[axis], wavefront.size[axis] - 1);
      stride[axis] = (side - 1) / MostSamples + 1;
      samples[axis] = side / stride[axis];
      cell.centre[axis] =
        static_cast<float>(first[axis]) + 0.5f * static_cast<float>((samples[axis] - 1) * stride[axis]);
    }
    const auto at = [&](int x, int y) { return field[y * wavefront.size[0] + x] * wavefront.Inverse(x, y); };
    for (int i = 0; i < samples[0] * samples[1]; ++i)
    {
      const int     x = first[0] + i % samples[0] * stride[0];
      const int     y = first[1] + i / samples[0] * stride[1];
      const Complex value = at(x, y);
      cell.value = cell.value + value;
      cell.step = { cell.step[0] + at(x + 1, y) * Conjugate(value), cell.step[1] + at(x, y + 1) * Conjugate(value) };
      cell.intensity += Intensity(value);
    }
    cells[pixel.at] = cell;
  }
};

struct SubtractWavefront
{
  const Complex * field;
  Wavefront       wavefront;
  Complex *       output;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    output[pixel.at] = field[pixel.at] * wavefront.Inverse(pixel.position[0], pixel.position[1]);
  }
};
} // namespace itk::optics

#endif
