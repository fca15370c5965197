// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCutoffSettings_h
#define itkOpticsCutoffSettings_h

#include "Core/detail/Error.h"
#include "Speckle/detail/SpeckleSettings.h"

namespace itk::optics
{
/** Throws a UsageError unless a workflow's settings say the cut-off once. */
inline void
RequireOneCutoff(const Telescope & telescope)
{
  for (const auto & [name, value] : { std::pair{ "`Diameter`", telescope.diameter },
                                      { "`Wavelength`", telescope.wavelength },
                                      { "`PixelScale`", telescope.pixelScale } })
  {
    if (value == 0 && telescope.cutoff == 0)
    {
      throw UsageError(
        Text(name, " is missing; where the optics are unknown, give `CutoffFrequency` in cycles a pixel"));
    }
  }
  if (telescope.cutoff != 0 && telescope.diameter != 0 && telescope.wavelength != 0 && telescope.pixelScale != 0)
  {
    throw UsageError(
      "`Diameter`, `Wavelength` and `PixelScale` say the cut-off already; leave out `CutoffFrequency`, or one of them");
  }
}

/** Those of itkOpticsApertureMacro. */
template <typename TWorkflow>
Telescope
ApertureOf(const TWorkflow & workflow)
{
  Telescope telescope;
  telescope.diameter = workflow.GetDiameter();
  telescope.wavelength = workflow.GetWavelength();
  telescope.pixelScale = workflow.GetPixelScale();
  telescope.obstruction = workflow.GetObstruction();
  telescope.cutoff = workflow.GetCutoffFrequency();
  return telescope;
}
} // namespace itk::optics

#endif
