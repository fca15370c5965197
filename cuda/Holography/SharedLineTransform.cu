// SPDX-License-Identifier: Apache-2.0
#include "Holography/SharedLineTransform.h"

#include "Core/Launch.cuh"
#include "Holography/AngularColumn.cuh"

namespace itk::optics::cuda
{
namespace
{
/** The line of a pass that a thread works on. blockIdx.y is the frame. */
struct Line
{
  const LinePass & pass;
  int              number;

  /** The sample that the first transform gets. */
  __device__ __forceinline__ Complex
  Read(int sample) const
  {
    const int at = sample - pass.sourceOffset;
    if (number >= pass.Lines() || at < 0 || at >= pass.SourceSamples())
    {
      return {};
    }
    const int top = blockIdx.y * pass.sourceFrameRows;
    Complex   value = pass.source.Read(pass.columns ? number : at, top + (pass.columns ? at : number));
    value = pass.subtract ? value - pass.subtract[blockIdx.y] : value;
    return pass.before ? value * pass.before[sample] : value;
  }

  __device__ __forceinline__ Complex
  Transferred(int frequency, const Complex & value) const
  {
    return pass.transfer ? value * pass.transfer[frequency] : value;
  }

  __device__ __forceinline__ void
  Write(int sample, Complex value) const
  {
    const int at = sample - pass.targetOffset;
    if (number >= pass.Lines() || at < 0 || at >= pass.TargetSamples())
    {
      return;
    }
    value = pass.add ? value + pass.add[blockIdx.y] : value;
    value = pass.after ? value * pass.after[sample] : value;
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

struct Layout
{
  SharedFftPlan plan;
  const int *   slotOf;
  int           logLines;
};

extern __shared__ Complex lineMemory[];

__global__ void
__launch_bounds__(SharedFftTables::MostThreads)
  OneWayKernel(const __grid_constant__ LinePass pass, const __grid_constant__ Layout layout)
{
  const SharedFft fft{ layout.plan, lineMemory, layout.logLines };
  const Line      line{ pass, static_cast<int>(blockIdx.x << layout.logLines) + fft.Line() };
  fft.Begin([&](int sample) {
    const Complex value = line.Read(sample);
    return pass.forward ? value : SharedFft::Swapped(line.Transferred(sample, value));
  });
  fft.LastStage([](auto & values, int) { small_dft::Dft(values); });
  fft.ForEach(pass.length, [&](int sample) {
    const Complex value = fft.At(__ldg(layout.slotOf + sample));
    line.Write(sample, pass.forward ? line.Transferred(sample, value) : SharedFft::Swapped(value));
  });
}

template <bool VAngular>
__global__ void
__launch_bounds__(SharedFftTables::MostThreads)
  ThereAndBackKernel(const __grid_constant__ LinePass pass, const __grid_constant__ Layout layout)
{
  const SharedFft fft{ layout.plan, lineMemory, layout.logLines };
  const Line      line{ pass, static_cast<int>(blockIdx.x << layout.logLines) + fft.Line() };
  const auto      between = [&](const auto & transferred) {
    fft.LastStage([&](auto & values, int butterfly) {
      const int first = __ldg(layout.plan.frequencies + butterfly);
      const int step = layout.plan.stages[layout.plan.stageCount - 1].butterflies;
      small_dft::Dft(values);
      SharedFft::ForEachValue(
        values, [&](int q, Complex & value) { value = SharedFft::Swapped(transferred(first + q * step, value)); });
      small_dft::Dft(values);
    });
  };
  fft.Begin([&](int sample) { return line.Read(sample); });
  if constexpr (VAngular)
  {
    const AngularColumn transfer(pass.angular, pass.firstLine + line.number);
    between([&](int frequency, const Complex & value) { return value * transfer(frequency); });
  }
  else
  {
    between([&](int frequency, const Complex & value) { return line.Transferred(frequency, value); });
  }
  fft.End([&](int sample, const Complex & value) { line.Write(sample, value); });
}
} // namespace

SharedLineTransform::SharedLineTransform(Context & context)
  : m_Context(context)
{}

bool
SharedLineTransform::Takes(const LinePass & pass) const
{
  constexpr int sectorLines = 4; // fewer columns would read parts of sectors
  return m_Plans.count({ pass.length, pass.columns }) > 0 ||
         SharedFftTables::Takes(m_Context, pass.length, pass.columns ? sectorLines : 1);
}

void
SharedLineTransform::Run(const LinePass & pass)
{
  constexpr std::size_t mostPlans = 16;
  const DeviceScope     scope(m_Context.Ordinal());
  const std::pair       key(pass.length, pass.columns);
  if (m_Plans.count(key) == 0)
  {
    for (const auto kernel : { OneWayKernel, ThereAndBackKernel<false>, ThereAndBackKernel<true> })
    {
      Check(cudaFuncSetAttribute(kernel,
                                 cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 static_cast<int>(m_Context.Properties().sharedMemPerBlockOptin)),
            "load its kernels");
    }
    m_Plans.erase(m_Plans.begin(), m_Plans.size() < mostPlans ? m_Plans.begin() : m_Plans.end());
  }
  const auto & [tables, slotOf] = m_Plans.try_emplace(key, m_Context, pass).first->second;
  const auto    both = pass.useAngular ? ThereAndBackKernel<true> : ThereAndBackKernel<false>;
  constexpr int mostLayers = 65535;
  for (int first = 0; first < pass.frames; first += mostLayers)
  {
    Launch(m_Context,
           pass.forward && pass.inverse ? both : OneWayKernel,
           { ((pass.Lines() - 1) >> tables.logLines) + 1,
             dim3(tables.threads),
             tables.SharedBytes(),
             1,
             std::min(pass.frames - first, mostLayers) },
           pass.OfFrame(first),
           Layout{ tables.plan, slotOf.Get(), tables.logLines });
  }
}
} // namespace itk::optics::cuda
