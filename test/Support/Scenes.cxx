// SPDX-License-Identifier: Apache-2.0
#include "Support/Scenes.h"

#include "Core/detail/Error.h"
#include "itkOpticsSpectrum.h"

#include <random>

namespace itk::optics::test
{
namespace
{
Values
InMillimetres(Values nanometres)
{
  for (double & wavelength : nanometres)
  {
    wavelength *= OpticsUnits::nm;
  }
  return nanometres;
}

double
SquaredDistance(const Bands & image, const Values & truth)
{
  double sum = image.GetBufferedRegion().GetNumberOfPixels() == truth.size() ? 0 : HUGE_VAL;
  for (std::size_t i = 0; sum < HUGE_VAL && i < truth.size(); ++i)
  {
    sum += std::pow(image.GetBufferPointer()[i] - truth[i], 2);
  }
  return sum;
}
} // namespace

Values
Spaced(double first, double last, int count)
{
  Values values(count);
  for (int i = 0; i < count; ++i)
  {
    values[i] = first + (last - first) * i / std::max(count - 1, 1);
  }
  return values;
}

Bands::Pointer
DrawBands(int width, int height, const Values & nanometres, const std::function<double(int, int, int)> & formula)
{
  auto image = Bands::New();
  image->SetRegions(MakeSize(width, height, nanometres.size()));
  image->Allocate();
  OpticsSpectrum::SetWavelengths(image->GetMetaDataDictionary(), InMillimetres(nanometres));
  float * pixel = image->GetBufferPointer();
  for (int row = 0; row < height * static_cast<int>(nanometres.size()); ++row)
  {
    for (int x = 0; x < width; ++x)
    {
      *pixel++ = static_cast<float>(formula(x, row % height, row / height));
    }
  }
  return image;
}

Bands::Pointer
DrawNoise(int width, int height, const Values & nanometres, int seed)
{
  std::minstd_rand random(seed);
  return DrawBands(
    width, height, nanometres, [&](int, int, int) { return 1e15 / 0x1p31 * static_cast<double>(random()); });
}

Bands::Pointer
DrawPoints(int width, int height, const Values & nanometres, int step)
{
  return DrawBands(width, height, nanometres, [&](int x, int y, int) {
    return (width - 1 - x) % step == 0 && (height - 1 - y) % step == 0 ? 1e17 : 0;
  });
}

Values
PixelsOf(const Bands & image)
{
  return { image.GetBufferPointer(), image.GetBufferPointer() + image.GetBufferedRegion().GetNumberOfPixels() };
}

double
RelativeError(const Bands & image, const Values & truth)
{
  return std::sqrt(SquaredDistance(image, truth) / std::inner_product(truth.begin(), truth.end(), truth.begin(), 0.0));
}

std::string
DescribeError(const Bands & image, const Values & truth)
{
  const double peak = *std::max_element(truth.begin(), truth.end());
  const double ratio = 10 * std::log10(peak * peak * static_cast<double>(truth.size()) / SquaredDistance(image, truth));
  return Text(RelativeError(image, truth), ", ", ratio, " dB");
}

Spot
SpotAt(const Bands & image, int x, int y, int band, int radius)
{
  Spot spot{};
  for (int j = y - radius; j <= y + radius; ++j)
  {
    for (int i = x - radius; i <= x + radius; ++i)
    {
      const double value =
        image.GetBufferedRegion().IsInside(MakeIndex(i, j, band)) ? image.GetPixel(MakeIndex(i, j, band)) : 0;
      spot = { spot.light + value, spot.x + value * i, spot.y + value * j };
    }
  }
  return { spot.light, spot.x / spot.light, spot.y / spot.light };
}

double
Coma(double x, double y, double field, double wavelength)
{
  const double phase = Pi * std::hypot(x, y) / (5 * wavelength) + 1e-6;
  const double tail = std::pow((x - 4 * um * field) / (2.5 * um), 2) + std::pow((y - um * field) / (1.5 * um), 2);
  return std::pow(2 * j1(phase) / phase, 2) + 0.4 * field * std::exp(-tail / 2);
}

RayTraceLens::Pointer
MakeLens(const Values & heights, const Values & nanometres, int side, const PsfFormula & formula)
{
  const double spacing = 0.25 * OpticsUnits::um;
  const double first = -0.5 * (side - 1) * spacing;
  const Values wavelengths = InMillimetres(nanometres);
  const auto   lens = RayTraceLens::New();
  lens->SetFocalLength(2);
  lens->SetWorkingFNumber(4);
  lens->SetPSFGrid(heights, wavelengths);
  const auto psf = RayTraceLens::PSFImageType::New();
  psf->SetRegions(MakeSize(side, side));
  psf->SetSpacing(MakeVector(spacing, spacing));
  psf->SetOrigin(MakePoint(first, first));
  psf->Allocate();
  for (unsigned int i = 0; i < heights.size() * wavelengths.size(); ++i)
  {
    const unsigned int height = i / wavelengths.size();
    const unsigned int band = i % wavelengths.size();
    for (int at = 0; at < side * side; ++at)
    {
      const auto [row, column] = std::div(at, side);
      psf->GetBufferPointer()[at] = static_cast<float>(
        formula(first + column * spacing, first + row * spacing, heights[height] / heights.back(), wavelengths[band]));
    }
    lens->SetPSF(height, band, psf);
  }
  return lens;
}
} // namespace itk::optics::test
