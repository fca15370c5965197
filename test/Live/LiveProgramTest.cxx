// SPDX-License-Identifier: Apache-2.0
// `hologram` behind a replay, and behind Aravis's simulated camera.
#include "Core/detail/Quantile.h"
#include "Support/Dishes.h"
#include "Support/ImageFiles.h"
#include "Support/ProgramFixture.h"

#include <nlohmann/json.hpp>

#include <csignal>
#include <numeric>

namespace itk::optics::test::dishes
{
namespace
{
using ::testing::HasSubstr;

class LiveProgram : public ProgramFixture
{
protected:
  /** Left to itself, a short job from a file would stay on the CPU while a live one takes the GPU. */
  LiveProgram() { setenv("ITKOPTICS_BACKEND", DeviceFor(Backend::Auto)->SharesHostMemory() ? "cpu" : "cuda", 1); }
  ~LiveProgram() override { unsetenv("ITKOPTICS_BACKEND"); }

  /** Six frames of growing cells. In one the shutter is closed. */
  void
  WriteFrames(int dark = -1) const
  {
    const auto frames = Record(6, [&](int x, int y, int frame) { return (1 + 0.1 * frame) * m_Dish(x, y); }, -1);
    for (int at = 0; dark >= 0 && at < Side * Side; ++at)
    {
      frames->GetBufferPointer()[dark * Side * Side + at] =
        static_cast<float>(20 + 3 * NoiseAt(at % Side, at / Side, 9));
    }
    WriteImage(m_Folder / "frames.npy", *frames, 3);
  }

  std::size_t
  FramesIn(const std::string & name) const
  {
    return ReadImage(m_Folder / name).size[2];
  }

  std::size_t
  RowsOf(const std::string & name) const
  {
    const std::string table = m_Folder.Read(name + ".times.csv");
    return std::count(table.begin(), table.end(), '\n') - 1;
  }

  std::vector<float>
  ValuesIn(const std::string & name) const
  {
    const LoadedImage image = ReadImage(m_Folder / name);
    return { image.real->GetBufferPointer(), image.real->GetBufferPointer() + image.Pixels() };
  }

  /** Runs until the recording has some frames, and sends a signal. */
  Folder::Outcome
  Interrupt(int signal) const
  {
    RunningProgram program(
      m_Folder, "hologram frames.npy out.tif --replay 20 --count 1000 --record raw.nrrd --sampling native" + m_Cells);
    EXPECT_TRUE(program.Await([&] {
      return m_Folder.Names().count("out.tif.times.csv") > 0 && RowsOf("out.tif") > 3 &&
             m_Folder.Names().count("raw.nrrd.times.csv") > 0 && RowsOf("raw.nrrd") > 3;
    }));
    program.Signal(signal);
    program.Signal(signal); // as `timeout` does
    return program.Wait();
  }

  Dish        m_Dish{ 0.2 };
  std::string m_Cells{ " --offaxis --output unwrapped" };
};

TEST_F(LiveProgram, AReplayGivesWhatTheFileGivesAndRecordsIt)
{
  WriteFrames();
  Succeed("hologram frames.npy file.nrrd --residues file-residues.nrrd" + m_Cells);
  for (const std::string name : { "a.nrrd", "a.tif", "a.seq.nrrd" })
  {
    EXPECT_THAT(
      Succeed(Text(
        "hologram frames.npy ", name, " --replay 50 --residues residues.npy --record raw.nrrd --overwrite", m_Cells)),
      HasSubstr("negated"));
    EXPECT_EQ(ValuesIn(name), ValuesIn("file.nrrd"));
    EXPECT_EQ(NotedNumber(ReadImage(m_Folder / name).notes, FrameIntervalKey), 0.02);
    EXPECT_EQ(RowsOf(name), 6U);
  }
  EXPECT_EQ(ValuesIn("residues.npy"), ValuesIn("file-residues.nrrd"));
  EXPECT_EQ(ValuesIn("raw.nrrd"), ValuesIn("frames.npy"));
  EXPECT_THAT(m_Folder.Names(), ::testing::Not(::testing::Contains(HasSubstr("part"))));
  Fail("hologram frames.npy b.nrrd --replay 50 --record raw.nrrd" + m_Cells, 1, "raw.nrrd exists");

  const std::string stack = " --offaxis --wavelength 532 --pitch 2 --stack 0:0.1:0.2";
  Succeed("hologram frames.npy file.nrrd" + stack);
  Succeed("hologram frames.npy a.nrrd --replay 50" + stack);
  EXPECT_EQ(ValuesIn("a.nrrd"), ValuesIn("file.nrrd"));
  EXPECT_EQ(ReadImage(m_Folder / "a.nrrd").time.volumes, 6U);
}

TEST_F(LiveProgram, AClosedShutterIsNaNEvenAtTheStart)
{
  for (const int dark : { 0, 3 })
  {
    WriteFrames(dark);
    const auto outcome = m_Folder.Run("hologram frames.npy a.nrrd --replay 50" + m_Cells);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr(Text("frame ", dark, " is NaN")));
    const auto result = ReadImage(m_Folder / "a.nrrd").real;
    EXPECT_EQ(CountNan(*result), std::size_t{ Side } * Side);
    EXPECT_NEAR(m_Dish.MassIn(*result, 5), 1.5, 0.02);
  }
}

TEST_F(LiveProgram, ADarkStartChoosesNothingThoughTheSensorHasStripes)
{
  constexpr int dark = 25;
  const auto    lit = Record(1, [&](int x, int y, int) { return m_Dish(x, y); });
  for (const double stripes : { 0.0, 0.5, 3.0 })
  {
    const auto frames = Draw(MakeSize(Side, Side, dark + 2), [&](int x, int y, int frame) {
      return frame < dark ? 20 + 1.5 * NoiseAt(x, y, frame) + (x % 4 == 0 ? stripes : 0) : lit->GetPixel({ x, y, 0 });
    });
    WriteImage(m_Folder / "frames.npy", *frames, 3);
    for (const char * options : { "", " --sampling native", " --sideband -88.32,-72.96" })
    {
      const std::string command = Text("hologram frames.npy a.nrrd", m_Cells, options);
      m_Folder.Run(command);
      const std::vector<float> ofFile = ValuesIn("a.nrrd");
      EXPECT_THAT(m_Folder.Run(command + " --replay 500").err, HasSubstr("and 5 more are NaN")) << stripes << options;
      const std::vector<float> live = ValuesIn("a.nrrd");
      const auto               areAlike = [](float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); };
      EXPECT_TRUE(std::equal(live.begin(), live.end(), ofFile.begin(), ofFile.end(), areAlike)) << stripes << options;
    }
  }
  m_Folder.Run("hologram frames.npy a.nrrd" + m_Cells);
  EXPECT_EQ(m_Folder.Names().count("a.nrrd.times.csv"), 0U);
}

TEST_F(LiveProgram, DimFramesStayWhenBrightOnesFollow)
{
  const auto frames = Record(4, [&](int x, int y, int) { return m_Dish(x, y); });
  std::for_each_n(frames->GetBufferPointer(), 2 * Side * Side, [](float & value) { value /= 100; });
  WriteImage(m_Folder / "frames.npy", *frames, 3);
  Succeed("hologram frames.npy a.nrrd --replay 50" + m_Cells);
  EXPECT_NEAR(m_Dish.MassIn(*ReadImage(m_Folder / "a.nrrd").real, 0), 1, 0.02);
}

TEST_F(LiveProgram, FramesThatTheWorkLosesAreListed)
{
  WriteFrames();
  const auto outcome =
    m_Folder.Run("hologram frames.npy a.nrrd --replay 1e6 --count 300 --buffer 1MB --report report.json" + m_Cells);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("by falling behind"));
  EXPECT_EQ(nlohmann::json::parse(m_Folder.Read("report.json"))["lost_frames"], 300 - FramesIn("a.nrrd"));
  EXPECT_EQ(RowsOf("a.nrrd"), 300U);
}

TEST_F(LiveProgram, CtrlCCompletesTheResultAndTheRecording)
{
  WriteFrames();
  EXPECT_EQ(Interrupt(SIGINT).status, -SIGINT);
  EXPECT_GT(FramesIn("raw.nrrd"), 3U);
  EXPECT_EQ(FramesIn("out.tif"), FramesIn("raw.nrrd"));
  EXPECT_EQ(RowsOf("raw.nrrd"), FramesIn("raw.nrrd"));
  EXPECT_EQ(m_Folder.Names().size(), 5U);
}

TEST_F(LiveProgram, AKilledProgramLeavesFilesThatOpen)
{
  WriteFrames();
  EXPECT_EQ(Interrupt(SIGKILL).status, -SIGKILL);
  EXPECT_GE(FramesIn("raw.nrrd"), 3U);
  EXPECT_GE(FramesIn("out.tif.part.nrrd"), 3U);
  Fail("hologram frames.npy out.tif --replay 50" + m_Cells, 1, "a run that was cut short");
}

TEST_F(LiveProgram, AFullDiskLeavesTheFramesThatFitted)
{
  WriteFrames();
  // In blocks of 512 bytes: room for three frames and a half.
  const auto outcome =
    m_Folder.Run("hologram frames.npy a.nrrd --replay 50 --count 500 --record raw.nrrd --sampling native" + m_Cells,
                 " ulimit -f 4040");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("the recording ends after 3 frames"));
  std::vector<float> first = ValuesIn("frames.npy");
  first.resize(first.size() / 2);
  EXPECT_EQ(ValuesIn("raw.nrrd"), first);
  EXPECT_EQ(RowsOf("raw.nrrd"), 3U);
  EXPECT_GT(FramesIn("a.nrrd"), 3U);
}

TEST_F(LiveProgram, SaysWhatIsWrongAndLeavesNothing)
{
  WriteFrames();
  Fail("hologram frames.npy a.nrrd --count 3" + m_Cells, 2, "--count is for a camera or a --replay");
  Fail("hologram frames.npy a.nrrd --replay 9 --gain 3" + m_Cells, 2, "--gain is for a camera");
  Fail("hologram camera:Fake_1 a.nrrd --exposure 3" + m_Cells, 2, "needs its unit");
  Fail("hologram frames.npy a.nrrd --replay 9 --set-size 3", 2, "cannot be taken live");
  Fail("hologram frames.npy a.nrrd --replay 9 --record raw.tif" + m_Cells, 2, "is a .nrrd");
  Fail("hologram frames.npy a.nrrd --replay 9 --record frames.npy" + m_Cells, 2, "would overwrite");
  Fail(
    "hologram frames.npy a.nrrd --replay 9 --record raw.nrrd --wavelength 532 --distance 3", 2, "--pitch is missing");
  Fail("hologram frames.npy a.png --replay 9 --offaxis", 2, "cannot hold the 6 slices");
}

class SimulatedCamera : public LiveProgram
{
protected:
  void
  SetUp() override
  {
    if (!HasAravis())
    {
      GTEST_SKIP() << "this build has no Aravis";
    }
    setenv("ITKOPTICS_CAMERA_INTERFACES", "Fake", 1);
  }

  static constexpr const char * InLine = " a.nrrd --wavelength 532 --pitch 2 --distance 1 --count 5 ";
};

TEST_F(SimulatedCamera, TakesItsSettings)
{
  Succeed(Text("hologram camera:",
               InLine,
               "--record raw.nrrd --region 8,4,120,90 --pixel-format mono16 --exposure 2500us --frame-rate 50"));
  const LoadedImage raw = ReadImage(m_Folder / "raw.nrrd");
  EXPECT_THAT(raw.size, ::testing::ElementsAre(120, 90, 5));
  EXPECT_EQ(raw.type, PixelType::UInt16);
  // Its picture is a ramp that moves on by a pixel with each frame, and rises by 256 (1 + gain + log10(exposure / 10
  // ms)).
  const auto slopeIn = [&](const std::string & name) {
    std::vector<float> steps = ValuesIn(name);
    std::adjacent_difference(steps.begin(), steps.end(), steps.begin());
    steps.erase(std::remove_if(steps.begin(), steps.end(), [](float step) { return step <= 0; }), steps.end());
    return Median(steps);
  };
  EXPECT_NEAR(slopeIn("raw.nrrd"), 256 * (1 + std::log10(0.25)), 1);
  EXPECT_NEAR(raw.real->GetPixel({ 0, 0, 4 }), raw.real->GetPixel({ 4, 0, 0 }), 1);
  Succeed("hologram raw.nrrd b.nrrd --wavelength 532 --distance 1");
  EXPECT_EQ(ValuesIn("a.nrrd"), ValuesIn("b.nrrd"));

  Succeed(Text("hologram camera:Fake_1",
               InLine,
               "--record more.nrrd --region 8,4,120,90 --pixel-format Mono16 --exposure 2.5ms --gain 1"));
  EXPECT_NEAR(slopeIn("more.nrrd"), 256 * (2 + std::log10(0.25)), 1);
}

TEST_F(SimulatedCamera, SaysWhatItCanTake)
{
  Fail(Text("hologram camera:Fake_7", InLine), 1, "the cameras that answer are: Fake_1");
  Fail(Text("hologram camera:", InLine), 1, "no camera answers on none", "export ITKOPTICS_CAMERA_INTERFACES=none");
  Fail(Text("hologram camera:", InLine, "--pixel-format Mono12p"), 2, "it has ");
  Fail(Text("hologram camera:", InLine, "--pixel-format RGB8"), 2, "give a --pixel-format such as Mono8");
  Fail(Text("hologram camera:", InLine, "--exposure 1000s"), 2, "takes a --exposure from");
  Fail(Text("hologram camera:", InLine, "--region 2000,0,100,100"), 2, "its sensor has 2048 x 2048");
}
} // namespace
} // namespace itk::optics::test::dishes
