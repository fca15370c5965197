// SPDX-License-Identifier: Apache-2.0
// The habits of the programs that write TIFF.
#include "FrameFiles.h"

#include <cstring>

namespace itk::optics::test
{
namespace
{
using namespace samples;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using WritersTiffs = FrameFiles;

/** Pattern A of one page for each frame. */
auto
Pages(std::vector<int> pages)
{
  return [pages = std::move(pages)](int x, int y, int frame) { return PatternA(x, y, pages.at(frame)); };
}

std::string
TiffData(int page, int channel, int slice)
{
  return Text(R"(<TiffData IFD=")", page, R"(" FirstC=")", channel, R"(" FirstZ=")", slice, R"("/>)");
}

TEST_F(WritersTiffs, TifffileMakesAlphaOfAFourthFrame)
{
  BuiltPage page{ PatternA, 16, 4 };
  page.isPlanar = true;
  page.tags[TIFFTAG_EXTRASAMPLES] = { EXTRASAMPLE_UNASSALPHA };
  EXPECT_TRUE(Holds(OpenBytes(TiffBuilder().Add(page).bytes, OpticsImageFile::ChannelsAsFrames), PatternA, 3));
  page.description = R"({"shape": [4, 22, 37]})";
  EXPECT_TRUE(Holds(OpenBytes(TiffBuilder().Add(page).bytes, OpticsImageFile::ChannelsAsFrames), PatternA, 4));
}

TEST_F(WritersTiffs, ScifioListsItsAxesAndScales)
{
  const auto file =
    OpenBytes(StackOfA(6,
                       "SCIFIO=0.45.0\naxes=X,Y,Z,Channel\nlengths=37,22,3,2\nscales=0.5,0.25,2.0,1.0\n"
                       "units=micron,\\u00B5m,um,null\nimages=6\nchannels=2\nslices=3\nframes=1\nunit=micron\n",
                       true),
              1);
  EXPECT_TRUE(Holds(file, Pages({ 3, 4, 5 }), 3));
  EXPECT_EQ(SpacingOf(file), MakeVector(5e-4, 2.5e-4, 2e-3));
}

TEST_F(WritersTiffs, BioFormatsCountsByTheCentimetreAndDescribesAWholeSeries)
{
  BuiltPage page = PageOfA(0, "ImageJ=\nhyperstack=true\nimages=6\nchannels=2\nslices=3\nframes=1");
  page.tags = { { TIFFTAG_XRESOLUTION, { 20000, 1 } },
                { TIFFTAG_YRESOLUTION, { 20000, 1 } },
                { TIFFTAG_RESOLUTIONUNIT, { RESUNIT_CENTIMETER } } };
  const auto file = OpenBytes(TiffBuilder().Add(page).bytes);
  EXPECT_TRUE(Holds(file, PatternA));
  EXPECT_DOUBLE_EQ(SpacingOf(file)[1], 5e-4);
  EXPECT_THAT(file->GetWarnings(), ElementsAre(HasSubstr("1 of the 6")));
}

TEST_F(WritersTiffs, ScanImageHasAPageForEachChannel)
{
  for (const char * settings : { "SI.hChannels.channelSave = [1;3]\nSI.x = 4",
                                 "scanimage.SI5.channelsSave = [1 2]",
                                 "state.acq.numberOfChannelsSave=2\rstate.x=1" })
  {
    EXPECT_TRUE(Holds(OpenBytes(StackOfA(6, settings), 1), Pages({ 1, 3, 5 }), 3)) << settings;
    EXPECT_THAT(WhyNot(StackOfA(5, settings)), HasSubstr("truncated"));
  }
  EXPECT_TRUE(Holds(OpenBytes(StackOfA(4, "SI.hChannels.channelSave = 2")), PatternA, 4));
}

TEST_F(WritersTiffs, LsmHasChannelsAndVoxels)
{
  std::array<std::uint32_t, 32> record{ 0x400494c, 128, Width, Height, 2, 2, 2 };
  const std::array              metres{ 2e-7, 3e-7, 1e-6 };
  std::memcpy(&record[10], metres.data(), sizeof(metres));
  const auto bytes = [&](bool isDeflated) {
    TiffBuilder tiff;
    for (int k = 0; k < 4; ++k)
    {
      BuiltPage page{ [k](int x, int y, int channel) { return PatternA(x, y, 10 * channel + k); }, 16, 2 };
      page.isPlanar = true;
      page.isDeflated = isDeflated;
      page.tags[34412].assign(record.begin(), record.end());
      tiff.Add(page);
    }
    return tiff.bytes;
  };
  const auto file = OpenBytes(bytes(false), 1);
  EXPECT_TRUE(Holds(file, Pages({ 10, 11, 12, 13 }), 4));
  EXPECT_EQ(file->GetNumberOfVolumes(), 2U);
  EXPECT_EQ(SpacingOf(file), MakeVector(2e-4, 3e-4, 1e-3));
  EXPECT_THAT(WhyNot(bytes(true)), HasSubstr("compressed LSM"));
}

TEST_F(WritersTiffs, MetaMorphAndIpLabHaveOneDirectory)
{
  for (const auto & tag : { std::pair<int, std::vector<std::uint64_t>>{ 33629, { 7, 7, 7 } }, { 34122, { 3 } } })
  {
    BuiltPage page = PageOfA(0);
    page.tags.insert(tag);
    page.trailer = FramesOfA<std::uint16_t>(2, 1);
    EXPECT_TRUE(Holds(OpenBytes(TiffBuilder().Add(page).bytes), PatternA, 3)) << tag.first;
  }
}

TEST_F(WritersTiffs, MicroManagerRepeatsPagesAndSplitsFrames)
{
  const std::string axes = R"(SizeC="2" SizeT="1" SizeZ="2" DimensionOrder="XYCZT")";
  const std::string runs = TiffData(0, 0, 0) + TiffData(1, 1, 0) + TiffData(2, 0, 1);
  const auto skipping = OpenBytes(StackOfA(3, Ome(axes, runs + TiffData(1, 1, 1))), OpticsImageFile::ChannelsAsFrames);
  EXPECT_TRUE(Holds(skipping, Pages({ 0, 1, 2, 1 }), 4));
  EXPECT_TRUE(skipping->GetWarnings().empty());
  const auto split = OpenBytes(StackOfA(3, Ome(axes, runs)), 1);
  EXPECT_TRUE(Holds(split, Pages({ 1 })));
  EXPECT_THAT(split->GetWarnings(), ElementsAre(::testing::EndsWith("lack a channel are left out: 1")));
}

TEST_F(WritersTiffs, OmeImagesOfAnotherScaleAreNoFurtherFrames)
{
  const auto twoImages = [](const char * scale) {
    const std::string axes = R"(SizeC="1" SizeT="1" SizeZ="1" DimensionOrder="XYCZT" PhysicalSizeX=)";
    const std::string first = Ome(axes + "'0.65'", TiffData(0, 0, 0));
    const std::string second = Ome(axes + scale, TiffData(1, 0, 0));
    return StackOfA(2, first.substr(0, first.find("</OME>")) + second.substr(second.find("<Image")));
  };
  EXPECT_TRUE(Holds(OpenBytes(twoImages("'0.65'")), PatternA, 2));
  const auto file = OpenBytes(twoImages("'0.1'"));
  EXPECT_TRUE(Holds(file, PatternA));
  EXPECT_THAT(file->GetWarnings(), ElementsAre(HasSubstr("left out")));
}

TEST_F(WritersTiffs, WhatLibtiffWouldMisreadIsRefused)
{
  BuiltPage page = PageOfA(0);
  page.tags = { { TIFFTAG_COMPRESSION, { COMPRESSION_PACKBITS } }, { TIFFTAG_PREDICTOR, { PREDICTOR_HORIZONTAL } } };
  EXPECT_THAT(WhyNot(TiffBuilder().Add(page).bytes), HasSubstr("predictor"));
  const auto file = OpenBytes(StackOfA(2));
  std::filesystem::resize_file(file->GetFileName(), 5'000'000'000);
  EXPECT_THAT(ErrorOf([&] { file->GetSize(); }), HasSubstr("over 4 GB"));
}

TEST_F(WritersTiffs, ThumbnailsOfFullSizeAreMentioned)
{
  BuiltPage marked = PageOfA(1);
  marked.tags[TIFFTAG_SUBFILETYPE] = { FILETYPE_REDUCEDIMAGE };
  EXPECT_THAT(OpenBytes(TiffBuilder().Add(PageOfA(0)).Add(marked).bytes)->GetWarnings(),
              ElementsAre(HasSubstr("thumbnails")));
}
} // namespace
} // namespace itk::optics::test
