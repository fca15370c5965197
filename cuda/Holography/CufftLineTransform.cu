// SPDX-License-Identifier: Apache-2.0
#include "Holography/CufftLineTransform.h"

#include "Core/Launch.cuh"
#include "Holography/AngularColumn.cuh"

namespace itk::optics::cuda
{
namespace
{
/** What the steps share: `lines` holds a whole line in each row. */
struct Step
{
  LinePass pass;
  Plane    lines;

  __device__ Complex
  Read(int sample, int line) const
  {
    return lines.Row<Complex>(line)[sample];
  }

  __device__ void
  Write(int sample, int line, const Complex & value) const
  {
    lines.Row<Complex>(line)[sample] = value;
  }
};

/** Its x and y are those of the source, padded. */
template <bool VColumns, typename TPixel>
struct LoadStep : Step
{
  __device__ Complex
  Read(int x, int y) const
  {
    const int sample = VColumns ? y : x;
    const int inSource = sample - pass.sourceOffset;
    if (inSource < 0 || inSource >= (VColumns ? pass.source.height : pass.source.width))
    {
      return { 0.f, 0.f };
    }
    Complex value = ToComplex(VColumns ? pass.source.Row<TPixel>(inSource)[x] : pass.source.Row<TPixel>(y)[inSource]);
    if (pass.subtract)
    {
      value = value - *pass.subtract;
    }
    return pass.before ? value * pass.before[sample] : value;
  }

  __device__ void
  Write(int x, int y, const Complex & value) const
  {
    Step::Write(VColumns ? y : x, VColumns ? x : y, value);
  }
};

struct TransferStep : Step
{
  __device__ Complex
  Read(int sample, int line) const
  {
    return Step::Read(sample, line) * pass.transfer[sample];
  }
};

struct AngularStep : Step
{
  __device__ void
  Write(int sample, int line, const Complex & value) const
  {
    Step::Write(sample, line, value * AngularColumn(pass.angular, pass.firstLine + line)(sample));
  }
};

/** Its samples are counted in the target. */
struct StoreStep : Step
{
  __device__ Complex
  Read(int sample, int line) const
  {
    Complex value = Step::Read(sample + pass.targetOffset, line);
    if (pass.add)
    {
      value = value + *pass.add;
    }
    return pass.after ? value * pass.after[sample + pass.targetOffset] : value;
  }

  __device__ void
  Write(int sample, int line, const Complex & value) const
  {
    if (pass.columns)
    {
      pass.target.Row<Complex>(sample)[line] = value;
    }
    else if (pass.target.type == PixelType::UInt8)
    {
      pass.target.Row<std::uint8_t>(line)[sample] = pass.display(value);
    }
    else
    {
      pass.target.Row<Complex>(line)[sample] = value;
    }
  }
};

template <typename TPixel>
void
Load(Context & context, const Step & step)
{
  if (step.pass.columns)
  {
    ForEachPixelTransposing(context, step.lines.height, step.lines.width, LoadStep<true, TPixel>{ step });
  }
  else
  {
    ForEachPixel(context, step.lines.width, step.lines.height, LoadStep<false, TPixel>{ step });
  }
}

bool
WorksInTarget(const LinePass & pass)
{
  return !pass.columns && pass.target.type == PixelType::Complex64 && pass.target.width == pass.length;
}

/** Where the FFTs take place: in the target if its rows can hold the lines, or else in `memory`. */
Plane
LinesOf(const LinePass & pass, void * memory)
{
  return WorksInTarget(pass) ? pass.target : Plane::Dense(memory, PixelType::Complex64, pass.length, pass.Lines());
}

std::size_t
LinesBytes(const LinePass & pass)
{
  return WorksInTarget(pass) ? 0 : AlignUp(LinesOf(pass, nullptr).DenseBytes());
}
} // namespace

const CufftLines &
CufftLineTransform::PlanFor(const Plane & lines)
{
  return m_Plans.Get({ lines.width, lines.height, lines.stride });
}

std::size_t
CufftLineTransform::WorkBytes(const LinePass & pass)
{
  const DeviceScope scope(m_Context.Ordinal());
  return LinesBytes(pass) + PlanFor(LinesOf(pass, nullptr)).WorkBytes();
}

void
CufftLineTransform::Run(const LinePass & pass, void * work)
{
  const DeviceScope  scope(m_Context.Ordinal());
  const Plane        lines = LinesOf(pass, work);
  const Step         step{ pass, lines };
  const CufftLines & plan = PlanFor(lines);
  void *             planWork = static_cast<char *>(work) + LinesBytes(pass);

  void * from = pass.source.data;
  if (pass.columns || !pass.HasPlainSource() || pass.source.stride != lines.stride)
  {
    VisitPixelType(pass.source.type, [&](auto pixel) { Load<decltype(pixel)>(m_Context, step); });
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
  if (pass.columns)
  {
    ForEachPixelTransposing(m_Context, pass.target.height, pass.target.width, StoreStep{ step });
  }
  else if (!WorksInTarget(pass) || pass.add || pass.after)
  {
    ForEachPixel(m_Context, pass.target.width, pass.target.height, StoreStep{ step });
  }
}
} // namespace itk::optics::cuda
