// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Tracker.h"

#include "Core/detail/Error.h"
#include "Measurement/detail/Assignment.h"
#include "itkOpticsTable.h"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

namespace itk::optics::test
{
namespace
{
using ::testing::ElementsAre;

TEST(Assignment, CostsAsLittleAsTheBestOfAllPermutations)
{
  constexpr int side = 6;
  std::mt19937  random(5); // NOLINT(bugprone-random-generator-seed)
  for (int trial = 0; trial < 200; ++trial)
  {
    std::array<std::array<double, side>, side> costs{};
    std::vector<std::vector<Offer>>            offers(side);
    for (int at = 0; at < side * side; ++at)
    {
      if (const double cost = std::uniform_real_distribution(-1.0, 0.3)(random); random() % 3 > 0)
      {
        offers[at / side].push_back({ at % side, cost });
        costs[at / side][at % side] = cost;
      }
    }
    const auto total = [&](const std::vector<int> & columns, double most) {
      double sum = 0;
      for (int row = 0; row < side; ++row)
      {
        sum += columns[row] < 0 ? 0 : std::min(costs[row][columns[row]], most);
      }
      return sum;
    };
    std::vector<int> order(side);
    std::iota(order.begin(), order.end(), 0);
    double least = 0;
    for (bool goesOn = true; goesOn; goesOn = std::next_permutation(order.begin(), order.end()))
    {
      least = std::min(least, total(order, 0));
    }
    ASSERT_NEAR(total(Assign(offers, side), 1), least, 1e-12) << trial;
  }
}

TEST(Tracker, GoesThroughGapsAndDivisions)
{
  const Sighting left{ { 0, 0, 0 }, 20, 100 };
  const Sighting right{ { 100, 0, 0 }, 20, 200 };
  Tracker        tracker(true);
  EXPECT_THAT(tracker.Link(0, { left, right }), ElementsAre(1, 2));
  EXPECT_THAT(tracker.Link(1, { right }), ElementsAre(2));
  EXPECT_THAT(tracker.Link(4, { right, left }), ElementsAre(2, 1));
  EXPECT_THAT(tracker.Link(5, { { { 95, 0, 0 }, 15, 110 }, left, { { 106, 1, 0 }, 15, 92 } }), ElementsAre(3, 1, 4));
  EXPECT_THAT((std::array{ tracker.ParentOf(1), tracker.ParentOf(3), tracker.ParentOf(4) }), ElementsAre(0, 2, 2));
  EXPECT_THAT(tracker.Link(10, { left }), ElementsAre(5));
}

TEST(Tracker, FollowsAJumpOfTheStageAndFastSteadyFlow)
{
  std::mt19937                           random(2); // NOLINT(bugprone-random-generator-seed)
  std::uniform_real_distribution<double> unit;
  std::vector<Sighting>                  objects(150);
  std::generate(objects.begin(), objects.end(), [&] {
    return Sighting{ { 400 * unit(random), 400 * unit(random), 0 }, 25, 100 + 100 * unit(random) };
  });
  Tracker    tracker;
  const auto first = tracker.Link(0, objects);
  for (std::size_t frame = 1; frame < 8; ++frame)
  {
    for (Sighting & object : objects)
    {
      object.place[0] += (frame == 4 ? 130 : 0) + object.place[1] / 25 + unit(random);
    }
    EXPECT_EQ(tracker.Link(frame, objects), first) << frame;
  }
}

TEST(OpticsTable, IsCsvWithEmptyFieldsForWhatIsNotKnown)
{
  OpticsTable table({ "frame", "mass_pg", "time_s" });
  table.AddRow({ 1234567, 0.25, NAN });
  EXPECT_EQ(Text(table), "frame,mass_pg,time_s\n1234567,0.25,\n");
  EXPECT_THROW(table.AddRow({ 1 }), UsageError);
  EXPECT_THROW(table.GetColumn("area"), UsageError);
}
} // namespace
} // namespace itk::optics::test
