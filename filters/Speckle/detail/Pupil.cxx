// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/Pupil.h"

#include "Core/detail/Error.h"
#include "Core/detail/Zernike.h"

#include <algorithm>

namespace itk::optics
{
namespace
{
void
AddMultiple(double factor, const std::vector<float> & mode, std::vector<float> & sum)
{
  std::transform(
    sum.begin(), sum.end(), mode.begin(), sum.begin(), [times = static_cast<float>(factor)](float a, float b) {
      return a + times * b;
    });
}
} // namespace

Pupil::Pupil(int side, double diameter, double obstruction, int modes)
  : m_Side(side)
{
  const auto sampled = [&](const auto & function) {
    const double       middle = (side - 1) / 2.0;
    std::vector<float> values;
    for (int at = 0; at < side * side; ++at)
    {
      const auto place = std::div(at, side);
      values.push_back(static_cast<float>(function(place.rem - middle, place.quot - middle)));
    }
    return values;
  };
  m_Amplitudes = sampled([&](double x, double y) {
    const auto within = [&](double width) {
      return width > 0 ? std::clamp(width / 2 - std::hypot(x, y) + 0.5, 0.0, 1.0) : 0;
    };
    return within(diameter) - within(diameter * obstruction);
  });
  if (modes > 2 && 3 * Zernike::Noll(modes + 1).order > diameter * (1 - obstruction))
  {
    throw Error(Text("the pupil has too few samples for ", modes, " modes; simulate a larger field"));
  }

  for (int number = 1; modes > 0 && number <= modes + 1; ++number)
  {
    std::vector<float> mode = sampled([&, zernike = Zernike::Noll(number)](double x, double y) {
      const double radius = std::max(std::hypot(x, y), diameter / 2); // beyond the rim it would soar
      return number > 3 ? zernike(x / radius, y / radius) : zernike(2 * x / diameter, 2 * y / diameter);
    });
    for (const std::vector<float> & lower : m_Modes)
    {
      AddMultiple(-Product(mode, lower), lower, mode);
    }
    AddMultiple(1 / std::sqrt(Product(mode, mode)) - 1, mode, mode);
    m_Modes.push_back(std::move(mode));
  }
}

double
Pupil::Product(const std::vector<float> & a, const std::vector<float> & b) const
{
  double sum = 0;
  for (std::size_t at = 0; at < a.size(); ++at)
  {
    sum += m_Amplitudes[at] * a[at] * b[at];
  }
  return sum;
}

std::vector<float>
Pupil::MirrorFor(const std::vector<float> & wavefront, const std::vector<double> & efficiencies) const
{
  std::vector<float> mirror(wavefront.size());
  for (std::size_t mode = 0; mode < efficiencies.size(); ++mode)
  {
    AddMultiple(efficiencies[mode] * Product(wavefront, m_Modes.at(mode + 1)), m_Modes[mode + 1], mirror);
  }
  return mirror;
}

void
Pupil::Transfer(const std::vector<float> & wavefront,
                const FftwSquare &         fft,
                int                        side,
                std::vector<Complex> &     wave,
                std::vector<float> &       square) const
{
  std::fill(wave.begin(), wave.end(), Complex{});
  for (int y = 0; y < m_Side; ++y)
  {
    for (int x = 0; x < m_Side; ++x)
    {
      wave[y * side + x] = PhaseFactor(wavefront[y * m_Side + x] / (2 * Pi)) * m_Amplitudes[y * m_Side + x];
    }
  }
  fft.Forward(wave.data());
  std::transform(wave.begin(), wave.end(), square.begin(), [](const Complex & value) { return Intensity(value); });
  fft.Forward(square.data(), wave.data());
}
} // namespace itk::optics
