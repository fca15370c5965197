// SPDX-License-Identifier: Apache-2.0
#include "Phase/detail/Unwrapper.h"

#include "Core/detail/Checks.h"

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

/** The rounds of smoothing about residues: the radius of the mean, and the margin of the pixels that get it. */
constexpr std::array<std::pair<int, int>, 4> SmoothingRounds{ { { 1, 0 }, { 2, 0 }, { 3, 1 }, { 4, 2 } } };

/** Beyond so many terms of means to a pixel, and a few more for a small image, the solver is the cheaper. */
constexpr double SmoothingBudget = 60;
constexpr double LeastSmoothingBudget = 4e6;

/** All that the host reads back, in one copy. */
struct Status
{
  Totals      totals;
  SolverState solver;
};

/** One run over one image. */
class Unwrapping
{
public:
  Unwrapping(DataManager & data, PhaseKernels & kernels, Buffer & memory, Lattice lattice, UnwrapSettings settings)
    : m_Data(data)
    , m_Kernels(kernels)
    , m_Lattice(lattice)
    , m_Settings(settings)
    , m_Result(data.output.On(data.device))
    , m_Best(m_Result.Row<float>(0))
  {
    const std::size_t count = lattice.Count();
    Arena::LayOut(memory, data.device, [&](Arena & arena) {
      m_OnDevice = arena.Take<Status>(1);
      m_Phase = arena.Take<float>(count);
      m_Weight = arena.Take<float>(count);
      m_Label = arena.Take<int>(count);
      m_System.solution = arena.Take<float>(count);
      for (int axis = 0; axis < lattice.Axes(); ++axis)
      {
        m_System.edges[axis] = arena.Take<float>(count);
      }
      m_System.work = arena.Take<char>(kernels.SolverWorkBytes(lattice));
      m_Quality = arena.Take<float>(settings.followsReliability ? count : 0);
      m_Joined = arena.Take<Link>(settings.followsReliability ? count : 0);
    });
    m_System.lattice = lattice;
    m_System.phase = m_Phase;
    m_System.state = &m_OnDevice->solver;

    // Between solves the solver's memory is free.
    m_Forest = static_cast<Link *>(m_System.work);
    m_Sums = static_cast<IslandSum *>(m_System.work);
    m_Cycles = reinterpret_cast<float *>(m_Sums + count);
    m_Remainder = m_PerIsland = m_Cycles + count;
  }

  /** `earlier` is null outside a series. `lastMedian` only saves time if it is right again. */
  UnwrapFindings
  Run(const PhaseInput & input, EarlierPhase * earlier, bool isFirst, float & lastMedian)
  {
    const Plane stored = m_Data.input.On(m_Data.device);
    const bool  mayBeWhole = !earlier && !input.mask;
    const bool  isPlainField = mayBeWhole && !input.weights && stored.type == PixelType::Complex64;
    if (isPlainField)
    {
      Do(LoadField{ stored.Row<Complex>(0), m_Phase });
      if (UnwrapWhole(lastMedian))
      {
        return m_Findings;
      }
    }
    const Totals loaded = input.Load(m_Data, m_Kernels, m_Phase, m_Weight, &m_OnDevice->totals);
    if (mayBeWhole && !isPlainField && UnwrapWhole(lastMedian))
    {
      return m_Findings;
    }
    m_Kernels.Integrate(m_Lattice, m_Phase, m_Forest, m_Label, m_Best);
    const Totals integrated = Judge(m_Phase, m_Best, m_Phase);
    m_Findings.residues = static_cast<std::size_t>(integrated[Assess::ResidueCount]);

    // A loop round a masked hole can have a charge too, which shows as a misfit.
    const bool isExact = integrated[Assess::MisfitCount] == 0;
    m_Findings.converged = isExact;
    const bool mayMend = m_Settings.followsReliability && m_Settings.p < 2 && !m_Settings.leastSquares &&
                         !m_Settings.qualityWeights && !input.weights;
    if (!isExact && !(mayMend && MendLocally()))
    {
      PrepareWeights(input, loaded);
      Do(Fill{ m_System.solution, 0 });
      m_Settings.leastSquares ? SolveLeastSquares() : MinimizeLpNorm();
      if (m_HasQuality && m_Findings.jumps > 0)
      {
        TryReliableTree();
      }
    }

    const bool    isSmooth = m_Settings.leastSquares && !isExact;
    const float * quality = m_HasQuality ? m_Quality : nullptr;
    const bool    follows = earlier && !isFirst;
    if (follows)
    {
      Do(CompareWithEarlier{ m_Phase, m_Best, quality, earlier, m_Cycles, m_System.edges[0] });
    }
    FindMedians(follows ? m_Cycles : m_Best, follows ? m_System.edges[0] : nullptr);
    const Totals written = Reduce(WriteRadians{ {},
                                                m_Label,
                                                isSmooth ? m_System.solution : m_Phase,
                                                isSmooth ? nullptr : m_Best,
                                                m_PerIsland,
                                                m_Settings.fill,
                                                m_Best });
    if (earlier)
    {
      Do(RememberPhase{ m_Label, m_Best, quality, isFirst, earlier });
    }
    m_Findings.islands = static_cast<std::size_t>(written[0]);
    m_Findings.validPixels = static_cast<std::size_t>(written[1]);
    return m_Findings;
  }

private:
  void
  Do(const PhaseKernels::Step & step)
  {
    m_Kernels.Run(m_Lattice, step);
  }

  /** Also fetches the solver's state. */
  Totals
  Reduce(const PhaseKernels::Reduction & step)
  {
    m_Kernels.Reduce(m_Lattice, step, &m_OnDevice->totals);
    m_Data.Fetch(m_OnDevice, &m_Status);
    return m_Status.totals;
  }

  Totals
  Judge(const float * phase, const float * cycles, const float * remainder)
  {
    return Reduce(Assess{ {}, phase, m_Weight, cycles, remainder, static_cast<float>(m_Settings.p), m_Settings.axes });
  }

  /** The jumps, each weighted by the quality of the ground that it crosses. */
  double
  SmoothGroundCut(const float * cycles)
  {
    return Reduce(Assess{ {}, m_Phase, m_Quality, cycles, m_Phase, 0, m_Settings.axes })[Assess::Cost];
  }

  /** Most frames have no residue and no masked pixel, and need neither islands nor more than one look from the host. */
  bool
  UnwrapWhole(float & median)
  {
    constexpr int mostGuesses = 4;
    const double  half = m_Lattice.Count() / 2.0;
    m_Kernels.IntegrateRows(m_Lattice, m_Phase, m_Cycles);
    for (int guess = 0; guess < mostGuesses; ++guess)
    {
      const Totals written = Reduce(WriteWhole{ {}, m_Phase, m_Cycles, median, m_Best });
      if (written[WriteWhole::Faults] > 0)
      {
        return false;
      }
      if (written[WriteWhole::Above] <= half && written[WriteWhole::Below] < half)
      {
        m_Findings.validPixels = m_Lattice.Count();
        m_Findings.islands = 1;
        m_Findings.converged = true;
        return true;
      }
      const double toMean = guess == 0 ? std::round(written[WriteWhole::Excess] / 2 / half) : 0;
      median += static_cast<float>(written[WriteWhole::Above] > half ? std::max(toMean, 1.0) : std::min(toMean, -1.0));
    }
    return false;
  }

  /** Smooths the phase ever more widely about the residues that are left. Returns it once there is none, or null if
   * they stay, as they do along a cliff. */
  const float *
  SmoothedWithoutResidues(float * marks)
  {
    const float * smooth = m_Phase;
    double        budget = SmoothingBudget * m_Lattice.Count() + LeastSmoothingBudget;
    Do(Fill{ marks, 0 });
    double left = Reduce(MapResidues{ {}, smooth, m_Cycles })[0];
    float  round = 0;
    for (const auto & [radius, margin] : SmoothingRounds)
    {
      budget -= left * std::pow((2 * radius + 1) * (2 * margin + 2), m_Lattice.Axes());
      if (left == 0 || budget < 0)
      {
        break;
      }
      float * const next = smooth == m_Quality ? m_System.edges[1] : m_Quality;
      Do(MarkResidues{ m_Lattice, m_Cycles, margin, ++round, marks });
      Do(SmoothMarked{ m_Lattice, std::exchange(smooth, next), marks, round, radius, next });
      left = Reduce(MapResidues{ {}, smooth, m_Cycles })[0];
    }
    return left == 0 ? smooth : nullptr;
  }

  /** Smoothing can also wipe out a steep rim, with the level within it. That leaves far more jumps than residues there,
   * which much noise elsewhere would hide; so each patch is judged alone. */
  bool
  AreCutsShort(const float * marks)
  {
    constexpr double spare = 6;
    auto * const     patches = reinterpret_cast<int *>(m_System.edges[1]);
    Do(MeasureCuts{ m_Phase, m_Best, marks, m_Quality, m_System.solution });
    m_Kernels.Integrate(m_Lattice, m_System.solution, m_Forest, patches, m_Cycles);
    Do(ClearSums{ patches, m_Sums });
    m_Kernels.SumOverIslands(m_Lattice, WholeNumber{ m_Quality }, patches, m_Sums);
    return Reduce(FindGreatestSum{ {}, patches, m_Sums })[0] <= spare;
  }

  void
  PolishCycles(float * cycles, int sweeps)
  {
    for (int pass = 0; pass < 2 * sweeps; ++pass)
    {
      Do(Polish{ m_Phase, m_Weight, cycles, static_cast<float>(m_Settings.p), pass % 2, m_Settings.axes });
    }
  }

  /** Noise makes residues in close pairs, which need no solver over the whole image. False if there are others. */
  bool
  MendLocally()
  {
    float * const marks = m_System.edges[0];
    const float * smooth = SmoothedWithoutResidues(marks);
    if (!smooth)
    {
      return false;
    }
    m_Kernels.Integrate(m_Lattice, smooth, m_Forest, m_Label, m_Best);
    if (Judge(smooth, m_Best, smooth)[Assess::MisfitCount] > 0)
    {
      return false;
    }
    Do(FollowSmoothed{ m_Phase, smooth, m_Best });
    PolishCycles(m_Best, 2);
    Totals judged = Judge(m_Phase, m_Best, m_Phase);

    // A jump makes two residues, or four in a volume. Cuts much longer than that may have a shorter way.
    const double fewest = static_cast<double>(m_Findings.residues) / (2 * m_Lattice.Axes() - 2);
    if (judged[Assess::JumpCount] > 1.4 * fewest)
    {
      Do(StartFromCycles{ m_Phase, m_Best, m_System.solution });
      for (int pass = 0; pass < 16; ++pass)
      {
        const auto stiffness = static_cast<float>(pass < 6 ? 0 : 4 * Pi * Pi / m_Settings.epsilon);
        Do(RelaxMarked{ m_Phase, marks, m_System.solution, stiffness, pass % 2, m_Settings.axes });
      }
      Do(Fill{ m_Cycles, 0 });
      Do(FollowSmoothed{ m_Phase, m_System.solution, m_Cycles });
      PolishCycles(m_Cycles, 1);
      if (const Totals relaxed = Judge(m_Phase, m_Cycles, m_Phase); relaxed[Assess::Cost] < judged[Assess::Cost])
      {
        judged = relaxed;
        m_Data.device->ThreadQueue()->Copy(m_Result.At(m_Cycles), m_Result);
      }
    }
    m_Findings.jumps = static_cast<std::size_t>(judged[Assess::JumpCount]);
    m_Findings.converged = AreCutsShort(marks);
    return m_Findings.converged;
  }

  void
  PrepareWeights(const PhaseInput & input, const Totals & loaded)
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
  WeighEdges(double p)
  {
    const auto stiffness = static_cast<float>(4 * Pi * Pi / m_Settings.epsilon);
    Do(Reweight{ m_Phase,
                 m_Weight,
                 m_System.solution,
                 stiffness,
                 static_cast<float>(1 - p / 2),
                 m_System.edges,
                 m_Settings.axes });
  }

  /** Improves the solution. `done` and `share` place that in the progress. */
  void
  Solve(int limit, double reference, double done, double share)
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

  /** Gives each island of the solution its constant, and writes the nearest congruent result. */
  void
  Round(float * cycles)
  {
    const auto scale = static_cast<float>(std::min(4096, (1 << 30) / m_Lattice.Count()));
    Do(ClearSums{ m_Label, m_Sums });
    m_Kernels.SumOverIslands(
      m_Lattice, RemainderPhasor{ m_Phase, m_System.solution, m_Weight, scale }, m_Label, m_Sums);
    Do(FindOffsets{ m_Label, m_Sums, m_PerIsland });
    Do(RoundSolution{ m_Phase, m_Label, m_PerIsland, m_System.solution, cycles });
  }

  void
  SolveLeastSquares()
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
  MinimizeLpNorm()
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

  /** The fewest jumps may take a short cut across smooth ground, where the true ones follow a long cliff. The most
   * reliable tree keeps to the cliff, and if it does much better the solver starts again from it. */
  void
  TryReliableTree()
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

  /** The method's own end: a remainder without residues is unwrapped exactly, and added to the solution. */
  bool
  UnwrapRemainder()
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

  /** The rounded cost does not always fall from one iteration to the next. */
  void
  KeepIfBest(double cost)
  {
    if (cost <= m_LeastCost)
    {
      m_LeastCost = cost;
      m_Data.device->ThreadQueue()->Copy(m_Result.At(m_Cycles), m_Result);
    }
  }

  /** Leaves each island's median in m_PerIsland. `say` is optional, and weighs the pixels. */
  void
  FindMedians(const float * cycles, const float * say)
  {
    const Totals range = Reduce(FindCycleRange{ {}, m_Label, cycles });
    Do(Fill{ m_PerIsland, static_cast<float>(-range[1]) });
    Do(ClearSums{ m_Label, m_Sums });
    int bits = 0;
    std::frexp(range[0] + range[1], &bits);
    while (bits > 0)
    {
      const float step = std::ldexp(1.f, --bits);
      m_Kernels.SumOverIslands(m_Lattice, MedianVote{ m_Label, cycles, m_PerIsland, step, say }, m_Label, m_Sums);
      Do(RaiseMedians{ m_Label, m_Sums, m_PerIsland, step });
    }
  }

  DataManager &  m_Data;
  PhaseKernels & m_Kernels;
  Lattice        m_Lattice;
  UnwrapSettings m_Settings;
  UnwrapFindings m_Findings;
  Status         m_Status{};
  double         m_LeastCost{ INFINITY };
  double         m_CostSlack{}; ///< what the pixels without weight may change, and not count as change

  Plane        m_Result;
  float *      m_Best; ///< the cycles of the best result so far, in the output's memory
  Status *     m_OnDevice{};
  float *      m_Phase{};
  float *      m_Weight{};
  float *      m_Quality{}; ///< the weights times the smoothness of the phase
  bool         m_HasQuality{};
  Link *       m_Joined{};
  int *        m_Label{};
  LinearSystem m_System{};
  Link *       m_Forest{};
  IslandSum *  m_Sums{};
  float *      m_Cycles{};
  float *      m_Remainder{};
  float *      m_PerIsland{};
};
} // namespace

void
UnwrapSettings::Validate() const
{
  RequireWithin("P", p, 0, 2);
  RequireWithin("Epsilon", epsilon, 1e-6, 1e6);
  RequireWithin("MaximumNumberOfOuterIterations", outerIterations, 1, 1e6);
  RequireWithin("MaximumNumberOfSolverIterations", innerIterations, 1, 1e6);
  RequireWithin("Tolerance", tolerance, 0, 0.5);
}

UnwrapFindings
Unwrapper::Run(DataManager & data, const PhaseInput & input, const UnwrapSettings & settings)
{
  const bool isSeries = settings.frame >= 0;
  const bool isFirst =
    settings.frame == 0 || m_Earlier.GetDevice() != data.device || m_EarlierSize != input.lattice.size;
  if (isSeries)
  {
    m_EarlierSize = isFirst ? std::array<int, 3>{} : m_EarlierSize;
    m_Earlier.Resize(data.device, sizeof(EarlierPhase) * input.lattice.Count());
  }
  const UnwrapFindings findings =
    Unwrapping(data, m_Kernels.For(data.device, data.host), m_Memory, input.lattice, settings)
      .Run(input, isSeries ? static_cast<EarlierPhase *>(m_Earlier.Write()) : nullptr, isFirst, m_LastMedian);
  m_EarlierSize = isSeries ? input.lattice.size : std::array<int, 3>{};
  return findings;
}

AxisWeights
AxisWeightsFor(const Lattice & lattice, const std::array<double, 3> & spacing)
{
  constexpr double    greatestRatio = 20;
  std::vector<double> steps;
  for (int axis = 0; axis < 3; ++axis)
  {
    steps.insert(steps.end(), lattice.size[axis] > 1 ? 1 : 0, spacing[axis]);
  }
  AxisWeights weights{ 1, 1, 1 };
  if (const auto [least, most] = std::minmax_element(steps.begin(), steps.end());
      !steps.empty() && *most <= greatestRatio * *least)
  {
    std::transform(steps.begin(), steps.end(), weights.begin(), [finest = *least](double step) {
      return static_cast<float>(std::pow(finest / step, 2));
    });
  }
  return weights;
}
} // namespace itk::optics
