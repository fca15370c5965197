// SPDX-License-Identifier: Apache-2.0
// Queues and recordings, behind a camera that does as a script says.
#include "IO/Live/Grabber.h"
#include "Support/Devices.h"
#include "Support/Files.h"
#include "Support/ImageFiles.h"
#include "itkOpticsReplaySource.h"

#include <gmock/gmock.h>

#include <numeric>
#include <random>
#include <thread>

namespace itk::optics::test
{
namespace
{
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Numbers = std::vector<std::size_t>;

/** Sends the frames of these numbers at once, each filled with its number, and then vanishes. */
class ScriptedSource final : public OpticsLiveSource
{
public:
  using Self = ScriptedSource;
  using Pointer = SmartPointer<Self>;
  itkFactorylessNewMacro(Self);

  Numbers numbers;

  void
  RunToItsEnd()
  {
    Start();
    while (GetStatus().frames < (GetCount() > 0 ? GetCount() : numbers.back() + 1))
    {
      std::this_thread::yield();
    }
  }

  /** With `failure`, the error at the end. */
  Numbers
  Drain(std::string & failure)
  {
    Numbers taken;
    failure = ErrorOf([&] {
      while (const auto frame = Next())
      {
        EXPECT_EQ(optics::PixelsOf(*frame->image).plane.Read(9, 4).re, frame->number);
        taken.push_back(frame->number);
      }
    });
    return taken;
  }

private:
  struct Script final : io::Grabber
  {
    void
    Start() override
    {}

    std::optional<Stamp>
    Grab(void * pixels) override
    {
      const std::size_t number = sent < numbers.size() ? numbers[sent++] : throw Error("it is gone");
      std::fill_n(static_cast<std::uint16_t *>(pixels), header.Area(), number);
      return Stamp{ number, 50 + 0.25 * static_cast<double>(number) };
    }

    Numbers     numbers;
    std::size_t sent{};
  };

  std::unique_ptr<io::Grabber>
  Open() override
  {
    auto script = std::make_unique<Script>();
    script->header.size = { 10, 5, 1 };
    script->header.type = PixelType::UInt16;
    script->numbers = numbers;
    return script;
  }
};

class LiveSource : public ::testing::Test
{
protected:
  LiveSource() { m_Source->SetBackend(Backend::CPU); }

  Folder                  m_Folder;
  ScriptedSource::Pointer m_Source{ ScriptedSource::New() };
  std::string             m_Failure;
};

TEST_F(LiveSource, ListsWhatTheCameraAndASlowTakerHaveLost)
{
  m_Source->numbers = { 0, 1, 4, 5, 6, 8, 12 };
  m_Source->SetBufferSize(400);
  m_Source->SetCount(11);
  m_Source->RunToItsEnd();
  EXPECT_THAT(m_Source->Drain(m_Failure), ElementsAre(0, 1, 4, 5));
  EXPECT_EQ(m_Failure, "");
  const OpticsFindings found = m_Source->GetFindings();
  EXPECT_THAT(found.GetNumbers("lost_ranges"), ElementsAre(2, 3, 6, 10));
  EXPECT_THAT(
    found.GetWarnings(),
    ElementsAre(
      "the work has lost 7 of 11 frames (2 by falling behind, 5 on their way from the camera): 2 to 3, 6 to 10"));
}

TEST_F(LiveSource, ADisplayGetsTheNewestAndARecordingAll)
{
  m_Source->numbers = { 0, 1, 2, 3 };
  m_Source->NewestOnlyOn();
  m_Source->SetPixelPitch(MakeVector(0.002, 0.003));
  m_Source->StartRecording(m_Folder / "raw.nrrd");
  m_Source->RunToItsEnd();
  EXPECT_THAT(m_Source->GetFindings().GetWarnings(), ElementsAre());
  EXPECT_THAT(m_Source->Drain(m_Failure), ElementsAre(3));
  EXPECT_THAT(m_Failure, HasSubstr("it is gone"));
  EXPECT_TRUE(m_Source->HasEnded());
  m_Source->StopRecording();

  const LoadedImage recording = ReadImage(m_Folder / "raw.nrrd");
  EXPECT_THAT(recording.size, ElementsAre(10, 5, 4));
  EXPECT_EQ(recording.type, PixelType::UInt16);
  EXPECT_EQ(recording.real->GetPixel({ 9, 4, 3 }), 3);
  EXPECT_EQ(recording.placement.spacing[1], 0.003);
  EXPECT_EQ(NotedNumber(recording.notes, FrameIntervalKey), 0.25);
  EXPECT_THAT(recording.warnings, ElementsAre());
}

TEST_F(LiveSource, EachFrameIsRecordedOrListedHoweverSmallTheQueue)
{

  for (const std::size_t buffer : { 1, 700, 1000000 })
  {
    std::mt19937 random(buffer);
    m_Source->numbers = { 1 };
    std::generate_n(std::back_inserter(m_Source->numbers), 500, [&, last = std::size_t{ 1 }]() mutable {
      return last += random() % 9 == 0 ? 3 : 1;
    });
    m_Source->SetBufferSize(buffer);

    m_Source->StartRecording(m_Folder / "raw.nrrd");
    m_Source->RunToItsEnd();
    m_Source->StopRecording();
    m_Source->Drain(m_Failure);
    const LoadedImage  recording = ReadImage(m_Folder / "raw.nrrd");
    std::istringstream table(m_Folder.Read("raw.nrrd.times.csv"));
    std::string        row;
    std::getline(table, row);
    EXPECT_EQ(row, "camera_frame,frame,time_s,unix_time_s");
    IndexValueType frame = 0;
    std::size_t    number = 0;
    for (; std::getline(table, row); ++number)
    {
      if (row != Text(number, ",,,"))
      {
        ASSERT_THAT(
          row,
          ::testing::StartsWith(Text(number, ',', frame, ',', std::fixed, 0.25 * static_cast<double>(number - 1))));
        ASSERT_EQ(recording.real->GetPixel({ 0, 0, frame++ }), number);
      }
    }
    EXPECT_EQ(number, m_Source->numbers.back() + 1);
    EXPECT_EQ(frame, recording.size[2]);
    EXPECT_EQ(m_Source->GetFindings().GetNumber("recording/lost_frames"), number - frame);
    EXPECT_TRUE(buffer < 1000000 || (frame == 501 && recording.notes.count(FrameIntervalKey) == 0));
  }
}

TEST_F(LiveSource, RefusesARecordingThatItCannotMake)
{
  EXPECT_THAT(ErrorOf([&] { m_Source->StartRecording(m_Folder / "raw.tif"); }), HasSubstr("is a .nrrd"));
  EXPECT_THAT(ErrorOf([&] { m_Source->StartRecording(m_Folder / "no/raw.nrrd"); }), HasSubstr("folder does not exist"));
  EXPECT_THAT(ErrorOf([&] { m_Source->Next(); }), HasSubstr("not been started"));
}

ITK_OPTICS_ON_EACH_DEVICE(Replay);

TEST_P(Replay, LoopsAndNeverComesEarly)
{
  const auto series = Image<std::int16_t, 3>::New();
  series->SetRegions(MakeSize(4, 2, 3));
  series->Allocate();
  std::iota(series->GetBufferPointer(), series->GetBufferPointer() + 24, -5);
  const auto replay = OpticsReplaySource::New();
  replay->SetInput(series);
  replay->SetBackend(GetBackend());
  EXPECT_THAT(ErrorOf([&] { replay->Start(); }), HasSubstr("`FrameRate`"));
  replay->SetFrameRate(100);
  replay->SetCount(7);
  const auto start = std::chrono::steady_clock::now();
  replay->Start();
  std::vector<float> firsts;
  while (const auto frame = replay->Next())
  {
    firsts.push_back(optics::PixelsOf(*frame->image).plane.Read(0, 0).re);
    EXPECT_DOUBLE_EQ(frame->time, 0.01 * static_cast<double>(frame->number));
    EXPECT_GE(std::chrono::duration<double>(frame->arrival - start).count(), frame->time);
  }
  EXPECT_THAT(firsts, ElementsAre(-5, 3, 11, -5, 3, 11, -5));
}
} // namespace
} // namespace itk::optics::test
