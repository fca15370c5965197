// SPDX-License-Identifier: Apache-2.0
// The simulations whose truth the measurements are to find.
#include "Options/MeasurementTables.h"
#include "Options/SharedRows.h"
#include "itkDishSimulation.h"

namespace itk::optics::cli
{
namespace
{
Parameter
FramesParameter()
{
  return Parameter("frames", Kind::Integer, "Makes a time series.").Within(1, 1e6).Default("1");
}

Parameter
PathNoiseParameter(const std::string & usual)
{
  return Parameter("noise", Kind::Length, "The standard deviation of the path. Default: " + usual + '.')
    .In("nm")
    .Within(0, 1e4);
}
} // namespace

Table
SimulateDishTable()
{
  using Dish = DishSimulation;
  const Parameters parameters{
    OutputParameter("Optical path, in nm."),
    TableParameter("truth", "Also writes the true cells, as `cells` would."),
    Parameter("labels", Kind::OutputFile, "Also writes each pixel's true track.").Writes("Labels"),
    SizeParameter("In pixels.", 32, 16384, "1024").Sets(ITK_OPTICS_SETTING(Dish, Size)),
    PitchParameter("The pixel pitch at the sample, or its x and y. Default: 0.5um."),
    Parameter("coverage", Kind::Number, "The share of the dish that cells cover in the last frame.")
      .Within(0, 0.8)
      .Default("0.3")
      .Sets(ITK_OPTICS_SETTING(Dish, Coverage)),
    Parameter("radius", Kind::Length, "Of an average cell. Default: 8um.")
      .In("um")
      .Within(0.1, 1000)
      .Sets(ITK_OPTICS_SETTING(Dish, CellRadius)),
    FramesParameter().Sets(ITK_OPTICS_SETTING(Dish, NumberOfFrames)),
    FrameIntervalParameter("Default: 10min.").Sets(ITK_OPTICS_SETTING(Dish, FrameInterval)),
    Parameter("drift", Kind::Length, "Of the whole dish, from frame to frame.")
      .In("um")
      .Within(-1e4, 1e4)
      .Values(2, 2, "um,um")
      .Sets(ITK_OPTICS_SETTING(Dish, Drift)),
    PathNoiseParameter("3nm").Sets(ITK_OPTICS_SETTING(Dish, Noise)),
    SeedParameter("Of the cells and the noise.").Sets(ITK_OPTICS_SETTING(Dish, Seed)),
  };
  return {
    "simulate dish", "Makes the optical path through cells that crawl, grow and divide.", parameters, Dish::New
  };
}
} // namespace itk::optics::cli
