// SPDX-License-Identifier: Apache-2.0
// Cells by phase shifting, and in line.
#include "Support/Dishes.h"
#include "itkFresnelPropagationImageFilter.h"

#include <gmock/gmock.h>

namespace itk::optics::test::dishes
{
namespace
{
using ::testing::HasSubstr;

/** Frames with those steps, in degrees. */
HologramWorkflow::Pointer
Shifting(const std::vector<double> &             steps,
         const std::function<double(int, int)> & phase,
         double                                  noise,
         Backend                                 backend)
{
  auto workflow =
    Unwrapping(Draw(MakeSize(Side, Side, steps.size()),
                    [&](int x, int y, int k) {
                      return 120 + 80 * std::cos(phase(x, y) + steps[k] * Pi / 180) + noise * NoiseAt(x, y, k);
                    }),
               backend);
  workflow->OffAxisOff();
  workflow->PhaseShiftOn();
  return workflow;
}

ITK_OPTICS_ON_EACH_DEVICE(OnAxisCells);

TEST_P(OnAxisCells, PhaseShiftingLosesTheCurvatureUnderCellsButKeepsALens)
{
  const Dish dish(0.2);
  const auto cells =
    Shifting({ 0, 90, 180, 270 }, [&](int x, int y) { return dish(x, y) + 3 * Bowl(x, y); }, 2, GetBackend());
  cells->Update();
  EXPECT_NEAR(dish.MassIn(*cells->GetOutput()), 1, 0.01);
  const auto lens = Shifting({ 0, 90, 180, 270 }, [](int x, int y) { return 3 * Bowl(x, y); }, 2, GetBackend());
  lens->StepsRiseOn();
  lens->Update();
  const auto at = [&](int x) { return lens->GetOutput()->GetPixel({ x, Side / 2, 0 }); };
  EXPECT_NEAR(at(Side / 4) + at(3 * Side / 4) - 2 * at(Side / 2), 1.5, 0.15);
}

TEST_P(OnAxisCells, PhaseShiftingLosesItsTiltAndFindsItsDirection)
{
  const Dish dish(0.4);
  const auto tilted = [&](int x, int y) { return dish(x, y) + 7 * Across(x); };
  const auto workflow = Shifting({ 0, -80, -190, -270 }, tilted, 2, GetBackend());
  workflow->Update();
  EXPECT_NEAR(dish.MassIn(*workflow->GetOutput()), 1, 0.01);
  EXPECT_NEAR(
    workflow->GetFindings().GetNumber("step_residual"), 2.0 / 80 / 2, 0.003); // one of four dimensions is left
  workflow->StepsRiseOn();
  workflow->Update();
  EXPECT_NEAR(dish.MassIn(*workflow->GetOutput()), -1, 0.01);
  workflow->SetPhaseSteps({ 0, Pi, Pi / 2, 3 * Pi / 2 });
  EXPECT_THAT(ErrorOf([&] { workflow->Update(); }), HasSubstr("depart from their phase steps"));
}

TEST_P(OnAxisCells, StepsWithoutTiltAreRightOrRefused)
{
  for (const std::vector<double> & steps : { std::vector<double>{ 0, 90, 180, 270 }, { 0, 120, 240 } })
  {
    for (const double peak : { 0.5, 1.0, 1.5, 2.0, 3.0 })
    {
      const auto cell = [&](int x, int y) { return 0.6 + peak * std::exp(-8 * Bowl(x, y)); };
      const auto workflow = Shifting(steps, cell, 1, GetBackend());
      if (const std::string error = ErrorOf([&] { workflow->Update(); }); error.empty())
      {
        EXPECT_THAT(workflow->GetFindings().GetNumbers("steps_deg"),
                    ::testing::Pointwise(::testing::DoubleNear(3), steps))
          << peak;
      }
      else
      {
        EXPECT_THAT(error, HasSubstr("give `PhaseSteps`"));
        EXPECT_LT(peak, 2);
      }
    }
  }
}

TEST_P(OnAxisCells, AnInLineFrameGivesItsTruePhaseOrNone)
{
  const auto reconstruction = [&](double peak, double spread = 30) {
    const auto forward = FresnelPropagationImageFilter<PhaseField>::New();
    forward->SetInput(Draw<PhaseField>(MakeSize(192, 192, 1), [&](int x, int y, int) {
      return std::polar(1.0, peak * std::exp(-(std::pow(x - 96, 2) + std::pow(y - 96, 2)) / spread));
    }));
    forward->SetWavelength(532e-6);
    forward->SetPixelPitch(1e-3);
    forward->SetDistance(0.2);
    forward->Update();
    auto workflow =
      Unwrapping(Draw(MakeSize(192, 192, 1),
                      [&](int x, int y, int) { return std::norm(forward->GetOutput()->GetPixel({ x, y, 0 })); }),
                 GetBackend());
    workflow->OffAxisOff();
    workflow->SetWavelength(532e-6);
    workflow->SetPixelPitch(1e-3);
    workflow->SetObjectDistance(0.2);
    return workflow;
  };
  const auto weak = reconstruction(2);
  EXPECT_THAT(ErrorOf([&] { weak->Update(); }), HasSubstr("only a fraction of the true phase"));
  weak->SetTwinRemoval(HolographyEnums::Constraint::NonNegativePhase);
  weak->Update();
  EXPECT_NEAR(weak->GetOutput()->GetPixel({ 96, 96, 0 }), 2, 0.05);
  const auto strong = reconstruction(4.5);
  strong->SetTwinRemoval(HolographyEnums::Constraint::NonNegativePhase);
  EXPECT_THAT(ErrorOf([&] { strong->Update(); }), HasSubstr("beyond pi"));
  const auto wide = reconstruction(1.5, 700);
  wide->SetTwinRemoval(HolographyEnums::Constraint::NonNegativePhase);
  EXPECT_THAT(ErrorOf([&] { wide->Update(); }), HasSubstr("overlaps its twin"));
}
} // namespace
} // namespace itk::optics::test::dishes
