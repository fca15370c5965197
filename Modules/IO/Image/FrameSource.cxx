// SPDX-License-Identifier: Apache-2.0
#include "IO/Image/FrameSource.h"

#include "Core/detail/FitsCards.h"
#include "Core/detail/FitsDates.h"
#include "Core/detail/ItkErrors.h"
#include "IO/Formats/Scanner/Scanner.h"
#include "IO/Image/Conversion.h"
#include "IO/Image/FileList.h"

#include <algorithm>
#include <filesystem>

namespace itk::optics::io
{
namespace
{
/** Of a pattern, that of its folder. */
std::pair<std::string, FileStamp>
StampOfName(const std::string & name)
{
  std::string path = Normalized(SplitExtension(name).first);
  path = FileStamp::Of(path).bytes < 0 ? std::filesystem::path(path).parent_path().string() : path;
  return { path, FileStamp::Of(path) };
}

/** The three planes of a FITS file among others are colours. */
Raster
ColourOfPlanes(const Raster & raster, std::optional<unsigned int> channel)
{
  if (channel > 2U)
  {
    throw Error(Text("it has no channel ", channel.value_or(0), "; its channels are 0 to 2"));
  }
  Raster plane = SlicesOf(raster, channel.value_or(1), 1);
  plane.storedChannels = 3;
  plane.warning = channel ? "" : "its three planes are taken as colours; using green (choose with `Channel`)";
  return plane;
}

Raster
ChannelsAsSlices(const Raster & raster)
{
  const bool isSpectral = raster.notes.count(WavelengthsKey) > 0;
  const auto planes = raster.channels - (raster.hasAlpha && !isSpectral ? 1 : 0);
  if (planes == 1)
  {
    return WithChannel(raster, 0);
  }
  if (raster.size[2] > 1)
  {
    throw Error("it has both slices and channels; choose one with `Channel`");
  }
  Raster slices = ChannelsAsVolumes(raster);
  slices.size[2] = planes;
  slices.placement.dimension = 3;
  slices.time = {};
  slices.isColour = planes == 3 && !isSpectral && !raster.hasNamedChannels;
  return slices;
}

/** Takes those of the frames so far, and adds those of the next file. None unless each file says when it starts. */
std::vector<double>
JoinedStamps(SeriesHeader & whole, const SeriesHeader & next)
{
  const auto append = [](const SeriesHeader & file, double start, std::vector<double> & stamps) {
    const double interval = NotedNumber(file.notes, FrameIntervalKey).value_or(0);
    const auto   times = file.time.stamps.empty() ? NotedNumbers(file.notes, FrameTimesKey) : file.time.stamps;
    for (std::size_t frame = 0; frame < file.size[2]; ++frame)
    {
      stamps.push_back(start + (frame < times.size() ? times[frame] : interval * static_cast<double>(frame)));
    }
  };
  const auto          first = MjdOf(StartOf(whole.fitsCards));
  const auto          own = MjdOf(StartOf(next.fitsCards));
  std::vector<double> stamps;
  if (first && own && (!whole.time.isOfFiles || !whole.time.stamps.empty()))
  {
    whole.time.isOfFiles ? stamps.swap(whole.time.stamps) : append(whole, 0, stamps);
    append(next, std::round(86400e5 * (*own - *first)) / 1e5, stamps);
  }
  return stamps;
}
} // namespace

FrameSource::FrameSource(const std::vector<std::string> & names, ChannelRule rule, Raw raw)
  : m_Names(names)
  , m_Rule(rule)
  , m_Raw(std::move(raw))
{
  std::transform(names.begin(), names.end(), std::back_inserter(m_Stamps), StampOfName);
  const std::vector<std::string> paths = ExpandFileLists(names, m_Raw.has_value(), &m_Warnings);
  std::transform(paths.begin(), paths.end(), std::back_inserter(m_Stamps), StampOfName);
  m_HasSeveral = paths.size() > 1;
  m_DicomFiles = m_HasSeveral && std::all_of(paths.begin(), paths.end(), IsDicom) ? paths : m_DicomFiles;
  for (const std::string & path : m_DicomFiles.empty() ? paths : std::vector{ names.front() })
  {
    NamingTheFile(path, [&] { Append(path); });
  }
  m_Whole.name = names.front();
  if (m_Rule.guesses && m_Whole.storedChannels > 1)
  {
    // The first frame chooses, whichever are read.
    Read(0, 1, m_Whole.type, LeaseSamples(m_Whole.SliceBytes()).get());
  }
}

bool
FrameSource::IsOutdated(bool ofAll) const
{
  const auto hasChanged = [](const auto & stamp) {
    const FileStamp now = FileStamp::Of(stamp.first);
    return now.bytes != stamp.second.bytes || now.modifiedNanoseconds != stamp.second.modifiedNanoseconds;
  };
  return ofAll ? std::any_of(m_Stamps.begin(), m_Stamps.end(), hasChanged)
               : m_Names.size() == 1 && hasChanged(m_Stamps.front());
}

std::set<std::string>
FrameSource::Files() const
{
  std::set<std::string> files;
  std::for_each(
    m_Members.begin(), m_Members.end(), [&](const Member & member) { files.insert(Resolved(member.path)); });
  std::transform(m_DicomFiles.begin(), m_DicomFiles.end(), std::inserter(files, files.end()), Resolved);
  return files;
}

Raster
FrameSource::OpenMember(const std::string & path)
{
  Raster raster = m_DicomFiles.empty() ? Open(path, m_Raw) : OpenDicom(m_DicomFiles);
  if (IsTwoFloats(raster) &&
      (raster.statesComplex || (!m_Rule.channel && !m_Rule.asSlices && !(raster.listsVolumes && raster.time.isStated))))
  {
    AddWarning(raster.warning,
               raster.listsVolumes ? "its list of two is taken as real and imaginary parts; `Channel` picks one of them"
                                   : "");
    raster = TwoFloatsAsComplex(raster);
    raster.listsVolumes = false;
  }
  raster.storedChannels = raster.channels - (raster.hasAlpha ? 1 : 0);
  if (m_Rule.channel)
  {
    raster.time.isStated = raster.time.isStated && !raster.listsVolumes;
    raster = WithChannel(raster, *m_Rule.channel);
  }
  else if (m_Rule.asSlices || raster.listsVolumes)
  {
    raster = m_Rule.asSlices ? ChannelsAsSlices(raster) : ChannelsAsVolumes(raster);
  }
  raster.TakeNotedTimeAxis();
  const bool hasColourPlanes =
    m_HasSeveral && !raster.fitsCards.empty() && raster.size[2] == 3 && raster.time.volumes == 1;
  return hasColourPlanes && m_Rule.channel != AllChannels ? ColourOfPlanes(raster, m_Rule.channel) : raster;
}

void
FrameSource::Append(const std::string & path)
{
  if (m_Open.endsWithinFrame)
  {
    throw Error("the file before it ends within a frame, so there is no telling which plane it starts with");
  }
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
  if (m_Open.HasPitch() && std::abs(m_Open.placement.spacing[0] / m_Whole.placement.spacing[0] - 1) > 1e-3 &&
      !std::exchange(m_HasOtherPitch, true))
  {
    m_Warnings.push_back(path + ": its pixel size differs from the first file's");
  }
  m_Members.push_back({ path, m_Whole.size[2], m_Open.size[2] });
  // Files follow each other in time. Their slices are volumes only if all have as many.
  const std::size_t   slices = m_Open.SlicesPerVolume() == m_Whole.SlicesPerVolume() ? m_Open.SlicesPerVolume() : 1;
  std::vector<double> stamps = JoinedStamps(m_Whole, m_Open);
  m_Whole.size[2] += m_Open.size[2];
  m_Whole.type = CommonType(m_Whole.type, m_Open.type);
  m_Whole.placement.dimension = 3;
  m_Whole.time = { false, m_Whole.size[2] / slices };
  m_Whole.time.isOfFiles = true;
  m_Whole.time.stamps = std::move(stamps);
  m_Whole.isColour = false;
  auto &     cards = m_Whole.fitsCards;
  const auto endsEarly = [](const std::string & card) {
    return card.rfind("DATE-AVG", 0) == 0 || card.rfind("DATE-END", 0) == 0;
  };
  cards.erase(std::remove_if(cards.begin(), cards.end(), endsEarly), cards.end());
  m_Whole.notes.erase(WavelengthsKey);
  m_Whole.notes.erase(FrameTimesKey);
  if (m_Whole.notes.count(EchoTimesKey) > 0 && m_Open.notes.count(EchoTimesKey) > 0)
  {
    AddEchoTimes(m_Open.notes[EchoTimesKey], m_Whole.notes);
  }
  else
  {
    m_Whole.notes.erase(EchoTimesKey);
  }
}

void
FrameSource::Survey(const Raster & frame, Choice & choice)
{
  ChannelSurvey survey = choice.survey;
  survey.Add(frame);
  const std::vector<unsigned int> inUse = survey.InUse();
  const unsigned int              channels = frame.channels - (frame.hasAlpha ? 1 : 0);
  if (inUse.size() == 1 && choice.survey.AreEqual(choice.channel, inUse[0]))
  {
    choice = { survey, inUse[0] };
  }
  else if (!m_Rule.guesses)
  {
    throw Error(
      Text("it has ", channels, " channels that differ; choose one, from 0 to ", channels - 1, ", as its Channel"));
  }
  else
  {
    ChannelChoice own = ChooseChannel(frame);
    if (!choice.survey.AreAllEqual() && own.channel != choice.channel)
    {
      if (own.warning.empty())
      {
        throw Error(Text("it uses channel ",
                         own.channel,
                         ", and the frames before it channel ",
                         choice.channel,
                         "; choose one with `Channel`"));
      }
      own = { choice.channel,
              Text("its channels differ; using channel ", choice.channel, ", as before (choose with `Channel`)") };
    }
    choice = { survey, own.channel, !own.warning.empty() };
    if (choice.isGuess)
    {
      m_Warnings.push_back(m_Members[m_OpenMember].path + ": " + own.warning);
    }
  }
  m_Whole.chosenChannel = choice.survey.AreAllEqual() ? m_Whole.chosenChannel : choice.channel;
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
  frame.hasNamedChannels = m_Open.hasNamedChannels;
  frame.type = m_Open.type;
  frame.samples = { std::shared_ptr<void>(), m_AllChannels.data() };

  Choice & choice = m_Choices[m_Open.storedChannels];
  if (!choice.isGuess)
  {
    Survey(frame, choice);
  }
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
    throw ReadError(m_Names[0], Text("it has no frame ", std::max(first, frames), "; the last is ", frames - 1));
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
