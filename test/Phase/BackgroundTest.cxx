// SPDX-License-Identifier: Apache-2.0
#include "Support/Devices.h"
#include "Support/Phases.h"
#include "itkPhaseToThicknessImageFilter.h"
#include "itkPolynomialBackgroundRemovalImageFilter.h"
#include "itkReferenceBackgroundRemovalImageFilter.h"

#include <gmock/gmock.h>

namespace itk::optics::test
{
namespace
{
using ::testing::HasSubstr;
using Flattener = PolynomialBackgroundRemovalImageFilter<Phase>;

ITK_OPTICS_ON_EACH_DEVICE(Background);

constexpr Size<3> View{ { 200, 300, 1 } };

double
Bowl(int x, int y, int z)
{
  return 4 + 0.03 * x - 0.02 * y + 0.1 * z + 1e-4 * (x - 60) * (x - 60) - 2e-4 * x * y + 1e-3 * y * z;
}

/** Covers 46 % of the view, and touches its border. */
double
Cell(int x, int y, int)
{
  return 6 * std::sqrt(std::max(1 - std::pow((x - 110) / 90.0, 2) - std::pow((y - 170) / 98.0, 2), 0.0));
}

Flattener::Pointer
MakeFlattener(const Phase * input, unsigned int order, Backend backend)
{
  auto filter = Flattener::New();
  filter->SetInput(input);
  filter->SetOrder(order);
  filter->SetBackend(backend);
  return filter;
}

TEST_P(Background, APolynomialVanishesAtEveryShape)
{
  for (const Size<3> & size : { View, MakeSize(21, 18, 9), MakeSize(90, 1, 1), MakeSize(2, 1, 50), MakeSize(1, 1, 1) })
  {
    for (const unsigned int order : { 2, 6 })
    {
      const auto filter = MakeFlattener(Draw(size, Bowl), order, GetBackend());
      filter->Update();
      EXPECT_LT(GreatestDifference(*Draw(size, [](int, int, int) { return 0; }), *filter->GetOutput()), 1e-5) << size;
    }
  }
}

TEST_P(Background, IsFoundBesideALargeObject)
{
  for (const double noise : { 0.0, 0.1 })
  {
    for (const unsigned int order : { 2, 4 })
    {
      const auto truth = [&](int x, int y, int z) { return x == 7 ? NAN : Cell(x, y, z) + noise * NoiseAt(x, y, z); };
      const auto filter = MakeFlattener(
        Draw(View, [&](int x, int y, int z) { return truth(x, y, z) + Bowl(x, y, z); }), order, GetBackend());
      filter->Update();
      EXPECT_LT(GreatestDifference(*filter->GetOutput(), *Draw(View, truth)), 1e-4 + 0.3 * noise)
        << noise << ' ' << order;
      EXPECT_EQ(CountNan(*filter->GetOutput()), 300U);
    }
  }
}

TEST_P(Background, ALengthIsLevelledAndJudgedAsItsPhaseIs)
{
  const auto cells = [](int x, int y, int z) { return Cell(x, y, z) + 0.03 * NoiseAt(x, y, z); };
  const auto swell = [](int x, int y, int) { return 2 * std::sin(x / 11.0) * std::sin(y / 13.0); };
  for (const double scale : { 1.0, 85.0, 0.085, 8.5e-5 })
  {
    const auto filter = MakeFlattener(
      Draw(View, [&](int x, int y, int z) { return scale * (cells(x, y, z) + Bowl(x, y, z)); }), 2, GetBackend());
    filter->Update();
    EXPECT_LT(GreatestDifference(*filter->GetOutput(),
                                 *Draw(View, [&](int x, int y, int z) { return scale * cells(x, y, z); })),
              0.01 * scale)
      << scale;
    EXPECT_TRUE(filter->GetBackgroundFound()) << scale;
    filter->SetInput(Draw(View, [&](int x, int y, int z) { return scale * swell(x, y, z); }));
    filter->Update();
    EXPECT_FALSE(filter->GetBackgroundFound()) << scale;
  }
}

TEST_P(Background, IsFoundWhenObjectsLieOnTheBorder)
{
  for (const auto & centre : { std::pair{ 0, 150 }, { 200, 0 }, { 100, 300 } })
  {
    const auto truth = [&](int x, int y, int z) {
      const double radius = std::hypot(x - centre.first, y - centre.second) / 125;
      return 6 * std::max(1 - radius * radius, 0.0) + 0.03 * NoiseAt(x, y, z);
    };
    const auto filter =
      MakeFlattener(Draw(View, [&](int x, int y, int z) { return truth(x, y, z) + Bowl(x, y, z); }), 2, GetBackend());
    filter->Update();
    EXPECT_LT(GreatestDifference(*filter->GetOutput(), *Draw(View, truth)), 0.05) << centre.first;
  }
}

TEST_P(Background, IsFoundInASmallValidPart)
{
  const auto truth = [](int x, int y, int) {
    const double radius = std::hypot(x - 80, y - 120);
    return radius > 13 ? NAN : std::max(7 - radius, 0.0);
  };
  const auto filter =
    MakeFlattener(Draw(View, [&](int x, int y, int z) { return truth(x, y, z) + Bowl(x, y, z); }), 2, GetBackend());
  filter->Update();
  EXPECT_LT(GreatestDifference(*filter->GetOutput(), *Draw(View, truth)), 1e-3);
}

TEST_P(Background, IsWhereTheMaskSaysOrEverywhere)
{
  const auto filter = MakeFlattener(Draw(View, [](int x, int, int) { return x < 50 ? 1 : 5; }), 0, GetBackend());
  const auto firstPixel = [&] {
    filter->Update();
    return *filter->GetOutput()->GetBufferPointer();
  };
  EXPECT_NEAR(firstPixel(), -4, 1e-6);
  filter->FindBackgroundOff();
  EXPECT_NEAR(firstPixel(), -3, 1e-6);

  // One column cannot tell a slope along x, so none is taken off.
  filter->SetOrder(2);
  filter->SetMaskImage(Draw<PhaseMask>(View, [](int x, int, int) { return x == 20; }).GetPointer());
  EXPECT_NEAR(firstPixel(), 0, 1e-6);
  EXPECT_EQ(filter->GetNumberOfBackgroundPixels(), 300U);
  filter->SetMaskImage(Draw<PhaseMask>(View, [](int, int, int) { return 0; }).GetPointer());
  EXPECT_THAT(ErrorOf(firstPixel), HasSubstr("selects no valid pixel"));
}

TEST_P(Background, AReferenceComesOffFieldsAndPhases)
{
  const auto both = [](int x, int y, int z) { return Cell(x, y, z) + Bowl(x, y, z); };
  const auto remove = [&](const auto & input, const auto & background, bool wrap) {
    using Input = std::remove_reference_t<decltype(*input)>;
    const auto filter =
      ReferenceBackgroundRemovalImageFilter<Input, std::remove_reference_t<decltype(*background)>>::New();
    filter->SetInput(input);
    filter->SetBackgroundImage(background.GetPointer());
    filter->SetWrap(wrap);
    filter->SetBackend(GetBackend());
    filter->Update();
    return SmartPointer<Input>(filter->GetOutput());
  };
  const auto field = Draw<PhaseField>(View, [&](int x, int y, int z) { return std::polar(6.0, both(x, y, z)); });
  const auto empty =
    Draw<PhaseField>(View, [](int x, int y, int z) { return std::polar(x == 0 ? 0.0 : 3.0, Bowl(x, y, z)); });
  const auto expected = std::polar(1.f, static_cast<float>(Cell(100, 150, 0)));
  EXPECT_LT(std::abs(remove(field, empty, false)->GetPixel({ { 100, 150, 0 } }) - 2.f * expected), 1e-5);
  EXPECT_TRUE(std::isnan(remove(field, empty, false)->GetBufferPointer()->real()));
  EXPECT_LT(std::abs(remove(field, Draw(View, Bowl), false)->GetPixel({ { 100, 150, 0 } }) - 6.f * expected), 3e-5);
  EXPECT_LT(GreatestDifference(*Draw(View, Cell), *remove(Draw(View, both), Draw(View, Bowl), false)), 1e-5);

  const auto wrapped = remove(DrawWrapped(View, both), empty, true);
  EXPECT_EQ(CountNan(*wrapped), 300U);
  EXPECT_LT(GreatestDifference(*wrapped, *DrawWrapped(View, Cell)), 1e-5);
}

TEST_P(Background, PhaseBecomesPathAndThickness)
{
  const auto phase = Draw(MakeSize(2, 2, 1), [](int, int, int) { return 3 * Pi; });
  const auto path = PhaseToOpticalPathImageFilter<Phase>::New();
  path->SetInput(phase);
  path->SetBackend(GetBackend());
  EXPECT_THAT(ErrorOf([&] { path->Update(); }), HasSubstr("Wavelength is not set"));
  path->SetWavelength(600 * OpticsUnits::nm);
  path->Update();
  EXPECT_FLOAT_EQ(*path->GetOutput()->GetBufferPointer(), 900 * OpticsUnits::nm);

  const auto thickness = PhaseToThicknessImageFilter<Phase>::New();
  thickness->SetInput(phase);
  thickness->SetBackend(GetBackend());
  thickness->SetWavelength(600 * OpticsUnits::nm);
  thickness->SetSampleIndex(1.36);
  EXPECT_THAT(ErrorOf([&] { thickness->Update(); }), HasSubstr("MediumIndex is not set"));
  thickness->SetMediumIndex(1.36);
  EXPECT_THAT(ErrorOf([&] { thickness->Update(); }), HasSubstr("same refractive index"));
  thickness->SetMediumIndex(1.33);
  thickness->Update();
  EXPECT_FLOAT_EQ(*thickness->GetOutput()->GetBufferPointer(), 30 * OpticsUnits::um);
}
} // namespace
} // namespace itk::optics::test
