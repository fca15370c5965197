// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/ValueDisplay.h"

#include "Core/detail/Quantile.h"

namespace itk::optics
{
namespace
{
constexpr int ProfileSamples = 512;
constexpr int RangeSamples = 8192;

std::vector<int>
PlacesFor(const Plane & image, const ValueDisplay::Line & line)
{
  std::vector<int> places;
  for (int i = 0; i < ProfileSamples; ++i)
  {
    const auto along = [&](int axis, int side) {
      const double part = line[axis] + (line[2 + axis] - line[axis]) * i / (ProfileSamples - 1);
      return std::clamp(static_cast<int>(part * side), 0, side - 1);
    };
    places.push_back(along(1, image.height) * image.width + along(0, image.width));
  }
  for (int i = 0; i < RangeSamples; ++i)
  {
    const auto [x, y] = SpreadPixel(i, RangeSamples, image.width, image.height);
    places.push_back(y * image.width + x);
  }
  return places;
}
} // namespace

void
ValueDisplay::Sample(const DeviceReal & image, const Line & line)
{
  constexpr int count = ProfileSamples + RangeSamples;
  const auto [plane, device] = PixelsOf(image);
  const std::string key = Text(device.get(), ' ', plane.width, ' ', plane.height, Point<double, 4>(line));
  if (std::exchange(m_Placed, key) != key)
  {
    std::vector<int> places = PlacesFor(plane, line);
    const Plane      table = Plane::Dense(places.data(), PixelType::Int32, count, 1);
    m_Places.Resize(device, table.DenseBytes());
    m_Picked.Resize(device, sizeof(float) * count);
    device->ThreadQueue()->Upload(table, table.At(m_Places.Write()));
  }
  m_Kernels.For(device, m_Host)
    .Run({ { count, 1, 1 } },
         PickValues{
           plane.Row<float>(0), static_cast<const int *>(m_Places.Read()), static_cast<float *>(m_Picked.Write()) });
  m_Values.resize(count);
  const Plane values = Plane::Dense(m_Values.data(), PixelType::Float32, count, 1);
  device->ThreadQueue()->Download(values.At(m_Picked.Read()), values);
  FollowRange();
}

std::vector<float>
ValueDisplay::Profile() const
{
  return { m_Values.begin(), m_Values.begin() + (m_Values.empty() ? 0 : ProfileSamples) };
}

void
ValueDisplay::FollowRange()
{
  const std::vector<float> spread(m_Values.begin() + ProfileSamples, m_Values.end());
  const double             lower = Quantile(spread, 0.0003);
  const double             upper = Quantile(spread, 0.9997);
  const double             width = upper > lower ? upper - lower : std::max(std::abs(upper), 1.0);
  if (m_Steady)
  {
    const auto [least, most] = *m_Steady;
    if (const double slack = 0.1 * (most - least); lower > least - slack && upper < most + slack && width > 5 * slack)
    {
      return;
    }
  }
  const double step = std::pow(10, std::floor(std::log10(width / 3))) / 2;
  m_Steady = { std::floor(lower / step) * step, std::ceil((lower + width) / step) * step };
}

auto
ValueDisplay::Map(const DeviceReal & image, const Range & range) -> const Picture &
{
  const auto [plane, device] = PixelsOf(image);
  m_Kernels.For(device, m_Host)
    .Run({ { plane.width, plane.height, 1 } },
         QuantizeValues{ plane.Row<float>(0),
                         static_cast<float>(range[0]),
                         static_cast<float>(254 / (range[1] - range[0])),
                         Overwrite(*m_Picture, image, device).Row<std::uint8_t>(0) });
  return *m_Picture;
}
} // namespace itk::optics
