// SPDX-License-Identifier: Apache-2.0
#include "Support/Devices.h"
#include "Support/ImageFiles.h"
#include "Support/ProgramFixture.h"
#include "Workflows/Recordings.h"
#include "itkOpticsSeriesWriter.h"

namespace itk::optics::test::drifting
{
namespace
{
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class SeriesFiles : public ProgramFixture
{
protected:
  void
  Save(const DataObject * series, const std::string & name) const
  {
    const auto writer = OpticsSeriesWriter::New();
    writer->SetInput(series);
    writer->SetFileName(m_Folder / name);
    writer->Update();
  }

  LoadedImage
  Load(const std::string & name) const
  {
    return ReadImage(m_Folder / name);
  }
};

TEST_F(SeriesFiles, EachFormatKeepsTheTimeAxisAndTheUnits)
{
  const auto frames = OffAxisFrames(3);
  EncapsulateMetaData<std::string>(frames->GetMetaDataDictionary(), FrameIntervalKey, "0.04");
  const auto workflow = ToOpticalPath(frames, Backend::CPU);
  workflow->SetPixelPitch(MakeVector(0.25e-3, 0.5e-3));
  workflow->Update();
  for (const std::string ending : { "nrrd", "seq.nrrd", "mha", "nii", "nii.gz", "fits", "tif", "npy" })
  {
    SCOPED_TRACE(ending);
    Save(workflow->GetOutput(), "a." + ending);
    Succeed(Text("convert a.", ending, " b.", ending));
    for (const char * stem : { "a.", "b." })
    {
      LoadedImage back = Load(stem + ending);
      EXPECT_EQ(SlicesOf(*back.real), SlicesOf(*workflow->GetOutput()));
      EXPECT_EQ(back.time.volumes, 3U);
      EXPECT_EQ(back.notes[ValueUnitKey], "nm");
      EXPECT_NEAR(NotedNumber(back.notes, FrameIntervalKey).value_or(0), 0.04, 1e-8);
      EXPECT_NEAR(back.placement.spacing[0], ending == "npy" ? 1 : 0.25e-3, 1e-10);
      EXPECT_NEAR(back.placement.spacing[1], ending == "npy" ? 1 : 0.5e-3, 1e-10);
      EXPECT_THAT(back.warnings, ::testing::IsEmpty());
    }
  }
}

TEST_F(SeriesFiles, OurOwnSeriesIsUnwrappedFrameByFrame)
{
  // From one frame to the next, the middle steps by more than half a turn.
  const auto phase = [](int x, int y, int frame) { return PhaseAt(x, y, 4 * frame); };
  const auto fringes = [&](int x, int y, int frame) {
    return 2000.5 + 1500 * std::cos(phase(x, y, frame) + Pi * (x - y) / 2);
  };
  Save(Frames<Counts>(4, fringes), "frames.tif");
  for (const std::string ending : { "nrrd", "mha", "nii", "fits", "tif", "npy" })
  {
    Succeed("hologram frames.tif wrapped." + ending + " --sideband 80,-64 --flatten none --output phase");
    Succeed("unwrap wrapped." + ending + " out.nrrd");
    EXPECT_THAT(SlicesOf(*Load("out.nrrd").real),
                ::testing::Pointwise(::testing::FloatNear(0.05), SlicesOf(*Frames<optics::RealImage>(4, phase))))
      << ending;
  }
}

TEST_F(SeriesFiles, EveryFormOfASeriesGivesOneResult)
{
  std::filesystem::create_directory(m_Folder / "run");
  std::string list;
  for (int frame = 0; frame < 11; ++frame)
  {
    Save(OffAxisFrames(1, frame), Text("run/f", frame, ".fits"));
    list += Text("run/f", frame, ".fits\n");
  }
  m_Folder.Write("list.txt", list);
  Save(OffAxisFrames(11), "cube.fits");
  Save(OffAxisFrames(11), "pages.tif");
  Succeed("hologram cube.fits cube.npy --offaxis --output unwrapped");
  for (const char * input : { "pages.tif", "run", "list.txt", "'run/f*.fits'", "run/f?.fits run/f10.fits" })
  {
    Succeed(Text("hologram ", input, " other.npy --offaxis --output unwrapped"));
    EXPECT_TRUE(m_Folder.Read("other.npy") == m_Folder.Read("cube.npy")) << input;
  }
}

TEST_F(SeriesFiles, AFailureNamesItsFrameAndSpoilsNothing)
{
  const auto frames = Frames<optics::RealImage>(
    9, [](int x, int y, int frame) { return 2 + std::cos(PhaseAt(x, y, frame) + CarrierAt(x, y)); });
  frames->SetPixel(MakeIndex(3, 4, 6), NAN);
  Save(frames, "frames.nrrd");
  for (const std::string name : { "a.nrrd", "a.nii.gz", "a.fits", "a.tif", "a.npy" })
  {
    m_Folder.Write(name, EarlierResult);
    Fail("hologram frames.nrrd " + name + " --offaxis --output unwrapped --residues r.tif", 1, "frame 6: ");
    EXPECT_EQ(m_Folder.Read(name), EarlierResult);
  }
  const auto names = m_Folder.Names();
  EXPECT_THAT(ErrorOf([&] { Save(ToOpticalPath(frames, Backend::CPU)->GetOutput(), "a.tif"); }),
              AllOf(HasSubstr("frame 6: "), HasSubstr("x = 3, y = 4")));
  EXPECT_EQ(m_Folder.Names(), names);
  EXPECT_EQ(m_Folder.Read("a.tif"), EarlierResult);
}

TEST_F(SeriesFiles, AKeptWorkflowFollowsItsFiles)
{
  const auto open = [&](const std::string & name) {
    auto file = OpticsImageFile::New();
    file->SetFileName(m_Folder / name);
    return file;
  };
  Save(OffAxisFrames(1), "f0.npy");
  Save(OffAxisFrames(1, 2), "empty.npy");
  const auto workflow = ToOpticalPath(open("f*.npy"), Backend::CPU);
  workflow->SetBackground(open("empty.npy"));
  workflow->Update();
  Save(OffAxisFrames(2, 1), "f1.npy");
  Save(OffAxisFrames(1, 0, 0), "empty.npy");
  workflow->Update();
  const auto fresh = ToOpticalPath(OffAxisFrames(3), Backend::CPU);
  fresh->Update();
  EXPECT_TRUE(SlicesOf(*workflow->GetOutput()) == SlicesOf(*fresh->GetOutput()));

  for (const char * name : { "f1.npy", "./empty.npy" })
  {
    EXPECT_THAT(ErrorOf([&] { Save(workflow->GetOutput(), name); }), HasSubstr("it is one of the inputs"));
  }
  workflow->SetInput(open("*.npy"));
  EXPECT_THAT(ErrorOf([&] { workflow->Update(); }),
              HasSubstr("empty.npy is among the frames, and also in `Background`"));
}

TEST_F(SeriesFiles, NeitherACalibrationIsTakenForAFrameNorAFrameForTheOutput)
{
  std::filesystem::create_directory(m_Folder / "run");
  Save(OffAxisFrames(1, 0, 0), "run/empty.tif");
  for (const char * name : { "run/a.tif", "run/b.tif", "run/c.tif" })
  {
    Save(OffAxisFrames(1), name);
  }
  for (int time = 0; time < 2; ++time)
  {
    EXPECT_THAT(m_Folder.Run("hologram run/*.tif out.nrrd --offaxis --background run/empty.tif").err,
                HasSubstr("empty.tif is left out of the frames"));
    EXPECT_EQ(Load("out.nrrd").size[2], 3U);
  }
  Succeed("hologram --batch run --outdir fields --offaxis --output field");
  Fail("hologram fields/*.nrrd --distance 0.1 --wavelength 500nm --pitch 2um", 2, "looks like one of the frames");
  Fail("convert run/*.tif", 2, "looks like one of the frames");
}

TEST_F(SeriesFiles, EachVolumeOfPhaseShiftedFramesIsASet)
{
  const auto frames = Frames<Counts>(
    8, [](int x, int y, int i) { return 2000.5 + 1500 * std::cos(PhaseAt(x, y, i / 4) + x * 0.1 + i * Pi / 2); });
  EncapsulateMetaData(frames->GetMetaDataDictionary(), SlicesPerFrameKey, 4);
  EncapsulateMetaData(frames->GetMetaDataDictionary(), FrameIntervalKey, 0.4);
  Save(frames, "sets.tif");
  Succeed("hologram sets.tif out.tif --phase-shift");
  EXPECT_THAT(Load("out.tif").Sides(), ElementsAre(Width, Height, 2));
  EXPECT_EQ(Load("out.tif").notes[FrameIntervalKey], "0.4");
}

TEST_F(SeriesFiles, ASeriesOfFocusStacksHasFourAxes)
{
  Save(CameraFrames(2, 0), "frames.tif");
  Succeed("hologram frames.tif plane.nrrd --wavelength 532nm --pitch 2um --distance 0.6mm");
  for (const std::string ending : { "nrrd", "mha", "nii", "fits", "tif", "npy" })
  {
    Succeed("hologram frames.tif stacks." + ending + " --wavelength 532nm --pitch 2um --stack 0.4:0.1:0.6");
    const LoadedImage stacks = Load("stacks." + ending);
    EXPECT_THAT(stacks.Sides(), ElementsAre(Width, Height, 3, 2)) << ending;
    EXPECT_NEAR(stacks.placement.spacing[2], ending == "npy" ? 1 : 0.1, 1e-7) << ending;
    EXPECT_THAT(SlicesOf(*stacks.real, 5, 1),
                ::testing::Pointwise(::testing::FloatNear(0.05), SlicesOf(*Load("plane.nrrd").real, 1, 1)));
  }
}

TEST_F(SeriesFiles, ATiffTellsImageJOfColoursBandsAndARangeThatItCannotFind)
{
  const auto masked = [](int x, int, int frame) {
    const double value = x > 0 ? frame : -2.5;
    return frame > 0 ? value : NAN;
  };
  Save(Frames<optics::RealImage>(3, masked), "masked.tif");
  EXPECT_THAT(m_Folder.Read("masked.tif"), HasSubstr("\nmin=-2.5\nmax=2\n"));
  EXPECT_THAT(SlicesOf(*Load("masked.tif").real, 2, 1), ::testing::Each(::testing::AnyOf(-2.5f, 2.f)));

  Succeed("simulate scene scene.tif --size 48,32 --wavelengths 400:100:700");
  const std::u16string label = u"600 nm700 nm";
  EXPECT_THAT(m_Folder.Read("scene.tif"),
              AllOf(HasSubstr(std::string(reinterpret_cast<const char *>(label.data()), 2 * label.size())),
                    ::testing::Not(HasSubstr("\nmin="))));

  Succeed("convert scene.tif colours.tif --output srgb");
  Succeed("convert scene.tif colours.nrrd --output srgb");
  EXPECT_THAT(m_Folder.Read("colours.tif"), HasSubstr("\nchannels=3\nmode=composite\nmin=0\n"));
  EXPECT_EQ(SlicesOf(*Load("colours.tif").real), SlicesOf(*Load("colours.nrrd").real));
}
} // namespace
} // namespace itk::optics::test::drifting
