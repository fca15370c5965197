// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/DoubleStar/StarSpectra.h"

#include "Speckle/detail/FftwSquare.h"

#include <numeric>

namespace itk::optics::doublestar
{
Cutout::Cutout(int side, int frameSize, double centre)
  : length(std::min(side, frameSize))
  , first(std::clamp(static_cast<int>(std::lround(centre)) - length / 2, 0, frameSize - length))
{}

double
Cutout::Weight(double place) const
{
  const double taper = std::min(length / 8.0, 16.0);
  const double inside = std::min(place - first + 0.5, first + length - 0.5 - place) / taper;
  return inside >= 1 ? 1 : std::pow(std::sin(Pi / 2 * std::max(inside, 0.0)), 2);
}

std::vector<float>
Runs::Total() const
{
  std::vector<float> total(sums[0].size());
  for (const auto & sum : sums)
  {
    std::transform(sum.begin(), sum.end(), total.begin(), total.begin(), std::plus<>());
  }
  return total;
}

std::vector<std::vector<float>>
Runs::Deviations() const
{
  const std::vector<float> total = Total();
  auto                     deviations = sums;
  for (std::size_t run = 0; run < sums.size(); ++run)
  {
    std::transform(
      sums[run].begin(), sums[run].end(), total.begin(), deviations[run].begin(), [&](float own, float all) {
        return static_cast<float>(own - shares[run] * all);
      });
  }
  return deviations;
}

double
VarianceOf(const std::vector<std::vector<float>> & deviations, const std::vector<double> & weights)
{
  double squares = 0;
  for (const auto & run : deviations)
  {
    squares += std::pow(std::inner_product(weights.begin(), weights.end(), run.begin(), 0.0), 2);
  }
  // One degree of freedom is the mean's, and with one more the root covers as often as Student's t does.
  const auto count = static_cast<double>(deviations.size());
  return squares * count / (count - 2);
}

namespace
{
/** Writes a frame's cutout to the corner of a square that is otherwise zero. */
void
Cut(const StarFrames & frames, const StarFrames::Frame & frame, double scale, StarMap & square)
{
  const Cutout        columns(square.width, frames.burst.pixels.width, frame.centre.real());
  const Cutout        rows(square.height, frames.burst.height, frame.centre.imag());
  std::vector<double> taper(columns.length);
  for (int x = 0; x < columns.length; ++x)
  {
    taper[x] = columns.Weight(columns.first + x);
  }
  std::fill(square.values.begin(), square.values.end(), 0.f);
  for (int y = rows.first; y < rows.first + rows.length; ++y)
  {
    const double weight = scale * rows.Weight(y);
    for (int x = columns.first; x < columns.first + columns.length; ++x)
    {
      const float pattern = frames.fixedPattern.values.empty() ? 0 : frames.fixedPattern(x, y);
      square(x - columns.first, y - rows.first) =
        static_cast<float>(weight * taper[x - columns.first] * (frames.Light(x, y, frame) - pattern));
    }
  }
}
} // namespace

StarSpectra::StarSpectra(const Host & host, const StarFrames & frames, const SeeingDisc & disc, int side, double cutoff)
  : plane{ side }
  , frameCount(frames.used.size())
  , frameSize{ frames.burst.pixels.width, frames.burst.height }
{
  const std::size_t runs = std::min<std::size_t>(32, frameCount / 2);
  power = { std::vector(runs, std::vector<float>(plane.Bins())), std::vector<double>(runs) };
  m_Skew = power;
  // It leaves out the seeing disc and the noise beyond the cut-off.
  std::vector<float> bandPass(plane.Bins());
  for (int bin = 0; bin < plane.Bins(); ++bin)
  {
    const double radius = std::abs(FrequencyOf(bin));
    const double low = std::min(1 / disc.width, cutoff / 4);
    bandPass[bin] = static_cast<float>(-std::expm1(-std::pow(radius / low, 4)) *
                                       std::sqrt(std::max(1 - radius / cutoff, 0.0)) / side);
  }
  const FftwSquare fft(side, *host.fftwLock);
  const double     scale = 1 / (std::max(disc.Profile(0), 1e-15) * side);
  host.parallelFor(static_cast<int>(runs), [&](int run, int) {
    StarMap              square(side, side);
    std::vector<Complex> spectrum(plane.Bins());
    std::vector<Complex> other(plane.Bins());
    const std::size_t    first = run * frameCount / runs;
    const std::size_t    end = (run + 1) * frameCount / runs;
    const float          share = 1 / static_cast<float>(frameCount);
    power.shares[run] = m_Skew.shares[run] = static_cast<double>(end - first) / static_cast<double>(frameCount);
    for (std::size_t frame = first; frame < end; ++frame)
    {
      Cut(frames, frames.used[frame], scale, square);
      fft.Forward(square.values.data(), spectrum.data());
      for (int bin = 0; bin < plane.Bins(); ++bin)
      {
        power.sums[run][bin] += share * Intensity(spectrum[bin]);
        other[bin] = spectrum[bin] = spectrum[bin] * bandPass[bin];
      }
      // The spectrum of the square is the sum of F(u) F(v - u) over u.
      fft.Inverse(other.data(), square.values.data());
      std::for_each(square.values.begin(), square.values.end(), [](float & value) { value *= value; });
      fft.Forward(square.values.data(), other.data());
      for (int bin = 0; bin < plane.Bins(); ++bin)
      {
        m_Skew.sums[run][bin] += share * (other[bin] * Conjugate(spectrum[bin])).im;
      }
    }
  });
}

double
StarSpectra::Asymmetry(Point offset) const
{
  std::vector<double> weights(plane.Bins());
  for (int bin = 0; bin < plane.Bins(); ++bin)
  {
    const Point frequency = FrequencyOf(bin);
    weights[bin] = (frequency.real() == 0 ? 0.5 : 1) * std::sin(2 * Pi * Dot(frequency, offset));
  }
  const std::vector<float> skew = m_Skew.Total();
  const double             variance = VarianceOf(m_Skew.Deviations(), weights);
  return variance > 0 ? std::inner_product(weights.begin(), weights.end(), skew.begin(), 0.0) / std::sqrt(variance) : 0;
}
} // namespace itk::optics::doublestar
