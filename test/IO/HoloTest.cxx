// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/SeriesHeader.h"
#include "FrameFiles.h"

namespace itk::optics::test
{
namespace
{
using ::testing::HasSubstr;

class Holo : public FrameFiles
{
protected:
  static double
  CountAt(int x, int y, int frame)
  {
    return x + 10 * y + 60 * frame;
  }

  /** Three frames of 7 x 5. */
  static std::string
  FileOf(int bits, bool isBig, const std::string & footer)
  {
    std::string bytes = "HOLO";
    const auto  put = [&](std::uint64_t number, int count, bool highFirst = false) {
      for (int i = 0; i < count; ++i)
      {
        bytes += static_cast<char>(number >> 8 * (highFirst ? count - 1 - i : i));
      }
    };
    for (const auto & [number, count] :
         { std::pair{ 7, 2 }, { bits, 2 }, { 7, 4 }, { 5, 4 }, { 3, 4 }, { 105 * bits / 8, 8 }, { isBig, 1 } })
    {
      put(number, count);
    }
    bytes.resize(64);
    for (int at = 0; at < 105; ++at)
    {
      put(std::lround(CountAt(at % 7, at / 7 % 5, at / 35)), bits / 8, isBig);
    }
    return bytes + footer;
  }
};

TEST_F(Holo, GivesItsFramesInEitherByteOrder)
{
  EXPECT_TRUE(Holds(OpenBytes(FileOf(8, false, "")), CountAt, 3, 7, 5));
  EXPECT_TRUE(Holds(OpenBytes(FileOf(16, false, "null")), CountAt, 3, 7, 5));
  EXPECT_TRUE(Holds(OpenBytes(FileOf(16, true, "{\"info\": [")), CountAt, 3, 7, 5));
  EXPECT_FALSE(OpenBytes(FileOf(8, false, R"({"info": {"pixel_pitch": "x"}})"))->GetHasPitch());
}

TEST_F(Holo, TakesPitchAndRateFromTheFootersOfAllVersions)
{
  for (const char * footer :
       { R"({"info": {"pixel_pitch": {"x": 20, "y": 10}, "camera_fps": 500, "input_fps": 60, "contiguous": 3}})",
         R"({"info": {"pixel size": {"x": 20, "y": 10}, "input fps": 500}})" })
  {
    const SeriesHeader header = OpenBytes(FileOf(8, false, footer))->GetHeader();
    EXPECT_THAT(header.placement.spacing, ::testing::ElementsAre(0.02, 0.01, 1));
    EXPECT_EQ(NotedNumber(header.notes, FrameIntervalKey), 0.002);
  }
  EXPECT_EQ(OpenBytes(FileOf(8, false, R"({"pixel_size": 12})"))->GetHeader().placement.spacing[1], 0.012);

  const auto broken = OpenBytes(FileOf(8, false, R"({"info": {"camera_fps": 500, "contiguous": 2}})"));
  EXPECT_EQ(broken->GetHeader().notes.count(FrameIntervalKey), 0U);
  EXPECT_THAT(broken->GetWarnings(), ::testing::ElementsAre(HasSubstr("lost frames after its first 2")));
}

TEST_F(Holo, NamesDamage)
{
  std::string bytes = FileOf(16, false, "");
  EXPECT_THAT(ErrorOf([&] { OpenBytes(bytes.substr(0, 200))->GetSize(); }), HasSubstr("truncated"));
  EXPECT_THAT(ErrorOf([&] { OpenBytes(bytes.substr(0, 20))->GetSize(); }), HasSubstr("truncated"));
  bytes[8] = 6;
  EXPECT_THAT(ErrorOf([&] { OpenBytes(bytes)->GetSize(); }), HasSubstr("header is damaged"));
}
} // namespace
} // namespace itk::optics::test
