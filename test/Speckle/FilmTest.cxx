// SPDX-License-Identifier: Apache-2.0
// Films: of a scene that is known at any place, and of bursts.
#include "Support/Bursts.h"
#include "Support/Devices.h"
#include "Workflow/detail/FilmHeader.h"
#include "itkDestretchWorkflow.h"
#include "itkSpeckleWorkflow.h"
#include "vnl/vnl_inverse.h"

#include <gmock/gmock.h>

#include <complex>

namespace itk::optics::test::films
{
namespace
{
using ::testing::HasSubstr;
using Spot = std::complex<double>;

constexpr int Width = 224;
constexpr int Height = 192;

/** Waves of about a granule's length. */
double
Scene(const Spot & place, int seed = 0)
{
  static const auto waves = [] {
    std::array<Spot, 48> numbers;
    std::generate(numbers.begin(), numbers.end(), [i = 0]() mutable {
      return ++i, 0.22 * Spot(NoiseAt(i, 0, 0), NoiseAt(i, 1, 0));
    });
    return numbers;
  }();
  double sum = 0;
  for (int i = 0; i < 24; ++i)
  {
    sum += std::sin((std::conj(waves[24 * seed + i]) * place).real() + i * i);
  }
  return 1000 + 30 * sum;
}

/** Of 0.7 pixels rms each way, and new in each frame. */
Spot
Seeing(const Spot & place, int frame)
{
  const auto wave = [&](int i) {
    return NoiseAt(i, 2, frame) * std::sin((place.real() * std::cos(2.0 * i) + place.imag() * std::sin(2.0 * i)) / 25 +
                                           6 * NoiseAt(i, 3, frame));
  };
  return 0.7 * Spot(wave(0) + wave(1), wave(2) + wave(3));
}

/** place(pixel from the middle, frame) is what of the scene it shows. */
template <typename TPlace>
Cube::Pointer
Shoot(int frames, const TPlace & place)
{
  return Draw(MakeSize(Width, Height, frames), [&](int x, int y, int frame) {
    return (1 + 0.1 * (frame % 3)) * Scene(place(Spot(x - (Width - 1) / 2.0, y - (Height - 1) / 2.0), frame)) +
           3 * NoiseAt(x, y, frame, 5);
  });
}

/** How far a frame shows the scene moved against the one before, in 24 x 24 pixels. */
Spot
MotionAt(const Cube & film, int frame, int left, int top)
{
  vnl_matrix_fixed<double, 3, 3> normal(0.0);
  vnl_vector_fixed<double, 3>    right(0.0);
  for (int at = 0; at < 24 * 24; ++at)
  {
    const auto value = [&](int dx, int dy, int lag) {
      return film.GetPixel({ left + at % 24 + dx, top + at / 24 + dy, frame - lag }) / (1 + 0.1 * ((frame - lag) % 3));
    };
    const vnl_vector_fixed<double, 3> slopes(value(1, 0, 0) - value(-1, 0, 0) + value(1, 0, 1) - value(-1, 0, 1),
                                             value(0, 1, 0) - value(0, -1, 0) + value(0, 1, 1) - value(0, -1, 1),
                                             1);
    normal += outer_product(slopes, slopes);
    right += slopes * (value(0, 0, 1) - value(0, 0, 0));
  }
  const auto solved = vnl_inverse(normal) * right;
  return 4.0 * Spot(solved[0], solved[1]);
}

double
Restlessness(const Cube & film)
{
  double squares = 0;
  int    count = 0;
  for (int frame = 1; frame < static_cast<int>(film.GetBufferedRegion().GetSize(2)); ++frame)
  {
    for (int patch = 0; patch < 12; ++patch, ++count)
    {
      squares += std::norm(MotionAt(film, frame, 56 + patch % 4 * 28, 56 + patch / 4 * 28));
    }
  }
  return std::sqrt(squares / count);
}

class Films : public OnEachDevice
{
protected:
  static DestretchWorkflow::Pointer
  Steadying(const Cube * film)
  {
    auto workflow = DestretchWorkflow::New();
    workflow->SetInput(film);
    workflow->SetBackend(GetBackend());
    return workflow;
  }

  static SpeckleWorkflow::Pointer
  Restoring(const Cube * recording)
  {
    auto workflow = SpeckleWorkflow::New();
    workflow->SetInput(recording);
    workflow->SetBackend(GetBackend());
    workflow->SetCutoffFrequency(TestCutoff);
    workflow->SetTileOverlap(0.5);
    return workflow;
  }
};
INSTANTIATE_TEST_SUITE_P(, Films, ::testing::Values("CPU", "TestDevice", "GPU"), [](const auto & device) {
  return std::string(device.param);
});

TEST_P(Films, ShiftsAndTurnsAreMeasuredAndUndone)
{
  const auto angleOf = [](int frame) { return 0.01 * frame + (frame > 3 ? 0.12 : 0); };
  const auto shiftOf = [](int frame) { return Spot(-2.3 * frame, frame == 2 ? 41.6 : 1.1 * frame); };
  const auto film = Shoot(
    6, [&](const Spot & pixel, int frame) { return std::polar(1.0, -angleOf(frame)) * (pixel - shiftOf(frame)); });
  const auto workflow = Steadying(film);
  workflow->Update();
  const OpticsFindings found = workflow->GetFindings();
  for (int frame = 0; frame < 6; ++frame)
  {
    EXPECT_NEAR(found.GetNumbers("frames/shift_x")[frame], shiftOf(frame).real(), 0.05);
    EXPECT_NEAR(found.GetNumbers("frames/shift_y")[frame], shiftOf(frame).imag(), 0.05);
    EXPECT_NEAR(found.GetNumbers("frames/rotation_deg")[frame], angleOf(frame) * 180 / Pi, 0.03);
  }
  EXPECT_LT(Restlessness(*workflow->GetOutput()), 0.05);
  EXPECT_TRUE(std::isnan(workflow->GetOutput()->GetPixel({ 100, Height - 20, 2 })));
  EXPECT_NEAR(workflow->GetOutput()->GetPixel({ 90, 70, 3 }), film->GetPixel({ 90, 70, 0 }), 15);
}

TEST_P(Films, SeeingGoesAndFlowsStay)
{
  const auto still = Shoot(
    24, [](const Spot & pixel, int frame) { return std::polar(1.0, 0.002 * frame) * pixel + Seeing(pixel, frame); });
  const auto workflow = Steadying(still);
  workflow->Update();
  EXPECT_GT(Restlessness(*still), 1);
  EXPECT_LT(Restlessness(*workflow->GetOutput()), 0.1);

  const auto spreading = [&] {
    double sum = 0;
    for (int frame = 1; frame < 24; ++frame)
    {
      sum +=
        (MotionAt(*workflow->GetOutput(), frame, 140, 84) - MotionAt(*workflow->GetOutput(), frame, 60, 84)).real();
    }
    return sum / 23;
  };
  const double ofSeeing = spreading();

  // A supergranule: it spreads by 0.15 pixels a frame at 40 from its middle.
  const auto flow = [](const Spot & pixel) {
    return 0.15 * pixel / 40.0 * std::exp((1 - std::norm(pixel / 40.0)) / 2);
  };
  workflow->SetInput(Shoot(
    24, [&](const Spot & pixel, int frame) { return pixel - flow(pixel) * (frame - 12.0) + Seeing(pixel, frame); }));
  workflow->Update();
  EXPECT_NEAR(spreading() - ofSeeing, 0.3, 0.06);
}

TEST_P(Films, BlankAndForeignFramesLeaveTheOthersSteady)
{
  const auto film = Shoot(8, [](const Spot & pixel, int frame) { return pixel - 1.5 * frame; });
  const auto spoilt = Draw(MakeSize(Width, Height, 8), [&](int x, int y, int frame) -> double {
    const double kept = std::hypot(x - 60, y - 50) < 9 ? NAN : film->GetPixel({ x, y, frame });
    return frame == 5 ? Scene(Spot(x, y), 1) : kept * (frame != 2);
  });
  const auto workflow = Steadying(spoilt);
  workflow->Update();
  const auto shifts = workflow->GetFindings().GetNumbers("frames/shift_x");
  EXPECT_TRUE(std::isnan(shifts[2]) && std::isnan(shifts[5]));
  EXPECT_NEAR(shifts[7], 10.5, 0.05);
  EXPECT_THAT(
    workflow->GetWarnings(),
    ::testing::UnorderedElementsAre(HasSubstr("frame 2 is not registered"), HasSubstr("frame 5 is not registered")));
}

TEST_P(Films, ATornFrameMovesNoOther)
{
  const auto workflow = Steadying(Draw(MakeSize(Width, Height, 5), [&](int x, int y, int frame) {
    return frame == 2 && y > 100 ? 0 : Scene(Spot(x, y));
  }));
  workflow->Update();
  const OpticsFindings found = workflow->GetFindings();
  EXPECT_THAT(found.GetNumbers("frames/stretch_rms"), ::testing::Each(::testing::Lt(0.05)));
  EXPECT_NEAR(found.GetNumbers("frames/shift_y")[4], 0, 0.05);
}

TEST_P(Films, ANarrowBandThatIsOutOfStepIsRefused)
{
  const auto burst = Simulate(DrawMottle(128, 128), 7, 30, 20000);
  const auto workflow = Restoring(burst);
  workflow->SetNarrowBand(
    Draw(MakeSize(128, 128, 30), [&](int x, int y, int frame) { return burst->GetPixel({ x, y, (frame + 1) % 30 }); }));
  EXPECT_THAT(ErrorOf([&] { workflow->Update(); }), HasSubstr("out of step"));
}

TEST_P(Films, ASceneIsFoundAgainAfterAnother)
{
  const std::array shifts{ 0, 3, 0, 10, 3, 4 };
  const auto       workflow = Steadying(Draw(MakeSize(Width, Height, 6), [&](int x, int y, int frame) {
    return Scene(Spot(x - shifts[frame], y), frame / 2 == 1 ? 1 : 0);
  }));
  workflow->Update();
  EXPECT_NEAR(workflow->GetFindings().GetNumbers("frames/shift_x")[5], 4, 0.05);
}

TEST_P(Films, SmallFieldsAreNotMatchedByChance)
{
  const auto granules = DrawMottle(512, 64);
  const auto workflow = Steadying(Draw(MakeSize(64, 64, 15), [&](int x, int y, int frame) {
    return granules->GetPixel({ x + (frame % 2 == 0 ? frame / 2 : 32 * (frame + 1)), y });
  }));
  workflow->Update();
  const auto shifts = workflow->GetFindings().GetNumbers("frames/shift_x");
  EXPECT_EQ(std::count_if(shifts.begin(), shifts.end(), [](double shift) { return std::isnan(shift); }), 7);
  EXPECT_NEAR(shifts[14], -7, 0.2);
}

TEST(BurstPlans, StartAnewAfterAPause)
{
  using ::testing::ElementsAre;
  SeriesHeader files;
  files.size = { 64, 64, 12 };
  files.time.stamps = { 0, 0, 0, 0, 2, 2, 2, 2, 600, 600, 600, 600 };
  EXPECT_THAT(BurstPlan(files, 3).starts, ElementsAre(0, 3, 8));
  EXPECT_THAT(BurstPlan(files, 3, 0.5).times, ElementsAre(0.5, 2, 600.5));
  EXPECT_THAT(BurstPlan(files, 12).starts, ElementsAre(0));
  EXPECT_THAT(BurstPlan(files, 9).starts, ElementsAre());
  files.time.stamps = { 0, 1, 2, 3, 4, 5, -90, -89, -88, -87, -86, -85 };
  EXPECT_THAT(BurstPlan(files, 3).starts, ElementsAre(6, 9, 0, 3));
  files.time.stamps = { 0, 20, 40, 60, 80, 100, 120, 140, 160, 180, 200, 220 };
  EXPECT_THAT(BurstPlan(files, 6).times, ElementsAre(50, 170));
  EXPECT_THAT(BurstPlan(files, 6, 1).times, ElementsAre(2.5, 8.5));
}

TEST_P(Films, ALaterPartIsWhatTheWholeHas)
{
  const auto film = Shoot(7, [](const Spot & pixel, int frame) { return pixel + Seeing(pixel, frame); });
  const auto whole = Steadying(film);
  const auto part = Steadying(film);
  for (const auto & workflow : { whole, part })
  {
    workflow->SetTrendLength(3);
    workflow->SetFillValue(0);
  }
  whole->Update();
  part->UpdateOutputInformation();
  part->GetOutput()->SetRequestedRegion({ { { 0, 0, 4 } }, { { Width, Height, 1 } } });
  part->GetOutput()->Update();
  EXPECT_EQ(part->GetOutput()->GetPixel({ 90, 70, 4 }), whole->GetOutput()->GetPixel({ 90, 70, 4 }));
  EXPECT_THAT(ErrorOf([&] { part->Push(film); }), HasSubstr("none that is pushed"));
}

TEST_P(Films, ARecordingIsCutIntoBurstsThatEachGiveTheirOwnImage)
{
  const auto bursts = Simulate(DrawMottle(140, 140), 4, 63, 20000);
  const auto night = Draw(MakeSize(128, 128, 63), [&](int x, int y, int frame) {
    return frame / 20 == 1 ? 0 : bursts->GetPixel({ x + 3 * (frame / 20), y, frame });
  });
  const auto workflow = Restoring(night);
  workflow->SetBurstLength(20);
  workflow->SetFrameInterval(0.5);
  workflow->Update();
  const OpticsFindings found = workflow->GetFindings();
  EXPECT_THAT(found.GetNumbers("frames/time_s"), ::testing::ElementsAre(4.75, 14.75, 24.75));
  EXPECT_THAT(found.GetNumbers("bad_frames"), ::testing::ElementsAre(1));
  EXPECT_THAT(workflow->GetWarnings(), ::testing::Contains(HasSubstr("left out: 3")));
  EXPECT_TRUE(std::isnan(workflow->GetOutput()->GetPixel({ 64, 64, 1 })));

  // The bursts have mean tilts of their own.
  const auto undrifted = Restoring(Draw(MakeSize(128, 128, 40), [&](int x, int y, int frame) {
    return bursts->GetPixel({ x, y, frame + frame / 20 * 20 });
  }));
  undrifted->SetBurstLength(20);
  undrifted->Update();
  EXPECT_NEAR(
    found.GetNumbers("frames/shift_x")[2] - undrifted->GetFindings().GetNumbers("frames/shift_x")[1], -6, 0.2);

  workflow->SetSteadying(WorkflowEnums::Steadying::Off);
  workflow->Update();
  const auto alone = Restoring(
    Draw(MakeSize(128, 128, 20), [&](int x, int y, int frame) { return night->GetPixel({ x, y, 40 + frame }); }));
  alone->Update();
  EXPECT_EQ(workflow->GetOutput()->GetPixel({ 31, 77, 2 }), alone->GetOutput()->GetPixel({ 31, 77, 0 }));
}

TEST_P(Films, AFaintNarrowBandIsRestoredFromTheBroadOne)
{
  const auto broad = DrawMottle(192, 192);
  const auto narrow = DrawPicture(192, 192, [&](int x, int y) { return broad->GetPixel({ y, 191 - x }); });
  const auto faint = Simulate(narrow, 7, 100, 30);
  const auto recorded = Draw(MakeSize(192, 192, 100), [&](int x, int y, int frame) {
    return frame == 7 ? 0 : 50 + faint->GetPixel({ x, y, frame });
  });
  const auto workflow = Restoring(Simulate(broad, 7, 100, 20000));
  workflow->SetNarrowBand(recorded);
  workflow->SetNarrowBandDark(Draw(MakeSize(192, 192, 1), [](int, int, int) { return 50; }));
  workflow->GetNarrowBandOutput()->Update();
  const auto     image = FrameOf(*workflow->GetNarrowBandOutput());
  const auto     truth = PerfectImage(narrow);
  const Likeness likeness(*image, *truth, 24);
  const auto     alone = Restoring(faint);
  alone->Update();
  EXPECT_GT(likeness.correlation, 0.95);
  EXPECT_LT(1 - likeness.correlation, 0.7 * (1 - Likeness(*FrameOf(*alone->GetOutput()), *truth, 24).correlation));
  EXPECT_NEAR(MeanOf(*image), 30, 0.3);
  EXPECT_NEAR(likeness.contrast * MeanOf(*truth) / 30, 1, 0.1);
  EXPECT_THAT(workflow->GetFindings().GetNumbers("dropped_frames"), ::testing::ElementsAre(7));

  const auto whole = ValuesOf(*workflow->GetNarrowBandOutput());
  workflow->SetMemoryLimit(20'000'000);
  workflow->GetNarrowBandOutput()->Update();
  EXPECT_THAT(ValuesOf(*workflow->GetNarrowBandOutput()), ::testing::Pointwise(::testing::FloatNear(0.5), whole));
}
} // namespace
} // namespace itk::optics::test::films
