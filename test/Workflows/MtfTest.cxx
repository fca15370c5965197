// SPDX-License-Identifier: Apache-2.0
#include "Support/Devices.h"
#include "Support/SlowOptics.h"
#include "itkCameraWorkflow.h"
#include "itkMtfWorkflow.h"
#include "itkSceneSimulation.h"

#include <gmock/gmock.h>

#include <random>

namespace itk::optics::test
{
namespace
{
using ::testing::HasSubstr;

OpticsTable
CurvesOf(const MtfWorkflow::Pointer & mtf)
{
  mtf->Measure();
  return mtf->GetTable();
}

/** The greatest difference of a column from formula(frequency, row). */
double
WorstOf(const OpticsTable &                                table,
        const std::string &                                column,
        const std::function<double(double, std::size_t)> & formula)
{
  double worst = table.GetNumberOfRows() > 0 ? 0 : HUGE_VAL;
  for (std::size_t row = 0; row < table.GetNumberOfRows(); ++row)
  {
    const double error =
      std::abs(table.GetColumn(column)[row] - formula(table.GetColumn("frequency_per_mm")[row], row));
    worst = std::max(worst, std::isnan(error) ? HUGE_VAL : error);
  }
  return worst;
}

double
BellMtf(double frequency, double sigma)
{
  return std::exp(-2 * std::pow(Pi * sigma * frequency, 2));
}

TEST(Mtf, APerfectLensHasAirysFigures)
{
  const auto mtf = MtfWorkflow::New();
  mtf->SetFNumber(8);
  mtf->SetWavelengths({ 500 * nm });
  const OpticsTable table = CurvesOf(mtf);
  const double      period = 4 * um;
  const auto        within = [&](double radius) {
    return 1 - std::pow(j0(Pi * radius / period), 2) - std::pow(j1(Pi * radius / period), 2);
  };
  EXPECT_LT(
    WorstOf(table, "mtf_sagittal", [&](double frequency, auto) { return DefocusedOtf(0, 2 * period * frequency); }),
    1e-4);
  EXPECT_EQ(table.GetColumn("frequency_per_mm").back(), 250);
  EXPECT_NEAR(table.GetColumn("mtf50_tangential_per_mm")[0] * period, 0.40397, 1e-4);
  EXPECT_NEAR(table.GetColumn("strehl")[0], 1, 1e-4);
  EXPECT_NEAR(table.GetColumn("encircled_energy")[0], 0.83778, 1e-4);
  EXPECT_NEAR(within(table.GetColumn("ee50_radius_mm")[0]), 0.5, 2e-4);
  EXPECT_NEAR(within(table.GetColumn("ee90_radius_mm")[0]), 0.9, 2e-4);

  // They follow the image wherever tilt moves it.
  mtf->SetZernikeNoll({ 0, 0.23 * um, -0.11 * um });
  mtf->SetEncircledRadius(30 * um);
  EXPECT_NEAR(CurvesOf(mtf).GetColumn("strehl")[0], 1, 1e-3);
  EXPECT_NEAR(mtf->GetTable().GetColumn("encircled_energy")[0], within(30 * um), 1e-3);

  mtf->SetEncircledRadius(4);
  EXPECT_NEAR(CurvesOf(mtf).GetColumn("strehl")[0], 1, 1e-3);
  EXPECT_NEAR(within(mtf->GetTable().GetColumn("ee50_radius_mm")[0]), 0.5, 1e-3);
  EXPECT_NEAR(mtf->GetTable().GetColumn("encircled_energy")[0], within(4), 1e-3);
}

TEST(Mtf, DefocusAndPixelsFollowTheirFormulas)
{
  const auto mtf = MtfWorkflow::New();
  mtf->SetWavelengths({ 450 * nm, 650 * nm });
  mtf->SetSensorPitch(3 * um);
  mtf->SetFillFactor(0.64);
  mtf->AddSweep("Defocus", { 10 * um, -30 * um, 500 * um });
  const OpticsTable table = CurvesOf(mtf);
  const auto        wavelength = [&](std::size_t row) { return table.GetColumn("wavelength_nm")[row] * nm; };
  const auto        waves = [&](std::size_t row) { return table.GetColumn("defocus_mm")[row] / 128 / wavelength(row); };
  const auto        sinc = [](double x) { return x == 0 ? 1 : std::sin(Pi * x) / (Pi * x); };
  EXPECT_LT(WorstOf(table,
                    "mtf_tangential",
                    [&](double frequency, std::size_t row) {
                      return std::abs(DefocusedOtf(waves(row), 8 * wavelength(row) * frequency) *
                                      sinc(2.4 * um * frequency));
                    }),
            3e-4);
  EXPECT_LT(WorstOf(table,
                    "strehl",
                    [&](double, std::size_t row) {
                      return waves(row) < 1 ? std::pow(sinc(waves(row)), 2) : table.GetColumn("strehl")[row];
                    }),
            3e-4);
  EXPECT_NEAR(table.GetColumn("ee50_radius_mm").back() / (62.5 * um * std::sqrt(0.5)), 1, 0.03); // of the rays' disc
}

TEST(Mtf, TangentialIsAlongXAndMixedLightAddsItsOtfs)
{
  const auto mtf = MtfWorkflow::New();
  mtf->SetModel(WorkflowEnums::LensModel::PSF);
  mtf->SetGaussian(MakeVector(3 * um, 1 * um));
  const OpticsTable bell = CurvesOf(mtf);
  EXPECT_LT(WorstOf(bell, "mtf_tangential", [](double frequency, auto) { return BellMtf(frequency, 3 * um); }), 1e-5);
  EXPECT_LT(WorstOf(bell, "mtf_sagittal", [](double frequency, auto) { return BellMtf(frequency, 1 * um); }), 1e-5);
  EXPECT_TRUE(std::isnan(bell.GetColumn("strehl")[0]));

  const auto white = MtfWorkflow::New();
  white->SetWavelengths({ 450 * nm, 650 * nm });
  white->SetLongitudinalColour({ 80 * um, 0 });
  white->SetWeights({ 3, 1 });
  white->SetFrequencies({ 105 });
  const OpticsTable table = CurvesOf(white);
  const double      blue = DefocusedOtf(80 / 128.0 / 0.45, 8 * 450 * nm * 105);
  ASSERT_LT(blue, -0.05);
  EXPECT_TRUE(std::isnan(table.GetColumn("wavelength_nm")[2]));
  EXPECT_NEAR(
    table.GetColumn("mtf_tangential")[2], std::abs(0.75 * blue + 0.25 * DefocusedOtf(0, 8 * 650 * nm * 105)), 2e-4);
}

TEST(Mtf, ALensHasACurveForEachHeightAndWavelength)
{
  const auto mtf = MtfWorkflow::New();
  mtf->SetLens(MakeLens({ 0, 1 }, { 450, 650 }, 96, [](double x, double y, double field, double) {
    return std::exp(-(std::pow(x / (1 + field), 2) + y * y) / (2 * um * um));
  }));
  EXPECT_EQ(CurvesOf(mtf).GetColumn("curve").back(), 3);
  mtf->SetFieldHeights({ 0.25, 1 });
  const OpticsTable table = CurvesOf(mtf);
  EXPECT_LT(WorstOf(table, "mtf_sagittal", [](double frequency, auto) { return BellMtf(frequency, um); }), 1e-4);
  EXPECT_LT(WorstOf(table,
                    "mtf_tangential",
                    [&](double frequency, std::size_t row) {
                      const double share = table.GetColumn("field_height_mm")[row];
                      return (1 - share) * BellMtf(frequency, um) + share * BellMtf(frequency, 2 * um);
                    }),
            1e-4);
  EXPECT_NEAR(table.GetColumn("strehl").back(), 1 / (4 * Pi) / (Pi / std::pow(2 * 0.65 * 4, 2)), 1e-3);
  mtf->SetFieldHeights({ 1.1 });
  EXPECT_THAT(ErrorOf([&] { mtf->Measure(); }), HasSubstr("a field height"));
}

TEST(Mtf, ItsPsfGivesTheCameraTheSameImage)
{
  const auto mtf = MtfWorkflow::New();
  const auto direct = CameraWorkflow::New();
  const auto fromPsf = CameraWorkflow::New();
  for (LensWorkflowBase * lens : std::array<LensWorkflowBase *, 2>{ mtf, direct })
  {
    lens->SetZernikeOSA({ 0, 0, 0, 0, 0, 0.03 * um, 0, 0.06 * um, -0.04 * um });
  }
  mtf->SetWavelengths({ 450 * nm, 650 * nm });
  mtf->MakePSFOn();
  fromPsf->SetPSF(mtf->GetPSFOutput());
  const auto scene = DrawPoints(60, 50, { 450, 650 }, 17);
  for (const auto & camera : { direct, fromPsf })
  {
    camera->SetInput(scene);
    camera->SetPixelPitch(um);
  }
  EXPECT_LT(RelativeError(Updated(fromPsf), PixelsOf(Updated(direct))), 2e-3);
}

/** The image of an edge through a Gaussian of `sigma` pixels, whose normal points `degrees` from x, in pixels of 1 um.
 */
Bands::Pointer
BlurredEdge(int                                             width,
            int                                             height,
            double                                          degrees,
            double                                          sigma,
            const std::function<double(int, int, double)> & spoil = {})
{
  auto image = DrawBands(width, height, { 550 }, [&](int x, int y, int) {
    const double across =
      (x - 0.45 * width) * std::cos(degrees * Degree) + (y - 0.53 * height) * std::sin(degrees * Degree);
    const double value = 0.2 + 0.3 * std::erfc(-across / sigma / std::sqrt(2.0));
    return spoil ? spoil(x, y, value) : value;
  });
  image->SetSpacing(MakeVector(um, um, 1.0));
  return image;
}

double
EdgeError(const Bands * image, double sigma, const std::string & column = "mtf_tangential")
{
  const auto mtf = MtfWorkflow::New();
  mtf->SetInput(image);
  mtf->SetFrequencies(Spaced(0, 500, 26));
  return WorstOf(CurvesOf(mtf), column, [&](double frequency, auto) { return BellMtf(frequency, sigma * um); });
}

TEST(SlantedEdge, GivesTheBlurAtAnySlantAndEitherWayRound)
{
  for (const double degrees : { 1.5, 5.0, -5.71059, 11.3099, 14.0362, -30.0, 185.0, 171.0 })
  {
    for (const double sigma : { 0.4, 1.0, 4.0 })
    {
      EXPECT_LT(EdgeError(BlurredEdge(160, 120, degrees, sigma), sigma), 4e-3) << degrees << ' ' << sigma;
      EXPECT_LT(EdgeError(BlurredEdge(120, 160, degrees + 90, sigma), sigma, "mtf_sagittal"), 4e-3)
        << degrees << ' ' << sigma;
    }
  }
}

TEST(SlantedEdge, BearsNoiseABendAndABadRow)
{
  std::minstd_rand                 random(3); // NOLINT(bugprone-random-generator-seed): the test is to repeat
  std::normal_distribution<double> noise(0, 0.001);
  EXPECT_LT(EdgeError(BlurredEdge(200,
                                  300,
                                  5,
                                  0.7,
                                  [&](int x, int y, double value) {
                                    return y == 140 || (x == 30 && y == 100) ? 0.8 : value + noise(random);
                                  }),
                      0.7),
            0.01);
  const auto bent = DrawBands(120, 200, { 550 }, [](int x, int y, int) {
    return std::erfc((60 + 0.08 * y + 2e-4 * std::pow(y - 100, 2) - x) / 0.6 / std::sqrt(2.0));
  });
  bent->SetSpacing(MakeVector(um, um, 1.0));
  EXPECT_LT(EdgeError(bent, 0.6), 0.01);
}

TEST(SlantedEdge, BalancesAColourMosaic)
{
  const auto mosaic = [](int x, int y, double value) {
    return 0.1 + value * std::array{ 0.5, 1.0, 1.0, 0.3 }[y % 2 * 2 + x % 2];
  };
  EXPECT_LT(EdgeError(BlurredEdge(160, 200, 5, 0.8, mosaic), 0.8), 5e-3);
}

TEST(SlantedEdge, RefusesAClippedEdgeButNotOneThatJustReachesTheTop)
{
  for (const double top : { 1023.0, 4095.0, 65520.0 })
  {
    const auto exposed = [=](double exposure) {
      return BlurredEdge(160, 120, 5, 1, [=](int, int, double value) {
        return std::min(std::round(exposure * top * value / 0.8), top);
      });
    };
    EXPECT_LT(EdgeError(exposed(1), 1), 4e-3) << top;
    EXPECT_THAT(ErrorOf([&] { EdgeError(exposed(1.15), 1); }), HasSubstr("is clipped")) << top;
  }
}

TEST(SlantedEdge, TellsHowMuchUnevenLightCosts)
{
  const auto mtf = MtfWorkflow::New();
  mtf->SetInput(BlurredEdge(200, 120, 5, 1, [](int x, int, double value) { return value + 1e-3 * x; }));
  mtf->SetFrequencies({ 0, 50 });
  const double loss = 1 - CurvesOf(mtf).GetColumn("mtf_tangential")[1] / BellMtf(50, um);
  EXPECT_THAT(mtf->GetFindings().GetWarnings(),
              ::testing::Contains(HasSubstr("by about " + std::to_string(std::lround(100 * loss)) + " %")));
}

TEST(SlantedEdge, RefusesWhatIsNoSlantedEdge)
{
  const auto refusal = [](const Bands * image) { return ErrorOf([&] { EdgeError(image, 1); }); };
  const auto noise = DrawNoise(100, 100, { 550 });
  noise->SetSpacing(MakeVector(um, um, 1.0));
  EXPECT_THAT(refusal(BlurredEdge(100, 100, 0, 1)), HasSubstr("slanted by 0.0 degrees"));
  EXPECT_THAT(refusal(BlurredEdge(200, 60, 26.56505, 1)), HasSubstr("slanted by 26.6 degrees"));
  EXPECT_THAT(refusal(BlurredEdge(100, 100, 5, 15)), HasSubstr("needs twice that"));
  EXPECT_THAT(refusal(BlurredEdge(100, 100, 5, 1, [](int, int, double) { return 1; })), HasSubstr("it shows no"));
  EXPECT_THAT(refusal(noise), HasSubstr("it shows no"));
  EXPECT_THAT(refusal(BlurredEdge(100, 12, 5, 1)), HasSubstr("needs 20 pixels"));
  // A bar has two edges, of which the one would take the other's light.
  EXPECT_THAT(refusal(BlurredEdge(100, 100, 5, 1, [](int x, int, double value) { return x > 62 ? 0.2 : value; })),
              HasSubstr("it shows no"));
}

ITK_OPTICS_ON_EACH_DEVICE(EdgeThroughTheCamera);

TEST_P(EdgeThroughTheCamera, AgreesWithThePredictedMtf)
{
  struct Design
  {
    double fNumber;
    double defocus;
    double coma;
    int    samples; ///< to a pixel
    double fill;
    double slant;
  };
  for (const Design & design : { Design{ 4, 0, 0, 1, 1, 5 },
                                 { 2, 8, 0, 4, 1, -7 },
                                 { 8, 60, 0, 2, 1, 5 },
                                 { 2.8, 0, 0.05, 4, 0.25, 4 },
                                 { 4, 50, 0, 1, 1, 5 } })
  {
    // The scene is wide enough for the far light of the diffraction, and narrow enough to be evenly lit.
    const auto scene = SceneSimulation::New();
    scene->SetPattern(SimulationEnums::Pattern::Edge);
    scene->SetSize(
      MakeSize(static_cast<int>(50 * std::max(design.fNumber, 4.0)) * design.samples, 150 * design.samples));
    scene->SetWavelengths({ 550 * nm });
    scene->SetSlant(design.slant * Degree);
    const auto camera = CameraWorkflow::New();
    const auto predicted = MtfWorkflow::New();
    const auto measured = MtfWorkflow::New();
    for (LensWorkflowBase * lens : std::array<LensWorkflowBase *, 2>{ camera, predicted })
    {
      lens->SetFNumber(design.fNumber);
      lens->SetDefocus(design.defocus * um);
      lens->SetZernikeNoll({ 0, 0, 0, 0, 0, 0, 0, design.coma * um });
      lens->SetSensorPitch(2 * um);
      lens->SetFillFactor(design.fill);
    }
    camera->SetInput(scene->GetOutput());
    camera->SetBackend(GetBackend());
    camera->SetPixelPitch(2 * um / design.samples);
    camera->SetFocalLength(12);
    camera->NoiseOff();
    measured->SetInput(camera->GetOutput());
    predicted->SetFrequencies(Spaced(0, 245, 50));
    measured->SetFrequencies(Spaced(0, 245, 50));
    const Values truth = CurvesOf(predicted).GetColumn("mtf_tangential");
    EXPECT_LT(WorstOf(CurvesOf(measured), "mtf_tangential", [&](double, std::size_t row) { return truth[row]; }), 0.01)
      << design.fNumber << ' ' << design.defocus;
  }
}
} // namespace
} // namespace itk::optics::test
