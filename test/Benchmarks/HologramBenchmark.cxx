// SPDX-License-Identifier: Apache-2.0
// Times the holography filters through their public interface. docs/performance.md explains the figures.
#include "Benchmarks/Timing.h"
#include "itkFresnelPropagationImageFilter.h"
#include "itkHologramViewImageFilter.h"
#include "itkOpticsUploadImageFilter.h"

#include <sys/resource.h>

#include <algorithm>
#include <cstdio>
#include <random>

namespace
{
using Backend = itk::OpticsEnums::Backend;
using Method = itk::HolographyEnums::Method;
using Field = itk::Image<std::complex<float>, 2>;
using Frame = itk::Image<unsigned char, 2>;
using Size = itk::Size<2>;
using itk::optics::Text;
using itk::optics::test::Median;
using itk::optics::test::Milliseconds;

constexpr double Distance = 336;

template <typename TImage>
typename TImage::Pointer
Noise(Size size, bool pinned = false)
{
  auto image = TImage::New();
  image->SetRegions(size);
  pinned ? itk::OpticsAllocatePinned(image.GetPointer()) : image->Allocate();
  std::minstd_rand random; // NOLINT(bugprone-random-generator-seed): every run times the same data
  const auto       next = [&] { return static_cast<float>(random() % 3465) / 1000 - 1.732f; };
  std::generate_n(
    image->GetBufferPointer(), itk::ImageRegion<2>(size).GetNumberOfPixels(), [&]() -> typename TImage::PixelType {
      if constexpr (std::is_same_v<TImage, Field>)
      {
        return { next(), next() };
      }
      else
      {
        return random() % 256;
      }
    });
  return image;
}

template <typename TFilter, typename TInput>
typename TFilter::Pointer
Make(const TInput * input, Backend backend, Method method)
{
  auto filter = TFilter::New();
  filter->SetInput(input);
  filter->SetBackend(backend);
  filter->SetMethod(method);
  filter->SetWavelength(632.8 * itk::OpticsUnits::nm);
  filter->SetPixelPitch(7.4 * itk::OpticsUnits::um);
  filter->SetDistance(Distance);
  return filter;
}

void
Report(const std::string & name, Size size, double value, const char * unit = "ms")
{
  std::printf("%-64s %11s %10.4f %s\n", name.c_str(), Text(size[0], 'x', size[1]).c_str(), value, unit);
  std::fflush(stdout);
}

/** A new complex hologram on the GPU to an 8-bit view on the GPU. */
void
Resident(Size size)
{
  const auto upload = itk::OpticsUploadImageFilter<Field>::New();
  upload->SetBackend(Backend::CUDA);
  upload->SetInput(Noise<Field>(size));
  for (const Method method : { Method::Convolution, Method::Direct, Method::AngularSpectrum })
  {
    const auto view = Make<itk::HologramViewImageFilter<Field>>(upload->GetDeviceOutput(), Backend::CUDA, method);
    const auto newFrame = [&] {
      view->Modified();
      view->GetDeviceOutput()->Update();
    };
    const auto newDistance = [&] {
      view->SetDistance(view->GetDistance() + 0.01);
      view->GetDeviceOutput()->Update();
    };
    Report(Text("resident, ", method, ", new frame, automatic scale"), size, Median(newFrame, 10, 7));
    view->SetLowerThreshold(0);
    view->SetUpperThreshold(255.0 / 60);
    Report(Text("resident, ", method, ", new frame"), size, Median(newFrame, 10, 7));
    Report(Text("resident, ", method, ", new distance"), size, Median(newDistance, 10, 7));
  }
}

/** An 8-bit frame on the host to its view on the host, with the default automatic thresholds. */
void
HostToHost(Size size)
{
  for (const bool pinned : { true, false })
  {
    const auto frame = Noise<Frame>(size, pinned);
    for (const Method method : { Method::Convolution, Method::Direct, Method::AngularSpectrum })
    {
      const auto view = Make<itk::HologramViewImageFilter<Frame>>(frame.GetPointer(), Backend::CUDA, method);
      view->SetRemoveMean(method == Method::Direct);
      const auto step = [&] {
        frame->Modified();
        view->Update();
      };
      Report(Text("host to host, ", pinned ? "pinned, " : "ordinary, ", method), size, Median(step, 1, 51));
    }
  }
}

/** A complex field to a complex field on the CPU. */
void
Cpu(Size size)
{
  const auto field = Noise<Field>(size);
  for (const Method method : { Method::Convolution, Method::Direct, Method::AngularSpectrum })
  {
    const auto filter = Make<itk::FresnelPropagationImageFilter<Field>>(field.GetPointer(), Backend::CPU, method);
    const auto newFrame = [&] {
      field->Modified();
      filter->Update();
    };
    const auto newDistance = [&] {
      filter->SetDistance(filter->GetDistance() + 0.01);
      filter->Update();
    };
    Report(Text("cpu, ", method, ", first call"), size, Milliseconds(newFrame));
    Report(Text("cpu, ", method, ", new frame"), size, Median(newFrame, 1, 15));
    Report(Text("cpu, ", method, ", new distance"), size, Median(newDistance, 1, 15));
  }
}

/** What python_calls.py does, on the default back end. */
void
Calls(Size size)
{
  const auto make = [](const auto * input) {
    return Make<itk::FresnelPropagationImageFilter<Field>>(
      input, itk::OpticsBackends::GetDefault(), Method::AngularSpectrum);
  };
  const auto field = Noise<Field>(size);
  const auto kept = make(field.GetPointer());
  const auto upload = itk::OpticsUploadImageFilter<Field>::New();
  upload->SetInput(field);
  const auto resident = make(upload->GetDeviceOutput());
  const auto update = [&] {
    kept->Modified();
    kept->Update();
  };
  const auto queue = [&] {
    resident->Modified();
    resident->GetDeviceOutput()->Update();
  };
  Report("a new filter", size, Median([&] { make(field.GetPointer())->Update(); }, 1, 41));
  Report("a kept filter", size, Median(update, 1, 41));
  Report("a kept filter, on the device", size, Median(queue, 10, 15));
}

/** A large complex field under a limit of 256 MB, on the default back end. */
void
Memory(Size size)
{
  const auto        field = Noise<Field>(size);
  const auto        device = itk::optics::DeviceFor(itk::OpticsBackends::GetDefault());
  const std::size_t freeBefore = device->FreeBytes();
  std::size_t       leastFree = freeBefore;
  for (const Method method : { Method::Convolution, Method::Direct, Method::AngularSpectrum })
  {
    const auto filter =
      Make<itk::FresnelPropagationImageFilter<Field>>(field.GetPointer(), itk::OpticsBackends::GetDefault(), method);
    filter->SetMemoryLimit(256'000'000);
    filter->AddObserver(itk::ProgressEvent(),
                        [&](const itk::EventObject &) { leastFree = std::min(leastFree, device->FreeBytes()); });
    const double time = Milliseconds([&] { filter->Update(); });
    Report(Text("memory, ", filter->GetBackendUsed(), ", ", method), size, time);
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const auto fieldBytes = static_cast<double>(sizeof(Field::PixelType) * itk::ImageRegion<2>(size).GetNumberOfPixels());
  Report("memory, peak on the GPU beyond its context", size, static_cast<double>(freeBefore - leastFree) / 1e6, "MB");
  Report("memory, peak on the host", size, static_cast<double>(usage.ru_maxrss) * 1024 / fieldBytes, "fields");
}
} // namespace

int
main(int argc, char * argv[])
try
{
  const std::map<std::string, void (*)(Size)> benchmarks{
    { "resident", Resident }, { "host", HostToHost }, { "cpu", Cpu }, { "calls", Calls }, { "memory", Memory }
  };
  if (argc < 3 || benchmarks.count(argv[1]) == 0)
  {
    std::fputs("usage: hologram-benchmark resident|host|cpu|calls|memory SIDE|WIDTHxHEIGHT...\n", stderr);
    return 2;
  }
  itk::Object::GlobalWarningDisplayOff();
  const bool onCpu = argv[1] == std::string("cpu");
  std::puts(itk::OpticsBackends::Describe(onCpu ? Backend::CPU : itk::OpticsBackends::GetDefault()).c_str());
  for (int i = 2; i < argc; ++i)
  {
    const std::string size = argv[i];
    benchmarks.at(argv[1])({ { std::stoul(size), std::stoul(size.substr(size.find('x') + 1)) } });
  }
  return 0;
}
catch (const std::exception & error)
{
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
