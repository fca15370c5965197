// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLattice_h
#define itkOpticsLattice_h

#include "Core/detail/Complex.h"

#include <array>
#include <type_traits>

/** Before a loop over axes: the loop round it vectorises only if this one is gone. */
#ifdef __CUDACC__
#  define ITK_OPTICS_UNROLL
#else
#  define ITK_OPTICS_UNROLL _Pragma("GCC unroll 4")
#endif

/** What a step sees of an image. A step is a struct that says what happens at one pixel; the CPU runs it through
 * LatticeLoops.h and CUDA through LatticeKernels.cuh. It takes a Pixel or, if it reads neighbours, a Site. */
namespace itk::optics
{
/** The size of a dense image of up to three axes. */
struct Lattice
{
  /** Indices are ints, and work arrays may be padded. */
  static constexpr int MostPixels = 1 << 29;

  std::array<int, 3> size{ 1, 1, 1 };

  ITK_OPTICS_POINTWISE int
  Count() const
  {
    return size[0] * size[1] * size[2];
  }

  int
  Axes() const
  {
    return size[2] > 1 ? 3 : 2;
  }

  /** These pixels in their order, with the axes of length 1 moved to the end. */
  Lattice
  Squeezed() const
  {
    Lattice squeezed;
    int     axis = 0;
    for (const int side : size)
    {
      if (side > 1)
      {
        squeezed.size[axis++] = side;
      }
    }
    return squeezed;
  }
};

struct Pixel
{
  int                at; ///< the index into a dense image
  std::array<int, 3> position;
};

ITK_OPTICS_POINTWISE Pixel
PixelAt(const Lattice & lattice, int at)
{
  const int row = at / lattice.size[0];
  return { at, { at - row * lattice.size[0], row % lattice.size[1], row / lattice.size[1] } };
}

/** A pixel and the indices of its neighbours. At the border a pixel is its own neighbour, so differences across the
 * border vanish without a branch. */
template <int VAxes>
struct Site : Pixel
{
  std::array<int, VAxes> next;
  std::array<int, VAxes> previous;
};

template <int VAxes>
ITK_OPTICS_POINTWISE Site<VAxes>
SiteAt(const Lattice & lattice, const Pixel & pixel)
{
  Site<VAxes> site{ pixel, {}, {} };
  int         stride = 1;
  ITK_OPTICS_UNROLL
  for (int axis = 0; axis < VAxes; ++axis)
  {
    site.next[axis] = pixel.at + (pixel.position[axis] + 1 < lattice.size[axis] ? stride : 0);
    site.previous[axis] = pixel.at - (pixel.position[axis] > 0 ? stride : 0);
    stride *= lattice.size[axis];
  }
  return site;
}

/** Calls `visitor` with the number of axes along which TStep needs neighbours, as a constant. */
template <typename TStep, typename TVisitor>
void
VisitAxes(const Lattice & lattice, const TVisitor & visitor)
{
  if constexpr (std::is_invocable_v<const TStep &, Pixel>)
  {
    visitor(std::integral_constant<int, 1>{});
  }
  else if constexpr (!std::is_invocable_v<const TStep &, Site<3>>)
  {
    visitor(std::integral_constant<int, 2>{});
  }
  else
  {
    lattice.Axes() == 3 ? visitor(std::integral_constant<int, 3>{}) : visitor(std::integral_constant<int, 2>{});
  }
}

/** What a reducing step returns for one pixel, and what comes of all pixels. */
constexpr int TermCount = 4;
using Terms = std::array<float, TermCount>;
using Totals = std::array<double, TermCount>;

/** The bases of reducing steps, which say how terms combine. Both start from zero. */
struct Summing
{
  template <typename T>
  static ITK_OPTICS_POINTWISE T
  Combine(T a, T b)
  {
    return a + b;
  }
};

struct Maximizing
{
  /** Passes over a `b` that is NaN. */
  template <typename T>
  static ITK_OPTICS_POINTWISE T
  Combine(T a, T b)
  {
    return b > a ? b : a;
  }
};

/** A row step makes many sums at once, one for each row. The members of a team share a row's terms: each returns its
 * part from Gather(row, team), Merge(a, b) joins two parts, and one member calls Finish(row, whole). */
struct Team
{
  int member;
  int size;
};

/** A GPU's team: the step's TeamSize, a power of two, or else a warp. Smaller ones suit rows that lie side by side. */
template <typename TStep, typename = void>
inline constexpr int TeamSizeOf = 32;

template <typename TStep>
inline constexpr int TeamSizeOf<TStep, std::void_t<decltype(TStep::TeamSize)>> = TStep::TeamSize;

/** The base of row steps whose parts are just added. */
template <int VCount>
struct RowSums
{
  using Sum = std::array<float, VCount>;

  static ITK_OPTICS_POINTWISE Sum
  Merge(Sum a, const Sum & b)
  {
    for (int i = 0; i < VCount; ++i)
    {
      a[i] += b[i];
    }
    return a;
  }
};
} // namespace itk::optics

#endif
