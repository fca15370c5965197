// SPDX-License-Identifier: Apache-2.0
#include "Rendering/LiveReconstruction.h"

#include "Options/SharedRows.h"

#include "Commands/Failure.h"

#include <iomanip>

namespace itk::optics::view
{
namespace
{
std::vector<LiveStyle>
StylesFor(const cli::Arguments & arguments)
{
  const std::vector<LiveStyle> all{
    { "raw", "frame", Quantity::Unchanged, "counts", ColourMap::Grey },
    { "grey", "amplitude", Quantity::Amplitude, "", ColourMap::Grey },
    { "phase", "phase", Quantity::WrappedPhase, "rad", ColourMap::Cyclic },
    { "unwrapped", "unwrapped phase", Quantity::UnwrappedPhase, "rad", ColourMap::Rising },
    { "opd", "optical path", Quantity::OpticalPath, "nm", ColourMap::Rising }
  };
  const int ofLight = arguments.Has("wavelength") ? 1 : 0;
  return { all.begin(), all.begin() + (cli::IsOffAxis(arguments) ? 4 + ofLight : 1 + 2 * ofLight) };
}

/** By default the last, but for an in-line frame's phase. */
std::size_t
ChooseStyle(const cli::Arguments & arguments, const std::vector<LiveStyle> & styles)
{
  const std::string usual = styles.back().name == "phase" ? "grey" : styles.back().name;
  const std::string name = arguments.Has("show") ? arguments.Word("show") : usual;
  const auto        style =
    std::find_if(styles.begin(), styles.end(), [&](const LiveStyle & one) { return one.name == name; });
  if (style == styles.end())
  {
    throw UsageError("--show " + name +
                     " cannot be had here: frames are shown raw; with --wavelength or --offaxis as grey or phase; with "
                     "--offaxis unwrapped; and with both as opd");
  }
  return style - styles.begin();
}
} // namespace

LiveReconstruction::LiveReconstruction(cli::Invocation & invocation)
  : workflow(static_cast<HologramWorkflow &>(invocation.Configure()))
  , focusing(workflow, invocation.arguments)
  , m_Invocation(invocation)
  , m_Styles(StylesFor(invocation.arguments))
  , m_Wanted(ChooseStyle(invocation.arguments, m_Styles))
  , m_AwaitsFocus(invocation.arguments.Has("autofocus"))
  , m_HasReference(invocation.arguments.Has("background"))
{
  workflow.SetLengthUnit(OpticsUnits::nm);
}

const DeviceReal &
LiveReconstruction::Push(const DataObject * frame, Quantity quantity)
{
  const bool staysInPlane = focusing.distance == 0 && cli::IsOffAxis(m_Invocation.arguments);
  staysInPlane ? workflow.UnsetObjectDistance() : workflow.SetObjectDistance(focusing.distance);
  workflow.SetQuantity(quantity);
  return *static_cast<const DeviceReal *>(workflow.PushOnDevice(frame));
}

std::string
LiveReconstruction::Refocus(const OpticsLiveFrame & frame)
{
  return focusing.HasRange() ? focusing.Find([&] { Push(frame.image, Quantity::Amplitude); })
                             : "focusing needs a reconstruction, with --wavelength and --pitch";
}

void
LiveReconstruction::SetReference(const DataObject * frame)
try
{
  workflow.SetBackground(frame);
  m_HasReference = frame != nullptr;
  if (frame && cli::IsOffAxis(m_Invocation.arguments))
  {
    Push(frame, Quantity::Amplitude);
  }
}
catch (const ExceptionObject &)
{
  workflow.SetBackground(nullptr);
  m_HasReference = false;
  throw Error("this frame cannot be a reference, so there is none: " + cli::Failure::Current().cause);
}

const DeviceReal &
LiveReconstruction::Reconstruct(const OpticsLiveFrame & frame, bool hasPitch)
{
  if (m_AwaitsFocus)
  {
    focusing.Find([&] { Push(frame.image, Quantity::Amplitude); });
    m_Invocation.findings.Add(workflow.GetFindings());
    m_AwaitsFocus = false;
  }
  if (!focusing.HasRange() && workflow.HasWavelength() && hasPitch)
  {
    Push(frame.image, Quantity::Amplitude);
    focusing.ChooseRange();
  }
  const DeviceReal & values = Push(frame.image, m_Styles[m_Wanted].quantity);
  m_Findings = workflow.GetFindings();
  return values;
}

const DeviceReal &
LiveReconstruction::Compute(const OpticsLiveFrame & frame, bool hasPitch)
{
  m_Problem.clear();
  if (!IsRaw())
  {
    try
    {
      return Reconstruct(frame, hasPitch);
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
  m_AsItIs->SetQuantity(IsComplex(PixelsOf(*frame.image).plane.type) ? Quantity::Amplitude : Quantity::Unchanged);
  return *static_cast<const DeviceReal *>(m_AsItIs->PushOnDevice(frame.image));
}

const DeviceReal &
LiveReconstruction::Of(const OpticsLiveFrame & frame, bool hasPitch)
{
  if (!m_Values)
  {
    m_AsItIs->SetInput(frame.image);
    m_AsItIs->UpdateOutputInformation(); // for its threads
  }
  const auto state = [&] {
    return Text(std::setprecision(17), frame.number, ' ', m_Wanted, ' ', focusing.distance, ' ', workflow.GetMTime());
  };
  if (!m_Values || m_Computed != state())
  {
    m_Values = &Compute(frame, hasPitch);
    m_Computed = state();
  }
  return *m_Values;
}

std::string
LiveReconstruction::Trouble() const
{
  static const cli::Parameters options = cli::HologramTable().parameters;
  const auto &                 warnings = m_Findings.GetWarnings();
  const std::string &          trouble = IsRaw() || warnings.empty() ? m_Problem : warnings.front();
  return trouble.empty() ? "" : cli::InWordsOfOptions(trouble, options);
}

std::array<double, 3>
LiveReconstruction::Sideband(const SeriesHeader & frames) const
{
  std::vector<double> bin = m_Findings.GetNumbers("sideband");
  bin.resize(2);
  return { bin[0] / static_cast<double>(frames.size[0]),
           bin[1] / static_cast<double>(frames.size[1]),
           std::fmax(m_Findings.GetNumber("sideband_radius"), 0) };
}

void
LiveReconstruction::Describe(OpticsFindings & report) const
{
  report.Add(m_Findings);
  report.Warn(m_Problem.empty() ? "" : "the last frame is shown as it came: " + m_Problem);
  report.Set("show", Style().name);
  report.Set("distance_mm", focusing.distance);
  report.Set("has_reference", HasReference());
}
} // namespace itk::optics::view
