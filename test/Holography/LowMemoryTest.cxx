// SPDX-License-Identifier: Apache-2.0
#include "Support/Fields.h"

namespace itk::optics::test
{
namespace
{
ITK_OPTICS_ON_EACH_DEVICE(LowMemory);

constexpr std::size_t Limit = 300'000;

TEST_P(LowMemory, GivesTheSameFieldAndPictureWithinTheLimit)
{
  for (const Size<2> size : { Size<2>{ 512, 256 }, Size<2>{ 301, 227 } })
  {
    for (const Method method : Methods)
    {
      const auto input = Noise(size);
      const auto run = [&](const auto & filter, std::size_t limit) {
        if (size[0] == 301)
        {
          filter->SetPadding(0.1);
          filter->PadWithMeanOn();
          filter->SetAperture({ { 20, 3 }, { 270, 211 } });
        }
        if (m_Device)
        {
          m_Device->peakBytes = 0;
        }
        filter->SetNumberOfWorkUnits(2); // on the test device each takes work memory
        filter->SetMemoryLimit(limit);
        auto result = Result(filter);
        EXPECT_EQ(filter->GetLowMemoryModeUsed(), limit > 0 && GetBackend() == Backend::CUDA);
        EXPECT_TRUE(!m_Device || limit == 0 || m_Device->peakBytes <= limit);
        return result;
      };
      const auto field = [&](std::size_t limit) { return run(MakeFilter(input, GetBackend(), method, 70), limit); };
      const auto picture = [&](std::size_t limit) {
        return run(MakeFilter<View>(input, GetBackend(), method, 70), limit);
      };
      EXPECT_LE(RelativeError(field(Limit), field(0)), 1e-6) << method << size;
      EXPECT_LE(GreyDifference(picture(Limit), picture(0)), 1) << method << size;
    }
  }
}

TEST_P(LowMemory, ChainsThroughDeviceOutputs)
{
  const auto input = Noise({ 256, 300 });
  const auto there = MakeFilter(input, GetBackend(), Method::AngularSpectrum, 9);
  const auto back = MakeFilter(there->GetDeviceOutput(), GetBackend(), Method::AngularSpectrum, -9);
  there->SetNumberOfWorkUnits(2);
  back->SetNumberOfWorkUnits(2);
  for (int limits = 0; limits < 5; ++limits)
  {
    there->SetMemoryLimit(limits % 2 == 1 ? Limit : 0);
    back->SetMemoryLimit(limits / 2 == 1 ? Limit : 0);
    EXPECT_LE(RelativeError(Result(back), input), 1e-5) << limits;
  }
}

using SmallDevice = WithTestDevice;

TEST_F(SmallDevice, EveryLimitIsKept)
{
  const auto input = Noise({ 200, 150 });
  const auto view = MakeFilter<View>(input, Backend::CUDA, Method::AngularSpectrum, 5);
  const auto expected = Result(MakeFilter<View>(input, Backend::CPU, Method::AngularSpectrum, 5));
  view->SetNumberOfWorkUnits(2);
  for (std::size_t limit = 150'000; limit < 1'300'000; limit += 50'000)
  {
    view->SetMemoryLimit(limit);
    m_Device->peakBytes = 0;
    EXPECT_EQ(GreyDifference(Result(view), expected), 0) << limit;
    EXPECT_LE(m_Device->peakBytes, limit);
  }
  EXPECT_FALSE(view->GetLowMemoryModeUsed());
}

TEST_F(SmallDevice, TooLittleMemoryTurnsTheModeOnByItself)
{
  const auto input = Noise({ 400, 300 });
  const auto filter = MakeFilter(input, Backend::CUDA, Method::AngularSpectrum, 5);
  const auto expected = Result(MakeFilter(input, Backend::CPU, Method::AngularSpectrum, 5));
  filter->SetNumberOfWorkUnits(2);
  m_Device->capacity = 1'500'000;
  EXPECT_EQ(RelativeError(Result(filter), expected), 0);
  EXPECT_TRUE(filter->GetLowMemoryModeUsed());

  filter->SetMemoryLimit(1000);
  EXPECT_THAT(ErrorOf([&] { filter->Update(); }), HasSubstr("memory limit"));
  filter->SetMemoryLimit(0);
  m_Device->capacity = 100'000'000;
  EXPECT_EQ(RelativeError(Result(filter), expected), 0);
  EXPECT_FALSE(filter->GetLowMemoryModeUsed());
}

using FullGpu = WithGpu;

TEST_F(FullGpu, TooLittleMemoryTurnsTheModeOnByItself)
{
  for (const Size<2> size : { Size<2>{ 4096, 4096 }, Size<2>{ 4100, 3900 } })
  {
    const auto input = Noise(size);
    const auto expected = Result(MakeFilter(input, Backend::CUDA, Method::Convolution, 100));
    const auto gpu = DeviceFor(Backend::CUDA);
    Buffer     ballast;
    ballast.Resize(gpu, gpu->FreeBytes() - 200'000'000);
    const auto filter = MakeFilter(input, Backend::CUDA, Method::Convolution, 100);
    EXPECT_LE(RelativeError(Result(filter), expected), 1e-6);
    EXPECT_TRUE(filter->GetLowMemoryModeUsed());
  }
}
} // namespace
} // namespace itk::optics::test
