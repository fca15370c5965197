// SPDX-License-Identifier: Apache-2.0
#include "IO/Optics/LensFile.h"

#include "IO/Optics/BlurFile.h"
#include "IO/Optics/PsfText.h"
#include "IO/Support/TextFile.h"
#include "Support/CameraFiles.h"
#include "Support/Devices.h"
#include "itkRayTraceOpticsImageFilter.h"

#include <gmock/gmock.h>

namespace itk::optics::test
{
namespace
{
using Direction = CameraEnums::FieldDirection;
using ::testing::AllOf;
using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pointwise;

constexpr int Side = 24;

/** All the files here are of one lens: 3 heights up to 1 mm, at 500 and 600 nm. */
Values
RealHeights()
{
  return { 0, 0, 0.49, 0.495, 0.9, 0.925 };
}

Values
Illumination()
{
  return { 1, 1, 0.95, 0.96, 0.8, 0.825 };
}

/** Its tail is 1 + height x wavelength samples long at the heights after the first. */
Values
PsfAt(int height, int wavelength, const std::array<double, 2> & centre, const std::array<double, 2> & outward)
{
  const double length = height == 0 ? 0 : 1 + height * (wavelength + 1);
  return TailedPsf(Side, centre, { length * outward[0], length * outward[1] });
}

void
ExpectTheLens(const io::LoadedLens & loaded, std::size_t warnings = 0, double sign = 1)
{
  const LensData & data = loaded.lens->GetData();
  EXPECT_EQ(loaded.warnings.size(), warnings);
  EXPECT_THAT((Values{ data.focalLength, data.workingFNumber, data.magnification }), ElementsAre(2.5, 4.2, -0.01));
  EXPECT_THAT(data.distortion.heights, ElementsAre(0, 0.5, 1));
  EXPECT_THAT(data.illumination.wavelengths, Pointwise(DoubleNear(1e-15), { 500e-6, 600e-6 }));
  EXPECT_EQ(data.distortion.values, RealHeights());
  EXPECT_EQ(data.illumination.values, Illumination());
  for (const auto & [height, wavelength, length] : { std::tuple{ 0, 1, 0 }, { 1, 0, 2 }, { 1, 1, 3 }, { 2, 1, 5 } })
  {
    EXPECT_THAT(CentroidOf(*loaded.lens, height, wavelength),
                Pointwise(DoubleNear(1e-5), { sign * length * 0.25 / 3, 0.0 }));
  }
}

struct ZemaxExport
{
  TextStyle style;
  bool      isNew{}; ///< in its names, with FFT listings and a number on each line
  bool      fromBottom{};

  std::string
  WriteTo(const Folder & folder) const
  {
    folder.Write("my lens_DI_.dat", style.Encode(style.Table(RealHeights(), isNew ? 1 : 2, " ")));
    folder.Write("MY LENS_ri_.DAT", style.Encode(style.Table(Illumination(), isNew ? 1 : 2, " ")));
    for (int i = 0; i < 6; ++i)
    {
      const Values psf = PsfAt(i / 2, i % 2, { 12, fromBottom ? 11.0 : 12.0 }, { 0, fromBottom ? 1.0 : -1.0 });
      folder.Write(
        Text("my lens", isNew ? "_2D_PSF_Fld" : "_PSF_", i / 2 + 1, isNew ? "_Wave" : "_", i % 2 + 1, ".dat"),
        style.Encode(ZemaxListing(psf, Side, style, isNew)));
    }
    return folder.Write(
      "ISETPARMS.TXT",
      style.Encode("%   C:\\ZEMAX\\X.ZMX\nlensFile='X.ZMX';  %Lens file "
                   "name\npsfSize=128;\npsfSpacing=0.0001;\nwave=500:100:600;\n"
                   "imgHeightNum=3; imgHeightMax=1.0000000;  % (MM)\nmag=-0.01;\n"
                   "baseLensFileName='C:\\100% of; it\\my lens'\nefl=2.5;\nfnumber_eff=4.2;\nfnumber=4.1"));
  }
};

TEST(LensFile, ReadsAZemaxExportHoweverItIsSaved)
{
  std::minstd_rand random(7); // NOLINT(bugprone-random-generator-seed): so that a failure repeats
  for (int trial = 0; trial < 40; ++trial)
  {
    const Folder      folder;
    const ZemaxExport files{ TextStyle::Random(random), trial % 2 == 1, trial % 4 > 1 };
    const std::string path = files.WriteTo(folder);
    ExpectTheLens(io::ReadLens(trial % 3 == 0 ? folder / "" : path), files.fromBottom ? 1 : 0);
    ExpectTheLens(io::ReadLens(path, { files.fromBottom ? Direction::Up : Direction::Down }), 0, -1);
  }
}

TEST(LensFile, ReadsACodeVExportWithMatricesOrDumps)
{
  const Folder    folder;
  const TextStyle style;
  folder.Write("cv_DI_.dat", style.Table(RealHeights(), 2));
  folder.Write("cv_RI_.dat", style.Table(Illumination(), 2, ","));
  for (int i = 0; i < 6; ++i)
  {
    const Values psf = PsfAt(i / 2, i % 2, { 12, 12 }, { 0, -1 });
    const auto   text =
      std::array{ style.Table(psf, Side, " "),
                  "PSF data:\nRelative Field:,0,1\nGrid spacing:,.00025,MM.\nArray Size:,24\n" +
                    style.Table(psf, Side, ","),
                  "\nPSF data:\nGrid spacing:\t9.8425197e-06\tIN.\nArray Size:\t24\n" + style.Table(psf, Side) };
    folder.Write(Text("cv_PSF_", i / 2 + 1, '_', i % 2 + 1, ".dat"), text.at(i % 3));
  }
  ExpectTheLens(io::ReadLens(folder.Write(
    "cv_ISETPARMS.TXT",
    "psfSize=24\npsfSpacing=0.00025\nwave=[500 600]\nimgHeight=0:0.5:1\nmag=-0.01\nefl=2.5\nfnumber_eff=4.2\n")));
}

Mat
IsetOptics(const std::array<double, 2> & centre, const std::array<double, 2> & outward)
{
  const auto table = [](const char * name, const Mat & function, const std::vector<Mat> & more = {}) {
    Mat mat = Mat::Struct(
      name, { function, { "fieldHeight", { 0, 0.5, 1 } }, { "wavelength", { 500, 600 }, {}, Mat::Class::UInt16 } });
    mat.fields.insert(mat.fields.end(), more.begin(), more.end());
    return mat;
  };
  const auto matrix = [](const Values & values) {
    return Mat::Cube("function", { 3, 2 }, [&](int row, int column, int) { return values[2 * row + column]; });
  };
  std::vector<Values> psfs(6);
  for (int i = 0; i < 6; ++i)
  {
    psfs[i] = PsfAt(i % 3, i / 3, centre, outward);
  }
  const Mat function = Mat::Cube(
    "function", { Side, Side, 3, 2 }, [&](int row, int column, int slice) { return psfs[slice][row * Side + column]; });
  return Mat::Struct("optics",
                     { { "focalLength", { 99 } },
                       Mat::Struct("transmittance", { { "wave", { 400, 700 } }, { "scale", { 0.5, 0.8 } } }),
                       Mat::Struct("rayTrace",
                                   { { "effectiveFocalLength", { 2.5 } },
                                     { "effectiveFNumber", { 4.2 } },
                                     { "mag", { -0.01 } },
                                     table("geometry", matrix(RealHeights())),
                                     table("relIllum", matrix(Illumination())),
                                     table("psf", function, { { "sampleSpacing", { 0.00025, 0.00025 } } }) }) });
}

TEST(LensFile, ReadsIsetsLensesFromEitherImporter)
{
  const Folder      folder;
  const std::string path = folder / "lens.mat";
  ExpectTheLens(io::ReadLens(WriteMat(path, { IsetOptics({ 11, 11 }, { 1, 0 }) }, MatKind::Hdf5)));
  ExpectTheLens(io::ReadLens(WriteMat(path, { IsetOptics({ 11.5, 11.5 }, { 1, 0 }) }, MatKind::Plain)));
  ExpectTheLens(io::ReadLens(WriteMat(path, { IsetOptics({ 12, 12 }, { 0, -1 }) })), 1);
  ExpectTheLens(io::ReadLens(WriteMat(path, { Mat::Struct("oi", { IsetOptics({ 12, 11 }, { 0, 1 }) }) })), 1);
  const io::LoadedLens loaded = io::ReadLens(path, { Direction::Up });
  ExpectTheLens(loaded, 0, -1);
  EXPECT_THAT(loaded.lens->GetData().transmittance.values, ElementsAre(0.5, 0.8));
  EXPECT_THAT(ErrorOf([&] { io::ReadBlur(path); }), HasSubstr("a ray-trace lens, not a PSF"));
  EXPECT_THAT(ErrorOf([&] { io::ReadLens(WriteMat(path, { { "photons", { 1 } } })); }),
              AllOf(HasSubstr("lens.mat: it is not a ray-trace lens"), HasSubstr("a scene")));
}

TEST(LensFile, OurOwnKeepsEveryBit)
{
  const Folder      folder;
  const auto        lens = io::ReadLens(WriteMat(folder / "lens.mat", { IsetOptics({ 11.5, 11.5 }, { 1, 0 }) })).lens;
  const std::string text = io::LensAsJson(*lens);
  const auto        again = io::ReadLens(folder.Write("lens.json", text));
  ExpectTheLens(again);
  EXPECT_EQ(again.lens->GetData().psfs[5].samples, lens->GetData().psfs[5].samples);
  EXPECT_EQ(io::LensAsJson(*again.lens), text);
}

/** Every release must open this. */
constexpr const char * VersionOne = R"({"format": "itk-optics-lens", "version": 1, "comment": "a test",
  "focal_length_mm": 2.0, "working_f_number": 5.0, "magnification": -0.5,
  "distortion": {"heights_mm": [0, 1], "wavelengths_nm": [400, 700], "values": [[0, 0], [0.92, 0.93]]},
  "relative_illumination": {"heights_mm": [0, 1], "wavelengths_nm": [550], "values": [[1], [0.8]]},
  "transmittance": {"wavelengths_nm": [400, 700], "values": [0.8, 0.9]},
  "psfs": {"heights_mm": [0], "wavelengths_nm": [450, 550], "images": [[
    {"size": [3, 1], "spacing_mm": [0.001, 0.002], "centre": [1, 0], "samples": [1, 4, 3]},
    {"size": [1, 2], "spacing_mm": [0.001, 0.002], "centre": [0, 0.5], "samples": "AACAPwAAQEA="}]]}})";

TEST(LensFile, OpensVersionOne)
{
  const Folder         folder;
  const io::LoadedLens loaded = io::ReadLens(folder.Write("lens.json", VersionOne));
  const LensData &     data = loaded.lens->GetData();
  EXPECT_THAT(loaded.warnings, ::testing::IsEmpty());
  EXPECT_THAT((Values{ data.focalLength, data.workingFNumber, data.magnification }), ElementsAre(2, 5, -0.5));
  EXPECT_THAT(data.distortion.values, ElementsAre(0, 0, 0.92, 0.93));
  EXPECT_THAT(data.illumination.values, ElementsAre(1, 0.8));
  EXPECT_THAT(data.transmittance.values, ElementsAre(0.8, 0.9));
  EXPECT_THAT(CentroidOf(*loaded.lens, 0, 0), Pointwise(DoubleNear(1e-9), { 0.25, 0.0 }));
  EXPECT_THAT(CentroidOf(*loaded.lens, 0, 1), Pointwise(DoubleNear(1e-9), { 0.0, 0.5 }));
}

std::string
Replaced(std::string text, const std::string & part, const std::string & other)
{
  return text.replace(text.find(part), part.size(), other);
}

TEST(LensFile, NamesTheFileAndTheCause)
{
  const Folder      folder;
  const std::string path = ZemaxExport{}.WriteTo(folder);
  const auto        expect = [&](const std::string & name, const std::string & text, const std::string & cause) {
    const std::string before = folder.Read(name);
    folder.Write(name, text);
    EXPECT_THAT(ErrorOf([&] { io::ReadLens(path); }), AllOf(HasSubstr(name), HasSubstr(cause)));
    folder.Write(name, before);
  };
  const std::string psf = folder.Read("my lens_PSF_2_1.dat");
  expect("my lens_PSF_2_1.dat", "", "it is empty");
  expect("my lens_PSF_2_1.dat", psf.substr(0, psf.find("Values")), "no samples");
  expect("my lens_PSF_2_1.dat", psf.substr(0, psf.rfind('\n', psf.size() - 2)), "23 rows of samples in place of 24");
  expect("my lens_PSF_2_1.dat", ZemaxListing(Values(16), 4, {}), "its PSF is empty");
  expect("my lens_PSF_2_1.dat", Replaced(psf, "6.000 \xb5m", "6.000 mr"), "'mr', which is not a length");
  expect("my lens_DI_.dat", "0 0\n0.5 oops\n1 1\n", "line 2 has 'oops'");
  expect("my lens_DI_.dat", "0 0\n0.5\n1 1 1\n", "line 2 has 1 numbers in place of 2");
  expect("my lens_DI_.dat", "0 0\n-1.#IND 0.5\n1 1\n", "line 2 has '-1.#IND'");
  expect("my lens_DI_.dat", "0 0\n1 1\n", "4 numbers, and 3 heights at 2 wavelengths need 6");
  expect("my lens_DI_.dat", "0 0\n0.5 0.5\n0.4 1\n", "at 500 nm must rise");
  expect("MY LENS_ri_.DAT", "100 100\n95 95\n80 80\n", "is 100; it must lie between 0 and 10");

  const std::string parameters = folder.Read("ISETPARMS.TXT");
  const std::string command = "system('touch \"" + folder / "ran" + "\"')";
  expect("ISETPARMS.TXT", parameters + '\n' + command, "line 12 has 'system(");
  expect("ISETPARMS.TXT", parameters + "\nefl=" + command, "line 12 sets efl to 'system(");
  expect("ISETPARMS.TXT", Replaced(parameters, "efl=", "%"), "does not set efl");
  expect("ISETPARMS.TXT", Replaced(parameters, ":100:", ":0:"), "not a range");
  EXPECT_EQ(folder.Names().count("ran"), 0);
  std::filesystem::remove(folder / "my lens_PSF_3_2.dat");
  EXPECT_THAT(ErrorOf([&] { io::ReadLens(path); }), AllOf(HasSubstr("is missing"), HasSubstr("my lens_PSF_3_2.dat")));
  EXPECT_THAT(io::ReadLens(path, { {}, false }).lens->GetData().psfs, ::testing::IsEmpty());

  expect("ISETPARMS.TXT", Replaced(VersionOne, "\"version\": 1", "\"version\": 2"), "of version 2");
  expect(
    "ISETPARMS.TXT", Replaced(VersionOne, "[0.92, 0.93]", "[0.92]"), "distortion.values[1] is not a list of 2 numbers");
  expect("ISETPARMS.TXT", Replaced(VersionOne, "AACAP", "AA!AP"), "images[0][1].samples is not the Base64");
  expect("ISETPARMS.TXT", std::string(VersionOne).substr(0, 200), "not valid JSON");
}

TEST(LensFile, TheTablesTellTheCountOfARoundedStep)
{
  const Folder      folder;
  const std::string path =
    folder.Write("ISETPARMS.TXT", "wave=400:43:700;imgHeightNum=2;imgHeightMax=2;baseLensFileName='L';efl=5;fnumber=2");
  for (const auto & [count, last] : { std::pair{ 8, 700e-6 }, { 7, 658e-6 } })
  {
    std::string heights;
    std::string ones;
    for (int at = 0; at < 2 * count; ++at)
    {
      heights += at < count ? "0\n" : "1.9\n";
      ones += "1\n";
    }
    folder.Write("L_DI_.dat", heights);
    folder.Write("L_RI_.dat", ones);
    const Values wavelengths = io::ReadLens(path, { {}, false }).lens->GetData().distortion.wavelengths;
    EXPECT_EQ(wavelengths.size(), count);
    EXPECT_NEAR(wavelengths.back(), last, 1e-12);
  }
}

TEST(PsfFile, AnFftListingMayStateHalfItsArea)
{
  const auto spacing = [](const std::string & area) {
    return io::ParsePsfText(
             "Listing of FFT PSF Data\nData spacing is 0.333 um.\nData area is " + area +
             " um wide.\nImage grid size: 2 by 2\nCenter point is: row 2, column 1\nValues are\n1 2\n3 4\n")
      .psf.spacing[1];
  };
  EXPECT_NEAR(spacing("0.6668"), 0.3334e-3, 1e-12);
  EXPECT_NEAR(spacing("0.3334"), 0.3334e-3, 1e-12);
  EXPECT_THAT(ErrorOf([&] { spacing("0.5"); }), HasSubstr("its area and size make it 0.25"));
  EXPECT_THAT(ErrorOf([] { io::DecodeText("\xff\xfe\x01\xdc"); }), HasSubstr("UTF-16"));
}

TEST(PsfFile, AnyListingComesBack)
{
  std::minstd_rand random(11); // NOLINT(bugprone-random-generator-seed): so that a failure repeats
  for (int trial = 0; trial < 200; ++trial)
  {
    const int side = 1 + static_cast<int>(random() % 12);
    Values    samples(static_cast<std::size_t>(side) * side);
    std::generate(
      samples.begin(), samples.end(), [&] { return std::pow(10.0, static_cast<double>(random() % 3000) / 100 - 25); });
    const TextStyle     style = TextStyle::Random(random);
    const io::ListedPsf listed =
      io::ParsePsfText(io::DecodeText(style.Encode(ZemaxListing(samples, side, style, trial % 2 == 1))));
    ASSERT_THAT(listed.psf.sides, ElementsAre(side, side));
    EXPECT_THAT(listed.psf.spacing, ::testing::Each(DoubleNear(0.25e-3, 1e-12)));
    EXPECT_THAT(listed.psf.centre, ::testing::Each(side / 2));
    EXPECT_THAT(listed.wavelengths, ::testing::Optional(::testing::Each(DoubleNear(550e-6, 1e-12))));
    for (std::size_t i = 0; i < samples.size(); ++i)
    {
      EXPECT_NEAR(listed.psf.samples[i] / samples[i], 1, 2e-7);
    }
  }
}

TEST(PsfFile, ReadsIsetsPsfsAndOtfs)
{
  const Folder      folder;
  const std::string path = folder / "psf.mat";
  const auto        numbered = [](int row, int column, int slice) { return 1 + column + 10 * row + 100 * slice; };
  const auto        psf =
    io::ReadBlur(
      WriteMat(path,
               { Mat::Cube("psf", { 4, 6, 2 }, numbered), { "wave", { 400, 700 } }, { "umPerSamp", { 0.5, 0.25 } } }))
      .psf;
  EXPECT_EQ(psf->GetPixel(psf->TransformPhysicalPointToIndex(MakePoint(0.00025, -0.001, 1.0))), numbered(0, 4, 1));

  Mat values = Mat::Cube("OTF", { 4, 5, 2 }, numbered);
  values.imaginary = Mat::Cube("", { 4, 5, 2 }, [](int row, int, int) { return -row; }).values;
  const Mat table = Mat::Struct(
    "OTF", { values, { "fx", { -200, -100, 0, 100, 200 } }, { "fy", { -100, -50, 0, 50 } }, { "wave", { 400, 700 } } });
  const auto blur = io::ReadBlur(
    WriteMat(path,
             { Mat::Struct("optics",
                           { table,
                             Mat::Struct("transmittance", { { "wave", { 400, 1000 } }, { "scale", { 1, 0 } } }),
                             { "fNumber", { 2.8 } },
                             { "focalLength", { 0.004 } } }) }));
  EXPECT_EQ(blur.otf->GetPixel(blur.otf->TransformPhysicalPointToIndex(MakePoint(0.0, 0.0, 0.0))),
            std::complex<float>(1, 0));
  EXPECT_EQ(blur.otf->GetPixel(blur.otf->TransformPhysicalPointToIndex(MakePoint(200.0, -50.0, 1.0))),
            std::complex<float>(133, -3) / 2.f);
  EXPECT_EQ(blur.focalLength, 4);
}

std::string
Mutated(std::string text, std::minstd_rand & random)
{
  const std::array<std::string, 16> scraps{
    "", "-", "0", "1e308", "99999999999", "nan", ",", ".", "\n", ":", "'", "[", "{", "=", "\xff", std::string(1, '\0')
  };
  for (auto edits = 1 + random() % 3; edits > 0 && !text.empty(); --edits)
  {
    const std::size_t at = random() % std::min<std::size_t>(text.size(), random() % 2 == 0 ? 400 : 100000);
    text.replace(at, random() % 20 == 0 ? std::string::npos : random() % 4, scraps.at(random() % scraps.size()));
  }
  return text;
}

/** Whatever is read must give finite light; and whatever is not, a message with the file's name. */
TEST(LensFile, SurvivesAFuzzRun)
{
  const Folder      folder;
  const std::string parameters = ZemaxExport{}.WriteTo(folder);
  const std::string json = folder.Write("lens.json", VersionOne);
  const std::string header = folder.Write(
    "cube.hdr",
    "ENVI\nsamples = 2\nlines = 2\nbands = 2\ndata type = 1\ninterleave = bip\nwavelength = {500.5,\n600}\n");
  const std::string dump = folder.Write("dump.txt", "PSF data:\nGrid spacing:,0.00025,MM.\nArray Size:,2\n1,2\n3,4\n");
  folder.Write("cube.raw", "12345678");
  const auto filter = RayTraceOpticsImageFilter<Bands>::New();
  filter->SetInput(DrawNoise(5, 4, { 550 }));
  filter->SetBackend(Backend::CPU);
  filter->SetFieldOfView(0.004);
  filter->SetNumberOfWorkUnits(1);
  const auto trace = [&](const std::string & path) {
    filter->SetLens(io::ReadLens(path).lens);
    EXPECT_TRUE(std::isfinite(Sum(PixelsOf(Updated(filter)))));
  };
  const std::vector<std::tuple<std::string, std::string, std::function<void(const std::string &)>>> targets{
    { "ISETPARMS.TXT", parameters, trace },       { "my lens_DI_.dat", parameters, trace },
    { "my lens_PSF_1_1.dat", parameters, trace }, { "lens.json", json, trace },
    { "cube.hdr", header, ReadPlanes },           { "dump.txt", dump, io::ReadBlur }
  };
  std::minstd_rand random(13); // NOLINT(bugprone-random-generator-seed): so that a failure repeats
  for (const auto & [name, path, read] : targets)
  {
    const std::string whole = folder.Read(name);
    int               refused = 0;
    for (int trial = 0; trial < 300; ++trial)
    {
      const std::string text = Mutated(whole, random);
      folder.Write(name, text);
      const std::string error = ErrorOf([&use = read, &file = path] { use(file); });
      EXPECT_TRUE(error.empty() || error.find(path) != std::string::npos) << error << '\n' << text.substr(0, 600);
      refused += error.empty() ? 0 : 1;
    }
    EXPECT_THAT(refused, AllOf(::testing::Gt(50), ::testing::Lt(300))) << name;
    folder.Write(name, whole);
  }
}
} // namespace
} // namespace itk::optics::test
