// SPDX-License-Identifier: Apache-2.0
#include "Holography/CufftLineTransform.h"

#include "Core/Launch.cuh"

namespace itk::optics::cuda
{
namespace
{
/** What the three steps share: `lines` holds whole lines, as rows or as columns like the image. */
struct Step
{
  LinePass pass;
  Plane lines;

  __device__ int Sample(int x, int y) const { return pass.columns ? y : x; }

  __device__ Complex Read(int x, int y) const { return lines.Row<Complex>(y)[x]; }

  __device__ void Write(int x, int y, const Complex & value) const { lines.Row<Complex>(y)[x] = value; }
};

struct LoadStep : Step
{
  __device__ Complex Read(int x, int y) const
  {
    const int sample = Sample(x, y) - pass.sourceOffset;
    if (sample < 0 || sample >= pass.SourceSamples())
    {
      return { 0.f, 0.f };
    }
    Complex value = pass.columns ? pass.source.Read(x, sample) : pass.source.Read(sample, y);
    if (pass.subtract)
    {
      value = value - *pass.subtract;
    }
    return pass.before ? value * pass.before[Sample(x, y)] : value;
  }
};

struct TransferStep : Step
{
  __device__ Complex Read(int x, int y) const { return Step::Read(x, y) * pass.transfer[Sample(x, y)]; }
};

struct AngularStep : Step
{
  __device__ void Write(int x, int y, const Complex & value) const { Step::Write(x, y, value * pass.angular.At<true>(pass.firstLine + x, y)); }
};

/** Runs over the target's pixels. */
struct StoreStep : Step
{
  __device__ Complex Read(int x, int y) const
  {
    const int sample = Sample(x, y) + pass.targetOffset;
    Complex value = pass.columns ? Step::Read(x, sample) : Step::Read(sample, y);
    if (pass.add)
    {
      value = value + *pass.add;
    }
    return pass.after ? value * pass.after[sample] : value;
  }

  __device__ void Write(int x, int y, const Complex & value) const
  {
    if (pass.target.type == PixelType::UInt8)
    {
      pass.target.Row<std::uint8_t>(y)[x] = pass.display(value);
    }
    else
    {
      pass.target.Row<Complex>(y)[x] = value;
    }
  }
};

/** Where the FFTs take place: in the target if it has room, or else in `memory`. */
Plane LinesOf(const LinePass & pass, void * memory)
{
  if (pass.HasWholeTarget())
  {
    return pass.target;
  }
  return pass.columns ? Plane::Dense(memory, PixelType::Complex64, pass.Lines(), pass.length)
                      : Plane::Dense(memory, PixelType::Complex64, pass.length, pass.Lines());
}

std::size_t LinesBytes(const LinePass & pass)
{
  return pass.HasWholeTarget() ? 0 : AlignUp(LinesOf(pass, nullptr).DenseBytes());
}
} // namespace

const CufftLines & CufftLineTransform::PlanFor(const LinePass & pass, const Plane & lines)
{
  return m_Plans.Get({ pass.columns, pass.length, pass.Lines(), lines.stride });
}

std::size_t CufftLineTransform::WorkBytes(const LinePass & pass)
{
  const DeviceScope scope(m_Context.Ordinal());
  return LinesBytes(pass) + PlanFor(pass, LinesOf(pass, nullptr)).WorkBytes();
}

void CufftLineTransform::Run(const LinePass & pass, void * work)
{
  const DeviceScope scope(m_Context.Ordinal());
  const Plane lines = LinesOf(pass, work);
  const Step step{ pass, lines };
  const CufftLines & plan = PlanFor(pass, lines);
  void * planWork = static_cast<char *>(work) + LinesBytes(pass);

  void * from = pass.source.data;
  if (!pass.HasPlainSource() || pass.source.stride != lines.stride)
  {
    ForEachPixel(m_Context, lines.width, lines.height, LoadStep{ step });
    from = lines.data;
  }
  if (pass.forward)
  {
    plan.Run(from, lines.data, CUFFT_FORWARD, planWork, m_Context.Stream());
    from = lines.data;
  }
  if (pass.useAngular)
  {
    ForEachPixel(m_Context, lines.width, lines.height, AngularStep{ step });
  }
  else if (pass.transfer)
  {
    ForEachPixel(m_Context, lines.width, lines.height, TransferStep{ step });
  }
  if (pass.inverse)
  {
    plan.Run(from, lines.data, CUFFT_INVERSE, planWork, m_Context.Stream());
  }
  if (!pass.HasWholeTarget() || pass.add || pass.after)
  {
    ForEachPixel(m_Context, pass.target.width, pass.target.height, StoreStep{ step });
  }
}
} // namespace itk::optics::cuda
