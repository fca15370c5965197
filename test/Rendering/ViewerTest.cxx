// SPDX-License-Identifier: Apache-2.0
// The viewer, as a user runs it: without a display, and in a real window that is sent keys and clicks.
#include "Core/detail/Error.h"
#include "Support/Devices.h"
#include "Support/ImageFiles.h"
#include "Support/ProgramFixture.h"

#include <nlohmann/json.hpp>

namespace itk::optics::test
{
namespace
{
using ::testing::HasSubstr;

constexpr const char * ViewedOptics = " --wavelength 532nm --pitch 2um ";

class Viewer : public ProgramFixture
{
protected:
  void
  SetUp() override
  {
    if (!std::filesystem::exists(std::filesystem::read_symlink("/proc/self/exe").replace_filename("itk-optics-view")))
    {
      GTEST_SKIP() << "the viewer was not built";
    }
    unsetenv("DISPLAY");
    Succeed(Text("simulate hologram raw.nrrd --size 250,200 --distance 1.2mm", ViewedOptics));
  }

  nlohmann::json
  Report() const
  {
    return nlohmann::json::parse(m_Folder.Read("report.json"));
  }

  /** Red, green and blue as slices. */
  optics::RealImage::Pointer
  Shoot(const std::string & arguments) const
  {
    Succeed("view " + arguments + " --screenshot shot.png --report report.json");
    return Colours("shot.png");
  }

  optics::RealImage::Pointer
  Colours(const std::string & name) const
  {
    return ReadPlanes(m_Folder / name).real;
  }

  /** A window that shows 250 x 200 pixels about twice as large, over one row of sliders. */
  static constexpr const char * Wide = " --window 1800,456 ";

  /** The mean difference between a picture and its place in such a window. */
  static double
  Mismatch(const optics::RealImage & window, const optics::RealImage & picture)
  {
    double sum = 0;
    for (IndexValueType i = 0; i < IndexValueType{ 250 } * 200; ++i)
    {
      sum += std::abs(window.GetPixel({ 650 + 2 * (i % 250), 4 + 2 * (i / 250), 1 }) -
                      picture.GetPixel({ i % 250, i / 250, 0 }));
    }
    return sum / (250 * 200);
  }

  void
  ExpectLivePictures(const std::string & backend) const
  {
    const std::string options = Text(ViewedOptics, "--distance 1.2 --aperture 20,10,200,150 --backend ", backend);
    Succeed("hologram raw.nrrd plain.png" + options);
    EXPECT_EQ(Mismatch(*Shoot("raw.nrrd" + options + Wide), *Colours("plain.png")), 0);
    EXPECT_EQ(Report()["backend"], backend);

    // Green is brightest at a phase of -pi/3.
    Succeed("hologram raw.nrrd phase.nrrd --output phase" + options);
    const auto green = ReadImage(m_Folder / "phase.nrrd").real;
    std::for_each_n(green->GetBufferPointer(), 250 * 200, [](float & value) {
      value = 255 * (0.52f + 0.4f * std::cos(value + static_cast<float>(Pi / 3)));
    });
    EXPECT_LT(Mismatch(*Shoot("raw.nrrd --show phase" + options + Wide), *green), 1.5);
  }
};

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
  EXPECT_GT(yellowIn(0), 300);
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

class ViewerWindow : public Viewer
{
protected:
  void
  SetUp() override
  {
    Viewer::SetUp();
    if (!IsSkipped() &&
        m_Folder.Run("--version", "command -v Xvfb >/dev/null && command -v xdotool >/dev/null").status != 0)
    {
      GTEST_SKIP() << "Xvfb or xdotool is missing";
    }
  }

  /** Opens the viewer on a display of its own, sends it xdotool's `events` and then q, and returns what it printed. */
  std::string
  Drive(const std::string & arguments, const std::string & events) const
  {
    const std::string program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("itk-optics");
    m_Folder.Write("drive.sh",
                   Text("set -e\n"
                        "rm -f display printed; mkfifo display\n"
                        "Xvfb -displayfd 3 -screen 0 1900x700x24 -nolisten tcp -noreset 3>display 2>/dev/null &\n"
                        "trap \"kill $!\" EXIT\n"
                        "read -r number <display\n"
                        "export DISPLAY=:$number\n"
                        "timeout 60 '",
                        program,
                        "' view ",
                        arguments,
                        Wide,
                        "--report report.json >printed &\n"
                        "until [ -s printed ] || ! kill -0 $!; do sleep 0.1; done\n"
                        "xdotool mousemove 900 200 ",
                        events,
                        " key q\n"
                        "wait $!\n"));
    EXPECT_EQ(m_Folder.Run("--version", "bash drive.sh").status, 0);
    return m_Folder.Read("printed");
  }
};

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
