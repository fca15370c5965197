// SPDX-License-Identifier: Apache-2.0
#include "itkHologramWorkflow.h"

#include "Workflow/detail/Reconstruction.h"
#include "Workflow/detail/UnwrappingStages.h"
#include "itkHologramDisplayImageFilter.h"
#include "itkPhaseDisplayImageFilter.h"
#include "itkWavefrontFlatteningImageFilter.h"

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
    const std::size_t frame = m_Settings.HasAutofocusRange() ? 0 : m_Holograms.FrameAtHand();
    const Hologram    first = InFrame(frame, [&] { return m_Holograms.Get(frame); });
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
    SeriesHeader      header = m_Holograms.Header();
    const std::size_t count = header.size[2];
    m_SlicesPerFrame = 1;
    SetFrameCount(count);
    findings.Set("in_line", m_Holograms.IsInLine());
    findings.Set("distance_mm", 0);
    if (Propagates())
    {
      PrepareReconstruction(header);
      SetFrameCount(count, m_SlicesPerFrame);
    }
    else if (const std::size_t frame = m_Holograms.FrameAtHand(); m_Holograms.IsOffAxis() || Input("Background"))
    {
      InFrame(frame, [&] { m_Holograms.Get(frame); }); // the first frame chooses, whichever are requested
    }
    m_Flattening = ChooseFlattening();
    header.name = "the reconstruction";
    if (IsUnwrapped(m_Settings.GetQuantity()))
    {
      // The tilt is what has crept in since the background was recorded.
      m_Unwrapping.Prepare(header, 1, Input("Background") ? 1 : 0);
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
  Flattened(const DeviceField & field)
  {
    auto & filter = Stage<WavefrontFlatteningImageFilter<ComplexImage>>();
    filter.SetInput(&field);
    filter.SetOrder(static_cast<unsigned int>(m_Flattening) - 1);
    const DeviceField * flat = Run(filter);
    // By default a field is levelled only to improve on its carrier.
    if (!filter.GetBackgroundFound() && (m_Flattening == Flattening::Curvature || m_Settings.HasFlattening()))
    {
      findings.Warn("no smooth background was found in the phase, so it is not flattened; `BackgroundOrder` 2 works on "
                    "the unwrapped phase, and needs less");
    }
    return *flat;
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

  void
  Compute(std::size_t result) override
  {
    const std::size_t    frame = result / m_SlicesPerFrame;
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
    const DeviceField & field = m_Flattening == Flattening::Off ? *reconstructed : Flattened(*reconstructed);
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
  QuantityStage            m_Quantity{ *this };
  Flattening               m_Flattening{};
  std::size_t              m_SlicesPerFrame{ 1 };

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
