// SPDX-License-Identifier: Apache-2.0
// Times autofocus, demodulation and twin removal through the public filters. docs/performance.md explains the figures.
#include "Benchmarks/Timing.h"
#include "Support/ImageFiles.h"
#include "itkHologramAutofocusImageFilter.h"
#include "itkOffAxisDemodulationImageFilter.h"
#include "itkTwinImageRemovalImageFilter.h"

namespace itk::optics::test
{
namespace
{
using ObjectType = HolographyEnums::ObjectType;

constexpr double HeliumNeon = 632.8 * OpticsUnits::nm;

/** From a new frame in ordinary host memory to its distance. */
template <typename TImage, typename TConfigure>
void
TimeFocus(const std::string & name, const std::string & path, TImage & hologram, const TConfigure & configure)
{
  const auto filter = HologramAutofocusImageFilter<TImage>::New();
  filter->SetInput(&hologram);
  configure(*filter);
  const auto step = [&] {
    hologram.Modified();
    filter->GetDeviceOutput()->Update();
  };
  Report(name + ", first call", path, Milliseconds(step));
  const double time = Median(step, 1, 5);
  Report(
    Text(name, ", ", filter->GetNumberOfReconstructions(), " planes, at ", filter->GetDistance(), " mm"), path, time);
}

void
FocusCell(const std::string & path)
{
  TimeFocus("cell", path, *ReadImage(path).complex, [](auto & filter) {
    filter.SetWavelength(647 * OpticsUnits::nm);
    filter.SetRefractiveIndex(1.3333);
    filter.SetMinimumDistance(-20 * OpticsUnits::um);
    filter.SetMaximumDistance(20 * OpticsUnits::um);
    filter.SetObjectType(ObjectType::Phase);
  });
}

void
FocusInLine(const std::string & path)
{
  TimeFocus("in-line", path, *ReadImage(path).real, [](auto & filter) {
    filter.SetWavelength(HeliumNeon);
    filter.SetMinimumDistance(-100);
    filter.SetMaximumDistance(0);
  });
}

void
FocusScene(const std::string & path)
{
  TimeFocus("scene", path, *ReadImage(path).real, [](auto & filter) {
    filter.SetWavelength(HeliumNeon);
    filter.SetMethod(HolographyEnums::Method::Direct);
    filter.SetMinimumDistance(-5000);
    filter.SetMaximumDistance(-200);
    filter.SetObjectType(ObjectType::Speckle);
  });
}

/** Host to host. */
void
Demodulate(const std::string & path)
{
  const auto frame = ReadImage(path).real;
  const auto filter = OffAxisDemodulationImageFilter<optics::RealImage>::New();
  filter->SetInput(frame);
  const auto step = [&] {
    frame->Modified();
    filter->Update();
  };
  Report("off-axis, first call", path, Milliseconds(step));
  Report("off-axis, sideband found", path, Median(step, 1, 15));
  filter->SetSideband(filter->GetAppliedSideband());
  Report("off-axis, sideband given", path, Median(step, 1, 15));
}

void
RemoveTwin(const std::string & path)
{
  const auto frame = ReadImage(path).real;
  const auto filter = TwinImageRemovalImageFilter<optics::RealImage>::New();
  filter->SetInput(frame);
  filter->SetWavelength(HeliumNeon);
  filter->SetDistance(-20);
  const auto step = [&] {
    frame->Modified();
    filter->Update();
  };
  Report("twin removal, 100 iterations", path, Median(step, 1, 3));
}
} // namespace
} // namespace itk::optics::test

int
main(int argc, char * argv[])
{
  using namespace itk::optics::test;
  itk::Object::GlobalWarningDisplayOff();
  return RunBenchmarks(
    { argv + 1, argv + argc },
    { { "cell", FocusCell },
      { "inline", FocusInLine },
      { "scene", FocusScene },
      { "offaxis", Demodulate },
      { "twin", RemoveTwin } },
    "usage: microscopy-benchmark cell|inline|scene|offaxis|twin FILE...\n"
    "cell takes a complex field, and the others a frame; all but offaxis need its pitch in the file.\n");
}
