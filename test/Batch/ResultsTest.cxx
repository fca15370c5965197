// SPDX-License-Identifier: Apache-2.0
#include "IO/Support/ReadLog.h"
#include "Support/BatchFixture.h"

#include <nlohmann/json.hpp>

namespace itk::optics::test
{
namespace
{
namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/** Results that lie among the inputs, and records of them. */
class BatchResults : public BatchFixture
{
protected:
  /** As cp -r does, with new times. */
  void
  Copy(const std::string & from, const std::string & to) const
  {
    fs::copy(m_Folder / from, m_Folder / to, fs::copy_options::recursive);
    for (const auto & entry : fs::recursive_directory_iterator(m_Folder / to))
    {
      fs::last_write_time(entry, entry.last_write_time() + std::chrono::seconds(2));
    }
  }
};

TEST_F(BatchResults, ResumesWithItsResultsAmongTheBursts)
{
  WriteNight();
  m_Folder.Write("list.txt", "night/*");
  for (const char * inputs : { "night", "'night/*'", "night/*", "list.txt" })
  {
    for (const std::string folder : { "night/out", "night" })
    {
      const std::string arguments = Text("--outdir ", folder, " --batch ", inputs);
      EXPECT_THAT(Restore(arguments).out, HasSubstr("2 done, 0 skipped, 0 failed")) << arguments;
      fs::resize_file(m_Folder / (folder + "/.itk-optics/done/a.nrrd.json"), 0); // as a kill leaves it
      const auto resumed = Restore(arguments);
      EXPECT_THAT(resumed.out, HasSubstr("1 done, 1 skipped, 0 failed")) << arguments << resumed.err;
      EXPECT_THAT(resumed.err, ::testing::Not(HasSubstr("left out"))) << arguments;
      for (const char * name : { "night/out", "night/.itk-optics", "night/a.nrrd", "night/b.nrrd" })
      {
        fs::remove_all(m_Folder / name);
      }
    }
  }
  Fail("speckle --method shift-and-add --batch night --outdir night/a", 2, "holds frames");
}

TEST_F(BatchResults, ResumesWithItsResultsAmongTheStacksOfAnotherBatch)
{
  MakeFolder("stacks");
  Succeed(
    "simulate burst stacks/a.tif --size 64 --frames 8 --diameter 0.98m --wavelength 705.8nm --scale 0.052 --r0 20cm");
  fs::copy(m_Folder / "stacks/a.tif", m_Folder / "stacks/b.tif");
  Succeed("convert --batch stacks --outdir cubes --format nrrd");
  EXPECT_THAT(Restore("--batch cubes --outdir cubes --format fits").out, HasSubstr("2 done, 0 skipped"));
  EXPECT_THAT(Restore("--batch cubes --outdir cubes --format fits").out, HasSubstr("0 done, 2 skipped"));
  fs::remove(m_Folder / "cubes/a.fits");
  fs::remove(m_Folder / "cubes/b.fits");
  Fail("speckle --method shift-and-add --batch cubes --outdir cubes", 2, "would overwrite its input cubes/a.nrrd");
}

TEST_F(BatchResults, KnowsItsResultsInAnyFormatAndAfterTheirInputsHaveChanged)
{
  WriteFrames(2);
  for (const char * format : { "mha", "tif", "mha" })
  {
    EXPECT_THAT(Hologram(Text("--batch in --outdir in --format ", format)), HasSubstr("2 done, 0 skipped"));
  }
  fs::remove(m_Folder / "in/f1.nrrd");
  EXPECT_THAT(Hologram("--batch in --outdir in --format mha --resume"), HasSubstr("0 done, 1 skipped"));

  WriteEven("days/1/a.nrrd");
  Succeed("convert --batch 'days/*/' --outdir days/out");
  WriteEven("days/2/a.nrrd");
  Succeed("convert --batch 'days/*/' --outdir days/out");
  EXPECT_THAT(OutputsIn("days/out"), ElementsAre("1_a.nrrd", "2_a.nrrd", "a.nrrd"));
}

TEST_F(BatchResults, RemembersFurtherOutputsAndForgetsReplacedOnes)
{
  WriteFrames(2);
  const std::string stack =
    Text("hologram --batch in --outdir in --format mha --stack 0.1:0.1:0.3 --all-in-focus", Light);
  for (const char * more : { " --depth-map depth.tif", "", "" })
  {
    EXPECT_THAT(Succeed(stack + more), HasSubstr("2 done, 0 skipped"));
  }
  m_Folder.Write("in/f1_depth.tif", m_Folder.Read("in/f1.nrrd"));
  EXPECT_THAT(Succeed(stack), HasSubstr("3 done, 0 skipped"));
}

TEST_F(BatchResults, TakesNoFolderOfResultsForABurst)
{
  WriteNight();
  Restore("--batch night --outdir night/first");
  Restore("--batch night --outdir night/out");
  Succeed("convert --batch night/out --outdir night/out --format png");
  EXPECT_THAT(Restore("--batch night --outdir night/out --format fits").out, HasSubstr("2 done, 0 skipped, 0 failed"));

  Succeed("convert --batch night/first --outdir night/first/pictures --format png");
  EXPECT_THAT(Restore("--batch night --outdir next").out, HasSubstr("2 done, 0 skipped, 0 failed"));

  // Frames that another command has made are frames.
  Succeed("convert --batch night/a --outdir converted");
  EXPECT_THAT(Restore("--batch converted --outdir converted").err, HasSubstr("holds frames"));
  EXPECT_THAT(Restore("--batch converted --outdir out").out, HasSubstr("1 done"));
}

TEST_F(BatchResults, FindsTheBurstsBeneathResults)
{
  WriteNight();
  MakeFolder("all/t1");
  MakeFolder("all/t2");
  fs::rename(m_Folder / "night/b", m_Folder / "all/t2/b");
  fs::rename(m_Folder / "night", m_Folder / "all/t1/red");
  EXPECT_THAT(Restore("--batch all/t1 --outdir all/t1").out, HasSubstr("1 done"));
  EXPECT_THAT(Restore("--batch all/t1 all/t2 --outdir all/t1").out, HasSubstr("1 done, 1 skipped"));
  EXPECT_THAT(Restore("--batch all --outdir out").out, HasSubstr("2 done, 0 skipped, 0 failed"));
}

TEST_F(BatchResults, KeepsConvertedFramesBesideResults)
{
  WriteFrames(9, 64);
  Succeed("convert --batch in --outdir work --format fits");
  m_Folder.Write("list.txt", "work/f*.fits");
  EXPECT_THAT(Restore("--batch list.txt --outdir work").out, HasSubstr("1 done, 0 skipped"));
  EXPECT_THAT(Restore("--batch list.txt --outdir work").out, HasSubstr("0 done, 1 skipped"));
}

TEST_F(BatchResults, ResumesOnTheCommandsOwnResults)
{
  WriteFrames(2);
  Hologram("--batch in --outdir out --output field");
  EXPECT_THAT(Hologram("--batch out --outdir out --format tif --resume"), HasSubstr("2 done, 0 skipped"));
  EXPECT_THAT(Hologram("--batch out --outdir out --format tif --resume"), HasSubstr("0 done, 2 skipped"));
}

TEST_F(BatchResults, KnowsCopiesOfResultsByTheirHeaders)
{
  WriteNight();
  Restore("--batch night --outdir night/out");
  Restore("--batch night --outdir night/arrays --format npy");
  Succeed("convert --batch night/out --outdir night/pictures --format png");
  Copy("night", "copy");
  fs::remove_all(m_Folder / "night");
  fs::remove_all(m_Folder / "copy/out/.itk-optics");
  EXPECT_EQ(Restore("--batch copy --outdir other").status, 0);
  EXPECT_THAT(OutputsIn("other"), ElementsAre("a.nrrd", "b.nrrd"));
}

TEST_F(BatchResults, DoesTheWorkAgainForInputsThatHaveMoved)
{
  WriteNight();
  EXPECT_THAT(Restore("--batch night --outdir out").out, HasSubstr("2 done"));
  fs::rename(m_Folder / "night", m_Folder / "archive");
  EXPECT_THAT(Restore("--batch archive --outdir out").out, HasSubstr("2 done, 0 skipped, 0 failed"));
  EXPECT_THAT(Restore("--batch archive --outdir out").out, HasSubstr("0 done, 2 skipped"));
}

TEST_F(BatchResults, KeepsThoseOfAnotherNightWhereverTheyArePut)
{
  WriteFrames(2);
  for (const std::string night : { "1", "2" })
  {
    MakeFolder(night);
    Succeed(Text("convert in/f", night, ".nrrd ", night, "/a.fits"));
    m_Folder.Write(night + "/a.nhdr",
                   "NRRD0004\ntype: uchar\ndimension: 2\nsizes: 8 8\nencoding: raw\ndata file: a.raw\n");
    m_Folder.Write(night + "/a.raw", std::string(64, night[0]));
  }
  const auto expectKept = [&](const std::string & arguments) {
    EXPECT_THAT(m_Folder.Run("convert --resume --batch " + arguments).err, HasSubstr("is the result of")) << arguments;
  };
  for (const std::string name : { "a.fits", "a.fits[0]", "a.nhdr" })
  {
    Succeed(Text("convert --batch '1/", name, "' --outdir 1/out"));
    Copy("1/out", "2/out");
    expectKept(Text("'2/", name, "' --outdir 2/out"));
    fs::remove_all(m_Folder / "2/out");
    fs::rename(m_Folder / "1/out", m_Folder / "2/out");
    expectKept(Text("'2/", name, "' --outdir 2/out"));
    fs::remove_all(m_Folder / "2/out");
  }
  fs::create_directory_symlink("1", m_Folder / "tonight");
  Succeed("convert --batch tonight/a.fits --outdir out");
  fs::remove(m_Folder / "tonight");
  fs::create_directory_symlink("2", m_Folder / "tonight");
  expectKept("tonight/a.fits --outdir out");
}

TEST_F(BatchResults, SeesAChangeInAFileThatAListNames)
{
  WriteNight();
  WriteEven("dark.nrrd");
  m_Folder.Write("darks.txt", "dark.nrrd");
  const std::string arguments = "--batch night/a --outdir out --dark darks.txt";
  Restore(arguments);
  EXPECT_THAT(Restore(arguments).out, HasSubstr("0 done, 1 skipped"));
  WriteEven("dark.nrrd", 2);
  EXPECT_THAT(Restore(arguments).out, HasSubstr("1 done, 0 skipped"));
}

TEST_F(BatchResults, KnowsWhatWasMadeOfResultsWhateverBecomesOfThose)
{
  WriteNight();
  Restore("--batch night --outdir night");
  Succeed("convert --batch 'night/*.nrrd' --outdir night --format png");
  fs::remove(m_Folder / "night/a.nrrd");
  EXPECT_THAT(Restore("--batch night --outdir night").out, HasSubstr("1 done, 1 skipped, 0 failed"));

  // A result that takes the name of an input's source does not make that input a result.
  MakeFolder("raw");
  Succeed(
    "simulate burst raw/c.fits --size 64 --frames 8 --diameter 0.98m --wavelength 705.8nm --scale 0.052 --r0 20cm");
  Succeed("convert --batch raw --outdir cubes");
  fs::remove(m_Folder / "raw/c.fits");
  EXPECT_THAT(Restore("--batch cubes --outdir raw --format fits").out, HasSubstr("1 done"));
  EXPECT_THAT(Restore("--batch cubes --outdir raw --format fits").out, HasSubstr("1 skipped"));
}

TEST_F(BatchResults, RemembersEarlierOutputsWhenARunStopsBetweenItsRecords)
{
  WriteFrames(1);
  const std::string stack =
    Text("hologram --batch in --outdir in --resume --format mha --stack 0.1:0.1:0.3 --all-in-focus", Light);
  Succeed(stack + " --depth-map depth.tif");

  // As a kill leaves it while the outputs are renamed.
  const std::string path = "in/.itk-optics/done/f1.mha.json";
  auto              record = nlohmann::ordered_json::parse(m_Folder.Read(path));
  for (auto & stamp : record["outputs"])
  {
    stamp = nullptr;
  }
  record.erase("report");
  m_Folder.Write(path, record.dump());
  EXPECT_THAT(Succeed(stack), HasSubstr("1 done, 0 skipped"));
  EXPECT_THAT(Succeed(stack), HasSubstr("0 done, 1 skipped"));
}

TEST_F(BatchResults, ResumesFromARecordOfTheFirstRelease)
{
  WriteFrames(1);
  m_Folder.Write("in/f1.mha", m_Folder.Read("in/f1.nrrd")); // a result did not say what had made it
  const auto stampOf = [&](const std::string & name) {
    const auto stamp = io::FileStamp::Of(m_Folder / name);
    return nlohmann::json{ stamp.bytes, stamp.modifiedNanoseconds, 737314350 };
  };
  auto        record = nlohmann::json::parse(R"({"format":1,"earlier_outputs":{},"earlier_commands":[],
    "recipe":{"command":"hologram","version":"0.1.0","parameters":{"pitch_mm":[0.00345],"magnification":1.0,
      "wavelength_mm":0.0006328,"distance_mm":0.5,"index":1.0,"method":"auto","object":"auto","padding":0.0,
      "pad_with":"auto","output":"amplitude","fill":null}},
    "report":{"command":"hologram","version":"0.1.0","method":"angular","warnings":[]}})");
  std::string folder = m_Folder / "in";
  folder.replace(folder.find("\u00e9"), 2, "%c3%a9");
  record["folder"] = folder;
  record["source"] = record["recipe"]["files"]["IN"][0] = folder + "/f1.nrrd";
  record["inputs"][folder + "/f1.nrrd"] = stampOf("in/f1.nrrd");
  record["outputs"]["f1.mha"] = stampOf("in/f1.mha");
  MakeFolder("in/.itk-optics/done");
  m_Folder.Write("in/.itk-optics/done/f1.mha.json", record.dump());
  EXPECT_THAT(Hologram("--batch in --outdir in --format mha --resume"), HasSubstr("0 done, 1 skipped"));
  EXPECT_THAT(Hologram("--batch in --outdir in --format mha --resume --band-limit"), HasSubstr("1 done, 0 skipped"));
}
} // namespace
} // namespace itk::optics::test
