// SPDX-License-Identifier: Apache-2.0
// Bursts through clouds and from faulty sensors give the result of a clean one.
#include "Support/Bursts.h"
#include "Support/Devices.h"
#include "Support/Phases.h"
#include "itkSpeckleWorkflow.h"

#include <gmock/gmock.h>

#include <random>

namespace itk::optics::test::sensors
{
namespace
{
using ::testing::HasSubstr;

using Fault = std::function<double(double value, int x, int y, int frame)>;

Cube::Pointer
Spoilt(const Cube & burst, const Fault & fault)
{
  return Draw(burst.GetBufferedRegion().GetSize(),
              [&](int x, int y, int frame) { return fault(burst.GetPixel({ x, y, frame }), x, y, frame); });
}

SpeckleWorkflow::Pointer
Restoring(const DataObject * burst, Backend backend)
{
  auto workflow = SpeckleWorkflow::New();
  workflow->SetInput(burst);
  workflow->SetBackend(backend);
  workflow->SetCutoffFrequency(TestCutoff);
  workflow->SetTileSize(128);
  return workflow;
}

SpeckleWorkflow::Pointer
Stacking(const DataObject * burst, Backend backend)
{
  auto workflow = Restoring(burst, backend);
  workflow->SetRestoration(WorkflowEnums::Restoration::ShiftAndAdd);
  return workflow;
}

/** A disc of 1 with a soft edge, which wanders. */
double
Planet(int x, int y, int frame, double blur)
{
  return 0.5 * std::erfc((std::hypot(x - 64 - 2 * NoiseAt(0, 0, frame, 1), y - 64 - 2 * NoiseAt(0, 0, frame, 2)) - 28) /
                         blur / std::sqrt(2));
}

std::map<std::string, Fault>
Faults()
{
  return {
    { "cloud", [](double value, int, int, int frame) { return value * (frame < 25 ? 1 : 0.3); } },
    { "hot cluster", [](double value, int x, int y, int) { return value * (x / 2 == 40 && y / 2 == 33 ? 3 : 1); } },
    { "dead cluster", [](double value, int x, int y, int) { return x / 3 == 30 && y / 3 == 20 ? 0 : value; } },
    { "cluster at the edge",
      [](double value, int x, int y, int) { return value * (x / 2 == 40 && y / 2 == 1 ? 3 : 1); } },
    { "black first row", [](double value, int, int y, int) { return value * std::min(y, 1); } },
    { "rows close together", [](double value, int, int y, int) { return value * (std::abs(y - 71) == 1 ? 0.9 : 1); } },
    { "cosmic rays",
      [](double value, int x, int y, int frame) { return value * (NoiseAt(x, y, frame, 9) > 3.5 ? 1.5 : 1); } },
    { "low row", [](double value, int, int y, int) { return value * (y == 70 ? 0.9 : 1); } },
    { "two high columns", [](double value, int x, int, int) { return value * (x / 2 == 45 ? 1.08 : 1); } },
    { "mosaic",
      [](double value, int x, int y, int) { return value * (x % 2 == 0 ? 1 : 0.7) * (y % 2 == 0 ? 1 : 0.6); } }
  };
}

std::map<std::string, Fault>
WideFaults()
{
  return { { "wide cluster",
             [](double value, int x, int y, int) { return value * (x / 5 == 16 && y / 4 == 20 ? 4 : 1); } },
           { "part of a row", [](double value, int x, int y, int) { return value * (y == 70 && x > 60 ? 0.9 : 1); } },
           { "two amplifiers", [](double value, int x, int, int) { return value * (x < 80 ? 1 : 1.03); } },
           { "four amplifiers", [](double value, int, int y, int) { return value * (1 + 0.02 * (y / 40 % 3)); } },
           { "one quadrant", [](double value, int x, int y, int) { return value * (x < 80 && y >= 80 ? 1.04 : 1); } },
           { "four quadrants",
             [](double value, int x, int y, int) {
               return value * std::array{ 1.0, 1.05, 1.03, 0.97 }[(x < 72 ? 0 : 1) + (y < 85 ? 0 : 2)];
             } },
           { "black row", [](double value, int, int y, int) { return y == 70 ? 0 : value; } } };
}

ITK_OPTICS_ON_EACH_DEVICE(BurstFaults);

TEST_P(BurstFaults, CloudsAndSensorDefectsChangeNothing)
{
  const auto burst = Simulate(DrawMottle(160, 160), 8, 50, 20000);
  const auto clean = Restoring(burst, GetBackend());
  clean->Update();
  for (const char * key : { "bad_pixels", "bad_lines", "colour_mosaic", "photons_kept" })
  {
    EXPECT_EQ(clean->GetFindings().GetNumber(key), 0) << key;
  }
  auto faults = Faults();
  faults.merge(WideFaults());
  for (const auto & [name, fault] : faults)
  {
    const auto workflow = Restoring(Spoilt(*burst, fault), GetBackend());
    workflow->Update();
    const Likeness likeness(*FrameOf(*workflow->GetOutput()), *FrameOf(*clean->GetOutput()), 16);
    EXPECT_GT(likeness.correlation, 0.999) << name;
    EXPECT_NEAR(
      likeness.contrast * MeanOf(*FrameOf(*clean->GetOutput())) / MeanOf(*FrameOf(*workflow->GetOutput())), 1, 0.01)
      << name;
  }
}

TEST_P(BurstFaults, ATornFrameIsNoDefectOfTheSensor)
{
  const auto                                             burst = Simulate(DrawMottle(160, 160), 8, 12, 20000);
  const std::vector<std::function<double(int x, int y)>> tears{ [](int, int y) { return y < 90 ? 1 : 0; },
                                                                [](int x, int) { return x < 70 ? 1 : 0.5; },
                                                                [](int, int y) { return y == 41 ? 0 : 1; },
                                                                [](int, int y) { return y < 150 ? 1 : 2; } };
  for (int torn = 0; torn < 12; ++torn)
  {
    const auto tear = [&](double value, int x, int y, int frame) {
      return value * (frame == torn ? tears[torn % 4](x, y) : 1);
    };
    const auto workflow = Stacking(Spoilt(*burst, tear), GetBackend());
    workflow->Update();
    EXPECT_EQ(workflow->GetFindings().GetNumber("bad_lines"), 0) << torn;
  }
}

TEST_P(BurstFaults, SelectionGoesBySharpnessWhateverTheLight)
{
  const auto blurOf = [](int frame) { return 1 + 2 * (frame % 10) / 9.0; };
  const auto burst = Draw(MakeSize(128, 128, 30), [&](int x, int y, int frame) {
    const double light = 5 + 40 * (frame % 10 >= 8 ? 0.5 : 1) * Planet(x, y, frame, blurOf(frame));
    return frame == 17 && y >= 64 ? 0 : light + std::sqrt(light) * NoiseAt(x, y, frame);
  });
  const auto workflow = Stacking(burst, GetBackend());
  workflow->SetSelectedFraction(0.2);
  workflow->Update();
  EXPECT_THAT(workflow->GetFindings().GetNumbers("used_frames"), ::testing::ElementsAre(0, 1, 10, 11, 20, 21));
  EXPECT_THAT(workflow->GetFindings().GetNumbers("dropped_frames"), ::testing::ElementsAre(17));
}

TEST_P(BurstFaults, ACloudShowsTheCamerasOffsetWhereThereIsNoSky)
{
  const auto workflow = Stacking(Draw(MakeSize(128, 128, 20),
                                      [](int x, int y, int frame) {
                                        const double detail = (frame % 10 < 2 ? 0.1 : 0.08) * std::sin(x) * std::sin(y);
                                        return 1000 +
                                               (frame < 10 ? 4000 : 1200) * (1 + 0.2 * std::sin(x / 15.0) + detail) +
                                               3 * NoiseAt(x, y, frame);
                                      }),
                                 GetBackend());
  workflow->SetSelectedFraction(0.2);
  workflow->Update();
  EXPECT_THAT(workflow->GetFindings().GetNumbers("used_frames"), ::testing::ElementsAre(0, 1, 10, 11));
}

TEST_P(BurstFaults, SharpSteadyStarsAreNoHotClusters)
{
  const auto workflow = Stacking(Draw(MakeSize(128, 128, 20),
                                      [](int x, int y, int frame) {
                                        const double right = std::remainder(x + 0.3 * NoiseAt(0, 0, frame, 1), 25.3);
                                        const double down = std::remainder(y + 0.3 * NoiseAt(0, 0, frame, 2), 25.3);
                                        const double light =
                                          200 + 4000 * std::exp(-(right * right + down * down) / 1.5);
                                        return light + std::sqrt(light) * NoiseAt(x, y, frame);
                                      }),
                                 GetBackend());
  workflow->Update();
  EXPECT_EQ(workflow->GetFindings().GetNumber("bad_pixels"), 0);
}

TEST_P(BurstFaults, ADriftingLimbIsNoCloudAndAHalfDarkFrameIsDropped)
{
  const auto limb = Stacking(Draw(MakeSize(128, 128, 20),
                                  [](int x, int y, int frame) {
                                    return 100 + 1500 * std::erfc((std::hypot(x + 60 - frame, y - 64) - 110) / 3) +
                                           3 * NoiseAt(x, y, frame);
                                  }),
                             GetBackend());
  limb->Update();
  EXPECT_NEAR(limb->GetOutput()->GetPixel({ 25, 64, 0 }), 3100, 5);
  const auto torn =
    Stacking(Draw(MakeSize(128, 128, 20),
                  [](int x, int y, int frame) {
                    return 500 + (frame == 7 && y >= 64 ? 0 : 3000 * Planet(x, y, frame, 2)) + 3 * NoiseAt(x, y, frame);
                  }),
             GetBackend());
  torn->Update();
  EXPECT_THAT(torn->GetFindings().GetNumbers("dropped_frames"), ::testing::ElementsAre(7));
}

TEST_P(BurstFaults, AMosaicOfManyColoursBecomesAnEvenGrey)
{
  // The left of the disc is red, and the right blue.
  const auto burst = Draw(MakeSize(128, 128, 20), [](int x, int y, int frame) {
    const std::array<double, 3> colour{ x < 64 ? 200.0 : 100.0, 110, x < 64 ? 20.0 : 40.0 };
    return 5 + colour[x % 2 + y % 2] * Planet(x, y, frame, 1.5) + NoiseAt(x, y, frame);
  });
  const auto workflow = Stacking(burst, GetBackend());
  workflow->Update();
  for (int site = 0; site < 4; ++site)
  {
    EXPECT_NEAR(workflow->GetOutput()->GetPixel({ 50 + site % 2, 64 + site / 2, 0 }), 5 + (200 + 220 + 20) / 4.0, 1);
    EXPECT_NEAR(workflow->GetOutput()->GetPixel({ 78 + site % 2, 64 + site / 2, 0 }), 5 + (100 + 220 + 40) / 4.0, 1);
  }
}

TEST_P(BurstFaults, PhotonsAreKeptAndAHotPixelIsNot)
{
  constexpr double gain = 300;
  constexpr int    photons = 150;
  constexpr int    frames = 60;
  const auto       burst = Draw(MakeSize(64, 64, frames), [](int x, int y, int frame) {
    return 500 + 10 * NoiseAt(x, y, frame) + (x == 10 && y == 12 ? 900 : 0);
  });
  double           light = 0;
  std::mt19937     random(1); // NOLINT(bugprone-random-generator-seed): a test repeats itself
  for (int photon = 0; photon < photons * frames; ++photon)
  {
    const auto place = [&](int axis) {
      return std::lround(32 + std::clamp(6 * NoiseAt(photon, axis, 0, 7), -15.0, 15.0));
    };
    const double counts = -gain * std::log((static_cast<double>(random()) + 1) / 0x1p32);
    burst->GetPixel({ place(0), place(1), photon / photons }) += static_cast<float>(counts);
    light += counts / frames;
  }
  const auto workflow = Stacking(burst, GetBackend());
  workflow->SetAlignment(WorkflowEnums::Alignment::Off);
  workflow->Update();
  EXPECT_EQ(workflow->GetFindings().GetNumber("photons_kept"), 1);
  EXPECT_NEAR((MeanOf(*FrameOf(*workflow->GetOutput())) - 500) * 64 * 64 / light, 1, 0.01);
  EXPECT_NEAR(workflow->GetOutput()->GetPixel({ 10, 12, 0 }), 500, 5);
}

TEST_P(BurstFaults, CalibrationThatCannotBeTheBurstsIsRefused)
{
  using Counts = Image<unsigned short, 3>;
  const auto even = [](double level) {
    return Draw<Counts>(MakeSize(128, 128, 3),
                        [=](int x, int y, int frame) { return level + 2 * NoiseAt(x, y, frame, 3); });
  };
  const auto workflow = Stacking(Draw<Counts>(MakeSize(128, 128, 8),
                                              [](int x, int y, int frame) {
                                                return 5000 + 3000 * Planet(x, y, frame, 2) + 20 * NoiseAt(x, y, frame);
                                              }),
                                 GetBackend());
  workflow->SetDark(even(4000));
  workflow->SetFlat(even(100));
  EXPECT_THAT(ErrorOf([&] { workflow->Update(); }), HasSubstr("swapped"));
  workflow->SetDark(nullptr);
  EXPECT_THAT(ErrorOf([&] { workflow->Update(); }), HasSubstr("are they dark frames"));
  workflow->SetDark(even(99));
  EXPECT_THAT(ErrorOf([&] { workflow->Update(); }), HasSubstr("are they dark frames"));
  workflow->SetFlat(even(400));
  EXPECT_EQ(ErrorOf([&] { workflow->Update(); }), "");
  const auto onSky = Stacking(
    Draw<Counts>(MakeSize(128, 128, 8),
                 [](int x, int y, int frame) { return 100 + 300 * Planet(x, y, frame, 2) + 2 * NoiseAt(x, y, frame); }),
    GetBackend());
  onSky->SetFlat(even(100));
  EXPECT_THAT(ErrorOf([&] { onSky->Update(); }), HasSubstr("are they dark frames"));
  workflow->SetDark(even(30000));
  workflow->SetFlat(nullptr);
  EXPECT_THAT(ErrorOf([&] { workflow->Update(); }), HasSubstr("dark image is brighter"));
  workflow->SetDark(Draw<PhaseMask>(MakeSize(128, 128, 1), [](int, int, int) { return 1; }));
  EXPECT_THAT(ErrorOf([&] { workflow->Update(); }), HasSubstr("different scales"));
  workflow->SetDark(even(100));
  workflow->SetFlat(even(4000));
  EXPECT_EQ(ErrorOf([&] { workflow->Update(); }), "");
}
} // namespace
} // namespace itk::optics::test::sensors
