// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/Zernike.h"
#include "Support/Devices.h"
#include "Support/SlowOptics.h"
#include "itkWavefrontOpticsImageFilter.h"

#include <gmock/gmock.h>

#include <random>

namespace itk::optics::test
{
namespace
{
using Aberrator = WavefrontOpticsImageFilter<Bands>;
using ::testing::HasSubstr;

class WavefrontOptics : public OnEachDevice
{
protected:
  static constexpr double FNumber = 4;

  /** It only blurs, and wraps round. The pitch is in micrometres. */
  static Aberrator::Pointer
  Through(Bands * scene, double pitch)
  {
    scene->SetSpacing(MakeVector(pitch * um, pitch * um, 1.0));
    auto filter = Aberrator::New();
    filter->SetInput(scene);
    filter->SetBackend(GetBackend());
    filter->SetIrradianceFormula(CameraEnums::Irradiance::None);
    filter->FallOffOff();
    filter->SetFNumber(FNumber);
    filter->SetPadding(0);
    return filter;
  }

  static Bands::Pointer
  Point(int width, int height, const Values & nanometres)
  {
    return DrawBands(width, height, nanometres, [](int x, int y, int) { return x == 0 && y == 0; });
  }

  /** The greatest error of the OTF that has made an image of Point, at every `stride`th frequency. `otf` takes the
   * shear along x and y in radii of the pupil. */
  static double
  ErrorOfOtf(const Bands & image, const Values & nanometres, const OtfFormula & otf, int stride = 1)
  {
    const auto   size = image.GetBufferedRegion().GetSize();
    const auto   width = static_cast<int>(size[0]);
    const auto   height = static_cast<int>(size[1]);
    const Values pixels = PixelsOf(image);
    double       worst = 0;
    for (int at = 0; at < static_cast<int>(nanometres.size()) * (width / 2) * (height - 1); at += stride)
    {
      const int            kx = at % (width / 2);
      const int            ky = at / (width / 2) % (height - 1) - (height - 1) / 2;
      const int            band = at / (width / 2) / (height - 1);
      std::complex<double> sum;
      for (int i = 0; i < width * height; ++i)
      {
        const int row = i / width;
        sum += pixels[band * width * height + i] *
               std::polar(1.0, -2 * Pi * (1.0 * kx * (i % width) / width + 1.0 * ky * row / height));
      }
      const double scale = 2 * nanometres[band] * nm * FNumber / image.GetSpacing()[0];
      worst = std::max(worst, std::abs(sum - otf(scale * kx / width, scale * ky / height, band)));
    }
    return worst;
  }

  static double
  WavesOf(double defocus, double nanometres)
  {
    return -defocus / (8 * FNumber * FNumber) / (nanometres * nm);
  }
};

INSTANTIATE_TEST_SUITE_P(, WavefrontOptics, ::testing::Values("CPU", "TestDevice", "GPU"), [](const auto & device) {
  return std::string(device.param);
});

TEST_P(WavefrontOptics, DefocusIsHopkinssIntegral)
{
  const Values bands{ 400, 700 };
  // The second size has no fast transform.
  for (const auto & [defocus, pitch, width, height] :
       { std::tuple{ 5.0, 0.8, 32, 24 }, { -60.0, 1.2, 29, 22 }, { 300.0, 2.0, 32, 24 }, { 8000.0, 50.0, 32, 24 } })
  {
    const auto filter = Through(Point(width, height, bands), pitch);
    filter->SetDefocus(defocus * um);
    const auto hopkins = [&, length = defocus * um](double x, double y, int band) {
      return DefocusedOtf(WavesOf(length, bands[band]), std::hypot(x, y));
    };
    EXPECT_LT(ErrorOfOtf(Updated(filter), bands, hopkins), 3e-4) << defocus;
  }
}

TEST_P(WavefrontOptics, ASquareIrisHasTheProductOfTwoSlits)
{
  const Values bands{ 550 };
  for (const auto & [defocus, degrees, pitch] :
       { std::array{ 0.0, 45.0, 1.0 }, { 0.01, 0, 1 }, { 60, 45, 1 }, { -200, 17, 1.3 }, { 3000, 0, 30 } })
  {
    const auto filter = Through(Point(40, 36, bands), pitch);
    filter->SetBlades(4);
    filter->SetBladeAngle(degrees * Degree);
    filter->SetDefocus(defocus * um);
    const auto slit = [waves = WavesOf(defocus * um, 550)](double shear) {
      const double open = std::max(std::sqrt(2.0) - std::abs(shear), 0.0);
      const double x = 2 * Pi * waves * shear * open;
      return open / std::sqrt(2.0) * (x == 0 ? 1 : std::sin(x) / x);
    };
    const auto square = [&, turn = std::polar(1.0, (45 - degrees) * Degree)](double x, double y, int) {
      const std::complex<double> shear = std::complex(x, y) * turn;
      return slit(shear.real()) * slit(shear.imag());
    };
    EXPECT_LT(ErrorOfOtf(Updated(filter), bands, square), 6e-4) << defocus;
  }
}

TEST_P(WavefrontOptics, AnAnnulusHasTheOverlapsOfItsDiscs)
{
  const auto shared = [](double a, double b, double distance) {
    if (distance <= std::abs(a - b) || distance >= a + b)
    {
      return distance >= a + b ? 0 : Pi * std::pow(std::min(a, b), 2);
    }
    const auto segment = [&](double own, double other) {
      const double angle = std::acos((distance * distance + own * own - other * other) / (2 * distance * own));
      return own * own * (angle - std::sin(2 * angle) / 2);
    };
    return segment(a, b) + segment(b, a);
  };
  for (const double ratio : { 0.1, 0.4, 0.9 })
  {
    const auto filter = Through(Point(48, 40, { 550 }), 1);
    filter->SetObstruction(ratio);
    const auto annulus = [&](double x, double y, int) {
      const double shear = std::hypot(x, y);
      return (shared(1, 1, shear) - 2 * shared(1, ratio, shear) + shared(ratio, ratio, shear)) /
             (Pi * (1 - ratio * ratio));
    };
    EXPECT_LT(ErrorOfOtf(Updated(filter), { 550 }, annulus), 5e-4) << ratio;
  }
}

bool
IsInIris(const std::complex<double> & place, unsigned int blades, double angle)
{
  if (blades == 0)
  {
    return std::abs(place) < 1;
  }
  const double fromMiddle = std::remainder(std::arg(place) - Pi / 2 - angle - Pi / blades, 2 * Pi / blades);
  return std::abs(place) * std::cos(fromMiddle) < std::cos(Pi / blades);
}

TEST_P(WavefrontOptics, RandomPupilsHaveTheAutocorrelationOfTheirSamples)
{
  // Half of the finest shear is a whole number of these samples.
  constexpr int    samples = 600;
  constexpr int    side = 20;
  constexpr double pitch = 0.55 * FNumber * samples / 36 / side;
  for (int seed = 0; seed < 8; ++seed)
  {
    // The last two are transformed, and the others integrated.
    std::minstd_rand                 random(seed + 1);
    std::normal_distribution<double> normal(0, (seed == 6 ? 0.1 : 0.012) * um);
    Values                           noll(std::array{ 6, 11, 15, 28, 6, 11, 15, 66 }[seed]);
    std::generate(noll.begin(), noll.end(), [&] { return normal(random); });
    const unsigned int blades = std::array{ 3, 0, 5, 0, 7, 6, 0, 0 }[seed];
    const double       ratio = seed % 3 == 1 ? 0.3 : 0;
    const auto         filter = Through(Point(side, side, { 550 }), pitch);
    filter->SetZernikeNoll(noll);
    filter->SetBlades(blades);
    filter->SetBladeAngle(0.3);
    filter->SetObstruction(ratio);
    filter->SetDefocus(10 * um);

    std::vector<std::complex<float>> pupil(std::size_t{ samples } * samples);
    double                           area = 0;
    for (int at = 0; at < samples * samples; ++at)
    {
      const auto place =
        (std::complex<double>(at % samples, std::div(at, samples).quot) + std::complex(0.5, 0.5)) * (2.0 / samples) -
        std::complex(1.0, 1.0);
      if (std::abs(place) >= ratio && IsInIris(place, blades, 0.3))
      {
        double waves = WavesOf(10 * um, 550) * std::norm(place);
        for (std::size_t term = 0; term < noll.size(); ++term)
        {
          waves += noll[term] / (550 * nm) * Zernike::Noll(static_cast<int>(term) + 1)(place.real(), place.imag());
        }
        pupil[at] = std::polar(1.0, 2 * Pi * waves);
        ++area;
      }
    }
    const auto autocorrelation = [&](double x, double y, int) {
      const auto           dx = static_cast<int>(std::lround(x * samples / 2));
      const auto           dy = static_cast<int>(std::lround(y * samples / 2));
      std::complex<double> sum;
      for (int row = std::max(0, -dy); row < std::min(samples, samples - dy); ++row)
      {
        for (int column = 0; column < samples - dx; ++column)
        {
          sum += pupil[row * samples + column] * std::conj(pupil[(row + dy) * samples + column + dx]);
        }
      }
      return sum / area;
    };
    EXPECT_LT(ErrorOfOtf(Updated(filter), { 550 }, autocorrelation, 3), 1e-3) << seed;
  }
}

TEST_P(WavefrontOptics, BothNumberingsNameTheSameTerms)
{
  const auto scene = DrawNoise(24, 20, { 550 });
  const auto imageOf = [&](int osa, int noll) {
    const auto filter = Through(scene, 1);
    Values     terms(std::max(osa + 1, noll));
    terms.back() = 0.05 * um;
    noll > 0 ? filter->SetZernikeNoll(terms) : filter->SetZernikeOSA(terms);
    return PixelsOf(Updated(filter));
  };
  // Tilt along y and x, the astigmatisms, focus, the comas, a trefoil and spherical aberration.
  for (const auto & [osa, noll] :
       { std::pair{ 1, 3 }, { 2, 2 }, { 3, 5 }, { 5, 6 }, { 4, 4 }, { 7, 7 }, { 8, 8 }, { 6, 9 }, { 12, 11 } })
  {
    EXPECT_EQ(imageOf(osa, 0), imageOf(0, noll)) << osa;
  }
}

TEST_P(WavefrontOptics, TiltMovesTheImageAndFocusUndoesDefocus)
{
  const auto scene = DrawNoise(32, 30, { 450, 650 });
  const auto filter = Through(scene, 0.8);
  filter->SetObstruction(1e-9); // so that both take the tables
  const Values sharp = PixelsOf(Updated(filter));
  filter->SetDefocus(40 * um);
  filter->SetZernikeNoll({ 1 * um,
                           3 * 0.8 * um / (4 * FNumber),
                           -0.8 * um / (4 * FNumber),
                           40 * um / (8 * FNumber * FNumber) / std::sqrt(12.0) });
  Values moved(sharp.size());
  for (int at = 0; at < 32 * 30 * 2; ++at)
  {
    moved[at] = sharp[at / 960 * 960 + (at / 32 + 1) % 30 * 32 + (at + 29) % 32];
  }
  EXPECT_LT(RelativeError(Updated(filter), moved), 1e-4);
}

TEST_P(WavefrontOptics, LongitudinalColourDefocusesEachBand)
{
  const Values bands{ 486.1327, 587.5618, 656.2725 };
  const auto   filter = Through(Point(24, 24, bands), 1);
  filter->SetDefocus(10 * um);
  Values     shifts;
  const auto hopkins = [&](double x, double y, int band) {
    return DefocusedOtf(WavesOf(10 * um - shifts[band], bands[band]), std::hypot(x, y));
  };
  filter->SetLongitudinalColour({ 50 * um });
  shifts = { -34.95 * um, 0, 15.05 * um }; // a crown glass has 0.69 of its dispersion between F and d
  EXPECT_LT(ErrorOfOtf(Updated(filter), bands, hopkins), 1e-3);
  shifts = { 30 * um, -20 * um, 10 * um };
  filter->SetLongitudinalColour(shifts);
  EXPECT_LT(ErrorOfOtf(Updated(filter), bands, hopkins), 3e-4);
}

TEST_P(WavefrontOptics, FurtherBlursMultiplyItsOtf)
{
  const Values bands{ 450, 650 };
  const auto   filter = Through(Point(36, 30, bands), 1);
  const auto   psf = DrawBands(3, 1, { 550 }, [](int x, int, int) { return x; });
  psf->SetSpacing(MakeVector(0.5 * um, 0.5 * um, 1.0));
  filter->SetDefocus(15 * um);
  filter->SetGaussian(0.4 * um, 0.7 * um);
  filter->SetPillbox(2 * um);
  filter->SetPSF(psf);
  const auto all = [&](double x, double y, int band) {
    const double fx = x / (2 * bands[band] * nm * FNumber);
    const double fy = y / (2 * bands[band] * nm * FNumber);
    const double disc = Pi * 2 * um * std::hypot(fx, fy) + 1e-12;
    const double bell = std::exp(-2 * std::pow(Pi * um * std::hypot(0.4 * fx, 0.7 * fy), 2));
    return DefocusedOtf(WavesOf(15 * um, bands[band]), std::hypot(x, y)) * bell * 2 * j1(disc) / disc *
           (1.0 + 2.0 * std::polar(1.0, -2 * Pi * fx * 0.5 * um)) / 3.0;
  };
  EXPECT_LT(ErrorOfOtf(Updated(filter), bands, all), 3e-4);
}

TEST_P(WavefrontOptics, LetsThroughTheLightOfItsOpenArea)
{
  const auto filter = Through(DrawNoise(20, 16, { 550 }), 2);
  filter->SetIrradianceFormula(CameraEnums::Irradiance::Exact);
  filter->SetFocalLength(4);
  filter->SetSceneDistance(1000);
  const double round = Sum(PixelsOf(Updated(filter)));
  filter->SetBlades(6);
  filter->SetObstruction(0.5);
  filter->SetDefocus(30 * um);
  EXPECT_NEAR(Sum(PixelsOf(Updated(filter))) / round, 1.5 * std::sqrt(3.0) / Pi - 0.25, 1e-6);
}

TEST_P(WavefrontOptics, GivesTheSameInBatchesAndPadsForItsBlur)
{
  const auto filter = Through(DrawPoints(50, 40, Spaced(450, 650, 5), 1000), 20);
  filter->SetPadding(-1);
  filter->SetZernikeOSA({ 0, 0, 0, 0.3 * um });
  filter->SetDefocus(5);
  filter->SetGaussian(20 * um, 20 * um);
  const Values whole = PixelsOf(Updated(filter));
  filter->SetWorkMemoryLimit(1);
  EXPECT_EQ(PixelsOf(Updated(filter)), whole);
  filter->SetPadding(4);
  EXPECT_LT(RelativeError(Updated(filter), whole), 2e-3); // nothing has come round from the last pixel
}

TEST_P(WavefrontOptics, RefusesWhatItCannotImage)
{
  const auto refusal = [](const std::function<void(Aberrator &)> & spoil) {
    const auto filter = Through(DrawNoise(16, 16, { 450, 550, 650 }), 1);
    spoil(*filter);
    return ErrorOf([&] { filter->UpdateOutputInformation(); });
  };
  EXPECT_THAT(refusal([](auto & filter) { filter.SetDefocus(30); }), HasSubstr("check the units"));
  EXPECT_THAT(refusal([](auto & filter) { filter.SetDefocus(NAN); }), HasSubstr("Defocus is"));
  EXPECT_THAT(refusal([](auto & filter) { filter.SetBlades(2); }), HasSubstr("3 to 32 blades"));
  EXPECT_THAT(refusal([](auto & filter) { filter.SetLongitudinalColour({ 0, 0 }); }), HasSubstr("each of the 3 bands"));
  EXPECT_THAT(refusal([](auto & filter) { filter.SetZernikeOSA(Values(232)); }), HasSubstr("more than 231"));
  EXPECT_THAT(refusal([](auto & filter) {
                filter.SetBlades(3);
                filter.SetObstruction(0.6);
              }),
              HasSubstr("does not fit"));
}
} // namespace
} // namespace itk::optics::test
