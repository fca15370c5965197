// SPDX-License-Identifier: Apache-2.0
// From camera frames to results, through `itk-optics hologram`.
#include "Core/detail/Error.h"
#include "Support/ImageFiles.h"
#include "Support/ProgramFixture.h"

#include <nlohmann/json.hpp>

namespace itk::optics::test
{
namespace
{
using ::testing::HasSubstr;

constexpr const char * Microscope = " --wavelength 532nm --pitch 2um ";

class MicroscopyProgram : public ProgramFixture
{
protected:
  void
  Simulate(const std::string & arguments) const
  {
    Succeed("simulate hologram --size 256 " + arguments + Microscope);
  }

  nlohmann::json
  Reconstruct(const std::string & arguments) const
  {
    Succeed("hologram " + arguments + " --report report.json");
    return nlohmann::json::parse(m_Folder.Read("report.json"));
  }

  LoadedImage
  Load(const std::string & name) const
  {
    return ReadImage(m_Folder / name);
  }

  /** Writes slices of 256 x 256 pixels. */
  void
  WriteStack(const std::string & name, SizeValueType slices, const std::function<float(const Index<3> &)> & value) const
  {
    const auto stack = optics::RealImage::New();
    stack->SetRegions(MakeSize(256, 256, slices));
    stack->Allocate();
    for (OffsetValueType i = 0; i < static_cast<OffsetValueType>(slices << 16); ++i)
    {
      stack->GetBufferPointer()[i] = value(stack->ComputeIndex(i));
    }
    WriteImage(m_Folder / name, *stack, slices > 1 ? 3 : 2);
  }

  void
  WritePages(const std::string & name, const std::vector<std::string> & files) const
  {
    std::vector<LoadedImage> pages(files.size());
    std::transform(files.begin(), files.end(), pages.begin(), [&](const std::string & file) { return Load(file); });
    WriteStack(
      name, pages.size(), [&](const Index<3> & at) { return pages[at[2]].real->GetPixel({ at[0], at[1], 0 }); });
  }

  static float
  Peak(const optics::RealImage & image, OffsetValueType slice = 0)
  {
    const float * first = image.GetBufferPointer() + (slice << 16);
    return *std::max_element(first, first + (1 << 16));
  }
};

TEST_F(MicroscopyProgram, WeakSparseCellsInNoiseAreFocusedAsPhase)
{
  Succeed("simulate hologram cells.nrrd --object phase --phase 0.5 --distance 2 --sideband 256,-265 --photons 1000 "
          "--wavelength 532 --pitch 2");
  for (const char * range : { "-12,12", "-7,7", "-5,1" })
  {
    const std::string said =
      Succeed(Text("hologram cells.nrrd out.nrrd --offaxis --wavelength 532 --autofocus ", range));
    EXPECT_NEAR(std::stod(said.substr(said.find("distance:") + 9)), -2, 0.1) << range;
  }
}

TEST_F(MicroscopyProgram, OffAxisSeriesBecomesOpticalPathInOneCommand)
{
  // Smooth cells of 5 and 3 rad, 0.5 and 0.9 mm out of focus.
  std::vector<LoadedImage> waves;
  for (const auto & [peak, distance] : { std::pair(5.0, 0.5), std::pair(3.0, 0.9) })
  {
    WriteStack("cell.nrrd", 1, [peak = peak](const Index<3> & at) {
      return static_cast<float>(peak * std::exp(-(std::pow(at[0] - 120, 2) + std::pow(at[1] - 140, 2)) / 300));
    });
    const auto phase = Load("cell.nrrd").real;
    const auto cell = optics::ComplexImage::New();
    cell->SetRegions(phase->GetBufferedRegion());
    cell->Allocate();
    std::transform(phase->GetBufferPointer(),
                   phase->GetBufferPointer() + (1 << 16),
                   cell->GetBufferPointer(),
                   [](float angle) { return std::polar(1.f, angle); });
    WriteImage(m_Folder / "cell.nrrd", *cell, 2);
    Reconstruct(Text("cell.nrrd wave.nrrd --output field --distance ", distance, Microscope));
    waves.push_back(Load("wave.nrrd"));
  }
  WriteStack("series.tif", 2, [&](const Index<3> & at) {
    const auto turns = static_cast<float>(80.3 * static_cast<double>(at[0]) - 75.6 * static_cast<double>(at[1])) / 256;
    return std::norm(waves[at[2]].complex->GetPixel({ at[0], at[1], 0 }) +
                     std::polar(1.f, -2 * static_cast<float>(Pi) * turns));
  });
  const auto report = Reconstruct("series.tif opd.nrrd --offaxis --autofocus -2,2 --output opd --unit nm --pitch 20um "
                                  "--magnification 10 --wavelength 532");
  EXPECT_EQ(report["object"], "phase");
  EXPECT_NEAR(report["sideband"][0], 80.3, 0.2);
  EXPECT_NEAR(report["frames"]["distance_mm"][0], -0.5, 0.03);
  EXPECT_NEAR(report["frames"]["distance_mm"][1], -0.9, 0.03);
  const auto opd = Load("opd.nrrd").real;
  ASSERT_EQ(opd->GetBufferedRegion().GetSize(), MakeSize(256, 256, 2));
  EXPECT_NEAR(opd->GetSpacing()[0], 0.002, 1e-9);
  constexpr double nanometresPerRadian = 532 / (2 * Pi);
  EXPECT_NEAR(Peak(*opd, 0), 5 * nanometresPerRadian, 0.15 * nanometresPerRadian);
  EXPECT_NEAR(Peak(*opd, 1), 3 * nanometresPerRadian, 0.15 * nanometresPerRadian);
  EXPECT_NEAR(opd->GetPixel({ 20, 20, 1 }), 0, 0.05 * nanometresPerRadian);
}

TEST_F(MicroscopyProgram, OppositeSidebandNegatesTheDistance)
{
  Simulate("raw.png --distance 1.2mm --sideband 80.3,-75.6 --photons 500");
  EXPECT_NEAR(Reconstruct(Text("raw.png out.png --offaxis --autofocus -3,3", Microscope))["distance_mm"], -1.2, 0.024);
  const auto report = Reconstruct(Text("raw.png out.png --sideband opposite --autofocus -3,3", Microscope));
  EXPECT_NEAR(report["distance_mm"], 1.2, 0.024);
  EXPECT_NEAR(report["sideband"][1], 75.6, 0.05);
  EXPECT_EQ(report["parameters"]["sideband"], "opposite");
  EXPECT_EQ(report["parameters"]["in"], "raw.png");
}

TEST_F(MicroscopyProgram, PhaseShiftedSetsAreDividedByTheirBackground)
{
  const auto fringes = [](double cell) {
    return [cell](const Index<3> & at) {
      const auto [x, y, k] =
        std::array{ static_cast<double>(at[0] - 128), static_cast<double>(at[1] - 128), static_cast<double>(at[2]) };
      const double thickness = cell * std::floor(1 + k / 3) * std::exp(-(x * x + y * y) / 900);
      return static_cast<float>(100 + 60 * std::cos(0.1 * x + 1e-3 * y * y + thickness + k * 2 * Pi / 3));
    };
  };
  WriteStack("sets.tif", 6, fringes(2));
  WriteStack("empty.tif", 3, fringes(0));
  for (const char * steps : { "--steps 0,120,240", "--set-size 3" })
  {
    const auto report = Reconstruct(Text("sets.tif out.tif ", steps, " --output unwrapped --background empty.tif"));
    EXPECT_NEAR(report["steps_deg"][2], 240, 0.1);
    EXPECT_NEAR(Peak(*Load("out.tif").real, 0), 2, 0.01);
    EXPECT_NEAR(Peak(*Load("out.tif").real, 1), 4, 0.01);
  }
  Fail("hologram sets.tif out.tif --steps 0,90,180,270", 2, "do not make whole sets of 4");
  Fail("hologram sets.tif out.tif --phase-shift --background empty.tif", 2, "needs one for each of the 6");
}

TEST_F(MicroscopyProgram, InLineFrameIsNormalisedFocusedAndFreedOfItsTwin)
{
  Simulate("ideal.nrrd --distance 1.2mm --truth truth.nrrd");
  const auto ideal = Load("ideal.nrrd").real;
  const auto light = [](const Index<3> & at) { return static_cast<float>(50 + at[0] + 30 * (at[1] / 40 % 2)); };
  WriteStack("raw.tif", 1, [&](const Index<3> & at) { return 20 + light(at) * ideal->GetPixel(at); });
  WriteStack("empty.tif", 2, [&](const Index<3> & at) { return 20 + light(at) + (at[2] == 0 ? 3.f : -3.f); });
  WriteStack("dark.tif", 1, [](const Index<3> &) { return 20; });
  const auto report = Reconstruct(Text(
    "raw.tif out.nrrd --background empty.tif --dark dark.tif --autofocus 0,1.9 --twin-removal absorbing --output field",
    Microscope));
  EXPECT_NEAR(report["distance_mm"], 1.2, 0.0045); // a tenth of the depth of field
  const auto field = Load("out.nrrd").complex;
  const auto truth = Load("truth.nrrd").complex;
  const auto error = std::transform_reduce(field->GetBufferPointer(),
                                           field->GetBufferPointer() + (1 << 16),
                                           truth->GetBufferPointer(),
                                           0.0,
                                           std::plus<>(),
                                           [](auto a, auto b) { return std::norm(a - b); });
  EXPECT_LT(std::sqrt(error / (1 << 16)), 0.02);
}

TEST_F(MicroscopyProgram, StackHasTheUsersDistancesAndASeriesOfStacksFourAxes)
{
  Simulate("raw.nrrd --distance 1.2mm");
  Reconstruct("raw.nrrd stack.nrrd --wavelength 532 --stack 0.8:0.1:1.5mm");
  Reconstruct("raw.nrrd plane.nrrd --wavelength 532 --distance 1.2mm");
  const auto stack = Load("stack.nrrd").real;
  const auto plane = Load("plane.nrrd").real;
  ASSERT_EQ(stack->GetBufferedRegion().GetSize(2), 8);
  EXPECT_LT((stack->TransformIndexToPhysicalPoint<double>({ 9, 7, 4 }) -
             plane->TransformIndexToPhysicalPoint<double>({ 9, 7, 0 }) - MakeVector(0.0, 0.0, 1.2))
              .GetNorm(),
            1e-9);
  EXPECT_NEAR(stack->GetPixel({ 60, 70, 4 }), plane->GetPixel({ 60, 70, 0 }), 1e-5);

  Reconstruct("raw.nrrd sharp.png --wavelength 532 --stack 0.8:0.05:1.5mm --all-in-focus --depth-map depth.nrrd");
  const auto * darkest = std::min_element(plane->GetBufferPointer(), plane->GetBufferPointer() + (1 << 16));
  EXPECT_NEAR(Load("depth.nrrd").real->GetBufferPointer()[darkest - plane->GetBufferPointer()], 1.2, 0.02);

  WritePages("series.tif", { "raw.nrrd", "raw.nrrd", "raw.nrrd" });
  Reconstruct(Text("series.tif stacks.nrrd --stack 0.8:0.1:1.5mm", Microscope));
  const auto stacks = Load("stacks.nrrd");
  EXPECT_EQ(stacks.time.volumes, 3);
  EXPECT_NEAR(stacks.real->GetPixel({ 60, 70, 20 }), plane->GetPixel({ 60, 70, 0 }), 1e-5);
}

TEST_F(MicroscopyProgram, PointSourceAndOutputPitchSetTheScale)
{
  Simulate("raw.nrrd --distance 1.2mm");
  // Under a source at 0.4 mm, a plane at 0.3 mm is magnified four times, and blurred as one at 1.2 mm would be.
  const auto report =
    Reconstruct("raw.nrrd out.nrrd --wavelength 532 --source-distance 0.4 --autofocus 0.1,0.31 --method convolution");
  EXPECT_NEAR(report["distance_mm"], 0.3, 0.001);
  EXPECT_NEAR(report["source_magnification"], 4, 0.03);
  EXPECT_NEAR(Load("out.nrrd").real->GetSpacing()[0], 0.0005, 1e-5);

  Reconstruct("raw.nrrd plane.nrrd --wavelength 532 --distance 1.2");
  Reconstruct("raw.nrrd zoom.nrrd --wavelength 532 --distance 1.2 --output-pitch 0.5um --output-size 100,80 "
              "--output-centre -0.1,0.05");
  EXPECT_NEAR(Load("zoom.nrrd").real->GetPixel({ 54, 40, 0 }), Load("plane.nrrd").real->GetPixel({ 79, 153, 0 }), 1e-4);
}

TEST_F(MicroscopyProgram, BadInputNamesItsCause)
{
  Simulate("raw.nrrd --distance 1.2mm");
  Succeed(Text("simulate hologram small.nrrd --size 64 --distance 0.1", Microscope));
  WritePages("series.tif", { "raw.nrrd", "raw.nrrd" });
  const std::string start = "hologram raw.nrrd out.nrrd --wavelength 532 ";
  Fail(start, 2, "--distance is missing");
  Fail(start + "--offaxis", 1, "no carrier");
  Fail(start + "--sideband 0,0", 2, "zero order");
  Fail(start + "--sideband upper", 2, "X,Y|opposite");
  Fail(
    start + "--sideband 50,50 --background small.nrrd", 1, "256 x 256 pixels, as the hologram is, but it has 64 x 64");
  Fail(start + "--autofocus 2,1", 2, "reversed");
  Fail(start + "--autofocus 1,2 --roi 200,0,100,100", 2, "leaves the image");
  Fail(start + "--autofocus 1,2 --roi -5,0,100,100", 2, "outside the image");
  Fail(start + "--autofocus 1,2 --source-distance 1.5", 2, "beyond the point source");
  Fail(start + "--distance 1 --roi 0,0,10,10", 2, "only with --autofocus");
  Fail(start + "--stack 1,2", 2, "FIRST:STEP:LAST");
  Fail(start + "--distance 1 --twin-removal support", 2, "needs a support image");
  Fail(start + "--distance 1 --sideband 50,50 --twin-removal phase", 2, "is for in-line frames");
  Fail(start + "--phase-shift", 2, "from 3 to 256 frames, not 1");
  Fail(Text("hologram series.tif out.png --distance 1", Microscope), 2, "cannot hold the 2 slices");

  for (const char * name : { "f0.nrrd", "f1.nrrd", "f2.nrrd", "f3.nrrd" })
  {
    m_Folder.Write(name, m_Folder.Read("raw.nrrd"));
  }
  Fail("hologram f?.nrrd --steps 0,90,180", 2, "f3.nrrd");

  const auto outcome = m_Folder.Run(start + "--autofocus 0.5,1.15");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("end of the range"));
}
} // namespace
} // namespace itk::optics::test
