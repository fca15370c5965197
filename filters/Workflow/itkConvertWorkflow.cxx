// SPDX-License-Identifier: Apache-2.0
#include "itkConvertWorkflow.h"

#include "Workflow/detail/FrameLoader.h"
#include "Workflow/detail/SceneStages.h"

#include <cfloat>
#include <iomanip>

namespace itk
{
namespace optics
{
namespace
{
/** Throws an Error for a value that float32 would change by more than a float's rounding. */
void
RequireFloatsHold(const Plane & stored, const SeriesHeader & header, bool keepsIntegers)
{
  const bool roundsIntegers = keepsIntegers && stored.type == PixelType::Float32; // on reading
  if (stored.type != PixelType::Float64 && stored.type != PixelType::Int32 && stored.type != PixelType::UInt32 &&
      !roundsIntegers)
  {
    return;
  }
  VisitPixelType(stored.type, [&](auto type) {
    if constexpr (std::is_arithmetic_v<decltype(type)>)
    {
      const auto refuse = [&](double value) {
        throw Error(Text(std::setprecision(17),
                         header.name,
                         " holds ",
                         value,
                         ", which the float32 of a result cannot; scale or offset its values first"));
      };
      double greatest = 0;
      std::for_each_n(stored.Row<decltype(type)>(0), header.Area(), [&](double value) {
        greatest = std::isfinite(value) ? std::max(greatest, std::abs(value)) : greatest;
        if (greatest >= (roundsIntegers ? 0x1p24 : FLT_MAX * (1 + 1e-9)) ||
            (keepsIntegers && std::isfinite(value) && static_cast<float>(value) != value))
        {
          refuse(value);
        }
      });
      if (greatest > 0 && greatest < FLT_MIN)
      {
        refuse(greatest);
      }
    }
  });
}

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
    m_Stored = stored;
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

  double
  CoreSeconds() override
  {
    return 10 * NanosecondEach();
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
    header.notes.erase(PhotonsKey);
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
    RequireFloatsHold(m_Loader.Stored(), m_Stored, m_Stored.HasIntegers() && !m_Settings.GetRenderSpectra());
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
  SeriesHeader            m_Stored;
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
