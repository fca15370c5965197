// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLocalSteps_h
#define itkOpticsLocalSteps_h

#include "Phase/detail/LpNormSteps.h"

/** The steps that unwrap without the solver: a phase that has no residues, and one whose residues lie in close pairs.
 */
namespace itk::optics
{
/** The phase of a field that has neither a mask nor weights. */
struct LoadField
{
  const Complex * field;
  float *         phase;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const Complex value = field[pixel.at];
    const float   turns = TurnsOf(value);
    phase[pixel.at] = IsValid(value.re) && IsValid(value.im) && (value.re != 0 || value.im != 0) ? turns : Masked;
  }
};

/** Writes the radians of a phase that was integrated along its rows, and tells whether they are right. */
struct WriteWhole : Summing
{
  enum Term : std::uint8_t
  {
    Faults, ///< masked pixels, and edges that do not fit
    Above,  ///< the pixels with more cycles than `median`
    Below,
    Excess
  };

  const float * phase;
  const float * cycles;
  float         median;
  float *       radians;

  template <int VAxes>
  ITK_OPTICS_POINTWISE Terms
  operator()(const Site<VAxes> & site) const
  {
    float misfits = 0;
    ITK_OPTICS_UNROLL
    for (int axis = 1; axis < VAxes; ++axis)
    {
      misfits += fabsf(Edge(phase, cycles, site.at, site.next[axis]).misfit);
    }
    const float whole = cycles[site.at] - median;
    radians[site.at] = static_cast<float>(2 * Pi * (double{ phase[site.at] } + whole));
    return { misfits == 0 ? 0.f : 1.f, whole > 0 ? 1.f : 0.f, whole < 0 ? 1.f : 0.f, whole };
  }
};

/** The pixels from `before` below a pixel to `after` above it, along each axis and within the image. */
struct Box
{
  std::array<int, 3> first{};
  std::array<int, 3> end{};
  std::array<int, 3> size;

  ITK_OPTICS_POINTWISE
  Box(const Lattice & lattice, const Pixel & pixel, int before, int after)
    : size(lattice.size)
  {
    for (int axis = 0; axis < 3; ++axis)
    {
      first[axis] = pixel.position[axis] > before ? pixel.position[axis] - before : 0;
      end[axis] = pixel.position[axis] + after < size[axis] ? pixel.position[axis] + after + 1 : size[axis];
    }
  }

  template <typename TVisit>
  ITK_OPTICS_POINTWISE void
  ForEach(const TVisit & visit) const
  {
    for (int z = first[2]; z < end[2]; ++z)
    {
      for (int y = first[1]; y < end[1]; ++y)
      {
        for (int x = first[0]; x < end[0]; ++x)
        {
          visit(Pixel{ (z * size[1] + y) * size[0] + x, { x, y, z } });
        }
      }
    }
  }
};

/** Gives the pixels round each residue the number of the round. Several may write one pixel, but all write the same. */
struct MarkResidues
{
  Lattice       lattice;
  const float * residues;
  int           margin;
  float         round;
  float *       marks;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    if (residues[pixel.at] != 0)
    {
      Box(lattice, pixel, margin, margin + 1).ForEach([&](const Pixel & near) { StoreShared(marks[near.at], round); });
    }
  }

  static ITK_OPTICS_POINTWISE void
  StoreShared(float & mark, float value)
  {
#ifdef __CUDA_ARCH__
    mark = value;
#else
    __atomic_store(&mark, &value, __ATOMIC_RELAXED);
#endif
  }
};

/** Gives each pixel of the round the phase of the mean phasor about it, so that a pair of residues meets and vanishes.
 * Steep ground would average to nothing, so a wide mean is taken along the local slope where that is far stronger. */
struct SmoothMarked
{

  Lattice       lattice;
  const float * phase;
  const float * marks;
  float         round;
  int           radius;
  float *       smooth;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    smooth[pixel.at] = marks[pixel.at] == round && IsValid(phase[pixel.at]) ? MeanAbout(pixel) : phase[pixel.at];
  }

  static ITK_OPTICS_POINTWISE Complex
  Phasor(float turns)
  {
    return IsValid(turns) ? PhaseFactorOfFraction(Wrap(turns)) : Complex{};
  }

  ITK_OPTICS_SELDOM float
  MeanAbout(const Pixel & pixel) const
  {
    const Box box(lattice, pixel, radius, radius);

    std::array<float, 3> slope{};
    for (int axis = 0, stride = 1; radius > 1 && axis < 3; stride *= lattice.size[axis++])
    {
      Box     edges = box;
      Complex sum{};
      --edges.end[axis];
      edges.ForEach([&](const Pixel & near) { sum = sum + Phasor(phase[near.at + stride] - phase[near.at]); });
      slope[axis] = TurnsOf(sum);
    }
    Complex level{};
    Complex sloping{};
    box.ForEach([&](const Pixel & near) {
      float rise = 0;
      for (int axis = 0; axis < 3; ++axis)
      {
        rise += slope[axis] * static_cast<float>(near.position[axis] - pixel.position[axis]);
      }
      level = level + Phasor(phase[near.at]);
      sloping = radius > 1 ? sloping + Phasor(phase[near.at] - rise) : sloping;
    });
    return TurnsOf(Intensity(sloping) > 4 * Intensity(level) ? sloping : level);
  }
};

/** Turns the cycles of a smoothed phase into those that bring the phase itself nearest to it. */
struct FollowSmoothed
{
  const float * phase;
  const float * smooth;
  float *       cycles;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const float lead = rintf(smooth[pixel.at] - phase[pixel.at]);
    cycles[pixel.at] += IsValid(lead) ? lead : 0.f;
  }
};

/** Runs over a coarse grid, and takes the radians of every so manyth pixel. */
struct ThinOut
{
  const float * phase;
  int           width;
  int           stride;
  float *       radians;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    radians[pixel.at] =
      phase[std::ptrdiff_t{ pixel.position[1] * width + pixel.position[0] } * stride] * RadiansPerTurn;
  }
};

/** Takes the mean of 5 x 5 pixels wherever they hold a jump, so that noise on a wrong cycle leads no finer pixel
 * astray. */
struct AverageAboutJumps
{
  Lattice       lattice;
  const float * radians;
  float *       smooth;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const Box box(lattice, pixel, 2, 2);
    float     sum = 0;
    float     count = 0;
    float     steepest = 0;
    box.ForEach([&](const Pixel & near) {
      const float own = radians[near.at];
      const float left = radians[near.at - (near.position[0] > box.first[0] ? 1 : 0)];
      const float above = radians[near.at - (near.position[1] > box.first[1] ? lattice.size[0] : 0)];
      const float step = fabsf(own - left) > fabsf(own - above) ? fabsf(own - left) : fabsf(own - above);
      steepest = step > steepest ? step : steepest;
      sum += own;
      count += 1;
    });
    smooth[pixel.at] = steepest > RadiansPerTurn / 2 ? sum / count : radians[pixel.at];
  }
};

/** Gives each pixel the cycles that bring it nearest to that grid's result, and a weight of 1. Counts those that are
 * masked. */
struct FollowCoarse : Summing
{
  const float * phase;
  const float * radians;
  Lattice       coarse;
  int           stride;
  float *       cycles;
  float *       weight;

  ITK_OPTICS_POINTWISE Terms
  operator()(const Pixel & pixel) const
  {
    const int   x = pixel.position[0] / stride;
    const int   y = pixel.position[1] / stride;
    const float right = static_cast<float>(pixel.position[0] - x * stride) / static_cast<float>(stride);
    const float down = static_cast<float>(pixel.position[1] - y * stride) / static_cast<float>(stride);
    const auto  inRow = [&](int row) {
      const float * const from = radians + static_cast<std::ptrdiff_t>(row) * coarse.size[0] + x;
      return from[0] + right * (from[x + 1 < coarse.size[0] ? 1 : 0] - from[0]);
    };
    const float smooth = inRow(y) + down * (inRow(y + 1 < coarse.size[1] ? y + 1 : y) - inRow(y));
    cycles[pixel.at] = rintf(smooth / RadiansPerTurn - phase[pixel.at]);
    weight[pixel.at] = 1;
    return { IsValid(phase[pixel.at]) ? 0.f : 1.f };
  }
};

/** Gives each pixel its jumps, less its residues. `patches` is valid where the phase was mended. */
struct MeasureCuts
{
  const float * phase;
  const float * cycles;
  const float * marks;
  float *       excess;
  float *       patches;

  template <int VAxes>
  ITK_OPTICS_POINTWISE void
  operator()(const Site<VAxes> & site) const
  {
    float jumps = 0;
    ITK_OPTICS_UNROLL
    for (int axis = 0; axis < VAxes; ++axis)
    {
      jumps += Edge(phase, cycles, site.at, site.next[axis]).Jumps() ? 1.f : 0.f;
    }
    excess[site.at] = jumps - Residues(phase, site);
    patches[site.at] = marks[site.at] + jumps > 0 ? 0.f : Masked;
  }
};

/** For sums over islands. */
struct WholeNumber
{
  const float * values;

  ITK_OPTICS_POINTWISE IslandSum
  operator()(const Pixel & pixel) const
  {
    return static_cast<int>(values[pixel.at]);
  }
};

struct FindGreatestSum : Maximizing
{
  const int *       label;
  const IslandSum * sums;

  ITK_OPTICS_POINTWISE Terms
  operator()(const Pixel & pixel) const
  {
    return { label[pixel.at] == pixel.at ? static_cast<float>(sums[pixel.at]) : 0.f };
  }
};

struct CountSumsAbove : Summing
{
  const int *       label;
  const IslandSum * sums;
  IslandSum         least;

  ITK_OPTICS_POINTWISE Terms
  operator()(const Pixel & pixel) const
  {
    return { label[pixel.at] == pixel.at && sums[pixel.at] > least ? 1.f : 0.f };
  }
};

/** A Gauss-Seidel sweep of reweighted least squares over the marked pixels of one colour of a chequerboard. */
struct RelaxMarked
{
  const float * phase;
  const float * marks;
  float *       solution;
  float         stiffness; ///< as in Reweight; zero for plain least squares
  int           colour;
  AxisWeights   axes;

  template <int VAxes>
  ITK_OPTICS_POINTWISE void
  operator()(const Site<VAxes> & site) const
  {
    if (marks[site.at] == 0 || (site.position[0] + site.position[1] + site.position[2]) % 2 != colour)
    {
      return;
    }
    float pull = 0;
    float weights = 0;
    for (int side = 0; side < 2 * VAxes; ++side)
    {
      const int   to = Polish::Neighbour(site, side);
      const float misfit = solution[to] - solution[site.at] - Wrap(phase[to] - phase[site.at]);
      if (to != site.at && IsValid(misfit))
      {
        const float weight = axes[side % VAxes] / (1 + stiffness * misfit * misfit);
        pull += weight * misfit;
        weights += weight;
      }
    }
    solution[site.at] += weights > 0 ? pull / weights : 0.f;
  }
};
} // namespace itk::optics

#endif
