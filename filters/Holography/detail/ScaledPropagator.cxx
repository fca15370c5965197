// SPDX-License-Identifier: Apache-2.0
#include "Holography/detail/ScaledPropagator.h"

#include "Core/detail/FastLength.h"

namespace itk::optics
{
void
ScaledPropagator::Run(FieldEngine &               engine,
                      const PropagationSettings & settings,
                      const OutputGrid &          grid,
                      const Plane &               source,
                      const Plane &               target,
                      FieldEngine::Source         kind)
{
  const auto isOwn = [&](int axis) {
    return grid[axis].size == settings.OutputSize(axis) && grid[axis].centre == 0 &&
           std::abs(grid[axis].pitch / settings.OutputPitch(axis) - 1) < 1e-9;
  };
  const bool isDirect = settings.method == PropagationSettings::Method::Direct;
  if (isOwn(0) && isOwn(1))
  {
    engine.Propagate(settings, source, target, isDirect ? FieldEngine::Source::Single : kind);
  }
  else if (isDirect)
  {
    SumDirectly(engine, settings, grid, source, target);
  }
  else
  {
    const Plane field = m_Field.Field(engine.Data(), source.width, source.height);
    engine.Propagate(settings, source, field, kind);
    Interpolate(engine, settings, grid, field, target);
  }
}

LinePass
ScaledPropagator::PassFor(FieldEngine & engine, int axis, const ChirpSum & sum, int inputs, int outputs)
{
  // m n = (m^2 + n^2 - (n - m)^2) / 2, which makes the sum a convolution.
  const int length = FastLength(inputs + outputs);
  Chirp     before{ length };
  before.quadratic = sum.inner + sum.cross / 2;
  before.linear = sum.cross * sum.shift;
  before.limit = sum.band;

  Chirp kernel{ length, true };
  kernel.quadratic = -sum.cross / 2;
  kernel.scale = 1.f / static_cast<float>(length);

  Chirp after{ length };
  after.quadratic = sum.outer + sum.cross / 2;
  after.linear = 2 * sum.outer * sum.shift;
  after.constant = sum.outer * sum.shift * sum.shift + sum.constant;
  after.middle = -sum.shift;
  after.limit = sum.reach * (1 + 1e-9);
  after.scale = static_cast<float>(sum.scale);

  AxisTables & tables = m_Tables[axis];
  LinePass     pass;
  pass.columns = axis == 1;
  pass.length = length;
  pass.sourceOffset = length / 2 - inputs / 2;
  pass.before = tables.before.Holding(engine, before);
  pass.forward = pass.inverse = true;
  pass.transfer = tables.transfer.Holding(engine, kernel, true);
  pass.after = tables.after.Holding(engine, after);
  pass.targetOffset = length / 2 - outputs / 2;
  return pass;
}

void
ScaledPropagator::RunBoth(FieldEngine &           engine,
                          std::array<LinePass, 2> passes,
                          const Plane &           source,
                          const Plane &           target)
{
  auto & [rows, columns] = passes;
  columns.source = source;
  columns.target = rows.source = m_Halfway.Field(engine.Data(), source.width, target.height);
  rows.target = target;
  engine.Transform(columns);
  engine.Transform(rows);
}

void
ScaledPropagator::SumDirectly(FieldEngine &               engine,
                              const PropagationSettings & settings,
                              const OutputGrid &          grid,
                              const Plane &               source,
                              const Plane &               target)
{
  const double magnification = settings.Magnification();
  const double wavelength = settings.light.WavelengthInMedium();
  const double lambdaD = wavelength * settings.light.distance * magnification;

  std::array<LinePass, 2> passes;
  for (int axis = 0; axis < 2; ++axis)
  {
    const double from = settings.axes[axis].pitch;
    const double to = grid[axis].pitch * magnification;
    ChirpSum     sum;
    sum.inner = from * from / (2 * lambdaD);
    sum.cross = -from * to / lambdaD;
    sum.outer = to * to / (2 * lambdaD);
    sum.constant = lambdaD > 0 ? -0.125 : 0.125;
    sum.constant += axis == 0 && settings.constantPhase ? std::remainder(settings.light.distance / wavelength, 1.0) : 0;
    sum.shift = grid[axis].centre / grid[axis].pitch;
    sum.reach = 0.5 / std::abs(sum.cross); // beyond it the sum repeats
    sum.scale = from / std::sqrt(std::abs(lambdaD));
    passes[axis] = PassFor(engine, axis, sum, settings.axes[axis].size, grid[axis].size);
    passes[axis].sourceOffset += settings.axes[axis].apertureStart;
  }
  const Plane aperture = Schedule(settings, true).Aperture(source);
  passes[1].subtract = settings.removeMean ? engine.Mean(aperture) : nullptr;
  RunBoth(engine, passes, aperture, target);
}

void
ScaledPropagator::Interpolate(FieldEngine &               engine,
                              const PropagationSettings & settings,
                              const OutputGrid &          grid,
                              const Plane &               field,
                              const Plane &               target)
{
  std::array<LinePass, 2> passes;
  for (int axis = 0; axis < 2; ++axis)
  {
    // The spectrum, with both samples and bins counted from the middle.
    const int size = settings.axes[axis].size;
    const int middle = size / 2;
    Chirp     centring{ size };
    centring.linear = static_cast<double>(middle) / size;
    Chirp centredBins = centring;
    centredBins.constant = centring.linear * middle;
    LinePass spectrum;
    spectrum.columns = axis == 1;
    spectrum.length = size;
    spectrum.source = spectrum.target = field;
    spectrum.before = m_Tables[axis].centring.Holding(engine, centring);
    spectrum.forward = true;
    spectrum.after = m_Tables[axis].centredBins.Holding(engine, centredBins);
    engine.Transform(spectrum);

    const double step = grid[axis].pitch / settings.OutputPitch(axis);
    ChirpSum     sum;
    sum.cross = step / size;
    sum.shift = grid[axis].centre / grid[axis].pitch;
    sum.reach = 0.5 / sum.cross;
    sum.band = sum.reach * (1 + 1e-9); // what a coarser grid cannot hold would alias
    sum.scale = 1.0 / size;
    passes[axis] = PassFor(engine, axis, sum, size, grid[axis].size);
  }
  RunBoth(engine, passes, field, target);
}
} // namespace itk::optics
