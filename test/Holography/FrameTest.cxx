// SPDX-License-Identifier: Apache-2.0
// Normalisation and phase shifting.
#include "Support/Holograms.h"
#include "itkHologramNormalizationImageFilter.h"
#include "itkIndexRange.h"
#include "itkPhaseDisplayImageFilter.h"
#include "itkPhaseShiftingImageFilter.h"

namespace itk::optics::test
{
namespace
{
ITK_OPTICS_ON_EACH_DEVICE(Normalization);
ITK_OPTICS_ON_EACH_DEVICE(PhaseShifting);

using FrameStack = Image<float, 3>;
using Shifter = PhaseShiftingImageFilter<FrameStack>;

TEST_P(Normalization, TakesOutDarkAndIlluminationAndSurvivesDeadPixels)
{
  const auto contrast = IntensityOf(Noise({ 37, 21 }));
  const auto dark = MakeFrame(contrast, [](const Index<2> & at) { return 10 + at[0] % 3; });
  const auto light = [](const Index<2> & at) {
    return at == MakeIndex(5, 6) ? 0 : static_cast<double>(100 + at[0] + 2 * at[1]);
  };
  const auto background = MakeFrame(contrast, [&](const Index<2> & at) { return dark->GetPixel(at) + light(at); });
  const auto filter = HologramNormalizationImageFilter<Frame>::New();
  filter->SetBackend(GetBackend());
  filter->SetInput(
    MakeFrame(contrast, [&](const Index<2> & at) { return dark->GetPixel(at) + light(at) * contrast->GetPixel(at); }));
  filter->SetBackgroundImage(background.GetPointer());
  filter->SetDarkImage(dark.GetPointer());
  filter->Update();
  contrast->SetPixel({ 5, 6 }, 1);
  for (const auto & at : ImageRegionIndexRange<2>(contrast->GetBufferedRegion()))
  {
    ASSERT_NEAR(filter->GetOutput()->GetPixel(at), contrast->GetPixel(at), 1e-5);
  }
  EXPECT_EQ(filter->GetNumberOfUnlitPixels(), 1);

  filter->SetBackgroundImage(dark.GetPointer());
  EXPECT_THAT(ErrorOf([&] { filter->Update(); }), HasSubstr("nowhere brighter than the dark frame"));
  filter->SetBackgroundImage(IntensityOf(Noise({ 36, 21 })).GetPointer());
  EXPECT_THAT(ErrorOf([&] { filter->Update(); }), HasSubstr("the background has 36 x 21 pixels"));
}

/** A cell on a few fringes, under a Gaussian beam. */
Field::Pointer
FringeField(double beamWidth)
{
  return MakeField({ 150, 121 }, [=](double x, double y) {
    const double square = (x * x + y * y) / (Pitch * Pitch);
    return 0.6 * std::exp(-square / (beamWidth * beamWidth)) *
           Turn(0.02 * x / Pitch + 0.013 * y / Pitch + 0.5 * std::exp(-square / 400));
  });
}

/** The reference beam has the object's profile. */
FrameStack::Pointer
ShiftedFrames(const Field * object, const std::vector<double> & steps, const std::vector<double> & gains)
{
  const auto size = object->GetBufferedRegion().GetSize();
  const auto frames = FrameStack::New();
  frames->SetRegions(MakeSize(size[0], size[1], steps.size()));
  frames->Allocate();
  for (const auto & at : ImageRegionIndexRange<3>(frames->GetBufferedRegion()))
  {
    const Wide value = object->GetPixel({ at[0], at[1] });
    frames->SetPixel(
      at, static_cast<float>(gains[at[2]] * std::norm(std::abs(value) / 0.6 + value * std::polar(1.0, steps[at[2]]))));
  }
  return frames;
}

TEST_P(PhaseShifting, GivenStepsGiveTheObjectWave)
{
  const auto object = FringeField(1e9);
  for (const std::vector<double> & steps :
       { std::vector{ 0.0, Pi / 2, Pi, 3 * Pi / 2 }, { 0.3, -1.0, -2.9 }, { 0, 1, 2, 3, 4, 5, 7 } })
  {
    const auto filter = Shifter::New();
    filter->SetBackend(GetBackend());
    filter->SetInput(ShiftedFrames(object, steps, std::vector<double>(steps.size(), 1)));
    filter->SetPhaseSteps(steps);
    EXPECT_LT(RelativeError(Result(filter), object), 1e-6);
  }
}

TEST_P(PhaseShifting, EstimatesUnevenStepsAndGains)
{
  const std::vector<std::array<std::vector<double>, 2>> cases{ { { { 0, 1.2, 2.8 }, { 1, 1.1, 0.9 } } },
                                                               { { { 0, 0.8, 1.8, 3.0 }, { 0.8, 1, 1.1, 1.1 } } },
                                                               { { { 0, 1.5, 3.3, 4.6, 6.4, 7.7 },
                                                                   { 1, 1, 1, 1, 1, 1 } } } };
  for (const auto & [steps, gains] : cases)
  {
    for (const auto & [beamWidth, bound] : { std::pair(1e9, 2e-3), std::pair(150.0, 0.02) })
    {
      const auto filter = Shifter::New();
      filter->SetBackend(GetBackend());
      filter->SetInput(ShiftedFrames(FringeField(beamWidth), steps, gains));
      filter->Update();
      EXPECT_THAT(filter->GetAppliedPhaseSteps(), ::testing::Pointwise(::testing::DoubleNear(bound), steps));
      EXPECT_THAT(filter->GetAppliedGains(), ::testing::Pointwise(::testing::DoubleNear(bound), gains));
      const std::complex<float> rising = filter->GetOutput()->GetPixel({ 40, 50 });
      filter->StepsFallOn();
      filter->Update();
      EXPECT_LT(std::abs(filter->GetOutput()->GetPixel({ 40, 50 }) - std::conj(rising)), 1e-5);
    }
  }
}

TEST_P(PhaseShifting, RefusesWhatDeterminesNoPhase)
{
  const auto errorFor = [](const std::vector<double> & trueSteps, const std::vector<double> & given) {
    const auto filter = Shifter::New();
    filter->SetBackend(GetBackend());
    filter->SetInput(ShiftedFrames(FringeField(1e9), trueSteps, std::vector<double>(trueSteps.size(), 1)));
    filter->SetPhaseSteps(given);
    return ErrorOf([&] { filter->Update(); });
  };
  EXPECT_THAT(errorFor({ 0, 1 }, {}), HasSubstr("from 3 to 256 frames, not 2"));
  EXPECT_THAT(errorFor({ 0, 1, 2 }, { 0, 1 }), HasSubstr("2 phase steps for 3 frames"));
  EXPECT_THAT(errorFor({ 0, 1, 2 }, { 0, 1, 2 * Pi }), HasSubstr("three different angles"));
  EXPECT_THAT(errorFor({ 1, 1, 1 }, {}), HasSubstr("cannot be estimated"));
  EXPECT_THAT(errorFor({ 0, 1, 1, 0 }, {}), HasSubstr("cannot be estimated"));
}

TEST_P(PhaseShifting, PhasePictureGoesFromMinusPiToPi)
{
  const auto filter = PhaseDisplayImageFilter<Field>::New();
  filter->SetBackend(GetBackend());
  filter->SetInput(MakeField({ 256, 2 }, [](double x, double) { return Turn((x / Pitch + 0.5) / 256); }));
  filter->Update();
  for (int x = 0; x < 256; ++x)
  {
    ASSERT_EQ(filter->GetOutput()->GetPixel({ x, 1 }), x);
  }
}
} // namespace
} // namespace itk::optics::test
