// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/QuantityStage.h"

namespace itk::optics
{
void
RequireQuantity(Quantity wanted, std::initializer_list<Quantity> offered)
{
  if (std::find(offered.begin(), offered.end(), wanted) == offered.end())
  {
    throw UsageError(Text("this workflow has no `Quantity` ", wanted));
  }
}

SeriesHeader
QuantityStage::HeaderOf(const SeriesHeader & grid, Quantity quantity)
{
  constexpr auto pi = static_cast<float>(Pi);
  const bool     isPhase = quantity == Quantity::WrappedPhase;
  SeriesHeader   header =
    grid.OfResult(quantity == Quantity::Field ? PixelType::Complex64 : PixelType::Float32, isPhase ? "rad" : "");
  header.displayRange = { isPhase ? -pi : 0, isPhase ? pi : NAN };
  return header;
}

template <typename TImage>
void
QuantityStage::Run(const ImageBase<3> & image, TakeQuantity::Kind kind, float fill, TImage * result)
{
  const StoredPixels from = PixelsOf(image);
  const Plane to = result ? Overwrite(*result, image, from.device) : PlaneOf<float>(image.GetBufferedRegion(), nullptr);
  m_Totals.Resize(from.device, sizeof(Totals));
  // The totals are the last strip's, but the images whose totals are wanted have just one.
  ForEachStrip(from.plane, to, [&](const Lattice & lattice, const Plane & source, const Plane & target) {
    m_Kernels.For(from.device, m_Engine.data.host)
      .Reduce(lattice, TakeQuantity{ {}, source, kind, fill, target }, static_cast<Totals *>(m_Totals.Write()));
  });
}

const DeviceReal *
QuantityStage::Take(const ImageBase<3> & image, Quantity quantity, float fill)
{
  static const std::map<Quantity, TakeQuantity::Kind> kinds{ { Quantity::Unchanged, TakeQuantity::Kind::Value },
                                                             { Quantity::Amplitude, TakeQuantity::Kind::Amplitude },
                                                             { Quantity::Intensity, TakeQuantity::Kind::Intensity },
                                                             { Quantity::WrappedPhase, TakeQuantity::Kind::Phase } };
  m_Engine.Timed("compute", [&] { Run(image, kinds.at(quantity), fill, m_Real.GetPointer()); });
  return m_Real;
}

const DeviceField *
QuantityStage::Fill(const DeviceField & field, float fill)
{
  Run(field, TakeQuantity::Kind::Value, fill, m_Field.GetPointer());
  return m_Field;
}

Totals
QuantityStage::FetchTotals()
{
  Totals      totals{};
  const Plane bytes = Plane::Dense(&totals, PixelType::UInt8, sizeof(totals), 1);
  m_Totals.GetDevice()->ThreadQueue()->Download(bytes.At(m_Totals.Read()), bytes);
  return totals;
}

double
QuantityStage::CountMasked()
{
  return FetchTotals()[TakeQuantity::Masked];
}

double
QuantityStage::MeanAmplitude(const ImageBase<3> & image)
{
  Run<DeviceReal>(image, TakeQuantity::Kind::Amplitude, 0, nullptr);
  return FetchTotals()[TakeQuantity::Sum] / static_cast<double>(image.GetBufferedRegion().GetNumberOfPixels());
}
} // namespace itk::optics
