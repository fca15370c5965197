// SPDX-License-Identifier: Apache-2.0
#include "Holography/detail/CpuLineTransform.h"

#include "Core/detail/Columns.h"

#include <algorithm>

namespace itk::optics
{
namespace
{
/** Lines to a work item. As columns they are four cache lines wide, which keeps memory busy. */
constexpr int BlockLines = 32;

/** Samples from one work line to the next. The extra cache line keeps them from sharing cache sets. */
std::ptrdiff_t
LineStride(int length)
{
  return (length + 15) / 16 * 16 + 8;
}

std::size_t
WorkerBytes(const LinePass & pass)
{
  return AlignUp(sizeof(Complex) * LineStride(pass.length) * ((pass.columns ? BlockLines : 1) + 1));
}

ITK_OPTICS_VECTORIZED void
Multiply(Complex * __restrict line, const Complex * __restrict table, int count)
{
  for (int i = 0; i < count; ++i)
  {
    line[i] = line[i] * table[i];
  }
}

ITK_OPTICS_VECTORIZED void
Add(Complex * line, Complex value, int count)
{
  for (int i = 0; i < count; ++i)
  {
    line[i] = line[i] + value;
  }
}

/** The transfer function is even in y, so each value is computed once, into `table`, and used twice. */
ITK_OPTICS_VECTORIZED void
MultiplyAngular(Complex * __restrict spectrum, AngularTransfer angular, int column, Complex * __restrict table)
{
  const int length = angular.height;
  const int half = length / 2 + 1;
  if (angular.evanescent)
  {
    for (int y = 0; y < half; ++y)
    {
      table[y] = angular.At<true>(column, y);
    }
  }
  else
  {
    for (int y = 0; y < half; ++y)
    {
      table[y] = angular.At<false>(column, y);
    }
  }
  std::reverse_copy(table + 1, table + length - half + 1, table + half);
  Multiply(spectrum, table, length);
}

ITK_OPTICS_VECTORIZED void
LoadRow(const Plane & source, int y, Complex * __restrict line)
{
  VisitPixelType(source.type, [&, width = source.width](auto pixel) {
    const auto * row = source.Row<decltype(pixel)>(y);
    for (int x = 0; x < width; ++x)
    {
      line[x] = ToComplex(row[x]);
    }
  });
}

/** The steps before the first FFT, on a line that holds the source's samples. */
void
Prepare(const LinePass & pass, Complex * line)
{
  const int count = pass.SourceSamples();
  Complex * samples = line + pass.sourceOffset;
  std::fill(line, samples, Complex{});
  std::fill(samples + count, line + pass.length, Complex{});
  if (pass.subtract)
  {
    Add(samples, *pass.subtract * -1.f, count);
  }
  if (pass.before)
  {
    Multiply(samples, pass.before + pass.sourceOffset, count);
  }
}

/** All steps on a line that holds the source's samples. Returns where the target's are: in `line` or in `spare`. */
const Complex *
TransformLine(const LinePass & pass, const FftwLine & fft, int index, Complex * line, Complex * spare)
{
  Prepare(pass, line);
  pass.forward ? fft.Forward(line, spare) : fft.Inverse(line, spare);
  Complex * result = spare + pass.targetOffset;
  if (pass.forward && pass.inverse)
  {
    if (pass.useAngular)
    {
      MultiplyAngular(spare, pass.angular, pass.firstLine + index, line);
    }
    else if (pass.transfer)
    {
      Multiply(spare, pass.transfer, pass.length);
    }
    fft.Inverse(spare, line);
    result = line + pass.targetOffset;
  }
  if (pass.add)
  {
    Add(result, *pass.add, pass.TargetSamples());
  }
  if (pass.after)
  {
    Multiply(result, pass.after + pass.targetOffset, pass.TargetSamples());
  }
  return result;
}

void
TransformRows(const LinePass & pass, const FftwLine & fft, Complex * work)
{
  Complex * spare = work;
  Complex * line = work + LineStride(pass.length);
  for (int y = 0; y < pass.Lines(); ++y)
  {
    // Even a plain row is copied first: FFTW reads in strides, which is slow from main memory.
    LoadRow(pass.source, y, line + pass.sourceOffset);
    const Complex * result = TransformLine(pass, fft, y, line, spare);
    if (pass.target.type == PixelType::UInt8)
    {
      MapRowToGrey(result, pass.target.width, pass.display, pass.target.Row<std::uint8_t>(y));
    }
    else
    {
      std::copy_n(result, pass.target.width, pass.target.Row<Complex>(y));
    }
  }
}

void
TransformColumns(const LinePass & pass, const FftwLine & fft, Complex * work)
{
  const std::ptrdiff_t stride = LineStride(pass.length);
  Complex *            spare = work;
  Complex *            lines = work + stride;
  GatherColumns(pass.source, lines + pass.sourceOffset, stride);
  for (int x = 0; x < pass.Lines(); ++x)
  {
    Complex * line = lines + x * stride;
    if (const Complex * result = TransformLine(pass, fft, x, line, spare); result != line + pass.targetOffset)
    {
      std::copy_n(result, pass.target.height, line + pass.targetOffset);
    }
  }
  ScatterColumns(lines + pass.targetOffset, stride, pass.target);
}
} // namespace

ITK_OPTICS_VECTORIZED void
MapRowToGrey(const Complex * __restrict field, int count, DisplayMap map, std::uint8_t * __restrict picture)
{
  // One loop, written twice: the compiler drops powf from the first, and vectorises it.
  if (map.gamma == 0.5f)
  {
    for (int i = 0; i < count; ++i)
    {
      picture[i] = map.Grey(sqrtf(Intensity(field[i])));
    }
    return;
  }
  for (int i = 0; i < count; ++i)
  {
    picture[i] = map(field[i]);
  }
}

std::size_t
CpuLineTransform::WorkBytes(const LinePass & pass) const
{
  return m_Host.workers * WorkerBytes(pass);
}

void
CpuLineTransform::Run(const LinePass & pass, void * work)
{
  const FftwLine & fft = m_Plans.Get(pass.length, *m_Host.fftwLock);
  const Host &     host = m_Host.SuitedTo(std::int64_t{ pass.length } * pass.Lines() * pass.frames);
  const int        blocks = (pass.Lines() + BlockLines - 1) / BlockLines;
  host.parallelFor(blocks * pass.frames, [&](int block, int worker) {
    const int      first = block % blocks * BlockLines;
    const LinePass strip = pass.OfFrame(block / blocks).Strip(first, std::min(BlockLines, pass.Lines() - first));
    auto *         lines = reinterpret_cast<Complex *>(static_cast<char *>(work) + worker * WorkerBytes(pass));
    pass.columns ? TransformColumns(strip, fft, lines) : TransformRows(strip, fft, lines);
  });
}
} // namespace itk::optics
