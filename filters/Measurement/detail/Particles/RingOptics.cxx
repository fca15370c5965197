// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Particles/RingOptics.h"

#include "Core/detail/Complex.h"
#include "Core/detail/Host.h"

#include <algorithm>

namespace itk::optics
{
namespace
{
constexpr double Nyquist = 0.5;
constexpr double Margin = 24; ///< pixels beyond the rays, for the ringing of the band's edge

/** The sum of the rows of a matrix, each times its factor, over the first so many columns. */
ITK_OPTICS_VECTORIZED std::vector<float>
SumOfRows(const std::vector<float> & matrix,
          std::size_t                stride,
          const std::vector<float> & factors,
          std::size_t                columns)
{
  std::vector<float> sum(columns);
  for (std::size_t row = 0; row < factors.size(); ++row)
  {
    const float * values = &matrix[row * stride];
    const float   factor = factors[row];
    for (std::size_t column = 0; factor != 0 && column < columns; ++column)
    {
      sum[column] += factor * values[column];
    }
  }
  return sum;
}

double
TangentOf(double sine)
{
  return sine / std::sqrt(1 - sine * sine);
}
} // namespace

RingOptics::RingOptics(double wavelength, double farthest, double diagonal)
  : m_Wavelength(wavelength)
{
  constexpr double greatestReach = 1024;
  const double     band = std::min(Nyquist, WidestSine / wavelength);
  m_Reach = std::min({ farthest * TangentOf(band * wavelength) + diagonal / 16, diagonal, greatestReach }) + Margin;
  m_Step = 1 / (2.2 * m_Reach);
  const auto rings = static_cast<std::size_t>(m_Reach * RingsToPixel);
  const auto count = static_cast<std::size_t>(band / m_Step);
  m_ByRing.resize(rings * count);
  m_ByFrequency.resize(rings * count);
  for (std::size_t number = 0; number < count; ++number)
  {
    const double frequency = Frequency(number);
    // The midpoint rule is a twelfth too heavy at the centre, which would spread as a pedestal.
    m_Areas.push_back(static_cast<float>(2 * Pi * frequency * m_Step * (number == 0 ? 11.0 / 12 : 1)));
    m_Turns.push_back(std::sqrt(1 / (wavelength * wavelength) - frequency * frequency) - 1 / wavelength);
    const double half = Pi * frequency / RingsToPixel;
    const auto   ofLines = static_cast<float>(std::pow(half / std::sin(half), 2)); // undoes the lines between rings
    for (std::size_t ring = 0; ring < rings; ++ring)
    {
      const float bessel = ofLines * j0f(static_cast<float>(2 * half * static_cast<double>(ring)));
      m_ByRing[ring * count + number] = bessel;
      m_ByFrequency[number * rings + ring] = bessel * m_Areas.back();
    }
  }
}

double
RingOptics::Band(double z) const
{
  return std::min(Frequency(m_Areas.size()), (m_Reach - Margin) / std::hypot(m_Reach - Margin, z) / m_Wavelength);
}

int
RingOptics::RingsOf(const Particle & disc) const
{
  const double reach = disc.z * TangentOf(Band(disc.z) * m_Wavelength) + disc.radius + Margin;
  return static_cast<int>(std::min(reach, m_Reach) * RingsToPixel);
}

RingOptics::Spectrum
RingOptics::Disc(double radius, double z) const
{
  const double band = Band(z);
  Spectrum     disc(m_Areas.size());
  for (std::size_t number = 0; number < disc.size() && Frequency(number) < band; ++number)
  {
    const double frequency = Frequency(number);
    const double edge = std::min((1 - frequency / band) / 0.15, 1.0);
    disc[number] = static_cast<float>(edge * edge * (3 - 2 * edge) * radius / frequency *
                                      j1f(static_cast<float>(2 * Pi * radius * frequency)));
  }
  return disc;
}

std::array<RingOptics::Spectrum, 2>
RingOptics::Transfer(double z) const
{
  std::array<Spectrum, 2> parts{ m_Areas, m_Areas };
  for (std::size_t number = 0; number < m_Turns.size(); ++number)
  {
    const Complex factor = PhaseFactor(z * m_Turns[number]);
    parts[0][number] = factor.re;
    parts[1][number] = factor.im;
  }
  return parts;
}

std::array<RingOptics::Spectrum, 2>
RingOptics::Wave(const Particle & disc) const
{
  const Spectrum shape = Disc(disc.radius, disc.z);
  auto           parts = Transfer(disc.z);
  const Complex  contrast{ static_cast<float>(disc.contrast.real()), static_cast<float>(disc.contrast.imag()) };
  for (std::size_t number = 0; number < shape.size(); ++number)
  {
    const Complex value = Complex{ parts[0][number], parts[1][number] } * contrast * shape[number];
    parts[0][number] = value.re;
    parts[1][number] = value.im;
  }
  return parts;
}

std::array<RingOptics::Profile, 2>
RingOptics::WaveInRings(const Particle & disc, int rings) const
{
  const auto wave = Wave(disc);
  return { ProfileOf(wave[0], rings), ProfileOf(wave[1], rings) };
}

RingOptics::Spectrum
RingOptics::Weights(const Particle & disc) const
{
  Spectrum weights = m_Areas;
  for (std::size_t number = 0; number < weights.size(); ++number)
  {
    weights[number] /=
      static_cast<float>(1 + std::pow(0.7 * DepthOfShadow(disc) / (disc.radius * Frequency(number)), 2));
  }
  return weights;
}

RingOptics::Spectrum
RingOptics::SpectrumOf(const Profile & sums) const
{
  return SumOfRows(m_ByRing, m_Areas.size(), sums, m_Areas.size());
}

RingOptics::Profile
RingOptics::ProfileOf(const Spectrum & spectrum, int rings) const
{
  return SumOfRows(m_ByFrequency, m_ByFrequency.size() / m_Areas.size(), spectrum, rings);
}
} // namespace itk::optics
