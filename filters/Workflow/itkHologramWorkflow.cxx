// SPDX-License-Identifier: Apache-2.0
#include "itkHologramWorkflow.h"

#include "Workflow/detail/BadFrames.h"
#include "Workflow/detail/FlatteningStage.h"
#include "Workflow/detail/Reconstruction.h"
#include "Workflow/detail/UnwrappingStages.h"
#include "itkHologramDisplayImageFilter.h"
#include "itkPhaseDisplayImageFilter.h"

namespace itk
{
namespace optics
{
namespace
{
class HologramEngine final : public SeriesEngine
{
public:
  explicit HologramEngine(HologramWorkflow & workflow)
    : SeriesEngine(workflow)
    , m_Settings(workflow)
  {}

private:
  using Flattening = WorkflowEnums::Flattening;

  bool
  Propagates() const
  {
    return m_Settings.HasObjectDistance() || m_Settings.HasAutofocusRange() || !m_Settings.GetStackDistances().empty();
  }

  void
  CheckSettings() const override
  {
    const Quantity quantity = m_Settings.GetQuantity();
    m_Settings.GetMakePicture()
      ? RequireQuantity(quantity, { Quantity::Amplitude, Quantity::Intensity, Quantity::WrappedPhase })
      : RequireQuantity(quantity,
                        { Quantity::Amplitude,
                          Quantity::Intensity,
                          Quantity::WrappedPhase,
                          Quantity::Field,
                          Quantity::UnwrappedPhase,
                          Quantity::OpticalPath,
                          Quantity::Thickness });
    m_Unwrapping.CheckSettings();
    if (const auto range = m_Settings.GetAutofocusRange(); m_Settings.HasAutofocusRange() && range[0] >= range[1])
    {
      throw UsageError("`AutofocusRange` is a reversed or empty range; give the lesser distance first");
    }
    if (Propagates() && !m_Settings.HasWavelength())
    {
      throw UsageError("`Wavelength` is missing. The wavelength in vacuum.");
    }
    if (const double wavelength = m_Settings.GetWavelength();
        m_Settings.HasWavelength() && (wavelength < 1e-9 || wavelength > 10))
    {
      throw UsageError(Text("`Wavelength` is ", wavelength, " mm, but must lie between 1 pm and 10 mm"));
    }
    if (!Propagates() && !m_Holograms.IsOffAxis() && !m_Holograms.IsPhaseShifted())
    {
      throw UsageError("`ObjectDistance` is missing; give it, or a range for `AutofocusRange`");
    }
    m_Reconstruction.CheckSettings(Propagates());
  }

  double
  CoreSeconds() override
  {
    const double planes = std::max<double>(static_cast<double>(m_Settings.GetStackDistances().size()), 1);
    const double twins = m_Settings.HasTwinRemoval() ? 3.0 * m_Settings.GetTwinIterations() : 0;
    const double propagations = Propagates() ? planes + twins + (m_Settings.HasAutofocusRange() ? 45 : 0) : 0;
    const double shrinking = m_Settings.GetSampling() == WorkflowEnums::Sampling::Native ? 0.15 : 1;
    const double later = 10 * propagations * std::pow(1 + 2 * m_Settings.GetPadding(), 2) +
                         (IsUnwrapped(m_Settings.GetQuantity()) ? 20 * planes : 0);
    return ((m_Holograms.IsOffAxis() ? 16 : 2) + shrinking * later) * NanosecondEach();
  }

  /** By default, the curvature of an off-axis microscope without a reference hologram. */
  Flattening
  ChooseFlattening() const
  {
    if (m_Settings.GetQuantity() == Quantity::Amplitude || m_Settings.GetQuantity() == Quantity::Intensity)
    {
      return Flattening::Off;
    }
    if (m_Settings.HasFlattening() || Input("Background") ||
        (Propagates() && m_Optics.GetMethod() == HologramOptics::Method::Direct))
    {
      return m_Settings.GetFlattening();
    }
    if (m_Holograms.HasOffAxisFrames())
    {
      return m_Settings.GetObjectType() == HologramOptics::Object::Speckle ? Flattening::Off : Flattening::Curvature;
    }
    // A field's carrier is its strongest wave, which an object pulls a little.
    return m_Settings.GetOffAxis() && !m_Settings.HasSideband() ? Flattening::Tilt : Flattening::Off;
  }

  /** An unwrapped phase is levelled in place of that. */
  Levelling
  ChooseLevelling()
  {
    using Otherwise = Levelling::WithoutBackground;
    const bool hasReference = Input("Background") && !m_Holograms.IsInLine();
    const bool isDiffuse = m_Settings.GetObjectType() == HologramOptics::Object::Speckle ||
                           (Propagates() && m_Optics.GetMethod() == HologramOptics::Method::Direct);
    const bool mayTilt = hasReference || (m_Holograms.IsPhaseShifted() && !m_Settings.HasFlattening() && !isDiffuse);
    const int  order = std::max(
      { static_cast<int>(m_Flattening) - 1, mayTilt ? 1 : 0, static_cast<int>(m_Settings.GetBackgroundOrder()) });
    Levelling levelling{ { order, order, hasReference }, Otherwise::Accept, m_Holograms.IsSignOpen() && !isDiffuse };
    if (m_Holograms.IsInLine())
    {
      const double distance = std::abs(findings.GetNumber("distance_mm"));
      const double source = m_Settings.GetSourceDistance();
      levelling.fresnelLength = std::sqrt(m_Settings.GetWavelength() / m_Settings.GetRefractiveIndex() * distance *
                                          (source > 0 ? 1 - distance / source : 1));
    }
    levelling.beam = hasReference ? m_Holograms.ReferenceField() : nullptr;
    levelling.binning = m_Settings.HasOutputPitch() ? 1 : m_Holograms.Binning();
    levelling.oversampling = m_Settings.HasOutputPitch() || isDiffuse ? 1 : m_Holograms.Oversampling();
    if (levelling.choosesSign && m_Holograms.FollowsPrecedent())
    {
      levelling.earlier = Sign::In(precedent);
    }

    if (m_Settings.HasBackgroundOrder() && m_Flattening == Flattening::Off)
    {
      levelling.model.leastOrder = levelling.model.mostOrder = static_cast<int>(m_Settings.GetBackgroundOrder());
    }
    if (m_Settings.HasBackgroundOrder() || m_Settings.HasFlattening() || isDiffuse)
    {
      return levelling;
    }
    if (hasReference || m_Holograms.HasOffAxisFrames())
    {
      // Since the reference was recorded, the focus may have crept. Without one there is coma and spherical aberration.
      levelling.model.mostOrder = hasReference ? 2 : 4;
      levelling.otherwise = Otherwise::Refuse;
    }
    else if (m_Holograms.IsPhaseShifted())
    {
      levelling.model.mostOrder = 2;
      levelling.model.mayBeLens = true;
      levelling.otherwise = Otherwise::Warn;
    }
    return levelling;
  }

  /** The twin image takes most of an in-line frame's phase away, and the rule for absorbing objects does too. */
  void
  RequireQuantitativePhase() const
  {
    if (m_Holograms.IsInLine() && IsUnwrapped(m_Settings.GetQuantity()) &&
        (!m_Settings.HasTwinRemoval() || m_Settings.GetTwinRemoval() == HolographyEnums::Constraint::Absorbing))
    {
      throw UsageError("an in-line frame gives only a fraction of the true phase; for objects of up to pi, give "
                       "`TwinRemoval` phase, and record stronger ones with `OffAxis` or `PhaseShift`");
    }
  }

  /** Each frame's focus is found once. */
  double
  DistanceOf(std::size_t frame, const Hologram & hologram)
  {
    if (!m_Settings.HasAutofocusRange())
    {
      return m_Settings.GetObjectDistance();
    }
    if (frame != m_Focus.first)
    {
      const auto focus = m_Optics.FindFocus(hologram);
      findings.Warn(m_Holograms.Header().size[2] > 1 && !focus.warning.empty()
                      ? Text("frame ", frame, ": ", focus.warning)
                      : focus.warning);
      findings.Set("focus_warning", focus.warning);
      Record("distance_mm", frame, focus.distance);
      m_Focus = { frame, focus.distance };
    }
    return m_Focus.second;
  }

  /** Turns the holograms' header into that of the reconstructions. */
  void
  PrepareReconstruction(SeriesHeader & header)
  {
    const std::size_t count = header.size[2];
    const auto        distances = m_Settings.GetStackDistances();
    const bool        stack = !distances.empty();
    const double      given = stack ? FocusStack(distances).first : m_Settings.GetObjectDistance();
    if (m_Settings.HasAutofocusRange())
    {
      m_Optics.Prepare(m_Settings.GetAutofocusRange()[0], m_Settings.GetAutofocusRange()[1]);
    }
    else
    {
      m_Optics.Prepare(given, stack ? std::max(distances.front(), distances.back()) : given);
    }
    m_Focus = {};
    const std::size_t frame = m_Holograms.MakeFirst(!m_Settings.HasAutofocusRange());
    const Hologram    first = m_Holograms.Get(frame);
    const double      distance = stack ? given : InFrame(frame, [&] { return DistanceOf(frame, first); });
    const auto        grid = m_Reconstruction.Prepare(first, distance, count > 1 || IsPushed());
    findings.Set("method",
                 m_Optics.GetMethod() == HologramOptics::Method::AngularSpectrum ? "angular"
                                                                                 : Text(m_Optics.GetMethod()));
    findings.Set("distance_mm", distance);
    findings.Set("depth_of_field_mm", m_Optics.DepthOfField(distance));

    const unsigned int dimension = header.placement.dimension;
    header.size = { grid.size[0], grid.size[1], count };
    header.placement = grid.placement;
    header.placement.dimension = dimension;
    if (stack && !m_Settings.GetAllInFocus())
    {
      m_SlicesPerFrame = distances.size();
      header.size[2] *= m_SlicesPerFrame;
      header.placement.dimension = 3;
      header.time.isStated = count > 1;
      header.time.volumes = count;
    }
  }

  void
  Prepare() override
  {
    const double wavelength = m_Settings.GetWavelength();
    if ((Propagates() || m_Settings.GetQuantity() >= Quantity::OpticalPath) &&
        (wavelength < 100 * OpticsUnits::nm || wavelength > 20 * OpticsUnits::um))
    {
      findings.Warn(
        Text("the wavelength, ", wavelength / OpticsUnits::nm, " nm, is far from that of light; check its unit"));
    }
    m_Holograms.Prepare(Propagates());
    RequireQuantitativePhase();
    const std::size_t count = m_Holograms.Header().size[2];
    m_SlicesPerFrame = 1;
    SetFrameCount(count);
    m_Holograms.ChooseSampling();
    SeriesHeader header = m_Holograms.Header();
    findings.Set("in_line", m_Holograms.IsInLine());
    findings.Set("distance_mm", 0);
    if (Propagates())
    {
      PrepareReconstruction(header);
      SetFrameCount(count, m_SlicesPerFrame);
    }
    else if (m_Holograms.IsOffAxis() || Input("Background"))
    {
      m_Holograms.MakeFirst(true); // the first frame chooses, whichever are requested
    }
    m_Flattening = ChooseFlattening();
    m_BadFrames = {};
    header.name = "the reconstruction";
    if (IsUnwrapped(m_Settings.GetQuantity()))
    {
      const Levelling levelling = ChooseLevelling();
      m_Unwrapping.Prepare(header, 1, levelling);
      // A mask can cut the field into islands, whose cycles agree only if it is about flat already.
      const bool hasIslands = Input("Mask") && std::min(header.size[0], header.size[1]) >= 16;
      m_Flattening =
        hasIslands ? static_cast<Flattening>(std::min(levelling.model.leastOrder, 2) + 1) : Flattening::Off;
    }
    else
    {
      Declare(Result,
              m_Settings.GetMakePicture() ? header.OfResult(PixelType::UInt8)
                                          : QuantityStage::HeaderOf(header, m_Settings.GetQuantity()));
    }
    if (m_Settings.GetAllInFocus())
    {
      Declare("Depth", header.OfResult(PixelType::Float32, "mm"));
    }
  }

  const DeviceField &
  Flattened(const DeviceField & field, std::size_t frame)
  {
    const bool staysWrapped = !IsUnwrapped(m_Settings.GetQuantity());
    if (staysWrapped && m_Flattening == Flattening::Curvature && !m_Settings.HasFlattening())
    {
      return m_Flattener.FlattenUnderCells(field, ChooseLevelling(), frame);
    }
    // By default a field is levelled only to improve on its carrier.
    return m_Flattener.Flatten(
      field, static_cast<unsigned int>(m_Flattening) - 1, staysWrapped && m_Settings.HasFlattening());
  }

  const DataObject *
  PictureOf(const DeviceField & field)
  {
    if (m_Settings.GetQuantity() == Quantity::WrappedPhase)
    {
      auto & display = Stage<PhaseDisplayImageFilter<ComplexImage>>();
      display.SetInput(&field);
      return Run(display);
    }
    auto & display = Stage<HologramDisplayImageFilter<ComplexImage>>();
    display.SetInput(&field);
    SetDisplay(m_Settings, display);
    const DataObject * picture = Run(display);
    findings.Set("thresholds", std::array{ display.GetAppliedLowerThreshold(), display.GetAppliedUpperThreshold() });
    return picture;
  }

  /** Gives each output NaN, or black. */
  void
  EmitNothing()
  {
    for (const auto & [name, header] : Outputs())
    {
      const auto filled = [&, &grid = header](auto value) {
        auto image = ImageOnGrid<Image<decltype(value), 3>>(grid, 1);
        image->FillBuffer(value);
        return DataObject::Pointer(image);
      };
      const float fill = name == Result ? m_Settings.GetFillValue() : NAN;
      const auto  real = header.type == PixelType::UInt8 ? filled(std::uint8_t{}) : filled(fill);
      Emit(name, IsComplex(header.type) ? filled(std::complex<float>(NAN, NAN)) : real);
    }
  }

  void
  Compute(std::size_t result) override
  {
    const std::size_t frame = result / m_SlicesPerFrame;

    m_Unwrapping.Begin(result);
    try
    {
      Reconstruct(frame, result);
    }
    catch (const BadFrame & error)
    {
      m_BadFrames.Add(frame, error.what());
      if (m_BadFrames.Count() == m_Holograms.Header().size[2] || m_BadFrames.AreHopeless(frame))
      {
        throw;
      }
      EmitNothing();
    }
  }

  void
  Reconstruct(std::size_t frame, std::size_t result)
  {
    const Hologram       hologram = m_Holograms.Get(frame);
    const ImageBase<3> * plane =
      Propagates() ? m_Reconstruction.Compute(hologram, DistanceOf(frame, hologram), result % m_SlicesPerFrame)
                   : hologram.field;
    const auto * reconstructed = dynamic_cast<const DeviceField *>(plane);
    if (!reconstructed)
    {
      Emit(Result, plane);
      return;
    }
    const DeviceField & field = m_Flattening == Flattening::Off ? *reconstructed : Flattened(*reconstructed, frame);
    const Quantity      quantity = m_Settings.GetQuantity();
    if (IsUnwrapped(quantity))
    {
      m_Unwrapping.Compute(field, result);
    }
    else if (quantity == Quantity::Field)
    {
      Emit(Result, &field);
    }
    else
    {
      Emit(Result, m_Settings.GetMakePicture() ? PictureOf(field) : m_Quantity.Take(field, quantity));
    }
  }

  void
  Conclude(OpticsFindings & all) const override
  {
    m_BadFrames.Describe(all);
    if (m_Settings.HasAutofocusRange() && m_Holograms.Header().size[2] > 1)
    {
      all.Set("frames/distance_mm", Recorded("distance_mm"));
    }
    if (IsUnwrapped(m_Settings.GetQuantity()))
    {
      m_Unwrapping.Conclude(all);
    }
  }

  const HologramWorkflow & m_Settings;
  HologramStages           m_Holograms{ *this, m_Settings };
  HologramOptics           m_Optics{ *this, m_Settings, m_Holograms };
  Reconstruction           m_Reconstruction{ *this, m_Settings, m_Optics };
  UnwrappingStages         m_Unwrapping{ *this, m_Settings };
  FlatteningStage          m_Flattener{ *this };
  QuantityStage            m_Quantity{ *this };
  Flattening               m_Flattening{};
  std::size_t              m_SlicesPerFrame{ 1 };

  BadFrames                                     m_BadFrames;
  std::pair<std::optional<std::size_t>, double> m_Focus; ///< a frame, and its distance
};
} // namespace
} // namespace optics

HologramWorkflow::HologramWorkflow()
  : PhaseWorkflowBase("hologram")
{
  this->SetQuantity(WorkflowEnums::Quantity::Amplitude);
  this->SetRefractiveIndex(1);
  this->AddFurtherOutput("Depth");
  this->SetEngine(std::make_unique<optics::HologramEngine>(*this));
}
} // namespace itk
