// SPDX-License-Identifier: Apache-2.0
#include "Phase/detail/Unwrapper.h"

#include "Core/detail/Checks.h"
#include "Phase/detail/Unwrapping.h"

#include <algorithm>

namespace itk::optics
{
Unwrapping::Unwrapping(DataManager &  data,
                       PhaseKernels & kernels,
                       Buffer &       memory,
                       Lattice        lattice,
                       UnwrapSettings settings)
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

UnwrapFindings
// NOLINTNEXTLINE(misc-no-recursion): the coarse grid has none of its own
Unwrapping::Run(const PhaseInput & input, EarlierPhase * earlier, bool isFirst, float & lastMedian, CoarseGrid * coarse)
{
  const Plane stored = m_Data.input.On(m_Data.device);
  const bool  mayBeWhole = !earlier && !input.mask;
  const bool  isPlainField = mayBeWhole && !input.weights && stored.type == PixelType::Complex64;
  if (isPlainField)
  {
    Do(LoadField{ stored.Row<Complex>(0), m_Phase });
    if (UnwrapWhole(lastMedian) || (coarse && FollowCoarseGrid(*coarse)))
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
  else if (!isExact && earlier)
  {
    PrepareWeights(input, loaded); // for the say of each pixel
  }
  WriteIslands(m_Settings.leastSquares && !isExact, earlier, isFirst);
  return m_Findings;
}

void
Unwrapping::WriteIslands(bool isSmooth, EarlierPhase * earlier, bool isFirst)
{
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
  m_Findings.largeIslands = CountLargeIslands();
}

std::size_t
Unwrapping::CountLargeIslands()
{
  if (m_Findings.islands < 2)
  {
    return m_Findings.islands;
  }
  Do(Fill{ m_System.edges[0], 1 });
  Do(ClearSums{ m_Label, m_Sums });
  m_Kernels.SumOverIslands(m_Lattice, WholeNumber{ m_System.edges[0] }, m_Label, m_Sums);
  return static_cast<std::size_t>(
    Reduce(CountSumsAbove{ {}, m_Label, m_Sums, static_cast<IslandSum>(m_Findings.validPixels / 20) })[0]);
}

void
Unwrapping::Do(const PhaseKernels::Step & step)
{
  m_Kernels.Run(m_Lattice, step);
}

Totals
Unwrapping::Reduce(const PhaseKernels::Reduction & step)
{
  m_Kernels.Reduce(m_Lattice, step, &m_OnDevice->totals);
  m_Data.Fetch(m_OnDevice, &m_Status);
  return m_Status.totals;
}

Totals
Unwrapping::Judge(const float * phase, const float * cycles, const float * remainder)
{
  return Reduce(Assess{ {}, phase, m_Weight, cycles, remainder, static_cast<float>(m_Settings.p), m_Settings.axes });
}

void
Unwrapping::PolishCycles(float * cycles, int sweeps)
{
  for (int pass = 0; pass < 2 * sweeps; ++pass)
  {
    Do(Polish{ m_Phase, m_Weight, cycles, static_cast<float>(m_Settings.p), pass % 2, m_Settings.axes });
  }
}

void
Unwrapping::FindMedians(const float * cycles, const float * say)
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

void
UnwrapSettings::Validate() const
{
  RequireWithin("P", p, 0, 2);
  RequireWithin("Epsilon", epsilon, 1e-6, 1e6);
  RequireWithin("MaximumNumberOfOuterIterations", outerIterations, 1, 1e6);
  RequireWithin("MaximumNumberOfSolverIterations", innerIterations, 1, 1e6);
  RequireWithin("Tolerance", tolerance, 0, 0.5);
  RequireWithin("Oversampling", oversampling, 1, 1e6);
}

UnwrapFindings
// NOLINTNEXTLINE(misc-no-recursion): the coarse grid has none of its own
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
  constexpr unsigned int leastSide = 16;
  const auto &           size = input.lattice.size;
  const bool             hasCoarseGrid =
    settings.oversampling > 1 && size[2] == 1 && std::min(size[0], size[1]) / settings.oversampling >= leastSide;
  if (hasCoarseGrid && !m_Coarse)
  {
    m_Coarse = std::make_shared<CoarseGrid>();
  }
  const UnwrapFindings findings =
    Unwrapping(data, m_Kernels.For(data.device, data.host), m_Memory, input.lattice, settings)
      .Run(input,
           isSeries ? static_cast<EarlierPhase *>(m_Earlier.Write()) : nullptr,
           isFirst,
           m_LastMedian,
           hasCoarseGrid ? m_Coarse.get() : nullptr);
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
