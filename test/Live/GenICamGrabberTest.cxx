// SPDX-License-Identifier: Apache-2.0
// From a camera's payloads to numbered frames.
#include "IO/Live/GenICam.h"
#include "IO/Live/Grabber.h"
#include "Support/Devices.h"

#include <gmock/gmock.h>

namespace itk::optics::test
{
namespace
{
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/** Sends the same bytes under each id. A negative one is a frame that has not come whole. */
class ScriptedStream final : public io::GenICamStream
{
public:
  ScriptedStream(const std::string &       format,
                 std::vector<std::uint8_t> bytes,
                 std::vector<std::int64_t> ids,
                 std::size_t               padding)
    : m_Bytes(std::move(bytes))
    , m_Ids(std::move(ids))
    , m_Padding(padding)
  {
    pixelFormat = format;
    width = height = 2;
  }

  void
  Start() override
  {}

  std::optional<Payload>
  Take() override
  {
    const std::int64_t id = m_Ids.at(m_Sent++);
    return Payload{ id < 0 ? nullptr : m_Bytes.data(),
                    m_Bytes.size(),
                    m_Padding,
                    static_cast<std::uint64_t>(id),
                    1'700'000'000'000'000'000 + 7 * m_Sent };
  }

private:
  std::vector<std::uint8_t> m_Bytes;
  std::vector<std::int64_t> m_Ids;
  std::size_t               m_Padding;
  std::size_t               m_Sent{};
};

std::array<std::uint16_t, 4>
Unpacked(const std::string & format, const std::vector<std::uint8_t> & bytes, std::size_t padding = 0)
{
  std::array<std::uint16_t, 4> pixels{};
  io::GrabberOf(std::make_unique<ScriptedStream>(format, bytes, std::vector<std::int64_t>{ 1 }, padding))
    ->Grab(pixels.data());
  return pixels;
}

std::vector<std::size_t>
NumbersOf(const std::vector<std::int64_t> & ids)
{
  const auto grabber = io::GrabberOf(std::make_unique<ScriptedStream>("Mono8", std::vector<std::uint8_t>(4), ids, 0));
  std::vector<std::size_t> numbers;
  for (std::size_t sent = 0; sent < ids.size(); ++sent)
  {
    std::array<std::uint8_t, 4> pixels{};
    if (const auto stamp = grabber->Grab(pixels.data()); stamp && (stamp->isWhole || sent + 1 == ids.size()))
    {
      numbers.push_back(stamp->number);
    }
  }
  return numbers;
}

TEST(GenICamGrabber, UnpacksAsTheNamingConventionLaysOut)
{
  EXPECT_THAT(Unpacked("Mono12", { 0xbc, 0xa, 0x23, 1, 0xff, 0xf, 1, 0 }), ElementsAre(0xabc, 0x123, 0xfff, 1));
  EXPECT_THAT(Unpacked("Mono12p", { 0xbc, 0x3a, 0x12, 0xff, 0x1f, 0 }), ElementsAre(0xabc, 0x123, 0xfff, 1));
  EXPECT_THAT(Unpacked("Mono12Packed", { 0xab, 0x3c, 0x12, 0xff, 0x1f, 0 }), ElementsAre(0xabc, 0x123, 0xfff, 1));
  EXPECT_THAT(Unpacked("Mono10p", { 0xbd, 0x8e, 0xf4, 0x7f, 0 }), ElementsAre(0x2bd, 0x123, 0x3ff, 1));
  EXPECT_THAT(Unpacked("BayerRG10Packed", { 0xaf, 0x31, 0x48, 0xff, 0x13, 0 }), ElementsAre(0x2bd, 0x123, 0x3ff, 1));
  EXPECT_THAT(Unpacked("Mono12p", { 0xbc, 0x3a, 0x12, 9, 0xff, 0x1f, 0 }, 1), ElementsAre(0xabc, 0x123, 0xfff, 1));
  EXPECT_THAT(Unpacked("Mono16", { 1, 1, 1 }), ElementsAre(0, 0, 0, 0)) << "too short to be read";
  EXPECT_THAT(ErrorOf([] { Unpacked("RGB8", {}); }), HasSubstr("such as Mono8"));
}

TEST(GenICamGrabber, NumbersShowTheFramesThatAreMissing)
{
  EXPECT_THAT(NumbersOf({ 500, 501, 504, -1, 506 }), ElementsAre(0, 1, 4, 6));
  EXPECT_THAT(NumbersOf({ -1, -1, 9 }), ElementsAre(2));
  EXPECT_THAT(NumbersOf({ 65534, 65535, 1, 2 }), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(NumbersOf({ 65534, 2 }), ElementsAre(0, 3));
  EXPECT_THAT(NumbersOf({ 65535, 65536, 65538 }), ElementsAre(0, 1, 3));
  EXPECT_THAT(NumbersOf({ 500, 0, 1 }), ElementsAre(0, 1, 2)) << "it counts anew";
  EXPECT_THAT(NumbersOf({ 7, -1, -1 }), ElementsAre(0, 2)) << "the last is known to be lost";
  EXPECT_THAT(NumbersOf({ 0, 0, -1, 0 }), ElementsAre(0, 1, 3)) << "a camera that does not count";
  EXPECT_THAT(ErrorOf([] { NumbersOf(std::vector<std::int64_t>(200, -1)); }), HasSubstr("packet size"));
}
} // namespace
} // namespace itk::optics::test
