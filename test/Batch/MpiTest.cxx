// SPDX-License-Identifier: Apache-2.0
// Real MPI, on this machine alone: its ranks talk through shared memory, and to the launcher through the loopback.
#include "IO/Optics/LensFile.h"
#include "Support/BatchFixture.h"
#include "Support/Devices.h"
#include "Support/ImageFiles.h"
#include "Support/Scenes.h"

#include <csignal>

namespace itk::optics::test
{
namespace
{
using ::testing::HasSubstr;

class Mpi : public BatchFixture
{
protected:
  void
  SetUp() override
  {
    if (Mpirun().empty())
    {
      GTEST_SKIP() << "this build has no MPI";
    }
  }

  static std::string
  Mpirun()
  {
    const char * other = std::getenv("ITKOPTICS_MPIRUN");
    return other ? other : ITK_OPTICS_MPIRUN;
  }

  /** With `script`, each rank is a shell that runs it, and has the program and its arguments as "$0" "$@". */
  static std::string
  Ranks(int count, const std::string & script = "")
  {
    return Text(
      "env OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader "
      "OMPI_MCA_oob_tcp_if_include=lo '",
      Mpirun(),
      "' --host localhost:",
      count,
      " --oversubscribe --bind-to none -n ",
      count,
      script.empty() ? "" : " sh -c '" + script + "'");
  }

  Folder::Outcome
  RunOn(int ranks, const std::string & arguments, const std::string & script = "") const
  {
    return m_Folder.Run(arguments, "true", Ranks(ranks, script));
  }

  static std::size_t
  CountOf(const std::string & part, const std::string & text)
  {
    std::size_t count = 0;
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1))
    {
      ++count;
    }
    return count;
  }

  /** Kills a rank once `isUnderWay`, and expects the job to end as a failure. */
  void
  KillRank(int rank, const std::string & arguments, const std::function<bool(int process)> & isUnderWay) const
  {
    const std::string file = Text("pid", rank);
    std::filesystem::remove(m_Folder / file);
    RunningProgram job(m_Folder, arguments, "true", Ranks(3, R"(echo $$ >pid$OMPI_COMM_WORLD_RANK; exec "$0" "$@")"));
    int            process = 0;
    ASSERT_TRUE(job.Await([&] { return std::istringstream(m_Folder.Read(file)) >> process && isUnderWay(process); }));
    kill(process, SIGKILL);
    EXPECT_NE(job.Wait().status, 0);
  }
};

TEST_F(Mpi, RanksShareABatch)
{
  WriteFrames(40);
  m_Folder.Write("in/f7.nrrd", "NRRD");
  m_Folder.Run(Reconstruct + Text(" --batch in --outdir right"));
  const std::string command = Reconstruct + Text(" --batch in --outdir out --resume");
  const auto        outcome = RunOn(3, command);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, ::testing::ContainsRegex("39 done, 0 skipped, 1 failed in .* on 3 ranks"));
  EXPECT_EQ(CountOf(" -> ", outcome.out), 39U);
  EXPECT_EQ(CountOf("cannot read in/f7.nrrd", outcome.err), 1U);
  ExpectComplete("out", "right");

  std::filesystem::remove(m_Folder / "in/f7.nrrd");
  const auto again = RunOn(2, command);
  EXPECT_EQ(again.status, 0);
  EXPECT_THAT(again.out, HasSubstr("0 done, 39 skipped"));
  EXPECT_THAT(RunOn(3, "convert --batch in/f1.nrrd --outdir one").out, HasSubstr("1 done"));
}

TEST_F(Mpi, ARankThatIsHeldUpGetsNoMoreFiles)
{
  WriteFrames(60, 128);
  RunningProgram job(m_Folder,
                     Reconstruct + Text(" --batch in --outdir out --jobs 1"),
                     "true",
                     Ranks(2, R"(echo $$ >pid$OMPI_COMM_WORLD_RANK; exec "$0" "$@")"));
  ASSERT_TRUE(job.Await([&] { return !OutputsIn("out").empty(); }));
  const int process = std::stoi(m_Folder.Read("pid1"));
  kill(process, SIGSTOP);
  job.Await([&] { return OutputsIn("out").size() >= 59; });
  kill(process, SIGCONT);
  EXPECT_EQ(job.Wait().status, 0);
  EXPECT_EQ(OutputsIn("out").size(), 60U);
}

class MpiSplit
  : public Mpi
  , public ::testing::WithParamInterface<std::string>
{
protected:
  void
  SetUp() override
  {
    Mpi::SetUp();
    if (GetParam() == "cuda")
    {
      RequireGpu();
    }
  }

  void
  Compare(const std::string & input, const std::string & options, int ranks) const
  {
    SCOPED_TRACE(options);
    const std::string all = Text(' ', options, " --backend ", GetParam());
    const auto        alone = m_Folder.Run(input + " alone.nrrd" + all);
    const auto        shared = RunOn(ranks, input + " shared.nrrd" + all);
    ASSERT_EQ(shared.status, 0) << shared.err;
    EXPECT_EQ(shared.out, alone.out);
    EXPECT_EQ(CountOf("itk-optics: warning", shared.err), CountOf("itk-optics: warning", alone.err));
    EXPECT_LE(
      RelativeError(*ReadImage(m_Folder / "shared.nrrd").real, PixelsOf(*ReadImage(m_Folder / "alone.nrrd").real)),
      1e-6);
  }
};

INSTANTIATE_TEST_SUITE_P(, MpiSplit, ::testing::Values("cpu", "cuda"), [](const auto & backend) {
  return backend.param;
});

TEST_P(MpiSplit, TilesOfABurst)
{
  Succeed("simulate burst b.fits --size 100,72 --cutoff 0.35 --frames 16 --d-over-r0 6");
  Compare("speckle b.fits", "--cutoff 0.35 --tile 48", 3);
  Compare("speckle b.fits", "--cutoff 0.35 --tile 32 --d-over-r0 6 --memory-limit 3MB", 2);
  Compare("speckle b.fits", "--method shift-and-add --tile 72", 4);
}

TEST_P(MpiSplit, BandsOfAScene)
{
  Succeed("simulate scene s.mat --size 48,32 --wavelengths 450:20:650 --fov 2");
  m_Folder.Write("lens.json", io::LensAsJson(*MakeLens({ 0, 0.1 }, { 450, 650 }, 64, Coma)));
  Compare("camera s.mat", "--fnumber 8 --keep-padding", 3);
  Compare("camera s.mat", "--gaussian 3um --output xyz", 2);
  Compare("camera s.mat", "--lens lens.json", 4);
  Compare("camera s.mat", "--model none --wavelengths 500", 2);
  Compare("camera s.mat", "--defocus 20um --blades 5 --cfa rggb --no-noise --bits 24", 3);
}

TEST_P(MpiSplit, DesignsOfASweep)
{
  Succeed("simulate scene s.mat --size 48,32 --wavelengths 450:50:650 --fov 2");
  for (const auto & [ranks, command, files] :
       { std::tuple{ 4, "camera s.mat a.png --sweep fnumber=2,4,8 --sweep defocus=0um,30um", "a.png a.csv" },
         { 3, "camera s.mat b.png --sweep exposure-time=1ms,9ms --cfa rggb", "b.png b.csv" },
         { 2, "camera s.mat c.nrrd --sweep obstruction=0,0.2,0.5", "c.nrrd c.png c.csv" },
         { 3, "mtf d.csv --sweep defocus=0:10:40um --plot d.png --save-psf d.nrrd", "d.csv d.png d.nrrd" } })
  {
    const auto contents = [&, names = files] {
      std::istringstream words(names);
      std::string        all;
      for (std::string name; words >> name; std::filesystem::remove(m_Folder / name))
      {
        all += m_Folder.Read(name);
      }
      return all;
    };
    const std::string said = Succeed(Text(command, " --backend ", GetParam()));
    const std::string alone = contents();
    const auto        shared = RunOn(ranks, Text(command, " --backend ", GetParam()));
    ASSERT_EQ(shared.status, 0) << shared.err;
    EXPECT_EQ(shared.out, said);
    EXPECT_TRUE(contents() == alone) << command;
  }
}

TEST_F(Mpi, AFailureOfAnyRankIsToldOnceAndEndsAll)
{
  Succeed("simulate scene s.mat --size 16,16");
  MakeFolder("elsewhere");
  for (const int rank : { 0, 2 })
  {
    const auto outcome = RunOn(
      3, "camera s.mat out.nrrd", Text("[ $OMPI_COMM_WORLD_RANK != ", rank, R"( ] || cd elsewhere; exec "$0" "$@")"));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(CountOf("itk-optics: error", outcome.err), 1U);
    EXPECT_THAT(outcome.err, HasSubstr(rank > 0 ? "error: rank 2: cannot read s.mat" : "error: cannot read s.mat"));
  }
  Succeed("simulate scene elsewhere/s.mat --size 16,20");
  EXPECT_THAT(RunOn(2, "camera s.mat out.nrrd", R"([ $OMPI_COMM_WORLD_RANK = 0 ] || cd elsewhere; exec "$0" "$@")").err,
              HasSubstr("the ranks do not see the same scene"));
  const auto misuse = RunOn(2, "camera --batch s.mat --outdir out --fnumber big");
  EXPECT_EQ(misuse.status, 2);
  EXPECT_EQ(CountOf("is not a number", misuse.err), 1U);
  EXPECT_THAT(m_Folder.Names(), ::testing::ElementsAre("elsewhere", "s.mat"));
}

TEST_F(Mpi, ARankThatDiesEndsTheBatchAndAnotherJobResumesIt)
{
  WriteFrames(600, 128);
  const std::string command = Reconstruct + Text(" --batch in --resume --backend cpu --outdir ");
  Succeed(command + "right");
  for (const int rank : { 2, 0 })
  {
    // The others go on until the launcher stops them, so each job starts from nothing.
    std::filesystem::remove_all(m_Folder / "out");
    KillRank(rank, command + "out", [&](int) { return OutputsIn("out").size() > 5; });
    ExpectWhole("out", "right");
    EXPECT_EQ(RunOn(2, command + "out").status, 0);
    ExpectComplete("out", "right");
  }
}

TEST_F(Mpi, ARankThatDiesEndsASplitBurst)
{
  Succeed("simulate burst b.fits --size 200 --cutoff 0.35 --frames 8 --d-over-r0 6");
  const auto hasComputed = [&](int process) {
    std::istringstream             fields(m_Folder.Read(Text("/proc/", process, "/stat")));
    const std::vector<std::string> words(std::istream_iterator<std::string>(fields), {});
    return words.size() > 13 && std::stoi(words[13]) > 50; // hundredths of a second
  };
  KillRank(1, "speckle b.fits out.nrrd --cutoff 0.35 --tile 64 --refine 10000 --backend cpu", hasComputed);
  EXPECT_EQ(m_Folder.Names().count("out.nrrd"), 0U);
}

TEST_F(Mpi, RanksWithWorkOfTheirOwnDoItAlone)
{
  WriteFrames(1);
  const char * const execs = R"(exec "$0" convert in/f1.nrrd a$OMPI_COMM_WORLD_RANK.nrrd)";
  const char * const calls = R"([ $OMPI_COMM_WORLD_RANK = 0 ] || "$0" convert in/f1.nrrd b1.nrrd; true)";
  EXPECT_EQ(RunOn(2, "", execs).status, 0);
  EXPECT_EQ(RunOn(2, "", calls).status, 0);
  EXPECT_THAT(m_Folder.Names(), ::testing::ElementsAre("a0.nrrd", "a1.nrrd", "b1.nrrd", "in"));
}

TEST_F(Mpi, InfoNamesEachRank)
{
  const std::string out = RunOn(2, "info").out;
  EXPECT_EQ(CountOf("mpi: available", out), 1U);
  EXPECT_THAT(out, HasSubstr("\nrank 1: "));
}
} // namespace
} // namespace itk::optics::test
