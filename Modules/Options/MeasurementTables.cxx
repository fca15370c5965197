// SPDX-License-Identifier: Apache-2.0
#include "Options/MeasurementTables.h"

#include "Core/detail/SeriesEngine.h"
#include "Options/SharedRows.h"
#include "itkCellWorkflow.h"
#include "itkEmbryoWorkflow.h"
#include "itkFieldMapWorkflow.h"
#include "itkParticleWorkflow.h"

#include <set>

namespace itk::optics::cli
{
namespace
{
constexpr const char * TableOutput = "Table";

Parameter
PictureParameter(const std::string & shows)
{
  return { PictureOption, Kind::OutputFile, "Also writes a .png of " + shows };
}

Parameters
PathParameters()
{
  const auto setUnit = [](OpticsSeriesFilter & workflow, const Given & given) {
    static_cast<PathWorkflowBase &>(workflow).SetUnit(given.Texts()[0]);
  };
  return {
    PitchParameter("The pixel pitch at the sample, or its x and y. Required unless the file states it."),
    Parameter("unit", Kind::Choice, "Of the input's values. Required unless the file states it.")
      .OneOf({ "nm", "um", "mm", "m", "rad" })
      .Sets("Unit", setUnit),
    WavelengthParameter(" Required for radians.").Sets(ITK_OPTICS_SETTING(PathWorkflowBase, Wavelength)),
    Parameter("negate", Kind::Switch, "For an input in which objects lie below their background.")
      .Sets(ITK_OPTICS_SETTING(PathWorkflowBase, Negate)),
  };
}

/** Those of `hologram` that lead to an optical path, bound to the reconstruction of a CellWorkflow. */
Parameters
ReconstructionRows()
{
  const std::set<std::string> offered{ "offaxis",       "phase-shift",     "background",      "dark",
                                       "magnification", "sideband",        "sideband-radius", "sampling",
                                       "steps",         "set-size",        "distance",        "autofocus",
                                       "index",         "source-distance", "twin-removal",    "mask",
                                       "fit-background" };
  const Condition hasHolograms{ "applies only to holograms: give --offaxis, --phase-shift or --distance too",
                                [](const Mode & mode) {
                                  const Arguments & given = mode.arguments;
                                  return IsOffAxis(given) || IsPhaseShifted(given) || given.Has("distance") ||
                                         given.Has("autofocus");
                                } };
  Parameters rows;
  for (Parameter row : HologramTable().parameters)
  {
    if (offered.count(row.name) > 0)
    {
      row.needs = { hasHolograms };
      row.uses.clear();
      row.help = "For holograms. " + row.help;
      row.apply = [apply = row.apply](OpticsSeriesFilter & workflow, const Given & given) {
        auto & cells = static_cast<CellWorkflow &>(workflow);
        if (!cells.GetReconstruction())
        {
          cells.SetReconstruction(HologramWorkflow::New());
        }
        apply(*cells.GetModifiableReconstruction(), given);
      };
      rows.push_back(row);
    }
  }
  return rows;
}
} // namespace

Parameter
TableParameter(const std::string & name, const std::string & help)
{
  return Parameter(name, Kind::OutputFile, help).NotAnImage().Writes(TableOutput);
}

bool
IsTableParameter(const Parameter & parameter)
{
  return parameter.output == TableOutput;
}

Table
CellsTable()
{
  using Cells = CellWorkflow;
  const Condition  searches{ "applies only to cells that are found",
                             [](const Mode & mode) { return !mode.arguments.Has("own-labels"); } };
  const Parameters own{
    InputParameter("Optical path or unwrapped phase, or holograms: an image, or a time series."),
    TableParameter("OUT", "A .csv that gets a row for each cell and frame."),
    Parameter("labels",
              Kind::OutputFile,
              "Also writes each pixel's track. If this is an image that something else has made, it is read as "
              "--own-labels.")
      .Writes(SeriesEngine::Result),
    SeriesParameter("own-labels", "The cells to measure: labels or a mask, for all frames or for each.")
      .Sets(ITK_OPTICS_INPUT(Cells, Labels)),
    PictureParameter("the last frame, with its cells and their tracks."),
    FrameIntervalParameter("Default: the file's.").Sets(ITK_OPTICS_SETTING(Cells, FrameInterval)),
    Parameter("increment", Kind::Number, "The refraction increment, in um^3/pg or ml/g.")
      .Within(0.01, 1)
      .Default("0.18")
      .Sets(ITK_OPTICS_SETTING(Cells, RefractionIncrement)),
    Parameter("min-mass", Kind::Number, "In pg: what has less is debris. Default: 4 % of a usual cell, and 5 at most.")
      .Within(1e-6, 1e9)
      .Sets(ITK_OPTICS_SETTING(Cells, MinimumMass))
      .UsedIf(searches),
    Parameter("keep-zero", Kind::Switch, "Takes the input's zero for the dish, in place of a background that is found.")
      .Sets(ITK_OPTICS_SETTING(Cells, KeepZero)),
  };
  Parameters path = PathParameters();
  path.front().help += " For holograms it is the sensor's.";
  return { "cells", "Finds, weighs and tracks cells.", own + path + ReconstructionRows(), Cells::New, "IN" };
}

Table
EmbryoTable()
{
  const Parameters own{
    InputParameter("Optical path or unwrapped phase of one whole embryo: an image, or a time series."),
    TableParameter("OUT", "A .csv that gets a row for each cell and polar body."),
    SeriesParameter("dic", "A DIC image on the same grid, whose outlines guide the search.")
      .Sets(ITK_OPTICS_INPUT(EmbryoWorkflow, DIC)),
    Parameter("model", Kind::OutputFile, "Also writes the path of the fitted cells and shell, in nm.")
      .Writes(SeriesEngine::Result),
    Parameter("residual", Kind::OutputFile, "Also writes what they leave unexplained, in nm.").Writes("Residual"),
    PictureParameter("the last frame with its cells, beside that residual."),
  };
  return { "embryo", "Counts the cells of an embryo.", own + PathParameters(), EmbryoWorkflow::New, "IN" };
}

Table
ParticlesTable()
{
  using Particles = ParticleWorkflow;
  const Parameters parameters{
    InputParameter("An in-line hologram, or a time series."),
    TableParameter("OUT", "A .csv that gets a row for each particle and frame."),
    WavelengthParameter().Required().Sets(ITK_OPTICS_SETTING(Particles, Wavelength)),
    PitchParameter("The sensor's pixel pitch. Required unless the file states it."),
    Parameter("magnification", Kind::Number, "Of the microscope; depths and results are in the object's space.")
      .Within(1e-3, 1e7)
      .Default("1")
      .Sets(ITK_OPTICS_SETTING(Particles, Magnification)),
    IndexParameter().Default("1").Sets(ITK_OPTICS_SETTING(Particles, RefractiveIndex)),
    DepthsParameter(" Default: up to where the finest rings are twice as wide as the frame.")
      .Sets(ITK_OPTICS_SETTING(Particles, DepthRange)),
    SeriesParameter("background",
                    "Frames without the particles, or many in which they move; a hologram is divided by their mean.")
      .Sets(ITK_OPTICS_INPUT(Particles, Background)),
    SeriesParameter("dark", "Frames without light; their mean is taken off all others.")
      .Sets(ITK_OPTICS_INPUT(Particles, Dark)),
    FrameIntervalParameter("Default: the file's.").Sets(ITK_OPTICS_SETTING(Particles, FrameInterval)),
    Parameter("residual", Kind::OutputFile, "Also writes what the particles leave unexplained.")
      .Writes(SeriesEngine::Result),
    PictureParameter("the last frame with its particles and their tracks, beside that residual."),
  };
  return {
    "particles", "Finds, sizes and tracks the particles in in-line holograms.", parameters, Particles::New, "IN"
  };
}

Table
FieldMapTable()
{
  using FieldMap = FieldMapWorkflow;
  const Parameters parameters{
    InputParameter("Phase: a phase difference, or echoes in one file, in a file each, or in a DICOM folder."),
    OutputParameter("Hertz. A .nii or .nii.gz gets a BIDS sidecar."),
    SeriesParameter("magnitude", "Of each echo, or of the first alone.")
      .Required()
      .Sets(ITK_OPTICS_INPUT(FieldMap, Magnitude)),
    EchoTimesParameter("One for each volume, or the two of a phase difference. Default: from BIDS sidecars or DICOM.")
      .Sets(ITK_OPTICS_SETTING(FieldMap, EchoTimes)),
    Parameter(
      "range", Kind::Number, "The values of -pi and pi. Default: the scanner's scale that they fill, or radians.")
      .Values(2, 2, "MIN,MAX")
      .Sets(ITK_OPTICS_SETTING(FieldMap, InputRange)),
    Parameter("mask", Kind::InputFile, "Zero where a voxel is to be left out. Default: where the magnitude is noise.")
      .Sets(ITK_OPTICS_INPUT(FieldMap, Mask)),
    Parameter("save-mask", Kind::OutputFile, "Also writes the mask that was used.").Writes("Tissue"),
    Parameter("fill", Kind::Number, "What masked voxels get.")
      .OrNan()
      .Default("nan")
      .Sets(ITK_OPTICS_SETTING(FieldMap, FillValue)),
    PictureParameter("three planes through the map."),
  };
  // No batch, since each phase has a magnitude of its own.
  return { "fieldmap", "Makes a map of B0 from the phase of gradient echoes.", parameters, FieldMap::New };
}
} // namespace itk::optics::cli
