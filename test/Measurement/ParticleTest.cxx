// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Particles/DiscFit.h"
#include "Support/Devices.h"
#include "Support/Tables.h"
#include "itkParticleSimulation.h"
#include "itkParticleWorkflow.h"

#include <gmock/gmock.h>

#include <random>

namespace itk::optics::test
{
namespace
{
ITK_OPTICS_ON_EACH_DEVICE(Particles);

constexpr double SensorPitch = 2;  // um
constexpr double GreenLight = 0.5; // um

ParticleSimulation::Pointer
FlowOf(unsigned int count, SizeValueType side)
{
  auto flow = ParticleSimulation::New();
  flow->SetWavelength(GreenLight * OpticsUnits::um);
  flow->SetPixelPitch(SensorPitch * OpticsUnits::um);
  flow->SetDepthRange(MakeVector(0.5, 2.0));
  flow->SetSize(MakeSize(side, side));
  flow->SetNumberOfParticles(count);
  flow->SetSeed(7);
  return flow;
}

ParticleWorkflow::Pointer
SearchIn(const DataObject * frames, Backend backend = Backend::CPU)
{
  auto workflow = ParticleWorkflow::New();
  workflow->SetInput(frames);
  workflow->SetWavelength(GreenLight * OpticsUnits::um);
  workflow->SetBackend(backend);
  return workflow;
}

TEST(RingOptics, GivesPoissonsSpotBehindAnOpaqueDisc)
{
  const RingOptics optics(0.25, 3000, 1000);
  for (const Particle disc : { Particle{ 0, 0, 1500, 12, -1 }, { 0, 0, 600, 4, -1 }, { 0, 0, 2500, 30, -1 } })
  {
    const auto wave = optics.Wave(disc);
    const auto onAxis = std::polar(1.0, 2 * Pi * (std::hypot(disc.z, disc.radius) - disc.z) / 0.25);
    EXPECT_NEAR(1 + optics.ProfileOf(wave[0], 2)[0], onAxis.real(), 0.01) << disc.radius;
    EXPECT_NEAR(optics.ProfileOf(wave[1], 2)[0], onAxis.imag(), 0.01) << disc.radius;
  }
}

TEST_P(Particles, AreFoundPlacedAndSized)
{
  const auto flow = FlowOf(40, 288);
  flow->SetBackend(Backend::CPU);
  flow->Update();
  const auto workflow = SearchIn(flow->GetOutput(), GetBackend());
  workflow->Measure();
  const OpticsTable truth = flow->GetTable();
  const OpticsTable found = workflow->GetTable();
  const Matches     matches(truth, found, SensorPitch);
  EXPECT_GE(matches.ShareFound(), 0.95);
  EXPECT_EQ(found.GetNumberOfRows(), matches.rows.size());
  EXPECT_LT(std::hypot(matches.Error("x_um", 0.95), matches.Error("y_um", 0.95)), SensorPitch / 5);
  const double depthOfField = 4 * SensorPitch * SensorPitch / GreenLight;
  EXPECT_LT(matches.Error("z_um", 0.95), depthOfField / 4);
  EXPECT_LT(matches.Error("diameter_um", 0.95, true), 0.03);
  EXPECT_GT(workflow->GetFindings().GetNumber("explained"), 0.9);
}

TEST(Particle, TracksFollowASwirlThroughADarkFrame)
{
  const auto flow = FlowOf(12, 160);
  flow->SetNumberOfFrames(6);
  flow->Update();
  std::fill_n(&flow->GetOutput()->GetPixel({ 0, 0, 3 }), 160 * 160, 0.f);
  const auto workflow = SearchIn(flow->GetOutput());
  workflow->Measure();
  const OpticsTable truth = flow->GetTable();
  const OpticsTable found = workflow->GetTable();
  const Matches matches(truth, found, SensorPitch, [&](std::size_t row) { return truth.GetColumn("frame")[row] != 3; });
  EXPECT_GE(matches.ShareFound(), 0.95);
  EXPECT_EQ(matches.ShareOfRightLinks(), 1);
  EXPECT_LE(workflow->GetFindings().GetNumber("tracks"), Quantile(truth.GetColumn("track"), 1));
  EXPECT_THAT(workflow->GetWarnings(), ::testing::ElementsAre(::testing::HasSubstr("frame 3")));
  EXPECT_NEAR(found.GetColumn("time_s").back(), 0.05, 1e-12);
}

TEST(Particle, ThatCrowdsOthersNearTheSensorDoesNotUpsetTheSearch)
{
  for (unsigned int seed = 1; seed <= 6; ++seed)
  {
    const auto flow = FlowOf(14, 176);
    flow->SetDepthRange(MakeVector(0.35, 1.8));
    flow->SetPhotonsPerPixel(4000);
    flow->SetSeed(seed);
    flow->Update();
    const auto workflow = SearchIn(flow->GetOutput());
    workflow->Measure();
    // Some lie in line or in a clump, and count as one.
    const std::size_t found = Matches(flow->GetTable(), workflow->GetTable(), SensorPitch).rows.size();
    EXPECT_GE(found, 10U) << seed;
    EXPECT_LE(workflow->GetTable().GetNumberOfRows(), 14U) << seed;
  }
}

TEST(Particle, OfTheBackgroundOrBeyondTheRangeIsLeftOut)
{
  const auto flow = FlowOf(5, 160);
  flow->SetNumberOfFrames(5);
  flow->Update();
  const auto workflow = SearchIn(StackOf(160, 160, 1, SensorPitch * OpticsUnits::um, [&](double x, double y, double) {
    return flow->GetOutput()->GetPixel(MakeIndex(std::lround(x), std::lround(y), 0L));
  }));
  const std::vector<double> depths = flow->GetTable().GetColumn("z_um");
  workflow->SetDepthRange(MakeVector(0.0, (depths[1] + depths[2]) / 2 * OpticsUnits::um));
  workflow->Measure();
  EXPECT_EQ(workflow->GetTable().GetNumberOfRows(), 3U);

  const auto others = FlowOf(4, 160);
  others->SetSeed(8);
  others->Update();
  workflow->SetBackground(StackOf(160, 160, 1, 1, [&](double x, double y, double) {
    return 3000 + others->GetOutput()->GetPixel(MakeIndex(std::lround(x), std::lround(y), 0L));
  }));
  workflow->UnsetDepthRange();
  workflow->Measure();
  EXPECT_EQ(workflow->GetTable().GetNumberOfRows(), 5U) << workflow->GetTable();
}

TEST(Particle, ThatIsLargeCountsOnce)
{
  const auto flow = FlowOf(3, 320);
  flow->SetDiameters(MakeVector(0.04, 0.07));
  flow->SetDepthRange(MakeVector(2.0, 4.0));
  flow->Update();
  const auto workflow = SearchIn(flow->GetOutput());
  workflow->Measure();
  const OpticsTable truth = flow->GetTable();
  const OpticsTable found = workflow->GetTable();
  const Matches     matches(truth, found, SensorPitch, [&](std::size_t row) {
    return truth.GetColumn("x_um")[row] > truth.GetColumn("diameter_um")[row] / 2; // the edge cuts one
  });
  EXPECT_EQ(found.GetNumberOfRows(), 3U);
  EXPECT_EQ(matches.ShareFound(), 1);
  EXPECT_LT(matches.Error("diameter_um", 1, true), 0.03);
}

/** Fresnel's integral over an opaque disc, at a distance from its axis. Lengths are in um. */
double
IntensityBehind(double radius, double z, double distance)
{
  constexpr int        zones = 100;
  const double         area = GreenLight * z;
  std::complex<double> sum;
  for (int zone = 0; zone < zones; ++zone)
  {
    const double own = (zone + 0.5) * radius / zones;
    sum += std::polar(own * radius / zones, Pi * (own * own + distance * distance) / area) *
           j0(2 * Pi * own * distance / area);
  }
  return std::norm(1.0 + std::complex(0.0, 2 * Pi / area) * sum);
}

TEST(Particle, ThatCastsADeepShadowIsPlacedAndSized)
{
  for (const auto & [diameter, z] : { std::pair(70.0, 3500.0), { 100.0, 3500.0 }, { 120.0, 4200.0 } })
  {
    const auto workflow = SearchIn(
      StackOf(320, 320, 1, SensorPitch * OpticsUnits::um, [radius = diameter / 2, z = z](double x, double y, double) {
        return (900 + x) * IntensityBehind(radius, z, std::hypot(SensorPitch * x - 290.5, SensorPitch * y - 341));
      }));
    workflow->Measure();
    const OpticsTable found = workflow->GetTable();
    ASSERT_EQ(found.GetNumberOfRows(), 1U) << found;
    EXPECT_NEAR(found.GetColumn("x_um")[0], 290.5, SensorPitch / 5) << diameter;
    EXPECT_NEAR(found.GetColumn("y_um")[0], 341, SensorPitch / 5) << diameter;
    EXPECT_NEAR(found.GetColumn("z_um")[0], z, 0.01 * z) << diameter;
    EXPECT_NEAR(found.GetColumn("diameter_um")[0], diameter, 0.01 * diameter);
  }
}

TEST(Particle, IsNotInventedOfNoiseOrOfTheBeam)
{
  for (const double noise : { 0.0, 5.0 })
  {
    std::mt19937                     random(3); // NOLINT(bugprone-random-generator-seed)
    std::normal_distribution<double> normal;
    const auto workflow = SearchIn(StackOf(256, 200, 2, SensorPitch * OpticsUnits::um, [&](double x, double y, double) {
      return 100 * std::exp(-std::pow(std::hypot(x - 110, y - 90) / 170, 2)) + noise * normal(random);
    }));
    workflow->Measure();
    EXPECT_EQ(workflow->GetTable().GetNumberOfRows(), 0U) << workflow->GetTable();
    workflow->UnsetWavelength();
    EXPECT_THAT(ErrorOf([&] { workflow->Measure(); }), ::testing::HasSubstr("`Wavelength`"));
  }
}
} // namespace
} // namespace itk::optics::test
