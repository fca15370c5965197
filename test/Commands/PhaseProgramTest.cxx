// SPDX-License-Identifier: Apache-2.0
// unwrap, quadrature and simulate quadrature, as a user runs them.
#include "Core/detail/Error.h"
#include "Support/Geometry.h"
#include "Support/ImageFiles.h"
#include "Support/Phases.h"
#include "Support/ProgramFixture.h"

#include <nlohmann/json.hpp>

namespace itk::optics::test
{
namespace
{
using ::testing::HasSubstr;

constexpr Size<3>      Flat{ { 40, 30, 1 } };
constexpr const char * Frames =
  " --mixed s/mixed?.nrrd --signal s/signal?.nrrd --reference s/reference?.nrrd --dark s/dark?.nrrd ";

class PhaseProgram : public ProgramFixture
{
protected:
  template <typename TImage>
  void
  Save(const std::string & name, const SmartPointer<TImage> & image, const TimeAxis & layout = {}) const
  {
    WriteImage(m_Folder / name, *image, image->GetBufferedRegion().GetSize(2) > 1 ? 3 : 2, layout);
  }

  Phase::Pointer
  Load(const std::string & name = "out.nrrd") const
  {
    return ReadImage(m_Folder / name).real;
  }

  nlohmann::json
  Json(const std::string & name = "report.json") const
  {
    return nlohmann::json::parse(m_Folder.Read(name));
  }

  /** Changes a frame of the simulation. */
  void
  Edit(const std::string & name, const std::function<void(Phase &)> & edit) const
  {
    const auto frame = Load(name);
    edit(*frame);
    Save(name, frame);
  }
};

TEST_F(PhaseProgram, AStackIsAVolumeOrFrames)
{
  // Each slice lies 2 rad above the last.
  const auto size = MakeSize(40, 30, 6);
  const auto truth = [](int x, int y, int z) { return Hills(x, y, 0) + 2 * z; };
  Save("in.tif", DrawWrapped(size, truth));
  Save("mask.png", Draw<PhaseMask>(Flat, [](int x, int y, int) { return x + y > 0 ? 255 : 0; }));
  Succeed("unwrap in.tif out.nrrd --mask mask.png");
  EXPECT_EQ(ShareOnWrongCycle(*Load(), *Draw(size, truth)), 0);
  EXPECT_EQ(CountNan(*Load()), 6U);

  Succeed("unwrap in.tif out.nrrd --frames --mask mask.png --report report.json");
  EXPECT_EQ(Json()["frames"]["islands"], nlohmann::json(std::vector(6, 1)));
  EXPECT_EQ(ShareOnWrongCycle(*Load(), *Draw(size, truth)), 0) << "each frame follows on from the last";
  Fail("unwrap in.tif out.png", 2, "cannot hold the 6 slices");
}

TEST_F(PhaseProgram, ASeriesIsUnwrappedVolumeByVolume)
{
  const auto size = MakeSize(12, 10, 5 * 3);
  const auto echoes = [](int x, int y, int z) {
    return 0.3 * (1 + std::floor(z / 5.0)) * (x - 5 + y - 4 + 2 * (z % 5 - 2));
  };
  const auto wrapped = DrawWrapped(size, echoes);
  wrapped->SetSpacing(MakeVector(0.5, 0.75, 2.0));
  wrapped->SetOrigin(MakePoint(1.0, 2.0, 3.0));
  Save("mask.nrrd", Draw<PhaseMask>(MakeSize(12, 10, 5), [](int x, int y, int z) { return x + y + z > 0; }));
  for (const std::string ending : { ".nii.gz", ".nrrd", ".mha" })
  {
    Save("in" + ending, wrapped, { true, 3, 0.25, 0 });
    Succeed(Text("unwrap in", ending, " out", ending, " --mask mask.nrrd --report report.json"));
    const LoadedImage result = ReadImage(m_Folder / ("out" + ending));
    EXPECT_EQ(result.time.volumes, 3U);
    EXPECT_EQ(result.time.step, 0.25);
    EXPECT_TRUE(HaveSameGeometry(result.real, wrapped));
    EXPECT_LT(GreatestDifference(*result.real, *Draw(size, echoes)), 1e-5);
    EXPECT_EQ(Json()["masked_pixels"], 3);
  }
  EXPECT_THAT(Succeed("info out.nrrd"), HasSubstr("12 x 10 x 5 x 3"));
  Succeed("convert in.nrrd copy.nrrd");
  EXPECT_EQ(ReadImage(m_Folder / "copy.nrrd").Sides(), ReadImage(m_Folder / "in.nrrd").Sides());
}

TEST_F(PhaseProgram, AnNrrdListStaysAList)
{
  const std::string start = "NRRD0004\ntype: float\ndimension: 4\nspace: left-posterior-superior\nencoding: ascii\n";
  m_Folder.Write("list.nrrd",
                 start + "sizes: 3 3 1 1\nkinds: list domain domain domain\n"
                         "space directions: none (2,0,0) (0,1,0) (0,0,1)\n\n2 0 1  3 1 1  -2.2831853 2 1\n");
  m_Folder.Write("time.nrrd",
                 start + "sizes: 3 1 1 3\nkinds: domain domain domain time\n"
                         "space directions: (2,0,0) (0,1,0) (0,0,1) none\n\n2 3 -2.2831853  0 1 2  1 1 1\n");
  for (const char * name : { "list", "time" })
  {
    Succeed(Text("unwrap ", name, ".nrrd out.nrrd"));
    EXPECT_THAT(ValuesOf(*Load()), ::testing::Pointwise(::testing::FloatNear(1e-6f), { 2, 3, 4, 0, 1, 2, 1, 1, 1 }));
    EXPECT_THAT(m_Folder.Read("out.nrrd"), HasSubstr("kinds: domain domain domain list\n"));
    EXPECT_EQ(Load()->GetSpacing()[0], 2);
  }
}

TEST_F(PhaseProgram, BothOfNiftisTransformsAreKept)
{
  constexpr std::size_t codes = 252;    // qform_code, and from there all that says where the image lies
  constexpr std::size_t sformEnd = 328; // after srow_z
  Save("in.nii", DrawWrapped(MakeSize(12, 10, 5), Hills));
  std::string file = m_Folder.Read("in.nii");
  file[codes + 2] = 4; // the sform is in MNI space
  const float offset = 17.5f;
  std::memcpy(&file[sformEnd - sizeof(offset)], &offset, sizeof(offset));
  m_Folder.Write("in.nii", file);
  Succeed("unwrap in.nii out.nii");
  EXPECT_EQ(m_Folder.Read("out.nii").substr(codes, sformEnd - codes), file.substr(codes, sformEnd - codes));
  EXPECT_EQ(Jumps(*Load("out.nii")), 0U);
}

TEST_F(PhaseProgram, ScannerIntegersNeedTheirRange)
{
  const auto steps = [](int x, int y, int) { return 100 * x - 37 * y; };
  const auto save = [&](const std::string & name, int least, int period, auto pixel) {
    Save(name, Draw<Image<decltype(pixel), 3>>(Flat, [&](int x, int y, int z) {
           return least + (steps(x, y, z) + 8192) % period;
         }));
  };
  const auto expect = [&](int period) {
    const auto truth = Draw(Flat, [&](int x, int y, int z) { return steps(x, y, z) * 2 * Pi / period - Pi; });
    EXPECT_LT(Incongruence(*Load(), *truth), 1e-4);
    EXPECT_EQ(Jumps(*Load()), 0U);
  };
  save("bytes.png", 0, 256, std::uint8_t{});
  Fail("unwrap bytes.png out.nrrd", 2, "--range 0,255");
  Succeed("unwrap bytes.png out.nrrd --range 0,255");
  expect(256);
  save("floats.nii", -4096, 8192, 0.f);
  Fail("unwrap floats.nii out.nrrd", 2, "--range");
  Fail("unwrap floats.nii out.nrrd --range 0,4095", 2, "does not cover");
  Succeed("unwrap floats.nii out.nrrd --range -4096,4095");
  expect(8192);
  save("short.nii", 0, 4096, 0.f);
  EXPECT_THAT(m_Folder.Run("unwrap short.nii out.nrrd --range -4096,4095").err, HasSubstr("may be too wide"));

  Save("waves.nrrd", Draw(Flat, [](int x, int y, int z) { return std::remainder(Hills(x, y, z) / (2 * Pi), 1); }));
  Fail("unwrap waves.nrrd out.nrrd", 2, "as turns or multiples of pi do");
  Succeed("unwrap waves.nrrd out.nrrd --range -0.5,0.5");
  EXPECT_LT(Incongruence(*Load(), *Draw(Flat, Hills)), 1e-4);
}

TEST_F(PhaseProgram, BackgroundsComeOffAndPhaseBecomesLength)
{
  const auto cell = [](int x, int y, int) {
    return std::max(8 - 0.08 * (std::pow(x - 20, 2) + std::pow(y - 15, 2)), 0.0);
  };
  const auto asField = [](const Formula & phase) {
    return Draw<PhaseField>(Flat, [&](int x, int y, int z) { return std::polar(2.0, phase(x, y, z)); });
  };
  const auto both = [&](int x, int y, int z) { return cell(x, y, z) + 2.9 * x + Hills(x, y, z); };
  const auto empty = [](int x, int y, int z) { return 2.9 * x + Hills(x, y, z); };
  Save("phase.nrrd", DrawWrapped(Flat, both));
  Save("field.nrrd", asField(both));
  Save("empty-phase.nrrd", DrawWrapped(Flat, empty));
  Save("empty-field.nrrd", asField(empty));
  for (const char * input : { "phase", "field" })
  {
    for (const char * background : { "phase", "field" })
    {
      Succeed(Text("unwrap ", input, ".nrrd out.nrrd --background empty-", background, ".nrrd"));
      EXPECT_LT(GreatestDifference(*Draw(Flat, cell), *Load()), 1e-5) << input << background;
    }
  }

  Save("tilted.nrrd", DrawWrapped(Flat, [&](int x, int y, int z) { return cell(x, y, z) + 0.4 * x - 0.2 * y + 1; }));
  Succeed("unwrap tilted.nrrd out.nrrd --fit-background 1 --output opd --wavelength 500nm --pitch 2um");
  EXPECT_NEAR(Load()->GetPixel({ { 20, 15, 0 } }), 8 * 0.0005 / (2 * Pi), 1e-8);
  EXPECT_DOUBLE_EQ(Load()->GetSpacing()[1], 0.002);
  Succeed("unwrap tilted.nrrd out.nrrd --fit-background 1 --output thickness --wavelength 500 --index 1.33 "
          "--sample-index 1.37 --unit um");
  EXPECT_NEAR(Load()->GetPixel({ { 20, 15, 0 } }), 8 * 0.5 / (2 * Pi * 0.04), 1e-4);
  Fail("unwrap tilted.nrrd x.nrrd --output opd", 2, "--wavelength is missing");
  Fail("unwrap tilted.nrrd x.nrrd --output thickness --wavelength 500 --sample-index 1.37", 2, "--index is missing");
}

TEST_F(PhaseProgram, ReportsResiduesMasksAndConvergence)
{
  Save("in.nrrd", DrawWrapped(Flat, [](int x, int y, int) { return std::atan2(y - 3.5, x - 20.5); }));
  Succeed("unwrap in.nrrd out.nrrd --residues map.nrrd --report report.json");
  EXPECT_EQ(Json()["residues"], 1);
  EXPECT_EQ(Json()["jumps"], 4);
  EXPECT_EQ(Json()["converged"], true);
  EXPECT_EQ(Load("map.nrrd")->GetPixel({ { 20, 3, 0 } }), 1);
  Succeed("unwrap in.nrrd out.nrrd --method least-squares");
  EXPECT_EQ(Jumps(*Load()), 0U);
  EXPECT_THAT(m_Folder.Run("unwrap in.nrrd out.nrrd --iterations 1 --solver-iterations 1").err,
              HasSubstr("did not converge"));

  Save("zero.nrrd", Draw(Flat, [](int, int, int) { return 0; }));
  EXPECT_THAT(m_Folder.Run("unwrap in.nrrd out.nrrd --mask zero.nrrd --fill -7").err,
              HasSubstr("every pixel is masked"));
  EXPECT_EQ(ValuesOf(*Load()), std::vector(1200, -7.f));
  Fail("unwrap in.nrrd x.nrrd --weights zero.nrrd", 1, "all zero");
  Save("small.nrrd", Draw(MakeSize(30, 40, 1), [](int, int, int) { return 1; }));
  Fail("unwrap in.nrrd x.nrrd --mask small.nrrd", 1, "small.nrrd has a size of 30 x 40, but in.nrrd has 40 x 30");
  Fail("unwrap in.nrrd x.nrrd --method least-squares --p 1", 2, "--p applies only");
}

TEST_F(PhaseProgram, CleanFramesGiveTheEmbryoBack)
{
  Succeed("simulate quadrature s --size 200,160 --pitch 0.5um --no-noise --misalignment 0");
  Succeed(Text("quadrature out.nrrd", Frames));
  const auto truth = ValuesOf(*Load("s/phase.nrrd"));
  EXPECT_GT(*std::max_element(truth.begin(), truth.end()), 3 * Pi);
  EXPECT_LT(GreatestDifference(*Load("s/phase.nrrd"), *Load()), 1e-3);
  EXPECT_TRUE(HaveSameGeometry(Load(), Load("s/mixed0.nrrd")));

  Succeed(Text("quadrature field.nrrd", Frames, "--output field"));
  Succeed(Text("quadrature wrapped.nrrd", Frames, "--output wrapped"));
  EXPECT_LT(Incongruence(*Load(), *Load("wrapped.nrrd")), 1e-5);
  for (const char * background : { "field.nrrd", "wrapped.nrrd", "s/mixed?.nrrd" })
  {
    Succeed(Text("quadrature flat.nrrd", Frames, "--background ", background));
    EXPECT_LT(GreatestDifference(*Draw(MakeSize(200, 160, 1), [](int, int, int) { return 0; }), *Load("flat.nrrd")),
              1e-5);
  }
}

TEST_F(PhaseProgram, MisalignedCamerasAreFoundSavedAndReused)
{
  Succeed("simulate quadrature s --size 240,200 --pitch 0.4um --photons 4000 --report truth.json");
  const auto truth = Load("s/phase.nrrd");
  Succeed(Text("quadrature out.nrrd", Frames));
  EXPECT_GT(GreatestDifference(*Load(), *truth), 0.4);
  Succeed(Text("quadrature out.nrrd", Frames, "--transforms s/cameras.tfm"));
  EXPECT_LT(GreatestDifference(*Load(), *truth), 0.1);
  Succeed(Text(
    "quadrature out.nrrd", Frames, "--calibration s/target?.nrrd --save-transforms found.tfm --report report.json"));
  EXPECT_LT(GreatestDifference(*Load(), *truth), 0.1);

  std::string numbers;
  for (const char * camera : { "1", "2", "3" })
  {
    const auto found = Json()["matrices"][camera];
    EXPECT_NEAR(found[2], Json("truth.json")["matrices"][camera][2], 0.1);
    numbers += Text(" --matrix", camera, ' ', found.dump().substr(1, found.dump().size() - 2));
  }
  for (const std::string & option : { numbers, std::string("--transforms found.tfm") })
  {
    Succeed(Text("quadrature again.nrrd", Frames, option));
    EXPECT_LT(GreatestDifference(*Load("again.nrrd"), *Load()), 1e-5);
  }
}

TEST_F(PhaseProgram, StacksAreATimeSeriesOrExposuresToAverage)
{
  const auto size = MakeSize(40, 30, 3);
  const auto phase = [](int x, int, int z) { return 0.1 * z * (x - 20); };
  for (int n = 0; n < 4; ++n)
  {
    Save(Text('m', n, ".tif"), Draw(size, [&](int x, int y, int z) {
           return 200 * (n + 1) + 20 * std::sqrt(n + 1) * std::cos(phase(x, y, z) + n * Pi / 2);
         }));
    Save(Text('r', n, ".tif"),
         Draw(MakeSize(40, 30, 2), [&](int, int, int z) { return 200 * (n + 1) + 9 * n * (2 * z - 1); }));
  }
  Succeed("quadrature out.nrrd --mixed m?.tif --reference r?.tif");
  EXPECT_LT(GreatestDifference(*Draw(size, phase), *Load()), 1e-4);
}

TEST_F(PhaseProgram, BadFramesAreMaskedOrNamed)
{
  Succeed("simulate quadrature s --size 64 --no-noise --misalignment 0");
  Edit("s/reference1.nrrd", [](Phase & frame) { frame.SetPixel({ { 3, 4, 0 } }, 0); });
  Edit("s/reference2.nrrd", [](Phase & frame) { frame.SetPixel({ { 30, 40, 0 } }, 4095); });
  Succeed(Text("quadrature out.nrrd", Frames, "--report report.json"));
  EXPECT_EQ(CountNan(*Load()), 2U);
  EXPECT_EQ(Json()["saturation"], 4095);
  EXPECT_LT(GreatestDifference(*Load(), *Load("s/phase.nrrd")), 1e-3);

  Fail(
    Text("quadrature x.nrrd", Frames, "--matrix2 1,2,0,2,4,0"), 2, "the matrix of camera 2 (1,2,0,2,4,0) is singular");
  Fail("quadrature x.nrrd --mixed s/mixed[012].nrrd", 2, "--mixed takes 4 files, not 3");
  Fail(Text("quadrature x.nrrd", Frames, "--transforms s/cameras.tfm s/cameras.tfm"), 2, "hold 8");
  Fail(Text("quadrature x.nrrd", Frames, "--output amplitude --quality-weights"), 2, "applies only");
  Save("s/dark3.nrrd", Draw(Flat, [](int, int, int) { return 0; }));
  Fail(Text("quadrature x.nrrd", Frames), 1, "s/dark3.nrrd has a size of 40 x 30, but s/mixed0.nrrd has 64 x 64");
}
} // namespace
} // namespace itk::optics::test
