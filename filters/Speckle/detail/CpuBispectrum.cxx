// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/CpuBispectrum.h"

#include <algorithm>
#include <memory>

namespace itk::optics
{
namespace
{
/** The frames that a worker holds at a time, and those that stay in the first cache while all shifts pass over them. */
constexpr int FramesHeld = 128;
constexpr int FramesAtOnce = 10;
constexpr int MostLanes = 16;

/** Before the first row, for the lanes that lie left of it. */
constexpr int Margin = 2 * MostLanes;

/** Some rows of one tile's bispectrum, from some frames. */
struct Band
{
  BispectrumSum sum; ///< of that tile and those frames
  int           begin;
  int           end;
  float *       scratch;

  int
  Rows() const
  {
    return 2 * sum.shifts.limit + 1;
  }

  /** Of the real parts of a row, which the imaginary ones follow. An odd number of cache lines spreads over the cache.
   */
  std::ptrdiff_t
  Pitch() const
  {
    return std::ptrdiff_t{ ((sum.plane.Width() - 2) / MostLanes + 2) | 1 } * MostLanes;
  }

  std::ptrdiff_t
  RowFloats() const
  {
    return 2 * Pitch() * sum.frames + MostLanes;
  }

  /** The rows round the current one, in all frames; the rows in turn take the same places. Their second column is
   * aligned, so that whole registers hold all of a row of 2^n + 1 but its first. */
  float *
  Row(int y) const
  {
    return scratch + Margin - 1 + (y + sum.plane.side) % Rows() * RowFloats();
  }

  /** For each shift, the real and the imaginary sums of one register. */
  float *
  Sums() const
  {
    return scratch + Margin + Rows() * RowFloats();
  }

  /** I(v) for each frame. */
  Complex *
  Factors() const
  {
    return reinterpret_cast<Complex *>(Sums() + std::ptrdiff_t{ 2 } * MostLanes * sum.shifts.Count());
  }

  std::size_t
  ScratchFloats() const
  {
    return Margin + Rows() * RowFloats() + std::size_t{ 2 } * (MostLanes + sum.frames) * sum.shifts.Count();
  }
};

/** VMostShifts is as many as leave a few registers free. */
template <int VLanes, int VMostShifts>
class BandSummer
{
public:
  static ITK_OPTICS_POINTWISE void
  Run(const Band & band)
  {
    const BispectrumSum & sum = band.sum;
    for (int i = 0; i < sum.frames * sum.shifts.Count(); ++i)
    {
      const Place v = sum.shifts[i % sum.shifts.Count()];
      band.Factors()[i] = sum.plane.Nth(sum.spectra, i / sum.shifts.Count())[sum.plane.At(v.x, v.y)];
    }
    for (int y = band.begin - 2 * sum.shifts.limit; y < band.end; ++y)
    {
      Unpack(band, y + sum.shifts.limit);
      for (int x = 1 - VLanes; y >= band.begin && sum.widths[y] > 0 && x - sum.shifts.limit < sum.widths[y];
           x += VLanes)
      {
        SumRegister(band, x, y);
      }
    }
  }

private:
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from an alias that depends on a template
  typedef float Vector __attribute__((vector_size(VLanes * sizeof(float)), aligned(sizeof(float)), may_alias));

  /** Where a loop over frames reads. */
  struct Sources
  {
    const float *         own;
    const float * const * others; ///< for each shift
    std::ptrdiff_t        start;  ///< in each of those
    std::ptrdiff_t        pitch;
    const Complex *       factors;
    int                   factorsPerFrame;
    int                   frames;
  };

  static ITK_OPTICS_POINTWISE void
  Unpack(const Band & band, int y)
  {
    const HalfPlane      plane = band.sum.plane;
    const std::ptrdiff_t pitch = band.Pitch();
    const int            width = plane.Width();
    for (int frame = 0; frame < band.sum.frames; ++frame)
    {
      const Complex * from = plane.Nth(band.sum.spectra, frame) + plane.At(0, y % plane.side);
      float *         to = band.Row(y) + 2 * pitch * frame;
      for (int x = 0; x < width && frame + 2 < band.sum.frames; x += 8)
      {
        __builtin_prefetch(plane.Nth(from, 2) + x);
      }
      ITK_OPTICS_INDEPENDENT
      for (int x = 0; x < width; ++x)
      {
        to[x] = from[x].re;
        to[pitch + x] = from[x].im;
      }
    }
  }

  /** The lanes start at u + v = x, since reading that aligned saves more than reading u so would. Beyond a row the
   * scratch memory is zero. */
  static ITK_OPTICS_POINTWISE void
  SumRegister(const Band & band, int x, int y)
  {
    const BispectrumSum &                                      sum = band.sum;
    const int                                                  limit = sum.shifts.limit;
    std::array<const float *, 2 * ShiftSet::GreatestLimit + 1> rows{};
    for (int i = 0; i < band.Rows(); ++i)
    {
      rows[i] = band.Row(y - limit + i);
    }
    std::fill_n(band.Sums(), 2 * VLanes * sum.shifts.Count(), 0.f);
    for (int frame = 0; frame < sum.frames; frame += FramesAtOnce)
    {
      const std::ptrdiff_t start = 2 * band.Pitch() * frame + x;
      for (int vx = 0; vx <= limit && vx < x + VLanes && x < sum.plane.Width(); ++vx)
      {
        for (int vy = vx == 0 ? 1 : -limit; vy <= limit; vy += VMostShifts)
        {
          const std::ptrdiff_t shift = sum.shifts.IndexOf(vx, vy);
          const Sources        sources{ rows[limit] + start - vx,
                                        &rows[limit + vy],
                                        start,
                                        band.Pitch(),
                                        band.Factors() + shift + std::ptrdiff_t{ frame } * sum.shifts.Count(),
                                        sum.shifts.Count(),
                                        std::min(FramesAtOnce, sum.frames - frame) };
          SumShifts<VMostShifts>(limit + 1 - vy, sources, band.Sums() + 2 * shift * VLanes);
        }
      }
    }
    Store(band, x, y);
  }

  template <int VShifts>
  static ITK_OPTICS_POINTWISE void
  SumShifts(int wanted, const Sources & sources, float * sums)
  {
    if constexpr (VShifts > 1)
    {
      if (wanted < VShifts)
      {
        SumShifts<VShifts - 1>(wanted, sources, sums);
        return;
      }
    }
    Vector held[VShifts][2]; // NOLINT(modernize-avoid-c-arrays): std::array would drop the attributes
#pragma GCC unroll 32
    for (int i = 0; i < 2 * VShifts; ++i)
    {
      held[i / 2][i % 2] = reinterpret_cast<const Vector *>(sums)[i];
    }
    for (std::ptrdiff_t frame = 0; frame < sources.frames; ++frame)
    {
      const std::ptrdiff_t at = 2 * sources.pitch * frame;
      const Vector         ownRe = *reinterpret_cast<const Vector *>(sources.own + at);
      const Vector         ownIm = *reinterpret_cast<const Vector *>(sources.own + at + sources.pitch);
#pragma GCC unroll 16
      for (int i = 0; i < VShifts; ++i)
      {
        const Vector    re = *reinterpret_cast<const Vector *>(sources.others[i] + sources.start + at);
        const Vector    im = *reinterpret_cast<const Vector *>(sources.others[i] + sources.start + at + sources.pitch);
        const Vector    crossRe = ownRe * re + ownIm * im;
        const Vector    crossIm = ownIm * re - ownRe * im;
        const Complex & factor = sources.factors[frame * sources.factorsPerFrame + i];
        held[i][0] = held[i][0] + crossRe * factor.re - crossIm * factor.im;
        held[i][1] = held[i][1] + crossIm * factor.re + crossRe * factor.im;
      }
    }
#pragma GCC unroll 32
    for (int i = 0; i < 2 * VShifts; ++i)
    {
      reinterpret_cast<Vector *>(sums)[i] = held[i / 2][i % 2];
    }
  }

  static ITK_OPTICS_POINTWISE void
  Store(const Band & band, int x, int y)
  {
    const BispectrumSum sum = band.sum;
    for (int vx = 0; vx <= sum.shifts.limit; ++vx)
    {
      const int first = std::max(vx - x, 0);
      const int end = std::min(VLanes, sum.plane.Width() + vx - x);
      for (int shift = std::max(sum.shifts.IndexOf(vx, -sum.shifts.limit), 0);
           first < end && shift <= sum.shifts.IndexOf(vx, sum.shifts.limit);
           ++shift)
      {
        const float * from = band.Sums() + std::ptrdiff_t{ 2 } * VLanes * shift + first;
        Complex *     to = sum.plane.Nth(sum.bispectra, shift) + sum.plane.At(x - vx + first, y);
        __builtin_prefetch(to + VLanes + 8, 1);
        __builtin_prefetch(to + VLanes + 16, 1);
        if (sum.adds)
        {
          for (int i = 0; i < end - first; ++i)
          {
            to[i] = to[i] + Complex{ from[i], from[VLanes + i] };
          }
        }
        else
        {
          ITK_OPTICS_INDEPENDENT
          for (int i = 0; i < end - first; ++i)
          {
            to[i].re = from[i];
            to[i].im = from[VLanes + i];
          }
        }
      }
    }
  }
};

ITK_OPTICS_TARGET("avx512f,fma") void SumWith16Lanes(const Band & band)
{
  BandSummer<16, 11>::Run(band);
}

ITK_OPTICS_TARGET("avx2,fma") void SumWith8Lanes(const Band & band)
{
  BandSummer<8, 4>::Run(band);
}

void
SumWith4Lanes(const Band & band)
{
#ifdef __aarch64__
  BandSummer<4, 11>::Run(band); // NEON has 32 registers, as AVX-512 has
#else
  BandSummer<4, 4>::Run(band);
#endif
}
} // namespace

int
CpuBispectrum::WidestLanes()
{
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
  {
    return __builtin_cpu_supports("avx512f") ? 16 : 8;
  }
#endif
  return 4;
}

void
CpuBispectrum::Sum(const Host & host, const BispectrumSum & sum)
{
  const auto narrow = m_Lanes == 8 ? SumWith8Lanes : SumWith4Lanes;
  const auto run = m_Lanes == 16 ? SumWith16Lanes : narrow;

  // Each band unpacks the rows beside it too, so there are no more than keep the workers busy.
  const int bands = std::clamp((2 * host.workers - 1) / sum.tiles + 1, 1, sum.plane.side / 8);
  m_Scratch.resize(host.workers);
  host.parallelFor(sum.tiles * bands, [&](int item, int worker) {
    const int tile = item / bands;
    Band      band{ sum, item % bands * sum.plane.side / bands, (item % bands + 1) * sum.plane.side / bands, nullptr };
    band.sum.bispectra = sum.plane.Nth(sum.bispectra, tile * sum.shifts.Count());
    for (int first = 0; first < sum.frames; first += FramesHeld)
    {
      band.sum.frames = std::min(FramesHeld, sum.frames - first);
      band.sum.spectra = sum.plane.Nth(sum.spectra, tile * sum.frames + first);
      band.sum.adds = sum.adds || first > 0;
      m_Scratch[worker].assign(band.ScratchFloats() + MostLanes, 0.f);
      void *      start = m_Scratch[worker].data();
      std::size_t room = m_Scratch[worker].size() * sizeof(float);
      band.scratch = static_cast<float *>(std::align(MostLanes * sizeof(float), 1, start, room));
      run(band);
    }
  });
}
} // namespace itk::optics
