// SPDX-License-Identifier: Apache-2.0
// The reader and the writer.
#include "Core/detail/Error.h"
#include "SampleImageFiles.h"
#include "Support/Devices.h"
#include "Support/Files.h"
#include "Support/Geometry.h"
#include "Support/ImageFiles.h"

#include <gmock/gmock.h>

namespace itk::optics::test
{
namespace
{
using namespace samples;
using ::testing::AllOf;
using ::testing::HasSubstr;

void
ExpectPattern(const LoadedImage & image, const Pattern & pattern, double tolerance = 0)
{
  ASSERT_TRUE(image.real);
  ASSERT_EQ(image.real->GetBufferedRegion().GetSize(), MakeSize(Width, Height, 1));
  for (int i = 0; i < Width * Height; ++i)
  {
    ASSERT_NEAR(image.real->GetBufferPointer()[i], pattern(i % Width, i / Width), tolerance) << "pixel " << i;
  }
}

class ImageFiles : public ::testing::Test
{
protected:
  LoadedImage
  Load(const std::string & name, const std::string & bytes, int channel = OpticsImageFile::ChannelThatVariesMost) const
  {
    return ReadImage(m_Folder.Write(name, bytes), channel);
  }

  std::string
  Refusal(const std::string & name, const std::string & bytes) const
  {
    return ErrorOf([&] { Load(name, bytes); });
  }

  template <typename TImage>
  std::string
  Save(const std::string & name, const TImage & image, unsigned int dimension) const
  {
    WriteImage(m_Folder / name, image, dimension);
    return m_Folder / name;
  }

  Folder m_Folder;
};

TEST_F(ImageFiles, BmpOfEachCommonKind)
{
  const std::string inverted = Samples<std::uint8_t>({ [](int x, int y) { return 255 - Ramp(x, y); } });
  ExpectPattern(Load("palette.BMP", Bmp(8, Height, 40, BmpRows(inverted, true))), Ramp);
  ExpectPattern(Load("v5.bmp", Bmp(24, -Height, 124, BmpRows(Samples<std::uint8_t>({ Ramp, Ramp, Ramp }), false))),
                Ramp);

  std::string runs;
  for (std::size_t y = Height; y-- > 0;)
  {
    runs += std::string{ 1, inverted[y * Width], 1, inverted[y * Width + 1], 0, Width - 2 } +
            inverted.substr(y * Width + 2, Width - 2) + std::string(3, '\0');
  }
  ExpectPattern(Load("runs.bmp", Bmp(8, Height, 40, runs + std::string{ 0, 1 }, 1)), Ramp);
}

TEST_F(ImageFiles, PngOfEachCommonKind)
{
  const std::string ramp = Samples<std::uint8_t>({ Ramp });
  const std::string deep = Samples<std::uint16_t>({ [](int x, int y) { return htons(static_cast<int>(Deep(x, y))); } });
  const Pattern     opaque = [](int, int) { return 255; };
  std::string       palette = "PLTE";
  for (int index = 0; index < 256; ++index)
  {
    palette.append(3, static_cast<char>(255 - index));
  }
  ExpectPattern(Load("grey.png", Png(8, 0, ramp)), Ramp);
  ExpectPattern(Load("deep.png", Png(16, 0, deep)), Deep);
  ExpectPattern(Load("interlaced.png", Png(16, 0, deep, {}, true)), Deep);
  ExpectPattern(Load("twelve.png", Png(16, 0, deep, PngChunk("sBIT\x0c"))),
                [](int x, int y) { return std::floor(Deep(x, y) / 16); });
  ExpectPattern(Load("alpha.png", Png(8, 4, Samples<std::uint8_t>({ Ramp, opaque }))), Ramp);
  ExpectPattern(Load("rgba.png", Png(8, 6, Samples<std::uint8_t>({ opaque, Ramp, opaque, opaque })), 1), Ramp);
  ExpectPattern(Load("palette.png", Png(8, 3, ramp, PngChunk(palette))), [](int x, int y) { return 255 - Ramp(x, y); });
  EXPECT_THAT(Refusal("unfit.png", Png(7, 0, ramp)), HasSubstr("damaged"));
}

TEST_F(ImageFiles, JpegNamedBmp)
{
  const auto image = Load("camera.bmp", RgbJpeg());
  ExpectPattern(image, Ramp, 2);
  EXPECT_TRUE(image.warnings.empty());
}

TEST_F(ImageFiles, TiffKeepsItsDepthAndGivesNoPitch)
{
  const std::string deep = Samples<std::uint16_t>({ Deep });
  const std::string planes = deep + deep + deep;
  const TiffPage    thumbnail{ Samples<std::uint8_t>({ Ramp }), SAMPLEFORMAT_UINT, 1, false, false, true };
  for (const auto & pages :
       std::vector<std::vector<TiffPage>>{ { { deep } },
                                           { { deep, SAMPLEFORMAT_UINT, 1, true } },
                                           { { planes, SAMPLEFORMAT_UINT, 3, false, true } },
                                           { { Samples<std::uint16_t>({ Deep, Deep, Deep }), SAMPLEFORMAT_UINT, 3 } },
                                           { thumbnail, { deep } },
                                           { { Samples<float>({ Deep }), SAMPLEFORMAT_IEEEFP } },
                                           { { Samples<double>({ Deep }), SAMPLEFORMAT_IEEEFP } } })
  {
    const auto image = ReadImage(WriteTiff(m_Folder / "a.TIF", pages));
    ExpectPattern(image, Deep);
    EXPECT_FALSE(image.HasPitch());
  }
  EXPECT_EQ(ReadImage(WriteTiff(m_Folder / "stack.tif", { { deep }, { deep } })).real->GetBufferedRegion().GetSize(2),
            2U);
  EXPECT_THAT(ErrorOf([&] { ReadImage(WriteTiff(m_Folder / "b.tif", { { deep }, { thumbnail.samples } })); }),
              HasSubstr("page 2"));
}

TEST_F(ImageFiles, Channels)
{
  const Pattern blank = [](int, int) { return 9; };
  const Pattern faint = [](int x, int) { return x % 2; };
  const auto    rgb = [](const std::vector<Pattern> & bgr) {
    return Bmp(24, -Height, 40, BmpRows(Samples<std::uint8_t>(bgr), false));
  };
  const auto redOnly = Load("red.bmp", rgb({ blank, blank, Ramp }));
  ExpectPattern(redOnly, Ramp);
  EXPECT_TRUE(redOnly.warnings.empty());

  const auto mixed = Load("mixed.bmp", rgb({ blank, Ramp, faint }));
  ExpectPattern(mixed, Ramp);
  EXPECT_THAT(mixed.warnings, ::testing::ElementsAre(AllOf(HasSubstr("channel 1"), HasSubstr("`Channel`"))));
  ExpectPattern(ReadImage(m_Folder / "mixed.bmp", 0), faint);
  EXPECT_THAT(ErrorOf([&] { ReadImage(m_Folder / "mixed.bmp", 3); }), HasSubstr("no channel 3"));

  // Two integers are grey and alpha.
  ExpectPattern(Load("alpha.mha",
                     Meta("DimSize = 37 22\nElementNumberOfChannels = 2\nElementType = MET_UCHAR\n",
                          Samples<std::uint8_t>({ faint, Ramp }))),
                faint);
}

TEST_F(ImageFiles, ComplexIsNeverReadAsScalar)
{
  const std::string pairs = Samples<float>({ Ramp, Deep });
  for (const auto & image :
       { Load("a.mha", Meta("DimSize = 37 22\nElementNumberOfChannels = 2\nElementType = MET_FLOAT\n", pairs)),
         Load("a.nrrd",
              Nrrd("type: double\ndimension: 3\nsizes: 2 37 22\nkinds: complex domain domain\n",
                   Samples<double>({ Ramp, Deep }))),
         ReadImage(WriteTiff(m_Folder / "a.tif", { { pairs, SAMPLEFORMAT_COMPLEXIEEEFP } })),
         ReadImage(WriteTiff(m_Folder / "b.tif", { { pairs, SAMPLEFORMAT_IEEEFP, 2 } })) })
  {
    ASSERT_TRUE(image.complex && !image.real);
    EXPECT_EQ(image.complex->GetPixel({ 4, 3, 0 }), std::complex<float>(27, 4021));
  }
}

TEST_F(ImageFiles, NrrdUnitsAreApplied)
{
  const std::string fields =
    "type: float\ndimension: 2\nsizes: 37 22\nspace dimension: 2\nspace directions: (3.45,0) (0,1)\n";
  const auto image = Load("a.nrrd", Nrrd(fields + "space units: \"um\" \"um\"\n", Samples<float>({ Deep })));
  EXPECT_DOUBLE_EQ(image.real->GetSpacing()[0], 3.45e-3);
  EXPECT_DOUBLE_EQ(image.real->GetSpacing()[1], 1e-3);
  EXPECT_TRUE(image.HasPitch());

  const std::string row = "type: uchar\rdimension: 2\rsizes: 2 1\rUnits: \"um\" \"um\"\r";
  EXPECT_DOUBLE_EQ(Load("b.nrrd", "NRRD0004\rencoding: raw\r" + row + "spacings: 2 3\r\rab").real->GetSpacing()[1],
                   3e-3);
  EXPECT_FALSE(Load("c.nrrd", "NRRD0004\rencoding: raw\r" + row + "\rab").HasPitch());
}

TEST_F(ImageFiles, TextHeadersMustFitTheirData)
{
  const std::string size = "dimension: 2\nsizes: 37 22\n";
  ExpectPattern(Load("a.nrrd", Nrrd("type: int64\n" + size, Samples<std::int64_t>({ Deep }))), Deep);
  EXPECT_THAT(Load("a.nrrd", Nrrd("type: uchar\n" + size, Samples<float>({ Deep }))).warnings,
              ::testing::ElementsAre(HasSubstr("header may be wrong")));
  EXPECT_THAT(Refusal("a.nrrd", Nrrd("type: float\n" + size + "spacings: 3,45 3,45\n", Samples<float>({ Deep }))),
              HasSubstr("decimal commas"));
  EXPECT_THAT(Refusal("a.nrrd", "NRRD0004\ntype: float\ndimension: 2\nsizes: 2 1\nencoding: ascii\n\n1,5 2,5\n"),
              HasSubstr("must have points"));
  EXPECT_THAT(Refusal("a.mhd", "NDims = 2\nDimSize = 2 2\nElementType = MET_UCHAR\nElementDataFile = gone.raw\n"),
              HasSubstr("gone.raw"));
  std::string damaged = CompressedMeta();
  damaged[damaged.size() - 2] ^= 1;
  EXPECT_THAT(Refusal("a.mha", damaged), HasSubstr("damaged"));
}

TEST_F(ImageFiles, MetaImageMayNameItsDataByAPattern)
{
  const std::string head =
    "NDims = 3\nDimSize = 37 22 1\nBinaryData = True\nElementType = MET_UCHAR\nElementDataFile = ";
  for (const char * name : { "s07.raw", "50% sat.raw" })
  {
    m_Folder.Write(name, Samples<std::uint8_t>({ Ramp }));
  }
  for (const char * data : { "s%02d.raw 7 7 1\n", "LIST 2D\ns07.raw\n", "50% sat.raw\n" })
  {
    ExpectPattern(Load("a.mhd", head + data), Ramp);
  }
  for (const char * data : { "%s%n\n", "s%d a b c d\n" })
  {
    EXPECT_THAT(Refusal("a.mhd", head + data), HasSubstr("its data files cannot be"));
  }
}

TEST_F(ImageFiles, NiftiGivesItsOwnSamples)
{
  const auto real = Load("a.mha", CompressedMeta()).real;
  Save("a.nii.gz", *real, 2);
  real->SetPixel({ 1, 0, 0 }, NAN);
  Save("a.nii", *real, 2);
  ExpectPattern(ReadImage(m_Folder / "a.nii.gz"), Deep);

  const auto scaled = Load("scaled.nii", m_Folder.Read("a.nii").replace(112, 8, Bytes(2.f) + Bytes(5.f))).real;
  EXPECT_TRUE(std::isnan(scaled->GetPixel({ 1, 0, 0 })));
  EXPECT_EQ(scaled->GetPixel({ 3, 21, 0 }), 2 * Deep(3, 21) + 5);
}

TEST_F(ImageFiles, WhatIsWrittenComesBack)
{
  const auto field = Load("a.mha",
                          Meta("DimSize = 37 22\nElementSpacing = 0.004 0.005\nOffset = 1 -2\nTransformMatrix = 0 1 -1 "
                               "0\nElementNumberOfChannels = 2\nElementType = MET_FLOAT\n",
                               Samples<float>({ Ramp, Deep })))
                       .complex;
  for (const char * name : { "b.NRRD", "b.mha", "b.nii", "b.nii.gz" })
  {
    for (const unsigned int dimension : { 2, 3 })
    {
      const auto image = ReadImage(Save(name, *field, dimension));
      ASSERT_TRUE(image.complex) << name;
      EXPECT_TRUE(HaveSameGeometry(image.complex, field, 1e-5)) << name;
      EXPECT_EQ(std::string(reinterpret_cast<const char *>(image.complex->GetBufferPointer()),
                            std::size_t{ 8 } * Width * Height),
                Samples<float>({ Ramp, Deep }))
        << name;
    }
  }
  ExpectPattern(ReadImage(Save("b.tif", *Load("c.mha", CompressedMeta()).real, 2)), Deep);
}

TEST_F(ImageFiles, EveryFormatRefusesATruncatedFile)
{
  const auto real = Load("compressed.mha", CompressedMeta()).real;
  for (const char * name : { "a.nrrd", "a.mha", "a.nii", "a.nii.gz", "a.tif" })
  {
    Save(name, *real, 2);
  }
  const auto picture = Image<unsigned char, 3>::New();
  picture->SetRegions(real->GetBufferedRegion());
  picture->Allocate();
  std::transform(real->GetBufferPointer(),
                 real->GetBufferPointer() + std::ptrdiff_t{ Width } * Height,
                 picture->GetBufferPointer(),
                 [](float value) { return static_cast<int>(value * value) % 251; });
  Save("a.png", *picture, 2);
  m_Folder.Write("a.jpg", RgbJpeg());
  m_Folder.Write("a.bmp", Bmp(24, Height, 40, BmpRows(Samples<std::uint8_t>({ Ramp, Ramp, Ramp }), true)));
  WriteTiff(m_Folder / "stack.tif", { { Samples<std::uint16_t>({ Deep }) }, { Samples<std::uint16_t>({ Deep }) } });

  for (const std::string & name : m_Folder.Names())
  {
    const std::string whole = m_Folder.Read(name);
    EXPECT_EQ(Refusal(name, whole), "");
    for (const double part : { 0.6, 0.9 })
    {
      EXPECT_THAT(Refusal(name, whole.substr(0, static_cast<std::size_t>(part * static_cast<double>(whole.size())))),
                  AllOf(HasSubstr(name), HasSubstr("truncated")))
        << part;
    }
    for (const std::size_t bytes : { 0, 3, 20, 60 })
    {
      EXPECT_THAT(Refusal(name, whole.substr(0, bytes)), HasSubstr(name)) << bytes;
    }
  }
}

TEST_F(ImageFiles, FalseClaimsAreRefused)
{
  EXPECT_THAT(Refusal("a.nrrd", Nrrd("type: float\ndimension: 2\nsizes: 2000000 2000000\n", "abcd")),
              HasSubstr("memory holds"));
  EXPECT_THAT(Refusal("a.mha", Meta("DimSize = 2000000 2000000\nElementType = MET_FLOAT\n", "abcd")),
              HasSubstr("memory holds"));
  EXPECT_THAT(Refusal("b.nrrd", Nrrd("type: float\ndimension: 2\nsizes: 10000 10000\n", "abcd")),
              HasSubstr("truncated"));
  EXPECT_THAT(Refusal("a.bmp", Bmp(24, 2'000'000'000, 40, "abcd")), ::testing::ContainsRegex("memory holds|truncated"));
  EXPECT_THAT(Refusal("notes.png", "some notes"), HasSubstr("not a TIFF"));
  EXPECT_THAT(ErrorOf([&] { ReadImage(m_Folder / "absent.png"); }), HasSubstr("No such file"));
}
} // namespace
} // namespace itk::optics::test
