// SPDX-License-Identifier: Apache-2.0
#include "IO/Formats/MatFile.h"
#include "IO/Formats/StoredNotes.h"
#include "Support/CameraFiles.h"
#include "Support/Devices.h"
#include "Support/ImageFiles.h"
#include "itkOpticsSpectrum.h"

#include <gmock/gmock.h>

namespace itk::optics::test
{
namespace
{
using ::testing::AllOf;
using ::testing::HasSubstr;

double
Radiance(int row, int column, int band)
{
  return 1 + column + 10 * row + 100 * band;
}

/** 4 x 3 pixels of Radiance, at 450 and 650.5 nm. */
void
ExpectTheScene(const std::string & path, const Notes & geometry = {})
{
  const LoadedImage image = ReadPlanes(path);
  Notes             notes = geometry;
  notes["wavelengths_nm"] = "450 650.5";
  EXPECT_EQ(NotesOf(image.real->GetMetaDataDictionary()), notes) << path;
  EXPECT_EQ(image.real->GetBufferedRegion().GetSize(), MakeSize(4, 3, 2)) << path;
  EXPECT_LT(
    RelativeError(*image.real,
                  PixelsOf(*DrawBands(4, 3, { 1, 2 }, [](int x, int y, int band) { return Radiance(y, x, band); }))),
    1e-7)
    << path;
  EXPECT_THAT(image.warnings, ::testing::IsEmpty());
}

Mat
Wave(const std::string & name = "wave")
{
  return { name, { 450, 650.5 } };
}

TEST(SceneFile, ReadsIsetsThreeLayoutsInEachVersion)
{
  const Folder folder;
  const Notes  geometry{ { "field_of_view_deg", "20" }, { "distance_mm", "2500" } };
  const Mat    photons = Mat::Cube("photons", { 3, 4, 2 }, Radiance, Mat::Class::Single);
  const Mat    integers = Mat::Cube(
    "photons",
    { 3, 4, 2 },
    [](int row, int column, int band) { return 4 * (Radiance(row, column, band) - 1); },
    Mat::Class::UInt16);
  const Mat weights =
    Mat::Cube("mcCOEF", { 3, 4, 2 }, [](int row, int column, int term) { return term == 0 ? column + 10 * row : 2; });
  for (const MatKind kind : { MatKind::Plain, MatKind::Compressed, MatKind::Hdf5 })
  {
    const auto write = [&](const std::vector<Mat> & variables) {
      return WriteMat(folder / "scene.mat", variables, kind);
    };
    ExpectTheScene(write({ photons, Wave(), { "fov", { 20 } }, { "dist", { 2.5 } } }), geometry);
    ExpectTheScene(write({ Mat::Cube("data", { 3, 4, 2 }, Radiance), Wave("wavelength") }));
    ExpectTheScene(write(
      { weights, Mat::Struct("basis", { Wave(), { "basis", { 1, 1, 0, 25 }, { 2, 2 } } }), { "imgMean", { 1, 51 } } }));
    const auto scene = [&](const std::vector<Mat> & data) {
      return Mat::Struct("scene",
                         { Mat::Struct("spectrum", { Wave() }),
                           { "distance", { 2.5 } },
                           { "wAngular", { 20 } },
                           Mat::Struct("data", data) });
    };
    ExpectTheScene(write({ scene({ photons }) }), geometry);
    ExpectTheScene(
      write({ scene({ integers, { "dmin", { 1 } }, { "dmax", { 1 + 65535 / 4.0 } }, { "bitDepth", { 16 } } }) }),
      geometry);
  }
}

TEST(SceneFile, RefusesAMatFileThatIsNoWholeScene)
{
  const Folder folder;
  const auto   error = [](const std::string & path) { return ErrorOf([&] { ReadPlanes(path); }); };
  const Mat    photons = Mat::Cube("photons", { 30, 40, 3 }, Radiance);
  EXPECT_THAT(error(WriteMat(folder / "a.mat", { { "psf", { 1 } } })),
              AllOf(HasSubstr("a.mat"), HasSubstr("no ISET scene and no image"), HasSubstr("a PSF")));
  EXPECT_THAT(error(WriteMat(folder / "a.mat", { photons, Wave() })), HasSubstr("3 bands, but its wave 2 wavelengths"));
  EXPECT_THAT(error(WriteMat(folder / "a.mat", { { "mcCOEF", { 1 } } })), HasSubstr("it has no basis.wave"));
  for (const MatKind kind : { MatKind::Plain, MatKind::Compressed, MatKind::Hdf5 })
  {
    WriteMat(folder / "a.mat", { { "wave", { 1, 2, 3 } }, photons }, kind);
    const std::string whole = folder.Read("a.mat");
    for (const std::size_t size : { std::size_t{ 60 }, whole.size() / 2, whole.size() - 9 })
    {
      EXPECT_THAT(error(folder.Write("cut.mat", whole.substr(0, size))), HasSubstr("truncated or damaged"));
    }
  }
}

TEST(SceneFile, NoticesAnyChangeToCompressedPixels)
{
  const Folder folder;
  WriteMat(folder / "a.mat", { Mat::Cube("photons", { 30, 40, 2 }, Radiance) });
  const Values whole = PixelsOf(*ReadPlanes(folder / "a.mat").real);
  std::string  bytes = folder.Read("a.mat");
  for (std::size_t at = 136; at < bytes.size(); at += 7)
  {
    bytes[at] ^= 4;
    ErrorOf([&] { EXPECT_EQ(PixelsOf(*ReadPlanes(folder.Write("b.mat", bytes)).real), whole) << at; });
    bytes[at] ^= 4;
  }
}

TEST(SceneFile, AMatFileHasWhatIsetNeeds)
{
  const Folder folder;
  WriteImage(folder / "a.mat", *DrawNoise(4, 3, { 560, 600 }), 3);
  const io::MatFile file(folder / "a.mat");
  EXPECT_THAT((std::array{ file["photons"].Side(0), file["photons"].Side(1), file["photons"].Side(2) }),
              ::testing::ElementsAre(3, 4, 2));
  EXPECT_THAT(file["wave"].Numbers(), ::testing::ElementsAre(560, 600));
  EXPECT_THAT(file["illuminant"]["wavelength"].Numbers(), ::testing::ElementsAre(560, 600));
  EXPECT_NEAR(file["illuminant"]["data"].Numbers()[0], 100, 1e-4);
}

std::string
EnviSamples(const std::string & interleave, bool isBigEndian)
{
  std::string bytes;
  for (int at = 0; at < 24; ++at)
  {
    const std::map<std::string, double> values{ { "bsq", Radiance(at / 4 % 3, at % 4, at / 12) },
                                                { "bil", Radiance(at / 8, at % 4, at / 4 % 2) },
                                                { "BIP", Radiance(at / 8, at / 2 % 4, at % 2) } };
    const auto                          value = static_cast<char>(values.at(interleave));
    bytes += isBigEndian ? std::string{ '\0', value } : std::string{ value, '\0' };
  }
  return bytes;
}

std::string
EnviHeader(const std::string & interleave, const std::string & rest)
{
  return "ENVI\ndescription = {\n  bands = 7\n}\n; samples = 9\nSamples = 4\nlines   = 3\nbands=2\ndata type = "
         "12\ninterleave = " +
         interleave + '\n' + rest;
}

TEST(SceneFile, ReadsEnviHoweverItIsSaved)
{
  const Folder     folder;
  std::minstd_rand random(5); // NOLINT(bugprone-random-generator-seed): so that a failure repeats
  for (int trial = 0; trial < 60; ++trial)
  {
    const std::string interleave = std::array{ "bsq", "bil", "BIP" }.at(trial % 3);
    const bool        isBig = trial % 2 == 1;
    const std::string wavelengths = std::array{ "wavelength = {\n450.0,\n650.5\n}\n",
                                                "wavelength units = Micrometers\nWavelength = { 0.45, 0.6505 }",
                                                "wavelength = {0.45, 0.6505}\nwavelength units = Unknown\n",
                                                "wavelength units = Angstroms\nwavelength = {4500,6505}\n" }
                                      .at(random() % 4);
    const std::string data = folder.Write("cube.img", "BM" + EnviSamples(interleave, isBig));
    const std::string header =
      folder.Write("cube.hdr",
                   TextStyle::Random(random).Encode(
                     EnviHeader(interleave, Text("header offset = 2\nbyte order = ", isBig, '\n', wavelengths))));
    ExpectTheScene(header);
    ExpectTheScene(data);
  }
}

TEST(SceneFile, NamesWhatIsWrongWithEnvi)
{
  const Folder folder;
  const auto   error = [&](const std::string & header) {
    return ErrorOf([&] { ReadPlanes(folder.Write("cube.hdr", header)); });
  };
  EXPECT_THAT(error(EnviHeader("bsq", "")), HasSubstr("its samples are missing"));
  folder.Write("cube", EnviSamples("bsq", false));
  EXPECT_THAT(error(EnviHeader("bsq", "lines = 4")), HasSubstr("has 48 bytes, and the header describes 64"));
  EXPECT_THAT(error(EnviHeader("bsq", "lines = three")), HasSubstr("'lines' is 'three'"));
  EXPECT_THAT(error(EnviHeader("bsq", "data type = 7")), HasSubstr("data type is 7"));
  EXPECT_THAT(error(EnviHeader("", "")), HasSubstr("its interleave"));
  EXPECT_THAT(error(EnviHeader("bsq", "wavelength = {1, 2, 3}")), HasSubstr("3 wavelengths for 2 bands"));
  EXPECT_THAT(error(EnviHeader("bsq", "wavelength = {1, x}")), HasSubstr("wavelengths has 'x'"));
  EXPECT_THAT(error(EnviHeader("bsq", "wavelength = {1, 2")), HasSubstr("{ without its }"));
  const auto marked = ReadPlanes(folder.Write("cube.hdr", EnviHeader("bsq", "data ignore value = 12")));
  EXPECT_EQ(marked.real->GetPixel({ 1, 1, 0 }), 0);
  EXPECT_THAT(marked.warnings, ::testing::ElementsAre(HasSubstr("1 samples are marked as missing")));
}

TEST(SceneFile, WavelengthsAndGeometrySurviveEveryFloatFormat)
{
  const Folder folder;
  const Notes  geometry{ { "field_of_view_deg", "12.4822" }, { "distance_mm", "1200" } };
  const auto   scene = DrawBands(4, 3, { 450, 650.5 }, [](int x, int y, int band) { return Radiance(y, x, band); });
  AddNotes(geometry, scene->GetMetaDataDictionary());
  scene->SetSpacing(MakeVector(0.002, 0.003, 1.0));
  for (const char * ending : { ".nrrd", ".mha", ".nii", ".nii.gz", ".fits", ".tif", ".mat" })
  {
    Bands::Pointer image = scene;
    for (int generation = 0; generation < 2; ++generation)
    {
      const std::string path = folder / Text(generation, ending);
      WriteImage(path, *image, 3);
      ExpectTheScene(path, geometry);
      image = ReadPlanes(path).real;
      EXPECT_NEAR(image->GetSpacing()[1], io::SeriesFile::HoldsPitch(path) ? 0.003 : 1, 1e-9) << ending;
    }
  }
}
} // namespace
} // namespace itk::optics::test
