// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSolverKernels_cuh
#define itkOpticsSolverKernels_cuh

#include "Core/LatticeKernels.cuh"
#include "Phase/SolverLayout.cuh"
#include "Phase/detail/ConjugateGradient.h"

/** The kernels of ConjugateGradient.h. A thread takes both rows of a pair at one x. */
namespace itk::optics::cuda
{
template <typename TLayout>
struct SolverVectors
{
  LinearSystem system;
  TLayout      layout;
  float *      r; ///< in `layout`
  float *      z; ///< in `layout`
  float *      p;
  float *      q;

  __host__ __device__ int
  Items() const
  {
    return layout.width * layout.pairs * layout.across;
  }
};

template <int VAxes>
struct SitePair
{
  int  x;
  int  pair;
  int  plane;
  bool hasSecond; ///< if not, both sites are the first

  std::array<Site<VAxes>, 2> sites;

  __device__ __forceinline__
  SitePair(const Lattice & lattice, const PairedRows & layout, int item)
  {
    const int row = item / layout.width;
    x = item - row * layout.width;
    plane = VAxes == 2 ? 0 : row / layout.pairs;
    pair = row - plane * layout.pairs;
    hasSecond = 2 * pair + 1 < layout.length;
#pragma unroll
    for (int i = 0; i < 2; ++i)
    {
      const int along = 2 * pair + (hasSecond ? i : 0);
      const int y = VAxes == 2 || layout.alongY ? along : plane;
      const int z = VAxes == 2 || layout.alongY ? plane : along;
      sites[i] = SiteAt<VAxes>(lattice, { (z * lattice.size[1] + y) * layout.width + x, { x, y, z } });
    }
  }

  template <typename TLayout>
  __device__ __forceinline__ std::array<Stencil<VAxes>, 2>
                             Stencils(const TLayout & layout, const float * vector) const
  {
    const RowPair centre = layout.Read(vector, x, pair, plane);
    const RowPair right = layout.Read(vector, min(x + 1, layout.width - 1), pair, plane);
    const RowPair left = layout.Read(vector, max(x - 1, 0), pair, plane);
    const float   after = layout.Read(vector, x, min(pair + 1, layout.pairs - 1), plane).re;
    const float   before = layout.Read(vector, x, max(pair - 1, 0), plane).im;

    std::array<Stencil<VAxes>, 2> stencils{
      { { centre.re, { right.re, hasSecond ? centre.im : centre.re }, { left.re, pair > 0 ? before : centre.re } },
        { centre.im, { right.im, pair + 1 < layout.pairs ? after : centre.im }, { left.im, centre.re } } }
    };
    if constexpr (VAxes == 3)
    {
      const RowPair above = layout.Read(vector, x, pair, min(plane + 1, layout.across - 1));
      const RowPair below = layout.Read(vector, x, pair, max(plane - 1, 0));
      const auto    place = [&](std::array<float, 3> & values, float across) {
        values[2] = layout.alongY ? across : values[1];
        values[1] = layout.alongY ? values[1] : across;
      };
      place(stencils[0].next, above.re);
      place(stencils[1].next, above.im);
      place(stencils[0].previous, below.re);
      place(stencils[1].previous, below.im);
    }
    return stencils;
  }
};

template <int VAxes, typename TLayout>
__global__ void
__launch_bounds__(LatticeBlock) StartKernel(SolverVectors<TLayout> v, SolverState state)
{
  const int item = ThreadItem();
  if (item == 0)
  {
    *v.system.state = state;
  }
  if (item < v.Items())
  {
    const SitePair<VAxes> at(v.system.lattice, v.layout, item);
    const RowPair residual{ Residual(v.system, at.sites[0]), at.hasSecond ? Residual(v.system, at.sites[1]) : 0.f };
    v.layout.Write(v.r, at.x, at.pair, at.plane, residual);
  }
}

template <int VAxes, typename TLayout>
__global__ void
__launch_bounds__(LatticeBlock) MeasureKernel(SolverVectors<TLayout> v, Reducer * reducer)
{
  // Read beside the pixels, so that the last block does not wait for it. That block writes after all have read.
  const SolverState before = threadIdx.x == 0 ? *v.system.state : SolverState{};
  Terms             terms{};
  for (int item = ThreadItem(); item < v.Items(); item += gridDim.x * LatticeBlock)
  {
    const SitePair<VAxes> at(v.system.lattice, v.layout, item);
    const auto            z = at.Stencils(v.layout, v.z);
    const RowPair         r = v.layout.Read(v.r, at.x, at.pair, at.plane);
    const Terms           first = DotProducts(v.system.edges, at.sites[0], z[0], r.re, v.q[at.sites[0].at]);
    const Terms           second = DotProducts(v.system.edges, at.sites[1], z[1], r.im, v.q[at.sites[1].at]);
    Accumulate<Summing>(terms, first);
    Accumulate<Summing>(terms, at.hasSecond ? second : Terms{});
  }
  reducer->Reduce<Summing>(terms, [&](const Totals & totals) {
    if (SolverState state = before; !state.finished)
    {
      state.Advance(totals);
      *v.system.state = state;
    }
  });
}

template <int VAxes, typename TLayout>
__global__ void
__launch_bounds__(LatticeBlock) DescendKernel(SolverVectors<TLayout> v)
{
  const int item = ThreadItem();
  if (item >= v.Items())
  {
    return;
  }
  const SolverState &   state = *v.system.state;
  const SitePair<VAxes> at(v.system.lattice, v.layout, item);
  const auto            z = at.Stencils(v.layout, v.z);
  const RowPair         r = v.layout.Read(v.r, at.x, at.pair, at.plane);
  const auto            descend = [&](int i, float residual) {
    const int     index = at.sites[i].at;
    const Descent now{ v.system.solution[index], residual, v.p[index], v.q[index] };
    return now.Next(v.system.edges, at.sites[i], z[i], state.alpha, state.beta);
  };
  const auto store = [&](int i, const Descent & next) {
    const int index = at.sites[i].at;
    v.system.solution[index] = next.x;
    v.p[index] = next.p;
    v.q[index] = next.q;
  };
  // Asked last, so that no load waits for the answer.
  const Descent first = descend(0, r.re);
  const Descent second = descend(1, r.im);
  if (state.finished)
  {
    return;
  }
  store(0, first);
  if (at.hasSecond)
  {
    store(1, second);
  }
  v.layout.Write(v.r, at.x, at.pair, at.plane, { first.r, at.hasSecond ? second.r : 0.f });
}
} // namespace itk::optics::cuda

#endif
