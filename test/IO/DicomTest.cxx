// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/SeriesInput.h"
#include "Support/Devices.h"
#include "Support/DicomFiles.h"
#include "Support/ProgramFixture.h"
#include "itkOpticsImageFile.h"

#include <numeric>

namespace itk::optics::test
{
namespace
{
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Dicom : public ProgramFixture
{
protected:
  /** Sagittal slices of 4 x 2, whose names and instance numbers say nothing of their order. The stored value is
   * 100 x echo + 10 x slice + the pixel's number. */
  void
  WriteSeries(int series, const char * component) const
  {
    std::filesystem::create_directories(m_Folder / "Roe");
    for (int file = 0; file < 6; ++file)
    {
      const int                  echo = 1 - file % 2;
      const int                  slice = (file + 1) % 3;
      std::vector<std::uint16_t> pixels(8);
      std::iota(pixels.begin(), pixels.end(), 100 * echo + 10 * slice);
      DicomSet set = MrImage(4, 2, pixels, series, component);
      set.Set(0x00200032, "DS", Text(20 - 3 * slice, "\\-5\\7"))
        .Set(0x00200037, "DS", R"(0\1\0\0\0\-1)")
        .Set(0x00280030, "DS", "2\\1.5");
      set.Set(0x00180081, "DS", echo == 0 ? "4.5" : "12").Set(0x00281052, "DS", "-4096").Set(0x00281053, "DS", "2");
      m_Folder.Write(Text("Roe/ROE.", series, '.', file), set.File());
    }
  }

  SeriesInput
  Open(const std::string & name) const
  {
    const auto file = OpticsImageFile::New();
    file->SetFileName(m_Folder / name);
    return { *file, name };
  }

  std::vector<float>
  FirstPixels(const std::string & name) const
  {
    const auto         image = Open(name).ReadAll<optics::RealImage>();
    std::vector<float> firsts(image->GetBufferedRegion().GetSize(2));
    std::generate(
      firsts.begin(), firsts.end(), [&, slice = 0L]() mutable { return image->GetPixel({ 0, 0, slice++ }); });
    return firsts;
  }
};

TEST_F(Dicom, AFolderIsSortedByPlaceAndEcho)
{
  WriteSeries(3, "P");
  m_Folder.Write("Roe/copy", m_Folder.Read("Roe/ROE.3.2"));
  m_Folder.Write("Roe/notes.txt", "no image");
  const SeriesHeader header = Open("Roe").header;
  EXPECT_THAT(header.Sides(), ElementsAre(4, 2, 3, 2));
  EXPECT_THAT(header.placement.spacing, ElementsAre(1.5, 2, 3));
  EXPECT_THAT(header.placement.origin, ElementsAre(20, -5, 7));
  EXPECT_THAT(header.placement.axes[2], ElementsAre(-1, 0, 0));
  EXPECT_THAT(NotedNumbers(header.notes, EchoTimesKey), ElementsAre(0.0045, 0.012));
  EXPECT_THAT(FirstPixels("Roe"), ElementsAre(-4096, -4076, -4056, -3896, -3876, -3856));
}

TEST_F(Dicom, OneOfSeveralSeriesIsNamedInBrackets)
{
  WriteSeries(2, "M");
  WriteSeries(3, "P");
  EXPECT_THAT(ErrorOf([&] { Open("Roe"); }), HasSubstr("[2,magnitude] [3,phase]"));
  m_Folder.Write("Roe/mosaic", MrImage(4, 2, std::vector<std::uint16_t>(8), 9, "MOSAIC").File());
  EXPECT_THAT(ErrorOf([&] { Open("Roe[9,other]"); }), HasSubstr("dcm2niix"));
  EXPECT_EQ(Open("Roe[2]").header.notes.at(ComponentKey), "magnitude");
  EXPECT_EQ(Open("Roe[phase]").header.notes.at(ComponentKey), "phase");
  EXPECT_THAT(ErrorOf([&] { Open("Roe[3,magnitude]"); }), HasSubstr("no series [3,magnitude]"));
  Fail("fieldmap 'Roe[2]' b0.nii --magnitude 'Roe[3]'", 1, "is marked as magnitude");
}

TEST_F(Dicom, AMissingOrTruncatedFileIsAnError)
{
  WriteSeries(3, "P");
  const std::string whole = m_Folder.Read("Roe/ROE.3.2");
  for (std::size_t length = 132; length < whole.size(); length += 7)
  {
    m_Folder.Write("Roe/ROE.3.2", whole.substr(0, length));
    EXPECT_NE(ErrorOf([&] { FirstPixels("Roe"); }), "") << length;
  }
  m_Folder.Write("short.dcm", MrImage(4, 4, std::vector<std::uint16_t>(8), 1, "M").File());
  EXPECT_THAT(ErrorOf([&] { FirstPixels("short.dcm"); }), HasSubstr("fewer pixels"));
  std::filesystem::remove(m_Folder / "Roe/ROE.3.2");
  EXPECT_THAT(ErrorOf([&] { Open("Roe"); }), HasSubstr("files are missing"));
}

TEST_F(Dicom, AnEnhancedFileHasItsEchoesAndPlacesInItsFrames)
{
  std::vector<std::uint16_t> pixels;
  std::vector<DicomSet>      frames;
  for (int frame = 0; frame < 4; ++frame)
  {
    pixels.insert(pixels.end(), 8, frame);
    DicomSet & groups = frames.emplace_back();
    groups.SetItems(0x00189114,
                    { DicomSet().Set(0x00189082, "FD", DicomSet::BytesOf<double>({ 5.0 + 3 * (frame % 2) })) });
    groups.SetItems(0x00209113, { DicomSet().Set(0x00200032, "DS", Text("0\\0\\", 4 * (frame / 2))) });
    groups.SetItems(0x00289145, { DicomSet().Set(0x00281052, "DS", "0").Set(0x00281053, "DS", Text(frame + 1)) });
  }
  DicomSet shared;
  shared.SetItems(0x00209116, { DicomSet().Set(0x00200037, "DS", R"(1\0\0\0\1\0)") });
  shared.SetItems(0x00289110, { DicomSet().Set(0x00280030, "DS", "2\\2") });
  DicomSet set = MrImage(4, 2, pixels, 1, "P");
  set.Set(0x00080016, "UI", "1.2.840.10008.5.1.4.1.1.4.1").Set(0x00280008, "IS", "4");
  m_Folder.Write("a.dcm", set.SetItems(0x52009229, { shared }).SetItems(0x52009230, frames).File());
  EXPECT_THAT(FirstPixels("a.dcm"), ElementsAre(0, 6, 2, 12));
  EXPECT_THAT(Open("a.dcm").header.placement.spacing, ElementsAre(2, 2, 4));
  EXPECT_EQ(Open("a.dcm").header.notes.at(EchoTimesKey), "0.005 0.008");
}

TEST_F(Dicom, NoNameOrIdGoesIntoAResultOrAReport)
{
  WriteSeries(3, "P");
  for (const std::string output : { "a.nii", "a.nrrd", "a.tif", "a.fits" })
  {
    Succeed(Text("convert Roe/ROE.3.0 ", output, " --report a.json"));
    EXPECT_THAT(m_Folder.Read(output) + m_Folder.Read("a.json"), ::testing::Not(::testing::ContainsRegex("Roe|ROE")));
  }
  std::string       converted = m_Folder.Read("a.nii");
  const std::size_t description = 148;
  m_Folder.Write("named.nii", converted.replace(description, 3, "Roe"));
  Succeed("convert named.nii b.nii");
  Succeed("unwrap 'Roe[phase]' c.nii --range -4096,4095 --report c.json");
  EXPECT_THAT(m_Folder.Read("b.nii") + m_Folder.Read("c.nii") + m_Folder.Read("c.json"),
              ::testing::Not(HasSubstr("Roe")));
}
} // namespace
} // namespace itk::optics::test
