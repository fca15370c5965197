// SPDX-License-Identifier: Apache-2.0
// Times the phase filters through their public interface. docs/performance.md explains the figures.
#include "Benchmarks/Timing.h"
#include "Support/ImageFiles.h"
#include "itkLeastSquaresPhaseUnwrappingImageFilter.h"
#include "itkMinimumLpNormPhaseUnwrappingImageFilter.h"
#include "itkOpticalQuadratureImageFilter.h"
#include "itkOpticsUploadImageFilter.h"

#include <sys/resource.h>

#include <random>

namespace
{
using namespace itk::optics;
using test::Median;
using test::Milliseconds;
using test::ParseSize;
using test::Report;
using Frame = itk::Image<unsigned short, 3>;
using Unwrapper = itk::MinimumLpNormPhaseUnwrappingImageFilter<RealImage>;

template <typename TImage, typename TValue>
typename TImage::Pointer
Generate(const itk::Size<3> & size, const TValue & value)
{
  auto image = TImage::New();
  image->SetRegions(size);
  image->Allocate();
  for (std::size_t at = 0; at < itk::ImageRegion<3>(size).GetNumberOfPixels(); ++at)
  {
    image->GetBufferPointer()[at] = static_cast<typename TImage::PixelType>(value(at));
  }
  return image;
}

/** In radians; 8 bits are one period. */
RealImage::Pointer
ReadPhase(const std::string & path)
{
  const test::LoadedImage image = test::ReadImage(path);
  if (!image.real)
  {
    throw Error(path + " is not a wrapped phase");
  }
  const float * pixels = image.real->GetBufferPointer();
  return Generate<RealImage>(image.real->GetBufferedRegion().GetSize(), [&](std::size_t at) {
    return image.IsEightBit() ? pixels[at] * Pi / 128 - Pi : pixels[at];
  });
}

/** Weighted least squares on resident noise, with weights so uneven that 200 iterations do not converge. */
void
Solver(const std::string & sides)
{
  std::minstd_rand random; // NOLINT(bugprone-random-generator-seed): every run times the same data
  const auto       uniform = [&] { return std::uniform_real_distribution<double>()(random); };
  const auto       phase = itk::OpticsUploadImageFilter<RealImage>::New();
  const auto       weights = itk::OpticsUploadImageFilter<RealImage>::New();
  phase->SetInput(Generate<RealImage>(ParseSize(sides), [&](std::size_t) { return 2 * Pi * uniform(); }));
  weights->SetInput(Generate<RealImage>(ParseSize(sides), [&](std::size_t) { return std::pow(uniform(), 8); }));
  const auto filter = itk::LeastSquaresPhaseUnwrappingImageFilter<RealImage>::New();
  filter->SetInput(phase->GetDeviceOutput());
  filter->SetWeightImage(weights->GetDeviceOutput());
  filter->SetTolerance(0);
  const auto time = [&](unsigned int iterations) {
    filter->SetMaximumNumberOfSolverIterations(iterations);
    const auto run = [&] {
      filter->Modified();
      filter->GetDeviceOutput()->Update();
    };
    run();
    if (filter->GetNumberOfSolverIterations() != iterations)
    {
      throw Error(Text("the solver stopped after ", filter->GetNumberOfSolverIterations(), " iterations"));
    }
    return Median(run, 1, filter->GetBackendUsed() == itk::OpticsEnums::Backend::CUDA ? 7 : 1);
  };
  const double whole = time(200);
  const double each = (whole - time(40)) / 160;
  const auto   pixels = static_cast<double>(itk::ImageRegion<3>(ParseSize(sides)).GetNumberOfPixels());
  Report("solver, 200 iterations with all before and after", sides, whole);
  Report("solver, one iteration", sides, 1e3 * each, "us");
  Report("solver, one iteration over n log2 n", sides, 1e9 * each / (pixels * std::log2(pixels)), "ps");
}

/** A bump whose slope is up to half a radian a pixel, with noise of 0.6. */
RealImage::Pointer
NoisyBump(const itk::Size<3> & size)
{
  const Lattice    lattice{ { static_cast<int>(size[0]), static_cast<int>(size[1]), static_cast<int>(size[2]) } };
  std::minstd_rand random; // NOLINT(bugprone-random-generator-seed): every run times the same data
  return Generate<RealImage>(size, [&](std::size_t at) {
    const auto position = PixelAt(lattice, static_cast<int>(at)).position;
    const auto wave = [&](int axis) { return std::sin(Pi * (position[axis] + 0.5) / lattice.size[axis]); };
    return std::remainder(lattice.size[0] / (2 * Pi) * wave(0) * wave(1) * wave(2) +
                            std::normal_distribution<double>(0, 0.6)(random),
                          2 * Pi);
  });
}

/** A wrapped phase on the host to the unwrapped one on the host, as the workflows do it. */
void
Unwrap(const RealImage::Pointer & phase, const std::string & path)
{
  const auto filter = Unwrapper::New();
  filter->FollowReliabilityOn();
  const auto run = [&] {
    phase->Modified();
    filter->Update();
  };
  filter->SetInput(phase);
  Report("unwrap, first call", path, Milliseconds(run));
  Report(Text("unwrap, ",
              filter->GetNumberOfResidues(),
              " residues, ",
              filter->GetNumberOfSolverIterations(),
              " iterations, ",
              filter->GetNumberOfJumps(),
              " jumps"),
         path,
         Median(run, 1, 9));
}

/** Four new 16-bit frames of that phase, in ordinary host memory, to the unwrapped phase on the host. */
void
Video(const std::string & path)
{
  const auto    phase = ReadPhase(path);
  const auto    size = phase->GetBufferedRegion().GetSize();
  const float * radians = phase->GetBufferPointer();
  const auto    quadrature = itk::OpticalQuadratureImageFilter<Frame>::New();
  const auto    unwrapper = itk::MinimumLpNormPhaseUnwrappingImageFilter<ComplexImage>::New();
  unwrapper->SetInput(quadrature->GetDeviceOutput());
  std::array<Frame::Pointer, CameraCount> mixed;
  for (unsigned int camera = 0; camera < CameraCount; ++camera)
  {
    mixed[camera] =
      Generate<Frame>(size, [&](std::size_t at) { return 20100 + 20000 * std::cos(radians[at] + camera * Pi / 2); });
    quadrature->SetMixedImage(camera, mixed[camera]);
    quadrature->SetSignalImage(camera, Generate<Frame>(size, [](std::size_t) { return 10100; }));
    quadrature->SetReferenceImage(camera, Generate<Frame>(size, [](std::size_t) { return 10100; }));
    quadrature->SetDarkImage(camera, Generate<Frame>(size, [](std::size_t) { return 100; }));
    // Enough to make every pixel interpolate, and too little to smooth the residues away.
    quadrature->SetMatrix(camera, itk::CameraAlignment::MatrixType(AffineMap{ 1, 1e-5, 0.001, -1e-5, 1, 0.001 }));
  }
  const auto run = [&] {
    std::for_each(mixed.begin(), mixed.end(), [](Frame * frame) { frame->Modified(); });
    unwrapper->Update();
  };
  const double time = Median(run, 1, 15);
  Report(Text("frames to phase, ",
              unwrapper->GetNumberOfResidues(),
              " residues, ",
              unwrapper->GetNumberOfSolverIterations(),
              " iterations"),
         path,
         time);
}

/** A noisy bump. The host's figure is the growth of the whole process, so give one size to a run. */
void
Memory(const std::string & sides)
{
  const auto peakOnHost = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return 1024 * static_cast<double>(usage.ru_maxrss);
  };
  const auto        device = DeviceFor(itk::OpticsBackends::GetDefault());
  const std::size_t freeBefore = device->FreeBytes();
  const double      hostBefore = peakOnHost();
  const auto        size = ParseSize(sides);
  const auto        filter = Unwrapper::New();
  filter->SetInput(NoisyBump(size));
  const double time = Milliseconds([&] { filter->Update(); });
  const double bytes =
    device->SharesHostMemory() ? peakOnHost() - hostBefore : static_cast<double>(freeBefore - device->FreeBytes());
  Report(Text("memory, first call, ",
              filter->GetNumberOfResidues(),
              " residues, ",
              filter->GetNumberOfSolverIterations(),
              " iterations"),
         sides,
         time);
  Report(
    "memory, with input and output", sides, bytes / static_cast<double>(size[0] * size[1] * size[2]), "bytes a pixel");
}
} // namespace

int
main(int argc, char * argv[])
{
  return test::RunBenchmarks(
    { argv + 1, argv + argc },
    { { "solver", Solver },
      { "unwrap", [](const std::string & path) { Unwrap(ReadPhase(path), path); } },
      { "noisy", [](const std::string & sides) { Unwrap(NoisyBump(ParseSize(sides)), sides); } },
      { "video", Video },
      { "memory", Memory } },
    "usage: phase-benchmark solver|noisy|memory WxH[xD]...\n"
    "       phase-benchmark unwrap|video WRAPPED_PHASE...\n");
}
