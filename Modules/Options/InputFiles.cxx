// SPDX-License-Identifier: Apache-2.0
#include "Options/InputFiles.h"

#include "Core/detail/SeriesHeader.h"
#include "Options/Table.h"

#include <filesystem>

namespace itk::optics::cli
{
namespace
{
/** SNAPHU, ISCE and GAMMA keep a mask as bytes and a coherence as floats, beside interferograms of wider samples. The
 * length of such a file tells which it is: it has one frame, or as many as they. */
io::Raw
RawOfCompanion(const io::Raw & raw, const std::string & path, std::size_t frames)
{
  if (!raw || (raw->type.rfind("complex", 0) != 0 && raw->type != "float32" && raw->type != "float64"))
  {
    return raw;
  }
  std::error_code      ignored;
  const std::uintmax_t bytes = std::filesystem::file_size(path, ignored);
  const std::size_t    area = raw->width * raw->height;
  if (frames == 4 && bytes == 4 * area)
  {
    throw Error(path + " may hold one frame of floats or four of bytes; convert it to a format with a header");
  }
  if (raw->type == "float64" && (frames == 2 || frames == 8) && bytes == 8 * area)
  {
    throw Error(path +
                " may hold one frame of doubles or all of a narrower type; convert it to a format with a header");
  }
  for (const auto & [type, size] : { std::pair{ "float32", 4 }, { "uint8", 1 } })
  {
    if (bytes == size * area || bytes == size * area * frames)
    {
      return io::RawFormat{ raw->width, raw->height, 0, type, 0, 0, raw->isBigEndian };
    }
  }
  return raw;
}
} // namespace

Parameters
ReadingParameters(bool readsImages)
{
  const Parameters channel{
    Parameter("channel",
              Kind::Integer,
              "The channel of a file that has several, from 0; or all, as frames. Default: the one in use.")
      .Within(0, 65535)
      .OneOf({ "all" })
      .Sets("Channel")
      .UsedIf(
        { "is not used: no input has several channels", [](const Mode & mode) { return mode.files.hasChannels; } })
  };
  const Condition  withRaw{ "needs --raw WIDTH,HEIGHT", With("raw").holds };
  const Parameters raw{
    Parameter(
      "raw", Kind::Integer, "The size of frames that have no header. Default for FRAMES: all that a file holds.")
      .Values(2, 3, "WIDTH,HEIGHT[,FRAMES]")
      .Within(1, std::numeric_limits<int>::max())
      .Needs({ "needs --raw-type, such as uint16", With("raw-type").holds })
      .UsedIf({ "is not used: every input has a header", [](const Mode & mode) { return mode.files.hasRawFrames; } }),
    Parameter("raw-type", Kind::Choice, "Their samples.").OneOf(io::RawFormat::Types()).Needs(withRaw),
    Parameter("raw-order", Kind::Choice, "Their byte order. Default: little.")
      .OneOf({ "little", "big" })
      .Needs(withRaw),
    Parameter("raw-offset", Kind::Integer, "Bytes before the first of them.").Within(0, 1e15).Needs(withRaw),
    Parameter("raw-gap", Kind::Integer, "Bytes between them.").Within(0, 1e15).Needs(withRaw),
  };
  return readsImages ? channel + raw : channel;
}

io::Raw
RawOf(const Arguments & arguments)
{
  if (!arguments.Has("raw"))
  {
    return {};
  }
  std::vector<std::size_t> size(arguments.Numbers("raw").begin(), arguments.Numbers("raw").end());
  size.resize(3);
  return io::RawFormat{ size[0],
                        size[1],
                        size[2],
                        arguments.Word("raw-type"),
                        arguments.NumberOr("raw-offset", std::uint64_t{}),
                        arguments.NumberOr("raw-gap", std::uint64_t{}),
                        arguments.Is("raw-order", { "big" }) };
}

void
InputFiles::Begin(const Arguments & arguments, std::optional<int> usualChannel)
{
  m_Arguments = &arguments;
  findings = {};
  hasChannels = hasRawFrames = false;
  m_Channel = usualChannel;
  if (arguments.Has("channel"))
  {
    m_Channel =
      arguments.Is("channel", { "all" }) ? OpticsImageFile::ChannelsAsFrames : arguments.NumberOr("channel", 0);
  }
}

const DataObject *
InputFiles::Provided(const std::string & name) const
{
  return m_Provided.count(name) > 0 ? m_Provided.at(name).GetPointer() : nullptr;
}

const DataObject *
InputFiles::Open(const std::string & key, const std::vector<std::string> & paths, bool asSlices)
{
  if (const DataObject * image = Provided(paths.front()))
  {
    return image;
  }
  OpticsImageFile::Pointer & file = m_Files[key];
  file = file ? file : OpticsImageFile::New();
  file->SetFileNames(paths);
  file->SetChannel(
    m_Channel.value_or(asSlices ? OpticsImageFile::ChannelsAsSlices : OpticsImageFile::ChannelThatVariesMost));
  const bool isCompanion = (key == "mask" || key == "weights") && m_Files.count("IN") > 0;
  if (const io::Raw raw = isCompanion
                            ? RawOfCompanion(RawOf(*m_Arguments), paths.front(), m_Files.at("IN")->GetSize()[2])
                            : RawOf(*m_Arguments))
  {
    file->SetRawSize(MakeSize(raw->width, raw->height));
    file->SetRawFrames(raw->frames);
    file->SetRawType(raw->type);
    file->SetRawOffset(raw->offset);
    file->SetRawGap(raw->gap);
    file->SetRawBigEndian(raw->isBigEndian);
  }
  const SeriesHeader header = file->GetHeader();
  if (!m_Channel && header.chosenChannel)
  {
    m_Channel = *header.chosenChannel;
  }
  hasChannels = hasChannels || header.storedChannels > 1;
  hasRawFrames = hasRawFrames || header.isHeaderless;
  return file;
}
} // namespace itk::optics::cli
