// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsBurstRows_h
#define itkOpticsBurstRows_h

#include "Options/SharedRows.h"

/** The rows of the jobs that take a telescope's burst. */
namespace itk::optics::cli
{
/** For a workflow with itkOpticsApertureMacro. */
template <typename TWorkflow>
Parameters
ApertureParameters()
{
  const Condition withoutCutoff{ "is not used, since --cutoff stands for the optics",
                                 [](const Mode & mode) { return !mode.arguments.Has("cutoff"); } };
  return {
    Parameter("diameter", Kind::Length, "The telescope's aperture.")
      .In("mm")
      .Within(15, 1e5)
      .Sets(ITK_OPTICS_SETTING(TWorkflow, Diameter)),
    WavelengthParameter().Sets(ITK_OPTICS_SETTING(TWorkflow, Wavelength)).UsedIf(withoutCutoff),
    Parameter("scale", Kind::Angle, "The angle that a pixel spans on the sky.")
      .In("arcsec")
      .Within(1e-5, 100)
      .Sets(ITK_OPTICS_SETTING(TWorkflow, PixelScale))
      .UsedIf(withoutCutoff),
    Parameter("cutoff", Kind::Number, "The cut-off in cycles a pixel, in place of those three.")
      .Within(0.01, 10)
      .Sets(ITK_OPTICS_SETTING(TWorkflow, CutoffFrequency)),
    Parameter("obstruction", Kind::Number, "The central obstruction, as a share of the diameter.")
      .Within(0, 0.9)
      .Default("0")
      .Sets(ITK_OPTICS_SETTING(TWorkflow, Obstruction)),
  };
}

inline Parameter
BurstParameter()
{
  return SeriesParameter(
           "BURST",
           "A cube, a multi-page TIFF or a SER file; or several frames, their folder, or a .txt that lists them.")
    .Sets("Input", [](OpticsSeriesFilter & workflow, const Given & given) {
      workflow.SetInput(given.SeriesBesides({ "dark", "flat", "reference" }));
    });
}

/** The reference star, the darks and the flats. */
template <typename TWorkflow>
Parameters
BurstCalibrationParameters(const std::string & referenceHelp)
{
  return {
    SeriesParameter("reference", referenceHelp)
      .Sets("ReferenceStar",
            [](OpticsSeriesFilter & workflow, const Given & given) {
              static_cast<TWorkflow &>(workflow).SetReferenceStar(given.SeriesBesides({ "dark", "flat" }));
            }),
    SeriesParameter("dark", "Dark frames, which are averaged.").Sets(ITK_OPTICS_INPUT(TWorkflow, Dark)),
    SeriesParameter("flat", "Flat frames as recorded, which are averaged; or a gain table.")
      .Sets(ITK_OPTICS_INPUT(TWorkflow, Flat)),
    Parameter("flat-without-dark", Kind::Switch, "The flat has had its dark taken off already.")
      .Negated()
      .Sets(ITK_OPTICS_SETTING(TWorkflow, FlatIncludesDark))
      .UsedIf(With("flat"))
      .UsedIf(With("dark")),
  };
}
} // namespace itk::optics::cli

#endif
