// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/FftwSquare.h"
#include "Core/detail/LatticeLoops.h"
#include "Core/detail/PlanCache.h"
#include "Speckle/detail/CpuBispectrum.h"
#include "Speckle/detail/SpeckleKernels.h"

namespace itk::optics
{
namespace
{
/** Writes scaled(Burst::Clean()) of the pixels from `first` to `last` of a row to `clean`, at their x.
 * `line` is work memory with room for one more on either side. */
ITK_OPTICS_VECTORIZED void
CleanRow(const TileCut & given, Pair<int> span, int y, int frame, FrameScale scaled, float * line, float * clean)
{
  const TileCut cut = given; // which no store can change
  const Burst & burst = cut.burst;
  const int     width = burst.pixels.width;
  const int     begin = std::max(span.x - 1, 0);
  const int     end = std::min(span.y + 2, width);
  VisitPixelType(burst.pixels.type, [&](auto pixel) {
    const auto * row = burst.pixels.Row<decltype(pixel)>(frame * burst.height + y);
    std::transform(row + begin, row + end, line + begin, [](const auto & raw) { return ToComplex(raw).re; });
  });
  for (int x = begin; x < (burst.dark || burst.flat ? end : begin); ++x)
  {
    line[x] = burst.Calibrate(line[x], x, y);
  }
  line[-1] = line[1];
  line[width] = line[width - 2];

  int doubts = 0;
  ITK_OPTICS_INDEPENDENT
  for (int x = span.x; x <= span.y; ++x)
  {
    doubts += burst.LooksSound(line[x - 1], line[x], line[x + 1]) ? 0 : 1;
    clean[x] = scaled(line[x]);
  }
  for (int x = span.x; x <= span.y && doubts > 0; ++x)
  {
    if (!burst.LooksSound(line[x - 1], line[x], line[x + 1]))
    {
      clean[x] = scaled(given.burst.Repair(x, y, frame));
      --doubts;
    }
  }
}

void
CutSquare(const TileCut & cut, int square)
{
  const TileSet & set = cut.set;
  const int       side = set.plane.side;
  const int       width = cut.burst.pixels.width;
  const Place     corner = set.corners[square / cut.chunk.count];
  const Place     offset = set.offsets[cut.chunk.InWhole(square, set)];
  const int       frame = set.frameNumbers[cut.chunk.first + square % cut.chunk.count];

  std::vector<int> columns(static_cast<std::size_t>(side) * set.binning);
  std::generate(
    columns.begin(), columns.end(), [&, x = corner.x]() mutable { return TileCut::Source(x++, offset.x, width); });
  const auto [first, last] = std::minmax_element(columns.begin(), columns.end());
  std::vector<float> line(width + 2);
  std::vector<float> clean(width);
  for (int y = 0; y < side; ++y)
  {
    float * to = cut.squares + (static_cast<std::ptrdiff_t>(square) * side + y) * side;
    std::fill_n(to, side, 0.f);
    for (int dy = 0; dy < set.binning; ++dy)
    {
      const int row = TileCut::Source(corner.y + y * set.binning + dy, offset.y, cut.burst.height);
      CleanRow(cut,
               { *first, *last },
               row,
               frame,
               cut.scales[cut.chunk.first + square % cut.chunk.count],
               line.data() + 1,
               clean.data());
      for (int dx = 0; dx < set.binning; ++dx)
      {
        const float down = cut.window[y];
        for (int x = 0; x < side; ++x)
        {
          to[x] += clean[columns[x * set.binning + dx]] * cut.window[x] * down;
        }
      }
    }
  }
}

/** A few rows at a time, since the frames lie far apart. */
constexpr int MomentRows = 8;

ITK_OPTICS_VECTORIZED void
SumMomentRows(const MomentSum & sum, int tile, int firstRow)
{
  const HalfPlane    plane = sum.set.plane;
  const int          width = plane.Width();
  const int          bins = std::min(MomentRows, plane.side - firstRow) * width;
  std::vector<float> re(bins);
  std::vector<float> im(bins);
  std::vector<float> power(bins);
  std::vector<float> squaredPower(bins);
  for (int square = tile * sum.chunk.count; square < (tile + 1) * sum.chunk.count; ++square)
  {
    const Complex * ramp = sum.ramps + static_cast<std::ptrdiff_t>(square) * sum.RampLength();
    const Complex * values = plane.Nth(sum.spectra, square) + plane.At(0, firstRow);
    for (int start = 0; start < bins; start += width)
    {
      const Complex down = ramp[width + firstRow + start / width];
      ITK_OPTICS_INDEPENDENT
      for (int x = 0; x < width; ++x)
      {
        const Complex aligned = values[start + x] * (ramp[x] * down);
        re[start + x] += aligned.re;
        im[start + x] += aligned.im;
        const float own = Intensity(values[start + x]);
        power[start + x] += own;
        squaredPower[start + x] += own * own;
      }
    }
  }
  Moments * moments = plane.Nth(sum.moments, tile) + plane.At(0, firstRow);
  for (int bin = 0; bin < bins; ++bin)
  {
    const Moments before = sum.chunk.first > 0 ? moments[bin] : Moments{};
    moments[bin] = { before.aligned + Complex{ re[bin], im[bin] },
                     before.power + power[bin],
                     before.squaredPower + squaredPower[bin] };
  }
}

class CpuSpeckleKernels final : public SpeckleKernels
{
public:
  explicit CpuSpeckleKernels(const Host & host)
    : m_Host(host)
  {}

  void
  Run(const Lattice & lattice, const Step & step) override
  {
    std::visit([&](const auto & held) { RunStep(m_Host, lattice, held); }, step);
  }

  void
  Run(int rows, const RowStep & step) override
  {
    std::visit([&](const auto & held) { RunRows(m_Host, rows, held); }, step);
  }

  void
  Cut(const TileCut & cut) override
  {
    m_Host.parallelFor(cut.set.tiles * cut.chunk.count, [&](int square, int) { CutSquare(cut, square); });
  }

  std::size_t
  TransformWorkBytes(const HalfPlane &, int) const override
  {
    return 0;
  }

  void
  Forward(const HalfPlane & plane, int count, const float * squares, Complex * spectra) override
  {
    const FftwSquare & fft = m_Plans.Get(plane.side, *m_Host.fftwLock);
    m_Host.parallelFor(count, [&](int n, int) { fft.Forward(squares + Start(plane, n), plane.Nth(spectra, n)); });
  }

  void
  Inverse(const HalfPlane & plane, int count, Complex * spectra, float * squares) override
  {
    const FftwSquare & fft = m_Plans.Get(plane.side, *m_Host.fftwLock);
    m_Host.parallelFor(count, [&](int n, int) { fft.Inverse(plane.Nth(spectra, n), squares + Start(plane, n)); });
  }

  void
  Sum(const MomentSum & sum) override
  {
    const int bands = (sum.set.plane.side - 1) / MomentRows + 1;
    m_Host.parallelFor(sum.set.tiles * bands,
                       [&](int item, int) { SumMomentRows(sum, item / bands, item % bands * MomentRows); });
  }

  void
  Sum(const BispectrumSum & sum) override
  {
    m_Bispectrum.Sum(m_Host, sum);
  }

private:
  static std::ptrdiff_t
  Start(const HalfPlane & plane, std::ptrdiff_t square)
  {
    return square * plane.side * plane.side;
  }

  const Host &               m_Host;
  PlanCache<int, FftwSquare> m_Plans;
  CpuBispectrum              m_Bispectrum;
};
} // namespace

std::unique_ptr<Kernels>
SpeckleKernels::CreateForCpu(const Host & host)
{
  return std::make_unique<CpuSpeckleKernels>(host);
}
} // namespace itk::optics
