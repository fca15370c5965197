// SPDX-License-Identifier: Apache-2.0
#include "Rendering/LivePane.h"

#include "Commands/Failure.h"
#include "Options/SharedRows.h"
#include "Rendering/ColourMaps.h"

#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkShaderProperty.h>
#include <vtkUniforms.h>

#include <iomanip>

namespace itk::optics::view
{
namespace
{
struct LiveStyle
{
  const char * caption;
  Quantity     quantity;
  const char * unit;
  ColourMap    colours;
};

const LiveStyle &
StyleNamed(const std::string & name)
{
  static const std::map<std::string, LiveStyle> styles{
    { "raw", { "frame", Quantity::Unchanged, "counts", ColourMap::Grey } },
    { "grey", { "amplitude", Quantity::Amplitude, "", ColourMap::Grey } },
    { "phase", { "phase", Quantity::WrappedPhase, "rad", ColourMap::Cyclic } },
    { "unwrapped", { "unwrapped phase", Quantity::UnwrappedPhase, "rad", ColourMap::Rising } },
    { "opd", { "optical path", Quantity::OpticalPath, "nm", ColourMap::Rising } }
  };

  return styles.at(name);
}

constexpr int ShaderColours = 33;

bool
HasCarrier(const cli::Arguments & arguments)
{
  return arguments.Has("offaxis") || arguments.Has("sideband") || arguments.Has("sideband-radius");
}

/** The last is the usual one, but for the phase of an in-line frame. */
std::vector<std::string>
StylesFor(const cli::Arguments & arguments)
{
  const std::vector<std::string> all{ "raw", "grey", "phase", "unwrapped", "opd" };
  const int                      ofLight = arguments.Has("wavelength") ? 1 : 0;
  return { all.begin(), all.begin() + (HasCarrier(arguments) ? 4 + ofLight : 1 + 2 * ofLight) };
}

std::string
ChooseStyle(const cli::Arguments & arguments, const std::vector<std::string> & styles)
{
  if (!arguments.Has("show"))
  {
    return styles.back() == "phase" ? "grey" : styles.back();
  }
  if (!arguments.Is("show", styles))
  {
    throw UsageError("--show " + arguments.Word("show") +
                     " cannot be had here: frames are shown raw; with --wavelength or --offaxis as grey or phase; with "
                     "--offaxis unwrapped; and with both as opd");
  }
  return arguments.Word("show");
}
} // namespace

LivePane::LivePane(cli::Invocation & invocation, bool loops)
  : Pane(invocation.arguments.Word("IN"))
  , feed(invocation, loops)
  , m_Invocation(invocation)
  , m_Workflow(static_cast<HologramWorkflow &>(invocation.Configure()))
  , m_Styles(StylesFor(invocation.arguments))
  , m_Style(ChooseStyle(invocation.arguments, m_Styles))
  , m_Focusing(m_Workflow, invocation.arguments)
  , m_AwaitsFocus(invocation.arguments.Has("autofocus"))
  , m_HasReference(invocation.arguments.Has("background"))
  , m_Display(m_AsItIs->GetEngine().data.host)
{
  const cli::Arguments & arguments = invocation.arguments;
  m_TextRows = 2; // for the alert
  m_Workflow.SetLengthUnit(OpticsUnits::nm);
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
  if (m_Workflow.HasWavelength())
  {
    controls.push_back(m_Focusing.MakeControl());
  }
  m_Levels.AddControls(controls);
  return controls;
}

std::string
LivePane::Refocus()
{
  if (!m_Workflow.HasWavelength() || !feed.Header().HasPitch())
  {
    return "focusing needs --wavelength and --pitch";
  }
  if (!m_Focusing.HasRange())
  {
    return "there is no reconstruction to focus yet";
  }
  m_Workflow.SetQuantity(Quantity::Amplitude);
  return m_Focusing.Find([this] { m_Workflow.PushOnDevice(feed.Frame().image); });
}

std::string
LivePane::TakeReference()
{
  m_Workflow.SetBackground(feed.Frame().image);
  m_HasReference = false;
  try
  {
    if (HasCarrier(m_Invocation.arguments))
    {
      m_Workflow.SetQuantity(Quantity::Amplitude);
      m_Workflow.PushOnDevice(feed.Frame().image);
    }
  }
  catch (const ExceptionObject &)
  {
    m_Workflow.SetBackground(nullptr);
    return "this frame cannot be a reference, so there is none: " + cli::Failure::Current().cause;
  }
  const std::string path = FreeName("reference", ".nrrd");
  feed.SaveFrame(path);
  m_HasReference = true;
  std::cout << "saved " << path << '\n' << std::flush;
  return "this frame is the reference, until E drops it; saved " + path;
}

std::string
LivePane::Press(const std::string & key)
{
  if (key == "p")
  {
    m_Style = m_Styles[(std::find(m_Styles.begin(), m_Styles.end(), m_Style) - m_Styles.begin() + 1) % m_Styles.size()];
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
    m_Workflow.Modified();
  }
  if (key == "E")
  {
    m_Workflow.SetBackground(nullptr);
    m_HasReference = false;
  }
  if (key == "c")
  {
    return feed.ToggleRecording(FreeName("recording", ".nrrd"));
  }
  if (key == "e")
  {
    return TakeReference();
  }
  return key == "a" ? Refocus() : "";
}

const DeviceReal &
LivePane::Reconstruct()
{
  const auto push = [this] { return static_cast<const DeviceReal *>(m_Workflow.PushOnDevice(feed.Frame().image)); };
  const auto place = [this] {
    const bool staysInPlane = m_Focusing.distance == 0 && HasCarrier(m_Invocation.arguments);
    staysInPlane ? m_Workflow.UnsetObjectDistance() : m_Workflow.SetObjectDistance(m_Focusing.distance);
  };
  if (m_AwaitsFocus)
  {
    m_Workflow.SetQuantity(Quantity::Amplitude);
    m_Focusing.Find(push);
    m_Invocation.findings.Add(m_Workflow.GetFindings());
    m_AwaitsFocus = false;
  }
  if (!m_Focusing.HasRange() && m_Workflow.HasWavelength() && feed.Header().HasPitch())
  {
    m_Workflow.SetQuantity(Quantity::Amplitude);
    place();
    push();
    m_Focusing.ChooseRange();
  }
  m_Workflow.SetQuantity(StyleNamed(m_Style).quantity);
  place();
  const DeviceReal * values = push();
  m_Findings = m_Workflow.GetFindings();
  return *values;
}

const DeviceReal &
LivePane::Compute()
{
  m_Problem.clear();
  if (m_Style != "raw")
  {
    try
    {
      return Reconstruct();
    }
    catch (const ExceptionObject &)
    {
      const cli::Failure failure = cli::Failure::Current();
      if (failure.status == 2 && !m_Values)
      {
        throw;
      }
      m_Problem = failure.cause;
    }
  }
  m_AsItIs->SetQuantity(IsComplex(feed.Header().type) ? Quantity::Amplitude : Quantity::Unchanged);
  return *static_cast<const DeviceReal *>(m_AsItIs->PushOnDevice(feed.Frame().image));
}

void
LivePane::SetColours(const std::string & style, const std::string & unit)
{
  const auto [lower, upper] = m_Levels.Applied();
  const std::string key = Text(std::setprecision(17), style, ' ', lower, ' ', upper, ' ', m_Levels.gamma);
  if (std::exchange(m_Coloured, key) == key)
  {
    return;
  }
  FillTable(*m_Table, StyleNamed(style).colours, 0, 1, 1);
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
  FillTable(*m_Table, StyleNamed(style).colours, lower, upper, m_Levels.gamma);
  m_Legend.Show(*m_Table, unit);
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
  const bool isFirst = !m_Values;
  if (isFirst)
  {
    m_AsItIs->SetInput(feed.Frame().image);
    m_AsItIs->UpdateOutputInformation(); // for its threads
  }
  const auto state = [this] {
    return Text(std::setprecision(17), feed.Frame().number, m_Style, m_Focusing.distance, ' ', m_Workflow.GetMTime());
  };
  if (m_Computed != state())
  {
    m_Values = &Compute();
    m_Computed = state();
  }
  const std::string style = m_Problem.empty() ? m_Style : "raw";
  const LiveStyle & shown = StyleNamed(style);
  if (std::exchange(m_Shown, style) != style)
  {
    m_Display.ForgetRange();
  }
  m_Display.Sample(*m_Values, m_Line);
  const Levels::Range automatic = style == "phase" ? Levels::Range{ -Pi, Pi } : m_Display.SteadyRange();
  const double        width = automatic[1] - automatic[0];
  m_Levels.Show(m_Problem.empty() ? m_Levels.fixed.value_or(automatic) : automatic,
                { automatic[0] - width / 2, automatic[1] + width / 2 });
  m_Texture.Load(window, m_Display.Map(*m_Values, m_Levels.Applied()), style != "phase");
  Place(*m_Values, feed.Header().HasPitch(), style == "raw" ? m_Workflow.GetMagnification() : 1);
  SetColours(style, shown.unit);
  PlotProfile(shown.unit);
  m_Detail = Text(", ", shown.caption, m_HasReference && style != "raw" ? ", with reference" : "");

  std::vector<double> bin = m_Findings.GetNumbers("sideband");
  bin.resize(2);
  const auto & size = feed.Header().size;
  monitors.Watch(feed.Frame(),
                 feed.Header().fullScale,
                 { bin[0] / static_cast<double>(size[0]),
                   bin[1] / static_cast<double>(size[1]),
                   std::fmax(m_Findings.GetNumber("sideband_radius"), 0) },
                 isFirst || feed.isPaused || feed.HasEnded());
}

void
LivePane::DrawProfileTo(double x, double y, bool isStart)
{
  m_Line[2] = std::clamp(0.5 + x / Extent()[0], 0.0, 1.0);
  m_Line[3] = std::clamp(0.5 - y / Extent()[1], 0.0, 1.0);
  std::copy_n(m_Line.begin() + 2, isStart ? 2 : 0, m_Line.begin());
}

std::string
LivePane::Trouble() const
{
  const auto &                 warnings = m_Findings.GetWarnings();
  const std::string            doubt = m_Style == "raw" || warnings.empty() ? "" : warnings.front();
  static const cli::Parameters options = cli::HologramTable().parameters;
  const std::string &          trouble = m_Problem.empty() ? doubt : m_Problem;
  return trouble.empty() ? "" : cli::InWordsOfOptions(trouble, options);
}

std::string
LivePane::Alert() const
{
  const double      share = monitors.SaturatedShare();
  const std::string all =
    feed.Alert() + (share > 1e-5
                      ? Text("saturated ", std::setprecision(share < 0.1 ? 1 : 3), std::max(100 * share, 0.001), " %")
                      : "");
  return all.substr(0, all.find_last_not_of(' ') + 1);
}

void
LivePane::Describe(OpticsFindings & report, const std::string &) const
{
  report.Add(m_Findings);
  report.Warn(m_Problem.empty() ? "" : "the last frame is shown as it came: " + m_Problem);
  report.Set("show", m_Shown);
  report.Set("distance_mm", m_Focusing.distance);
  report.Set("has_reference", m_HasReference);
  report.Set("saturated_share", monitors.SaturatedShare());
  report.Set("profile", m_Display.Profile());
  report.Set("picture_stays_on_gpu", m_Texture.StaysOnDevice());
  m_Levels.Describe(report, "");
}
} // namespace itk::optics::view
