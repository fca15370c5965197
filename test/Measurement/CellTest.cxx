// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/SeriesEngine.h"
#include "Measurement/detail/Cells/CellHistory.h"
#include "Support/Devices.h"
#include "Support/Phases.h"
#include "Support/Tables.h"
#include "itkCellWorkflow.h"
#include "itkDishSimulation.h"
#include "itkHologramWorkflow.h"

#include <gmock/gmock.h>

#include <random>

namespace itk::optics::test
{
namespace
{
using ::testing::HasSubstr;

constexpr double DishPitch = 0.4;

/** The path in nanometres through a ball with an index of 0.03 over its medium. Places are in pixels. */
double
PathThroughBall(double dx, double dy, double radius)
{
  return 2e3 * 0.03 * DishPitch * std::sqrt(std::max(radius * radius - dx * dx - dy * dy, 0.0));
}

double
MassOfBall(double radius)
{
  return 0.03 * 4 * Pi / 3 * std::pow(radius * DishPitch, 3) / 0.18;
}

template <typename TPath>
CellWorkflow::Pointer
CellsIn(std::size_t frames, const TPath & path, double noise = 2)
{
  std::mt19937                     random(1); // NOLINT(bugprone-random-generator-seed)
  std::normal_distribution<double> normal;
  auto                             workflow = CellWorkflow::New();
  workflow->SetInput(StackOf(200, 160, frames, DishPitch * OpticsUnits::um, [&](double x, double y, double frame) {
    return path(x, y, frame) + noise * normal(random) + 50 + 0.3 * x - 0.1 * y;
  }));
  workflow->SetUnit("nm");
  return workflow;
}

OpticsTable
TableFrom(const MeasurementWorkflowBase::Pointer & workflow)
{
  workflow->Measure();
  return workflow->GetTable();
}

TEST(MeasuredCells, BallsThatTouchOrOverlapHaveTheirClosedForms)
{
  for (const double apart : { 50.0, 36.0, 32.0 })
  {
    const OpticsTable table = TableFrom(CellsIn(1, [=](double x, double y, double) {
      return PathThroughBall(x - 70.3, y - 80, 20) + PathThroughBall(x - 70.3 - apart, y - 84, 16);
    }));
    ASSERT_EQ(table.GetNumberOfRows(), 2U) << apart;
    EXPECT_NEAR(table.GetColumn("dry_mass_pg")[0] / MassOfBall(20), 1, 0.02) << apart;
    EXPECT_NEAR(table.GetColumn("dry_mass_pg")[1] / MassOfBall(16), 1, 0.03) << apart;
    EXPECT_NEAR(table.GetColumn("area_um2")[0] / (Pi * 8 * 8), 1, 0.04);
    EXPECT_NEAR(table.GetColumn("x_um")[0], 70.3 * DishPitch, 0.15);
    EXPECT_NEAR(table.GetColumn("y_um")[1], 84 * DishPitch, 0.15);
    EXPECT_NEAR(table.GetColumn("peak_path_nm")[0], 480, apart > 35 ? 8 : 50);
  }
}

TEST(MeasuredCells, ARingALongCellAndOneWithNucleoliStayWhole)
{
  const OpticsTable table = TableFrom(CellsIn(1, [](double x, double y, double) {
    const double ring = (std::pow(x - 40, 2) + std::pow(y - 40, 2)) / 225;
    const double spots = std::exp(-std::pow(std::hypot(std::abs(x - 140) - 8, y - 45) / 4, 2));
    return PathThroughBall(x - 40, y - 40, 15) * (0.2 + 2 * ring - 1.1 * ring * ring) +
           PathThroughBall(x - 140, y - 45, 22) + 300 * spots +
           PathThroughBall((x - 100) / 4, y - 120, 12) * (1 + 0.1 * std::cos((x - 100) / 6));
  }));
  EXPECT_EQ(table.GetNumberOfRows(), 3U);
}

TEST(MeasuredCells, RedBloodCellsThatLieOverEachOtherAreCutAtTheNeck)
{
  // Evans and Fung's profile, whose integral is 2/5 and 8/35 of the ball's for its second and third terms.
  constexpr double radius = 22;
  const auto       redCell = [](double dx, double dy) {
    const double square = (dx * dx + dy * dy) / (radius * radius);
    return PathThroughBall(dx, dy, radius) * (0.207 + 2.003 * square - 1.123 * square * square);
  };
  const double mass = MassOfBall(radius) * (0.207 + 2.003 * 2 / 5 - 1.123 * 8 / 35);
  for (const double apart : { 1.9 * radius, 1.8 * radius, 1.7 * radius })
  {
    for (const double angle : { 0.0, 0.4, 0.8, 1.3 })
    {
      const double      dx = apart * std::cos(angle);
      const double      dy = apart * std::sin(angle);
      const OpticsTable table = TableFrom(CellsIn(1, [&](double x, double y, double) {
        return redCell(x - 100 - dx, y - 80 - dy) + redCell(x - 100, y - 80) + redCell(x - 100 + dx, y - 80 + dy);
      }));
      EXPECT_THAT(table.GetColumn("dry_mass_pg"),
                  ::testing::AllOf(::testing::SizeIs(3), ::testing::Each(::testing::DoubleNear(mass, 0.03 * mass))))
        << apart << ' ' << angle;
    }
  }
}

TEST(MeasuredCells, AThinCellWithItsNucleusInANeckStaysWhole)
{
  const OpticsTable table = TableFrom(CellsIn(1, [](double x, double y, double) {
    const double lobes = std::max(1 - std::pow(std::hypot(std::abs(x - 100) - 27, y - 80) / 32, 2), 0.0);
    return 80 * lobes + 300 * std::exp(-std::pow(std::hypot((x - 100) / 16, (y - 80) / 9), 2));
  }));
  EXPECT_EQ(table.GetNumberOfRows(), 1U);
}

TEST(MeasuredCells, CrowdedDriftingDishesAreFoundWeighedAndTracked)
{
  for (const double coverage : { 0.15, 0.6 })
  {
    const auto dish = DishSimulation::New();
    dish->SetSize(MakeSize(448, 384));
    dish->SetCoverage(coverage);
    dish->SetNumberOfFrames(24);
    dish->SetDrift(MakeVector(6e-3, -3e-3));
    dish->SetSeed(11);
    dish->Update();
    const auto workflow = CellWorkflow::New();
    workflow->SetInput(dish->GetOutput());
    const OpticsTable truth = dish->GetTable();
    const OpticsTable found = TableFrom(workflow);
    const Matches matches(truth, found, 2, [&](std::size_t row) { return truth.GetColumn("meets_border")[row] == 0; });
    EXPECT_GT(matches.ShareFound(), 0.99);
    EXPECT_LE(found.GetNumberOfRows(), truth.GetNumberOfRows());
    EXPECT_LT(matches.Error("dry_mass_pg", 0.95, true), 0.03);
    EXPECT_GT(matches.ShareOfRightLinks(), 0.995);
    EXPECT_LT(matches.Error("growth_pg_per_h", 0.5, true), 0.1);
    EXPECT_EQ(matches.Error("time_s", 1), 0);
    EXPECT_GT(workflow->GetFindings().GetNumber("divisions"), 0);
  }
}

TEST(MeasuredCells, ATrackGrowsThroughABadFrameAndDivides)
{
  const auto radiusAt = [](double frame) { return 20 * std::cbrt(1 + 0.02 * frame); };
  const auto workflow = CellsIn(8, [&](double x, double y, double frame) {
    const double half = radiusAt(frame) * std::cbrt(0.5);
    const double two = PathThroughBall(x - 82, y - 80, half) + PathThroughBall(x - 118, y - 80, half);
    const double cells = frame < 6 ? PathThroughBall(x - 100, y - 80, radiusAt(frame)) : two;
    return frame == 2 ? NAN : cells;
  });
  workflow->SetFrameInterval(1800);
  const OpticsTable table = TableFrom(workflow);
  EXPECT_THAT(table.GetColumn("frame"), ::testing::ElementsAre(0, 1, 3, 4, 5, 6, 6, 7, 7));
  EXPECT_THAT(table.GetColumn("track"), ::testing::ElementsAre(1, 1, 1, 1, 1, 2, 3, 2, 3));
  EXPECT_EQ(table.GetColumn("parent_track")[6], 1);
  EXPECT_NEAR(table.GetColumn("growth_pg_per_h")[0] / (0.04 * MassOfBall(20)), 1, 0.05);
  EXPECT_TRUE(std::isnan(table.GetColumn("growth_pg_per_h")[5]));
  EXPECT_THAT(workflow->GetWarnings(), ::testing::ElementsAre(HasSubstr("frame 2")));
}

TEST(MeasuredCells, ADivisionAtTheBorderIsNoLossOfMass)
{
  std::vector<CellRecord> records(12);
  for (std::size_t frame = 0; frame < records.size(); ++frame)
  {
    records[frame] = { frame, 1, 0, 1, {} };
    records[frame].cell.volume = (frame < 6 ? 300.0 : 150.0) + 5.0 * static_cast<double>(frame);
    records[frame].cell.meetsBorder = frame == 5 || frame == 6;
  }
  EXPECT_THAT(TableOfCells(records, 3600, 1).GetColumn("growth_pg_per_h"), ::testing::Each(::testing::DoubleEq(5)));
}

TEST(MeasuredCells, PushedFramesAndAnyNumberOfThreadsGiveOneTable)
{
  const auto path = [](double x, double y, double frame) { return PathThroughBall(x - 60 - 5 * frame, y - 80, 18); };
  const auto whole = CellsIn(4, path, 0);
  const auto alone = CellsIn(4, path, 0);
  const auto pushed = CellsIn(1, path, 0);
  alone->SetNumberOfWorkUnits(1);
  for (const double frame : { 0, 1, 2, 3 })
  {
    pushed->Push(
      &CellsIn(1, [&](double x, double y, double) { return path(x, y, frame); }, 0)->GetEngine().MainInput().Data());
  }
  EXPECT_EQ(TableFrom(whole).GetNumberOfRows(), 4U);
  EXPECT_EQ(Text(TableFrom(alone)), Text(whole->GetTable()));
  EXPECT_EQ(Text(pushed->GetTable()), Text(whole->GetTable()));
}

TEST(MeasuredCells, OwnLabelsAndMasksAreMeasuredAsTheyStand)
{
  const auto workflow = CellsIn(2, [](double x, double y, double) {
    return PathThroughBall(x - 50, y - 80, 20) + PathThroughBall(x - 150, y - 80, 10);
  });
  workflow->SetLabels(StackOf(200, 160, 1, 1, [](double x, double y, double) {
    const int label = y < 79.5 ? 7 : 300;
    return std::hypot(x - 50, y - 80) < 22 ? label : 0;
  }));
  OpticsTable table = TableFrom(workflow);
  EXPECT_THAT(table.GetColumn("label"), ::testing::ElementsAre(7, 300, 7, 300));
  EXPECT_NEAR((table.GetColumn("dry_mass_pg")[0] + table.GetColumn("dry_mass_pg")[1]) / MassOfBall(20), 1, 0.005);

  workflow->SetLabels(StackOf(200, 160, 1, 1, [](double x, double y, double) {
    return std::hypot(std::abs(x - 100) - 50, y - 80) < 22 ? 255 : 0;
  }));
  table = TableFrom(workflow);
  ASSERT_EQ(table.GetNumberOfRows(), 4U);
  EXPECT_NEAR(table.GetColumn("dry_mass_pg")[1] / MassOfBall(10), 1, 0.02);

  workflow->SetLabels(StackOf(200, 160, 1, 1, [](double x, double, double) { return x / 7; }));
  EXPECT_THAT(ErrorOf([&] { workflow->Measure(); }), HasSubstr("whole numbers"));
}

TEST(MeasuredCells, ALabelOnNoDataHasNoMassAndLeavesTheOtherTracksAlone)
{
  const auto workflow =
    CellsIn(3, [](double x, double y, double) { return x < 30 ? NAN : PathThroughBall(x - 100, y - 80, 20); });
  workflow->SetLabels(StackOf(
    200, 160, 1, 1, [](double x, double y, double) { return x < 20 ? 1 : 2 * (std::hypot(x - 100, y - 80) < 22); }));
  const OpticsTable table = TableFrom(workflow);
  EXPECT_THAT(table.GetColumn("track"), ::testing::ElementsAre(1, 2, 1, 2, 1, 2));
  EXPECT_TRUE(std::isnan(table.GetColumn("dry_mass_pg")[0]));
  EXPECT_NEAR(table.GetColumn("x_um")[0], 9.5 * DishPitch, 1e-6);
}

TEST(MeasuredCells, ACellAtTheBorderOrAtMissingDataIsMarked)
{
  const OpticsTable table = TableFrom(CellsIn(1, [](double x, double y, double) {
    return x > 170 ? NAN
                   : PathThroughBall(x - 5, y - 30, 15) + PathThroughBall(x - 80, y - 70, 15) +
                       PathThroughBall(x - 165, y - 120, 15);
  }));
  EXPECT_THAT(table.GetColumn("meets_border"), ::testing::ElementsAre(1, 0, 1));
}

TEST(MeasuredCells, TheRingingOfAFieldIsNoCell)
{
  // The carrier drifts, so that the phase jumps where the FFT joins the borders. One frame lacks its last rows.
  const auto holograms = HologramWorkflow::New();
  holograms->SetInput(StackOf(300, 250, 6, DishPitch * OpticsUnits::um, [](double x, double y, double frame) {
    const double phase =
      2 * Pi * (PathThroughBall(x - 130, y - 110, 30) / 3 / 532 + (0.23 + 2e-4 * frame) * x + 0.21 * y);
    return frame == 3 && y >= 244 ? 0
                                  : 1000 + 900 * std::cos(phase) +
                                      30 * NoiseAt(static_cast<int>(x), static_cast<int>(y), static_cast<int>(frame));
  }));
  holograms->OffAxisOn();
  holograms->SetWavelength(532 * OpticsUnits::nm);
  holograms->SetQuantity(WorkflowEnums::Quantity::OpticalPath);
  holograms->Update();
  const auto workflow = CellWorkflow::New();
  workflow->SetInput(holograms->GetOutput());
  const std::vector<double> masses = TableFrom(workflow).GetColumn("dry_mass_pg");
  EXPECT_EQ(masses.size(), 6U);
  EXPECT_THAT(masses, ::testing::Each(::testing::DoubleNear(MassOfBall(30) / 3, 0.02 * MassOfBall(30) / 3)));
}

TEST(MeasuredCells, WrappedPhaseIsRefusedAndASlippedFrameIsNamed)
{
  const auto wrapped = CellWorkflow::New();
  wrapped->SetInput(StackOf(200, 160, 1, 1e-3, [](double x, double y, double) {
    return std::remainder(PathThroughBall(x - 90, y - 80, 30) / 100, 2 * Pi);
  }));
  wrapped->SetUnit("rad");
  wrapped->SetWavelength(628 * OpticsUnits::nm);
  EXPECT_THAT(ErrorOf([&] { wrapped->Measure(); }), HasSubstr("wrapped phase"));

  const auto slipped = CellsIn(3, [](double x, double y, double frame) {
    return PathThroughBall(x - 60, y - 80, 20) + (frame == 1 && x > 150 && y > 110 ? 532 : 0);
  });
  slipped->Measure();
  EXPECT_THAT(slipped->GetWarnings(), ::testing::Contains(::testing::StartsWith("frame 1 is doubtful")));
}

TEST(MeasuredCells, NothingIsInvented)
{
  for (const double noise : { 0.0, 1.0, 30.0 })
  {
    const auto empty = CellsIn(3, [](double x, double y, double) { return x == 9 && y == 9 ? 900 : 0; }, noise);
    EXPECT_EQ(TableFrom(empty).GetNumberOfRows(), 0U) << noise;
    EXPECT_THAT(empty->GetWarnings(), ::testing::Contains("no cell was found"));
  }
  const auto workflow = CellsIn(2, [](double x, double y, double) { return -PathThroughBall(x - 100, y - 80, 20); });
  EXPECT_THAT(ErrorOf([&] { workflow->Measure(); }), HasSubstr("`Negate`"));
  workflow->NegateOn();
  const OpticsTable table = TableFrom(workflow);
  EXPECT_NEAR(table.GetColumn("dry_mass_pg").at(0) / MassOfBall(20), 1, 0.01);
  EXPECT_TRUE(std::isnan(table.GetColumn("time_s")[1]));
  workflow->SetUnit("");
  EXPECT_THAT(ErrorOf([&] { workflow->Measure(); }), HasSubstr("states no unit"));
  workflow->SetUnit("rad");
  EXPECT_THAT(ErrorOf([&] { workflow->Measure(); }), HasSubstr("`Wavelength`"));
  workflow->SetWavelength(2 * Pi * OpticsUnits::nm);
  EXPECT_NEAR(TableFrom(workflow).GetColumn("dry_mass_pg").at(0) / MassOfBall(20), 1, 0.01);
}
} // namespace
} // namespace itk::optics::test
