// SPDX-License-Identifier: Apache-2.0
// What a camera's designer asks of `camera` and `mtf`.
#include "Support/CameraFiles.h"
#include "Support/ImageFiles.h"
#include "Support/ProgramFixture.h"
#include "Support/SlowOptics.h"

#include <nlohmann/json.hpp>

namespace itk::optics::test
{
namespace
{
using ::testing::HasSubstr;
using ::testing::StartsWith;

class DesignProgram : public ProgramFixture
{
protected:
  void
  SetUp() override
  {
    Succeed("simulate scene scene.nrrd --size 48,32 --wavelengths 450:50:650");
  }

  Values
  ImageOf(const std::string & options, const std::string & scene = "scene.nrrd") const
  {
    Succeed("camera " + scene + " image.nrrd " + options);
    return PixelsOf(*ReadPlanes(m_Folder / "image.nrrd").real);
  }

  nlohmann::json
  FindingsOf(const std::string & arguments) const
  {
    Succeed(arguments + " --report report.json");
    return nlohmann::json::parse(m_Folder.Read("report.json"));
  }
};

TEST_F(DesignProgram, TakesZernikeTermsAsAListOrByNumber)
{
  const Values coma = ImageOf("--fov 1 --zernike-noll 8=0.1um,4=-50nm");
  EXPECT_EQ(ImageOf("--fov 1 --zernike-noll 0,0,0,-0.05,0,0,0,0.1"), coma);
  EXPECT_EQ(ImageOf("--fov 1 --zernike-osa 0,0,0,0,-50nm,0,0,0,100nm"), coma);
  EXPECT_EQ(ImageOf("--fov 1 --zernike-osa=4=-0.05 --zernike-noll=8=0.1"), coma);
  EXPECT_NE(ImageOf("--fov 1"), coma);
  Fail("camera scene.nrrd out.nrrd --zernike-noll 0=1um", 2, "'0' is not the number of a term, from 1 to 231");
  Fail("camera scene.nrrd out.nrrd --zernike-osa 4=1um,4=2um", 2, "each term once");
  Fail("camera scene.nrrd out.nrrd --model none --defocus 0", 2, "--model none has no pupil, and takes no --defocus");
}

TEST_F(DesignProgram, AGaussianBlursOnTopOfDiffractionUnlessTheModelIsPsf)
{
  const auto mtf50 = [&](const std::string & options) {
    return FindingsOf("mtf table.csv --gaussian 1um" + options)["curves"]["mtf50_tangential_per_mm"][0].get<double>();
  };
  EXPECT_NEAR(mtf50(" --model psf"), 187.39, 0.01);
  const double both = mtf50("");
  EXPECT_NEAR(DefocusedOtf(0, 8 * 550 * nm * both) * std::exp(-2 * std::pow(Pi * um * both, 2)), 0.5, 1e-4);
  Succeed("camera scene.nrrd diffracted.nrrd --pitch 3um --padding 0");
  const std::string alone = "--pitch 3um --padding 0 --gaussian 4um --model psf --irradiance none --no-fall-off";
  Succeed("camera diffracted.nrrd twice.nrrd " + alone);
  EXPECT_LT(RelativeError(*ReadPlanes(m_Folder / "twice.nrrd").real, ImageOf("--pitch 3um --padding 0 --gaussian 4um")),
            1e-4);
}

TEST_F(DesignProgram, TakesDepthFromTheSceneOrFromAMap)
{
  const auto metres = [](int row, int column, int) { return row < 12 && column > 20 ? 0.8 : 3; };
  WriteMat(m_Folder / "deep.mat",
           { Mat::Struct(
             "scene",
             { Mat::Struct("spectrum", { { "wave", { 500, 600 } } }),
               Mat::Struct("data",
                           { Mat::Cube("photons",
                                       { 32, 48, 2 },
                                       [](int row, int column, int) { return 1e15 * ((row + 2 * column) % 5); }) }),
               Mat::Cube("depthMap", { 32, 48 }, metres),
               { "wAngular", { 5 } },
               { "distance", { 3 } } }) });
  const auto map = DrawBands(48, 32, { 550 }, [&](int x, int y, int) { return metres(y, x, 0); });
  m_Folder.Write("depths.raw",
                 std::string(reinterpret_cast<const char *>(map->GetBufferPointer()), sizeof(float) * 48 * 32));
  Succeed("convert depths.raw depths.tif --raw 48,32 --raw-type float32");
  const std::string lens = "--focal-length 50 --fnumber 2 ";
  const Values      deep = ImageOf(lens + "--focus-distance 3m", "deep.mat");
  EXPECT_EQ(FindingsOf("camera deep.mat out.nrrd " + lens + "--focus-distance 3m")["depth_layers"], 2);
  EXPECT_EQ(ImageOf(lens + "--focus-distance 3m --depth-map depths.tif --depth-unit m", "deep.mat"), deep);
  EXPECT_EQ(ImageOf(lens + "--focus-distance 3m --depth-map deep.mat", "deep.mat"), deep);
  EXPECT_EQ(ImageOf(lens + "--focus-distance 3m --distance 3m", "deep.mat"), ImageOf(lens, "deep.mat"));
  EXPECT_NE(ImageOf(lens, "deep.mat"), deep);
  const std::vector<float> far(std::size_t{ 48 } * 32, 100);
  m_Folder.Write("far.raw", std::string(reinterpret_cast<const char *>(far.data()), sizeof(float) * far.size()));
  Succeed("convert far.raw far.tif --raw 48,32 --raw-type float32");
  EXPECT_THAT(
    Succeed("camera scene.nrrd out.nrrd --focal-length 1500 --focus-distance 100m --depth-map far.tif --depth-unit m"),
    HasSubstr("scene from 100000 to 100000 mm"));
  Fail("camera deep.mat out.nrrd --focus-distance 3m --depth-map depths.tif", 2, "give --depth-unit");
  Fail("camera deep.mat out.nrrd --focus-distance 3m --depth-map depths.tif --depth-unit mm", 2, "check its unit");
  Fail("camera deep.mat out.nrrd --depth-map depths.tif", 2, "--depth-map applies only with --focus-distance");
}

TEST_F(DesignProgram, ASensorsFileIsItsOptions)
{
  const std::string start = R"({ "format": "itk-optics-sensor", "version": 1, )";
  m_Folder.Write("sensor.json", start + R"("comment": "a test", "pitch_um": 30, "fill_factor": 0.8, "cfa": "GRBG",
    "quantum_efficiency": { "wavelengths_nm": [450, 650], "values": [0.25, 0.75] }, "exposure_time_s": 1e-4,
    "read_noise_e": 3, "dark_current_e_per_s": 20, "full_well_e": 9000, "gain_dn_per_e": 0.1, "bits": 10,
    "black_level_dn": 16 })");
  const std::string options =
    "--sensor-pitch 30 --fill-factor 0.8 --cfa grbg --quantum-efficiency 0.25,0.375,0.5,0.625,0.75 "
    "--exposure-time 100us --dark-current 20 --full-well 9000 --gain 0.1 --bits 10 --black-level 16 ";
  const Values raw = ImageOf("--sensor sensor.json");
  EXPECT_EQ(raw.size(), 22 * 15);
  EXPECT_EQ(ImageOf(options + "--read-noise 3"), raw);
  EXPECT_EQ(ImageOf("--read-noise 9 --sensor sensor.json --seed 4"), ImageOf(options + "--read-noise 9 --seed 4"));
  EXPECT_THAT(Succeed("camera scene.nrrd out.png --sensor sensor.json"),
              HasSubstr("sensor: 22 x 15 pixels, 0.1 ms, gain 0.1"));
  EXPECT_THAT(m_Folder.Run("camera scene.nrrd out.nrrd --sensor sensor.json --output spectral").err,
              HasSubstr("--sensor counts only for"));
  EXPECT_NEAR(
    FindingsOf("mtf table.csv --sensor sensor.json --fnumber 0.1")["curves"]["mtf50_per_pixel"][0].get<double>(),
    0.60335 / std::sqrt(0.8),
    2e-3);

  m_Folder.Write("misspelt.json", start + R"("read_noise": 3 })");
  m_Folder.Write("percent.json", start + R"("quantum_efficiency": 60 })");
  Fail("camera scene.nrrd out.nrrd --sensor misspelt.json", 1, "its member \"read_noise\" is none of");
  Fail("camera scene.nrrd out.nrrd --sensor percent.json", 2, "a fraction");
  Fail("camera scene.nrrd other.png --output raw", 2, "cannot go into a picture");
}

TEST_F(DesignProgram, ASweepWritesATableAndASheet)
{
  const std::string grid = " --sweep fnumber=2,4,8 --sweep defocus=0um,30um";
  EXPECT_EQ(Succeed("camera scene.nrrd a.png" + grid), "designs: 6, in a-designs.csv and a.png\n");
  EXPECT_THAT(m_Folder.Read("a-designs.csv"), StartsWith("fnumber,defocus_mm,image_pitch_mm,"));
  EXPECT_THAT(m_Folder.Read("a-designs.csv"), HasSubstr("\n4,0.03,"));
  Succeed("camera scene.nrrd b.csv" + grid);
  EXPECT_EQ(m_Folder.Read("b-sheet.png"), m_Folder.Read("a.png"));
  EXPECT_EQ(m_Folder.Read("b.csv"), m_Folder.Read("a-designs.csv"));
  Succeed("camera scene.nrrd c.nrrd" + grid);
  EXPECT_THAT(Succeed("info c.nrrd"), HasSubstr("48 x 32 x 5 x 6"));
  EXPECT_EQ(m_Folder.Read("c-sheet.png").substr(0, 33), m_Folder.Read("a.png").substr(0, 33));    // with its size
  Succeed("camera scene.nrrd a.png --sweep zernike-osa:12=0:0.05:0.1um --sweep distance=1m,inf"); // replaces both
  EXPECT_THAT(m_Folder.Read("a-designs.csv"), HasSubstr("\n5e-05,inf,"));

  m_Folder.Write("mine-designs.csv", "fnumber,price\n2,900\n");
  Fail("camera scene.nrrd mine.png" + grid, 1, "mine-designs.csv exists");
  Fail("camera scene.nrrd d.nrrd --output srgb" + grid, 2, "OUT must be a .png");
  Fail("camera scene.nrrd d.mat" + grid, 2, "cannot hold a series of spectral images");
  Fail("camera scene.nrrd d.png --fnumber 3" + grid, 2, "--fnumber is given twice");
  Fail("camera scene.nrrd d.png --sweep pad-with=zero", 2, "takes a numeric option");
  Fail("camera scene.nrrd d.png --sweep zernike-osa=1", 2, "as in zernike-osa:11=");
  Fail("camera scene.nrrd d.png --sweep defocus=0,30um", 2, "ambiguous");
  Fail("camera scene.nrrd d.nrrd --exposure-time 1ms --sweep sensor-pitch=20,40",
       2,
       "with sensor_pitch_mm 0.04: the result differs in size");
  EXPECT_THAT(m_Folder.Run("camera scene.nrrd d.png --sweep blade-angle=0,9").err,
              HasSubstr("--blade-angle applies only with --blades"));
}

TEST_F(DesignProgram, ASheetHasRoomForItsLargestDesignAndASweepMayStartWithoutABlur)
{
  Succeed("camera scene.nrrd a.png --exposure-time 1ms --sweep sensor-pitch=56,15");
  Succeed("camera scene.nrrd b.png --exposure-time 1ms --sweep sensor-pitch=15,56");
  EXPECT_EQ(m_Folder.Read("a.png").substr(0, 33), m_Folder.Read("b.png").substr(0, 33));
  const Values plain = ImageOf("");
  const Values both = ImageOf("--sweep gaussian=0um,9um");
  EXPECT_EQ(Values(both.begin(), both.begin() + static_cast<std::ptrdiff_t>(plain.size())), plain);
}

TEST_F(DesignProgram, MtfMeasuresEachImageOfASweep)
{
  Succeed("simulate scene edge.nrrd --object edge --size 160,120 --wavelengths 500,600");
  Succeed("camera edge.nrrd series.nrrd --pitch 2um --model psf --sweep gaussian=2um,4um");
  const auto curves = FindingsOf("mtf table.csv --edge series.nrrd")["curves"];
  ASSERT_EQ(curves["mtf50_tangential_per_mm"].size(), 4);
  EXPECT_NEAR(curves["mtf50_tangential_per_mm"][3].get<double>(), 187.39 / 4, 1);
  EXPECT_THAT(Succeed("compare series.nrrd series.nrrd"), HasSubstr("relative L2 error 0"));
  Fail("mtf other.csv --edge series.nrrd --pitch 2 --sensor-pitch 5", 2, "give either");
}

TEST_F(DesignProgram, MtfWritesItsTableItsPlotAndItsPsfs)
{
  const std::string run = "mtf table.csv --sweep fnumber=2,8 --wavelengths 500,600 --plot plot.png --save-psf psf.tif";
  EXPECT_THAT(
    Succeed(run),
    HasSubstr("fnumber 8, 500 nm: MTF50 101/mm tangential, MTF50 101/mm sagittal, Strehl 1, encircled 83.78 %"));
  Succeed(run);
  EXPECT_THAT(m_Folder.Read("table.csv"), StartsWith("fnumber,curve,wavelength_nm,field_height_mm,frequency_per_mm,"));
  EXPECT_NEAR(Sum(PixelsOf(*ReadPlanes(m_Folder / "psf.tif").real)), 4, 1e-4);
  Fail("mtf other.csv --sweep fnumber=1.4,64 --save-psf other.tif", 2, "differ too much in size");
  Fail("mtf other.txt", 2, "must end in .csv");
  Fail("mtf other.csv --plot plot.tif", 2, "--plot must end in .png");
  Fail("mtf other.csv --pitch 2", 2, "--sensor-pitch");
  Fail("mtf other.csv --focus-distance 2m", 2, "needs --distance and --focal-length");
}

TEST_F(DesignProgram, MtfMeasuresTheEdgeInAPictureAsInItsLight)
{
  Succeed("simulate scene edge.nrrd --object edge --size 160,120");
  Succeed("camera edge.nrrd edge.png --pitch 2um --model psf --gaussian 2um --exposure -0.2");
  const auto findings = FindingsOf("mtf table.csv --edge edge.png --pitch 2um");
  EXPECT_EQ(findings["encoding"], "srgb");
  EXPECT_NEAR(findings["slant_deg"].get<double>(), 5, 0.02);
  EXPECT_NEAR(findings["curves"]["mtf50_tangential_per_mm"][0].get<double>(), 89.95, 0.9);
  EXPECT_NEAR(FindingsOf("mtf table.csv --edge edge.png --pitch 2um --roi 40,30,80,60")["curves"]["mtf50_per_pixel"][0]
                .get<double>(),
              0.18,
              0.002);
  EXPECT_THAT(m_Folder.Run("mtf table.csv --edge edge.png").err, HasSubstr("per pixel alone; give --pitch"));
  EXPECT_THAT(m_Folder.Run("mtf table.csv --edge edge.png --pitch 2 --roi 60,30,40,60").err,
              HasSubstr("may be too high"));
  Fail("mtf other.csv --edge edge.png --pitch 2 --roi 0,0,40,40", 1, "it shows no");
  Fail("mtf other.csv --edge edge.png --pitch 2 --roi 150,0,40,40", 2, "--roi lies outside");
}

TEST_F(DesignProgram, APrescriptionIsToldWhatToRun)
{
  m_Folder.Write("triplet.ZMX", "VERS 140124\nMODE SEQ\n");
  Fail("lens triplet.ZMX", 1, "run 'itk-optics-prescription triplet.ZMX lens.json'");
  Fail("camera scene.nrrd out.png --lens triplet.ZMX", 1, "itk-optics-prescription");
}
} // namespace
} // namespace itk::optics::test
