// SPDX-License-Identifier: Apache-2.0
#include "Rendering/HologramPane.h"

#include "Core/detail/SeriesEngine.h"
#include "Options/SharedRows.h"
#include "Rendering/ColourMaps.h"
#include "itkOpticsSeriesWriter.h"

#include <vtkShaderProperty.h>
#include <vtkUniforms.h>

#include <iomanip>

namespace itk::optics::view
{
namespace
{
using Method = HolographyEnums::Method;

constexpr double LeastAperture = 0.02;

HologramWorkflow *
WorkflowFor(cli::Invocation & invocation, const std::vector<std::string> & paths)
{
  const DataObject * frames = invocation.GetFiles().Open("IN", paths);
  auto &             workflow = static_cast<HologramWorkflow &>(invocation.Configure());
  workflow.SetInput(frames);
  return &workflow;
}
} // namespace

HologramPane::HologramPane(cli::Invocation & invocation, const std::vector<std::string> & paths)
  : Pane(paths.front())
  , m_Invocation(invocation)
  , m_Workflow(WorkflowFor(invocation, paths))
  , m_Frame(invocation.arguments.NumberOr<std::size_t>("slice", 0))
  , m_Focusing(*m_Workflow, invocation.arguments)
{
  const cli::Arguments & arguments = invocation.arguments;
  const std::string      style = arguments.Has("show") ? arguments.Word("show") : "grey";
  if (style != "grey" && style != "phase")
  {
    throw UsageError("a hologram is shown as grey, phase, unwrapped or opd; for " + style +
                     ", view the result of 'itk-optics hologram'");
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

  m_Workflow->MakePictureOn();
  m_Workflow->SetObjectDistance(m_Focusing.distance);
  m_Workflow->UpdateOutputInformation();
  m_Size = m_Workflow->GetEngine().MainInput().header.size;
  m_Size[2] = m_Workflow->GetEngine().ResultCount();
  if (m_Frame >= m_Size[2])
  {
    throw UsageError(Text("--slice is ", m_Frame, ", but the last hologram is number ", m_Size[2] - 1));
  }
  const ImageRegion<2> aperture = m_Workflow->GetAperture();
  for (unsigned int axis = 0; axis < 2 && arguments.Has("aperture"); ++axis)
  {
    const auto side = static_cast<double>(m_Size[axis]);
    const auto open = static_cast<double>(aperture.GetSize(axis));
    m_ApertureSides[axis] = open / side;
    m_AperturePlace[axis] = open < side ? static_cast<double>(aperture.GetIndex(axis)) / (side - open) : 0.5;
  }
  PlaceAperture();
  if (arguments.Has("autofocus"))
  {

    Focus();
  }
  else
  {
    invocation.findings.Add(m_Findings = m_Workflow->GetFindings());
    m_Focusing.ChooseRange();
  }
  // From here on only the user changes the method.
  const std::map<std::string, Method> methods{ { "direct", Method::Direct },
                                               { "convolution", Method::Convolution },
                                               { "angular", Method::AngularSpectrum } };
  m_Workflow->SetMethod(methods.at(m_Findings.GetText("method")));

  vtkShaderProperty * shader = m_Picture->GetShaderProperty();
  shader->AddFragmentShaderReplacement("//VTK::Coincident::Impl",
                                       true,
                                       Text("if (isPhase == 1) { float value = gl_FragData[0].r; gl_FragData[0].rgb = ",
                                            CyclicColourInGlsl,
                                            "; }\n//VTK::Coincident::Impl"),
                                       false);
  m_Picture->SetTexture(m_Texture.Get());
}

std::string
HologramPane::Focus()
{
  return m_Focusing.Find(
    [this] {
      m_Workflow->UpdateOnDevice(m_Frame);
      m_Invocation.findings.Add(m_Findings = m_Workflow->GetFindings());
    },
    m_Frame);
}

void
HologramPane::PlaceAperture()
{
  ImageRegion<2> aperture;
  for (unsigned int axis = 0; axis < 2; ++axis)
  {
    const auto   side = static_cast<double>(m_Size[axis]);
    const double open = std::clamp(std::round(m_ApertureSides[axis] * side), 1.0, side);
    aperture.SetSize(axis, static_cast<SizeValueType>(open));
    aperture.SetIndex(axis, std::lround(m_AperturePlace[axis] * (side - open)));
  }
  m_Workflow->SetAperture(aperture);
}

void
HologramPane::AddApertureControls(std::vector<Control> & controls)
{
  Control size{ "aperture", "bracketleft", "bracketright" };
  size.text = [this] {
    return Text(m_Workflow->GetAperture().GetSize(0), " x ", m_Workflow->GetAperture().GetSize(1));
  };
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
    place.text = [this, axis] { return Text(m_Workflow->GetAperture().GetIndex(axis)); };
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
  std::vector<Control> controls{ m_Focusing.MakeControl() };
  AddApertureControls(controls);
  m_Levels.AddControls(controls);
  if (m_Size[2] > 1)
  {
    controls.push_back(
      IndexControl({ "frame", "Left", "Right", [this] { return Text(m_Frame); } }, m_Frame, m_Size[2]));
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
    m_Workflow->SetMethod(static_cast<Method>((static_cast<int>(m_Workflow->GetMethod()) + 1) % 3));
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

void
HologramPane::Reconstruct()
{
  m_Workflow->SetQuantity(m_ShowsPhase ? WorkflowEnums::Quantity::WrappedPhase : WorkflowEnums::Quantity::Amplitude);
  m_Workflow->SetObjectDistance(m_Focusing.distance);
  m_Workflow->SetGamma(m_Levels.gamma);
  m_Levels.fixed ? m_Workflow->SetThresholds(m_Levels.fixed->data()) : m_Workflow->UnsetThresholds();
  m_OnDevice = static_cast<const PictureTexture::Picture *>(m_Workflow->UpdateOnDevice(m_Frame));
  m_Findings = m_Workflow->GetFindings();
  if (const std::vector<double> applied = m_Findings.GetNumbers("thresholds"); !m_ShowsPhase)
  {
    m_Levels.Show({ applied[0], applied[1] }, m_Levels.fixed ? m_Levels.Span() : Levels::Range{ 0, 2 * applied[1] });
  }
}

void
HologramPane::Update(vtkOpenGLRenderWindow & window)
{
  m_Detail = Text(", ", m_Workflow->GetMethod(), m_ShowsPhase ? ", phase" : "");
  Reconstruct();
  m_Texture.Load(window, *m_OnDevice, !m_ShowsPhase);
  m_Picture->GetShaderProperty()->GetFragmentCustomUniforms()->SetUniformi("isPhase", m_ShowsPhase ? 1 : 0);
  Place(*m_OnDevice, true);
  if (m_ShowsPhase != m_Legend.IsShown())
  {
    const vtkNew<vtkLookupTable> table;
    FillTable(*table, ColourMap::Cyclic, -Pi, Pi, 1);
    m_ShowsPhase ? m_Legend.Show(*table, "rad") : m_Legend.Hide();
  }
}

void
HologramPane::Advance(std::size_t frame)
{
  m_Focusing.distance += (frame % 200 < 100 ? 1 : -1) * (m_Focusing.range[1] - m_Focusing.range[0]) / 5000;
}

bool
HologramPane::GoToPicture(std::size_t number)
{
  constexpr std::size_t planes = 100;
  if (m_Size[2] > 1)
  {
    m_Frame = std::min(number, m_Size[2] - 1);
    return number < m_Size[2];
  }
  m_Focusing.MakeControl().moveTo((static_cast<double>(std::min(number, planes - 1)) + 0.5) / planes);
  return number < planes;
}

void
HologramPane::Describe(OpticsFindings & report, const std::string & prefix) const
{
  const auto aperture = m_Workflow->GetAperture();
  report.Set(prefix + "method", m_Findings.GetText("method"));
  report.Set(prefix + "distance_mm", m_Focusing.distance);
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
  AddNotes({ { MakerKey, Text(MakerPrefix, "hologram") } },
           const_cast<PictureTexture::Picture &>(*m_OnDevice).GetMetaDataDictionary());
  const auto writer = OpticsSeriesWriter::New();
  writer->SetInput(m_OnDevice);
  writer->SetFileName(path);
  writer->Update();

  const auto  aperture = m_Workflow->GetAperture();
  std::string options = Text(std::setprecision(12),
                             "--method ",
                             m_Findings.GetText("method"),
                             " --distance ",
                             m_Focusing.distance,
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
