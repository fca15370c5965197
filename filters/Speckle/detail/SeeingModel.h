// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSeeingModel_h
#define itkOpticsSeeingModel_h

#include "Core/detail/Host.h"

#include <array>
#include <vector>

namespace itk::optics
{
/** What Kolmogorov turbulence does to the transfer function H of a round, perhaps obstructed, aperture. Frequencies are
 * shares of the cut-off, and `node` numbers the tabulated values of D/r0.
 *
 * With the phase's structure function D(r) = 6.88 (r / r0)^(5/3):
 * - <|H|^2> is Korff's integral (J. Opt. Soc. Am. 63, 971, 1973);
 * - <H> is that of wavefronts without their least-squares tilt. Unlike Fried's short-exposure formula it does not take
 *   the tilt to be independent of the rest. */
class SeeingModel
{
public:
  static constexpr int    NodesPerOctave = 8;
  static constexpr int    Nodes = 9 * NodesPerOctave + 1;
  static constexpr double LeastRatio = 0.25;
  static constexpr double GreatestRatio = 128;

  /** D/r0 at a node, or between two. */
  static double
  RatioAt(double node);

  static double
  NodeOf(double ratio);

  /** H without turbulence. */
  static double
  TelescopeTransfer(double frequency, double obstruction);

  SeeingModel(const Host & host, double obstruction);

  double
  Obstruction() const
  {
    return m_Obstruction;
  }

  /** <|H|^2> */
  double
  SpeckleTransfer(int node, double frequency) const;

  /** |<H>|^2 */
  double
  CoherentTransfer(int node, double frequency) const;

private:
  /** At the squares of even steps, since the seeing disc takes little of the range. */
  static constexpr int Frequencies = 49;

  /** Logarithms, over the telescope's own. */
  using Table = std::vector<std::array<double, Nodes>>;

  double
  LookUp(const Table & table, int node, double frequency) const;

  double m_Obstruction;
  Table  m_Speckle;
  Table  m_Coherent;
};
} // namespace itk::optics

#endif
