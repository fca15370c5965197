// SPDX-License-Identifier: Apache-2.0
#include "Rendering/Window.h"

#include "Commands/Terminal.h"
#include "Core/detail/Error.h"
#include "Core/detail/System.h"

#include <vtkLogger.h>
#include <vtkVersionMacros.h>

namespace itk::optics::view
{
namespace
{
/** From 9.4 on VTK tries X11, EGL and OSMesa in turn. Before, it has the one that it was built for. */
constexpr bool ChoosesPlatform = VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 4, 0);

bool
UsesX11(vtkRenderWindow * window)
{
  return window && window->IsA("vtkXOpenGLRenderWindow");
}

/** An older VTK aborts if the display does not answer. Xlib is there because VTK links it. */
bool
LacksDisplay(vtkRenderWindow * window)
{
  if (ChoosesPlatform || !UsesX11(window))
  {
    return false;
  }
  // It stays open: a virtual display restarts when its last client leaves.
  static const void * display =
    reinterpret_cast<void * (*)(const char *)>(os::FindSymbol(nullptr, "XOpenDisplay"))(nullptr);
  return display == nullptr;
}

std::string
DisplayFault()
{
  const char * display = std::getenv("DISPLAY");
  return display && *display ? Text("the display ", display, " cannot be opened, or has no OpenGL")
                             : "there is no display";
}
} // namespace

vtkSmartPointer<vtkOpenGLRenderWindow>
OpenWindow(const std::array<int, 2> & size, bool isVisible)
{
#ifdef ITK_OPTICS_EGL_DRIVERS
  os::SetVariableIfUnset("__EGL_VENDOR_LIBRARY_DIRS",
                         "/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d:" ITK_OPTICS_EGL_DRIVERS);
#endif
  // VTK complains of each platform that fails.
  vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
  const cli::MutedStderr muted;
  auto                   window = vtk::TakeSmartPointer(vtkOpenGLRenderWindow::SafeDownCast(vtkRenderWindow::New()));
  if (isVisible && (!UsesX11(window) || LacksDisplay(window)))
  {
    throw Error(DisplayFault() + "; --screenshot FILE.png works without one");
  }
  if (LacksDisplay(window))
  {
    throw Error(DisplayFault() + ", and VTK " VTK_VERSION " needs one; install xvfb-run");
  }
  if (window)
  {
    window->SetSize(size[0], size[1]);
    window->SetWindowName("itk-optics view");
    window->SetMultiSamples(0);
    window->SetOffScreenRendering(!isVisible);
    window->Initialize();
  }
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 4, 0)
  const bool isOpen = window && window->GetInitialized();
#else
  const bool isOpen = window && window->IsCurrent();
#endif
  if (!isOpen)
  {
    throw Error("OpenGL 3.2 cannot be had through X11, EGL or OSMesa; install Mesa, or a GPU's driver");
  }
  return window;
}

void
RestartOnVirtualDisplay(std::vector<std::string> words)
{
  constexpr const char * restarted = "ITKOPTICS_VIRTUAL_DISPLAY";
  if (ChoosesPlatform || std::getenv(restarted) || !LacksDisplay(vtkSmartPointer<vtkRenderWindow>::New()))
  {
    return;
  }
  os::SetVariableIfUnset(restarted, "1");
  words.insert(
    words.begin(),
    { "xvfb-run", "--auto-servernum", "--server-args=-screen 0 640x480x24 -noreset", os::OwnProgram().string() });
  try
  {
    os::BecomeProgram(words);
  }
  catch (const os::SystemError &)
  {
    return; // OpenWindow will ask for xvfb-run
  }
}
} // namespace itk::optics::view
