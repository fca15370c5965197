// SPDX-License-Identifier: Apache-2.0
#include "Support/SlowOptics.h"

#include "itkOpticsSpectrum.h"

#include <numeric>

namespace itk::optics::test
{
namespace
{
using ComplexGrid = std::vector<std::complex<double>>;

/** The DFT of each row, as a column of the result. */
ComplexGrid
TransformRows(const ComplexGrid & rows, std::size_t length, int sign)
{
  const std::size_t count = rows.size() / length;
  ComplexGrid       roots(length);
  for (std::size_t k = 0; k < length; ++k)
  {
    roots[k] = std::polar(1.0, sign * 2 * Pi * static_cast<double>(k) / static_cast<double>(length));
  }
  ComplexGrid columns(rows.size());
  for (std::size_t at = 0; at < rows.size(); ++at)
  {
    for (std::size_t i = 0; i < length; ++i)
    {
      columns[at] += rows[at % count * length + i] * roots[at / count * i % length];
    }
  }
  return columns;
}

/** A square of samples round the chief ray, and zero outside. */
struct Square
{
  int    side;
  Values samples = Values(static_cast<std::size_t>(side) * side);

  double
  Centre() const
  {
    return 0.5 * (side - 1);
  }

  double
  At(int x, int y) const
  {
    return x >= 0 && y >= 0 && x < side && y < side ? samples[y * side + x] : 0;
  }

  double
  Between(double x, double y) const
  {
    const auto   i = static_cast<int>(std::floor(x));
    const auto   j = static_cast<int>(std::floor(y));
    const double a = x - i;
    const double b = y - j;
    return (1 - b) * ((1 - a) * At(i, j) + a * At(i + 1, j)) + b * ((1 - a) * At(i, j + 1) + a * At(i + 1, j + 1));
  }

  /** Over a square of `width` samples round (x, y). */
  double
  Integral(double x, double y, double width) const
  {
    const auto shared = [&](double centre, int k) {
      return std::max(std::min(centre + width / 2, k + 0.5) - std::max(centre - width / 2, k - 0.5), 0.0);
    };
    double sum = 0;
    for (auto j = static_cast<int>(y - width / 2 - 1); j < y + width / 2 + 1; ++j)
    {
      for (auto i = static_cast<int>(x - width / 2 - 1); i < x + width / 2 + 1; ++i)
      {
        sum += shared(x, i) * shared(y, j) * At(i, j);
      }
    }
    return sum;
  }
};

/** The weight of node `i` in a linear interpolation that holds the ends. */
double
Hat(const Values & nodes, std::size_t i, double at)
{
  if (at < nodes[i])
  {
    return i == 0 ? 1 : std::max((at - nodes[i - 1]) / (nodes[i] - nodes[i - 1]), 0.0);
  }
  return i + 1 == nodes.size() ? 1 : std::max((nodes[i + 1] - at) / (nodes[i + 1] - nodes[i]), 0.0);
}

Square
BlendedPsf(const LensData & lens, double height, double wavelength)
{
  Square            blend{ lens.psfs[0].sides[0] };
  const std::size_t count = lens.psfGrid.wavelengths.size();
  for (std::size_t i = 0; i < lens.psfs.size(); ++i)
  {
    const double weight =
      Hat(lens.psfGrid.heights, i / count, height) * Hat(lens.psfGrid.wavelengths, i % count, wavelength);
    const auto & psf = lens.psfs[i].samples;
    const double sum = weight > 0 ? std::accumulate(psf.begin(), psf.end(), 0.0) : 0;
    for (std::size_t at = 0; weight > 0 && at < psf.size(); ++at)
    {
      blend.samples[at] += weight * psf[at] / sum;
    }
  }
  return blend;
}

Square
KernelOf(const Square & psf, double angle, double pitch, CameraEnums::Rotation rotation)
{
  const double centre = psf.Centre();
  const double width = std::max(pitch, 1.0);
  const auto   unturned = [&, cosine = std::cos(angle), sine = std::sin(angle)](double x, double y) {
    return std::pair{ centre + x * cosine + y * sine, centre - x * sine + y * cosine };
  };
  Square turned{ psf.side };
  for (int at = 0; at < psf.side * psf.side; ++at)
  {
    const auto [row, column] = std::div(at, psf.side);
    const auto [u, v] = unturned(column - centre, row - centre);
    turned.samples[at] = psf.Between(u, v);
  }
  const auto radius = static_cast<int>(std::ceil((psf.side + width) / 2 / pitch - 1e-4)) - 1;
  Square     kernel{ 2 * radius + 1 };
  for (int at = 0; at < kernel.side * kernel.side; ++at)
  {
    const auto [row, column] = std::div(at, kernel.side);
    const double x = (column - radius) * pitch;
    const double y = (row - radius) * pitch;
    const auto [u, v] = unturned(x, y);
    constexpr double tieBreak = 1.0 / 1024;
    kernel.samples[at] = rotation == CameraEnums::Rotation::Bilinear
                           ? turned.Integral(centre + x, centre + y, width)
                           : psf.Integral(std::round(u + tieBreak), std::round(v + tieBreak), width);
  }
  return kernel;
}
} // namespace

Values
SlowConvolution(const Bands & image, const OtfFormula & otf)
{
  const auto        size = image.GetBufferedRegion().GetSize();
  const std::size_t area = size[0] * size[1];
  const auto        frequency = [&](std::size_t k, unsigned int axis) {
    return (static_cast<double>(k) / static_cast<double>(size[axis]) - (2 * k >= size[axis] ? 1 : 0)) /
           image.GetSpacing()[axis];
  };
  Values result;
  for (std::size_t band = 0; band < size[2]; ++band)
  {
    const float * pixels = image.GetBufferPointer() + band * area;
    ComplexGrid   field = TransformRows(TransformRows({ pixels, pixels + area }, size[0], -1), size[1], -1);
    for (std::size_t at = 0; at < area; ++at)
    {
      // Half the sampling rate has both signs. Taking the real part sees to that along x.
      const double fx = frequency(at % size[0], 0);
      const double fy = frequency(at / size[0], 1);
      const auto   value = otf(fx, fy, static_cast<int>(band));
      field[at] *= 2 * (at / size[0]) == size[1] ? (value + otf(fx, -fy, static_cast<int>(band))) / 2.0 : value;
    }
    for (const auto & value : TransformRows(TransformRows(field, size[0], 1), size[1], 1))
    {
      result.push_back(value.real() / static_cast<double>(area));
    }
  }
  return result;
}

Values
SlowRayTrace(const Bands & image, const RayTraceLens & lens, CameraEnums::Rotation rotation, int margin)
{
  const Values wavelengths = OpticsSpectrum::GetWavelengths(image.GetMetaDataDictionary());
  const auto   size = image.GetBufferedRegion().GetSize();
  const int    width = static_cast<int>(size[0]) + 2 * margin;
  const int    height = static_cast<int>(size[1]) + 2 * margin;
  const double pitch = image.GetSpacing()[0];
  Values       result(wavelengths.size() * width * height);
  for (OffsetValueType at = 0; at < static_cast<OffsetValueType>(size[0] * size[1] * size[2]); ++at)
  {
    const double value = image.GetBufferPointer()[at];
    if (value == 0)
    {
      continue;
    }
    const auto   index = image.ComputeIndex(at);
    const double x = static_cast<double>(index[0] + margin) - 0.5 * (width - 1);
    const double y = static_cast<double>(index[1] + margin) - 0.5 * (height - 1);
    const Square psf = BlendedPsf(lens.GetData(), pitch * std::hypot(x, y), wavelengths[index[2]]);
    const Square kernel = KernelOf(psf, std::atan2(y, x), pitch / lens.GetData().psfs[0].spacing[0], rotation);
    const double sum = std::accumulate(kernel.samples.begin(), kernel.samples.end(), 0.0);
    for (int tap = 0; tap < kernel.side * kernel.side; ++tap)
    {
      const auto column = index[0] + margin + tap % kernel.side - kernel.side / 2;
      const auto row = index[1] + margin + tap / kernel.side - kernel.side / 2;
      if (column >= 0 && row >= 0 && column < width && row < height)
      {
        result[(index[2] * height + row) * width + column] += value * kernel.samples[tap] / sum;
      }
    }
  }
  return result;
}

double
DefocusedOtf(double waves, double shear)
{
  constexpr int steps = 4000;
  const double  a = 4 * Pi * waves * shear;
  const double  top = std::sqrt(std::max(1 - shear * shear / 4, 0.0));
  double        sum = 0;
  for (int step = 0; step < steps; ++step)
  {
    const double half = std::sqrt(1 - std::pow(top * (step + 0.5) / steps, 2)) - shear / 2;
    sum += a == 0 ? half : std::sin(a * half) / a;
  }
  return 4 / Pi * sum * top / steps;
}
} // namespace itk::optics::test
