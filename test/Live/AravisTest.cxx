// SPDX-License-Identifier: Apache-2.0
// What Aravis's simulated camera does only when it is reached into: packed pixels, and vanishing.
#include "IO/Live/Aravis/Aravis.h"
#include "IO/Live/Grabber.h"
#include "Support/ImageFiles.h"
#include "itkOpticsLiveSource.h"

#include <gmock/gmock.h>

#include <fstream>

namespace itk::optics::test
{
namespace
{
namespace aravis = io::aravis;

class ReachedCamera final : public OpticsLiveSource
{
public:
  using Self = ReachedCamera;
  using Pointer = SmartPointer<Self>;
  itkFactorylessNewMacro(Self);

  std::string pixelFormat;
  ArvDevice * device{};

private:
  std::unique_ptr<io::Grabber>
  Open() override
  {
    auto camera = aravis::FindCamera("Fake_1");
    aravis::Configure(camera.get(), { "", {}, {}, 200, { 0, 0, 64, 8 }, pixelFormat });
    device = arv_camera_get_device(camera.get());
    return io::GrabberOf(aravis::StreamOf(std::move(camera)));
  }
};

class Aravis : public ::testing::Test
{
protected:
  Aravis() { m_Camera->SetBackend(OpticsEnums::Backend::CPU); }
  ~Aravis() override
  {
    arv_set_fake_camera_genicam_filename(nullptr);
    std::error_code ignored;
    std::filesystem::remove(m_Path, ignored);
    std::filesystem::remove(m_Path + ".times.csv", ignored);
  }

  ReachedCamera::Pointer m_Camera{ ReachedCamera::New() };
  std::string            m_Path{ Text(::testing::TempDir(), "aravis-", getpid(), ".nrrd") };
};

TEST_F(Aravis, PackedPixelsComeAsCounts)
{
  const aravis::Owned<ArvFakeCamera> usual(arv_fake_camera_new("1"));
  std::size_t                        length = 0;
  const char *                       text = arv_fake_camera_get_genicam_xml(usual.get(), &length);
  std::string                        description(text, length);
  // It cannot pack, so its 16-bit ramp is sent under that name.
  description.replace(description.find("\"Mono16\""), 8, "\"Mono12Packed\"");
  std::ofstream(m_Path) << description;
  arv_set_fake_camera_genicam_filename(m_Path.c_str());

  m_Camera->pixelFormat = "Mono12Packed";
  m_Camera->Start();
  const OpticsLiveFrame frame = m_Camera->Next().value_or(OpticsLiveFrame{});
  ASSERT_TRUE(frame.image);
  EXPECT_EQ(m_Camera->GetHeader().fullScale, 4095);
  const auto *     counts = optics::PixelsOf(*frame.image).plane.Row<std::uint16_t>(0);
  std::vector<int> bytes;
  for (int at = 0; at < 8; at += 2)
  {
    bytes.insert(bytes.end(), { counts[at] >> 4, (counts[at] & 15) | (counts[at + 1] & 15) << 4, counts[at + 1] >> 4 });
  }
  for (std::size_t at = 2; at < bytes.size(); at += 2)
  {
    EXPECT_EQ((bytes[at] - bytes[at - 2] + 256 * (bytes[at + 1] - bytes[at - 1]) + 65535) % 65535, 256) << at;
  }
}

TEST_F(Aravis, ACameraThatVanishesLeavesItsRecording)
{
  m_Camera->StartRecording(m_Path);
  m_Camera->Start();
  std::size_t taken = 0;
  try
  {
    while (m_Camera->Next())
    {
      if (++taken == 5)
      {

        g_signal_emit_by_name(m_Camera->device, "control-lost");
      }
    }
    ADD_FAILURE() << "it has ended without a word";
  }
  catch (const ExceptionObject & error)
  {
    EXPECT_THAT(error.GetDescription(), ::testing::HasSubstr("is gone: it no longer answers"));
  }
  m_Camera->StopRecording();
  EXPECT_GE(taken, 5U);
  EXPECT_EQ(ReadImage(m_Path).size[2], taken);
}
} // namespace
} // namespace itk::optics::test
