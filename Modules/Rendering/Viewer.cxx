// SPDX-License-Identifier: Apache-2.0
#include "Rendering/Viewer.h"

#include "Core/detail/ItkErrors.h"
#include "Rendering/OpenGl.h"
#include "Rendering/Window.h"

#include <vtkCallbackCommand.h>
#include <vtkInteractorStyleTrackballCamera.h>
#include <vtkObjectFactory.h>
#include <vtkRenderWindowInteractor.h>
#include <vtkUnsignedCharArray.h>

#include <iomanip>

namespace itk::optics::view
{
namespace
{
using Clock = std::chrono::steady_clock;

constexpr const char * Help = "Up, Down: distance or slice (Shift: ten steps)\n"
                              "Left, Right: frame of a series\n"
                              "a: autofocus      m: method\n"
                              "[ ]: aperture size      j l i k: its position\n"
                              "g G: gamma      b B: black      w W: white\n"
                              "t: automatic thresholds\n"
                              "p: grey, colour map, phase, surface\n"
                              "drag: move or turn      wheel: zoom      r: reset\n"
                              "s: save the picture      S: save the window\n"
                              "h: this help      q: quit";

std::vector<Control>
ControlsOf(const std::vector<std::unique_ptr<Pane>> & panes)
{
  std::vector<Control> controls;
  for (const auto & pane : panes)
  {
    for (Control & control : pane->Controls())
    {
      control.name = (pane == panes.front() ? "" : "right ") + control.name;
      controls.push_back(std::move(control));
    }
  }
  return controls;
}

/** Breaks a line between words. */
std::string
WrappedAt(std::string text, std::size_t columns)
{
  for (std::size_t start = 0; text.size() - start > columns;)
  {
    const std::size_t gap = text.rfind(' ', start + columns);
    if (gap == std::string::npos || gap < start)
    {
      break;
    }
    text[gap] = '\n';
    start = gap + 1;
  }
  return text;
}
} // namespace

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
    viewer->m_Panel.Drag(Interactor->GetEventPosition()[0]) ? viewer->Respond([] {}) : Superclass::OnMouseMove();
  }

  Viewer * viewer{};
};

Viewer::Viewer(std::vector<std::unique_ptr<Pane>> panes,
               const std::array<int, 2> &         size,
               bool                               isVisible,
               std::string                        stem)
  : m_Window(OpenWindow(size, isVisible))
  , m_Panes(std::move(panes))
  , m_Stem(std::move(stem))
  , m_Renderer(reinterpret_cast<const char *>(glGetString(GL_RENDERER)))
  , m_Panel(ControlsOf(m_Panes))
  , m_Rate(m_Panes.back()->Renderer(), Label::Anchor::TopRight, true)
  , m_Message(m_Panes.front()->Renderer(), Label::Anchor::TopLeft, true)
  , m_MessageText(isVisible ? "h lists the keys" : "")
{
  for (const auto & pane : m_Panes)
  {
    m_Window->AddRenderer(&pane->Renderer());
  }
  m_Window->AddRenderer(&m_Panel.Renderer());
  m_Window->AddObserver(vtkCommand::StartEvent, this, &Viewer::Arrange);
  m_FlatCamera->ParallelProjectionOn();
}

Viewer::~Viewer()
{
  m_Window->RemoveAllObservers();
  m_Window->MakeCurrent();
  m_Panes.clear();
}

void
Viewer::Arrange()
{
  const int *  size = m_Window->GetSize();
  const double bottom = std::min(0.6, static_cast<double>(m_Panel.Arrange(size[0])) / size[1]);
  const auto   count = static_cast<double>(m_Panes.size());
  m_Panel.Renderer().SetViewport(0, 0, 1, bottom);
  const double aspect = size[0] / count / ((1 - bottom) * size[1]);
  double       halfHeight = 0;
  for (std::size_t i = 0; i < m_Panes.size(); ++i)
  {
    m_Panes[i]->Renderer().SetViewport(static_cast<double>(i) / count, bottom, static_cast<double>(i + 1) / count, 1);
    const auto & [width, height] = m_Panes[i]->Extent();
    halfHeight = std::max({ halfHeight, height / 2, width / 2 / aspect });
    if (m_NeedsFit)
    {
      m_Panes[i]->ResetOwnCamera(aspect);
    }
  }
  if (std::exchange(m_NeedsFit, false))
  {
    m_FlatCamera->SetFocalPoint(0, 0, 0);
    m_FlatCamera->SetPosition(0, 0, 2);
    m_FlatCamera->SetParallelScale(1.02 * halfHeight);
  }
  for (const auto & pane : m_Panes)
  {
    pane->Arrange(*m_FlatCamera);
  }
  const int * pane = m_Panes.front()->Renderer().GetSize();
  m_Rate.Set(m_RateText, pane[0] - 12, pane[1] - 12);
  m_Message.Set(m_ShowsHelp ? Help : WrappedAt(m_MessageText, std::max(pane[0], 160) / 8), 12, pane[1] - 38);
}

void
Viewer::Draw()
{
  const auto start = Clock::now();
  m_Window->MakeCurrent();

  for (const auto & pane : m_Panes)
  {
    pane->Update(*m_Window);
  }
  m_Window->Render();
  m_Window->WaitForCompletion();

  // The first frame, which compiles shaders and plans, does not count.
  const auto   end = Clock::now();
  const double seconds = std::chrono::duration<double>(end - start).count();
  m_FrameSeconds = m_Frames < 2 ? seconds : 0.7 * m_FrameSeconds + 0.3 * seconds;
  if (++m_Frames > 1 && end - m_RateShown > std::chrono::milliseconds(250))
  {
    m_RateText = Text(std::fixed, std::setprecision(m_FrameSeconds > 0.1 ? 1 : 0), 1 / m_FrameSeconds, " frames/s");
    m_RateShown = end;
  }
}

void
Viewer::Respond(const std::function<void()> & change)
{
  try
  {
    m_MessageText.clear();
    change();
    Draw();
    return;
  }
  catch (const ExceptionObject & error)
  {
    m_MessageText = CauseOf(error);
  }
  catch (const std::exception & error)
  {
    m_MessageText = error.what();
  }
  m_Window->Render();
}

void
Viewer::Press(const std::string & key, bool isFast)
{
  m_ShowsHelp = key == "h" && !m_ShowsHelp;
  if (key == "s" || key == "S")
  {
    m_MessageText = Save(key == "S");
  }
  else if (!m_Panel.Press(key, isFast ? 10 : 1))
  {
    m_NeedsFit = key == "r";
    for (const auto & pane : m_Panes)
    {
      m_MessageText += pane->Press(key);
    }
  }
}

std::string
Viewer::Save(bool wholeWindow)
{
  std::string path;
  for (int number = 1; path.empty() || std::filesystem::exists(path); ++number)
  {
    path = Text(m_Stem, "-view-", std::setfill('0'), std::setw(3), number, ".png");
  }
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
  interactor->Start();
}

double
Viewer::Benchmark(std::size_t frames)
{
  const auto start = Clock::now();
  for (std::size_t frame = 0; frame < frames; ++frame)
  {
    for (const auto & pane : m_Panes)
    {
      pane->Advance(frame);
    }
    Draw();
  }
  return static_cast<double>(frames) / std::chrono::duration<double>(Clock::now() - start).count();
}

void
Viewer::Screenshot(io::SeriesFile & file) const
{
  const int * size = m_Window->GetSize();
  const auto [width, height] =
    std::array<std::size_t, 2>{ static_cast<std::size_t>(size[0]), static_cast<std::size_t>(size[1]) };
  const vtkNew<vtkUnsignedCharArray> colours;
  m_Window->GetPixelData(0, 0, size[0] - 1, size[1] - 1, 1, colours, 0);
  std::vector<std::uint8_t> planes(3 * width * height);
  auto                      next = planes.begin();
  for (std::size_t row = 0; row < 3 * height; ++row)
  {
    // OpenGL's rows go upwards.
    const unsigned char * from = colours->GetPointer(0) + (height - 1 - row % height) * width * 3 + row / height;
    for (std::size_t x = 0; x < width; ++x)
    {
      *next++ = from[3 * x];
    }
  }
  SeriesHeader header;
  header.size = { width, height, 3 };
  header.isColour = true;
  header.notes[MakerKey] = Text(MakerPrefix, "view");
  file.Append(header, Plane::Dense(planes.data(), header.type, size[0], 3 * size[1]));
}

void
Viewer::Describe(OpticsFindings & report) const
{
  report.Set("renderer", m_Renderer);
  report.Set("frames_drawn", m_Frames);
  for (const auto & pane : m_Panes)
  {
    pane->Describe(report, pane == m_Panes.front() ? "" : "second/");
  }
}
} // namespace itk::optics::view
