// SPDX-License-Identifier: Apache-2.0
#include "FrameFiles.h"
#include "IO/Support/ByteSource.h"

namespace itk::optics::test
{
namespace
{
using namespace samples;
using ::testing::AllOf;
using ::testing::HasSubstr;
using Tiffs = FrameFiles;

TEST_F(Tiffs, BigTiffAndByteOrders)
{
  for (int kind = 0; kind < 4; ++kind)
  {
    const auto file = OpenBytes(TiffBuilder(kind % 2 == 1, kind > 1).Add(PageOfA(0)).Add(PageOfA(1)).bytes);
    EXPECT_TRUE(Holds(file, PatternA, 2)) << kind;
    EXPECT_EQ(file->GetSampleType(), "uint16");
    EXPECT_FALSE(file->GetHasPitch());
  }
}

TEST_F(Tiffs, TwelveBitsArePacked)
{
  EXPECT_EQ(Packed({ 0xabc, 0x123, 0xfed }, 12, false), "\xab\xc1\x23\xfe\xd0");
  for (const int tile : { 0, 16 })
  {
    BuiltPage page = PageOfA(0);
    page.bits = 12;
    page.tile = tile;
    EXPECT_TRUE(Holds(OpenBytes(TiffBuilder().Add(page).bytes), PatternA));
  }
}

TEST_F(Tiffs, EveryHalfFloat)
{
  BuiltPage page{ [](int x, int y, int) { return 256 * y + x; }, 16, 1, 256, 256 };
  page.tags[TIFFTAG_SAMPLEFORMAT] = { SAMPLEFORMAT_IEEEFP };
  const std::vector<double> values = ValuesOf(OpenBytes(TiffBuilder(true).Add(page).bytes));
  for (int word = 0; word < 65536; ++word)
  {
    const int exponent = word >> 10 & 31;
    const int fraction = word & 1023;
    if (exponent == 31 && fraction > 0)
    {
      ASSERT_TRUE(std::isnan(values[word])) << word;
      continue;
    }
    const double finite = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    ASSERT_EQ(values[word], (word < 32768 ? 1 : -1) * (exponent == 31 ? HUGE_VAL : finite)) << word;
  }
}

TEST_F(Tiffs, DoublesKeepTheirDigits)
{
  const auto exact = [](int x, int y, int) { return PatternA(x, y, 0) + 1e-9; };
  BuiltPage  page{ [&](int x, int y, int) {
                   std::uint64_t word = 0;
                   const double  value = exact(x, y, 0);
                   std::memcpy(&word, &value, sizeof(word));
                   return word;
                 },
                  64 };
  page.tags[TIFFTAG_SAMPLEFORMAT] = { SAMPLEFORMAT_IEEEFP };
  EXPECT_TRUE(Holds(OpenBytes(TiffBuilder(true).Add(page).bytes), exact));
}

TEST_F(Tiffs, ComplexIntegersAndDoubles)
{
  BuiltPage page{ [](int x, int y, int) { return static_cast<std::uint16_t>(-y) * 65536U + x; }, 32 };
  page.tags[TIFFTAG_SAMPLEFORMAT] = { SAMPLEFORMAT_COMPLEXINT };
  const auto file = OpenBytes(TiffBuilder().Add(page).bytes);
  EXPECT_EQ(ValuesOf<std::complex<float>>(file)[3 * Width + 4], std::complex<float>(4, -3));
  EXPECT_THAT(ErrorOf([&] { ValuesOf(file); }), HasSubstr("it is complex"));

  file->SetFileName(WriteTiff(m_Folder / "b.tif", { { Samples<double>({ Ramp, Deep }), SAMPLEFORMAT_COMPLEXIEEEFP } }));
  EXPECT_EQ(file->GetSampleType(), "complex128");
  EXPECT_EQ(ValuesOf<std::complex<double>>(file)[3 * Width + 4], std::complex<double>(27, 4021));
}

TEST_F(Tiffs, PalettesGiveColoursButInImageJ)
{
  BuiltPage page{ [](int x, int y, int) { return (x + y) % 16; }, 4 };
  page.tags[TIFFTAG_PHOTOMETRIC] = { PHOTOMETRIC_PALETTE };
  for (int entry = 0; entry < 48; ++entry)
  {
    page.tags[TIFFTAG_COLORMAP].push_back(entry / 16 == 1 ? 257 * (200 - 3 * (entry % 16)) : 0);
  }
  EXPECT_TRUE(
    Holds(OpenBytes(TiffBuilder().Add(page).bytes), [](int x, int y, int) { return 200 - 3 * ((x + y) % 16); }));
  page.description = "ImageJ=1.54f\n"; // where it is the look-up table of the display
  EXPECT_TRUE(Holds(OpenBytes(TiffBuilder().Add(page).bytes), page.sample));
}

TEST_F(Tiffs, WhiteMayBeZero)
{
  BuiltPage page = PageOfA(0);
  page.bits = 12;
  page.tags[TIFFTAG_PHOTOMETRIC] = { PHOTOMETRIC_MINISWHITE };
  EXPECT_TRUE(
    Holds(OpenBytes(TiffBuilder().Add(page).bytes), [](int x, int y, int) { return 4095 - PatternA(x, y, 0); }));
}

TEST_F(Tiffs, EachOrientationComesOutUpright)
{
  // From TIFF 6.0: the sides of the picture that the first row and the first column stand for.
  const std::array<std::string, 8> sides{ "tl", "tr", "br", "bl", "lt", "rt", "rb", "lb" };
  for (std::uint64_t orientation = 1; orientation <= 8; ++orientation)
  {
    const std::string & side = sides[orientation - 1];
    const auto          stored = [&](int column, int row, int) {
      std::map<char, int> from{ { side[0], row }, { side[1], column } };
      return PatternA(from.count('l') > 0 ? from['l'] : Width - 1 - from['r'],
                      from.count('t') > 0 ? from['t'] : Height - 1 - from['b'],
                      0);
    };
    BuiltPage page{ stored, 16, 1, orientation > 4 ? Height : Width, orientation > 4 ? Width : Height };
    page.tags[TIFFTAG_ORIENTATION] = { orientation };
    EXPECT_TRUE(Holds(OpenBytes(TiffBuilder().Add(page).bytes), PatternA)) << orientation;
  }
}

TEST_F(Tiffs, AlphaAndThumbnailsAreDropped)
{
  BuiltPage page{ [](int x, int y, int channel) { return channel < 3 ? PatternA(x, y, 0) : x * y; }, 16, 4 };
  page.tags[TIFFTAG_EXTRASAMPLES] = { EXTRASAMPLE_UNASSALPHA };
  BuiltPage thumbnail{ page.sample, 8, 3, 9, 5 };
  thumbnail.tags[TIFFTAG_SUBFILETYPE] = { FILETYPE_REDUCEDIMAGE };
  const auto file = OpenBytes(TiffBuilder().Add(thumbnail).Add(page).Add(thumbnail).bytes);
  EXPECT_TRUE(Holds(file, PatternA));
  EXPECT_EQ(file->GetNumberOfChannels(), 3U);
}

TEST_F(Tiffs, UnequalPagesAreNamed)
{
  for (int change = 0; change < 3; ++change)
  {
    BuiltPage other = PageOfA(2);
    other.height += change == 0 ? 1 : 0;
    other.bits = change == 1 ? 8 : 16;
    other.channels = change == 2 ? 3 : 1;
    EXPECT_THAT(WhyNot(TiffBuilder().Add(PageOfA(0)).Add(PageOfA(1)).Add(other).bytes),
                AllOf(HasSubstr("a file"), HasSubstr("differ"), HasSubstr("page 3")));
  }
}

TEST_F(Tiffs, ImageJKeepsLongStacksUnderOneDirectory)
{
  BuiltPage page = PageOfA(0, "ImageJ=1.54f\nimages=6\nframes=6\n");
  page.trailer = FramesOfA<std::uint16_t>(5, 1);
  EXPECT_TRUE(Holds(OpenBytes(TiffBuilder().Add(page).bytes), PatternA, 6));
  page.trailer.clear();
  EXPECT_TRUE(Holds(OpenBytes(TiffBuilder().Add(page).bytes), PatternA));

  // As ImageJ writes it, with the directory first.
  page.rowsPerStrip = Height;
  std::string       bytes = TiffBuilder().Add(page).bytes;
  const std::size_t directory = io::NumberIn(&bytes[4], 4, false);
  const std::size_t link = directory + 2 + 12 * io::NumberIn(&bytes[directory], 2, false);
  bytes.replace(bytes.rfind(std::string("\x11\1\4\0\1\0\0\0", 8)) + 8, 4, Bytes<std::uint32_t>(4000));
  bytes.replace(link, 4, Bytes<std::uint32_t>(90000));
  bytes.resize(4000);
  bytes += FramesOfA<std::uint16_t>(5);
  const auto stopped = OpenBytes(bytes);
  EXPECT_TRUE(Holds(stopped, PatternA, 5));
  EXPECT_THAT(stopped->GetWarnings(),
              ::testing::ElementsAre(HasSubstr("5 of the 6 images that it describes, and lacks 1")));
  bytes.pop_back();
  EXPECT_THAT(WhyNot(bytes), HasSubstr("truncated within image 5 of 6"));
}

TEST_F(Tiffs, AStoppedRecordingGivesItsWholeFrames)
{
  const auto secondChannel = [](int x, int y, int frame) { return PatternA(x, y, 2 * frame + 1); };
  for (const std::string & description : { std::string("ImageJ=1.54f\nimages=20\nchannels=2\nframes=10\n"),
                                           Ome(R"(SizeC="2" SizeT="10" SizeZ="1" DimensionOrder="XYCZT")") })
  {
    const auto file = OpenBytes(StackOfA(7, description), 1);
    EXPECT_TRUE(Holds(file, secondChannel, 3));
    EXPECT_THAT(file->GetWarnings(), ::testing::ElementsAre(AllOf(HasSubstr("lacks 13"), HasSubstr("left out"))));
  }
  const auto volumes = OpenBytes(StackOfA(7, "ImageJ=1.54f\nimages=30\nslices=3\nframes=10\n"));
  EXPECT_TRUE(Holds(volumes, PatternA, 6));
  EXPECT_EQ(volumes->GetHeader().time.volumes, 2);
  EXPECT_TRUE(
    Holds(OpenBytes(StackOfA(7, Ome(R"(SizeC="1" SizeT="10" SizeZ="3" DimensionOrder="XYCZT")"))), PatternA, 6));
  EXPECT_TRUE(Holds(OpenBytes(StackOfA(1, "ImageJ=1.54f\nimages=6\nslices=6\n")), PatternA));

  const std::string half = StackOfA(5, "ImageJ=1.54f\nimages=10\nchannels=2\nframes=5\n");
  const auto        both = OpticsImageFile::New();
  both->SetFileNames({ m_Folder.Write("a.tif", half), m_Folder.Write("b.tif", half) });
  both->SetChannel(1);
  EXPECT_THAT(ErrorOf([&] { both->GetSize(); }), HasSubstr("ends within a frame"));
}

TEST_F(Tiffs, MicroManagersSecondCameraIsAChannel)
{
  std::string runs;
  for (int page = 0; page < 4; ++page)
  {
    runs += Text("<TiffData IFD='", page, "' FirstC='", page % 2, "' FirstT='", page / 2, "' PlaneCount='1'/>");
  }
  const auto file = OpenBytes(StackOfA(4, Ome(R"(SizeC="1" SizeT="2" SizeZ="1" DimensionOrder="XYCZT")", runs)), 1);
  EXPECT_TRUE(Holds(file, [](int x, int y, int frame) { return PatternA(x, y, 2 * frame + 1); }, 2));
  EXPECT_THAT(file->GetWarnings(), ::testing::IsEmpty());
}

TEST_F(Tiffs, AColourPreviewIsLeftOut)
{
  BuiltPage preview{ [](int x, int, int channel) { return x + channel; } };
  preview.bits = 8;
  preview.channels = 3;
  const auto file = OpenBytes(TiffBuilder().Add(preview).Add(PageOfA(0)).Add(PageOfA(1)).bytes);
  EXPECT_TRUE(Holds(file, PatternA, 2));
  EXPECT_THAT(file->GetWarnings(), ::testing::ElementsAre(HasSubstr("colour preview")));
}

TEST_F(Tiffs, ImageJChannelsAreNoFrames)
{
  const std::string bytes = StackOfA(6, "ImageJ=1.54f\nimages=6\nchannels=2\nframes=3\nunit=\\u00B5m\n", true);
  EXPECT_THAT(WhyNot(bytes), HasSubstr("2 channels that differ"));
  const auto file = OpenBytes(bytes, 1);
  EXPECT_TRUE(Holds(file, [](int x, int y, int time) { return PatternA(x, y, 2 * time + 1); }, 3));
  EXPECT_TRUE(file->GetHasPitch());
  EXPECT_DOUBLE_EQ(SpacingOf(file)[0], 3.45e-3);
  EXPECT_TRUE(Holds(OpenBytes(bytes, OpticsImageFile::ChannelsAsFrames), PatternA, 6));
  EXPECT_THAT(ErrorOf([&] { OpenBytes(bytes, 2)->GetSize(); }), HasSubstr("no channel 2"));
}

TEST_F(Tiffs, ImageJHasVolumesAndUnits)
{
  const auto file = OpenBytes(StackOfA(6, "ImageJ=1.54f\nimages=6\nslices=3\nframes=2\nunit=nm\nspacing=200\n", true));
  EXPECT_TRUE(Holds(file, PatternA, 6));
  EXPECT_EQ(file->GetNumberOfVolumes(), 2U);
  EXPECT_DOUBLE_EQ(SpacingOf(file)[1], 3.45e-6);
  EXPECT_DOUBLE_EQ(SpacingOf(file)[2], 2e-4);
  EXPECT_FALSE(OpenBytes(StackOfA(1, "ImageJ=1.54f\nunit=pixel\n", true))->GetHasPitch());
}

TEST_F(Tiffs, OmeInEachOrderOfAxes)
{
  std::string order = "CTZ";
  do
  {
    const std::map<char, int> lengths{ { 'C', 2 }, { 'T', 4 }, { 'Z', 3 } };
    const auto                wanted = [&](int x, int y, int frame) {
      const std::map<char, int> at{ { 'C', 1 }, { 'T', frame / 3 }, { 'Z', frame % 3 } };
      return PatternA(
        x, y, at.at(order[0]) + lengths.at(order[0]) * (at.at(order[1]) + lengths.at(order[1]) * at.at(order[2])));
    };
    const auto file =
      OpenBytes(StackOfA(24, Ome(R"(SizeC="2" SizeT="4" SizeZ="3" DimensionOrder="XY)" + order + '"')), 1);
    EXPECT_TRUE(Holds(file, wanted, 12)) << order;
    EXPECT_EQ(file->GetNumberOfVolumes(), 4U);
  } while (std::next_permutation(order.begin(), order.end()));
}

TEST_F(Tiffs, OmeHasUnitsAndPlacesItsPlanes)
{
  const std::string axes = R"(SizeC="1" SizeT="2" SizeZ="1" DimensionOrder="XYCZT" )";
  const auto file = OpenBytes(StackOfA(2,
                                       Ome(axes + R"(PhysicalSizeX="3.45" PhysicalSizeY='650' PhysicalSizeYUnit="nm")",
                                           R"(<TiffData IFD="0" FirstT="1"/><TiffData IFD="1" FirstT="0"/>)")));
  EXPECT_TRUE(Holds(file, [](int x, int y, int frame) { return PatternA(x, y, 1 - frame); }, 2));
  EXPECT_DOUBLE_EQ(SpacingOf(file)[0], 3.45e-3);
  EXPECT_DOUBLE_EQ(SpacingOf(file)[1], 6.5e-4);
  EXPECT_TRUE(Holds(OpenBytes(StackOfA(1, Ome(axes, R"(<TiffData PlaneCount="2"/>)"))), PatternA));
}

TEST_F(Tiffs, FalseSizesAreRefusedBeforeAnyPixelIsRead)
{
  BuiltPage page = PageOfA(0);
  page.rowsPerStrip = 2'000'000'000 / 2;
  for (const auto & [side, cause] : { std::pair{ 1'000'000U, "memory holds" }, { 10'000U, "truncated" } })
  {
    page.tags = { { TIFFTAG_IMAGEWIDTH, { side } }, { TIFFTAG_IMAGELENGTH, { side } } };
    for (const bool isDeflated : { false, true })
    {
      page.isDeflated = isDeflated;
      EXPECT_THAT(ErrorOf([&] { OpenBytes(TiffBuilder().Add(page).bytes)->GetSize(); }), HasSubstr(cause));
    }
  }
}
} // namespace
} // namespace itk::optics::test
