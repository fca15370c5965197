// SPDX-License-Identifier: Apache-2.0
// Times speckle masking and its two costliest kernels. docs/performance.md explains the figures.
#include "Benchmarks/Timing.h"
#include "Core/detail/Error.h"
#include "Speckle/detail/CpuBispectrum.h"
#include "Support/Workbench.h"
#include "itkBispectrumSpeckleMaskingFilter.h"
#include "itkKolmogorovBurstImageFilter.h"
#include "itkOpticsUploadImageFilter.h"
#include "itkSpeckleWorkflow.h"

#include <numeric>
#include <random>

namespace
{
using namespace itk::optics;
using test::Median;
using test::Report;
using Counts = itk::Image<std::uint16_t, 3>;

constexpr int Chains = 12;
constexpr int Rounds = 5'000'000;

/** Independent chains of multiply-adds that never leave their registers. */
template <typename TVector>
ITK_OPTICS_POINTWISE float
Spin(float seed)
{
  TVector chains[Chains]; // NOLINT(modernize-avoid-c-arrays): std::array would drop the attribute
  for (int i = 0; i < Chains; ++i)
  {
    chains[i] = TVector{} + seed * static_cast<float>(i);
  }
  for (int round = 0; round < Rounds; ++round)
  {
#pragma GCC unroll 12
    for (TVector & chain : chains)
    {
      chain = chain * seed + 1.f;
    }
  }
  for (int i = 1; i < Chains; ++i)
  {
    chains[0] += chains[i];
  }
  std::array<float, sizeof(TVector) / sizeof(float)> lanes{};
  std::memcpy(lanes.data(), chains, sizeof(TVector));
  return std::accumulate(lanes.begin(), lanes.end(), 0.f);
}

ITK_OPTICS_TARGET("avx512f,fma") float Spin16(float seed)
{
  return Spin<float __attribute__((vector_size(64)))>(seed);
}

ITK_OPTICS_TARGET("avx2,fma") float Spin8(float seed)
{
  return Spin<float __attribute__((vector_size(32)))>(seed);
}

/** Multiply-adds a millisecond, of all workers in their widest registers. */
double
Peak(const Host & host)
{
  const int          lanes = CpuBispectrum::WidestLanes();
  const auto         narrow = lanes == 8 ? Spin8 : Spin<float __attribute__((vector_size(16)))>;
  const auto         spin = lanes == 16 ? Spin16 : narrow;
  std::vector<float> seeds(host.workers, 0.5f);
  const auto run = [&] { host.parallelFor(host.workers, [&](int i, int) { seeds[i] = 0.5f + 1 / spin(seeds[i]); }); };
  return 1.0 * Rounds * Chains * lanes * host.workers / Median(run, 1, 9);
}

/** The transforms and the bispectra of 16 resident tiles, for all frequencies below Nyquist's and 60 shifts. */
void
TwoKernels(const std::string & sides)
{
  constexpr int    tiles = 16;
  const auto       size = test::ParseSize(sides);
  const HalfPlane  plane{ static_cast<int>(size[0]) };
  const ShiftSet   shifts{ 5 };
  const auto       frames = static_cast<int>(size[2]);
  test::Workbench  bench(itk::OpticsBackends::GetDefault());
  SpeckleKernels & kernels = bench.GetKernels();

  std::minstd_rand   random; // NOLINT(bugprone-random-generator-seed): every run times the same data
  std::vector<float> noise(size[0] * size[0] * frames);
  std::generate(noise.begin(), noise.end(), [&] { return std::normal_distribution<float>()(random); });
  auto * squares = bench.Take<float>(tiles * noise.size());
  auto * spectra = bench.Take<Complex>(std::size_t{ tiles } * frames * plane.Bins());
  auto * bispectra = bench.Take<Complex>(std::size_t{ tiles } * shifts.Count() * plane.Bins());
  for (std::size_t tile = 0; tile < tiles; ++tile)
  {
    bench.data.Send(noise, squares + tile * noise.size());
  }

  auto * widths = bench.Take<int>(plane.side);
  bench.data.Send(std::vector(plane.side, plane.side / 2), widths);

  const bool onCpu = bench.data.device->SharesHostMemory();
  const auto time = [&](const std::function<void()> & step) { return Median(step, onCpu ? 1 : 10, 7) / tiles; };
  const auto transform = [&] { kernels.Forward(plane, tiles * frames, squares, spectra); };
  const auto sum = [&] {
    kernels.Sum(BispectrumSum{ plane, shifts, tiles, frames, spectra, bispectra, false, widths });
  };
  Report("FFT and bispectrum, a tile", sides, time([&] { transform(), sum(); }));
  Report("FFT alone", sides, time(transform));
  const double alone = time(sum);
  Report("bispectrum alone", sides, alone);
  if (onCpu)
  {
    double products = 0;
    for (int shift = 0; shift < shifts.Count(); ++shift)
    {
      products += 1.0 * frames * plane.side * (plane.Width() - std::max(shifts[shift].x, 1));
    }
    const double peak = Peak(bench.data.host);
    Report("peak", sides, peak / 1e6, "G multiply-adds a second");
    Report("bispectrum, at 8 to a product", sides, 100 * 8 * products / alone / peak, "% of the peak");
  }
}

/** A simulated patch at D/r0 = 10, mirrored to fill the field, in ordinary memory. */
Counts::Pointer
MakeBurst(const itk::Size<3> & size)
{
  constexpr int    side = 256;
  constexpr int    frames = 100;
  std::minstd_rand random; // NOLINT(bugprone-random-generator-seed): every run times the same data
  auto             object = itk::Image<float, 2>::New();
  object->SetRegions(itk::MakeSize(side, side));
  object->Allocate();
  std::generate_n(
    object->GetBufferPointer(), side * side, [&] { return std::exponential_distribution<float>()(random); });
  const auto simulator = itk::KolmogorovBurstImageFilter::New();
  simulator->SetInput(object);
  simulator->SetCutoffFrequency(0.35);
  simulator->SetSeeingRatio(10);
  simulator->SetPhotonsPerPixel(20000);
  simulator->Update();

  auto burst = Counts::New();
  burst->SetRegions(size);
  burst->Allocate();
  std::uint16_t * pixel = burst->GetBufferPointer();
  for (std::size_t row = 0; row < size[1] * size[2]; ++row)
  {
    const float * from = &simulator->GetOutput()->GetPixel(
      { { 0, Mirror(static_cast<int>(row % size[1]), side), static_cast<int>(row / size[1] % frames) } });
    for (int x = 0; x < static_cast<int>(size[0]); ++x)
    {
      *pixel++ = static_cast<std::uint16_t>(from[Mirror(x, side)]);
    }
  }
  return burst;
}

void
WholeBurst(const std::string & sides)
{
  const auto burst = MakeBurst(test::ParseSize(sides));
  const auto filter = itk::BispectrumSpeckleMaskingFilter<Counts>::New();
  filter->SetInput(burst);
  filter->SetCutoffFrequency(0.35);
  const double usualOverlap = filter->GetTileOverlap();
  filter->SetTileOverlap(0.5);
  const auto run = [&] {
    filter->Modified();
    filter->Update();
  };
  Report("burst, first call", sides, test::Milliseconds(run));
  const bool onCpu = filter->GetBackendUsed() == itk::OpticsEnums::Backend::CPU;
  const auto time = [&](const char * way) {
    const double taken = onCpu ? test::Milliseconds(run) : Median(run, 1, 5);
    Report(Text(filter->GetTileSeeingRatios().size(), " tiles, overlap ", filter->GetTileOverlap(), way), sides, taken);
  };
  time(", host to host");
  Report("work area", sides, static_cast<double>(filter->GetWorkMemoryUsed()) / 1e6, "MB");
  if (!onCpu)
  {
    const auto upload = itk::OpticsUploadImageFilter<Counts>::New();
    upload->SetInput(burst);
    filter->SetInput(upload->GetDeviceOutput());
    time(", device to host");
    const auto pinned = Counts::New();
    pinned->SetRegions(burst->GetBufferedRegion());
    itk::OpticsAllocatePinned(pinned.GetPointer());
    std::copy_n(burst->GetBufferPointer(), burst->GetBufferedRegion().GetNumberOfPixels(), pinned->GetBufferPointer());
    filter->SetInput(pinned);
    time(", pinned host to host");
    filter->SetInput(burst);
    filter->SetTileOverlap(usualOverlap);
    time(", host to host");
  }
}

/** With all defaults, and so with the search for the sensor's defects. */
void
Workflow(const std::string & sides)
{
  const auto burst = MakeBurst(test::ParseSize(sides));
  const auto workflow = itk::SpeckleWorkflow::New();
  workflow->SetInput(burst);
  workflow->SetCutoffFrequency(0.35);
  const auto run = [&] {
    burst->Modified();
    workflow->Update();
  };
  Report("workflow, host to host", sides, Median(run, 1, 5));
  Report("  of which the filter",
         sides,
         1e3 * workflow->GetFindings().GetNumber("seconds/stages/BispectrumSpeckleMaskingFilter"));
  Report("  and the upload", sides, 1e3 * workflow->GetFindings().GetNumber("seconds/upload"));
}
} // namespace

int
main(int argc, char * argv[])
{
  return test::RunBenchmarks({ argv + 1, argv + argc },
                             { { "kernels", TwoKernels }, { "burst", WholeBurst }, { "workflow", Workflow } },
                             "usage: speckle-benchmark kernels|burst|workflow WxHxFRAMES...\n");
}
