// SPDX-License-Identifier: Apache-2.0
#include "Commands/Commands.h"
#include "Options/MeasurementTables.h"
#include "itksys/SystemTools.hxx"

#include <iomanip>

namespace itk::optics::cli
{
namespace
{
/** With as many decimals as show two digits of the error. */
void
SayWithError(Invocation &        invocation,
             const std::string & key,
             const std::string & errorKey,
             const std::string & remark = {})
{
  const double value = invocation.findings.GetNumber(key);
  const double error = invocation.findings.GetNumber(errorKey);
  const int    decimals = error > 0 ? std::clamp(1 - static_cast<int>(std::floor(std::log10(error))), 0, 6) : 2;
  const auto   shown = [&](double number) { return Text(std::fixed, std::setprecision(decimals), number); };
  invocation.Say(key + ": " +
                 (std::isnan(value) ? "unknown" : shown(value) + (error >= 0 ? " +- " + shown(error) : "") + remark));
}

void
SayPair(Invocation & invocation)
{
  const OpticsFindings & found = invocation.findings;
  const char *           quadrant = found.GetNumber("quadrant_known") == 1 ? "" : ", or opposite";
  SayWithError(invocation, "separation_arcsec", "separation_error_arcsec");
  if (std::isnan(found.GetNumber("separation_arcsec")))
  {
    SayWithError(invocation, "separation_px", "separation_error_px");
  }
  SayWithError(invocation, "position_angle_deg", "position_angle_error_deg", quadrant);
  if (std::isnan(found.GetNumber("position_angle_deg")))
  {
    SayWithError(invocation, "image_angle_deg", "image_angle_error_deg", quadrant);
  }
  SayWithError(invocation, "magnitude_difference", "magnitude_difference_error");
  if (found.Has("clipped_magnitude_difference"))
  {
    SayWithError(invocation, "clipped_magnitude_difference", {}, ", which is biased");
  }
}

void
SayLimit(Invocation & invocation)
{
  const OpticsFindings & found = invocation.findings;
  const double           arcseconds = found.GetNumber("detection_limit_from_arcsec");
  invocation.Say(!found.Has("detection_limit_mag")
                   ? "not resolved, and no detection limit"
                   : Text("not resolved: no companion up to ",
                          std::setprecision(2),
                          found.GetNumber("detection_limit_mag"),
                          " mag fainter, from ",
                          arcseconds > 0 ? arcseconds : found.GetNumber("detection_limit_from_px"),
                          arcseconds > 0 ? " arcsec" : " pixels",
                          " outward"));
}

void
RunDoubleStar(Invocation & invocation)
{
  RunMeasurement(invocation);
  invocation.findings.GetNumber("resolved") == 1 ? SayPair(invocation) : SayLimit(invocation);
  const double epoch = invocation.findings.GetNumber("epoch");
  invocation.Say("epoch: " + (std::isnan(epoch) ? "unknown" : Text(std::fixed, std::setprecision(4), epoch)));
}

/** The last of several files is the table only if it is named like one. */
void
KeepLastFrame(Arguments & arguments)
{
  if (arguments.Has("OUT") &&
      !itksys::SystemTools::StringEndsWith(itksys::SystemTools::LowerCase(arguments.Word("OUT")), ".csv"))
  {
    std::vector<std::string> files = arguments.Texts("BURST");
    files.push_back(arguments.Word("OUT"));
    arguments.SetFiles("BURST", files);
    arguments.SetFiles("OUT", {});
  }
}
} // namespace

Command
DoubleStarCommand()
{
  return { DoubleStarTable(), RunDoubleStar, false, nullptr, false, KeepLastFrame, "double-stars.csv" };
}
} // namespace itk::optics::cli
