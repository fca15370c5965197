// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Embryo/ModelPath.h"
#include "Support/Devices.h"
#include "itkEmbryoSimulation.h"
#include "itkEmbryoWorkflow.h"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

namespace itk::optics::test::embryos
{
namespace
{
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Frames = Image<float, 3>;

constexpr double HalfTurn = 3.14159265358979323846;
constexpr int    Side = 160;
constexpr double Pitch = 0.75;
constexpr double Middle = 60;

/** In micrometres from the middle of the frame. */
double
Chord(double x, double y, double radius)
{
  return 2 * std::sqrt(std::max(radius * radius - x * x - y * y, 0.0));
}

double
Shell(double x, double y)
{
  return 0.01 * (Chord(x, y, 46) - Chord(x, y, 40));
}

double
FourCells(double x, double y)
{
  return Shell(x, y) + 0.025 * (Chord(x + 15, y + 13, 20) + Chord(x - 15, y + 12, 19) + Chord(x + 11, y - 16, 18) +
                                Chord(x - 14, y - 14, 17));
}

double
Nothing(double, double)
{
  return 0;
}

/** Paths in micrometres, as the mean of 3 x 3 places in each pixel, with 5 nm of noise. */
Frames::Pointer
FramesOf(const std::vector<std::function<double(double, double)>> & paths, double rowPitch = Pitch)
{
  const auto rows = static_cast<SizeValueType>(Side * Pitch / rowPitch);
  auto       frames = Frames::New();
  frames->SetRegions(Size<3>{ Side, rows, paths.size() });
  frames->SetSpacing(MakeVector(Pitch * OpticsUnits::um, rowPitch * OpticsUnits::um, 1.0));
  frames->Allocate();
  std::mt19937                     random(1); // NOLINT(bugprone-random-generator-seed)
  std::normal_distribution<double> noise(0, 0.005);
  float *                          pixel = frames->GetBufferPointer();
  for (const auto & path : paths)
  {
    for (int at = 0; at < static_cast<int>(Side * rows); ++at)
    {
      const auto [row, column] = std::pair(at / Side, at % Side);
      double sum = 0;
      for (const double dy : { -1, 0, 1 })
      {
        for (const double dx : { -1, 0, 1 })
        {
          sum += path((column + dx / 3) * Pitch - Middle, (row + dy / 3) * rowPitch - Middle);
        }
      }
      *pixel++ = static_cast<float>(sum / 9 + noise(random));
    }
  }
  return frames;
}

EmbryoWorkflow::Pointer
Counting(const DataObject * path, const std::string & unit = "um")
{
  auto workflow = EmbryoWorkflow::New();
  workflow->SetInput(path);
  workflow->SetUnit(unit);
  return workflow;
}

EmbryoWorkflow::Pointer
Counted(const DataObject * path, const std::string & unit = "um")
{
  auto workflow = Counting(path, unit);
  workflow->Update();
  return workflow;
}

EmbryoSimulation::Pointer
Simulated(unsigned int cells, unsigned int seed)
{
  auto simulation = EmbryoSimulation::New();
  simulation->SetNumberOfCells(cells);
  simulation->SetSeed(seed);
  simulation->Update();
  return simulation;
}

double
Finding(const OpticsSeriesFilter * workflow, const std::string & key)
{
  return workflow->GetFindings().GetNumber(key);
}

std::vector<double>
Column(const MeasurementWorkflowBase * workflow, const std::string & name)
{
  return workflow->GetTable().GetColumn(name);
}

auto
Within(double tolerance, const std::vector<double> & expected)
{
  return ::testing::Pointwise(::testing::DoubleNear(tolerance), expected);
}

TEST(EmbryoModel, HasThePathOfTheUnionOfPressedSpheres)
{
  // Three that have a part in common, at the depths 0, 12 and 20.
  const std::array<double, 3> depths{ 0, 12, 20 };
  embryo::EmbryoModel         model;
  model.bodies = { { -14, 0, 30, 0, 0, 0.01, 1 }, { 14, 0, 28, 0, 0, 0.01, 1 }, { 0, 20, 26, 0, 0, 0.01, 1 } };
  model.contacts = { { 0, 1, 12 }, { 0, 2, 20 }, { 1, 2, 8 } };
  const embryo::ModelPath domes(model);
  const embryo::Patch     path = domes.Sum(model, domes.Extent());
  for (const auto & [x, y] : { std::pair(0, 6), std::pair(0, -15), std::pair(-12, 15), std::pair(30, 0) })
  {
    double length = 0;
    for (int step = -4000; step < 6000; ++step)
    {
      bool isInside = false;
      for (int i = 0; i < 3; ++i)
      {
        const auto & sphere = model.bodies[i];
        isInside = isInside || std::hypot(x - sphere.x, y - sphere.y, step / 100.0 - depths[i]) < sphere.radius;
      }
      length += isInside ? 0.01 : 0;
    }
    EXPECT_NEAR(*path.At(x, y), length, 0.1) << x << ' ' << y;
  }
}

TEST(EmbryoModel, HasTheSlopesThatSmallChangesShow)
{
  embryo::EmbryoModel model;
  model.bodies = { { -8, 1, 15, 0.1, -0.05, 0.7, 0.03 }, { 9, 3, 13, -0.08, 0.1, 0.4, 0.025 } };
  model.contacts = { { 0, 1, 0.3 } };
  const auto slopes = embryo::ModelPath(model).Slopes(model, 0);
  for (int unknown = 0; unknown < embryo::Ellipsoid::Unknowns; ++unknown)
  {
    const double  small = unknown == embryo::Ellipsoid::Step ? 1e-5 : 1e-3;
    embryo::Patch error = slopes[unknown];
    for (const double side : { -1, 1 })
    {
      std::array<double, embryo::Ellipsoid::Unknowns> change{};
      change[unknown] = side * small;
      embryo::EmbryoModel moved = model;
      moved.bodies[0].Move(change.data(), 100);
      error.Add(embryo::ModelPath(moved).Sum(moved, error.box), -side / (2 * small));
    }
    EXPECT_LT(Dot(error, error), 1e-3 * Dot(slopes[unknown], slopes[unknown])) << unknown;
  }
}

TEST(Embryo, MeasuresSpheresAndTheirShellOnATiltedBackground)
{
  const auto path = [](double x, double y) { return FourCells(x, y) + 0.025 * Chord(x - 1, y - 33, 6); };
  const auto workflow = Counted(FramesOf({ [&](double x, double y) { return path(x, y) + 0.4 + 0.003 * x; } }));
  EXPECT_EQ(Finding(workflow, "cell_count"), 4);
  EXPECT_GT(Finding(workflow, "confidence"), 0.95);
  EXPECT_THAT(workflow->GetWarnings(), IsEmpty());
  EXPECT_LT(Finding(workflow, "residual_nm"), 10);
  EXPECT_NEAR(Finding(workflow, "shell_diameter_um"), 92, 0.2);
  EXPECT_NEAR(Finding(workflow, "shell_thickness_um"), 6, 0.2);
  EXPECT_THAT(Column(workflow, "is_polar_body"), ElementsAre(0, 0, 0, 0, 1));
  EXPECT_THAT(Column(workflow, "x_um"), Within(0.1, { 45, 75, 49, 74, 61 }));
  EXPECT_THAT(Column(workflow, "y_um"), Within(0.1, { 47, 48, 76, 74, 93 }));
  EXPECT_THAT(Column(workflow, "semi_major_um"), Within(0.15, { 20, 19, 18, 17, 6 }));
  EXPECT_THAT(Column(workflow, "peak_path_nm"), Within(15, { 1000, 950, 900, 850, 300 }));
  EXPECT_NEAR(Column(workflow, "volume_um3")[0] / (4 * HalfTurn / 3 * 8000), 1, 0.02);
  EXPECT_NEAR(workflow->GetOutput()->GetPixel({ 60, 60, 0 }), 1000 * path(-15, -15), 10);
  EXPECT_NEAR(workflow->GetResidualOutput()->GetPixel({ 60, 60, 0 }), 0, 25);
  const auto picture = workflow->GetOverview()->GetBufferedRegion().GetSize();
  EXPECT_GE(picture[0], 2 * picture[1]);
}

TEST(Embryo, MeasuresOneTurnedEllipsoidInPixelsThatAreNotSquare)
{
  const auto cell = [](double x, double y) {
    const auto turned = std::complex<double>(x, y) * std::polar(1.0, -HalfTurn / 6);
    return 0.5 * Chord(turned.real() / 30, turned.imag() / 24, 1);
  };
  const auto workflow = Counted(FramesOf({ cell }, 0.5));
  EXPECT_EQ(Finding(workflow, "cell_count"), 1);
  EXPECT_THAT(Column(workflow, "semi_major_um"), Within(0.15, { 30 }));
  EXPECT_THAT(Column(workflow, "semi_minor_um"), Within(0.15, { 24 }));
  EXPECT_THAT(Column(workflow, "angle_deg"), Within(1, { 30 }));
  EXPECT_THAT(Column(workflow, "optical_volume_um3"), Within(20, { 2 * HalfTurn / 3 * 30 * 24 }));
  EXPECT_LT(Finding(workflow, "residual_nm"), 10);
}

TEST(Embryo, SharesWhatTwoPressedCellsHaveInCommon)
{
  const auto workflow =
    Counted(FramesOf({ [](double x, double y) { return Shell(x, y) + 0.025 * Chord(std::abs(x) - 14, y, 25); } }));
  const double volume = 4 * HalfTurn / 3 * std::pow(25, 3) - HalfTurn / 3 * 11 * 11 * (3 * 25 - 11);
  EXPECT_THAT(Column(workflow, "volume_um3"), Within(0.03 * volume, { volume, volume }));
}

TEST(Embryo, CountsSimulatedEmbryosAndFindsEachCell)
{
  for (const unsigned int cells : { 1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 21, 26 })
  {
    SCOPED_TRACE(cells);
    const auto truth = Simulated(cells, 7);
    const auto workflow = Counted(truth->GetOutput(), {});
    EXPECT_NEAR(Finding(workflow, "cell_count"), cells, (cells > 8) + (cells > 16));
    const auto x = Column(workflow, "x_um");
    const auto y = Column(workflow, "y_um");
    for (unsigned int cell = 0; cells <= 8 && cell < cells; ++cell)
    {
      double nearest = INFINITY;
      for (std::size_t row = 0; row < x.size(); ++row)
      {
        nearest =
          std::min(nearest, std::hypot(x[row] - Column(truth, "x_um")[cell], y[row] - Column(truth, "y_um")[cell]));
      }
      EXPECT_LT(nearest, 0.25 * std::cbrt(3 * Column(truth, "volume_um3")[cell] / (4 * HalfTurn)));
    }
  }
}

TEST(Embryo, RepeatsExactlyAndDoesNotDependOnOrientationOrUnit)
{
  const auto     truth = Simulated(6, 3);
  const Frames * path = truth->GetOutput();
  const auto     first = Counted(path, {});
  EXPECT_EQ(Column(Counted(path, {}), "volume_um3"), Column(first, "volume_um3"));

  const auto phase = Frames::New();
  phase->SetRegions(path->GetBufferedRegion());
  phase->Allocate();
  for (IndexValueType at = 0; at < IndexValueType{ 256 } * 256; ++at)
  {
    phase->GetBufferPointer()[at] = static_cast<float>(-2 * HalfTurn / 633 * path->GetPixel({ at / 256, at % 256, 0 }));
  }
  const auto transposed = Counting(phase, "rad");
  transposed->SetPixelPitch(0.5 * OpticsUnits::um);
  transposed->SetWavelength(633 * OpticsUnits::nm);
  transposed->NegateOn();
  transposed->Measure();
  const auto sorted = [](std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values;
  };
  EXPECT_THAT(sorted(Column(transposed, "x_um")), Within(0.5, sorted(Column(first, "y_um"))));
  EXPECT_NEAR(Finding(transposed, "residual_nm") / Finding(first, "residual_nm"), 1, 0.2);
}

TEST(Embryo, FindsNoCellInNoiseOrInAnEmptyShell)
{
  const auto workflow = Counted(FramesOf({ Nothing, Shell }));
  EXPECT_THAT(workflow->GetFindings().GetNumbers("frames/cell_count"), ElementsAre(0, 0));
  EXPECT_EQ(workflow->GetTable().GetNumberOfRows(), 0);
  EXPECT_THAT(workflow->GetWarnings(), Contains(HasSubstr("no cell was found")));
}

TEST(Embryo, GivesRowsForEachFrameAndPassesOverOneWithoutData)
{
  const auto one = [](double x, double y) { return Shell(x, y) + 0.025 * Chord(x - 2, y, 34); };
  const auto holed = [](double x, double y) { return std::hypot(x + 20, y + 15) < 4 ? NAN : FourCells(x, y); };
  const auto workflow = Counted(FramesOf({ one, [](double, double) { return NAN; }, holed }));
  EXPECT_THAT(workflow->GetFindings().GetNumbers("frames/cell_count"), ElementsAre(1, ::testing::IsNan(), 4));
  EXPECT_THAT(workflow->GetFindings().GetNumbers("bad_frames"), ElementsAre(1));
  EXPECT_THAT(Column(workflow, "frame"), ElementsAre(0, 2, 2, 2, 2));

  const auto live = Counting(nullptr);
  live->Push(FramesOf({ Nothing }));
  live->Push(FramesOf({ one }));
  EXPECT_THAT(live->GetFindings().GetNumbers("frames/cell_count"), ElementsAre(0, 1));
  EXPECT_THAT(Column(live, "frame"), ElementsAre(1));
}

TEST(Embryo, IsUnsureOfWhatItsModelDoesNotExplain)
{
  const auto blastocyst = [](double x, double y) {
    return Shell(x, y) + 0.025 * (Chord(x, y, 40) - Chord(x, y, 35) + Chord(x + 20, y, 17));
  };
  const auto dish = [](double x, double y) { return 0.02 * Chord(std::remainder(x, 45), std::remainder(y, 45), 9); };
  const std::map<std::string, std::function<double(double, double)>> causes{
    { "blastocyst", blastocyst },
    { "other objects", dish },
    { "cut by the border", [](double x, double y) { return FourCells(x - 35, y); } }
  };
  for (const auto & [cause, path] : causes)
  {
    const auto workflow = Counted(FramesOf({ path }));
    EXPECT_EQ(Finding(workflow, "confidence"), 0) << cause;
    EXPECT_THAT(workflow->GetWarnings(), Contains(HasSubstr(cause)));
  }
}

TEST(Embryo, NamesWhatIsMissing)
{
  const auto frames = FramesOf({ FourCells });
  EXPECT_THAT(ErrorOf([&] { Counted(frames, {}); }), HasSubstr("`Unit`"));
  EXPECT_THAT(ErrorOf([] { Counted(FramesOf({ [](double x, double y) { return -FourCells(x, y); } })); }),
              HasSubstr("`Negate`"));
  frames->SetSpacing(MakeVector(1.0, 1.0, 1.0));
  EXPECT_THAT(ErrorOf([&] { Counted(frames); }), HasSubstr("`PixelPitch`"));
  EXPECT_THAT(ErrorOf([] { Simulated(0, 1); }), HasSubstr("`NumberOfCells`"));
}

TEST(Embryo, CountsWithDicWhereThePathAloneIsTooNoisy)
{
  std::array<double, 2> errors{};
  for (unsigned int seed = 1; seed <= 3; ++seed)
  {
    const auto truth = Simulated(22, seed);
    truth->SetNoise(150 * OpticsUnits::nm);
    const auto workflow = Counted(truth->GetOutput(), {});
    errors[0] += std::abs(Finding(workflow, "cell_count") - 22);
    workflow->SetDIC(truth->GetDICOutput());
    workflow->Update();
    errors[1] += std::abs(Finding(workflow, "cell_count") - 22);
    EXPECT_NEAR(Finding(workflow, "dic_shear_deg"), 45, 5);
  }
  EXPECT_LT(errors[1], errors[0] / 2);
}

TEST(Embryo, FindsTheShearOfADicImageAndIgnoresOneOfSomethingElse)
{
  const auto workflow = Counting(FramesOf({ FourCells }));
  workflow->SetDIC(FramesOf({ [](double x, double y) { return 9 + FourCells(x, y - 0.5) - FourCells(x, y + 0.5); } }));
  workflow->Update();
  EXPECT_NEAR(Finding(workflow, "dic_shear_deg"), -90, 3);
  EXPECT_EQ(Finding(workflow, "cell_count"), 4);
  workflow->SetDIC(FramesOf({ [](double x, double y) { return std::sin(0.02 * x * y); } }));
  workflow->Update();
  EXPECT_THAT(workflow->GetWarnings(), ElementsAre(HasSubstr("`DIC`")));
  EXPECT_EQ(Finding(workflow, "cell_count"), 4);
}

TEST(EmbryoSimulation, HasUnequalCellsThatAddUpToItsPath)
{
  const auto simulation = Simulated(12, 2);
  EXPECT_THAT(Column(simulation, "is_polar_body"), ElementsAre(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1));
  const auto volumes = Column(simulation, "volume_um3");
  const auto [least, greatest] = std::minmax_element(volumes.begin(), volumes.end() - 1);
  EXPECT_GT(*greatest / *least, 1.8);

  // The shell is drawn first, so a seed gives it alike with and without a polar body.
  const auto integral = [&](bool hasPolarBody) {
    simulation->SetPolarBody(hasPolarBody);
    simulation->SetTexture(0);
    simulation->Update();
    const float * path = simulation->GetOutput()->GetBufferPointer();
    const auto    cells = Column(simulation, "optical_volume_um3");
    return std::pair(std::accumulate(path, path + std::ptrdiff_t{ 256 } * 256, 0.0) * 0.25e-3,
                     std::accumulate(cells.begin(), cells.end(), 0.0));
  };
  const auto with = integral(true);
  const auto without = integral(false);
  EXPECT_NEAR(with.first - with.second, without.first - without.second, 0.002 * with.first);
  EXPECT_GT(with.second, 0.5 * with.first);
}
} // namespace
} // namespace itk::optics::test::embryos
