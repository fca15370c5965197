// SPDX-License-Identifier: Apache-2.0
// Each is reader and workflow, with a table and a picture beside the images.
#include "Commands/Commands.h"
#include "Commands/Report.h"
#include "Core/detail/Quantile.h"
#include "Core/detail/SeriesInput.h"
#include "IO/Formats/Scanner/Scanner.h"
#include "IO/Image/FileList.h"
#include "Options/MeasurementTables.h"
#include "Options/SharedRows.h"
#include "Workflow/detail/DesignGrid.h"
#include "itkMeasurementWorkflowBase.h"

#include <fstream>
#include <iomanip>

namespace itk::optics::cli
{
void
RunMeasurementWith(Invocation & invocation, const std::string & pictureOption)
{
  const bool draws = invocation.arguments.Has(pictureOption);
  if (draws && !io::SeriesFile::IsPicture(invocation.arguments.Word(pictureOption)))
  {
    throw UsageError(Text("--", pictureOption, " must end in .png"));
  }
  auto & workflow = static_cast<MeasurementWorkflowBase &>(invocation.Configure());
  invocation.Write(workflow, pictureOption);
  if (io::PendingFile * table = invocation.GetTable())
  {
    table->Write([&](const std::string & path) { std::ofstream(path) << workflow.GetTable(); });
  }
  if (draws && invocation.Leads())
  {
    const auto picture = workflow.GetOverview();
    invocation.GetImage(pictureOption).Append(SeriesInput(*picture, pictureOption).header, PixelsOf(*picture).plane);
  }
}

void
RunMeasurement(Invocation & invocation)
{
  RunMeasurementWith(invocation, PictureOption);
}

namespace
{
/** `objects` is the plural, and `key` their count's. */
void
SayCount(Invocation & invocation, const char * objects, const std::string & key)
{
  const OpticsFindings &    found = invocation.findings;
  const std::vector<double> counts = found.GetNumbers("frames/" + key);
  invocation.Say(
    counts.size() == 1
      ? Text(objects, ": ", counts[0])
      : Text(objects, ": up to ", Quantile(counts, 1), " in a frame; tracks: ", found.GetNumber("tracks")));
}

void
RunCells(Invocation & invocation)
{
  RunMeasurement(invocation);
  if (invocation.arguments.Has("own-labels"))
  {
    invocation.Say("labels: read from " + invocation.arguments.Word("own-labels"));
  }
  SayCount(invocation, "cells", "cell_count");
}

void
RunEmbryo(Invocation & invocation)
{
  RunMeasurement(invocation);
  const std::vector<double> counts = invocation.findings.GetNumbers("frames/cell_count");
  for (std::size_t frame = 0; frame < counts.size(); ++frame)
  {
    const auto of = [&](const char * key) { return invocation.findings.GetNumbers(Text("frames/", key))[frame]; };
    invocation.Say(Text("cell_count: ",
                        counts[frame],
                        std::setprecision(3),
                        ", confidence ",
                        of("confidence"),
                        ", residual ",
                        of("residual_nm"),
                        " nm"));
  }
}

void
RunParticles(Invocation & invocation)
{
  RunMeasurement(invocation);
  SayCount(invocation, "particles", "particle_count");
}

void
RunFieldMap(Invocation & invocation)
{
  const std::string sidecar = io::SidecarOf(invocation.arguments.Word("OUT"));
  if (invocation.arguments.Has("report") && io::Resolved(invocation.arguments.Word("report")) == io::Resolved(sidecar))
  {
    throw UsageError("--report would overwrite the sidecar of OUT: both are " + sidecar);
  }
  io::PendingFile * file = sidecar.empty() ? nullptr : &invocation.OpenFile("sidecar", sidecar);
  RunMeasurement(invocation);
  if (file)
  {
    const Json json{ { MakerKey, Text(MakerPrefix, "fieldmap") },
                     { "Units", "Hz" },
                     { "EchoTimes", invocation.findings.GetNumbers("echo_times_s") } };
    file->Write([&](const std::string & path) { std::ofstream(path) << TextOf(json, 2) << '\n'; });
  }
}

/** An image that `cells` may not replace is the user's own. */
void
ReadOwnLabels(Arguments & arguments)
{
  if (arguments.Has("labels") && !arguments.Has("own-labels") && io::IsImageFile(arguments.Word("labels")) &&
      io::MakerOf(arguments.Word("labels")) != "cells")
  {
    arguments.SetFiles("own-labels", arguments.Texts("labels"));
    arguments.SetFiles("labels", {});
  }
}
} // namespace

std::vector<Command>
MeasurementCommands()
{
  return { { CellsTable(), RunCells, false, ChoosesSign, false, ReadOwnLabels },
           { EmbryoTable(), RunEmbryo },
           { ParticlesTable(), RunParticles },
           { FieldMapTable(), RunFieldMap },
           DoubleStarCommand(),
           { SimulateDishTable(), RunMeasurement },
           { SimulateEmbryoTable(), RunMeasurement },
           { SimulateParticlesTable(), RunMeasurement },
           { SimulateEchoesTable(), RunMeasurement },
           { SimulateDoubleStarTable(), [](Invocation & invocation) { invocation.Write(invocation.Configure()); } } };
}

bool
IsOwnTable(const std::string & path)
{
  std::string start = io::ReadStart(path, 2048);
  for (std::size_t comma = 0;
       (comma = start.find(',')) != std::string::npos && DesignGrid::IsColumn(start.substr(0, comma));)
  {
    start.erase(0, comma + 1);
  }
  const auto hasMade = [&](const Command & command) {
    const auto        workflow = command.create();
    const auto *      measurement = dynamic_cast<const MeasurementWorkflowBase *>(workflow.GetPointer());
    const std::string title = measurement ? Text(measurement->GetTable()) : "";
    return title.size() > 1 && (start.rfind(title, 0) == 0 || start.rfind(JointTableStart + title, 0) == 0);
  };
  const auto commands = WorkflowCommands();
  return std::any_of(commands.begin(), commands.end(), hasMade);
}
} // namespace itk::optics::cli
