// SPDX-License-Identifier: Apache-2.0
#include "Commands/Commands.h"
#include "Commands/LensParameters.h"
#include "itkOpticsUnits.h"
#include "itksys/SystemTools.hxx"

#include <fstream>
#include <iomanip>

namespace itk::optics::cli
{
namespace
{
using Kind = Parameter::Kind;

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
ShowFullField(Report &            report,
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
  const Arguments & arguments = invocation.GetArguments();
  if (arguments.Has("OUT") &&
      itksys::SystemTools::LowerCase(std::filesystem::path(arguments.Word("OUT")).extension()) != ".json")
  {
    throw UsageError("cannot write " + arguments.Word("OUT") + ": the name of a lens must end in .json");
  }
  const RayTraceLens::Pointer lens = ReadLens(invocation, "IN");
  const LensData &            data = lens->GetData();
  std::cout << data.name << ": " << data.focalLength << " mm, working f/" << data.workingFNumber;
  if (const double height = lens->GetFieldHeight(); std::isfinite(height))
  {
    std::cout << Text(
      std::setprecision(4), ", ", 360 / Pi * std::atan(height / data.focalLength), " degrees across the diagonal");
  }
  std::cout << "\ndistortion: " << DescribeAxes(data.distortion) << '\n';
  ShowFullField(
    invocation.GetReport(),
    "distortion_percent",
    data.distortion,
    [](double real, double ideal) { return 100 * (real / ideal - 1); },
    " %");
  std::cout << "relative illumination: " << DescribeAxes(data.illumination) << '\n';
  ShowFullField(
    invocation.GetReport(), "relative_illumination", data.illumination, [](double value, double) { return value; }, "");
  std::cout << "PSFs: " << DescribeAxes(data.psfGrid) << '\n';
  if (arguments.Has("OUT"))
  {
    invocation.GetFile("OUT").Write([&](const std::string & path) { std::ofstream(path) << io::LensAsJson(*lens); });
  }
}
} // namespace

Parameters
WithLensReading(Parameters parameters)
{
  parameters.push_back(Parameter("psf-orientation",
                                 Kind::Choice,
                                 "The way from the axis to the field point in the lens's PSFs, with the first row on "
                                 "top. Default: right for a .json or a .mat, up for an export.")
                         .OneOf(NamesOf(CameraEnums::FieldDirection::Up)));
  parameters.emplace_back(
    "no-psfs", Kind::Switch, "Leaves the lens's PSFs out, for distortion and illumination alone.");
  return parameters;
}

RayTraceLens::Pointer
ReadLens(Invocation & invocation, const std::string & name)
{
  const Arguments & arguments = invocation.GetArguments();
  io::LensOptions   options;
  options.readsPsfs = !arguments.Has("no-psfs");
  if (arguments.Has("psf-orientation"))
  {
    options.outward = Chosen(arguments, "psf-orientation", CameraEnums::FieldDirection::Up);
  }
  const io::LoadedLens loaded = invocation.Once(name, "", [&] {
    io::LoadedLens read;
    invocation.WithFiles("read", [&] { read = io::ReadLens(arguments.Word(name), options); });
    return read;
  });
  for (const std::string & warning : loaded.warnings)
  {
    invocation.Warn(warning);
  }
  Report & report = invocation.GetReport();
  report.Set("focal_length_mm", loaded.lens->GetData().focalLength);
  report.Set("fnumber", loaded.lens->GetData().workingFNumber);
  report.Set("field_height_mm", loaded.lens->GetFieldHeight());
  report.Set("psf_orientation", Text(loaded.outward));
  return loaded.lens;
}

Command
LensCommand()
{
  Parameter out = Parameter("OUT", Kind::OutputFile, "A .json file that gets the whole lens.").NotAnImage();
  out.required = false;
  return {
    "lens",
    "Describes a ray-trace lens, and saves it as one file.",
    WithLensReading(
      { Parameter("IN",
                  Kind::InputFile,
                  "An ISET .mat, the parameter file or the folder of a Zemax or Code V export, or a .json of ours."),
        out }),
    RunLens
  };
}
} // namespace itk::optics::cli
