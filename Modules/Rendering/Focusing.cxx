// SPDX-License-Identifier: Apache-2.0
#include "Rendering/Focusing.h"

#include "Options/SharedRows.h"
#include "Rendering/Overlay.h"

namespace itk::optics::view
{
Focusing::Focusing(HologramWorkflow & workflow, const cli::Arguments & arguments)
  : distance(arguments.NumberOr("distance", 0.0))
  , m_Workflow(workflow)
{
  if (arguments.Has("autofocus"))
  {
    range = { arguments.Numbers("autofocus")[0], arguments.Numbers("autofocus")[1] };
  }
}

void
Focusing::NoteDepthOfField()
{
  const double depth = m_Workflow.GetFindings().GetNumber("depth_of_field_mm");
  m_DepthOfField = std::isfinite(depth) ? depth : m_DepthOfField;
}

void
Focusing::ChooseRange()
{
  const bool isInLine = m_Workflow.GetFindings().GetNumber("in_line") == 1;
  range = { std::min(distance / 2, 2 * distance), std::max(distance / 2, 2 * distance) };
  if (distance == 0)
  {
    const bool limitsBand = m_Workflow.GetBandLimit();
    m_Workflow.SetObjectDistance(0);
    m_Workflow.SetMethod(HolographyEnums::Method::AngularSpectrum);
    m_Workflow.BandLimitOff();
    m_Workflow.UpdateOutputInformation();
    NoteDepthOfField();
    const double reach = m_Workflow.GetFindings().GetNumbers("valid_distances_mm")[1];
    range = { isInLine ? 0 : -reach, reach };
    m_Workflow.SetBandLimit(limitsBand);
  }
  if (const double source = 0.98 * m_Workflow.GetSourceDistance(); source > 0 && isInLine)
  {
    range[1] = std::min(range[1], std::max(source, distance));
  }
  else if (source > 0)
  {
    range[0] = std::max(range[0], std::min(-source, distance));
  }
}

std::string
Focusing::Find(const std::function<void()> & compute, std::size_t frame)
{
  m_Workflow.SetAutofocusRange(MakeVector(range[0], range[1]));
  const std::shared_ptr<void> unset(nullptr, [this](void *) { m_Workflow.UnsetAutofocusRange(); });
  compute();
  const OpticsFindings findings = m_Workflow.GetFindings();
  distance = findings.GetNumbers(findings.Has("frames/distance_mm") ? "frames/distance_mm" : "distance_mm")[frame];
  const std::string warning = cli::InWordsOfOptions(findings.GetText("focus_warning"), cli::HologramViewParameters());
  return warning.empty() ? "in focus at " + LengthText(distance, 5) : warning;
}

Control
Focusing::MakeControl()
{
  Control control{ "distance", "Down", "Up" };
  control.text = [this] { return LengthText(distance, 5); };
  control.position = [this] { return HasRange() ? (distance - range[0]) / (range[1] - range[0]) : 0.5; };
  control.moveTo = [this](double position) {
    distance = HasRange() ? range[0] + position * (range[1] - range[0]) : distance;
  };
  control.step = [this](int steps) {
    // Half a depth of field, within bounds that keep the slider moving.
    const double width = range[1] - range[0];
    NoteDepthOfField();
    distance += steps * std::clamp(m_DepthOfField / 2, width / 5000, width / 50);
    range = HasRange() ? std::array{ std::min(range[0], distance), std::max(range[1], distance) } : range;
  };
  return control;
}
} // namespace itk::optics::view
