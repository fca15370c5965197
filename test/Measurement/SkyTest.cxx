// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/DoubleStar/Epoch.h"
#include "Measurement/detail/DoubleStar/PairFindings.h"
#include "Support/DoubleStars.h"

#include <gmock/gmock.h>

namespace itk::optics::test
{
namespace
{
using doublestar::BearingOf;
using doublestar::SkyAxes;

SeriesHeader
SkyHeader(std::vector<std::string> cards)
{
  SeriesHeader header;
  header.size = { 99, 99, 1 };
  cards.insert(cards.begin(), { "CTYPE1  = 'RA---TAN'", "CTYPE2  = 'DEC--TAN'" });
  header.fitsCards = cards;
  return header;
}

TEST(SkyAxes, EachFormOfWorldCoordinatesSaysTheSame)
{
  // Pixels of 0.36 arcsec, with y at a position angle of -30 degrees.
  for (const auto & cards : std::vector<std::vector<std::string>>{
         { "CD1_1   = -8.660254D-5",
           "CD1_2   = -5E-5",
           "CD2_1   = -5E-5 / north's",
           "CD2_2   = 8.660254E-5",
           "CDELT1  = 1" },
         { "CDELT1  = -1E-4",
           "CDELT2  = 1E-4",
           "PC1_1   = 0.8660254",
           "PC1_2   = 0.5",
           "PC2_1   = -0.5",
           "PC2_2   = 0.8660254" },
         { "CDELT1  = -0.36", "CDELT2  = 0.36", "CROTA2  = 30", "CUNIT1  = 'arcsec'", "CUNIT2  = 'arcsec'" },
         { "CDELT1  = -1E-4",
           "CDELT2  = 1E-4",
           "PC001001= 0.8660254",
           "PC001002= 0.5",
           "PC002001= -0.5",
           "PC002002= 0.8660254" },
         { "CDELT1  = -1E-4", "CDELT2  = 1E-4", "PV1_3   = 150" },
         { "CTYPE1  = 'DEC--TAN'", "CTYPE2  = 'RA---TAN'", "CDELT1  = -1E-4", "CDELT2  = -1E-4", "CROTA1  = -60" },
         { "CTYPE1  = 'DEC--TAN'",
           "CTYPE2  = 'RA---TAN'",
           "CD2_1   = -8.660254E-5",
           "CD2_2   = -5E-5",
           "CD1_1   = -5E-5",
           "CD1_2   = 8.660254E-5" } })
  {
    const SkyAxes axes = SkyAxes::OfHeader(SkyHeader(cards)).value_or(SkyAxes());
    EXPECT_NEAR(axes.Scale() / OpticsUnits::arcsec, 0.36, 1e-7) << cards[0];
    EXPECT_NEAR(BearingOf(axes({ 0, 1 })), 330, 1e-5) << cards[0];
    EXPECT_NEAR(BearingOf(axes({ 1, 0 })), 240, 1e-5) << cards[0];
  }
}

TEST(SkyAxes, MeridiansConverge)
{
  // Half a degree east of the reference pixel, at a declination of 60 degrees.
  const auto header = SkyHeader({ "CDELT1  = -1E-4", "CDELT2  = 1E-4", "CRPIX1  = 5050", "CRVAL2  = 60" });
  EXPECT_NEAR(BearingOf(SkyAxes::OfHeader(header).value_or(SkyAxes())({ 0, 1 })), 0.5 * std::sqrt(3), 1e-3);
}

TEST(SkyAxes, DefaultsAndOtherSystemsGiveNoNorth)
{
  EXPECT_FALSE(SkyAxes::OfHeader(SkyHeader({})));
  EXPECT_FALSE(SkyAxes::OfHeader(SkyHeader({ "CDELT1  = 1", "CDELT2  = 1" })));
  EXPECT_FALSE(SkyAxes::OfHeader(SkyHeader({ "CTYPE1  = 'GLON-TAN'", "CDELT1  = -1E-4", "CDELT2  = 1E-4" })));
}

TEST(SkyAxes, AnglesAreThoseOfTheFrameAsItIsShown)
{
  EXPECT_NEAR(BearingOf(SkyAxes::Shown(0, false, true)({ -1, 1 })), 45, 1e-9);
  EXPECT_NEAR(BearingOf(SkyAxes::Shown(0, false, false)({ -1, 1 })), 135, 1e-9);
  EXPECT_NEAR(BearingOf(SkyAxes::Shown(Pi / 6, false, true)({ -1, 1 })), 15, 1e-9);
  EXPECT_NEAR(BearingOf(SkyAxes::Shown(Pi / 6, true, true)({ -1, 1 })), 345, 1e-9);
}

TEST(SkyAxes, ASettingReplacesItsOwnPartOfTheHeaderAndTheRowsOrderNone)
{
  const auto burst = StarPair{ 7, 0.5, 1, 1, 64 }.Burst();
  for (const bool isMirrored : { false, true })
  {
    for (const char * order : { "ROWORDER= 'BOTTOM-UP'", TopDownCard })
    {
      SkyHeader({ isMirrored ? "CDELT1  = 1E-5" : "CDELT1  = -1E-5", "CDELT2  = 1E-5", "CROTA2  = 20", order })
        .GiveMetaData(burst->GetMetaDataDictionary());
      const auto workflow = PairWorkflow(burst);
      const auto angle = [&] { return FindingsOfPair(*workflow).GetNumber("position_angle_deg"); };
      const auto stated = angle();
      EXPECT_NEAR(std::remainder(stated - ((isMirrored ? -1 : 1) * 0.5 * 180 / Pi - 20), 360), 0, 1);
      const bool looksMirrored = isMirrored != (order == std::string(TopDownCard));
      workflow->SetMirrored(!looksMirrored);
      EXPECT_NEAR(angle(), 360 - stated, 1e-6);
      workflow->UnsetMirrored();
      workflow->SetNorth(0);
      const double turned = angle();
      const double shown = workflow->GetFindings().GetNumber("image_angle_deg");
      EXPECT_NEAR(turned, looksMirrored ? 360 - shown : shown, 1e-6);
    }
  }
}

TEST(Epoch, IsAJulianYear)
{
  using doublestar::EpochOf;
  EXPECT_DOUBLE_EQ(EpochOf({ "DATE-OBS= '2000-01-01T12:00:00.000'" }), 2000);
  EXPECT_DOUBLE_EQ(EpochOf({ "DATE-OBS= '2000-01-01'" }), 2000);
  EXPECT_DOUBLE_EQ(EpochOf({ "DATE-OBS= '2025-01-01T00:00:00'", "DATE-AVG= '2024-12-31T18:00:00'" }), 2025);
  EXPECT_DOUBLE_EQ(EpochOf({ "DATE-OBS= '2024-12-31'", "TIME-OBS= '18:00:00'" }), 2025);
  EXPECT_DOUBLE_EQ(EpochOf({ "DATE-OBS= '02/04/91'", "UT      = '13:30:00'" }), 1991.25);
  EXPECT_DOUBLE_EQ(EpochOf({ "MJD-OBS =            57388.5" }), 2016);
  EXPECT_DOUBLE_EQ(EpochOf({ "JD      =          2457389.0" }), 2016);
  for (const char * card : { "DATE    = '2024-01-01'",
                             "DATE-OBS= 'last night'",
                             "DATE-OBS= '1970-01-01T00:00:05'",
                             "DATE-OBS= '2024-13-01'" })
  {
    EXPECT_TRUE(std::isnan(EpochOf({ card }))) << card;
  }
}
} // namespace
} // namespace itk::optics::test
