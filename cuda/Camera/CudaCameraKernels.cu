// SPDX-License-Identifier: Apache-2.0
#include "Camera/CudaCameraKernels.h"

#include "Camera/CudaSpreading.h"
#include "Camera/CufftConvolution.h"
#include "Camera/FusedConvolution.h"
#include "Camera/detail/CameraKernels.h"
#include "Core/LatticeKernels.cuh"

namespace itk::optics::cuda
{
namespace
{
class CudaCameraKernels final : public CameraKernels
{
public:
  explicit CudaCameraKernels(Context & context)
    : m_Context(context)
    , m_Fused(context)
    , m_Cufft(context)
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
  Integrate(const Lattice & nodes, const IntegrateOverlap & step) override
  {
    RunStep(m_Context, nodes, step);
  }

  std::size_t
  WorkBytes(const Convolution & convolution) override
  {
    return m_Fused.Takes(convolution) ? FusedConvolution::WorkBytes(convolution) : m_Cufft.WorkBytes(convolution);
  }

  void
  Convolve(const Convolution & convolution, void * work) override
  {
    m_Fused.Takes(convolution) ? m_Fused.Run(convolution, work) : m_Cufft.Run(convolution, work);
  }

  void
  Mix(const SpectrumMix & mix, void * /*work*/) override
  {
    RunStep(m_Context, Lattice{ { mix.length[1], mix.length[0] / 2 + 1, 1 } }, mix);
  }

  /** Neighbouring threads want the same tap of neighbouring kernels. */
  void
  LayOut(KernelTable & table) const override
  {
    table.angleStride = 1;
    table.heightStride = table.angles;
    table.tapStride = table.angles * table.heights;
  }

  void
  MakeKernels(const KernelMaking & making) override
  {
    MakeKernelsOnGpu(m_Context, making);
  }

  void
  Spread(const Spreading & spreading) override
  {
    SpreadOnGpu(m_Context, spreading);
  }

private:
  Context &        m_Context;
  FusedConvolution m_Fused;
  CufftConvolution m_Cufft;
};
} // namespace

std::unique_ptr<Kernels>
CreateCameraKernels(Context & context)
{
  return std::make_unique<CudaCameraKernels>(context);
}
} // namespace itk::optics::cuda
