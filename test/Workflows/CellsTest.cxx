// SPDX-License-Identifier: Apache-2.0
// Dry mass from off-axis frames of dishes that are crowded, drifting, or the other way round.
#include "Support/Dishes.h"

#include <gmock/gmock.h>

namespace itk::optics::test::dishes
{
namespace
{
using ::testing::ElementsAre;
using ::testing::HasSubstr;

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

TEST_P(Cells, AWrappedPhaseHasItsZeroBetweenThemHoweverCrowded)
{
  unsigned int seed = 20;
  for (const double cover : { 0.2, 0.4, 0.55, 0.7, 0.8 })
  {
    const Dish dish(cover, ++seed);
    for (const double way : { 1, -1 })
    {
      const auto workflow =
        Unwrapping(Record(1, [&](int x, int y, int) { return dish(x, y) + 4 * Bowl(x, y); }, way), GetBackend());
      workflow->SetQuantity(WorkflowEnums::Quantity::WrappedPhase);
      workflow->Update();
      EXPECT_NEAR(dish.MassIn(*workflow->GetOutput()), way, 0.03) << cover;
      EXPECT_THAT(workflow->GetWarnings(), ElementsAre()) << cover;
    }
  }
}

TEST_P(Cells, AWrappedPhaseWhoseZeroMayBeTheirTopsSaysSo)
{
  for (const double cover : { 0.5, 0.6, 0.75 })
  {
    const Dish dish(cover, 3);
    const auto flatTops = [&](int x, int y, int) { return std::min(8 * dish(x, y), 2.0); };
    const auto workflow = Unwrapping(Record(1, flatTops), GetBackend());
    workflow->SetQuantity(WorkflowEnums::Quantity::WrappedPhase);
    workflow->Update();
    double between = 0;
    double count = 0;
    for (int i = 0; i < Side * Side; ++i)
    {
      between += dish(i % Side, i / Side) == 0 ? std::abs(workflow->GetOutput()->GetBufferPointer()[i]) : 0;
      count += dish(i % Side, i / Side) == 0 ? 1 : 0;
    }
    EXPECT_TRUE(between / count < 0.5 || !workflow->GetWarnings().empty()) << cover << ": " << between / count;
  }
}

TEST_P(Cells, KeepTheirMassOnEitherSideOfAMaskedWall)
{
  const Dish dish(0.3);
  const auto lit =
    Record(1, [&](int x, int y, int) { return dish(x, y) + 9 * Bowl(x, y) + 7 * Across(x) * Across(y); });
  const auto walled = [&](int x, int y, int) {
    return std::abs(x - 70) > 7 ? lit->GetPixel({ x, y, 0 }) : 1000 + 100 * NoiseAt(x, y, 1);
  };
  const auto workflow = Unwrapping(Draw(MakeSize(Side, Side, 1), walled), GetBackend());
  workflow->SetMask(Draw<PhaseMask>(MakeSize(Side, Side, 1), [](int x, int, int) { return std::abs(x - 70) > 10; }));
  workflow->Update();
  for (const int x : { 20, 50, 100, 300 })
  {
    for (const int y : { 20, 200, 360 })
    {
      EXPECT_NEAR(workflow->GetOutput()->GetPixel({ x, y, 0 }), dish(x, y), 0.15) << x << ' ' << y;
    }
  }
}

TEST_P(Cells, AnIslandOnACellKeepsItsCycle)
{
  const auto cell = [](int x, int y, int) { return 5 * std::exp(-9 * Bowl(x, y)); };
  const auto workflow = Unwrapping(Record(1, cell), GetBackend());
  workflow->SetMask(
    Draw<PhaseMask>(MakeSize(Side, Side, 1), [](int x, int y, int) { return std::abs(Bowl(x, y) - 0.04) > 0.005; }));
  workflow->Update();
  EXPECT_EQ(workflow->GetFindings().GetNumber("islands"), 2);
  EXPECT_NEAR(workflow->GetOutput()->GetPixel({ Side / 2, Side / 2, 0 }), 5, 0.1);
}

TEST_P(Cells, FaintFringesLeaveNoMorePixelsOnAWrongCycleThanTheSolverWould)
{
  std::array<std::ptrdiff_t, 2> wrongPixels{}; // by way of the coarse grid, and by the solver
  std::array<double, 2>         jumps{};
  for (int seed = 1; seed < 6; ++seed)
  {
    const Dish dish(0.3, seed);
    const auto frame = Draw(MakeSize(Side, Side, 1), [&](int x, int y, int) {
      const double fringes = std::cos(3 * dish(x, y) - 2 * Pi * (0.27 * x + 0.29 * y));
      return 2000 + (dish(x, y) > 0.1 ? 40 : 1500) * fringes + 45 * NoiseAt(x, y, 0, seed);
    });
    const auto workflow = Unwrapping(frame, GetBackend());
    for (const int way : { 0, 1 })
    {
      workflow->Update();
      const auto wrong = ValuesOf(*Draw(MakeSize(Side, Side, 1), [&](int x, int y, int) {
        return std::abs(workflow->GetOutput()->GetPixel({ x, y, 0 }) - 3 * dish(x, y)) > Pi;
      }));
      wrongPixels[way] += std::count(wrong.begin(), wrong.end(), 1.f);
      jumps[way] += static_cast<double>(Jumps(*workflow->GetOutput()));
      EXPECT_GT(workflow->GetFindings().GetNumber("residues"), 150);
      workflow->SetWeights(Draw(MakeSize(Side, Side, 1), [](int, int, int) { return 1; })); // keeps to the fine grid
    }
  }
  EXPECT_LE(wrongPixels[0], wrongPixels[1]);
  EXPECT_LT(jumps[0], 1.05 * jumps[1]);
}

TEST_P(Cells, AnEmptyFrameThatShowsOnlyItsRingingIsNotRefused)
{
  for (int seed = 0; seed < 12; ++seed)
  {
    const auto fringes = [=](int x, int y, int) {
      return 1800 + 800 * std::cos(2 * Pi * (0.3 * x + 0.004 * y)) + 2 * NoiseAt(x, y, 0, seed);
    };
    const auto workflow = Unwrapping(Draw(MakeSize(256, 256, 1), fringes), GetBackend());
    workflow->Update();
    EXPECT_NEAR(workflow->GetOutput()->GetPixel({ 128, 128, 0 }), 0, 0.01);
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
} // namespace
} // namespace itk::optics::test::dishes
