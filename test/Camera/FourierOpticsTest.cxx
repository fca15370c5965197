// SPDX-License-Identifier: Apache-2.0
#include "Support/Devices.h"
#include "Support/SlowOptics.h"
#include "itkDiffractionLimitedOpticsImageFilter.h"
#include "itkRadianceToIrradianceImageFilter.h"
#include "itkShiftInvariantOpticsImageFilter.h"

#include <gmock/gmock.h>

namespace itk::optics::test
{
namespace
{
using Irradiator = RadianceToIrradianceImageFilter<Bands>;
using Diffractor = DiffractionLimitedOpticsImageFilter<Bands>;
using Blurrer = ShiftInvariantOpticsImageFilter<Bands>;
using Irradiance = CameraEnums::Irradiance;
using PadWith = CameraEnums::PadWith;
using ::testing::HasSubstr;

ITK_OPTICS_ON_EACH_DEVICE(FourierOptics);

/** A filter that only blurs, at a pitch in micrometres, and wraps round. */
template <typename TFilter>
typename TFilter::Pointer
BlurAlone(Bands * scene, double pitch, Backend backend)
{
  scene->SetSpacing(MakeVector(pitch * um, pitch * um, 1.0));
  auto filter = TFilter::New();
  filter->SetInput(scene);
  filter->SetBackend(backend);
  filter->SetIrradianceFormula(Irradiance::None);
  filter->FallOffOff();
  filter->SetFNumber(4);
  filter->SetPadding(0);
  return filter;
}

OtfFormula
Airy(const Values & nanometres)
{
  return [=](double fx, double fy, int band) {
    const double u = std::min(std::hypot(fx, fy) * nanometres[band] * nm * 4, 1.0);
    return 2 / Pi * (std::acos(u) - u * std::sqrt(1 - u * u));
  };
}

/** The irradiance on the axis for a radiance of 1. */
double
AxialIrradiance(double focalLength, double fNumber, double distance, Irradiance formula, Backend backend)
{
  const auto filter = Irradiator::New();
  filter->SetInput(DrawBands(1, 1, { 550 }, [](int, int, int) { return 1; }));
  filter->SetBackend(backend);
  filter->SetFocalLength(focalLength);
  filter->SetFNumber(fNumber);
  filter->SetSceneDistance(distance);
  filter->SetIrradianceFormula(formula);
  return PixelsOf(Updated(filter))[0];
}

TEST_P(FourierOptics, IrradianceIsTheFluxThroughThePupil)
{
  const auto exact = [](double f, double n, double d) {
    return AxialIrradiance(f, n, d, Irradiance::Exact, GetBackend());
  };
  for (const auto & [f, n, d] :
       { std::array{ 4.0, 4.0, 1e5 }, { 4, 4, 1200 }, { 4, 1.4, 100 }, { 4, 4, 8 }, { 17, 2.43, 1200 } })
  {
    const double a = f / (2 * n);
    EXPECT_NEAR(exact(f, n, d) * std::pow(f / (d - f), 2) / (Pi * a * a / (a * a + d * d)), 1, 1e-7);
  }
  EXPECT_NEAR(exact(17, 17 / 7.0, 1200) / exact(17, 17 / 2.0, 1200), 12.25, 12.25e-4);
  EXPECT_NEAR(exact(4, 4, 8) / exact(4, 4, HUGE_VAL), 64.0 / 257, 1e-7);
  EXPECT_NEAR(exact(4, 0.2, HUGE_VAL), Pi, 1e-6);
  EXPECT_NEAR(AxialIrradiance(4, 4, 8, Irradiance::Classic, GetBackend()), Pi / 257, 1e-8);
  EXPECT_NEAR(AxialIrradiance(4, 4, HUGE_VAL, Irradiance::Classic, GetBackend()), Pi / 65, 1e-8);
}

TEST_P(FourierOptics, FallsOffByTheCosineToTheFourthAndCentresTheAxis)
{
  const auto filter = Irradiator::New();
  filter->SetInput(DrawBands(41, 30, { 450, 550 }, [](int, int, int) { return 1; }));
  filter->SetBackend(GetBackend());
  filter->SetIrradianceFormula(Irradiance::None);
  filter->SetFocalLength(10);
  filter->SetSceneDistance(50);
  filter->SetFieldOfView(70 * Degree);
  filter->SetTransmittance({ 1, 0.5 });
  const Bands & image = Updated(filter);
  EXPECT_NEAR(image.GetSpacing()[1], 2 * 12.5 * std::tan(35 * Degree) / 41, 1e-12);
  const auto corner = image.TransformIndexToPhysicalPoint<double>(MakeIndex(40, 0, 1));
  EXPECT_NEAR(corner[0], 20 * image.GetSpacing()[0], 1e-12);
  EXPECT_NEAR(corner[1], -14.5 * image.GetSpacing()[0], 1e-12);
  EXPECT_NEAR(image.GetPixel({ 40, 0, 1 }),
              0.5 * std::pow(std::cos(std::atan(std::hypot(corner[0], corner[1]) / 12.5)), 4),
              1e-6);
  EXPECT_THAT(OpticsSpectrum::GetWavelengths(image.GetMetaDataDictionary()),
              ::testing::Pointwise(::testing::DoubleEq(), { 450 * nm, 550 * nm }));
}

TEST_P(FourierOptics, DiffractionAgreesWithDoublePrecisionAtEveryKindOfSize)
{
  // Between them every radix of the GPU's own transform as first, middle and last stage, and sizes that it leaves.
  const Values bands{ 400, 550, 700 };
  for (const auto & [width, height] : { std::pair{ 120, 80 },
                                        { 64, 45 },
                                        { 81, 100 },
                                        { 512, 20 },
                                        { 18, 600 },
                                        { 750, 27 },
                                        { 36, 729 },
                                        { 256, 24 },
                                        { 32, 216 },
                                        { 125, 48 },
                                        { 1000, 25 },
                                        { 37, 41 },
                                        { 14, 97 },
                                        { 1, 9 },
                                        { 8, 1 },
                                        { 1, 1 } })
  {
    for (const auto & scene : { DrawNoise(width, height, bands), DrawPoints(width, height, bands, 17) })
    {
      const auto   filter = BlurAlone<Diffractor>(scene, 1.1, GetBackend());
      const Values truth = SlowConvolution(*scene, Airy(bands));
      EXPECT_LT(RelativeError(Updated(filter), truth), 1e-6) << width << " x " << height;
      RecordProperty(Text("error_", width, '_', height),
                     DescribeError(Updated(filter), truth)); // the points', which come last
    }
  }
}

TEST_P(FourierOptics, DiffractionHasItsCutOffAndItsFirstDarkRing)
{
  const double pitch = 0.11; // 40 pixels are a period at half the cut-off of 454.545 cycles/mm
  const auto   waves =
    DrawBands(240, 2, { 550, 550 }, [](int x, int, int band) { return 1 + std::cos(2 * Pi * x * (band + 1) / 40); });
  const auto filter = BlurAlone<Diffractor>(waves, pitch, GetBackend());
  EXPECT_NEAR(Updated(filter).GetPixel({ 0, 0, 0 }), 1.391002, 2e-6);
  EXPECT_NEAR(Updated(filter).GetPixel({ 0, 0, 1 }), 1, 2e-6);

  const auto    point = DrawBands(400, 400, { 550 }, [](int x, int y, int) { return x + y == 0; });
  const auto    airy = BlurAlone<Diffractor>(point, 0.2684, GetBackend());
  const float * row = Updated(airy).GetBufferPointer();
  EXPECT_EQ(std::min_element(row, row + 15) - row, 10); // 2.684 um
  EXPECT_LT(row[10], 1e-4 * row[0]);
}

TEST_P(FourierOptics, PadsInEveryWayAndKeepsEnergy)
{
  const Values bands{ 450, 650 };
  for (const int width : { 64, 59 })
  {
    const auto scene = DrawNoise(width, 43, bands);
    const auto filter = BlurAlone<Diffractor>(scene, 0.8, GetBackend());
    const int  left = (width + 4) / 8;
    filter->SetPadding(0.125);
    filter->CropToSceneOff();
    const Values pixels = PixelsOf(*scene);
    EXPECT_NEAR(Sum(PixelsOf(Updated(filter))) / Sum(pixels), 1, 1e-6);
    EXPECT_NEAR(filter->GetOutput()->GetOrigin()[0], -left * 0.8 * um, 1e-12);
    for (const PadWith padWith : { PadWith::Zero, PadWith::Mean, PadWith::Corner, PadWith::Edge })
    {
      const auto padded = DrawBands(width + 2 * left, 53, bands, [&](int x, int y, int band) {
        const auto       first = pixels.begin() + static_cast<std::ptrdiff_t>(band) * width * 43;
        const double     nearest = first[std::clamp(y - 5, 0, 42) * width + std::clamp(x - left, 0, width - 1)];
        const std::array outside{
          0.0, std::accumulate(first, first + std::ptrdiff_t{ 43 } * width, 0.0) / width / 43, *first, nearest
        };
        return x >= left && x < left + width && y >= 5 && y < 48 ? nearest
                                                                 : outside.at(static_cast<std::size_t>(padWith));
      });
      padded->SetSpacing(scene->GetSpacing());
      const Values truth = SlowConvolution(*padded, Airy(bands));
      filter->SetPadWith(padWith);
      filter->CropToSceneOff();
      EXPECT_LT(RelativeError(Updated(filter), truth), 1e-6) << padWith;
      filter->CropToSceneOn();
      const auto cropped = DrawBands(width, 43, bands, [&](int x, int y, int band) {
        return truth[(band * 53 + y + 5) * (width + 2 * left) + x + left];
      });
      EXPECT_LT(RelativeError(Updated(filter), PixelsOf(*cropped)), 1e-6) << padWith;
    }
  }
}

TEST_P(FourierOptics, DoesIrradianceAndFallOffOnTheWay)
{
  const auto scene = DrawNoise(63, 47, { 500, 600, 700 });
  const auto first = Irradiator::New();
  const auto whole = Diffractor::New();
  for (ThinLensImageFilterBase<Bands, Bands> * filter :
       std::initializer_list<ThinLensImageFilterBase<Bands, Bands> *>{ first, whole })
  {
    filter->SetInput(scene);
    filter->SetBackend(GetBackend());
    filter->SetFNumber(4);
    filter->SetFocalLength(0.1);
    filter->SetSceneDistance(2);
    filter->SetFieldOfView(60 * Degree);
  }
  const auto second = BlurAlone<Diffractor>(scene, 1, GetBackend());
  second->SetInput(first->GetDeviceOutput());
  for (const double padding : { -1.0, 0.1 })
  {
    for (const auto & filter : { whole, second })
    {
      filter->SetPadding(padding);
      filter->SetPadWith(PadWith::Mean);
    }
    EXPECT_LT(RelativeError(Updated(whole), PixelsOf(Updated(second))), 1e-6);
  }
}

TEST_P(FourierOptics, PadsByDefaultSoThatLittleLightWrapsRound)
{
  const auto scene = DrawBands(96, 64, { 700 }, [](int x, int, int) { return x < 48; });
  const auto filter = BlurAlone<Diffractor>(scene, 1.4, GetBackend());
  filter->SetPadding(8);
  const double far = Updated(filter).GetPixel({ 95, 32, 0 });
  filter->SetPadding(-1);
  EXPECT_NEAR(Updated(filter).GetPixel({ 95, 32, 0 }), far, 5e-4);
  filter->SetPadding(0.125);
  EXPECT_GT(Updated(filter).GetPixel({ 95, 32, 0 }), far + 2e-3);

  filter->SetInput(DrawNoise(256, 256, { 550 }));
  filter->UpdateOutputInformation();
  EXPECT_EQ(filter->GetPaddedSize(), MakeSize(320, 320));
}

TEST_P(FourierOptics, ASampledPsfAgreesWithItsExactTransform)
{
  const Values bands{ 400, 475, 700 };
  const auto   psf = DrawBands(14, 11, { 400, 700 }, [](int x, int y, int band) {
    return (band + 1) * Coma((x - 7) * 0.5 * um, (y - 5) * 0.4 * um, 0.5 + 0.5 * band, 500 * nm);
  });
  psf->SetSpacing(MakeVector(0.5 * um, 0.4 * um, 1.0));
  const std::array light{ SpotAt(*psf, 7, 5, 0, 7).light, SpotAt(*psf, 7, 5, 1, 7).light };
  const auto       exact = [&](double fx, double fy, int band) {
    const double         share = (bands[band] - 400) / 300;
    std::complex<double> sum;
    for (int at = 0; at < 14 * 11 && std::abs(fx) < 1000.001 && std::abs(fy) < 1250.001; ++at)
    {
      const auto [y, x] = std::div(at, 14);
      const double value =
        (1 - share) * psf->GetPixel({ x, y, 0 }) / light[0] + share * psf->GetPixel({ x, y, 1 }) / light[1];
      sum += value * std::polar(1.0, -2 * Pi * (fx * (x - 7) * 0.5 * um + fy * (y - 5) * 0.4 * um));
    }
    return sum;
  };
  // Pixels coarser than the PSF's samples, as fine, and finer.
  for (const auto & [width, pitch] : { std::pair{ 90, 3.1 }, { 77, 1.3 }, { 40, 0.5 }, { 48, 0.31 } })
  {
    const auto scene = DrawPoints(width, 60, bands, 23);
    const auto filter = BlurAlone<Blurrer>(scene, pitch, GetBackend());
    filter->SetPSF(psf);
    const Values truth = SlowConvolution(*scene, exact);
    EXPECT_LT(RelativeError(Updated(filter), truth), 2e-6) << pitch;
    RecordProperty(Text("error_", width), DescribeError(Updated(filter), truth));
  }
}

TEST_P(FourierOptics, APointBecomesThePsfAsItLooks)
{
  const auto psf = DrawNoise(7, 5, { 550 });
  psf->SetSpacing(MakeVector(2 * um, 2 * um, 1.0));
  psf->SetOrigin(MakePoint(-4 * um, -2 * um, 0.0));
  const auto filter = BlurAlone<Blurrer>(
    DrawBands(20, 16, { 450, 650 }, [](int x, int y, int) { return x == 10 && y == 6; }), 2, GetBackend());
  filter->SetPadding(-1);
  filter->SetPSF(psf);
  const auto truth = [&] {
    return PixelsOf(*DrawBands(20, 16, { 450, 650 }, [&](int x, int y, int) {
      return SpotAt(*psf, x - 8, y - 5, 0, 0).light / Sum(PixelsOf(*psf));
    }));
  };
  EXPECT_LT(RelativeError(Updated(filter), truth()), 2e-6);
  psf->SetPixel({ 0, 0, 0 }, 1e16);
  psf->Modified();
  EXPECT_LT(RelativeError(Updated(filter), truth()), 2e-6);
}

TEST_P(FourierOptics, GaussianAndPillboxHaveTheirClosedForms)
{
  const auto scene = DrawPoints(96, 75, { 500, 600 }, 31);
  const auto filter = BlurAlone<Blurrer>(scene, 1.5, GetBackend());
  filter->SetGaussian(1 * um, 2.5 * um);
  const auto gaussian = [](double fx, double fy, int) {
    return std::exp(-2 * Pi * Pi * (std::pow(fx * um, 2) + std::pow(fy * 2.5 * um, 2)));
  };
  EXPECT_LT(RelativeError(Updated(filter), SlowConvolution(*scene, gaussian)), 2e-6);
  filter->SetPillbox(9 * um);
  const auto disc = [](double fx, double fy, int) {
    const double x = Pi * 9 * um * std::hypot(fx, fy) + 1e-9;
    return 2 * std::cyl_bessel_j(1, x) / x;
  };
  EXPECT_LT(RelativeError(Updated(filter), SlowConvolution(*scene, disc)), 2e-6);

  EXPECT_THAT(PixelsOf(Updated(filter)), ::testing::Contains(::testing::Lt(0)));
  filter->ClipNegativesOn();
  EXPECT_THAT(PixelsOf(Updated(filter)), ::testing::Each(::testing::Ge(0)));
}

TEST_P(FourierOptics, AnOtfIsBlendedInWavelengthAndIsZeroOutside)
{
  const auto otf = Blurrer::OTFImageType::New();
  otf->SetRegions(MakeSize(5, 5, 2));
  otf->SetSpacing(MakeVector(250.0, 250.0, 1.0));
  otf->Allocate();
  std::fill_n(std::fill_n(otf->GetBufferPointer(), 25, 0.5f), 25, 1.f);
  OpticsSpectrum::SetWavelengths(otf->GetMetaDataDictionary(), { 500 * nm, 700 * nm });
  const auto scene = DrawNoise(10, 8, { 600, 700 });
  const auto filter = BlurAlone<Blurrer>(scene, 1, GetBackend());
  filter->SetOTF(otf);
  filter->SetPadding(0.125);
  filter->CropToSceneOff();
  const auto padded = DrawBands(12, 10, { 600, 700 }, [&](int x, int y, int band) {
    return SpotAt(*scene, x - 1, y - 1, band, 0).light * (band == 0 ? 0.75 : 1);
  });
  EXPECT_LT(RelativeError(Updated(filter), PixelsOf(*padded)), 1e-6);

  const auto fine = DrawNoise(30, 20, { 700 });
  fine->SetSpacing(MakeVector(0.37 * um, 0.37 * um, 1.0));
  filter->SetInput(fine);
  filter->SetPadding(0);
  const auto square = [](double fx, double fy, int) { return std::max(std::abs(fx), std::abs(fy)) < 500 ? 1 : 0; };
  EXPECT_LT(RelativeError(Updated(filter), SlowConvolution(*fine, square)), 1e-6);
}

TEST_P(FourierOptics, StreamsBandsOfAnyPixelTypeWithinTheLimit)
{
  const auto counts = Image<unsigned short, 3>::New();
  const auto scene = DrawBands(
    100, 90, Spaced(400, 700, 41), [](int x, int y, int band) { return (x * 37 + y * y + band * 911) % 4000; });
  const auto whole = BlurAlone<Blurrer>(scene, 1, Backend::CPU);
  counts->CopyInformation(scene);
  counts->SetRegions(scene->GetBufferedRegion());
  counts->Allocate();
  std::copy_n(scene->GetBufferPointer(), 100 * 90 * 41, counts->GetBufferPointer());
  const auto psf = DrawNoise(4, 4, { 400, 500, 700 });
  psf->SetSpacing(MakeVector(um, um, 1.0));
  whole->SetPSF(psf);

  const auto filter = ShiftInvariantOpticsImageFilter<Image<unsigned short, 3>>::New();
  filter->SetInput(counts);
  filter->SetBackend(GetBackend());
  filter->SetWavelengths(OpticsSpectrum::GetWavelengths(scene->GetMetaDataDictionary()));
  filter->SetIrradianceFormula(Irradiance::None);
  filter->FallOffOff();
  filter->SetPadding(0);
  filter->SetPSF(psf);
  filter->SetWorkMemoryLimit(700'000);
  filter->SetNumberOfWorkUnits(2);
  EXPECT_LT(RelativeError(Updated(filter), PixelsOf(Updated(whole))), 1e-6);
  EXPECT_EQ(OpticsSpectrum::GetWavelengths(filter->GetOutput()->GetMetaDataDictionary()).size(), 41);
  if (GetParam() == std::string("TestDevice"))
  {
    EXPECT_THAT(m_Device->peakBytes.load(), ::testing::AllOf(::testing::Gt(300'000), ::testing::Le(700'000)));
  }
}

using CameraPipeline = WithTestDevice;

TEST_F(CameraPipeline, ANewFrameAllocatesNothingAndMovesOnlyItself)
{
  const auto scene = DrawNoise(40, 30, { 500, 600 });
  const auto filter = BlurAlone<Diffractor>(scene, 1, Backend::CUDA);
  filter->Update();
  const std::array<int, 3> before{ m_Device->allocations, m_Device->uploads, m_Device->downloads };
  scene->Modified();
  filter->Update();
  EXPECT_EQ(m_Device->allocations, before[0]);
  EXPECT_EQ(m_Device->uploads, before[1] + 1);
  EXPECT_EQ(m_Device->downloads, before[2] + 1);
}

TEST(FourierOpticsErrors, NameTheirCause)
{
  const auto scene = DrawNoise(8, 8, { 500, 800 });
  const auto filter = Blurrer::New();
  const auto error = [&] { return ErrorOf([&] { filter->Update(); }); };
  filter->SetInput(scene);
  EXPECT_THAT(error(), HasSubstr("FocalLength is not set"));
  filter->SetFocalLength(4);
  filter->SetSceneDistance(1.2);
  EXPECT_THAT(error(), HasSubstr("1.2 mm, is not beyond the focal length"));
  filter->SetSceneDistance(1200);
  EXPECT_THAT(error(), HasSubstr("FNumber is not set"));
  filter->SetFNumber(4);
  filter->SetFieldOfView(10);
  EXPECT_THAT(error(), HasSubstr("FieldOfView, in radians, is 10"));
  filter->SetFieldOfView(0.1);
  EXPECT_THAT(error(), HasSubstr("the blur is not set"));
  const auto psf = DrawBands(3, 3, { 400, 700 }, [](int, int, int band) { return 1 - band; });
  psf->SetSpacing(MakeVector(um, um, 1.0));
  filter->SetPSF(psf);
  EXPECT_THAT(error(), HasSubstr("800 nm is outside the table of the PSF, which covers 400 to 700 nm"));
  filter->UseNearestWavelengthOn();
  EXPECT_THAT(error(), HasSubstr("slice 2 of the PSF is empty"));
  filter->SetWavelengths({ 500, 600 });
  EXPECT_THAT(error(), HasSubstr("between 10 nm and 1 mm"));
  filter->SetWavelengths({ 500 * nm });
  EXPECT_THAT(error(), HasSubstr("2 bands, but there are 1 wavelengths"));
  filter->SetWavelengths({});
  scene->SetMetaDataDictionary({});
  EXPECT_THAT(error(), HasSubstr("Wavelengths are not set"));
}

using FourierOpticsOnGpu = WithGpu;

TEST_F(FourierOpticsOnGpu, LongLinesAgreeWithTheCpu)
{
  for (const auto & [width, height] : { std::pair{ 2048, 2048 },
                                        { 6480, 4320 },
                                        { 30, 12000 },
                                        { 25600, 32 },
                                        { 40, 24576 },
                                        { 32768, 18 },
                                        { 1009, 2003 } })
  {
    const auto scene = DrawNoise(width, height, { 450, 650 });
    const auto onCpu = BlurAlone<Diffractor>(scene, 1.4, Backend::CPU);
    const auto onGpu = BlurAlone<Diffractor>(scene, 1.4, Backend::CUDA);
    EXPECT_LT(RelativeError(Updated(onGpu), PixelsOf(Updated(onCpu))), 1e-6) << width << " x " << height;
  }
}
} // namespace
} // namespace itk::optics::test
