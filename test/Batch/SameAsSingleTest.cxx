// SPDX-License-Identifier: Apache-2.0
// Filters and calibration are kept from one input of a batch to the next, and nothing else may be.
#include "IO/Optics/LensFile.h"
#include "Support/BatchFixture.h"
#include "Support/Devices.h"
#include "Support/Scenes.h"

namespace itk::optics::test
{
namespace
{
class SameAsSingle
  : public BatchFixture
  , public ::testing::WithParamInterface<std::string>
{
protected:
  using Inputs = std::map<std::string, std::string>; ///< the files, by the stem of their output

  void
  SetUp() override
  {
    if (GetParam() == "cuda")
    {
      RequireGpu();
    }
  }

  void
  Do(const std::string & arguments) const
  {
    const auto outcome = m_Folder.Run(arguments + " --backend " + GetParam());
    EXPECT_EQ(outcome.status, 0) << arguments << '\n' << outcome.err;
  }

  /** In one lane, which has every input after another, and in several. A % in `options` is a further output's stem. */
  void
  Compare(const std::string & command,
          const Inputs &      inputs,
          const std::string & options,
          const std::string & format = "nrrd") const
  {
    SCOPED_TRACE(options);
    const auto with = [&](const std::string & stem) {
      const std::size_t at = options.find('%');
      return at == std::string::npos ? options : std::string(options).replace(at, 1, stem);
    };
    std::filesystem::remove_all(m_Folder / "right");
    MakeFolder("right");
    std::string list;
    for (const auto & [stem, files] : inputs)
    {
      const std::string out = Text(" right/", stem, '.', format, ' ');
      Do(command + (command == "quadrature" ? Text(out, "--mixed ", files, ' ') : Text(' ', files, out)) +
         with("right/" + stem + '_'));
      list += files + '\n';
    }
    m_Folder.Write("list.txt", list);
    for (const int jobs : { 1, 3 })
    {
      std::filesystem::remove_all(m_Folder / "out");
      Do(Text(command, " --batch list.txt --outdir out --jobs ", jobs, " --format ", format, ' ', with("")));
      ExpectComplete("out", "right");
    }
  }
};

INSTANTIATE_TEST_SUITE_P(, SameAsSingle, ::testing::Values("cpu", "cuda"), [](const auto & backend) {
  return backend.param;
});

TEST_P(SameAsSingle, InLineHolograms)
{
  Do(Text("simulate hologram a.png --size 96 --distance 1mm", Light));
  Do(Text("simulate hologram b.tif --size 96 --distance 1.4mm --photons 500", Light));
  Do(Text("simulate hologram c.fits --size 80,64 --distance 0.8mm", Light));
  Do(Text("simulate hologram d.mha --size 96 --distance 1mm --output field", Light));
  Do(Text("simulate hologram empty.nii --size 96 --distance 2mm --object phase --phase 0.1", Light));
  const Inputs alike{ { "a", "a.png" }, { "b", "b.tif" } };
  const Inputs mixed{ { "a", "a.png" }, { "b", "b.tif" }, { "c", "c.fits" }, { "d", "d.mha" } };
  Compare("hologram", mixed, Text("--autofocus 0.5mm,2mm", Light), "png");
  Compare("hologram", mixed, Text("--stack 0.8:0.2:1.2mm --output field", Light), "nii.gz");
  Compare("hologram", mixed, Text("--stack 0.8:0.2:1.2mm --all-in-focus --depth-map %depth.tif", Light), "mha");
  Compare(
    "hologram",
    alike,
    Text("--distance 1mm --background empty.nii --twin-removal absorbing --twin-iterations 3 --output-size 50", Light));
}

TEST_P(SameAsSingle, OffAxisAndPhaseShiftedHolograms)
{
  const std::string cells = Text(" --size 128 --distance 0.1mm --object phase", Light);
  Do("simulate hologram a.nrrd --sideband 30,-34" + cells);
  Do("simulate hologram b.nrrd --sideband -36,-28 --phase 2" + cells);
  Do("simulate hologram c.nrrd --sideband 30,-34 --phase 3" + cells);
  Do("simulate hologram empty.nrrd --sideband 30,-34 --phase 0.01" + cells);
  Compare("hologram", { { "a", "a.nrrd" }, { "b", "b.nrrd" } }, "--sideband opposite --output unwrapped");
  Compare(
    "hologram", { { "a", "a.nrrd" }, { "c", "c.nrrd" } }, "--offaxis --background empty.nrrd --output phase", "tif");
  Compare("hologram", { { "a", "a.nrrd b.nrrd c.nrrd" }, { "b", "b.nrrd empty.nrrd a.nrrd" } }, "--steps 0,120,240");
}

TEST_P(SameAsSingle, QuadratureAndUnwrapping)
{
  Do("simulate quadrature a --size 160,128 --pitch 1um");
  Do("simulate quadrature b --size 160,128 --pitch 1um --photons 10");
  const Inputs      sets{ { "a_mixed0", "a/mixed?.nrrd" }, { "b_mixed0", "b/mixed?.nrrd" } };
  const std::string beams = "--signal a/signal?.nrrd --reference a/reference?.nrrd --dark a/dark?.nrrd ";
  Compare("quadrature", sets, beams + "--calibration a/target?.nrrd --fit-background 1 --residues %residues.png");
  Compare("quadrature", sets, beams + "--transforms a/cameras.tfm --output wrapped");
  Do("quadrature --batch '?/mixed{0,1,2,3}.nrrd' --outdir wrapped " + beams +
     "--transforms a/cameras.tfm --output wrapped");
  ExpectComplete("wrapped", "right");

  const Inputs phases{ { "a_mixed0", "wrapped/a_mixed0.nrrd" }, { "b_mixed0", "wrapped/b_mixed0.nrrd" } };
  Compare("unwrap", phases, "--weights a/reference0.nrrd --output opd --wavelength 500nm", "fits");
  Compare("unwrap", phases, "--method least-squares --background wrapped/a_mixed0.nrrd");
}

TEST_P(SameAsSingle, Scenes)
{
  Do("simulate scene a.mat --size 48,32 --wavelengths 450:50:650 --fov 2");
  Do("simulate scene b.nrrd --size 48,32 --wavelengths 500:25:600 --fov 1 --object edge");
  Do("simulate scene c.mat --size 30,30 --wavelengths 450:100:650 --fov 2 --distance 2m --object points --step 7");
  m_Folder.Write("lens.json", io::LensAsJson(*MakeLens({ 0, 0.1 }, { 450, 650 }, 64, Coma)));
  const Inputs scenes{ { "a", "a.mat" }, { "b", "b.nrrd" }, { "c", "c.mat" } };
  Compare("camera", scenes, "--fnumber 8");
  Compare("camera", scenes, "--gaussian 3um --exposure 1", "png");
  Compare("camera", scenes, "--lens lens.json", "tif");
  Compare("convert", scenes, "--output xyz");
}

TEST_P(SameAsSingle, Bursts)
{
  const std::string seeing = " --cutoff 0.35 --frames 12 --d-over-r0 ";
  Do("simulate burst a.fits --size 64" + seeing + "5");
  Do("simulate burst b.fits --size 64 --seed 2" + seeing + "9");
  Do("simulate burst c.nrrd --size 80,48" + seeing + "7");
  Do("simulate burst star.fits --size 64 --object star" + seeing + "7");
  Do("simulate burst dark.fits --size 64 --photons 5" + seeing + "7");
  Compare("speckle", { { "a", "a.fits" }, { "b", "b.fits" }, { "c", "c.nrrd" } }, "--cutoff 0.35 --tile 48", "fits");
  Compare("speckle", { { "a", "a.fits" }, { "b", "b.fits" } }, "--cutoff 0.35 --dark dark.fits --reference star.fits");
}
} // namespace
} // namespace itk::optics::test
