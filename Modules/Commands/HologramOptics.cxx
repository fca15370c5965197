// SPDX-License-Identifier: Apache-2.0
#include "Commands/HologramOptics.h"

#include "Commands/Commands.h"
#include "Commands/HologramInput.h"
#include "itkHologramAutofocusImageFilter.h"

namespace itk::optics::cli
{
namespace
{
using Kind = Parameter::Kind;

/** A scene is macroscopic from this distance on, in millimetres. */
constexpr double MacroscopicDistance = 100;

ImageRegion<2>
RectangleOf(const Arguments & arguments, const std::string & name)
{
  if (!arguments.Has(name))
  {
    return {};
  }
  const std::vector<SizeValueType> box(arguments.Numbers(name).begin(), arguments.Numbers(name).end());
  if (box[2] == 0 || box[3] == 0)
  {
    throw UsageError("--" + name + " has no area");
  }
  return { MakeIndex(box[0], box[1]), MakeSize(box[2], box[3]) };
}

bool
IsMicroscopy(const Arguments & arguments)
{
  const std::string & object = arguments.Word("object");
  return arguments.Number("magnification") > 1 || arguments.Has("source-distance") || arguments.Has("twin-removal") ||
         (object != "speckle" && (HologramInput::IsOffAxis(arguments) || object != "auto"));
}

/** The direct method for a macroscopic scene that lies within its valid range, and else the angular spectrum. */
HolographyEnums::Method
AutomaticMethod(const Arguments & arguments, const ImageBase<3> & grid, const HologramOptics::Range & span)
{
  using Method = HolographyEnums::Method;
  const double farthest = std::max(std::abs(span[0]), std::abs(span[1]));
  const double nearest = span[0] * span[1] > 0 ? std::min(std::abs(span[0]), std::abs(span[1])) : 0;
  const bool   isSpeckled = arguments.Word("object") == "speckle";

  PropagationSettings direct;
  direct.method = Method::Direct;
  // A range is judged by its geometric middle.
  const double typical =
    isSpeckled || nearest == farthest ? farthest : std::sqrt(farthest * std::max(nearest, farthest / 100));
  direct.light = { arguments.Number("wavelength"), arguments.Number("index"), typical };
  for (int i = 0; i < 2; ++i)
  {
    direct.axes[i] = { static_cast<int>(grid.GetBufferedRegion().GetSize(i)), grid.GetSpacing()[i] };
  }
  return !IsMicroscopy(arguments) && (isSpeckled || typical >= MacroscopicDistance) && direct.SamplingWarning().empty()
           ? Method::Direct
           : Method::AngularSpectrum;
}
} // namespace

Parameters
HologramOpticsParameters()
{
  Parameter wavelength = WavelengthParameter();
  wavelength.required = false;
  wavelength.help += " Required to propagate.";
  Parameter distance = DistanceParameter(
    "How far in front of the sensor the object stood. A complex or demodulated field is carried forward by it.");
  distance.required = false;
  return {
    wavelength,
    distance,
    IndexParameter(),
    Parameter(
      "source-distance", Kind::Length, "From a point source to the sensor. The output has the object's own scale.")
      .In("mm")
      .Within(1e-6, 1e9),
    Parameter("method", Kind::Choice, "auto is direct for a macroscopic scene, and angular otherwise.")
      .OneOf({ "auto", "direct", "convolution", "angular" })
      .Default("auto"),
    Parameter("autofocus", Kind::Length, "Finds the distance within this range.")
      .In("mm")
      .Within(-1e6, 1e6)
      .Values(2, 2, "mm,mm"),
    Parameter("roi", Kind::Integer, "The part to focus on: corner and size in output pixels.")
      .Values(4, 4, "X,Y,W,H")
      .Within(-1e9, 1e9),
    Parameter(
      "object",
      Kind::Choice,
      "What to focus on. auto is speckle for the direct method, phase for a field that shows it, and else amplitude.")
      .OneOf({ "auto", "amplitude", "phase", "speckle" })
      .Default("auto"),
    Parameter("aperture", Kind::Integer, "The part of the hologram to look through: corner and size in pixels.")
      .Values(4, 4, "X,Y,W,H")
      .Within(0, 1e9),
    Parameter("padding", Kind::Number, "The margin on each side, as a fraction of the size.").Within(0, 8).Default("0"),
    Parameter(
      "pad-with", Kind::Choice, "What lies in the margin and outside the aperture; auto is the mean for a raw frame.")
      .OneOf({ "auto", "mean", "zero" })
      .Default("auto"),
    Parameter("band-limit", Kind::Switch, "Drops the waves that would wrap round the window."),
    Parameter("keep-mean", Kind::Switch, "Keeps a raw frame's mean, which the direct method removes otherwise."),
    Parameter("gamma",
              Kind::Number,
              "The power of the intensity that a picture shows. Default: 0.5 for amplitude, 1 for intensity.")
      .Within(0.01, 2),
    Parameter("thresholds",
              Kind::Number,
              "The values of intensity^gamma that are black and white. Default: 0.1 % are clipped at each end.")
      .Values(2, 2, "MIN,MAX"),
  };
}

bool
HologramOptics::Propagates(const Arguments & arguments)
{
  if (arguments.Has("autofocus") && arguments.Numbers("autofocus")[0] >= arguments.Numbers("autofocus")[1])
  {
    throw UsageError("--autofocus " + arguments.Word("autofocus") +
                     " is a reversed or empty range; give the lesser distance first");
  }
  if (arguments.Has("roi") && *std::min_element(arguments.Numbers("roi").begin(), arguments.Numbers("roi").end()) < 0)
  {
    throw UsageError("--roi " + arguments.Word("roi") +
                     " lies outside the image: its corner and size cannot be negative");
  }
  const bool propagates = arguments.Has("distance") || arguments.Has("autofocus") || arguments.Has("stack");
  if (propagates && !arguments.Has("wavelength"))
  {
    throw UsageError("--wavelength is missing. The wavelength in vacuum.");
  }
  return propagates;
}

HologramOptics::HologramOptics(Invocation & invocation, const ImageBase<3> & grid, bool isRaw, const Range & span)
  : aperture(RectangleOf(invocation.GetArguments(), "aperture"))
  , m_Invocation(invocation)
  , m_IsRaw(isRaw)
{
  const Arguments & arguments = invocation.GetArguments();
  if (const double wavelength = arguments.Number("wavelength");
      wavelength < 100 * OpticsUnits::nm || wavelength > 20 * OpticsUnits::um)
  {
    invocation.Warn(
      Text("the wavelength, ", wavelength / OpticsUnits::nm, " nm, is far from that of light; check its unit"));
  }
  for (const Object named : { Object::Amplitude, Object::Phase, Object::Speckle })
  {
    m_Object = Text(named) == arguments.Word("object") ? named : m_Object;
  }
  method = AutomaticMethod(arguments, grid, span);
  m_MayChangeMethod = isRaw && arguments.Has("autofocus") && arguments.Word("method") == "auto" && !m_Object &&
                      !IsMicroscopy(arguments) && !arguments.Has("roi") && span[0] < MacroscopicDistance &&
                      span[1] > MacroscopicDistance;
  for (const Method named : { Method::AngularSpectrum, Method::Convolution, Method::Direct })
  {
    method = NameOf(named) == arguments.Word("method") ? named : method;
  }
}

std::string
HologramOptics::NameOf(Method method)
{
  return method == Method::AngularSpectrum ? "angular" : Text(method);
}

auto
HologramOptics::GetObjectType() const -> Object
{
  return m_Object.value_or(method == Method::Direct ? Object::Speckle : Object::Amplitude);
}

template <typename TImage>
auto
HologramOptics::FindFocusOf(const TImage & hologram, const Range & range, Object object) const -> Focus
{
  const auto filter = m_Invocation.Filter<HologramAutofocusImageFilter<TImage>>();
  Configure(*filter);
  filter->SetInput(&hologram);
  filter->SetMinimumDistance(std::min(Signed(range[0]), Signed(range[1])));
  filter->SetMaximumDistance(std::max(Signed(range[0]), Signed(range[1])));
  filter->SetObjectType(object);
  filter->SetRegionOfInterest(RectangleOf(m_Invocation.GetArguments(), "roi"));
  m_Invocation.Update(*filter);

  std::vector<double> distances = filter->GetScannedDistances();
  std::transform(
    distances.begin(), distances.end(), distances.begin(), [&](double distance) { return Signed(distance); });
  Report & report = m_Invocation.GetReport();
  report.Set("object", Text(object));
  report.Set("focus_scan/distances_mm", distances);
  std::vector<double> scores = filter->GetScannedScores();
  report.Set("focus_scan/scores", scores);
  std::sort(scores.begin(), scores.end());
  const double reach = std::abs(filter->GetDistance());
  const bool   isSampled = reach >= filter->GetMinimumValidDistance() && reach <= filter->GetMaximumValidDistance();
  return {
    Signed(filter->GetDistance()), filter->GetFocusWarning(), isSampled, scores.back() / scores[scores.size() / 4]
  };
}

auto
HologramOptics::FindFocusAndMethod(const io::RealImage & frame, const Range & range) -> Focus
{
  const auto suits = [&](const Focus & focus) {
    return focus.warning.empty() && (std::abs(focus.distance) >= MacroscopicDistance) == (method == Method::Direct);
  };
  Focus focus = FindFocusOf(frame, range, GetObjectType());
  if (suits(focus) && focus.isSampled)
  {
    return focus;
  }
  const Method first = std::exchange(method, method == Method::Direct ? Method::AngularSpectrum : Method::Direct);
  if (focus = FindFocusOf(frame, range, GetObjectType()); suits(focus))
  {
    return focus;
  }
  method = first;
  return FindFocusOf(frame, range, GetObjectType()); // for the report
}

auto
HologramOptics::FindFocus(const io::LoadedImage & hologram, const Range & range) -> Focus
{
  if (std::exchange(m_MayChangeMethod, false))
  {
    return FindFocusAndMethod(*hologram.real, range);
  }
  if (hologram.complex && !m_Object && method != Method::Direct)
  {
    // A field tells what it is of: only a transparent object nearly vanishes from the amplitude in one plane.
    constexpr double vanishing = 0.55;
    Focus            focus = FindFocusOf(*hologram.complex, range, Object::Phase);
    m_Object = focus.warning.empty() && focus.contrast < vanishing ? Object::Phase : Object::Amplitude;
    if (m_Object == Object::Phase)
    {
      return focus;
    }
  }
  Focus focus = hologram.real ? FindFocusOf(*hologram.real, range, GetObjectType())
                              : FindFocusOf(*hologram.complex, range, GetObjectType());
  if (!focus.warning.empty() && GetObjectType() == Object::Amplitude &&
      m_Invocation.GetArguments().Word("object") == "auto")
  {
    focus.warning += " (a transparent object may need --object phase)";
  }
  return focus;
}
} // namespace itk::optics::cli
