// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsBatchFixture_h
#define itkOpticsBatchFixture_h

#include "Core/detail/Error.h"
#include "Support/ProgramFixture.h"

namespace itk::optics::test
{
/** Small inputs for batches, and checks of their outputs. */
class BatchFixture : public ProgramFixture
{
protected:
  static constexpr const char * Light = " --wavelength 632.8nm --pitch 3.45um";
  static constexpr const char * Reconstruct = "hologram --wavelength 632.8nm --pitch 3.45um --distance 0.5mm";

  void
  MakeFolder(const std::string & name) const
  {
    std::filesystem::create_directories(m_Folder / name);
  }

  /** in/f1.nrrd and so on, each with other pixels. */
  void
  WriteFrames(int count, int side = 32) const
  {
    MakeFolder("in");
    for (int frame = 1; frame <= count; ++frame)
    {
      std::string bytes = Text("NRRD0004\ntype: uchar\ndimension: 2\nsizes: ", side, ' ', side, "\nencoding: raw\n\n");
      for (int pixel = 0; pixel < side * side; ++pixel)
      {
        bytes += static_cast<char>(1 + (pixel * (frame + 6) + frame / 100) % 101);
      }
      m_Folder.Write(Text("in/f", frame, ".nrrd"), bytes);
    }
  }

  std::string
  Hologram(const std::string & arguments) const
  {
    return Succeed(Reconstruct + (' ' + arguments));
  }

  /** night/a and night/b, each with nine frames. */
  void
  WriteNight() const
  {
    WriteFrames(9, 64);
    MakeFolder("night/b");
    std::filesystem::rename(m_Folder / "in", m_Folder / "night/a");
    std::filesystem::copy(m_Folder / "night/a", m_Folder / "night/b");
  }

  /** A frame of 64 x 64, or a stack of them. */
  void
  WriteEven(const std::string & name, int frames = 1, char value = 1) const
  {
    MakeFolder(std::filesystem::path(name).parent_path());
    m_Folder.Write(name,
                   Text("NRRD0004\ntype: uchar\ndimension: 3\nsizes: 64 64 ", frames, "\nencoding: raw\n\n") +
                     std::string(std::size_t{ 4096 } * frames, value));
  }

  auto
  Restore(const std::string & arguments) const
  {
    return m_Folder.Run("speckle --method shift-and-add --resume " + arguments);
  }

  /** Without the records. */
  std::set<std::string>
  OutputsIn(const std::string & folder) const
  {
    std::set<std::string> names = m_Folder.Names(folder);
    names.erase(".itk-optics");
    return names;
  }

  /** Each file in `folder` is, to the last byte, that of the same name in `right`. */
  void
  ExpectWhole(const std::string & folder, const std::string & right) const
  {
    for (const std::string & name : OutputsIn(folder))
    {
      const std::string bytes = m_Folder.Read(Text(folder, '/', name));
      EXPECT_TRUE(!bytes.empty() && bytes == m_Folder.Read(Text(right, '/', name))) << name;
    }
  }

  /** As ExpectWhole, and none is missing or left over. */
  void
  ExpectComplete(const std::string & folder, const std::string & right) const
  {
    EXPECT_THAT(OutputsIn(right), ::testing::Not(::testing::IsEmpty()));
    EXPECT_EQ(OutputsIn(folder), OutputsIn(right));
    EXPECT_THAT(m_Folder.Names(folder + "/.itk-optics/pending"), ::testing::IsEmpty());
    ExpectWhole(folder, right);
  }
};
} // namespace itk::optics::test

#endif
