// SPDX-License-Identifier: Apache-2.0
#include "Commands/HologramOutput.h"

#include "Commands/Quantities.h"
#include "Core/detail/HostDevice.h"
#include "itkHologramDisplayImageFilter.h"

#include <set>

namespace itk::optics::cli
{
namespace
{
using Kind = Parameter::Kind;

bool
IsUnwrapped(const std::string & quantity)
{
  return quantity == "unwrapped" || quantity == "opd" || quantity == "thickness";
}

bool
IsMagnitude(const std::string & quantity)
{
  return quantity == "amplitude" || quantity == "intensity";
}
} // namespace

Parameter
FlattenParameter()
{
  return Parameter("flatten",
                   Kind::Choice,
                   "What to take off the background's phase. Default: for --offaxis without --background, a frame's "
                   "curvature or a field's tilt.")
    .OneOf({ "none", "offset", "tilt", "curvature" });
}

Parameters
HologramOutputParameters()
{
  Parameters parameters{
    Parameter("output", Kind::Choice, "What to write. phase is wrapped; it and unwrapped are in radians.")
      .OneOf({ "amplitude", "intensity", "phase", "field", "unwrapped", "opd", "thickness" })
      .Default("amplitude"),
    FlattenParameter(),
  };
  const std::set<std::string> ofChain{
    "mask", "quality-weights", "iterations", "residues", "fit-background", "background-mask", "sample-index", "unit",
    "fill"
  };
  for (Parameter & parameter : PhaseChainParameters())
  {
    parameter.help += parameter.name == "fit-background" ? " Default: 0, or 1 with a --background." : "";
    if (ofChain.count(parameter.name) > 0)
    {
      parameters.push_back(parameter);
    }
  }
  return parameters;
}

std::optional<unsigned int>
FlatteningOrder(const Arguments & arguments, bool isOffAxisFrame, bool isDirect)
{
  const bool isUsual =
    isOffAxisFrame && !isDirect && !arguments.Has("background") && arguments.Word("object") != "speckle";
  // A field's carrier is its strongest wave, which an object pulls a little.
  const bool        isTilted = !isOffAxisFrame && !isDirect && arguments.Has("offaxis") && !arguments.Has("sideband") &&
                               !arguments.Has("background");
  const std::string otherwise = isTilted ? "tilt" : "none";
  const std::string usual = isUsual ? "curvature" : otherwise;
  const std::map<std::string, std::optional<unsigned int>> orders{
    { "none", std::nullopt }, { "offset", 0 }, { "tilt", 1 }, { "curvature", 2 }
  };
  return orders.at(arguments.Has("flatten") ? arguments.Word("flatten") : usual);
}

void
HologramOutput::CheckOptions(const Arguments & arguments)
{
  if (arguments.Word("output") == "field")
  {
    RequireComplexFormat(arguments, "OUT");
  }
  if ((arguments.Has("gamma") || arguments.Has("thresholds")) && !IsView(arguments))
  {
    throw UsageError("--gamma and --thresholds apply only to a .png of the amplitude or the intensity");
  }
  CheckPhaseChainOptions(arguments, IsUnwrapped(arguments.Word("output")));
}

bool
HologramOutput::IsView(const Arguments & arguments)
{
  return io::ImageWriter::IsPicture(arguments.Word("OUT")) && IsMagnitude(arguments.Word("output"));
}

HologramOutput::HologramOutput(Invocation & invocation, Shape shape, std::optional<unsigned int> flatteningOrder)
  : m_Invocation(invocation)
  , m_Shape(std::move(shape))
{
  const Arguments & arguments = invocation.GetArguments();
  if (m_Shape.slices > 1 && io::ImageWriter::IsPicture(arguments.Word("OUT")))
  {
    throw UsageError(Text(arguments.Word("OUT"),
                          " cannot hold the ",
                          m_Shape.slices,
                          " slices of the result: use .tif, .nrrd, .mha or .nii"));
  }
  if (flatteningOrder && !IsMagnitude(arguments.Word("output")))
  {
    m_Flattener = invocation.Filter<WavefrontFlatteningImageFilter<io::ComplexImage>>();
    m_Flattener->SetOrder(*flatteningOrder);
  }
}

void
HologramOutput::Start(const io::ComplexImage & first)
{
  const std::string & quantity = m_Invocation.GetArguments().Word("output");
  auto                size = first.GetBufferedRegion().GetSize();
  size[2] = m_Shape.slices;
  const double bytes = static_cast<double>(ImageRegion<3>(size).GetNumberOfPixels()) * (quantity == "field" ? 8 : 4);
  if (!HostMemoryHolds(bytes))
  {
    throw Error(Text("memory cannot hold a result of ", DescribeSize({ size.begin(), size.end() }), " pixels"));
  }
  if (quantity == "field")
  {
    m_Result.complex = io::ComplexImage::New();
  }
  else
  {
    m_Result.real = io::RealImage::New();
  }
  m_Result.dimension = m_Shape.dimension;
  m_Result.layout = m_Shape.layout;
  ImageBase<3> & grid = m_Result.Grid();
  grid.CopyInformation(&first);
  grid.SetRegions(size);
  if (!std::isnan(m_Shape.firstDepth))
  {
    auto spacing = grid.GetSpacing();
    auto origin = grid.GetOrigin();
    for (unsigned int row = 0; row < 3; ++row)
    {
      origin[row] += grid.GetDirection()(row, 2) * m_Shape.firstDepth;
    }
    spacing[2] = m_Shape.depthStep;
    grid.SetSpacing(spacing);
    grid.SetOrigin(origin);
  }
  if (IsUnwrapped(quantity))
  {
    m_Masks.emplace(m_Invocation, m_Result, "the reconstruction");
    m_Chain.emplace(m_Invocation, m_Result, *m_Masks, PhaseChainRole::Reconstruction);
  }
  else
  {
    m_Result.real ? io::AllocatePixels(*m_Result.real) : io::AllocatePixels(*m_Result.complex);
  }
}

void
HologramOutput::Add(io::ComplexImage & field)
{
  const std::string & quantity = m_Invocation.GetArguments().Word("output");
  io::ComplexImage *  plane = &field;
  if (m_Flattener)
  {
    m_Flattener->SetInput(plane);
    m_Flattener->Modified();
    m_Invocation.Update(*m_Flattener);
    plane = m_Flattener->GetOutput();
    // By default a field is levelled only to improve on its carrier.
    if (!m_Flattener->GetBackgroundFound() &&
        (m_Flattener->GetOrder() == 2 || m_Invocation.GetArguments().Has("flatten")))
    {
      m_Invocation.Warn("no smooth background was found in the phase, so it is not flattened; --fit-background 2 works "
                        "on the unwrapped phase, and needs less");
    }
  }
  if (m_Shape.slices == 1 && !IsUnwrapped(quantity))
  {
    m_Result.complex = plane;
    return;
  }
  if (m_Added == 0)
  {
    Start(*plane);
  }
  const auto *        pixels = plane->GetBufferPointer();
  const SizeValueType count = plane->GetBufferedRegion().GetNumberOfPixels();
  if (m_Chain)
  {
    m_Chain->Process(*plane, m_Added);
  }
  else if (m_Result.complex)
  {
    std::copy_n(pixels, count, PlaceOf(*m_Result.complex, *plane, m_Added));
  }
  else
  {
    TakeQuantity(quantity, pixels, count, PlaceOf(*m_Result.real, *plane, m_Added));
  }
  ++m_Added;
}

void
HologramOutput::Finish()
{
  const Arguments & arguments = m_Invocation.GetArguments();
  if (m_Chain)
  {
    m_Chain->Finish();
  }
  else if (IsView(arguments))
  {
    const auto display = m_Invocation.Filter<HologramDisplayImageFilter<io::ComplexImage>>();
    display->SetInput(m_Result.complex);
    WriteView(*display, [&] { m_Invocation.Update(*display); });
  }
  else if (m_Shape.slices == 1)
  {
    WriteQuantity(m_Invocation, "OUT", *m_Result.complex, m_Shape.dimension, arguments.Word("output"));
  }
  else if (m_Result.complex)
  {
    m_Invocation.Write("OUT", *m_Result.complex, m_Shape.dimension, m_Shape.layout);
  }
  else
  {
    m_Invocation.Write("OUT", *m_Result.real, m_Shape.dimension, m_Shape.layout);
  }
}
} // namespace itk::optics::cli
