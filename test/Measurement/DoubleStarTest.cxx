// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/DoubleStar/PairPhotometry.h"
#include "Support/DoubleStars.h"
#include "Support/Tables.h"

#include <gmock/gmock.h>

#include <random>

namespace itk::optics::test
{
namespace
{
/** The table's three answers are within three of their errors, which are at most so many pixels and magnitudes. */
void
ExpectPair(const OpticsFindings & found, const StarPair & pair, double mostError = 0.1)
{
  ASSERT_EQ(found.GetNumber("resolved"), 1);
  for (const auto & [miss, error] : pair.Misses(found))
  {
    EXPECT_LE(std::abs(miss), 3 * error);
    EXPECT_LT(error, mostError);
  }
}

OpticsFindings
MeasuredPair(RealImage * burst)
{
  burst->SetMetaDataDictionary({});
  const auto workflow = PairWorkflow(burst);
  workflow->SetPixelScale(0.05 * OpticsUnits::arcsec);
  workflow->SetNorth(Pi); // for frames without a header, whose first row is at the top
  workflow->SetMirrored(true);
  return FindingsOfPair(*workflow);
}

/** New frames of value(at, x, y, frame), where at(x, y, frame) is the burst's pixel, or zero outside. */
template <typename TValue>
RealImage::Pointer
Recast(const RealImage & burst, const TValue & value, std::size_t width = 64)
{
  const auto at = [&](double x, double y, double frame) -> double {
    const Index<3> index{ std::lround(x), std::lround(y), std::lround(frame) };
    return burst.GetBufferedRegion().IsInside(index) ? burst.GetPixel(index) : 0;
  };
  return StackOf(width, 64, burst.GetBufferedRegion().GetSize(2), 1, [&](double x, double y, double frame) {
    return value(at, x, y, frame);
  });
}

/** The sum of copies of a star's frames, each moved by x and y and with a share of the light. The photons are drawn
 * after it, since they would have been copied too. */
RealImage::Pointer
Copies(StarPair star, const std::vector<std::array<double, 3>> & copies)
{
  constexpr double brighter = 1e5;
  star.photons *= brighter;
  std::mt19937 random(2); // NOLINT(bugprone-random-generator-seed)
  return Recast(*star.Burst(), [&](const auto & at, double x, double y, double frame) {
    double sum = 1e-9;
    for (const auto & [right, down, share] : copies)
    {
      sum += share * at(x - right, y - down, frame) / brighter;
    }
    return std::poisson_distribution<>(sum)(random);
  });
}

auto
WarnsOf(const char * words)
{
  return ::testing::Contains(::testing::HasSubstr(words));
}

constexpr StarPair Usual{ 7.3, 2, 1.5 };
constexpr StarPair Single{};

TEST(DoubleStar, VisibilityGivesTheFluxRatio)
{
  for (const double ratio : { 0.01, 0.3, 0.9 })
  {
    EXPECT_NEAR(doublestar::KeptPower().RatioOf(2 * ratio / (1 + ratio * ratio)), ratio, 1e-12);
    const doublestar::KeptPower cut{ 0.9, 0.5, 0.6, {} };
    EXPECT_NEAR(cut.RatioOf(2 * ratio * 0.6 / (0.9 + ratio * ratio * 0.5)), ratio, 1e-12);
  }
  EXPECT_NEAR(doublestar::KeptPower().MagnitudesOf(0.2 / 1.01), 2.5, 1e-12);
  EXPECT_EQ(doublestar::KeptPower().MagnitudesOf(1.02), 0);
}

TEST(DoubleStar, RunsGiveTheErrorOfAMean)
{
  const doublestar::Runs runs{ { { 0.25f }, { 0.5f }, { 0.75f }, { 1.5f } }, { 0.25, 0.25, 0.25, 0.25 } };
  EXPECT_EQ(runs.Total()[0], 3);
  // The means 1, 2, 3 and 6 have squares of 14 about theirs.
  EXPECT_DOUBLE_EQ(doublestar::VarianceOf(runs.Deviations(), { 1 }), 14.0 / 4 / (4 - 2));
}

TEST(DoubleStar, RunsShowAStepAndNoScatter)
{
  for (const float step : { 0.f, 5.f })
  {
    doublestar::Runs runs{ {}, std::vector<double>(16, 1.0 / 16) };
    for (int run = 0; run < 16; ++run)
    {
      runs.sums.push_back({ (static_cast<float>(run % 2) + (run >= 4 && run < 10 ? step : 0)) / 16 });
    }
    EXPECT_NEAR(doublestar::ClearStepOf(runs.Deviations(), { 1 }), step, 1e-5);
  }
}

TEST(DoubleStar, MeetsItsTargetsAtTheDiffractionLimitAndAtFourMagnitudes)
{
  for (const StarPair & pair : { StarPair{ 2.5, 0.7, 1, 1, 400 }, { 5, 4, 1.5, 1, 400 }, { 27.4, 5.5, 4, 1, 400 } })
  {
    const OpticsFindings found = FindingsOfPair(*PairWorkflow(pair.Burst()));
    ExpectPair(found, pair, 0.05);
    EXPECT_EQ(found.GetNumber("quadrant_known"), 1);
    EXPECT_NEAR(found.GetNumber("separation_arcsec"), 0.05 * pair.separation, 0.05 * 0.05);
    EXPECT_NEAR(found.GetNumber("magnitude_difference"), pair.magnitudes, 0.05);
    EXPECT_THAT(found.GetWarnings(), ::testing::IsEmpty());
  }
}

TEST(DoubleStar, ErrorsCoverTheTruthAsOftenAsTheyClaim)
{
  std::mt19937                     random(1); // NOLINT(bugprone-random-generator-seed)
  std::uniform_real_distribution<> share;
  std::vector<double>              scores;
  for (unsigned int i = 0; i < 32; ++i)
  {
    const StarPair pair{
      4 + 12 * share(random), 2 * Pi * share(random), 0.7 + 1.3 * share(random), 1 + i / 4, 64, 64, 5
    };
    const OpticsFindings found = FindingsOfPair(*PairWorkflow(pair.Burst()));
    ASSERT_EQ(found.GetNumber("resolved"), 1) << i;
    for (const auto & [miss, error] : pair.Misses(found))
    {
      scores.push_back(std::abs(miss / error));
    }
  }
  // Of 96 normal deviates that quantile scatters by 0.1.
  EXPECT_NEAR(Quantile(scores, 0.683), 1, 0.3);
  EXPECT_LT(Quantile(scores, 1), 4);
}

TEST(DoubleStar, EqualStarsHaveNoQuadrant)
{
  const StarPair       pair{ 6, 1, 0 };
  const OpticsFindings found = MeasuredPair(pair.Burst());
  ExpectPair(found, pair);
  EXPECT_EQ(found.GetNumber("quadrant_known"), 0);
  EXPECT_THAT(found.GetWarnings(), WarnsOf("about equal"));
}

TEST(DoubleStar, ASingleStarsLimitPartsWhatIsFoundFromWhatIsNot)
{
  const auto workflow = PairWorkflow(Single.Burst());
  EXPECT_EQ(workflow->GetTable().GetNumberOfRows(), 0);
  const OpticsFindings found = FindingsOfPair(*workflow);
  EXPECT_THAT(workflow->GetTable().GetColumn("resolved"), ::testing::ElementsAre(0));
  EXPECT_THAT(workflow->GetTable().GetColumn("separation_arcsec"), ::testing::ElementsAre(::testing::IsNan()));
  for (const double fainter : { -0.7, 1.0 })
  {
    const StarPair pair{ found.GetNumber("detection_limit_from_px"),
                         1,
                         found.GetNumber("detection_limit_mag") + fainter };
    EXPECT_EQ(MeasuredPair(pair.Burst()).GetNumber("resolved"), fainter < 0 ? 1 : 0);
  }
}

TEST(DoubleStar, SinglePhotonsAreKept)
{
  StarPair pair = Usual;
  pair.photons = 300;
  const OpticsFindings found = MeasuredPair(pair.Burst());
  ExpectPair(found, pair, 0.15);
  EXPECT_EQ(found.GetNumber("bad_pixels") + found.GetNumber("bad_lines") + found.GetNumber("frames_clipped"), 0);
}

TEST(DoubleStar, DrawnOutSpecklesAreNoCompanionAndHideNone)
{
  const auto smeared = [](const StarPair & pair, int steps) {
    std::vector<std::array<double, 3>> copies(steps);
    std::generate(
      copies.begin(), copies.end(), [steps, x = -2.0]() mutable { return std::array{ x++, 0.0, 1.0 / steps }; });
    return Copies(pair, copies);
  };
  for (const int steps : { 3, 6 })
  {
    const OpticsFindings found = MeasuredPair(smeared(Single, steps));
    EXPECT_EQ(found.GetNumber("resolved"), 0) << steps;
    EXPECT_NEAR(found.GetNumber("elongation_px"), steps, 0.5);
    EXPECT_THAT(found.GetWarnings(), WarnsOf("drawn out"));
  }
  ExpectPair(MeasuredPair(smeared(Usual, 3)), Usual);
}

TEST(DoubleStar, APairMaySpanHalfOfTheFrameAndMore)
{
  for (const StarPair & pair : { StarPair{ 32, Pi / 2, 2 }, { 41, 3, 1 } })
  {
    ExpectPair(MeasuredPair(pair.Burst()), pair, 0.25);
  }
}

TEST(DoubleStar, DriftCloudsAndFaultyFramesDoNoHarm)
{
  std::mt19937         random(3); // NOLINT(bugprone-random-generator-seed)
  const OpticsFindings found = MeasuredPair(Recast(
    *Usual.Burst(),
    [&](const auto & at, double x, double y, double frame) {
      const double cloud = 0.7 + 0.3 * std::cos(frame / 9);
      const double light =
        std::binomial_distribution<>(static_cast<int>(at(x - std::floor(frame / 3), y, frame)), cloud)(random);
      const double spikes = (x == 20 && y == 11 ? 900 : 0) + (frame == 50 && x == 70 && y < 9 ? 5000 : 0);
      const double lost = frame == 9 ? NAN : 0;
      return frame == 7 ? 0 : 100 + light + spikes + lost + std::normal_distribution<>()(random);
    },
    130));
  ExpectPair(found, Usual);
  EXPECT_THAT(found.GetNumbers("dropped_frames"), ::testing::ElementsAre(7, 9, 50));
}

TEST(DoubleStar, ClippedFramesAreLeftOutOrGiveNoMagnitude)
{
  const auto               burst = Usual.Burst();
  const std::vector<float> values(burst->GetBufferPointer(),
                                  burst->GetBufferPointer() + burst->GetPixelContainer()->Size());
  const auto               clipped = [&](double share) {
    const double level = Quantile(values, 1 - share);
    return MeasuredPair(Recast(*burst, [&](const auto & at, auto... place) { return std::min(at(place...), level); }));
  };
  const OpticsFindings few = clipped(1e-4);
  ExpectPair(few, Usual);
  EXPECT_THAT(few.GetWarnings(), WarnsOf("frames as clipped"));
  const OpticsFindings all = clipped(0.01);
  EXPECT_NEAR(all.GetNumber("separation_px"), Usual.separation, 0.1);
  EXPECT_TRUE(std::isnan(all.GetNumber("magnitude_difference")));
  EXPECT_LT(all.GetNumber("clipped_magnitude_difference"), Usual.magnitudes - 0.1);
  EXPECT_THAT(all.GetWarnings(), WarnsOf("no magnitude difference"));
}

TEST(DoubleStar, ASkyThatIsCutOffAtBlackGetsAWarning)
{
  std::mt19937 random(5); // NOLINT(bugprone-random-generator-seed)
  const auto   burst = Recast(*Usual.Burst(), [&](const auto & at, auto... place) {
    return std::max(std::round(at(place...) + std::normal_distribution<>(0, 4)(random)), 0.0);
  });
  EXPECT_THAT(MeasuredPair(burst).GetWarnings(), WarnsOf("cut off at black"));
}

TEST(DoubleStar, AThirdStarIsNamedAndAllowedFor)
{
  const StarPair       pair{ 8, 0, 1 };
  const OpticsFindings found =
    MeasuredPair(Copies(Single, { { 0, -4, 1 }, { 0, 4, std::pow(10, -0.4) }, { 10, 0, 0.25 } }));
  ExpectPair(found, pair);
  EXPECT_EQ(found.GetNumber("third_star"), 1);
  EXPECT_THAT(found.GetWarnings(), WarnsOf("10.8 pixels"));
}

TEST(DoubleStar, AReferenceStarMustBeSingle)
{
  const auto workflow = PairWorkflow(Usual.Burst());
  workflow->SetReferenceStar(StarPair{ 0, 0, 0, 2 }.Burst());
  ExpectPair(FindingsOfPair(*workflow), Usual);
  workflow->SetReferenceStar(StarPair{ 5, 0, 2, 2 }.Burst());
  EXPECT_THAT([&] { workflow->Measure(); },
              ::testing::ThrowsMessage<ExceptionObject>(::testing::HasSubstr("double itself")));
}

TEST(DoubleStar, AnEmptyFieldAndALongExposureAreRefused)
{
  std::mt19937 random(4); // NOLINT(bugprone-random-generator-seed)
  const auto   burst = Usual.Burst();
  for (const double light : { 0.0, 1.0 })
  {
    const auto frames = Recast(*burst, [&](const auto & at, double x, double y, double) {
      return std::poisson_distribution<>(3 + light * at(x, y, 0))(random);
    });
    EXPECT_THAT([&] { MeasuredPair(frames); },
                ::testing::ThrowsMessage<ExceptionObject>(::testing::HasSubstr("no speckles")));
  }
}
} // namespace
} // namespace itk::optics::test
