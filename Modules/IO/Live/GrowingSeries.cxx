// SPDX-License-Identifier: Apache-2.0
#include "IO/Live/GrowingSeries.h"

#include "IO/Formats/Encoders.h"
#include "IO/Support/ByteSource.h"
#include "IO/Support/PendingFile.h"

#include <fstream>
#include <iomanip>

namespace itk::optics::io
{
namespace
{
/** One page, so that it is replaced at once. */
constexpr std::size_t GrowingHeaderBytes = 4096;

constexpr std::string_view TimesTitle = "camera_frame,frame,time_s,unix_time_s\n";

/** A comment fills it up. */
std::string
PaddedHeader(const SeriesHeader & header)
{
  std::string           text = NrrdHeader(header);
  constexpr std::size_t perLine = 64;
  while (text.size() + 1 < GrowingHeaderBytes)
  {
    const std::size_t left = GrowingHeaderBytes - text.size() - 1;
    text += '#' + std::string((left < 2 * perLine ? left : perLine) - 2, ' ') + '\n';
  }
  return text + '\n';
}
} // namespace

template <typename TChange>
void
GrowingSeries::File::Change(const TChange & change)
try
{
  change(m_File ? *m_File : m_File.emplace(m_Path, os::File::Mode::Replace));
}
catch (const os::SystemError & error)
{
  FailToWrite(m_Path, error.what(), error.number);
}

void
GrowingSeries::File::Write(std::uint64_t at, std::string_view bytes)
{
  Change([&](const os::File & file) { file.Write(at, bytes); });
}

void
GrowingSeries::File::CutAt(std::uint64_t end)
{
  if (end > 0)
  {
    Change([&](const os::File & file) { file.Resize(end); });
  }
  else if (m_File)
  {
    m_File.reset();
    std::remove(m_Path.c_str());
  }
}

void
GrowingSeries::File::Sync()
{
  Change(std::mem_fn(&os::File::Sync));
}

bool
GrowingSeries::IsTable(const std::string & path)
{
  std::string title(TimesTitle.size(), ' ');
  std::ifstream(path).read(title.data(), static_cast<std::streamsize>(title.size()));
  return title == TimesTitle;
}

GrowingSeries::GrowingSeries(std::string path, std::string times, SeriesHeader ofFrame, std::size_t first)
  : m_Pixels(std::move(path))
  , m_Times(std::move(times))
  , m_OfFrame(std::move(ofFrame))
  , m_Due(first)
{}

std::uint64_t
GrowingSeries::OffsetOf(std::size_t frame) const
{
  return GrowingHeaderBytes + frame * m_OfFrame.Pixels() * SizeOf(m_OfFrame.type);
}

SeriesHeader
GrowingSeries::HeaderOf(std::size_t frames) const
{
  SeriesHeader header = m_OfFrame;
  header.size[2] *= frames;
  header.time = { m_OfFrame.size[2] > 1 && frames > 1, frames };
  header.placement.dimension = header.size[2] > 1 ? 3 : 2;
  header.notes.erase(FrameIntervalKey);
  if (m_Last.second > m_First.second && m_Last.first - m_First.first + 1 == frames)
  {
    header.notes[FrameIntervalKey] =
      Text(std::setprecision(9), (m_Last.second - m_First.second) / static_cast<double>(frames - 1));
  }
  return header;
}

std::string
GrowingSeries::RowsOfLost(std::size_t end) const
{
  std::string rows;
  for (std::size_t number = m_Due; number < end; ++number)
  {
    rows += Text(number, ",,,\n");
  }
  return rows;
}

void
GrowingSeries::Append(const void * pixels, const OpticsLiveFrame & frame)
{
  const double      date = std::chrono::duration<double>(frame.date.time_since_epoch()).count();
  const std::string rows = Text(m_Frames == 0 ? TimesTitle : "",
                                RowsOfLost(frame.number),
                                frame.number,
                                ',',
                                m_Frames,
                                ',',
                                std::fixed,
                                std::setprecision(9),
                                frame.time,
                                ',',
                                std::setprecision(6),
                                date,
                                '\n');
  const auto        before = std::exchange(m_Last, { frame.number, frame.time });
  m_First = m_Frames == 0 ? m_Last : m_First;
  try
  {
    m_Pixels.Write(OffsetOf(m_Frames), { static_cast<const char *>(pixels), OffsetOf(1) - OffsetOf(0) });
    m_Times.Write(m_TimesBytes, rows);
    m_Pixels.Write(0, PaddedHeader(HeaderOf(m_Frames + 1)));
  }
  catch (const Error &)
  {
    m_Last = before;
    m_Pixels.CutAt(m_Frames > 0 ? OffsetOf(m_Frames) : 0);
    m_Times.CutAt(m_TimesBytes);
    throw;
  }
  m_TimesBytes += rows.size();
  m_Due = frame.number + 1;
  ++m_Frames;
}

void
GrowingSeries::Blank(SeriesHeader ofFrame, const void * pixels)
{
  m_OfFrame = std::move(ofFrame);
  for (std::size_t frame = 0; frame < m_Frames; ++frame)
  {
    m_Pixels.Write(OffsetOf(frame), { static_cast<const char *>(pixels), OffsetOf(1) - OffsetOf(0) });
  }
  m_Pixels.Write(0, PaddedHeader(HeaderOf(m_Frames)));
  m_Pixels.CutAt(OffsetOf(m_Frames));
}

void
GrowingSeries::Finish(std::size_t end)
{
  if (m_Frames > 0)
  {
    m_Times.Write(m_TimesBytes, RowsOfLost(end));
    m_Times.Sync();
    m_Pixels.Sync();
  }
}

void
GrowingSeries::Read(std::size_t frame, void * pixels) const
{
  OpenBytes(m_Pixels.Path())->Read(OffsetOf(frame), OffsetOf(1) - OffsetOf(0), pixels);
}
} // namespace itk::optics::io
