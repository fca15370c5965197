// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsControlPanel_h
#define itkOpticsControlPanel_h

#include "Rendering/Control.h"
#include "Rendering/Overlay.h"

#include <deque>

namespace itk::optics::view
{
/** A strip of sliders along the bottom of the window. */
class ControlPanel
{
public:
  explicit ControlPanel(std::vector<Control> controls);

  vtkRenderer &
  Renderer() const
  {
    return *m_Renderer;
  }

  /** Brings labels and sliders up to date, and returns the strip's height in pixels. */
  int
  Arrange(int width);

  /** Steps every control that has the key. False if none does. */
  bool
  Press(const std::string & key, int steps);

  /** Takes hold of the slider at a place in the window. False if there is none. */
  bool
  Grab(int x, int y);

  /** Moves the slider that is held. False if there is none. */
  bool
  Drag(int x);

  void
  LetGo()
  {
    m_Held = -1;
  }

private:
  vtkNew<vtkRenderer>     m_Renderer;
  std::vector<Control>    m_Controls;
  Boxes                   m_Tracks;
  Boxes                   m_Knobs;
  std::deque<Label>       m_Labels;
  std::vector<Boxes::Box> m_Places; ///< of the tracks
  int                     m_Held{ -1 };
};
} // namespace itk::optics::view

#endif
