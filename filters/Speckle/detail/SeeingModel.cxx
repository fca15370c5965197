// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/SeeingModel.h"

#include "Core/detail/Complex.h"

#include <algorithm>

namespace itk::optics
{
namespace
{
// Lengths are in diameters, and r0 is 1 until Average scales the exponents.

double
Structure(double x, double y)
{
  return 6.88 * std::pow(x * x + y * y, 5.0 / 6);
}

double
HalfChord(double radius, double y)
{
  return std::sqrt(std::max(radius * radius - y * y, 0.0));
}

/** The weighted mean of exp(-exponent) for every D/r0. */
class Average
{
public:
  Average()
  {
    for (int node = 0; node < SeeingModel::Nodes; ++node)
    {
      m_Strengths[node] = static_cast<float>(std::pow(SeeingModel::RatioAt(node), 5.0 / 3));
    }
  }

  ITK_OPTICS_VECTORIZED void
  Add(double weight, double exponent)
  {
    const auto positive = static_cast<float>(std::max(exponent, 0.0));
    for (int node = 0; node < SeeingModel::Nodes; ++node)
    {
      m_Sums[node] += weight * Decay(m_Strengths[node] * positive);
    }
    m_Weights += weight;
  }

  std::array<double, SeeingModel::Nodes>
  Logarithms(double power) const
  {
    auto logarithms = m_Sums;
    for (double & value : logarithms)
    {
      value = power * std::log(value / (m_Weights + 1e-300) + 1e-14);
    }
    return logarithms;
  }

private:
  std::array<float, SeeingModel::Nodes>  m_Strengths{};
  std::array<double, SeeingModel::Nodes> m_Sums{};
  double                                 m_Weights{};
};

/** The part of a line that two copies of the aperture share, when their centres lie at x = -f/2 and f/2. */
class SharedLine
{
public:
  SharedLine(double frequency, double obstruction, double y)
  {
    const double outer = HalfChord(0.5, y);
    const double inner = HalfChord(obstruction / 2, y);
    const int    pieces = inner > 0 ? 2 : 1;
    const auto   piece = [&](int which, double centre) {
      return which == 0 ? Span{ centre - outer, centre + (inner > 0 ? -inner : outer) }
                        : Span{ centre + inner, centre + outer };
    };
    for (int i = 0; i < pieces * pieces; ++i)
    {
      const Span a = piece(i % pieces, -frequency / 2);
      const Span b = piece(i / pieces, frequency / 2);
      const Span both{ std::max(a.from, b.from), std::min(a.to, b.to) };
      if (both.to > both.from)
      {
        spans[count++] = both;
      }
    }
  }

  /** The length that it shares with another line, moved by dx. */
  double
  Overlap(const SharedLine & other, double dx) const
  {
    double length = 0;
    for (int i = 0; i < count; ++i)
    {
      for (int j = 0; j < other.count; ++j)
      {
        length += std::max(
          std::min(spans[i].to, other.spans[j].to + dx) - std::max(spans[i].from, other.spans[j].from + dx), 0.0);
      }
    }
    return length;
  }

  struct Span
  {
    double from;
    double to;
  };
  std::array<Span, 4> spans{};
  int                 count{};
};

/** Korff's integral over the separation of two pairs of points, each pair one frequency apart. */
Average
AverageSpeckle(double frequency, double obstruction)
{
  constexpr int radii = 48;
  constexpr int angles = 10;
  constexpr int lines = 16;
  const double  height = HalfChord(1, frequency);
  Average       average;
  for (int i = 0; i < radii * angles; ++i)
  {
    // In an ellipse round all separations there can be, and densest at small ones, which alone count in bad seeing.
    const auto   place = std::div(i, angles);
    const double root = (place.quot + 0.5) / radii;
    const double angle = (place.rem + 0.5) * Pi / 2 / angles;
    const double dx = root * root * std::cos(angle) * (1 - frequency);
    const double dy = root * root * std::sin(angle) * height;
    double       area = 0;
    for (int line = 0; line < 2 * lines; ++line)
    {
      const double y = ((line + 0.5) / lines - 1) * (height - dy) / 2;
      area +=
        SharedLine(frequency, obstruction, y - dy / 2).Overlap(SharedLine(frequency, obstruction, y + dy / 2), dx);
    }
    average.Add(area * (height - dy) * root * root * root,
                Structure(frequency, 0) + Structure(dx, dy) -
                  (Structure(dx + frequency, dy) + Structure(dx - frequency, dy)) / 2);
  }
  return average;
}

/** How the phase at a point goes with the least-squares slope along x of the whole wavefront. */
class TiltCovariance
{
public:
  explicit TiltCovariance(double obstruction)
  {
    constexpr int rings = 24;
    constexpr int angles = 48;
    const auto    weighted = [&](const auto & value) {
      double sum = 0;
      double norm = 0;
      for (int i = 0; i < rings * angles; ++i)
      {
        const auto   place = std::div(i, angles);
        const double radius = (obstruction + (1 - obstruction) * (place.quot + 0.5) / rings) / 2;
        const double x = radius * std::cos((place.rem + 0.5) * Pi / angles);
        sum += radius * x * value(x, HalfChord(radius, x));
        norm += radius * x * x;
      }
      return sum / norm;
    };
    for (int step = 0; step <= Steps; ++step)
    {
      m_AlongX[step] = weighted([&](double x, double y) { return -Structure(x - 0.5 * step / Steps, y) / 2; });
    }
    variance = weighted(*this);
  }

  double
  operator()(double x, double y) const
  {
    const double radius = std::hypot(x, y);
    const double place = 2 * Steps * radius;
    const int    step = std::min(static_cast<int>(place), Steps - 1);
    return (m_AlongX[step] + (place - step) * (m_AlongX[step + 1] - m_AlongX[step])) * x / (radius + 1e-12);
  }

  double variance{}; ///< of the slope

private:
  static constexpr int          Steps = 64;
  std::array<double, Steps + 1> m_AlongX{};
};

Average
AverageCoherent(double frequency, double obstruction, const TiltCovariance & tilt)
{
  constexpr int lines = 24;
  constexpr int points = 24;
  const double  whole = Structure(frequency, 0) + tilt.variance * frequency * frequency;
  Average       average;
  for (int line = 0; line < lines; ++line)
  {
    const double     y = (line + 0.5) / lines * HalfChord(1, frequency) / 2;
    const SharedLine shared(frequency, obstruction, y);
    for (int i = 0; i < shared.count * points; ++i)
    {
      const auto [from, to] = shared.spans[i / points];
      const double x = from + (to - from) * (i % points + 0.5) / points;
      average.Add(to - from, whole / 2 - frequency * (tilt(x + frequency / 2, y) - tilt(x - frequency / 2, y)));
    }
  }
  return average;
}

/** The area that two discs share. */
double
Lens(double a, double b, double distance)
{
  if (distance >= a + b || distance <= std::abs(a - b))
  {
    return distance >= a + b ? 0 : Pi * std::pow(std::min(a, b), 2);
  }
  const auto segment = [&](double own, double other) {
    const double angle =
      std::acos(std::clamp((distance * distance + own * own - other * other) / (2 * distance * own), -1.0, 1.0));
    return own * own * (angle - std::sin(2 * angle) / 2);
  };
  return segment(a, b) + segment(b, a);
}
} // namespace

double
SeeingModel::RatioAt(double node)
{
  return LeastRatio * std::exp2(node / NodesPerOctave);
}

double
SeeingModel::NodeOf(double ratio)
{
  return std::clamp(NodesPerOctave * std::log2(ratio / LeastRatio), 0.0, Nodes - 1.0);
}

double
SeeingModel::TelescopeTransfer(double frequency, double obstruction)
{
  const double inner = obstruction / 2;
  return (Lens(0.5, 0.5, frequency) - 2 * Lens(0.5, inner, frequency) + Lens(inner, inner, frequency)) /
         (Pi * (0.25 - inner * inner));
}

SeeingModel::SeeingModel(const Host & host, double obstruction)
  : m_Obstruction(obstruction)
  , m_Speckle(Frequencies)
  , m_Coherent(Frequencies)
{
  const TiltCovariance tilt(obstruction);
  host.parallelFor(Frequencies, [&](int step, int) {
    const double frequency = std::min(std::pow(step / (Frequencies - 1.0), 2), 0.999);
    m_Speckle[step] = AverageSpeckle(frequency, obstruction).Logarithms(1);
    m_Coherent[step] = AverageCoherent(frequency, obstruction, tilt).Logarithms(2);
  });
}

double
SeeingModel::LookUp(const Table & table, int node, double frequency) const
{
  if (frequency >= 1)
  {
    return 0;
  }
  const double place = std::sqrt(frequency) * (Frequencies - 1);
  const auto   step = static_cast<int>(place);
  // In the seeing disc the logarithm goes as the cube of `place`, nearly.
  const double share = (std::pow(place, 3) - std::pow(step, 3)) / (std::pow(step + 1, 3) - std::pow(step, 3));
  return std::pow(TelescopeTransfer(frequency, m_Obstruction), 2) *
         std::exp(table[step][node] + share * (table[step + 1][node] - table[step][node]));
}

double
SeeingModel::SpeckleTransfer(int node, double frequency) const
{
  return LookUp(m_Speckle, node, frequency);
}

double
SeeingModel::CoherentTransfer(int node, double frequency) const
{
  return LookUp(m_Coherent, node, frequency);
}
} // namespace itk::optics
