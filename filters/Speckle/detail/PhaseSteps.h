// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPhaseSteps_h
#define itkOpticsPhaseSteps_h

#include "Speckle/detail/Tiles.h"

/** The steps from a tile's bispectrum to the phase of its spectrum. */
namespace itk::optics
{
/** A weight is a coherence over what its square falls short of this, which keeps it finite. */
constexpr float FullCoherence = 1.02f;

/** Over bins and tiles: 1 over the root of the summed power. */
struct InvertPowers
{
  const Moments * moments;
  float *         inverseNorms;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & item) const
  {
    const float power = moments[item.at].power;
    inverseNorms[item.at] = power > 1e-20f ? 1 / sqrtf(power) : 0.f;
  }
};

/** The phase of the aligned mean, with a modulus that grows with the spectral ratio and is zero where chance could
 * make that. It is also 1 over the phase's variance, but for a factor. */
ITK_OPTICS_POINTWISE Complex
WeightedMean(const Moments & moments, int frames)
{
  const auto  count = static_cast<float>(frames);
  const float square = Intensity(moments.aligned) + 1e-30f;
  const float ratio = fminf(square / (count * moments.power + 1e-20f), 1.f);
  return moments.aligned * (fmaxf(ratio - fminf(3 / count, 0.7f), 0) / (FullCoherence - ratio) / sqrtf(square));
}

/** Over tiles and shifts. The window makes the noise at u and u + v alike, and photon noise follows the image. Both
 * add the same to the bispectrum at every u, so that is measured where the telescope passes nothing. */
struct MeasureBias : RowSums<2>
{
  HalfPlane       plane;
  const Complex * bispectra;
  const int *     noiseBins;
  int             count;
  Complex *       biases;

  ITK_OPTICS_POINTWISE Sum
  Gather(int row, const Team & team) const
  {
    Sum sum{};
    for (int i = team.member; i < count; i += team.size)
    {
      const Complex value = plane.Nth(bispectra, row)[noiseBins[i]];
      sum = Merge(sum, { value.re, value.im });
    }
    return sum;
  }

  ITK_OPTICS_POINTWISE void
  Finish(int row, const Sum & sum) const
  {
    biases[row] = Complex{ sum[0], sum[1] } * (1 / fmaxf(static_cast<float>(count), 1));
  }
};

/** Over tiles and shifts: the phase at v, which the aligned mean has, times the trust in it over the rms modulus. */
struct FindSteps
{
  HalfPlane       plane;
  ShiftSet        shifts;
  int             frames;
  const Moments * moments;
  Complex *       steps;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & item) const
  {
    const Place   v = shifts[item.position[0]];
    const Moments sums = plane.Nth(moments, item.position[1])[plane.At(v.x, v.y)];
    const Complex mean = WeightedMean(sums, frames);
    steps[item.at] = mean * (sqrtf(static_cast<float>(frames) / (sums.power + 1e-20f)) / (sqrtf(Intensity(mean)) + 1));
  }
};

/** Over rows, shifts and tiles. Since phi(u + v) = phi(u) + phi(v) - arg B(u, v), it puts the factor from the phasor at
 * u to that at u + v in the place of B. Its modulus is its weight, which grows with the bicoherence. */
struct LinkFrequencies : RowSums<1>
{
  HalfPlane       plane;
  ShiftSet        shifts;
  int             reach;  ///< the greatest frequency that is needed
  const int *     widths; ///< of the bispectrum
  const float *   inverseNorms;
  const Complex * biases;
  const Complex * steps;
  Complex *       bispectra;

  ITK_OPTICS_POINTWISE Sum
  Gather(int row, const Team & team) const
  {
    const int     shift = row / plane.side;
    const int     y = plane.FrequencyOf(row % plane.side * plane.Width()).y;
    const Place   v = shifts[shift % shifts.Count()];
    const float * norms = plane.Nth(inverseNorms, shift / shifts.Count());
    const float * own = norms + plane.At(0, y);
    const float * other = norms + plane.At(v.x, y + v.y);
    const Complex bias = biases[shift];
    const Complex step = steps[shift];
    Complex *     values = plane.Nth(bispectra, shift) + plane.At(0, y);
    const int     chord = static_cast<int>(sqrtf(fmaxf(static_cast<float>((reach + 1) * (reach + 1) - y * y), 0))) + 1;
    const int     summed = chord < widths[row % plane.side] ? chord : widths[row % plane.side];
    const int     end = summed < plane.Width() - v.x ? summed : plane.Width() - v.x;
    for (int x = team.member; x < end; x += team.size)
    {
      const Complex coherence = Conjugate(values[x] - bias) * own[x] * other[x] * step;
      const float   square = Intensity(coherence);
      values[x] = coherence * (1 / (FullCoherence - (square < 1 ? square : 1.f)));
    }
    return {};
  }

  ITK_OPTICS_POINTWISE void
  Finish(int, const Sum &) const
  {}
};

/** The base of row steps over tiles and some bins that look at each bin's linked neighbours. */
template <int VCount>
struct Neighbourhood : RowSums<VCount>
{
  HalfPlane       plane;
  ShiftSet        shifts;
  const Complex * links;
  const int *     bins;
  int             count;
  int             knownSquare; ///< of the greatest frequency to look at

  ITK_OPTICS_POINTWISE bool
  IsKnown(int x, int y) const
  {
    return x * x + y * y <= knownSquare && 2 * x < plane.side && 2 * y < plane.side && -2 * y < plane.side;
  }

  /** Calls visit(the neighbour's bin, its value, the link from there, the tile's and shift's index). */
  template <typename TVisit>
  ITK_OPTICS_POINTWISE void
  Visit(int row, const Team & team, const Complex * spectra, const TVisit & visit) const
  {
    const int       bin = bins[row % count];
    const int       first = row / count * shifts.Count();
    const Place     u = plane.FrequencyOf(bin);
    const Complex * values = plane.Nth(spectra, row / count);
    Place           v{ 0, team.member + 1 };
    for (int shift = first + team.member; shift < first + shifts.Count(); shift += team.size, v.y += team.size)
    {
      for (; v.y > shifts.limit; v.y -= 2 * shifts.limit + 1)
      {
        ++v.x;
      }
      const Complex * link = plane.Nth(links, shift);
      if (const int above = plane.At(u.x + v.x, u.y + v.y); IsKnown(u.x + v.x, u.y + v.y))
      {
        visit(above, values[above], Conjugate(link[bin]), shift);
      }
      // Of the links from x < 0, only those to the axis are stored, as the opposite ones from it.
      if (const int below = plane.At(u.x - v.x, u.y - v.y); u.x >= v.x && IsKnown(u.x - v.x, u.y - v.y))
      {
        visit(below, values[below], link[below], shift);
      }
      else if (const int opposite = plane.At(v.x, v.y - u.y); u.x == 0 && IsKnown(v.x, v.y - u.y))
      {
        visit(opposite, Conjugate(values[opposite]), link[plane.At(0, -u.y)], shift);
      }
    }
  }

  /** Writes a row's value, and on the axis the opposite frequency's too. */
  ITK_OPTICS_POINTWISE void
  Store(int row, Complex * spectra, const Complex & value) const
  {
    Complex * values = plane.Nth(spectra, row / count);
    values[bins[row % count]] = value;
    if (const Place u = plane.FrequencyOf(bins[row % count]); u.x == 0)
    {
      values[plane.At(0, -u.y)] = Conjugate(value);
    }
  }
};

/** The weighted mean of what each known neighbour says of the phase. The aligned mean is one more term, and starts the
 * recursion. A phasor's modulus, below 1, is the trust in it. */
struct RecoverPhase : Neighbourhood<2>
{
  int             frames;
  const Moments * moments;
  const Complex * known;
  Complex *       found;    ///< `known` for the recursion; for a sweep of least squares, the phasors before those
  float           momentum; ///< of a sweep

  ITK_OPTICS_POINTWISE Sum
  Gather(int row, const Team & team) const
  {
    Complex sum{};
    Visit(row, team, known, [&](int, const Complex & phasor, const Complex & link, int) { sum = sum + phasor * link; });
    return { sum.re, sum.im };
  }

  ITK_OPTICS_POINTWISE void
  Finish(int row, const Sum & terms) const
  {
    const int     tile = row / count;
    const int     bin = bins[row % count];
    const auto    neighbours = static_cast<float>(shifts.Count());
    const Complex mean = WeightedMean(plane.Nth(moments, tile)[bin], frames);
    Complex       sum = Complex{ terms[0], terms[1] } + mean * (0.05f * neighbours);
    const float   strength = sqrtf(Intensity(sum));
    const float   trust = strength / (strength + 0.02f * neighbours / sqrtf(static_cast<float>(frames)));
    if (momentum > 0)
    {
      sum = sum + (plane.Nth(known, tile)[bin] - plane.Nth(found, tile)[bin]) * (momentum * strength);
    }
    Store(row, found, sum * (trust / sqrtf(Intensity(sum) + 1e-30f)));
  }
};

/** RecoverPhase for bins that are listed row by row, and not ring by ring. */
struct RefinePhase : RecoverPhase
{
  static constexpr int TeamSize = 4;
};
} // namespace itk::optics

#endif
