// SPDX-License-Identifier: Apache-2.0
#include "Support/Devices.h"
#include "Support/SlowOptics.h"
#include "itkRayTraceOpticsImageFilter.h"

#include <gmock/gmock.h>

namespace itk::optics::test
{
namespace
{
using Tracer = RayTraceOpticsImageFilter<Bands>;
using Rotation = CameraEnums::Rotation;
using ::testing::HasSubstr;

ITK_OPTICS_ON_EACH_DEVICE(RayTrace);

/** At a pitch in micrometres, for a scene that is irradiance already. */
Tracer::Pointer
Through(const RayTraceLens * lens, Bands * scene, double pitch, Backend backend)
{
  scene->SetSpacing(MakeVector(pitch * um, pitch * um, 1.0));
  auto filter = Tracer::New();
  filter->SetInput(scene);
  filter->SetBackend(backend);
  filter->SetLens(lens);
  filter->SetIrradianceFormula(CameraEnums::Irradiance::None);
  return filter;
}

/** Its field ends at the corners of a scene. */
RayTraceLens::Pointer
ComaticLens(int width, int height, double pitch, int side = 64)
{
  return MakeLens(Spaced(0, std::hypot(width, height) / 2 * pitch * um, 5), { 400, 550, 700 }, side, Coma);
}

/** Without blur: real = ideal (1 - ideal^2 / 10) (1 + (wavelength - 550 nm) / 10 um), and light = 1 - ideal^2 / 4. */
RayTraceLens::Pointer
BarrelLens()
{
  const Values heights = Spaced(0, 1, 11);
  const Values wavelengths{ 400 * nm, 700 * nm };
  Values       real;
  Values       light;
  for (const double height : heights)
  {
    for (const double colour : { 0.985, 1.015 })
    {
      real.push_back(height * (1 - height * height / 10) * colour);
      light.push_back(1 - height * height / 4);
    }
  }
  auto lens = MakeLens({}, {}, 1, Coma);
  lens->SetDistortion(heights, wavelengths, real);
  lens->SetRelativeIllumination(heights, wavelengths, light);
  return lens;
}

TEST_P(RayTrace, APointGridAgreesWithAlgorithmThree)
{
  // Odd and even sides, with a source on the axis and without; pixels finer than the PSF's samples, and far coarser.
  for (const auto & [width, height, pitch, side] :
       { std::tuple{ 171, 137, 1.5, 128 }, { 150, 121, 0.6, 65 }, { 90, 104, 5.3, 128 }, { 69, 60, 0.2, 24 } })
  {
    const auto lens = ComaticLens(width, height, pitch, side);
    const auto scene = DrawPoints(width, height, { 400, 480, 550, 610, 700 }, 17);
    const auto filter = Through(lens, scene, pitch, GetBackend());
    for (const Rotation rotation : { Rotation::Bilinear, Rotation::Nearest })
    {
      filter->SetRotation(rotation);
      const Values truth = SlowRayTrace(*scene, *lens, rotation);
      EXPECT_LT(RelativeError(Updated(filter), truth), 1e-3) << pitch << " um, " << rotation;
      RecordProperty(Text("error_", rotation, '_', width), DescribeError(Updated(filter), truth));
    }
  }
}

TEST_P(RayTrace, EveryPixelAgreesWithAlgorithmThreeAndEnergyIsKept)
{
  for (const auto & [width, height] : { std::pair{ 31, 109 }, { 34, 21 }, { 1, 1 }, { 2, 7 } })
  {
    // Its PSF on the axis is lopsided too.
    const auto lens =
      MakeLens({ 0, 0.01, 0.08 }, { 400, 700 }, 32, [](double x, double y, double field, double wavelength) {
        return Coma(x, y, 0.5 + field / 2, wavelength);
      });
    const auto scene = DrawNoise(width, height, { 450, 650 });
    const auto filter = Through(lens, scene, 1.3, GetBackend());
    filter->CropToSceneOff();
    for (const Rotation rotation : { Rotation::Bilinear, Rotation::Nearest })
    {
      filter->SetRotation(rotation);
      EXPECT_NEAR(Sum(PixelsOf(Updated(filter))) / Sum(PixelsOf(*scene)), 1, 1e-6);
      EXPECT_LT(RelativeError(Updated(filter), SlowRayTrace(*scene, *lens, rotation, filter->GetKernelSize() / 2)),
                2e-4)
        << width << ' ' << rotation;
    }
  }
}

TEST_P(RayTrace, SharpPsfsGetMoreAngles)
{
  const auto twoSpots = [](double x, double y, double, double) {
    return std::exp(-(x * x + y * y) / (0.5 * um * um)) +
           std::exp(-(std::pow(x - 6 * um, 2) + y * y) / (0.5 * um * um));
  };
  const auto scene = DrawPoints(140, 120, { 550 }, 19);
  const auto smooth = Through(ComaticLens(140, 120, 1), scene, 1, GetBackend());
  const auto lens = MakeLens({ 0, 0.1 }, { 550 }, 65, twoSpots);
  const auto sharp = Through(lens, scene, 1, GetBackend());
  smooth->Update();
  EXPECT_LT(RelativeError(Updated(sharp), SlowRayTrace(*scene, *lens, Rotation::Bilinear)), 1e-3);
  EXPECT_GT(sharp->GetNumberOfAngles(), 2 * smooth->GetNumberOfAngles());
}

TEST_P(RayTrace, TheComaTailPointsOutwardHoweverThePsfWasStored)
{
  using Direction = CameraEnums::FieldDirection;
  const auto scene = DrawPoints(121, 121, { 550 }, 40);
  for (const auto & [direction, right, down] : { std::tuple{ Direction::Right, 1, 0 },
                                                 { Direction::Down, 0, 1 },
                                                 { Direction::Left, -1, 0 },
                                                 { Direction::Up, 0, -1 } })
  {
    const auto stored =
      MakeLens({ 1 }, { 550 }, 48, [&, cosine = right, sine = down](double x, double y, double, double) {
        const double along = x * cosine + y * sine;
        const double across = y * cosine - x * sine;
        return std::exp(-(x * x + y * y) / (um * um)) +
               std::exp(-(std::pow(along - 3 * um, 2) + std::pow(across - um, 2)) / (um * um));
      });
    stored->SetPSF(0, 0, stored->GetPSF(0, 0), direction);
    const auto filter = Through(stored, scene, 1, GetBackend());
    filter->CropToSceneOff();
    filter->Update();
    const int margin = filter->GetKernelSize() / 2;
    for (int point = 0; point < 16; ++point)
    {
      // The centroid lies 1.5 pixels outward, and 0.5 clockwise.
      const auto [row, column] = std::div(point, 4);
      const Spot   spot = SpotAt(*filter->GetOutput(), 40 * column + margin, 40 * row + margin, 0, 12);
      const double angle = std::atan2(row - 1.5, column - 1.5);
      EXPECT_NEAR(spot.x - 40 * column - margin, 1.5 * std::cos(angle) - 0.5 * std::sin(angle), 0.01) << direction;
      EXPECT_NEAR(spot.y - 40 * row - margin, 1.5 * std::sin(angle) + 0.5 * std::cos(angle), 0.01) << direction;
    }
  }
}

TEST_P(RayTrace, DistortionMovesEachColourAndKeepsAPointsLight)
{
  const Values bands{ 400, 475, 700 };
  const auto   scene = DrawPoints(321, 241, bands, 40);
  const auto   filter = Through(BarrelLens(), scene, 5, GetBackend());
  for (int point = 0; point < 9 * 7 * 3; ++point)
  {
    const int    band = point / 63;
    const int    x = point % 9 * 40 - 160;
    const int    y = point / 9 % 7 * 40 - 120;
    const double squared = (x * x + y * y) / 40000.0;
    const double colour = 1 + (bands[band] - 550) / 1e4;
    const double ratio = (1 - squared / 10) * colour;
    if (std::abs(ratio * x) > 159 || std::abs(ratio * y) > 119)
    {
      continue;
    }
    const Spot spot =
      SpotAt(Updated(filter), static_cast<int>(160 + ratio * x), static_cast<int>(120 + ratio * y), band, 4);
    EXPECT_NEAR(spot.x, 160 + ratio * x, 0.1);
    EXPECT_NEAR(spot.y, 120 + ratio * y, 0.1);
    // Its image is smaller than the ideal one, and no brighter for that.
    EXPECT_NEAR(spot.light / 1e17 / (ratio * (1 - 0.3 * squared) * colour), 1 - squared / 4, 0.015) << x << ", " << y;
  }
}

TEST_P(RayTrace, AnEvenSceneShowsTheRelativeIlluminationAndNoSeams)
{
  const auto lens = BarrelLens();
  const auto blur = MakeLens(Spaced(0, 1, 4), { 550 }, 64, Coma);
  lens->SetPSFGrid(Spaced(0, 1, 4), { 550 * nm });
  for (unsigned int height = 0; height < 4; ++height)
  {
    lens->SetPSF(height, 0, blur->GetPSF(height, 0));
  }
  const auto filter = Through(lens, DrawBands(281, 211, { 550 }, [](int, int, int) { return 1; }), 5, GetBackend());
  EXPECT_EQ(Updated(filter).GetPixel({ 0, 0, 0 }), 0); // the scene shrinks
  filter->SetPadWith(CameraEnums::PadWith::Edge);
  const auto truth = DrawBands(281, 211, { 550 }, [](int x, int y, int) {
    const double real = std::hypot(x - 140, y - 105) * 5 * um;
    double       ideal = real;
    for (int i = 0; i < 30; ++i)
    {
      ideal = real / (1 - ideal * ideal / 10);
    }
    return 1 - ideal * ideal / 4;
  });
  // The tails carry a little light outward.
  EXPECT_THAT(PixelsOf(Updated(filter)), ::testing::Pointwise(::testing::DoubleNear(0.005), PixelsOf(*truth)));
}

TEST_P(RayTrace, HasBothFormulasAndTheLenssTransmittance)
{
  const auto lens = MakeLens({}, {}, 1, Coma);
  lens->SetMagnification(-0.1);
  lens->SetTransmittance({ 400 * nm, 600 * nm }, { 0.5, 1 });
  const auto filter = Through(lens, DrawBands(4, 3, { 500 }, [](int, int, int) { return 1; }), 1, GetBackend());
  filter->SetFieldOfView(20 * Degree);
  filter->SetIrradianceFormula(CameraEnums::Irradiance::Exact);
  EXPECT_NEAR(Updated(filter).GetPixel({ 3, 0, 0 }), 0.75 * Pi / 64, 1e-7);
  EXPECT_NEAR(Updated(filter).GetSpacing()[0], std::tan(10 * Degree), 1e-12);
  filter->SetIrradianceFormula(CameraEnums::Irradiance::Classic);
  EXPECT_NEAR(Updated(filter).GetPixel({ 3, 0, 0 }), 0.75 * Pi / (1 + 64 * 1.21), 1e-7);
  lens->SetWorkingFNumber(2);
  EXPECT_NEAR(Updated(filter).GetPixel({ 3, 0, 0 }), 0.75 * Pi / (1 + 16 * 1.21), 1e-7);
}

TEST_P(RayTrace, PsfsMayDifferInSizeAndSpacing)
{
  const auto gaussian = [](double x, double y, double, double) {
    return std::exp(-(std::pow(x - um, 2) + y * y) / (8 * um * um));
  };
  const auto lens = MakeLens({ 0, 0.05 }, { 550 }, 97, gaussian);
  const auto scene = DrawPoints(60, 50, { 550 }, 21);
  const auto filter = Through(lens, scene, 1, GetBackend());
  const auto truth = PixelsOf(Updated(filter));
  const auto psf = RayTraceLens::PSFImageType::New();
  psf->SetRegions(MakeSize(60, 70));
  psf->SetSpacing(MakeVector(0.4 * um, 0.3 * um));
  psf->Allocate();
  for (int at = 0; at < 60 * 70; ++at)
  {
    const auto [y, x] = std::div(at, 60);
    psf->GetBufferPointer()[at] = static_cast<float>(100 * gaussian((x - 30) * 0.4 * um, (y - 35) * 0.3 * um, 0, 0));
  }
  lens->SetPSF(1, 0, psf);
  EXPECT_LT(RelativeError(Updated(filter), truth), 3e-3);
}

TEST_P(RayTrace, StreamsBandsAndRepeatsItsBits)
{
  const auto scene = DrawNoise(150, 130, Spaced(400, 700, 30));
  const auto filter = Through(ComaticLens(150, 130, 3, 32), scene, 3, GetBackend());
  filter->SetWorkMemoryLimit(2'000'000);
  const Values streamed = PixelsOf(Updated(filter));
  if (GetParam() == std::string("TestDevice"))
  {
    EXPECT_LT(m_Device->peakBytes, 2'600'000); // with the lens; the scene and its image take 4.7 MB
  }
  filter->SetWorkMemoryLimit(0);
  filter->SetNumberOfWorkUnits(1);
  EXPECT_EQ(RelativeError(Updated(filter), streamed), 0);
  filter->SetBackend(Backend::CPU);
  EXPECT_LT(RelativeError(Updated(filter), streamed), 2e-5);
}

TEST(RayTraceErrors, NameTheLensAndTheCause)
{
  const auto lens = BarrelLens();
  lens->SetName("barrel");
  const auto filter = Through(nullptr, DrawNoise(40, 30, { 550, 750 }), 1, Backend::CPU);
  const auto error = [&] { return ErrorOf([&] { filter->Update(); }); };
  EXPECT_THAT(error(), HasSubstr("Lens is not set"));
  filter->SetLens(lens);
  EXPECT_THAT(error(),
              HasSubstr("750 nm is outside the distortion table of the lens barrel, which covers 400 to 700 nm"));
  filter->UseNearestWavelengthOn();
  filter->SetFieldOfView(50 * Degree);
  EXPECT_THAT(error(),
              ::testing::AllOf(HasSubstr("wider than the field of the lens barrel"), HasSubstr("43.6 degrees")));
  filter->SetFieldOfView(43.6 * Degree);
  EXPECT_EQ(error(), "");
  lens->SetPSFGrid({ 0, 1 }, { 550 * nm });
  EXPECT_THAT(error(), HasSubstr("the PSF at 0 mm and 550 nm is not set"));
  const auto dark = RayTraceLens::PSFImageType::New();
  dark->SetRegions(MakeSize(4, 4));
  dark->Allocate(true);
  EXPECT_THAT(ErrorOf([&] { lens->SetPSF(1, 0, dark); }), HasSubstr("the PSF at 1 mm and 550 nm is empty"));
  EXPECT_THAT(ErrorOf([&] { lens->SetPSF(2, 0, dark); }), HasSubstr("no PSF 2, 0"));
  lens->SetDistortion({ 0, 0.5, 1 }, { 550 * nm }, { 0, 0.5, 0.4 });
  EXPECT_THAT(error(), HasSubstr("the real heights at 550 nm must rise"));
  lens->SetDistortion({ 0, 1 }, { 550 * nm }, { 0 });
  EXPECT_THAT(error(), HasSubstr("1 values for 2 heights"));
}
} // namespace
} // namespace itk::optics::test
