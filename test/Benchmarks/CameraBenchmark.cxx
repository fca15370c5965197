// SPDX-License-Identifier: Apache-2.0
#include "Benchmarks/Timing.h"
#include "Support/Scenes.h"
#include "itkCameraWorkflow.h"
#include "itkDiffractionLimitedOpticsImageFilter.h"
#include "itkOpticsUploadImageFilter.h"
#include "itkRayTraceOpticsImageFilter.h"
#include "itkWavefrontOpticsImageFilter.h"

#include <sys/resource.h>

#include <random>

namespace itk::optics::test
{
namespace
{

Bands::Pointer
SceneOf(const Size<3> & size, double pitch)
{
  auto scene =
    DrawNoise(static_cast<int>(size[0]), static_cast<int>(size[1]), Spaced(400, 700, static_cast<int>(size[2])));
  scene->SetSpacing(MakeVector(pitch, pitch, 1.0));
  return scene;
}

/** With the scene and the result on the device. Each run makes its kernels anew; only a PSF's OTF is kept. */
template <typename TFilter>
void
TimeResident(const std::string & name, const std::string & subject, TFilter & filter, const Bands * scene)
{
  const auto upload = OpticsUploadImageFilter<Bands>::New();
  upload->SetInput(scene);
  upload->GetDeviceOutput()->Update();
  const bool onGpu = upload->GetBackendUsed() == OpticsEnums::Backend::CUDA;
  onGpu ? filter.SetInput(upload->GetDeviceOutput()) : filter.SetInput(scene);
  const auto step = [&] {
    filter.SetWorkMemoryLimit(1); // a change makes it run again
    filter.SetWorkMemoryLimit(0);
    onGpu ? filter.GetDeviceOutput()->Update() : filter.Update();
  };
  const double first = Milliseconds(step);
  Report(name, subject, Median(step, onGpu ? 10 : 1, 7));
  Report("  first call", subject, first);
}

template <typename TFilter>
typename TFilter::Pointer
ThinLensFilter()
{
  auto filter = TFilter::New();
  filter->SetFNumber(4);
  filter->SetFocalLength(20);
  filter->SetSceneDistance(1200);
  return filter;
}

/** The transforms have the size that is given. */
template <typename TFilter>
void
TimeFourier(const std::string & name, const std::string & text, const std::function<void(TFilter &)> & configure)
{
  const Size<3> size = ParseSize(text);
  Size<3>       inner = size;
  for (unsigned int axis = 0; axis < 2; ++axis)
  {
    inner[axis] -= 2 * ((size[axis] + 5) / 10);
  }
  for (const auto & [label, sceneSize, padding] : { std::tuple{ ", with a padding of 1/8 in that size", inner, 0.125 },
                                                    { ", without padding", size, 0.0 },
                                                    { ", with the default padding round it", size, -1.0 } })
  {
    const auto filter = ThinLensFilter<TFilter>();
    configure(*filter);
    filter->SetPadding(padding);
    TimeResident(name + label, text, *filter, SceneOf(sceneSize, 1.4 * um));
    Report("  columns transformed", text, static_cast<double>(filter->GetPaddedSize()[0]), "");
  }
}

void
Diffraction(const std::string & text)
{
  TimeFourier<DiffractionLimitedOpticsImageFilter<Bands>>("diffraction", text, [](auto &) {});
}

Bands::Pointer
PsfPerBand()
{
  const Values bands = Spaced(400, 700, 31);
  auto         psf = DrawBands(128, 128, bands, [&](int x, int y, int band) {
    return Coma((x - 64) * 0.25 * um, (y - 64) * 0.25 * um, 1, bands[band] * OpticsUnits::nm);
  });
  psf->SetSpacing(MakeVector(0.25 * um, 0.25 * um, 1.0));
  return psf;
}

void
ShiftInvariant(const std::string & text)
{
  TimeFourier<ShiftInvariantOpticsImageFilter<Bands>>(
    "PSF", text, [psf = PsfPerBand()](auto & filter) { filter.SetPSF(psf); });
}

/** 21 heights of 128 x 128 samples for each band; a pitch of 1.55 um makes kernels of 21 x 21. */
constexpr double TracePitch = 1.55 * um;

RayTraceLens::Pointer
LensFor(const Size<3> & size, const PsfFormula & formula)
{
  const double corner = std::hypot(size[0], size[1]) / 2 * TracePitch;
  return MakeLens(Spaced(0, corner, 21), Spaced(400, 700, static_cast<int>(size[2])), 128, formula);
}

void
RayTrace(const std::string & text)
{
  const Size<3>    size = ParseSize(text);
  std::minstd_rand random(size[0]);
  const PsfFormula noise = [&](double, double, double, double) { return static_cast<double>(random()); };
  using Rotation = CameraEnums::Rotation;
  for (const auto & [name, formula, rotation] : { std::tuple{ "comatic PSFs", PsfFormula(Coma), Rotation::Bilinear },
                                                  { "PSFs of white noise", noise, Rotation::Bilinear },
                                                  { "comatic PSFs", Coma, Rotation::Nearest } })
  {
    const auto filter = RayTraceOpticsImageFilter<Bands>::New();
    filter->SetLens(LensFor(size, formula));
    filter->SetRotation(rotation);
    TimeResident(Text("ray trace, ", name, ", ", rotation), text, *filter, SceneOf(size, TracePitch));
    Report(Text("  angles, for kernels of ", filter->GetKernelSize()), text, filter->GetNumberOfAngles(), "");
  }
}

/** From the host to the host. The peak is the process's, so the models go from the leanest up. */
void
Memory(const std::string & text)
{
  const Size<3> size = ParseSize(text);
  const auto    scene = SceneOf(size, TracePitch);
  const auto    device = DeviceFor(OpticsBackends::GetDefault());
  const auto    measure = [&](const std::string & name, const auto & filter) {
    const auto free = static_cast<double>(device->FreeBytes());
    filter->SetInput(scene);
    Report(name + ", from host to host", text, Milliseconds([&] { filter->Update(); }));
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    Report("  on the host, beyond input and output",
           text,
           static_cast<double>(usage.ru_maxrss) / 976.5625 -
             8e-6 * static_cast<double>(ImageRegion<3>(size).GetNumberOfPixels()),
           "MB");
    Report("  on the GPU, in all", text, (free - static_cast<double>(device->FreeBytes())) / 1e6, "MB");
  };
  measure("diffraction", ThinLensFilter<DiffractionLimitedOpticsImageFilter<Bands>>());
  {
    const auto filter = ThinLensFilter<ShiftInvariantOpticsImageFilter<Bands>>();
    filter->SetPSF(PsfPerBand());
    measure("PSF", filter);
  }
  const auto filter = RayTraceOpticsImageFilter<Bands>::New();
  filter->SetLens(LensFor(size, Coma));
  measure("ray trace", filter);
}

/** From a scene on the host to the table and the contact sheet on the host, with all planning. */
void
Sweeps(const std::string & text)
{
  const auto scene = SceneOf(ParseSize(text), 1);
  const auto time = [&](const std::string & name, const std::function<void(CameraWorkflow &)> & describe) {
    const auto camera = CameraWorkflow::New();
    camera->SetInput(scene);
    camera->SetQuantity(WorkflowEnums::Quantity::SRGB);
    describe(*camera);
    const auto run = [&] {
      camera->Modified();
      camera->Update();
    };
    const double first = Milliseconds(run);
    const bool   onGpu = camera->GetFindings().GetText("backend") == "cuda";
    Report(name, text, onGpu ? Median(run, 1, 3) : first);
    Report("  first call", text, first);
    Report("  of it, the sheet", text, 1000 * camera->GetFindings().GetNumber("seconds/sheet"));
    Report("  the last design's contrast", text, 100 * camera->GetTable().GetColumn("rms_contrast").back(), "%");
  };
  const auto ofFocus = [](CameraWorkflow & camera) {
    camera.AddSweep("FNumber", Spaced(2, 8, 25));
    camera.AddSweep("Defocus", Spaced(0, 78 * um, 40));
  };
  time("25 f-numbers x 40 defoci", ofFocus);
  time("40 defoci x 25 f-numbers", [](CameraWorkflow & camera) {
    camera.AddSweep("Defocus", Spaced(0, 78 * um, 40));
    camera.AddSweep("FNumber", Spaced(2, 8, 25));
  });
  time("25 x 40, with six blades", [&](CameraWorkflow & camera) {
    camera.SetBlades(6);
    ofFocus(camera);
  });
  time("25 x 40, with a colour sensor", [&](CameraWorkflow & camera) {
    camera.SetColourFilterArray(CameraEnums::ColourFilterArray::RGGB);
    camera.SetExposureTime(0.01);
    camera.SetReadNoise(2);
    ofFocus(camera);
  });
  time("25 comas x 40 spherical aberrations", [](CameraWorkflow & camera) {
    camera.AddSweep("ZernikeNoll:8", Spaced(0, 0.06 * um, 25));
    camera.AddSweep("ZernikeNoll:11", Spaced(0, 0.039 * um, 40));
  });
}

/** A floor from 0.6 m to the horizon, through 50 mm at f/1.8. */
void
DepthOfField(const std::string & text)
{
  const Size<3> size = ParseSize(text);
  const auto    scene = SceneOf(size, 1);
  for (const unsigned int blades : { 0, 6 })
  {
    const auto filter = ThinLensFilter<WavefrontOpticsImageFilter<Bands>>();
    filter->SetFocalLength(50);
    filter->SetFNumber(1.8);
    filter->SetFieldOfView(30 * Degree);
    filter->SetFocusDistance(1200);
    filter->SetBlades(blades);
    filter->SetDepthMap(DrawBands(static_cast<int>(size[0]), static_cast<int>(size[1]), { 550 }, [&](int, int y, int) {
      return 600.0 * static_cast<double>(size[1]) / (y + 1);
    }));
    TimeResident(blades > 0 ? "depth of field, with six blades" : "depth of field", text, *filter, scene);
    Report("  layers", text, filter->GetNumberOfLayers(), "");
  }
}
} // namespace
} // namespace itk::optics::test

int
main(int argc, char * argv[])
{
  using namespace itk::optics::test;
  return RunBenchmarks({ argv + 1, argv + argc },
                       { { "diffraction", Diffraction },
                         { "psf", ShiftInvariant },
                         { "raytrace", RayTrace },
                         { "memory", Memory },
                         { "sweep", Sweeps },
                         { "depth", DepthOfField } },
                       "usage: camera-benchmark diffraction|psf|raytrace|memory|sweep|depth WIDTHxHEIGHTxBANDS...\n");
}
