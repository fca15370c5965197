// SPDX-License-Identifier: Apache-2.0
// A union-find without locks. A link always points to a lower index and always states a true difference of cycles, so
// any thread may shorten any path, and the root of an island ends up as its first pixel whatever the order of events.
#include "Phase/CudaIslands.h"

#include "Core/LatticeKernels.cuh"

#include <cub/block/block_scan.cuh>
#include <cuda/atomic>

namespace itk::optics::cuda
{
namespace
{
using SharedLink = ::cuda::atomic_ref<Link, ::cuda::thread_scope_device>;
constexpr auto Relaxed = ::cuda::memory_order_relaxed;

/** A pixel's root, and its cycles relative to that. Halves the path on the way. */
__device__ Link
FindRoot(Link * forest, int at)
{
  int cycles = 0;
  for (Link own = SharedLink(forest[at]).load(Relaxed); own.parent != at;)
  {
    const Link above = SharedLink(forest[own.parent]).load(Relaxed);
    cycles += own.cycles + above.cycles;
    if (above.parent == own.parent)
    {
      return { own.parent, cycles };
    }
    SharedLink(forest[at]).store({ above.parent, own.cycles + above.cycles }, Relaxed);
    at = above.parent;
    own = SharedLink(forest[at]).load(Relaxed);
  }
  return { at, cycles };
}

__device__ void
Join(const float * phase, Link * forest, int from, int to)
{
  for (bool joined = false; !joined;)
  {
    const Link a = FindRoot(forest, from);
    const Link b = FindRoot(forest, to);
    const int  rise = a.cycles + CyclesBetween(phase, from, to) - b.cycles;
    Link       root{ max(a.parent, b.parent), 0 };
    const Link link = a.parent < b.parent ? Link{ a.parent, rise } : Link{ b.parent, -rise };
    joined = a.parent == b.parent || SharedLink(forest[root.parent]).compare_exchange_strong(root, link, Relaxed);
  }
}

/** Whether a valid pixel has a valid neighbour before it in its row. */
__device__ bool
GoesOn(const float * phase, const Pixel & pixel)
{
  return pixel.position[0] > 0 && IsValid(phase[pixel.at - 1]);
}

/** Links each run of valid pixels within a warp to its first. */
__global__ void
__launch_bounds__(LatticeBlock) LinkRuns(Lattice lattice, const float * phase, Link * forest)
{
  const int  at = ThreadItem();
  const int  lane = threadIdx.x % WarpSize;
  const bool valid = at < lattice.Count() && IsValid(phase[at]);
  const bool goesOn = valid && lane > 0 && GoesOn(phase, PixelAt(lattice, at));
  const int  step = goesOn ? CyclesBetween(phase, at - 1, at) : 0;

  const unsigned upToHere = WholeWarp >> (WarpSize - 1 - lane);
  const int      first = WarpSize - 1 - __clz(__ballot_sync(WholeWarp, !goesOn) & upToHere);
  const unsigned run = upToHere & (WholeWarp << first);
  const int      cycles =
    __popc(__ballot_sync(WholeWarp, step > 0) & run) - __popc(__ballot_sync(WholeWarp, step < 0) & run);
  if (valid)
  {
    forest[at] = { at - lane + first, cycles };
  }
}

/** Joins the pieces of a run, and each run to each that it touches in the row and the slice before. */
__global__ void
__launch_bounds__(LatticeBlock) JoinRuns(Lattice lattice, const float * phase, Link * forest)
{
  const int at = ThreadItem();
  if (at >= lattice.Count() || !IsValid(phase[at]))
  {
    return;
  }
  const auto site = SiteAt<3>(lattice, PixelAt(lattice, at));
  const bool goesOn = GoesOn(phase, site);
  if (goesOn && at % WarpSize == 0)
  {
    Join(phase, forest, at - 1, at);
  }
  for (const int before : { site.previous[1], site.previous[2] })
  {
    if (before != at && IsValid(phase[before]) && (!goesOn || !IsValid(phase[before - 1])))
    {
      Join(phase, forest, before, at);
    }
  }
}

__global__ void
__launch_bounds__(LatticeBlock) ReadForest(int count, const float * phase, Link * forest, int * label, float * cycles)
{
  if (const int at = ThreadItem(); at < count)
  {
    const Link root = IsValid(phase[at]) ? FindRoot(forest, at) : Link{ NoIsland, 0 };
    label[at] = root.parent;
    cycles[at] = static_cast<float>(root.cycles);
  }
}

constexpr int ScanItems = 4;

/** A block to a line, which goes on from the cycles of its first pixel. Those of the image's first are zero. */
__global__ void
__launch_bounds__(LatticeBlock)
  IntegrateLines(const float * phase, float * cycles, int count, std::ptrdiff_t stride, std::ptrdiff_t lineStride)
{
  using Scan = cub::BlockScan<float, LatticeBlock>;
  __shared__ Scan::TempStorage storage;
  phase += blockIdx.x * lineStride;
  cycles += blockIdx.x * lineStride;
  float before = blockIdx.x == 0 ? 0.f : cycles[0];
  for (int start = 0; start < count; start += ScanItems * LatticeBlock)
  {
    const int first = start + threadIdx.x * ScanItems;
    float     steps[ScanItems];
    float     sum = 0;
#pragma unroll
    for (int i = 0; i < ScanItems; ++i)
    {
      const int at = first + i;
      steps[i] = at > 0 && at < count ? rintf(phase[(at - 1) * stride] - phase[at * stride]) : 0.f;
    }
    Scan(storage).InclusiveSum(steps, steps, sum);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < ScanItems; ++i)
    {
      if (first + i < count)
      {
        cycles[(first + i) * stride] = before + steps[i];
      }
    }
    before += sum;
  }
}

/** Most pixels share one island, so a thread and then a warp gather what they can before they add it. */
template <typename TTerm>
__global__ void
__launch_bounds__(LatticeBlock) SumIslands(int count, TTerm term, const int * label, IslandSum * sums)
{
  int        root = NoIsland;
  IslandSum  sum = 0;
  const auto add = [&] {
    if (root != NoIsland)
    {
      atomicAdd(reinterpret_cast<unsigned long long *>(sums + root), sum);
    }
  };
  for (int at = ThreadItem(); at < count; at += gridDim.x * LatticeBlock)
  {
    if (const int own = label[at]; own != NoIsland)
    {
      if (own != root)
      {
        add();
        root = own;
        sum = 0;
      }
      sum += term(Pixel{ at, {} });
    }
  }
  const unsigned holders = __ballot_sync(WholeWarp, root != NoIsland);
  const int      leader = max(__ffs(holders) - 1, 0);
  const bool     follows = root == __shfl_sync(WholeWarp, root, leader);
  IslandSum      common = follows ? sum : 0;
  for (int distance = WarpSize / 2; distance > 0; distance /= 2)
  {
    common += __shfl_xor_sync(WholeWarp, common, distance);
  }
  sum = follows ? common : sum;
  if (!follows || threadIdx.x % WarpSize == leader)
  {
    add();
  }
}
} // namespace

void
IntegrateOnGpu(Context &       context,
               const Lattice & lattice,
               const float *   phase,
               Link *          forest,
               int *           label,
               float *         cycles)
{
  const Grid grid = GridFor(lattice.Count());
  Launch(context, LinkRuns, grid, lattice, phase, forest);
  Launch(context, JoinRuns, grid, lattice, phase, forest);
  Launch(context, ReadForest, grid, lattice.Count(), phase, forest, label, cycles);
}

void
IntegrateRowsOnGpu(Context & context, const Lattice & lattice, const float * phase, float * cycles)
{
  for (int axis = lattice.Axes() - 1, lines = 1; axis >= 0; lines *= lattice.size[axis--])
  {
    const int lineStride = lattice.Count() / lines;
    Launch(context,
           IntegrateLines,
           { lines, dim3(LatticeBlock) },
           phase,
           cycles,
           lattice.size[axis],
           lineStride / lattice.size[axis],
           lineStride);
  }
}

void
SumOverIslandsOnGpu(Context &                        context,
                    const Lattice &                  lattice,
                    const PhaseKernels::IslandTerm & term,
                    const int *                      label,
                    IslandSum *                      sums)
{
  const Grid grid = Reducer::StridingGrid((lattice.Count() - 1) / 4 + 1);
  std::visit([&](auto held) { Launch(context, SumIslands<decltype(held)>, grid, lattice.Count(), held, label, sums); },
             term);
}
} // namespace itk::optics::cuda
