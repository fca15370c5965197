// SPDX-License-Identifier: Apache-2.0
#include "Phase/CudaPhaseKernels.h"

#include "Core/LatticeKernels.cuh"
#include "Phase/CudaIslands.h"
#include "Phase/CudaSolver.h"

namespace itk::optics::cuda
{
namespace
{
class CudaPhaseKernels final : public PhaseKernels
{
public:
  explicit CudaPhaseKernels(Context & context)
    : m_Context(context)
  {}

  void
  Run(const Lattice & lattice, const Step & step) override
  {
    std::visit([&](const auto & held) { RunStep(m_Context, lattice, held); }, step);
  }

  void
  Reduce(const Lattice & lattice, const Reduction & step, Totals * totals) override
  {
    if (!m_Reducer.Get())
    {
      m_Reducer = Reducer::Create(m_Context);
    }
    std::visit([&](const auto & held) { ReduceStep(m_Context, lattice, held, m_Reducer.Get(), totals); }, step);
  }

  void
  SumOverIslands(const Lattice & lattice, const IslandTerm & term, const int * label, IslandSum * sums) override
  {
    SumOverIslandsOnGpu(m_Context, lattice, term, label, sums);
  }

  void
  Integrate(const Lattice & lattice, const float * phase, Link * forest, int * label, float * cycles) override
  {
    IntegrateOnGpu(m_Context, lattice, phase, forest, label, cycles);
  }

  void
  IntegrateRows(const Lattice & lattice, const float * phase, float * cycles) override
  {
    IntegrateRowsOnGpu(m_Context, lattice, phase, cycles);
  }

  std::size_t
  SolverWorkBytes(const Lattice & lattice) const override
  {
    return CudaSolver::WorkBytes(lattice);
  }

  void
  StartSolve(const LinearSystem & system, const SolverState & state) override
  {
    if (!m_Solver || !m_Solver->Fits(system))
    {
      m_Solver.reset();
      m_Solver = CudaSolver::Create(m_Context, system);
    }
    m_Solver->Start(state);
  }

  void
  Iterate(const LinearSystem &, int steps) override
  {
    m_Solver->Iterate(steps);
  }

private:
  Context &                   m_Context;
  DeviceArray<Reducer>        m_Reducer;
  std::unique_ptr<CudaSolver> m_Solver;
};
} // namespace

std::unique_ptr<Kernels>
CreatePhaseKernels(Context & context)
{
  return std::make_unique<CudaPhaseKernels>(context);
}
} // namespace itk::optics::cuda
