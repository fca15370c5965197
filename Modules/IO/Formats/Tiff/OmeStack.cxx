// SPDX-License-Identifier: Apache-2.0
// OME-TIFF. An image may be spread over several files, which all describe the whole of it. Each gives its own planes,
// so that a list of them has every plane once.
#include "Core/detail/Error.h"
#include "IO/Formats/Descriptions.h"
#include "IO/Formats/Tiff/OmeXml.h"
#include "IO/Formats/Tiff/TiffStack.h"
#include "IO/Support/NumberText.h"
#include "IO/Support/TextFile.h"

#include <filesystem>
#include <set>

namespace itk::optics::io
{
namespace
{
std::string
AttributeOr(const OmeXml::Attributes & attributes, const std::string & name, const std::string & fallback)
{
  const auto found = attributes.find(name);
  return found == attributes.end() ? fallback : Trimmed(found->second);
}

std::size_t
CountOr(const OmeXml::Attributes & attributes, const std::string & name, std::size_t fallback)
{
  const std::string text = AttributeOr(attributes, name, Text(fallback));
  if (const auto count = ToCount(text))
  {
    return *count;
  }
  throw Error(Text("its OME description is damaged: ", name, " is ", Quoted(text)));
}

/** Tells the runs of one file from those of the others. */
class OwnRuns
{
public:
  OwnRuns(const OmeXml & xml, std::string uuid, std::string fileName)
    : m_Uuid(std::move(uuid))
    , m_FileName(std::move(fileName))
  {
    std::set<std::string> files;
    for (const OmeXml::Image & image : xml.images)
    {
      for (const OmeXml::Run & run : image.runs)
      {
        files.insert(run.uuid.empty() ? run.fileName : run.uuid);
        m_KnowsUuid = m_KnowsUuid || (!m_Uuid.empty() && run.uuid == m_Uuid);
      }
    }
    m_IsAlone = files.size() < 2;
  }

  bool
  operator()(const OmeXml::Run & run) const
  {
    return m_IsAlone || (run.uuid.empty() && run.fileName.empty()) ||
           (m_KnowsUuid ? run.uuid == m_Uuid : run.fileName == m_FileName);
  }

private:
  std::string m_Uuid;
  std::string m_FileName;
  bool        m_KnowsUuid{};
  bool        m_IsAlone{};
};

/** The planes that one file has of one image. */
class OmePlanes
{
public:
  OmePlanes(const OmeXml::Image & image, const OwnRuns & isOwn, TiffPages & pages)
    : m_Order(AttributeOr(image.pixels, "DimensionOrder", ""))
    , m_Runs(image.runs.size())
  {
    if (m_Order.size() != 5 || m_Order.rfind("XY", 0) != 0 ||
        !std::is_permutation(m_Order.begin(), m_Order.end(), "XYCZT"))
    {
      throw Error(Text("its OME description is damaged: DimensionOrder is ", Quoted(m_Order)));
    }
    m_Order.erase(0, 2);
    for (std::size_t axis = 0; axis < 3; ++axis)
    {
      m_Lengths[axis] = std::max<std::size_t>(CountOr(image.pixels, Text("Size", m_Order[axis]), 1), 1);
    }
    for (const OmeXml::Run & run : image.runs.empty() ? std::vector<OmeXml::Run>(1) : image.runs)
    {
      if (isOwn(run))
      {
        Add(run.attributes, pages);
      }
      else if (m_OtherFile.empty())
      {
        m_OtherFile = run.fileName.empty() ? "another file" : Quoted(run.fileName);
      }
    }
  }

  std::size_t
  Count() const
  {
    return m_Pages.size();
  }

  TiffStack
  Stack() const
  {
    // A recording may end, or go on in another file, between the channels of a frame.
    std::set<std::size_t> channels;
    Frames                frames;
    for (const auto & [place, page] : m_Pages)
    {
      channels.insert(place[2]);
      frames[{ place[0], place[1] }].push_back(page);
    }
    const std::size_t held = frames.size();
    DropUnfinishedVolume(frames);
    std::array<std::set<std::size_t>, 2> used;
    TiffStack                            stack;
    for (const auto & [place, pages] : frames)
    {
      if (pages.size() == channels.size())
      {
        used[0].insert(place[0]);
        used[1].insert(place[1]);
        stack.pages.insert(stack.pages.end(), pages.begin(), pages.end());
      }
    }
    stack.channels = channels.size();
    const std::size_t whole = stack.pages.size() / stack.channels;
    const bool        isRegular = used[0].size() * used[1].size() == whole;
    stack.times = isRegular ? used[0].size() : 1;
    stack.slices = isRegular ? used[1].size() : whole;
    stack.samplesAreChannels = m_Samples == 2;
    if (m_Pages.size() < Planes())
    {
      const bool isOneOfSeveral = channels.size() == 1 && m_Lengths.at(m_Order.find('C')) > 1;
      stack.warning =
        Text("it holds ",
             m_Pages.size(),
             " of the ",
             Planes(),
             " planes of its image",
             isOneOfSeveral ? Text(", all of channel ", *channels.begin(), "; ") : "; ",
             m_OtherFile.empty() ? Text("its recording was not finished, and lacks ", Planes() - m_Pages.size())
                                 : "more are in " + m_OtherFile);
    }
    if (whole == 0)
    {
      throw Error(stack.warning + ", and every frame lacks a channel");
    }
    AddWarning(stack.warning,
               whole < frames.size() ? Text("frames that lack a channel are left out: ", frames.size() - whole) : "");
    AddWarning(stack.warning, frames.size() < held ? "its last volume is not whole, and is left out" : "");
    AddWarning(stack.warning, isRegular ? "" : "its slices and times become one stack");
    return stack;
  }

  /** How many the description names for this file, if it has none of them. */
  std::size_t
  Absent() const
  {
    return m_Pages.empty() && m_OtherFile.empty() ? Planes() : 0;
  }

private:
  using Frames = std::map<std::array<std::size_t, 2>, std::vector<std::size_t>>; ///< pages by time and slice

  /** The last one, if the first has all its slices and that has not. */
  void
  DropUnfinishedVolume(Frames & frames) const
  {
    const auto [time, slice] = frames.rbegin()->first;
    const std::size_t lastSlice = m_Lengths.at(m_Order.find('Z')) - 1;
    const auto &      first = *frames.begin();
    const bool        isWhole = slice == lastSlice && frames.rbegin()->second.size() >= first.second.size();
    if (!isWhole && lastSlice > 0 && time > first.first[0] && first.first[1] == 0 &&
        frames.count({ first.first[0], lastSlice }) > 0 && m_OtherFile.empty())
    {
      frames.erase(frames.lower_bound({ time, 0 }), frames.end());
    }
  }

  std::size_t
  Planes() const
  {
    return ProductOf({ m_Lengths.begin(), m_Lengths.end() });
  }

  void
  Add(const OmeXml::Attributes & run, TiffPages & pages)
  {
    const std::size_t directory = CountOr(run, "IFD", 0);
    const auto        first = pages.PageOfDirectory(directory);
    if (!first)
    {
      return; // the recording was stopped before it
    }
    if (m_Pages.empty())
    {
      // SizeC counts the samples of an RGB page too.
      m_Samples = pages.At(*first).Tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
      std::size_t & channels = m_Lengths.at(m_Order.find('C'));
      channels = channels % m_Samples == 0 ? channels / m_Samples : channels;
    }
    std::array<std::size_t, 3> index{};
    for (std::size_t axis = 0; axis < 3; ++axis)
    {
      index[axis] = CountOr(run, Text("First", m_Order[axis]), 0);
    }
    // With two cameras, Micro-Manager counts the channels of one.
    const std::size_t channel = m_Order.find('C');
    m_Lengths.at(channel) = std::max(m_Lengths.at(channel), index.at(channel) + 1);
    // Without a count, a run is one plane if it names its directory, and else all of the file's.
    const std::size_t count =
      CountOr(run, "PlaneCount", CountOr(run, "NumPlanes", run.count("IFD") > 0 ? 1 : Planes()));
    for (std::size_t plane = 0; plane < count; ++plane)
    {
      const auto page = pages.PageOfDirectory(directory + plane);
      if (!page)
      {
        return;
      }
      const auto at = [&](char letter) { return index.at(m_Order.find(letter)); };
      if (!std::equal(index.begin(), index.end(), m_Lengths.begin(), std::less()) ||
          !m_Pages.emplace(std::array{ at('T'), at('Z'), at('C') }, *page).second ||
          m_Pages.size() > pages.Count() + m_Runs)
      {
        throw Error("its OME description is damaged: it has a plane twice, or one beyond its sizes");
      }
      for (std::size_t axis = 0; ++index[axis] == m_Lengths[axis] && axis < 2; ++axis)
      {
        index[axis] = 0;
      }
    }
  }

  std::string                m_Order; ///< the fastest axis first
  std::size_t                m_Runs;  ///< Micro-Manager has one for each plane that it skipped, with a neighbour's page
  std::size_t                m_Samples{ 1 };
  std::array<std::size_t, 3> m_Lengths{};
  std::map<std::array<std::size_t, 3>, std::size_t> m_Pages; ///< by time, slice and channel
  std::string                                       m_OtherFile;
};

void
TakeOmeScale(const OmeXml::Attributes & pixels, TiffStack & stack)
{
  for (std::size_t axis = 0; axis < 3; ++axis)
  {
    const std::string name = Text("PhysicalSize", "XYZ"[axis]);
    stack.spacing[axis] = ToNumber(AttributeOr(pixels, name, "")).value_or(0) *
                          MillimetresIn(AttributeOr(pixels, name + "Unit", "um")).value_or(0);
  }
  stack.interval = ToNumber(AttributeOr(pixels, "TimeIncrement", "")).value_or(0) *
                   SecondsIn(AttributeOr(pixels, "TimeIncrementUnit", "s")).value_or(0);
}

/** The description that a file leaves to another in its folder: OME-XML, or a TIFF. */
std::optional<OmeXml>
CompanionOf(const std::string & path, const std::string & name)
{
  const auto companion = std::filesystem::path(path).parent_path() / std::filesystem::path(name).filename();
  if (std::error_code ignored; !std::filesystem::is_regular_file(companion, ignored))
  {
    return {};
  }
  const std::string start = ReadStart(companion, 2);
  return OmeXml::Parse(start == "II" || start == "MM"
                         ? TiffFile(companion).Tag<const char *>(TIFFTAG_IMAGEDESCRIPTION, "")
                         : ReadText(companion));
}

/** A file's images as one stack. Those of the first one's shape and scale, such as a stage's positions, are further
 * times. */
class OmeSeries
{
public:
  explicit OmeSeries(const TiffPages & pages)
    : m_Pages(pages)
  {}

  void
  Add(const OmeXml::Image & image, const OmePlanes & planes)
  {
    if (planes.Count() == 0)
    {
      m_Absent += planes.Absent();
      return;
    }
    TiffStack own = planes.Stack();
    TakeOmeScale(image.pixels, own);
    Append(own);
    m_Described += planes.Count();
    m_Unmatched += planes.Count() - own.pages.size();
    m_Runs += image.runs.size();
    if (m_Described > m_Pages.Count() + m_Runs)
    {
      throw Error("its OME description is damaged: its images share pages");
    }
  }

  bool
  IsEmpty() const
  {
    return m_Stack.pages.empty();
  }

  TiffStack
  Stack() const
  {
    TiffStack         stack = m_Stack;
    const std::size_t used = std::set(stack.pages.begin(), stack.pages.end()).size();
    AddWarning(stack.warning, m_Absent > 0 ? Text("it lacks further images of ", m_Absent, " planes") : "");
    if (used + m_Unmatched < m_Pages.Count())
    {
      AddWarning(stack.warning,
                 Text("its first image, and those like it, have ",
                      used,
                      " of its ",
                      m_Pages.Count(),
                      " pages; the others are left out"));
    }
    return stack;
  }

private:
  void
  Append(const TiffStack & image)
  {
    if (IsEmpty())
    {
      m_Stack = image;
    }
    else if (image.channels == m_Stack.channels && image.slices == m_Stack.slices && image.spacing == m_Stack.spacing &&
             m_Pages.AreAlike(image.pages[0], m_Stack.pages[0]))
    {
      m_Stack.times += image.times;
      m_Stack.pages.insert(m_Stack.pages.end(), image.pages.begin(), image.pages.end());
      m_Stack.warning = m_Stack.warning.empty() ? image.warning : m_Stack.warning;
      if (m_Stack.warning.empty() && image.times > 1)
      {
        m_Stack.warning = "it holds several series, which are taken one after the other";
      }
    }
  }

  const TiffPages & m_Pages;
  TiffStack         m_Stack;
  std::size_t       m_Absent{};
  std::size_t       m_Described{};
  std::size_t       m_Runs{};
  std::size_t       m_Unmatched{}; ///< the planes of frames that lack a channel
};
} // namespace

bool
IsOfOme(const std::string & description)
{
  const std::size_t name = std::min(description.find("<OME"), description.find(":OME "));
  return name != std::string::npos && description.find_first_not_of("\xef\xbb\xbf \t\r\n") == description.find('<');
}

TiffStack
OmeStack(TiffPages & pages, const std::string & path)
{
  const auto unknown = [&](const std::string & cause) {
    return TiffStack::Plain(pages.Count(), cause + "; taking each page as a frame");
  };
  auto xml = OmeXml::Parse(pages.Description());
  if (!xml)
  {
    return unknown("its OME description is not well formed");
  }
  const std::string uuid = xml->uuid;
  if (const std::string name = xml->metadataFile; !name.empty())
  {
    xml = CompanionOf(path, name);
    if (!xml)
    {
      return unknown(Text("its OME description is in ", Quoted(name), ", which cannot be read"));
    }
  }
  const OwnRuns isOwn(*xml, uuid, std::filesystem::path(path).filename());
  OmeSeries     series(pages);
  for (const OmeXml::Image & image : xml->images)
  {
    const bool isElsewhere = image.runs.empty() && xml->images.size() > 1;
    if (!isElsewhere)
    {
      series.Add(image, OmePlanes(image, isOwn, pages));
    }
  }
  return series.IsEmpty() ? unknown("its OME description names none of its pages") : series.Stack();
}
} // namespace itk::optics::io
