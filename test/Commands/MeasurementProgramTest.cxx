// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/SeriesInput.h"
#include "Support/Devices.h"
#include "Support/ProgramFixture.h"
#include "itkOpticsImageFile.h"

#include <nlohmann/json.hpp>

#include <iomanip>

namespace itk::optics::test
{
namespace
{
class MeasurementProgram : public ProgramFixture
{
protected:
  /** Of a CSV file, with NaN for an empty field. */
  std::vector<double>
  Column(const std::string & file, const std::string & name) const
  {
    std::istringstream lines(m_Folder.Read(file));
    std::string        line;
    std::getline(lines, line);
    const std::string   before = line.substr(0, line.find(name));
    std::vector<double> column;
    while (std::getline(lines, line))
    {
      std::istringstream fields(line + ',');
      for (auto left = std::count(before.begin(), before.end(), ','); left >= 0; --left)
      {
        std::getline(fields, line, ',');
      }
      column.push_back(line.empty() ? NAN : std::stod(line));
    }
    return column;
  }

  optics::RealImage::Pointer
  Volume(const std::string & name) const
  {
    const auto file = OpticsImageFile::New();
    file->SetFileName(m_Folder / name);
    return SeriesInput(*file, name).ReadAll<optics::RealImage>();
  }
};

TEST_F(MeasurementProgram, CellsWriteATableLabelsAndAPictureAndReplaceOnlyTheirOwn)
{
  Succeed("simulate dish d.tif --size 160 --frames 3 --truth truth.csv --labels own.tif");
  for (int run = 0; run < 2; ++run)
  {
    EXPECT_THAT(Succeed("cells d.tif a.csv --labels a.tif --picture a.png"), ::testing::StartsWith("cells: up to "));
  }
  EXPECT_EQ(Column("a.csv", "time_s").back(), 1200);
  const auto at = [&](const char * name) { return std::lround(Column("a.csv", name).back() / 0.5); };
  EXPECT_EQ(Volume("a.tif")->GetPixel({ at("x_um"), at("y_um"), 2 }), Column("a.csv", "track").back());

  const std::string own = m_Folder.Read("own.tif");
  Succeed("cells d.tif b.csv --own-labels own.tif");
  EXPECT_THAT(Succeed("cells d.tif c.csv --labels own.tif"), ::testing::HasSubstr("labels: read from own.tif"));
  EXPECT_EQ(m_Folder.Read("own.tif"), own);
  EXPECT_EQ(m_Folder.Read("b.csv"), m_Folder.Read("c.csv"));
  EXPECT_THAT(Column("b.csv", "label"), ::testing::UnorderedElementsAreArray(Column("truth.csv", "track")));

  m_Folder.Write("notes.csv", "frame,my own notes\n");
  Fail("cells d.tif notes.csv", 1, "is not a result of itk-optics");
  Fail("cells d.tif e.tif", 2, "must end in .csv");
  Fail("cells d.tif e.csv --picture e.tif", 2, "must end in .png");
  Fail("cells d.tif e.csv --magnification 20", 2, "applies only to holograms");
  Succeed("cells --batch d.tif --outdir tables --labels labels.tif");
  EXPECT_EQ(m_Folder.Read("tables/d.csv"), m_Folder.Read("a.csv"));
}

TEST_F(MeasurementProgram, CellsOfHologramsAreThoseOfTheirPath)
{
  const std::string optics = " --offaxis --wavelength 532nm --magnification 10";
  Succeed("simulate hologram h.nrrd --wavelength 532nm --pitch 3.45um --distance 0 --object phase --phase 4 --size 256 "
          "--sideband 70,60 --photons 3000 --frames 3");
  Succeed("hologram h.nrrd opd.nrrd --output opd" + optics);
  Succeed("cells opd.nrrd two.csv --frame-interval 1min");
  Succeed("cells h.nrrd one.csv --frame-interval 60s" + optics);
  EXPECT_FALSE(Column("one.csv", "frame").empty());
  EXPECT_EQ(m_Folder.Read("one.csv"), m_Folder.Read("two.csv"));
  Succeed("hologram h.nrrd thick.nrrd --output thickness --index 1.33 --sample-index 1.38" + optics);
  Fail("cells thick.nrrd three.csv", 1, "holds a thickness");
}

TEST_F(MeasurementProgram, AnEmbryoWithoutAHeaderNeedsItsUnitAndPitch)
{
  Succeed("simulate embryo e.npy --cells 4 --dic dic.npy --truth truth.csv");
  const std::string stored = m_Folder.Read("e.npy");
  m_Folder.Write("bare.npy", stored.substr(0, stored.rfind("\x93NUMPY")));
  Fail("embryo bare.npy a.csv --pitch 0.5", 2, "give --unit");
  Fail("embryo bare.npy a.csv --unit nm", 2, "give --pitch");
  EXPECT_THAT(
    Succeed("embryo bare.npy a.csv --unit nm --pitch 0.5 --dic dic.npy --picture a.png --model m.tif --residual r.tif"),
    ::testing::StartsWith("cell_count: 4, "));
  EXPECT_THAT(Column("a.csv", "is_polar_body"), ::testing::ElementsAre(0, 0, 0, 0, 1));
}

TEST_F(MeasurementProgram, AFieldMapTakesAFileAndASidecarForEachEcho)
{
  const auto sidecar = [&](int echo, const char * part) {
    m_Folder.Write(
      Text("echo-", echo, '_', part, ".json"),
      Text("\xef\xbb\xbf{\"EchoTime\": ", 0.002 * echo, ", \"EchoTime1\": 0.004, \"EchoTime2\": 0.008}\r\n"));
  };
  for (const int echo : { 2, 4, 10 })
  {
    // The times that the files state of themselves are left to the sidecars.
    Succeed(Text("simulate echoes p.nii --magnitude m.nii --truth truth.nii --size 40 --slices 30 --snr 1e4 --tesla 1 "
                 "--echo-times ",
                 2 * echo));
    for (const auto & [from, part] : { std::pair("p.nii", "phase"), std::pair("m.nii", "mag") })
    {
      std::string bytes = m_Folder.Read(from);
      m_Folder.Write(Text("echo-", echo, '_', part, ".nii"), bytes.replace(bytes.find("echo_times"), 1, "_"));
      sidecar(echo, part);
    }
  }
  const std::string command = "fieldmap echo-*_phase.nii b0.nii.gz --magnitude echo-*_mag.nii --picture b0.png";
  EXPECT_EQ(m_Folder.Run(command).status, 0);
  EXPECT_NEAR(Volume("b0.nii.gz")->GetPixel({ 20, 10, 12 }), Volume("truth.nii")->GetPixel({ 20, 10, 12 }), 0.05);
  EXPECT_EQ(nlohmann::json::parse(m_Folder.Read("b0.json"))["Units"], "Hz");

  Fail("fieldmap echo-10_phase.nii b0.nii.gz --magnitude echo-2_mag.nii", 2, "must be a phase difference");
  const std::string inOrder = "fieldmap 'echo-*_phase.nii' b0.nii.gz --magnitude 'echo-*_mag.nii'";
  m_Folder.Write("echo-4_phase.json", "{}");
  Fail(inOrder, 2, "give --echo-times");
  Fail(inOrder + " --echo-times 0.004,0.008,0.02", 2, "give it a unit");
  Succeed(inOrder + " --echo-times 4,8,20");
  m_Folder.Write("b0.json", "{\"IntendedFor\": []}");
  Fail(inOrder + " --echo-times 4,8,20", 1, "b0.json exists");
}

constexpr const char * PairOptics = " --diameter 1m --wavelength 600nm";

std::string
SimulatePair(const std::string & rest)
{
  return Text("simulate double-star ", rest, PairOptics, " --scale 0.05 --d-over-r0 5 --size 64 --frames 100");
}

TEST_F(MeasurementProgram, ADoubleStarNeedsNoOutputAndInventsNoNorth)
{
  Succeed(SimulatePair("a.fits --separation 6.4 --position-angle 250"));
  EXPECT_THAT(Succeed(Text("double-star a.fits", PairOptics)),
              ::testing::MatchesRegex(
                "separation_arcsec: 0.3[12][0-9]+ \\+- 0.00[0-9]+\nposition_angle_deg: 2(49|50)[.0-9]+ \\+- 0[.0-9]+\n"
                "magnitude_difference: (0.9|1.0)[0-9]+ \\+- 0.0[0-9]+\nepoch: unknown\n"));
  EXPECT_THAT(m_Folder.Names(), ::testing::ElementsAre("a.fits"));
  Succeed(Text("double-star a.fits a.csv --epoch 2025.5 --picture a.png --autocorrelation lags.nrrd", PairOptics));
  EXPECT_THAT(Column("a.csv", "epoch"), ::testing::ElementsAre(2025.5));
  EXPECT_NEAR(Volume("lags.nrrd")->GetPixel({ 32 + 6, 32 - 2, 0 }), 0.687, 0.15); // the visibility of 1 magnitude
  EXPECT_EQ(m_Folder.Read("a.png").substr(1, 3), "PNG");

  // An array has no header, and its first row is at the top. Two of them are one burst.
  Succeed(SimulatePair("a.npy --separation 6.4 --position-angle 250"));
  Succeed(SimulatePair("b.npy --separation 6.4 --position-angle 250 --seed 2"));
  const auto bare = m_Folder.Run("double-star a.npy b.npy --cutoff 0.4 --report b.json");
  EXPECT_THAT(bare.out, ::testing::ContainsRegex("position_angle_deg: unknown\nimage_angle_deg: 2(89|90)"));
  EXPECT_THAT(bare.err, ::testing::HasSubstr("give --north and --east"));
  EXPECT_EQ(nlohmann::json::parse(m_Folder.Read("b.json"))["frames"], 200);
  Succeed("double-star a.npy b.csv --cutoff 0.4 --scale 0.05 --north 180 --east right");
  EXPECT_NEAR(Column("b.csv", "position_angle_deg")[0], 250, 0.5);
  Fail("double-star a.npy --cutoff 0.4 --north 180", 2, "--north and --east need each other");
  Fail(Text("double-star a.npy", PairOptics), 2, "--scale is missing");
  Fail("double-star a.fits --diameter 10m --wavelength 600nm", 1, "Are the optics right?");
}

TEST_F(MeasurementProgram, FilesOfDifferentStarsAreNotPooled)
{
  Succeed(SimulatePair("a.fits --separation 6.4 --position-angle 250"));
  Succeed(SimulatePair("again.fits --separation 6.4 --position-angle 250 --seed 2"));
  Succeed(SimulatePair("other.fits --separation 9 --position-angle 10 --seed 3"));
  Succeed(SimulatePair("single.fits --separation 0 --seed 4"));
  EXPECT_THAT(m_Folder.Run(Text("double-star a.fits again.fits", PairOptics)).out, ::testing::HasSubstr("arcsec: 0.3"));
  for (const char * files : { "a.fits other.fits", "single.fits a.fits", "a.fits single.fits again.fits" })
  {
    Fail(Text("double-star ", files, PairOptics), 1, "the fringes differ among the");
  }
}

TEST_F(MeasurementProgram, ABatchOfDoubleStarsGivesOneTable)
{
  Succeed(SimulatePair("'a,1.fits' --position-angle 40"));
  Succeed(SimulatePair("b.fits --separation 0"));
  const std::string batch = Text("double-star --batch '*.fits' --outdir night --resume", PairOptics);
  EXPECT_THAT(Succeed(batch), ::testing::HasSubstr("not resolved: no companion up to "));
  const std::string first = m_Folder.Read("night/double-stars.csv");
  const std::string own = m_Folder.Read("night/b.csv");
  EXPECT_THAT(first, ::testing::StartsWith("input," + own.substr(0, own.find('\n')) + "\n\"a,1.fits\",,1,0.4"));
  EXPECT_THAT(first, ::testing::EndsWith("\nb.fits," + own.substr(own.find('\n') + 1)));

  m_Folder.Write("c.fits", "no image");
  const auto again = m_Folder.Run(batch);
  EXPECT_EQ(again.status, 1);
  EXPECT_THAT(again.out, ::testing::HasSubstr("0 done, 2 skipped, 1 failed"));
  EXPECT_EQ(m_Folder.Read("night/double-stars.csv"), first + "c.fits" + std::string(21, ',') + '\n');
  m_Folder.Write("night/double-stars.csv", "input,my own notes\n");
  Fail(batch, 1, "is not a result of itk-optics");
}

class MeasuredRecordings
  : public MeasurementProgram
  , public ::testing::WithParamInterface<const char *>
{
protected:
  void
  SetUp() override
  {
    RequireRecordings(GetParam());
  }

  static std::string
  Quoted(const std::string & name)
  {
    return Text(' ', std::quoted(Recording(name)));
  }

  static std::string
  OnBackend()
  {
    return Text(" --backend ", GetParam());
  }
};

TEST_P(MeasuredRecordings, TheLeukaemiaCellWeighs252Picograms)
{
  Succeed("cells" + Quoted("holograms/offaxis_cell/hologram.png") +
          " a.csv --offaxis --wavelength 633nm --pitch 0.107um --background" +
          Quoted("holograms/offaxis_cell/reference.png") + OnBackend());
  EXPECT_THAT(Column("a.csv", "dry_mass_pg"), ::testing::ElementsAre(::testing::DoubleNear(252, 0.03 * 252)));
}

TEST_P(MeasuredRecordings, TheSphereIsInFocusAt17To18Micrometres)
{
  const std::string folder = "holograms/inline_sphere/";
  Succeed("particles" + Quoted(folder + "image01.jpg") +
          " a.csv --wavelength 660nm --index 1.33 --pitch 0.0851um --background" + Quoted(folder + "bg0*.jpg") +
          OnBackend());
  EXPECT_THAT(Column("a.csv", "z_um"), ::testing::ElementsAre(::testing::DoubleNear(17.5, 0.5)));
  EXPECT_NEAR(Column("a.csv", "x_um").at(0) / 0.0851, 257, 1);
  EXPECT_NEAR(Column("a.csv", "y_um").at(0) / 0.0851, 285, 1);
}

TEST_P(MeasuredRecordings, DicomAndBidsGiveOneFieldMap)
{
  const auto outcome = m_Folder.Run("fieldmap phase dicom.nii --magnitude magnitude" + OnBackend(),
                                    "tar xf" + Quoted("mri/siemens_dicom.tar.xz"));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  Succeed("fieldmap" + Quoted("mri/sub-01_phasediff.nii.gz") + " bids.nii --magnitude" +
          Quoted("mri/sub-01_magnitude1.nii.gz") + OnBackend());
  const auto dicom = Volume("dicom.nii");
  const auto bids = Volume("bids.nii");
  const auto stored = Volume(Recording("mri/sub-01_phasediff.nii.gz"));
  int        voxels = 0;
  for (OffsetValueType at = 0; at < OffsetValueType{ 64 } * 64 * 36; ++at)
  {
    const float own = bids->GetBufferPointer()[at];
    const float other = dicom->GetPixel(
      dicom->TransformPhysicalPointToIndex(bids->TransformIndexToPhysicalPoint<double>(bids->ComputeIndex(at))));
    ASSERT_TRUE(own == other || (std::isnan(own) && std::isnan(other))) << at;
    ASSERT_FALSE(std::abs(std::remainder(own * 2.46e-3 - stored->GetBufferPointer()[at] / 8192, 1)) > 1e-5) << at;
    voxels += std::isnan(own) ? 0 : 1;
  }
  EXPECT_GT(voxels, 40000);
}

TEST_P(MeasuredRecordings, ThreeEchoesLeaveNoJumpInTheField)
{
  Succeed("fieldmap" + Quoted("mri/three_echoes_phase.nii.gz") + " b0.nii --echo-times 4,8,12 --magnitude" +
          Quoted("mri/three_echoes_magnitude.nii.gz") + OnBackend());
  const auto    map = Volume("b0.nii");
  const float * field = map->GetBufferPointer();
  for (int at = 0; at < 51 * 51 * 40; ++at)
  {
    const float across = at % 51 < 50 ? field[at + 1] : field[at];
    ASSERT_LT(std::max(std::abs(across - field[at]), std::abs(field[at + 51 * 51] - field[at])), 125) << at;
  }
}

TEST_P(MeasuredRecordings, Hu940HasItsPlaceAndNoMagnitude)
{
  const auto outcome =
    m_Folder.Run("double-star" + Quoted("speckle/hu940_40x128.fits") + " a.csv --cutoff 0.36" + OnBackend());
  EXPECT_THAT(outcome.err, ::testing::HasSubstr("38 of 40 frames are clipped"));
  EXPECT_LT(std::hypot(Column("a.csv", "offset_x_px")[0] - 0.9, Column("a.csv", "offset_y_px")[0] - 4.2), 0.5);
  EXPECT_TRUE(std::isnan(Column("a.csv", "magnitude_difference")[0]));
}

INSTANTIATE_TEST_SUITE_P(, MeasuredRecordings, ::testing::Values("cpu", "cuda"), [](const auto & backend) {
  return std::string(backend.param);
});
} // namespace
} // namespace itk::optics::test
