// SPDX-License-Identifier: Apache-2.0
#include "itkOpticsImageFile.h"

#include "Core/detail/ItkErrors.h"
#include "Core/detail/System.h"
#include "IO/Formats/Decoders.h"
#include "IO/Image/FrameSource.h"

#include <mutex>

namespace itk
{
using optics::io::FrameSource;

struct OpticsImageFile::State
{
  std::mutex                 mutex;
  std::optional<FrameSource> frames;
  ModifiedTimeType           settings{};
  std::int64_t               process{}; ///< that opened them: after a fork, two would share their place in a file
  Size<3>                    size{};    ///< as it was last told, which is what a caller has made room for
};

OpticsImageFile::OpticsImageFile()
  : m_State(std::make_unique<State>())
{}

OpticsImageFile::~OpticsImageFile() = default;

template <typename TUse>
auto
OpticsImageFile::WithFrames(const TUse & use, bool looks) const
{
  const bool isRaw = m_RawSize[0] > 0 || m_RawSize[1] > 0 || !m_RawType.empty();
  if (this->GetFileName().empty())
  {
    itkExceptionMacro(<< "FileName is not set");
  }
  if (m_Channel < ChannelsAsSlices)
  {
    itkExceptionMacro(<< "Channel cannot be " << m_Channel);
  }
  if (isRaw && (m_RawSize[0] == 0 || m_RawSize[1] == 0 || m_RawType.empty()))
  {
    itkExceptionMacro(<< "raw frames need both RawSize and RawType");
  }
  const std::scoped_lock lock(m_State->mutex);
  try
  {
    auto & frames = m_State->frames;
    if (looks && frames && frames->IsOutdated(false))
    {
      this->Modified();
    }
    if (!frames || m_State->settings != this->GetMTime() || m_State->process != optics::os::ProcessId())
    {
      const optics::io::RawFormat raw{ m_RawSize[0], m_RawSize[1], m_RawFrames,   m_RawType,
                                       m_RawOffset,  m_RawGap,     m_RawBigEndian };
      optics::io::ChannelRule     rule{ {}, m_Channel == ChannelThatVariesMost, m_Channel == ChannelsAsSlices };
      if (m_Channel >= 0 || m_Channel == ChannelsAsFrames)
      {
        rule.channel = m_Channel < 0 ? optics::io::AllChannels : m_Channel;
      }
      frames.emplace(m_FileNames, rule, isRaw ? std::optional(raw) : std::nullopt);
      m_State->settings = this->GetMTime();
      m_State->process = optics::os::ProcessId();
    }
    return use(*frames);
  }
  catch (const optics::Error &)
  {
    optics::RethrowForItk(*this);
  }
}

void
OpticsImageFile::SetFileName(const std::string & name)
{
  this->SetFileNames({ name });
}

std::string
OpticsImageFile::GetFileName() const
{
  return m_FileNames.empty() ? "" : m_FileNames.front();
}

void
OpticsImageFile::SetFileNames(const std::vector<std::string> & names)
{
  if (names != m_FileNames)
  {
    m_FileNames = names;
    this->Modified();
  }
}

Size<3>
OpticsImageFile::GetSize() const
{
  return WithFrames([&](const FrameSource & frames) {
    const auto & size = frames.Whole().size;
    return m_State->size = { size[0], size[1], size[2] };
  });
}

SizeValueType
OpticsImageFile::GetNumberOfVolumes() const
{
  return WithFrames([](const FrameSource & frames) -> SizeValueType {
    const optics::TimeAxis & time = frames.Whole().time;
    return time.volumes < frames.Whole().size[2] && !time.isOfFiles ? time.volumes : 1;
  });
}

unsigned int
OpticsImageFile::GetNumberOfChannels() const
{
  return WithFrames([](const FrameSource & frames) { return frames.Whole().storedChannels; });
}

std::string
OpticsImageFile::GetSampleType() const
{
  return WithFrames([](const FrameSource & frames) { return optics::io::NameOf(frames.Whole().type); });
}

bool
OpticsImageFile::GetHasPitch() const
{
  return WithFrames([](const FrameSource & frames) { return frames.Whole().HasPitch(); });
}

std::vector<std::string>
OpticsImageFile::GetWarnings() const
{
  return WithFrames([](const FrameSource & frames) { return frames.Warnings(); }, false);
}

void
OpticsImageFile::Describe(ImageBase<3> * image) const
{
  if (!image)
  {
    itkExceptionMacro(<< "there is no image to describe");
  }
  WithFrames([&](const FrameSource & frames) {
    frames.Whole().GiveGrid(*image, frames.Whole().size[2]);
    frames.Whole().GiveMetaData(image->GetMetaDataDictionary());
    m_State->size = image->GetLargestPossibleRegion().GetSize();
  });
}

void
OpticsImageFile::RequireMemory(SizeValueType frames, SizeValueType bytesPerPixel) const
{
  const auto require = [&](const FrameSource & source) {
    optics::io::Raster wanted;
    wanted.size = { source.Whole().size[0], source.Whole().size[1], frames };
    wanted.channels = bytesPerPixel;
    optics::NamingTheFile(this->GetFileName(), [&] { wanted.RequireMemory(0); });
  };
  WithFrames(require, false);
}

void
OpticsImageFile::Read(SizeValueType first, SizeValueType count, const std::string & type, void * pixels) const
{
  const auto named = optics::io::TypeNamed(type);
  if (!named)
  {
    itkExceptionMacro(<< "frames cannot be read as " << type);
  }
  this->ReadAs(first, count, *named, pixels);
}

optics::SeriesHeader
OpticsImageFile::GetHeader() const
{
  return WithFrames([](const FrameSource & frames) -> optics::SeriesHeader { return frames.Whole(); }, false);
}

void
OpticsImageFile::Refresh() const
{
  const std::scoped_lock lock(m_State->mutex);
  if (m_State->frames && m_State->frames->IsOutdated(true))
  {
    this->Modified();
  }
}

std::set<std::string>
OpticsImageFile::GetFiles() const
{
  return WithFrames([](const FrameSource & frames) { return frames.Files(); }, false);
}

void
OpticsImageFile::ReadStored(const optics::SeriesHeader & header,
                            SizeValueType                first,
                            SizeValueType                count,
                            void *                       pixels) const
{
  const auto read = [&](FrameSource & frames) {
    if (frames.Whole().size != header.size)
    {
      throw optics::Error("cannot read " + this->GetFileName() + ": it has changed while it was read");
    }
    frames.Read(first, count, header.type, pixels);
  };
  WithFrames(read, false);
}

DataObject::Pointer
OpticsImageFile::ReadDepthMap() const
{
  const std::set<std::string> files = this->GetFiles();
  return optics::NamingTheFile(this->GetFileName(), [&] {
    const bool isMat = files.size() == 1 && optics::io::IsMatFile(optics::io::ReadStart(*files.begin(), 64));
    return isMat ? optics::io::ReadIsetDepthMap(*files.begin()) : nullptr;
  });
}

OpticsSeries::ConstPointer
OpticsImageFile::WithChannelsAsSlices() const
{
  if (m_Channel != ChannelInUse && m_Channel != ChannelThatVariesMost)
  {
    return this;
  }
  const Pointer slices = New();
  slices->m_FileNames = m_FileNames;
  slices->m_Channel = ChannelsAsSlices;
  std::tie(slices->m_RawSize,
           slices->m_RawType,
           slices->m_RawFrames,
           slices->m_RawOffset,
           slices->m_RawGap,
           slices->m_RawBigEndian) = std::tie(m_RawSize, m_RawType, m_RawFrames, m_RawOffset, m_RawGap, m_RawBigEndian);
  return slices.GetPointer();
}

void
OpticsImageFile::ReadAs(SizeValueType first, SizeValueType count, optics::PixelType type, void * pixels) const
{
  WithFrames([&](FrameSource & frames) {
    const auto & size = frames.Whole().size;
    if (const Size<3> & told = m_State->size; told[0] > 0 && (size[0] != told[0] || size[1] != told[1]))
    {
      throw optics::Error("cannot read " + this->GetFileName() + ": its size has changed since that was asked for");
    }
    frames.Read(first, count, type, pixels);
  });
}

void
OpticsImageFile::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  for (const std::string & name : m_FileNames)
  {
    os << indent << "FileName: " << name << '\n';
  }
  os << indent << "Channel: " << m_Channel << '\n';
  os << indent << "RawSize: " << m_RawSize << '\n';
  os << indent << "RawType: " << m_RawType << '\n';
  os << indent << "RawFrames: " << m_RawFrames << '\n';
  os << indent << "RawOffset: " << m_RawOffset << '\n';
  os << indent << "RawGap: " << m_RawGap << '\n';
  os << indent << "RawBigEndian: " << m_RawBigEndian << '\n';
}
} // namespace itk
