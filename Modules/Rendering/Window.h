// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsWindow_h
#define itkOpticsWindow_h

#include <vtkOpenGLRenderWindow.h>
#include <vtkSmartPointer.h>

#include <array>
#include <vector>

namespace itk::optics::view
{
/** A window whose OpenGL context is current. Throws an Error if OpenGL, or a display that it needs, cannot be had. */
vtkSmartPointer<vtkOpenGLRenderWindow>
OpenWindow(const std::array<int, 2> & size, bool isVisible);

/** Before 9.4 VTK needs a display even for a hidden window. If so, and there is none, this starts the program again
 * under xvfb-run. It returns if there is no need, or no xvfb-run. */
void
RestartOnVirtualDisplay(std::vector<std::string> words);
} // namespace itk::optics::view

#endif
