// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFilm_h
#define itkOpticsFilm_h

#include "IO/Formats/Video/Video.h"
#include "IO/Support/PendingFile.h"

#include <vtkRenderWindow.h>

#include <chrono>

namespace itk::optics::view
{
/** A video of the window. It appears once it is complete. */
class Film
{
public:
  explicit Film(const std::string & path);

  /** Adds what has been drawn last. */
  void
  Append(vtkRenderWindow & window, std::size_t times = 1);

  /** Adds it as often as keeps the film at the pace of the clock. */
  void
  KeepUp(vtkRenderWindow & window);

  /** Returns its name. */
  std::string
  Complete();

private:
  io::PendingFile                       m_File;
  std::unique_ptr<io::FilmWriter>       m_Writer;
  std::size_t                           m_Frames{};
  std::chrono::steady_clock::time_point m_Start;
};
} // namespace itk::optics::view

#endif
