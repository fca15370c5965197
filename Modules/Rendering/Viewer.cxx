// SPDX-License-Identifier: Apache-2.0
#include "Rendering/Viewer.h"

#include "Commands/Interruption.h"
#include "Rendering/OpenGl.h"
#include "Rendering/Window.h"

#include <vtkCommand.h>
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
                              "square brackets: aperture size       j l i k: its position\n"
                              "g G: gamma      b B: black      w W: white\n"
                              "t: automatic thresholds\n"
                              "p: grey, colour map, phase, surface\n"
                              "drag: move or turn      wheel: zoom      r: reset\n"
                              "s: save the picture      S: the window      f: a film\n"
                              "h: this help      q: quit";

constexpr const char * LiveHelp = "space: pause      c: start or stop recording\n"
                                  "e: take this frame as the reference      E: drop it\n"
                                  "a: autofocus      Up, Down: distance\n"
                                  "n: find the sideband and the sign anew\n"
                                  "p: frame, amplitude, phase, optical path\n"
                                  "g G: gamma      b B: black      w W: white      t: automatic\n"
                                  "drag: move      wheel: zoom      r: reset\n"
                                  "drag with the right button: the profile's line\n"
                                  "s: save the window      f: start or stop a film\n"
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

/** Breaks lines between words. */
std::string
WrappedAt(std::string text, std::size_t columns)
{
  std::size_t start = 0;
  std::size_t gap = 0;
  for (std::size_t at = 0; at < text.size(); ++at)
  {
    gap = text[at] == ' ' ? at : gap;
    if (text[at] == '\n' || (at - start >= columns && gap > start))
    {
      const std::size_t end = text[at] == '\n' ? at : gap;
      text[end] = '\n';
      start = end + 1;
    }
    else if (at - start >= columns && (text[at] & 0xc0) != 0x80) // within a long word, but not within a letter
    {
      text.insert(at, 1, '\n');
      start = at + 1;
    }
  }
  return text;
}
} // namespace

Viewer::Viewer(std::vector<std::unique_ptr<Pane>> panes, const std::array<int, 2> & size, bool isVisible)
  : m_Window(OpenWindow(size, isVisible))
  , m_Panes(std::move(panes))
  , m_Live(dynamic_cast<LivePane *>(m_Panes.front().get()))
  , m_Renderer(reinterpret_cast<const char *>(glGetString(GL_RENDERER)))
  , m_Panel(ControlsOf(m_Panes))
  , m_Rate(m_Panes.back()->Renderer(), Label::Anchor::TopRight, true)
  , m_Alert(m_Panes.back()->Renderer(), Label::Anchor::TopRight, true, { 1, 0.35, 0.3 })
  , m_Message(m_Panes.front()->Renderer(), Label::Anchor::TopLeft, true)

{
  for (const auto & pane : m_Panes)
  {
    m_Window->AddRenderer(&pane->Renderer());
  }
  m_Window->AddRenderer(&m_Panel.Renderer());
  m_Window->AddObserver(vtkCommand::StartEvent, this, &Viewer::Arrange);
  m_FlatCamera->ParallelProjectionOn();
  Tell(isVisible ? "h lists the keys" : "");
  if (m_Live)
  {
    m_Window->AddRenderer(&m_Live->monitors.Renderer());
    m_Live->feed.Start();
  }
}

Viewer::~Viewer()
{
  m_Window->RemoveAllObservers();
  m_Window->MakeCurrent();
  m_Panes.clear();
}

void
Viewer::Tell(const std::string & message)
{
  m_MessageText = message;
  m_Told = Clock::now();
}

void
Viewer::Fit()
{
  // The caption and the bars go above and below the pictures, or beside them if that leaves those larger.
  constexpr double      sideMargin = 260;
  const int *           size = m_Panes.front()->Renderer().GetSize();
  std::array<double, 2> extent{};
  std::array<double, 2> margins{};
  for (const auto & pane : m_Panes)
  {
    pane->ResetOwnCamera();
    for (int i = 0; i < 2; ++i)
    {
      extent[i] = std::max(extent[i], 1.02 * pane->Extent()[i]);
      margins[i] = std::max(margins[i], pane->Margins()[i]);
    }
  }
  const double beside = std::min((size[0] - 2 * sideMargin) / extent[0], size[1] / extent[1]);
  const double between = std::min(size[0] / extent[0], (size[1] - margins[0] - margins[1]) / extent[1]);
  const double pixels = std::max({ beside, between, 16.0 }); // to the scene's unit
  const double y = beside > between ? 0 : (margins[0] - margins[1]) / 2 / pixels;
  m_FlatCamera->SetFocalPoint(0, y, 0);
  m_FlatCamera->SetPosition(0, y, 2);
  m_FlatCamera->SetParallelScale(size[1] / pixels / 2);
}

void
Viewer::Arrange()
{
  const std::array<int, 2> size{ m_Window->GetSize()[0], m_Window->GetSize()[1] };
  const double             bottom = std::min(0.6, static_cast<double>(m_Panel.Arrange(size[0])) / size[1]);
  const double             right = m_Live ? 1 - std::clamp(size[0] / 4, 110, 280) / static_cast<double>(size[0]) : 1;
  const double             share = right / static_cast<double>(m_Panes.size());
  m_Panel.Renderer().SetViewport(0, 0, 1, bottom);
  for (std::size_t i = 0; i < m_Panes.size(); ++i)
  {
    m_Panes[i]->Renderer().SetViewport(static_cast<double>(i) * share, bottom, static_cast<double>(i + 1) * share, 1);
  }
  if (std::exchange(m_FittedSize, size) != size)
  {
    Fit();
  }
  std::string message = m_MessageText;
  if (m_Live)
  {
    using namespace std::chrono_literals;
    m_Live->monitors.Renderer().SetViewport(right, bottom, 1, 1);
    m_Live->monitors.Arrange();
    m_RateText = m_Live->feed.Rates();
    message.clear();
    for (const std::string & line :
         { m_Live->feed.Failure(), m_Live->reconstruction.Trouble(), Clock::now() - m_Told < 4s ? m_MessageText : "" })
    {
      message += message.empty() || line.empty() ? line : '\n' + line;
    }
  }
  const auto [width, height] =
    std::array{ m_Panes.front()->Renderer().GetSize()[0], m_Panes.front()->Renderer().GetSize()[1] };
  const std::string alert = m_Live ? m_Live->Alert() : "";
  m_Rate.Set(m_RateText, width - 12, height - 12, 0.6 * width);
  m_Alert.Set(alert, width - 12, height - 34, width - 24);
  for (const auto & pane : m_Panes)
  {
    pane->Arrange(*m_FlatCamera, pane == m_Panes.back() && !m_RateText.empty() ? m_Rate.Width() + 12 : 0);
  }
  const char * help = m_Live ? LiveHelp : Help;
  m_Message.Set(WrappedAt(m_ShowsHelp ? help : message, std::max(width - 24, 120) * 2 / 15),
                12,
                height - (alert.empty() ? 38 : 58));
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
  if (m_Live)
  {
    m_Live->feed.NoteShown();
  }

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
Viewer::Play(std::optional<Film> & film)
{
  if (m_Live)
  {
    while (!m_Live->feed.HasEnded() && !cli::IsInterrupted())
    {
      if (m_Live->feed.Await(0.02))
      {
        Draw();
      }
      if (film)
      {
        film->KeepUp(*m_Window);
      }
    }
    Draw();
    return;
  }
  const auto goTo = [this](std::size_t number) {
    return std::count_if(m_Panes.begin(), m_Panes.end(), [&](const auto & pane) { return pane->GoToPicture(number); }) >
           0;
  };
  for (std::size_t number = 0; film && goTo(number); ++number)
  {
    Draw();
    m_RateText.clear();
    film->Append(*m_Window);
  }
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
Viewer::Finish(OpticsFindings & report)
{
  if (m_Live)
  {
    m_Live->feed.Finish();
  }
  report.Set("renderer", m_Renderer);
  report.Set("frames_drawn", m_Frames);
  for (const auto & pane : m_Panes)
  {
    pane->Describe(report, pane == m_Panes.front() ? "" : "second/");
  }
}
} // namespace itk::optics::view
