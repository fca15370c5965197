// SPDX-License-Identifier: Apache-2.0
// Prints filters/Speckle/detail/Correction/CorrectionTable.inc, in some minutes.
#include "Speckle/detail/Correction/CorrectionTable.h"
#include "Speckle/detail/PhaseScreen.h"
#include "Speckle/detail/Pupil.h"
#include "Speckle/detail/Tiles.h"

#include <algorithm>
#include <complex>
#include <iostream>

namespace
{
using namespace itk::optics;
using namespace itk::optics::correction_table;
using Values = std::vector<std::complex<float>>;

constexpr int       Frames = 1200;
constexpr HalfPlane Spectrum{ 2 * Diameter };

/** Tiles are aligned on their lowest frequencies, which reach about this share of the cut-off. */
constexpr double AlignedBand = 0.16;

/** One frequency in all frames. */
struct Sample
{
  Place  place;
  double radius;
  Values values;

  std::complex<double>
  Aligned(int frame, const std::vector<std::complex<float>> & slopes) const
  {
    const Complex turn =
      PhaseFactor(-(1.0 * slopes[frame].real() * place.x + 1.0 * slopes[frame].imag() * place.y) / (2 * Pi));
    return values[frame] * std::complex<float>(turn.re, turn.im);
  }

  std::complex<double>
  Mean(const Values & slopes) const
  {
    std::complex<double> sum;
    for (int frame = 0; frame < Frames; ++frame)
    {
      sum += Aligned(frame, slopes);
    }
    return sum / (1.0 * Frames);
  }

  /** The mean of the power, or of its square. */
  double
  Moment(bool isSquared) const
  {
    double sum = 0;
    for (const auto & value : values)
    {
      const double power = std::norm(value);
      sum += isSquared ? power * power : power;
    }
    return sum / Frames;
  }
};

std::vector<Sample>
MakeSamples()
{
  std::vector<Sample> samples;
  for (int bin = 0; bin < Spectrum.Bins(); ++bin)
  {
    const Place  u = Spectrum.FrequencyOf(bin);
    const double radius = std::hypot(u.x, u.y);
    const auto   isNear = [&](int ring) { return std::abs(radius - ring) < RingReach; };
    if ((u.x > 0 || u.y > 0) && (radius < AlignedBand * Diameter || std::any_of(Rings.begin(), Rings.end(), isNear)))
    {
      samples.push_back({ u, radius, Values(Frames) });
    }
  }
  return samples;
}

/** The slopes of the frames' phases, weighted as WeighLowBand does. */
Values
Align(const std::vector<Sample> & samples)
{
  Values slopes(Frames);
  for (const double exponent : { 8, 48, 48 })
  {
    std::vector<std::complex<double>> pulls(Frames);
    double                            stiffness = 1e-300;
    for (const Sample & sample : samples)
    {
      if (sample.radius < AlignedBand * Diameter)
      {
        const auto   mean = sample.Mean(slopes);
        const double ratio = std::norm(mean) / sample.Moment(false);
        const double weight = ratio > 0.4 ? std::pow(ratio, exponent) : 0;
        stiffness += weight * sample.radius * sample.radius / 2;
        for (int frame = 0; frame < Frames && weight > 0; ++frame)
        {
          pulls[frame] += weight * (sample.Aligned(frame, slopes) / mean).imag() *
                          std::complex<double>(sample.place.x, sample.place.y);
        }
      }
    }
    for (int frame = 0; frame < Frames; ++frame)
    {
      slopes[frame] += pulls[frame] / stiffness;
    }
  }
  return slopes;
}

class Simulation
{
public:
  /** A line for each D/r0. */
  std::string
  Run(int order, double leftover)
  {
    std::vector<double> efficiencies((order + 1) * (order + 2) / 2 - 1, 1 - leftover);
    efficiencies[0] = efficiencies[1] = 1;
    std::vector<std::vector<float>> wavefronts;
    for (int frame = 0; frame < Frames; ++frame)
    {
      std::vector<float> & wavefront = wavefronts.emplace_back(m_Screen.Draw(frame));
      const auto           mirror = m_Pupil.MirrorFor(wavefront, efficiencies);
      std::transform(wavefront.begin(), wavefront.end(), mirror.begin(), wavefront.begin(), std::minus<>());
    }
    Record(0, wavefronts[0], 0);
    m_Telescope.clear();
    std::for_each(m_Samples.begin(), m_Samples.end(), [&](const Sample & sample) {
      m_Telescope.push_back(std::norm(sample.values[0]));
    });
    std::string lines;
    for (int ratio = 0; ratio < Ratios; ++ratio)
    {
      for (int frame = 0; frame < Frames; ++frame)
      {
        Record(frame, wavefronts[frame], std::pow(LeastRatio * std::exp2(ratio / 2.0) / Diameter, 5.0 / 6));
      }
      lines += Describe();
    }
    return lines;
  }

private:
  void
  Record(int frame, std::vector<float> wavefront, double strength)
  {
    std::for_each(wavefront.begin(), wavefront.end(), [&](float & phase) { phase *= static_cast<float>(strength); });
    m_Pupil.Transfer(wavefront, m_Fft, Spectrum.side, m_Wave, m_Square);
    for (Sample & sample : m_Samples)
    {
      const Complex value = m_Wave[Spectrum.At(sample.place.x, sample.place.y)] * (1 / m_Wave[0].re);
      sample.values[frame] = { value.re, value.im };
    }
  }

  std::string
  Describe() const
  {
    const Values                        slopes = Align(m_Samples);
    std::array<std::string, Statistics> parts;
    for (const int ring : Rings)
    {
      double telescope = 0;
      double power = 0;
      double coherent = 0;
      double flicker = 0;
      for (std::size_t i = 0; i < m_Samples.size(); ++i)
      {
        if (const Sample & sample = m_Samples[i]; std::abs(sample.radius - ring) < RingReach)
        {
          const double own = sample.Moment(false);
          telescope += m_Telescope[i];
          power += own;
          coherent += std::norm(sample.Mean(slopes));
          flicker += sample.Moment(true) / own - own;
        }
      }
      const double ratio = std::clamp((Frames * coherent / power - 1) / (Frames - 1), 1e-3, 1 - 1e-7);
      const auto   add = [&](Statistic statistic, double value) {
        parts[statistic] += std::to_string(std::lround(std::log(value) / Unit)) + ',';
      };
      add(Loss, -std::log(power / telescope));
      add(Incoherence, -std::log(ratio));
      add(Flicker, std::max(flicker / power, 1e-7));
    }
    return parts[Loss] + parts[Incoherence] + parts[Flicker] + '\n';
  }

  std::mutex           m_Lock;
  Pupil                m_Pupil{ Diameter, Diameter, 0, (Orders.back() + 1) * (Orders.back() + 2) / 2 - 1 };
  PhaseScreen          m_Screen{ Diameter, m_Lock };
  FftwSquare           m_Fft{ Spectrum.side, m_Lock };
  std::vector<Complex> m_Wave{ std::vector<Complex>(std::size_t{ 4 } * Diameter * Diameter) };
  std::vector<float>   m_Square{ std::vector<float>(m_Wave.size()) };
  std::vector<Sample>  m_Samples{ MakeSamples() };
  std::vector<double>  m_Telescope; ///< T^2 of each sample
};
} // namespace

int
main()
try
{
  std::cout << "// Written by test/Speckle/MakeCorrectionTable.cxx. CorrectionTable.h tells the order.\n";
  Simulation simulation;
  for (const int order : Orders)
  {
    std::string lines;
    for (const double leftover : Leftovers)
    {
      lines = order > 1 || lines.empty() ? simulation.Run(order, leftover) : lines;
      std::cout << lines << std::flush;
    }
  }
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
