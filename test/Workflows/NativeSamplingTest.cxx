// SPDX-License-Identifier: Apache-2.0
// Off-axis fields with only the pixels that their sideband needs.
#include "Support/Dishes.h"

#include <gmock/gmock.h>

#include <numeric>

namespace itk::optics::test::dishes
{
namespace
{

ITK_OPTICS_ON_EACH_DEVICE(NativeSampling);

TEST_P(NativeSampling, TheSidebandsOwnSamplingHasTheTruePathAtEachPixelsPlace)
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

TEST_P(NativeSampling, TheSidebandsOwnSamplingFindsTheGapsBetweenThinCells)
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

TEST_P(NativeSampling, TheSidebandsOwnSamplingLosesNothing)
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
} // namespace
} // namespace itk::optics::test::dishes
