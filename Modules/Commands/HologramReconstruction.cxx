// SPDX-License-Identifier: Apache-2.0
#include "Commands/HologramReconstruction.h"

#include "Commands/Quantities.h"
#include "itkAllInFocusImageFilter.h"
#include "itkFocusStackImageFilter.h"
#include "itkFresnelPropagationImageFilter.h"
#include "itkHologramViewImageFilter.h"
#include "itkScaledFresnelImageFilter.h"
#include "itkTwinImageRemovalImageFilter.h"

namespace itk::optics::cli
{
namespace
{
using Kind = Parameter::Kind;

bool
ChoosesGrid(const Arguments & arguments)
{
  return arguments.Has("output-pitch") || arguments.Has("output-size") || arguments.Has("output-centre");
}

/** TImage is real or complex. Filters are kept from one hologram to the next, with their plans and memory. */
template <typename TImage>
class ReconstructionOf final : public HologramReconstruction
{
public:
  ReconstructionOf(Invocation & invocation, const HologramOptics & optics, HologramOutput & output, std::size_t count)
    : m_Invocation(invocation)
    , m_Arguments(invocation.GetArguments())
    , m_Optics(optics)
    , m_Output(output)
    , m_Count(count)
  {}

  void
  Process(const io::LoadedImage & hologram, double distance) override
  {
    const auto & image = dynamic_cast<const TImage &>(hologram.Grid());
    if (m_Arguments.Has("stack"))
    {
      m_Arguments.Has("all-in-focus") ? Merge(image) : Stack(image);
    }
    else if (m_Arguments.Has("twin-removal"))
    {
      RemoveTwin(*hologram.real, distance);
    }
    else if (NeedsGrid())
    {
      Scale(image, distance);
    }
    else if (HologramOutput::IsView(m_Arguments))
    {
      const auto view = m_Invocation.Filter<HologramViewImageFilter<TImage>>();
      m_Output.WriteView(*view, [&] { Propagate(*view, image, distance); });
      m_IsWritten = true;
    }
    else
    {
      Kept(m_Plain).SetIncludeConstantPhase(m_Arguments.Has("constant-phase"));
      Propagate(*m_Plain, image, distance);
      m_Output.Add(*m_Plain->GetOutput());
    }
    ++m_Done;
  }

  void
  Finish() override
  {
    m_Plain = nullptr; // makes room for the quantity
    if (!m_IsWritten)
    {
      m_Output.Finish();
    }
    if (m_Depths)
    {
      WriteReal(m_Invocation,
                "depth-map",
                *m_Depths,
                m_Count > 1 ? 3 : 2,
                NAN,
                NAN,
                m_Count > 1 ? m_Output.Layout() : io::FileLayout{});
    }
  }

private:
  template <typename TFilter>
  TFilter &
  Kept(SmartPointer<TFilter> & filter, const std::string & role = {})
  {
    filter = filter ? filter : m_Invocation.Filter<TFilter>(role);
    return *filter;
  }

  /** A series that is focused frame by frame keeps the first frame's pitch. */
  bool
  NeedsGrid() const
  {
    const bool pitchVaries = m_Optics.method == HologramOptics::Method::Direct || m_Arguments.Has("source-distance");
    return ChoosesGrid(m_Arguments) || (m_Count > 1 && m_Arguments.Has("autofocus") && pitchVaries);
  }

  template <typename TFilter, typename TInput>
  void
  Connect(TFilter & filter, const TInput & hologram, double distance) const
  {
    m_Optics.Configure(filter);
    filter.SetInput(&hologram);
    filter.SetDistance(m_Optics.Signed(distance));
  }

  template <typename TFilter>
  void
  ChooseGrid(TFilter & filter) const
  {
    const auto pair = [&](const char * name) {
      return m_Arguments.Has(name) ? MakeVector(m_Arguments.Numbers(name).front(), m_Arguments.Numbers(name).back())
                                   : MakeVector(0.0, 0.0);
    };
    filter.SetOutputPitch(m_Done == 0 ? pair("output-pitch") : m_FirstPitch);
    filter.SetOutputSize(MakeSize(std::lround(pair("output-size")[0]), std::lround(pair("output-size")[1])));
    filter.SetOutputCentre(pair("output-centre"));
  }

  void
  ReportGrid(const ImageBase<3> & output)
  {
    const auto size = output.GetLargestPossibleRegion().GetSize();
    m_FirstPitch = MakeVector(output.GetSpacing()[0], output.GetSpacing()[1]);
    m_Invocation.GetReport().Set("output_pitch_mm", std::vector{ m_FirstPitch[0], m_FirstPitch[1] });
    m_Invocation.GetReport().Set("output_size", std::vector<std::size_t>{ size[0], size[1] });
  }

  template <typename TFilter>
  void
  ReportSampling(const TFilter & filter)
  {
    if (!filter.GetSamplingWarning().empty())
    {
      m_Invocation.Warn(filter.GetSamplingWarning());
    }
    if (m_Done == 0)
    {
      Report & report = m_Invocation.GetReport();
      report.Set("valid_distances_mm",
                 std::vector{ filter.GetMinimumValidDistance(), filter.GetMaximumValidDistance() });
      if (m_Arguments.Has("source-distance"))
      {
        report.Set("source_magnification", filter.GetMagnification());
      }
      ReportGrid(*filter.GetOutput());
    }
  }

  template <typename TFilter>
  void
  Propagate(TFilter & filter, const TImage & hologram, double distance)
  {
    Connect(filter, hologram, distance);
    filter.SetMemoryLimit(m_Arguments.NumberOr<SizeValueType>("memory-limit", 0));
    m_Invocation.Update(filter);
    ReportSampling(filter);
    m_Invocation.GetReport().Set("low_memory_mode", filter.GetLowMemoryModeUsed());
  }

  void
  Scale(const TImage & hologram, double distance)
  {
    Connect(Kept(m_Scaled), hologram, distance);
    ChooseGrid(*m_Scaled);
    m_Scaled->SetIncludeConstantPhase(m_Arguments.Has("constant-phase"));
    m_Invocation.Update(*m_Scaled);
    ReportSampling(*m_Scaled);
    m_Output.Add(*m_Scaled->GetOutput());
  }

  template <typename TFilter>
  void
  ConnectSeries(TFilter & filter, const TImage & hologram) const
  {
    const StackDistances distances(m_Arguments);
    Connect(filter, hologram, distances.first);
    ChooseGrid(filter);
    filter.SetDistanceStep(m_Optics.Signed(distances.step));
    filter.SetNumberOfSlices(distances.count);
  }

  /** A slice at a time, so that the device never holds the stack. */
  void
  Stack(const TImage & hologram)
  {
    ConnectSeries(Kept(m_Stack), hologram);
    io::ComplexImage & stack = *m_Stack->GetOutput();
    Invocation::Check(*m_Stack);
    ReportSampling(*m_Stack);
    auto       region = stack.GetLargestPossibleRegion();
    const auto slice = io::ComplexImage::New();
    region.SetSize(2, 1);
    slice->SetRegions(region);
    slice->SetSpacing(stack.GetSpacing());
    slice->SetDirection(hologram.GetDirection());
    // In the hologram's plane; the output adds the user's distances.
    slice->SetOrigin(stack.GetOrigin() - hologram.GetDirection() * MakeVector(0.0, 0.0, m_Stack->GetDistance()));
    m_Invocation.ForEachFrame(m_Stack->GetNumberOfSlices(), [&](std::size_t index) {
      region.SetIndex(2, static_cast<IndexValueType>(index));
      stack.SetRequestedRegion(region);
      m_Invocation.Update(*m_Stack);
      slice->SetPixelContainer(stack.GetPixelContainer());
      slice->Modified();
      m_Output.Add(*slice);
    });
  }

  void
  Merge(const TImage & hologram)
  {
    ConnectSeries(Kept(m_Merger), hologram);
    m_Merger->SetObjectType(m_Optics.GetObjectType());
    m_Merger->SetWindowRadius(m_Arguments.NumberOr("focus-window", m_Merger->GetWindowRadius()));
    m_Invocation.Update(*m_Merger);
    ReportSampling(*m_Merger);
    m_Output.Add(*m_Merger->GetOutput());
    if (!m_Arguments.Has("depth-map"))
    {
      return;
    }
    const io::RealImage & depth = *m_Merger->GetDepthMap();
    auto                  size = depth.GetBufferedRegion().GetSize();
    if (!m_Depths)
    {
      m_Depths = io::RealImage::New();
      m_Depths->CopyInformation(&depth);
      m_Depths->SetRegions(MakeSize(size[0], size[1], m_Count));
      m_Depths->Allocate();
    }
    std::transform(depth.GetBufferPointer(),
                   depth.GetBufferPointer() + size[0] * size[1],
                   PlaceOf(*m_Depths, depth, m_Done),
                   [&](float distance) { return static_cast<float>(m_Optics.Signed(distance)); });
  }

  void
  RemoveTwin(const io::RealImage & hologram, double distance)
  {
    using Constraint = HolographyEnums::Constraint;
    const std::map<std::string, Constraint> constraints{ { "absorbing", Constraint::Absorbing },
                                                         { "phase", Constraint::NonNegativePhase },
                                                         { "support", Constraint::Support } };
    if (!m_Twin && m_Arguments.Has("support"))
    {
      const std::string & path = m_Arguments.Word("support");
      const auto          selects = [](float value) -> unsigned char { return std::abs(value) > 0 ? 1 : 0; };
      const auto          read = [&] { return MapPixels(*RequireReal(m_Invocation.Read(path), path), selects); };
      Kept(m_Twin).SetSupportImage(m_Invocation.Once("support", "", read).GetPointer());
    }
    Connect(Kept(m_Twin), hologram, distance);
    m_Twin->SetConstraint(constraints.at(m_Arguments.Word("twin-removal")));
    m_Twin->SetNumberOfIterations(m_Arguments.NumberOr("twin-iterations", m_Twin->GetNumberOfIterations()));
    m_Invocation.Update(*m_Twin);
    ReportSampling(*m_Twin);
    if (!NeedsGrid())
    {
      m_Output.Add(*m_Twin->GetOutput());
      return;
    }
    Kept(m_Resampler, "resampler").SetInput(m_Twin->GetOutput());
    m_Resampler->SetWavelength(m_Twin->GetWavelength());
    m_Resampler->SetDistance(0);
    ChooseGrid(*m_Resampler);
    m_Invocation.Update(*m_Resampler);
    ReportGrid(*m_Resampler->GetOutput());
    m_Output.Add(*m_Resampler->GetOutput());
  }

  Invocation &           m_Invocation;
  const Arguments &      m_Arguments;
  const HologramOptics & m_Optics;
  HologramOutput &       m_Output;
  std::size_t            m_Count;
  std::size_t            m_Done{};
  bool                   m_IsWritten{};
  Vector<double, 2>      m_FirstPitch{};
  io::RealImage::Pointer m_Depths;

  typename FresnelPropagationImageFilter<TImage>::Pointer m_Plain;
  typename ScaledFresnelImageFilter<TImage>::Pointer      m_Scaled;
  typename FocusStackImageFilter<TImage>::Pointer         m_Stack;
  typename AllInFocusImageFilter<TImage>::Pointer         m_Merger;
  TwinImageRemovalImageFilter<io::RealImage>::Pointer     m_Twin;
  ScaledFresnelImageFilter<io::ComplexImage>::Pointer     m_Resampler;
};
} // namespace

Parameters
HologramReconstructionParameters()
{
  return {
    Parameter("output-pitch", Kind::Length, "Reconstructs at this pitch, or its x and y.")
      .In("um")
      .Within(1e-6, 1e6)
      .Values(1, 2, "um[,um]"),
    Parameter("output-size", Kind::Integer, "Reconstructs this many pixels.").Within(1, 1 << 20).Values(1, 2, "W[,H]"),
    Parameter("output-centre", Kind::Length, "Centres the output this far from the optical axis.")
      .In("mm")
      .Within(-1e6, 1e6)
      .Values(2, 2, "mm,mm"),
    Parameter("stack", Kind::Length, "Reconstructs a volume at these distances, in place of --distance.")
      .In("mm")
      .Within(-1e6, 1e6)
      .Values(2, 100000, "FIRST:STEP:LAST")
      .OrRange(),
    Parameter("all-in-focus", Kind::Switch, "Writes each pixel of the stack's sharpest slice there, not the stack."),
    Parameter("depth-map", Kind::OutputFile, "Also writes the distance of that slice, in mm."),
    Parameter("focus-window", Kind::Number, "The radius in pixels over which it judges sharpness. Default: 8.")
      .Within(0, 1000),
    Parameter("twin-removal",
              Kind::Choice,
              "Removes an in-line hologram's twin image, given that the object absorbs, has no negative phase, or lies "
              "within --support.")
      .OneOf({ "absorbing", "phase", "support" }),
    Parameter("support", Kind::InputFile, "Not zero where the object may be."),
    Parameter("twin-iterations", Kind::Integer, "Default: 100.").Within(1, 1e6),
    Parameter("constant-phase", Kind::Switch, "Includes the factor exp(ikd)."),
    Parameter("memory-limit",
              Kind::Bytes,
              "The most GPU memory that a plain propagation takes, such as 500MB or 2GB; a bare number is in MB.")
      .In("MB")
      .Within(0.01, 1e9),
  };
}

StackDistances::StackDistances(const Arguments & arguments)
{
  const std::vector<double> & distances = arguments.Numbers("stack");
  count = static_cast<unsigned int>(distances.size());
  first = std::min(distances.front(), distances.back());
  step = std::abs(distances.back() - distances.front()) / (count - 1);
  if (arguments.Word("stack").find(':') == std::string::npos || count < 2)
  {
    throw UsageError("--stack takes FIRST:STEP:LAST, with two slices or more, not '" + arguments.Word("stack") + "'");
  }
}

void
HologramReconstruction::CheckOptions(const Arguments & arguments)
{
  const std::vector<std::pair<const char *, const char *>> needs{
    { "all-in-focus", "stack" },   { "depth-map", "all-in-focus" },       { "focus-window", "all-in-focus" },
    { "support", "twin-removal" }, { "twin-iterations", "twin-removal" }, { "roi", "autofocus" }
  };
  for (const auto & [option, needed] : needs)
  {
    if (arguments.Has(option) && !arguments.Has(needed))
    {
      throw UsageError(Text("--", option, " applies only with --", needed));
    }
  }
  for (const char * other : { "distance", "autofocus", "twin-removal", "constant-phase" })
  {
    if (arguments.Has("stack") && arguments.Has(other))
    {
      throw UsageError(Text("--stack and --", other, " do not go together"));
    }
  }
  if (arguments.Has("twin-removal") && arguments.Has("constant-phase"))
  {
    throw UsageError("--twin-removal gives a transmittance, which has no --constant-phase");
  }
  if (arguments.Has("roi") && ChoosesGrid(arguments))
  {
    throw UsageError("--roi counts the method's own pixels, so it does not go with --output-pitch, --output-size or "
                     "--output-centre; find the focus first");
  }
}

std::unique_ptr<HologramReconstruction>
HologramReconstruction::Create(Invocation &            invocation,
                               const HologramOptics &  optics,
                               HologramOutput &        output,
                               const io::LoadedImage & first,
                               std::size_t             count)
{
  if (const Arguments & arguments = invocation.GetArguments();
      count > 1 && arguments.Has("depth-map") && io::ImageWriter::IsPicture(arguments.Word("depth-map")))
  {
    throw UsageError(Text(arguments.Word("depth-map"), " cannot hold the depth maps of ", count, " frames"));
  }
  if (first.real)
  {
    return std::make_unique<ReconstructionOf<io::RealImage>>(invocation, optics, output, count);
  }
  if (invocation.GetArguments().Has("twin-removal"))
  {
    throw UsageError(
      "--twin-removal is for in-line frames; a complex, off-axis or phase-shifted hologram has no twin image");
  }
  return std::make_unique<ReconstructionOf<io::ComplexImage>>(invocation, optics, output, count);
}
} // namespace itk::optics::cli
