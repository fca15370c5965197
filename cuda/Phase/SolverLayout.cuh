// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSolverLayout_cuh
#define itkOpticsSolverLayout_cuh

#include "Phase/detail/Poisson.h"

/** How the solver's vectors r and z lie on the GPU: just as the transform along x takes and leaves them, so that no
 * kernel is spent on reordering. Rows go in pairs along the axis of the recursions, and the axis across is the slowest,
 * so that its transform is one matrix product. An odd row is paired with zeros. */
namespace itk::optics::cuda
{
/** The two rows of a pair at one x or one mode, as `re` and `im`. */
using RowPair = Complex;

struct PairedRows : PoissonAxes
{
  int pairs;
  int stride; ///< floats from one pair to the next; a multiple of 8

  explicit PairedRows(const Lattice & lattice)
    : PoissonAxes(lattice)
    , pairs((length + 1) / 2)
    , stride(2 * ((width + 3) / 4 * 4))
  {}

  std::size_t
  Floats() const
  {
    return static_cast<std::size_t>(stride) * pairs * across;
  }

  __device__ __forceinline__ std::ptrdiff_t
                             Start(int pair, int plane) const
  {
    return std::ptrdiff_t{ plane * pairs + pair } * stride;
  }
};

/** For cuFFT: a pair is one complex line, folded. */
struct FoldedLayout : PairedRows
{
  using PairedRows::PairedRows;

  const Complex * twiddles{};

  __device__ __forceinline__ RowPair
  Read(const float * vector, int x, int pair, int plane) const
  {
    return reinterpret_cast<const Complex *>(vector + Start(pair, plane))[Fold(x, width)];
  }

  __device__ __forceinline__ void
  Write(float * vector, int x, int pair, int plane, const RowPair & value) const
  {
    reinterpret_cast<Complex *>(vector + Start(pair, plane))[Fold(x, width)] = value;
  }

  /** A thread of the recursions takes two modes along x: here k and N - k. */
  __host__ __device__ int
  ModePairs() const
  {
    return width / 2 + 1;
  }

  __host__ __device__ std::array<int, 2>
                      Modes(int k) const
  {
    return { k, k == 0 ? 0 : width - k };
  }

  /** What the recursions multiply by, for the transforms round them to be orthogonal. */
  __device__ __forceinline__ float
  Scale() const
  {
    return 0.5f / static_cast<float>(width);
  }

  __device__ __forceinline__ MirrorPair
  ReadModes(const float * spectrum, int k, int pair, int plane) const
  {
    const auto * line = reinterpret_cast<const Complex *>(spectrum + Start(pair, plane));
    return ToCosines({ line[k], line[Modes(k)[1]] }, Twiddle(k));
  }

  /** Reading them again gives twice as much. */
  __device__ __forceinline__ void
  WriteModes(float * spectrum, int k, int pair, int plane, const MirrorPair & cosines) const
  {
    auto *           line = reinterpret_cast<Complex *>(spectrum + Start(pair, plane));
    const MirrorPair fourier = FromCosines(cosines, Twiddle(k));
    line[Modes(k)[1]] = fourier.high;
    line[k] = fourier.low;
  }

  static constexpr float RereadScale = 0.5f;

private:
  __device__ __forceinline__ Complex
  Twiddle(int k) const
  {
    const float2 twiddle = __ldg(reinterpret_cast<const float2 *>(twiddles) + k);
    return { twiddle.x, twiddle.y };
  }
};

/** For cuBLAS: plain rows. */
struct PlainLayout : PairedRows
{
  using PairedRows::PairedRows;

  __device__ __forceinline__ RowPair
  Read(const float * vector, int x, int pair, int plane) const
  {
    const float * first = vector + Start(pair, plane) + x;
    return { first[0], first[stride / 2] };
  }

  __device__ __forceinline__ void
  Write(float * vector, int x, int pair, int plane, const RowPair & value) const
  {
    float * first = vector + Start(pair, plane) + x;
    first[0] = value.re;
    first[stride / 2] = value.im;
  }

  __host__ __device__ int
  ModePairs() const
  {
    return (width + 1) / 2;
  }

  __host__ __device__ static std::array<int, 2>
  Modes(int k)
  {
    return { 2 * k, 2 * k + 1 };
  }

  __device__ __forceinline__ static float
  Scale()
  {
    return 1;
  }

  __device__ __forceinline__ MirrorPair
  ReadModes(const float * spectrum, int k, int pair, int plane) const
  {
    const auto *  first = reinterpret_cast<const Complex *>(spectrum + Start(pair, plane)) + k;
    const Complex upper = first[0];
    const Complex lower = first[stride / 4];
    return { { upper.re, lower.re }, { upper.im, lower.im } };
  }

  __device__ __forceinline__ void
  WriteModes(float * spectrum, int k, int pair, int plane, const MirrorPair & cosines) const
  {
    auto * first = reinterpret_cast<Complex *>(spectrum + Start(pair, plane)) + k;
    first[0] = { cosines.low.re, cosines.high.re };
    first[stride / 4] = { cosines.low.im, cosines.high.im };
  }

  static constexpr float RereadScale = 1;
};
} // namespace itk::optics::cuda

#endif
