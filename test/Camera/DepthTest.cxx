// SPDX-License-Identifier: Apache-2.0
#include "Support/Devices.h"
#include "Support/Scenes.h"
#include "itkWavefrontOpticsImageFilter.h"

#include <gmock/gmock.h>

#include <random>

namespace itk::optics::test
{
namespace
{
using DeepCamera = WavefrontOpticsImageFilter<Bands>;
using Depths = std::function<double(int x, int y)>;
using ::testing::HasSubstr;

ITK_OPTICS_ON_EACH_DEVICE(DepthOfField);

constexpr int    DeepWidth = 96;
constexpr int    DeepHeight = 64;
constexpr double DeepPitch = 0.05;

/** 50 mm at f/2, and only its blur. */
DeepCamera::Pointer
FocusedOn(double distance, Bands * scene, const Depths & depths, Backend backend)
{
  auto filter = DeepCamera::New();
  filter->SetInput(scene);
  filter->SetBackend(backend);
  filter->SetPixelPitch(DeepPitch, DeepPitch);
  filter->SetIrradianceFormula(CameraEnums::Irradiance::None);
  filter->FallOffOff();
  filter->SetFNumber(2);
  filter->SetFocalLength(50);
  filter->SetFocusDistance(distance);
  filter->SetPadWith(CameraEnums::PadWith::Edge);
  if (depths)
  {
    filter->SetDepthMap(DrawBands(DeepWidth, DeepHeight, { 550 }, [&](int x, int y, int) { return depths(x, y); }));
  }
  return filter;
}

/** The radius in pixels of the cone of rays where the sensor cuts it. */
double
CircleOfConfusion(double distance, double focus)
{
  const auto imageOf = [](double object) { return 1 / (1 / 50.0 - 1 / object); };
  return 12.5 * std::abs(imageOf(focus) - imageOf(distance)) / imageOf(distance) / DeepPitch;
}

Bands::Pointer
DeepScene(const std::function<double(int, int)> & formula)
{
  return DrawBands(DeepWidth, DeepHeight, { 500, 600 }, [&](int x, int y, int) { return formula(x, y); });
}

TEST_P(DepthOfField, APointBecomesTheThinLenssCircle)
{
  for (const auto & [distance, focus] :
       { std::pair{ 500.0, 1000.0 }, { HUGE_VAL, 1000.0 }, { 2000.0, HUGE_VAL }, { 230.0, 200.0 } })
  {
    const auto filter = FocusedOn(focus, DeepScene([](int x, int y) { return x == 48 && y == 32; }), {}, GetBackend());
    filter->SetSceneDistance(distance);
    const double radius = CircleOfConfusion(distance, focus);
    const int    reach = static_cast<int>(radius / 2);
    const double level = SpotAt(Updated(filter), 48, 32, 0, reach).light / std::pow(2 * reach + 1, 2);
    EXPECT_NEAR(level * Pi * radius * radius, 1, 0.01) << distance;
  }
}

TEST_P(DepthOfField, AnEvenSceneStaysEvenWhateverItsDepths)
{
  for (int seed = 1; seed <= 4; ++seed)
  {
    // Blocks at random distances, which get smaller down to single pixels.
    std::minstd_rand                       random(seed);
    std::uniform_real_distribution<double> vergence(0, 1 / 500.0);
    Values                                 blocks(std::size_t{ DeepWidth } * DeepHeight);
    std::generate(blocks.begin(), blocks.end(), [&] { return 1 / vergence(random); });
    const int  side = std::array{ 30, 11, 3, 1 }[seed - 1];
    const auto filter = FocusedOn(
      1000,
      DeepScene([](int, int) { return 7; }),
      [&](int x, int y) { return blocks[y / side * DeepWidth + x / side]; },
      GetBackend());
    filter->SetBlades(seed == 2 ? 5 : 0);
    filter->SetPadWith(seed == 3 ? CameraEnums::PadWith::Mean : CameraEnums::PadWith::Edge);
    filter->SetCropToScene(seed != 1);
    EXPECT_THAT(PixelsOf(Updated(filter)), ::testing::Each(::testing::DoubleNear(7, 7e-3))) << seed;
    EXPECT_GT(filter->GetNumberOfLayers(), 5);
  }
}

TEST_P(DepthOfField, ASharpObjectHidesTheBlurBehindIt)
{
  const auto isNear = [](int x, int y) { return std::hypot(x - 40, y - 30) < 18; };
  const auto filter = FocusedOn(
    1000,
    DeepScene([&](int x, int y) { return isNear(x, y) ? 1 : 9; }),
    [&](int x, int y) { return isNear(x, y) ? 1000 : 0; },
    GetBackend());
  const Bands & image = Updated(filter);
  EXPECT_EQ(filter->GetNumberOfLayers(), 2);
  for (int at = 0; at < DeepWidth * DeepHeight; ++at)
  {
    // Diffraction leaves 1.5 % of the step in the pixels at the edge.
    ASSERT_NEAR(image.GetBufferPointer()[at], isNear(at % DeepWidth, at / DeepWidth) ? 1 : 9, 0.15) << at;
  }
}

TEST_P(DepthOfField, ABlurredObjectShowsWhatItHidesAsItsRaysDo)
{
  // Stripes go on behind the edge, and a second object stands between the two.
  const auto background = [](int y) { return y % 8 < 4 ? 2.0 : 4.0; };
  const auto objectAt = [](int x) { return std::max(x - 16, 0) / 32; }; // they meet at 48 and at 80
  const auto filter = FocusedOn(
    1000,
    DeepScene([&](int x, int y) { return std::array{ 10.0, background(y), 30.0 }[objectAt(x)]; }),
    [&](int x, int) { return std::array{ 600, 1000, 5000 }[objectAt(x)]; },
    GetBackend());
  const Bands & image = Updated(filter);
  const double  radius = CircleOfConfusion(600, 1000);
  for (int x = 20; x < 76; ++x)
  {
    const double t = std::clamp((x - 47.5) / radius, -1.0, 1.0);
    const double covered = (std::acos(t) - t * std::sqrt(1 - t * t)) / Pi;
    double       mean = 0;
    for (int y = 16; y < 48; ++y)
    {
      mean += image.GetPixel({ x, y, 1 }) / 32;
      if (x > 48)
      {
        ASSERT_NEAR(image.GetPixel({ x, y, 1 }), 10 * covered + (1 - covered) * background(y), 0.06) << x << ' ' << y;
      }
    }
    EXPECT_NEAR(mean, 10 * covered + (1 - covered) * 3, 0.06) << x;
  }
}

TEST_P(DepthOfField, ASlopeShowsNoLayers)
{
  const auto distanceAt = [](int, int y) { return 1 / (1 / 1600.0 + y * 2e-6); };
  for (int row = 24; row < 40; ++row)
  {
    const auto scene = DeepScene([&](int x, int y) { return x == 48 && y == row; });
    const auto filter = FocusedOn(1000, scene, distanceAt, GetBackend());
    const auto flat = FocusedOn(1000, scene, {}, GetBackend());
    flat->SetSceneDistance(distanceAt(0, row));
    filter->SetGaussian(DeepPitch, DeepPitch);
    flat->SetGaussian(DeepPitch, DeepPitch);
    EXPECT_LT(RelativeError(Updated(filter), PixelsOf(Updated(flat))), 0.08) << row;
    EXPECT_NEAR(SpotAt(*filter->GetOutput(), 48, row, 0, 20).light, 1, 0.03) << row;
  }
}

TEST_P(DepthOfField, AGlintBesideABlurredEdgeKeepsTheRaysThatPassIt)
{
  const double radius = CircleOfConfusion(600, 3000);
  for (const int column : { 48, 49, 55 })
  {
    const auto filter = FocusedOn(
      3000,
      DeepScene([&](int x, int y) { return x == column && y == 32; }),
      [](int x, int) { return x < 48 ? 600 : 3000; },
      GetBackend());
    const double t = (column - 47.5) / radius;
    const double covered = (std::acos(t) - t * std::sqrt(1 - t * t)) / Pi;
    EXPECT_NEAR(SpotAt(Updated(filter), column, 32, 0, 30).light, 1 - covered, 0.02) << column;
  }
}

TEST_P(DepthOfField, ALampOnASlopeHasNoGhosts)
{
  const auto distanceAt = [](int, int y) { return 700 + 12 * y; };
  const auto filter = FocusedOn(
    HUGE_VAL, DeepScene([](int x, int y) { return std::hypot(x - 48, y - 32) < 2; }), distanceAt, GetBackend());
  filter->SetGaussian(DeepPitch, DeepPitch);
  const Bands & image = Updated(filter);
  const double  radius = CircleOfConfusion(distanceAt(0, 30), HUGE_VAL);
  const double  level = image.GetPixel({ 48, 32, 0 });
  for (int at = 0; at < DeepWidth * DeepHeight; ++at)
  {
    if (std::hypot(at % DeepWidth - 48, at / DeepWidth - 32) > radius + 6)
    {
      ASSERT_LT(image.GetBufferPointer()[at], 2e-3 * level) << at;
    }
  }
}

TEST_P(DepthOfField, OneDepthIsAFlatSceneAndBatchesChangeNothing)
{
  const auto scene = DrawNoise(DeepWidth, DeepHeight, Spaced(450, 650, 3));
  const auto flat = FocusedOn(1000, scene, {}, GetBackend());
  flat->SetSceneDistance(1500);
  EXPECT_EQ(
    PixelsOf(Updated(FocusedOn(1000, scene, [](int, int) { return 1500; }, GetBackend()))), PixelsOf(Updated(flat)));

  const auto filter = FocusedOn(1000, scene, [](int x, int) { return x < 30 ? 1500 : 1502; }, GetBackend());
  for (const auto padding : { CameraEnums::PadWith::Zero, CameraEnums::PadWith::Mean })
  {
    flat->SetPadWith(padding);
    filter->SetPadWith(padding);
    filter->SetWorkMemoryLimit(0);
    const Values whole = PixelsOf(Updated(filter));
    EXPECT_EQ(filter->GetNumberOfLayers(), 2);
    EXPECT_LT(RelativeError(Updated(flat), whole), 1e-3);
    filter->SetWorkMemoryLimit(1);
    EXPECT_EQ(PixelsOf(Updated(filter)), whole);
  }
}

TEST_P(DepthOfField, RefusesDepthsThatNoLensImages)
{
  const auto scene = DrawNoise(DeepWidth, DeepHeight, { 550 });
  const auto refusal = [&](const DeepCamera::Pointer & filter) { return ErrorOf([&] { filter->Update(); }); };
  EXPECT_THAT(refusal(FocusedOn(1000, scene, [](int, int) { return 1.5; }, GetBackend())), HasSubstr("check its unit"));
  EXPECT_THAT(
    refusal(FocusedOn(1000, scene, [](int x, int) { return x - 5e3; }, GetBackend())), HasSubstr("-5000 mm at (0, 0)"));
  EXPECT_THAT(
    refusal(FocusedOn(0, scene, [](int, int) { return 900; }, GetBackend())), HasSubstr("FocusDistance is not set"));
  EXPECT_THAT(
    refusal(FocusedOn(40, scene, [](int, int) { return 900; }, GetBackend())), HasSubstr("the distance of focus"));
  EXPECT_THAT(refusal(FocusedOn(
                1000, DrawNoise(64, 96, { 550 }), [](int, int) { return 900; }, GetBackend())),
              HasSubstr("but the scene has 64 x 96"));
}
} // namespace
} // namespace itk::optics::test
