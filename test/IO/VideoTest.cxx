// SPDX-License-Identifier: Apache-2.0
// Videos that the program ffmpeg makes of known frames.
#include "Core/detail/SeriesHeader.h"
#include "FrameFiles.h"

#include <numeric>
#include <random>

namespace itk::optics::test
{
namespace
{
using ::testing::HasSubstr;

class Video : public FrameFiles
{
protected:
  static constexpr int Width = 66;
  static constexpr int Height = 34;
  static constexpr int Frames = 40;

  void
  SetUp() override
  {
    if (std::string_view(ITK_OPTICS_FFMPEG).empty())
    {
      GTEST_SKIP() << "this build has no FFmpeg";
    }
  }

  /** Of 8 bits. Its mean tells its frame. */
  static double
  Grey(int x, int y, int frame)
  {
    return std::round(30 + 5 * frame + 25 * std::sin(0.2 * x + 0.1 * y + frame));
  }

  static double
  Deep(int x, int y, int frame)
  {
    return 256 * Grey(x, y, frame) + (x * y) % 256;
  }

  void
  Ffmpeg(const std::string & arguments) const
  {
    ASSERT_EQ(m_Folder.Run("--version", Text('\'', ITK_OPTICS_FFMPEG, "' -v error -y ", arguments)).status, 0)
      << arguments;
  }

  /** `stored` is FFmpeg's name of the frames that go in. */
  OpticsImageFile::Pointer
  Encode(const Values & values, const std::string & stored, const std::string & options, const std::string & name) const
  {
    std::string bytes;
    for (int at = 0; at < Width * Height * Frames; ++at)
    {
      const auto value = static_cast<int>(values(at % Width, at / Width % Height, at / Width / Height));
      bytes += static_cast<char>(value);
      bytes.append(stored.size() == 4 ? 0 : 1, static_cast<char>(value >> 8));
      for (int entry = 0; stored == "pal8" && (at + 1) % (Width * Height) == 0 && entry < 256; ++entry)
      {
        bytes += std::string(3, static_cast<char>(255 - entry)) + '\xff';
      }
    }
    m_Folder.Write("frames", bytes);
    Ffmpeg(Text("-f rawvideo -pix_fmt ", stored, " -s ", Width, 'x', Height, " -r 300 -i frames ", options, ' ', name));
    return Reopen(name);
  }

  OpticsImageFile::Pointer
  Reopen(const std::string & name) const
  {
    auto file = OpticsImageFile::New();
    file->SetFileName(m_Folder / name);
    return file;
  }

  /** The greatest mean error of a frame, when they are read in a random order. */
  static double
  WorstFrameOf(const OpticsImageFile & file, const Values & values, int first = 0)
  {
    std::vector<int> order(file.GetSize()[2]);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), std::mt19937(order.size()));
    std::vector<double> frame(std::size_t{ Width } * Height);
    double              worst = 0;
    for (const int number : order)
    {
      file.Read(number, 1, frame.data());
      double sum = 0;
      for (int at = 0; at < Width * Height; ++at)
      {
        sum += std::abs(frame[at] - values(at % Width, at / Width, first + number));
      }
      worst = std::max(worst, sum / (Width * Height));
    }
    return worst;
  }
};

TEST_F(Video, WithoutLossGivesTheCamerasCounts)
{
  for (const auto & [options, name] : { std::pair{ "-c:v rawvideo", "y800.avi" },

                                        { "-c:v rawvideo -pix_fmt bgr24", "bgr.avi" },
                                        { "-c:v ffv1 -g 7", "ffv1.avi" },
                                        { "-c:v ffv1", "ffv1.mkv" },
                                        { "-c:v png", "png.mov" },
                                        { "-c:v libx264 -qp 0 -g 9", "h264.mp4" } })
  {
    const auto file = Encode(Grey, "gray", options, name);
    EXPECT_TRUE(Holds(file, Grey, Frames, Width, Height)) << name;
    EXPECT_EQ(file->GetSampleType(), "uint8") << name;
    EXPECT_NEAR(NotedNumber(file->GetHeader().notes, FrameIntervalKey).value_or(0), 1 / 300.0, 1e-6) << name;
    EXPECT_THAT(file->GetWarnings(), ::testing::IsEmpty()) << name;
  }
  for (const auto & [options, name] :
       { std::pair{ "-c:v ffv1 -level 3", "deep.mkv" }, { "-c:v ffv1", "deep.avi" }, { "-c:v png", "deep.mov" } })
  {
    EXPECT_TRUE(Holds(Encode(Deep, "gray16le", options, name), Deep, Frames, Width, Height)) << name;
  }
  // FFmpeg cannot write the tag that cameras' programs do.
  Encode(Deep, "gray16le", "-c:v rawvideo", "y16.avi");
  std::string bytes = m_Folder.Read("y16.avi");
  EXPECT_TRUE(Holds(OpenBytes(bytes.replace(bytes.find("strf") + 24, 4, "Y16 ")), Deep, Frames, Width, Height));
  const auto index = [](int x, int y, int frame) { return 255 - Grey(x, y, frame); };
  EXPECT_TRUE(Holds(Encode(index, "pal8", "-c:v rawvideo", "palette.avi"), Grey, Frames, Width, Height));
  const auto twelve = [](int x, int y, int frame) { return std::floor(Deep(x, y, frame) / 16); };
  const auto file = Encode(twelve, "gray12le", "-c:v ffv1", "twelve.mkv");
  EXPECT_TRUE(Holds(file, twelve, Frames, Width, Height));
  EXPECT_EQ(file->GetHeader().fullScale, 4095);
}

TEST_F(Video, WithLossEachFrameIsItsOwnAndInTheFullRange)
{
  for (const auto & [options, name] :
       { std::pair{ "-c:v libx264 -crf 8 -bf 3 -g 12 -pix_fmt yuv420p", "h264.mp4" },
         { "-c:v libx264 -crf 8 -x264-params open-gop=1:keyint=8:b-adapt=0 -pix_fmt yuv420p", "open.mkv" },
         { "-c:v libx264 -crf 8 -bf 2 -g 10 -pix_fmt yuv420p", "h264.avi" },
         { "-c:v mpeg4 -q:v 2 -bf 2 -g 9", "mpeg4.avi" },
         { "-c:v mjpeg -q:v 2 -pix_fmt yuvj420p", "mjpeg.avi" },
         { "-c:v rawvideo -pix_fmt yuyv422", "yuy2.avi" },
         { "-f lavfi -i anullsrc -t 1 -c:a aac -c:v mpeg4 -q:v 2", "sound.mkv" } })
  {
    const auto file = Encode(Grey, "gray", options, name);
    EXPECT_EQ(file->GetSize()[2], Frames) << name;
    EXPECT_LT(WorstFrameOf(*file, Grey), 1.5) << name;
  }
  // A cut without encoding keeps frames that are not to be shown.
  Ffmpeg("-ss 0.05 -i h264.mp4 -c copy cut.mp4");
  EXPECT_EQ(Reopen("cut.mp4")->GetSize()[2], Frames - 15);
  EXPECT_LT(WorstFrameOf(*Reopen("cut.mp4"), Grey, 15), 1.5);
}

TEST_F(Video, DroppedFramesLeaveItWithoutAnInterval)
{
  for (const char * name : { "gap.avi", "gap.mkv" })
  {
    const auto file = Encode(Grey, "gray", "-vf 'select=not(eq(n\\,20))' -fps_mode passthrough -c:v ffv1", name);
    EXPECT_EQ(file->GetSize()[2], Frames - 1);
    EXPECT_EQ(file->GetHeader().notes.count(FrameIntervalKey), 0U);
    EXPECT_THAT(file->GetWarnings(), ::testing::ElementsAre(HasSubstr("not evenly spaced")));
  }
}

TEST_F(Video, NamesDamage)
{
  for (const auto & [options, name] : { std::pair{ "-c:v rawvideo", "a.avi" },
                                        { "-c:v ffv1 -level 3", "a.mkv" },
                                        { "-c:v mpeg4", "a.mp4" },
                                        { "-c:v mpeg4 -movflags faststart", "b.mp4" } })
  {
    Encode(Grey, "gray", options, name);
    const std::string bytes = m_Folder.Read(name);
    EXPECT_THAT(ErrorOf([&] { OpenBytes(bytes.substr(0, bytes.size() * 2 / 3))->GetSize(); }),
                ::testing::ContainsRegex("truncated|damaged"))
      << name;
  }
  std::string bytes = m_Folder.Read("a.mkv");
  bytes[bytes.size() / 2] ^= 0x55;
  EXPECT_THAT(ErrorOf([&] { ValuesOf(OpenBytes(bytes)); }), HasSubstr("damaged"));
}
} // namespace
} // namespace itk::optics::test
