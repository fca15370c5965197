// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsScaledPropagator_h
#define itkOpticsScaledPropagator_h

#include "Holography/detail/FieldEngine.h"

namespace itk::optics
{
/** One axis of the samples that are wanted in the output plane, in millimetres. */
struct OutputAxis
{
  int    size{};
  double pitch{};
  double centre{}; ///< where sample size / 2 lies, from the optical axis
};

using OutputGrid = std::array<OutputAxis, 2>;

/** Propagates on to a grid of the caller's choice, by chirp z-transforms. The direct method's sum is evaluated at the
 * samples themselves; the result of the other two is interpolated from its spectrum. */
class ScaledPropagator
{
public:
  void
  Run(FieldEngine &               engine,
      const PropagationSettings & settings,
      const OutputGrid &          grid,
      const Plane &               source,
      const Plane &               target,
      FieldEngine::Source         kind);

private:
  /** out(t) = scale sum in(m) exp(2 pi i (inner m^2 + cross m t + outer t^2 + constant)), at t = shift + n. Both m and
   * n count from the middle. It is zero where |t| > reach, and leaves out |m| > band. */
  struct ChirpSum
  {
    double inner{};
    double cross{};
    double outer{};
    double constant{};
    double shift{};
    double reach{};
    double band{ DBL_MAX };
    double scale{};
  };

  /** Of the sum along one axis, in three steps: multiply, convolve, multiply. */
  LinePass
  PassFor(FieldEngine & engine, int axis, const ChirpSum & sum, int inputs, int outputs);

  void
  SumDirectly(FieldEngine &               engine,
              const PropagationSettings & settings,
              const OutputGrid &          grid,
              const Plane &               source,
              const Plane &               target);

  void
  Interpolate(FieldEngine &               engine,
              const PropagationSettings & settings,
              const OutputGrid &          grid,
              const Plane &               field,
              const Plane &               target);

  /** Runs a pass along y from `source`, and one along x to `target`. */
  void
  RunBoth(FieldEngine & engine, std::array<LinePass, 2> passes, const Plane & source, const Plane & target);

  struct AxisTables
  {
    FieldEngine::Table before;
    FieldEngine::Table transfer;
    FieldEngine::Table after;
    FieldEngine::Table centring;
    FieldEngine::Table centredBins;
  };

  std::array<AxisTables, 2> m_Tables;
  WorkBuffer                m_Field;
  WorkBuffer                m_Halfway;
};
} // namespace itk::optics

#endif
