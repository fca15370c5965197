// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/SceneStages.h"

#include "Core/detail/FitsCards.h"
#include "Workflow/detail/FrameLoader.h"
#include "itkRGBToSpectralImageFilter.h"
#include "itkSpectralToSRGBImageFilter.h"

#include <numeric>

namespace itk::optics
{
namespace
{
/** Each new band is a mean of the old ones under a triangle that reaches its neighbours, so that no line between two
 * is lost. If the old bands are no finer, it is interpolated. */
RealImage::Pointer
Resampled(const RealImage & scene, const std::vector<double> & own, const SeriesHeader & header)
{
  // The bands of a camera with two detectors may overlap, or run backward.
  const std::vector<double>      wanted = header.Wavelengths();
  const std::vector<std::size_t> order = RisingOrder(own);
  std::vector<double>            sorted = own;
  std::sort(sorted.begin(), sorted.end());
  const std::vector<Blend>  blends = LocateBands(sorted, wanted, false, "the scene " + header.name);
  const std::vector<double> ownWidths = BandWidths(sorted);
  const std::vector<double> widths = BandWidths(wanted);
  const std::size_t         area = header.Area();
  auto                      result = ImageOnGrid<RealImage>(header, wanted.size());
  result->FillBuffer(0);
  for (std::size_t band = 0; band < wanted.size(); ++band)
  {
    std::vector<double> weights(own.size());
    for (std::size_t i = 0; widths[band] > 1.01 * ownWidths[blends[band].first] && i < own.size(); ++i)
    {
      weights[i] = ownWidths[i] * std::max(1 - std::abs(sorted[i] - wanted[band]) / Nanometre / widths[band], 0.0);
    }
    if (*std::max_element(weights.begin(), weights.end()) == 0)
    {
      weights[blends[band].first] = 1 - blends[band].share;
      weights[blends[band].Second()] += blends[band].share;
    }
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    float *      to = result->GetBufferPointer() + band * area;
    for (std::size_t i = 0; i < own.size(); ++i)
    {
      const float * from = scene.GetBufferPointer() + order[i] * area;
      std::transform(
        from,
        from + (weights[i] > 0 ? area : 0),
        to,
        to,
        [weight = static_cast<float>(weights[i] / total)](float value, float sum) { return sum + weight * value; });
    }
  }
  return result;
}
} // namespace

std::vector<double>
WavelengthsInSteps(int first, int step, int last)
{
  std::vector<double> wavelengths;
  for (int nanometres = first; nanometres <= last; nanometres += step)
  {
    wavelengths.push_back(nanometres * Nanometre);
  }
  return wavelengths;
}

void
ScaleBands(RealImage & scene, const std::function<double(double)> & factor)
{
  const auto size = scene.GetBufferedRegion().GetSize();
  float *    pixels = scene.GetBufferPointer();
  for (const double wavelength : OpticsSpectrum::GetWavelengths(scene.GetMetaDataDictionary()))
  {
    pixels = std::transform(pixels, pixels + size[0] * size[1], pixels, [scale = factor(wavelength)](float value) {
      return static_cast<float>(scale * value);
    });
  }
  scene.Modified();
}

SeriesHeader
SceneStages::Prepare(const SeriesInput & input, const std::vector<double> & wanted)
{
  m_Input = input.AsPlanes();
  const SeriesHeader & stored = m_Input.header;
  const std::size_t    slices = stored.size[2];
  if (IsComplex(stored.type) || (stored.time.isStated && stored.time.volumes > 1))
  {
    throw Error("cannot read " + stored.name +
                (IsComplex(stored.type) ? ": it is complex" : ": it has 4 axes; a scene has x, y and band"));
  }
  const bool hasOwn = !stored.Wavelengths().empty();
  const bool namesBands = wanted.size() == slices && !(stored.isColour && stored.HasIntegers());
  m_IsPicture = !hasOwn && !namesBands;
  if (m_IsPicture && !stored.isColour && (slices > 1 || stored.FullScale() <= 1))
  {
    throw UsageError(Text(stored.name,
                          " has ",
                          slices,
                          slices == 1 ? " band" : " bands",
                          wanted.empty() ? " and no wavelengths; give `Wavelengths`"
                                         : Text(", but `Wavelengths` lists ", wanted.size())));
  }
  m_Header = stored.OfResult(PixelType::Float32);
  m_Header.notes = stored.notes;
  m_Header.fitsCards = stored.fitsCards;
  m_Header.notes.erase(FrameIntervalKey);
  m_Header.time = {};
  m_Header.placement.dimension = 3;
  if (!wanted.empty() || m_IsPicture)
  {
    const std::vector<double> bands = wanted.empty() ? WavelengthsInSteps(400, 10, 700) : wanted;
    m_Header.size[2] = bands.size();
    m_Header.SetWavelengths(bands);
    ForgetThirdAxis(m_Header.fitsCards);
  }
  return m_Header;
}

ImageBase<3>::Pointer
SceneStages::Load(bool mayStayOnDevice)
{
  const SeriesHeader & stored = m_Input.header;
  RealImage::Pointer   image;
  m_Engine.Timed("read", [&] { image = m_Input.ReadAll<RealImage>(m_Engine.data.device); });
  RequireFinite(PixelsOf(*image).plane, stored, 1e28f);
  ImageBase<3>::Pointer scene = image.GetPointer();
  if (m_IsPicture)
  {
    auto & filter = m_Engine.Stage<RGBToSpectralImageFilter<RealImage>>();
    filter.SetInput(stored.isColour ? image : Companion<RealImage>::Repeated(*image, 3));
    filter.SetWavelengths(m_Header.Wavelengths());
    filter.SetFullScale(stored.FullScale());
    filter.SetLinear(stored.FullScale() == 1);
    scene = m_Engine.RunTo(mayStayOnDevice, filter);
  }
  else if (const auto own = stored.Wavelengths();
           !own.empty() && m_Header.notes.at(WavelengthsKey) != stored.notes.at(WavelengthsKey))
  {
    scene = Resampled(*image, own, m_Header).GetPointer();
  }
  m_Header.GiveMetaData(scene->GetMetaDataDictionary());
  const std::vector<std::string> warnings = m_Input.Warnings();
  std::for_each(
    warnings.begin(), warnings.end(), [&](const std::string & warning) { m_Engine.findings.Warn(warning); });
  return scene;
}

SeriesHeader
SceneStages::HeaderOf(SeriesHeader spectral, Quantity quantity)
{
  if (quantity == Quantity::XYZ || quantity == Quantity::SRGB)
  {
    spectral.size[2] = 3;
    spectral.notes.erase(WavelengthsKey);
    ForgetThirdAxis(spectral.fitsCards);
    spectral.notes.erase(ValueUnitKey);
    spectral.isColour = quantity == Quantity::SRGB;
    spectral.displayRange = { 0, 1 };
  }
  return spectral;
}

const DataObject *
SceneStages::Take(const ImageBase<3> & spectral, Quantity quantity, double stops, double white)
{
  if (quantity == Quantity::XYZ)
  {
    auto & filter = m_Engine.Stage<SpectralToXYZImageFilter<RealImage>>();
    Connect(filter, spectral);
    return m_Engine.Run(filter);
  }
  if (quantity != Quantity::SRGB)
  {
    return &spectral;
  }
  auto & filter = m_Engine.Stage<SpectralToSRGBImageFilter<RealImage>>();
  Connect(filter, spectral);
  filter.SetWhiteLuminance(white);
  m_Engine.Run(filter);
  if (white == 0 && stops != 0)
  {
    filter.SetWhiteLuminance(filter.GetWhiteLuminanceUsed() / std::exp2(stops));
    m_Engine.Run(filter);
  }
  m_Engine.findings.Set("white_luminance", filter.GetWhiteLuminanceUsed());
  m_Engine.findings.Warn(
    filter.GetWhiteLuminanceUsed() == 0 ? "the picture is black, for the image has no visible light" : "");
  return filter.GetDeviceOutput();
}
} // namespace itk::optics
