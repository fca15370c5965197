// SPDX-License-Identifier: Apache-2.0
#include "Camera/detail/CpuConvolution.h"

#include "Core/detail/Arena.h"
#include "Core/detail/Columns.h"

#include <algorithm>

namespace itk::optics
{
namespace
{
/** Rows or columns to a work item. */
constexpr int BlockLines = 16;

/** Whole cache lines, and an odd number of them, so that neighbouring lines do not share cache sets. */
std::ptrdiff_t
LineStride(int length)
{
  return std::ptrdiff_t{ (length + 7) / 8 | 1 } * 8;
}

struct Layout
{
  Plane          spectra; ///< of the rows
  Complex *      lines{};
  std::ptrdiff_t stride;
  std::ptrdiff_t perWorker;

  Layout(const Convolution & convolution, int workers, Arena & arena)
    : spectra{ nullptr,
               PixelType::Complex64,
               convolution.Columns(),
               convolution.Rows(),
               LineStride(convolution.Columns()) }
    , stride(LineStride(std::max(convolution.length[0], convolution.length[1])))
    , perWorker((BlockLines + 1) * stride)
  {
    spectra.data = arena.Take<Complex>(spectra.stride * (spectra.height + 1)); // an odd last row has a partner too
    lines = arena.Take<Complex>(workers * perWorker);
  }
};

ITK_OPTICS_VECTORIZED void
LoadRows(Convolution convolution, int band, int y, Complex * __restrict line)
{
  const SceneBands & scene = convolution.scene;
  const int          next = std::min(y + 1, scene.height - 1);
  const float *      first = scene.Row(band, y);
  const float *      second = scene.Row(band, next);
  const float        gain = scene.gains[band];
  Complex *          inside = line + convolution.before[0];
  for (int x = 0; x < scene.width; ++x)
  {
    inside[x].re = first[x] * gain * scene.FallOff(x, y);
    inside[x].im = second[x] * gain * scene.FallOff(x, next);
  }
  const Complex fill{ scene.Fill(band), scene.Fill(band) };
  std::fill(line, inside, scene.repeatsEdge ? Complex(inside[0]) : fill);
  std::fill(
    inside + scene.width, line + convolution.length[0], scene.repeatsEdge ? Complex(inside[scene.width - 1]) : fill);
}

ITK_OPTICS_VECTORIZED void
Split(const Complex * __restrict line, int length, Complex * __restrict first, Complex * __restrict second)
{
  SplitRows(line[0], line[0], first[0], second[0]);
  for (int k = 1; k <= length / 2; ++k)
  {
    SplitRows(line[k], line[length - k], first[k], second[k]);
  }
}

ITK_OPTICS_VECTORIZED void
Join(const Complex * __restrict first, const Complex * __restrict second, int length, Complex * __restrict line)
{
  JoinRows(first[0], second[0], true, line[0], line[0]);
  ITK_OPTICS_INDEPENDENT
  for (int k = 1; k < (length + 1) / 2; ++k)
  {
    JoinRows(first[k], second[k], false, line[k], line[length - k]);
  }
  if (length % 2 == 0)
  {
    JoinRows(first[length / 2], second[length / 2], true, line[length / 2], line[length / 2]);
  }
}

ITK_OPTICS_VECTORIZED void
StoreRows(Convolution convolution, int band, int y, const Complex * __restrict line)
{
  const float scale = convolution.Scale();
  for (int part = 0; part < 2 && y + part < convolution.size[1]; ++part)
  {
    float *       row = convolution.ResultRow(band, y + part);
    const float * values = &line[convolution.corner[0]].re + part;
    for (std::ptrdiff_t x = 0; x < convolution.size[0]; ++x)
    {
      row[x] = convolution.Floored(values[2 * x] * scale);
    }
  }
}

ITK_OPTICS_VECTORIZED void
ApplyDiffraction(Transfer transfer, int band, int kx, int length, Complex * __restrict spectrum)
{
  const float airyScale = transfer.airyScales[band];
  for (int row = 0; row < length; ++row)
  {
    const float factor = transfer.Diffraction(airyScale, kx, std::min(row, length - row));
    spectrum[row].re *= factor;
    spectrum[row].im *= factor;
  }
}

using Eight = float __attribute__((vector_size(32), aligned(4), may_alias));

/** Of the four complex numbers in a register. */
ITK_OPTICS_POINTWISE Complex
SumOf(const Eight & values)
{
  const auto half =
    __builtin_shufflevector(values, values, 0, 1, 2, 3) + __builtin_shufflevector(values, values, 4, 5, 6, 7);
  const auto whole = half + __builtin_shufflevector(half, half, 2, 3, 2, 3);
  return { whole[0], whole[1] };
}

/** PolarOtf::At, with the stencils of many frequencies found at once, and each of their rows in a register. */
ITK_OPTICS_VECTORIZED void
ApplyPolar(Transfer transfer, int band, int kx, int length, Complex * __restrict spectrum, Complex * __restrict factors)
{
  constexpr int    run = 64;
  const PolarOtf & otf = transfer.pupil;
  const float      density = otf.Density(band);
  const float      fx = static_cast<float>(kx) * transfer.step[0];
  for (int start = 0; start < length; start += run)
  {
    std::array<int, run>                  firsts;
    std::array<std::array<float, run>, 6> parts; // outward, the sign, and the weights of the rows
    for (int i = 0; i < run; ++i)
    {
      const int  ky = 2 * (start + i) > length ? start + i - length : start + i;
      const auto stencil = otf.StencilAt(density, fx, static_cast<float>(ky) * transfer.step[1]);
      const auto around = PolarOtf::Cubic(stencil.around);
      firsts[i] = stencil.first;
      parts[0][i] = stencil.outward;
      parts[1][i] = stencil.sign;
      ITK_OPTICS_UNROLL
      for (int row = 0; row < 4; ++row)
      {
        parts[2 + row][i] = around[row];
      }
    }
    for (int i = 0; i < std::min(run, length - start); ++i)
    {
      const Complex * nodes = otf.Band(band) + firsts[i];
      Eight           sums{};
      for (int row = 0; row < 4; ++row, nodes += otf.radii)
      {
        sums += *reinterpret_cast<const Eight *>(nodes) * parts[2 + row][i];
      }
      const float   x = parts[0][i];
      const Eight   outward = (x - Eight{ 1, 1, 0, 0, 0, 0, 0, 0 }) * (x - Eight{ 2, 2, 2, 2, 1, 1, 1, 1 }) *
                              (x - Eight{ 3, 3, 3, 3, 3, 3, 2, 2 }) / Eight{ -6, -6, 2, 2, -2, -2, 6, 6 };
      const Complex value = SumOf(sums * outward);
      factors[start + i] = { value.re, value.im * parts[1][i] };
    }
  }
  factors[length / 2] = transfer.OfPupil(band, kx, length / 2, length);
  for (int row = 0; row < length; ++row)
  {
    spectrum[row] = spectrum[row] * factors[row];
  }
}

ITK_OPTICS_VECTORIZED void
ApplyRadial(Transfer transfer, int band, int kx, int length, Complex * __restrict spectrum, float * __restrict factors)
{
  const Complex * nodes = transfer.pupil.Band(band);
  const float     density = transfer.pupil.Density(band);
  for (int ky = 0; ky <= length / 2; ++ky)
  {
    factors[ky] = transfer.pupil.Radial(nodes, density * transfer.Frequency(kx, ky));
  }
  std::reverse_copy(factors + 1, factors + (length + 1) / 2, factors + length / 2 + 1);
  for (int row = 0; row < length; ++row)
  {
    spectrum[row].re *= factors[row];
    spectrum[row].im *= factors[row];
  }
}

/** Interpolant::Apply with its nodes in two registers. */
ITK_OPTICS_VECTORIZED void
ApplyTable(Transfer transfer, int band, int kx, int length, Complex * __restrict spectrum, Complex * __restrict factors)
{
  const Complex * column = transfer.table + band * transfer.bandStride + std::ptrdiff_t{ kx } * transfer.nodes;
  for (int row = 0; row < length; ++row)
  {
    const Interpolant & interpolant = transfer.interpolants[length / 2 + (2 * row > length ? row - length : row)];
    const Eight         weights = *reinterpret_cast<const Eight *>(interpolant.weights.data());
    const auto *        nodes = reinterpret_cast<const Eight *>(column + interpolant.first);
    const Eight         sums = nodes[0] * __builtin_shufflevector(weights, weights, 0, 0, 1, 1, 2, 2, 3, 3) +
                               nodes[1] * __builtin_shufflevector(weights, weights, 4, 4, 5, 5, 6, 6, 7, 7);
    factors[row] = SumOf(sums);
  }
  factors[length / 2] = transfer.Tabulated(band, kx, length / 2, length);
  for (int row = 0; row < length; ++row)
  {
    spectrum[row] = spectrum[row] * factors[row];
  }
}

/** `scratch` is a line too. */
void
ApplyOtf(const Transfer & transfer, int band, int kx, int length, Complex * spectrum, Complex * scratch)
{
  if (transfer.airyScales)
  {
    ApplyDiffraction(transfer, band, kx, length, spectrum);
  }
  if (transfer.pupil.values)
  {
    transfer.pupil.angles > 0 ? ApplyPolar(transfer, band, kx, length, spectrum, scratch)
                              : ApplyRadial(transfer, band, kx, length, spectrum, &scratch->re);
  }
  if (transfer.table)
  {
    ApplyTable(transfer, band, kx, length, spectrum, scratch);
  }
}

ITK_OPTICS_VECTORIZED void
AddWeighted(const Complex * __restrict values, float weight, int count, Complex * __restrict sums)
{
  for (int i = 0; i < count; ++i)
  {
    sums[i].re += weight * values[i].re;
    sums[i].im += weight * values[i].im;
  }
}

void
TransformColumns(const Convolution & convolution,
                 const Layout &      layout,
                 const FftwLine &    fft,
                 int                 band,
                 int                 left,
                 Complex *           work)
{
  using Part = Convolution::Part;
  const int count = std::min(BlockLines, convolution.Columns() - left);
  const int length = convolution.length[1];
  const int top = convolution.before[1];
  Complex * lines = work + layout.stride;
  if (convolution.part != Part::Back)
  {
    GatherColumns(layout.spectra.Crop(left, 0, count, convolution.scene.height), lines + top, layout.stride);
  }
  for (int kx = left; kx < left + count; ++kx)
  {
    Complex * line = lines + (kx - left) * layout.stride;
    if (convolution.part == Part::Back)
    {
      std::copy_n(convolution.SpectrumOf(band, kx), length, work);
      fft.Inverse(work, line);
      continue;
    }
    const auto padding = [&](int y) {
      const int row = convolution.SceneRow(y);
      return row < 0 ? convolution.FillOf(band, kx) : line[top + row];
    };
    std::fill(line, line + top, padding(0));
    std::fill(line + top + convolution.scene.height, line + length, padding(length - 1));
    fft.Forward(line, work);
    if (convolution.part == Part::Forward)
    {
      std::copy_n(work, length, convolution.SpectrumOf(band, kx));
      continue;
    }
    ApplyOtf(convolution.transfer, band, kx, length, work, line);
    fft.Inverse(work, line);
  }
  if (convolution.part != Part::Forward)
  {
    ScatterColumns(
      lines + convolution.corner[1], layout.stride, layout.spectra.Crop(left, 0, count, convolution.size[1]));
  }
}
} // namespace

std::size_t
CpuConvolution::WorkBytes(const Convolution & convolution) const
{
  return Arena::Measure([&](Arena & arena) { return Layout(convolution, m_Host.workers, arena); });
}

void
CpuConvolution::Run(const Convolution & convolution, void * work)
{
  Arena            arena(work);
  const Layout     layout(convolution, m_Host.workers, arena);
  const FftwLine & rows = m_Plans.Get(convolution.length[0], *m_Host.fftwLock);
  const FftwLine & columns = m_Plans.Get(convolution.length[1], *m_Host.fftwLock);
  const auto       spectrum = [&](int y) { return layout.spectra.Row<Complex>(y); };
  const auto       forEachPair = [&](int height, const auto & body) {
    m_Host.parallelFor((height + BlockLines - 1) / BlockLines, [&](int block, int worker) {
      Complex * line = layout.lines + worker * layout.perWorker;
      for (int y = block * BlockLines; y < std::min((block + 1) * BlockLines, height); y += 2)
      {
        body(y, line, line + layout.stride);
      }
    });
  };
  for (int band = 0; band < convolution.scene.count; ++band)
  {
    forEachPair(convolution.part == Convolution::Part::Back ? 0 : convolution.scene.height,
                [&](int y, Complex * line, Complex * transformed) {
                  LoadRows(convolution, band, y, line);
                  rows.Forward(line, transformed);
                  Split(transformed, convolution.length[0], spectrum(y), spectrum(y + 1));
                });
    m_Host.parallelFor((convolution.Columns() - 1) / BlockLines + 1, [&](int block, int worker) {
      TransformColumns(
        convolution, layout, columns, band, block * BlockLines, layout.lines + worker * layout.perWorker);
    });
    forEachPair(
      convolution.part == Convolution::Part::Forward ? 0 : convolution.size[1],
      [&](int y, Complex * line, Complex * transformed) {
        Join(spectrum(y), spectrum(std::min(y + 1, convolution.size[1] - 1)), convolution.length[0], transformed);
        rows.Inverse(transformed, line);
        StoreRows(convolution, band, y, line);
      });
  }
}

void
CpuConvolution::Mix(const SpectrumMix & mix, void * work) const
{
  const int            length = mix.length[1];
  const std::ptrdiff_t stride = LineStride(length);
  m_Host.parallelFor(mix.length[0] / 2 + 1, [&](int kx, int worker) {
    Complex *            line = static_cast<Complex *>(work) + 2 * stride * worker;
    const std::ptrdiff_t column = std::ptrdiff_t{ kx } * length;
    const std::ptrdiff_t area = mix.Area();
    for (int colour = 0; colour < 3; ++colour)
    {
      std::fill_n(mix.sums + colour * area + column, length, Complex{});
    }
    for (int band = 0; band < mix.bands; ++band)
    {
      if (mix.transfer.Passes(band, mix.transfer.Frequency(kx, 0)))
      {
        std::copy_n(mix.spectra + band * area + column, length, line);
        ApplyOtf(mix.transfer, band, kx, length, line, line + stride);
        for (int colour = 0; colour < 3; ++colour)
        {
          AddWeighted(line, mix.weights[band][colour], length, mix.sums + colour * area + column);
        }
      }
    }
  });
}
} // namespace itk::optics
