// SPDX-License-Identifier: Apache-2.0
#include "Phase/detail/PhaseInput.h"

#include "Core/detail/Error.h"

namespace itk::optics
{
void
PhaseInput::Validate(PixelType type) const
{
  const bool hasRange = minimum != 0 || maximum != 0;
  if (hasRange && (!std::isfinite(maximum - minimum) || minimum >= maximum))
  {
    throw Error(Text("the input range, ", minimum, " to ", maximum, ", must be finite and rise"));
  }
  if (hasRange && IsComplex(type))
  {
    throw Error("an input range does not apply to a complex field");
  }
  if (!hasRange && IsInteger(type))
  {
    throw Error("integer pixels are not radians: give their least and greatest value with SetInputRange");
  }
}

Totals
PhaseInput::Load(DataManager & data, PhaseKernels & kernels, float * phase, float * weight, Totals * onDevice) const
{
  const Plane  input = data.input.On(data.device);
  const bool   hasRange = minimum != maximum;
  const double period = hasRange ? maximum - minimum + (IsInteger(input.type) ? 1 : 0) : 2 * Pi;
  kernels.Reduce(lattice,
                 LoadPhase{ {},
                            input,
                            OptionalPlane(mask, data.device),
                            OptionalPlane(weights, data.device),
                            hasRange ? minimum + period / 2 : 0,
                            IsInteger(input.type) ? -0.5 / period : 0,
                            1 / period,
                            phase,
                            weight },
                 onDevice);
  Totals totals{};
  data.Fetch(onDevice, &totals);

  const double reach = totals[LoadPhase::Reach];
  if (!hasRange && reach > MostTurns)
  {
    throw Error(Text("the input reaches ",
                     reach * period,
                     ", which is not a wrapped phase in radians: give the values of -pi and pi with SetInputRange"));
  }
  if (IsInteger(input.type) && reach > 0.5)
  {
    throw Error(Text("the input has values outside its range, ", minimum, " to ", maximum));
  }
  if (totals[LoadPhase::HasBadWeight] > 0)
  {
    throw Error("some weights are negative or infinite");
  }
  return totals;
}
} // namespace itk::optics
