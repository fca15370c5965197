// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsHost_h
#define itkOpticsHost_h

#include <cstdint>
#include <functional>
#include <mutex>

/** Compiles a function, and all that it calls, once more for AVX2; the loader picks. Without FMA both round alike. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#  define ITK_OPTICS_VECTORIZED __attribute__((target_clones("avx2", "default"), flatten))
#elif defined(__aarch64__) && !defined(__clang__) // always has NEON
#  define ITK_OPTICS_VECTORIZED __attribute__((flatten))
#else
#  define ITK_OPTICS_VECTORIZED
#endif

/** Compiles a function for processors with these features alone. The caller asks the processor. */
#ifdef __x86_64__
#  define ITK_OPTICS_TARGET(features) __attribute__((target(features)))
#else
#  define ITK_OPTICS_TARGET(features)
#endif

/** Before a loop whose iterations do not depend on each other, though the compiler cannot prove it. */
#ifdef __clang__
#  define ITK_OPTICS_INDEPENDENT
#else
#  define ITK_OPTICS_INDEPENDENT _Pragma("GCC ivdep")
#endif

namespace itk::optics
{
/** What the CPU kernels borrow from ITK, which they do not include. */
struct Host
{
  /** The most items that ParallelFor works on at a time. */
  int workers{ 1 };

  /** Calls body(item, worker) for each item below `count`. No two calls at a time have the same worker. */
  std::function<void(int count, const std::function<void(int item, int worker)> & body)> parallelFor;

  /** Guards FFTW's planner. */
  std::mutex * fftwLock{};

  /** For a loop of light work on so many samples. A small one is done before another thread has woken. */
  const Host &
  SuitedTo(std::int64_t samples) const
  {
    static const Host alone{ 1, [](int count, const auto & body) {
                              for (int item = 0; item < count; ++item)
                              {
                                body(item, 0);
                              }
                            } };
    constexpr std::int64_t leastForThreads = 50000;
    return samples < leastForThreads ? alone : *this;
  }
};
} // namespace itk::optics

#endif
