// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsModulusSteps_h
#define itkOpticsModulusSteps_h

#include "Speckle/detail/PhaseSteps.h"

/** The steps that give a tile's phases their moduli, as the seeing has left them. */
namespace itk::optics
{
/** What the host has found of a tile. */
struct TileSeeing
{
  float noise;         ///< the power that it adds at every frequency
  float cloudVariance; ///< in square pixels along one axis: of the energy of the speckles round a point
};

/** Over bins and tiles: Labeyrie's modulus, the root of the mean power without the noise's. */
struct ApplyModuli
{
  int                frames;
  const Moments *    moments;
  const TileSeeing * seeing;
  const Complex *    phasors;
  Complex *          spectra;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & item) const
  {
    const float signal = moments[item.at].power / static_cast<float>(frames) - seeing[item.position[1]].noise;
    spectra[item.at] = phasors[item.at] * sqrtf((signal > 0 ? signal : 0.f) / (Intensity(phasors[item.at]) + 1e-20f));
  }
};

/** Over shifts and tiles: the coherence that a link would have without noise. */
struct ExpectLinks
{
  HalfPlane          plane;
  ShiftSet           shifts;
  int                frames;
  const Moments *    moments;
  const TileSeeing * seeing;
  float *            expected;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & item) const
  {
    const Place v = shifts[item.position[0]];
    const auto  square = static_cast<float>(v.x * v.x + v.y * v.y) / static_cast<float>(plane.side * plane.side);
    const float weight =
      sqrtf(Intensity(WeightedMean(plane.Nth(moments, item.position[1])[plane.At(v.x, v.y)], frames)));
    expected[item.at] =
      weight / (weight + 1) * Decay(static_cast<float>(2 * Pi * Pi) * seeing[item.position[1]].cloudVariance * square);
  }
};

/** Where a frame has less signal than noise, one frequency's mean power says little of its modulus. Its links to a
 * hundred neighbours say more, since each is the product of the two frequencies' values. So there the value becomes the
 * least-squares fit to its links. */
struct PoolNeighbours : Neighbourhood<4>
{
  static constexpr int TeamSize = 4;

  int                frames;
  const float *      inverseNorms;
  const float *      expected;
  const TileSeeing * seeing;
  const Complex *    spectra;
  Complex *          pooled;

  ITK_OPTICS_POINTWISE Sum
  Gather(int row, const Team & team) const
  {
    const float * norms = plane.Nth(inverseNorms, row / count);
    Sum           sum{};
    Visit(row, team, spectra, [&](int bin, const Complex & value, const Complex & link, int shift) {
      // From the link's weight back to its coherence, and from there to the product.
      const float   unweighing = 2 * FullCoherence / (1 + sqrtf(1 + 4 * FullCoherence * Intensity(link)));
      const Complex term = value * link * (expected[shift] * unweighing / (norms[bin] + 1e-20f));
      const float   square = expected[shift] * expected[shift];
      sum = Merge(sum, { term.re, term.im, square * Intensity(value), square });
    });
    return sum;
  }

  ITK_OPTICS_POINTWISE void
  Finish(int row, const Sum & sum) const
  {
    const int     tile = row / count;
    const int     bin = bins[row % count];
    const float   norm = plane.Nth(inverseNorms, tile)[bin] * static_cast<float>(frames);
    const float   noise = seeing[tile].noise * sum[3];
    const Complex own = plane.Nth(spectra, tile)[bin];
    if (norm == 0 || sum[2] < 1e-20f || sum[3] < 1)
    {
      Store(row, pooled, own);
      return;
    }
    // Among neighbours that are all noise the fit could have any size, so it gets no more than the power allows.
    const Complex fitted = Complex{ sum[0], sum[1] } * (1 / sum[2] / norm);
    const float   most = Intensity(own) + 2 * seeing[tile].noise / sqrtf(static_cast<float>(frames));
    const float   share = noise / (noise + sum[2]);
    Store(row, pooled, own * (1 - share) + fitted * (share * fminf(sqrtf(2 * most / (Intensity(fitted) + 1e-30f)), 1)));
  }
};
} // namespace itk::optics

#endif
