// SPDX-License-Identifier: Apache-2.0
// The simulator against theory, and the model of the seeing against the simulator. The two share no formula.
#include "Speckle/detail/PhaseScreen.h"
#include "Speckle/detail/SeeingModel.h"
#include "Support/Bursts.h"
#include "Support/Devices.h"
#include "Support/Workbench.h"

#include <gmock/gmock.h>

namespace itk::optics::test
{
namespace
{
using ::testing::HasSubstr;

constexpr int Side = 192;

RealPicture::Pointer
Star()
{
  return DrawPicture(Side, Side, [](int x, int y) { return x == Side / 2 && y == Side / 2; });
}

/** The mean of |H|^2 over the frames of that star, at a frequency along both axes. */
double
MeanPower(const Cube & burst, double frequency)
{
  double     power = 0;
  const auto frames = static_cast<int>(burst.GetBufferedRegion().GetSize(2));
  for (int frame = 0; frame < frames; ++frame)
  {
    std::array<std::complex<double>, 2>     sums{};
    std::array<std::array<double, Side>, 2> profiles{};
    for (int at = 0; at < Side * Side; ++at)
    {
      const double value = burst.GetBufferPointer()[frame * Side * Side + at];
      profiles[0][at % Side] += value;
      profiles[1][at / Side] += value;
    }
    for (int i = 0; i < 2 * Side; ++i)
    {
      sums[i % 2] += std::polar(profiles[i % 2][i / 2], Pi * frequency * (i - i % 2));
    }
    power += (std::norm(sums[0]) + std::norm(sums[1])) / (2 * frames);
  }
  return power;
}

TEST(Turbulence, HasKolmogorovsStructureFunction)
{
  constexpr int                         side = 65;
  constexpr int                         draws = 4000;
  std::mutex                            lock;
  const PhaseScreen                     screen(side, lock);
  const std::vector<std::array<int, 2>> lags{
    { 1, 0 }, { 0, 2 }, { 3, 3 }, { 8, 0 }, { 0, 20 }, { 30, 30 }, { 64, 0 }
  };
  std::vector<double> sums(lags.size());
  for (int draw = 0; draw < draws; ++draw)
  {
    const std::vector<float> phase = screen.Draw(draw);
    for (std::size_t i = 0; i < lags.size(); ++i)
    {
      const auto [dx, dy] = lags[i];
      for (int y = 0; y + dy < side; ++y)
      {
        for (int x = 0; x + dx < side; ++x)
        {
          sums[i] += std::pow(phase[(y + dy) * side + x + dx] - phase[y * side + x], 2) / ((side - dx) * (side - dy));
        }
      }
    }
  }
  for (std::size_t i = 0; i < lags.size(); ++i)
  {
    // Most of it is tilt, one number to a screen, which so many draws know to 2 %.
    EXPECT_NEAR(sums[i] / draws / (6.88 * std::pow(std::hypot(lags[i][0], lags[i][1]), 5.0 / 3)), 1, 0.05) << i;
  }
}

TEST(Turbulence, WithoutItTheStarIsAirys)
{
  const auto burst = Simulate(Star(), 0, 1);
  for (const double share : { 0.1, 0.5, 0.8 })
  {
    const double airy = 2 / Pi * (std::acos(share) - share * std::sqrt(1 - share * share));
    EXPECT_NEAR(std::sqrt(MeanPower(*burst, share * TestCutoff)), airy, 0.006);
    EXPECT_NEAR(SeeingModel::TelescopeTransfer(share, 0), airy, 1e-12);
  }
  EXPECT_LT(MeanPower(*burst, 1.05 * TestCutoff), 1e-9);
}

TEST(Turbulence, SpecklesHaveTheModelsPower)
{
  const Workbench bench;
  for (const double obstruction : { 0.0, 0.4 })
  {
    const SeeingModel model(bench.data.host, obstruction);
    const auto        simulator = MakeSimulator(Star(), 8, 400);
    simulator->SetObstruction(obstruction);
    simulator->Update();
    for (const double share : { 0.05, 0.12, 0.3, 0.5, 0.8 })
    {
      const double expected = model.SpeckleTransfer(static_cast<int>(SeeingModel::NodeOf(8)), share);
      EXPECT_NEAR(MeanPower(*simulator->GetOutput(), share * TestCutoff) / expected, 1, 0.12)
        << obstruction << ' ' << share;
    }
  }
}

TEST(Turbulence, TheModelHasItsLimits)
{
  // In bad seeing the speckles' power is the telescope's transfer function over the number of cells, 2.3 (D/r0)^2.
  const Workbench   bench;
  const SeeingModel model(bench.data.host, 0);
  const double      telescope = SeeingModel::TelescopeTransfer(0.4, 0);
  const auto        node = [](double ratio) { return static_cast<int>(SeeingModel::NodeOf(ratio)); };
  const auto        excess = [&](double ratio) {
    return model.SpeckleTransfer(node(ratio), 0.4) / (0.435 / (ratio * ratio) * telescope) - 1;
  };
  EXPECT_NEAR(excess(128), excess(16) / 2, 0.08) << "the limit is reached as the cube root of r0";
  EXPECT_NEAR(model.SpeckleTransfer(node(0.25), 0.4) / (telescope * telescope), 1, 0.04);

  // Far below the cut-off the tilt is nearly independent of the rest, as Fried's formula has it.
  const double fried = std::exp(-3.44 * std::pow(16 * 0.03, 5.0 / 3) * (1 - std::cbrt(0.03)));
  EXPECT_NEAR(
    std::sqrt(model.CoherentTransfer(node(16), 0.03)) / SeeingModel::TelescopeTransfer(0.03, 0) / fried, 1, 0.04);
}

TEST(Turbulence, PhotonsAreCountedAndASeedRepeats)
{
  const auto sky = DrawPicture(64, 48, [](int, int) { return 7; });
  const auto values = ValuesOf(*Simulate(sky, 5, 20, 300));
  double     squares = 0;
  for (const float value : values)
  {
    squares += std::pow(value - 300, 2) / static_cast<double>(values.size());
  }
  EXPECT_NEAR(squares, 300, 6);
  EXPECT_EQ(values, ValuesOf(*Simulate(sky, 5, 20, 300)));
  EXPECT_NE(values, ValuesOf(*Simulate(sky, 5, 20, 300, 2)));
  EXPECT_THAT(ErrorOf([&] { Simulate(DrawPicture(20, 20, [](int, int) { return NAN; }), 5, 2); }), HasSubstr("NaN"));
}

TEST(Turbulence, StarsFarApartHaveSpecklesOfTheirOwn)
{
  const auto stars = DrawPicture(384, 128, [](int x, int y) { return y == 64 && (x == 64 || x == 320); });
  for (const double radius : { 0.0, 40.0 })
  {
    const auto simulator = MakeSimulator(stars, 4, 3);
    simulator->SetIsoplanaticRadius(radius);
    simulator->Update();
    const auto round = [&](int left) {
      return DrawPicture(
        64, 64, [&](int x, int y) { return simulator->GetOutput()->GetPixel({ { left + x, 32 + y, 0 } }); });
    };
    const double correlation = Likeness(*round(32), *round(288), 0).correlation;
    EXPECT_TRUE(radius == 0 ? correlation > 0.999 : correlation < 0.9) << correlation;
  }
}
} // namespace
} // namespace itk::optics::test
