// SPDX-License-Identifier: Apache-2.0
#include "IO/Formats/Decoders.h"
#include "IO/Formats/SampleCoding.h"
#include "IO/Live/GenICam.h"
#include "IO/Live/Grabber.h"

namespace itk::optics::io
{
namespace
{
/** By what follows Mono, or Bayer and its two letters, in the format's name. */
struct Depth
{
  unsigned int          bits;
  unsigned int          storedBits;
  SampleCoding::Packing packing{ SampleCoding::Packing::LowBitFirst };
};

Depth
DepthOf(const std::string & format)
{
  constexpr auto                     shared = SampleCoding::Packing::SharedLowNibbles;
  const std::map<std::string, Depth> depths{ { "8", { 8, 8 } },
                                             { "10", { 10, 16 } },
                                             { "12", { 12, 16 } },
                                             { "14", { 14, 16 } },
                                             { "16", { 16, 16 } },
                                             { "10p", { 10, 10 } },
                                             { "12p", { 12, 12 } },
                                             { "14p", { 14, 14 } },
                                             { "10Packed", { 10, 12, shared } },
                                             { "12Packed", { 12, 12, shared } } };
  for (const std::string colours : { "Mono", "BayerBG", "BayerGB", "BayerGR", "BayerRG" })
  {
    if (format.rfind(colours, 0) == 0 && depths.count(format.substr(colours.size())) > 0)
    {
      return depths.at(format.substr(colours.size()));
    }
  }
  throw UsageError("the camera sends " + format +
                   ", which is no raw format of 8 to 16 bits; give a `PixelFormat` such as Mono8");
}

class GenICamGrabber final : public Grabber
{
public:
  explicit GenICamGrabber(std::unique_ptr<GenICamStream> stream)
    : m_Stream(std::move(stream))
    , m_Depth(DepthOf(m_Stream->pixelFormat))
    , m_Coding{ SampleCoding::Kind::Unsigned, m_Depth.storedBits, false, false, m_Depth.packing }
  {
    header.name = m_Stream->name;
    header.size = { static_cast<std::size_t>(m_Stream->width), static_cast<std::size_t>(m_Stream->height), 1 };
    header.type = m_Coding.Type();
    header.fullScale = (1U << m_Depth.bits) - 1;
    if (m_Stream->pixelFormat.rfind("Bayer", 0) == 0)
    {
      warnings.push_back(Text(header.name, ": ", MosaicWarning));
    }
  }

  void
  Start() override
  {
    m_Stream->Start();
  }

  std::optional<Stamp>
  Grab(void * pixels) override
  {
    const auto payload = WithContext(header.name + " is gone: ", [&] { return m_Stream->Take(); });
    if (!payload)
    {
      return {};
    }
    if (!Unpack(*payload, static_cast<std::uint8_t *>(pixels)))
    {
      if (constexpr std::size_t patience = 200; ++m_Broken == patience)
      {
        throw Error(Text(header.name,
                         " has sent ",
                         patience,
                         " frames in a row that did not come whole; check the cable and the network's packet size, or "
                         "lower `FrameRate`"));
      }
      return Stamp{ m_Due + m_Broken - 1, 0, false };
    }
    m_Due += std::max(StepTo(payload->id), m_Broken + 1);
    m_Id = payload->id;
    m_Broken = 0;
    m_Origin = m_Origin.value_or(payload->nanoseconds);
    return Stamp{ m_Due - 1, 1e-9 * static_cast<double>(static_cast<std::int64_t>(payload->nanoseconds - *m_Origin)) };
  }

private:
  /** From the last whole frame's id, since a broken one's may be stale. Zero if the ids do not tell. */
  std::size_t
  StepTo(std::uint64_t id) const
  {
    constexpr std::uint64_t lastOfGigE = 65535;  // after it comes 1
    constexpr std::uint64_t mostOverWrap = 4096; // or the camera has begun to count anew
    const std::uint64_t     last = m_Id.value_or(id);
    const std::uint64_t     overWrap = id + lastOfGigE - last;
    if (id >= last)
    {
      return id - last;
    }
    return last <= lastOfGigE && overWrap <= mostOverWrap ? overWrap : 0;
  }

  bool
  Unpack(const GenICamStream::Payload & payload, std::uint8_t * to) const
  {
    const std::size_t runs = payload.rowPadding > 0 ? header.size[1] : 1;
    const std::size_t samples = header.Area() / runs;
    const std::size_t stride = m_Coding.BytesOf(samples) + payload.rowPadding;
    if (!payload.pixels || payload.bytes + payload.rowPadding < runs * stride)
    {
      return false;
    }
    for (std::size_t run = 0; run < runs; ++run)
    {
      m_Coding.Decode(payload.pixels + run * stride, samples, to + run * samples * SizeOf(header.type));
    }
    // Ten bits are packed as twelve are, with the upper half of each shared nibble unused.
    std::for_each_n(reinterpret_cast<std::uint16_t *>(to),
                    m_Depth.bits == 10 && m_Depth.storedBits == 12 ? header.Area() : 0,
                    [](std::uint16_t & value) { value = value >> 4 << 2 | (value & 3); });
    return true;
  }

  std::unique_ptr<GenICamStream> m_Stream;
  Depth                          m_Depth;
  SampleCoding                   m_Coding;
  std::optional<std::uint64_t>   m_Id; ///< the camera's own, of the last whole frame
  std::optional<std::uint64_t>   m_Origin;
  std::size_t                    m_Due{};    ///< the number after that one's
  std::size_t                    m_Broken{}; ///< since then
};
} // namespace

std::unique_ptr<Grabber>
GrabberOf(std::unique_ptr<GenICamStream> stream)
{
  return std::make_unique<GenICamGrabber>(std::move(stream));
}
} // namespace itk::optics::io
