// SPDX-License-Identifier: Apache-2.0
#include "Commands/Commands.h"
#include "Support/ImageFiles.h"
#include "Support/ProgramFixture.h"

namespace itk::optics::test
{
namespace
{
std::string
SettingsOf(const OpticsSeriesFilter & workflow)
{
  const std::string all = Text(workflow);
  return all.substr(all.find("Backend: "));
}

TEST(Options, TheDefaultsOfEachTableAreThoseOfItsWorkflow)
{
  for (const cli::Command & command : cli::WorkflowCommands())
  {
    for (const cli::Parameter & parameter : command.parameters)
    {
      if (parameter.defaultValue.empty() || parameter.defaultValue == "auto" || parameter.takesRange ||
          !parameter.apply)
      {
        continue;
      }
      const auto           workflow = command.create();
      const std::string    before = SettingsOf(*workflow);
      const cli::Arguments arguments({ parameter }, {});
      cli::InputFiles      files;
      parameter.apply(*workflow, { parameter, arguments, files });
      EXPECT_EQ(SettingsOf(*workflow), before) << command.name << ' ' << parameter.Label();
    }
  }
}

/** An option must change the result, or be named in a warning or an error. */
class UnusedOptions : public ProgramFixture
{
protected:
  /** The values, and then the pitch. */
  std::vector<float>
  Result() const
  {
    const LoadedImage  image = ReadImage(m_Folder / "out.nrrd");
    const Plane        pixels = optics::PixelsOf(image.Grid()).plane;
    std::vector<float> values(pixels.Row<float>(0), pixels.Row<float>(pixels.height));
    values.push_back(static_cast<float>(image.placement.spacing[0]));
    return values;
  }

  static bool
  AreAlike(const std::vector<float> & a, const std::vector<float> & b)
  {
    const float rounding = 1e-5f * *std::max_element(a.begin(), a.end() - 1);
    return a.size() == b.size() && a.back() == b.back() &&
           std::equal(a.begin(), a.end() - 1, b.begin(), [&](float x, float y) { return std::abs(x - y) <= rounding; });
  }

  void
  ExpectNoneSilent(const std::vector<std::string> & modes, const std::vector<std::string> & options) const
  {
    for (const std::string & mode : modes)
    {
      std::filesystem::remove(m_Folder / "out.nrrd");
      const auto plain = m_Folder.Run(mode);
      ASSERT_EQ(plain.status, 0) << mode;
      const auto before = Result();
      for (const std::string & option : options)
      {
        const auto outcome = m_Folder.Run(Text(mode, ' ', option));
        const bool isSame = outcome.status != 0 || AreAlike(Result(), before);
        const bool isCalledUnused =
          outcome.err.find("warning: " + option.substr(0, option.find(' ')) + ' ') != std::string::npos;
        EXPECT_TRUE(isSame ? outcome.err != plain.err : !isCalledUnused) << mode << ' ' << option << '\n'
                                                                         << outcome.err;
      }
    }
  }
};

TEST_F(UnusedOptions, OfHologram)
{
  const std::string light = " --wavelength 532nm --pitch 2um --size 64 --photons 500";
  Succeed("simulate hologram line.nrrd --distance 0.3mm" + light);
  Succeed("simulate hologram axis.nrrd --distance 0.05mm --object phase --phase 4 --sideband 20,-18" + light);
  ExpectNoneSilent({ "hologram line.nrrd out.nrrd --wavelength 532nm --distance 0.3mm",
                     "hologram line.nrrd out.nrrd --wavelength 532nm --distance 0.6mm --method direct --output field",
                     "hologram line.nrrd out.nrrd --wavelength 532nm --stack 0.2:0.1:0.4",
                     "hologram axis.nrrd out.nrrd --offaxis",
                     "hologram axis.nrrd out.nrrd --offaxis --output phase" },
                   { "--magnification 2", "--wavelength 600nm",  "--index 1.3",     "--method convolution",
                     "--object phase",    "--padding 0.5",       "--pad-with zero", "--keep-mean",
                     "--flatten tilt",    "--constant-phase",    "--gamma 0.7",     "--fill 3",
                     "--iterations 2",    "--quality-weights",   "--unit nm",       "--sample-index 1.4",
                     "--focus-window 3",  "--twin-iterations 5", "--channel 0",     "--fit-background 1" });
}

TEST_F(UnusedOptions, OfUnwrapAndQuadrature)
{
  Succeed("simulate quadrature s --size 64,48 --misalignment 0");
  Succeed("quadrature wrapped.nrrd --mixed s/mixed?.nrrd --reference s/reference?.nrrd --output wrapped");
  ExpectNoneSilent({ "unwrap wrapped.nrrd out.nrrd",
                     "unwrap wrapped.nrrd out.nrrd --output opd --wavelength 500nm",
                     "quadrature out.nrrd --mixed s/mixed?.nrrd" },
                   { "--wavelength 600nm",
                     "--index 1.3",
                     "--sample-index 1.4",
                     "--unit nm",
                     "--interpolation linear",
                     "--saturation 500",
                     "--fit-background 1",
                     "--frames" });
  ExpectNoneSilent({ "quadrature out.nrrd --mixed s/mixed?.nrrd --output amplitude" },
                   { "--method least-squares", "--p 1", "--tolerance 0.1", "--quality-weights", "--fit-background 1" });
}

TEST_F(UnusedOptions, OfCameraAndSpeckle)
{
  Succeed("simulate scene scene.nrrd --size 24,16 --wavelengths 450,550,650 --fov 1");
  m_Folder.Write("lens.json",
                 R"({"format": "itk-optics-lens", "version": 1, "focal_length_mm": 50, "working_f_number": 2})");
  ExpectNoneSilent({ "camera scene.nrrd out.nrrd",
                     "camera scene.nrrd out.nrrd --model none",
                     "camera scene.nrrd out.nrrd --gaussian 4um",
                     "camera scene.nrrd out.nrrd --lens lens.json" },
                   { "--fnumber 8", "--focal-length 9", "--no-fall-off", "--psf-pitch 1", "--exposure 1", "--fov 2" });
  ExpectNoneSilent({ "camera scene.nrrd out.nrrd --model none" },
                   { "--padding 0.5",
                     "--pad-with edge",
                     "--keep-padding",
                     "--clip",
                     "--rotation nearest",
                     "--no-psfs",
                     "--psf-orientation up",
                     "--nearest-wavelength" });
  Succeed("simulate burst burst.fits --size 64 --frames 10 --cutoff 0.4 --d-over-r0 5");
  ExpectNoneSilent({ "speckle burst.fits out.nrrd --cutoff 0.4", "speckle burst.fits out.nrrd --method shift-and-add" },
                   { "--wavelength 500nm",
                     "--scale 0.1",
                     "--obstruction 0.3",
                     "--d-over-r0 9",
                     "--shift-limit 3",
                     "--refine 0",
                     "--noise-filter 3",
                     "--flat-without-dark",
                     "--deconvolve" });
}
} // namespace
} // namespace itk::optics::test
