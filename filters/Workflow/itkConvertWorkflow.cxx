// SPDX-License-Identifier: Apache-2.0
#include "itkConvertWorkflow.h"

#include "Workflow/detail/FrameLoader.h"
#include "Workflow/detail/SceneStages.h"

namespace itk
{
namespace optics
{
namespace
{
class ConvertEngine final : public SeriesEngine
{
public:
  explicit ConvertEngine(ConvertWorkflow & workflow)
    : SeriesEngine(workflow)
    , m_Settings(workflow)
  {}

private:
  /** Whether spectra are made, resampled or rendered. */
  bool
  UsesDevice() const override
  {
    const SeriesHeader header = MainInput().header;
    return m_Settings.GetQuantity() >= Quantity::Spectral || !m_Settings.GetWavelengths().empty() ||
           (m_Settings.GetRenderSpectra() && header.notes.count(WavelengthsKey) > 0 && header.size[2] > 1);
  }

  SeriesHeader
  PrepareSlices(const SeriesInput & input)
  {
    const SeriesHeader & stored = input.header;
    SetFrameCount(stored.size[2]);
    m_Loader.Open(input, stored, 1, true);
    if (IsComplex(stored.type))
    {
      m_Quantity = m_Quantity == Quantity::Unchanged ? Quantity::Field : m_Quantity;
      RequireQuantity(m_Quantity,
                      { Quantity::Field, Quantity::Amplitude, Quantity::Intensity, Quantity::WrappedPhase });
      return QuantityStage::HeaderOf(stored, m_Quantity);
    }
    SeriesHeader header = stored.OfResult(PixelType::Float32);
    header.notes = stored.notes;
    header.fitsCards = stored.fitsCards;
    header.isColour = stored.isColour;
    header.displayRange = stored.IsEightBit() ? std::array{ 0.f, 255.f } : header.displayRange;
    return header;
  }

  void
  Prepare() override
  {
    const SeriesInput input = MainInput();
    m_Quantity = m_Settings.GetQuantity();
    m_IsSpectral = UsesDevice();
    if (!IsComplex(input.header.type) && m_Quantity != Quantity::Unchanged && m_Quantity < Quantity::Spectral)
    {
      throw UsageError("`Quantity` is for a complex field, but " + input.header.name + " is real");
    }
    m_Quantity =
      m_IsSpectral && m_Settings.GetRenderSpectra() && m_Quantity != Quantity::XYZ ? Quantity::SRGB : m_Quantity;
    SeriesHeader header = m_IsSpectral
                            ? SceneStages::HeaderOf(m_Scenes.Prepare(input, m_Settings.GetWavelengths()), m_Quantity)
                            : PrepareSlices(input);
    header.SetPitch(m_Settings.GetPixelPitch());
    header.notes.erase(IrradianceKey);
    header.time.volumes = header.time.isOfFiles && header.SlicesPerVolume() > 1 ? 1 : header.time.volumes;
    Declare(Result, header);
  }

  void
  Compute(std::size_t slice) override
  {
    if (m_IsSpectral)
    {
      Emit(Result,
           m_Scenes.Take(*m_Scenes.Load(false), m_Quantity, m_Settings.GetExposure(), m_Settings.GetWhiteLuminance()));
      return;
    }
    m_Loader.Load(slice);
    if (m_Quantity == Quantity::Field)
    {
      Emit(Result, m_Loader.field);
    }
    else
    {
      Emit(Result,
           m_Quantity == Quantity::Unchanged ? m_Loader.real.GetPointer() : m_Pixels.Take(*m_Loader.field, m_Quantity));
    }
  }

  const ConvertWorkflow & m_Settings;
  FrameLoader             m_Loader{ *this };
  QuantityStage           m_Pixels{ *this };
  SceneStages             m_Scenes{ *this };
  Quantity                m_Quantity{};
  bool                    m_IsSpectral{};
};
} // namespace
} // namespace optics

ConvertWorkflow::ConvertWorkflow()
  : OpticsSeriesFilter("convert")
{
  this->SetEngine(std::make_unique<optics::ConvertEngine>(*this));
}
} // namespace itk
