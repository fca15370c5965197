// SPDX-License-Identifier: Apache-2.0
#include "Camera/detail/CameraKernels.h"
#include "Camera/detail/CpuConvolution.h"
#include "Camera/detail/CpuSpreading.h"
#include "Core/detail/LatticeLoops.h"

namespace itk::optics
{
namespace
{
ITK_OPTICS_VECTORIZED void
IntegrateRow(const Lattice & nodes, int row, IntegrateOverlap step) // NOLINT(performance-unnecessary-value-param)
{
  for (int radius = 0; radius < nodes.size[0]; ++radius)
  {
    step(PixelAt(nodes, row * nodes.size[0] + radius));
  }
}

class CpuCameraKernels final : public CameraKernels
{
public:
  explicit CpuCameraKernels(const Host & host)
    : m_Host(host)
    , m_Convolution(host)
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
  Integrate(const Lattice & nodes, const IntegrateOverlap & step) override
  {
    m_Host.parallelFor(nodes.size[1] * nodes.size[2], [&](int row, int) { IntegrateRow(nodes, row, step); });
  }

  std::size_t
  WorkBytes(const Convolution & convolution) override
  {
    return m_Convolution.WorkBytes(convolution);
  }

  void
  Convolve(const Convolution & convolution, void * work) override
  {
    m_Convolution.Run(convolution, work);
  }

  void
  Mix(const SpectrumMix & mix, void * work) override
  {
    m_Convolution.Mix(mix, work);
  }

  /** A source goes through the taps of its kernels. */
  void
  LayOut(KernelTable & table) const override
  {
    table.tapStride = 1;
    table.angleStride = table.Taps();
    table.heightStride = table.Taps() * table.angles;
  }

  void
  MakeKernels(const KernelMaking & making) override
  {
    MakeKernelsOnCpu(m_Host, making);
  }

  void
  Spread(const Spreading & spreading) override
  {
    SpreadOnCpu(m_Host, spreading);
  }

private:
  const Host &   m_Host;
  CpuConvolution m_Convolution;
};
} // namespace

std::unique_ptr<Kernels>
CameraKernels::CreateForCpu(const Host & host)
{
  return std::make_unique<CpuCameraKernels>(host);
}
} // namespace itk::optics
