// SPDX-License-Identifier: Apache-2.0
// Each is reader and workflow, with a table and a picture beside the images.
#include "Commands/Commands.h"
#include "Core/detail/SeriesInput.h"
#include "IO/Image/Raster.h"
#include "Options/MeasurementTables.h"
#include "Options/SharedRows.h"
#include "itkMeasurementWorkflowBase.h"

#include <fstream>

namespace itk::optics::cli
{
namespace
{
void
RunMeasurement(Invocation & invocation)
{
  const bool draws = invocation.arguments.Has(PictureOption);
  if (draws && !io::SeriesFile::IsPicture(invocation.arguments.Word(PictureOption)))
  {
    throw UsageError(Text("--", PictureOption, " must end in .png"));
  }
  auto & workflow = static_cast<MeasurementWorkflowBase &>(invocation.Configure());
  invocation.Write(workflow, PictureOption);
  if (io::PendingFile * table = invocation.GetTable())
  {
    table->Write([&](const std::string & path) { std::ofstream(path) << workflow.GetTable(); });
  }
  if (draws)
  {
    const auto picture = workflow.GetOverview();
    invocation.GetImage(PictureOption).Append(SeriesInput(*picture, PictureOption).header, PixelsOf(*picture).plane);
  }
}

void
RunCells(Invocation & invocation)
{
  RunMeasurement(invocation);
  const OpticsFindings & found = invocation.findings;
  if (invocation.arguments.Has("own-labels"))
  {
    invocation.Say("labels: read from " + invocation.arguments.Word("own-labels"));
  }
  invocation.Say(found.GetNumbers("frames/cell_count").size() == 1 ? Text("cells: ", found.GetNumber("cell_count"))
                                                                   : Text("cells: about ",
                                                                          found.GetNumber("cell_count"),
                                                                          " a frame, in ",
                                                                          found.GetNumber("tracks"),
                                                                          " tracks; divisions: ",
                                                                          found.GetNumber("divisions")));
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
           { SimulateDishTable(), RunMeasurement } };
}

bool
IsOwnTable(const std::string & path)
{
  const std::string start = io::ReadStart(path, 1024);
  const auto        hasMade = [&](const Command & command) {
    const std::string title = Text(static_cast<MeasurementWorkflowBase &>(*command.create()).GetTable());
    return title.size() > 1 && start.rfind(title, 0) == 0;
  };
  const auto commands = MeasurementCommands();
  return std::any_of(commands.begin(), commands.end(), hasMade);
}
} // namespace itk::optics::cli
