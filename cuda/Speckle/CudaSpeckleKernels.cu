// SPDX-License-Identifier: Apache-2.0
#include "Speckle/CudaSpeckleKernels.h"

#include "Core/Fft/CufftSquares.h"
#include "Core/LatticeKernels.cuh"
#include "Core/detail/PlanCache.h"
#include "Speckle/CudaBispectrum.h"
#include "Speckle/CudaTileCut.h"
#include "Speckle/detail/SpeckleKernels.h"

namespace itk::optics::cuda
{
namespace
{
/** Over columns, rows and tiles. */
struct SumMoments
{
  MomentSum sum;

  __device__ __forceinline__ void
  operator()(const Pixel & item) const
  {
    const HalfPlane plane = sum.set.plane;
    const int       first = item.position[2] * sum.chunk.count;
    const Complex * value = plane.Nth(sum.spectra, first) + plane.At(item.position[0], item.position[1]);
    const Complex * ramp = sum.ramps + static_cast<std::ptrdiff_t>(first) * sum.RampLength();
    Moments         moments = sum.chunk.first > 0 ? sum.moments[item.at] : Moments{};
#pragma unroll 10
    for (int frame = 0; frame < sum.chunk.count; ++frame, value += plane.Bins(), ramp += sum.RampLength())
    {
      moments.aligned = moments.aligned + *value * (ramp[item.position[0]] * ramp[plane.Width() + item.position[1]]);
      const float power = Intensity(*value);
      moments.power += power;
      moments.squaredPower += power * power;
    }
    sum.moments[item.at] = moments;
  }
};

class CudaSpeckleKernels final : public SpeckleKernels
{
public:
  explicit CudaSpeckleKernels(Context & context)
    : m_Context(context)
  {}

  void
  Run(const Lattice & lattice, const Step & step) override
  {
    std::visit([&](const auto & held) { RunStep(m_Context, lattice, held); }, step);
  }

  void
  Run(int rows, const RowStep & step) override
  {
    std::visit([&](const auto & held) { RunRows(m_Context, rows, held); }, step);
  }

  void
  Cut(const TileCut & cut) override
  {
    CutTilesOnGpu(m_Context, cut);
  }

  std::size_t
  TransformWorkBytes(const HalfPlane & plane, int count) const override
  {
    // That keeps the GPU busy, and leaves room for more tiles in the steps that are short of work.
    constexpr std::size_t enough = 100'000'000;
    const std::size_t     each = sizeof(Complex) * plane.Bins();
    return each * std::min<std::size_t>(count, enough / each + 1);
  }

  void
  Forward(const HalfPlane & plane, int count, const float * squares, Complex * spectra) override
  {
    Transform({ plane.side, count, false }, const_cast<float *>(squares), spectra);
  }

  void
  Inverse(const HalfPlane & plane, int count, Complex * spectra, float * squares) override
  {
    Transform({ plane.side, count, true }, squares, spectra);
  }

  void
  Sum(const MomentSum & sum) override
  {
    const Lattice lattice{ { sum.set.plane.Width(), sum.set.plane.side, sum.set.tiles } };
    Launch(m_Context, StepKernel<1, SumMoments>, GridFor(lattice.Count()), lattice, SumMoments{ sum });
  }

  void
  Sum(const BispectrumSum & sum) override
  {
    SumBispectrumOnGpu(m_Context, sum);
  }

private:
  /** As many squares at a time as the work memory allows. */
  void
  Transform(CufftSquares::Layout layout, float * squares, Complex * spectra)
  {
    const DeviceScope scope(m_Context.Ordinal());
    const HalfPlane   plane{ layout.side };
    const int         count = layout.count;
    const std::size_t allowed = std::max(TransformWorkBytes(plane, count), m_WorkBytes);
    while (layout.count > 1 && m_Plans.Get(layout).WorkBytes() > allowed)
    {
      layout.count = (layout.count + 1) / 2;
    }
    for (int first = 0; first < count; first += layout.count)
    {
      layout.count = std::min(layout.count, count - first);
      const CufftSquares & plan = m_Plans.Get(layout);
      if (plan.WorkBytes() > m_WorkBytes)
      {
        m_WorkBytes = 0;
        m_Work = {};
        m_Work = { m_Context, plan.WorkBytes() };
        m_WorkBytes = plan.WorkBytes();
      }
      plan.Run(squares + std::ptrdiff_t{ first } * plane.side * plane.side,
               plane.Nth(spectra, first),
               m_Work.Get(),
               m_Context.Stream());
    }
  }

  Context &                                     m_Context;
  PlanCache<CufftSquares::Layout, CufftSquares> m_Plans;
  DeviceArray<char>                             m_Work;
  std::size_t                                   m_WorkBytes{};
};
} // namespace

std::unique_ptr<Kernels>
CreateSpeckleKernels(Context & context)
{
  return std::make_unique<CudaSpeckleKernels>(context);
}
} // namespace itk::optics::cuda
