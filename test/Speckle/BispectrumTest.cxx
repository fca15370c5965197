// SPDX-License-Identifier: Apache-2.0
// The transform and the bispectrum against their definitions, summed in double.
#include "Speckle/detail/CpuBispectrum.h"
#include "Support/Devices.h"
#include "Support/Phases.h"
#include "Support/Workbench.h"
#include "itkOpticsCompatibility.h"

namespace itk::optics::test
{
namespace
{
using Wide = std::complex<double>;

ITK_OPTICS_ON_EACH_DEVICE(Bispectrum);

struct Case
{
  int side;
  int limit;
  int frames;
};
constexpr int                 Tiles = 2;
constexpr std::array<Case, 6> Cases{
  { { 16, 1, 2 }, { 16, 4, 135 }, { 38, 5, 7 }, { 64, 5, 11 }, { 70, 6, 4 }, { 60, 15, 2 } }
};

std::vector<float>
Squares(const Case & size)
{
  return ValuesOf(
    *Draw(MakeSize(size.side, size.side, Tiles * size.frames), [](int x, int y, int z) { return NoiseAt(x, y, z); }));
}

/** For each square, the frequencies with x >= 0. */
std::vector<Wide>
Spectra(const Case & size)
{
  const std::vector<float> squares = Squares(size);
  const int                side = size.side;
  const int                width = side / 2 + 1;
  const auto               turn = [&](int product) { return std::polar(1.0, -2 * Pi * (product % side) / side); };
  std::vector<Wide>        rows(squares.size() / side * width);
  std::vector<Wide>        spectra(rows.size());
  for (int at = 0; at < static_cast<int>(rows.size()); ++at)
  {
    for (int x = 0; x < side; ++x)
    {
      rows[at] += turn(x * (at % width)) * static_cast<double>(squares[at / width * side + x]);
    }
  }
  for (int at = 0; at < static_cast<int>(rows.size()); ++at)
  {
    const int frequency = at / width % side;
    for (int y = 0; y < side; ++y)
    {
      spectra[at] += turn(y * frequency) * rows[at + (y - frequency) * width];
    }
  }
  return spectra;
}

/** Whole rows at both ends, and between them rows of every width. */
int
WidthOf(const Case & size, int y)
{
  return std::min(std::max(2 * std::abs(y - size.side / 2) - size.side / 3, 0), size.side / 2);
}

/** NaN is worst. */
double
Worse(double a, double b)
{
  return std::isnan(a) || b <= a ? a : b;
}

/** The greatest departure from Eq. 1, over the rms of its sums. */
double
Departure(const Case & size, const std::vector<Complex> & found, double passes)
{
  const std::vector<Wide> spectra = Spectra(size);
  const int               side = size.side;
  const int               width = side / 2 + 1;
  const auto              value = [&](int square, int x, int y) {
    return x < width ? spectra[(square * side + (y + side) % side) * width + x] : Wide{};
  };
  std::vector<std::array<int, 3>> shifts;
  for (int tile = 0; tile < Tiles; ++tile)
  {
    for (int x = 0; x <= size.limit; ++x)
    {
      for (int y = x == 0 ? 1 : -size.limit; y <= size.limit; ++y)
      {
        shifts.push_back({ tile, x, y });
      }
    }
  }
  double squares = 0;
  double worst = 0;
  auto   next = found.begin();
  for (const auto & [tile, vx, vy] : shifts)
  {
    for (int at = 0; at < side * width; ++at, ++next)
    {
      const int x = at % width;
      const int y = at / width;
      Wide      sum;
      for (int square = tile * size.frames; square < (tile + 1) * size.frames; ++square)
      {
        sum += passes * value(square, x, y) * value(square, vx, vy) * std::conj(value(square, x + vx, y + vy));
      }
      squares += std::norm(sum);
      const double miss = x < WidthOf(size, y) ? std::abs(sum - Wide(next->re, next->im)) : 0;
      worst = Worse(worst, miss);
    }
  }
  return worst / std::sqrt(squares / static_cast<double>(found.size()));
}

/** sum(job) is called to write, and then once more to add. */
void
Check(Workbench & bench, const std::function<void(const BispectrumSum &)> & sum)
{
  for (const Case & size : Cases)
  {
    const HalfPlane      plane{ size.side };
    const auto           squares = Squares(size);
    std::vector<Complex> found(static_cast<std::size_t>(Tiles) * ShiftSet{ size.limit }.Count() * plane.Bins(),
                               { NAN, NAN });
    auto *               input = bench.Take<float>(squares.size());
    auto *               spectra = bench.Take<Complex>(static_cast<std::size_t>(Tiles) * size.frames * plane.Bins());
    auto *               output = bench.Take<Complex>(found.size());
    std::vector<int>     widths(size.side);
    std::generate(widths.begin(), widths.end(), [&, y = 0]() mutable { return WidthOf(size, y++); });
    auto * wanted = bench.Take<int>(size.side);
    bench.data.Send(widths, wanted);
    bench.data.Send(squares, input);
    bench.data.Send(found, output);
    bench.GetKernels().Forward(plane, Tiles * size.frames, input, spectra);
    for (const bool adds : { false, true })
    {
      sum({ plane, { size.limit }, Tiles, size.frames, spectra, output, adds, wanted });
      bench.data.Fetch(output, found.data(), static_cast<int>(found.size()));
      EXPECT_LT(Departure(size, found, adds ? 2 : 1), 1e-5) << size.side << ' ' << size.limit << ' ' << adds;
    }
  }
}

TEST_P(Bispectrum, EqualsItsDefinition)
{
  Workbench bench(GetBackend());
  Check(bench, [&](const BispectrumSum & job) { bench.GetKernels().Sum(job); });
}

TEST(BispectrumOnOlderProcessors, EqualsItsDefinition)
{
  Workbench bench;
  for (const int lanes : { 4, std::min(8, CpuBispectrum::WidestLanes()) })
  {
    Check(bench, [&](const BispectrumSum & job) { CpuBispectrum(lanes).Sum(bench.data.host, job); });
  }
}
} // namespace
} // namespace itk::optics::test
