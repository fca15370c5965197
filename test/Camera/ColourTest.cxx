// SPDX-License-Identifier: Apache-2.0
#include "Support/Devices.h"
#include "Support/Scenes.h"
#include "itkChannelErrorImageFilter.h"
#include "itkRGBToSpectralImageFilter.h"
#include "itkSpectralToSRGBImageFilter.h"

#include <gmock/gmock.h>

namespace itk::optics::test
{
namespace
{
ITK_OPTICS_ON_EACH_DEVICE(Colours);

TEST_P(Colours, DaylightHasItsChromaticityOnEvenAndUnevenBands)
{
  Values uneven = Spaced(780, 552, 20);
  for (const double band : Spaced(380, 548, 57))
  {
    uneven.push_back(band);
  }
  for (const Values & bands : { Spaced(380, 780, 81), uneven })
  {
    const auto scene = DrawBands(3, 2, bands, [&](int, int, int band) {
      return OpticsSpectrum::GetDaylight(bands[band] * nm) / OpticsSpectrum::GetPhotonEnergy(bands[band] * nm);
    });
    const auto filter = SpectralToXYZImageFilter<Bands>::New();
    filter->SetInput(scene);
    filter->SetBackend(GetBackend());
    filter->SetWorkMemoryLimit(500);
    const Values xyz = PixelsOf(Updated(filter));
    ASSERT_EQ(xyz.size(), 18);
    EXPECT_NEAR(6 * xyz[0] / Sum(xyz), 0.3127, 5e-4);
    EXPECT_NEAR(6 * xyz[6] / Sum(xyz), 0.3290, 5e-4);
    EXPECT_NEAR(xyz[6] / OpticsSpectrum::GetMeanLuminance(scene), 1, 1e-6);
    EXPECT_FALSE(filter->GetOutput()->GetMetaDataDictionary().HasKey(OpticsSpectrum::WavelengthsKey));
  }
}

TEST(Luminance, AWattAt555NanometresIs683Lumens)
{
  const auto watt =
    DrawBands(1, 1, { 545, 555, 565 }, [](int, int, int band) { return band == 1 ? 2.79393e18 / 10 : 0; });
  EXPECT_NEAR(OpticsSpectrum::GetMeanLuminance(watt), 683, 0.01);
}

TEST_P(Colours, RgbComesBackFromItsSpectra)
{
  // Six levels of each primary, with the corners of the cube.
  const auto rgb = DrawBands(
    36, 6, { 1, 2, 3 }, [](int x, int y, int plane) { return std::array{ x % 6, x / 6, y }.at(plane) / 5.0; });
  for (const Values & bands : { Spaced(400 * nm, 700 * nm, 31), Spaced(380 * nm, 1000 * nm, 150) })
  {
    const auto spectra = RGBToSpectralImageFilter<Bands>::New();
    spectra->SetInput(rgb);
    spectra->SetBackend(GetBackend());
    spectra->SetWavelengths(bands);
    spectra->SetWorkMemoryLimit(10'000);
    EXPECT_THAT(PixelsOf(Updated(spectra)), ::testing::Each(::testing::Ge(0)));
    for (const int band : { 8, 16, 24 })
    {
      const double daylight = OpticsSpectrum::GetDaylight(bands[band]) / OpticsSpectrum::GetPhotonEnergy(bands[band]);
      EXPECT_NEAR(Updated(spectra).GetPixel({ 35, 5, band }) / daylight / (80 / (683 * 10567.0)), 1, 0.1); // white
    }
    const auto back = SpectralToSRGBImageFilter<Bands>::New();
    back->SetInput(spectra->GetDeviceOutput());
    back->SetBackend(GetBackend());
    EXPECT_THAT(PixelsOf(Updated(back)), ::testing::Pointwise(::testing::DoubleNear(1.0 / 255), PixelsOf(*rgb)));
    EXPECT_NEAR(back->GetWhiteLuminanceUsed(), 80, 0.05);
    back->SetWhiteLuminance(160);
    EXPECT_NEAR(Updated(back).GetPixel({ 35, 5, 1 }), 0.73536, 5e-4);
  }
}

TEST_P(Colours, ErrorsAreThoseOfTheirDefinitions)
{
  const auto reference = DrawBands(50, 40, Spaced(1, 5, 5), [](int x, int, int) { return x < 25 ? 0x1p60 : 0x1p59; });
  const auto image = DrawBands(50, 40, Spaced(1, 5, 5), [](int x, int y, int band) {
    return (x < 25 ? 0x1p60 : 0x1p59) + (y < 10 ? band * 0x1p50 : 0);
  });
  const auto filter = ChannelErrorImageFilter<Bands>::New();
  filter->SetInput(image);
  filter->SetReferenceImage(reference);
  filter->SetBackend(GetBackend());
  filter->SetWorkMemoryLimit(35'000);
  filter->Update();
  EXPECT_THAT(filter->GetChannelMeanSquaredErrors(), ::testing::ElementsAre(0, 0x1p98, 0x4p98, 0x9p98, 0x10p98));
  EXPECT_EQ(filter->GetChannelPSNRs()[0], HUGE_VAL);
  EXPECT_NEAR(filter->GetChannelPSNRs()[1], 220 * std::log10(2), 1e-9);
  EXPECT_NEAR(filter->GetPSNR(), 10 * std::log10(0x1p22 / 6), 1e-9);
  EXPECT_NEAR(filter->GetRelativeError(), std::sqrt(0x6p98 / 0x5p117), 1e-12);
  EXPECT_NEAR(filter->GetOutput()->GetPixel({ 7, 9 }) / 0x1p50, std::sqrt(6), 1e-6);
  EXPECT_EQ(filter->GetOutput()->GetPixel({ 7, 10 }), 0);
  filter->SetReferenceImage(DrawNoise(50, 40, { 1 }));
  EXPECT_THAT(ErrorOf([&] { filter->Update(); }), ::testing::HasSubstr("the reference has 50 x 40 pixels"));
}
} // namespace
} // namespace itk::optics::test
