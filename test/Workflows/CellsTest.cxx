// SPDX-License-Identifier: Apache-2.0
// Dry mass from simulated dishes: crowded, drifting, the other way round, and with a bad frame.
#include "Core/detail/SeriesInput.h"
#include "Support/Devices.h"
#include "Support/Phases.h"
#include "itkFresnelPropagationImageFilter.h"
#include "itkHologramWorkflow.h"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

namespace itk::optics::test::dishes
{
namespace
{
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr int Side = 384;

/** Cells of 1.2 to 2.5 rad, strewn until they cover that share of the frame. */
class Dish
{
public:
  explicit Dish(double cover, unsigned int seed = 1)
    : m_Phase(std::size_t{ Side } * Side)
  {
    std::mt19937 random(seed);
    const auto   within = [&](double least, double most) {
      return least + (most - least) * static_cast<double>(random()) / 0x1p32;
    };
    while (static_cast<double>(std::count_if(
             m_Phase.begin(), m_Phase.end(), [](double phase) { return phase > 0.02; })) < cover * Side * Side)
    {
      const std::array cell{ within(-20, Side + 20), within(-20, Side + 20), within(30, 45), within(1.2, 2.5) };
      for (int at = 0, y = 0; y < Side; ++y)
      {
        for (int x = 0; x < Side; ++x, ++at)
        {
          const double inside = 1 - (std::pow(x - cell[0], 2) + std::pow(y - cell[1], 2)) / (cell[2] * cell[2]);
          m_Phase[at] = inside > 0 ? std::max(m_Phase[at], cell[3] * inside * std::sqrt(inside)) : m_Phase[at];
        }
      }
    }
  }

  double
  operator()(int x, int y) const
  {
    return m_Phase[y * Side + x];
  }

  /** The mass in a frame of a result, over the true one. */
  double
  MassIn(const RealImage & result, int frame = 0) const
  {
    double found = 0;
    double truth = 0;
    for (std::size_t at = 0; at < m_Phase.size(); ++at)
    {
      found += m_Phase[at] > 0.05 ? result.GetBufferPointer()[frame * m_Phase.size() + at] : 0;
      truth += m_Phase[at] > 0.05 ? m_Phase[at] : 0;
    }
    return found / truth;
  }

  /** Of the frame, without the rim of four pixels where a field rings. */
  double
  ShareBelow(double most) const
  {
    double count = 0;
    for (int y = 4; y < Side - 4; ++y)
    {
      count += static_cast<double>(std::count_if(
        &m_Phase[y * Side + 4], &m_Phase[y * Side + Side - 4], [=](double phase) { return phase < most; }));
    }
    return count / (Side * Side);
  }

private:
  std::vector<double> m_Phase;
};

/** From -1 to 1. */
double
Across(int position)
{
  return 2.0 * position / Side - 1;
}

double
Bowl(int x, int y)
{
  return Across(x) * Across(x) + Across(y) * Across(y);
}

/** Off-axis frames of a phase, with noise of about 0.015 rad. The other `way` has the other sideband. */
Phase::Pointer
Record(int frames, const Formula & phase, double way = 1, int seed = 0)
{
  return Draw(MakeSize(Side, Side, frames), [&](int x, int y, int frame) {
    return 1000 + 800 * std::cos(phase(x, y, frame) - way * 2 * Pi * (0.23 * x + 0.19 * y)) +
           35 * NoiseAt(x, y, frame, seed);
  });
}

HologramWorkflow::Pointer
Unwrapping(const DataObject * frames, Backend backend, const DataObject * reference = nullptr)
{
  auto workflow = HologramWorkflow::New();
  workflow->SetInput(frames);
  workflow->SetBackground(reference);
  workflow->SetBackend(backend);
  workflow->OffAxisOn();
  workflow->SetQuantity(WorkflowEnums::Quantity::UnwrappedPhase);
  return workflow;
}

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

ITK_OPTICS_ON_EACH_DEVICE(Cells);

TEST_P(Cells, KeepTheirMassInACrowdedDishThatHasDriftedFromItsReference)
{
  const auto   reference = Record(1, [](int x, int y, int) { return 3 * Bowl(x, y); }, 1, 5);
  unsigned int seed = 0;
  for (const double cover : { 0.2, 0.7, 0.85, 0.9, 0.9, 0.9 })
  {
    const Dish dish(cover, ++seed);
    const auto workflow =
      Unwrapping(Record(1, [&](int x, int y, int) { return dish(x, y) + 3.4 * Bowl(x, y) + Across(x) + 2; }),
                 GetBackend(),
                 reference);
    workflow->Update();
    EXPECT_NEAR(dish.MassIn(*workflow->GetOutput()), 1, 0.03) << seed;
    EXPECT_NEAR(workflow->GetFindings().GetNumber("background_share"), dish.ShareBelow(0.05), 0.05) << seed;
    EXPECT_NEAR(workflow->GetFindings().GetNumber("background_residual_rad"), 0.02, 0.01) << seed;
  }
}

TEST_P(Cells, WithoutAReferenceTheMassIsRightOrRefused)
{
  unsigned int seed = 10;
  for (const double cover : { 0.3, 0.7, 0.8, 0.9, 0.95, 0.98, 0.999 })
  {
    const Dish dish(cover, ++seed);
    const auto aberrated = [&](int x, int y, int) { return dish(x, y) + (5 + Across(x) + Bowl(x, y)) * Bowl(x, y); };
    const auto workflow = Unwrapping(Record(1, aberrated), GetBackend());
    if (const std::string error = ErrorOf([&] { workflow->Update(); }); error.empty())
    {
      EXPECT_NEAR(dish.MassIn(*workflow->GetOutput()), 1, 0.05) << cover;
    }
    else
    {
      EXPECT_THAT(error, HasSubstr("give a `Background`"));
      EXPECT_GT(cover, 0.75);
    }
  }
}

TEST_P(Cells, AConfluentLayerIsRefusedUnlessTheUserLevelsIt)
{
  const Dish dish(0.999);
  const auto workflow = Unwrapping(Record(1, [&](int x, int y, int) { return dish(x, y); }),
                                   GetBackend(),
                                   Record(1, [](int, int, int) { return 0; }, 1, 5));
  EXPECT_THAT(ErrorOf([&] { workflow->Update(); }), HasSubstr("too little flat background"));
  workflow->SetBackgroundOrder(0);
  EXPECT_EQ(ErrorOf([&] { workflow->Update(); }), "");
}

TEST_P(Cells, EarlierFramesStandInForAReference)
{
  const std::array dishes{ Dish(0.3), Dish(0.6), Dish(0.8), Dish(0.9) };
  const auto       growing = [&](int x, int y, int frame) {
    return dishes[frame](x, y) + (4 + 0.1 * frame + 2 * Across(y) + 2 * Bowl(x, y)) * Bowl(x, y) +
           frame * (1.3 + 0.3 * Across(x));
  };
  const auto workflow = Unwrapping(Record(4, growing), GetBackend());
  workflow->Update();
  for (int frame = 0; frame < 4; ++frame)
  {
    EXPECT_NEAR(dishes[frame].MassIn(*workflow->GetOutput(), frame), 1, 0.03) << frame;
  }
}

TEST_P(Cells, ComeOutPositiveOnEitherSidebandUnlessItIsGiven)
{
  const Dish dish(0.3);
  for (const double way : { 1, -1 })
  {
    // The first frame is empty, and decides nothing.
    const auto workflow =
      Unwrapping(Record(2, [&](int x, int y, int frame) { return frame * dish(x, y); }, way), GetBackend());
    workflow->Update();
    EXPECT_NEAR(dish.MassIn(*workflow->GetOutput(), 1), 1, 0.01);
    EXPECT_EQ(workflow->GetFindings().GetNumber("phase_negated"), way < 0);
    workflow->UseOppositeSidebandOn();
    workflow->Update();
    EXPECT_NEAR(dish.MassIn(*workflow->GetOutput(), 1), -way, 0.01);
  }
}

TEST_P(Cells, TheSidebandsOwnSamplingHasTheTruePathAtEachPixelsPlace)
{
  const auto cell = [](double x, double y) {
    return 7 * std::exp(-(std::pow(x - 170, 2) + std::pow(y - 200, 2)) / 1500);
  };
  const auto frames = Record(2, [&](int x, int y, int) { return cell(x, y) + Bowl(x, y); });
  const auto workflow = Unwrapping(frames, GetBackend(), Record(1, [](int x, int y, int) { return Bowl(x, y); }, 1, 5));
  workflow->SetPixelPitch(0.002);
  workflow->SetSampling(WorkflowEnums::Sampling::Native);
  workflow->Update();
  const RealImage & result = *workflow->GetOutput();
  const auto        size = result.GetBufferedRegion().GetSize();
  EXPECT_LT(size[0] * size[1], Side * Side / 9);
  EXPECT_NEAR(result.GetSpacing()[0] * static_cast<double>(size[0]), 0.002 * Side, 1e-12);
  EXPECT_NEAR(result.GetOrigin()[1] - result.GetSpacing()[1] / 2, -0.001, 1e-12);
  for (IndexValueType y = 8; y + 8 < static_cast<IndexValueType>(size[1]); ++y)
  {
    for (IndexValueType x = 8; x + 8 < static_cast<IndexValueType>(size[0]); ++x)
    {
      const auto place = result.TransformIndexToPhysicalPoint<double>({ x, y, 1 });
      ASSERT_NEAR(result.GetPixel({ x, y, 1 }), cell(place[0] / 0.002, place[1] / 0.002), 0.1) << x << ' ' << y;
    }
  }
}

TEST_P(Cells, TheSidebandsOwnSamplingFindsTheGapsBetweenThinCells)
{
  const Dish dish(0.85);
  const auto meanWith = [&](WorkflowEnums::Sampling sampling) {
    const auto workflow =
      Unwrapping(Record(1, [&](int x, int y, int) { return std::sqrt(dish(x, y)) / 3; }), GetBackend());
    workflow->SetSampling(sampling);
    workflow->Update();
    const auto values = ValuesOf(*workflow->GetOutput());
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  };
  EXPECT_NEAR(meanWith(WorkflowEnums::Sampling::Native) / meanWith(WorkflowEnums::Sampling::Full), 1, 0.02);
}

TEST_P(Cells, TheSidebandsOwnSamplingLosesNothing)
{
  const Dish dish(0.3);
  const auto power = [&](WorkflowEnums::Sampling sampling) {
    const auto workflow = Unwrapping(Record(1, [&](int x, int y, int) { return dish(x, y); }), GetBackend());
    workflow->SetQuantity(WorkflowEnums::Quantity::Intensity);
    workflow->SetSampling(sampling);
    workflow->SetWavelength(532e-6);
    workflow->SetPixelPitch(0.002);
    workflow->SetObjectDistance(1);
    workflow->Update();
    const auto values = ValuesOf(*workflow->GetOutput());
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  };
  EXPECT_NEAR(power(WorkflowEnums::Sampling::Native) / power(WorkflowEnums::Sampling::Full), 1, 1e-5); // Parseval
}

TEST_P(Cells, ASpeckInAnEmptyFrameDoesNotSettleTheSign)
{
  const Dish dish(0.3);
  const auto speck = [](int x, int y) { return -0.6 * std::exp(-(std::pow(x - 60, 2) + std::pow(y - 70, 2)) / 30); };
  const auto workflow =
    Unwrapping(Record(2, [&](int x, int y, int frame) { return frame * dish(x, y) + speck(x, y); }), GetBackend());
  workflow->Update();
  EXPECT_NEAR(dish.MassIn(*workflow->GetOutput(), 1), 1, 0.01);
  EXPECT_THAT(workflow->GetWarnings(), ElementsAre(HasSubstr("the sign changes at frame 1")));
}

TEST_P(Cells, ThinOnesAreNotTakenForARoughBackground)
{
  const Dish dish(0.85);
  const auto workflow =
    Unwrapping(Record(1, [&](int x, int y, int) { return std::sqrt(dish(x, y)) / 3; }), GetBackend());
  workflow->Update();
  const auto truth = Draw(MakeSize(Side, Side, 1), [&](int x, int y, int) { return std::sqrt(dish(x, y)) / 3; });
  EXPECT_NEAR(dish.MassIn(*workflow->GetOutput()) / dish.MassIn(*truth), 1, 0.03);
}

TEST_P(Cells, TheGapsBetweenFlatOnesAreNotTakenForObjects)
{
  for (const double cover : { 0.3, 0.75, 0.85 })
  {
    const Dish dish(cover);
    const auto flat = [&](int x, int y, int) { return std::min(8 * dish(x, y), 1 + 0.06 * dish(x, y)); };
    for (const double way : { 1, -1 })
    {
      const auto workflow =
        Unwrapping(Record(1, flat, way), GetBackend(), Record(1, [](int, int, int) { return 0; }, way, 5));
      if (const std::string error = ErrorOf([&] { workflow->Update(); }); !error.empty())
      {
        // Tops as smooth as the gaps could as well be a film with holes.
        EXPECT_THAT(error, HasSubstr("two flat levels"));
        EXPECT_GT(cover, 0.5);
        workflow->SetSideband(MakeVector(-0.23 * Side * way, -0.19 * Side * way));
        workflow->Update();
      }
      EXPECT_NEAR(dish.MassIn(*workflow->GetOutput()) / dish.MassIn(*Draw(MakeSize(Side, Side, 1), flat)), 1, 0.03)
        << cover;
    }
  }
}

TEST_P(Cells, AGridIsNotTurnedOver)
{
  for (const int width : { 9, 12 })
  {
    const auto wall = [&](int place) { return 0.5 * std::erfc((std::abs(place % 64 - 32) - width / 2.0) / 2); };
    const auto workflow =
      Unwrapping(Record(1, [&](int x, int y, int) { return std::max(wall(x), wall(y)); }), GetBackend());
    EXPECT_THAT(ErrorOf([&] { workflow->Update(); }), HasSubstr("two flat levels"));
    workflow->SetSideband(MakeVector(-0.23 * Side, -0.19 * Side));
    workflow->Update();
    EXPECT_NEAR(workflow->GetOutput()->GetPixel({ 96, 128, 0 }), 1, 0.1) << width;
    EXPECT_NEAR(workflow->GetOutput()->GetPixel({ 128, 128, 0 }), 0, 0.06) << width;
  }
}

TEST_P(Cells, ThinOnesLostInSpeckleAreRightOrRefused)
{
  for (unsigned int seed = 1; seed < 5; ++seed)
  {
    const Dish dish(0.9, seed);
    const auto thin = [&](int x, int y, int) { return std::sqrt(dish(x, y)) / 3; };
    const auto speckled = [&](int x, int y, int) { return thin(x, y, 0) + 0.07 * NoiseAt(x / 4, y / 4, 0, 3); };
    const auto workflow =
      Unwrapping(Record(1, speckled), GetBackend(), Record(1, [](int, int, int) { return 0; }, 1, 5));
    if (const std::string error = ErrorOf([&] { workflow->Update(); }); error.empty())
    {
      EXPECT_NEAR(dish.MassIn(*workflow->GetOutput()) / dish.MassIn(*Draw(MakeSize(Side, Side, 1), thin)), 1, 0.03)
        << seed;
    }
    else
    {
      EXPECT_THAT(error, HasSubstr("too little flat background"));
    }
  }
}

TEST_P(Cells, OfTwoFlatLevelsTheGivenSignTellsTheBackground)
{
  const auto terraces = [](int x, int y, int) {
    return 0.5 + 0.5 * std::tanh(9 * std::sin(x / 20.0) * std::sin(y / 20.0));
  };
  const auto workflow = Unwrapping(Record(1, terraces), GetBackend());
  EXPECT_THAT(ErrorOf([&] { workflow->Update(); }), HasSubstr("two flat levels"));
  workflow->SetSideband(MakeVector(-0.23 * Side, -0.19 * Side));
  workflow->Update();
  EXPECT_NEAR(workflow->GetOutput()->GetPixel({ 157, 157, 0 }), 1, 0.06);
  EXPECT_NEAR(workflow->GetOutput()->GetPixel({ 220, 157, 0 }), 0, 0.06);
}

TEST_P(Cells, WhatAFieldStopHidesFromTheReferenceIsNoBackground)
{
  const auto cell = [](int x, int y) { return 3 * std::max(1 - 8 * Bowl(x, y), 0.0); };
  const auto stopped = [&](double height, int seed) {
    const auto open = Record(1, [&](int x, int y, int) { return height * (cell(x, y) + 0.5 * Across(x)); }, 1, seed);
    return Draw(MakeSize(Side, Side, 1), [&](int x, int y, int) {
      const double light = 0.5 * std::erfc(40 * (Bowl(x, y) - 0.45));
      return 1000 + light * (open->GetPixel({ x, y, 0 }) - 1000) + 5 * NoiseAt(x, y, 1, seed);
    });
  };
  const auto workflow = Unwrapping(stopped(1, 0), GetBackend(), stopped(0, 5));
  workflow->Update();
  EXPECT_NEAR(workflow->GetOutput()->GetPixel({ Side / 2, Side / 2, 0 }), 3, 0.06);
  EXPECT_NEAR(workflow->GetOutput()->GetPixel({ Side / 4, Side / 2, 0 }), 0, 0.06);
}

TEST_P(Cells, ABlockedObjectBeamIsABadFrame)
{
  const auto lit = Record(3, [](int, int, int) { return 0; });
  const auto workflow =
    Unwrapping(Draw(MakeSize(Side, Side, 3),
                    [&](int x, int y, int frame) {
                      return frame == 1 ? 1500 * std::exp(-Bowl(x, y)) + 35 * NoiseAt(x, y, 1) + 20 * NoiseAt(x, 0, 2)
                                        : lit->GetPixel({ x, y, frame });
                    }),
               GetBackend());
  workflow->Update();
  EXPECT_THAT(workflow->GetFindings().GetNumbers("bad_frames"), ElementsAre(1));
}

TEST_P(Cells, PhaseShiftingLosesTheCurvatureUnderCellsButKeepsALens)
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

TEST_P(Cells, AClosedShutterIsNaNAndNamedAndADimFrameIsNot)
{
  const Dish dish(0.3);
  const auto lit = Record(5, [&](int x, int y, int) { return dish(x, y); });
  const auto frames = Draw(MakeSize(Side, Side, 5), [&](int x, int y, int frame) {
    return frame == 0 || frame == 2 ? 100 + 10 * NoiseAt(x, y, frame)
                                    : lit->GetPixel({ x, y, frame }) * (frame == 3 ? 0.1 : 1);
  });
  const auto workflow = Unwrapping(frames, GetBackend());
  workflow->Update();
  EXPECT_THAT(workflow->GetFindings().GetNumbers("bad_frames"), ElementsAre(0, 2));
  EXPECT_THAT(workflow->GetWarnings(), ElementsAre(HasSubstr("frames 0, 2 are NaN")));
  EXPECT_EQ(CountNan(*workflow->GetOutput()), 2U * Side * Side);
  for (const int frame : { 1, 3, 4 })
  {
    EXPECT_NEAR(dish.MassIn(*workflow->GetOutput(), frame), 1, 0.01);
  }
}

TEST_P(Cells, PhaseShiftingLosesItsTiltAndFindsItsDirection)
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

TEST_P(Cells, StepsWithoutTiltAreRightOrRefused)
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

TEST_P(Cells, AnInLineFrameGivesItsTruePhaseOrNone)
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
