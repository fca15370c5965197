// SPDX-License-Identifier: Apache-2.0
#include "Camera/FusedConvolution.h"

#include "Core/Fft/SharedFftTables.h"
#include "Core/Launch.cuh"

#include <algorithm>

namespace itk::optics::cuda
{
namespace
{
constexpr int MostThreads = SharedFftTables::MostThreads;

/** One of the frequencies from 0 to length / 2, and the slots in which a transform leaves it and its negative. */
struct alignas(8) Column
{
  std::uint16_t slot;
  std::uint16_t oppositeSlot;
  int           frequency;
};

/** The rows' spectra, in strips of four columns: a sector is a row of a strip, and a block of the middle pass reads and
 * writes one stretch of memory. */
struct Pass
{
  static constexpr int StripWidth = 4;

  Convolution    convolution;
  SharedFftPlan  plan;
  const Column * columns; ///< in the order of their slots
  Complex *      spectra;
  int            logLines;
  int            blocksPerBand;

  static ITK_OPTICS_POINTWISE int
  Strips(const Convolution & convolution)
  {
    return (convolution.Columns() - 1) / StripWidth + 1;
  }

  static ITK_OPTICS_POINTWISE std::ptrdiff_t
                              RowOffset(std::ptrdiff_t row)
  {
    return row * StripWidth;
  }

  /** Even, so that a pair of rows is aligned. */
  static ITK_OPTICS_POINTWISE int
  StripValues(const Convolution & convolution)
  {
    return (convolution.Rows() + 1) / 2 * 2 * StripWidth;
  }

  __device__ __forceinline__ int
  Band() const
  {
    return blockIdx.x / blocksPerBand;
  }

  __device__ __forceinline__ int
  LineOf(const SharedFft & fft) const
  {
    return (blockIdx.x % blocksPerBand << logLines) + fft.Line();
  }

  __device__ __forceinline__ Complex *
  SpectraOf(int band) const
  {
    return spectra + static_cast<std::ptrdiff_t>(band) * Strips(convolution) * StripValues(convolution);
  }

  __device__ __forceinline__ int
  Offset(unsigned column) const
  {
    return column / StripWidth * StripValues(convolution) + column % StripWidth;
  }
};

extern __shared__ Complex lineMemory[];

__global__ void
__launch_bounds__(MostThreads) ForwardRowsKernel(const __grid_constant__ Pass pass)
{
  const SharedFft    fft{ pass.plan, lineMemory, pass.logLines };
  const SceneBands & scene = pass.convolution.scene;
  const int          band = pass.Band();
  const int          y = 2 * pass.LineOf(fft);
  const int          upper = min(y, scene.height - 1);
  const int          lower = min(y + 1, scene.height - 1);
  const float *      first = scene.Row(band, upper);
  const float *      second = scene.Row(band, lower);
  const float        gain = scene.gains[band];
  const float        fill = scene.Fill(band);
  fft.Begin([&](int sample) {
    const int     wanted = sample - pass.convolution.before[0];
    const int     x = min(max(wanted, 0), scene.width - 1);
    const Complex value{ __ldg(first + x) * gain * scene.FallOff(x, upper),
                         __ldg(second + x) * gain * scene.FallOff(x, lower) };
    return x == wanted || scene.repeatsEdge ? value : Complex{ fill, fill };
  });
  fft.LastStage([](auto & values, int) { small_dft::Dft(values); });
  Complex * rows = pass.SpectraOf(band) + Pass::RowOffset(y);
  fft.ForEach(y < scene.height ? pass.convolution.Columns() : 0, [&](int number) {
    const Column column = pass.columns[number];
    Complex *    to = rows + pass.Offset(number);
    SplitRows(Complex(fft.At(column.slot)), Complex(fft.At(column.oppositeSlot)), to[0], to[Pass::StripWidth]);
  });
}

/** The usual OTFs have a kernel each, which needs fewer registers than one for all. */
enum class Otf : std::uint8_t
{
  Diffraction,
  Radial,
  Tabulated,
  Any
};

__device__ __noinline__ Complex
AnyOtf(const Transfer & transfer, int band, int kx, int row, int length)
{
  return transfer.At(band, kx, row, length);
}

/** A thread's column in the middle pass. */
struct ColumnLine
{
  const Pass &    pass;
  const SharedFft fft;
  const int       band;
  const bool      exists;
  const int       kx;
  Complex * const column;

  __device__ __forceinline__ explicit ColumnLine(const Pass & ofPass)
    : pass(ofPass)
    , fft{ pass.plan, lineMemory, pass.logLines }
    , band(pass.Band())
    , exists(pass.LineOf(fft) < pass.convolution.Columns())
    , kx(exists ? pass.columns[pass.LineOf(fft)].frequency : 0)
    , column(pass.SpectraOf(band) + pass.Offset(pass.LineOf(fft)))
  {}

  __device__ __forceinline__ void
  Begin() const
  {
    const Complex fill = pass.convolution.FillOf(band, kx);
    fft.Begin([&](int y) {
      const int row = pass.convolution.SceneRow(y);
      return exists && row >= 0 ? column[Pass::RowOffset(row)] : fill;
    });
  }

  /** Calls visit(row of the spectrum, value) for a butterfly of the last stage. */
  template <typename TValues, typename TVisit>
  __device__ __forceinline__ void
  ForEachRow(TValues & values, int butterfly, const TVisit & visit) const
  {
    const int first = __ldg(pass.plan.frequencies + butterfly);
    const int step = pass.plan.stages[pass.plan.stageCount - 1].butterflies;
    SharedFft::ForEachValue(values, [&](int q, Complex & value) { visit(first + q * step, value); });
  }

  __device__ __forceinline__ void
  End() const
  {
    const unsigned kept = exists ? pass.convolution.size[1] : 0;
    fft.End([&](int y, const Complex & value) {
      if (const int row = y - pass.convolution.corner[1]; static_cast<unsigned>(row) < kept)
      {
        column[Pass::RowOffset(row)] = value;
      }
    });
  }
};

template <Otf VOtf>
__global__ void
__launch_bounds__(MostThreads) ColumnsKernel(const __grid_constant__ Pass pass)
{
  const ColumnLine line(pass);
  const Transfer & transfer = pass.convolution.transfer;
  const int        length = pass.convolution.length[1];
  const float      airyScale = VOtf == Otf::Diffraction ? transfer.airyScales[line.band] : 0;
  const float      density = VOtf == Otf::Radial ? transfer.pupil.Density(line.band) : 0;
  const auto       otfAt = [&](int row) {
    if constexpr (VOtf == Otf::Diffraction)
    {
      return transfer.Diffraction(airyScale, line.kx, min(row, length - row));
    }
    else if constexpr (VOtf == Otf::Radial)
    {
      return transfer.pupil.Radial(transfer.pupil.Band(line.band),
                                   density * transfer.Frequency(line.kx, min(row, length - row)));
    }
    else
    {
      return VOtf == Otf::Tabulated ? transfer.Tabulated(line.band, line.kx, row, length)
                                    : AnyOtf(transfer, line.band, line.kx, row, length);
    }
  };
  line.Begin();
  line.fft.LastStage([&](auto & values, int butterfly) {
    small_dft::Dft(values);
    line.ForEachRow(
      values, butterfly, [&](int row, Complex & value) { value = SharedFft::Swapped(value * otfAt(row)); });
    small_dft::Dft(values);
  });
  line.End();
}

/** The half of that which ends at the spectra, or starts from them. */
template <Convolution::Part VPart>
__global__ void
__launch_bounds__(MostThreads) HalfColumnsKernel(const __grid_constant__ Pass pass)
{
  const ColumnLine line(pass);
  Complex *        spectrum = pass.convolution.SpectrumOf(line.band, line.kx);
  if constexpr (VPart == Convolution::Part::Forward)
  {
    line.Begin();
    line.fft.LastStage([&](auto & values, int butterfly) {
      small_dft::Dft(values);
      line.ForEachRow(values, butterfly, [&](int row, const Complex & value) {
        if (line.exists)
        {
          spectrum[row] = value;
        }
      });
    });
  }
  else
  {
    line.fft.LastStage([&](auto & values, int butterfly) {
      line.ForEachRow(values, butterfly, [&](int row, Complex & value) { value = SharedFft::Swapped(spectrum[row]); });
      small_dft::Dft(values);
    });
    line.End();
  }
}

__global__ void
__launch_bounds__(MostThreads) InverseRowsKernel(const __grid_constant__ Pass pass)
{
  const SharedFft     fft{ pass.plan, lineMemory, pass.logLines };
  const Convolution & convolution = pass.convolution;
  const int           band = pass.Band();
  const int           y = 2 * pass.LineOf(fft);
  const int           count = convolution.size[1] - y;
  const Complex *     rows = pass.SpectraOf(band) + Pass::RowOffset(min(y, convolution.size[1] - 1));
  const int           next = count > 1 ? Pass::StripWidth : 0;
  const int           step = blockDim.x >> pass.logLines;
  // Several loads are in flight before the first is used.
  constexpr int together = 4;
  for (int start = threadIdx.x >> pass.logLines; start < convolution.Columns(); start += together * step)
  {
    Column  columns[together];
    Complex values[together][2];
#pragma unroll
    for (int i = 0; i < together; ++i)
    {
      if (const int number = start + i * step; number < convolution.Columns())
      {
        columns[i] = pass.columns[number];
        values[i][0] = rows[pass.Offset(number)];
        values[i][1] = rows[pass.Offset(number) + next];
      }
    }
#pragma unroll
    for (int i = 0; i < together; ++i)
    {
      if (start + i * step < convolution.Columns())
      {
        Complex at{};
        Complex opposite{};
        JoinRows(values[i][0], values[i][1], columns[i].slot == columns[i].oppositeSlot, at, opposite);
        fft.At(columns[i].oppositeSlot) = SharedFft::Swapped(opposite);
        fft.At(columns[i].slot) = SharedFft::Swapped(at);
      }
    }
  }
  __syncthreads();
  fft.LastStage([](auto & values, int) { small_dft::Dft(values); });
  float *        first = convolution.ResultRow(band, y);
  float *        second = first + convolution.size[0];
  const float    scale = convolution.Scale();
  const unsigned kept = count > 0 ? convolution.size[0] : 0;
  fft.End([&](int sample, const Complex & value) {
    if (const int x = sample - convolution.corner[0]; static_cast<unsigned>(x) < kept)
    {
      first[x] = convolution.Floored(value.re * scale);
      if (count > 1)
      {
        second[x] = convolution.Floored(value.im * scale);
      }
    }
  });
}

auto
ColumnsKernelFor(const Convolution & convolution)
{
  using Part = Convolution::Part;
  const Transfer & transfer = convolution.transfer;
  if (convolution.part != Part::Whole)
  {
    return convolution.part == Part::Forward ? HalfColumnsKernel<Part::Forward> : HalfColumnsKernel<Part::Back>;
  }
  if (!transfer.pupil.values)
  {
    return transfer.table ? ColumnsKernel<Otf::Tabulated> : ColumnsKernel<Otf::Diffraction>;
  }
  return transfer.table || transfer.pupil.angles > 0 ? ColumnsKernel<Otf::Any> : ColumnsKernel<Otf::Radial>;
}
} // namespace

struct FusedConvolution::Axis : SharedFftTables
{
  DeviceArray<Column> columns;

  Axis(int length, Context & context, bool isRows)
    : SharedFftTables(context, length, isRows)
  {
    std::vector<Column> half;
    for (const int k : frequencyAt)
    {
      if (2 * k <= length)
      {
        half.push_back(
          { static_cast<std::uint16_t>(slotOf[k]), static_cast<std::uint16_t>(slotOf[(length - k) % length]), k });
      }
    }
    columns = { context, half };
  }

  void
  Start(Context & context, void (*kernel)(Pass), Pass pass, int lines) const
  {
    pass.plan = plan;
    pass.logLines = logLines;
    pass.blocksPerBand = ((lines - 1) >> logLines) + 1;
    Launch(context, kernel, { pass.blocksPerBand * pass.convolution.scene.count, dim3(threads), SharedBytes() }, pass);
  }
};

FusedConvolution::FusedConvolution(Context & context)
  : m_Context(context)
{
  const DeviceScope scope(context.Ordinal());
  for (const auto kernel : { ForwardRowsKernel,
                             ColumnsKernel<Otf::Diffraction>,
                             ColumnsKernel<Otf::Radial>,
                             ColumnsKernel<Otf::Tabulated>,
                             ColumnsKernel<Otf::Any>,
                             HalfColumnsKernel<Convolution::Part::Forward>,
                             HalfColumnsKernel<Convolution::Part::Back>,
                             InverseRowsKernel })
  {
    Check(cudaFuncSetAttribute(kernel,
                               cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(context.Properties().sharedMemPerBlockOptin)),
          "load its kernels");
  }
}

FusedConvolution::~FusedConvolution() = default;

bool
FusedConvolution::Takes(const Convolution & convolution) const
{
  return std::all_of(convolution.length.begin(), convolution.length.end(), [&](int length) {
    return SharedFftTables::Takes(m_Context, length);
  });
}

std::size_t
FusedConvolution::WorkBytes(const Convolution & convolution)
{
  return sizeof(Complex) * Pass::Strips(convolution) * Pass::StripValues(convolution) * convolution.scene.count;
}

void
FusedConvolution::Run(const Convolution & convolution, void * work)
{
  const std::array isRows{ true, false };
  const Axis &     rows = m_Axes[0].Get(convolution.length[0], m_Context, isRows[0]);
  const Axis &     columns = m_Axes[1].Get(convolution.length[1], m_Context, isRows[1]);
  const Pass       pass{ convolution, {}, rows.columns.Get(), static_cast<Complex *>(work), 0, 0 };
  if (convolution.part != Convolution::Part::Back)
  {
    rows.Start(m_Context, ForwardRowsKernel, pass, (convolution.scene.height + 1) / 2);
  }
  columns.Start(m_Context, ColumnsKernelFor(convolution), pass, convolution.Columns());
  if (convolution.part != Convolution::Part::Forward)
  {
    rows.Start(m_Context, InverseRowsKernel, pass, (convolution.size[1] + 1) / 2);
  }
}
} // namespace itk::optics::cuda
