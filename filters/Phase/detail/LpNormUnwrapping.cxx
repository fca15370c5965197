// SPDX-License-Identifier: Apache-2.0
#include "Phase/detail/Unwrapping.h"

#include <algorithm>
#include <utility>

namespace itk::optics
{
namespace
{
/** The host looks at a solve, for its end and for an abort, after this many iterations. */
constexpr int StepsBetweenLooks = 20;

constexpr int PolishSweeps = 3;

/** Reweighting has come to rest when it leaves this share of the first residual. */
constexpr double RestingResidual = 1e-4;

/** It has also when the rounded solution's cost repeats so often. A long cut can creep for a while before it finds a
 * shorter way, so the wait is longer while more than one residue in a hundred is left. */
int
RepeatsToRest(double residuesLeft, std::size_t residues)
{
  return 100 * residuesLeft < static_cast<double>(residues) ? 3 : 8;
}

/** The spanning tree's result is taken if its jumps cross this much less smooth ground than the solver's. In noise the
 * solver's are better placed, and cost about the same. */
constexpr double ClearGain = 0.8;

/** Jumps in noise never come to rest. It is enough that those in smooth ground have, over this many reweightings. */
constexpr unsigned int RestingIterations = 8;
} // namespace

double
Unwrapping::SmoothGroundCut(const float * cycles)
{
  return Reduce(Assess{ {}, m_Phase, m_Quality, cycles, m_Phase, 0, m_Settings.axes })[Assess::Cost];
}

void
Unwrapping::PrepareWeights(const PhaseInput & input, const Totals & loaded)
{
  if (input.weights)
  {
    // A pixel without any weight would not be unwrapped, nor tie the parts on either side of it together.
    const double greatest = loaded[LoadPhase::GreatestWeight];
    const double cheapest = 1 / std::max(loaded[LoadPhase::InverseOfLeastWeight] * greatest, 1.0);
    const double least = std::clamp(0.1 * cheapest, 1e-12, 1e-3);
    m_CostSlack = m_Settings.qualityWeights ? 0 : cheapest / 2;
    Do(NormalizeWeights{ m_Phase, static_cast<float>(greatest), static_cast<float>(least), m_Weight });
  }
  if (m_Settings.qualityWeights)
  {
    Do(WeighByQuality{ m_Lattice, m_Phase, m_Weight, m_Weight });
  }
  m_HasQuality = m_Settings.followsReliability && !m_Settings.leastSquares && m_Settings.p < 2;
  if (m_HasQuality && m_Settings.qualityWeights)
  {
    m_Data.device->ThreadQueue()->Copy(m_Result.At(m_Weight), m_Result.At(m_Quality));
  }
  else if (m_HasQuality)
  {
    Do(WeighByQuality{ m_Lattice, m_Phase, m_Quality, m_Weight });
  }
}

void
Unwrapping::WeighEdges(double p)
{
  const auto stiffness = static_cast<float>(4 * Pi * Pi / m_Settings.epsilon);
  Do(Reweight{
    m_Phase, m_Weight, m_System.solution, stiffness, static_cast<float>(1 - p / 2), m_System.edges, m_Settings.axes });
}

void
Unwrapping::Solve(int limit, double reference, double done, double share)
{
  m_Kernels.StartSolve(m_System, { static_cast<float>(m_Settings.tolerance), limit, reference });
  for (int steps = 0; steps < limit; steps += StepsBetweenLooks)
  {
    if (steps > 0)
    {
      m_Data.Fetch(m_OnDevice, &m_Status);
      if (m_Status.solver.finished)
      {
        break;
      }
    }
    m_Data.progress(done + share * steps / limit);
    m_Kernels.Iterate(m_System, std::min(StepsBetweenLooks, limit - steps));
  }
}

void
Unwrapping::Round(float * cycles)
{
  const auto scale = static_cast<float>(std::min(4096, (1 << 30) / m_Lattice.Count()));
  Do(ClearSums{ m_Label, m_Sums });
  m_Kernels.SumOverIslands(m_Lattice, RemainderPhasor{ m_Phase, m_System.solution, m_Weight, scale }, m_Label, m_Sums);
  Do(FindOffsets{ m_Label, m_Sums, m_PerIsland });
  Do(RoundSolution{ m_Phase, m_Label, m_PerIsland, m_System.solution, cycles });
}

void
Unwrapping::SolveLeastSquares()
{
  const auto solve = [&](int limit, double done, double share) {
    Solve(limit, 0, done, share);
    m_Data.Fetch(m_OnDevice, &m_Status);
    m_Findings.innerIterations += m_Status.solver.steps;
  };
  const auto limit = static_cast<int>(m_Settings.innerIterations);
  WeighEdges(2);
  solve(limit, 0, 1);
  m_Findings.converged = m_Status.solver.converged;
  if (m_Findings.converged && m_Status.solver.steps < limit)
  {
    // The residual that the iterations carry along has gathered rounding errors, which bend the longest waves.
    solve(1, 1, 0);
  }
  Round(m_Best);
}

void
Unwrapping::MinimizeLpNorm()
{
  const double share = 1.0 / m_Settings.outerIterations;
  double       firstResidual = 0;
  double       lastCost = -1;
  double       earlierCut = INFINITY;
  int          repeats = 0;
  unsigned int iterations = 0;
  while (!m_Findings.converged && iterations < m_Settings.outerIterations)
  {
    WeighEdges(m_Settings.p);
    Solve(static_cast<int>(m_Settings.innerIterations),
          firstResidual,
          std::min(share * m_Findings.outerIterations, 1 - share),
          share);
    ++m_Findings.outerIterations;
    const bool isFirst = ++iterations == 1;
    Round(m_Cycles);
    Do(FindRemainder{ m_Phase, m_System.solution, m_Remainder });
    const Totals      rounded = Judge(m_Phase, m_Cycles, m_Remainder);
    const SolverState solver = m_Status.solver;
    KeepIfBest(rounded[Assess::Cost]);
    const double cost = rounded[Assess::Cost];
    repeats = std::abs(std::exchange(lastCost, cost) - cost) <= m_CostSlack ? repeats + 1 : 0;
    m_Findings.innerIterations += solver.steps;
    firstResidual = isFirst ? solver.start : firstResidual;
    m_Findings.converged = (rounded[Assess::ResidueCount] == 0 && UnwrapRemainder()) ||
                           solver.start <= RestingResidual * RestingResidual * firstResidual ||
                           repeats >= RepeatsToRest(rounded[Assess::ResidueCount], m_Findings.residues);
    if (m_HasQuality && iterations + RestingIterations == m_Settings.outerIterations)
    {
      earlierCut = SmoothGroundCut(m_Best);
    }
  }
  if (!m_Findings.converged && std::isfinite(earlierCut))
  {
    m_Findings.converged = earlierCut - SmoothGroundCut(m_Best) <= 0.1 * earlierCut + 1;
  }

  // Least squares spreads its misfit on purpose.
  PolishCycles(m_Best, m_Settings.p < 2 ? PolishSweeps : 0);
  m_Findings.jumps = static_cast<std::size_t>(Judge(m_Phase, m_Best, m_Phase)[Assess::JumpCount]);
}

void
Unwrapping::TryReliableTree()
{
  auto * const  best = reinterpret_cast<EdgeKey *>(m_Forest + m_Lattice.Count());
  float * const cycles = m_System.edges[0];
  Do(PlantForest{ m_Forest, best });
  for (bool grows = true; grows;)
  {
    Do(ProposeEdges{ m_Quality, m_Settings.axes, m_Forest, best });
    grows = Reduce(JoinParts{ {}, m_Lattice, m_Phase, m_Forest, best, m_Joined })[0] > 0;
    Do(FlattenForest{ m_Joined, m_Forest, best, cycles });
  }
  if (SmoothGroundCut(cycles) >= ClearGain * SmoothGroundCut(m_Best))
  {
    return;
  }
  m_Weight = m_Quality;
  m_CostSlack = 0;
  m_LeastCost = Judge(m_Phase, cycles, m_Phase)[Assess::Cost];
  m_Data.device->ThreadQueue()->Copy(m_Result.At(cycles), m_Result);
  Do(StartFromCycles{ m_Phase, cycles, m_System.solution });
  // A congruent start is at rest already. A few steps of least squares let its jumps move within the rough ground.
  WeighEdges(2);
  Solve(5, 0, 1, 0);
  m_Findings.converged = false;
  MinimizeLpNorm();
}

bool
Unwrapping::UnwrapRemainder()
{
  m_Kernels.Integrate(m_Lattice, m_Remainder, m_Forest, m_Label, m_Cycles);
  if (Judge(m_Remainder, m_Cycles, m_Remainder)[Assess::MisfitCount] > 0)
  {
    return false;
  }
  Do(AddSolution{ m_Phase, m_System.solution, m_Cycles });
  KeepIfBest(Judge(m_Phase, m_Cycles, m_Phase)[Assess::Cost]);
  return true;
}

void
Unwrapping::KeepIfBest(double cost)
{
  if (cost <= m_LeastCost)
  {
    m_LeastCost = cost;
    m_Data.device->ThreadQueue()->Copy(m_Result.At(m_Cycles), m_Result);
  }
}
} // namespace itk::optics
