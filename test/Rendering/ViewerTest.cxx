// SPDX-License-Identifier: Apache-2.0
// The viewer, as a user runs it: without a display, and in a real window that is sent keys and clicks.
#include "Support/ViewerFixture.h"

namespace itk::optics::test
{
namespace
{
using ::testing::HasSubstr;

TEST_F(Viewer, LivePictureIsThatOfTheHologramCommand)
{
  ExpectLivePictures("cpu");
  EXPECT_EQ(Report()["picture_stays_on_gpu"], false);
}

TEST_F(Viewer, PictureStaysOnTheGPU)
{
  RequireGpu();
  if (!IsSkipped() && !HasFailure())
  {
    ExpectLivePictures("cuda");
    EXPECT_EQ(Report()["picture_stays_on_gpu"], true) << Report()["renderer"];
  }
}

TEST_F(Viewer, ScaleBarHasItsLength)
{
  // A window pixel is 1 um, and the bar the greatest round length within 200 of them.
  const auto window = Shoot(Text("raw.nrrd --pitch 2.2um", Wide));
  int        white = 0;
  for (IndexValueType x = 0; x < 400; ++x)
  {
    white += window->GetPixel({ x, 385, 0 }) == 255 ? 1 : 0;
  }
  EXPECT_NEAR(white, 200 / 1.1, 1);
}

TEST_F(Viewer, ShowsSlicesColourMapsSurfacesAndPairs)
{
  Succeed("hologram raw.nrrd stack.nrrd --wavelength 532 --stack 0.8:0.2:1.4");
  Succeed("hologram raw.nrrd plane.png --wavelength 532 --distance 1.2 --thresholds 0,2");
  EXPECT_LT(Mismatch(*Shoot(Text("stack.nrrd --thresholds 0,2", Wide)), *Colours("plane.png")), 0.6);
  EXPECT_GT(Mismatch(*Shoot(Text("stack.nrrd --thresholds 0,2 --slice 0", Wide)), *Colours("plane.png")), 3);

  Succeed(
    Text("simulate hologram cells.nrrd --size 600 --object phase --phase 3 --distance 0 --output field", ViewedOptics));
  Succeed("hologram cells.nrrd '$\\odd \xe9$.nrrd' --wavelength 532 --distance 0 --output unwrapped");
  const auto window = Shoot("'$\\odd \xe9$.nrrd' cells.nrrd --show phase --show-second surface --window 1000,600");
  const auto yellowIn = [&](IndexValueType left) {
    int count = 0;
    for (IndexValueType i = 0; i < IndexValueType{ 400 } * 450; ++i)
    {
      const auto channel = [&](IndexValueType c) { return window->GetPixel({ left + i % 400, i / 400, c }); };
      count += channel(0) > 150 && channel(2) < 90 ? 1 : 0;
    }
    return count;
  };
  EXPECT_GT(yellowIn(0), 200);
  EXPECT_GT(yellowIn(500), 30);
  EXPECT_NEAR(Report()["second"]["thresholds"][1], 3, 0.01);
  EXPECT_EQ(Report()["second"]["show"], "surface");
}

TEST_F(Viewer, SaysWhatItCannotDo)
{
  Fail("view raw.nrrd", 1, "there is no display");
  Fail("view absent.png --screenshot a.png", 1, "cannot read absent.png");
  Fail("view raw.nrrd --screenshot a.tif", 2, "writes a .png");
  Fail("view raw.nrrd --distance 1 --screenshot a.png", 2, "--wavelength is missing");
  Fail("view raw.nrrd --wavelength 532 --slice 3 --screenshot a.png", 2, "last hologram is number 0");
  Fail("view raw.nrrd raw.nrrd raw.nrrd --screenshot a.png", 2, "two files at most");
}

TEST_F(ViewerWindow, KeysChangeTheViewAndSaveIt)
{
  m_Folder.Write("raw-view-001.png", "earlier");
  const std::string printed =
    Drive(Text("raw.nrrd --distance 0.9", ViewedOptics), "key a m bracketleft bracketleft l i i G w s shift+s");
  const auto report = Report();
  EXPECT_NEAR(report["distance_mm"], 1.2, 0.01);
  EXPECT_EQ(report["method"], "convolution");
  EXPECT_EQ(report["aperture"], nlohmann::json({ 14, 8, 225, 180 }));
  EXPECT_NEAR(report["gamma"], 0.55, 1e-9);

  // The options that it prints make the picture that it saved, which is the one in the window.
  const std::string saved = "saved raw-view-002.png: ";
  ASSERT_THAT(printed, HasSubstr(saved));
  const std::size_t start = printed.find(saved) + saved.size();
  Succeed("hologram raw.nrrd again.png --wavelength 532 " + printed.substr(start, printed.find('\n', start) - start));
  EXPECT_EQ(m_Folder.Read("again.png"), m_Folder.Read("raw-view-002.png"));
  EXPECT_EQ(Mismatch(*Colours("raw-view-003.png"), *Colours("again.png")), 0);
  EXPECT_EQ(m_Folder.Read("raw-view-001.png"), "earlier");
}

TEST_F(ViewerWindow, MouseMovesSlidersAndThePicture)
{
  // The first slider goes from x = 16 to 241, and from half the distance to twice it.
  Drive(Text("raw.nrrd --distance 0.6", ViewedOptics),
        "mousemove 30 440 mousedown 1 mousemove 400 430 mouseup 1 key shift+s "
        "mousemove 900 200 mousedown 1 mousemove 960 200 mouseup 1 key shift+s r shift+s");
  EXPECT_NEAR(Report()["distance_mm"], 1.2, 1e-9);
  Succeed("hologram raw.nrrd plain.png --wavelength 532 --distance 1.2");
  const auto plain = Colours("plain.png");
  EXPECT_EQ(Mismatch(*Colours("raw-view-001.png"), *plain), 0);
  const auto moved = Colours("raw-view-002.png");
  EXPECT_GT(Mismatch(*moved, *plain), 10);
  moved->SetRegions(ImageRegion<3>{ { -60, 0, 0 }, moved->GetBufferedRegion().GetSize() });
  EXPECT_EQ(Mismatch(*moved, *plain), 0);
  EXPECT_EQ(Mismatch(*Colours("raw-view-003.png"), *plain), 0);
}

TEST_F(ViewerWindow, StepsThroughAStackAndOutlivesASettingWithoutAPicture)
{
  Succeed("hologram raw.nrrd stack.nrrd --wavelength 532 --stack 0.2:0.05:1.4");
  Drive("stack.nrrd --slice 0", "key shift+Up Up Up Down p p p");
  EXPECT_EQ(Report()["slice"], 11);
  EXPECT_EQ(Report()["show"], "surface");

  // The direct method has no result at zero distance.
  EXPECT_THAT(Drive(Text("raw.nrrd", ViewedOptics), "key m m s m Up s"),
              HasSubstr("saved raw-view-001.png: --method angular"));
  EXPECT_GT(Report()["distance_mm"], 0);
}
} // namespace
} // namespace itk::optics::test
