// SPDX-License-Identifier: Apache-2.0
#include "Support/Devices.h"
#include "Support/Tables.h"
#include "itkEchoSimulation.h"
#include "itkFieldMapWorkflow.h"
#include "itkMetaDataObject.h"

#include <gmock/gmock.h>

namespace itk::optics::test
{
namespace
{
using ::testing::HasSubstr;

ITK_OPTICS_ON_EACH_DEVICE(FieldMaps);

EchoSimulation::Pointer
HeadWith(const std::vector<double> & milliseconds)
{
  auto                head = EchoSimulation::New();
  std::vector<double> times(milliseconds.size());
  std::transform(milliseconds.begin(), milliseconds.end(), times.begin(), [](double time) { return time / 1e3; });
  head->SetEchoTimes(times);
  head->SetSize(MakeSize(64, 70));
  head->SetNumberOfSlices(50);
  return head;
}

FieldMapWorkflow::Pointer
MapperOf(EchoSimulation & head, Backend backend)
{
  head.Update();
  auto workflow = FieldMapWorkflow::New();
  workflow->SetInput(head.GetOutput());
  workflow->SetMagnitude(head.GetMagnitudeOutput());
  workflow->SetBackend(backend);
  return workflow;
}

/** The size of the error in each voxel of tissue, which is infinite where the map has none. */
std::vector<float>
ErrorsOfMap(FieldMapWorkflow & workflow, EchoSimulation & head)
{
  workflow.Update();
  const float *      truth = head.GetTruthOutput()->GetBufferPointer();
  const float *      field = workflow.GetOutput()->GetBufferPointer();
  const std::size_t  count = workflow.GetOutput()->GetBufferedRegion().GetNumberOfPixels();
  std::vector<float> errors;
  std::size_t        invented = 0;
  for (std::size_t at = 0; at < count; ++at)
  {
    errors.insert(
      errors.end(), std::isnan(truth[at]) ? 0 : 1, std::isnan(field[at]) ? 1e9f : std::abs(field[at] - truth[at]));
    invented += std::isnan(truth[at]) && !std::isnan(field[at]) ? 1 : 0;
  }
  EXPECT_LT(invented, errors.size() / 1000);
  return errors;
}

TEST_P(FieldMaps, HaveNoWrongVoxelAndTheLeastNoiseThatTheEchoesAllow)
{
  for (const auto & times : std::vector<std::vector<double>>{ { 4, 6.5 }, { 5, 10, 15, 20, 25, 30 }, { 14, 3, 23, 7 } })
  {
    const auto head = HeadWith(times);
    const auto errors = ErrorsOfMap(*MapperOf(*head, GetBackend()), *head);
    // Cramer and Rao's bound, from the weight of each echo.
    std::array<double, 3> sums{};
    for (const double time : times)
    {
      const double weight = std::pow(50 * std::exp(-0.022 * time), 2);
      sums = { sums[0] + weight, sums[1] + weight * time, sums[2] + weight * time * time };
    }
    const double bound = 1e3 / (2 * Pi * std::sqrt(sums[2] - sums[1] * sums[1] / sums[0]));
    EXPECT_NEAR(Median(errors) / (0.6745 * bound), 1, 0.05) << times.size();
    EXPECT_LT(Quantile(errors, 1), 8 * bound) << times.size();
  }
}

TEST_P(FieldMaps, OfABipolarReadoutLoseItsOffset)
{
  const auto head = HeadWith({ 3, 6, 9, 12 });
  head->SetOddEchoOffset(0.9);
  const auto workflow = MapperOf(*head, GetBackend());
  EXPECT_LT(Median(ErrorsOfMap(*workflow, *head)), 0.6);
  EXPECT_NEAR(workflow->GetFindings().GetNumber("odd_echo_offset_rad"), 0.9 * 72 / 96 / std::sqrt(5), 0.03);
}

TEST_P(FieldMaps, OfAPhaseDifferenceKnowEachScannersScale)
{
  const auto turns = [](double x, double y, double z) {
    return (x - 15.5) / 9.1 + (y - 11.5) / 23.3 + (z - 3.5) / 17.7 + 0.1;
  };
  for (const auto & [least, period] :
       { std::pair(0.0, 4096.0), { -4096, 8192 }, { -1e3 * Pi, 2e3 * Pi }, { -Pi, 2 * Pi } })
  {
    const auto workflow = FieldMapWorkflow::New();
    workflow->SetInput(StackOf(32, 24, 8, 2, [&, least = least, period = period](double x, double y, double z) {
      const double value = least + period * (turns(x, y, z) + 0.5 - std::floor(turns(x, y, z) + 0.5));
      return period > 7 ? std::round(value) : value;
    }));
    workflow->SetMagnitude(
      StackOf(32, 24, 8, 2, [](double x, double, double) { return x == 15 || x == 16 ? 60 : 100; }));
    workflow->SetEchoTimes({ 0.005, 0.0075 });
    workflow->SetBackend(GetBackend());
    workflow->Update();
    for (const auto & index : { MakeIndex(0, 0, 0), MakeIndex(31, 23, 7), MakeIndex(9, 20, 3) })
    {
      const auto [x, y, z] = index.m_InternalArray;
      EXPECT_NEAR(workflow->GetOutput()->GetPixel(index),
                  400 * turns(static_cast<double>(x), static_cast<double>(y), static_cast<double>(z)),
                  0.06)
        << least;
    }
  }
}

TEST_P(FieldMaps, TakeAMaskAndAFill)
{
  const auto head = HeadWith({ 5, 10, 15 });
  const auto workflow = MapperOf(*head, GetBackend());
  const auto mask =
    StackOf(64, 70, 50, 1, [](double x, double y, double z) { return std::hypot(x - 32, y - 35, z - 25) < 9; });
  mask->CopyInformation(head->GetTruthOutput());
  workflow->SetMask(mask);
  workflow->SetFillValue(0);
  workflow->Update();
  EXPECT_EQ(workflow->GetOutput()->GetPixel({ 32, 20, 25 }), 0);
  EXPECT_NEAR(workflow->GetOutput()->GetPixel({ 32, 30, 25 }), head->GetTruthOutput()->GetPixel({ 32, 30, 25 }), 3);
  EXPECT_TRUE(std::equal(mask->GetBufferPointer(),
                         mask->GetBufferPointer() + mask->GetBufferedRegion().GetNumberOfPixels(),
                         workflow->GetMaskOutput()->GetBufferPointer()));
}

TEST(FieldMap, RefusesWhatItCannotKnow)
{
  const auto head = HeadWith({ 5, 10, 15, 20 });
  const auto workflow = MapperOf(*head, Backend::CPU);
  const auto errorWith = [&](const std::vector<double> & times) {
    workflow->SetEchoTimes(times);
    return ErrorOf([&] { workflow->Update(); });
  };
  EXPECT_THAT(errorWith({ 0.005, 0.01 }), HasSubstr("4 volumes, but 2 echo times"));
  EXPECT_THAT(errorWith({ 5, 10, 15, 20 }), HasSubstr("below 0.5 s"));
  EXPECT_THAT(errorWith({ 0.005, 0.01, 0.01, 0.02 }), HasSubstr("twice"));
  head->GetOutput()->GetMetaDataDictionary().Erase(EchoTimesKey);
  EXPECT_THAT(errorWith({}), HasSubstr("states no echo times"));
  workflow->SetInput(head->GetMagnitudeOutput());
  workflow->SetInputRange(0, 0.1);
  EXPECT_THAT(errorWith({}), HasSubstr("more than the period"));

  head->SetFieldStrength(7);
  head->SetEchoTimes({ 0.004, 0.008, 0.012, 0.016, 0.02, 0.024, 0.028, 0.032 });
  workflow->SetInput(head->GetOutput());
  workflow->UnsetInputRange();
  EXPECT_THAT(errorWith({ 0.004, 0.008, 0.032, 0.012, 0.028, 0.016, 0.024, 0.02 }), HasSubstr("does not grow in step"));
  head->SetSignalToNoise(0.1);
  EXPECT_THAT(errorWith({}), HasSubstr("the phase is noise"));
}
} // namespace
} // namespace itk::optics::test
