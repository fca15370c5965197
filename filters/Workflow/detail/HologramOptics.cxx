// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/HologramOptics.h"

#include "Holography/detail/FocusScale.h"
#include "itkHologramAutofocusImageFilter.h"

namespace itk::optics
{
namespace
{
/** A scene is macroscopic from this distance on, in millimetres. */
constexpr double MacroscopicDistance = 100;

/** Whether a scan is clearly lower on both sides of a distance than somewhere before it, and somewhere after it. */
bool
IsInDip(const std::vector<double> & distances, const std::vector<double> & scores, double distance)
{
  constexpr double clearly = 0.9;
  const auto       after =
    scores.begin() + (std::lower_bound(distances.begin(), distances.end(), distance) - distances.begin());
  if (after == scores.begin() || after == scores.end())
  {
    return false;
  }
  return std::max(after[-1], after[0]) <
         clearly * std::min(*std::max_element(scores.begin(), after), *std::max_element(after, scores.end()));
}
} // namespace

bool
HologramOptics::IsMicroscopy(std::optional<Object> object) const
{
  return m_Settings.GetMagnification() > 1 || m_Settings.GetSourceDistance() > 0 || m_Settings.HasTwinRemoval() ||
         (object != Object::Speckle && (m_Holograms.IsOffAxis() || object));
}

PropagationSettings
HologramOptics::SettingsAt(Method method, double distance) const
{
  const SeriesHeader & grid = m_Holograms.Header();
  PropagationSettings  settings;
  settings.method = method;
  settings.light = { m_Settings.GetWavelength(), m_Settings.GetRefractiveIndex(), distance };
  for (int axis = 0; axis < 2; ++axis)
  {
    settings.axes[axis] = { static_cast<int>(grid.size[axis]), grid.placement.spacing[axis] };
  }
  return settings;
}

double
HologramOptics::DepthOfField(double distance) const
{
  PropagationSettings settings = SettingsAt(m_Method, Signed(distance));
  settings.bandwidth = m_Holograms.Bandwidth();
  settings.sourceDistance = m_Settings.GetSourceDistance();
  const FocusScale scale(settings, 1);
  return std::abs(scale.Distance(scale.Depths(Signed(distance)) + 0.01) - Signed(distance)) * 100;
}

void
HologramOptics::Prepare(double least, double most)
{
  if (m_Engine.Continues())
  {
    return;
  }
  m_Object = m_Settings.HasObjectType() ? std::optional(m_Settings.GetObjectType()) : std::nullopt;

  // The direct method is for a macroscopic scene within its valid range. A range is judged by its geometric middle.
  const double farthest = std::max(std::abs(least), std::abs(most));
  const double nearest = least * most > 0 ? std::min(std::abs(least), std::abs(most)) : 0;
  const auto   isDirect = [&](std::optional<Object> object) {
    const bool   isSpeckled = object == Object::Speckle;
    const double typical =
      isSpeckled || nearest == farthest ? farthest : std::sqrt(farthest * std::max(nearest, farthest / 100));
    return !IsMicroscopy(object) && (isSpeckled || typical >= MacroscopicDistance) &&
           SettingsAt(Method::Direct, typical).SamplingWarning().empty();
  };
  m_Method = isDirect(m_Object) ? Method::Direct : Method::AngularSpectrum;
  m_Method = m_Settings.HasMethod() ? m_Settings.GetMethod() : m_Method;
  if (m_Settings.GetAllInFocus() || (!m_Settings.HasMethod() && isDirect(m_Object) != isDirect({})))
  {
    m_Engine.findings.Set("object", Text(GetObjectType()));
  }
  m_MayChangeMethod = m_Holograms.IsInLine() && !m_Settings.HasMethod() && !m_Object && !IsMicroscopy({}) &&
                      m_Settings.GetRegionOfInterest().GetNumberOfPixels() == 0 && least < MacroscopicDistance &&
                      most > MacroscopicDistance;
}

auto
HologramOptics::Search(const Hologram & hologram, Object object) -> Focus
{
  return hologram.Visit([&](const auto & image) -> Focus {
    auto & filter =
      m_Engine.Stage<HologramAutofocusImageFilter<Image<typename std::decay_t<decltype(image)>::PixelType, 3>>>();
    const auto range = m_Settings.GetAutofocusRange();
    Connect(filter, image);
    filter.SetMinimumDistance(std::min(Signed(range[0]), Signed(range[1])));
    filter.SetMaximumDistance(std::max(Signed(range[0]), Signed(range[1])));
    filter.SetObjectType(object);
    filter.SetRegionOfInterest(m_Settings.GetRegionOfInterest());
    m_Engine.Run(filter);

    std::vector<double> distances = filter.GetScannedDistances();
    std::vector<double> scores = filter.GetScannedScores();
    std::transform(
      distances.begin(), distances.end(), distances.begin(), [&](double distance) { return Signed(distance); });
    m_Engine.findings.Set("object", Text(object));
    m_Engine.findings.Set("focus_scan/distances_mm", distances);
    m_Engine.findings.Set("focus_scan/scores", scores);
    std::sort(scores.begin(), scores.end());
    const double reach = std::abs(filter.GetDistance());
    const bool   isSampled = reach >= filter.GetMinimumValidDistance() && reach <= filter.GetMaximumValidDistance();
    return {
      Signed(filter.GetDistance()), filter.GetFocusWarning(), isSampled, scores.back() / scores[scores.size() / 4]
    };
  });
}

auto
HologramOptics::FindFocusAndMethod(const Hologram & hologram) -> Focus
{
  const auto suits = [&](const Focus & focus) {
    return focus.warning.empty() && (std::abs(focus.distance) >= MacroscopicDistance) == (m_Method == Method::Direct);
  };
  Focus focus = Search(hologram, GetObjectType());
  if (suits(focus) && focus.isSampled)
  {
    return focus;
  }
  const Method first = std::exchange(m_Method, m_Method == Method::Direct ? Method::AngularSpectrum : Method::Direct);
  if (focus = Search(hologram, GetObjectType()); suits(focus))
  {
    return focus;
  }
  m_Method = first;
  return Search(hologram, GetObjectType()); // for the findings
}

auto
HologramOptics::FindFocusAndObject(const Hologram & hologram) -> Focus
{
  // A field tells what it is of: only a transparent object nearly vanishes from the amplitude in one plane.
  constexpr double vanishing = 0.55;
  m_Object = Object::Phase;
  Focus ofPhase = Search(hologram, Object::Phase);
  if (ofPhase.warning.empty() && ofPhase.contrast < vanishing)
  {
    return ofPhase;
  }
  // Noise keeps a weak one from that, but its edges still fade there, where those of an absorbing one are steepest.
  Focus                  ofAmplitude = Search(hologram, Object::Amplitude);
  const OpticsFindings & scan = m_Engine.findings;
  if (ofPhase.warning.empty() &&
      IsInDip(scan.GetNumbers("focus_scan/distances_mm"), scan.GetNumbers("focus_scan/scores"), ofPhase.distance))
  {
    return Search(hologram, Object::Phase); // for the findings
  }
  m_Object = Object::Amplitude;
  return ofAmplitude;
}

auto
HologramOptics::FindFocus(const Hologram & hologram) -> Focus
{
  if (std::exchange(m_MayChangeMethod, false))
  {
    return FindFocusAndMethod(hologram);
  }
  const bool isOpen = hologram.field && !m_Object && m_Method != Method::Direct;
  Focus      focus = isOpen ? FindFocusAndObject(hologram) : Search(hologram, GetObjectType());
  if (!focus.warning.empty() && GetObjectType() == Object::Amplitude && !m_Settings.HasObjectType())
  {
    focus.warning += " (a transparent object may need `ObjectType` phase)";
  }
  return focus;
}
} // namespace itk::optics
