// SPDX-License-Identifier: Apache-2.0
#include "Camera/CufftConvolution.h"

#include "Core/Launch.cuh"
#include "Core/detail/Arena.h"

#include <algorithm>

namespace itk::optics::cuda
{
namespace
{
/** Some bands as pairs of rows, and as the columns of those rows' spectra. Each is [band][line][sample], so that the
 * steps below count the lines of all bands as one axis. */
struct Lines
{
  Convolution convolution;
  Complex *   pairs;
  Complex *   columns;

  ITK_OPTICS_POINTWISE int
  Pairs() const
  {
    return (convolution.Rows() + 1) / 2;
  }

  __device__ __forceinline__ Complex *
  Pair(int line) const
  {
    return pairs + static_cast<std::ptrdiff_t>(line) * convolution.length[0];
  }

  __device__ __forceinline__ Complex *
  Column(int band, int kx) const
  {
    return columns + static_cast<std::ptrdiff_t>(band * convolution.Columns() + kx) * convolution.length[1];
  }
};

struct LoadPairs : Lines
{
  __device__ __forceinline__ Complex
  Read(int x, int line) const
  {
    const SceneBands & scene = convolution.scene;
    const int          y = 2 * (line % Pairs());
    const auto         at = [&](int row) {
      return row < scene.height ? scene.At(line / Pairs(), x - convolution.before[0], row) : 0.f;
    };
    return { at(y), at(y + 1) };
  }

  __device__ __forceinline__ void
  Write(int x, int line, const Complex & value) const
  {
    Pair(line)[x] = value;
  }
};

/** Over (kx, row of all bands). */
struct SplitPairs : Lines
{
  __device__ __forceinline__ Complex
  Read(int kx, int row) const
  {
    const int band = row / convolution.length[1];
    const int y = convolution.SceneRow(row % convolution.length[1]);
    if (y < 0)
    {
      return convolution.FillOf(band, kx);
    }
    const Complex * pair = Pair(band * Pairs() + y / 2);
    Complex         first{};
    Complex         second{};
    SplitRows(pair[kx], pair[kx == 0 ? 0 : convolution.length[0] - kx], first, second);
    return y % 2 == 0 ? first : second;
  }

  __device__ __forceinline__ void
  Write(int kx, int row, const Complex & value) const
  {
    Column(row / convolution.length[1], kx)[row % convolution.length[1]] = value;
  }
};

/** Or of a part, keeps the spectra or takes them. */
struct Multiply : Lines
{
  __device__ __forceinline__ Complex
  Read(int row, int line) const
  {
    const int count = convolution.Columns();
    if (convolution.part != Convolution::Part::Whole)
    {
      return (convolution.part == Convolution::Part::Back ? convolution.SpectrumOf(0, line) : Column(0, line))[row];
    }
    return Column(0, line)[row] * convolution.transfer.At(line / count, line % count, row, convolution.length[1]);
  }

  __device__ __forceinline__ void
  Write(int row, int line, const Complex & value) const
  {
    (convolution.part == Convolution::Part::Forward ? convolution.SpectrumOf(0, line) : Column(0, line))[row] = value;
  }
};

/** Over (pair of all bands, k). */
struct JoinPairs : Lines
{
  __device__ __forceinline__ Complex
  Read(int line, int k) const
  {
    const int       length = convolution.length[0];
    const int       y = 2 * (line % Pairs());
    const Complex * rows = Column(line / Pairs(), min(k, length - k)) + convolution.corner[1] + y;
    Complex         at{};
    Complex         opposite{};
    JoinRows(rows[0], y + 1 < convolution.size[1] ? rows[1] : Complex{}, k == 0 || 2 * k == length, at, opposite);
    return 2 * k > length ? opposite : at;
  }

  __device__ __forceinline__ void
  Write(int line, int k, const Complex & value) const
  {
    Pair(line)[k] = value;
  }
};

struct StorePairs : Lines
{
  __device__ __forceinline__ Complex
  Read(int x, int line) const
  {
    return Pair(line)[convolution.corner[0] + x] * convolution.Scale();
  }

  __device__ __forceinline__ void
  Write(int x, int line, const Complex & value) const
  {
    const int y = 2 * (line % Pairs());
    convolution.ResultRow(line / Pairs(), y)[x] = convolution.Floored(value.re);
    if (y + 1 < convolution.size[1])
    {
      convolution.ResultRow(line / Pairs(), y + 1)[x] = convolution.Floored(value.im);
    }
  }
};
} // namespace

/** For a fixed number of bands at a time, so that no plan depends on the size of a batch. */
struct CufftConvolution::Layout
{
  int                bands;
  Lines              lines;
  const CufftLines * rowPlan;
  const CufftLines * columnPlan;
  void *             work;

  Layout(CufftConvolution & owner, const Convolution & convolution, Arena & arena)
    : lines{ convolution, nullptr, nullptr }
  {
    constexpr int samplesAtOnce = 2'000'000; // enough to fill a GPU, and they stay in its cache
    const auto [width, height] = convolution.length;
    bands = std::clamp(samplesAtOnce / width / height, 1, 32);
    const DeviceScope scope(owner.m_Context.Ordinal());
    rowPlan = &owner.m_Plans.Get({ width, lines.Pairs() * bands, width });
    columnPlan = &owner.m_Plans.Get({ height, convolution.Columns() * bands, height });
    lines.pairs = arena.Take<Complex>(static_cast<std::size_t>(lines.Pairs()) * bands * width);
    lines.columns = arena.Take<Complex>(static_cast<std::size_t>(convolution.Columns()) * bands * height);
    work = arena.Take<char>(std::max(rowPlan->WorkBytes(), columnPlan->WorkBytes()));
  }
};

std::size_t
CufftConvolution::WorkBytes(const Convolution & convolution)
{
  return Arena::Measure([&](Arena & arena) { return Layout(*this, convolution, arena); });
}

void
CufftConvolution::Run(const Convolution & convolution, void * work)
{
  Arena             arena(work);
  const Layout      layout(*this, convolution, arena);
  const DeviceScope scope(m_Context.Ordinal());
  const auto [width, height] = convolution.length;
  Lines      lines = layout.lines;
  const auto transform = [&](const CufftLines & plan, int length, Complex * values, int direction) {
    if (length > 1)
    {
      plan.Run(values, values, direction, layout.work, m_Context.Stream());
    }
  };
  for (int first = 0; first < convolution.scene.count; first += layout.bands)
  {
    const int bands = std::min(layout.bands, convolution.scene.count - first);
    lines.convolution = convolution.From(first);
    if (convolution.part != Convolution::Part::Back)
    {
      ForEachPixel(m_Context, width, lines.Pairs() * bands, LoadPairs{ lines });
      transform(*layout.rowPlan, width, lines.pairs, CUFFT_FORWARD);
      ForEachPixelTransposing(m_Context, convolution.Columns(), height * bands, SplitPairs{ lines });
      transform(*layout.columnPlan, height, lines.columns, CUFFT_FORWARD);
    }
    ForEachPixel(m_Context, height, convolution.Columns() * bands, Multiply{ lines });
    if (convolution.part != Convolution::Part::Forward)
    {
      transform(*layout.columnPlan, height, lines.columns, CUFFT_INVERSE);
      ForEachPixelTransposing(m_Context, lines.Pairs() * bands, width, JoinPairs{ lines });
      transform(*layout.rowPlan, width, lines.pairs, CUFFT_INVERSE);
      ForEachPixel(m_Context, convolution.size[0], lines.Pairs() * bands, StorePairs{ lines });
    }
  }
}
} // namespace itk::optics::cuda
