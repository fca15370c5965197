// SPDX-License-Identifier: Apache-2.0
#include "IO/Optics/LensFile.h"
#include "Support/CameraFiles.h"
#include "Support/ImageFiles.h"
#include "Support/ProgramFixture.h"
#include "itkOpticsSpectrum.h"

#include <nlohmann/json.hpp>

namespace itk::optics::test
{
namespace
{
using ::testing::HasSubstr;

class CameraProgram : public ProgramFixture
{
protected:
  Bands::Pointer
  Read(const std::string & name) const
  {
    return ReadPlanes(m_Folder / name).real;
  }

  nlohmann::json
  ReportOf(const std::string & arguments) const
  {
    Succeed(arguments + " --report report.json");
    return nlohmann::json::parse(m_Folder.Read("report.json"));
  }

  void
  WriteLens() const
  {
    m_Folder.Write("lens.json", io::LensAsJson(*MakeLens({ 0, 0.1 }, { 450, 650 }, 64, Coma)));
  }
};

TEST_F(CameraProgram, SimulatesItsThreeScenes)
{
  Succeed("simulate scene chart.mat --size 12,8 --mean-luminance 50");
  EXPECT_NEAR(OpticsSpectrum::GetMeanLuminance(Read("chart.mat")), 50, 1e-4);
  Succeed("convert chart.mat xyz.nrrd --output xyz");
  const auto xyz = Read("xyz.nrrd");
  const auto chromaticity = [&](int x, int y, int plane) {
    return xyz->GetPixel({ x, y, plane }) /
           (xyz->GetPixel({ x, y, 0 }) + xyz->GetPixel({ x, y, 1 }) + xyz->GetPixel({ x, y, 2 }));
  };
  // The ColorChecker's red and blue under D65.
  EXPECT_NEAR(chromaticity(4, 4, 0), 0.54, 0.015);
  EXPECT_NEAR(chromaticity(0, 5, 1), 0.135, 0.015);

  Succeed("simulate scene points.nrrd --object points --size 9,7 --step 4 --wavelengths 0.5:0.1:0.6um");
  const auto points = Read("points.nrrd");
  EXPECT_EQ(points->GetBufferedRegion().GetSize(), MakeSize(9, 7, 2));
  EXPECT_NEAR(SpotAt(*points, 4, 3, 1, 9).light / points->GetPixel({ 8, 3, 1 }), 3, 1e-6);

  Succeed("simulate scene edge.nrrd --object edge --size 20,10 --slant 30 --wavelengths 550");
  const Values edge = PixelsOf(*Read("edge.nrrd"));
  EXPECT_NEAR(edge[19] / edge[0], 4, 1e-6);
  const double dark = (20 * edge[19] - std::accumulate(edge.begin(), edge.begin() + 20, 0.0)) / (edge[19] - edge[0]);
  EXPECT_NEAR(dark, 10 + 4.5 * std::tan(30 * Degree), 1e-5);
}

TEST_F(CameraProgram, TakesItsGeometryFromTheFlagsTheFileOrIset)
{
  Succeed("simulate scene plain.nrrd --size 96,64");
  Succeed("simulate scene placed.mat --size 96,64 --fov 20 --distance 2m");
  auto report = ReportOf("camera plain.nrrd out.nrrd --padding 0.125 --keep-padding");
  EXPECT_NEAR(report["output_fov_deg"].get<double>(), 12.4822, 1e-4);
  EXPECT_NEAR(
    report["pitch_mm"].get<double>(), 2 * 3.862755 * 1200 / (1200 - 3.862755) * std::tan(5 * Degree) / 96, 1e-12);
  EXPECT_EQ(Read("out.nrrd")->GetBufferedRegion().GetSize(), MakeSize(120, 80, 31));
  EXPECT_NEAR(ReportOf("camera placed.mat out.nrrd --focal-length 1m")["pitch_mm"].get<double>(),
              4000 * std::tan(10 * Degree) / 96,
              1e-9);
  report = ReportOf("camera placed.mat out.mat --model none --no-fall-off --focal_length 50 --distance inf --fov "
                    "0.1rad --fnumber 2 --mean-luminance 16 --transmittance 0.5");
  EXPECT_NEAR(report["pitch_mm"].get<double>(), 100 * std::tan(0.05) / 96, 1e-9);
  EXPECT_NEAR(report["mean_illuminance_lux"].get<double>(), Pi / 2, 1e-5);
  EXPECT_THAT(Succeed("info out.mat"), HasSubstr("31 wavelengths, from 400 to 700 nm"));
}

TEST_F(CameraProgram, APictureComesBackThroughAPerfectCamera)
{
  Succeed("simulate scene chart.png --size 24,16");
  Succeed("camera chart.png again.png --model none --no-fall-off");
  EXPECT_LT(ReportOf("compare again.png chart.png")["mse"].get<double>(), 0.2);
  Succeed("camera chart.png blurred.png --gaussian 20 --pad-with edge");
  const auto report = ReportOf("compare blurred.png chart.png --error-map map.nrrd");
  EXPECT_NEAR(report["channels"]["psnr_db"][2].get<double>(),
              10 * std::log10(255 * 255 / report["channels"]["mse"][2].get<double>()),
              1e-9);
  const Values map = PixelsOf(*Read("map.nrrd"));
  EXPECT_NEAR(
    std::inner_product(map.begin(), map.end(), map.begin(), 0.0) / (24 * 16) / report["mse"].get<double>(), 1, 1e-6);
  EXPECT_THAT(Succeed("compare blurred.png chart.png"),
              ::testing::ContainsRegex("green +MSE [0-9.]+ +PSNR [0-9.]+ dB"));
}

TEST_F(CameraProgram, RunsEachModelAndSavesALens)
{
  WriteLens();
  Succeed("simulate scene points.nrrd --object points --size 81 --step 30 --wavelengths 450:50:650");
  EXPECT_THAT(Succeed("lens lens.json turned.json --psf-orientation left"), HasSubstr("PSFs: 2 heights up to 0.1 mm"));
  for (const auto & [lens, sign] : { std::pair{ "lens.json", 1 },
                                     { "turned.json", -1 },
                                     { "turned.json --psf-orientation left --rotation nearest", 1 } })
  {
    EXPECT_EQ(ReportOf(Text("camera points.nrrd out.nrrd --fov 3 --lens ", lens))["model"], "raytrace");
    EXPECT_GT(sign * (SpotAt(*Read("out.nrrd"), 40, 70, 2, 9).y - 70), 0.3) << lens;
  }
  m_Folder.Write("shift.txt", "0 0 0\n0 0 1\n0 0 0\n");
  const double pitch = ReportOf("camera points.nrrd out.nrrd --pillbox 9")["pitch_mm"].get<double>();
  Succeed(Text("camera points.nrrd out.nrrd --model psf --psf shift.txt --psf-pitch ", pitch * 0.9999, "mm"));
  EXPECT_NEAR(SpotAt(*Read("out.nrrd"), 40, 40, 0, 3).x, 41, 0.01);
}

TEST_F(CameraProgram, NamesResamplesAndConvertsBands)
{
  WriteMat(m_Folder / "bare.mat", { Mat::Cube("data", { 2, 2, 2 }, [](int, int, int band) { return 1 + band; }) });
  Fail("camera bare.mat out.nrrd", 2, "bare.mat has 2 bands and no wavelengths");
  Succeed("convert bare.mat named.nrrd --wavelengths 700,500");
  Succeed("camera named.nrrd out.nrrd --wavelengths 550 --units energy --model none --irradiance none --no-fall-off");
  EXPECT_NEAR(Read("out.nrrd")->GetPixel({ 0, 0, 0 }) / (1.75 * 550e-9 / 1.98644586e-25), 1, 1e-6);
  Fail("camera named.nrrd other.nrrd --wavelengths 400", 1, "400 nm is outside the scene named.nrrd");
  Succeed("convert named.nrrd picture.png");
  EXPECT_TRUE(ReadPlanes(m_Folder / "picture.png").isColour);
  Succeed("convert bare.mat other.nrrd --wavelengths 700,510");
  Fail("compare other.nrrd named.nrrd", 1, "band 1 of other.nrrd is at 510 nm");
  EXPECT_THAT(Succeed("compare named.nrrd named.nrrd --srgb"), HasSubstr("peak 255"));
}

TEST_F(CameraProgram, FewerBandsKeepALineAndReplaceTheOldWavelengths)
{
  WriteMat(m_Folder / "line.mat",
           { Mat::Cube("photons", { 1, 1, 101 }, [](int, int, int band) { return band == 46; }),
             { "wave", Spaced(500, 600, 101) } });
  Succeed("convert line.mat line.fits");
  Succeed("convert line.fits coarse.fits --wavelengths 520:10:580");
  EXPECT_THAT(PixelsOf(*Read("coarse.fits")),
              ::testing::Pointwise(::testing::DoubleNear(1e-7), Values{ 0, 0, 0.04, 0.06, 0, 0, 0 }));
  EXPECT_THAT(Succeed("info coarse.fits"), HasSubstr("7 wavelengths"));
  Succeed("convert coarse.fits xyz.fits --output xyz");
  Succeed("compare xyz.fits xyz.fits");
}

TEST_F(CameraProgram, DoesNotMistakeOneKindOfFileForAnother)
{
  WriteMat(m_Folder / "counts.mat",
           { Mat::Cube("data", { 2, 2 }, [](int, int, int) { return 900; }, Mat::Class::UInt16) });
  Fail("camera counts.mat out.nrrd", 2, "1 band and no wavelengths");
  WriteMat(
    m_Folder / "oi.mat",
    { Mat::Struct(
      "oi", { Mat::Struct("spectrum", { { "wave", { 550 } } }), Mat::Struct("data", { { "photons", { 1 } } }) }) });
  EXPECT_THAT(m_Folder.Run("camera oi.mat out.nrrd").err, HasSubstr("oi.mat is an optical image"));
  m_Folder.Write("cube.hdr", "ENVI\nsamples = 2\nlines = 2\nbands = 1\ndata type = 1\nwavelength = {550}\n");
  m_Folder.Write("cube.raw", "abcd");
  m_Folder.Write("cube.txt", "1\n");
  Succeed("camera cube.hdr out.nrrd --psf cube.txt --psf-pitch 1 --irradiance none --no-fall-off");
  EXPECT_NEAR(Read("out.nrrd")->GetPixel({ 1, 1, 0 }), 'd', 1e-3);
}

TEST_F(CameraProgram, BadInputNamesTheFileAndTheCause)
{
  WriteLens();
  Succeed("simulate scene scene.mat --size 30,20");
  m_Folder.Write("empty.txt", "");
  m_Folder.Write("matrix.txt", "1 2\n3 4\n");
  Fail("camera scene.mat out.nrrd --distance 1.2mm",
       2,
       "scene.mat: --distance, 1.2 mm, is at or inside the focal length, 3.86275 mm");
  Fail("camera scene.mat out.nrrd --focal-length 4 --distance 4mm", 2, "at or inside the focal length");
  Fail("camera scene.mat out.nrrd --focal-length 0.004", 2, "is not plausible");
  Fail("camera scene.mat out.nrrd --lens lens.json --fov 10",
       2,
       "scene.mat: the scene is wider than the field of the lens lens.json");
  Fail(
    "camera scene.mat out.nrrd --lens lens.json --fov 3", 2, "400 nm is outside the PSF table of the lens lens.json");
  Fail("camera scene.mat out.nrrd --psf missing.mat", 1, "missing.mat: No such file");
  Fail("camera scene.mat out.nrrd --psf empty.txt", 1, "empty.txt: it is empty");
  Fail("camera scene.mat out.nrrd --psf matrix.txt", 2, "matrix.txt does not state the spacing");
  Fail("camera scene.mat out.nrrd --psf scene.mat", 1, "scene.mat: it is not a PSF of ISET");
  Fail("camera scene.mat out.nrrd --lens scene.mat", 1, "scene.mat: it is not a ray-trace lens");
  Fail("camera scene.mat out.nrrd --model raytrace", 2, "needs --lens");
  Fail("camera scene.mat out.nrrd --model none --pillbox 3", 2, "takes no");
  Fail("camera scene.mat out.nrrd --wavelengths 700:10:400", 2, "is not a range");
  Fail("camera scene.mat scene.mat", 2, "would overwrite");
  Fail("camera scene.mat out.mat", 1, "out.mat", "ulimit -f 20");
  Fail("lens lens.json lens.mat", 2, "must end in .json");
  Succeed("camera scene.mat out.nrrd --lens lens.json --fov 3 --nearest-wavelength");
}
} // namespace
} // namespace itk::optics::test
