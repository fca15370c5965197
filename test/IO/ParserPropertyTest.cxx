// SPDX-License-Identifier: Apache-2.0
// What must hold for any file, on files that a seeded generator makes.
#include "FrameFiles.h"

#include <random>

namespace itk::optics::test
{
namespace
{
using namespace samples;

struct MadeFile
{
  std::string                                    bytes;
  int                                            width{};
  int                                            height{};
  int                                            frames{ 1 };
  int                                            channel{ OpticsImageFile::ChannelInUse };
  std::function<double(int x, int y, int frame)> values;
};

class FileMaker
{
public:
  explicit FileMaker(unsigned int seed)
    : m_Random(seed)
  {}

  int
  Below(std::size_t count)
  {
    return static_cast<int>(m_Random() % count);
  }

  MadeFile
  Make()
  {
    m_File = { "", 5 + Below(40), 5 + Below(20), 1 + Below(3), OpticsImageFile::ChannelInUse, {} };
    m_Salt = m_Random();
    constexpr std::array makers{ &FileMaker::MakeTiff, &FileMaker::MakeTiff, &FileMaker::MakeNpy, &FileMaker::MakePgm,
                                 &FileMaker::MakeSer,  &FileMaker::MakeNrrd, &FileMaker::MakeBmp };
    (this->*makers.at(Below(makers.size())))();
    return m_File;
  }

private:
  /** Noise of so many bits. */
  auto
  Words(unsigned int bits) const
  {
    return [bits, salt = m_Salt](int x, int y, int plane) {
      const std::uint64_t mixed = (salt + PatternA(x, 100 * y, 100'000 * plane)) * 0x9e3779b97f4a7c15;
      return (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9 >> (64 - bits);
    };
  }

  /** Sets the values, from one of every `step` planes. */
  void
  Expect(unsigned int bits, bool isSigned, int step = 1, int first = 0)
  {
    m_File.values = [=, words = Words(bits)](int x, int y, int frame) {
      const auto word = static_cast<double>(words(x, y, frame * step + first));
      return isSigned && word >= std::ldexp(0.5, static_cast<int>(bits)) ? word - std::ldexp(1, static_cast<int>(bits))
                                                                         : word;
    };
  }

  std::string
  Frame(int frame, unsigned int bits, bool isBigEndian) const
  {
    std::vector<std::uint64_t> words(static_cast<std::size_t>(m_File.width) * m_File.height);
    for (int i = 0; i < m_File.width * m_File.height; ++i)
    {
      words[i] = Words(bits)(i % m_File.width, i / m_File.width, frame);
    }
    return Packed(words, bits, isBigEndian);
  }

  std::string
  Frames(unsigned int bits, bool isBigEndian) const
  {
    std::string bytes;
    for (int frame = 0; frame < m_File.frames; ++frame)
    {
      bytes += Frame(frame, bits, isBigEndian);
    }
    return bytes;
  }

  void
  MakeTiff()
  {
    constexpr std::array depths{ 1U, 2U, 4U, 6U, 8U, 10U, 12U, 14U, 16U, 16U, 24U, 32U };
    BuiltPage            page{ {}, depths.at(Below(depths.size())), 1, m_File.width, m_File.height, 16 * Below(3) };
    page.rowsPerStrip = 1 + Below(30);
    page.isPlanar = Below(2) == 0;
    page.isDeflated = Below(2) == 0;
    const bool isSigned = page.bits > 1 && Below(3) == 0;
    page.tags[TIFFTAG_SAMPLEFORMAT] = { isSigned ? 2U : 1U };
    const int channels = 1 + Below(3);
    const int kind = Below(3);
    page.channels = kind == 0 ? channels : 1;
    if (kind == 1)
    {
      page.description = Text(
        "ImageJ=1.54f\nimages=", channels * m_File.frames, "\nchannels=", channels, "\nframes=", m_File.frames, '\n');
    }
    else if (kind == 2)
    {
      page.description =
        Ome(Text(R"(DimensionOrder="XYCZT" SizeZ="1" SizeC=")", channels, R"(" SizeT=")", m_File.frames, '"'));
      const std::string usual = R"(SizeX="37" SizeY="22")";
      page.description.replace(
        page.description.find(usual), usual.size(), Text("SizeX='", m_File.width, "' SizeY='", m_File.height, "'"));
    }
    const bool  isBigEndian = Below(2) == 0;
    TiffBuilder tiff(isBigEndian, Below(2) == 0);
    for (int plane = 0; plane < channels * m_File.frames; plane += page.channels)
    {
      page.sample = [plane, words = Words(page.bits)](int x, int y, int channel) {
        return words(x, y, plane + channel);
      };
      tiff.Add(page);
      page.description.clear();
    }
    m_File.bytes = tiff.bytes;
    m_File.channel = Below(channels);
    Expect(page.bits, isSigned, channels, m_File.channel);
  }

  void
  MakeNpy()
  {
    const unsigned int bytes = 1U << Below(3);
    const bool         isBigEndian = Below(2) == 0;
    const bool         isSigned = Below(2) == 0;
    m_File.bytes = Npy(Text(isBigEndian ? '>' : '<', isSigned ? 'i' : 'u', bytes),
                       Text(m_File.frames, ", ", m_File.height, ", ", m_File.width),
                       Frames(8 * bytes, isBigEndian));
    Expect(8 * bytes, isSigned);
  }

  void
  MakePgm()
  {
    constexpr std::array blanks{ " ", "\n", "\r\n", "\t ", " # 12 remarks\n" };
    const unsigned int   bits = 8U << Below(2);
    m_File.frames = 1; // a file of several, cut between two, is a whole file
    m_File.bytes = "P5";
    for (const int number : { m_File.width, m_File.height, (1 << bits) - 1 })
    {
      m_File.bytes += Text(blanks.at(Below(blanks.size())), number);
    }
    m_File.bytes += '\n' + Frames(bits, true);
    Expect(bits, false);
  }

  void
  MakeSer()
  {
    m_File.bytes = "LUCAM-RECORDER" + Bytes(0) + Bytes(0) + Bytes(0) + Bytes(m_File.width) + Bytes(m_File.height) +
                   Bytes(8) + Bytes(m_File.frames) + std::string(136, '\0') + Frames(8, false);
    Expect(8, false);
  }

  void
  MakeNrrd()
  {
    const bool        isBigEndian = Below(2) == 0;
    const std::string sizes = Text(m_File.width, ' ', m_File.height, ' ', m_File.frames);
    const std::string samples = Frames(16, isBigEndian);
    m_File.bytes = Below(2) == 0
                     ? Text("NRRD0004\ntype: short\ndimension: 3\nencoding: raw\nsizes: ",
                            sizes,
                            "\nendian: ",
                            isBigEndian ? "big" : "little",
                            "\n\n",
                            samples)
                     : Text("NDims = 3\nBinaryData = True\nCompressedData = True\nBinaryDataByteOrderMSB = ",
                            isBigEndian ? "True" : "False",
                            "\nDimSize = ",
                            sizes,
                            "\nElementType = MET_SHORT\nElementDataFile = LOCAL\n",
                            Deflated(samples));
    Expect(16, true);
  }

  void
  MakeBmp()
  {
    m_File.width = Width;
    m_File.height = Height;
    m_File.frames = 1;
    const bool isTopDown = Below(2) == 0;
    m_File.bytes =
      Bmp(8, isTopDown ? -Height : Height, Below(2) == 0 ? 40 : 124, BmpRows(Frames(8, false), !isTopDown));
    m_File.values = [words = Words(8)](int x, int y, int) { return 255 - words(x, y, 0); };
  }

  std::mt19937  m_Random;
  std::uint64_t m_Salt{};
  MadeFile      m_File;
};

using AnyFile = FrameFiles;

TEST_F(AnyFile, ComesBackAsItWasWritten)
{
  for (unsigned int seed = 0; seed < 500; ++seed)
  {
    const MadeFile made = FileMaker(seed).Make();
    ASSERT_EQ(
      ErrorOf([&] {
        EXPECT_TRUE(Holds(OpenBytes(made.bytes, made.channel), made.values, made.frames, made.width, made.height))
          << "seed " << seed;
      }),
      "")
      << "seed " << seed;
  }
}

TEST_F(AnyFile, ThatIsCutIsRefusedOrWhole)
{
  for (unsigned int seed = 0; seed < 200; ++seed)
  {
    FileMaker      maker(seed);
    const MadeFile made = maker.Make();
    for (int cut = 0; cut < 20; ++cut)
    {
      const std::size_t length = cut < 6 ? made.bytes.size() - 1 - cut : maker.Below(made.bytes.size());
      const std::string error = ErrorOf([&] {
        EXPECT_TRUE(Holds(
          OpenBytes(made.bytes.substr(0, length), made.channel), made.values, made.frames, made.width, made.height))
          << "seed " << seed << ", " << length << " bytes";
      });
      EXPECT_TRUE(error.empty() || error.find("a file") != std::string::npos) << error;
    }
  }
}

TEST_F(AnyFile, ThatTheFuzzerFoundIsRefused)
{
  EXPECT_THAT(WhyNot("NDims =-3\nDimSize = 6 4 4\nElementDataFile = LOCAL\n"), ::testing::HasSubstr("its NDims is -3"));
  EXPECT_THAT(WhyNot("P3 2555555 25 1 55. 6\n"), ::testing::HasSubstr("truncated"));
}

TEST_F(AnyFile, ThatIsDamagedIsReadOrRefusedByName)
{
  int refused = 0;
  for (unsigned int seed = 0; seed < 2000; ++seed)
  {
    FileMaker maker(seed);
    MadeFile  made = maker.Make();
    // Headers are at the start, or in a TIFF at the end.
    for (int change = maker.Below(3); change >= 0; --change)
    {
      const std::size_t at = maker.Below(std::min<std::size_t>(made.bytes.size(), 200));
      made.bytes[made.bytes[0] == made.bytes[1] ? made.bytes.size() - 1 - at : at] =
        static_cast<char>(maker.Below(256));
    }
    const std::string error = ErrorOf([&] { ValuesOf(OpenBytes(made.bytes, made.channel)); });
    EXPECT_TRUE(error.empty() || error.find("a file") != std::string::npos) << "seed " << seed << ": " << error;
    refused += error.empty() ? 0 : 1;
  }
  EXPECT_GT(refused, 200);
}
} // namespace
} // namespace itk::optics::test
