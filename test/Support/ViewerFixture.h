// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsViewerFixture_h
#define itkOpticsViewerFixture_h

#include "Core/detail/Error.h"
#include "Support/Devices.h"
#include "Support/ImageFiles.h"
#include "Support/ProgramFixture.h"

#include <nlohmann/json.hpp>

namespace itk::optics::test
{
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
} // namespace itk::optics::test

#endif
