// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLatticeLoops_h
#define itkOpticsLatticeLoops_h

#include "Core/detail/Host.h"
#include "Core/detail/Lattice.h"

#include <algorithm>
#include <vector>

/** Runs the steps of Lattice.h on the CPU, in threads and vectorised. */
namespace itk::optics
{
namespace lattice_loops
{
/** Work is cut into bands by the image's size alone, so that sums do not depend on the number of threads. */
constexpr int BandPixels = 8192;

/** The most pixels in one vectorised loop. */
constexpr int Lanes = 256;

inline int
BandCount(const Lattice & lattice)
{
  return (lattice.Count() - 1) / BandPixels + 1;
}

/** Calls visit(site, lane) for each pixel of a band, and then done(first pixel, count) for each run of lanes. */
template <int VAxes, typename TVisit, typename TDone>
ITK_OPTICS_POINTWISE void
Walk(const Lattice & lattice, int band, const TVisit & visit, const TDone & done)
{
  const int width = lattice.size[0];
  const int end = std::min((band + 1) * BandPixels, lattice.Count());
  for (int at = band * BandPixels; at < end;)
  {
    // All pixels of a run have their neighbours at the same offsets, so the ends of a row are runs of their own.
    const Site<VAxes> first = SiteAt<VAxes>(lattice, PixelAt(lattice, at));
    const int         x = first.position[0];
    const int         inRow = VAxes == 1 ? width - x : std::max(x == 0 ? 1 : width - 1 - x, 1);
    const int         count = std::min({ inRow, end - at, Lanes });
    ITK_OPTICS_INDEPENDENT
    for (int lane = 0; lane < count; ++lane)
    {
      Site<VAxes> site{ { at + lane, { x + lane, first.position[1], first.position[2] } }, {}, {} };
      ITK_OPTICS_UNROLL
      for (int axis = 0; axis < VAxes; ++axis)
      {
        site.next[axis] = first.next[axis] + lane;
        site.previous[axis] = first.previous[axis] + lane;
      }
      visit(site, lane);
    }
    done(at, count);
    at += count;
  }
}

// Steps come by value, so that the compiler knows that no store changes them.
template <int VAxes, typename TStep>
ITK_OPTICS_VECTORIZED void
RunBand(Lattice lattice, int band, TStep step) // NOLINT(performance-unnecessary-value-param)
{
  Walk<VAxes>(lattice, band, [&](const Site<VAxes> & site, int) { step(site); }, [](int, int) {});
}

template <int VAxes, typename TStep>
ITK_OPTICS_VECTORIZED Totals
ReduceBand(Lattice lattice, int band, TStep step) // NOLINT(performance-unnecessary-value-param)
{
  alignas(64) std::array<std::array<float, Lanes>, TermCount> lanes{};
  const auto                                                  visit = [&](const Site<VAxes> & site, int lane) {
    const Terms terms = step(site);
    ITK_OPTICS_UNROLL
    for (int term = 0; term < TermCount; ++term)
    {
      lanes[term][lane] = TStep::Combine(lanes[term][lane], terms[term]);
    }
  };
  Walk<VAxes>(lattice, band, visit, [](int, int) {});
  Totals totals{};
  for (int lane = 0; lane < Lanes; ++lane)
  {
    for (int term = 0; term < TermCount; ++term)
    {
      totals[term] = TStep::Combine(totals[term], static_cast<double>(lanes[term][lane]));
    }
  }
  return totals;
}
} // namespace lattice_loops

/** A step may not read what it writes at another pixel. */
template <typename TStep>
void
RunStep(const Host & host, const Lattice & lattice, const TStep & step)
{
  using namespace lattice_loops;
  VisitAxes<TStep>(lattice, [&](auto axes) {
    host.parallelFor(BandCount(lattice), [&](int band, int) { RunBand<decltype(axes)::value>(lattice, band, step); });
  });
}

template <typename TStep>
Totals
ReduceStep(const Host & host, const Lattice & lattice, const TStep & step)
{
  using namespace lattice_loops;
  std::vector<Totals> bands(BandCount(lattice));
  VisitAxes<TStep>(lattice, [&](auto axes) {
    host.parallelFor(BandCount(lattice),
                     [&](int band, int) { bands[band] = ReduceBand<decltype(axes)::value>(lattice, band, step); });
  });
  Totals totals{};
  for (const Totals & band : bands)
  {
    std::transform(totals.begin(), totals.end(), band.begin(), totals.begin(), TStep::template Combine<double>);
  }
  return totals;
}

template <typename TStep>
void
RunRows(const Host & host, int rows, const TStep & step)
{
  const int share = (rows - 1) / (4 * host.workers) + 1;
  host.parallelFor((rows - 1) / share + 1, [&](int item, int) {
    for (int row = item * share; row < std::min(rows, (item + 1) * share); ++row)
    {
      step.Finish(row, step.Gather(row, Team{ 0, 1 }));
    }
  });
}
} // namespace itk::optics

#endif
