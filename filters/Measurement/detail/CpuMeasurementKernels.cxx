// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/LatticeLoops.h"
#include "Measurement/detail/MeasurementKernels.h"

namespace itk::optics
{
namespace
{
class CpuMeasurementKernels final : public MeasurementKernels
{
public:
  explicit CpuMeasurementKernels(const Host & host)
    : m_Host(host)
  {}

  void
  Run(const Lattice & lattice, const Step & step) override
  {
    std::visit([&](const auto & held) { RunStep(m_Host, lattice, held); }, step);
  }

  void
  Reduce(const Lattice & lattice, const Reduction & step, Totals * totals) override
  {
    *totals = std::visit([&](const auto & held) { return ReduceStep(m_Host, lattice, held); }, step);
  }

private:
  const Host & m_Host;
};
} // namespace

std::unique_ptr<Kernels>
MeasurementKernels::CreateForCpu(const Host & host)
{
  return std::make_unique<CpuMeasurementKernels>(host);
}
} // namespace itk::optics
