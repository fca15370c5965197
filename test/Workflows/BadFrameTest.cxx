// SPDX-License-Identifier: Apache-2.0
// Frames of a series that hold no hologram.
#include "Support/Dishes.h"
#include "Support/Resident.h"

#include <gmock/gmock.h>

namespace itk::optics::test::dishes
{
namespace
{
using ::testing::ElementsAre;
using ::testing::HasSubstr;

ITK_OPTICS_ON_EACH_DEVICE(BadFrames);

TEST_P(BadFrames, ABlockedObjectBeamIsABadFrame)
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

TEST_P(BadFrames, ATornFrameIsABadFrame)
{
  const auto lit = Record(4, [](int, int, int) { return 0; });
  for (const auto & tear : { std::array{ 0, 300, Side }, { 1, 300, Side }, { 3, 20, 22 }, { 2, 205, 207 } })
  {
    const auto pixel = [&](int x, int y, int frame) {
      return frame == tear[0] && y >= tear[1] && y < tear[2] ? 0 : lit->GetPixel({ x, y, frame });
    };
    const auto frames = Draw(MakeSize(Side, Side, 4), pixel);
    for (const auto & workflow :
         { Unwrapping(frames, GetBackend()), Unwrapping(Resident(*frames, GetBackend()), GetBackend()) })
    {
      workflow->Update();
      EXPECT_THAT(workflow->GetFindings().GetNumbers("bad_frames"), ElementsAre(tear[0]));
    }
  }
}

TEST_P(BadFrames, AClosedShutterIsNaNAndNamedAndADimFrameIsNot)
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
} // namespace
} // namespace itk::optics::test::dishes
