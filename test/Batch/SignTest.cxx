// SPDX-License-Identifier: Apache-2.0
// A batch of holograms has one sign.
#include "Support/BatchFixture.h"
#include "Support/Dishes.h"
#include "Support/ImageFiles.h"

namespace itk::optics::test::dishes
{
namespace
{
using ::testing::HasSubstr;

class BatchSign : public BatchFixture
{
protected:
  /** The carrier is in bins. */
  void
  Write(const std::string & name, double height, double right, double down) const
  {
    MakeFolder("in");
    const auto frame = Draw(MakeSize(Side, Side, 1), [&](int x, int y, int) {
      return 1000 + 800 * std::cos(height * m_Dish(x, y) + 2 * Pi * (right * x + down * y) / Side) +
             9 * NoiseAt(x, y, 0);
    });
    WriteImage(m_Folder / Text("in/", name, ".nrrd"), *frame, 2);
  }

  double
  MassOf(const std::string & name) const
  {
    return m_Dish.MassIn(*ReadImage(m_Folder / Text("out/", name, ".nrrd")).real);
  }

  static constexpr const char * Unwrap = "hologram --batch in --outdir out --offaxis --output unwrapped --jobs 3";

  Dish m_Dish{ 0.2 };
};

TEST_F(BatchSign, TheFirstInputWithObjectsSetsItAlsoAfterResuming)
{
  Write("a", 0, 100, 70);
  Write("b", 1, 100, 70);
  Write("c", -0.5, 100, 70); // bubbles
  Write("d", 1, 100, -70);   // another instrument
  const auto outcome = m_Folder.Run(Unwrap);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("negative path"));
  EXPECT_NEAR(MassOf("b"), 1, 0.01);
  EXPECT_NEAR(MassOf("c"), -0.5, 0.01);
  EXPECT_NEAR(MassOf("d"), 1, 0.01);

  Write("e", -0.5, 100, 70);
  EXPECT_THAT(m_Folder.Run(Text(Unwrap, " --resume")).out, HasSubstr("4 skipped"));
  EXPECT_NEAR(MassOf("e"), -0.5, 0.01);
}

TEST_F(BatchSign, ItWaitsForObjectsHoweverLateTheyCome)
{
  for (int empty = 0; empty < 18; ++empty)
  {
    Write(Text("a", empty), 0, 100, 70);
  }
  Write("b", 1, 100, 70);
  Write("c", -0.5, 100, 70);
  EXPECT_THAT(m_Folder.Run(Unwrap).err, HasSubstr("negative path"));
  EXPECT_NEAR(MassOf("b"), 1, 0.01);
  EXPECT_NEAR(MassOf("c"), -0.5, 0.01);
}

TEST_F(BatchSign, UprightFringesThatWanderKeepTheirSideband)
{
  Write("a", 1, 100, -2);
  Write("b", 1, 100, 2);
  Succeed("hologram --batch in --outdir out --offaxis --output phase");
  EXPECT_NEAR(MassOf("a"), 1, 0.02);
  EXPECT_NEAR(MassOf("b"), 1, 0.02);
  Succeed("hologram --batch in --outdir out --sideband opposite --output unwrapped");
  EXPECT_NEAR(MassOf("a"), -1, 0.02);
  EXPECT_NEAR(MassOf("b"), -1, 0.02);

  Write("a", 0, 100, -2); // it leaves the sign open, but not the sideband
  EXPECT_THAT(Succeed(Unwrap), ::testing::Not(HasSubstr("negated")));
}
} // namespace
} // namespace itk::optics::test::dishes
