// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLpNormSteps_h
#define itkOpticsLpNormSteps_h

#include "Phase/detail/Islands.h"

/** The steps of the minimum Lp norm method round its linear solver. A congruent result is phase + cycles, in turns. */
namespace itk::optics
{
/** The weight of the edge from each pixel to the next, for each axis. */
using EdgeWeights = std::array<float *, 3>;

/** What an edge along each axis counts for: less where its pixels lie further apart. */
using AxisWeights = std::array<float, 3>;

ITK_OPTICS_POINTWISE float
Lesser(float a, float b)
{
  return a < b ? a : b;
}

/** Scales the greatest weight to 1, and raises those of zero to `least`. */
struct NormalizeWeights
{
  const float * phase;
  float         greatest;
  float         least;
  float *       weight;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const float scaled = greatest > 0 ? weight[pixel.at] / greatest : 1.f;
    weight[pixel.at] = IsValid(phase[pixel.at]) ? fmaxf(scaled, least) : 0.f;
  }
};

/** Gives each edge the lesser weight of its pixels, times (epsilon / (misfit^2 + epsilon))^(1 - p/2). */
struct Reweight
{
  const float * phase;
  const float * weight;
  const float * solution;
  float         stiffness; ///< 1 / epsilon, for a misfit in turns
  float         exponent;  ///< 1 - p/2
  EdgeWeights   edges;
  AxisWeights   axes;

  template <int VAxes>
  ITK_OPTICS_POINTWISE void
  operator()(const Site<VAxes> & site) const
  {
    ITK_OPTICS_UNROLL
    for (int axis = 0; axis < VAxes; ++axis)
    {
      const int   next = site.next[axis];
      const float misfit = solution[next] - solution[site.at] - Wrap(phase[next] - phase[site.at]);
      const float excess = IsValid(misfit) ? misfit * misfit * stiffness : 0.f;
      edges[axis][site.at] =
        axes[axis] * Lesser(weight[site.at], weight[next]) * Decay(exponent * Logarithm(1 + excess));
    }
  }
};

/** Adds its island's offset to the solution, and finds the congruent result that is nearest to it. */
struct RoundSolution
{
  const float * phase;
  const int *   label;
  const float * offset;
  float *       solution;
  float *       cycles;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const int   root = label[pixel.at];
    const float shifted = solution[pixel.at] + (root == NoIsland ? 0.f : offset[root]);
    solution[pixel.at] = shifted;
    cycles[pixel.at] = rintf(shifted - phase[pixel.at]);
  }
};

/** What the solution leaves of the phase, wrapped. */
struct FindRemainder
{
  const float * phase;
  const float * solution;
  float *       remainder;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    remainder[pixel.at] = Wrap(phase[pixel.at] - solution[pixel.at]);
  }
};

/** Turns the cycles of the unwrapped remainder into those of solution + remainder. */
struct AddSolution
{
  const float * phase;
  const float * solution;
  float *       cycles;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    cycles[pixel.at] -= rintf(phase[pixel.at] - solution[pixel.at]);
  }
};

/** An edge of a congruent result. */
struct Edge
{
  float misfit; ///< whole cycles more than the wrapped difference; NaN if masked
  float height; ///< in turns

  /** From `at` to `to`. */
  ITK_OPTICS_POINTWISE
  Edge(const float * phase, const float * cycles, int at, int to)
    : misfit(cycles[to] - cycles[at] + rintf(phase[to] - phase[at]))
    , height(cycles[to] - cycles[at] + (phase[to] - phase[at]))
  {}

  /** Whether it is higher than pi + 0.001. Quantised phase has steps of exactly pi, which are right either way up. */
  ITK_OPTICS_POINTWISE bool
  Jumps(float raisedBy = 0) const
  {
    return fabsf(height - raisedBy) > 0.5f + 0.001f / RadiansPerTurn;
  }

  /** |misfit|^p, if the pixel `at` were raised by some cycles. */
  ITK_OPTICS_POINTWISE float
  Cost(float p, float raisedBy = 0) const
  {
    const float size = Jumps(raisedBy) ? fabsf(misfit - raisedBy) : 1.f;
    const float power = size * size * Decay((2 - p) * Logarithm(size));
    const float cost = p == 0 ? 1.f : power;
    return Jumps(raisedBy) ? cost : 0.f;
  }
};

/** Judges a congruent result, and counts the residues of `remainder`. */
struct Assess : Summing
{
  enum Term : std::uint8_t
  {
    ResidueCount,
    MisfitCount,
    JumpCount,
    Cost
  };

  const float * phase;
  const float * weight;
  const float * cycles;
  const float * remainder;
  float         p;
  AxisWeights   axes;

  template <int VAxes>
  ITK_OPTICS_POINTWISE Terms
  operator()(const Site<VAxes> & site) const
  {
    float misfits = 0;
    float jumps = 0;
    float cost = 0;
    ITK_OPTICS_UNROLL
    for (int axis = 0; axis < VAxes; ++axis)
    {
      const Edge edge(phase, cycles, site.at, site.next[axis]);
      misfits += fabsf(edge.misfit) > 0 ? 1.f : 0.f;
      jumps += edge.Jumps() ? 1.f : 0.f;
      cost += axes[axis] * Lesser(weight[site.at], weight[site.next[axis]]) * edge.Cost(p);
    }
    return { Residues(remainder, site), misfits, jumps, cost };
  }
};

/** Moves a pixel to the cycle of one of its neighbours if that lowers the cost. Only the pixels of one colour of a
 * chequerboard move, so none moves at the same time as a neighbour. */
struct Polish
{
  const float * phase;
  const float * weight;
  float *       cycles;
  float         p;
  int           colour;
  AxisWeights   axes;

  template <int VAxes>
  ITK_OPTICS_POINTWISE void
  operator()(const Site<VAxes> & site) const
  {
    if ((site.position[0] + site.position[1] + site.position[2]) % 2 != colour)
    {
      return;
    }
    float bestMove = 0;
    float bestGain = 0;
    for (int side = 0; side < 2 * VAxes; ++side)
    {
      if (const Edge edge(phase, cycles, site.at, Neighbour(site, side)); edge.Jumps())
      {
        if (const float gain = Cost(site, 0) * 0.9999f - Cost(site, edge.misfit); gain > bestGain)
        {
          bestGain = gain;
          bestMove = edge.misfit;
        }
      }
    }
    if (bestGain > 0)
    {
      cycles[site.at] += bestMove;
    }
  }

  template <int VAxes>
  static ITK_OPTICS_POINTWISE int
  Neighbour(const Site<VAxes> & site, int side)
  {
    return side < VAxes ? site.next[side] : site.previous[side - VAxes];
  }

  template <int VAxes>
  ITK_OPTICS_POINTWISE float
  Cost(const Site<VAxes> & site, float move) const
  {
    float cost = 0;
    for (int side = 0; side < 2 * VAxes; ++side)
    {
      if (const int to = Neighbour(site, side); to != site.at)
      {
        cost +=
          axes[side % VAxes] * Lesser(weight[site.at], weight[to]) * Edge(phase, cycles, site.at, to).Cost(p, move);
      }
    }
    return cost;
  }
};
} // namespace itk::optics

#endif
