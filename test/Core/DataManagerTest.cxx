// SPDX-License-Identifier: Apache-2.0
// What moves, and what is allocated, counted on the test device.
#include "Core/detail/FftwLine.h"
#include "Core/detail/HostDevice.h"
#include "Support/Fields.h"
#include "itkOpticsUploadImageFilter.h"

#include <thread>

namespace itk::optics::test
{
namespace
{
class DataManagement : public WithTestDevice
{
protected:
  Propagation::Pointer
  OnDevice(Method method = Method::AngularSpectrum) const
  {
    return MakeFilter(m_Input, Backend::CUDA, method, 5);
  }

  void
  ExpectRight(const Field * output, double distance, Method method = Method::AngularSpectrum) const
  {
    EXPECT_EQ(RelativeError(output, Result(MakeFilter(m_Input, Backend::CPU, method, distance))), 0);
  }

  Field::Pointer m_Input{ Noise({ 48, 40 }) };
};

TEST_F(DataManagement, ChainMakesOneUploadAndOneDownload)
{
  const auto first = OnDevice();
  const auto second = MakeFilter(first->GetDeviceOutput(), Backend::Auto, Method::Convolution, 2);
  const auto display = DisplayFilter::New();
  display->SetInput(second->GetDeviceOutput());
  const auto onDevice = Result(display);
  EXPECT_EQ(m_Device->uploads, 1);
  EXPECT_EQ(m_Device->downloads, 1);
  EXPECT_EQ(display->GetBackendUsed(), Backend::CUDA);
  EXPECT_EQ(first->GetOutput()->GetBufferPointer(), nullptr);

  // The same code runs on the CPU, and with the back ends mixed.
  first->SetBackend(Backend::CPU);
  display->SetBackend(Backend::CPU);
  EXPECT_EQ(GreyDifference(Result(display), onDevice), 0);
  EXPECT_EQ(m_Device->uploads, 2);
  EXPECT_EQ(m_Device->downloads, 2);
  second->SetBackend(Backend::CPU);
  EXPECT_EQ(GreyDifference(Result(display), onDevice), 0);
  EXPECT_EQ(m_Device->uploads + m_Device->downloads, 4);
  EXPECT_EQ(m_Device->bytes, 0U);
}

TEST_F(DataManagement, ImportedPixelsAreReadWhereTheyLie)
{
  const auto source = OnDevice();
  source->GetDeviceOutput()->Update();
  auto                      pixels = source->GetDeviceOutput()->ExportPixels();
  const std::weak_ptr<void> watch = pixels;
  const auto *              address = pixels.get();

  auto image = Propagation::InputDeviceImageType::New();
  image->CopyInformation(m_Input);
  image->SetRegions(m_Input->GetBufferedRegion());
  EXPECT_THAT(ErrorOf([&] { image->ExportPixels(); }), HasSubstr("no pixels"));
  image->ImportPixels(address, Backend::CUDA, std::move(pixels));
  EXPECT_EQ(image->GetPixelLocation(), Backend::CUDA);
  EXPECT_EQ(image->ExportPixels().get(), address);

  // The source's next run leaves what it has exported alone.
  source->SetDistance(9);
  source->GetDeviceOutput()->Update();
  EXPECT_NE(source->GetDeviceOutput()->ExportPixels().get(), address);
  auto back = MakeFilter(image.GetPointer(), Backend::CUDA, Method::AngularSpectrum, -5);
  EXPECT_LT(RelativeError(Result(back), m_Input), 1e-5);
  EXPECT_EQ(m_Device->uploads, 1);
  EXPECT_FALSE(watch.expired());
  image = nullptr;
  back = nullptr;
  EXPECT_TRUE(watch.expired());
}

TEST_F(DataManagement, NewDistanceOrFrameAllocatesAndPlansNothing)
{
  for (const Method method : Methods)
  {
    const auto filter = OnDevice(method);
    filter->Update();
    const int         allocations = m_Device->allocations + m_Device->pinnedAllocations;
    const int         uploads = m_Device->uploads;
    const std::size_t plans = FftwLine::PlansMade();

    filter->SetDistance(-7);
    filter->Update();
    EXPECT_EQ(m_Device->uploads, uploads) << method;
    m_Input->GetPixel({ 3, 4 }) += 5;
    m_Input->Modified();
    filter->Update();
    EXPECT_EQ(m_Device->uploads, uploads + 1) << method;
    filter->SetInput(m_Input = Noise({ 48, 40 }, 7));
    filter->Update();
    filter->SetDistance(9);
    filter->Update();

    EXPECT_EQ(m_Device->allocations + m_Device->pinnedAllocations, allocations) << method;
    EXPECT_EQ(FftwLine::PlansMade(), plans) << method;
    ExpectRight(filter->GetOutput(), 9, method);
  }
}

TEST_F(DataManagement, NewDistanceSkipsThePassThatDoesNotDependOnIt)
{
  const auto filter = OnDevice();
  int        reports = 0;
  filter->AddObserver(ProgressEvent(), [&](const EventObject &) { ++reports; });
  filter->Update();
  const int whole = std::exchange(reports, 0);
  filter->SetDistance(6);
  filter->Update();
  EXPECT_EQ(reports, whole - 1);
  ExpectRight(filter->GetOutput(), 6);
}

TEST_F(DataManagement, ModifiedOnTheFilterReadsEditedPixels)
{
  const auto filter = OnDevice();
  filter->Update();
  m_Input->GetPixel({ 1, 1 }) = 100;
  filter->Modified();
  filter->Update();
  ExpectRight(filter->GetOutput(), 5);
}

TEST_F(DataManagement, TheOtherOutputIsACopyAndNeverStale)
{
  for (const Backend backend : { Backend::CUDA, Backend::CPU })
  {
    const auto filter = MakeFilter(m_Input, backend, Method::AngularSpectrum, 5);
    const auto back = OpticsUploadImageFilter<Field>::New();
    back->SetInput(filter->GetDeviceOutput());
    int runs = 0;
    filter->AddObserver(StartEvent(), [&](const EventObject &) { ++runs; });

    filter->Update();
    back->Update();
    ExpectRight(back->GetOutput(), 5);
    EXPECT_EQ(runs, 1);

    filter->SetDistance(6);
    const int downloads = m_Device->downloads;
    filter->GetDeviceOutput()->Update();
    EXPECT_EQ(m_Device->downloads, downloads);
    EXPECT_EQ(filter->GetOutput()->GetBufferedRegion().GetNumberOfPixels(), 0U);
    const std::uint64_t generation = filter->GetDeviceOutput()->GetGeneration();
    filter->Update();
    ExpectRight(filter->GetOutput(), 6);
    EXPECT_EQ(filter->GetDeviceOutput()->GetGeneration(), generation);
    EXPECT_EQ(runs, 2);
  }
}

TEST_F(DataManagement, ADeviceImageThatWasTakenAwayKeepsItsPixels)
{
  const auto filter = OnDevice();
  const auto grafted = Propagation::OutputDeviceImageType::New();
  filter->GetDeviceOutput()->Update();
  grafted->Graft(filter->GetDeviceOutput());
  filter->SetDistance(6);
  filter->GetDeviceOutput()->Update();
  const Propagation::OutputDeviceImageType::Pointer disconnected = filter->GetDeviceOutput();
  disconnected->DisconnectPipeline();
  filter->SetDistance(7);
  filter->GetDeviceOutput()->Update();

  const auto back = OpticsUploadImageFilter<Field>::New();
  back->SetInput(grafted);
  ExpectRight(Result(back), 5);
  back->SetInput(disconnected);
  ExpectRight(Result(back), 6);
  EXPECT_THROW(grafted->Graft(m_Input.GetPointer()), ExceptionObject);
}

TEST_F(DataManagement, PinnedOutputOutlivesItsFilter)
{
  Field::Pointer output = Result(OnDevice());
  EXPECT_EQ(m_Device->bytes, 0U);
  EXPECT_EQ(m_Device->pinnedBytes, sizeof(Field::PixelType) * 48 * 40);
  ExpectRight(output, 5);
  output = nullptr;
  EXPECT_EQ(m_Device->pinnedBytes, 0U);
}

TEST_F(DataManagement, OutputsThatAreTakenAwayReusePinnedMemory)
{
  const auto filter = OnDevice();
  for (int frame = 0; frame < 5; ++frame)
  {
    filter->SetDistance(frame);
    ExpectRight(Result(filter), frame);
  }
  EXPECT_EQ(m_Device->pinnedAllocations, 1);
}

TEST_F(DataManagement, PinnedMemoryIsCapped)
{
  const auto        pool = HostPool::For(m_Device);
  const std::size_t bytes = HostPool::PinnedCap / 5 * 3;
  auto              pinned = pool->Lease(bytes);
  const auto        ordinary = pool->Lease(bytes);
  EXPECT_NE(ordinary, nullptr);
  EXPECT_EQ(m_Device->pinnedBytes, bytes);
  pinned.reset();
  pinned = pool->Lease(bytes + 1); // the idle block makes way
  EXPECT_EQ(m_Device->pinnedBytes, bytes + 1);
}

TEST_F(DataManagement, PublicAllocatorGivesPinnedImages)
{
  const auto frame = Picture::New();
  frame->SetRegions(MakeSize(30, 20));
  OpticsAllocatePinned(frame.GetPointer());
  frame->FillBuffer(7);
  EXPECT_EQ(m_Device->pinnedBytes, 600U);
  EXPECT_EQ(frame->GetPixel({ 29, 19 }), 7);
}

TEST_F(DataManagement, ReleaseDataFlagFreesTheDeviceImage)
{
  const auto upload = OpticsUploadImageFilter<Field>::New();
  upload->SetInput(m_Input);
  upload->GetDeviceOutput()->ReleaseDataFlagOn();
  const auto filter = MakeFilter(upload->GetDeviceOutput(), Backend::CPU, Method::AngularSpectrum, 5);
  filter->Update();
  EXPECT_EQ(m_Device->bytes, 0U);
  filter->SetDistance(6);
  ExpectRight(Result(filter), 6);
}

TEST_F(DataManagement, AnotherThreadWaitsForTheWriterAndTheWriterForIt)
{
  Buffer buffer;
  buffer.Resize(m_Device, 64);
  buffer.Write();
  buffer.Read();
  buffer.Write();
  EXPECT_EQ(m_Device->waits, 0);
  std::thread([&] {
    buffer.Read();
    buffer.Read();
  }).join();
  EXPECT_EQ(m_Device->waits, 1);
  buffer.Write();
  EXPECT_EQ(m_Device->waits, 2);
}

TEST(Backends, EnvironmentSetsTheDefault)
{
  EXPECT_EQ(Propagation::New()->GetBackend(), Backend::Auto);
  setenv("ITKOPTICS_BACKEND", "cpu", 1);
  EXPECT_EQ(Propagation::New()->GetBackend(), Backend::CPU);
  setenv("ITKOPTICS_BACKEND", "opencl", 1);
  EXPECT_THAT(ErrorOf([] { Propagation::New(); }), HasSubstr("auto, cpu or cuda"));
  unsetenv("ITKOPTICS_BACKEND");
}

TEST(Backends, WithoutAGpuAutoIsTheCpuAndCudaSaysWhy)
{
  if (OpticsBackends::IsAvailable(Backend::CUDA))
  {
    GTEST_SKIP() << "this machine has a GPU";
  }
  const auto filter = MakeFilter(Noise({ 8, 8 }), Backend::CUDA, Method::Direct, 50);
  EXPECT_THAT(OpticsBackends::Describe(Backend::CUDA), ::testing::ContainsRegex("driver|not built|GPU"));
  EXPECT_THAT(ErrorOf([&] { filter->Update(); }), HasSubstr(OpticsBackends::Describe(Backend::CUDA)));
  filter->SetBackend(Backend::Auto);
  filter->Update();
  EXPECT_EQ(filter->GetBackendUsed(), Backend::CPU);
}

TEST(Pointwise, PhaseFactorAndDecayMatchTheLibrary)
{
  for (int i = -20000; i <= 20000; ++i)
  {
    const double  turns = i * 79.1234567;
    const Complex value = PhaseFactor(turns);
    ASSERT_LT(std::abs(Wide(value.re, value.im) - Turn(turns)), 4e-7) << turns;
    const float x = static_cast<float>(std::abs(i)) / 500;
    ASSERT_NEAR(Decay(x), std::exp(-x), 3e-6 * std::exp(-x) + 1e-13) << x;
  }
}
} // namespace
} // namespace itk::optics::test
