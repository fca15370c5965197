// SPDX-License-Identifier: Apache-2.0
// What a live view takes of frames and results.
#include "Holography/detail/FrameMonitor.h"
#include "Support/Dishes.h"
#include "Workflow/detail/ValueDisplay.h"

#include <gmock/gmock.h>

namespace itk::optics::test::dishes
{
namespace
{
using ::testing::ElementsAre;

ITK_OPTICS_ON_EACH_DEVICE(LiveDisplay);

TEST_P(LiveDisplay, ShowsAPushedResultWhereItLies)
{
  const Dish dish(0.3);
  const auto frame = Record(1, [&](int x, int y, int) { return dish(x, y); });
  const auto workflow = Unwrapping(nullptr, GetBackend());
  workflow->SetMask(Draw<PhaseMask>(MakeSize(Side, Side, 1), [](int x, int y, int) { return x > 4 || y > 0; }));
  workflow->Push(frame);
  const std::vector<float> values(workflow->GetOutput()->GetBufferPointer(),
                                  workflow->GetOutput()->GetBufferPointer() + std::ptrdiff_t{ Side } * Side);
  workflow->Modified();
  const auto & result = dynamic_cast<const DeviceReal &>(*workflow->PushOnDevice(frame));
  EXPECT_EQ(result.GetPixelLocation(), GetBackend());

  ValueDisplay display(workflow->GetEngine().data.host);
  display.Sample(result, { 1, 0.25, 0, 0.25 });
  const std::vector<float> profile = display.Profile();
  for (std::size_t i = 1; i < profile.size(); ++i)
  {
    const auto x = static_cast<int>(Side * (1 - static_cast<double>(i) / static_cast<double>(profile.size() - 1)));
    ASSERT_EQ(profile[i], values[Side / 4 * Side + x]) << i;
  }
  EXPECT_THAT(display.SteadyRange(), ElementsAre(::testing::DoubleNear(-0.1, 0.1), ::testing::DoubleNear(2.4, 0.3)));

  const auto [picture, device] = optics::PixelsOf(display.Map(result, { 0.5, 1.5 }));
  std::vector<std::uint8_t> levels(values.size());
  device->ThreadQueue()->Download(picture, picture.At(levels.data()));
  EXPECT_EQ(std::count(levels.begin(), levels.end(), 0), 5);
  for (std::size_t at = 5; at < values.size(); ++at)
  {
    ASSERT_NEAR(levels[at], 1 + 254 * std::clamp(values[at] - 0.5, 0.0, 1.0), 0.501) << at;
  }
}

TEST_P(LiveDisplay, ItsRangeHoldsStillUnderSmallChanges)
{
  const auto   workflow = Unwrapping(nullptr, GetBackend());
  ValueDisplay display(workflow->GetEngine().data.host);
  const Dish   dish(0.3);
  const auto   rangeAt = [&](double height) {
    const auto frame = Record(1, [&](int x, int y, int) { return height * dish(x, y); });
    display.Sample(dynamic_cast<const DeviceReal &>(*workflow->PushOnDevice(frame)), {});
    return display.SteadyRange();
  };
  const auto first = rangeAt(1);
  EXPECT_EQ(rangeAt(1.05), first);
  EXPECT_EQ(rangeAt(0.8), first);
  EXPECT_NEAR(rangeAt(2)[1], 2 * first[1], 0.5);
  EXPECT_NEAR(rangeAt(0.5)[1], 0.5 * first[1], 0.2);
}

TEST(FrameMonitor, MarksEachSaturatedPixelWhateverTheCamerasBits)
{
  for (const auto & [top, stated, share] :
       { std::tuple{ 4095, 0, 1 }, { 1023, 0, 1 }, { 65520, 65535, 1 }, { 1023, 4095, 0 }, { 4000, 0, 0 } })
  {
    std::vector<std::uint16_t> counts(std::size_t{ 1000 } * 600, 200);
    counts[1000 * 401 + 998] = top;
    const Exposure exposure = ExposureOf(Plane::Dense(counts.data(), PixelType::UInt16, 1000, 600), stated);
    EXPECT_DOUBLE_EQ(exposure.saturatedShare * 600000, share) << top;
    EXPECT_EQ(std::isinf(exposure.miniature.values.at(250 * 100 + 249)), share == 1) << top;
  }
}

TEST(FrameMonitor, AWaveLiesAtItsFrequency)
{
  const auto field = Draw<PhaseField>(
    MakeSize(300, 200, 1), [](int x, int y, int) { return std::polar(1.0, 2 * Pi * (0.25 * x - 0.125 * y)); });
  const Miniature spectrum = SpectrumOf(optics::PixelsOf(*field).plane);
  ASSERT_EQ(spectrum.width, 128);
  EXPECT_EQ(std::max_element(spectrum.values.begin(), spectrum.values.end()) - spectrum.values.begin(),
            (64 - 16) * 128 + 64 + 32);
}
} // namespace
} // namespace itk::optics::test::dishes
