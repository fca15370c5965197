// SPDX-License-Identifier: Apache-2.0
// The program, as a user runs it.
#include "Support/Devices.h"
#include "Support/Geometry.h"
#include "Support/ImageFiles.h"
#include "Support/ProgramFixture.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace itk::optics::test
{
namespace
{
using ::testing::HasSubstr;

constexpr const char * Optics = " --wavelength 532nm --pitch 2um --distance 1.5mm ";

class Program : public ProgramFixture
{
protected:
  void
  Simulate(const std::string & arguments) const
  {
    Succeed("simulate hologram --size 256 " + arguments + Optics);
  }

  LoadedImage
  Load(const std::string & name) const
  {
    return ReadImage(m_Folder / name);
  }

  nlohmann::json
  Report() const
  {
    return nlohmann::json::parse(m_Folder.Read("report.json"));
  }
};

TEST_F(Program, PhaseObjectComesOutWithTheRightSign)
{
  for (const float phase : { 0.5f, -0.5f })
  {
    // A raw frame shares the phase with its twin, so about half of it comes into focus on a background of zero.
    Simulate("raw.nrrd --object phase --phase " + std::to_string(phase));
    Succeed("hologram raw.nrrd phase.nrrd --wavelength 532 --distance 1.5 --output phase");
    EXPECT_NEAR(Load("phase.nrrd").real->GetPixel({ 128, 128, 0 }), phase, 0.15);

    Simulate("field.mha --object phase --output field --phase " + std::to_string(phase));
    Succeed("hologram field.mha phase.tif --wavelength 532 --distance -1.5 --output phase");
    EXPECT_NEAR(Load("phase.tif").real->GetPixel({ 128, 128, 0 }), phase, 1e-4);
  }
}

TEST_F(Program, DiffuseObjectComesBackWhereItStood)
{
  const std::string optics = " --wavelength 632.8nm --pitch 6.8um --distance 0.4m";
  Succeed("simulate hologram raw.png --size 300,256 --object speckle --truth truth.nrrd --photons 1e4" + optics);
  EXPECT_EQ(Succeed("hologram raw.png field.nrrd --output field --report report.json" + optics), "method: direct\n");
  const auto truth = Load("truth.nrrd").complex;
  const auto field = Load("field.nrrd").complex;
  EXPECT_TRUE(HaveSameGeometry(field, truth));

  // Over the die the complex correlation is real, so phase and amplitude are both right.
  std::complex<double> product;
  double               truthEnergy = 0;
  double               fieldEnergy = 0;
  for (int i = 0; i < 300 * 256; ++i)
  {
    if (const std::complex<double> value = truth->GetBufferPointer()[i]; value != 0.0)
    {
      product += std::conj(value) * std::complex<double>(field->GetBufferPointer()[i]);
      truthEnergy += std::norm(value);
      fieldEnergy += std::norm(field->GetBufferPointer()[i]);
    }
  }
  EXPECT_GT(product.real() / std::sqrt(truthEnergy * fieldEnergy), 0.95);

  const auto report = Report();
  EXPECT_EQ(report["method"], "direct");
  EXPECT_DOUBLE_EQ(report["distance_mm"], 400);
  EXPECT_DOUBLE_EQ(report["parameters"]["wavelength_mm"], 632.8e-6);
  EXPECT_DOUBLE_EQ(report["output_pitch_mm"][0], 632.8e-6 * 400 / (300 * 6.8e-3));
  EXPECT_GT(report["seconds"]["total"], report["seconds"]["compute"]);
}

TEST_F(Program, SpellingsOfTheSameOpticsAgree)
{
  Simulate("raw.png");
  Succeed(std::string("hologram raw.png a.png") + Optics);
  EXPECT_EQ(Succeed("hologram --wavelength=0.532\u00b5m raw.png b.PNG --pitch 40um,40um --magnification 20 --distance "
                    "'0.15 cm' --pad_with Auto"),
            "method: angular\n");
  Succeed("hologram raw.png c.png --wavelength 798 --index 1.5 --pitch 2 --distance 1500um --method angular");
  EXPECT_EQ(m_Folder.Read("a.png"), m_Folder.Read("b.PNG"));
  EXPECT_EQ(m_Folder.Read("a.png"), m_Folder.Read("c.png"));
}

TEST_F(Program, PictureTakesGammaThresholdsAndAperture)
{
  Simulate("raw.nrrd");
  const std::string common = " --wavelength 532 --distance 1.5 --aperture 10,20,200,180 --padding 0.25 --band-limit";
  Succeed("hologram raw.nrrd intensity.nrrd --output intensity" + common);
  Succeed("hologram raw.nrrd picture.png --gamma 0.25 --thresholds 0.5,1.25" + common);
  const auto intensity = Load("intensity.nrrd").real;
  const auto picture = Load("picture.png").real;
  for (int i = 0; i < 256 * 256; ++i)
  {
    ASSERT_NEAR(picture->GetBufferPointer()[i],
                std::clamp(340 * (std::pow(intensity->GetBufferPointer()[i], 0.25) - 0.5), 0.0, 255.0),
                0.51);
  }
}

TEST_F(Program, BackgroundIsDividedOut)
{
  Simulate("raw.nrrd --object phase");
  Succeed("hologram raw.nrrd flat.nrrd --background raw.nrrd raw.nrrd --wavelength 532 --distance 1.5");
  EXPECT_NEAR(Load("flat.nrrd").real->GetPixel({ 128, 128, 0 }), 1, 1e-5);
  Succeed(std::string("simulate hologram small.png --size 255") + Optics);
  Fail("hologram raw.nrrd out.png --background small.png --wavelength 532 --distance 1.5", 1, "256 x 256");
}

TEST_F(Program, BackgroundTakesTheChannelOfTheHologram)
{
  const std::string header =
    "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 3 2 1\nkinds: RGB-color domain domain\nencoding: ascii\n\n";
  m_Folder.Write("frame.nrrd", header + "5 100 0 5 200 0\n");
  m_Folder.Write("empty.nrrd", header + "1 50 0 9 50 0\n");
  Succeed("hologram frame.nrrd out.nrrd --background empty.nrrd --wavelength 532 --pitch 2 --distance 0");
  EXPECT_NEAR(Load("out.nrrd").real->GetPixel({ 1, 0, 0 }), 4, 1e-5);
}

TEST_F(Program, ADistanceBeyondAMethodsRangeIsPaddedForOrRefused)
{
  Simulate("raw.nrrd");
  Succeed("hologram raw.nrrd out.nrrd --wavelength 532 --distance 8 --output field --report report.json");
  EXPECT_EQ(Report()["range_extended"], true);
  Succeed("hologram raw.nrrd wide.nrrd --wavelength 532 --distance 8 --output field --padding 4 --report report.json");
  EXPECT_EQ(Report()["range_extended"], false);
  Succeed("hologram raw.nrrd wrapped.nrrd --wavelength 532 --distance 8 --output field --band-limit");
  const auto errorOf = [&](const std::string & name) {
    const auto field = ReadImage(m_Folder / name).complex;
    const auto wide = ReadImage(m_Folder / "wide.nrrd").complex;
    return std::inner_product(field->GetBufferPointer(),
                              field->GetBufferPointer() + std::ptrdiff_t{ 256 } * 256,
                              wide->GetBufferPointer(),
                              0.0,
                              std::plus<>(),
                              [](auto a, auto b) { return std::norm(a - b); });
  };
  EXPECT_LT(errorOf("out.nrrd"), 0.01 * errorOf("wrapped.nrrd"));
  Fail("hologram raw.nrrd out.png --wavelength 532 --distance 0.5 --method direct", 2, "use the angular spectrum");
}

TEST_F(Program, WrongUsageExitsWithTwo)
{
  Simulate("raw.png");
  const std::string start = "hologram raw.png out.png";
  Fail("", 2, "command is missing");
  Fail("holograms", 2, "unknown command");
  Fail(start + " --pitch 2 --distance 1", 2, "--wavelength is missing");
  Fail(start + " --wavelength 532 --distance 1", 2, "--pitch is missing");
  Fail(start + " --wavelength 632.8mm --pitch 2 --distance 1", 2, "--wavelength: '632.8mm' is not plausible");
  Fail(start + " --wavelength 632,8 --pitch 2 --distance 1", 2, "point for decimals");
  Fail(start + " --wavelength 532 --pitch 6,8um --distance 1", 2, "ambiguous");
  Fail(start + " --wavelength 532 --pitch 2 --distance 1ft", 2, "unknown unit");
  Fail(start + " --wavelength 532 --pitch 2 --distance nan", 2, "not a number");
  Fail(start + " --wavelength 532 --pitch 2 --distance", 2, "needs a value");
  Fail(start + " --wavelength 532 --pitch 2 --distance 0 --method direct", 2, "zero distance");
  Fail(start + Optics + "--method fourier", 2, "auto|direct|convolution|angular");
  Fail(start + Optics + "--focus", 2, "unknown option --focus");
  Fail(start + Optics + "--aperture 200,0,100,100", 2, "aperture leaves the hologram");
  Fail(start + Optics + "--output field", 2, "cannot hold a complex field");
  Fail(std::string("hologram raw.png out.jpg") + Optics, 2, "must end in");
  Fail(std::string("hologram raw.png ./raw.png") + Optics, 2, "would overwrite IN");
}

TEST_F(Program, BadFilesExitWithOneAndSpoilNothing)
{
  Simulate("raw.png");
  Simulate("raw.mha");
  m_Folder.Write("cut.png", m_Folder.Read("raw.png").substr(0, 2000));
  m_Folder.Write("cut.mha", m_Folder.Read("raw.mha").substr(0, 2000));
  std::string withNan = m_Folder.Read("raw.mha");
  withNan.replace(withNan.size() - 8, 4, 4, '\xff');
  m_Folder.Write("nan.mha", withNan);
  m_Folder.Write("stack.nrrd", "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 2 2 2\nencoding: raw\n\n12345678");
  const std::vector<std::string> outputs{ "out.png", "out.nrrd", "out.mha", "out.nii", "out.nii.gz", "out.tif" };
  for (const std::string & output : outputs)
  {
    m_Folder.Write(output, EarlierResult);
    Fail("hologram raw.png " + output + Optics, 1, "cannot write " + output + ": File too large", "ulimit -f 8");
  }
  const std::string rest = std::string(" out.png --report report.json") + Optics;
  Fail("hologram absent.png" + rest, 1, "cannot read absent.png: No such file");
  Fail("hologram cut.png" + rest, 1, "cut.png: it is truncated");
  Fail("hologram cut.mha" + rest, 1, "cut.mha: it is truncated");
  Fail("hologram nan.mha" + rest, 1, "NaN pixels, the first at x = 254, y = 255");
  Fail("hologram stack.nrrd" + rest, 2, "out.png cannot hold the 2 slices");
  Fail(std::string("hologram raw.png absent/out.png") + Optics, 1, "cannot write absent/out.png");
  Fail(
    std::string("hologram raw.png out.png --report absent/report.json") + Optics, 1, "cannot write absent/report.json");
  Fail("hologram raw.png" + rest + "--backend cuda", 1, "CUDA was asked for, but", "export CUDA_VISIBLE_DEVICES=");
  for (const std::string & output : outputs)
  {
    EXPECT_EQ(m_Folder.Read(output), EarlierResult);
  }
}

TEST_F(Program, ConvertKeepsNumbersAndSplitsFields)
{
  Simulate("raw.png");
  Succeed("convert raw.png raw.nii --pitch 2um,3um");
  Succeed("convert raw.png copy.png");
  EXPECT_EQ(Succeed("info raw.nii"), "raw.nii: 256 x 256, real, pitch 2 x 3 um\n");
  const auto original = Load("raw.png").real;
  for (const char * name : { "raw.nii", "copy.png" })
  {
    EXPECT_TRUE(std::equal(
      original->GetBufferPointer(), original->GetBufferPointer() + 65536, Load(name).real->GetBufferPointer()))
      << name;
  }

  Simulate("field.nrrd --output field");
  Fail("convert field.nrrd field.tif", 2, "cannot hold a complex field");
  Succeed("convert field.nrrd amplitude.tif --output amplitude");
  EXPECT_FLOAT_EQ(Load("amplitude.tif").real->GetPixel({ 60, 70, 0 }),
                  std::abs(Load("field.nrrd").complex->GetPixel({ 60, 70, 0 })));
}

TEST_F(Program, ReportKeepsAwkwardNamesAsText)
{
  Simulate(R"('a "b\ c.png' --report report.json)");
  EXPECT_EQ(Report()["parameters"]["out"], R"(a "b\ c.png)");
}

TEST_F(Program, InfoAndHelp)
{
  const auto outcome = m_Folder.Run("info --report report.json", "export CUDA_VISIBLE_DEVICES=");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out,
              ::testing::ContainsRegex("ITK 5.*cpu: [0-9]+ threads, fftw.*cuda: not available: [a-z].*selected: cpu"));
  EXPECT_EQ(Report()["backends"]["cuda"]["available"], false);
  EXPECT_THAT(Succeed("--help"), HasSubstr("simulate hologram"));
  EXPECT_THAT(Succeed("hologram --help"), HasSubstr("--aperture X,Y,W,H"));
}
} // namespace
} // namespace itk::optics::test
