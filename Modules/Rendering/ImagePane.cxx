// SPDX-License-Identifier: Apache-2.0
#include "Rendering/ImagePane.h"

#include "Rendering/ColourMaps.h"

#include <vtkCellArray.h>
#include <vtkFloatArray.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkPolyDataNormals.h>
#include <vtkProperty.h>

namespace itk::optics::view
{
namespace
{
constexpr std::array<const char *, 4> Styles{ "grey", "colour", "phase", "surface" };

constexpr int    MostVertices = 512; ///< along a side of a surface
constexpr double SurfaceHeight = 0.25;

} // namespace

ImagePane::ImagePane(cli::Invocation & invocation, const std::string & path, std::string style, bool takesOptions)
  : Pane(path)
  , m_Style(std::move(style))
{
  const cli::Arguments & arguments = invocation.arguments;
  Read(invocation, path);
  m_Slices = m_Header.isColour ? 1 : m_Header.size[2];
  m_Slice = m_Slices > 1 ? arguments.NumberOr("slice", m_Slices / 2) : 0;
  if (m_Slice >= m_Slices)
  {
    throw UsageError(Text("--slice is ", m_Slice, ", but the last slice of ", path, " is number ", m_Slices - 1));
  }
  m_Levels.gamma = takesOptions ? arguments.NumberOr("gamma", 1.0) : 1;
  if (takesOptions && arguments.Has("thresholds"))
  {
    m_Levels.fixed = { arguments.Numbers("thresholds")[0], arguments.Numbers("thresholds")[1] };
  }

  m_Texture->SetInputData(m_Values);
  m_Texture->SetLookupTable(m_Table);
  m_Picture->SetTexture(m_Texture);
  m_Surface->GetProperty()->SetAmbient(0.35);
  m_Surface->GetProperty()->SetDiffuse(0.7);

  Renderer().AddActor(m_Surface);
}

void
ImagePane::Read(cli::Invocation & invocation, const std::string & path)
{
  const cli::Arguments & arguments = invocation.arguments;
  cli::InputFiles        files; // each pane chooses its own channel
  files.Begin(arguments);
  SeriesInput input(*files.Open(path, { path }), path);
  invocation.GetFiles().hasChannels |= files.hasChannels;
  invocation.GetFiles().hasRawFrames |= files.hasRawFrames;
  if (input.header.chosenChannel && input.header.size[2] == 1)
  {
    m_Channel = *input.header.chosenChannel;
    input = input.AsPlanes();
  }
  for (const std::string & warning : input.Warnings())
  {
    invocation.findings.Warn(warning);
  }
  if (arguments.Has("pitch") && (!input.header.HasPitch() || !arguments.Has("wavelength")))
  {
    const std::vector<double> & pitch = arguments.Numbers("pitch");
    input.header.SetPitch(MakeVector(pitch.front(), pitch.back()) / arguments.Number("magnification"));
  }
  m_Header = input.header;
  if (IsComplex(m_Header.type))
  {
    m_Field = input.ReadAll<ComplexImage>();
    Place(*m_Field, m_Header.HasPitch());
  }
  else
  {
    m_Real = input.ReadAll<RealImage>();
    Place(*m_Real, m_Header.HasPitch());
  }
}

float
ImagePane::ValueAt(std::size_t at) const
{
  if (m_Real)
  {
    const float value = m_Real->GetBufferPointer()[at];
    return std::isfinite(value) ? value : NAN;
  }
  const std::complex<float> value = m_Field->GetBufferPointer()[at];
  return ShowsArgument() ? std::arg(value) : std::abs(value);
}

void
ImagePane::Survey()
{
  constexpr std::size_t mostSamples = 1 << 20;
  const std::size_t     channels = m_Header.isColour && !ShowsColours() ? 3 : 1;
  const std::size_t     count = m_Header.Pixels() / channels;
  std::vector<float>    values;
  for (std::size_t i = 0; i < std::min(count, mostSamples); ++i)
  {
    // By the golden ratio, which no pattern shares.
    const auto at = count <= mostSamples
                      ? i
                      : static_cast<std::size_t>(std::fmod(0.6180339887498949 * static_cast<double>(i), 1) *
                                                 static_cast<double>(count));
    if (const float value = ValueAt(at + (channels > 1 ? m_Channel * count : 0)); std::isfinite(value))
    {
      values.push_back(value);
    }
  }
  values.resize(std::max<std::size_t>(values.size(), 1));
  const auto atRank = [&](std::size_t rank) -> double {
    std::nth_element(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(rank), values.end());
    return values[rank];
  };
  const std::size_t last = values.size() - 1;
  m_Span = { atRank(0), atRank(last) };
  m_IsCyclic = m_Style == "phase" &&
               (m_Field || (std::max(-m_Span[0], m_Span[1]) < 1.01 * Pi && m_Span[1] - m_Span[0] > 1.9 * Pi));
  if (m_IsCyclic)
  {
    m_Span = { -Pi, Pi };
  }
  else if (m_Header.IsEightBit())
  {
    m_Span = { 0, 255 }; // a picture is shown as it was made
  }
  else if (m_Span[0] == m_Span[1])
  {
    m_Span[1] += std::max(1.0, std::abs(m_Span[0]));
  }
  const Levels::Range clipped{ atRank(last / 1000), atRank(last - last / 1000) };
  m_Automatic = m_IsCyclic || m_Header.IsEightBit() || !IsFlat() || clipped[0] == clipped[1] ? m_Span : clipped;
}

void
ImagePane::FillSlice(const Levels::Range & range)
{
  const auto        size = m_Header.size;
  const std::size_t area = size[0] * size[1];
  m_Values->SetDimensions(static_cast<int>(size[0]), static_cast<int>(size[1]), 1);
  if (ShowsColours())
  {
    m_Values->AllocateScalars(VTK_UNSIGNED_CHAR, 3);
    auto * colours = static_cast<unsigned char *>(m_Values->GetScalarPointer());
    for (std::size_t i = 0; i < 3 * area; ++i)
    {
      const double part = (ValueAt(i % 3 * area + i / 3) - range[0]) / (range[1] - range[0]);
      colours[i] =
        static_cast<unsigned char>(std::lround(255 * std::pow(std::fmin(std::fmax(part, 0.0), 1.0), m_Levels.gamma)));
    }
    m_Texture->SetColorModeToDirectScalars();
  }
  else
  {
    m_Values->AllocateScalars(VTK_FLOAT, 1);
    auto *            values = static_cast<float *>(m_Values->GetScalarPointer());
    const std::size_t first = (m_Header.isColour ? m_Channel : m_Slice) * area;
    for (std::size_t i = 0; i < area; ++i)
    {
      values[i] = ValueAt(first + i);
    }
    m_Texture->SetColorModeToMapScalars();
  }
  // VTK averages a texture that is drawn smaller only if it also interpolates one that is drawn larger.
  const bool isLarge = std::max(size[0], size[1]) > 512;
  m_Texture->SetInterpolate(isLarge);
  m_Texture->SetMipmap(isLarge);
  m_Values->Modified();
}

void
ImagePane::BuildSurface(const Levels::Range & range)
{
  const int *  size = m_Values->GetDimensions();
  const int    stride = (std::max(size[0], size[1]) - 1) / MostVertices + 1;
  const int    columns = (size[0] - 1) / stride + 1;
  const auto * values = static_cast<const float *>(m_Values->GetScalarPointer());

  const vtkNew<vtkPoints>     points;
  const vtkNew<vtkFloatArray> scalars;
  const vtkNew<vtkCellArray>  quads;
  for (int y = 0; y < size[1]; y += stride)
  {
    for (int x = 0; x < size[0]; x += stride)
    {
      const float     value = values[static_cast<std::size_t>(y) * size[0] + x];
      const double    height = std::fmin(std::fmax((value - range[0]) / (range[1] - range[0]), 0.0), 1.0);
      const vtkIdType at = points->InsertNextPoint(((x + 0.5) / size[0] - 0.5) * Extent()[0],
                                                   (0.5 - (y + 0.5) / size[1]) * Extent()[1],
                                                   SurfaceHeight * (height - 0.25));
      scalars->InsertNextValue(value);
      // A masked pixel leaves a hole.
      if (x > 0 && y > 0 &&
          std::isfinite(value + scalars->GetValue(at - 1) + scalars->GetValue(at - columns) +
                        scalars->GetValue(at - columns - 1)))
      {
        quads->InsertNextCell({ at, at - columns, at - columns - 1, at - 1 });
      }
    }
  }
  const vtkNew<vtkPolyData> surface;
  surface->SetPoints(points);
  surface->SetPolys(quads);
  surface->GetPointData()->SetScalars(scalars);
  const vtkNew<vtkPolyDataNormals> normals;
  normals->SetInputData(surface);
  normals->SplittingOff();
  normals->ConsistencyOff();
  const vtkNew<vtkPolyDataMapper> mapper;
  mapper->SetInputConnection(normals->GetOutputPort());
  mapper->SetLookupTable(m_Table);
  mapper->UseLookupTableScalarRangeOn();
  m_Surface->SetMapper(mapper);
}

void
ImagePane::Update(vtkOpenGLRenderWindow &)
{
  if (m_Style != std::get<0>(m_Shown))
  {
    Survey();
  }
  const Levels::Range range = m_Levels.fixed.value_or(m_Automatic);
  m_Levels.Show(range, m_Span);
  const std::tuple wanted{ m_Style, m_Slice, m_Levels.gamma, range };
  if (std::exchange(m_Shown, wanted) == wanted)
  {
    return;
  }
  const ColourMap colours = m_IsCyclic ? ColourMap::Cyclic : ColourMap::Rising;
  FillTable(*m_Table, m_Style == "grey" ? ColourMap::Grey : colours, range[0], range[1], m_Levels.gamma);
  FillSlice(range);
  if (!IsFlat())
  {
    BuildSurface(range);
  }
  m_Picture->SetVisibility(IsFlat());
  m_Surface->SetVisibility(!IsFlat());
  m_Style == "grey" ? m_Legend.Hide() : m_Legend.Show(*m_Table, ShowsArgument() ? "rad" : m_Header.notes[ValueUnitKey]);
  m_Detail = m_Field ? Text(", ", ShowsArgument() ? "phase" : "amplitude") : "";
}

std::vector<Control>
ImagePane::Controls()
{
  std::vector<Control> controls;
  if (m_Slices > 1)
  {
    const auto text = [this] {
      const Placement & grid = m_Header.placement;
      const auto        inVolume = static_cast<double>(m_Slice % m_Header.SlicesPerVolume());
      const double      z = grid.origin[2] + grid.axes[2][2] * grid.spacing[2] * inVolume;
      const bool        hasDepth = m_Header.HasPitch() && grid.spacing[2] != 1;
      return Text(m_Slice, " of 0 to ", m_Slices - 1, hasDepth ? ", z = " + LengthText(z, 4) : "");
    };
    controls.push_back(IndexControl({ "slice", "Down", "Up", text }, m_Slice, m_Slices));
  }
  m_Levels.AddControls(controls);
  return controls;
}

std::string
ImagePane::Press(const std::string & key)
{
  if (key == "p")
  {
    m_Style = Styles[(std::find(Styles.begin(), Styles.end(), m_Style) - Styles.begin() + 1) % Styles.size()];
  }
  if (key == "p" || key == "t")
  {
    m_Levels.fixed.reset();
  }
  return {};
}

void
ImagePane::Describe(OpticsFindings & report, const std::string & prefix) const
{
  report.Set(prefix + "show", m_Style);
  report.Set(prefix + "slice", m_Slice);
  m_Levels.Describe(report, prefix);
}
} // namespace itk::optics::view
