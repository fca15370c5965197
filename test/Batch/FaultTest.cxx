// SPDX-License-Identifier: Apache-2.0
#include "Support/BatchFixture.h"

#include <unistd.h>

#include <csignal>
#include <fstream>
#include <random>

namespace itk::optics::test
{
namespace
{
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Fault : public BatchFixture
{
protected:
  static constexpr int Count = 200;

  void
  SetUp() override
  {
    WriteFrames(Count, 128);
    Succeed(Into("right"));
  }

  /** With two outputs for each input. */
  static std::string
  Into(const std::string & folder)
  {
    return Text(
      "hologram --stack 1:0.5:1.5mm --all-in-focus --depth-map depth.mha --batch in --resume --backend cpu --outdir ",
      folder,
      Light);
  }

  /** False if the run ends first. */
  bool
  AwaitOutputs(const RunningProgram & run, std::size_t count) const
  {
    return run.Await([&] { return OutputsIn("out").size() >= count; });
  }
};

TEST_F(Fault, RunsThatAreKilledAtRandomResumeToTheWholeResult)
{
  std::minstd_rand random(7); // NOLINT(bugprone-random-generator-seed): the moments vary enough by themselves
  int              kills = 0;
  for (int run = 0; run < 25; ++run)
  {
    RunningProgram program(m_Folder, Into("out") + " --jobs 3");
    AwaitOutputs(program, OutputsIn("out").size() + random() % 4);
    usleep(random() % 3000);
    program.Signal(SIGKILL);
    kills += program.Wait().status == -SIGKILL ? 1 : 0;
    ExpectWhole("out", "right");
  }
  EXPECT_GT(kills, 0);
  m_Folder.Write("out/.itk-optics/pending/.itk-optics-1.nrrd", "NRRD");
  Succeed(Into("out"));
  ExpectComplete("out", "right");
  EXPECT_THAT(Succeed(Into("out")), HasSubstr("0 done"));
}

TEST_F(Fault, InterruptedRunsLeaveNothingUnfinished)
{
  for (const int signal : { SIGINT, SIGTERM, SIGHUP })
  {
    RunningProgram program(m_Folder, Into("out"));
    ASSERT_TRUE(AwaitOutputs(program, OutputsIn("out").size() + 6));
    program.Signal(signal);
    const auto outcome = program.Wait();
    EXPECT_EQ(outcome.status, -signal);
    EXPECT_EQ(outcome.err, signal == SIGINT ? "itk-optics: error: interrupted\n" : "");
    EXPECT_THAT(m_Folder.Names("out/.itk-optics/pending"), IsEmpty());
    ExpectWhole("out", "right");
  }
  RunningProgram program(m_Folder, Into("out"), "trap '' HUP");
  AwaitOutputs(program, OutputsIn("out").size() + 2);
  program.Signal(SIGHUP);
  EXPECT_EQ(program.Wait().status, 0);
  ExpectComplete("out", "right");
}

TEST_F(Fault, TwoBatchesShareAFolder)
{
  RunningProgram first(m_Folder, Into("out"));
  AwaitOutputs(first, 2);
  Succeed(Into("out"));
  EXPECT_EQ(first.Wait().status, 0);
  ExpectComplete("out", "right");
}

TEST_F(Fault, AFullDiskStopsTheBatchAndSpoilsNothing)
{
  // A small file system that only this process sees. What it holds is copied out before it goes.
  MakeFolder("disk");
  const std::string mounted = "unshare -rm sh -c 'mount -t tmpfs -o size=1500k none disk && \"$0\" \"$@\"; status=$?; "
                              "cp -a disk/. . && exit $status'";
  if (m_Folder.Run("--version", "true", mounted).status != 0)
  {
    GTEST_SKIP() << "this system lets no user mount a file system";
  }
  const auto outcome = m_Folder.Run(Into("disk/out"), "true", mounted);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("No space left on device"));
  EXPECT_THAT(outcome.out, HasSubstr("not started"));
  EXPECT_THAT(OutputsIn("out"), ::testing::Not(IsEmpty()));
  EXPECT_THAT(m_Folder.Names("out/.itk-optics/pending"), IsEmpty());
  ExpectWhole("out", "right");
  Succeed(Into("out"));
  ExpectComplete("out", "right");

  WriteFrames(1, 700);
  for (const char * ending : { "nrrd", "mha", "nii", "fits", "mat", "tif" })
  {
    Fail(Text("convert in/f1.nrrd disk/full.", ending), 1, "No space left on device", "true", mounted);
  }
}

TEST_F(Fault, FilesThatOutgrowALimitFailOneByOne)
{
  const auto outcome = m_Folder.Run(Into("out"), "ulimit -f 100");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write out/f200_depth.mha: File too large"));
  EXPECT_THAT(OutputsIn("out"), IsEmpty());
  EXPECT_THAT(m_Folder.Names("out/.itk-optics/pending"), IsEmpty());
}

using SingleFault = BatchFixture;

TEST_F(SingleFault, CtrlCRemovesTheOutputThatIsBeingWritten)
{
  WriteFrames(1, 1500);
  m_Folder.Write("out.nii.gz", EarlierResult);
  const auto     names = m_Folder.Names();
  RunningProgram program(m_Folder, Reconstruct + Text(" in/f1.nrrd out.nii.gz --output field"));
  ASSERT_TRUE(program.Await([&] {
    const std::string first = *m_Folder.Names().begin();
    return first[0] == '.' && std::ifstream(m_Folder / first).peek() != EOF;
  }));
  program.Signal(SIGINT);
  EXPECT_EQ(program.Wait().status, -SIGINT);
  EXPECT_EQ(m_Folder.Names(), names);
  EXPECT_EQ(m_Folder.Read("out.nii.gz"), EarlierResult);
}

TEST_F(SingleFault, InputsBeyondTheLimitsAreRefusedUnderAMemoryCap)
{
  if (IsSanitized)
  {
    GTEST_SKIP() << "a sanitizer cannot run under a cap on addresses";
  }
  const auto sparse = [&](const std::string & name, const std::string & sizes, std::uintmax_t bytes) {
    const std::string header = Text("NRRD0004\ntype: uchar\ndimension: 3\nsizes: ", sizes, "\nencoding: raw\n\n");
    std::filesystem::resize_file(m_Folder.Write(name, header), header.size() + bytes);
  };
  const std::string cap = "ulimit -v 1500000 && export ITKOPTICS_BACKEND=cpu ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS=2";
  sparse("huge.nrrd", "50000 50000 2", 5'000'000'000);
  for (const std::string command : { Reconstruct, "unwrap", "camera", "speckle --cutoff 0.3", "convert" })
  {
    Fail(command + " huge.nrrd out.nrrd", 1, "memory holds 1.54 GB", cap);
  }
  sparse("long.nrrd", "1048577 2 1", 2'097'154);
  Fail(Reconstruct + Text(" long.nrrd out.nrrd"), 2, "1048576", cap);
  sparse("many.nrrd", "16 16 500001", 128'000'256);
  Fail("speckle many.nrrd out.nrrd --cutoff 0.3", 2, "500000", cap);
  sparse("small.nrrd", "64 64 1", 4096);
  Fail(Reconstruct + Text(" small.nrrd out.nrrd --output-size 20000"), 1, "memory", cap);

  WriteFrames(3);
  const auto outcome = m_Folder.Run(Reconstruct + Text(" --batch in/f1.nrrd huge.nrrd in --outdir out"), cap);
  EXPECT_THAT(outcome.out, HasSubstr("3 done, 0 skipped, 1 failed"));
}
} // namespace
} // namespace itk::optics::test
