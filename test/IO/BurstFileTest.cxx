// SPDX-License-Identifier: Apache-2.0
// FITS and SER files that are put together byte by byte, and lists of frames.
#include "Core/detail/Error.h"
#include "IO/Image/FileList.h"
#include "Support/Devices.h"
#include "Support/Files.h"
#include "Support/ImageFiles.h"
#include "Support/Phases.h"
#include "itkFITSImageIO.h"
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"
#include "itkMetaDataObject.h"

#include <gmock/gmock.h>

namespace itk::optics::test
{
namespace
{
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;
using Cards = std::vector<std::string>;
using Counts = Image<std::uint16_t, 3>;

std::string
Card(std::string keyword, const std::string & value)
{
  keyword.resize(8, ' ');
  return keyword + "= " + std::string(value[0] == '\'' ? 0 : 20 - value.size(), ' ') + value;
}

/** A unit of 16-bit samples. */
std::string
Unit(bool isPrimary, const std::vector<int> & sides, const Cards & more, const std::vector<int> & samples)
{
  Cards cards{ isPrimary ? Card("SIMPLE", "T") : Card("XTENSION", "'IMAGE   '"),
               Card("BITPIX", "16"),
               Card("NAXIS", Text(sides.size())) };
  for (std::size_t axis = 0; axis < sides.size(); ++axis)
  {
    cards.push_back(Card(Text("NAXIS", axis + 1), Text(sides[axis])));
  }
  if (!isPrimary)
  {
    cards.insert(cards.end(), { Card("PCOUNT", "0"), Card("GCOUNT", "1") });
  }
  cards.insert(cards.end(), more.begin(), more.end());
  cards.emplace_back("END");
  std::string bytes;
  for (const std::string & card : cards)
  {
    bytes += card + std::string(80 - card.size(), ' ');
  }
  const auto pad = [&](char with) { bytes.resize((bytes.size() + 2879) / 2880 * 2880, with); };
  pad(' ');
  for (const int sample : samples)
  {
    bytes += { static_cast<char>(sample >> 8), static_cast<char>(sample) };
  }
  pad(0);
  return bytes;
}

Cards
CardsOf(const Object & image)
{
  Cards cards;
  ExposeMetaData(image.GetMetaDataDictionary(), FITSImageIO::CardsKey, cards);
  return cards;
}

std::vector<float>
ValuesIn(const std::string & path)
{
  return ValuesOf(*ReadImage(path).real);
}

template <typename TPixel>
std::vector<TPixel>
BurstIn(const std::vector<std::string> & paths)
{
  const LoadedImage frames = ReadFiles(paths);
  EXPECT_EQ(frames.type, PixelTypeOf<TPixel>());
  return { frames.real->GetBufferPointer(), frames.real->GetBufferPointer() + frames.Pixels() };
}

TEST(Fits, ScalesAndBlanksItsIntegers)
{
  const Folder folder;
  const auto   file = [&](const Cards & cards) {
    return folder.Write("a [1].dat", Unit(true, { 3, 1 }, cards, { -32768, 1, 32767 }));
  };
  EXPECT_THAT(BurstIn<std::int16_t>({ file({}) }), ElementsAre(-32768, 1, 32767));
  EXPECT_THAT(BurstIn<std::uint16_t>({ file({ Card("BZERO", "32768") }) }), ElementsAre(0, 32769, 65535));
  EXPECT_THAT(ValuesIn(file({ Card("BZERO", "10"), Card("BSCALE", "0.5") })), ElementsAre(-16374, 10.5, 16393.5));
  EXPECT_THAT(ValuesIn(file({ Card("BLANK", "-32768") })), ElementsAre(::testing::IsNan(), 1, 32767));
}

TEST(Fits, FindsItsExtensions)
{
  const Folder folder;
  const auto   named = [](const char * name, int sample) {
    return Unit(false, { 1, 1 }, { Card("EXTNAME", name), Card("OBJECT", "'own'") }, { sample });
  };
  const auto path = folder.Write("a.fits",
                                 Unit(true, {}, { Card("OBJECT", "'all'"), Card("TELESCOP", "'SST'") }, {}) +
                                   named("'SCI'", 1) + named("'ERR'", 2) + named("'SCI'", 3));
  EXPECT_THAT(ValuesIn(path + "[err]"), ElementsAre(2));
  EXPECT_THAT(ValuesIn(path + "[3]"), ElementsAre(3));
  EXPECT_THAT(BurstIn<std::int16_t>({ path }), ElementsAre(1, 3));
  EXPECT_THAT(BurstIn<std::int16_t>({ path + "[1]" }), ElementsAre(1));
  EXPECT_THAT(ErrorOf([&] { ValuesIn(path + "[0]"); }), HasSubstr("no image in an extension 0"));
  const Cards cards = CardsOf(*ReadImage(path).real);
  EXPECT_THAT(cards, ::testing::IsSupersetOf({ "TELESCOP= 'SST'", "OBJECT  = 'own'" }));
  EXPECT_THAT(cards, Not(Contains("OBJECT  = 'all'")));
}

TEST(Fits, RefusesATruncatedFile)
{
  const Folder      folder;
  const std::string whole = Unit(true, { 100, 100 }, {}, std::vector(10000, 7));
  for (const std::size_t bytes : { 100, 2880, 9000, 2880 + 19998 })
  {
    EXPECT_THAT(ErrorOf([&] { ValuesIn(folder.Write("a.fits", whole.substr(0, bytes))); }), HasSubstr("truncated"))
      << bytes;
  }
  EXPECT_EQ(ValuesIn(folder.Write("a.fits", whole.substr(0, 2880 + 20000))), std::vector(10000, 7.f));
}

TEST(Fits, NeedsNoPaddingAtAnySize)
{
  const Folder folder;
  for (const int side : { 1, 7, 64, 125 })
  {
    const int         count = side * side * 3;
    const std::string whole = Unit(true, { side, side, 3 }, {}, std::vector(count, 7));
    EXPECT_EQ(ValuesIn(folder.Write("a.fits", whole.substr(0, 2880 + 2 * count))), std::vector(count, 7.f));
    EXPECT_THAT(ErrorOf([&] { ValuesIn(folder.Write("a.fits", whole.substr(0, 2879 + 2 * count))); }),
                HasSubstr("truncated"));
  }
}

TEST(Fits, ACompressedImageMayHaveItsCardsInAnyOrder)
{
  const Folder folder;
  const auto   image = Draw<Counts>(MakeSize(30, 20, 3), [](int x, int y, int z) { return 2000 * x + y + z; });
  EncapsulateMetaData(image->GetMetaDataDictionary(), FITSImageIO::CardsKey, Cards{ Card("OBJECT", "'M 1'") });
  WriteImage(image, folder / "a.fits", true);
  std::string bytes = folder.Read("a.fits");
  bytes.replace(std::min(bytes.find("ZSIMPLE"), bytes.find("ZTENSION")), 80, std::string(80, ' '));
  bytes.replace(bytes.rfind("END" + std::string(157, ' ')), 83, Card("ZTENSION", "'IMAGE   '").append(60, ' ') + "END");
  const auto back = itk::ReadImage<Counts>(folder.Write("b.fits", bytes));
  EXPECT_EQ(*back, *image);
  EXPECT_THAT(CardsOf(*back), ::testing::AllOf(Contains("OBJECT  = 'M 1'"), Not(Contains(StartsWith("TFORM")))));
}

TEST(Fits, TellsItsWavelengthsByAnAxisOrByCards)
{
  const Folder folder;
  const auto   wavelengths = [&](const Cards & cards) {
    Notes notes = NotesOf(
      ReadImage(folder.Write("a.fits", Unit(true, { 1, 1, 3 }, cards, { 1, 2, 3 }))).real->GetMetaDataDictionary());
    return notes[WavelengthsKey];
  };
  const std::string linear = Card("CTYPE3", "'WAVE'");
  EXPECT_EQ(wavelengths({ linear, Card("CRVAL3", "5E-7"), Card("CDELT3", "1E-8"), Card("CRPIX3", "2") }),
            "490 500 510");
  EXPECT_EQ(wavelengths({ Card("CTYPE3", "'AWAV'"),
                          Card("CUNIT3", "'Angstrom'"),
                          Card("CRVAL3", "4750"),
                          Card("CD3_3", "1.25"),
                          Card("CRPIX3", "1") }),
            "475 475.125 475.25");
  EXPECT_THAT(wavelengths({ Card("CTYPE3", "'WAVE-LOG'"),
                            Card("CUNIT3", "'nm'"),
                            Card("CRVAL3", "500"),
                            Card("CDELT3", "50"),
                            Card("CRPIX3", "1") }),
              StartsWith("500 552.585"));
  EXPECT_EQ(wavelengths({ Card("CTYPE3", "'FREQ'"), Card("CRVAL3", "1E9") }), "");
  EXPECT_EQ(wavelengths({ linear, Card("CRVAL3", "5000") }), ""); // which are no metres
  EXPECT_EQ(wavelengths({ Card("WAVE1", "450"), Card("WAVE2", "0.55") + " / [um]", Card("WAVE3", "650") }),
            "450 550 650");
  EXPECT_EQ(wavelengths({ Card("WAVE1", "4500"), Card("WAVE2", "5500"), Card("WAVE3", "6500") }), "");
}

TEST(Fits, GoesThroughItksFactoryWithGeometryAndCards)
{
  const Folder folder;
  const auto   image = Draw<Counts>(MakeSize(30, 20, 3), [](int x, int y, int z) { return 2000 * x + y + z; });
  image->SetSpacing(MakeVector(0.1, 1.0, 1e-7));
  image->SetOrigin(MakePoint(-1.0 / 3, 0.0, 5.0));
  EncapsulateMetaData(image->GetMetaDataDictionary(),
                      FITSImageIO::CardsKey,
                      Cards{ Card("BZERO", "7"),
                             Card("NAXIS4", "2"),
                             Card("CTYPE4", "'STOKES'"),
                             Card("CTYPE3", "'TIME'"),
                             "END",
                             "TEMP(C) = -10",
                             "HISTORY two\nlines",
                             "OBSERVER= 'O''Neill' / who" });
  for (const bool compresses : { false, true })
  {
    WriteImage(image, folder / "a.FITS", compresses);
    EXPECT_EQ(folder.Read("a.FITS").find("RICE_1") != std::string::npos, compresses);
    const auto back = itk::ReadImage<Counts>(folder / "a.FITS");
    EXPECT_EQ(*back, *image);
    EXPECT_THAT(CardsOf(*back),
                ::testing::IsSupersetOf(
                  { "CTYPE3  = 'TIME'", "HISTORY two lines", "COMMENT TEMP(C) = -10", "OBSERVER= 'O''Neill' / who" }));
    EXPECT_THAT(CardsOf(*back), Not(Contains(StartsWith("CTYPE4"))));
  }
}

std::string
Ser(int colour, int flag, int bits, int frames, const std::string & samples)
{
  std::string bytes = "LUCAM-RECORDER";
  for (const int number : { 0, colour, flag, 4, 1, bits, frames })
  {
    bytes += { static_cast<char>(number), 0, 0, 0 };
  }
  bytes.resize(178);
  return bytes + samples;
}

TEST(Ser, TheSamplesDecideTheByteOrder)
{
  const Folder folder;
  for (const std::vector<std::uint16_t> & values :
       { std::vector<std::uint16_t>{ 1000, 1030, 1011, 1047, 990, 1025, 1002, 1019 },
         { 64000, 63984, 63200, 63216, 62000, 62032, 61056, 61088 } })
  {
    for (int variant = 0; variant < 4; ++variant)
    {
      std::string samples;
      for (const int value : values)
      {
        samples += { static_cast<char>(value >> (variant % 2 * 8)), static_cast<char>(value >> (8 - variant % 2 * 8)) };
      }
      EXPECT_EQ(
        BurstIn<std::uint16_t>({ folder.Write("a.ser", Ser(0, variant / 2, 16, 2, samples + "timestamps here.")) }),
        values);
    }
  }
}

TEST(Ser, HasColourAndMayBeCutShort)
{
  const Folder folder;
  EXPECT_THAT(BurstIn<std::uint8_t>({ folder.Write("a.ser", Ser(101, 0, 8, 1, "00a00b00c00d")) }),
              ElementsAre('a', 'b', 'c', 'd'));
  EXPECT_EQ(ReadFiles({ folder / "a.ser" }).chosenChannel, 0U);
  EXPECT_THAT(ErrorOf([&] { ReadFiles({ folder.Write("a.ser", Ser(0, 0, 8, 3, "abcdefghij")) }); }),
              HasSubstr("truncated within frame 3 of 3"));
  EXPECT_THAT(ReadFiles({ folder.Write("a.ser", Ser(0, 0, 8, 5, "abcdefgh")) }).warnings,
              ElementsAre(HasSubstr("lacks 3")));
  EXPECT_THAT(BurstIn<std::uint8_t>({ folder / "a.ser" }), ElementsAre('a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'));
  EXPECT_THAT(ReadFiles({ folder.Write("a.ser", Ser(0, 0, 8, 0, "abcdefghij")) }).warnings,
              ElementsAre(HasSubstr("using the 2 frames")));
  EXPECT_THAT(ErrorOf([&] { ReadFiles({ folder.Write("a.ser", Ser(0, 0, 40, 1, "abcd")) }); }), HasSubstr("damaged"));
}

TEST(Ser, MayHoldMoreThanItCounts)
{
  const Folder folder;
  EXPECT_TRUE(ReadFiles({ folder.Write("a.ser", Ser(0, 0, 8, 1, "abcdits time")) }).warnings.empty());
  EXPECT_THAT(ReadFiles({ folder.Write("a.ser", Ser(0, 0, 8, 1, "abcdefghijklmnop")) }).warnings,
              ElementsAre(HasSubstr("room for 4 frames")));
}

TEST(Frames, MustUseOneChannel)
{
  const Folder folder;
  const auto   red = folder.Write("red.ppm", "P6 2 1 255 a00b00");
  const auto   green = folder.Write("green.ppm", "P6 2 1 255 0c00d0");
  const auto   both = folder.Write("both.ppm", "P6 2 1 255 ea0fz0");
  EXPECT_THAT(ErrorOf([&] { ReadFiles({ red, green }); }), HasSubstr("green.ppm: it uses channel 1"));
  EXPECT_THAT(BurstIn<std::uint8_t>({ red, both }), ElementsAre('a', 'b', 'e', 'f'));
  EXPECT_THAT(ReadFiles({ red, both }).warnings, ElementsAre(HasSubstr("using channel 0")));
}

TEST(Frames, ComeFromAFolderOrAList)
{
  const Folder folder;
  for (const int number : { 9, 10, 100 })
  {
    folder.Write(Text("f ", number, ".fits"), Unit(true, { 1, 1 }, {}, { number }));
  }
  folder.Write("._f 9.fits", "a resource fork");
  const auto list = folder.Write("list.txt", "\xef\xbb\xbf# the best\r\n\"f 100.fits\"\r\n\r\n  .\\f 9.fits ");
  EXPECT_THAT(BurstIn<std::int16_t>({ folder / "" }), ElementsAre(9, 10, 100));
  EXPECT_THAT(BurstIn<std::int16_t>({ list }), ElementsAre(100, 9));

  const auto cube = folder.Write("cube.fits", Unit(true, { 1, 1, 4 }, { Card("BZERO", "32768") }, { 1, 2, 3, 4 }));
  EXPECT_THAT(BurstIn<float>({ list, cube }), ElementsAre(100, 9, 32769, 32770, 32771, 32772));
  const auto colour = folder.Write("colour.fits", Unit(true, { 1, 1, 3 }, {}, { 1, 2, 3 }));
  EXPECT_THAT(BurstIn<std::int16_t>({ colour, colour }), ElementsAre(2, 2));
  const auto wide = folder.Write("wide.fits", Unit(true, { 2, 1 }, {}, { 1, 2 }));
  EXPECT_THAT(ErrorOf([&] { ReadFiles({ cube, wide }); }), HasSubstr("wide.fits: its frames have 2 x 1 pixels"));
  EXPECT_THAT(ErrorOf([&] { io::ExpandFileLists({ folder.Write("bad.txt", "f 9.fits\nf 8.fits") }); }),
              HasSubstr("line 2 names no file: f 8.fits"));
}
} // namespace
} // namespace itk::optics::test
