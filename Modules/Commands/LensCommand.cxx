// SPDX-License-Identifier: Apache-2.0
#include "Commands/Commands.h"
#include "Commands/Terminal.h"
#include "IO/Optics/LensFile.h"
#include "Options/SharedRows.h"
#include "itkOpticsUnits.h"
#include "itksys/SystemTools.hxx"

#include <fstream>
#include <iomanip>

namespace itk::optics::cli
{
namespace
{
std::string
DescribeAxes(const LensTable & table)
{
  if (table.wavelengths.empty())
  {
    return "none";
  }
  return Text(table.heights.size(),
              " heights up to ",
              table.heights.back(),
              " mm, ",
              table.wavelengths.size(),
              " wavelengths from ",
              table.wavelengths.front() / OpticsUnits::nm,
              " to ",
              table.wavelengths.back() / OpticsUnits::nm,
              " nm");
}

/** Prints the table's last height, as change(value, ideal height) for each wavelength. */
void
ShowFullField(OpticsFindings &    report,
              const std::string & key,
              const LensTable &   table,
              double (*change)(double, double),
              const char * unit)
{
  if (table.values.empty())
  {
    return;
  }
  std::vector<double> row(table.values.end() - static_cast<std::ptrdiff_t>(table.wavelengths.size()),
                          table.values.end());
  std::cout << "  at full field:";
  for (double & value : row)
  {
    value = change(value, table.heights.back());
    std::cout << Text(' ', std::setprecision(4), value);
  }
  std::cout << unit << '\n';
  report.Set(key, row);
}

void
RunLens(Invocation & invocation)
{
  const Arguments & arguments = invocation.arguments;
  if (arguments.Has("OUT") &&
      itksys::SystemTools::LowerCase(std::filesystem::path(arguments.Word("OUT")).extension()) != ".json")
  {
    throw UsageError("cannot write " + arguments.Word("OUT") + ": the name of a lens must end in .json");
  }
  const MutedStderr           muted;
  const RayTraceLens::Pointer lens = ReadLens(arguments.Word("IN"), arguments, invocation.GetFiles());
  const LensData &            data = lens->GetData();
  invocation.findings.Set("focal_length_mm", data.focalLength);
  invocation.findings.Set("fnumber", data.workingFNumber);
  invocation.findings.Set("field_height_mm", lens->GetFieldHeight());
  std::cout << data.name << ": " << data.focalLength << " mm, working f/" << data.workingFNumber;
  if (const double height = lens->GetFieldHeight(); std::isfinite(height))
  {
    std::cout << Text(
      std::setprecision(4), ", ", 360 / Pi * std::atan(height / data.focalLength), " degrees across the diagonal");
  }
  std::cout << "\ndistortion: " << DescribeAxes(data.distortion) << '\n';
  ShowFullField(
    invocation.findings,
    "distortion_percent",
    data.distortion,
    [](double real, double ideal) { return 100 * (real / ideal - 1); },
    " %");
  std::cout << "relative illumination: " << DescribeAxes(data.illumination) << '\n';
  ShowFullField(
    invocation.findings, "relative_illumination", data.illumination, [](double value, double) { return value; }, "");
  std::cout << "PSFs: " << DescribeAxes(data.psfGrid) << '\n';
  if (arguments.Has("OUT"))
  {
    invocation.GetFile("OUT").Write([&](const std::string & path) { std::ofstream(path) << io::LensAsJson(*lens); });
  }
}
} // namespace

Command
LensCommand()
{
  const Parameters files{
    Parameter("IN",
              Kind::InputFile,
              "An ISET .mat, the parameter file or the folder of a Zemax or Code V export, or a .json of ours."),
    Parameter("OUT", Kind::OutputFile, "A .json file that gets the whole lens.").NotAnImage().Optional(),
  };
  return { { "lens", "Describes a ray-trace lens, and saves it as one file.", files + LensReadingParameters() },
           RunLens };
}
} // namespace itk::optics::cli
