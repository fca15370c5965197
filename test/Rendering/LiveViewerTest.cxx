// SPDX-License-Identifier: Apache-2.0
// The viewer behind a replay.
#include "Support/Dishes.h"
#include "Support/ViewerFixture.h"

namespace itk::optics::test::dishes
{
namespace
{
using ::testing::HasSubstr;

template <typename TViewer>
class WithLiveFrames : public TViewer
{
protected:
  /** A dome of 5 rad, which is 423 nm, in 12-bit fringes of the other sideband. */
  void
  WriteFrames(double gain = 1) const
  {
    std::string bytes;
    const auto  frames =
      Record(4, [](int x, int y, int) { return 5 * std::pow(std::max(1 - 9 * Bowl(x, y), 0.0), 2); }, -1);
    std::for_each_n(frames->GetBufferPointer(), 4 * Side * Side, [&](float value) {
      const auto count = static_cast<int>(std::clamp(gain * value, 0.0, 4095.0));
      bytes += { static_cast<char>(count), static_cast<char>(count >> 8) };
    });
    this->m_Folder.Write("cells.nrrd",
                         Text("NRRD0004\ntype: uint16\ndimension: 3\nsizes: ",
                              Side,
                              ' ',
                              Side,
                              " 4\nendian: little\nencoding: raw\n\n",
                              bytes));
  }

  static int
  CountNear(const optics::RealImage & window, const std::array<float, 3> & colour)
  {
    const auto area = static_cast<std::ptrdiff_t>(window.GetBufferedRegion().GetNumberOfPixels() / 3);
    int        count = 0;
    for (const float * red = window.GetBufferPointer(); red < window.GetBufferPointer() + area; ++red)
    {
      count += std::hypot(red[0] - colour[0], red[area] - colour[1], red[2 * area] - colour[2]) < 30 ? 1 : 0;
    }
    return count;
  }

  double
  PeakOfProfile() const
  {
    const std::vector<double> profile = this->Report()["profile"];
    return *std::max_element(profile.begin(), profile.end());
  }

  void
  ExpectOpticalPath(const std::string & backend) const
  {
    WriteFrames();
    const auto window = this->Shoot(Text(Cells, "--thresholds 0,423 --backend ", backend));
    EXPECT_EQ(this->Report()["show"], "opd");
    EXPECT_NEAR(PeakOfProfile(), 423, 5);
    EXPECT_GT(CountNear(*window, { 41, 13, 89 }), 300000) << "the background";
    EXPECT_GT(CountNear(*window, { 252, 235, 56 }), 500) << "the top";
    EXPECT_GT(CountNear(*window, { 80, 230, 120 }), 100) << "the ring round the sideband";
    EXPECT_EQ(CountNear(*window, { 255, 40, 40 }), 0) << "saturation";
  }

  static constexpr const char * Cells = "cells.nrrd --replay 30 --offaxis --wavelength 532nm --pitch 2um ";
};

using LiveViewer = WithLiveFrames<Viewer>;
using LiveViewerWindow = WithLiveFrames<ViewerWindow>;

TEST_F(LiveViewer, ShowsOpticalPathAndTheSideband)
{
  ExpectOpticalPath("cpu");
}

TEST_F(LiveViewer, PictureStaysOnTheGPU)
{
  RequireGpu();
  if (!IsSkipped() && !HasFailure())
  {
    ExpectOpticalPath("cuda");
    EXPECT_EQ(Report()["picture_stays_on_gpu"], true);
  }
}

TEST_F(LiveViewer, MarksSaturationAndShowsAFrameWithoutAnAnswerAsItIs)
{
  WriteFrames(2.4);
  EXPECT_GT(CountNear(*Shoot("cells.nrrd --show raw"), { 255, 40, 40 }), 5000);
  EXPECT_NEAR(Report()["saturated_share"], 0.15, 0.03);
  EXPECT_EQ(PeakOfProfile(), 4095);

  WriteFrames(0);
  const auto outcome = m_Folder.Run(Text("view ", Cells, "--screenshot shot.png --report report.json"));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("shown as it came"));
  EXPECT_EQ(Report()["show"], "raw");
  Fail("view cells.nrrd --replay 30 --offaxis --show opd --screenshot a.png", 2, "with both as opd");
}

TEST_F(LiveViewer, RecordsEveryFrameThoughItShowsFewer)
{
  WriteFrames();
  Succeed("view cells.nrrd --replay 1000 --offaxis --benchmark 60 --record raw-frames.nrrd --report report.json");
  EXPECT_LT(Report()["frames_shown"], 60);
  EXPECT_EQ(Report()["lost_frames"], 0);
  EXPECT_EQ(ReadImage(m_Folder / "raw-frames.nrrd").size[2], 60U);
}

TEST_F(LiveViewer, AFilmHasWhatTheWindowShows)
{
  if (std::string_view(ITK_OPTICS_FFMPEG).empty())
  {
    GTEST_SKIP() << "this build has no FFmpeg";
  }
  Succeed("hologram raw.nrrd stack.nrrd --wavelength 532 --stack 0.2:0.25:1.2");
  for (const std::string name : { "a.mp4", "a.mp4", "a.mkv", "a.avi" })
  {
    const auto window = Shoot("stack.nrrd --window 641,481 --film " + name);
    const auto film = ReadImage(m_Folder / name).real;
    ASSERT_EQ(film->GetBufferedRegion().GetSize(), MakeSize(640, 480, 5));
    double error = 0;
    for (IndexValueType at = 0; at < IndexValueType{ 640 } * 380; ++at)
    {
      error +=
        std::abs(film->GetPixel({ at % 640, at / 640, 4 }) - window->GetPixel({ at % 640, at / 640, 1 })) / (640 * 380);
    }
    EXPECT_LT(error, 3) << name;
  }
  WriteFrames();
  Succeed(Text("view ", Cells, "--film live.mp4 --count 30"));
  EXPECT_GT(ReadImage(m_Folder / "live.mp4").size[2], 0U);
  Fail("view stack.nrrd --film a.gif", 2, "a film is an .mp4");
}

TEST_F(LiveViewerWindow, KeysTakeAReferenceRecordAndPause)
{
  WriteFrames();
  const std::string printed = Drive(Cells, "key c sleep 0.5 key space e sleep 0.3 key c");
  EXPECT_THAT(printed, HasSubstr("saved cells-reference-001.nrrd"));
  EXPECT_EQ(ReadImage(m_Folder / "cells-reference-001.nrrd").size[2], 1U);
  EXPECT_EQ(Report()["has_reference"], true);
  EXPECT_NEAR(PeakOfProfile(), 0, 0.01) << "the paused frame over itself";
  const std::size_t frames = ReadImage(m_Folder / "cells-recording-001.nrrd").size[2];
  EXPECT_THAT(printed, HasSubstr(Text("recorded cells-recording-001.nrrd: ", frames, " frames")));
  EXPECT_EQ(Report()["recording"]["lost_frames"], 0);

  // The picture is centred at 760, 204. The line misses the dome.
  Drive(Cells, "key e shift+e p p p p mousemove 600 40 mousedown 3 mousemove 900 60 mouseup 3 key t");
  EXPECT_EQ(Report()["show"], "unwrapped");
  EXPECT_EQ(Report()["has_reference"], false);
  EXPECT_NEAR(PeakOfProfile(), 0.05, 0.05);
}

TEST_F(LiveViewerWindow, AKeyFilmsACamera)
{
  if (std::string_view(ITK_OPTICS_FFMPEG).empty() || !HasAravis())
  {
    GTEST_SKIP() << "this build lacks FFmpeg or Aravis";
  }
  EXPECT_THAT(Drive("camera:Fake_1", "key f sleep 0.3 key f"), HasSubstr("saved camera-film-001.mp4"));
  EXPECT_EQ(ReadImage(m_Folder / "camera-film-001.mp4").size[0], 1800U);
}

TEST_F(LiveViewerWindow, AKeyRefocuses)
{
  Drive(Text("raw.nrrd --replay 20 --distance 0.9", ViewedOptics), "key a");
  EXPECT_NEAR(Report()["distance_mm"], 1.2, 0.01);

  Succeed(Text("simulate hologram cells.nrrd --size 768 --object phase --phase 0.7 --distance 2 --sideband 190,-200 "
               "--photons 1000",
               ViewedOptics));
  Drive(Text("cells.nrrd --replay 20 --offaxis", ViewedOptics), "key Up Down");
  EXPECT_NEAR(Report()["distance_mm"], 0, 0.01);
  Drive(Text("cells.nrrd --replay 20 --offaxis", ViewedOptics), "key a");
  EXPECT_NEAR(Report()["distance_mm"], -2, 0.1) << "the depth of field is 0.8";
  EXPECT_EQ(Report()["show"], "opd");
}
} // namespace
} // namespace itk::optics::test::dishes
