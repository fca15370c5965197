// SPDX-License-Identifier: Apache-2.0
#include "Camera/detail/Bands.h"

#include "Core/detail/Error.h"
#include "Core/detail/HostDevice.h"

#include <algorithm>
#include <utility>

namespace itk::optics
{
namespace
{
Plane
BandsOf(const Plane & whole, const Cube & cube, int first, int count)
{
  return whole.Crop(0, first * cube.height, cube.width, count * cube.height);
}

void *
MemoryFor(const CameraRun & run, Buffer & buffer, std::size_t bytes, bool isFirst)
{
  if (isFirst)
  {
    buffer.Resize(run.data.device, bytes);
  }
  return buffer.Write();
}
} // namespace

int
CameraRun::BatchSize(const Cube & cube, const std::function<std::size_t(int)> & bytes, int step) const
{
  // Batches of one size waste the least. A back end may need no more memory for several bands than for one.
  const std::size_t allowed = std::max(batchLimit, bytes(std::min(step, cube.bands)));
  const int         steps = (cube.bands - 1) / step + 1;
  for (int batches = 1;; ++batches)
  {
    const int count = std::min(((steps - 1) / batches + 1) * step, cube.bands);
    if (count <= step || (count * cube.Area() <= Lattice::MostPixels && bytes(count) <= allowed))
    {
      return count;
    }
  }
}

void
CameraRun::ForEachBatch(int bands, int batch, const std::function<void(int, int)> & body) const
{
  for (int first = 0; first < bands; first += batch)
  {
    data.progress(static_cast<double>(first) / bands);
    body(first, std::min(batch, bands - first));
  }
}

void
RunWithinMemory(CameraRun run, const std::function<void(const CameraRun &)> & compute)
{
  for (;; run.batchLimit /= 4)
  {
    try
    {
      compute(run);
      return;
    }
    catch (const OutOfMemory &)
    {
      if (run.batchLimit == 0)
      {
        throw;
      }
    }
  }
}

void
BandSource::Open(const CameraRun & run, InputPort & port, const Cube & cube, bool isPart)
{
  const auto & device = run.data.device;
  m_Streams = !device->SharesHostMemory() && port.BytesOn(device) > (isPart ? 0 : run.batchLimit);
  m_IsFirst = true;
  m_Whole = port.On(m_Streams ? HostDevice() : device);
  m_Cube = cube;
  if (!m_Streams)
  {
    m_Uploaded.Release();
  }
}

std::size_t
BandSource::Bytes(int count) const
{
  const std::size_t uploaded = m_Streams ? SizeOf(m_Whole.type) : 0;
  return (uploaded + (m_Whole.type == PixelType::Float32 ? 0 : sizeof(float))) * m_Cube.Area() * count;
}

const float *
BandSource::Get(const CameraRun & run, int first, int count)
{
  const bool isFirst = std::exchange(m_IsFirst, false);
  Plane      bands = BandsOf(m_Whole, m_Cube, first, count);
  if (m_Streams)
  {
    const Plane uploaded = bands.At(MemoryFor(run, m_Uploaded, bands.DenseBytes(), isFirst));
    run.data.device->ThreadQueue()->Upload(bands, uploaded);
    bands = uploaded;
  }
  if (bands.type == PixelType::Float32)
  {
    return bands.Row<float>(0);
  }
  auto * floats = static_cast<float *>(MemoryFor(run, m_Converted, sizeof(float) * m_Cube.Area() * count, isFirst));
  run.kernels.Run(Lattice{ { bands.width, bands.height, 1 } }, ToFloat{ bands, floats });
  return floats;
}

void
BandSink::Open(const CameraRun & run, const Cube & cube, bool isPart)
{
  OutputPort & port = run.data.output;
  m_Streams = isPart ? !run.data.device->SharesHostMemory()
                     : port.BytesOn(HostDevice()) == 0 && port.BytesOn(run.data.device) > run.batchLimit;
  m_IsFirst = true;
  m_Whole = port.On(m_Streams ? HostDevice() : run.data.device);
  m_Cube = cube;
  if (!m_Streams)
  {
    m_Batch.Release();
  }
}

std::size_t
BandSink::Bytes(int count) const
{
  return m_Streams ? sizeof(float) * m_Cube.Area() * count : 0;
}

void
BandSink::Put(const CameraRun & run, int first, int count, const std::function<void(float *)> & write)
{
  const Plane bands = BandsOf(m_Whole, m_Cube, first, count);
  const Plane written =
    m_Streams ? bands.At(MemoryFor(run, m_Batch, bands.DenseBytes(), std::exchange(m_IsFirst, false))) : bands;
  write(written.Row<float>(0));
  if (m_Streams)
  {
    run.data.device->ThreadQueue()->Download(written, bands);
  }
}
} // namespace itk::optics
