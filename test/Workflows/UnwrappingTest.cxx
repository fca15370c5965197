// SPDX-License-Identifier: Apache-2.0
// What the workflow adds to the plain filter: cliffs, thick slices, series, and masks that lie in space.
#include "Core/detail/SeriesInput.h"
#include "Support/Devices.h"
#include "Support/Phases.h"
#include "itkMinimumLpNormPhaseUnwrappingImageFilter.h"
#include "itkUnwrapWorkflow.h"

#include <gmock/gmock.h>

namespace itk::optics::test::terrain
{
namespace
{
using ::testing::HasSubstr;

UnwrapWorkflow::Pointer
WorkflowOf(const DataObject * wrapped, Backend backend)
{
  auto workflow = UnwrapWorkflow::New();
  workflow->SetInput(wrapped);
  workflow->SetBackend(backend);
  return workflow;
}

Phase::Pointer
ByPlainFilter(const Phase * wrapped, Backend backend)
{
  const auto filter = MinimumLpNormPhaseUnwrappingImageFilter<Phase>::New();
  filter->SetInput(wrapped);
  filter->SetBackend(backend);
  filter->Update();
  return filter->GetOutput();
}

ITK_OPTICS_ON_EACH_DEVICE(UnwrappingWorkflow);

TEST_P(UnwrappingWorkflow, FollowsCliffsRoundToTheirPasses)
{
  for (const auto size : { MakeSize(160, 260, 1), MakeSize(160, 130, 3) })
  {
    const auto truth = [](int x, int y, int) {
      const auto scarp = [&](double row, int along) {
        return (1 + std::tanh((y - row - 8 * std::sin(x / 25.0)) /
                              (0.5 + 30 * std::pow(std::clamp((along - 115) / 45.0, 0.0, 1.0), 2)))) /
               2;
      };
      return 4 * std::sin(x / 30.0 + y / 40.0) + 13 * scarp(65, x) - 11 * scarp(190, 159 - x);
    };
    const auto wrapped = DrawWrapped(size, [&](int x, int y, int z) {
      return truth(x, y, z) + (std::abs(truth(x, y + 1, z) - truth(x, y - 1, z)) > 4 ? 0.9 : 0.1) * NoiseAt(x, y, z);
    });
    const auto workflow = WorkflowOf(wrapped, GetBackend());
    workflow->Update();
    EXPECT_GT(ShareOnWrongCycle(*ByPlainFilter(wrapped, GetBackend()), *Draw(size, truth)), 0.1);
    EXPECT_LT(ShareOnWrongCycle(*workflow->GetOutput(), *Draw(size, truth)), 0.01);
    EXPECT_LT(Incongruence(*workflow->GetOutput(), *wrapped), 1e-4);
  }
}

TEST_P(UnwrappingWorkflow, InNoiseItIsNoWorseThanThePlainFilter)
{
  for (const auto size : { MakeSize(150, 120, 1), MakeSize(40, 36, 20) })
  {
    for (const double noise : { 0.7, 0.9, 1.1 })
    {
      const auto noisy = [&](int x, int y, int z) { return Hills(x, y, z) / 2 + noise * NoiseAt(x, y, z); };
      const auto wrapped = DrawWrapped(size, noisy);
      const auto truth = Draw(size, [](int x, int y, int z) { return Hills(x, y, z) / 2; });
      const auto workflow = WorkflowOf(wrapped, GetBackend());
      workflow->Update();
      EXPECT_LE(ShareOnWrongCycle(*workflow->GetOutput(), *truth),
                ShareOnWrongCycle(*ByPlainFilter(wrapped, GetBackend()), *truth))
        << size << noise;
      EXPECT_LT(Incongruence(*workflow->GetOutput(), *wrapped), 1e-4);
      EXPECT_GT(workflow->GetFindings().GetNumber("residues"), 10);
      EXPECT_TRUE(noise > 1 || workflow->GetFindings().GetNumber("solver_iterations") == 0) << size << noise;
    }
  }
}

TEST_P(UnwrappingWorkflow, ABeadWithASteepRimKeepsItsLevelAmidNoise)
{
  for (const double radius : { 6.0, 8.0, 10.0, 20.0 })
  {
    for (const double noise : { 0.0, 0.8 })
    {
      const auto bead = [&](int x, int y, int) {
        return std::sqrt(std::max(1 - (std::pow(x - 40.3, 2) + std::pow(y - 80.6, 2)) / (radius * radius), 0.0)) *
               std::sqrt(9 * radius);
      };
      const auto size = MakeSize(300, 160, 1);
      const auto workflow = WorkflowOf(
        DrawWrapped(size, [&](int x, int y, int z) { return bead(x, y, z) + (x > 90 ? noise : 0) * NoiseAt(x, y, z); }),
        GetBackend());
      workflow->Update();
      EXPECT_NEAR(workflow->GetOutput()->GetPixel({ 40, 80, 0 }), bead(40, 80, 0), 1e-4) << radius << ' ' << noise;
    }
  }
}

TEST_P(UnwrappingWorkflow, APhaseWithoutResiduesIsTheSameWithAndWithoutAMask)
{
  for (const auto size : { MakeSize(1100, 7, 1), MakeSize(9, 1030, 1), MakeSize(6, 5, 1050), MakeSize(64, 1, 1) })
  {
    // The skew puts the median far from the mean.
    for (const double skew : { 0.0, 2.5, -2.5 })
    {
      const auto wrapped =
        DrawWrapped(size, [&](int x, int y, int z) { return 0.3 * x - 0.2 * y + skew * std::max(x + y + z - 800, 0); });
      const auto workflow = WorkflowOf(wrapped, GetBackend());
      workflow->Update();
      const auto whole = ValuesOf(*workflow->GetOutput());
      workflow->SetMask(Draw<PhaseMask>(size, [](int, int, int) { return 1; }));
      workflow->Update();
      EXPECT_EQ(whole, ValuesOf(*workflow->GetOutput())) << size << skew;
    }
  }
}

TEST_P(UnwrappingWorkflow, TrustsStepsBetweenThickSlicesLess)
{
  // A bump that is gentle within a slice, and steps by more than pi from one to the next.
  const auto size = MakeSize(64, 64, 10);
  const auto truth = [](int x, int y, int z) {
    return 8.5 * std::exp(-(std::pow(x - 32, 2) + std::pow(y - 32, 2)) / 150 - std::pow(z - 5, 2) / 1.5);
  };
  const auto wrapped = DrawWrapped(size, truth);
  wrapped->SetSpacing(MakeVector(1.5, 1.5, 6.0));
  const auto workflow = WorkflowOf(wrapped, GetBackend());
  workflow->Update();
  EXPECT_GT(ShareOnWrongCycle(*ByPlainFilter(wrapped, GetBackend()), *Draw(size, truth)), 0.002);
  EXPECT_EQ(ShareOnWrongCycle(*workflow->GetOutput(), *Draw(size, truth)), 0);
}

TEST_P(UnwrappingWorkflow, EchoesFollowOnThroughNoiseAndAFrameOfNoise)
{
  // The tissue is a fifth of the image, and rises by 2 rad from echo to echo.
  const auto size = MakeSize(80, 80, 8);
  const auto isTissue = [](int x, int y, int) { return std::hypot(x - 30, y - 40) < 20; };
  const auto truth = [](int x, int y, int echo) { return 0.02 * (x - 30 + y - 40) * (echo + 1) + 1.2 * echo; };
  const auto wrapped = DrawWrapped(size, [&](int x, int y, int echo) {
    return truth(x, y, echo) + (isTissue(x, y, 0) && echo != 4 ? 0.05 : 50) * NoiseAt(x, y, echo);
  });
  const auto workflow = WorkflowOf(wrapped, GetBackend());
  workflow->SlicesAreFramesOn();
  workflow->Update();
  const Phase & result = *workflow->GetOutput();
  for (const int echo : { 1, 2, 3, 5, 6, 7 })
  {
    EXPECT_NEAR(result.GetPixel({ 30, 40, echo }) - result.GetPixel({ 30, 40, 0 }), 1.2 * echo, 0.3) << echo;
  }
  EXPECT_THAT(workflow->GetWarnings(), ::testing::IsEmpty()) << "noise that never rests is no failure to converge";

  const auto last = WorkflowOf(wrapped, GetBackend());
  last->SlicesAreFramesOn();
  last->UpdateOutputInformation();
  last->GetOutput()->SetRequestedRegion({ MakeIndex(0, 0, 7), MakeSize(80, 80, 1) });
  last->Update();
  EXPECT_EQ(last->GetOutput()->GetPixel({ 30, 40, 7 }), result.GetPixel({ 30, 40, 7 }));
}

TEST_P(UnwrappingWorkflow, IslandsAreTiedThroughASmoothGapAndNamedAcrossAnyOther)
{
  const auto size = MakeSize(64, 32, 8);
  const auto isLeg = [](int x, int, int) { return std::abs(x - 16) < 12 || std::abs(x - 47) < 12; };
  const auto unwrapping = [&](const Formula & gap) {
    auto workflow = WorkflowOf(Draw(size,
                                    [&](int x, int y, int z) {
                                      return isLeg(x, y, z) ? std::remainder(0.15 * (x - 16), 2 * Pi) : gap(x, y, z);
                                    }),
                               GetBackend());
    workflow->SetMask(Draw<PhaseMask>(size, isLeg));
    workflow->Update();
    return workflow;
  };
  const auto smooth = unwrapping([](int x, int, int) { return std::remainder(0.15 * (x - 16), 2 * Pi); });
  EXPECT_NEAR(smooth->GetOutput()->GetPixel({ 47, 9, 4 }), 4.65, 1e-4);
  EXPECT_THAT(smooth->GetWarnings(), ::testing::IsEmpty());
  for (const Formula & gap :
       { Formula([](int x, int y, int z) { return std::remainder(9 * NoiseAt(x, y, z), 2 * Pi); }),
         Formula([](int x, int y, int z) { return 1e6 * NoiseAt(x, y, z); }),
         Formula([](int, int, int) { return -9999; }),
         Formula([](int, int, int) { return NAN; }) })
  {
    const auto apart = unwrapping(gap);
    EXPECT_NEAR(apart->GetOutput()->GetPixel({ 47, 9, 4 }), 4.65 - 2 * Pi, 1e-4);
    EXPECT_THAT(apart->GetWarnings(), ::testing::ElementsAre(HasSubstr("separate parts")));
  }
}

TEST_P(UnwrappingWorkflow, MatchesAMaskInSpace)
{
  const auto size = MakeSize(24, 16, 10);
  const auto isInside = [](int x, int y, int z) { return x > 6 && y < 11 && z > 2; };
  const auto wrapped = DrawWrapped(size, Hills);
  wrapped->SetSpacing(MakeVector(2.0, 3.0, 4.0));
  wrapped->SetOrigin(MakePoint(-20.0, 5.0, 7.0));
  const auto workflow = WorkflowOf(wrapped, GetBackend());
  const auto expectMatch = [&](const PhaseMask * mask) {
    workflow->SetMask(mask);
    workflow->Update();
    const auto kept =
      Draw(size, [&](int x, int y, int z) { return !std::isnan(workflow->GetOutput()->GetPixel({ x, y, z })); });
    EXPECT_EQ(ValuesOf(*kept), ValuesOf(*Draw(size, isInside)));
  };
  expectMatch(Draw<PhaseMask>(size, isInside)); // it says nothing of space

  // Stored along z, then backwards along x, then along y.
  const auto turned =
    Draw<PhaseMask>(MakeSize(10, 24, 16), [&](int z, int x, int y) { return isInside(23 - x, y, z); });
  turned->SetSpacing(MakeVector(4.0, 2.0, 3.0));
  turned->SetOrigin(MakePoint(26.0, 5.0, 7.0));
  turned->SetDirection(
    PhaseMask::DirectionType(vnl_matrix<double>(std::array<double, 9>{ 0, -1, 0, 0, 0, 1, 1, 0, 0 }.data(), 3, 3)));
  expectMatch(turned);

  // A pitch that the user gives moves neither a mask that was drawn on the input, nor one that was drawn on a result.
  workflow->SetPixelPitch(MakeVector(0.5, 0.5));
  expectMatch(turned);
  const auto drawn = Draw<PhaseMask>(size, isInside);
  drawn->CopyInformation(wrapped);
  expectMatch(drawn);
  const auto cropped = Draw<PhaseMask>(MakeSize(24, 11, 10), isInside);
  cropped->SetSpacing(wrapped->GetSpacing());
  cropped->SetOrigin(wrapped->GetOrigin());
  expectMatch(cropped);
  drawn->SetSpacing(MakeVector(0.5, 0.5, 4.0));
  expectMatch(drawn);

  turned->SetOrigin(MakePoint(500.0, 5.0, 7.0));
  workflow->SetMask(turned);
  EXPECT_THAT(ErrorOf([&] { workflow->Update(); }), HasSubstr("lie in different places"));
}

TEST_P(UnwrappingWorkflow, WholeDegreesHaveAPeriodOf360AndTurnsAreNotTakenForRadians)
{
  const auto size = MakeSize(200, 4, 1);
  const auto degrees =
    WorkflowOf(Draw<Image<short, 3>>(size, [](int x, int, int) { return std::remainder(20 * x, 360); }), GetBackend());
  degrees->SetInputRange(-180, 180);
  degrees->Update();
  EXPECT_NEAR(
    degrees->GetOutput()->GetPixel({ 199, 0, 0 }) - degrees->GetOutput()->GetPixel({ 0, 0, 0 }), 199 * Pi / 9, 1e-4);

  const auto turns =
    WorkflowOf(Draw(size, [](int x, int, int) { return std::remainder(0.0371 * x, 1); }), GetBackend());
  EXPECT_THAT(ErrorOf([&] { turns->Update(); }), HasSubstr("as turns or multiples of pi do"));
}
} // namespace
} // namespace itk::optics::test::terrain
