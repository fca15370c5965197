// SPDX-License-Identifier: Apache-2.0
#include "Commands/Live/LiveResults.h"

#include "Commands/Overwriting.h"
#include "IO/Image/FileList.h"
#include "itksys/SystemTools.hxx"

namespace itk::optics::cli
{
namespace
{
std::string
PartOf(const std::string & path)
{
  return path + ".part.nrrd";
}

std::size_t
BytesOfResult(const SeriesHeader & header)
{
  return header.Pixels() * SizeOf(header.type);
}
} // namespace

LiveResults::LiveResults(Invocation & invocation, std::size_t count)
  : m_Invocation(invocation)
  , m_Count(count)
{
  for (const auto & [name, image] : invocation.GetImages())
  {
    if (const std::string part = PartOf(image.Path());
        std::filesystem::exists(part) && !invocation.arguments.Has("overwrite"))
    {
      throw Error(part + " has the results of a run that was cut short; move it away, or give --overwrite");
    }
    if (invocation.arguments.Has("record") &&
        io::Resolved(invocation.arguments.Word("record")) == io::Resolved(PartOf(image.Path())))
    {
      throw UsageError("--record names the file in which " + image.Path() + " grows");
    }
    if (const std::string times = io::GrowingSeries::TimesOf(image.Path()); !io::GrowingSeries::IsTable(times))
    {
      RequireReplaceable(times, "", invocation.arguments);
    }
  }
}

void
LiveResults::Begin(const SeriesEngine & engine)
{
  Flush();
  std::map<std::string, Part> parts;
  for (const auto & [name, image] : m_Invocation.GetImages())
  {
    Part & part = parts[name];
    part.header = engine.Outputs().at(name);
    part.file =
      std::make_unique<io::GrowingSeries>(PartOf(image.Path()), io::GrowingSeries::TimesOf(image.Path()), part.header);
    image.RequireRoomFor(part.file->HeaderOf(m_Count > 0 ? m_Count : 2));
    part.nothing = m_Pool->Lease(BytesOfResult(part.header));
    if (part.header.type == PixelType::UInt8)
    {
      std::fill_n(static_cast<std::uint8_t *>(part.nothing.get()), part.header.Pixels(), 0);
    }
    else
    {
      const float fill = name == SeriesEngine::Result && !IsComplex(part.header.type)
                           ? m_Invocation.arguments.NumberOr("fill", NAN)
                           : NAN;
      std::fill_n(static_cast<float *>(part.nothing.get()), BytesOfResult(part.header) / sizeof(float), fill);
    }
  }
  for (auto & [name, earlier] : m_Parts)
  {
    Part & part = parts.at(name);
    earlier.file->Blank(part.header, part.nothing.get());
    earlier = { part.header, std::move(earlier.file), part.nothing };
  }
  m_Parts.merge(parts);

  for (const OpticsLiveFrame & frame : std::exchange(m_Early, {}))
  {
    AppendNothing(frame);
  }
}

void
LiveResults::Take(const SeriesEngine &                            engine,
                  const OpticsLiveFrame &                         frame,
                  const std::function<void(const SeriesSink &)> & push)
{
  Pixels     pixels;
  SeriesSink sink;
  for (const auto & image : m_Invocation.GetImages())
  {
    sink.place[image.first] = [&, name = image.first](std::size_t slice) {
      const SeriesHeader & header = engine.Outputs().at(name);
      if (!m_Pool)
      {
        m_Pool = std::make_shared<HostPool>(engine.data.device);
        m_Pool->KeepAllBlocks();
      }
      pixels[name] = slice == 0 ? m_Pool->Lease(BytesOfResult(header)) : pixels[name];
      return static_cast<char *>(pixels[name].get()) + slice * header.Area() * SizeOf(header.type);
    };
  }
  push(sink);
  if (!HaveBegun() || std::exchange(m_WereDark, false))
  {
    Begin(engine);
  }
  Append(pixels, frame);
}

void
LiveResults::AppendNothing(const OpticsLiveFrame & frame)
{
  Pixels pixels;
  std::for_each(m_Parts.begin(), m_Parts.end(), [&](const auto & part) { pixels[part.first] = part.second.nothing; });
  if (HaveBegun())
  {
    Append(pixels, frame);
  }
  else
  {
    m_Early.emplace_back(frame).image = nullptr;
  }
}

void
LiveResults::Append(const Pixels & pixels, OpticsLiveFrame frame)
{
  Flush();
  frame.image = nullptr;
  m_Writing = m_Writer.Submit([this, pixels, frame] {
    for (const auto & [name, part] : m_Parts)
    {
      part.file->Append(pixels.at(name).get(), frame);
    }
  });
}

void
LiveResults::Flush()
{
  if (m_Writing.valid())
  {
    m_Writing.get();
  }
}

void
LiveResults::Complete(const std::string & name, Part & part)
{
  io::SeriesFile &  image = m_Invocation.GetImage(name);
  const std::string path = image.Path();
  const std::string lower = itksys::SystemTools::LowerCase(path);
  if (itksys::SystemTools::StringEndsWith(lower, ".nrrd") && !itksys::SystemTools::StringEndsWith(lower, ".seq.nrrd") &&
      !std::filesystem::is_symlink(path))
  {
    std::filesystem::rename(PartOf(path), path);
  }
  else
  {
    const SeriesHeader header = part.file->HeaderOf(part.file->Frames());
    const Plane        frame = Plane::Dense(part.nothing.get(),
                                            header.type,
                                            static_cast<int>(header.size[0]),
                                            static_cast<int>(header.size[1] * part.header.size[2]));
    Rewording(
      [&] {
        for (std::size_t number = 0; number < part.file->Frames(); ++number)
        {
          part.file->Read(number, frame.data);
          image.Append(header, frame);
        }
      },
      [&](const std::string & cause) { return Text(cause, "; its frames are in ", PartOf(path)); });
    image.Commit();
    std::filesystem::remove(PartOf(path));
  }
  m_Invocation.Withdraw(name);
}

std::size_t
LiveResults::Finish(std::size_t end)
{
  std::size_t frames = 0;
  for (auto & [name, part] : m_Parts)
  {
    frames = part.file->Frames();
    if (frames == 0)
    {
      m_Invocation.Withdraw(name);
      continue;
    }
    if (m_WereDark)
    {
      part.file->Blank(part.header, part.nothing.get());
    }
    part.file->Finish(end);
    Complete(name, part);
  }
  return frames;
}
} // namespace itk::optics::cli
