// SPDX-License-Identifier: Apache-2.0
// The simulations whose truth the measurements are to find.
#include "Options/MeasurementTables.h"
#include "Options/SharedRows.h"
#include "itkDishSimulation.h"
#include "itkEchoSimulation.h"
#include "itkEmbryoSimulation.h"
#include "itkParticleSimulation.h"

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

Table
SimulateEmbryoTable()
{
  using Embryo = EmbryoSimulation;
  const Parameters parameters{
    OutputParameter("Optical path, in nm."),
    TableParameter("truth", "Also writes the true cells."),
    Parameter("dic", Kind::OutputFile, "Also writes a DIC image of it.").Writes("DIC"),
    Parameter("cells", Kind::Integer, "How many it has.")
      .Within(1, 64)
      .Default("8")
      .Sets(ITK_OPTICS_SETTING(Embryo, NumberOfCells)),
    SizeParameter("In pixels.", 32, 4096, "256").Sets(ITK_OPTICS_SETTING(Embryo, Size)),
    PitchParameter("The pixel pitch at the sample, or its x and y. Default: so that the shorter side is 128um."),
    PathNoiseParameter("10nm").Sets(ITK_OPTICS_SETTING(Embryo, Noise)),
    Parameter(
      "texture", Kind::Number, "The scatter of the index within a cell, as a share of its step over the medium.")
      .Within(0, 1)
      .Default("0.1")
      .Sets(ITK_OPTICS_SETTING(Embryo, Texture)),
    Parameter("flattening", Kind::Number, "From spheres that hardly touch to dented ellipsoids that fill the shell.")
      .Within(0, 1)
      .Default("0.5")
      .Sets(ITK_OPTICS_SETTING(Embryo, Flattening)),
    Parameter("no-polar-body", Kind::Switch, "Leaves it out.").Negated().Sets(ITK_OPTICS_SETTING(Embryo, PolarBody)),
    SeedParameter("Of the embryo and the noise.").Sets(ITK_OPTICS_SETTING(Embryo, Seed)),
  };
  return { "simulate embryo", "Makes the optical path through an embryo with known cells.", parameters, Embryo::New };
}

Table
SimulateParticlesTable()
{
  using Flow = ParticleSimulation;
  const Parameters parameters{
    OutputParameter("Photons."),
    TableParameter("truth", "Also writes the true particles, as `particles` would."),
    WavelengthParameter().Required().Sets(ITK_OPTICS_SETTING(Flow, Wavelength)),
    PitchParameter("The sensor's pixel pitch.").Values(1, 1, "um").Required(),
    DepthsParameter("").Required().Sets(ITK_OPTICS_SETTING(Flow, DepthRange)),
    IndexParameter().Default("1").Sets(ITK_OPTICS_SETTING(Flow, RefractiveIndex)),
    SizeParameter("The sensor's size in pixels.", 32, 16384, "1024").Sets(ITK_OPTICS_SETTING(Flow, Size)),
    Parameter("count", Kind::Integer, "Of particles.")
      .Within(0, 1e5)
      .Default("200")
      .Sets(ITK_OPTICS_SETTING(Flow, NumberOfParticles)),
    Parameter("diameter", Kind::Length, "Or the least and the greatest. Default: 4 to 10 pixels.")
      .In("um")
      .Within(1e-3, 1e5)
      .Values(1, 2, "um[,um]")
      .Sets(ITK_OPTICS_SETTING(Flow, Diameters)),
    Parameter("photons", Kind::Number, "In a pixel.")
      .Within(1e-3, 1e9)
      .Default("1000")
      .Sets(ITK_OPTICS_SETTING(Flow, PhotonsPerPixel)),
    FramesParameter().Sets(ITK_OPTICS_SETTING(Flow, NumberOfFrames)),
    FrameIntervalParameter("Default: 10ms.").Sets(ITK_OPTICS_SETTING(Flow, FrameInterval)),
    SeedParameter("Of the particles and the noise.").Sets(ITK_OPTICS_SETTING(Flow, Seed)),
  };
  return { "simulate particles", "Makes in-line holograms of particles in a flow.", parameters, Flow::New };
}

Table
SimulateEchoesTable()
{
  using Head = EchoSimulation;
  const Parameters parameters{
    OutputParameter("Wrapped phase, with a volume for each echo."),
    Parameter("magnitude", Kind::OutputFile, "Also writes their magnitude.").Writes("Magnitude"),
    Parameter("truth", Kind::OutputFile, "Also writes the true field, in hertz.").Writes("Truth"),
    EchoTimesParameter("Of the echoes.").Required().Sets(ITK_OPTICS_SETTING(Head, EchoTimes)),
    SizeParameter("In the plane.", 8, 2048, "96").Sets(ITK_OPTICS_SETTING(Head, Size)),
    Parameter("slices", Kind::Integer, "Across it.")
      .Within(1, 2048)
      .Default("64")
      .Sets(ITK_OPTICS_SETTING(Head, NumberOfSlices)),
    Parameter("tesla", Kind::Number, "The magnet's field.")
      .Within(0.01, 30)
      .Default("3")
      .Sets(ITK_OPTICS_SETTING(Head, FieldStrength)),
    Parameter("snr", Kind::Number, "Signal over noise, at zero time.")
      .Within(0.1, 1e9)
      .Default("50")
      .Sets(ITK_OPTICS_SETTING(Head, SignalToNoise)),
    Parameter(
      "bipolar", Kind::Number, "What the readout adds to every other echo at the side of the volume, in radians.")
      .Within(-10, 10)
      .Sets(ITK_OPTICS_SETTING(Head, OddEchoOffset)),
    SeedParameter("Of the noise.").Sets(ITK_OPTICS_SETTING(Head, Seed)),
  };
  return { "simulate echoes", "Makes the gradient echoes of a head with a known field.", parameters, Head::New };
}
} // namespace itk::optics::cli
