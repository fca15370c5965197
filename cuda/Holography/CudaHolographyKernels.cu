// SPDX-License-Identifier: Apache-2.0
#include "Holography/CudaHolographyKernels.h"

#include "Core/LatticeKernels.cuh"
#include "Holography/CufftLineTransform.h"
#include "Holography/FusedLineTransform.h"
#include "Holography/SharedLineTransform.h"
#include "Holography/Statistics.h"
#include "Holography/detail/HolographyKernels.h"

namespace itk::optics::cuda
{
namespace
{
constexpr int TableThreads = 128;

__global__ void
TabulateChirp(Chirp chirp, Complex * table)
{
  if (const int i = blockIdx.x * TableThreads + threadIdx.x; i < chirp.length)
  {
    table[i] = chirp(i);
  }
}

struct GreyOperation
{
  Plane                  field;
  DisplayMap             map;
  const IntensityRange * range;
  Plane                  picture;

  __device__ Complex
  Read(int x, int y) const
  {
    return field.Row<Complex>(y)[x];
  }

  __device__ void
  Write(int x, int y, const Complex & value) const
  {
    IntensityRange found{};
    if (range)
    {
      found = { __ldg(&range->low), __ldg(&range->high) };
    }
    picture.Row<std::uint8_t>(y)[x] = map.Resolved(found)(value);
  }
};

struct PlaceOperation
{
  TiltedWindow window;
  Plane        target;

  __device__ Complex
  Read(int x, int y) const
  {
    return window(x, y);
  }

  __device__ void
  Write(int x, int y, const Complex & value) const
  {
    target.Row<Complex>(y)[x] = value;
  }
};

class CudaHolographyKernels final : public HolographyKernels
{
public:
  explicit CudaHolographyKernels(Context & context)
    : m_Context(context)
    , m_Shared(context)
    , m_Cufft(context)
  {}

  std::size_t
  WorkBytes(const LinePass & pass) override
  {
    return CanFuse(m_Context, pass) || m_Shared.Takes(pass) ? 0 : m_Cufft.WorkBytes(pass);
  }

  void
  Transform(const LinePass & pass, void * work) override
  {
    if (CanFuse(m_Context, pass))
    {
      RunFused(m_Context, pass);
      return;
    }
    if (m_Shared.Takes(pass))
    {
      m_Shared.Run(pass);
      return;
    }
    for (int frame = 0; frame < pass.frames; ++frame)
    {
      m_Cufft.Run(pass.OfFrame(frame), work);
    }
  }

  void
  Tabulate(const Chirp & chirp, Complex * table) override
  {
    Launch(m_Context, TabulateChirp, { (chirp.length - 1) / TableThreads + 1, TableThreads }, chirp, table);
  }

  void
  Mean(const Plane & source, Complex * mean, void * work) override
  {
    cuda::Mean(m_Context, source, mean, work);
  }

  void
  MeanOfEach(const Plane & first, int frames, int frameRows, Complex * means) override
  {
    cuda::MeanOfEach(m_Context, first, frames, frameRows, means);
  }

  void
  FindRange(const RangeSample & sample, IntensityRange * range, void * work) override
  {
    cuda::FindRange(m_Context, sample, range, work);
  }

  void
  MapToGrey(const Plane & field, const DisplayMap & map, const IntensityRange * range, const Plane & picture) override
  {
    ForEachPixel(m_Context, field.width, field.height, GreyOperation{ field, map, range, picture });
  }

  void
  Place(const TiltedWindow & window, const Plane & target) override
  {
    ForEachPixel(m_Context, target.width, target.height, PlaceOperation{ window, target });
  }

  void
  Run(const Lattice & lattice, const Step & step) override
  {
    std::visit([&](const auto & held) { RunStep(m_Context, lattice, held); }, step);
  }

  void
  Reduce(const Lattice & lattice, const Reduction & step, Totals * totals) override
  {
    if (!m_Reducer.Get())
    {
      m_Reducer = Reducer::Create(m_Context);
    }
    std::visit([&](const auto & held) { ReduceStep(m_Context, lattice, held, m_Reducer.Get(), totals); }, step);
  }

private:
  Context &            m_Context;
  DeviceArray<Reducer> m_Reducer;
  SharedLineTransform  m_Shared;
  CufftLineTransform   m_Cufft;
};
} // namespace

std::unique_ptr<Kernels>
CreateHolographyKernels(Context & context)
{
  return std::make_unique<CudaHolographyKernels>(context);
}
} // namespace itk::optics::cuda
