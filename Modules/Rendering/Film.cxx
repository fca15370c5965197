// SPDX-License-Identifier: Apache-2.0
#include "Rendering/Film.h"

#include "Core/detail/SeriesHeader.h"
#include "itksys/SystemTools.hxx"

#include <vtkNew.h>
#include <vtkUnsignedCharArray.h>

namespace itk::optics::view
{
namespace
{
std::string
FilmEndingOf(const std::string & path)
{
  const std::string ending = itksys::SystemTools::LowerCase(std::filesystem::path(path).extension());
  if (ending != ".mp4" && ending != ".mkv" && ending != ".avi")
  {
    throw UsageError("a film is an .mp4, an .mkv or an .avi, not " + path);
  }
  return ending;
}
} // namespace

Film::Film(const std::string & path)
  : m_File(path, FilmEndingOf(path))
{
  const std::string temporary = m_File.Create();
  m_File.Attempt([&] { m_Writer = io::Video().write(temporary, Text(MakerPrefix, "view ")); });
}

void
Film::Append(vtkRenderWindow & window, std::size_t times)
{
  const int *                        size = window.GetSize();
  const vtkNew<vtkUnsignedCharArray> colours;
  window.GetPixelData(0, 0, size[0] - 1, size[1] - 1, 1, colours, 0);
  for (; times > 0; --times, ++m_Frames)
  {
    m_File.Attempt([&] { m_Writer->Append(colours->GetPointer(0), size[0], size[1]); });
  }
}

void
Film::KeepUp(vtkRenderWindow & window)
{
  const auto now = std::chrono::steady_clock::now();
  m_Start = m_Frames == 0 ? now : m_Start;
  const auto due =
    static_cast<std::size_t>(std::chrono::duration<double>(now - m_Start).count() * io::FilmWriter::Rate) + 1;
  if (due > m_Frames)
  {
    // An encoder that is slower than the clock must not take all the time.
    Append(window, std::min<std::size_t>(due - m_Frames, io::FilmWriter::Rate));
    m_Frames = due;
  }
}

std::string
Film::Complete()
{
  m_File.Attempt([&] { m_Writer->Close(); });
  m_File.Finish();
  m_File.Commit();
  return m_File.Path();
}
} // namespace itk::optics::view
