// SPDX-License-Identifier: Apache-2.0
#include "Commands/Commands.h"
#include "Options/LensRows.h"
#include "Options/MeasurementTables.h"
#include "itksys/SystemTools.hxx"

#include <filesystem>
#include <iomanip>

namespace itk::optics::cli
{
namespace
{
void
SayCamera(Invocation & invocation)
{
  const OpticsFindings &    found = invocation.findings;
  const std::vector<double> depths = found.GetNumbers("depth_range_mm");
  invocation.Say(
    Text(found.GetNumber("focal_length_mm"),
         " mm at f/",
         found.GetNumber("fnumber"),
         found.Has("distance_mm") ? Text(", scene at ", found.GetNumber("distance_mm"), " mm") : "",
         depths.empty() ? "" : Text(", scene from ", depths[0], " to ", depths[1], " mm"),
         found.Has("focus_distance_mm") ? Text(", focused at ", found.GetNumber("focus_distance_mm"), " mm") : "",
         found.Has("depth_layers") ? Text(", layers of depth: ", found.GetNumber("depth_layers")) : "",
         found.Has("fov_deg") ? Text(", ", found.GetNumber("fov_deg"), " degrees across") : "",
         ": pixels of ",
         std::setprecision(4),
         found.GetNumber("pitch_mm") / OpticsUnits::um,
         " um"));
  if (const std::vector<double> size = found.GetNumbers("sensor_size"); !size.empty())
  {
    invocation.Say(Text("sensor: ",
                        size[0],
                        " x ",
                        size[1],
                        " pixels, ",
                        std::setprecision(4),
                        1000 * found.GetNumber("exposure_time_s"),
                        " ms, gain ",
                        found.GetNumber("gain"),
                        ", black level ",
                        found.GetNumber("black_level"),
                        "; mean ",
                        found.GetNumber("mean_electrons"),
                        " electrons, ",
                        std::setprecision(3),
                        100 * found.GetNumber("saturated_fraction"),
                        " % saturated"));
  }
}

void
RunCamera(Invocation & invocation)
{
  if (!invocation.arguments.Has("sweep"))
  {
    invocation.Write(invocation.Configure());
    SayCamera(invocation);
    return;
  }
  const Arguments & arguments = invocation.arguments;
  if (const std::string output = arguments.Has("output") ? arguments.Word("output") : "";
      (output == "srgb" || output == "developed") && !WritesPicture(arguments))
  {
    throw UsageError("the pictures of a sweep make a sheet, so OUT must be a .png");
  }
  if (!arguments.Has("table"))
  {
    throw UsageError("a sweep in a batch needs --table");
  }
  RunMeasurementWith(invocation, "sheet");
  invocation.Say(Text("designs: ",
                      invocation.findings.GetNumber("designs"),
                      ", in ",
                      arguments.Word("table"),
                      " and ",
                      arguments.Word(arguments.Has("sheet") ? "sheet" : "OUT")));
}

/** A sweep's table and sheet are named after OUT, which may be either. Their endings keep them off other results. */
void
NameSweepOutputs(Arguments & arguments)
{
  if (!arguments.Has("sweep"))
  {
    return;
  }
  const std::filesystem::path out = arguments.Word("OUT");
  const auto                  beside = [&](const char * ending) {
    return std::vector<std::string>{
      (out.parent_path() / (out.extension() == ".gz" ? out.stem().stem() : out.stem())).string() + ending
    };
  };
  const bool isTable = itksys::SystemTools::LowerCase(out.extension()) == ".csv";
  if (!arguments.Has("table"))
  {
    arguments.SetFiles("table", isTable ? arguments.Texts("OUT") : beside("-designs.csv"));
  }
  if (isTable)
  {
    arguments.SetFiles("OUT", arguments.Has("sheet") ? arguments.Texts("sheet") : beside("-sheet.png"));
    arguments.SetFiles("sheet", {});
  }
  else if (!WritesPicture(arguments) && !arguments.Has("sheet"))
  {
    arguments.SetFiles("sheet", beside("-sheet.png"));
  }
}

void
RunMtf(Invocation & invocation)
{
  RunMeasurementWith(invocation, "plot");
  const OpticsFindings & found = invocation.findings;
  const std::size_t      curves = found.GetNumbers("curves/strehl").size();
  if (found.Has("slant_deg"))
  {
    invocation.Say(Text(found.GetText("edge"),
                        " edge, slanted by ",
                        std::setprecision(3),
                        found.GetNumber("slant_deg"),
                        " degrees; values taken as ",
                        found.GetText("encoding")));
  }
  if (!found.Has("curve_names/0"))
  {
    invocation.Say(Text("curves: ", curves, ", in ", invocation.arguments.Word("TABLE")));
    return;
  }
  for (std::size_t curve = 0; curve < curves; ++curve)
  {
    const auto shown = [&](const char * key, const char * before, const char * after, double unit = 1) {
      const double value = found.GetNumbers(Text("curves/", key))[curve] / unit;
      return std::isnan(value) ? "" : Text(before, std::setprecision(4), value, after);
    };
    const std::string figures = shown("mtf50_tangential_per_mm", ", MTF50 ", "/mm tangential") +
                                shown("mtf50_sagittal_per_mm", ", MTF50 ", "/mm sagittal") +
                                shown("mtf50_per_pixel", ", MTF50 ", "/pixel") + shown("strehl", ", Strehl ", "") +
                                shown("encircled_energy", ", encircled ", " %", 0.01) +
                                shown("ee80_radius_mm", ", 80 % within ", " um", OpticsUnits::um);
    invocation.Say(found.GetText(Text("curve_names/", curve)) + ':' +
                   (figures.empty() ? " no figures" : figures.substr(1)));
  }
}
} // namespace

std::vector<Command>
CameraCommands()
{
  Table camera = CameraTable();
  camera.parameters = camera.parameters + Parameters{
    SweepParameter(),
    TableParameter("table", "A .csv with a row for each design. Default: named after OUT.").Needs(With("sweep")),
    Parameter("sheet", Kind::OutputFile, "A .png of all designs. Default: OUT, or named after it.").Needs(With("sweep"))
  };
  return { { camera, RunCamera, true, nullptr, false, NameSweepOutputs }, { MtfTable(), RunMtf, true } };
}
} // namespace itk::optics::cli
