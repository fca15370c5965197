// SPDX-License-Identifier: Apache-2.0
// Times streams of frames from pinned memory to pinned memory. docs/performance.md explains the figures.
#include "Benchmarks/DriftingCells.h"
#include "Benchmarks/Timing.h"
#include "Core/detail/SeriesEngine.h"
#include "itkHologramViewImageFilter.h"
#include "itkHologramWorkflow.h"
#include "itkOpticsUploadImageFilter.h"

#include <random>

namespace
{
using namespace itk::optics;
using test::Counts;
using test::Pinned;
using test::Report;
using Bytes = itk::Image<std::uint8_t, 3>;

/** Off-axis frames to levelled optical path. The time is that from one result to the next, once the stream runs. */
void
OpticalPath(const std::string & sides, double contrast)
{
  const auto size = test::ParseSize(sides);
  const auto workflow = itk::HologramWorkflow::New();
  const auto recording = test::DriftingCells(size, 12, contrast);
  const auto upload = itk::OpticsUploadImageFilter<Counts>::New();
  upload->SetInput(recording);
  upload->GetDeviceOutput()->Update();
  const itk::DataObject::Pointer resident = upload->GetDeviceOutput();
  resident->DisconnectPipeline();
  workflow->SetBackground(test::DriftingCells({ size[0], size[1], 1 }, 0, 1));
  workflow->OffAxisOn();
  workflow->SetWavelength(532 * itk::OpticsUnits::nm);
  workflow->SetQuantity(itk::WorkflowEnums::Quantity::OpticalPath);
  const auto        results = Pinned<RealImage>({ size[0], size[1], 3 });
  const std::size_t warm = size[2] / 8 + 1;
  using Sampling = itk::WorkflowEnums::Sampling;
  const auto ordinary = Counts::New();
  ordinary->SetRegions(size);
  ordinary->Allocate();
  std::copy_n(recording->GetBufferPointer(), size[0] * size[1] * size[2], ordinary->GetBufferPointer());
  using Row = std::tuple<Sampling, const char *, const itk::DataObject *>;
  for (const auto & [sampling, place, frames] : { Row(Sampling::Full, "pinned", recording),
                                                  Row(Sampling::Native, "ordinary", ordinary),
                                                  Row(Sampling::Native, "resident", resident),
                                                  Row(Sampling::Native, "pinned", recording) })
  {
    workflow->SetInput(frames);
    workflow->SetSampling(sampling);
    workflow->UpdateOutputInformation();
    std::vector<std::chrono::steady_clock::time_point> ends(size[2]);
    SeriesSink                                         sink;
    sink.place[SeriesEngine::Result] = [&](std::size_t frame) {
      ends[frame] = std::chrono::steady_clock::now();
      return results->GetBufferPointer() + frame % 3 * size[0] * size[1];
    };
    std::vector<double> times(workflow->GetFindings().GetText("backend") == "cpu" ? 1 : 7);
    std::generate(times.begin(), times.end(), [&] {
      workflow->Stream(sink);
      return std::chrono::duration<double, std::milli>(ends.back() - ends[warm]).count() /
             static_cast<double>(size[2] - 1 - warm);
    });
    std::sort(times.begin(), times.end());
    // The first frames find the sideband and the background, so the stages are timed on the rest.
    workflow->Stream(sink, 0, warm);
    const auto before = workflow->GetFindings();
    workflow->Stream(sink, warm);
    const auto   findings = workflow->GetFindings();
    const auto   count = static_cast<double>(size[2]);
    const double residues = findings.GetNumber("residues") / count;
    Report(Text("optical path, ",
                sampling,
                ", ",
                place,
                ", ",
                std::lround(residues),
                " residues, ",
                std::lround(findings.GetNumber("jumps") / count),
                " jumps, ",
                std::lround(findings.GetNumber("solver_iterations") / count),
                " iterations"),
           sides,
           times[times.size() / 2]);
    for (const char * stage : { "upload",
                                "stages/OffAxisDemodulationImageFilter",
                                "stages/MinimumLpNormPhaseUnwrappingImageFilter",
                                "stages/Levelling",
                                "download" })
    {
      const std::string key = Text("seconds/", stage);
      Report(Text("  ", stage),
             sides,
             findings.Has(key)
               ? 1e3 * (findings.GetNumber(key) - before.GetNumber(key)) / static_cast<double>(size[2] - warm)
               : 0);
    }
  }
}

/** Frames of 8 bits to their views, all in one call. */
void
Views(const std::string & sides)
{
  using Method = itk::HolographyEnums::Method;
  const auto       size = test::ParseSize(sides);
  const auto       frames = Pinned<Bytes>(size);
  std::minstd_rand random; // NOLINT(bugprone-random-generator-seed): every run times the same data
  std::generate_n(frames->GetBufferPointer(), size[0] * size[1] * size[2], [&] { return random() % 256; });
  for (const Method method : { Method::Convolution, Method::Direct, Method::AngularSpectrum })
  {
    const auto view = itk::HologramViewImageFilter<Bytes>::New();
    view->SetInput(frames);
    view->SetMethod(method);
    view->SetRemoveMean(method == Method::Direct);
    view->SetWavelength(632.8 * itk::OpticsUnits::nm);
    view->SetPixelPitch(7.4 * itk::OpticsUnits::um);
    view->SetDistance(method == Method::Direct ? 336 : 20);
    const auto run = [&] {
      frames->Modified();
      view->Update();
    };
    Report(Text("views, ", method), sides, 1e3 * static_cast<double>(size[2]) / test::Median(run, 1, 15), "a second");
  }
}
} // namespace

int
main(int argc, char * argv[])
{
  return test::RunBenchmarks({ argv + 1, argv + argc },
                             { { "opd", [](const std::string & sides) { OpticalPath(sides, 1); } },
                               { "noisy", [](const std::string & sides) { OpticalPath(sides, 0.03); } },
                               { "views", Views } },
                             "usage: series-benchmark opd|noisy|views WxHxFRAMES...\n");
}
