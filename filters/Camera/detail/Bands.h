// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsBands_h
#define itkOpticsBands_h

#include "Camera/detail/CameraKernels.h"
#include "Core/detail/DataManager.h"

/** Spectral images go through the algorithms a batch of bands at a time. One that is larger than the limit on work
 * memory never comes to a GPU whole. */
namespace itk::optics
{
struct Cube
{
  int width{};
  int height{};
  int bands{};

  std::ptrdiff_t
  Area() const
  {
    return static_cast<std::ptrdiff_t>(width) * height;
  }

  Lattice
  Items(int count) const
  {
    return { { width, height, count } };
  }
};

/** What one run of a camera filter works with. */
struct CameraRun
{
  DataManager &   data;
  CameraKernels & kernels;
  std::size_t     memoryLimit;
  std::size_t     batchLimit; ///< the same, or less after a device has run out; the result does not depend on it

  /** What a buffer may keep beyond its need, so that a sweep does not allocate for each design. */
  std::size_t
  SpareBytes() const
  {
    return batchLimit / 8;
  }

  /** Bands to a batch: `step` or a multiple of it, or all. bytes(count) is the work memory for so many. */
  int
  BatchSize(const Cube & cube, const std::function<std::size_t(int)> & bytes, int step = 1) const;

  /** Calls body(first, count) for each batch, and reports progress. */
  void
  ForEachBatch(int bands, int batch, const std::function<void(int, int)> & body) const;
};

/** Calls compute(run), and again with smaller batches for as long as the device runs out of memory. */
void
RunWithinMemory(CameraRun run, const std::function<void(const CameraRun &)> & compute);

/** Hands out an input's bands as floats on the device. */
class BandSource
{
public:
  /** Starts a run, which may ask for all bands or just for a part. */
  void
  Open(const CameraRun & run, InputPort & port, const Cube & cube, bool isPart = false);

  /** The work memory for `count` bands. */
  std::size_t
  Bytes(int count) const;

  /** Valid until the next call. The first of a run must ask for the most. */
  const float *
  Get(const CameraRun & run, int first, int count);

private:
  Plane  m_Whole;
  Cube   m_Cube;
  bool   m_Streams{};
  bool   m_IsFirst{};
  Buffer m_Uploaded;
  Buffer m_Converted;
};

/** Takes the output's bands. */
class BandSink
{
public:
  /** If the run makes just a part, the output lies in host memory. */
  void
  Open(const CameraRun & run, const Cube & cube, bool isPart = false);

  /** Where a band starts, or the last one ends. */
  float *
  Start(int band) const
  {
    return m_Whole.Row<float>(0) + band * m_Cube.Area();
  }

  std::size_t
  Bytes(int count) const;

  /** Calls write(memory for the bands), and passes them on. The first call of a run must be for the most. */
  void
  Put(const CameraRun & run, int first, int count, const std::function<void(float *)> & write);

private:
  Plane  m_Whole;
  Cube   m_Cube;
  bool   m_Streams{};
  bool   m_IsFirst{};
  Buffer m_Batch;
};
} // namespace itk::optics

#endif
