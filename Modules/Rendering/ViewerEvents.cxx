// SPDX-License-Identifier: Apache-2.0
// What keys and the mouse do in the viewer.
#include "Rendering/Viewer.h"

#include "Commands/Failure.h"
#include "Commands/Interruption.h"

#include <vtkCallbackCommand.h>
#include <vtkInteractorStyleTrackballCamera.h>
#include <vtkObjectFactory.h>
#include <vtkRenderWindowInteractor.h>

#include <thread>

namespace itk::optics::view
{
/** Passes keys and sliders to the viewer, and leaves the cameras to VTK. */
class Viewer::Style final : public vtkInteractorStyleTrackballCamera
{
public:
  vtkTypeMacro(Style, vtkInteractorStyleTrackballCamera);

  static Style *
  New()
  {
    VTK_STANDARD_NEW_BODY(Style);
  }

  void
  OnChar() override
  {}

  void
  OnKeyPress() override
  {
    const char *      name = Interactor->GetKeySym();
    const std::string key = name ? name : "";
    if (key == "q" || key == "Escape")
    {
      Interactor->ExitCallback();
    }
    else if (key.rfind("Shift", 0) != 0)
    {
      viewer->Respond([&] { viewer->Press(key, Interactor->GetShiftKey() && key.size() > 1); });
    }
  }

  void
  OnLeftButtonDown() override
  {
    const int * at = Interactor->GetEventPosition();
    FindPokedRenderer(at[0], at[1]);
    const auto isTurned = [&](const auto & pane) { return &pane->Renderer() == CurrentRenderer && !pane->IsFlat(); };
    if (viewer->m_Panel.Grab(at[0], at[1]))
    {
      viewer->Respond([] {});
    }
    else if (std::any_of(viewer->m_Panes.begin(), viewer->m_Panes.end(), isTurned))
    {
      StartRotate();
    }
    else
    {
      StartPan();
    }
  }

  void
  OnLeftButtonUp() override
  {
    viewer->m_Panel.LetGo();
    Superclass::OnLeftButtonUp();
  }

  void
  OnMouseMove() override
  {
    if (m_DrawsProfile)
    {
      DrawProfile(false);
      return;
    }
    viewer->m_Panel.Drag(Interactor->GetEventPosition()[0]) ? viewer->Respond([] {}) : Superclass::OnMouseMove();
  }

  void
  OnRightButtonDown() override
  {
    m_DrawsProfile = viewer->m_Live != nullptr;
    m_DrawsProfile ? DrawProfile(true) : Superclass::OnRightButtonDown();
  }

  void
  OnRightButtonUp() override
  {
    m_DrawsProfile = false;
    Superclass::OnRightButtonUp();
  }

  Viewer * viewer{};

private:
  void
  DrawProfile(bool isStart)
  {
    std::array<double, 4> point{};
    const int *           at = Interactor->GetEventPosition();
    ComputeDisplayToWorld(&viewer->m_Live->Renderer(), at[0], at[1], 0, point.data());
    viewer->m_Live->DrawProfileTo(point[0], point[1], isStart);
  }

  bool m_DrawsProfile{};
};

void
Viewer::Respond(const std::function<void()> & change)
{
  m_MessageText.clear();
  Surviving([&] {
    change();
    Draw();
  });
}

void
Viewer::Surviving(const std::function<void()> & work)
try
{
  work();
}
catch (const std::exception &)
{
  Tell(cli::Failure::Current().cause);
  m_Window->Render();
}

std::string
Viewer::ToggleFilm()
{
  if (!m_Film)
  {
    m_Film = std::make_unique<Film>(m_Panes.front()->FreeName("film", ".mp4"));
    m_Film->KeepUp(*m_Window);
    m_Window->SetWindowName("itk-optics view: filming");
    cli::FinishOnInterruption();
    return "filming, until f is pressed again";
  }
  m_Window->SetWindowName("itk-optics view");
  const std::string saved = "saved " + std::exchange(m_Film, nullptr)->Complete();
  std::cout << saved << '\n' << std::flush;
  return saved;
}

void
Viewer::Press(const std::string & key, bool isFast)
{
  m_ShowsHelp = key == "h" && !m_ShowsHelp;
  if (key == "s" || key == "S")
  {
    Tell(Save(key == "S"));
  }
  else if (key == "f")
  {
    Tell(ToggleFilm());
  }
  else if (!m_Panel.Press(key, isFast ? 10 : 1))
  {
    m_FittedSize = key == "r" ? std::array<int, 2>{} : m_FittedSize;
    for (const auto & pane : m_Panes)
    {
      Tell(m_MessageText + pane->Press(key));
    }
  }
}

std::string
Viewer::Save(bool wholeWindow)
{
  const std::string path = m_Panes.front()->FreeName("view", ".png");
  Draw(); // fails if the settings have no picture
  const auto options = wholeWindow ? std::nullopt : m_Panes.front()->Save(path);
  if (!options)
  {
    io::SeriesFile file(path);
    Screenshot(file);
    file.Commit();
  }
  std::cout << "saved " << path << (options ? ": " + *options : "") << '\n' << std::flush;
  return "saved " + path;
}

void
Viewer::Interact()
{
  const vtkNew<vtkRenderWindowInteractor> interactor;
  const vtkNew<Style>                     style;
  style->viewer = this;
  style->AutoAdjustCameraClippingRangeOff();
  interactor->SetInteractorStyle(style);
  interactor->SetRenderWindow(m_Window);
  // VTK 9.1 would close the display, and then ask it for further events.
  const vtkNew<vtkCallbackCommand> quit;
  quit->SetCallback([](vtkObject * caller, unsigned long, void *, void *) {
    vtkRenderWindowInteractor::SafeDownCast(caller)->SetDone(true);
  });
  interactor->AddObserver(vtkCommand::ExitEvent, quit);
  interactor->Initialize();
  Draw();
  std::cout << "In the window, h lists the keys and q quits.\n" << std::flush;
  using namespace std::chrono_literals;
  for (auto drawn = std::chrono::steady_clock::now(); !interactor->GetDone() && !cli::IsInterrupted();
       interactor->ProcessEvents())
  {
    Surviving([&] {
      if (!m_Live)
      {
        std::this_thread::sleep_for(5ms);
      }
      else if (m_Live->feed.Await(0.005) || std::chrono::steady_clock::now() - drawn > 100ms)
      {
        drawn = std::chrono::steady_clock::now();
        Draw();
      }
      if (auto film = std::move(m_Film)) // one that fails is given up
      {
        film->KeepUp(*m_Window);
        m_Film = std::move(film);
      }
    });
  }
  if (m_Film)
  {
    ToggleFilm();
  }
}
} // namespace itk::optics::view
