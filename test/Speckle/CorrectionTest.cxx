// SPDX-License-Identifier: Apache-2.0
// Adaptive optics: its modes, its table, and bursts behind it.
#include "Core/detail/Zernike.h"
#include "Speckle/detail/Correction/CorrectionModel.h"
#include "Speckle/detail/PhaseScreen.h"
#include "Speckle/detail/Pupil.h"
#include "Speckle/detail/SeeingModel.h"
#include "Support/Bursts.h"
#include "Support/Devices.h"
#include "Support/Workbench.h"
#include "itkBurstSimulation.h"
#include "itkSpeckleWorkflow.h"

#include <gmock/gmock.h>

namespace itk::optics::test::adaptive
{
namespace
{
using ::testing::HasSubstr;

TEST(Zernikes, AreNollsPolynomials)
{
  const double x = 0.3;
  const double y = -0.6;
  const double r = x * x + y * y;
  EXPECT_NEAR(Zernike::Noll(1)(x, y), 1, 1e-12);
  EXPECT_NEAR(Zernike::Noll(3)(x, y), 2 * y, 1e-12);
  EXPECT_NEAR(Zernike::Noll(4)(x, y), std::sqrt(3) * (2 * r - 1), 1e-12);
  EXPECT_NEAR(Zernike::Noll(5)(x, y), std::sqrt(6) * 2 * x * y, 1e-12);
  EXPECT_NEAR(Zernike::Noll(8)(x, y), std::sqrt(8) * (3 * r - 2) * x, 1e-12);
  EXPECT_NEAR(Zernike::Noll(16)(x, y), std::sqrt(12) * (10 * r * r - 12 * r + 3) * x, 1e-12);
  EXPECT_NEAR(Zernike::Noll(22)(x, y), std::sqrt(7) * (20 * r * r * r - 30 * r * r + 12 * r - 1), 1e-12);
  EXPECT_NEAR(Zernike::Noll(1000)(1, 0), std::sqrt(90), 1e-9);
}

TEST(Mirror, LeavesTheVarianceOfNollsTable)
{
  constexpr int     side = 64;
  constexpr int     frames = 200;
  std::mutex        lock;
  const PhaseScreen screen(side, lock);
  const Pupil       pupil(side, side, 0, 20);
  for (const auto & [modes, efficiency, expected] :
       { std::tuple{ 9, 1.0, 0.0401 }, { 20, 1.0, 0.0208 }, { 20, 0.9, 0.0208 + 0.01 * (1.0299 - 0.0208) } })
  {
    double variance = 0;
    for (int frame = 0; frame < frames; ++frame)
    {
      const auto            wavefront = screen.Draw(frame);
      const auto            mirror = pupil.MirrorFor(wavefront, std::vector(modes, efficiency));
      std::array<double, 3> sums{};
      for (std::size_t at = 0; at < mirror.size(); ++at)
      {
        const double open = pupil.Amplitudes()[at];
        const double left = wavefront[at] - mirror[at];
        sums = { sums[0] + open, sums[1] + open * left, sums[2] + open * left * left };
      }
      variance += (sums[2] / sums[0] - std::pow(sums[1] / sums[0], 2)) / frames;
    }
    EXPECT_NEAR(variance / std::pow(side, 5.0 / 3) / expected, 1, 0.07) << modes << ' ' << efficiency;
  }
  EXPECT_NEAR(std::exp(ResidualWavefront(std::vector(9, 1.0)).logVariance), 0.0401, 0.001);
}

TEST(CorrectionTable, HasKorffsIntegralWithoutCorrectionAndMarechalsPlateauWithIt)
{
  Workbench         bench(Backend::CPU);
  const SeeingModel model(bench.data.host, 0);
  for (const double node : { 1.0, 3.5, 6.0 })
  {
    const double         ratio = correction_table::LeastRatio * std::exp2(node / 2);
    const StatisticCurve loss(StatisticCurve::Of(Correction(0), node, correction_table::Loss));
    for (const double frequency : { 0.01, 0.04, 0.1, 0.3, 0.6 })
    {
      const double korff = model.SpeckleTransfer(static_cast<int>(std::lround(SeeingModel::NodeOf(ratio))), frequency) /
                           std::pow(SeeingModel::TelescopeTransfer(frequency, 0), 2);
      EXPECT_NEAR(loss(frequency), -std::log(korff), 0.08) << ratio << ' ' << frequency;
    }
  }
  for (int kind = 1 + 8 * Correction::Leftovers; kind < Correction::Kinds; kind += Correction::Leftovers)
  {
    const Correction best(kind);
    const double     variance = std::exp(ResidualWavefront(best).logVariance) * std::pow(8, 5.0 / 3);
    EXPECT_NEAR(StatisticCurve(StatisticCurve::Of(best, 4, correction_table::Loss))(0.4) / (2 * variance), 1, 0.15)
      << kind;
  }
}

class Corrected : public OnEachDevice
{
protected:
  static constexpr int Side = 256;

  static Cube::Pointer
  Observe(const RealPicture * object,
          double              ratio,
          int                 modes,
          double              efficiency,
          unsigned int        seed = 1,
          double              obstruction = 0)
  {
    const auto simulator = MakeSimulator(object, ratio, 100);
    simulator->SetCorrectedModes(modes);
    simulator->SetEfficiencies({ efficiency });
    simulator->SetObstruction(obstruction);
    simulator->SetPhotonsPerPixel(20000);
    simulator->SetSeed(seed);
    simulator->Update();
    return simulator->GetOutput();
  }

  static SpeckleWorkflow::Pointer
  Restoring(const DataObject * burst)
  {
    auto workflow = SpeckleWorkflow::New();
    workflow->SetInput(burst);
    workflow->SetBackend(GetBackend());
    workflow->SetCutoffFrequency(TestCutoff);
    workflow->SetTileOverlap(0.5);
    return workflow;
  }

  Likeness
  Judge(SpeckleWorkflow & workflow) const
  {
    workflow.Update();
    Likeness likeness(*FrameOf(*workflow.GetOutput()), *m_Truth, 32);
    likeness.contrast *= MeanOf(*m_Truth) / MeanOf(*FrameOf(*workflow.GetOutput()));
    return likeness;
  }

  RealPicture::Pointer m_Object = DrawMottle(Side, Side);
  RealPicture::Pointer m_Truth = PerfectImage(m_Object);
};
INSTANTIATE_TEST_SUITE_P(, Corrected, ::testing::Values("CPU", "GPU"), [](const auto & device) {
  return std::string(device.param);
});

TEST_P(Corrected, BurstsAreRestoredWithoutAWordOfIt)
{
  for (const auto & [ratio, modes, efficiency] : { std::tuple{ 10.0, 50, 0.8 }, { 16.0, 100, 0.9 }, { 8.0, 20, 0.7 } })
  {
    SCOPED_TRACE(modes);
    const auto     workflow = Restoring(Observe(m_Object, ratio, modes, efficiency));
    const Likeness likeness = Judge(*workflow);
    EXPECT_NEAR(likeness.contrast, 1, 0.07);
    EXPECT_GT(likeness.correlation, 0.995);
    const OpticsFindings found = workflow->GetFindings();
    EXPECT_NEAR(found.GetNumber("d_over_r0") / ratio, 1, 0.2);
    EXPECT_NEAR(found.GetNumber("ao_efficiency"), efficiency, 0.08);
    EXPECT_NEAR(found.GetNumber("ao_modes") / modes, 1, 0.35);
  }
}

TEST_P(Corrected, WeakCorrectionIsUndoneOnceItIsGiven)
{
  const auto workflow = Restoring(Observe(m_Object, 10, 100, 0.5));
  workflow->SetSeeingRatio(10);
  EXPECT_NEAR(Judge(*workflow).contrast, 1, 0.1);
  workflow->SetSeeingRatio(0);
  workflow->SetCorrectedModes(100);
  workflow->SetEfficiencies({ 0.5 });
  EXPECT_NEAR(Judge(*workflow).contrast, 1, 0.07);
  const auto ofOne = ValuesOf(*workflow->GetOutput());
  workflow->SetCorrectedModes(-1);
  workflow->SetEfficiencies(std::vector(100, 0.5));
  workflow->Update();
  EXPECT_EQ(ValuesOf(*workflow->GetOutput()), ofOne);

  workflow->SetCorrectedModes(20);
  EXPECT_THAT(ErrorOf([&] { workflow->Update(); }), HasSubstr("give one, or one for each mode"));
}

TEST_P(Corrected, NoneIsFoundWhereThereIsNone)
{
  const auto star = DrawPicture(160, 160, [](int x, int y) { return x == 80 && y == 77 ? 1 : 0; });
  for (unsigned int seed = 1; seed <= 4; ++seed)
  {
    const auto workflow =
      Restoring(Observe(seed % 2 == 0 ? star : DrawMottle(160, 160), 2 + 2 * seed, 0, 0, seed, seed > 2 ? 0.3 : 0));
    workflow->SetObstruction(seed > 2 ? 0.3 : 0);
    workflow->Update();
    EXPECT_EQ(workflow->GetFindings().GetNumber("adaptive_optics"), 0) << seed;
  }
}

TEST_P(Corrected, ASunspotInBadSeeingIsNotTakenForCorrected)
{
  const auto sun = BurstSimulation::New();
  sun->SetSky(SimulationEnums::Sky::Sunspot);
  sun->SetCutoffFrequency(TestCutoff);
  sun->SetSeeingRatio(20);
  sun->SetSeed(5);
  const auto workflow = Restoring(sun->GetOutput());
  workflow->SetTileOverlap(0.65);
  workflow->Update();
  EXPECT_EQ(workflow->GetFindings().GetNumber("adaptive_optics"), 0);
}

TEST_P(Corrected, ShortBurstsAreNotTakenForCorrected)
{
  const auto workflow = Restoring(Simulate(DrawMottle(64, 64), 5, 300, 20000));
  workflow->SetBurstLength(10);
  workflow->SetSteadying(WorkflowEnums::Steadying::Off);
  workflow->Update();
  EXPECT_THAT(workflow->GetFindings().GetNumbers("frames/ao_modes"), ::testing::Each(::testing::IsNan()));
}

TEST_P(Corrected, NoiseIsNotTakenForSeeing)
{
  const auto pale = DrawPicture(
    Side, Side, [&, mean = MeanOf(*m_Object)](int x, int y) { return mean + m_Object->GetPixel({ x, y }); });
  const auto workflow = Restoring(Simulate(pale, 7, 100, 200));
  workflow->Update();
  EXPECT_NEAR(workflow->GetFindings().GetNumber("d_over_r0") / 7, 1, 0.15);
}

TEST_P(Corrected, WarpingWithinATileIsNotTakenForSeeing)
{
  const auto burst = Observe(m_Object, 8, 50, 0.9);
  const auto warped = Draw(burst->GetBufferedRegion().GetSize(), [&](int x, int y, int frame) {
    const auto at = [&](int dx) { return burst->GetPixel({ Mirror(x + dx, Side), y, frame }); };
    // To first order, which keeps the power of the detail, as a true warp does.
    const double by = 0.5 * (NoiseAt(0, 0, frame, 1) * std::sin(x / 13.0 + y / 17.0) +
                             NoiseAt(0, 0, frame, 2) * std::cos(x / 19.0 - y / 11.0));
    return at(0) + by * (at(1) - at(-1)) / 2;
  });
  EXPECT_NEAR(Judge(*Restoring(warped)).contrast, 1, 0.1);
}

TEST_P(Corrected, AReferenceStarGivesTheWholeContrast)
{
  const auto workflow = Restoring(Observe(m_Object, 12, 60, 0.8));
  workflow->SetReferenceStar(
    Observe(DrawPicture(Side, Side, [](int x, int y) { return x == 128 && y == 128 ? 1 : 0; }), 12, 60, 0.8, 2));
  EXPECT_NEAR(Judge(*workflow).contrast, 1, 0.07);
  EXPECT_NEAR(workflow->GetFindings().GetNumber("d_over_r0"), 12, 2);
}

TEST_P(Corrected, AnUmbraIsAsDarkAsItIs)
{
  for (const int modes : { 0, 50 })
  {
    const auto sun = BurstSimulation::New();
    sun->SetSky(SimulationEnums::Sky::Sunspot);
    sun->SetCutoffFrequency(TestCutoff);
    sun->SetSeeingRatio(10);
    sun->SetCorrectedModes(modes);
    sun->Update();
    const auto workflow = Restoring(sun->GetOutput());
    workflow->Update();
    sun->GetTruthOutput()->Update();
    const auto umbraOf = [](const Cube & image) {
      return MeanOf(*DrawPicture(30, 30, [&](int x, int y) { return image.GetPixel({ 177 + x, 177 + y, 0 }); }));
    };
    EXPECT_NEAR(umbraOf(*workflow->GetOutput()), umbraOf(*sun->GetTruthOutput()), 0.03 * 20000) << modes;
  }
}

TEST(LockPoint, IsWhereTheSimulatedFramesAreSharpest)
{
  const auto stars = DrawPicture(257, 64, [](int x, int y) { return x % 128 == 64 && y == 32 ? 1 : 0; });
  const auto simulator = MakeSimulator(stars, 8, 10);
  simulator->SetCorrectedModes(30);
  simulator->SetIsoplanaticRadius(20);
  for (const int lock : { 64, 192 })
  {
    simulator->SetLockPoint({ 1.0 * lock, 32 });
    simulator->Update();
    const auto peakAt = [&](int x) {
      return MeanOf(
        *DrawPicture(10, 1, [&](int frame, int) { return simulator->GetOutput()->GetPixel({ x, 32, frame }); }));
    };
    EXPECT_GT(peakAt(lock), 3 * peakAt(256 - lock));
  }
}
} // namespace
} // namespace itk::optics::test::adaptive
