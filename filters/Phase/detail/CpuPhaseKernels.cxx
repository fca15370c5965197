// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/LatticeLoops.h"
#include "Phase/detail/CpuIslands.h"
#include "Phase/detail/CpuPoissonSolver.h"

namespace itk::optics
{
namespace
{
std::size_t
VectorBytes(const Lattice & lattice)
{
  // The extra lines keep the vectors of a power-of-two image from sharing their cache sets.
  return AlignUp(sizeof(float) * lattice.Count()) + AlignUp(1);
}

/** The solver's vectors, which are dense images here. */
struct Vectors
{
  explicit Vectors(const LinearSystem & linearSystem)
    : system(linearSystem)
    , r(Nth(0))
    , z(Nth(1))
    , p(Nth(2))
    , q(Nth(3))
  {}

  float *
  Nth(int index) const
  {
    return reinterpret_cast<float *>(static_cast<char *>(system.work) + index * VectorBytes(system.lattice));
  }

  LinearSystem system;
  float *      r;
  float *      z;
  float *      p;
  float *      q;
};

struct Start : Vectors
{
  template <int VAxes>
  ITK_OPTICS_POINTWISE void
  operator()(const Site<VAxes> & site) const
  {
    r[site.at] = Residual(system, site);
    p[site.at] = 0;
    q[site.at] = 0;
  }
};

struct Measure
  : Vectors
  , Summing
{
  template <int VAxes>
  ITK_OPTICS_POINTWISE Terms
  operator()(const Site<VAxes> & site) const
  {
    return DotProducts(system.edges, site, StencilOf(z, site), r[site.at], q[site.at]);
  }
};

struct Descend : Vectors
{
  float alpha;
  float beta;

  template <int VAxes>
  ITK_OPTICS_POINTWISE void
  operator()(const Site<VAxes> & site) const
  {
    const int     at = site.at;
    const Descent next =
      Descent{ system.solution[at], r[at], p[at], q[at] }.Next(system.edges, site, StencilOf(z, site), alpha, beta);
    system.solution[at] = next.x;
    r[at] = next.r;
    p[at] = next.p;
    q[at] = next.q;
  }
};

class CpuPhaseKernels final : public PhaseKernels
{
public:
  explicit CpuPhaseKernels(const Host & host)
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

  void
  SumOverIslands(const Lattice & lattice, const IslandTerm & term, const int * label, IslandSum * sums) override
  {
    SumOverIslandsOnCpu(m_Host, lattice, term, label, sums);
  }

  void
  Integrate(const Lattice & lattice, const float * phase, Link * forest, int * label, float * cycles) override
  {
    IntegrateOnCpu(lattice, phase, forest, label, cycles);
  }

  void
  IntegrateRows(const Lattice & lattice, const float * phase, float * cycles) override
  {
    IntegrateRowsOnCpu(m_Host, lattice, phase, cycles);
  }

  std::size_t
  SolverWorkBytes(const Lattice & lattice) const override
  {
    return 4 * VectorBytes(lattice);
  }

  void
  StartSolve(const LinearSystem & system, const SolverState & state) override
  {
    if (!m_Poisson || !m_Poisson->Fits(system.lattice))
    {
      m_Poisson = std::make_unique<CpuPoissonSolver>(system.lattice, m_Host);
    }
    *system.state = state;
    RunStep(m_Host, system.lattice, Start{ Vectors(system) });
  }

  void
  Iterate(const LinearSystem & system, int steps) override
  {
    const Vectors vectors(system);
    SolverState & state = *system.state;
    for (int step = 0; step < steps && !state.finished; ++step)
    {
      m_Poisson->Solve(vectors.r, vectors.z);
      state.Advance(ReduceStep(m_Host, system.lattice, Measure{ vectors, {} }));
      if (!state.finished)
      {
        RunStep(m_Host, system.lattice, Descend{ vectors, state.alpha, state.beta });
      }
    }
  }

private:
  const Host &                      m_Host;
  std::unique_ptr<CpuPoissonSolver> m_Poisson;
};
} // namespace

std::unique_ptr<Kernels>
PhaseKernels::CreateForCpu(const Host & host)
{
  return std::make_unique<CpuPhaseKernels>(host);
}
} // namespace itk::optics
