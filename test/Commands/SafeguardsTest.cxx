// SPDX-License-Identifier: Apache-2.0
// No file is lost, no header is dropped, and no number changes its meaning on the way.
#include "IO/TiffBuilder.h"
#include "Support/Devices.h"
#include "Support/ImageFiles.h"
#include "Support/Phases.h"
#include "Support/ProgramFixture.h"

#include <tiffio.h>

#include <iomanip>

#include <regex>

namespace itk::optics::test::safeguards
{
namespace
{
using ::testing::ElementsAre;
using ::testing::HasSubstr;

template <typename TNumber>
std::string
BytesOf(const std::vector<TNumber> & numbers)
{
  return { reinterpret_cast<const char *>(numbers.data()), sizeof(TNumber) * numbers.size() };
}

/** Of 8-bit pixels. */
std::string
Fits(const std::vector<int> & sides, const std::vector<std::string> & cards, const std::string & pixels)
{
  const auto number = [](const std::string & keyword, const auto & value) {
    return Text(std::left, std::setw(8), keyword, "= ", std::right, std::setw(20), value);
  };
  std::vector all{ number("SIMPLE", 'T'), number("BITPIX", 8), number("NAXIS", sides.size()) };
  for (std::size_t axis = 0; axis < sides.size(); ++axis)
  {
    all.push_back(number(Text("NAXIS", axis + 1), sides[axis]));
  }
  all.insert(all.end(), cards.begin(), cards.end());
  all.emplace_back("END");
  std::string bytes;
  std::for_each(
    all.begin(), all.end(), [&](const std::string & card) { bytes += Text(std::left, std::setw(80), card); });
  bytes.resize(2880, ' ');
  bytes += pixels;
  bytes.resize((bytes.size() + 2879) / 2880 * 2880);
  return bytes;
}

/** Six frames of 32 x 32, with a blob in their first rows. */
std::string
BurstPixels()
{
  std::string pixels;
  for (const float value : ValuesOf(*Draw(MakeSize(32, 32, 6), [](int x, int y, int frame) {
         return 20 + 80 * std::exp(-(std::pow(x - 16, 2) + std::pow(y - 9, 2)) / 30) + NoiseAt(x, y, frame);
       })))
  {
    pixels += static_cast<char>(value);
  }
  return pixels;
}

class Safeguards : public ProgramFixture
{
protected:
  /** A frame as another program saves it. */
  std::string
  Record(const std::string & name, float value = 0.5) const
  {
    m_Folder.Write(name,
                   "NRRD0004\ntype: float\ndimension: 2\nsizes: 4 4\nendian: little\nencoding: raw\n\n" +
                     BytesOf(std::vector(16, value)));
    return m_Folder.Read(name);
  }

  std::vector<float>
  ValuesIn(const std::string & name) const
  {
    return ValuesOf(*ReadImage(m_Folder / name).real);
  }
};

TEST_F(Safeguards, OnlyResultsAreReplacedWithoutBeingAskedTo)
{
  Record("h1.nrrd");
  const std::string second = Record("h2.nrrd", 0.25);
  for (const std::string command : { "unwrap h?.nrrd",
                                     "convert h?.nrrd",
                                     "unwrap h1.nrrd a.tif --report h2.nrrd",
                                     "hologram h?.nrrd --wavelength 532 --pitch 3.45 --distance 0.01" })
  {
    Fail(command, 1, "h2.nrrd exists, and is not a result");
  }
  EXPECT_EQ(m_Folder.Read("h2.nrrd"), second);
  m_Folder.Write("empty.tif", "");
  for (const std::string name :
       { "a.nrrd", "a.mha", "a.nii", "a.nii.gz", "a.fits", "a.mat", "a.npy", "a.png", "empty.tif" })
  {
    Succeed("unwrap h1.nrrd " + name + " --report r.json");
    Succeed("convert h1.nrrd " + name + " --report r.json");
    Succeed("convert h1.nrrd " + name);
  }
  Succeed("unwrap h?.nrrd --overwrite");
  EXPECT_THAT(ValuesIn("h2.nrrd"), ::testing::Each(::testing::FloatEq(0.5f)));
}

TEST_F(Safeguards, AConvertedRecordingIsAResultOnlyToConvert)
{
  Record("h.nrrd");
  Succeed("convert h.nrrd cell.tif");
  Succeed("convert h.nrrd cell_b.tif");
  Fail("unwrap cell*.tif", 1, "is a converted recording");
  Succeed("convert cell.tif cell_b.tif stack.tif");
  Succeed("convert cell.tif cell_b.tif stack.tif");
}

TEST_F(Safeguards, AHeadersDataFileIsNeverAnOutput)
{
  const std::string samples = BytesOf(std::vector(16, 0.5f));
  m_Folder.Write("d.raw", samples);
  m_Folder.Write("d.mhd",
                 "ObjectType = Image\nNDims = 2\nDimSize = 4 4\nElementType = MET_FLOAT\nElementDataFile = d.raw\n");
  Fail("unwrap d.mhd o.tif --report d.raw --overwrite", 2, "part of an input");
  EXPECT_EQ(m_Folder.Read("d.raw"), samples);
}

TEST_F(Safeguards, ABatchKeepsWhatItDidNotMake)
{
  std::filesystem::create_directory(m_Folder / "in");
  std::filesystem::create_directory(m_Folder / "out");
  Record("in/x.nrrd");
  Record("in/y.nrrd");
  const std::string other = Record("out/x.nrrd", 0.25);
  const auto        outcome = m_Folder.Run("convert --batch in --outdir out --resume");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("1 done"));
  EXPECT_EQ(m_Folder.Read("out/x.nrrd"), other);
  EXPECT_THAT(Succeed("convert --batch in --outdir out --resume --overwrite"), HasSubstr("1 done, 1 skipped"));
}

TEST_F(Safeguards, AResultAmongTheFramesIsNoFrame)
{
  for (int frame = 0; frame < 6; ++frame)
  {
    m_Folder.Write(Text('f', frame, ".fits"),
                   Fits({ 32, 32 }, {}, BurstPixels().substr(std::size_t{ 1024 } * frame, 1024)));
  }
  Succeed("speckle *.fits stack.fits --method shift-and-add");
  const std::string first = m_Folder.Read("stack.fits");
  const auto        again = m_Folder.Run("speckle *.fits stack.fits --method shift-and-add");
  EXPECT_EQ(again.status, 0);
  EXPECT_THAT(again.err, HasSubstr("stack.fits is left out"));
  EXPECT_EQ(m_Folder.Read("stack.fits"), first);
}

TEST_F(Safeguards, AFullStandardOutputIsAFailure)
{
  Record("a.nrrd");
  EXPECT_EQ(m_Folder.Run("info a.nrrd", "true", "sh -c '\"$0\" \"$@\" >/dev/full'").status, 1);
}

TEST_F(Safeguards, NumbersThatMayMeanSomethingElseAreRefused)
{
  Record("a.nrrd");
  Fail("unwrap a.nrrd b.nrrd --output opd --wavelength 0.532", 2, "would be in nm");
  Fail("unwrap a.nrrd b.nrrd --pitch 3,45", 2, "ambiguous");
  Fail("unwrap a.nrrd b.nrrd --pitch 0.00345", 2, "would be in um");
  Fail("camera a.nrrd b.nrrd --gaussian 1,5", 2, "ambiguous");
  Fail("camera a.nrrd b.nrrd --distance 5", 2, "would be in mm");
  Succeed("unwrap a.nrrd b.nrrd --output opd --wavelength 0.532nm --pitch 3um,45um");
  Succeed("unwrap a.nrrd b.nrrd --output opd --wavelength 532 --pitch 3.0,4");
}

TEST_F(Safeguards, ConvertChangesNoValueBeyondAFloatsRounding)
{
  const auto convert = [&](const char * type, const std::string & samples) {
    m_Folder.Write("a.bin", samples);
    return Text("convert a.bin b.nrrd --raw 2,1 --raw-type ", type);
  };
  Fail(convert("float64", BytesOf<double>({ 1, 1e300 })), 1, "e+300");
  Fail(convert("float64", BytesOf<double>({ 0, 1e-300 })), 1, "e-300");
  Fail(convert("complex128", BytesOf<double>({ 1, 0, 0, 1e300 })), 1, "e+300");
  Fail(convert("int32", BytesOf<std::int32_t>({ 1, 16777217 })), 1, "16777217");
  Succeed(convert("int32", BytesOf<std::int32_t>({ -16777216, 1 << 30 })));
  EXPECT_THAT(ValuesIn("b.nrrd"), ElementsAre(-16777216, 1 << 30));
  Succeed(convert("float64", BytesOf<double>({ 0.1, 1e-300 })));
  for (const std::string card :
       { "BZERO   =   3,276800000000E+04", "BZERO   = '32768'", "BZERO   = 32 768", "BSCALE  = 0" })
  {
    m_Folder.Write("a.fits", Fits({ 2, 1 }, { card }, "ab"));
    Fail("convert a.fits b.nrrd", 1, card.substr(0, 5));
  }
  m_Folder.Write("cube.hdr", "ENVI\nsamples = 1\nlines = 1\nbands = 1\ndata type = 5\n");
  m_Folder.Write("cube.raw", BytesOf<double>({ 1e300 }));
  Fail("convert cube.hdr b.nrrd", 1, "float32 cannot");
}

TEST_F(Safeguards, AnEnviCubeIsCalibratedAndWattsAreNotTakenForPhotons)
{
  m_Folder.Write("c.raw", BytesOf<std::int16_t>({ 10, -1, 20, 21, 30, 31 }));
  const std::string header =
    "ENVI\nsamples = 2\nlines = 1\nbands = 3\ndata type = 2\ninterleave = bsq\nwavelength = {500, 550, 600}\n";
  m_Folder.Write("c.hdr",
                 header + "data gain values = {2, 3, 0.5}\ndata offset values = {1, 0, -5}\nreflectance scale factor = "
                          "10\nbbl = {1, 0, 1}\ndata ignore value = -1\n");
  const LoadedImage cube = ReadImage(m_Folder / "c.hdr");
  EXPECT_THAT(ValuesOf(*cube.real), ElementsAre(2.1f, 0, 1, 1.05f));
  EXPECT_THAT(cube.Wavelengths(), ::testing::Pointwise(::testing::DoubleNear(1e-12), { 500e-6, 600e-6 }));
  m_Folder.Write("c.hdr", header + "data gain values = {2, 3}\n");
  Fail("convert c.hdr b.nrrd", 1, "2 gains for 3 bands");

  m_Folder.Write("c.hdr", header);
  Fail("camera c.hdr b.png --model none", 2, "say what it is in with --units");
  Succeed("camera c.hdr b.png --model none --units energy");
}

TEST_F(Safeguards, ABatchKeepsTheSkysPlaceAndDateAndAPictureIsTheWayUpOfFits)
{
  const std::vector<std::string> cards{ "DATE-OBS= '2024-04-08T18:17:20'", "CRVAL1  =               187.25" };
  m_Folder.Write("burst.fits", Fits({ 32, 32, 6 }, cards, BurstPixels()));
  Succeed("speckle --batch burst.fits --outdir out --method shift-and-add");
  Succeed("convert out/burst.nrrd a.fits");
  EXPECT_THAT(ReadImage(m_Folder / "a.fits").fitsCards, ::testing::IsSupersetOf(cards));

  const auto brightestRow = [&](const std::string & name) {
    const std::vector<float> values = ValuesIn(name);
    return (std::max_element(values.begin(), values.end()) - values.begin()) / 32;
  };
  Succeed("speckle burst.fits a.png --method shift-and-add");
  Succeed("convert out/burst.nrrd b.png");
  EXPECT_EQ(brightestRow("a.fits"), 9);
  EXPECT_EQ(brightestRow("a.png"), 31 - 9);
  EXPECT_EQ(brightestRow("b.png"), 31 - 9);
  Succeed("convert a.png c.fits");
  Succeed("convert c.fits c.png");
  EXPECT_EQ(ValuesIn("c.png"), ValuesIn("a.png"));
}

TEST_F(Safeguards, TheTimesOfASerFileBecomeDates)
{
  constexpr std::int64_t    noon = 638'481'744'000'000'000; // 2024-04-08T12:00:00, in 100 ns from the year 1
  std::vector<std::int64_t> times(6);
  std::generate(times.begin(), times.end(), [time = noon]() mutable { return time += 2'500'000; });
  m_Folder.Write("a.ser",
                 "LUCAM-RECORDER" + BytesOf<std::int32_t>({ 0, 0, 0, 32, 32, 8, 6 }) + std::string(136, '\0') +
                   BurstPixels() + BytesOf(times));
  Succeed("speckle a.ser a.fits --method shift-and-add");
  const auto cards = ReadImage(m_Folder / "a.fits").fitsCards;
  EXPECT_EQ(TextOfCard(cards, "DATE-OBS"), "2024-04-08T12:00:00.250000");
  EXPECT_EQ(TextOfCard(cards, "DATE-END"), "2024-04-08T12:00:01.500000");
  EXPECT_EQ(TextOfCard(cards, "ROWORDER"), "TOP-DOWN");
}

TEST_F(Safeguards, AGeoTiffKeepsItsPlaceAndItsNoData)
{
  const std::array<double, 3>        scale{ 0.001, 1.0 / 3, 0 };
  const std::array<std::uint16_t, 8> keys{ 1, 1, 0, 1, 2048, 0, 1, 4326 };
  const auto                         size = MakeSize(20, 10, 1);
  const auto                         truth = [](int x, int y, int) { return 0.5 * (x - 10) + 0.1 * y; };
  {
    const std::unique_ptr<TIFF, void (*)(TIFF *)> tiff(TIFFOpen((m_Folder / "geo.tif").c_str(), "w"), TIFFClose);
    std::string                                   name = "geo";
    const std::array<TIFFFieldInfo, 3> fields{ { { 33550, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, name.data() },
                                                 { 34735, -1, -1, TIFF_SHORT, FIELD_CUSTOM, 1, 1, name.data() },
                                                 { 42113, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, name.data() } } };
    TIFFMergeFieldInfo(tiff.get(), fields.data(), fields.size());
    for (const auto & [tag, value] : std::map<std::uint32_t, int>{ { TIFFTAG_IMAGEWIDTH, 20 },
                                                                   { TIFFTAG_IMAGELENGTH, 10 },
                                                                   { TIFFTAG_BITSPERSAMPLE, 32 },
                                                                   { TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP },
                                                                   { TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK } })
    {
      TIFFSetField(tiff.get(), tag, value);
    }
    TIFFSetField(tiff.get(), 33550, 3, scale.data());
    TIFFSetField(tiff.get(), 34735, 8, keys.data());
    TIFFSetField(tiff.get(), 42113, "-9999");
    const auto wrapped =
      Draw(size, [&](int x, int y, int z) { return x < 3 && y < 2 ? -9999 : std::remainder(truth(x, y, z), 2 * Pi); });
    TIFFWriteEncodedStrip(tiff.get(), 0, wrapped->GetBufferPointer(), sizeof(float) * 200);
  }
  Succeed("unwrap geo.tif a.nrrd");
  Succeed("convert a.nrrd a.tif");
  const LoadedImage result = ReadImage(m_Folder / "a.tif");
  EXPECT_EQ(CountNan(*result.real), 6U);
  EXPECT_LT(GreatestDifference(*result.real, *Draw(size, truth)), 1e-5);
  EXPECT_EQ(result.notes.at("geotiff_keys"), "1 1 0 1 2048 0 1 4326");
  EXPECT_THAT(m_Folder.Read("a.tif"), HasSubstr(BytesOf(std::vector(scale.begin(), scale.end()))));
}

TEST_F(Safeguards, AnArrayOfAnotherProgramIsReplacedOnRequest)
{
  m_Folder.Write("a.tif", samples::TiffBuilder().Add({ [](int x, int, int) { return x; } }).bytes);
  Succeed("convert a.tif b.npy");
  const std::string ours = m_Folder.Read("b.npy");
  m_Folder.Write("b.npy",
                 ours.substr(0, 10) + std::regex_replace(ours.substr(10), std::regex("itk-optics"), "some-other"));
  Fail("convert a.tif b.npy", 1, "--overwrite");
  Succeed("convert a.tif b.npy --overwrite");
}

TEST_F(Safeguards, AConvertedStackIsNoFrameOfItsOwnFolder)
{
  std::filesystem::create_directory(m_Folder / "run");
  for (const char * name : { "run/1.tif", "run/2.tif" })
  {
    m_Folder.Write(name, samples::TiffBuilder().Add({ [](int x, int, int) { return x; } }).bytes);
  }
  Succeed("convert run run/all.tif");
  EXPECT_THAT(m_Folder.Run("convert run again.tif").err, HasSubstr("all.tif"));
  EXPECT_EQ(ReadImage(m_Folder / "again.tif").real->GetBufferedRegion().GetSize(2), 2U);
}

TEST_F(Safeguards, TheMaskInsideAGeoTiffIsNoData)
{
  samples::BuiltPage mask{ [](int x, int y, int) { return x > 2 || y > 1; }, 1 };
  mask.tags = { { TIFFTAG_SUBFILETYPE, { FILETYPE_MASK } }, { TIFFTAG_PHOTOMETRIC, { PHOTOMETRIC_MASK } } };
  mask.isDeflated = true;
  m_Folder.Write("geo.tif", samples::TiffBuilder().Add({ [](int x, int, int) { return x; } }).Add(mask).bytes);
  Succeed("convert geo.tif a.nrrd");
  const LoadedImage result = ReadImage(m_Folder / "a.nrrd");
  EXPECT_EQ(CountNan(*result.real), 6U);
  EXPECT_EQ(result.real->GetPixel({ 3, 1, 0 }), 3);
}

TEST_F(Safeguards, TheMaskBesideAGeoTiffIsNoData)
{
  m_Folder.Write("geo.tif", samples::TiffBuilder().Add({ [](int x, int, int) { return x; } }).bytes);
  m_Folder.Write("geo.tif.msk",
                 samples::TiffBuilder().Add({ [](int x, int y, int) { return x > 2 || y > 1 ? 255 : 0; }, 8 }).bytes);
  Succeed("convert geo.tif a.nrrd");
  EXPECT_EQ(CountNan(*ReadImage(m_Folder / "a.nrrd").real), 6U);

  std::filesystem::rename(m_Folder / "geo.tif.msk", m_Folder / "geo.tif.MSK");
  Succeed("convert geo.tif b.nrrd");
  EXPECT_EQ(CountNan(*ReadImage(m_Folder / "b.nrrd").real), 6U);
  Fail("convert b.nrrd geo.tif --overwrite", 1, "geo.tif.MSK would be taken for its mask");
}

TEST_F(Safeguards, AMaskIsMatchedOnTheMap)
{
  const auto write = [&](const std::string & name, const std::string & grid, const std::vector<float> & values) {
    m_Folder.Write(name,
                   "NRRD0004\ntype: float\ndimension: 2\nsizes: 2 3\nendian: little\nencoding: raw\n" + grid + "\n\n" +
                     BytesOf(values));
  };
  write("phase.nrrd", "geotiff_pixel_scale:=10 10 0\ngeotiff_tie_points:=0 0 0 500 930 0", { 1, 1, 1, 1, 1, 1 });
  write("south-up.nrrd", "geotiff_transformation:=10 0 0 500 0 10 0 900 0 0 0 0 0 0 0 1", { 0, 1, 1, 1, 1, 1 });
  Succeed("unwrap phase.nrrd a.nrrd --mask south-up.nrrd --fill 7");
  EXPECT_THAT(ValuesIn("a.nrrd"), ::testing::Pointwise(::testing::FloatEq(), { 1, 1, 1, 1, 7, 1 }));
}
} // namespace
} // namespace itk::optics::test::safeguards
