// SPDX-License-Identifier: Apache-2.0
#include "Support/Devices.h"
#include "Support/Scenes.h"
#include "itkRGBToSpectralImageFilter.h"
#include "itkSensorImageFilter.h"

#include <gmock/gmock.h>

namespace itk::optics::test
{
namespace
{
using Chip = SensorImageFilter<Bands>;
using ChipOutput = CameraEnums::SensorOutput;
using ChipFilters = CameraEnums::ColourFilterArray;
using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

ITK_OPTICS_ON_EACH_DEVICE(Sensor);

/** Under samples of 1 um. With bands that are 1 nm wide, an irradiance of 1e12 is a photon a second on each. */
Chip::Pointer
ChipUnder(Bands * image, ChipOutput output, Backend backend)
{
  image->SetSpacing(MakeVector(um, um, 1.0));
  auto chip = Chip::New();
  chip->SetInput(image);
  chip->SetBackend(backend);
  chip->SetQuantity(output);
  chip->SetExposureTime(1);
  return chip;
}

Bands::Pointer
EvenLight(int side, double photons)
{
  return DrawBands(side, side, { 550 }, [=](int, int, int) { return 1e12 * photons; });
}

TEST_P(Sensor, CountsThePhotonsOnEachPixelsSquare)
{
  const auto chip = ChipUnder(
    DrawBands(14, 9, { 500, 520 }, [](int x, int y, int band) { return 1e12 * (x * x + 10 * y) * (band + 1); }),
    ChipOutput::Electrons,
    GetBackend());
  chip->NoiseOff();
  chip->SetSensorPitch(4 * um);
  chip->SetFillFactor(0.25);
  chip->SetQuantumEfficiency({ 0.2, 0.6 });
  chip->SetEfficiencyWavelengths({ 480 * nm, 560 * nm });
  chip->SetExposureTime(0.5);
  chip->SetDarkCurrent(6);
  const Bands & electrons = Updated(chip);
  EXPECT_EQ(electrons.GetBufferedRegion().GetSize(), MakeSize(3, 2, 1));
  EXPECT_NEAR(electrons.GetOrigin()[0], 2.5 * um, 1e-12);
  EXPECT_EQ(electrons.GetSpacing()[1], 4 * um);
  // The second pixel of the second row sees the samples 6 and 7 of the rows 5 and 6.
  EXPECT_NEAR(electrons.GetPixel({ 1, 1, 0 }), 0.5 * (6 + 4 * (42.5 + 55) * 20 * (0.3 + 2 * 0.4)), 1e-2);
}

TEST_P(Sensor, ItsPhotonTransferCurveGivesBackGainAndReadNoise)
{
  for (const auto & [gain, readNoise, well] :
       { std::array{ 0.25, 6.0, 15000.0 }, { 2, 1.5, 2000 }, { 0.05, 20, 80000 } })
  {
    const auto chip = ChipUnder(EvenLight(400, well), ChipOutput::Raw, GetBackend());
    chip->SetGain(gain);
    chip->SetReadNoise(readNoise);
    chip->SetFullWell(well);
    chip->SetDarkCurrent(5);
    // As EMVA 1288 does: two frames at each exposure, and the variance from their difference.
    unsigned int seed = 0;
    const auto   meanAndVariance = [&](double seconds) {
      chip->SetExposureTime(seconds);
      chip->SetSeed(++seed);
      const Values first = PixelsOf(Updated(chip));
      chip->SetSeed(++seed);
      const Values second = PixelsOf(Updated(chip));
      const double squares =
        std::inner_product(first.begin(), first.end(), second.begin(), 0.0, std::plus(), [](double a, double b) {
          return (a - b) * (a - b);
        });
      return std::pair{ (Sum(first) + Sum(second)) / 320000, squares / 320000 };
    };
    const auto [dark, darkVariance] = meanAndVariance(1e-9);
    double product = 0;
    double square = 0;
    for (const double seconds : Spaced(0.1, 0.7, 7))
    {
      const auto [mean, variance] = meanAndVariance(seconds);
      product += (mean - dark) * (variance - darkVariance);
      square += (mean - dark) * (mean - dark);
    }
    EXPECT_NEAR(product / square / gain, 1, 0.01);
    EXPECT_NEAR(std::sqrt(darkVariance - 1.0 / 12) / (product / square) / readNoise, 1, 0.01);
    EXPECT_NEAR(dark, chip->GetBlackLevelUsed(), 0.02);
  }
}

TEST_P(Sensor, ItsElectronsArePoissons)
{
  constexpr int side = 300;
  for (const double mean : { 0.05, 3.0, 9.9, 10.1, 80.0, 3e4 })
  {
    const auto chip = ChipUnder(EvenLight(side, mean), ChipOutput::Electrons, GetBackend());
    chip->SetFullWell(1e6);
    const Values          electrons = PixelsOf(Updated(chip));
    std::map<int, double> seen;
    double                neighbours = 0;
    for (std::size_t at = 0; at < electrons.size(); ++at)
    {
      ++seen[static_cast<int>(electrons[at])];
      neighbours += (electrons[at] - mean) * (electrons[(at + 1) % electrons.size()] - mean) / mean / side;
    }
    double chiSquare = 0;
    double classes = 0;
    for (int count = 0; count < 40000; ++count)
    {
      if (const double expected = side * side * std::exp(count * std::log(mean) - mean - std::lgamma(count + 1));
          expected > 10)
      {
        chiSquare += std::pow(seen[count] - expected, 2) / expected;
        ++classes;
      }
    }
    EXPECT_LT(chiSquare, classes + 4 * std::sqrt(2 * classes)) << mean;
    EXPECT_LT(std::abs(neighbours), 4) << mean;
  }
}

TEST_P(Sensor, TheSeedAloneDecidesItsNoise)
{
  const auto frameOf = [](unsigned int seed, Backend backend) {
    const auto chip = ChipUnder(EvenLight(64, 500), ChipOutput::Raw, backend);
    chip->SetReadNoise(3);
    chip->SetSeed(seed);
    return PixelsOf(Updated(chip));
  };
  const auto agreeing = [](const Values & a, const Values & b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus(), std::equal_to()) / 4096;
  };
  EXPECT_EQ(frameOf(5, GetBackend()), frameOf(5, GetBackend()));
  EXPECT_GT(agreeing(frameOf(5, GetBackend()), frameOf(5, Backend::CPU)), 0.995);
  EXPECT_LT(agreeing(frameOf(5, GetBackend()), frameOf(6, GetBackend())), 0.05);
}

TEST_P(Sensor, SaturatesInItsWellOrInItsConverter)
{
  const auto chip = ChipUnder(
    DrawBands(4, 1, { 550 }, [](int x, int, int) { return 1e12 * (400 * x - 1); }), ChipOutput::Raw, GetBackend());
  chip->NoiseOff();
  chip->SetBits(8);
  chip->SetFullWell(1000);
  chip->SetBlackLevel(5);
  EXPECT_THAT(PixelsOf(Updated(chip)), ElementsAre(5, 105, 205, 255));
  EXPECT_EQ(chip->GetSaturatedFraction(), 0.25);
  chip->SetGain(0.1);
  EXPECT_THAT(PixelsOf(Updated(chip)), ElementsAre(5, 45, 85, 105));
  chip->SetGain(0.5);
  EXPECT_THAT(PixelsOf(Updated(chip)), ElementsAre(5, DoubleNear(204.5, 0.5), 255, 255));
  EXPECT_EQ(chip->GetSaturatedFraction(), 0.5);
  chip->SetExposureTime(0);
  EXPECT_EQ(PixelsOf(Updated(chip)).back(), 5 + 0.9 * 250);
  EXPECT_NEAR(chip->GetExposureTimeUsed(), 0.9 * 500 / 1199, 1e-6);
}

TEST_P(Sensor, EachPixelSeesThroughItsOwnFilter)
{
  const auto chip = ChipUnder(EvenLight(2, 100), ChipOutput::Electrons, GetBackend());
  chip->NoiseOff();
  chip->SetQuantumEfficiency({ 0.125, 0.25, 0.5 });
  const auto through = [&](ChipFilters filters) {
    chip->SetColourFilterArray(filters);
    Values electrons = PixelsOf(Updated(chip));
    std::transform(
      electrons.begin(), electrons.end(), electrons.begin(), [](double value) { return std::round(value / 12.5); });
    return electrons;
  };
  EXPECT_THAT(through(ChipFilters::RGGB), ElementsAre(1, 2, 2, 4));
  EXPECT_THAT(through(ChipFilters::GRBG), ElementsAre(2, 1, 4, 2));
  EXPECT_THAT(through(ChipFilters::GBRG), ElementsAre(2, 4, 1, 2));
  EXPECT_THAT(through(ChipFilters::BGGR), ElementsAre(4, 2, 2, 1));
  EXPECT_THAT(ErrorOf([&] { through(ChipFilters::None); }), HasSubstr("no colour filter array"));
}

TEST_P(Sensor, DevelopsThePicturesOwnColours)
{
  // White comes last, and the one before it is far beyond saturation.
  const std::array<std::array<double, 3>, 5> colours{
    { { 0.6, 0.1, 0.1 }, { 0.1, 0.5, 0.2 }, { 0.2, 0.2, 0.7 }, { 5, 5, 5 }, { 0.9, 0.9, 0.9 } }
  };
  const auto spectra = RGBToSpectralImageFilter<Bands>::New();
  spectra->SetInput(DrawBands(30, 6, { 1, 2, 3 }, [&](int x, int, int plane) { return colours[x / 6][plane]; }));
  spectra->SetWavelengths(Spaced(400 * nm, 700 * nm, 31));
  spectra->SetLinear(true);
  spectra->SetFullScale(1);
  spectra->Update();
  const Bands::Pointer light = spectra->GetOutput();
  light->DisconnectPipeline();
  for (const auto filters : { ChipFilters::RGGB, ChipFilters::GBRG })
  {
    const auto chip = ChipUnder(light, ChipOutput::Linear, GetBackend());
    chip->SetColourFilterArray(filters);
    chip->SetBits(16);
    chip->SetBlackLevel(900);
    chip->NoiseOff();
    chip->SetExposureTime(0);
    chip->Update();
    chip->SetExposureTime(chip->GetExposureTimeUsed() * 5 / 0.9);
    const Bands & picture = Updated(chip);
    for (int at = 0; at < 5 * 3 * 4; ++at)
    {
      const int patch = at / 12;
      EXPECT_NEAR(picture.GetPixel({ 6L * patch + 2 + at % 2, at / 2 % 2 * 5L, at / 4 % 3 }),
                  std::min(colours[patch][at / 4 % 3], 1.0),
                  1e-3)
        << at;
    }
  }
}

TEST_P(Sensor, RefusesWhatNoSensorIs)
{
  const auto refusal = [](const std::function<void(Chip &)> & spoil) {
    const auto chip = ChipUnder(EvenLight(8, 0), ChipOutput::Raw, GetBackend());
    spoil(*chip);
    return ErrorOf([&] { chip->Update(); });
  };
  EXPECT_THAT(refusal([](Chip & chip) { chip.SetQuantumEfficiency({ 60 }); }), HasSubstr("a fraction"));
  EXPECT_THAT(refusal([](Chip & chip) { chip.SetQuantumEfficiency({ 0.5, 0.5 }); }), HasSubstr("has 2 values"));
  EXPECT_THAT(refusal([](Chip & chip) { chip.SetSensorPitch(2); }), HasSubstr("check their pitch"));
  EXPECT_THAT(refusal([](Chip & chip) { chip.SetSensorPitch(1e-9); }), HasSubstr("check their pitch"));
  EXPECT_THAT(refusal([](Chip & chip) { chip.SetBits(32); }), HasSubstr("Bits is 32"));
  EXPECT_THAT(refusal([](Chip & chip) { chip.SetExposureTime(0); }), HasSubstr("no light"));
}
} // namespace
} // namespace itk::optics::test
