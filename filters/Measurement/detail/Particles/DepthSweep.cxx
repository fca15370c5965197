// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Particles/DepthSweep.h"

#include "Core/detail/FastLength.h"

namespace itk::optics
{
std::vector<Glint>
DepthSweep::Run(DataManager & data, const Fringes & fringes, int bin, double wavelength, std::array<double, 2> depths)
{
  const int          width = FastLength(fringes.width);
  const int          height = FastLength(fringes.height);
  const std::size_t  count = static_cast<std::size_t>(width) * height;
  std::vector<float> padded(count);
  for (std::ptrdiff_t y = 0; y < fringes.height; ++y)
  {
    std::copy_n(&fringes.values[y * fringes.width], fringes.width, &padded[y * width]);
  }
  m_Engine.Bind(data);
  const Plane source = Plane::Dense(m_Source.Take<float>(data, count), PixelType::Float32, width, height);
  const Plane field = m_Field.Field(data, width, height);
  auto *      onDevice = m_Brightest.Take<Brightest>(data, count);
  data.device->ThreadQueue()->Upload(source.At(padded.data()), source);

  // Half way between two planes, a point has lost about a third of its amplitude.
  const int           planes = static_cast<int>((depths[1] - depths[0]) * wavelength / (6.0 * bin * bin)) + 1;
  const double        step = (depths[1] - depths[0]) / planes;
  PropagationSettings settings;
  settings.light.wavelength = wavelength;
  settings.axes = { HologramAxis{ width, 1.0 * bin, 0, width }, HologramAxis{ height, 1.0 * bin, 0, height } };
  for (int plane = 0; plane < planes; ++plane)
  {
    using Source = FieldEngine::Source;
    settings.light.distance = -(depths[0] + (plane + 0.5) * step);
    m_Engine.Propagate(settings, source, field, plane == 0 ? Source::FirstOfMany : Source::SameAsLast, false);
    m_Kernels.For(data.device, data.host)
      .Run(LatticeOf(field), KeepBrightest{ field.Row<Complex>(0), static_cast<float>(plane), onDevice });
  }
  std::vector<Brightest> brightest(count);
  const Plane            onHost = Plane::Dense(brightest.data(), PixelType::Complex64, width, height);
  data.device->ThreadQueue()->Download(onHost.At(onDevice), onHost);

  constexpr double   standsOut = 8;
  const double       mean = fringes.MeanSquare();
  std::vector<Glint> glints;
  for (int y = 0; y < fringes.height; ++y)
  {
    for (int x = 0; x < fringes.width; ++x)
    {
      const auto at = [&](int right, int down) {
        return brightest[static_cast<std::size_t>(std::clamp(y + down, 0, height - 1)) * width +
                         std::clamp(x + right, 0, width - 1)]
          .intensity;
      };
      const float peak = at(0, 0);
      bool        isPeak = peak > standsOut * mean;
      for (int other = 0; isPeak && other < 25; ++other)
      {
        isPeak = at(other % 5 - 2, other / 5 - 2) <= peak;
      }
      if (isPeak)
      {
        const auto centre = [&](int place, float before, float after) {
          return (place + 0.5 + (after - before) / (2 * (2 * peak - before - after) + 1e-30)) * bin - 0.5;
        };
        const double z = depths[0] + (brightest[static_cast<std::size_t>(y) * width + x].plane + 0.5) * step;
        glints.push_back(
          { { centre(x, at(-1, 0), at(1, 0)), centre(y, at(0, -1), at(0, 1)), z, 1.0 * bin, {} }, step, peak / mean });
      }
    }
  }
  return glints;
}
} // namespace itk::optics
