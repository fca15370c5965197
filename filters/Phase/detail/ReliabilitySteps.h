// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsReliabilitySteps_h
#define itkOpticsReliabilitySteps_h

#include "Phase/detail/LpNormSteps.h"

/** The steps that unwrap along the most reliable spanning tree of each island. The tree is Boruvka's: in each round
 * every part joins the neighbour across its best edge, so that the number of parts at least halves. */
namespace itk::optics
{
/** An edge's roughness in the upper half, and its number in the lower. No two are equal, so the tree is unique. */
using EdgeKey = unsigned long long;

constexpr EdgeKey NoEdge = ~EdgeKey{};

/** Edge numbers are multiplied by the first, which the second undoes. Equally rough edges then rank at random, which
 * keeps the chains of parts short. */
constexpr std::uint32_t Shuffle = 2654435769U;
constexpr std::uint32_t Unshuffle = 340573321U;
static_assert(Shuffle * Unshuffle == 1);

/** Of the edge from a pixel to the next along an axis. */
ITK_OPTICS_POINTWISE EdgeKey
KeyOfEdge(std::uint32_t rank, int first, int axis)
{
  return EdgeKey{ rank } << 32 | static_cast<std::uint32_t>(static_cast<std::uint32_t>(3 * first + axis) * Shuffle);
}

struct PlantForest
{
  Link *    forest;
  EdgeKey * best;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    forest[pixel.at] = { pixel.at, 0 };
    best[pixel.at] = NoEdge;
  }
};

/** Leaves each part's best edge to another part at its root. Every pixel links straight to its root. */
struct ProposeEdges
{
  const float * quality; ///< zero where masked
  AxisWeights   axes;
  const Link *  forest;
  EdgeKey *     best;

  template <int VAxes>
  ITK_OPTICS_POINTWISE void
  operator()(const Site<VAxes> & site) const
  {
    const int root = forest[site.at].parent;
    EdgeKey   key = NoEdge;
    for (int side = 0; side < 2 * VAxes; ++side)
    {
      const int to = Polish::Neighbour(site, side);
      if (forest[to].parent != root && quality[site.at] > 0 && quality[to] > 0)
      {
        const int   axis = side % VAxes;
        const float roughness = (1 / sqrtf(quality[site.at]) + 1 / sqrtf(quality[to])) / axes[axis];
        const auto  rank = static_cast<std::uint32_t>(32 * Logarithm(roughness));
        const auto  own = KeyOfEdge(rank, side < VAxes ? site.at : to, axis);
        key = own < key ? own : key;
      }
    }
    if (key != NoEdge)
    {
      Lower(best[root], key);
    }
  }

  static ITK_OPTICS_POINTWISE void
  Lower(EdgeKey & least, EdgeKey key)
  {
#ifdef __CUDA_ARCH__
    atomicMin(&least, key);
#else
    EdgeKey seen = __atomic_load_n(&least, __ATOMIC_RELAXED);
    while (key < seen && !__atomic_compare_exchange_n(&least, &seen, key, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    {
    }
#endif
  }
};

/** Hangs each root on the root across its best edge, and counts those that it hangs. Of two parts that choose the same
 * edge, the first stays a root. */
struct JoinParts : Summing
{
  Lattice         lattice;
  const float *   phase;
  const Link *    forest;
  const EdgeKey * best;
  Link *          joined;

  ITK_OPTICS_POINTWISE Terms
  operator()(const Pixel & pixel) const
  {
    joined[pixel.at] = forest[pixel.at];
    const EdgeKey key = best[pixel.at];
    if (key == NoEdge)
    {
      return {};
    }
    const auto number = static_cast<int>(static_cast<std::uint32_t>(key) * Unshuffle);
    const int  first = number / 3;
    const int  second = first + (number % 3 > 0 ? lattice.size[0] : 1) * (number % 3 > 1 ? lattice.size[1] : 1);
    const int  own = forest[first].parent == pixel.at ? first : second;
    const int  other = own == first ? second : first;
    const Link across = forest[other];
    if (best[across.parent] == key && pixel.at < across.parent)
    {
      return {};
    }
    joined[pixel.at] = { across.parent, across.cycles + CyclesBetween(phase, other, own) - forest[own].cycles };
    return { 1.f };
  }
};

/** Links every pixel straight to its root again. */
struct FlattenForest
{
  const Link * joined;
  Link *       forest;
  EdgeKey *    best;
  float *      cycles;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    Link link = joined[pixel.at];
    while (joined[link.parent].parent != link.parent)
    {
      link = { joined[link.parent].parent, link.cycles + joined[link.parent].cycles };
    }
    forest[pixel.at] = link;
    best[pixel.at] = NoEdge;
    cycles[pixel.at] = static_cast<float>(link.cycles);
  }
};

/** Makes a congruent result the solver's start. */
struct StartFromCycles
{
  const float * phase;
  const float * cycles;
  float *       solution;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    solution[pixel.at] = IsValid(phase[pixel.at]) ? phase[pixel.at] + cycles[pixel.at] : 0.f;
  }
};
} // namespace itk::optics

#endif
