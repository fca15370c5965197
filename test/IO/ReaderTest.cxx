// SPDX-License-Identifier: Apache-2.0
// The reader in pipelines.
#include "FrameFiles.h"
#include "itkOpticsImageFileReader.h"
#include "itkStreamingImageFilter.h"

#include <sys/wait.h>
#include <unistd.h>

#include <numeric>
#include <thread>

namespace itk::optics::test
{
namespace
{
using namespace samples;
using ::testing::AllOf;
using ::testing::HasSubstr;
using Readers = FrameFiles;
using FrameReader = OpticsImageFileReader<Image<unsigned short, 2>>;
using StackReader = OpticsImageFileReader<Image<float, 3>>;

TEST_F(Readers, AFrameAtATimeInOneBuffer)
{
  const auto reader = FrameReader::New();
  EXPECT_THAT(ErrorOf([&] { reader->Update(); }), HasSubstr("FileName is not set"));
  reader->SetFileName(m_Folder.Write("a.tif", StackOfA(5, "ImageJ=1.54f\nimages=5\nframes=5\nunit=micron\n", true)));
  EXPECT_THAT(ErrorOf([&] { reader->Update(); }), AllOf(HasSubstr("5 frames"), HasSubstr("Frame must be set")));
  ASSERT_EQ(reader->GetNumberOfFrames(), 5U);
  std::set<const void *> buffers;
  for (const int frame : { 0, 4, 2 })
  {
    reader->SetFrame(frame);
    reader->Update();
    EXPECT_EQ(reader->GetOutput()->GetPixel({ 36, 21 }), PatternA(36, 21, frame));
    buffers.insert(reader->GetOutput()->GetBufferPointer());
  }
  EXPECT_EQ(buffers.size(), 1U);
  EXPECT_DOUBLE_EQ(reader->GetOutput()->GetSpacing()[1], 3.45e-3);
  reader->SetFrame(5);
  EXPECT_THAT(ErrorOf([&] { reader->Update(); }), HasSubstr("from 0 to 4"));
}

TEST_F(Readers, AStackStreams)
{
  const auto reader = StackReader::New();
  reader->SetFile(OpenBytes(StackOfA(6)));
  const auto streamer = StreamingImageFilter<Image<float, 3>, Image<float, 3>>::New();
  streamer->SetInput(reader->GetOutput());
  streamer->SetNumberOfStreamDivisions(3);
  streamer->Update();
  EXPECT_EQ(reader->GetOutput()->GetBufferedRegion().GetSize(), MakeSize(Width, Height, 2));
  const std::string wanted = FramesOfA<float>(6);
  EXPECT_EQ(std::string(reinterpret_cast<const char *>(streamer->GetOutput()->GetBufferPointer()), wanted.size()),
            wanted);
}

TEST_F(Readers, ASeriesOfVolumesNeedsAFrame)
{
  const auto reader = StackReader::New();
  reader->SetFile(OpenBytes(StackOfA(12, "ImageJ=1.54f\nimages=12\nchannels=2\nslices=3\nframes=2\n")));
  EXPECT_THAT(ErrorOf([&] { reader->Update(); }), HasSubstr("2 volumes"));
  reader->SetFrame(1);
  EXPECT_THAT(ErrorOf([&] { reader->Update(); }), HasSubstr("channels that differ"));
  for (const int channel : { 1, 0 })
  {
    reader->SetChannel(channel);
    reader->Update();
    EXPECT_EQ(reader->GetOutput()->GetBufferedRegion().GetSize(2), 3U);
    EXPECT_EQ(reader->GetOutput()->GetPixel({ 1, 2, 2 }), PatternA(1, 2, 10 + channel));
  }
}

TEST_F(Readers, NoValueIsClippedOrCut)
{
  const auto holding = [&](double value) { return OpenBytes(Npy("<f8", "1, 1", Bytes(value))); };
  EXPECT_EQ(ValuesOf<std::uint8_t>(holding(255))[0], 255);
  EXPECT_EQ(ValuesOf<std::complex<float>>(holding(0.1))[0], std::complex<float>(0.1f, 0));
  EXPECT_TRUE(std::isnan(ValuesOf<float>(holding(NAN))[0]));
  for (const double value : { 256.0, -1.0, 0.5, 1.0 * NAN })
  {
    EXPECT_THAT(ErrorOf([&] { ValuesOf<std::uint8_t>(holding(value)); }),
                AllOf(HasSubstr("a file"), HasSubstr("uint8")));
  }
  EXPECT_THAT(ErrorOf([&] { ValuesOf<float>(holding(1e300)); }), HasSubstr("1e+300"));
}

TEST_F(Readers, AllFramesMustAgreeOnTheChannelInUse)
{
  const auto litIn = [&](const std::vector<int> & channels) {
    TiffBuilder tiff;
    for (const int lit : channels)
    {
      tiff.Add({ [=](int x, int y, int channel) { return channel == lit ? PatternA(x, y, 0) : 0; }, 16, 3 });
    }
    return OpenBytes(tiff.bytes);
  };
  EXPECT_TRUE(Holds(litIn({ -1, 2, 2 }), [](int x, int y, int frame) { return frame > 0 ? PatternA(x, y, 0) : 0; }, 3));
  EXPECT_THAT(ErrorOf([&] { ValuesOf(litIn({ 0, 0, 1 })); }), HasSubstr("3 channels that differ"));
}

TEST_F(Readers, AFileThatIsWrittenAgainIsOpenedAgain)
{
  const auto reader = FrameReader::New();
  reader->SetFile(OpenBytes(StackOfA(1)));
  reader->Update();
  m_Folder.Write("a file", StackOfA(3));
  EXPECT_EQ(reader->GetNumberOfFrames(), 3U);

  std::vector<unsigned short> frame(std::size_t{ Width } * Height);
  m_Folder.Write("a file", "P5 50 50 255 " + std::string(2500, 'a'));
  EXPECT_THAT(ErrorOf([&] { reader->GetFile()->Read(0, 1, frame.data()); }), HasSubstr("size has changed"));
  reader->Modified();
  reader->UpdateLargestPossibleRegion();
  EXPECT_EQ(reader->GetOutput()->GetPixel({ 49, 49 }), 'a');
}

TEST_F(Readers, AStackThatMemoryCannotHoldIsReadByFrames)
{
  const auto      file = OpenBytes("");
  const auto      frames = std::uint64_t{ 1 } << 22; // of a million bytes each, in a sparse file
  std::error_code error;
  std::filesystem::resize_file(file->GetFileName(), frames * 1'000'000, error);
  if (error)
  {
    GTEST_SKIP() << "the temporary folder takes no file of 4 TB";
  }
  file->SetRawSize(MakeSize(1000, 500));
  file->SetRawType("uint16");
  const auto reader = FrameReader::New();
  reader->SetFile(file);
  reader->SetFrame(frames - 1);
  reader->Update();
  EXPECT_EQ(reader->GetNumberOfFrames(), frames);
  const auto whole = StackReader::New();
  whole->SetFile(file);
  EXPECT_THAT(ErrorOf([&] { whole->Update(); }), AllOf(HasSubstr("a file"), HasSubstr("memory holds")));
}

TEST_F(Readers, ALargeFrameIsReadInPieces)
{
  std::vector<std::uint32_t> counts(1500 * std::size_t{ 1001 });
  std::iota(counts.begin(), counts.end(), 0);
  const auto file = OpenBytes({ reinterpret_cast<const char *>(counts.data()), 4 * counts.size() });
  file->SetRawSize(MakeSize(1500, 1001));
  file->SetRawType("uint32");
  EXPECT_TRUE(ValuesOf<std::uint32_t>(file) == counts);
  std::filesystem::resize_file(file->GetFileName(), 3'000'000);
  EXPECT_THAT(ErrorOf([&] { ValuesOf(file); }), AllOf(HasSubstr("a file"), HasSubstr("truncated")));
}

TEST_F(Readers, ForkedProcessesMayShareAFile)
{
  BuiltPage page = PageOfA(0);
  page.tile = 16;
  const auto file = OpenBytes(TiffBuilder().Add(page).bytes);
  ASSERT_TRUE(Holds(file, PatternA));
  const pid_t child = fork();
  bool        isRight = true;
  const auto  error = ErrorOf([&] {
    for (int round = 0; round < 1000; ++round)
    {
      isRight = isRight && Holds(file, PatternA);
    }
  });
  if (child == 0)
  {
    _exit(isRight && error.empty() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_TRUE(isRight);
  EXPECT_EQ(error, "");
  EXPECT_EQ(status, 0);
}

TEST_F(Readers, ThreadsMayShareAFile)
{
  const auto               file = OpenBytes(StackOfA(4));
  std::vector<std::thread> threads;
  threads.reserve(3);
  for (int thread = 0; thread < 3; ++thread)
  {
    threads.emplace_back([&] { EXPECT_TRUE(Holds(file, PatternA, 4)); });
  }
  std::for_each(threads.begin(), threads.end(), std::mem_fn(&std::thread::join));
}
} // namespace
} // namespace itk::optics::test
