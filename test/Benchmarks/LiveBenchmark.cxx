// SPDX-License-Identifier: Apache-2.0
// Times a replayed camera on its way to optical path. docs/performance.md explains the figures.
#include "Benchmarks/DriftingCells.h"
#include "Benchmarks/Timing.h"
#include "Core/detail/Error.h"
#include "Core/detail/Quantile.h"
#include "itkHologramWorkflow.h"
#include "itkOpticsReplaySource.h"

#include <fstream>
#include <unistd.h>

namespace
{
using namespace itk::optics;
using test::Report;

double
ResidentMegabytes()
{
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

/** Of "2448x2048x12000@200". */
itk::OpticsReplaySource::Pointer
ReplayOf(const std::string & job)
{
  const auto size = test::ParseSize(job);
  const auto camera = itk::OpticsReplaySource::New();
  camera->SetInput(test::DriftingCells({ size[0], size[1], 4 }, 12, 1));
  camera->SetCount(size[2]);
  camera->SetFrameRate(std::stod(job.substr(job.find('@') + 1)));
  return camera;
}

/** Every frame, to a result on the host. */
void
Follow(const std::string & job, itk::WorkflowEnums::Sampling sampling)
{
  const auto camera = ReplayOf(job);
  const auto size = test::ParseSize(job);
  const auto workflow = itk::HologramWorkflow::New();
  workflow->SetBackground(test::DriftingCells({ size[0], size[1], 1 }, 0, 1));
  workflow->OffAxisOn();
  workflow->SetSampling(sampling);
  workflow->SetWavelength(532 * itk::OpticsUnits::nm);
  workflow->SetQuantity(itk::WorkflowEnums::Quantity::OpticalPath);
  std::vector<double> works;
  std::vector<double> latencies;
  std::vector<double> memory;
  camera->Start();
  while (const auto frame = camera->Next())
  {
    works.push_back(test::Milliseconds([&] { workflow->Push(frame->image); }));
    latencies.push_back(
      std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - frame->arrival).count());
    if (frame->number >= (memory.size() + 1) * size[2] / 4 - 1)
    {
      memory.push_back(ResidentMegabytes());
    }
  }
  Report("frames in", job, camera->GetFindings().GetNumber("frames_per_second_in"), "/s");
  Report("lost", job, camera->GetFindings().GetNumber("lost_frames"), "frames");
  Report("first frame", job, works.front());
  Report("work on a frame, median", job, Median(works));
  Report("from arrival to result, median", job, Median(latencies));
  Report("from arrival to result, 99th percentile", job, Quantile(latencies, 0.99));
  for (std::size_t quarter = 0; quarter < memory.size(); ++quarter)
  {
    Report(Text("resident after quarter ", quarter + 1), job, memory[quarter], "MB");
  }
}

/** To cells.nrrd in the current folder, which the viewer can replay. */
void
Record(const std::string & job)
{
  const auto camera = ReplayOf(job);
  camera->NewestOnlyOn();
  camera->StartRecording("cells.nrrd");
  camera->Start();
  while (camera->Next())
  {
  }
  camera->StopRecording();
  Report("frames in", job, camera->GetFindings().GetNumber("frames_per_second_in"), "/s");
  Report("lost to the recording", job, camera->GetFindings().GetNumber("recording/lost_frames"), "frames");
}
} // namespace

int
main(int argc, char * argv[])
{
  using Sampling = itk::WorkflowEnums::Sampling;
  return test::RunBenchmarks({ argv + 1, argv + argc },
                             { { "opd", [](const std::string & job) { Follow(job, Sampling::Full); } },
                               { "native", [](const std::string & job) { Follow(job, Sampling::Native); } },
                               { "record", Record } },
                             "usage: live-benchmark opd|native|record WIDTHxHEIGHTxFRAMES@RATE...\n");
}
