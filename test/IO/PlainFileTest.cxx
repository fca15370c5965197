// SPDX-License-Identifier: Apache-2.0
// PGM, NumPy, raw frames, the rarer kinds of BMP, and folders.
#include "FrameFiles.h"
#include "IO/Image/FileList.h"
#include "Support/Geometry.h"
#include "Support/ImageFiles.h"

namespace itk::optics::test
{
namespace
{
using namespace samples;
using ::testing::AllOf;
using ::testing::HasSubstr;
using PlainFiles = FrameFiles;

std::string
HighByteFirst(std::string words)
{
  for (std::size_t at = 0; at < words.size(); at += 2)
  {
    std::swap(words[at], words[at + 1]);
  }
  return words;
}

TEST_F(PlainFiles, NetpbmOfEachKind)
{
  const std::string header = "P5\n# a camera\n37 22\n4095\n";
  EXPECT_TRUE(Holds(OpenBytes(header + HighByteFirst(FramesOfA<std::uint16_t>(1)) + header +
                              HighByteFirst(FramesOfA<std::uint16_t>(1, 1))),
                    PatternA,
                    2));
  EXPECT_THAT(ValuesOf(OpenBytes("P5 3 1 255 \n #")), ::testing::ElementsAre('\n', ' ', '#'));
  EXPECT_THAT(ValuesOf(OpenBytes("P2\r\n2 2\r\n300\r\n0 300 # row\r\n 7 9\r\n")), ::testing::ElementsAre(0, 300, 7, 9));
  EXPECT_THAT(ValuesOf(OpenBytes("P6 2 1 255\nabcdef", 1)), ::testing::ElementsAre('b', 'e'));
  EXPECT_THAT(ValuesOf(OpenBytes("P4 3 2\n\xa0\x20")), ::testing::ElementsAre(0, 1, 0, 1, 1, 0));
  EXPECT_THAT(WhyNot(header + FramesOfA<std::uint16_t>(1)), HasSubstr("low byte first"));
}

TEST_F(PlainFiles, NumPyOfEachKind)
{
  EXPECT_TRUE(Holds(OpenBytes(Npy("<f8", "22, 37", FramesOfA<double>(1))), PatternA));
  EXPECT_TRUE(Holds(OpenBytes(Npy("<i8", "3, 22, 37", FramesOfA<std::int64_t>(3))), PatternA, 3));
  EXPECT_TRUE(Holds(OpenBytes(Npy(">u2", "22L, 37L", HighByteFirst(FramesOfA<std::uint16_t>(1)))), PatternA));
  const auto series = OpenBytes(Npy("<f4", "2, 3, 22, 37", FramesOfA<float>(6)));
  EXPECT_TRUE(Holds(series, PatternA, 6));
  EXPECT_EQ(series->GetNumberOfVolumes(), 2U);
  EXPECT_TRUE(Holds(
    OpenBytes(Npy("<u2", "37, 22", FramesOfA<std::uint16_t>(1), true)),
    [](int x, int y, int) { return PatternA(y, x, 0); },
    1,
    22,
    37));
  EXPECT_TRUE(Holds(OpenBytes(Npy("|u1", "22, 37, 3", Samples<std::uint8_t>({ Ramp, Ramp, Ramp }))),
                    [](int x, int y, int) { return Ramp(x, y); }));
  EXPECT_THAT(WhyNot(Npy("|O", "2, 2", "pickled objects")), HasSubstr("|O"));
  EXPECT_THAT(WhyNot(Npy("<u2", "5,", "0123456789")), HasSubstr("this array has 1"));
  EXPECT_THAT(WhyNot(Npy("<f8", "4294967296, 4294967296, 4294967296", "")), HasSubstr("memory holds"));
  EXPECT_THAT(WhyNot("PK\3\4 and so on"), HasSubstr(".npz"));
}

TEST_F(PlainFiles, NumPyIsWrittenAsItsFormatSays)
{
  const auto field = Image<std::complex<float>, 3>::New();
  field->SetRegions(MakeSize(3, 2, 1));
  field->Allocate();
  field->FillBuffer({ 1, -2 });
  WriteImage(m_Folder / "a.npy", *field, 2);
  std::string wanted =
    std::string("\x93NUMPY\1\0v\0", 10) + "{'descr': '<c8', 'fortran_order': False, 'shape': (2, 3, )}";
  wanted.resize(127, ' ');
  wanted += '\n';
  for (int pixel = 0; pixel < 6; ++pixel)
  {
    wanted += Bytes(1.f) + Bytes(-2.f);
  }
  EXPECT_EQ(m_Folder.Read("a.npy"), wanted);
}

TEST_F(PlainFiles, RawFramesMustFillTheirFile)
{
  const auto open = [&](const std::string & bytes) {
    auto file = OpenBytes(bytes);
    file->SetRawSize(MakeSize(Width, Height));
    file->SetRawType("uint16");
    return file;
  };
  EXPECT_THAT(WhyNot(FramesOfA<std::uint16_t>(3)), HasSubstr("raw frames need"));
  EXPECT_TRUE(Holds(open(FramesOfA<std::uint16_t>(3)), PatternA, 3));
  EXPECT_EQ(ValuesOf(open("BM" + FramesOfA<std::uint16_t>(1).substr(2)))[0], 'B' + 256 * 'M');
  EXPECT_TRUE(Holds(open(StackOfA(2)), PatternA, 2)) << "a header counts";

  const auto cut = open(FramesOfA<std::uint16_t>(3).substr(0, 4000));
  EXPECT_THAT(ErrorOf([&] { cut->GetSize(); }), AllOf(HasSubstr("2 frames of 37 x 22"), HasSubstr("truncated")));
  cut->SetRawFrames(2);
  EXPECT_TRUE(Holds(cut, PatternA, 2));
  EXPECT_EQ(cut->GetWarnings().size(), 1U);

  const auto spaced =
    open("start" + HighByteFirst(FramesOfA<std::uint16_t>(1)) + "gap" + HighByteFirst(FramesOfA<std::uint16_t>(1, 1)));
  spaced->SetRawOffset(5);
  spaced->SetRawGap(3);
  spaced->RawBigEndianOn();
  EXPECT_TRUE(Holds(spaced, PatternA, 2));
}

TEST_F(PlainFiles, RawPackingsOfGenICam)
{
  const auto read = [&](const std::string & type, int width, const std::string & bytes) {
    const auto file = OpenBytes(bytes);
    file->SetRawSize(MakeSize(width, 1));
    file->SetRawType(type);
    return ValuesOf(file);
  };
  EXPECT_THAT(read("mono12p", 2, "\xbc\x3a\x12"), ::testing::ElementsAre(0xabc, 0x123));
  EXPECT_THAT(read("mono12packed", 2, "\xab\x3c\x12"), ::testing::ElementsAre(0xabc, 0x123));
  EXPECT_THAT(read("mono10p", 4, "\xff\x07\x20\x40\x80"), ::testing::ElementsAre(1023, 1, 2, 513));
  EXPECT_THAT(ErrorOf([&] { read("word", 1, "ab"); }), HasSubstr("uint16"));
}

TEST_F(PlainFiles, RarerKindsOfBmp)
{
  const auto bmp = [](int bits, int compression, const std::string & table, const std::string & pixels) {
    std::string header =
      Bytes(40) + Bytes(3) + Bytes(-1) + Bytes<std::uint16_t>(1) + Bytes<std::uint16_t>(bits) + Bytes(compression);
    header.resize(40);
    return "BM" + Bytes<std::uint64_t>(0) + Bytes<std::uint32_t>(54 + table.size()) + header + table + pixels;
  };
  const std::string palette = Bytes(0) + Bytes(0xffffff);
  EXPECT_THAT(ValuesOf(OpenBytes(bmp(1, 0, palette, Bytes(0xa0)))), ::testing::ElementsAre(255, 0, 255));
  EXPECT_THAT(ValuesOf(OpenBytes(bmp(4, 2, palette, { 3, 1, 0, 1 }))), ::testing::ElementsAre(0, 255, 0));
  EXPECT_THAT(WhyNot(bmp(4, 0, palette, Bytes(0x20))), HasSubstr("palette of 2"));
  const std::string masks = Bytes(0xf800) + Bytes(0x7e0) + Bytes(0x1f);
  EXPECT_THAT(ValuesOf(OpenBytes(bmp(16, 3, masks, Bytes(0x07e00000) + Bytes(21 << 5)))),
              ::testing::ElementsAre(0, 255, 85));
}

TEST_F(PlainFiles, NiftiAndMetaImageGoByTheirContent)
{
  const auto image = Image<float, 3>::New();
  image->SetRegions(MakeSize(Width, Height, 3));
  image->Allocate();
  std::memcpy(image->GetBufferPointer(), FramesOfA<float>(3).data(), FramesOfA<float>(3).size());
  for (const char * name : { "a.nii", "a.nii.gz", "a.mha", "a.nrrd", "a.fits", "a.tif", "a.npy" })
  {
    WriteImage(m_Folder / name, *image, 3);
    EXPECT_TRUE(Holds(OpenBytes(m_Folder.Read(name)), PatternA, 3)) << name;
  }
}

TEST_F(PlainFiles, FoldersAreInAPersonsOrder)
{
  std::filesystem::create_directory(m_Folder / "r\u00e9sum\u00e9 1");
  for (int k = 0; k < 12; ++k)
  {
    m_Folder.Write(Text("r\u00e9sum\u00e9 1/", k == 3 ? "Frame" : "frame", k, ".tif"),
                   TiffBuilder().Add(PageOfA(k)).bytes);
  }
  m_Folder.Write("r\u00e9sum\u00e9 1/._frame1.tif", "macOS leaves these");
  m_Folder.Write("r\u00e9sum\u00e9 1/dark.npy", Npy("<u2", "22, 37", FramesOfA<std::uint16_t>(1)));
  const auto file = OpticsImageFile::New();
  file->SetFileName(m_Folder / "r\u00e9sum\u00e9 1");
  EXPECT_TRUE(Holds(file, PatternA, 12));
  EXPECT_THAT(file->GetWarnings(), ::testing::ElementsAre(HasSubstr("dark.npy is left out")));
}

TEST_F(PlainFiles, PreviewsAreNoFrames)
{
  m_Folder.Write("run.tif", StackOfA(1));
  m_Folder.Write("run-1.tif", TiffBuilder().Add(PageOfA(1)).bytes);
  m_Folder.Write("run.jpg", RgbJpeg());
  const auto file = OpticsImageFile::New();
  file->SetFileName(m_Folder / "");
  EXPECT_TRUE(Holds(file, PatternA, 2));
  EXPECT_THAT(file->GetWarnings(), ::testing::ElementsAre(HasSubstr("run.jpg is left out")));
}

TEST_F(PlainFiles, FurtherImagesAreMentioned)
{
  const std::string ramp = Samples<std::uint8_t>({ Ramp });
  for (const std::string & one : { RgbJpeg(), Png(8, 0, ramp), Bmp(8, Height, 40, BmpRows(ramp, true)) })
  {
    EXPECT_TRUE(OpenBytes(one + "a trailer")->GetWarnings().empty());
    EXPECT_THAT(OpenBytes(one + one)->GetWarnings(), ::testing::ElementsAre(HasSubstr("more images")));
  }
  const std::string chunks = PngChunk("tEXt" + std::string(5000, 'a')) + PngChunk("acTL12345678");
  EXPECT_THAT(WhyNot(Png(8, 0, ramp, chunks)), HasSubstr("animated"));
  EXPECT_THAT(WhyNot(RgbJpeg().substr(0, RgbJpeg().size() - 50) + std::string(5000, '\0')), HasSubstr("truncated"));
}

TEST_F(PlainFiles, WritersThatBreakTheirFormat)
{
  const std::string counts = FramesOfA<std::uint16_t>(1);
  EXPECT_TRUE(Holds(OpenBytes(Png(16, 0, HighByteFirst(counts), PngChunk("sBIT\x0c"))), PatternA));
  const auto spaced = OpenBytes("P5 37 22 65535 \n" + HighByteFirst(counts));
  EXPECT_TRUE(Holds(spaced, PatternA));
  EXPECT_TRUE(spaced->GetWarnings().empty());
  EXPECT_THAT(OpenBytes("P5 37 22 65535\n" + counts)->GetWarnings(), ::testing::ElementsAre(HasSubstr("low byte")));
}

TEST_F(PlainFiles, SeveralFilesMayDifferInTypeButNotInSize)
{
  const auto file = OpticsImageFile::New();
  file->SetFileNames(
    { m_Folder.Write("b", StackOfA(2)), m_Folder.Write("a", Npy("<f4", "22, 37", FramesOfA<float>(1, 2))) });
  EXPECT_TRUE(Holds(file, PatternA, 3));
  EXPECT_EQ(file->GetSampleType(), "float32");
  file->SetFileNames({ m_Folder / "b", m_Folder.Write("small", "P5 1 1 255 a") });
  EXPECT_THAT(ErrorOf([&] { file->GetSize(); }), AllOf(HasSubstr("small"), HasSubstr("1 x 1")));
}

TEST(FileOrder, OnlyAShellsOrderIsUndone)
{
  using Names = std::vector<std::string>;
  for (Names names : { Names{ "f1.tif", "f10.tif", "f2.tif" }, Names{ "f10.tif", "f1.tif", "f2.tif" } })
  {
    EXPECT_TRUE(io::UndoShellOrder(names));
    EXPECT_EQ(names, (Names{ "f1.tif", "f2.tif", "f10.tif" }));
  }
  Names series{ "f.tif", "f_10.tif", "f_2.tif" };
  EXPECT_TRUE(io::UndoShellOrder(series));
  EXPECT_EQ(series, (Names{ "f.tif", "f_2.tif", "f_10.tif" }));
  for (Names names : { Names{ "f2", "f1", "f3" }, Names{ "f1", "f2", "f3" }, Names{ "a1", "a10", "b2" } })
  {
    EXPECT_FALSE(io::UndoShellOrder(names));
  }
}
} // namespace
} // namespace itk::optics::test
