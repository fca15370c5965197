// SPDX-License-Identifier: Apache-2.0
// Reconstructs a GenICam camera's in-line holograms as they come, and records them: CameraLive NAME RECORDING.nrrd
#include "itkHologramWorkflow.h"
#include "itkOpticsGenICamSource.h"

int
main(int argc, char * argv[])
try
{
  if (argc != 3)
  {
    std::cerr << "usage: " << argv[0] << " NAME RECORDING.nrrd\n";
    return 2;
  }
  const auto camera = itk::OpticsGenICamSource::New();
  camera->SetCameraName(argv[1]);
  camera->SetExposureTime(0.005);
  camera->SetPixelFormat("Mono8");
  camera->SetPixelPitch(itk::OpticsLiveSource::PairType(3.45 * itk::OpticsUnits::um));
  camera->SetCount(10);

  const auto workflow = itk::HologramWorkflow::New();
  workflow->SetWavelength(532 * itk::OpticsUnits::nm);
  workflow->SetObjectDistance(5 * itk::OpticsUnits::mm);

  camera->StartRecording(argv[2]);
  camera->Start();
  while (const auto frame = camera->Next())
  {
    workflow->Push(frame->image);
    std::cout << "frame " << frame->number << " at " << frame->time << " s: amplitude "
              << workflow->GetOutput()->GetPixel({ 0, 0, 0 }) << '\n';
  }
  camera->StopRecording();
  std::cout << camera->GetStatus().recorded << " frames recorded, " << camera->GetStatus().lost << " lost\n";
  return 0;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
