// SPDX-License-Identifier: Apache-2.0
#include "Phase/detail/CpuPoissonSolver.h"

#include "Core/detail/HostDevice.h"

#include <algorithm>

namespace itk::optics
{
namespace
{
using Transform = CpuPoissonSolver::Transform;

/** The columns that are transformed at a time: one cache line. */
constexpr int BlockColumns = 16;

/** The most columns that recurse side by side. */
constexpr int StripColumns = 512;

constexpr int PixelsPerItem = 8192;

constexpr std::ptrdiff_t
Aligned(int length)
{
  return static_cast<std::ptrdiff_t>(AlignUp(length * sizeof(Complex)) / sizeof(Complex));
}

/** The lines of work memory that one transform takes. */
constexpr int WorkLines = 3;

/** A loop that walks complex values backwards does not vectorise, so they are turned round first, as doubles. */
ITK_OPTICS_POINTWISE void
CopyReversed(const Complex * from, std::ptrdiff_t count, Complex * to)
{
  using Whole = double __attribute__((may_alias));
  ITK_OPTICS_INDEPENDENT
  for (std::ptrdiff_t i = 0; i < count; ++i)
  {
    reinterpret_cast<Whole *>(to)[i] = reinterpret_cast<const Whole *>(from)[count - 1 - i];
  }
}

/** Member by member, which vectorises. */
ITK_OPTICS_POINTWISE void
Store(Complex & target, const Complex & value)
{
  target.re = value.re;
  target.im = value.im;
}

/** The cosine transforms of the lines `a` and `b`. */
ITK_OPTICS_VECTORIZED void
Forward(const Transform & transform, const float * a, const float * b, float * toA, float * toB, Complex * work)
{
  const std::ptrdiff_t n = transform.length;
  const std::ptrdiff_t half = n / 2;
  const Complex *      twiddles = transform.twiddles.data();
  Complex *            line = work;
  Complex *            spectrum = line + Aligned(transform.length);
  Complex *            mirrored = spectrum + Aligned(transform.length);
  ITK_OPTICS_INDEPENDENT
  for (std::ptrdiff_t i = 0; i < half; ++i)
  {
    Store(line[i], { a[2 * i], b[2 * i] });
    Store(mirrored[i], { a[2 * i + 1], b[2 * i + 1] });
  }
  line[half] = { a[n - 1], b[n - 1] }; // stays only if the length is odd
  CopyReversed(mirrored, half, line + n - half);
  transform.fft.Forward(line, spectrum);
  CopyReversed(spectrum + n - half, half, mirrored);
  toA[0] = 2 * spectrum[0].re;
  toB[0] = 2 * spectrum[0].im;
  ITK_OPTICS_INDEPENDENT
  for (std::ptrdiff_t k = 1; k <= half; ++k)
  {
    const MirrorPair cosines = ToCosines({ spectrum[k], mirrored[k - 1] }, twiddles[k]);
    toA[k] = cosines.low.re;
    toB[k] = cosines.low.im;
    toA[n - k] = cosines.high.re;
    toB[n - k] = cosines.high.im;
  }
}

/** Undoes Forward, in place. */
ITK_OPTICS_VECTORIZED void
Inverse(const Transform & transform, float * a, float * b, Complex * work)
{
  const std::ptrdiff_t n = transform.length;
  const std::ptrdiff_t half = n / 2;
  const Complex *      twiddles = transform.twiddles.data();
  const float          scale = 0.5f / static_cast<float>(n);
  Complex *            line = work;
  Complex *            spectrum = line + Aligned(transform.length);
  Complex *            mirrored = spectrum + Aligned(transform.length);
  spectrum[0] = Complex{ a[0], b[0] } * scale;
  ITK_OPTICS_INDEPENDENT
  for (std::ptrdiff_t k = 1; k <= half; ++k)
  {
    const MirrorPair fourier = FromCosines({ { a[k], b[k] }, { a[n - k], b[n - k] } }, twiddles[k] * scale);
    Store(spectrum[k], fourier.low);
    Store(mirrored[k - 1], fourier.high);
  }
  CopyReversed(mirrored, half, spectrum + n - half);
  transform.fft.Inverse(spectrum, line);
  CopyReversed(line + n - half, half, mirrored);
  a[n - 1] = line[half].re; // stays only if the length is odd
  b[n - 1] = line[half].im;
  ITK_OPTICS_INDEPENDENT
  for (std::ptrdiff_t i = 0; i < half; ++i)
  {
    a[2 * i] = line[i].re;
    b[2 * i] = line[i].im;
    a[2 * i + 1] = mirrored[i].re;
    b[2 * i + 1] = mirrored[i].im;
  }
}

ITK_OPTICS_VECTORIZED void
RecurseStrip(const Pole * poles, float * strip, int columns, int length, std::ptrdiff_t stride)
{
  // Keeps a decay through rows of zeros, as under a mask, from reaching the slow denormal numbers.
  constexpr float                             tiny = 1e-25f;
  alignas(64) std::array<float, StripColumns> rho;
  alignas(64) std::array<float, StripColumns> ahead{};
  alignas(64) std::array<float, StripColumns> behind{};
  std::transform(poles, poles + columns, rho.begin(), [](const Pole & pole) { return pole.rho; });
  for (int n = 0; n < length; ++n)
  {
    const float * forwards = strip + n * stride;
    const float * backwards = strip + (length - 1 - n) * stride;
    for (int x = 0; x < columns; ++x)
    {
      behind[x] = forwards[x] + tiny + rho[x] * behind[x];
      ahead[x] = backwards[x] + tiny + rho[x] * ahead[x];
    }
  }
  for (int x = 0; x < columns; ++x)
  {
    behind[x] = poles[x].head * ahead[x] + poles[x].tail * behind[x];
  }
  for (int n = 0; n < length; ++n)
  {
    float * row = strip + n * stride;
    for (int x = 0; x < columns; ++x)
    {
      row[x] = behind[x] = row[x] + tiny + rho[x] * behind[x];
    }
  }
  for (int x = 0; x < columns; ++x)
  {
    ahead[x] = poles[x].last * behind[x];
  }
  for (int n = length - 1; n >= 0; --n)
  {
    float * row = strip + n * stride;
    for (int x = 0; x < columns; ++x)
    {
      row[x] = ahead[x] = rho[x] * (ahead[x] + row[x]);
    }
  }
}
} // namespace

CpuPoissonSolver::Transform::Transform(int samples, std::mutex & plannerLock)
  : length(samples)
  , fft(samples, plannerLock)
  , twiddles(CosineTwiddles(samples))
{}

CpuPoissonSolver::CpuPoissonSolver(const Lattice & lattice, const Host & host)
  : m_Host(host)
  , m_Lattice(lattice)
  , m_Axes(lattice)
  , m_AlongStride(std::ptrdiff_t{ m_Axes.width } * (m_Axes.alongY ? 1 : lattice.size[1]))
  , m_AcrossStride(std::ptrdiff_t{ m_Axes.width } * (m_Axes.alongY ? lattice.size[1] : 1))
  , m_Rows(m_Axes.width, *host.fftwLock)
  , m_LinesPerWorker(
      std::max(WorkLines * Aligned(m_Axes.width), (WorkLines + BlockColumns / 2) * Aligned(m_Axes.across)))
{
  if (m_Axes.across > 1)
  {
    m_Across.emplace(m_Axes.across, *host.fftwLock);
  }
  m_Poles.resize(static_cast<std::size_t>(m_Axes.width) * m_Axes.across);
  for (int mode = 0; mode < m_Axes.width * m_Axes.across; ++mode)
  {
    m_Poles[mode] = m_Axes.PoleFor(mode % m_Axes.width, mode / m_Axes.width);
  }
}

void
CpuPoissonSolver::Solve(const float * r, float * z)
{
  m_Scratch.Resize(HostDevice(), sizeof(Complex) * m_LinesPerWorker * m_Host.workers);
  m_Lines = static_cast<Complex *>(m_Scratch.Write());
  TransformRows(r, z, false);
  TransformAcross(z, false);
  Recurse(z);
  TransformAcross(z, true);
  TransformRows(z, z, true);
}

void
CpuPoissonSolver::TransformRows(const float * from, float * to, bool inverse)
{
  const std::ptrdiff_t width = m_Axes.width;
  const int            rows = m_Axes.length * m_Axes.across;
  const int            rowsPerItem = 2 * std::max(PixelsPerItem / 2 / m_Axes.width, 1);
  m_Host.parallelFor((rows - 1) / rowsPerItem + 1, [&](int item, int worker) {
    for (int row = item * rowsPerItem; row < std::min((item + 1) * rowsPerItem, rows); row += 2)
    {
      const std::ptrdiff_t a = row * width;
      const std::ptrdiff_t b = row + 1 < rows ? a + width : a; // an odd row pairs with itself
      inverse ? Inverse(m_Rows, to + a, to + b, Lines(worker))
              : Forward(m_Rows, from + a, from + b, to + a, to + b, Lines(worker));
    }
  });
}

void
CpuPoissonSolver::TransformAcross(float * z, bool inverse)
{
  if (!m_Across)
  {
    return;
  }
  const Transform &    transform = *m_Across;
  const std::ptrdiff_t pitch = Aligned(transform.length);
  m_Host.parallelFor(m_Axes.length, [&](int along, int worker) {
    auto * const columns = reinterpret_cast<float *>(Lines(worker) + WorkLines * pitch);
    for (int left = 0; left < m_Axes.width; left += BlockColumns)
    {
      const int  count = std::min(BlockColumns, m_Axes.width - left);
      const auto forEachSample = [&](const auto & move) {
        for (int n = 0; n < transform.length; ++n)
        {
          float * row = z + along * m_AlongStride + n * m_AcrossStride + left;
          for (int x = 0; x < count; ++x)
          {
            move(row[x], columns[x * pitch + n]);
          }
        }
      };
      forEachSample([](const float & pixel, float & sample) { sample = pixel; });
      for (int x = 0; x < count; x += 2)
      {
        float * a = columns + x * pitch;
        float * b = x + 1 < count ? a + pitch : a;
        inverse ? Inverse(transform, a, b, Lines(worker)) : Forward(transform, a, b, a, b, Lines(worker));
      }
      forEachSample([](float & pixel, const float & sample) { pixel = sample; });
    }
  });
}

void
CpuPoissonSolver::Recurse(float * z)
{
  // As wide as leaves a strip for each worker, in whole cache lines.
  const int width = m_Axes.width;
  const int sharers =
    std::clamp(m_Lattice.Count() / PixelsPerItem / m_Axes.across, 1, (m_Host.workers - 1) / m_Axes.across + 1);
  const int columns = std::min(((width - 1) / (sharers * BlockColumns) + 1) * BlockColumns, StripColumns);
  const int strips = (width - 1) / columns + 1;
  m_Host.parallelFor(strips * m_Axes.across, [&](int item, int) {
    const std::ptrdiff_t mode = item / strips;
    const int            left = item % strips * columns;
    RecurseStrip(&m_Poles[mode * width + left],
                 z + mode * m_AcrossStride + left,
                 std::min(columns, width - left),
                 m_Axes.length,
                 m_AlongStride);
  });
}
} // namespace itk::optics
