// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/FftwLine.h"
#include "Core/detail/SeriesEngine.h"
#include "Support/Devices.h"
#include "Support/Resident.h"
#include "Workflows/Recordings.h"
#include "itkHologramSimulation.h"
#include "itkOffAxisDemodulationImageFilter.h"
#include "itkQuadratureWorkflow.h"
#include "itkRegionOfInterestImageFilter.h"
#include "itkStreamingImageFilter.h"
#include "itkUnwrapWorkflow.h"

#include <gmock/gmock.h>

#include <valarray>

namespace itk::optics::test::drifting
{
namespace
{
using Quantity = WorkflowEnums::Quantity;
using ::testing::HasSubstr;

ITK_OPTICS_ON_EACH_DEVICE(Streaming);

TEST_P(Streaming, OffAxisFramesBecomeOpticalPath)
{
  const auto workflow = ToOpticalPath(OffAxisFrames(5), GetBackend());
  workflow->Update();
  const auto truth =
    Frames<optics::RealImage>(5, [](int x, int y, int frame) { return PhaseAt(x, y, frame) * 532 / (2 * Pi); });
  EXPECT_THAT(SlicesOf(*workflow->GetOutput()), ::testing::Pointwise(::testing::FloatNear(2), SlicesOf(*truth)));
  EXPECT_THAT(workflow->GetWarnings(), ::testing::IsEmpty());
  EXPECT_EQ(workflow->GetFindings().GetNumbers("frames/residues"), std::vector<double>(5, 0));
  EXPECT_THAT(workflow->GetFindings().GetNumbers("sideband"),
              ::testing::Pointwise(::testing::DoubleNear(0.5), { 90, -76 }));
  EXPECT_EQ(NotesOf(workflow->GetOutput()->GetMetaDataDictionary())[ValueUnitKey], "nm");
}

TEST_P(Streaming, RegionsPiecesAndPushesGiveTheFramesOfTheWhole)
{
  const auto whole = ToOpticalPath(OffAxisFrames(5), GetBackend());
  whole->Update();

  const auto part = ToOpticalPath(OffAxisFrames(5), GetBackend());
  part->UpdateOutputInformation();
  part->GetOutput()->SetRequestedRegion({ MakeIndex(7, 9, 2), MakeSize(3, 3, 2) });
  part->Update();
  EXPECT_EQ(part->GetOutput()->GetBufferedRegion(), ImageRegion<3>(MakeIndex(0, 0, 2), MakeSize(Width, Height, 2)));
  EXPECT_EQ(SlicesOf(*part->GetOutput()), SlicesOf(*whole->GetOutput(), 2, 2));

  const auto pieces = StreamingImageFilter<optics::RealImage, optics::RealImage>::New();
  pieces->SetInput(part->GetOutput());
  pieces->SetNumberOfStreamDivisions(3);
  pieces->Update();
  EXPECT_EQ(SlicesOf(*pieces->GetOutput()), SlicesOf(*whole->GetOutput()));

  // A camera's driver fills one buffer again and again.
  const auto pushed = ToOpticalPath(nullptr, GetBackend());
  const auto buffer = OffAxisFrames(1);
  for (int frame = 0; frame < 5; ++frame)
  {
    std::copy_n(OffAxisFrames(1, frame)->GetBufferPointer(), Width * Height, buffer->GetBufferPointer());
    pushed->Push(buffer);
    EXPECT_EQ(SlicesOf(*pushed->GetOutput()), SlicesOf(*whole->GetOutput(), frame, 1)) << frame;
  }
}

TEST_P(Streaming, FramesOnTheDeviceGiveTheSameAlsoAroundADarkOne)
{
  const auto frames = OffAxisFrames(6);
  std::fill_n(&frames->GetPixel({ 0, 0, 2 }), Width * Height, 100);
  const auto fromHost = ToOpticalPath(frames, GetBackend());
  const auto fromDevice = ToOpticalPath(Resident(*frames, GetBackend()), GetBackend());
  for (const auto & workflow : { fromHost, fromDevice })
  {
    workflow->SetFillValue(-1);
    workflow->Update();
    EXPECT_THAT(workflow->GetFindings().GetNumbers("bad_frames"), ::testing::ElementsAre(2));
  }
  EXPECT_EQ(SlicesOf(*fromDevice->GetOutput()), SlicesOf(*fromHost->GetOutput()));
}

TEST_P(Streaming, AChangeOfSettingOrInputIsSeen)
{
  const auto frames = OffAxisFrames(2);
  const auto workflow = ToOpticalPath(frames, GetBackend());
  workflow->Update();
  workflow->SetQuantity(Quantity::Field);
  std::copy_n(OffAxisFrames(2, 3)->GetBufferPointer(), 2 * Width * Height, frames->GetBufferPointer());
  frames->Modified();
  workflow->Update();
  const auto fresh = ToOpticalPath(OffAxisFrames(2, 3), GetBackend());
  fresh->SetQuantity(Quantity::Field);
  fresh->Update();
  EXPECT_EQ(workflow->GetResult(), workflow->GetFieldOutput());
  EXPECT_EQ(SlicesOf(*workflow->GetResult()), SlicesOf(*fresh->GetResult()));
}

TEST_P(Streaming, WhatPushesHaveChosenEndsWithASettingAFailureOrASize)
{
  const auto sidebandOf = [](const HologramWorkflow & workflow) {
    return workflow.GetFindings().GetNumber("sideband");
  };
  const auto workflow = HologramWorkflow::New();
  workflow->SetBackend(GetBackend());
  workflow->OffAxisOn();
  const auto frame = OffAxisFrames(1);
  workflow->Push(frame);
  workflow->Push(frame);
  workflow->UseOppositeSidebandOn();
  workflow->Update();
  EXPECT_NEAR(sidebandOf(*workflow), -90, 0.5);

  workflow->SetObjectDistance(0);
  workflow->SetWavelength(Wavelength);
  workflow->SetPixelPitch(1e-3);
  workflow->Push(frame);
  workflow->SetOutputPitch(MakeVector(3e-3, 3e-3));
  EXPECT_THROW(workflow->Push(Frames<optics::RealImage>(1, [](int, int, int) { return NAN; })), ExceptionObject);
  workflow->Push(frame);
  EXPECT_EQ(workflow->GetOutput()->GetSpacing()[0], 3e-3);

  const auto half = RegionOfInterestImageFilter<Counts, Counts>::New();
  half->SetInput(frame);
  half->SetRegionOfInterest(ImageRegion<3>(MakeSize(Width / 2, Height, 1)));
  workflow->Push(half->GetOutput());
  EXPECT_NEAR(sidebandOf(*workflow), -45, 0.5);
}

TEST_P(Streaming, FourCamerasArePushedFromTheirOwnBuffers)
{
  const auto workflow = QuadratureWorkflow::New();
  workflow->SetBackend(GetBackend());
  const std::array buffers{ CameraFrames(1, 0), CameraFrames(1, 1), CameraFrames(1, 2), CameraFrames(1, 3) };
  for (int frame = 0; frame < 3; ++frame)
  {
    for (unsigned int camera = 0; camera < 4; ++camera)
    {
      const auto all = CameraFrames(3, camera);
      std::copy_n(&all->GetPixel(MakeIndex(0, 0, frame)), Width * Height, buffers[camera]->GetBufferPointer());
      camera > 0 ? workflow->SetMixedImage(camera, buffers[camera]) : void();
    }
    workflow->Push(buffers[0]);
    EXPECT_NEAR(workflow->GetOutput()->GetPixel(MakeIndex(70, 60, 0)), PhaseAt(70, 60, frame), 1e-3) << frame;
  }
}

TEST_P(Streaming, AnEditOfAFiltersOutputIsSeen)
{
  const auto source = RegionOfInterestImageFilter<optics::RealImage, optics::RealImage>::New();
  source->SetInput(WrappedFrames(1));
  source->SetRegionOfInterest(source->GetInput()->GetBufferedRegion());
  const auto workflow = UnwrapWorkflow::New();
  workflow->SetBackend(GetBackend());
  workflow->SetInput(source->GetOutput());
  workflow->Update();
  source->GetOutput()->FillBuffer(1);
  source->GetOutput()->Modified();
  workflow->Update();
  EXPECT_THAT(SlicesOf(*workflow->GetOutput()), ::testing::Each(::testing::FloatNear(1, 1e-6)));
}

TEST_P(Streaming, ABadFrameIsNamedAndTheWorkflowGoesOn)
{
  const auto frames = WrappedFrames(4);
  frames->SetPixel(MakeIndex(5, 6, 2), 100);
  const auto workflow = UnwrapWorkflow::New();
  workflow->SetInput(frames);
  workflow->SetBackend(GetBackend());
  workflow->SlicesAreFramesOn();
  EXPECT_THAT(ErrorOf([&] { workflow->Update(); }), HasSubstr("frame 2: "));
  EXPECT_EQ(ErrorOf([&] { workflow->UpdateOnDevice(1); }), "");
  workflow->SetInput(WrappedFrames(4));
  workflow->Update();
  EXPECT_THAT(SlicesOf(*workflow->GetOutput()),
              ::testing::Pointwise(::testing::FloatNear(1e-5), SlicesOf(*Frames<optics::RealImage>(4, PhaseAt))));
}

TEST_P(Streaming, ItStopsWhenItIsAborted)
{
  const auto workflow = ToOpticalPath(OffAxisFrames(8), GetBackend());
  const auto tag = workflow->AddObserver(
    ProgressEvent(), [&](const EventObject &) { workflow->SetAbortGenerateData(workflow->GetProgress() > 0.3); });
  EXPECT_THROW(workflow->Update(), ProcessAborted);
  EXPECT_LT(workflow->GetFindings().GetNumbers("frames/residues").size(), 5U);
  workflow->RemoveObserver(tag);
  workflow->Update();
  EXPECT_EQ(workflow->GetFindings().GetNumbers("frames/residues").size(), 8U);
}

TEST_P(Streaming, ASimulationFeedsAWorkflowThatFindsItsFocus)
{
  const auto simulation = HologramSimulation::New();
  simulation->SetBackend(GetBackend());
  simulation->SetSize(MakeSize(256, 192));
  simulation->SetPixelPitch(2e-3);
  simulation->SetWavelength(Wavelength);
  simulation->SetObjectDistance(1.25);
  const auto workflow = HologramWorkflow::New();
  workflow->SetBackend(GetBackend());
  workflow->SetInput(simulation->GetOutput());
  workflow->SetWavelength(Wavelength);
  workflow->SetAutofocusRange(MakeVector(0.5, 1.8));
  workflow->Update();
  EXPECT_NEAR(workflow->GetFindings().GetNumber("distance_mm"), 1.25, 0.02);
  EXPECT_EQ(workflow->GetOutput()->GetSpacing()[0], 2e-3);
}

/** As a command has when it runs by itself. */
struct OneRank : Peers
{
  int
  Rank() const override
  {
    return 0;
  }

  int
  Size() const override
  {
    return 1;
  }

  std::vector<std::string>
  Exchange(const std::string & own) override
  {
    return { own };
  }

  void
  Gather(const void * own, std::size_t bytes, void * all) override
  {
    Alone().Gather(own, bytes, all);
  }
};

class Transfers : public WithTestDevice
{
protected:
  /** Once the frames that are read ahead have their buffers, each must cost so many transfers of pixels, and no memory
   * and no plan. */
  void
  ExpectEachFrame(const std::function<OpticsSeriesFilter::Pointer(int)> & make, int uploads, int downloads, int bytes)
  {
    const auto costOf = [&](int frames) {
      const auto counts = [&] {
        return std::valarray<long>{ m_Device->imageUploads,      m_Device->imageDownloads,
                                    m_Device->imageBytes,        m_Device->allocations,
                                    m_Device->pinnedAllocations, static_cast<long>(FftwLine::PlansMade()) };
      };
      const std::valarray<long> before = counts();
      const auto                workflow = make(frames);
      workflow->SetBackend(Backend::CUDA);
      workflow->Update();
      return std::valarray<long>(counts() - before);
    };
    costOf(1);
    const std::valarray<long> more = costOf(9) - costOf(4);
    EXPECT_THAT(std::vector(std::begin(more), std::end(more)),
                ::testing::ElementsAre(5 * uploads, 5 * downloads, 5 * bytes * Width * Height, 0, 0, 0));
  }
};

TEST_F(Transfers, AnOffAxisFrameGoesUpOnceAsItIsStoredAndComesDownOnce)
{
  ExpectEachFrame([](int frames) { return ToOpticalPath(OffAxisFrames(frames), Backend::CUDA); }, 1, 1, 2 + 4);
  const auto refocused = [](int frames) {
    auto workflow = ToOpticalPath(OffAxisFrames(frames), Backend::CUDA);
    workflow->SetBackground(nullptr);
    workflow->SetPixelPitch(1e-3);
    workflow->SetObjectDistance(0.01);
    return workflow;
  };
  ExpectEachFrame(refocused, 1, 1, 2 + 4);
}

TEST_F(Transfers, AFrameThatLiesOnTheDeviceStaysThere)
{
  const auto workflow = ToOpticalPath(Resident(*OffAxisFrames(20), Backend::CUDA), Backend::CUDA);
  workflow->UpdateOutputInformation();
  workflow->Stream({}, 0, 4);
  const long uploads = m_Device->imageUploads;
  const long bytes = m_Device->imageBytes;
  workflow->Stream({}, 4);
  EXPECT_EQ(m_Device->imageUploads, uploads);
  EXPECT_LT(m_Device->imageBytes - bytes, 16 * Width * Height / 2); // a glimpse of each, for a closed shutter
}

TEST_F(Transfers, SoDoAnInLineFrameAndEachSliceOfItsStack)
{
  for (const int slices : { 1, 3 })
  {
    const auto make = [=](int frames) {
      auto workflow = HologramWorkflow::New();
      workflow->SetInput(CameraFrames(frames, 0));
      workflow->SetBackground(CameraFrames(1, 1));
      workflow->SetDark(Frames<Counts>(1, [](int, int, int) { return 100; }));
      workflow->SetWavelength(Wavelength);
      workflow->SetPixelPitch(2e-3);
      slices == 1 ? workflow->SetObjectDistance(0.5) : workflow->SetStackDistances({ 0.4, 0.5, 0.6 });
      return workflow;
    };
    ExpectEachFrame(make, 1, slices, 2 + 4 * slices);
  }
}

TEST_F(Transfers, AutoFinishesOnTheCpuWheneverTheGpuRunsOutOfMemory)
{
  OneRank    rank;
  const auto run = [&](Backend backend) {
    auto workflow = ToOpticalPath(OffAxisFrames(5), backend);
    workflow->GetEngine().peers = &rank;
    workflow->Update();
    return workflow;
  };
  const auto expected = SlicesOf(*run(Backend::CUDA)->GetOutput());
  const int  needed = m_Device->allocations;
  for (int granted = 0; granted < needed; ++granted)
  {
    m_Device->failsAt = m_Device->allocations + granted;
    const auto workflow = run(Backend::Auto);
    EXPECT_TRUE(SlicesOf(*workflow->GetOutput()) == expected) << granted;
    EXPECT_EQ(workflow->GetFindings().GetText("backend"), "cpu") << granted;
    EXPECT_THAT(workflow->GetWarnings(), ::testing::ElementsAre(HasSubstr("so the CPU does the work")));
  }
  m_Device->failsAt = m_Device->allocations;
  EXPECT_THAT(ErrorOf([&] { run(Backend::CUDA); }), HasSubstr("memory"));

  const auto filter = OffAxisDemodulationImageFilter<Counts>::New();
  filter->SetInput(OffAxisFrames(1));
  filter->SetBackend(Backend::Auto);
  filter->Update();
  EXPECT_EQ(filter->GetBackendUsed(), Backend::CPU);
}

TEST_F(Transfers, AProcessThatEndsWithItsJobOpensTheGpuOnlyForALongOne)
{
  for (const bool isLong : { false, true })
  {
    const auto workflow = ToOpticalPath(OffAxisFrames(2), Backend::Auto);
    workflow->SetPixelPitch(1e-3);
    std::vector<double> distances(isLong ? 100000 : 2);
    std::generate(distances.begin(), distances.end(), [next = 0.0]() mutable { return next += 1e-7; });
    workflow->SetStackDistances(distances);
    workflow->GetEngine().runsOnce = true;
    workflow->UpdateOutputInformation();
    EXPECT_EQ(workflow->GetFindings().GetText("backend"), isLong ? "cuda" : "cpu");
  }
}

TEST_F(Transfers, SoDoesAWrappedFrame)
{
  const auto make = [](int frames) {
    auto workflow = UnwrapWorkflow::New();
    workflow->SetInput(WrappedFrames(frames));
    workflow->SlicesAreFramesOn();
    workflow->SetMask(Frames<Counts>(1, [](int x, int, int) { return x > 3; }));
    workflow->SetBackgroundOrder(1);
    return workflow;
  };
  ExpectEachFrame(make, 1, 1, 4 + 4);
}

TEST_F(Transfers, SoDoesTheFrameOfEachCamera)
{
  const auto make = [](int frames) {
    auto workflow = QuadratureWorkflow::New();
    for (unsigned int camera = 0; camera < 4; ++camera)
    {
      workflow->SetMixedImage(camera, CameraFrames(frames, camera));
      workflow->SetSignalImage(camera, Frames<Counts>(2, [](int, int, int) { return 1000; }));
      workflow->SetReferenceImage(camera, Frames<Counts>(2, [](int, int, int) { return 1000; }));
    }
    return workflow;
  };
  ExpectEachFrame(make, 4, 1, 4 * 2 + 4);
}
} // namespace
} // namespace itk::optics::test::drifting
