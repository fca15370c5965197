// SPDX-License-Identifier: Apache-2.0
#include "IO/Formats/MatFile.h"
#include "IO/Optics/BlurFile.h"
#include "IO/Optics/LensFile.h"
#include "IO/Support/NumberText.h"
#include "IO/Support/TextFile.h"
#include "Support/CameraFiles.h"
#include "Support/Devices.h"
#include "Support/ProgramFixture.h"
#include "Support/SlowOptics.h"
#include "itkRayTraceOpticsImageFilter.h"

namespace itk::optics::test
{
namespace
{
using Tracer = RayTraceOpticsImageFilter<Bands>;

std::string
Data(const std::string & name)
{
  return Recording("camera/" + name);
}

double
Mean(const Values & values)
{
  return Sum(values) / static_cast<double>(values.size());
}

class CameraRecordings
  : public ProgramFixture
  , public ::testing::WithParamInterface<const char *>
{
protected:
  void
  SetUp() override
  {
    RequireRecordings(GetParam());
  }

  Bands::Pointer
  Image(const std::string & scene, const std::string & options) const
  {
    Succeed(Text("camera '", scene, "' out.mat --backend ", GetParam(), ' ', options));
    return ReadPlanes(m_Folder / "out.mat").real;
  }

  static Tracer::Pointer
  Trace(const RayTraceLens * lens, const Bands * scene)
  {
    auto filter = Tracer::New();
    filter->SetBackend(GetParam() == std::string("cpu") ? Backend::CPU : Backend::CUDA);
    filter->SetLens(lens);
    filter->SetInput(scene);
    filter->SetIrradianceFormula(CameraEnums::Irradiance::None);
    return filter;
  }

  /** The 2 mm asphere's tables, with the parameter file that they lack. */
  std::string
  AsphereExport() const
  {
    for (const char * table : { "AsphereF=2mm_DI_.dat", "AsphereF=2mm_RI_.dat" })
    {
      std::filesystem::copy(Data("zemax/") + table, m_Folder / table);
    }
    return m_Folder.Write("ISETPARMS.TXT",
                          "wave=400:75:700;\nimgHeightNum=21;\nimgHeightMax=1.0365013;\nbaseLensFileName='C:\\AsphereF="
                          "2mm'\nefl=2;\nfnumber_eff=5;\n");
  }
};

INSTANTIATE_TEST_SUITE_P(, CameraRecordings, ::testing::Values("cpu", "cuda"), [](const auto & backend) {
  return std::string(backend.param);
});

TEST_P(CameraRecordings, MacbethMatchesIsetcam)
{
  const std::string scene = Data("isetcam_outputs/scene_macbeth_default.mat");
  const Values      truth = PixelsOf(*ReadPlanes(Data("isetcam_outputs/oi_diffraction_limited_default.mat")).real);
  const Values      image = PixelsOf(*Image(scene, "--irradiance classic --padding 0.125"));
  ASSERT_EQ(image.size(), truth.size());
  const double worst = std::inner_product(
    image.begin(),
    image.end(),
    truth.begin(),
    0.0,
    [](double a, double b) { return std::max(a, b); },
    [](double a, double b) { return std::abs(a / b - 1); });
  EXPECT_LT(worst, 3e-3);
  RecordProperty("worst", Text(worst));
  EXPECT_NEAR(Mean(PixelsOf(*Image(scene, "--irradiance classic --padding 0.125 --pad-with mean --keep-padding"))) /
                1.79305e14,
              1,
              1e-4);
  EXPECT_NEAR(Mean(PixelsOf(*Image(scene, "--padding 0.125"))) / Mean(image), 1.0155, 2e-4);
}

TEST_P(CameraRecordings, TheAspheresTablesShowInAPointGrid)
{
  // The points in the corners lie at full field.
  const auto   lens = io::ReadLens(AsphereExport(), { {}, false }).lens;
  const double pitch = 1.0365013 / 1005;
  const auto   scene = DrawBands(1609, 1207, { 550 }, [](int x, int y, int) { return x % 201 == 0 && y % 201 == 0; });
  scene->SetSpacing(MakeVector(pitch, pitch, 1.0));
  const auto filter = Trace(lens, scene);
  for (const auto & [right, down] : { std::pair{ 1, 1 }, { -1, 1 }, { 1, -1 }, { -1, -1 } })
  {
    const Spot   spot = SpotAt(Updated(filter), 804 + right * 744, 603 + down * 558, 0, 5);
    const double ratio = std::hypot(spot.x - 804, spot.y - 603) / 1005;
    EXPECT_NEAR(100 * (ratio - 1), -7.452, 0.01);
    // The image of a pixel is smaller than the pixel. Its radial side follows from the table's last three heights.
    const double stretch = (3 * 0.9592636 - 4 * 0.9166843 + 0.8733590) / (1.0365013 / 10);
    EXPECT_NEAR(spot.light / (ratio * stretch), 0.8035, 0.005);
    RecordProperty(Text("corner_", right + 1, down + 1),
                   Text(100 * (ratio - 1), " %, ", spot.light / (ratio * stretch)));
  }
  scene->FillBuffer(1);
  scene->Modified();
  filter->SetPadWith(CameraEnums::PadWith::Edge);
  EXPECT_NEAR(Updated(filter).GetPixel({ 804 + 744, 603 + 558, 0 }), 0.8035, 1e-4);
}

TEST_P(CameraRecordings, TheAspheresListingIsIsetsStoredPsfAndItsTailPointsOutward)
{
  const std::string parameters = AsphereExport();
  const io::MatFile stored(Data("isetcam_outputs/optics_rt_center_edge_psf_small.mat"));
  Values            onAxis = stored["center_psf_norm"].Numbers();
  std::reverse(onAxis.begin(), onAxis.end()); // as its listing was
  m_Folder.Write("axis.dat", ZemaxListing(onAxis, 128, {}));
  for (int i = 0; i < 105; ++i)
  {
    std::filesystem::create_symlink(i < 5 ? m_Folder / "axis.dat" : Data("zemax/AsphereF=2mm_PSF_21_3.dat"),
                                    m_Folder / Text("AsphereF=2mm_PSF_", i / 5 + 1, '_', i % 5 + 1, ".dat"));
  }
  const io::LoadedLens loaded = io::ReadLens(parameters);
  EXPECT_THAT(loaded.warnings, ::testing::IsEmpty());
  const auto   psf = loaded.lens->GetPSF(20, 2);
  const Values edge = stored["edge_psf_norm"].Numbers();
  for (int at = 0; at < 127 * 127; ++at)
  {
    const auto [column, row] = std::div(at, 127);
    ASSERT_NEAR(
      psf->GetPixel(psf->TransformPhysicalPointToIndex(MakePoint((column - 63) * 0.00025, (row - 63) * 0.00025))) /
        0.486,
      edge[column * 128 + row],
      2e-3);
  }

  // The two real PSFs against the reference, which wants them in the middle of their arrays.
  const Values centre = stored["center_psf_norm"].Numbers();
  const auto   lens = MakeLens({ 0, 0.2 }, { 550 }, 127, [&](double x, double y, double field, double) {
    return (field > 0 ? edge : centre)[(std::lround(x / 0.00025) + 63) * 128 + std::lround(y / 0.00025) + 63];
  });
  const auto   scene = DrawPoints(220, 170, { 550 }, 21);
  scene->SetSpacing(MakeVector(0.0014, 0.0014, 1.0));
  const auto   filter = Trace(lens, scene);
  const Values truth = SlowRayTrace(*scene, *lens, CameraEnums::Rotation::Bilinear);
  EXPECT_LT(RelativeError(Updated(filter), truth), 1e-3);
  EXPECT_GT(SpotAt(Updated(filter), 198, 85, 0, 10).x, 198.3);
  RecordProperty("error", DescribeError(Updated(filter), truth));
}

TEST_P(CameraRecordings, IsetsAnalyticLensGivesItsMean)
{
  const Values heights = Spaced(0, 1, 21);
  const auto   lens = MakeLens(heights, { 550 }, 128, [](double x, double y, double height, double) {
    const double sigma = 0.001 * (1 + 2 * height);
    return std::exp(-(std::pow(x / sigma, 2) + std::pow(y / (1.6 * (1 + height) * sigma), 2)) / 2);
  });
  Values       real;
  Values       light;
  for (const double height : heights)
  {
    real.push_back(0.05 * std::pow(height / 0.05, 0.85));
    light.push_back(1 - std::pow(height / 10, 0.85));
  }
  lens->SetDistortion(heights, { 550e-6 }, real);
  lens->SetRelativeIllumination(heights, { 550e-6 }, light);
  lens->SetFocalLength(3);
  lens->SetWorkingFNumber(4.2);
  lens->SetMagnification(0.1);
  const auto filter = Trace(
    lens, DrawBands(256, 256, { 550 }, [](int x, int y, int) { return x % 16 == 7 && y % 16 == 7 ? 9.560333e17 : 0; }));
  filter->SetIrradianceFormula(CameraEnums::Irradiance::Classic);
  filter->SetFieldOfView(3 * Degree);
  filter->SetPadding(28.0 / 256);
  filter->CropToSceneOff();
  const double mean =
    io::MatFile(Data("isetcam_outputs/optics_rt_synthetic_small.mat"))["oi_mean_photons_by_wave"].Numbers()[0];
  EXPECT_EQ(Updated(filter).GetBufferedRegion().GetSize(), MakeSize(312, 312, 1));
  // ISET fits one polynomial to heights that have a corner at 0.05 mm, and samples each point at one place.
  EXPECT_NEAR(Mean(PixelsOf(Updated(filter))) / mean, 1, 0.03);
  RecordProperty("mean", Text(Mean(PixelsOf(Updated(filter))) / mean));
}

TEST_P(CameraRecordings, RealScenesAndPsfsOpenAndKeepTheirLight)
{
  const std::string office = Data("scenes/Feng_Office-hdrs.mat");
  const Values      radiance = PixelsOf(*ReadPlanes(office).real);
  EXPECT_NEAR(Mean(radiance), 19154.14, 0.01);
  EXPECT_NEAR(*std::max_element(radiance.begin(), radiance.end()), 1094590.8, 0.3);
  const std::string bare = "--irradiance none --no-fall-off --keep-padding --psf ";
  EXPECT_NEAR(Sum(PixelsOf(*Image(office, bare + Data("psf/SI-pillBox.mat")))) / Sum(radiance), 1, 1e-6);

  const auto corn = Image(Data("scenes/corn_kernel.hdr"), bare + Data("zemax/esbo_psf.txt") + " --nearest-wavelength");
  EXPECT_NEAR(Sum(PixelsOf(*corn)) / (43 * 31 * 145), 601.419, 1e-3);
  EXPECT_NEAR(OpticsSpectrum::GetWavelengths(corn->GetMetaDataDictionary()).back(), 1044.669e-6, 1e-12);

  const auto psf = io::ReadBlur(Data("zemax/esbo_psf.txt")).psf;
  EXPECT_NEAR(Sum(PixelsOf(*psf)), 38.99952, 1e-5);
  EXPECT_NEAR(psf->GetSpacing()[0], 18.381e-3 / 32, 1e-12);
  EXPECT_FLOAT_EQ(psf->GetPixel(psf->TransformPhysicalPointToIndex(MakePoint(0.0, 0.0, 0.0))), 0.77765f);
  Fail("lens " + Data("zemax/ISETPARMS.TXT"), 1, "EO54852_DI_.dat is missing");
}

TEST_P(CameraRecordings, MacbethHasIsetsPhotonsAtItsLuminance)
{
  const auto column = [](const std::string & name, std::size_t number, double nanometres) {
    const io::NumberRows rows = io::ParseRows(io::LinesOf(io::ReadText(Data("spectra/" + name))), 1);
    const double         position = (nanometres - rows.values[0]) / (rows.values[rows.lengths[0]] - rows.values[0]);
    const Blend          blend{ static_cast<int>(position), static_cast<float>(position - std::floor(position)) };
    return Blended(&rows.values[number], blend, static_cast<std::ptrdiff_t>(rows.lengths[0]));
  };
  for (const auto & [light, photons] : { std::pair{ "D65.csv", 7.1660e20 }, { "D50.csv", 7.3033e20 } })
  {
    const auto chart = DrawBands(24, 1, Spaced(400, 700, 31), [&, name = light](int patch, int, int band) {
      const double nanometres = 400 + 10 * band;
      return column("macbeth_reflectance.csv", patch + 1, nanometres) * column(name, 1, nanometres) * nanometres;
    });
    EXPECT_NEAR(256 * Sum(PixelsOf(*chart)) * 100 / OpticsSpectrum::GetMeanLuminance(chart) / photons, 1, 5e-5);
  }
}
} // namespace
} // namespace itk::optics::test
