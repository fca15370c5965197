// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTelescopeParameters_h
#define itkOpticsTelescopeParameters_h

#include "Commands/Commands.h"
#include "itkOpticsUnits.h"

/** What `speckle` and `simulate burst` are told of the telescope and the seeing. */
namespace itk::optics::cli
{
/** `parameters` with the telescope's after its positional ones. */
Parameters
WithTelescope(Parameters parameters);

/** Throws a UsageError unless the arguments say the cut-off once, and the seeing at most once. */
void
RequireTelescope(const Arguments & arguments);

template <typename TFilter>
void
SetTelescope(const Arguments & arguments, TFilter & filter)
{
  filter.SetDiameter(arguments.NumberOr("diameter", 0.0));
  filter.SetWavelength(arguments.NumberOr("wavelength", 0.0));
  filter.SetPixelScale(arguments.NumberOr("scale", 0.0) * OpticsUnits::arcsec);
  filter.SetCutoffFrequency(arguments.NumberOr("cutoff", 0.0));
  filter.SetObstruction(arguments.Number("obstruction"));
  filter.SetFriedParameter(arguments.NumberOr("r0", 0.0));
  filter.SetSeeingRatio(arguments.NumberOr("d-over-r0", 0.0));
}

/** An image of two axes as the one slice of three, or the other way round. They share pixels and metadata. */
template <unsigned int VTo, unsigned int VFrom>
typename Image<float, VTo>::Pointer
WithAxes(Image<float, VFrom> & from)
{
  auto       to = Image<float, VTo>::New();
  auto       size = Size<VTo>::Filled(1);
  auto       spacing = to->GetSpacing();
  auto       origin = to->GetOrigin();
  auto       direction = to->GetDirection();
  const bool isInPlane = VFrom == 2 || std::abs(from.GetDirection()(VFrom - 1, VFrom - 1)) > 0.999;
  for (unsigned int axis = 0; axis < 2; ++axis)
  {
    size[axis] = from.GetBufferedRegion().GetSize(axis);
    spacing[axis] = from.GetSpacing()[axis];
    origin[axis] = from.GetOrigin()[axis];
    std::copy_n(from.GetDirection()[axis], isInPlane ? 2 : 0, direction[axis]);
  }
  to->SetRegions(size);
  to->SetSpacing(spacing);
  to->SetOrigin(origin);
  to->SetDirection(direction);
  to->SetPixelContainer(from.GetPixelContainer());
  to->SetMetaDataDictionary(from.GetMetaDataDictionary());
  return to;
}

/** Adds a HISTORY card, which a FITS output gets. */
void
AddHistory(Object & image, const std::string & text);
} // namespace itk::optics::cli

#endif
