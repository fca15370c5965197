// SPDX-License-Identifier: Apache-2.0
// Each is reader, workflow and writer, and at most prints some of the findings.
#include "Commands/Commands.h"
#include "Commands/Live/LiveInput.h"
#include "Commands/Live/LiveRun.h"
#include "Core/detail/SeriesEngine.h"
#include "IO/Optics/TransformFile.h"
#include "Options/SharedRows.h"
#include "itkConvertWorkflow.h"

#include <iomanip>

namespace itk::optics::cli
{
namespace
{
void
RunWorkflow(Invocation & invocation)
{
  invocation.Write(invocation.Configure());
}

void
RunHologram(Invocation & invocation)
{
  IsLive(invocation.arguments) ? RunLive(invocation) : RunWorkflow(invocation);
  const OpticsFindings & found = invocation.findings;
  if (found.Has("method") && !invocation.arguments.IsSet("method"))
  {
    invocation.Say("method: " + found.GetText("method"));
  }
  if (found.GetNumber("phase_negated") == 1)
  {
    invocation.Say("sign: negated, so that the objects have a positive path");
  }
  for (const double distance : found.GetNumbers(found.Has("frames/distance_mm") ? "frames/distance_mm" : "distance_mm"))
  {
    if (invocation.arguments.Has("autofocus"))
    {
      invocation.Say(Text("distance: ", distance, " mm"));
    }
  }
}

void
SaveTransforms(const OpticsFindings & findings, io::PendingFile & file)
{
  std::vector<CameraAlignment::MatrixType> matrices(CameraCount);
  for (int camera = 0; camera < CameraCount; ++camera)
  {
    matrices[camera] = CameraAlignment::MatrixType(findings.GetNumbers(Text("transforms/", camera)).data());
  }
  io::WriteTransforms(file, matrices);
}

void
RunQuadrature(Invocation & invocation)
{
  const bool saves = invocation.arguments.Has("save-transforms");
  if (saves)
  {
    io::RequireTransformName(invocation.arguments.Word("save-transforms"));
  }
  RunWorkflow(invocation);
  if (saves)
  {
    SaveTransforms(invocation.findings, invocation.GetFile("save-transforms"));
  }
}

void
RunSpeckle(Invocation & invocation)
{
  RunWorkflow(invocation);
  const OpticsFindings & found = invocation.findings;
  if (found.GetNumber("bad_pixels") + found.GetNumber("bad_lines") > 0)
  {
    invocation.Say(
      Text("bad pixels mended: ", found.GetNumber("bad_pixels"), ", bad lines: ", found.GetNumber("bad_lines")));
  }
  if (found.Has("ao_modes"))
  {
    invocation.Say(Text("adaptive optics: like ",
                        std::lround(found.GetNumber("ao_modes")),
                        " modes at ",
                        std::lround(100 * found.GetNumber("ao_efficiency")),
                        " %",
                        found.Has("d_over_r0") ? "" : "; r0 is not determined"));
  }
  if (found.Has("d_over_r0"))
  {
    invocation.Say(
      Text(std::setprecision(3),
           "D/r0 = ",
           found.GetNumber("d_over_r0"),
           found.Has("r0_mm") ? Text(std::setprecision(4), ", r0 = ", found.GetNumber("r0_mm"), " mm") : ""));
  }
}

void
RunSimulateQuadrature(Invocation & invocation)
{
  const std::filesystem::path folder = invocation.arguments.Word("FOLDER");
  OpticsSeriesFilter &        simulation = invocation.Configure();
  simulation.UpdateOutputInformation();
  for (const auto & [name, header] : simulation.GetEngine().Outputs())
  {
    invocation.OpenImage(name, folder / ((name == SeriesEngine::Result ? "phase" : name) + ".nrrd"));
  }
  invocation.Write(simulation);
  SaveTransforms(invocation.findings, invocation.OpenFile("cameras", folder / "cameras.tfm"));
}

void
RunSimulateScene(Invocation & invocation)
{
  OpticsSeriesFilter & simulation = invocation.Configure();
  const auto           rendering = ConvertWorkflow::New();
  rendering->SetInput(simulation.GetOutput());
  rendering->SetBackend(simulation.GetBackend());
  rendering->RenderSpectraOn();
  rendering->SetExposure(invocation.arguments.NumberOr("exposure", 0.0));
  invocation.Write(WritesPicture(invocation.arguments) ? *rendering : simulation);
  for (const std::string & warning : simulation.GetWarnings())
  {
    invocation.findings.Warn(warning);
  }
}
} // namespace

std::vector<Command>
WorkflowCommands()
{
  std::vector<Command> commands{ { HologramTable(), RunHologram, false, ChoosesSign, true },
                                 { QuadratureTable(), RunQuadrature },
                                 { UnwrapTable(), RunWorkflow },
                                 { SpeckleTable(), RunSpeckle, true },
                                 { DestretchTable(), RunWorkflow },
                                 { SimulateHologramTable(), RunWorkflow },
                                 { SimulateQuadratureTable(), RunSimulateQuadrature },
                                 { SimulateSceneTable(), RunSimulateScene },
                                 { SimulateBurstTable(), RunWorkflow },
                                 { ConvertTable(), RunWorkflow } };
  // They come between the other workflows and their simulations.
  const std::vector<Command> measurements = MeasurementCommands();
  commands.insert(commands.begin() + 5, measurements.begin(), measurements.end());
  const std::vector<Command> ofCameras = CameraCommands();
  commands.insert(commands.begin() + 3, ofCameras.begin(), ofCameras.end());
  return commands;
}
} // namespace itk::optics::cli
