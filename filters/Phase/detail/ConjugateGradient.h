// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsConjugateGradient_h
#define itkOpticsConjugateGradient_h

#include "Phase/detail/LpNormSteps.h"

/** The formulas of the weighted least-squares solver. It solves A x = b, where A is the Laplacian with edge weights and
 * b the same divergence of the wrapped differences. One iteration is:
 *
 * 1. z = L^-1 r, with L the Laplacian without weights (Poisson.h);
 * 2. one reduction (DotProducts), at whose end SolverState::Advance finds alpha and beta;
 * 3. p = z + beta p, q = A z + beta q, x += alpha p, r -= alpha q (Descent).
 *
 * beta makes p conjugate to the last p explicitly, as in Notay's flexible conjugate gradients. So one reduction serves
 * where the textbook has two, and a preconditioner of reduced precision does no harm. */
namespace itk::optics
{
/** Lives on the device, so that the host need not look between iterations. */
struct SolverState
{
  float  tolerance; ///< of the residual's norm, relative to where this solve started
  int    limit;
  double reference; ///< the squared residual at which the first of a series of solves started; zero in that one

  int    steps{};
  bool   finished{};
  bool   converged{};
  double start{}; ///< the squared residual
  double curvature{};
  float  alpha{};
  float  beta{};

  /** Takes the totals of DotProducts. */
  ITK_OPTICS_POINTWISE void
  Advance(const Totals & totals)
  {
    const auto & [zr, zAz, zq, rr] = totals;
    start = steps == 0 ? rr : start;
    // Below a millionth the residual is rounding noise, part of which A cannot make; chasing that would diverge.
    converged = rr <= start * tolerance * tolerance || rr <= 1e-12 * (reference > start ? reference : start);
    converged = converged && steps < limit; // a back end need not look after the last iteration
    const double nextBeta = steps == 0 ? 0 : -zq / curvature;
    curvature = zAz + nextBeta * zq;
    finished = converged || steps == limit || !(curvature > 0);
    if (!finished)
    {
      beta = static_cast<float>(nextBeta);
      alpha = static_cast<float>(zr / curvature);
      ++steps;
    }
  }
};

struct LinearSystem
{
  Lattice       lattice; ///< squeezed
  const float * phase;
  EdgeWeights   edges;
  float *       solution;
  SolverState * state;
  void *        work; ///< r, z, p and q, laid out as the back end likes
};

/** A vector's values at a site and its neighbours. */
template <int VAxes>
struct Stencil
{
  float                    centre;
  std::array<float, VAxes> next;
  std::array<float, VAxes> previous;
};

template <int VAxes>
ITK_OPTICS_POINTWISE Stencil<VAxes>
StencilOf(const float * vector, const Site<VAxes> & site)
{
  Stencil<VAxes> stencil{ vector[site.at], {}, {} };
  ITK_OPTICS_UNROLL
  for (int axis = 0; axis < VAxes; ++axis)
  {
    stencil.next[axis] = vector[site.next[axis]];
    stencil.previous[axis] = vector[site.previous[axis]];
  }
  return stencil;
}

/** b - A x. The pulls nearly cancel, so they are added in double: what rounding left would act as a source, and the
 * longest waves magnify that by the square of their length. */
template <int VAxes>
ITK_OPTICS_POINTWISE float
Residual(const LinearSystem & system, const Site<VAxes> & site)
{
  const auto pull = [&](int to, float weight) {
    const float misfit =
      system.solution[to] - system.solution[site.at] - Wrap(system.phase[to] - system.phase[site.at]);
    return static_cast<double>(weight > 0 ? weight * misfit : 0.f);
  };
  double sum = 0;
  ITK_OPTICS_UNROLL
  for (int axis = 0; axis < VAxes; ++axis)
  {
    const float * edge = system.edges[axis];
    sum += pull(site.next[axis], edge[site.at]) + pull(site.previous[axis], edge[site.previous[axis]]);
  }
  return static_cast<float>(sum);
}

/** A site's share of z.r, z.Az, z.q and r.r. */
template <int VAxes>
ITK_OPTICS_POINTWISE Terms
DotProducts(const EdgeWeights & edges, const Site<VAxes> & site, const Stencil<VAxes> & z, float r, float q)
{
  float energy = 0;
  ITK_OPTICS_UNROLL
  for (int axis = 0; axis < VAxes; ++axis)
  {
    const float rise = z.next[axis] - z.centre;
    energy += edges[axis][site.at] * rise * rise;
  }
  return { z.centre * r, energy, z.centre * q, r * r };
}

/** The vectors at one site. */
struct Descent
{
  float x;
  float r;
  float p;
  float q;

  /** After one iteration. */
  template <int VAxes>
  ITK_OPTICS_POINTWISE Descent
  Next(const EdgeWeights & edges, const Site<VAxes> & site, const Stencil<VAxes> & z, float alpha, float beta) const
  {
    float nextQ = beta * q;
    ITK_OPTICS_UNROLL
    for (int axis = 0; axis < VAxes; ++axis)
    {
      nextQ += edges[axis][site.at] * (z.centre - z.next[axis]) +
               edges[axis][site.previous[axis]] * (z.centre - z.previous[axis]);
    }
    const float nextP = z.centre + beta * p;
    return { x + alpha * nextP, r - alpha * nextQ, nextP, nextQ };
  }
};
} // namespace itk::optics

#endif
