// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsViewer_h
#define itkOpticsViewer_h

#include "IO/Image/SeriesFile.h"
#include "Rendering/ControlPanel.h"
#include "Rendering/Film.h"
#include "Rendering/LivePane.h"

#include <vtkOpenGLRenderWindow.h>
#include <vtkSmartPointer.h>

#include <chrono>
#include <memory>

namespace itk::optics::view
{
/** The window: panes side by side, their controls below, and what keys and mouse do. */
class Viewer
{
public:
  /** Throws an Error if OpenGL, or for a visible window a display, cannot be had. It starts a live pane's camera. */
  Viewer(std::vector<std::unique_ptr<Pane>> panes, const std::array<int, 2> & size, bool isVisible);
  Viewer(const Viewer &) = delete;
  Viewer &
  operator=(const Viewer &) = delete;
  ~Viewer();

  /** Reconstructs and draws a frame, and waits for it. */
  void
  Draw();

  /** Returns when the window is closed. */
  void
  Interact();

  /** Without a user: follows a live pane to its end, and takes any other through the pictures of its film. */
  void
  Play(std::optional<Film> & film);

  /** Returns the frames a second. */
  double
  Benchmark(std::size_t frames);

  /** Writes the last frame. */
  void
  Screenshot(io::SeriesFile & file) const;

  /** Ends what is running, and reports. */
  void
  Finish(OpticsFindings & report);

private:
  class Style;

  void
  Arrange();

  void
  Fit();

  void
  Tell(const std::string & message);

  /** Returns what to tell the user. */
  std::string
  ToggleFilm();

  void
  Press(const std::string & key, bool isFast);

  /** Returns what to tell the user. */
  std::string
  Save(bool wholeWindow);

  /** Runs `change` and draws. */
  void
  Respond(const std::function<void()> & change);

  /** What goes wrong is shown in the window, which stays open. */
  void
  Surviving(const std::function<void()> & work);

  vtkSmartPointer<vtkOpenGLRenderWindow> m_Window;
  std::vector<std::unique_ptr<Pane>>     m_Panes;
  LivePane *                             m_Live;     ///< the first of those, if it is one
  std::string                            m_Renderer; ///< as OpenGL names it
  ControlPanel                           m_Panel;
  vtkNew<vtkCamera>                      m_FlatCamera; ///< shared, so that pictures side by side move together
  Label                                  m_Rate;
  Label                                  m_Alert;
  Label                                  m_Message;
  std::string                            m_RateText;
  std::string                            m_MessageText;

  std::chrono::steady_clock::time_point m_RateShown;
  double                                m_FrameSeconds{};
  std::size_t                           m_Frames{};
  std::chrono::steady_clock::time_point m_Told;
  std::unique_ptr<Film>                 m_Film;
  std::array<int, 2>                    m_FittedSize{}; ///< of the window
  bool                                  m_ShowsHelp{};
};
} // namespace itk::optics::view

#endif
