// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDriftingCells_h
#define itkOpticsDriftingCells_h

#include "Core/detail/Lattice.h"
#include "itkOpticsPixelContainer.h"

#include <random>

namespace itk::optics::test
{
using Counts = itk::Image<std::uint16_t, 3>;

template <typename TImage>
typename TImage::Pointer
Pinned(const itk::Size<3> & size)
{
  auto image = TImage::New();
  image->SetRegions(size);
  itk::OpticsAllocatePinned(image.GetPointer());
  return image;
}

/** A dozen drifting round cells of up to 9 rad in 2048 rows, with shot noise. Within them the fringes fall to
 * `contrast`. */
inline Counts::Pointer
DriftingCells(const itk::Size<3> & size, int cells, double contrast)
{
  constexpr std::size_t unlike = 4;
  const auto            frames = Pinned<Counts>(size);
  const std::size_t     area = size[0] * size[1];
  std::minstd_rand      random(cells + 1);
  const auto            within = [&](double least, double most) {
    return std::uniform_real_distribution<double>(least, most)(random);
  };
  const auto                         width = static_cast<double>(size[0]);
  const auto                         height = static_cast<double>(size[1]);
  std::vector<std::array<double, 4>> dish(cells);
  std::generate(dish.begin(), dish.end(), [&] {
    return std::array{
      width * within(0.15, 0.85), height * within(0.15, 0.85), height * within(0.03, 0.06), within(3, 9) * height / 2048
    };
  });
  std::normal_distribution<double> noise;
  std::uint16_t *                  pixels = frames->GetBufferPointer();
  for (std::size_t at = 0; at < area * std::min<std::size_t>(size[2], unlike); ++at)
  {
    const auto position =
      PixelAt({ { static_cast<int>(size[0]), static_cast<int>(size[1]), unlike } }, static_cast<int>(at)).position;
    double phase = 0;
    for (const auto & [x, y, radius, peak] : dish)
    {
      const double away = std::pow(position[0] - x - position[2], 2) + std::pow(position[1] - y, 2);
      phase += peak * std::pow(std::max(1 - away / (radius * radius), 0.0), 2);
    }
    const double fringes = std::cos(phase + 2 * Pi * (0.27 * position[0] - 0.29 * position[1]));
    const double mean = 2000 + 1500 * (phase > 0.3 ? contrast : 1) * fringes;
    pixels[at] = static_cast<std::uint16_t>(mean + std::sqrt(mean) * noise(random));
  }
  for (std::size_t frame = unlike; frame < size[2]; ++frame)
  {
    std::copy_n(pixels + frame % unlike * area, area, pixels + frame * area);
  }
  return frames;
}
} // namespace itk::optics::test

#endif
