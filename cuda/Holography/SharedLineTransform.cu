// SPDX-License-Identifier: Apache-2.0
#include "Holography/SharedLineTransform.h"

#include "Core/Launch.cuh"
#include "Holography/AngularColumn.cuh"

namespace itk::optics::cuda
{
namespace
{
/** The table is optional. */
__device__ __forceinline__ Complex
Times(const Complex * table, int at, const Complex & value)
{
  const float2 factor = table ? __ldg(reinterpret_cast<const float2 *>(table) + at) : float2{ 1, 0 };
  return value * Complex{ factor.x, factor.y };
}

/** The line of a pass that a thread works on. blockIdx.y is the frame. */
struct Line
{
  const LinePass & pass;
  int              number;
  Complex          subtracted{ pass.subtract ? pass.subtract[blockIdx.y] : Complex{} };
  Complex          added{ pass.add ? pass.add[blockIdx.y] : Complex{} };

  /** The sample that the first transform gets. It has no branch before its read, so that many are in flight. */
  template <bool VIsField>
  __device__ __forceinline__ Complex
  Read(int sample) const
  {
    const int     wanted = sample - pass.sourceOffset;
    const int     at = min(max(wanted, 0), pass.SourceSamples() - 1);
    const int     line = min(number, pass.Lines() - 1);
    const int     x = pass.columns ? line : at;
    const int     y = blockIdx.y * pass.sourceFrameRows + (pass.columns ? at : line);
    const Complex value = (VIsField ? pass.source.Row<Complex>(y)[x] : pass.source.Read(x, y)) - subtracted;
    return Times(pass.before, sample, at == wanted ? value : Complex{});
  }

  __device__ __forceinline__ void
  Write(int sample, Complex value) const
  {
    const int at = sample - pass.targetOffset;
    value = Times(pass.after, sample, value + added);
    if (number >= pass.Lines() || at < 0 || at >= pass.TargetSamples())
    {
      return;
    }
    const int x = pass.columns ? number : at;
    const int y = blockIdx.y * pass.targetFrameRows + (pass.columns ? at : number);
    if (pass.target.type == PixelType::UInt8)
    {
      pass.target.Row<std::uint8_t>(y)[x] = pass.display(value);
    }
    else
    {
      pass.target.Row<Complex>(y)[x] = value;
    }
  }
};

enum class Way : std::uint8_t
{
  One,
  ThereAndBack,
  ThroughAngularSpectrum
};

extern __shared__ Complex lineMemory[];

/** A single transform is the second half of the others: it gathers its samples in the order of their digits. */
template <Way VWay, bool VIsField>
__global__ void
__launch_bounds__(SharedFftTables::MostThreads)
  SharedLineKernel(const __grid_constant__ LinePass pass, const __grid_constant__ SharedFftPlan plan, int logLines)
{
  const SharedFft fft{ plan, lineMemory, logLines };
  const Line      line{ pass, static_cast<int>(blockIdx.x << logLines) + fft.Line() };
  const auto      between = [&](const auto & next) {
    fft.LastStage([&](auto & values, int butterfly) {
      const int first = __ldg(plan.frequencies + butterfly);
      const int step = plan.stages[plan.stageCount - 1].butterflies;
      if constexpr (VWay != Way::One)
      {
        small_dft::Dft(values);
      }
      SharedFft::ForEachValue(values, [&](int q, Complex & value) { value = next(first + q * step, value); });
      small_dft::Dft(values);
    });
  };
  if constexpr (VWay == Way::One)
  {
    between([&](int sample, const Complex &) {
      const Complex value = line.Read<VIsField>(sample);
      return pass.forward ? value : SharedFft::Swapped(Times(pass.transfer, sample, value));
    });
    fft.End([&](int sample, const Complex & value) {
      line.Write(sample, pass.forward ? Times(pass.transfer, sample, SharedFft::Swapped(value)) : value);
    });
  }
  else
  {
    fft.Begin([&](int sample) { return line.Read<VIsField>(sample); });
    if constexpr (VWay == Way::ThroughAngularSpectrum)
    {
      const AngularColumn transfer(pass.angular, pass.firstLine + line.number);
      between([&](int at, const Complex & value) { return SharedFft::Swapped(value * transfer(at)); });
    }
    else
    {
      between([&](int at, const Complex & value) { return SharedFft::Swapped(Times(pass.transfer, at, value)); });
    }
    fft.End([&](int sample, const Complex & value) { line.Write(sample, value); });
  }
}

using Kernel = void (*)(LinePass, SharedFftPlan, int);

/** By the way, and by whether the source is a field.  */
constexpr Kernel kernels[3][2] = {
  { SharedLineKernel<Way::One, false>, SharedLineKernel<Way::One, true> },
  { SharedLineKernel<Way::ThereAndBack, false>, SharedLineKernel<Way::ThereAndBack, true> },
  { SharedLineKernel<Way::ThroughAngularSpectrum, false>, SharedLineKernel<Way::ThroughAngularSpectrum, true> }
};
} // namespace

SharedLineTransform::SharedLineTransform(Context & context)
  : m_Context(context)
{}

bool
SharedLineTransform::Takes(const LinePass & pass) const
{
  constexpr int sectorLines = 4; // fewer columns would read parts of sectors
  // Beyond that length cuFFT wins, though it takes three passes over memory; but not if it takes five.
  constexpr int mostForAnyPass = 1280;
  return (pass.length <= mostForAnyPass || (pass.forward && pass.inverse && !pass.useAngular)) &&
         (m_Plans.count({ pass.length, pass.columns }) > 0 ||
          SharedFftTables::Takes(m_Context, pass.length, pass.columns ? sectorLines : 1));
}

void
SharedLineTransform::Run(const LinePass & pass)
{
  constexpr std::size_t mostPlans = 16;
  const DeviceScope     scope(m_Context.Ordinal());
  const std::pair       key(pass.length, pass.columns);
  const Way             both = pass.useAngular ? Way::ThroughAngularSpectrum : Way::ThereAndBack;
  const Kernel          kernel =
    kernels[static_cast<int>(pass.forward && pass.inverse ? both : Way::One)][pass.source.type == PixelType::Complex64];
  if (m_Plans.count(key) == 0 && m_Plans.size() == mostPlans)
  {
    m_Plans.clear();
  }
  const SharedFftTables & tables = m_Plans.try_emplace(key, m_Context, pass.length, !pass.columns).first->second;
  if (constexpr std::size_t withoutAsking = 48 << 10; tables.SharedBytes() > withoutAsking)
  {
    Check(cudaFuncSetAttribute(kernel,
                               cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(m_Context.Properties().sharedMemPerBlockOptin)),
          "load its kernels");
  }
  constexpr int mostLayers = 65535;
  for (int first = 0; first < pass.frames; first += mostLayers)
  {
    Launch(m_Context,
           kernel,
           { ((pass.Lines() - 1) >> tables.logLines) + 1,
             dim3(tables.threads),
             tables.SharedBytes(),
             1,
             std::min(pass.frames - first, mostLayers) },
           pass.OfFrame(first),
           tables.plan,
           tables.logLines);
  }
}
} // namespace itk::optics::cuda
