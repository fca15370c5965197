// SPDX-License-Identifier: Apache-2.0
#include "Rendering/LivePane.h"

#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkShaderProperty.h>
#include <vtkUniforms.h>

#include <iomanip>

namespace itk::optics::view
{
namespace
{
constexpr int ShaderColours = 33;
} // namespace

LivePane::LivePane(cli::Invocation & invocation, bool loops)
  : Pane(invocation.arguments.Word("IN"))
  , feed(invocation, loops)
  , reconstruction(invocation)
{
  const cli::Arguments & arguments = invocation.arguments;
  m_TextRows = 2; // for the alert

  m_Levels.gamma = arguments.NumberOr("gamma", 1.0);
  if (arguments.Has("thresholds"))
  {
    m_Levels.fixed = { arguments.Numbers("thresholds")[0], arguments.Numbers("thresholds")[1] };
  }
  m_Picture->GetShaderProperty()->AddFragmentShaderReplacement(
    "//VTK::Coincident::Impl",
    true,
    Text("float level = 255.0 * gl_FragData[0].r;\n"
         "float place = ",
         ShaderColours - 1,
         ".0 * pow(clamp((level - 1.0) / 254.0, 1e-9, 0.99999), gamma);\n"
         "gl_FragData[0].rgb = level < 0.5 ? vec3(0.0) : mix(colours[int(place)], colours[int(place) + 1], "
         "fract(place));\n"
         "//VTK::Coincident::Impl"),
    false);
  m_Picture->SetTexture(m_Texture.Get());

  const vtkNew<vtkPolyDataMapper> mapper;
  const vtkNew<vtkActor>          line;
  mapper->SetInputConnection(m_LineSource->GetOutputPort());
  line->SetMapper(mapper);
  line->GetProperty()->SetColor(ProfileColour[0], ProfileColour[1], ProfileColour[2]);
  line->GetProperty()->LightingOff();
  Renderer().AddActor(line);
}

std::vector<Control>
LivePane::Controls()
{
  std::vector<Control> controls;
  if (reconstruction.workflow.HasWavelength())
  {
    controls.push_back(reconstruction.focusing.MakeControl());
  }
  m_Levels.AddControls(controls);
  return controls;
}

std::string
LivePane::TakeReference()
{
  reconstruction.SetReference(feed.Frame().image);
  const std::string path = FreeName("reference", ".nrrd");
  feed.SaveFrame(path);

  std::cout << "saved " << path << '\n' << std::flush;
  return "this frame is the reference, until E drops it; saved " + path;
}

std::string
LivePane::Press(const std::string & key)
{
  m_Sampled = {};
  if (key == "p")
  {
    reconstruction.NextStyle();
  }
  if (key == "p" || key == "t")
  {
    m_Levels.fixed.reset();
    m_Display.ForgetRange();
  }
  if (key == "space")
  {
    feed.isPaused = !feed.isPaused;
  }
  if (key == "n")
  {
    reconstruction.workflow.Modified();
  }
  if (key == "E")
  {
    reconstruction.SetReference(nullptr);
  }
  if (key == "c")
  {
    return feed.ToggleRecording(FreeName("recording", ".nrrd"));
  }
  if (key == "e")
  {
    return TakeReference();
  }
  return key == "a" ? reconstruction.Refocus(feed.Frame()) : "";
}

void
LivePane::SetColours(const LiveStyle & style)
{
  const auto [lower, upper] = m_Levels.Applied();
  const std::string key = Text(std::setprecision(17), style.name, ' ', lower, ' ', upper, ' ', m_Levels.gamma);
  if (std::exchange(m_Coloured, key) == key)
  {
    return;
  }
  FillTable(*m_Table, style.colours, 0, 1, 1);
  std::array<std::array<float, 3>, ShaderColours> colours{};
  for (int i = 0; i < ShaderColours; ++i)
  {
    const unsigned char * colour = m_Table->MapValue(i / (ShaderColours - 1.0));
    std::transform(colour, colour + 3, colours[i].begin(), [](float value) { return value / 255; });
  }
  vtkUniforms * uniforms = m_Picture->GetShaderProperty()->GetFragmentCustomUniforms();
  uniforms->SetUniform3fv(
    "colours", ShaderColours, reinterpret_cast<const float (*)[3]>(colours.data())); // NOLINT(modernize-avoid-c-arrays)
  uniforms->SetUniformf("gamma", static_cast<float>(m_Levels.gamma));
  FillTable(*m_Table, style.colours, lower, upper, m_Levels.gamma);
  m_Legend.Show(*m_Table, style.unit);
}

void
LivePane::PlotProfile(const std::string & unit)
{
  const auto [width, height] = Extent();
  m_LineSource->SetPoint1((m_Line[0] - 0.5) * width, (0.5 - m_Line[1]) * height, 0.001);
  m_LineSource->SetPoint2((m_Line[2] - 0.5) * width, (0.5 - m_Line[3]) * height, 0.001);
  monitors.Plot(m_Display.Profile(), m_Levels.Applied(), unit);
}

void
LivePane::Update(vtkOpenGLRenderWindow & window)
{
  const bool           isFirst = m_Shown.empty();
  const SeriesHeader & frames = feed.Header();
  const DeviceReal &   values = reconstruction.Of(feed.Frame(), frames.HasPitch());
  const LiveStyle &    style = reconstruction.Style();
  const bool           isCyclic = style.colours == ColourMap::Cyclic;
  if (std::exchange(m_Shown, style.name) != style.name)
  {
    m_Display.ForgetRange();
    m_Sampled = {};
  }
  // The scale and the profile need not go faster than the eye.
  const bool isStill = feed.isPaused || feed.HasEnded();
  const bool samples = isStill || Pace::Clock::now() - m_Sampled > std::chrono::milliseconds(35);
  if (samples)
  {
    m_Display.Sample(values, m_Line);
    m_Sampled = Pace::Clock::now();
  }
  const Levels::Range automatic = isCyclic ? Levels::Range{ -Pi, Pi } : m_Display.SteadyRange();
  const double        width = automatic[1] - automatic[0];
  const bool          standsIn = reconstruction.IsRaw() && !reconstruction.Trouble().empty();
  m_Levels.Show(standsIn ? automatic : m_Levels.fixed.value_or(automatic),
                { automatic[0] - width / 2, automatic[1] + width / 2 });
  m_Texture.Load(window, m_Display.Map(values, m_Levels.Applied()), !isCyclic);
  Place(values, frames.HasPitch(), reconstruction.IsRaw() ? reconstruction.workflow.GetMagnification() : 1);
  SetColours(style);
  if (samples)
  {
    PlotProfile(style.unit);
  }
  m_Detail =
    Text(", ", style.caption, reconstruction.HasReference() && !reconstruction.IsRaw() ? ", with reference" : "");
  monitors.Watch(feed.Frame(), frames.fullScale, reconstruction.Sideband(frames), isFirst || isStill);
}

void
LivePane::DrawProfileTo(double x, double y, bool isStart)
{
  m_Line[2] = std::clamp(0.5 + x / Extent()[0], 0.0, 1.0);
  m_Line[3] = std::clamp(0.5 - y / Extent()[1], 0.0, 1.0);
  std::copy_n(m_Line.begin() + 2, isStart ? 2 : 0, m_Line.begin());
}

std::string
LivePane::Alert() const
{
  const double      share = monitors.SaturatedShare();
  const std::string all =
    feed.Alert() + (share > 1e-5 ? Text("saturated ", std::setprecision(share < 0.1 ? 1 : 3), 100 * share, " %") : "");
  return all.substr(0, all.find_last_not_of(' ') + 1);
}

void
LivePane::Describe(OpticsFindings & report, const std::string &) const
{
  reconstruction.Describe(report);
  report.Set("saturated_share", monitors.SaturatedShare());
  report.Set("profile", m_Display.Profile());
  report.Set("picture_stays_on_gpu", m_Texture.StaysOnDevice());
  m_Levels.Describe(report, "");
}
} // namespace itk::optics::view
