// SPDX-License-Identifier: Apache-2.0
#include "Rendering/HologramPane.h"

#include "Commands/HologramOutput.h"
#include "Holography/detail/FocusScale.h"
#include "Rendering/ColourMaps.h"

#include <vtkShaderProperty.h>
#include <vtkUniforms.h>

#include <iomanip>

namespace itk::optics::view
{
namespace
{
using Method = HolographyEnums::Method;

constexpr double LeastAperture = 0.02;

/** The distances that the command line speaks of, if any. */
cli::HologramOptics::Range
GivenRange(const cli::Arguments & arguments)
{
  if (arguments.Has("autofocus"))
  {
    return { arguments.Numbers("autofocus")[0], arguments.Numbers("autofocus")[1] };
  }
  return { arguments.NumberOr("distance", 0.0), arguments.NumberOr("distance", 0.0) };
}
} // namespace

HologramPane::HologramPane(cli::Invocation & invocation, const std::vector<std::string> & paths)
  : Pane(paths.front())
  , m_Invocation(invocation)
  , m_Input(invocation, paths, true)
  , m_Range(GivenRange(invocation.GetArguments()))
  , m_Optics(invocation, m_Input.Frames().Grid(), m_Input.IsRaw(), m_Range)
  , m_Frame(invocation.GetArguments().NumberOr<std::size_t>("slice", 0))
  , m_Distance(m_Range[0])
{
  const cli::Arguments & arguments = invocation.GetArguments();
  const std::string      style = arguments.Has("show") ? arguments.Word("show") : "grey";
  if (style != "grey" && style != "phase")
  {
    throw cli::UsageError("a hologram is shown as grey or phase; for a " + style +
                          ", view the result of 'itk-optics hologram'");
  }
  if (m_Frame >= m_Input.Count())
  {
    throw cli::UsageError(Text("--slice is ", m_Frame, ", but the last hologram is number ", m_Input.Count() - 1));
  }
  m_ShowsPhase = style == "phase";
  m_Levels.gamma = arguments.NumberOr("gamma", 0.5);
  m_Levels.followGamma = true;
  if (arguments.Has("thresholds"))
  {
    const Levels::Range range{ arguments.Numbers("thresholds")[0], arguments.Numbers("thresholds")[1] };
    m_Levels.fixed = range;
    m_Levels.Show(range, { 0, 2 * range[1] });
  }
  m_Flattener->SetBackend(invocation.GetBackend());
  m_PhaseDisplay->SetBackend(invocation.GetBackend());
  for (unsigned int axis = 0; axis < 2 && arguments.Has("aperture"); ++axis)
  {
    const auto side = static_cast<double>(m_Input.Frames().Grid().GetBufferedRegion().GetSize(axis));
    const auto open = static_cast<double>(m_Optics.aperture.GetSize(axis));
    m_ApertureSides[axis] = open / side;
    m_AperturePlace[axis] = open < side ? static_cast<double>(m_Optics.aperture.GetIndex(axis)) / (side - open) : 0.5;
  }

  LoadFrame();
  if (arguments.Has("autofocus"))
  {
    Focus();
  }
  else if (m_Distance != 0)
  {
    m_Range = { std::min(m_Distance / 2, 2 * m_Distance), std::max(m_Distance / 2, 2 * m_Distance) };
  }
  else
  {
    PropagationSettings angular = Settings();
    angular.method = Method::AngularSpectrum;
    angular.bandLimit = false;
    m_Range = { m_Input.IsRaw() ? 0 : -angular.ValidDistances()[1], angular.ValidDistances()[1] };
  }
  if (const double source = 0.98 * arguments.NumberOr("source-distance", HUGE_VAL); !arguments.Has("autofocus"))
  {
    double & towardsSource = m_Range[m_Input.IsRaw() ? 1 : 0];
    towardsSource =
      m_Optics.Signed(std::max(m_Optics.Signed(towardsSource), std::min(-source, m_Optics.Signed(m_Distance))));
  }

  vtkShaderProperty * shader = m_Picture->GetShaderProperty();
  shader->AddFragmentShaderReplacement("//VTK::Coincident::Impl",
                                       true,
                                       Text("if (isPhase == 1) { float value = gl_FragData[0].r; gl_FragData[0].rgb = ",
                                            CyclicColourInGlsl,
                                            "; }\n//VTK::Coincident::Impl"),
                                       false);
  m_Picture->SetTexture(m_Texture.Get());
}

void
HologramPane::LoadFrame()
{
  m_Hologram = m_Input.Get(m_Frame);
  m_LoadedFrame = m_Frame;
  m_Optics.bandwidth = m_Input.Bandwidth();
}

PropagationSettings
HologramPane::Settings() const
{
  const cli::Arguments & arguments = m_Invocation.GetArguments();
  const ImageBase<3> &   grid = m_Hologram.Grid();
  PropagationSettings    settings;
  settings.method = m_Optics.method;
  settings.light = { arguments.Number("wavelength"), arguments.Number("index"), m_Optics.Signed(m_Distance) };
  settings.bandwidth = m_Optics.bandwidth;
  settings.sourceDistance = arguments.NumberOr("source-distance", 0.0);
  for (int axis = 0; axis < 2; ++axis)
  {
    settings.axes[axis] = { static_cast<int>(grid.GetBufferedRegion().GetSize(axis)), grid.GetSpacing()[axis] };
  }
  return settings;
}

std::string
HologramPane::Focus()
{
  const auto focus = m_Optics.FindFocus(m_Hologram, m_Range);
  m_Distance = focus.distance;
  if (!focus.warning.empty())
  {
    m_Invocation.Warn(focus.warning);
  }
  return focus.warning.empty() ? "in focus at " + LengthText(m_Distance, 5) : focus.warning;
}

Control
HologramPane::DistanceControl()
{
  Control control{ "distance", "Down", "Up" };
  control.text = [this] { return LengthText(m_Distance, 5); };
  control.position = [this] { return (m_Distance - m_Range[0]) / (m_Range[1] - m_Range[0]); };
  control.moveTo = [this](double position) { m_Distance = m_Range[0] + position * (m_Range[1] - m_Range[0]); };
  control.step = [this](int steps) {
    // Half a depth of field, within bounds that keep the slider moving.
    const FocusScale scale(Settings(), 1);
    const double     here = m_Optics.Signed(m_Distance);
    const double     width = m_Range[1] - m_Range[0];
    const double     depth = std::abs(scale.Distance(scale.Depths(here) + 0.01) - here) * 100;
    m_Distance += steps * (std::isfinite(depth) ? std::clamp(depth / 2, width / 5000, width / 50) : width / 50);
    m_Range = { std::min(m_Range[0], m_Distance), std::max(m_Range[1], m_Distance) };
  };
  return control;
}

void
HologramPane::PlaceAperture()
{
  for (unsigned int axis = 0; axis < 2; ++axis)
  {
    const auto   side = static_cast<double>(m_Hologram.Grid().GetBufferedRegion().GetSize(axis));
    const double open = std::clamp(std::round(m_ApertureSides[axis] * side), 1.0, side);
    m_Optics.aperture.SetSize(axis, static_cast<SizeValueType>(open));
    m_Optics.aperture.SetIndex(axis, std::lround(m_AperturePlace[axis] * (side - open)));
  }
}

void
HologramPane::AddApertureControls(std::vector<Control> & controls)
{
  if (!m_Invocation.GetArguments().Has("aperture"))
  {
    PlaceAperture();
  }
  Control size{ "aperture", "bracketleft", "bracketright" };
  size.text = [this] { return Text(m_Optics.aperture.GetSize(0), " x ", m_Optics.aperture.GetSize(1)); };
  size.position = [this] { return std::max(m_ApertureSides[0], m_ApertureSides[1]); };
  size.moveTo = [this, position = size.position](double to) {
    const double factor = std::max(to, LeastAperture) / position();
    m_ApertureSides = { m_ApertureSides[0] * factor, m_ApertureSides[1] * factor };
    PlaceAperture();
  };
  controls.push_back(SteppedBy(0.05, std::move(size)));
  for (unsigned int axis = 0; axis < 2; ++axis)
  {
    Control place = axis == 0 ? Control{ "aperture x", "j", "l" } : Control{ "aperture y", "i", "k" };
    place.text = [this, axis] { return Text(m_Optics.aperture.GetIndex(axis)); };
    place.position = [this, axis] { return m_AperturePlace[axis]; };
    place.moveTo = [this, axis](double to) {
      m_AperturePlace[axis] = to;
      PlaceAperture();
    };
    controls.push_back(SteppedBy(0.05, std::move(place)));
  }
}

std::vector<Control>
HologramPane::Controls()
{
  std::vector<Control> controls{ DistanceControl() };
  AddApertureControls(controls);
  m_Levels.AddControls(controls);
  if (m_Input.Count() > 1)
  {
    controls.push_back(
      IndexControl({ "frame", "Left", "Right", [this] { return Text(m_Frame); } }, m_Frame, m_Input.Count()));
  }
  return controls;
}

std::string
HologramPane::Press(const std::string & key)
{
  if (key == "a")
  {
    return Focus();
  }
  if (key == "m")
  {
    m_Optics.method = static_cast<Method>((static_cast<int>(m_Optics.method) + 1) % 3);
  }
  else if (key == "p")
  {
    m_ShowsPhase = !m_ShowsPhase;
  }
  else if (key == "t")
  {
    m_Levels.fixed.reset();
  }
  return {};
}

template <typename TImage>
std::string
HologramPane::Reconstruct(const Filters<TImage> & filters, const TImage & hologram)
{
  const auto connect = [&](auto & filter) {
    m_Optics.Configure(filter);
    filter.SetInput(&hologram);
    filter.SetDistance(m_Optics.Signed(m_Distance));
    cli::Invocation::Check(filter);
  };
  const auto show = [&](auto & filter) {
    filter.GetDeviceOutput()->SetRequestedRegionToLargestPossibleRegion();
    filter.GetDeviceOutput()->Update();
    m_OnDevice = filter.GetDeviceOutput();
    m_OnHost = filter.GetOutput();
    m_Invocation.ReportBackend(filter.GetBackendUsed());
  };
  if (m_ShowsPhase)
  {
    connect(*filters.propagation);
    const auto order =
      FlatteningOrder(m_Invocation.GetArguments(), m_Input.IsOffAxisFrame(), m_Optics.method == Method::Direct);
    m_Flattener->SetInput(filters.propagation->GetDeviceOutput());
    m_Flattener->SetOrder(order.value_or(0));
    m_PhaseDisplay->SetInput(order ? m_Flattener->GetDeviceOutput() : filters.propagation->GetDeviceOutput());
    m_PhaseDisplay->UpdateOutputInformation();
    show(*m_PhaseDisplay);
    return filters.propagation->GetSamplingWarning();
  }
  auto & view = *filters.view;
  view.SetGamma(m_Levels.gamma);
  if (m_Levels.fixed)
  {
    view.SetLowerThreshold((*m_Levels.fixed)[0]);
    view.SetUpperThreshold((*m_Levels.fixed)[1]);
  }
  else if (!std::isnan(view.GetUpperThreshold()))
  {
    view.UseAutomaticThresholds();
  }
  connect(view);
  show(view);
  const Levels::Range applied{ view.GetAppliedLowerThreshold(), view.GetAppliedUpperThreshold() };
  m_Levels.Show(applied, m_Levels.fixed ? m_Levels.Span() : Levels::Range{ 0, 2 * applied[1] });
  return view.GetSamplingWarning();
}

std::string
HologramPane::Update(vtkOpenGLRenderWindow & window)
{
  m_Detail = Text(", ", m_Optics.method, m_ShowsPhase ? ", phase" : "");
  if (m_Frame != m_LoadedFrame)
  {
    LoadFrame();
  }
  std::string warning =
    m_Hologram.real ? Reconstruct(m_OfFrame, *m_Hologram.real) : Reconstruct(m_OfField, *m_Hologram.complex);
  m_Texture.Load(window, *m_OnDevice, !m_ShowsPhase);
  m_Picture->GetShaderProperty()->GetFragmentCustomUniforms()->SetUniformi("isPhase", m_ShowsPhase ? 1 : 0);
  Place(*m_OnDevice, true);
  return warning;
}

void
HologramPane::Advance(std::size_t frame)
{
  m_Distance += (frame % 200 < 100 ? 1 : -1) * (m_Range[1] - m_Range[0]) / 5000;
}

void
HologramPane::Describe(cli::Report & report, const std::string & prefix) const
{
  const auto & aperture = m_Optics.aperture;
  report.Set(prefix + "method", cli::HologramOptics::NameOf(m_Optics.method));
  report.Set(prefix + "distance_mm", m_Distance);
  report.Set(prefix + "aperture",
             std::vector<std::size_t>{ static_cast<std::size_t>(aperture.GetIndex(0)),
                                       static_cast<std::size_t>(aperture.GetIndex(1)),
                                       aperture.GetSize(0),
                                       aperture.GetSize(1) });
  report.Set(prefix + "show", std::string(m_ShowsPhase ? "phase" : "grey"));
  report.Set(prefix + "slice", m_Frame);
  report.Set(prefix + "picture_stays_on_gpu", m_Texture.StaysOnDevice());
  m_Levels.Describe(report, prefix);
}

std::optional<std::string>
HologramPane::Save(const std::string & path)
{
  m_OnHost->UpdateOutputInformation();
  m_OnHost->SetRequestedRegionToLargestPossibleRegion();
  m_OnHost->Update();
  io::ImageWriter writer(path);
  writer.Write(*m_OnHost, 2);
  writer.Commit();

  const auto & aperture = m_Optics.aperture;
  std::string  options = Text(std::setprecision(12),
                              "--method ",
                              cli::HologramOptics::NameOf(m_Optics.method),
                              " --distance ",
                              m_Distance,
                              "mm --aperture ",
                              aperture.GetIndex(0),
                              ',',
                              aperture.GetIndex(1),
                              ',',
                              aperture.GetSize(0),
                              ',',
                              aperture.GetSize(1));
  if (m_ShowsPhase)
  {
    return options + " --output phase";
  }
  return Text(std::setprecision(9),
              options,
              " --gamma ",
              m_Levels.gamma,
              " --thresholds ",
              m_Levels.Applied()[0],
              ',',
              m_Levels.Applied()[1]);
}
} // namespace itk::optics::view
