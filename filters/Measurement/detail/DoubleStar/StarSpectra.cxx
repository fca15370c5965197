// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/DoubleStar/StarSpectra.h"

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

template <typename TLight>
std::vector<Complex>
StarSpectra::SpectrumOf(Point centre, const TLight & light) const
{
  const Cutout        columns(plane.side, frameSize[0], centre.real());
  const Cutout        rows(plane.side, frameSize[1], centre.imag());
  std::vector<double> taper(columns.length);
  for (int x = 0; x < columns.length; ++x)
  {
    taper[x] = columns.Weight(columns.first + x);
  }
  StarMap square(plane.side, plane.side);
  for (int y = 0; y < rows.length; ++y)
  {
    const double weight = m_Scale * rows.Weight(rows.first + y);
    for (int x = 0; x < columns.length; ++x)
    {
      square(x, y) = static_cast<float>(weight * taper[x] * light(columns.first + x, rows.first + y));
    }
  }
  std::vector<Complex> spectrum(plane.Bins());
  m_Fft.Forward(square.values.data(), spectrum.data());
  return spectrum;
}

std::vector<Complex>
StarSpectra::SpectrumOf(const StarFrames::Frame & frame) const
{
  return SpectrumOf(frame.centre, [&](int x, int y) {
    return m_Frames.Light(x, y, frame) - (m_SubtractsMean ? m_Frames.mean(x, y) : 0);
  });
}

StarMap
StarSpectra::SpecklesOf(std::vector<Complex> spectrum) const
{
  std::transform(spectrum.begin(), spectrum.end(), m_BandPass.begin(), spectrum.begin(), std::multiplies<>());
  StarMap speckles(plane.side, plane.side);
  m_Fft.Inverse(spectrum.data(), speckles.values.data());
  return speckles;
}

StarSpectra::StarSpectra(const Host & host, const StarFrames & frames, const SeeingDisc & disc, int side, double cutoff)
  : plane{ side }
  , frameCount(frames.used.size())
  , frameSize{ frames.burst.pixels.width, frames.burst.height }
  , m_Host(host)
  , m_Frames(frames)
  , m_Fft(side, *host.fftwLock)
  , m_Scale(1 / (std::max(disc.Profile(0), 1e-15) * side))
  , m_SubtractsMean(frames.hasFixedPattern)
{
  const double low = std::min(1 / disc.width, cutoff / 4);
  for (int bin = 0; bin < plane.Bins(); ++bin)
  {
    const double radius = std::abs(FrequencyOf(bin));
    m_BandPass.push_back(static_cast<float>(-std::expm1(-std::pow(radius / low, 4)) *
                                            std::sqrt(std::max(1 - radius / cutoff, 0.0)) / side));
  }
  // What all frames share does not average out, and no error would allow for it: two warm pixels would pass for two
  // stars, and so would the lumps of a long exposure.
  Accumulate();
  if (!m_SubtractsMean && IsSteady(cutoff))
  {
    m_SubtractsMean = true;
    Accumulate();
  }
}

void
StarSpectra::Accumulate()
{
  const std::size_t runs = std::min<std::size_t>(32, frameCount / 2);
  power = m_Skew = { std::vector(runs, std::vector<float>(plane.Bins())), std::vector<double>(runs) };
  m_Host.parallelFor(static_cast<int>(runs), [&](int run, int) {
    const std::size_t    first = run * frameCount / runs;
    const std::size_t    end = (run + 1) * frameCount / runs;
    const float          share = 1 / static_cast<float>(frameCount);
    std::vector<Complex> pairs(plane.Bins());
    power.shares[run] = m_Skew.shares[run] = static_cast<double>(end - first) / static_cast<double>(frameCount);
    for (std::size_t frame = first; frame < end; ++frame)
    {
      // The spectrum of an image's square is the sum of F(u) F(v - u) over u.
      const std::vector<Complex> spectrum = SpectrumOf(m_Frames.used[frame]);
      StarMap                    speckles = SpecklesOf(spectrum);
      std::for_each(speckles.values.begin(), speckles.values.end(), [](float & value) { value *= value; });
      m_Fft.Forward(speckles.values.data(), pairs.data());
      for (int bin = 0; bin < plane.Bins(); ++bin)
      {
        power.sums[run][bin] += share * Intensity(spectrum[bin]);
        m_Skew.sums[run][bin] += share * m_BandPass[bin] * (pairs[bin] * Conjugate(spectrum[bin])).im;
      }
    }
  });
}

bool
StarSpectra::IsSteady(double cutoff) const
{
  const std::vector<Complex> mean = SpectrumOf(m_Frames.used[frameCount / 2].centre, m_Frames.mean);
  const std::vector<float>   all = power.Total();
  std::array<double, 3>      fine{}; // the count, the power, and the mean frame's
  std::array<double, 3>      outer{};
  for (int bin = 0; bin < plane.Bins(); ++bin)
  {
    const double radius = std::abs(FrequencyOf(bin));
    if (const bool isOuter = radius > 0.55; isOuter || (radius > 0.2 * cutoff && radius < 0.7 * cutoff))
    {
      auto & sums = isOuter ? outer : fine;
      sums = { sums[0] + 1, sums[1] + all[bin], sums[2] + Intensity(mean[bin]) };
    }
  }
  const auto excess = [&](int which) { return fine[which] / fine[0] - outer[which] / outer[0]; };
  return excess(2) > 0.7 * excess(1);
}

Point
StarSpectra::Unfolded(Point offset, std::size_t count) const
{
  // Pixels that are a whole lag apart round the square lie across none, one or both of its edges.
  const int        side = plane.side;
  const std::array lag{ static_cast<int>(std::lround(offset.real())), static_cast<int>(std::lround(offset.imag())) };
  const auto       some = SomeOf(m_Frames, count);
  std::vector<std::array<double, 4>> products(some.size());
  m_Host.parallelFor(static_cast<int>(some.size()), [&](int frame, int) {
    const StarMap speckles = SpecklesOf(SpectrumOf(some[frame]));
    for (int y = 0; y < side; ++y)
    {
      const int row = (y + lag[1] + side) % side;
      for (int x = 0; x < side; ++x)
      {
        const int column = (x + lag[0] + side) % side;
        products[frame][(column == x + lag[0] ? 0 : 1) + (row == y + lag[1] ? 0 : 2)] +=
          speckles(x, y) * speckles(column, row);
      }
    }
  });
  Point  best = offset;
  double most = 0;
  for (int fold = 0; fold < 4; ++fold)
  {
    double sum = 0;
    double squares = 0;
    for (const auto & ofFrame : products)
    {
      sum += ofFrame[fold];
      squares += ofFrame[fold] * ofFrame[fold];
    }
    if (fold == 0 || sum > std::max(most, 2.5 * std::sqrt(squares)))
    {
      most = std::abs(sum);
      best =
        offset - Point(fold % 2 == 0 ? 0 : std::copysign(side, lag[0]), fold < 2 ? 0 : std::copysign(side, lag[1]));
    }
  }
  return best;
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
