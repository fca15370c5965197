// SPDX-License-Identifier: Apache-2.0
#include "Options/BurstRows.h"
#include "Options/MeasurementTables.h"
#include "itkDoubleStarSimulation.h"
#include "itkDoubleStarWorkflow.h"

#include "Core/detail/SeriesEngine.h"

namespace itk::optics::cli
{
Table
DoubleStarTable()
{
  using Pair = DoubleStarWorkflow;
  const Parameters files{
    BurstParameter(),
    TableParameter("OUT", "A .csv that gets the measurement as a row. It may be left out.").Optional(),
  };
  Parameters optics = ApertureParameters<Pair>();
  for (Parameter & parameter : optics)
  {
    if (parameter.name == "scale")
    {
      parameter.uses.clear();
      parameter.help += " Default: that of the header's world coordinates.";
    }
  }
  const Parameters sky{
    Parameter("north",
              Kind::Degrees,
              "Where north is, counterclockwise from up as the frames are shown. Default: the header's.")
      .In("deg")
      .Within(-360, 360)
      .Sets(ITK_OPTICS_SETTING(Pair, North)),
    Parameter("east",
              Kind::Choice,
              "Where east is once north is turned up: left on the sky, right if mirrored. Default: the header's.")
      .OneOf({ "left", "right" })
      .Sets(ITK_OPTICS_SETTING(Pair, Mirrored)),
    Parameter("epoch", Kind::Number, "As a Julian year. Default: the file's time.")
      .Within(1970, 2200)
      .Sets(ITK_OPTICS_SETTING(Pair, Epoch)),
  };
  const Parameters others{
    Parameter("keep-spikes", Kind::Switch, "Mends no hot pixels and no bad lines.")
      .Negated()
      .Sets(ITK_OPTICS_SETTING(Pair, RemoveSpikes)),
    Parameter(
      PictureOption, Kind::OutputFile, "Also writes a .png of the power spectrum, its fit and the autocorrelation."),
    Parameter("autocorrelation", Kind::OutputFile, "Also writes the autocorrelation, without its central peak.")
      .Writes(SeriesEngine::Result),
  };
  return { "double-star",
           "Measures the separation, position angle and magnitude difference of a double star.",
           files + optics + sky +
             BurstCalibrationParameters<Pair>("A burst of a single star through the same optics.") + others,
           Pair::New,
           "BURST" };
}

Table
SimulateDoubleStarTable()
{
  using Pair = DoubleStarSimulation;
  const Parameters own{
    Parameter("separation", Kind::Number, "In pixels; 0 for a single star.")
      .Within(0, 8192)
      .Default("8")
      .Sets(ITK_OPTICS_SETTING(Pair, Separation)),
    Parameter("position-angle", Kind::Degrees, "Of the fainter star, from north through east.")
      .In("deg")
      .Within(-360, 360)
      .Default("0")
      .Sets(ITK_OPTICS_SETTING(Pair, PositionAngle)),
    Parameter("magnitude-difference", Kind::Number, "By how much it is fainter.")
      .Within(0, 30)
      .Default("1")
      .Sets(ITK_OPTICS_SETTING(Pair, MagnitudeDifference)),
    Parameter("photons-per-frame", Kind::Number, "Of both stars together.")
      .Within(1, 1e11)
      .Default("20000")
      .Sets(ITK_OPTICS_SETTING(Pair, PhotonsPerFrame)),
    SizeParameter("In pixels.", 32, 8192, "128").Sets(ITK_OPTICS_SETTING(Pair, Size)),
    Parameter("frames", Kind::Integer, "How many.")
      .Within(1, 100000)
      .Default("1000")
      .Sets(ITK_OPTICS_SETTING(Pair, NumberOfFrames)),
    SeedParameter("Of the turbulence and the photons.").Sets(ITK_OPTICS_SETTING(Pair, Seed)),
  };
  return { "simulate double-star",
           "Makes short exposures of a known pair of stars.",
           Parameters{ OutputParameter("A cube of photon counts. A .fits or .nrrd keeps where north is.") } +
             TelescopeParameters() + own,
           Pair::New };
}
} // namespace itk::optics::cli
