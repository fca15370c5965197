// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCorrectionModel_h
#define itkOpticsCorrectionModel_h

#include "Speckle/detail/Correction/CorrectionTable.h"

#include <vector>

namespace itk::optics
{
/** A kind of correction: all modes up to a radial order keep a share of their amplitude. The kinds lie on the nodes of
 * the table and halfway between them. The first is no correction. */
class Correction
{
public:
  static constexpr int Leftovers = 2 * correction_table::Leftovers.size() - 1;
  static constexpr int Kinds = 1 + (2 * correction_table::Orders.size() - 3) * Leftovers;

  explicit Correction(int kind);

  double
  Order() const;

  double
  Leftover() const;

  /** With tip and tilt. */
  double
  Modes() const
  {
    return (Order() + 1) * (Order() + 2) / 2 - 1;
  }

  /** The four rows of the table whose mean it is. A row is of one order and one leftover. */
  const std::array<int, 4> &
  Rows() const
  {
    return m_Rows;
  }

private:
  std::array<int, 4> m_Rows{};
};

/** One of the table's statistics over its rings. */
class StatisticCurve
{
public:
  using Values = std::array<double, correction_table::Rings.size()>;

  /** The statistic itself, and not its logarithm. */
  explicit StatisticCurve(const Values & values);

  /** Of a row of the table. `node` counts half octaves of D/r0, and may lie between and beyond the table's. */
  static Values
  OfRow(int row, double node, correction_table::Statistic statistic);

  static Values
  Of(const Correction & correction, double node, correction_table::Statistic statistic);

  /** The frequency is a share of the cut-off. */
  double
  operator()(double frequency) const;

private:
  Values m_Logarithms;
};

/** The weights of the table's nodes of D/r0 at a place among them: a spline, which goes on as a line beyond the ends.
 */
struct RatioWeights
{
  explicit RatioWeights(double node);

  int                   first;
  std::array<double, 4> weights{};
};

/** What correction leaves of the wavefront. Two corrections that agree in this give about the same transfer function.
 */
struct ResidualWavefront
{
  /** The efficiencies are of the first modes. */
  explicit ResidualWavefront(const std::vector<double> & efficiencies);
  explicit ResidualWavefront(const Correction & correction);

  double logVariance{}; ///< without tilt, at D/r0 = 1
  double logModes{};    ///< each counts by the share of its variance that is gone

private:
  /** From what each radial order keeps of its variance; those after them keep all. */
  void
  Sum(const std::vector<double> & kept);
};
} // namespace itk::optics

#endif
