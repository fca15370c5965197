// SPDX-License-Identifier: Apache-2.0
#include "Camera/detail/SlantedEdge.h"

#include "Core/detail/Error.h"
#include "Core/detail/Quantile.h"

#include <complex>
#include <iomanip>
#include <numeric>

namespace itk::optics
{
namespace
{
using Numbers = std::vector<double>;

/** Lines of pixels that cross the edge, and rise there. */
using Lines = std::vector<Numbers>;

/** The mean of the last third of each line along an axis, less that of the first. */
double
StepAlong(const Plane & pixels, int axis)
{
  const int length = axis == 0 ? pixels.width : pixels.height;
  double    sum = 0;
  for (int y = 0; y < pixels.height; ++y)
  {
    for (int x = 0; x < pixels.width; ++x)
    {
      const int along = axis == 0 ? x : y;
      sum += static_cast<double>(pixels.Row<float>(y)[x]) * ((length - 1 - along < length / 3) - (along < length / 3));
    }
  }
  return sum;
}

Lines
LinesOf(const Plane & pixels, int axis, double sign)
{
  Lines lines(axis == 0 ? pixels.height : pixels.width, Numbers(axis == 0 ? pixels.width : pixels.height));
  for (int y = 0; y < pixels.height; ++y)
  {
    for (int x = 0; x < pixels.width; ++x)
    {
      (axis == 0 ? lines[y][x] : lines[x][y]) = sign * pixels.Row<float>(y)[x];
    }
  }
  return lines;
}

/** Where the mean of some pixels rises the most from that of those before them. */
double
SteepestIn(const Numbers & line)
{
  Numbers sums(line.size() + 1);
  std::partial_sum(line.begin(), line.end(), sums.begin() + 1);
  const std::size_t span = std::max<std::size_t>(line.size() / 32, 2) * 2;
  const auto        rise = [&](std::size_t at) { return sums[at + span] - 2 * sums[at] + sums[at - span]; };
  std::size_t       best = span;
  for (std::size_t at = span; at + span < sums.size(); ++at)
  {
    best = rise(at) > rise(best) ? at : best;
  }
  return static_cast<double>(best) - 0.5;
}

/** The straight line of median slope and offset, which half the places may miss. */
Numbers
MedianLine(const Numbers & places)
{
  const std::size_t half = places.size() / 2;
  Numbers           slopes(half);
  for (std::size_t i = 0; i < half; ++i)
  {
    slopes[i] = (places[i + half] - places[i]) / static_cast<double>(half);
  }
  const double slope = Quantile(slopes, 0.5);
  Numbers      line = places;
  for (std::size_t i = 0; i < line.size(); ++i)
  {
    line[i] -= slope * static_cast<double>(i);
  }
  const double offset = Quantile(line, 0.5);
  for (std::size_t i = 0; i < line.size(); ++i)
  {
    line[i] = offset + slope * static_cast<double>(i);
  }
  return line;
}

/** The least-squares polynomial through the places that are not NaN, as a sum of orthogonal ones. */
Numbers
FitPolynomial(const Numbers & places, int degree)
{
  const auto dot = [&](const Numbers & a, const Numbers & b) {
    double sum = 0;
    for (std::size_t i = 0; i < places.size(); ++i)
    {
      sum += std::isnan(places[i]) ? 0 : a[i] * b[i];
    }
    return sum;
  };
  const auto add = [](Numbers & sum, const Numbers & term, double factor) {
    std::transform(
      sum.begin(), sum.end(), term.begin(), sum.begin(), [=](double a, double b) { return a + factor * b; });
  };
  std::vector<Numbers> basis;
  Numbers              fit(places.size());
  for (int power = 0; power <= degree; ++power)
  {
    Numbers term(places.size());
    for (std::size_t i = 0; i < term.size(); ++i)
    {
      term[i] = std::pow(2.0 * static_cast<double>(i) / static_cast<double>(term.size()) - 1, power);
    }
    for (const Numbers & lower : basis)
    {
      add(term, lower, -dot(term, lower) / dot(lower, lower));
    }
    add(fit, term, dot(places, term) / dot(term, term));
    basis.push_back(term);
  }
  return fit;
}

/** Tukey's, with a flat half, from -1 to 1. */
double
EdgeWindow(double x)
{
  return std::pow(std::cos(Pi * std::clamp(std::abs(x) - 0.5, 0.0, 0.5)), 2);
}

/** Of the line's derivative within `reach` of a place; NaN if it does not rise there. */
double
CentroidNear(const Numbers & line, double place, double reach)
{
  double sum = 0;
  double moment = 0;
  for (std::size_t at = 1; at + 1 < line.size(); ++at)
  {
    const double offset = static_cast<double>(at) - place;
    const double rise = std::abs(offset) < reach ? (line[at + 1] - line[at - 1]) * EdgeWindow(offset / reach) : 0;
    sum += rise;
    moment += rise * offset;
  }
  return sum > 0 ? place + moment / sum : NAN;
}

struct EdgeBin
{
  double count;
  double place;
  double variance;
  double value;
};

/** Those that have pixels, within `reach` of the edge. A line whose place is NaN is left out. */
std::vector<EdgeBin>
ProjectOnNormal(const Lines & lines, const Numbers & edge, double reach)
{
  constexpr double     perPixel = 8;
  std::vector<EdgeBin> bins(static_cast<std::size_t>(2 * reach * perPixel) + 1);
  for (std::size_t y = 0; y < lines.size(); ++y)
  {
    for (std::size_t x = 0; x < lines[y].size(); ++x)
    {
      if (const double offset = static_cast<double>(x) - edge[y]; std::abs(offset) < reach)
      {
        EdgeBin & bin = bins[static_cast<std::size_t>((offset + reach) * perPixel)];
        bin = { bin.count + 1, bin.place + offset, bin.variance + offset * offset, bin.value + lines[y][x] };
      }
    }
  }
  bins.erase(std::remove_if(bins.begin(), bins.end(), [](const EdgeBin & bin) { return bin.count == 0; }), bins.end());
  for (EdgeBin & bin : bins)
  {
    const double place = bin.place / bin.count;
    bin = { bin.count, place, bin.variance / bin.count - place * place, bin.value / bin.count };
  }
  return bins;
}

/** How far the edge stays from the ends of all lines. */
double
RoomBeside(const Lines & lines, const Numbers & edge)
{
  const auto [least, most] = std::minmax_element(edge.begin(), edge.end());
  const double room = std::min(*least, static_cast<double>(lines[0].size()) - 1 - *most);
  return room >= 4
           ? room
           : throw BadFrame("it shows no edge that crosses it from one side to the other, clear of its corners");
}

/** About the distance in which a profile rises from 10 to 90 %. */
double
RiseDistance(const std::vector<EdgeBin> & bins)
{
  Numbers values(bins.size());
  std::transform(bins.begin(), bins.end(), values.begin(), [](const EdgeBin & bin) { return bin.value; });
  const auto   third = static_cast<std::ptrdiff_t>(values.size() / 3);
  const double dark = Quantile(Numbers(values.begin(), values.begin() + third), 0.5);
  const double bright = Quantile(Numbers(values.end() - third, values.end()), 0.5);
  const auto   middle = std::find_if(bins.begin(), bins.end(), [](const EdgeBin & bin) { return bin.place >= 0; });
  const auto   end =
    std::find_if(middle, bins.end() - 1, [&](const EdgeBin & bin) { return bin.value >= 0.1 * dark + 0.9 * bright; });
  const auto start = std::find_if(std::make_reverse_iterator(middle), bins.rend() - 1, [&](const EdgeBin & bin) {
    return bin.value <= 0.9 * dark + 0.1 * bright;
  });
  return end->place - start->place;
}

/** Moves the edge to the polynomial through the lines' centroids. Returns those, with NaN for one that is astray. */
Numbers
Refine(const Lines & lines, Numbers & edge, double reach)
{
  const int degree = std::clamp(static_cast<int>(lines.size() / 24), 1, 5);
  Numbers   centroids(lines.size());
  for (int turn = 0; turn < 3; ++turn)
  {
    Numbers misses(lines.size());
    for (std::size_t y = 0; y < lines.size(); ++y)
    {
      centroids[y] = CentroidNear(lines[y], edge[y], reach);
      misses[y] = std::isnan(centroids[y]) ? reach : std::abs(centroids[y] - edge[y]);
    }
    const double usual = Quantile(misses, 0.5);
    if (usual > reach / 5)
    {
      throw BadFrame("it shows no straight edge that stands out of its noise");
    }
    for (std::size_t y = 0; y < lines.size(); ++y)
    {
      centroids[y] = misses[y] <= std::max(6 * usual, 0.5) ? centroids[y] : NAN;
    }
    edge = FitPolynomial(centroids, degree);
  }
  return centroids;
}

/** Brings the four kinds of pixels of a mosaic to 0 on the dark side and 1 on the bright, in the window's outer half.
 */
void
BalanceMosaic(Lines & lines, const Numbers & edge, double reach)
{
  std::array<std::array<double, 2>, 4> sums{};
  std::array<std::array<double, 2>, 4> counts{};
  const auto                           forEachPixel = [&](const auto & visit) {
    for (std::size_t y = 0; y < lines.size(); ++y)
    {
      for (std::size_t x = 0; x < lines[y].size(); ++x)
      {
        visit(y % 2 * 2 + x % 2, static_cast<double>(x) - edge[y], lines[y][x]);
      }
    }
  };
  forEachPixel([&](std::size_t kind, double offset, double value) {
    if (std::abs(offset) >= reach / 2 && std::abs(offset) < reach)
    {
      sums[kind][offset > 0 ? 1 : 0] += value;
      counts[kind][offset > 0 ? 1 : 0] += 1;
    }
  });
  forEachPixel([&](std::size_t kind, double, double & value) {
    const double dark = sums[kind][0] / counts[kind][0];
    const double step = sums[kind][1] / counts[kind][1] - dark;
    value = step > 0 ? (value - dark) / step : throw BadFrame("it shows no edge in some of its rows or columns");
  });
}

/** The slopes in the outer half of the window, where the edge has ended, summed over the window's whole weight. */
double
ShadingOf(const std::vector<EdgeBin> & bins, double reach)
{
  double moment = 0;
  double spread = 0;
  for (const EdgeBin & bin : bins)
  {
    if (std::abs(bin.place) >= reach / 2)
    {
      const double offset = bin.place - std::copysign(0.75 * reach, bin.place);
      moment += bin.count * offset * (bin.value - (bin.place > 0 ? 1 : 0));
      spread += bin.count * offset * offset;
    }
  }
  return 1.5 * reach * moment / spread;
}
} // namespace

void
RequireUnclipped(const std::vector<float> & values)
{
  const double top = *std::max_element(values.begin(), values.end());
  const double band = (top - Quantile(values, 0.1)) / 20;
  const auto   within = [&](double low, double high) {
    return static_cast<double>(
      std::count_if(values.begin(), values.end(), [=](double value) { return value >= low && value < high; }));
  };
  // Eight or more bits that are all ones, which may stand at the high end of sixteen.
  const double gap = 65536 - top;
  const bool   isFull = (top >= 255 && std::exp2(std::ilogb(top + 1)) == top + 1) ||
                        (gap >= 1 && gap <= 256 && std::exp2(std::ilogb(gap)) == gap);
  if (isFull && within(top, HUGE_VAL) > static_cast<double>(values.size()) / 10 &&
      within(top - band, top) < 1.5 * within(top - 2 * band, top - band))
  {
    throw BadFrame(Text("its bright side is clipped at ", top, ", which makes the edge look sharper; expose it less"));
  }
}

SlantedEdge::SlantedEdge(const Plane & pixels, bool isChosen)
{
  constexpr int leastSide = 20;
  if (std::min(pixels.width, pixels.height) < leastSide)
  {
    throw BadFrame(Text("an edge needs ", leastSide, " pixels each way"));
  }
  const int        left = isChosen ? 0 : pixels.width / 10;
  const int        top = isChosen ? 0 : pixels.height / 10;
  const Plane      inner = pixels.Crop(left, top, pixels.width - 2 * left, pixels.height - 2 * top);
  const std::array steps{ StepAlong(inner, 0), StepAlong(inner, 1) };
  m_Axis = std::abs(steps[1]) > std::abs(steps[0]) ? 1 : 0;
  Lines lines = LinesOf(inner, m_Axis, steps[m_Axis] < 0 ? -1 : 1);

  Numbers edge(lines.size());
  std::transform(lines.begin(), lines.end(), edge.begin(), SteepestIn);
  edge = MedianLine(edge);
  const double  rise = RiseDistance(ProjectOnNormal(lines, edge, RoomBeside(lines, edge)));
  const Numbers centroids = Refine(lines, edge, std::min(std::max(3 * rise, 6.0), RoomBeside(lines, edge)));
  const Numbers straight = FitPolynomial(centroids, 1);
  const double  room = RoomBeside(lines, edge);
  m_Slope = straight[1] - straight[0];
  if (room < 2 * rise)
  {
    throw BadFrame(
      Text(std::setprecision(3), "its edge is ", rise, " pixels wide, and needs twice that on either side"));
  }

  // Beyond 24 rises, a round pupil has spread 0.5 % of the light, and shading and noise do more harm than that.
  const double reach = isChosen ? room : std::min(std::max(24 * rise, 32.0), room);
  m_IsCramped = reach < 10 * rise;
  std::transform(edge.begin(), edge.end(), centroids.begin(), edge.begin(), [](double place, double centroid) {
    return std::isnan(centroid) ? NAN : place;
  });
  BalanceMosaic(lines, edge, reach);
  const std::vector<EdgeBin> bins = ProjectOnNormal(lines, edge, reach);
  m_Shading = ShadingOf(bins, reach);
  for (auto bin = bins.begin(); bin + 1 != bins.end(); ++bin)
  {
    const double place = (bin[0].place + bin[1].place) / 2;
    m_Rises.push_back(
      { place, bin[1].place - bin[0].place, (bin[1].value - bin[0].value) * EdgeWindow(place / reach) });
    m_Spread += bin->variance / static_cast<double>(bins.size() - 1);
  }
  if (std::any_of(m_Rises.begin(), m_Rises.end(), [](const Rise & step) { return step.width > 0.45; }))
  {
    throw BadFrame(Text(std::fixed,
                        std::setprecision(1),
                        "its edge is slanted by ",
                        std::atan(std::abs(m_Slope)) * 180 / Pi,
                        " degrees, and so does not pass through all parts of a pixel; about 5 are best"));
  }
}

double
SlantedEdge::Mtf(double frequency) const
{
  std::complex<double> sum;
  double               whole = 0;
  for (const Rise & rise : m_Rises)
  {
    // A difference is the derivative's mean over its width.
    const double x = Pi * frequency * rise.width;
    sum += std::polar(1.0, 2 * Pi * frequency * rise.place) * rise.height * (x > 0 ? x / std::sin(x) : 1);
    whole += rise.height;
  }
  const double x = Pi * frequency * std::sqrt(12 * std::max(m_Spread, 0.0));
  return std::abs(sum) / whole * (x > 0 ? x / std::sin(x) : 1);
}
} // namespace itk::optics
