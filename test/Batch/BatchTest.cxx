// SPDX-License-Identifier: Apache-2.0
#include "Support/BatchFixture.h"

#include <nlohmann/json.hpp>

namespace itk::optics::test
{
namespace
{
namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Batch : public BatchFixture
{
protected:
  /** The outputs of a batch in a new folder. */
  std::set<std::string>
  OutputsOf(const std::string & inputs, const std::string & before = "true") const
  {
    fs::remove_all(m_Folder / "out");
    const auto outcome = m_Folder.Run("convert --outdir out --batch " + inputs, before);
    EXPECT_EQ(outcome.status, 0) << inputs << outcome.err;
    return OutputsIn("out");
  }
};

TEST_F(Batch, TakesListsPatternsFoldersAndFiles)
{
  WriteFrames(3);
  const auto all = ElementsAre("f1.nrrd", "f2.nrrd", "f3.nrrd");
  m_Folder.Write("in/list.txt", "\xef\xbb\xbf# a night\r\n\r\n  f1.nrrd \r\n\"f2.nrrd\"\r\nin\\f3.nrrd\r\n./f1.nrrd");
  m_Folder.Write("in/notes.txt", "Cloudy until two.\n");
  m_Folder.Write("plain", "in/f[12].nrrd\n" + m_Folder / "in/f3.nrrd");
  m_Folder.Write("sheet.csv", "in/f1.nrrd,\r\n,\r\n\"in/f[2].nrrd\",\r\nin\\*3.nrrd;;\r\n");
  for (const char * inputs : { "in",
                               "sheet.csv",
                               "in/",
                               "'in/*.nrrd'",
                               "in/*.nrrd",
                               "'in/f{1,2,3}.nrrd'",
                               "in/list.txt",
                               "plain",
                               "in in/f1.nrrd",
                               "- <plain" })
  {
    EXPECT_THAT(OutputsOf(inputs), all) << inputs;
  }
  EXPECT_THAT(OutputsOf("pipe", "mkfifo pipe && { ls in/*.nrrd >pipe & }"), all);
  EXPECT_THAT(m_Folder.Run("convert --outdir out --batch in/*").err,
              HasSubstr("cannot read in/notes.txt: line 1 names no file"));
}

TEST_F(Batch, GoesInTheOrderOfTheNumbers)
{
  WriteFrames(10);
  EXPECT_THAT(Hologram("--batch 'in/*' --outdir out --jobs 1 --format tif"),
              HasSubstr("[10/10] in/f10.nrrd -> out/f10.tif; method: angular\n10 done"));
}

TEST_F(Batch, TellsInputsOfOneNameApart)
{
  WriteFrames(1);
  const std::string frame = m_Folder.Read("in/f1.nrrd");
  for (const char * name : { "a/x/f.nrrd", "b/x/f.nrrd", "a/g.nrrd", "a/g.raw", "a/v1.2.nii.gz", "a/\xe9 \"%41.nrrd" })
  {
    MakeFolder(fs::path(name).parent_path());
    m_Folder.Write(name, frame);
  }
  const std::string inputs = "'?/x/*' 'a/*.*'";
  EXPECT_THAT(OutputsOf(inputs),
              ElementsAre("a_x_f.nrrd", "b_x_f.nrrd", "g_nrrd.nrrd", "g_raw.nrrd", "v1.2.nrrd", "\xe9 \"%41.nrrd"));
  EXPECT_THAT(Succeed("convert --outdir out --resume --batch " + inputs), HasSubstr("0 done, 6 skipped"));
}

TEST_F(Batch, NeverOverwritesAnInputNorTakesItsOwnResults)
{
  WriteFrames(2);
  Fail("convert --batch in --outdir in", 2, "would overwrite its input in/f1.nrrd");
  Fail("convert --batch in --outdir out --report in/f2.nrrd", 2, "would overwrite its input in/f2.nrrd");
  for (int run = 0; run < 2; ++run)
  {
    EXPECT_THAT(Succeed("convert --batch in/* --outdir in --format png"), HasSubstr("2 done"));
  }
  EXPECT_THAT(OutputsIn("in"), ElementsAre("f1.nrrd", "f1.png", "f2.nrrd", "f2.png"));
  EXPECT_THAT(Succeed("convert --batch in/*.png --outdir in --format tif"), HasSubstr("2 done"));
}

TEST_F(Batch, RefusesWhatCannotRunInOneLine)
{
  WriteFrames(3);
  MakeFolder("empty");
  m_Folder.Write("empty.txt", "# nothing\n");
  Fail("convert --batch in", 2, "--outdir is missing");
  Fail("convert in/f1.nrrd a.nrrd --resume", 2, "--batch and --outdir take the place of IN and OUT");
  Fail("convert --batch 'in/*.tif' --outdir out", 1, "in/*.tif: no file matches it");
  Fail("convert --batch list.txt --outdir out", 1, "list.txt: there is no such file");
  Fail("convert --batch empty.txt --outdir out", 1, "it lists no files");
  Fail("convert --batch empty --outdir out", 1, "it has no images");
  Fail("convert --batch in --outdir empty.txt", 1, "cannot make the folder empty.txt");
  Fail("unwrap --batch in --outdir out --mask no.png", 1, "cannot read no.png");
  Fail("quadrature --batch in/*.nrrd --outdir out", 2, "each input of the batch is 4 files");
  MakeFolder("out");
  Fail("hologram --batch in --outdir out --wavelength 500nm", 2, "--distance is missing");
  Fail(Reconstruct + Text(" --batch in --outdir out --dark empty.txt"), 1, "cannot read empty.txt");
  EXPECT_THAT(OutputsIn("out"), IsEmpty());
}

TEST_F(Batch, ReportsABadFileAndGoesOn)
{
  WriteFrames(6);
  Hologram("--batch in --outdir right");
  const std::string second = m_Folder.Read("in/f2.nrrd");
  m_Folder.Write("in/f2.nrrd", second.substr(0, 500));
  m_Folder.Write("list.txt", "in/f1.nrrd\nin/f2.nrrd\nin/gone.nrrd\nin/f[3-6].nrrd\n");
  const std::string command = Reconstruct + Text(" --batch list.txt --outdir out --report r.json --resume");
  const auto        outcome = m_Folder.Run(command);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cannot read in/f2.nrrd: it is truncated"));
  EXPECT_THAT(outcome.err, HasSubstr("cannot read in/gone.nrrd: No such file"));
  EXPECT_THAT(outcome.out, HasSubstr("5 done, 0 skipped, 2 failed"));
  const auto report = nlohmann::json::parse(m_Folder.Read("r.json"));
  EXPECT_EQ(report["failed"], 2);
  EXPECT_EQ(report["items"][0]["report"]["distance_mm"], 0.5);
  EXPECT_EQ(report["items"][1]["status"], "failed");
  EXPECT_THAT(report["items"][1]["error"].get<std::string>(), HasSubstr("truncated"));

  m_Folder.Write("in/f2.nrrd", second);
  EXPECT_THAT(m_Folder.Run(command).out, HasSubstr("1 done, 5 skipped, 1 failed"));
  ExpectComplete("out", "right");
}

TEST_F(Batch, ResumesOnlyWhatIsStillTrue)
{
  WriteFrames(4);
  const std::string frame = m_Folder.Read("in/f4.nrrd");
  m_Folder.Write("in/f4.nrrd", "NRRD0004\ntype: uchar\ndimension: 2\nsizes: 32 32\nencoding: raw\ndata file: f4.raw\n");
  m_Folder.Write("in/f4.raw", frame.substr(frame.size() - 1024));
  m_Folder.Write("empty.nrrd", frame);
  const auto touch = [&](const std::string & name) {
    fs::last_write_time(m_Folder / name, fs::last_write_time(m_Folder / name) + std::chrono::seconds(2));
  };
  const auto expect = [&](int done, const std::string & options = "--distance 0.5mm") {
    EXPECT_THAT(Succeed(Text("hologram --batch in --outdir out --resume --background empty.nrrd ", options, Light)),
                HasSubstr(Text(done, " done, ", 4 - done, " skipped")))
      << options;
  };
  expect(4);
  expect(0);
  expect(0, "--distance 500um --method auto --jobs 2 --backend cpu --report r.json");
  touch("in/f1.nrrd");
  expect(1);
  touch("in/f4.raw");
  expect(1);
  touch("empty.nrrd");
  expect(4);
  fs::remove(m_Folder / "out/f1.nrrd");
  fs::resize_file(m_Folder / "out/f2.nrrd", 1000);
  fs::resize_file(m_Folder / "out/.itk-optics/done/f3.nrrd.json", 100);
  expect(3);
  expect(4, "--distance 0.4mm");
  expect(4, "--distance 0.4mm --band-limit");
  expect(4);
  EXPECT_THAT(Hologram("--batch in --outdir out --background empty.nrrd"), HasSubstr("4 done"));
}

TEST_F(Batch, ResumingKeepsTheResultOfAnotherInputOfThatName)
{
  WriteFrames(1);
  Succeed("convert --batch in --outdir out");
  fs::copy(m_Folder / "in", m_Folder / "next");
  const auto resumed = m_Folder.Run("convert --batch next --outdir out --resume");
  EXPECT_EQ(resumed.status, 1);
  EXPECT_THAT(resumed.err, ::testing::ContainsRegex("is the result of .*/in/f1.nrrd"));
  EXPECT_THAT(Succeed("convert --batch in --outdir out --resume"), HasSubstr("1 skipped"));
  EXPECT_THAT(m_Folder.Run("convert --batch next --outdir out").err, HasSubstr("was the result of"));
}

TEST_F(Batch, TakesAFolderOfFramesForOneBurst)
{
  WriteNight();
  fs::rename(m_Folder / "night/b/f9.nrrd", m_Folder / "f9.nrrd");
  const std::string options = " --method shift-and-add --outdir out --resume";
  EXPECT_THAT(m_Folder.Run("speckle --batch night" + options).out, HasSubstr("2 done"));
  EXPECT_THAT(OutputsIn("out"), ElementsAre("a.nrrd", "b.nrrd"));
  fs::rename(m_Folder / "f9.nrrd", m_Folder / "night/b/f9.nrrd");
  EXPECT_THAT(m_Folder.Run("speckle --batch night/*/" + options).out, HasSubstr("1 done, 1 skipped"));
  EXPECT_EQ(m_Folder.Read("out/a.nrrd"), m_Folder.Read("out/b.nrrd"));
}

TEST_F(Batch, PassesOverAnOutputFolderThatIsStillEmpty)
{
  WriteFrames(2);
  MakeFolder("in/out");
  Fail("convert --batch in/out --outdir in/out", 1, "--batch names no images");
  EXPECT_THAT(Succeed("convert --batch in/* --outdir in/out"), HasSubstr("2 done, 0 skipped, 0 failed"));
}

TEST_F(Batch, FindsTheBurstsBesideACalibrationFrameAndWarnsOfThoseLeftOut)
{
  WriteNight();
  WriteEven("night/dark.nrrd");
  EXPECT_EQ(Restore("--batch night --outdir out --dark night/dark.nrrd").status, 0);
  EXPECT_THAT(OutputsIn("out"), ElementsAre("a.nrrd", "b.nrrd"));
  EXPECT_THAT(Restore("--batch night --outdir other").err, HasSubstr("night/a and 1 more are left out"));

  MakeFolder("night/a/darks");
  fs::rename(m_Folder / "night/dark.nrrd", m_Folder / "night/a/darks/dark.nrrd");
  const auto one = Restore("--batch night/a --outdir one --dark night/a/darks/");
  EXPECT_THAT(one.out, HasSubstr("1 done"));
  EXPECT_THAT(one.err, ::testing::Not(HasSubstr("left out")));
}

TEST_F(Batch, NeverTakesCalibrationFramesForBursts)
{
  WriteNight();
  WriteEven("night/darks/d.nrrd");
  WriteEven("night/dark1.nrrd");
  m_Folder.Write("night/darks.txt", "dark1.nrrd\ndarks/d.nrrd");
  for (const char * inputs : { "night", "'night/*/'", "night/*/ night/*.nrrd" })
  {
    fs::remove_all(m_Folder / "out");
    const auto outcome = Restore(Text("--dark night/darks.txt --outdir out --batch ", inputs));
    EXPECT_EQ(outcome.status, 0) << inputs;
    EXPECT_THAT(outcome.err, ::testing::Not(HasSubstr("left out"))) << inputs;
    EXPECT_THAT(OutputsIn("out"), ElementsAre("a.nrrd", "b.nrrd")) << inputs;
  }
  WriteEven("night/a/dark.nrrd");
  EXPECT_THAT(Restore("--batch night/a --outdir among --dark night/a/dark.nrrd").err,
              HasSubstr("night/a/dark.nrrd is left out of the frames"));
  ExpectWhole("among", "out");

  Succeed("convert night/a/dark.nrrd night/b/dark.fits");
  EXPECT_THAT(Restore("--batch night/b --outdir unit --dark 'night/b/dark.fits[0]'").err,
              HasSubstr("night/b/dark.fits is left out of the frames"));
}

TEST_F(Batch, KeepsStacksApartThoughAFrameLiesAmongThem)
{
  Succeed("simulate burst m1.nrrd --size 64 --frames 8 --diameter 0.98m --wavelength 705.8nm --scale 0.052 --r0 20cm");
  WriteEven("night/dark.nrrd");
  fs::copy(m_Folder / "m1.nrrd", m_Folder / "night/m1.nrrd");
  fs::copy(m_Folder / "m1.nrrd", m_Folder / "night/m2.nrrd");
  m_Folder.Write("list.txt", "night/*.nrrd");
  for (const char * inputs : { "night", "list.txt", "night/*" })
  {
    for (const std::string dark : { "", " --dark night/dark.nrrd" })
    {
      fs::remove_all(m_Folder / "out");
      const auto outcome = Restore(Text("--outdir out --batch ", inputs, dark));
      EXPECT_EQ(outcome.status, dark.empty() ? 1 : 0) << inputs << outcome.err;
      EXPECT_THAT(OutputsIn("out"), ElementsAre("m1.nrrd", "m2.nrrd")) << inputs << dark;
    }
  }
  Succeed(Text("simulate hologram night/finder.nrrd --size 256 --distance 1mm", Light)); // larger than the stacks
  Restore("--batch night --outdir other");
  EXPECT_THAT(OutputsIn("other"), ElementsAre("m1.nrrd", "m2.nrrd"));
}

TEST_F(Batch, FindsBurstsFurtherDownAndWarnsOfFoldersThatGiveNothing)
{
  WriteNight();
  MakeFolder("night/target");
  fs::rename(m_Folder / "night/b", m_Folder / "night/target/b");
  MakeFolder("night/aborted");
  for (const char * inputs : { "night", "'night/*'", "night/*/" })
  {
    fs::remove_all(m_Folder / "out");
    EXPECT_THAT(Restore(Text("--outdir out --batch ", inputs)).err, ::testing::ContainsRegex("aborted/? is left out"));
    EXPECT_THAT(OutputsIn("out"), ElementsAre("a.nrrd", "b.nrrd")) << inputs;
  }
  WriteEven("night/b/deep/er/g.nrrd");
  WriteEven("night/b/cube.nrrd", 8);
  EXPECT_THAT(Restore("--batch night/b --outdir cube").err, HasSubstr("night/b/deep is left out"));
  WriteEven("night/a/more/g.nrrd");
  EXPECT_THAT(m_Folder.Run("convert --batch night/a --outdir some").err, HasSubstr("night/a/more is left out"));
  EXPECT_THAT(Succeed("convert --batch night/a night/a/more --outdir all"), HasSubstr("10 done"));
}

TEST_F(Batch, SaysWhichSetServesAsCalibration)
{
  Succeed("simulate quadrature runs/0 --size 64");
  Succeed("simulate quadrature runs/1 --size 64");
  const auto outcome = m_Folder.Run("quadrature --batch 'runs/*/mixed{0,1,2,3}.nrrd' --outdir out --output wrapped "
                                    "--background runs/0/mixed?.nrrd");
  EXPECT_THAT(outcome.out, HasSubstr("runs/0/mixed0.nrrd is left out"));
  EXPECT_THAT(outcome.out, HasSubstr("1 done, 0 skipped, 0 failed"));
}
} // namespace
} // namespace itk::optics::test
