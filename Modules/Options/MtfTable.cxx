// SPDX-License-Identifier: Apache-2.0
#include "Options/LensRows.h"
#include "Options/MeasurementTables.h"
#include "itkMtfWorkflow.h"

namespace itk::optics::cli
{
Table
MtfTable()
{
  using Mtf = MtfWorkflow;
  const Condition focuses{ "counts only with --focus-distance",
                           [](const Mode & mode) { return mode.arguments.Has("focus-distance"); } };
  const Condition hasPixels{ "counts only with a sensor's pitch", [](const Mode & mode) {
                              return mode.arguments.Has("sensor-pitch") || mode.arguments.Has("sensor");
                            } };
  const Parameters own{
    FNumberParameter(),
    FocusDistanceParameter("What the lens is focused on; may be inf. It needs the next two."),
    SceneDistanceParameter("Of the point; may be inf.").Sets(ITK_OPTICS_SETTING(Mtf, SceneDistance)).UsedIf(focuses),
    FocalLengthParameter("Of the thin lens.").UsedIf(focuses),
    WavelengthsParameter("A curve for each. Default: those of the lens's or the PSF's file, or else 550.")
      .Sets(ITK_OPTICS_SETTING(Mtf, Wavelengths)),
    Parameter("weights", Kind::Number, "One for each wavelength. They add a curve of the mixed light.")
      .Within(0, 1e30)
      .Values(1, 100000, "N,...")
      .Sets(ITK_OPTICS_SETTING(Mtf, Weights)),
    Parameter(
      "field-heights", Kind::Length, "Ideal heights in the image. Default: those of the lens's PSFs, or the axis.")
      .In("mm")
      .Within(0, 1e4)
      .Values(1, 100000, "mm:mm:mm|mm,...")
      .OrRange()
      .Sets(ITK_OPTICS_SETTING(Mtf, FieldHeights))
      .UsedIf(ForModels("changes nothing: only a ray-trace lens varies over the field", { "raytrace" })),
    Parameter("encircled-radius", Kind::Length, "Of the circle whose light is given. Default: the Airy disc's.")
      .In("um")
      .Within(1e-3, 1e5)
      .Sets(ITK_OPTICS_SETTING(Mtf, EncircledRadius)),
  };
  Parameters ofPrediction = BlurParameters() + own + PupilParameters() + LensReadingParameters();
  for (Parameter & parameter : ofPrediction)
  {
    parameter.uses.insert(parameter.uses.begin(),
                          { "is not used with --edge", [](const Mode & mode) { return !mode.arguments.Has("edge"); } });
  }
  Parameters pixels = PixelParameters("Multiplies the MTF by that of such pixels.");
  pixels.back().UsedIf(hasPixels);
  const Parameters ofEdge{
    Parameter("edge", Kind::InputFile, "The image of a slanted edge, which is measured in place of a prediction.")
      .Sets("Input", [](OpticsSeriesFilter & workflow, const Given & given) { workflow.SetInput(given.Series(true)); }),
    Parameter("roi", Kind::Integer, "The part of it that has the edge: corner and size.")
      .Values(4, 4, "X,Y,W,H")
      .Within(-1e9, 1e9)
      .Sets(ITK_OPTICS_SETTING(Mtf, EdgeRegion))
      .Needs(With("edge")),
    PitchParameter("Of its pixels. Default: its file's.")
      .Needs({ "is that of --edge; a prediction takes --sensor-pitch", With("edge").holds }),
    Parameter(
      "encoding", Kind::Choice, "Of its values. Default: srgb for 8 bits or colours in integers, and else linear.")
      .OneOf({ "linear", "srgb" })
      .Sets(ITK_OPTICS_SETTING(Mtf, EdgeInSRGB))
      .Needs(With("edge")),
  };
  const Parameters ofResults{
    Parameter(
      "frequencies", Kind::Number, "In cycles/mm. Default: round steps to the cut-off, or to a cycle per pixel.")
      .Within(0, 1e6)
      .Values(1, 100000, "N:N:N|N,...")
      .OrRange()
      .Sets(ITK_OPTICS_SETTING(Mtf, Frequencies)),
    Parameter("plot", Kind::OutputFile, "A .png of the curves."),
    Parameter("save-psf", Kind::OutputFile, "The PSF of each curve, as a stack.")
      .Writes(Mtf::PSFOutputName)
      .Sets("MakePSF", [](OpticsSeriesFilter & workflow, const Given &) { static_cast<Mtf &>(workflow).MakePSFOn(); }),
    SweepParameter(),
  };
  return { "mtf",
           "Predicts a lens's MTF, Strehl ratio and encircled energy, or measures a slanted edge.",
           Parameters{ TableParameter("TABLE", "A .csv with a row for each curve and frequency.") } + ofPrediction +
             pixels + ofEdge + ofResults,
           Mtf::New };
}
} // namespace itk::optics::cli
