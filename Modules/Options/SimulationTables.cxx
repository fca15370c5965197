// SPDX-License-Identifier: Apache-2.0
#include "Options/CorrectionRows.h"
#include "itkBurstSimulation.h"
#include "itkHologramSimulation.h"
#include "itkQuadratureSimulation.h"
#include "itkSceneSimulation.h"

namespace itk::optics::cli
{
Table
SimulateHologramTable()
{
  using Simulation = HologramSimulation;
  const Parameters parameters{
    OutputParameter("A .png gets 8 bits; .nrrd, .mha, .nii and .tif get the numbers."),
    WavelengthParameter().Required().Sets(ITK_OPTICS_SETTING(Simulation, Wavelength)),
    PitchParameter("The sensor's pixel pitch, or its x and y.").Required(),
    DistanceParameter("How far in front of the sensor the object stands.")
      .Required()
      .Sets(ITK_OPTICS_SETTING(Simulation, ObjectDistance)),
    IndexParameter().Default("1").Sets(ITK_OPTICS_SETTING(Simulation, RefractiveIndex)),
    SizeParameter("The sensor's size in pixels.", 16, 1 << 20, "1024").Sets(ITK_OPTICS_SETTING(Simulation, Size)),
    Parameter("object", Kind::Choice, "A bar target or clear cells, both in line, or a diffuse die off the axis.")
      .OneOf(NamesOf(HolographyEnums::ObjectType::Speckle))
      .Default("amplitude")
      .Sets(ITK_OPTICS_SETTING(Simulation, ObjectType)),
    Parameter("phase", Kind::Number, "The phase of the thickest cell, in radians.")
      .Within(-100, 100)
      .Default("1")
      .Sets(ITK_OPTICS_SETTING(Simulation, PeakPhase))
      .UsedIf(With("object", { "phase" })),
    Parameter("output", Kind::Choice, "What the camera records, or the object's wave at the sensor.")
      .OneOf<Quantity>({ { "intensity", Quantity::Intensity }, { "field", Quantity::Field } })
      .Default("intensity")
      .Sets(ITK_OPTICS_SETTING(Simulation, Quantity)),
    Parameter("sideband", Kind::Number, "Adds a tilted reference wave, which puts the object's wave at these FFT bins.")
      .Values(2, 2, "X,Y")
      .Within(-1e6, 1e6)
      .Sets(ITK_OPTICS_SETTING(Simulation, Sideband))
      .Needs(With("output", { "intensity" })),
    Parameter("photons", Kind::Number, "Adds shot noise, for this mean count in a pixel.")
      .Within(1e-3, 1e9)
      .Sets(ITK_OPTICS_SETTING(Simulation, PhotonsPerPixel))
      .Needs(With("output", { "intensity" })),
    Parameter("frames", Kind::Integer, "Makes a series, in which the object goes once round a small circle.")
      .Within(1, 1e6)
      .Sets(ITK_OPTICS_SETTING(Simulation, NumberOfFrames)),
    SeedParameter("Of the noise and of the die's roughness.")
      .Sets(ITK_OPTICS_SETTING(Simulation, Seed))
      .UsedIf({ "applies only with --photons or --object speckle",
                [](const Mode & mode) {
                  return mode.arguments.Has("photons") || mode.arguments.Is("object", { "speckle" });
                } }),
    Parameter("truth", Kind::OutputFile, "Also writes the object's complex field.").Writes("TrueField"),
  };
  return { "simulate hologram", "Makes the hologram of a known object.", parameters, Simulation::New };
}

Table
SimulateQuadratureTable()
{
  using Simulation = QuadratureSimulation;
  const Parameters parameters{
    Parameter("FOLDER",
              Kind::OutputFolder,
              "Gets mixed0.nrrd to mixed3.nrrd, and likewise signal, reference, dark and target; the true phase.nrrd; "
              "and the true cameras.tfm."),
    WavelengthParameter().Default("632.8").Sets(ITK_OPTICS_SETTING(Simulation, Wavelength)),
    PitchParameter("The pixel pitch at the sample, which with --size sets the embryo's size and so its phase.")
      .Values(1, 1, "um")
      .Default("0.25"),
    SizeParameter("The cameras' size in pixels.", 32, 16384, "640,480").Sets(ITK_OPTICS_SETTING(Simulation, Size)),
    Parameter("misalignment",
              Kind::Number,
              "The most that cameras 1 to 3 are shifted, in pixels; they are turned and stretched by as much.")
      .Within(0, 1000)
      .Default("3")
      .Sets(ITK_OPTICS_SETTING(Simulation, Misalignment)),
    Parameter("photons", Kind::Number, "The reference beam's count in a pixel.")
      .Within(1e-3, 1e9)
      .Default("1000")
      .Sets(ITK_OPTICS_SETTING(Simulation, PhotonsPerPixel)),
    Parameter("no-noise", Kind::Switch, "Leaves out shot noise and read noise.")
      .Negated()
      .Sets(ITK_OPTICS_SETTING(Simulation, Noise)),
    SeedParameter("Of the noise and the misalignment.")
      .Sets(ITK_OPTICS_SETTING(Simulation, Seed))
      .UsedIf({ "applies only to noise or misalignment",
                [](const Mode & mode) {
                  return !mode.arguments.Has("no-noise") || mode.arguments.Number("misalignment") > 0;
                } }),
  };
  return { "simulate quadrature",
           "Makes the frames of an embryo through four misaligned, noisy cameras.",
           parameters,
           Simulation::New };
}

Table
SimulateSceneTable()
{
  using Simulation = SceneSimulation;
  const Parameters parameters{
    OutputParameter("A .png gets a picture; .mat, .nrrd, .mha, .nii, .fits and .tif get photons/(s sr nm m^2)."),
    Parameter("object", Kind::Choice, "The chart has the 24 patches of a ColorChecker.")
      .OneOf(NamesOf(SimulationEnums::Pattern::Edge))
      .Default("chart")
      .Sets(ITK_OPTICS_SETTING(Simulation, Pattern)),
    SizeParameter("In pixels.", 1, 20000, "384,256").Sets(ITK_OPTICS_SETTING(Simulation, Size)),
    WavelengthsParameter("The bands.").Default("400:10:700").Sets(ITK_OPTICS_SETTING(Simulation, Wavelengths)),
    Parameter("illuminant", Kind::Choice, "The light.")
      .OneOf(NamesOf(SimulationEnums::Illuminant::EqualPhotons))
      .Default("d65")
      .Sets(ITK_OPTICS_SETTING(Simulation, Illuminant)),
    MeanLuminanceParameter("In cd/m^2.").Default("100").Sets(ITK_OPTICS_SETTING(Simulation, MeanLuminance)),
    Parameter("step", Kind::Integer, "Between the points, in pixels; one is at (W / 2, H / 2).")
      .Within(1, 20000)
      .Default("32")
      .Sets(ITK_OPTICS_SETTING(Simulation, PointSpacing))
      .UsedIf(With("object", { "points" })),
    Parameter("slant", Kind::Degrees, "Of the edge, clockwise from upright.")
      .In("deg")
      .Within(-45, 45)
      .Default("5")
      .Sets(ITK_OPTICS_SETTING(Simulation, Slant))
      .UsedIf(With("object", { "edge" })),
    FieldOfViewParameter("The full horizontal angle, to be stored with it.")
      .Sets(ITK_OPTICS_SETTING(Simulation, FieldOfView)),
    SceneDistanceParameter("The distance, to be stored with it.").Sets(ITK_OPTICS_SETTING(Simulation, SceneDistance)),
    ExposureParameter(),
  };
  return { "simulate scene",
           "Makes a spectral scene: a colour chart, a grid of points or a slanted edge.",
           parameters,
           Simulation::New };
}

Table
SimulateBurstTable()
{
  using Simulation = BurstSimulation;
  const Condition  withoutImage{ "is not used with --image",
                                 [](const Mode & mode) { return !mode.arguments.Has("image"); } };
  const Parameters own{
    Parameter(
      "object",
      Kind::Choice,
      "The double's companion is half as bright, at (+6, +3) pixels. The umbra has a fifth of the quiet Sun's light.")
      .OneOf(NamesOf(SimulationEnums::Sky::Sunspot))
      .Default("granulation")
      .Sets(ITK_OPTICS_SETTING(Simulation, Sky))
      .UsedIf(withoutImage),
    SizeParameter("Of that object, in pixels.", 16, 8192, "384")
      .Sets(ITK_OPTICS_SETTING(Simulation, Size))
      .UsedIf(withoutImage),
    Parameter("image", Kind::InputFile, "An object of your own, in place of those two.")
      .Sets(ITK_OPTICS_INPUT(Simulation, Input)),
    Parameter("frames", Kind::Integer, "How many.")
      .Within(1, 100000)
      .Default("100")
      .Sets(ITK_OPTICS_SETTING(Simulation, NumberOfFrames)),
    Parameter("photons", Kind::Number, "The mean count of a pixel; 0 for no noise.")
      .Within(0, 1e9)
      .Default("20000")
      .Sets(ITK_OPTICS_SETTING(Simulation, PhotonsPerPixel)),
    Parameter("seeing-gradient", Kind::Number, "r0 at the right edge over that at the left.")
      .Within(0.1, 10)
      .Default("1")
      .Sets(ITK_OPTICS_SETTING(Simulation, SeeingGradient)),
    Parameter("isoplanatic-radius", Kind::Number, "In pixels. Default: one wavefront for the whole field.")
      .Within(8, 1e6)
      .Sets(ITK_OPTICS_SETTING(Simulation, IsoplanaticRadius)),
    SeedParameter("Of the turbulence and the noise.").Sets(ITK_OPTICS_SETTING(Simulation, Seed)),
    Parameter("truth", Kind::OutputFile, "Writes the perfect telescope's image.").Writes("Truth"),
  };
  return { "simulate burst",
           "Makes short exposures of an object through the atmosphere.",
           Parameters{ OutputParameter("A cube of floats: .fits, .nrrd, .mha, .nii or .tif.") } +
             TelescopeParameters() + CorrectionParameters<Simulation>("none.", "0.8.", "the middle.") + own,
           Simulation::New };
}
} // namespace itk::optics::cli
