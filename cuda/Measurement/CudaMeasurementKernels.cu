// SPDX-License-Identifier: Apache-2.0
#include "Measurement/CudaMeasurementKernels.h"

#include "Core/LatticeKernels.cuh"
#include "Measurement/detail/MeasurementKernels.h"

namespace itk::optics::cuda
{
namespace
{
class CudaMeasurementKernels final : public MeasurementKernels
{
public:
  explicit CudaMeasurementKernels(Context & context)
    : m_Context(context)
    , m_Reducer(Reducer::Create(context))
  {}

  void
  Run(const Lattice & lattice, const Step & step) override
  {
    std::visit([&](const auto & held) { RunStep(m_Context, lattice, held); }, step);
  }

  void
  Reduce(const Lattice & lattice, const Reduction & step, Totals * totals) override
  {
    std::visit([&](const auto & held) { ReduceStep(m_Context, lattice, held, m_Reducer.Get(), totals); }, step);
  }

private:
  Context &            m_Context;
  DeviceArray<Reducer> m_Reducer;
};
} // namespace

std::unique_ptr<Kernels>
CreateMeasurementKernels(Context & context)
{
  return std::make_unique<CudaMeasurementKernels>(context);
}
} // namespace itk::optics::cuda
