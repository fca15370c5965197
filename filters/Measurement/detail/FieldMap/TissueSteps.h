// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTissueSteps_h
#define itkOpticsTissueSteps_h

#include "Phase/detail/ReliabilitySteps.h"

/** The steps that find the tissue, and unwrap the phase between two echoes through it. Phases are in turns. */
namespace itk::optics
{
/** The root of the mean square of the wrapped second differences that a voxel has; NaN if it has none. Noise gives
 * 0.29.
 */
template <int VAxes>
ITK_OPTICS_POINTWISE float
BendAt(const float * phase, const Site<VAxes> & site)
{
  float squares = 0;
  float count = 0;
  ITK_OPTICS_UNROLL
  for (int axis = 0; axis < VAxes; ++axis)
  {
    const float bend = Wrap(phase[site.next[axis]] - 2 * phase[site.at] + phase[site.previous[axis]]);
    const bool  counts = IsValid(bend) && site.next[axis] != site.at && site.previous[axis] != site.at;
    squares += counts ? bend * bend : 0.f;
    count += counts ? 1.f : 0.f;
  }
  return sqrtf(squares / count);
}

/** The magnitude and the bend at every so manyth voxel, counted from both ends of each axis. So the samples are the
 * same however the volume is turned or mirrored. It runs over the samples. */
struct SampleTissue
{
  const float *          phase;
  const float *          magnitude;
  Lattice                lattice;
  int                    stride;
  std::array<float, 2> * samples;

  static Lattice
  SamplesOf(const Lattice & volume, int every)
  {
    const auto along = [&](int axis) { return 2 * ((volume.size[axis] - 1) / (2 * every) + 1); };
    return { { along(0), along(1), along(2) } };
  }

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & item) const
  {
    int at = 0;
    for (int axis = 2; axis >= 0; --axis)
    {
      const int fromEnd = item.position[axis] / 2 * stride;
      at = at * lattice.size[axis] + (item.position[axis] % 2 == 0 ? fromEnd : lattice.size[axis] - 1 - fromEnd);
    }
    samples[item.at] = { magnitude[at], BendAt(phase, SiteAt<3>(lattice, PixelAt(lattice, at))) };
  }
};

/** Masks the phase where `values` is not above the threshold. */
struct MaskBelow
{
  const float * values;
  float         threshold;
  float *       phase;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    phase[pixel.at] = values[pixel.at] > threshold ? phase[pixel.at] : Masked;
  }
};

/** How little each voxel is trusted: its bend, and what noise would give it. */
struct MapDoubt
{
  const float * phase;
  const float * magnitude;
  float         perMagnitude;
  float *       doubt;

  template <int VAxes>
  ITK_OPTICS_POINTWISE void
  operator()(const Site<VAxes> & site) const
  {
    const float bend = BendAt(phase, site);
    const float signal = magnitude[site.at] * perMagnitude;
    doubt[site.at] = (IsValid(bend) ? bend : 0.2f) + 0.01f / (signal > 0.02f ? signal : 0.02f);
  }
};

/** As ProposeEdges, but an edge is as rough as its own step and the doubt of its ends. */
struct ProposeGentleEdges
{
  const float * phase;
  const float * doubt;
  const Link *  forest;
  EdgeKey *     best;

  template <int VAxes>
  ITK_OPTICS_POINTWISE void
  operator()(const Site<VAxes> & site) const
  {
    if (!IsValid(phase[site.at]))
    {
      return;
    }
    const int root = forest[site.at].parent;
    EdgeKey   key = NoEdge;
    for (int side = 0; side < 2 * VAxes; ++side)
    {
      const int to = Polish::Neighbour(site, side);
      if (forest[to].parent != root && IsValid(phase[to]))
      {
        const float   roughness = 2 * fabsf(Wrap(phase[to] - phase[site.at])) + (doubt[site.at] + doubt[to]);
        const auto    rank = static_cast<std::uint32_t>(roughness * 0x1p20f);
        const EdgeKey own = KeyOfEdge(rank, side < VAxes ? site.at : to, side % VAxes);
        key = own < key ? own : key;
      }
    }
    if (key != NoEdge)
    {
      ProposeEdges::Lower(best[root], key);
    }
  }
};

/** Adds the cycles of a finished forest, and labels its islands. */
struct ApplyForest
{
  static constexpr float FixedPoint = 256;

  const Link * forest;
  float *      phase;
  int *        label;
  float *      fixed; ///< for the sum over each island

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const float turns = phase[pixel.at] += static_cast<float>(forest[pixel.at].cycles);
    label[pixel.at] = IsValid(turns) ? forest[pixel.at].parent : NoIsland;
    fixed[pixel.at] = IsValid(turns) ? rintf(turns * FixedPoint) : 0.f;
  }
};

/** Brings each island's mean within half a turn of zero, and masks the small ones. */
struct CentreIslands
{
  const int *       label;
  const IslandSum * sums;
  const IslandSum * sizes;
  IslandSum         leastSize;
  float *           phase;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    if (const int root = label[pixel.at]; root != NoIsland)
    {
      const float mean = static_cast<float>(sums[root]) / ApplyForest::FixedPoint / static_cast<float>(sizes[root]);
      phase[pixel.at] = sizes[root] < leastSize ? Masked : phase[pixel.at] - rintf(mean);
    }
  }
};

/** Moves a voxel by a cycle if that makes the field bend less. Near air a field can rise by more than half a turn from
 * one voxel to the next, which its slope further in foretells. It does a third of the voxels, none of which reads
 * another, and counts those that it moves. */
struct FollowSlopes : Summing
{
  Lattice lattice;
  int     third;
  float * phase;

  ITK_OPTICS_POINTWISE Terms
  operator()(const Pixel & pixel) const
  {
    const float own = phase[pixel.at];
    if ((pixel.position[0] + pixel.position[1] + pixel.position[2]) % 3 != third || !IsValid(own))
    {
      return {};
    }
    std::array<float, 3> costs{}; // of a cycle less, none, and one more
    const auto           add = [&](float misfit, float ofOwn, float weight) {
      for (int choice = 0; choice < 3; ++choice)
      {
        costs[choice] += IsValid(misfit) ? weight * fabsf(misfit + ofOwn * static_cast<float>(choice - 1)) : 0.f;
      }
    };
    for (int axis = 0, stride = 1; axis < 3; stride *= lattice.size[axis++])
    {
      const auto at = [&](int steps) {
        const int place = pixel.position[axis] + steps;
        return place >= 0 && place < lattice.size[axis] ? phase[pixel.at + steps * stride] : Masked;
      };
      constexpr float ofStep = 0.2f;
      add(2 * own - at(-1) - at(1), 2, 1);
      for (int way = -1; way <= 1; way += 2)
      {
        add(own - 2 * at(way) + at(2 * way), 1, 1);
        add(own - at(way), 1, ofStep);
      }
    }
    const bool moves = costs[0] < costs[1] - 1e-3f || costs[2] < costs[1] - 1e-3f;
    if (moves)
    {
      phase[pixel.at] += costs[0] < costs[2] ? -1.f : 1.f;
    }
    return { moves ? 1.f : 0.f };
  }
};
} // namespace itk::optics

#endif
