// SPDX-License-Identifier: Apache-2.0
#include "IO/Image/FrameSource.h"

#include "IO/Image/Conversion.h"
#include "IO/Image/FileList.h"
#include "IO/Support/ItkErrors.h"

#include <algorithm>

namespace itk::optics::io
{
namespace
{
FileStamp
StampOfOne(const std::vector<std::string> & names)
{
  return names.size() == 1 ? FileStamp::Of(SplitExtension(names[0]).first) : FileStamp();
}
} // namespace

FrameSource::FrameSource(const std::vector<std::string> & names, std::optional<unsigned int> channel, Raw raw)
  : m_Names(names)
  , m_Stamp(StampOfOne(names))
  , m_Channel(channel)
  , m_Raw(std::move(raw))
{
  for (const std::string & path : ExpandFileLists(names, m_Raw.has_value(), &m_Warnings))
  {
    NamingTheFile(path, [&] { Append(path); });
  }
}

bool
FrameSource::IsOutdated() const
{
  const FileStamp now = StampOfOne(m_Names);
  return now.bytes != m_Stamp.bytes || now.modifiedNanoseconds != m_Stamp.modifiedNanoseconds;
}

Raster
FrameSource::OpenMember(const std::string & path)
{
  const Raster raster = Open(path, m_Raw, true);
  if (m_Members.empty())
  {
    m_StoredChannels = raster.channels - (raster.hasAlpha ? 1 : 0);
  }
  if (m_Channel)
  {
    return WithChannel(raster, *m_Channel);
  }
  if (IsTwoFloats(raster) && !(raster.listsVolumes && raster.layout.isStated))
  {
    return TwoFloatsAsComplex(raster);
  }
  return raster.listsVolumes ? ChannelsAsVolumes(raster) : raster;
}

void
FrameSource::Append(const std::string & path)
{
  m_Open = OpenMember(path);
  m_OpenMember = m_Members.size();
  const auto isTold = [&](const std::string & warning) { return warning.find(m_Open.warning) != std::string::npos; };
  if (!m_Open.warning.empty() && std::none_of(m_Warnings.begin(), m_Warnings.end(), isTold))
  {
    m_Warnings.push_back(path + ": " + m_Open.warning);
  }
  if (m_Members.empty())
  {
    m_Members.push_back({ path, 0, m_Open.size[2] });
    m_Whole = m_Open;
    m_Whole.channels = 1;
    m_Whole.samples = nullptr;
    m_Whole.read = {};
    return;
  }
  if (m_Open.size[0] != m_Whole.size[0] || m_Open.size[1] != m_Whole.size[1])
  {
    throw Error(Text("its frames have ",
                     m_Open.size[0],
                     " x ",
                     m_Open.size[1],
                     " pixels, but those of ",
                     m_Members[0].path,
                     " have ",
                     m_Whole.size[0],
                     " x ",
                     m_Whole.size[1]));
  }
  m_Members.push_back({ path, m_Whole.size[2], m_Open.size[2] });
  m_Whole.size[2] += m_Open.size[2];
  m_Whole.type = CommonType(m_Whole.type, m_Open.type);
  m_Whole.placement.dimension = 3;
  m_Whole.layout = {};
}

void
FrameSource::ReadChannelInUse(std::size_t slice, std::uint8_t * to)
{
  m_AllChannels.resize(m_Open.SliceBytes());
  m_Open.CopySlices(slice, 1, m_AllChannels.data());
  Raster frame;
  frame.size = { m_Open.size[0], m_Open.size[1], 1 };
  frame.channels = m_Open.channels;
  frame.hasAlpha = m_Open.hasAlpha;
  frame.type = m_Open.type;
  frame.samples = { std::shared_ptr<void>(), m_AllChannels.data() };

  const unsigned int channels = frame.channels - (frame.hasAlpha ? 1 : 0);
  Choice &           choice = m_Choices[channels];
  ChannelSurvey      survey = choice.survey;
  survey.Add(frame);
  const std::vector<unsigned int> inUse = survey.InUse();
  if (inUse.size() > 1 || !choice.survey.AreEqual(choice.channel, inUse[0]))
  {
    throw Error(
      Text("it has ", channels, " channels that differ; choose one, from 0 to ", channels - 1, ", as its Channel"));
  }
  choice = { survey, inUse[0] };
  WithChannel(frame, choice.channel).CopySlices(0, 1, to);
}

void
FrameSource::ReadSlices(std::size_t first, std::size_t count, PixelType type, std::uint8_t * to)
{
  const bool converts = type != m_Open.type;
  if (!converts && m_Open.channels == 1)
  {
    m_Open.CopySlices(first, count, to);
    return;
  }
  const std::size_t area = m_Open.size[0] * m_Open.size[1];
  m_Unconverted.resize(converts ? area * SizeOf(m_Open.type) : 0);
  for (std::size_t slice = first; slice < first + count; ++slice, to += area * SizeOf(type))
  {
    std::uint8_t * stored = converts ? m_Unconverted.data() : to;
    m_Open.channels == 1 ? m_Open.CopySlices(slice, 1, stored) : ReadChannelInUse(slice, stored);
    if (converts)
    {
      ConvertSamples(stored, m_Open.type, area, to, type);
    }
  }
}

void
FrameSource::Read(std::size_t first, std::size_t count, PixelType type, void * to)
{
  if (const std::size_t frames = m_Whole.size[2]; first > frames || count > frames - first)
  {
    throw ReadError(
      Text("cannot read ", m_Names[0], ": it has no frame ", std::max(first, frames), "; the last is ", frames - 1));
  }
  auto * bytes = static_cast<std::uint8_t *>(to);
  while (count > 0)
  {
    const auto        member = std::prev(std::partition_point(
      m_Members.begin(), m_Members.end(), [&](const Member & other) { return other.firstFrame <= first; }));
    const std::size_t slices = std::min(count, member->firstFrame + member->frames - first);
    NamingTheFile(member->path, [&] {
      if (const std::size_t number = member - m_Members.begin(); number != m_OpenMember)
      {
        Raster opened = OpenMember(member->path);
        if (opened.size != std::array{ m_Whole.size[0], m_Whole.size[1], member->frames })
        {
          throw Error("it has changed while it was read");
        }
        m_Open = std::move(opened);
        m_OpenMember = number;
      }
      ReadSlices(first - member->firstFrame, slices, type, bytes);
    });
    first += slices;
    count -= slices;
    bytes += slices * m_Whole.size[0] * m_Whole.size[1] * SizeOf(type);
  }
}
} // namespace itk::optics::io
