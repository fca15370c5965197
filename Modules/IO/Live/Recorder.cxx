// SPDX-License-Identifier: Apache-2.0
#include "IO/Live/Recorder.h"

#include "Core/detail/SeriesInput.h"

namespace itk::optics::io
{
Recorder::Recorder(const std::string & path, const SeriesHeader & ofFrame, std::size_t capacity, std::size_t first)
  : queue(capacity, first)
  , m_Path(path)
  , m_File(path, GrowingSeries::TimesOf(path), ofFrame, first)
  , m_Writing(std::async(std::launch::async, [this] { Write(); }))
{}

void
Recorder::Write()
try
{
  while (const auto frame = queue.Take())
  {
    m_File.Append(PixelsOf(*frame->image).plane.data, *frame);
    ++m_Frames;
  }
  m_File.Finish(queue.End());
}
catch (Error & error)
{
  queue.Close(0);
  while (queue.Take())
  {
  }
  error.Reword(Text(error.what(), "; the recording ends after ", m_Frames.load(), " frames"));
  throw;
}

void
Recorder::Finish()
{
  queue.Close(0);
  if (m_Writing.valid())
  {
    m_Writing.get();
  }
}

void
Recorder::Describe(OpticsFindings & findings) const
{
  findings.Set("recording/file", m_Path);
  findings.Set("recording/frames", Frames());
  queue.Describe(findings, "recording/", "the recording " + m_Path);
}
} // namespace itk::optics::io
