// SPDX-License-Identifier: Apache-2.0
#include "Options/LensRows.h"
#include "itkCameraWorkflow.h"
#include "itkOpticsSensorFile.h"

namespace itk::optics::cli
{
Parameters
PixelParameters(const std::string & ofPitch)
{
  return {
    Parameter("sensor", Kind::InputFile, "A sensor's description as JSON. Options take the place of what it says.")
      .NotAnImage()
      .Sets("Sensor",
            [](OpticsSeriesFilter & workflow, const Given & given) {
              const auto file = OpticsSensorFile::New();
              file->SetFileName(given.Texts()[0]);
              file->ApplyTo(static_cast<LensWorkflowBase *>(&workflow));
            }),
    Parameter("sensor-pitch", Kind::Length, ofPitch)
      .In("um")
      .Within(1e-2, 1e5)
      .Sets(ITK_OPTICS_SETTING(LensWorkflowBase, SensorPitch)),
    Parameter("fill-factor", Kind::Number, "The share of a pixel's area that is sensitive. Default: 1.")
      .Within(1e-4, 1)
      .Sets(ITK_OPTICS_SETTING(LensWorkflowBase, FillFactor)),
  };
}

Parameters
ReadOutParameters()
{
  return {
    Parameter("quantum-efficiency", Kind::Number, "Electrons per photon: one value, or one for each band. Default: 1.")
      .Within(0, 1)
      .Values(1, 100000, "N[,...]")
      .Sets("QuantumEfficiency",
            [](OpticsSeriesFilter & workflow, const Given & given) {
              static_cast<CameraWorkflow &>(workflow).SetQuantumEfficiency(given.Numbers());
              static_cast<CameraWorkflow &>(workflow).SetEfficiencyWavelengths({});
            }),
    Parameter("cfa", Kind::Choice, "The colour filters of the first two pixels in the first two rows. Default: none.")
      .OneOf(NamesOf(CameraEnums::ColourFilterArray::BGGR))
      .Sets(ITK_OPTICS_SETTING(CameraWorkflow, ColourFilterArray)),
    Parameter("exposure-time", Kind::Duration, "Default: what takes the brightest pixel to 90 % of saturation.")
      .In("s")
      .Within(1e-9, 1e7)
      .Sets(ITK_OPTICS_SETTING(CameraWorkflow, ExposureTime)),
    Parameter("read-noise", Kind::Number, "The temporal dark noise, in electrons. Default: 0.")
      .Within(0, 1e6)
      .Sets(ITK_OPTICS_SETTING(CameraWorkflow, ReadNoise)),
    Parameter("dark-current", Kind::Number, "In electrons a second. Default: 0.")
      .Within(0, 1e12)
      .Sets(ITK_OPTICS_SETTING(CameraWorkflow, DarkCurrent)),
    Parameter("full-well", Kind::Number, "In electrons. Default: no limit with --gain, and else 10000.")
      .Within(1, 1e10)
      .Sets(ITK_OPTICS_SETTING(CameraWorkflow, FullWell)),
    Parameter("gain", Kind::Number, "In counts per electron. Default: what takes the full well to the greatest count.")
      .Within(1e-9, 1e6)
      .Sets(ITK_OPTICS_SETTING(CameraWorkflow, Gain)),
    Parameter("bits", Kind::Integer, "Of a count. Default: 12.")
      .Within(1, 24)
      .Sets(ITK_OPTICS_SETTING(CameraWorkflow, Bits)),
    Parameter("black-level", Kind::Number, "The count of no electrons. Default: five read noises, rounded up.")
      .Within(0, 1 << 24)
      .Sets(ITK_OPTICS_SETTING(CameraWorkflow, BlackLevel)),
    Parameter("no-noise", Kind::Switch, "Gives each of the sensor's pixels its mean.")
      .Negated()
      .Sets(ITK_OPTICS_SETTING(CameraWorkflow, Noise)),
    SeedParameter("Of the sensor's noise. Default: 1.")
      .Default({})
      .Sets(ITK_OPTICS_SETTING(CameraWorkflow, Seed))
      .UsedIf({ "is not used with --no-noise", [](const Mode & mode) { return !mode.arguments.Has("no-noise"); } }),
  };
}
} // namespace itk::optics::cli
