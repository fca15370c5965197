// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/Tiling.h"

#include <algorithm>
#include <numeric>

namespace itk::optics
{
namespace
{
std::vector<int>
Starts(int length, int side, double overlap)
{
  const int travel = length - side + 2 * (side / 4);
  auto      steps = static_cast<int>(std::ceil(travel / (side * (1 - overlap)) - 1e-9));
  steps = std::max(steps, 2); // the middle of a small field is where its object is, so a tile lies there
  std::vector<int> starts;
  for (int i = 0; i <= steps; ++i)
  {
    starts.push_back(static_cast<int>(std::lround(1.0 * travel * i / steps)) - side / 4);
  }
  return starts;
}

void
InsertStart(std::vector<int> & starts, int side, double middle)
{
  const int  start = std::clamp(static_cast<int>(std::lround(middle)) - side / 2, starts.front(), starts.back());
  const auto isNear = [&](int other) { return std::abs(other - start) <= side / 64; };
  if (std::none_of(starts.begin(), starts.end(), isNear))
  {
    starts.insert(std::upper_bound(starts.begin(), starts.end(), start), start);
  }
}
} // namespace

std::vector<float>
Window(int side, bool tapers)
{
  std::vector<float> window(side, 1.f);
  for (int i = 0; i < side && tapers; ++i)
  {
    window[i] = static_cast<float>(0.5 - 0.5 * std::cos(2 * Pi * i / side));
  }
  return window;
}

std::vector<float>
WindowSlopes(int side)
{
  std::vector<float> slopes(side);
  for (int i = 0; i < side; ++i)
  {
    slopes[i] = static_cast<float>(-4 * Pi / side * std::tan(Pi * std::clamp(1.0 * i / side - 0.5, -0.4, 0.4)));
  }
  return slopes;
}

std::vector<float>
Fade(int side)
{
  std::vector<float> fade(side);
  for (int i = 0; i < side; ++i)
  {
    const double inside = std::min(6.0 * std::min(i, side - i) / side, 1.0);
    fade[i] = static_cast<float>(0.5 - 0.5 * std::cos(Pi * inside));
  }
  return fade;
}

Tiling::Tiling(int width, int height, int wantedSide, double overlap)
  : side(std::min(wantedSide, std::min(width, height) / 2 * 2))
  , columns(Starts(width, side, overlap))
  , rows(Starts(height, side, overlap))
{}

void
Tiling::CentreOn(const Pair<double> & place)
{
  InsertStart(columns, side, place.x);
  InsertStart(rows, side, place.y);
}

std::vector<int>
Tiling::OrderFrom(const Pair<double> & place) const
{
  const auto distance = [&](int tile) {
    return std::pair(std::hypot(Centre(tile).x - place.x, Centre(tile).y - place.y), tile);
  };
  std::vector<int> order(Count());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](int a, int b) { return distance(a) < distance(b); });
  return order;
}

RingOrder::RingOrder(int tileSide, double cyclesPerPixel)
  : side(tileSide)
  , cutoff(cyclesPerPixel)
  , radii(static_cast<int>(side * std::sqrt(0.5)) + 3)
  , lastSignalRing(std::min(static_cast<int>(std::ceil(cutoff * side)), Count() - 1))
  , lastRefinedRing(std::max(lastSignalRing * 3 / 5, 1))
  , firstNoiseRing(static_cast<int>(std::min(1.03 * cutoff * side + 2, 0.62 * side - 1)))
{
  const HalfPlane               plane{ side };
  std::vector<std::vector<int>> rings(Count());
  for (int bin = 0; bin < plane.Bins(); ++bin)
  {
    if (const Place u = plane.FrequencyOf(bin); (u.x > 0 || u.y > 0) && 2 * u.x < side && 2 * u.y < side)
    {
      const double radius = std::hypot(u.x, u.y);
      rings[std::lround(radius)].push_back(bin);
      radii[std::lround(radius)] += radius;
    }
  }
  starts.push_back(0);
  for (int ring = 0; ring < Count(); ++ring)
  {
    bins.insert(bins.end(), rings[ring].begin(), rings[ring].end());
    starts.push_back(static_cast<int>(bins.size()));
    radii[ring] = rings[ring].empty() ? ring : radii[ring] / static_cast<double>(rings[ring].size());
  }

  signalBins.assign(bins.begin(), bins.begin() + starts[lastSignalRing + 1]);
  refinedBins.assign(bins.begin(), bins.begin() + starts[lastRefinedRing + 1]);
  std::sort(signalBins.begin(), signalBins.end());
  std::sort(refinedBins.begin(), refinedBins.end());

  // They lie together, so that the bispectrum can leave out the rest of the noise.
  constexpr std::size_t mostNoiseBins = 5500;
  std::copy_if(bins.begin() + starts[firstNoiseRing], bins.end(), std::back_inserter(noiseBins), [&](int bin) {
    return 2 * (plane.FrequencyOf(bin).x + std::min(side / 4, ShiftSet::GreatestLimit)) <= side;
  });
  const auto rank = [&](int bin) { return std::pair(-std::abs(plane.FrequencyOf(bin).y), bin); };
  std::sort(noiseBins.begin(), noiseBins.end(), [&](int a, int b) { return rank(a) < rank(b); });
  noiseBins.resize(std::min(noiseBins.size(), mostNoiseBins));

  widths.resize(side);
  for (const std::vector<int> * wanted : { &signalBins, &noiseBins })
  {
    for (const int bin : *wanted)
    {
      const Place u = plane.FrequencyOf(bin);
      for (const int row : { (side + u.y) % side, (side - u.y) % side })
      {
        widths[row] = std::max(widths[row], u.x + 1);
      }
    }
  }
}
} // namespace itk::optics
