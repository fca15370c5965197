// SPDX-License-Identifier: Apache-2.0
#include "Phase/detail/Unwrapping.h"

#include <utility>

namespace itk::optics
{
namespace
{
/** The rounds of smoothing about residues: the radius of the mean, and the margin of the pixels that get it. */
constexpr std::array<std::pair<int, int>, 4> SmoothingRounds{ { { 1, 0 }, { 2, 0 }, { 3, 1 }, { 4, 2 } } };

/** Beyond so many terms of means to a pixel, and a few more for a small image, the solver is the cheaper. */
constexpr double SmoothingBudget = 60;
constexpr double LeastSmoothingBudget = 4e6;
} // namespace

bool
Unwrapping::UnwrapWhole(float & median)
{
  m_Kernels.IntegrateRows(m_Lattice, m_Phase, m_Cycles);
  return WriteAboutMedian(median, false);
}

bool
Unwrapping::WriteAboutMedian(float & median, bool mayJump)
{
  constexpr int mostGuesses = 4;
  const double  half = m_Lattice.Count() / 2.0;
  for (int guess = 0; guess < mostGuesses; ++guess)
  {
    const Totals written = Reduce(WriteWhole{ {}, m_Phase, m_Cycles, median, m_Best });
    if (written[WriteWhole::Faults] > 0 && !mayJump)
    {
      return false;
    }
    if (written[WriteWhole::Above] <= half && written[WriteWhole::Below] < half)
    {
      m_Findings.validPixels = m_Lattice.Count();
      m_Findings.islands = m_Findings.largeIslands = 1;
      m_Findings.converged = true;
      return true;
    }
    const double toMean = guess == 0 ? std::round(written[WriteWhole::Excess] / 2 / half) : 0;
    median += static_cast<float>(written[WriteWhole::Above] > half ? std::max(toMean, 1.0) : std::min(toMean, -1.0));
  }
  return false;
}

const float *
Unwrapping::SmoothedWithoutResidues(float * marks)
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

bool
Unwrapping::AreCutsShort(const float * marks)
{
  constexpr double spare = 6;
  auto * const     patches = reinterpret_cast<int *>(m_System.edges[1]);
  Do(MeasureCuts{ m_Phase, m_Best, marks, m_Quality, m_System.solution });
  m_Kernels.Integrate(m_Lattice, m_System.solution, m_Forest, patches, m_Cycles);
  Do(ClearSums{ patches, m_Sums });
  m_Kernels.SumOverIslands(m_Lattice, WholeNumber{ m_Quality }, patches, m_Sums);
  return Reduce(FindGreatestSum{ {}, patches, m_Sums })[0] <= spare;
}

bool
Unwrapping::MendLocally()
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
} // namespace itk::optics
