// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/Film/RigidMotion.h"

#include "Core/detail/FastLength.h"
#include "Speckle/detail/Burst.h"

#include <numeric>

namespace itk::optics
{
namespace
{
/** The correlations from which two pictures count as one scene, and from which a wider turn is not worth trying. */
constexpr double Alike = 0.3;
constexpr double Surely = 0.5;

/** Detail is what differs from the mean over so many pixels each way. */
constexpr int DetailReach = 6;
} // namespace

MotionSearch::MotionSearch(int width, int height, std::mutex & plannerLock)
  : m_Width(width)
  , m_Height(height)
  , m_Side(FastLength(std::max(width, height)))
  , m_Fft(m_Side, plannerLock)
{}

std::vector<float>
MotionSearch::DetailOf(const std::vector<float> & picture) const
{
  const auto averaged = [&](const std::vector<float> & values, int dx, int dy) {
    std::vector<float> means(values.size());
    for (int at = 0; at < m_Width * m_Height; ++at)
    {
      const auto place = std::div(at, m_Width);
      double     sum = 0;
      int        count = 0;
      for (int i = -DetailReach; i <= DetailReach; ++i)
      {
        const float value =
          values[Mirror(place.quot + i * dy, m_Height) * m_Width + Mirror(place.rem + i * dx, m_Width)];
        sum += IsPlausible(value) ? value : 0;
        count += IsPlausible(value) ? 1 : 0;
      }
      means[at] = static_cast<float>(sum / count);
    }
    return means;
  };
  const auto fade = [](int place, int size) {
    return std::min(1.f, 8.f * static_cast<float>(std::min(place, size - 1 - place)) / static_cast<float>(size));
  };
  std::vector<float> detail = averaged(averaged(picture, 1, 0), 0, 1);
  double             energy = 0;
  double             level = 0;
  for (int at = 0; at < m_Width * m_Height; ++at)
  {
    const bool isSound = IsPlausible(picture[at]);
    detail[at] = isSound ? (picture[at] - detail[at]) * fade(at % m_Width, m_Width) * fade(at / m_Width, m_Height) : 0;
    energy += std::pow(detail[at], 2);
    level += isSound ? std::pow(picture[at], 2) : 0;
  }
  if (energy <= 1e-12 * level) // rounding's
  {
    return {};
  }
  std::for_each(
    detail.begin(), detail.end(), [norm = static_cast<float>(std::sqrt(energy))](float & value) { value /= norm; });
  return detail;
}

std::vector<Complex>
MotionSearch::SpectrumOf(const std::vector<float> & detail, double angle) const
{
  const RigidMotion::Point middle((m_Width - 1) / 2.0, (m_Height - 1) / 2.0);
  const RigidMotion::Point back = std::polar(1.0, -angle);
  std::vector<float>       square(static_cast<std::size_t>(m_Side) * m_Side);
  for (int at = 0; at < m_Width * m_Height; ++at)
  {
    const auto place = std::div(at, m_Width);
    const auto from = middle + back * (RigidMotion::Point(place.rem, place.quot) - middle);
    const auto x = std::lround(from.real());
    const auto y = std::lround(from.imag());
    square[place.quot * m_Side + place.rem] =
      x >= 0 && y >= 0 && x < m_Width && y < m_Height ? detail[y * m_Width + x] : 0;
  }
  std::vector<Complex> spectrum(static_cast<std::size_t>(m_Side) * (m_Side / 2 + 1));
  m_Fft.Forward(square.data(), spectrum.data());
  return spectrum;
}

std::optional<RigidMotion>
MotionSearch::Find(const std::vector<float> & first, const std::vector<float> & second) const
{
  const std::vector<Complex> target = SpectrumOf(second, 0);
  std::vector<float>         correlation(static_cast<std::size_t>(m_Side) * m_Side);
  RigidMotion                best;
  double                     bestScore = 0;
  double                     byChance = 0; // the rms correlation over all shifts
  const auto                 tryAngle = [&](double angle) {
    std::vector<Complex> cross = SpectrumOf(first, angle);
    std::transform(cross.begin(), cross.end(), target.begin(), cross.begin(), [](const Complex & a, const Complex & b) {
      return Conjugate(a) * b;
    });
    m_Fft.Inverse(cross.data(), correlation.data());
    const auto peak = std::max_element(correlation.begin(), correlation.end());
    const auto lag = std::div(static_cast<int>(peak - correlation.begin()), m_Side);
    // A turn must earn its place, since a lone star fits at any.
    if (const double score = *peak / static_cast<double>(correlation.size()); score > 1.02 * bestScore)
    {
      bestScore = score;
      byChance = score / *peak *
                 std::sqrt(std::inner_product(correlation.begin(), correlation.end(), correlation.begin(), 0.0) /
                           static_cast<double>(correlation.size()));
      best = { angle, { std::remainder(lag.rem, m_Side), std::remainder(lag.quot, m_Side) } };
    }
  };
  const double step = 3.0 / m_Side;
  tryAngle(0);
  for (int steps = 1;
       steps * step <= GreatestTurn && (bestScore < Surely || std::abs(best.angle) > (steps - 1.5) * step);
       ++steps)
  {
    tryAngle(steps * step);
    tryAngle(-steps * step);
  }
  // A small field has few granules, and some shift of any other fits them.
  return bestScore > std::clamp(5 * byChance, Alike, 0.85) ? std::optional(best) : std::nullopt;
}
} // namespace itk::optics
