// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsAlignmentSteps_h
#define itkOpticsAlignmentSteps_h

#include "Speckle/detail/Tiles.h"

/** The steps that find how far each frame is displaced. */
namespace itk::optics
{
/** Over tiles and frames. */
struct RoundShifts
{
  TileSet set;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & item) const
  {
    const Shift shift = set.shifts[item.at];
    set.offsets[item.at] = { static_cast<int>(rintf(shift.x)), static_cast<int>(rintf(shift.y)) };
  }
};

/** The spectrum of the Hann window over its value at zero: it has just nine frequencies. */
ITK_OPTICS_POINTWISE float
WindowSpectrum(const Place & u)
{
  const auto along = [](int frequency) {
    return frequency * frequency > 1 ? 0.f : 1 - 1.5f * fabsf(static_cast<float>(frequency));
  };
  return along(u.x) * along(u.y);
}

/** Over spectra: makes each what it would be had its mean been removed before the window, but keeps that mean at zero
 * frequency. */
struct RemoveMeans
{
  HalfPlane plane;
  Complex * spectra;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & item) const
  {
    Complex * spectrum = plane.Nth(spectra, item.at);
    for (int i = 0; i < 6; ++i)
    {
      if (const Place u{ i / 3, i % 3 - 1 }; u.x != 0 || u.y != 0)
      {
        spectrum[plane.At(u.x, u.y)].re -= spectrum[0].re * WindowSpectrum(u);
      }
    }
  }
};

/** Over bins and spectra: the cross power with one frame, in a band that holds neither the slowest changes of
 * illumination nor the speckles. */
struct CrossWithFrame
{
  HalfPlane       plane;
  float           narrowing; ///< of that band's square
  const Complex * reference;
  Complex *       spectra;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & item) const
  {
    const int   bin = item.position[0];
    const Place u = plane.FrequencyOf(bin);
    const auto  square = static_cast<float>(u.x * u.x + u.y * u.y);
    const float highPass = square * square / (square * square + 16); // uneven haze fills the lowest bins
    const float weight =
      highPass * sqrtf(square) * Decay(square * 50 * narrowing / static_cast<float>(plane.side * plane.side));
    spectra[item.at] = spectra[item.at] * Conjugate(reference[bin]) * weight;
  }
};

/** Over correlations: adds the place of the peak to each frame's offset. */
struct FindPeaks
{
  struct Sum
  {
    float value;
    int   at;
  };

  TileSet       set;
  Chunk         chunk;
  const float * squares;

  static ITK_OPTICS_POINTWISE Sum
  Merge(const Sum & a, const Sum & b)
  {
    return b.value > a.value || (b.value == a.value && b.at < a.at) ? b : a;
  }

  ITK_OPTICS_POINTWISE Sum
  Gather(int row, const Team & team) const
  {
    const int     area = set.plane.side * set.plane.side;
    const float * square = squares + static_cast<std::ptrdiff_t>(row) * area;
    Sum           peak{ -FLT_MAX, 0 };
    for (int at = team.member; at < area; at += team.size)
    {
      peak = square[at] > peak.value ? Sum{ square[at], at } : peak;
    }
    return peak;
  }

  ITK_OPTICS_POINTWISE void
  Finish(int row, const Sum & peak) const
  {
    const int  side = set.plane.side;
    const int  at = chunk.InWhole(row, set);
    const auto moved = [&](int offset, int lag) {
      return static_cast<float>(offset + set.binning * (2 * lag > side ? lag - side : lag));
    };
    set.shifts[at] = { moved(set.offsets[at].x, peak.at % side), moved(set.offsets[at].y, peak.at / side) };
  }
};

/** The lowest frequencies of every frame of every tile, on which shifts are refined. */
struct LowBand
{
  static constexpr int GreatestSide = 32;

  HalfPlane plane;
  Complex * asCut;
  Complex * aligned;
  Complex * reference; ///< for each tile, the conjugate mean times a weight
};

/** Over the band's bins and a chunk's spectra. */
struct KeepLowBand
{
  TileSet         set;
  Chunk           chunk;
  const Complex * spectra;
  LowBand         band;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & item) const
  {
    const int   bin = item.position[0];
    const Place u = band.plane.FrequencyOf(bin);
    band.plane.Nth(band.asCut, chunk.InWhole(item.position[1], set))[bin] =
      set.plane.Nth(spectra, item.position[1])[set.plane.At(u.x, u.y)];
  }
};

/** Over the band's columns, its rows, and all tiles and frames. */
struct UndoShifts
{
  TileSet set;
  LowBand band;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & item) const
  {
    const int   row = item.position[1];
    const int   y = 2 * row > band.plane.side ? row - band.plane.side : row;
    const Shift turns = set.TurnsLeft(item.position[2]);
    band.aligned[item.at] = band.asCut[item.at] * PhaseFactor(turns.x * static_cast<float>(item.position[0]) +
                                                              turns.y * static_cast<float>(y));
  }
};

/** Over tiles and the band's bins. A frequency's weight is a power of its spectral ratio, which is near 1 where the
 * frames agree. A high power confines the fit to the seeing disc, so that it finds the wavefront's tilt, and not the
 * brightest speckle. Noise lowers the ratio too, but adds its variance only once. */
struct WeighLowBand : RowSums<3>
{
  int     frames;
  LowBand band;
  float   exponent;
  float   noise; ///< its power in a bin

  ITK_OPTICS_POINTWISE Sum
  Gather(int row, const Team & team) const
  {
    const int       bins = band.plane.Bins();
    const Complex * values = band.plane.Nth(band.aligned, row / bins * frames) + row % bins;
    Sum             sum{};
    for (int frame = team.member; frame < frames; frame += team.size)
    {
      const Complex value = *band.plane.Nth(values, frame);
      sum = Merge(sum, { value.re, value.im, Intensity(value) });
    }
    return sum;
  }

  ITK_OPTICS_POINTWISE void
  Finish(int row, const Sum & sum) const
  {
    const Place   u = band.plane.FrequencyOf(row % band.plane.Bins());
    const Complex mean{ sum[0], -sum[1] };
    const auto    count = static_cast<float>(frames);
    const float   ratio = Intensity(mean) / (count * sum[2]);
    const bool    counts = (u.x > 0 || u.y > 0) && 4 * (u.x * u.x + u.y * u.y) < band.plane.side * band.plane.side;
    const bool    isSignal = sum[2] > 1e-20f && ratio > fminf(0.9f, fmaxf(0.4f, 8 / count));
    const float   ofNoise = fminf(noise * count / sum[2], 1 - ratio);
    const float   weight = 1 / (powf((1 - ofNoise) / ratio, exponent) + 100 * ofNoise / (1 - ofNoise));
    band.reference[row] = counts && isSignal ? mean * (weight / sum[2]) : Complex{};
  }
};

/** Over tiles and frames: one Gauss-Newton step towards the shift that levels the frame's phase against the mean's. */
struct FitShifts : RowSums<5>
{
  TileSet set;
  LowBand band;

  ITK_OPTICS_POINTWISE Sum
  Gather(int row, const Team & team) const
  {
    const Complex * values = band.plane.Nth(band.aligned, row);
    const Complex * reference = band.plane.Nth(band.reference, row / set.frames);
    Sum             sum{};
    for (int bin = team.member; bin < band.plane.Bins(); bin += team.size)
    {
      if (reference[bin].re != 0 || reference[bin].im != 0)
      {
        const Place   u = band.plane.FrequencyOf(bin);
        const Complex cross = values[bin] * reference[bin];
        const float   size = fmaxf(fabsf(cross.re), fabsf(cross.im));
        const auto    x = static_cast<float>(u.x);
        const auto    y = static_cast<float>(u.y);
        sum = Merge(sum, { cross.im * x, cross.im * y, size * x * x, size * x * y, size * y * y });
      }
    }
    return sum;
  }

  ITK_OPTICS_POINTWISE void
  Finish(int row, const Sum & sum) const
  {
    // The damping keeps a frame from sliding along an edge, such as the limb, that says nothing of that direction.
    const float trace = sum[2] + sum[4];
    if (trace > 1e-30f)
    {
      const float xx = sum[2] / trace + 0.01f;
      const float xy = sum[3] / trace;
      const float yy = sum[4] / trace + 0.01f;
      const auto  span = static_cast<float>(set.plane.side * set.binning);
      const auto  step = [&](float slope) {
        return span * fminf(fmaxf(slope / trace / (xx * yy - xy * xy) / static_cast<float>(2 * Pi), -0.05f), 0.05f);
      };
      set.shifts[row].x -= step(yy * sum[0] - xy * sum[1]);
      set.shifts[row].y -= step(xx * sum[1] - xy * sum[0]);
    }
  }
};

/** Over tiles: the mean shift. */
struct AverageShifts : RowSums<2>
{
  TileSet set;
  Shift * means;

  ITK_OPTICS_POINTWISE Sum
  Gather(int tile, const Team & team) const
  {
    Sum sum{};
    for (int at = tile * set.frames + team.member; at < (tile + 1) * set.frames; at += team.size)
    {
      sum = Merge(sum, { set.shifts[at].x, set.shifts[at].y });
    }
    return sum;
  }

  ITK_OPTICS_POINTWISE void
  Finish(int tile, const Sum & sum) const
  {
    means[tile] = { sum[0] / static_cast<float>(set.frames), sum[1] / static_cast<float>(set.frames) };
  }
};

/** Over frames and tiles: puts each tile where the long exposure shows it, so that neighbours fit together. */
struct CentreShifts
{
  Shift *       shifts;
  const Shift * means;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & item) const
  {
    shifts[item.at].x -= means[item.position[1]].x;
    shifts[item.at].y -= means[item.position[1]].y;
  }
};

/** Over the entries of a ramp and a chunk's spectra. */
struct MakeRamps
{
  TileSet   set;
  Chunk     chunk;
  Complex * ramps;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & item) const
  {
    const Shift turns = set.TurnsLeft(chunk.InWhole(item.position[1], set));
    const int   row = item.position[0] - set.plane.Width();
    const int   y = 2 * row > set.plane.side ? row - set.plane.side : row;
    ramps[item.at] =
      PhaseFactor(row < 0 ? turns.x * static_cast<float>(item.position[0]) : turns.y * static_cast<float>(y));
  }
};
} // namespace itk::optics

#endif
