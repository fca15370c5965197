// SPDX-License-Identifier: Apache-2.0
#include "Holography/detail/ShiftModel.h"

#include "Core/detail/Error.h"
#include "Holography/detail/NormalEquations.h"

#include <algorithm>
#include <complex>
#include <numeric>
#include <utility>

namespace itk::optics
{
namespace
{
using Equations = NormalEquations<3>;
using Values = std::vector<double>;

constexpr const char * NoFringes =
  "the phase steps cannot be estimated: the frames do not show fringes in three different positions; give `PhaseSteps`";

/** For each frame, what it adds to A, B cos(phase) and B sin(phase). Empty if they are not determined. */
std::vector<Equations::Row>
Inverse(const ShiftModel & steps)
{
  std::vector<Equations::Row> inverse;
  bool                        isDetermined = true;
  for (std::size_t frame = 0; frame < steps.shifts.size(); ++frame)
  {
    Equations equations;
    for (std::size_t k = 0; k < steps.shifts.size(); ++k)
    {
      equations.Add({ 1, std::cos(steps.shifts[k]), -std::sin(steps.shifts[k]) }, k == frame ? 1 / steps.gains[k] : 0);
    }
    inverse.push_back(equations.Solve(&isDetermined));
  }
  return isDetermined ? inverse : std::vector<Equations::Row>{};
}

Values
FrameMeans(const std::vector<float> & samples, std::size_t frames)
{
  Values means(frames);
  for (std::size_t i = 0; i < samples.size(); ++i)
  {
    means[i % frames] += samples[i] * static_cast<double>(frames) / static_cast<double>(samples.size());
  }
  return means;
}

/** Of the frames, once each frame's mean and each pixel's mean are out. */
std::vector<Values>
Covariance(const std::vector<float> & samples, std::size_t frames)
{
  const Values        means = FrameMeans(samples, frames);
  std::vector<Values> covariance(frames, Values(frames));
  Values              pixel(frames);
  for (std::size_t at = 0; at < samples.size(); at += frames)
  {
    std::transform(&samples[at], &samples[at] + frames, means.begin(), pixel.begin(), std::minus<>());
    const double mean = std::accumulate(pixel.begin(), pixel.end(), 0.0) / static_cast<double>(frames);
    for (std::size_t j = 0; j < frames; ++j)
    {
      for (std::size_t k = 0; k < frames; ++k)
      {
        covariance[j][k] += (pixel[j] - mean) * (pixel[k] - mean);
      }
    }
  }
  return covariance;
}

/** The first principal component, as long as its deviation, which is then taken out of the covariance. */
Values
TakeComponent(std::vector<Values> & covariance)
{
  const auto length = [](const Values & values) {
    return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
  };
  Values component = *std::max_element(
    covariance.begin(), covariance.end(), [&](const Values & a, const Values & b) { return length(a) < length(b); });
  Values next(component.size());
  for (int round = 0; round < 200 && length(component) > 0; ++round)
  {
    std::transform(
      covariance.begin(), covariance.end(), next.begin(), [&, size = length(component)](const Values & row) {
        return std::inner_product(row.begin(), row.end(), component.begin(), 0.0) / size;
      });
    component.swap(next);
  }
  const double deviation = std::sqrt(length(component));
  for (double & value : component)
  {
    value = deviation > 0 ? value / deviation : 0;
  }
  for (std::size_t j = 0; j < component.size(); ++j)
  {
    for (std::size_t k = 0; k < component.size(); ++k)
    {
      covariance[j][k] -= component[j] * component[k];
    }
  }
  return component;
}

/** Under many fringes the frames are points on a circle in the plane of their first two principal components. */
Values
FirstGuess(const std::vector<float> & samples, std::size_t frames)
{
  std::vector<Values> covariance = Covariance(samples, frames);
  const Values        x = TakeComponent(covariance);
  const Values        y = TakeComponent(covariance);
  const auto          power = [](const Values & values) {
    return std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
  };
  double rest = 0;
  for (std::size_t k = 0; k < frames; ++k)
  {
    rest += covariance[k][k];
  }
  // Noise alone spreads evenly over all components.
  const bool isNoise = frames > 3 && power(y) < 1.5 * rest / static_cast<double>(frames - 3);
  if (isNoise || power(y) <= 1e-8 * power(x))
  {
    throw BadFrame(NoFringes);
  }
  const double unit = std::sqrt(power(x));
  Equations    circle;
  for (std::size_t k = 0; k < frames; ++k)
  {
    circle.Add({ 1, 2 * x[k] / unit, 2 * y[k] / unit }, (x[k] * x[k] + y[k] * y[k]) / (unit * unit));
  }
  const auto centre = circle.Solve();
  Values     shifts(frames);
  for (std::size_t k = 0; k < frames; ++k)
  {
    shifts[k] = std::atan2(y[k] / unit - centre[2], x[k] / unit - centre[1]);
  }
  return shifts;
}

/** The sampled pixels, as some shifts and gains explain them. */
struct SolvedPixels
{
  std::vector<Equations::Row> rows; ///< the beam's smooth profile, and that times the cosine and the sine of the phase
  bool                        showsGains; ///< whether a frame's brightness can be told from its shift
};

/** With wrong shifts, fringes of one strength lie on an ellipse. With `rounds` that is undone first. */
SolvedPixels
SolvePixels(const ShiftModel &                         model,
            const std::vector<float> &                 samples,
            const std::vector<std::array<double, 2>> & places,
            bool                                       rounds = false)
{
  const auto inverse = Inverse(model);
  if (inverse.empty())
  {
    throw BadFrame(NoFringes);
  }
  const auto basis = [&](std::size_t at) {
    const auto [x, y] = places[at];
    return NormalEquations<6>::Row{ 1, x, y, x * x, x * y, y * y };
  };
  std::vector<Equations::Row> rows(places.size());
  NormalEquations<6>          beam;
  Equations                   ellipse;
  Equations::Row              sums{};
  double                      fringes = 0;
  for (std::size_t at = 0; at < rows.size(); ++at)
  {
    Equations::Row & row = rows[at];
    for (std::size_t k = 0; k < inverse.size(); ++k)
    {
      const double value = samples[at * inverse.size() + k];
      row = { row[0] + inverse[k][0] * value, row[1] + inverse[k][1] * value, row[2] + inverse[k][2] * value };
    }
    const double fringe = std::sqrt(row[1] * row[1] + row[2] * row[2]) + 1e-30;
    beam.Add(basis(at), row[0]);
    ellipse.Add({ row[1] * row[1], 2 * row[1] * row[2], row[2] * row[2] }, 1);
    row = { row[0], row[1] / fringe, row[2] / fringe };
    std::transform(row.begin(), row.end(), sums.begin(), sums.begin(), std::plus<>());
    fringes += fringe;
  }
  // Frames that have lost their mean show no beam.
  const bool isLight = sums[0] > fringes / 2;
  const auto profile = beam.Solve();
  // The root of the ellipse's matrix, but for a factor, makes it a circle.
  const auto [a, b, c] = ellipse.Solve();
  const double root = std::sqrt(a * c - b * b);
  const auto [xx, xy, yy] =
    rounds && root > 0 ? Equations::Row{ 1, b / (a + root), (c + root) / (a + root) } : Equations::Row{ 1, 0, 1 };
  for (std::size_t at = 0; at < rows.size(); ++at)
  {
    const double light = isLight ? NormalEquations<6>::Dot(basis(at), profile) : 1;
    const double x = xx * rows[at][1] + xy * rows[at][2];
    const double y = xy * rows[at][1] + yy * rows[at][2];
    const double scale = light / (std::sqrt(x * x + y * y) + 1e-300);
    rows[at] = { light, scale * x, scale * y };
  }
  return { std::move(rows), isLight && std::hypot(sums[1], sums[2]) < 0.8 * static_cast<double>(places.size()) };
}

/** Solves each frame for its shift and its gain. */
ShiftModel
SolveFrames(const std::vector<Equations::Row> & rows, const std::vector<float> & samples, bool withGains)
{
  const std::size_t frames = samples.size() / rows.size();
  ShiftModel        model;
  for (std::size_t k = 0; k < frames; ++k)
  {
    Equations fit;
    for (std::size_t at = 0; at < rows.size(); ++at)
    {
      fit.Add(rows[at], samples[at * frames + k]);
    }
    const auto solution = fit.Solve();
    model.shifts.push_back(std::atan2(-solution[2], solution[1]));
    model.gains.push_back(solution[0]);
    withGains = withGains && solution[0] > 0;
  }
  const double mean = std::accumulate(model.gains.begin(), model.gains.end(), 0.0) / static_cast<double>(frames);
  const double first = model.shifts.front();
  for (std::size_t k = 0; k < frames; ++k)
  {
    model.gains[k] = withGains ? model.gains[k] / mean : 1;
    model.shifts[k] -= first;
  }
  return model;
}

/** Shifts that have come to rest, and how well the frames hold them there. */
struct Estimation
{
  ShiftModel steps;
  double     unexplained{}; ///< the variance that a smooth beam and even fringes leave, over the fringes' B^2
  double     systematic{};  ///< the part of that which goes with the phase, as an object's absorption does
  double     spread{};      ///< the least variance of (cos, sin) of twice the phase: 1/2 under many fringes
};

Estimation
Refine(ShiftModel                                 steps,
       const std::vector<float> &                 samples,
       const std::vector<std::array<double, 2>> & places,
       bool                                       rounds)
{
  constexpr int    mostRounds = 100;
  constexpr double settled = 1e-5;
  bool             withGains = !rounds;
  for (int round = 0; round < mostRounds; ++round)
  {
    const SolvedPixels pixels = SolvePixels(steps, samples, places, rounds);
    withGains = withGains && pixels.showsGains;
    const ShiftModel last = std::exchange(steps, SolveFrames(pixels.rows, samples, withGains));
    const auto       isNear = [](double a, double b) { return std::abs(std::remainder(a - b, 2 * Pi)) < settled; };
    if (std::equal(last.shifts.begin(), last.shifts.end(), steps.shifts.begin(), isNear))
    {
      break;
    }
  }

  const auto        rows = SolvePixels(steps, samples, places).rows;
  const std::size_t frames = steps.shifts.size();
  constexpr int     sectors = 16;
  std::vector<int>  sectorOf(rows.size());
  std::transform(rows.begin(), rows.end(), sectorOf.begin(), [](const Equations::Row & row) {
    return static_cast<int>((std::atan2(row[2], row[1]) / (2 * Pi) + 1) * sectors) % sectors;
  });
  double left = 0;
  double systematic = 0;
  double fringes = 0;
  for (std::size_t k = 0; k < frames; ++k)
  {
    Equations fit;
    for (std::size_t at = 0; at < rows.size(); ++at)
    {
      fit.Add(rows[at], samples[at * frames + k]);
    }
    const auto                  own = fit.Solve();
    std::array<double, sectors> sums{};
    std::array<double, sectors> counts{};
    for (std::size_t at = 0; at < rows.size(); ++at)
    {
      const double rest = samples[at * frames + k] - Equations::Dot(own, rows[at]);
      left += rest * rest;
      sums[sectorOf[at]] += rest;
      counts[sectorOf[at]] += 1;
      fringes += (own[1] * own[1] + own[2] * own[2]) * rows[at][0] * rows[at][0];
    }
    systematic = std::inner_product(
      sums.begin(), sums.end(), counts.begin(), systematic, std::plus<>(), [](double sum, double count) {
        return sum * sum / std::max(count, 1.0);
      });
  }
  std::complex<double> second;
  std::complex<double> fourth;
  for (const Equations::Row & row : rows)
  {
    const std::complex<double> twice = std::polar(1.0, 2 * std::atan2(row[2], row[1]));
    second += twice / static_cast<double>(rows.size());
    fourth += twice * twice / static_cast<double>(rows.size());
  }
  return { std::move(steps),
           left / fringes,
           systematic / fringes,
           (1 - std::norm(second) - std::abs(fourth - second * second)) / 2 };
}

/** From zero, with the shorter way round between neighbours, and on the whole upwards. */
void
MakeRising(Values & shifts)
{
  std::adjacent_difference(shifts.begin(), shifts.end(), shifts.begin(), [](double to, double from) {
    return std::remainder(to - from, 2 * Pi);
  });
  shifts.front() = 0;
  const double sign = std::accumulate(shifts.begin(), shifts.end(), 0.0) < 0 ? -1 : 1;
  std::partial_sum(
    shifts.begin(), shifts.end(), shifts.begin(), [&](double sum, double step) { return sum + sign * step; });
}
} // namespace

std::vector<Complex>
ShiftModel::Weights() const
{
  const auto inverse = Inverse(*this);
  if (inverse.empty())
  {
    throw Error("the phase steps must hold at least three different angles");
  }
  std::vector<Complex> weights(inverse.size());
  std::transform(inverse.begin(), inverse.end(), weights.begin(), [](const Equations::Row & row) {
    return Complex{ static_cast<float>(row[1] / 2), static_cast<float>(row[2] / 2) };
  });
  return weights;
}

ShiftModel
ShiftModel::Estimate(const std::vector<float> & samples, const std::vector<std::array<double, 2>> & places)
{
  const std::size_t frames = samples.size() / places.size();
  const ShiftModel  guess{ FirstGuess(samples, frames), Values(frames, 1) };
  Estimation        best = Refine(guess, samples, places, false);
  if (constexpr double wellSpread = 0.3; best.spread < wellSpread)
  {
    // With less than a fringe across the frame, that iteration creeps and has false ends.
    ShiftModel even = guess;
    std::generate(even.shifts.begin(), even.shifts.end(), [&, k = 0]() mutable {
      return 2 * Pi * k++ / static_cast<double>(frames);
    });
    for (const ShiftModel & start : { guess, even })
    {
      const Estimation other = Refine(start, samples, places, true);
      best = other.unexplained < best.unexplained ? other : best;
    }
    // Noise biases the shifts, and the more so the less the phase varies. These bounds keep that to a few degrees.
    if (!std::isless(best.unexplained, std::min(0.04, 0.3 * best.spread) * best.spread) ||
        best.systematic > std::pow(std::max(0.25 * best.spread, 0.005), 2) * best.spread)
    {
      throw BadFrame("the phase steps cannot be estimated: the phase varies too little across the frame; give "
                     "`PhaseSteps`, or tilt a beam by a fringe or more");
    }
  }
  if (*std::min_element(best.steps.gains.begin(), best.steps.gains.end()) < 0.25)
  {
    throw BadFrame("one of the phase-shifted frames is dark");
  }
  MakeRising(best.steps.shifts);
  return best.steps;
}

void
ShiftModel::Assess(const std::vector<float> & samples)
{
  const auto                  inverse = Inverse(*this);
  const std::size_t           frames = shifts.size();
  std::vector<Equations::Row> rows(samples.size() / frames);
  double                      fringes = 1e-300;
  for (std::size_t at = 0; at < rows.size(); ++at)
  {
    for (std::size_t i = 0; i < 3 * frames; ++i)
    {
      rows[at][i % 3] += inverse[i / 3][i % 3] * samples[at * frames + i / 3];
    }
    fringes += static_cast<double>(frames) * (rows[at][1] * rows[at][1] + rows[at][2] * rows[at][2]);
  }
  double all = 0;
  double systematic = 0;
  for (std::size_t k = 0; k < frames; ++k)
  {
    // What noise leaves does not go with a pixel's brightness or phase. What a wrong step or gain leaves does.
    const Equations::Row own{ 1, std::cos(shifts[k]), -std::sin(shifts[k]) };
    Equations            fit;
    for (std::size_t at = 0; at < rows.size(); ++at)
    {
      const double left = samples[at * frames + k] / gains[k] - Equations::Dot(own, rows[at]);
      fit.Add(rows[at], left);
      all += left * left;
    }
    const auto trend = fit.Solve();
    for (const Equations::Row & row : rows)
    {
      systematic += std::pow(Equations::Dot(trend, row), 2);
    }
  }
  residual = std::sqrt(all / fringes);
  misfit = std::sqrt(systematic / fringes);
}
} // namespace itk::optics
