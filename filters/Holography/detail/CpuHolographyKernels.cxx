// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/LatticeLoops.h"
#include "Holography/detail/CpuLineTransform.h"
#include "Holography/detail/HolographyKernels.h"

#include <algorithm>
#include <array>

namespace itk::optics
{
namespace
{
ITK_OPTICS_VECTORIZED WideComplex
SumRow(const Plane & source, int y)
{
  return VisitPixelType(source.type, [&](auto pixel) {
    // Separate running sums fix the order and still leave the compiler room to vectorise.
    constexpr int             lanes = 8;
    const auto *              row = source.Row<decltype(pixel)>(y);
    std::array<double, lanes> re{};
    std::array<double, lanes> im{};
    int                       x = 0;
    for (; x + lanes <= source.width; x += lanes)
    {
      for (int lane = 0; lane < lanes; ++lane)
      {
        re[lane] += ToComplex(row[x + lane]).re;
        im[lane] += ToComplex(row[x + lane]).im;
      }
    }
    WideComplex sum{};
    for (int lane = 0; lane < lanes; ++lane)
    {
      const Complex rest = x + lane < source.width ? ToComplex(row[x + lane]) : Complex{};
      sum.re += re[lane] + rest.re;
      sum.im += im[lane] + rest.im;
    }
    return sum;
  });
}

class CpuHolographyKernels final : public HolographyKernels
{
public:
  explicit CpuHolographyKernels(const Host & host)
    : m_Host(host)
    , m_Lines(host)
  {}

  std::size_t
  WorkBytes(const LinePass & pass) override
  {
    return m_Lines.WorkBytes(pass);
  }

  void
  Transform(const LinePass & pass, void * work) override
  {
    m_Lines.Run(pass, work);
  }

  void
  Tabulate(const Chirp & chirp, Complex * table) override
  {
    for (int i = 0; i < chirp.length; ++i)
    {
      table[i] = chirp(i);
    }
  }

  void
  Mean(const Plane & source, Complex * mean, void * work) override
  {
    auto *    sums = static_cast<WideComplex *>(work);
    const int parts = std::min<int>(source.height, MeanWorkBytes / sizeof(WideComplex));
    m_Host.SuitedTo(std::int64_t{ source.width } * source.height).parallelFor(parts, [&](int part, int) {
      WideComplex sum{};
      for (int y = part; y < source.height; y += parts)
      {
        const WideComplex row = SumRow(source, y);
        sum = { sum.re + row.re, sum.im + row.im };
      }
      sums[part] = sum;
    });
    WideComplex sum{};
    for (int part = 0; part < parts; ++part)
    {
      sum = { sum.re + sums[part].re, sum.im + sums[part].im };
    }
    const double count = static_cast<double>(source.width) * source.height;
    *mean = ToComplex(WideComplex{ sum.re / count, sum.im / count });
  }

  void
  MeanOfEach(const Plane & first, int frames, int frameRows, Complex * means) override
  {
    const double count = static_cast<double>(first.width) * first.height;
    m_Host.parallelFor(frames, [&](int frame, int) {
      WideComplex sum{};
      for (int y = 0; y < first.height; ++y)
      {
        const WideComplex row = SumRow(first, frame * frameRows + y);
        sum = { sum.re + row.re, sum.im + row.im };
      }
      means[frame] = ToComplex(WideComplex{ sum.re / count, sum.im / count });
    });
  }

  void
  FindRange(const RangeSample & sample, IntensityRange * range, void * work) override
  {
    auto *    values = static_cast<float *>(work);
    const int count = sample.Count();
    for (int i = 0; i < count; ++i)
    {
      values[i] = sample(i);
    }
    const auto atRank = [&](int rank) {
      std::nth_element(values, values + rank, values + count);
      return values[rank];
    };
    *range = { atRank(sample.Tail()), atRank(count - 1 - sample.Tail()) };
  }

  void
  MapToGrey(const Plane & field, const DisplayMap & map, const IntensityRange * range, const Plane & picture) override
  {
    const DisplayMap resolved = map.Resolved(range ? *range : IntensityRange{});
    ForEachRow(field.height, [&](int y) {
      MapRowToGrey(field.Row<Complex>(y), field.width, resolved, picture.Row<std::uint8_t>(y));
    });
  }

  void
  Place(const TiltedWindow & window, const Plane & target) override
  {
    ForEachRow(target.height, [&](int y) {
      auto * row = target.Row<Complex>(y);
      for (int x = 0; x < target.width; ++x)
      {
        row[x] = window(x, y);
      }
    });
  }

  void
  Run(const Lattice & lattice, const Step & step) override
  {
    const bool   sumsBlocks = HoldsOneOf<BinAmplitude, BinField, SumSpectrumCells, SumWavefrontCells>(step);
    const Host & host = sumsBlocks ? m_Host : m_Host.SuitedTo(lattice.Count());
    std::visit([&](const auto & held) { RunStep(host, lattice, held); }, step);
  }

  void
  Reduce(const Lattice & lattice, const Reduction & step, Totals * totals) override
  {
    const Host & host = m_Host.SuitedTo(lattice.Count());
    *totals = std::visit([&](const auto & held) { return ReduceStep(host, lattice, held); }, step);
  }

private:
  template <typename... TSteps>
  static bool
  HoldsOneOf(const Step & step)
  {
    return (std::holds_alternative<TSteps>(step) || ...);
  }

  template <typename TBody>
  void
  ForEachRow(int rows, const TBody & body) const
  {
    constexpr int rowsPerItem = 16;
    m_Host.parallelFor((rows + rowsPerItem - 1) / rowsPerItem, [&](int item, int) {
      for (int y = item * rowsPerItem; y < std::min(rows, (item + 1) * rowsPerItem); ++y)
      {
        body(y);
      }
    });
  }

  const Host &     m_Host;
  CpuLineTransform m_Lines;
};
} // namespace

std::unique_ptr<Kernels>
HolographyKernels::CreateForCpu(const Host & host)
{
  return std::make_unique<CpuHolographyKernels>(host);
}
} // namespace itk::optics
