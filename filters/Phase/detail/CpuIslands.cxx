// SPDX-License-Identifier: Apache-2.0
#include "Phase/detail/CpuIslands.h"

#include "Core/detail/LatticeLoops.h"

namespace itk::optics
{
namespace
{
/** A pixel's root, and its cycles relative to that. Halves the path on the way. */
Link
FindRoot(Link * forest, int at)
{
  int cycles = 0;
  while (forest[at].parent != at)
  {
    const Link above = forest[forest[at].parent];
    forest[at] = { above.parent, forest[at].cycles + above.cycles };
    cycles += forest[at].cycles;
    at = above.parent;
  }
  return { at, cycles };
}

void
Join(const float * phase, Link * forest, int from, int to)
{
  const Link a = FindRoot(forest, from);
  const Link b = FindRoot(forest, to);
  const int  rise = a.cycles + CyclesBetween(phase, from, to) - b.cycles;
  if (a.parent < b.parent)
  {
    forest[b.parent] = { a.parent, rise };
  }
  else if (b.parent < a.parent)
  {
    forest[a.parent] = { b.parent, -rise };
  }
}

/** Links each run of valid pixels to its first, and joins it to each run that it touches in the rows `before`. */
ITK_OPTICS_VECTORIZED void
LinkRow(const float * phase, Link * forest, int start, int width, std::array<int, 2> before)
{
  Link run{};
  for (int at = start; at < start + width; ++at)
  {
    if (!IsValid(phase[at]))
    {
      continue;
    }
    const bool goesOn = at > start && IsValid(phase[at - 1]);
    run = goesOn ? Link{ run.parent, run.cycles + CyclesBetween(phase, at - 1, at) } : Link{ at, 0 };
    forest[at] = run;
    for (const int stride : before)
    {
      if (stride > 0 && IsValid(phase[at - stride]) && (!goesOn || !IsValid(phase[at - stride - 1])))
      {
        Join(phase, forest, at - stride, at);
      }
    }
  }
}

/** Goes on from the cycles of the line's first pixel. */
ITK_OPTICS_VECTORIZED void
IntegrateLine(const float * phase, float * cycles, int count, std::ptrdiff_t stride)
{
  float sum = cycles[0];
  for (std::ptrdiff_t at = stride; at < count * stride; at += stride)
  {
    sum += rintf(phase[at - stride] - phase[at]);
    cycles[at] = sum;
  }
}

template <typename TTerm>
ITK_OPTICS_VECTORIZED void
SumBand(Lattice     lattice,
        int         band,
        TTerm       term,
        const int * label,
        IslandSum * sums) // NOLINT(readability-non-const-parameter)
{
  std::array<IslandSum, lattice_loops::Lanes> terms{};
  int                                         root = NoIsland;
  IslandSum                                   sum = 0;
  const auto                                  moveTo = [&](int nextRoot) {
    if (root != NoIsland)
    {
      __atomic_fetch_add(sums + root, sum, __ATOMIC_RELAXED);
    }
    root = nextRoot;
    sum = 0;
  };
  const auto add = [&](int first, int count) {
    for (int lane = 0; lane < count; ++lane)
    {
      if (const int own = label[first + lane]; own != NoIsland)
      {
        if (own != root)
        {
          moveTo(own);
        }
        sum += terms[lane];
      }
    }
  };
  lattice_loops::Walk<1>(lattice, band, [&](const Pixel & pixel, int lane) { terms[lane] = term(pixel); }, add);
  moveTo(NoIsland);
}
} // namespace

void
IntegrateOnCpu(const Lattice & lattice, const float * phase, Link * forest, int * label, float * cycles)
{
  const auto [width, height, depth] = lattice.size;
  for (int row = 0; row < height * depth; ++row)
  {
    LinkRow(phase, forest, row * width, width, { row % height > 0 ? width : 0, row >= height ? width * height : 0 });
  }
  // A parent comes before its children, so it is finished when they ask.
  for (int at = 0; at < lattice.Count(); ++at)
  {
    Link link{ NoIsland, 0 };
    if (IsValid(phase[at]))
    {
      const Link above = forest[forest[at].parent];
      link = { above.parent, above.cycles + forest[at].cycles };
      forest[at] = link;
    }
    label[at] = link.parent;
    cycles[at] = static_cast<float>(link.cycles);
  }
}

void
IntegrateRowsOnCpu(const Host & host, const Lattice & lattice, const float * phase, float * cycles)
{
  const int width = lattice.size[0];
  const int area = width * lattice.size[1];
  cycles[0] = 0;
  IntegrateLine(phase, cycles, lattice.size[2], area);
  for (int at = 0; at < lattice.Count(); at += area)
  {
    IntegrateLine(phase + at, cycles + at, lattice.size[1], width);
  }
  const int band = (lattice_loops::BandPixels / width + 1) * width;
  host.parallelFor((lattice.Count() - 1) / band + 1, [&](int item, int) {
    for (int at = item * band; at < std::min(lattice.Count(), item * band + band); at += width)
    {
      IntegrateLine(phase + at, cycles + at, width, 1);
    }
  });
}

void
SumOverIslandsOnCpu(const Host &                     host,
                    const Lattice &                  lattice,
                    const PhaseKernels::IslandTerm & term,
                    const int *                      label,
                    IslandSum *                      sums)
{
  host.parallelFor(lattice_loops::BandCount(lattice), [&](int band, int) {
    std::visit([&](const auto & held) { SumBand(lattice, band, held, label, sums); }, term);
  });
}
} // namespace itk::optics
