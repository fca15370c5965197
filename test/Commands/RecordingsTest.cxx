// SPDX-License-Identifier: Apache-2.0
// Real holograms through the program. The expected values come from an independent reconstruction in NumPy.
#include "Core/detail/Error.h"
#include "Support/Devices.h"
#include "Support/Files.h"
#include "Support/ImageFiles.h"
#include "Support/Phases.h"
#include "itkIndexRange.h"

#include <nlohmann/json.hpp>

#include <iomanip>

namespace itk::optics::test
{
namespace
{
using optics::RealImage;
using Region = ImageRegion<3>;

class Recordings : public ::testing::TestWithParam<const char *>
{
protected:
  void
  SetUp() override
  {
    RequireRecordings(GetParam());
  }

  static std::string
  File(const std::string & name)
  {
    return Text(std::quoted(Recording("holograms/" + name)), ' ');
  }

  /** `arguments` start with the input. */
  LoadedImage
  Reconstruct(const std::string & arguments, double distance) const
  {
    Process(Text(arguments, " --distance ", distance));
    return ReadImage(m_Folder / "out.nrrd");
  }

  /** The report of a run that warns of nothing, and writes out.nrrd. */
  nlohmann::json
  Process(const std::string & arguments) const
  {
    const auto outcome =
      m_Folder.Run(Text("hologram ", arguments, " --report report.json out.nrrd --backend ", GetParam()));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.err, "");
    auto report = nlohmann::json::parse(m_Folder.Read("report.json"));
    EXPECT_EQ(report["backend"], GetParam());
    return report;
  }

  double
  PeakOfOutput() const
  {
    const auto image = ReadImage(m_Folder / "out.nrrd").real;
    return *std::max_element(image->GetBufferPointer(),
                             image->GetBufferPointer() + image->GetBufferedRegion().GetNumberOfPixels());
  }

  /** The one of first, first + step, ... last at which the reconstruction scores highest. */
  double
  BestDistance(const std::string &                                arguments,
               double                                             first,
               double                                             step,
               double                                             last,
               const std::function<double(const LoadedImage &)> & score) const
  {
    std::map<double, double> byScore;
    for (int i = 0; first + i * step < last + step / 2; ++i)
    {
      byScore[score(Reconstruct(arguments, first + i * step))] = first + i * step;
    }
    return byScore.rbegin()->second;
  }

  Folder m_Folder;
};

TEST_P(Recordings, ACellKeepsItsMassInATightCrop)
{
  const auto crop = [&](const std::string & name, int half) {
    const auto whole = ReadImage(Recording("holograms/offaxis_cell/" + name + ".png")).real;
    const auto part = Draw(MakeSize(2 * half, 2 * half, 1),
                           [&](int x, int y, int) { return whole->GetPixel({ 104 - half + x, 98 - half + y, 0 }); });
    WriteImage(m_Folder / (name + ".nrrd"), *part, 2);
  };
  // In picograms, within a circle round the cell: 633 nm, pixels of 0.107 um, and 0.18 um^3/pg.
  const auto mass = [&](int half) {
    const auto phase = ReadImage(m_Folder / "out.nrrd").real;
    double     sum = 0;
    for (const auto & index : ImageRegionIndexRange<3>(phase->GetBufferedRegion()))
    {
      sum += std::hypot(index[0] - half, index[1] - half) < 68 ? phase->GetPixel(index) : 0;
    }
    return sum * 0.633 / (2 * Pi) * 0.107 * 0.107 / 0.18;
  };
  for (const int half : { 98, 80, 76, 72, 68 })
  {
    crop("hologram", half);
    crop("reference", half);
    Process("hologram.nrrd --background reference.nrrd --offaxis --output unwrapped");
    EXPECT_NEAR(mass(half) / 252, 1, 0.03) << half;
    const auto alone =
      m_Folder.Run(Text("hologram hologram.nrrd out.nrrd --offaxis --output unwrapped --backend ", GetParam()));
    EXPECT_NEAR(mass(half) / 252, 1, 0.05) << half;
    EXPECT_EQ(alone.status, half < 76 ? 1 : 0) << half << alone.err;
  }
}

INSTANTIATE_TEST_SUITE_P(, Recordings, ::testing::Values("cpu", "cuda"), [](const auto & backend) {
  return backend.param == std::string("cpu") ? "CPU" : "GPU";
});

/** sqrt(standard deviation / mean) of the amplitude. */
double
Tamura(const RealImage & amplitude, const Region & region)
{
  double sum = 0;
  double squares = 0;
  for (const auto & index : ImageRegionIndexRange<3>(region))
  {
    sum += amplitude[index];
    squares += std::pow(amplitude[index], 2);
  }
  return std::pow(squares * static_cast<double>(region.GetNumberOfPixels()) / (sum * sum) - 1, 0.25);
}

void
ExpectIntensityCentroid(const RealImage & amplitude, const Region & region, double x, double y)
{
  double                sum = 0;
  std::array<double, 2> moment{};
  for (const auto & index : ImageRegionIndexRange<3>(region))
  {
    const double intensity = std::pow(amplitude[index], 2);
    sum += intensity;
    moment[0] += intensity * static_cast<double>(index[0]);
    moment[1] += intensity * static_cast<double>(index[1]);
  }
  EXPECT_NEAR(moment[0] / sum, x, 1);
  EXPECT_NEAR(moment[1] / sum, y, 1);
}

TEST_P(Recordings, SchnarsDie)
{
  const std::string die = File("fresnel_dice/ulf7.BMP") + "--wavelength 632.8nm --pitch 6.8um";
  const Region      region{ { 420, 270, 0 }, { 190, 180, 1 } };
  const auto        amplitude = Reconstruct(die, 1054).real;
  EXPECT_NEAR(amplitude->GetSpacing()[0], 95.8e-3, 0.05e-3);
  ExpectIntensityCentroid(*amplitude, region, 509, 390);
  EXPECT_NEAR(
    BestDistance(die, 940, 40, 1300, [&](const auto & image) { return Tamura(*image.real, region); }), 1110, 60);
}

TEST_P(Recordings, SecondDie)
{
  const std::string die = File("fresnel_dice/die_1.jpg") + "--wavelength 632.8nm --pitch 7um";
  const Region      region{ { 292, 150, 0 }, { 208, 200, 1 } };
  const auto        amplitude = Reconstruct(die, 440).real;
  EXPECT_NEAR(amplitude->GetSpacing()[0], 77.7e-3, 0.05e-3);
  ExpectIntensityCentroid(*amplitude, region, 379, 262);
  EXPECT_EQ(BestDistance(die, 300, 20, 520, [&](const auto & image) { return Tamura(*image.real, region); }), 440);
}

TEST_P(Recordings, InlineSphere)
{
  const std::string sphere = File("inline_sphere/image01.jpg") + "--background " + File("inline_sphere/bg01.jpg") +
                             File("inline_sphere/bg02.jpg") + File("inline_sphere/bg03.jpg") +
                             "--wavelength 660nm --index 1.33 --pitch 0.0851um --output field";
  Index<3>          where{};
  const auto        peak = [&](const LoadedImage & image) {
    const auto * pixels = image.complex->GetBufferPointer();
    const auto * end = pixels + image.complex->GetBufferedRegion().GetNumberOfPixels();
    const auto   mean =
      std::accumulate(
        pixels, end, std::complex<double>(), [](auto sum, std::complex<double> value) { return sum + value; }) /
      static_cast<double>(end - pixels);
    const auto   contrast = [&](std::complex<double> value) { return std::abs(value - mean); };
    const auto * greatest = std::max_element(pixels, end, [&](auto a, auto b) { return contrast(a) < contrast(b); });
    where = image.complex->ComputeIndex(greatest - pixels);
    return contrast(*greatest);
  };
  EXPECT_NEAR(BestDistance(sphere, 16.1e-3, 0.3e-3, 18.5e-3, peak), 17.3e-3, 1e-9);
  EXPECT_NEAR(peak(Reconstruct(sphere, 17.3e-3)), 1.85, 0.01);
  EXPECT_EQ(where, MakeIndex(257, 285, 0));
}

TEST_P(Recordings, Hl60Field)
{
  // A phase object is in focus where its amplitude is flattest.
  const auto flatness = [](const LoadedImage & image) {
    const RealImage & amplitude = *image.real;
    double            sum = 0;
    for (const auto & index : ImageRegionIndexRange<3>(Region{ { 1, 1, 0 }, { 110, 110, 1 } }))
    {
      for (const Offset<3> step : { Offset<3>{ 1, 0, 0 }, Offset<3>{ 0, 1, 0 } })
      {
        sum += std::pow(amplitude[index + step] - amplitude[index - step], 2);
      }
    }
    return -sum;
  };
  const std::string cell = File("field_hl60/HL60_field.mha") + "--wavelength 647nm --index 1.3333";
  EXPECT_NEAR(BestDistance(cell, -1.07e-3, 0.05e-3, -0.67e-3, flatness), -0.87e-3, 1e-9);
  EXPECT_NEAR(
    std::remainder(Reconstruct(cell + " --output phase", 0).real->GetPixel({ 65, 73, 0 }) - 5.37, 2 * Pi), 0, 0.01);
}

TEST_P(Recordings, AutofocusNeedsOnlyTheOpticsAndAWideRange)
{
  const auto focus = [&](const std::string & arguments) -> double { return Process(arguments)["distance_mm"]; };
  EXPECT_NEAR(
    focus(File("fresnel_dice/ulf7.BMP") + "--wavelength 632.8nm --pitch 6.8um --autofocus 0.2m,3m"), 1110, 60);
  EXPECT_NEAR(
    focus(File("fresnel_dice/die_1.jpg") + "--wavelength 632.8nm --pitch 7um --autofocus 10mm,0.9m"), 435, 15);
  EXPECT_NEAR(focus(File("field_hl60/HL60_field.mha") + "--wavelength 647nm --index 1.3333 --autofocus -20um,20um"),
              -0.87e-3,
              0.02 * 0.87e-3);
  EXPECT_NEAR(focus(File("inline_sphere/image01.jpg") + "--background " + File("inline_sphere/bg01.jpg") +
                    File("inline_sphere/bg02.jpg") + File("inline_sphere/bg03.jpg") +
                    "--wavelength 660nm --index 1.33 --pitch 0.0851um --autofocus 0um,100um"),
              17.3e-3,
              0.02 * 17.3e-3);
}

TEST_P(Recordings, OffAxisTarget)
{
  const auto report =
    Process(File("offaxis_usaf/USAF_test.tif") + "--wavelength 405nm --pitch 3.45um --offaxis --autofocus -60,60");
  EXPECT_NEAR(report["sideband"][0], -287, 0.5);
  EXPECT_NEAR(report["sideband"][1], -199, 0.5);
  EXPECT_NEAR(report["distance_mm"], 36.8, 0.02 * 36.8);
}

TEST_P(Recordings, OffAxisCell)
{
  const std::string cell = File("offaxis_cell/hologram.png") + "--output unwrapped --offaxis ";
  const auto        report = Process(cell + "--background " + File("offaxis_cell/reference.png"));
  EXPECT_NEAR(report["sideband"][0], -27, 0.5);
  EXPECT_NEAR(report["sideband"][1], -40, 0.5);
  EXPECT_NEAR(PeakOfOutput(), 4.93, 0.2);
  Process(cell);
  EXPECT_NEAR(PeakOfOutput(), 4.93, 0.2);
}

TEST_P(Recordings, PhaseShiftedLens)
{
  std::string frames;
  for (int k = 0; k < 4; ++k)
  {
    frames += File(Text("phase_shift_lens/I", k, "_Fresnel_Lens.bmp"));
  }
  const auto report = Process(frames + "--phase-shift --offaxis --output field");
  EXPECT_NEAR(report["sideband"][0], -2, 0.5);
  EXPECT_NEAR(report["sideband"][1], 44, 0.5);
  for (const auto & [k, degrees] : { std::pair(1, 47), std::pair(2, 104), std::pair(3, 173) })
  {
    EXPECT_NEAR(report["steps_deg"][k], degrees, 3);
  }
  // The phase jumps at the edges of the rings, and is level between them.
  const auto field = ReadImage(m_Folder / "out.nrrd").complex;
  const auto jumpAt = [&](IndexValueType x) {
    return std::abs(std::arg(field->GetPixel({ x + 8, 450, 0 }) / field->GetPixel({ x - 8, 450, 0 })));
  };
  for (const IndexValueType edge : { 163, 272, 343, 418, 468 })
  {
    EXPECT_GT(jumpAt(edge), 1.5) << edge;
    EXPECT_LT(jumpAt(edge + 24), 0.7) << edge;
  }
}
} // namespace
} // namespace itk::optics::test
