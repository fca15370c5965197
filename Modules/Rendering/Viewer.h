// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsViewer_h
#define itkOpticsViewer_h

#include "IO/Image/SeriesFile.h"
#include "Rendering/ControlPanel.h"
#include "Rendering/Pane.h"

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
  /** Saved files are named after `stem`. Throws an Error if OpenGL, or for a visible window a display, cannot be had.
   */
  Viewer(std::vector<std::unique_ptr<Pane>> panes, const std::array<int, 2> & size, bool isVisible, std::string stem);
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

  /** Returns the frames a second. */
  double
  Benchmark(std::size_t frames);

  /** Writes the last frame. */
  void
  Screenshot(io::SeriesFile & file) const;

  void
  Describe(OpticsFindings & report) const;

private:
  class Style;

  void
  Arrange();

  void
  Press(const std::string & key, bool isFast);

  /** Returns what to tell the user. */
  std::string
  Save(bool wholeWindow);

  /** Runs `change` and draws. What goes wrong is shown in the window, which stays open. */
  void
  Respond(const std::function<void()> & change);

  vtkSmartPointer<vtkOpenGLRenderWindow> m_Window;
  std::vector<std::unique_ptr<Pane>>     m_Panes;
  std::string                            m_Stem;
  std::string                            m_Renderer; ///< as OpenGL names it
  ControlPanel                           m_Panel;
  vtkNew<vtkCamera>                      m_FlatCamera; ///< shared, so that pictures side by side move together
  Label                                  m_Rate;
  Label                                  m_Message;
  std::string                            m_RateText;
  std::string                            m_MessageText;

  std::chrono::steady_clock::time_point m_RateShown;
  double                                m_FrameSeconds{};
  std::size_t                           m_Frames{};
  bool                                  m_NeedsFit{ true };
  bool                                  m_ShowsHelp{};
};
} // namespace itk::optics::view

#endif
