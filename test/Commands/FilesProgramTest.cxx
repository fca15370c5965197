// SPDX-License-Identifier: Apache-2.0
// Cameras' files on the command line.
#include "IO/FrameFiles.h"

namespace itk::optics::test
{
namespace
{
using namespace samples;
using ::testing::AllOf;
using ::testing::HasSubstr;

class FilesProgram : public FrameFiles
{
protected:
  /** Runs convert, and opens what it wrote. */
  OpticsImageFile::Pointer
  Convert(const std::string & arguments) const
  {
    const auto outcome = m_Folder.Run("convert " + arguments + " 'r\u00e9sultat 1.npy'");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.err, "");
    auto file = OpticsImageFile::New();
    file->SetFileName(m_Folder / "r\u00e9sultat 1.npy");
    return file;
  }
};

TEST_F(FilesProgram, NamedChannelsAreNeverGuessed)
{
  m_Folder.Write("two.tif", StackOfA(6, "ImageJ=1.54f\nimages=6\nchannels=2\nframes=3\nunit=um\n", true));
  const auto refused = m_Folder.Run("convert two.tif a.npy");
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, AllOf(HasSubstr("two.tif"), HasSubstr("--channel")));
  EXPECT_THAT(m_Folder.Run("info two.tif").out,
              AllOf(HasSubstr("37 x 22 x 3"), HasSubstr("3.45 x 3.45 um"), HasSubstr("uint16 samples, 2 channels")));
  EXPECT_TRUE(
    Holds(Convert("--channel 1 two.tif"), [](int x, int y, int time) { return PatternA(x, y, 2 * time + 1); }, 3));
  EXPECT_TRUE(Holds(Convert("--channel all two.tif"), PatternA, 6));
}

TEST_F(FilesProgram, TwoFloatsAreAFieldUnlessOneIsPicked)
{
  const auto pairs = [](auto zero) {
    using Sample = decltype(zero);
    return Samples<Sample>(
      { [](int x, int y) { return PatternA(x, y, 1); }, [](int x, int y) { return PatternA(x, y, 0); } });
  };
  m_Folder.Write("floats.npy", Npy("<f4", "22, 37, 2", pairs(float{})));
  EXPECT_EQ(Convert("floats.npy")->GetSampleType(), "complex64");
  EXPECT_TRUE(Holds(Convert("--channel 1 floats.npy"), PatternA));
  EXPECT_EQ(OpenBytes(Npy("<i8", "22, 37, 2", pairs(std::int64_t{})))->GetNumberOfChannels(), 2U);
  EXPECT_THAT(WhyNot(Npy("<i8", "22, 37, 2", pairs(std::int64_t{}))), HasSubstr("channels that differ"));
}

TEST_F(FilesProgram, FilesThatOtherProgramsWrote)
{
  if (Recording("").empty())
  {
    GTEST_SKIP() << "ITKOPTICS_DATA is not set";
  }
  const auto named = [](const std::string & name) { return "'" + Recording("files/" + name) + "'"; };
  for (const char * name : { "tiled16.tif", "planar_rgb16.tif", "thumbnail_first.tif", "float64.tif", "array.npy" })
  {
    EXPECT_TRUE(Holds(Convert(named(name)), PatternA, 1, 51, 37)) << name;
  }
  for (const char * name : { "float16.tif", "grey.pgm", "grey_alpha.png", "rgba.png", "red_only.png" })
  {
    EXPECT_TRUE(Holds(
      Convert(named(name)), [](int x, int y, int) { return (5 * x + 3 * y) % 256; }, 1, 51, 37))
      << name;
  }
  for (const char * name : { "imagej_one_directory.tif", "stack.ome.tif", "imagej_two_channels.tif" })
  {
    EXPECT_TRUE(
      Holds(Convert((std::strstr(name, "channels") ? "--channel all " : "") + named(name)), PatternA, 6, 51, 37))
      << name;
  }
  for (const char * name : { "truncated.bmp", "truncated.jpg", "truncated_stack.tif" })
  {
    EXPECT_THAT(m_Folder.Run("info " + named(name)).err, HasSubstr("it is truncated"));
  }
}

TEST_F(FilesProgram, RawFrames)
{
  std::filesystem::create_directory(m_Folder / "night");
  m_Folder.Write("night/a.raw", "head" + FramesOfA<std::uint16_t>(2));
  const std::string raw = "--raw 37,22 --raw-type uint16 --raw-offset 4 ";
  EXPECT_TRUE(Holds(Convert(raw + "night/a.raw"), PatternA, 2));
  EXPECT_EQ(m_Folder.Run("convert " + raw + "--batch night --outdir out --format npy").status, 0);
  EXPECT_EQ(m_Folder.Read("out/a.npy"), m_Folder.Read("r\u00e9sultat 1.npy"));
  EXPECT_THAT(m_Folder.Run("convert night/a.raw a.npy --raw 37,22").err, HasSubstr("--raw-type"));
  EXPECT_THAT(m_Folder.Run("convert night/a.raw a.npy --raw 37,21 --raw-type uint16").err, HasSubstr("another size"));
}

TEST_F(FilesProgram, AHologramHasItsPitchFromImageJAndAPlainBackground)
{
  m_Folder.Write("frame.tif", StackOfA(1, "ImageJ=1.54f\nunit=micron\n", true));
  m_Folder.Write("plain.tif", StackOfA(1));
  m_Folder.Write("background.tif", TiffBuilder().Add(PageOfA(900)).bytes);
  const std::string rest = " --background background.tif --wavelength 532nm --distance 1mm --output field";
  ASSERT_EQ(m_Folder.Run("hologram frame.tif a.npy" + rest).status, 0);
  ASSERT_EQ(m_Folder.Run("hologram plain.tif b.npy --pitch 3.45um" + rest).status, 0);
  EXPECT_EQ(m_Folder.Read("a.npy"), m_Folder.Read("b.npy"));
}

TEST_F(FilesProgram, AShellsPatternIsTakenByItsNumbers)
{
  std::string inOrder;
  for (int k = 0; k < 12; ++k)
  {
    const auto fringes = [k](int x, int y) { return 2 + std::cos(0.3 * x + 0.2 * y + k * M_PI / 6); };
    m_Folder.Write(Text("frame", k, ".npy"), Npy("<f4", "22, 37", Samples<float>({ fringes })));
    inOrder += Text("frame", k, ".npy ");
  }
  const std::string rest = " --phase-shift --wavelength 532nm --pitch 3um --distance 1mm --output field";
  const auto        sorted = m_Folder.Run("hologram " + inOrder + "a.nrrd" + rest);
  ASSERT_EQ(sorted.status, 0) << sorted.err;
  EXPECT_THAT(m_Folder.Run("hologram frame*.npy b.nrrd" + rest).err, HasSubstr("order of their numbers"));
  EXPECT_EQ(m_Folder.Read("a.nrrd"), m_Folder.Read("b.nrrd"));
}
} // namespace
} // namespace itk::optics::test
