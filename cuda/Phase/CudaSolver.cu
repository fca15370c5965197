// SPDX-License-Identifier: Apache-2.0
#include "Phase/CudaSolver.h"

#include "Core/CublasProduct.h"
#include "Core/CudaGraph.h"
#include "Core/Fft/CufftLines.h"
#include "Phase/RecursionKernel.cuh"
#include "Phase/SolverKernels.cuh"

#include <numeric>
#include <tuple>

namespace itk::optics::cuda
{
namespace
{
constexpr int StepsPerGraph = 10;

/** TF32 rounds a wave to three digits, which hides the slope of one that is much longer than this. */
constexpr int LongestSideForTensorCores = 512;

/** A matrix product beats cuFFT on the many short rows of a volume, if their length has a large prime factor. */
bool
MultipliesRows(const Lattice & lattice)
{
  int rest = lattice.size[0];
  for (const int prime : { 2, 3, 5, 7, 11, 13 })
  {
    while (rest % prime == 0)
    {
      rest /= prime;
    }
  }
  return rest > 1 && lattice.Axes() == 3 && lattice.size[0] <= LongestSideForTensorCores;
}

/** The orthogonal cosine transform as a matrix, a mode to a row, with rows padded to 16 bytes. */
class CosineMatrix
{
public:
  CosineMatrix(Context & context, int length)
    : m_Stride((length + 3) / 4 * 4)
  {
    // The transpose is stored too, since cuBLAS is faster when the sum runs along the rows of both factors.
    std::vector<float> values(std::size_t{ 2 } * m_Stride * m_Stride);
    for (std::size_t k = 0; k < static_cast<std::size_t>(length); ++k)
    {
      const double scale = std::sqrt((k == 0 ? 1.0 : 2.0) / length);
      for (std::size_t n = 0; n < static_cast<std::size_t>(length); ++n)
      {
        values[k * m_Stride + n] = values[(m_Stride + n) * m_Stride + k] =
          static_cast<float>(scale * std::cos(Pi * k * (n + 0.5) / length));
      }
    }
    m_Values = { context, values };
  }

  CublasProduct::Matrix
  Get(bool inverse, bool transposed) const
  {
    return { m_Values.Get() + (inverse ? std::ptrdiff_t{ m_Stride } * m_Stride : 0), m_Stride, transposed };
  }

private:
  int                m_Stride;
  DeviceArray<float> m_Values;
};

/** r, z, p, q and, for a volume, the other side of its matrix products. */
std::array<std::size_t, 5>
VectorBytes(const Lattice & lattice)
{
  const std::size_t laidOut = AlignUp(sizeof(float) * PairedRows(lattice).Floats());
  const std::size_t dense = AlignUp(sizeof(float) * lattice.Count());
  return { laidOut, laidOut, dense, dense, lattice.Axes() == 3 ? laidOut : 0 };
}

template <int VAxes, typename TLayout>
class Solver final : public CudaSolver
{
public:
  Solver(Context & context, const LinearSystem & system)
    : m_Context(context)
    , m_Vectors{ system, TLayout(system.lattice), Nth(system, 0), Nth(system, 1), Nth(system, 2), Nth(system, 3) }
    , m_Spare(Nth(system, 4))
    , m_Reducer(Reducer::Create(context))
  {
    const DeviceScope scope(context.Ordinal());
    TLayout &         layout = m_Vectors.layout;
    if constexpr (IsFolded)
    {
      m_Twiddles = { context, CosineTwiddles(layout.width) };
      layout.twiddles = m_Twiddles.Get();
      m_Fft = std::make_unique<CufftLines>(
        CufftLines::Layout{ layout.width, layout.pairs * layout.across, layout.stride / 2 });
      m_FftWork = { context, m_Fft->WorkBytes() };
    }
    else
    {
      m_RowMatrix = std::make_unique<CosineMatrix>(context, layout.width);
    }
    if constexpr (VAxes == 3)
    {
      m_AcrossMatrix = std::make_unique<CosineMatrix>(context, layout.across);
      m_Product =
        std::make_unique<CublasProduct>(context, std::max(layout.width, layout.length) <= LongestSideForTensorCores);
    }
    std::vector<recursion::PolePair> poles;
    for (int line = 0; line < layout.ModePairs() * layout.across; ++line)
    {
      const auto modes = layout.Modes(line % layout.ModePairs());
      const int  plane = line / layout.ModePairs();
      poles.push_back({ layout.PoleFor(modes[0], plane), layout.PoleFor(modes[1], plane) });
    }
    m_Poles = { context, poles };
    m_Steps = std::make_unique<CudaGraph>(context, [this](Context & target) {
      for (int step = 0; step < StepsPerGraph; ++step)
      {
        Step(target);
      }
    });
  }

  bool
  Fits(const LinearSystem & system) const override
  {
    const auto parts = [](const LinearSystem & s) {
      return std::tie(s.lattice.size, s.phase, s.edges, s.solution, s.state, s.work);
    };
    return parts(system) == parts(m_Vectors.system);
  }

  void
  Start(const SolverState & state) override
  {
    // p and q start from zero, and the products read the padding of the others.
    const DeviceScope scope(m_Context.Ordinal());
    Check(cudaMemsetAsync(m_Vectors.system.work, 0, WorkBytes(m_Vectors.system.lattice), m_Context.Stream()),
          "clear the solver's vectors");
    Launch(m_Context, StartKernel<VAxes, TLayout>, GridFor(m_Vectors.Items()), m_Vectors, state);
  }

  void
  Iterate(int steps) override
  {
    for (int step = 0; step < steps; step += StepsPerGraph)
    {
      m_Steps->Run();
    }
  }

private:
  static constexpr bool IsFolded = std::is_same_v<TLayout, FoldedLayout>;

  static float *
  Nth(const LinearSystem & system, int index)
  {
    const auto bytes = VectorBytes(system.lattice);
    const auto offset = std::accumulate(bytes.begin(), bytes.begin() + index, std::size_t{});
    return reinterpret_cast<float *>(static_cast<char *>(system.work) + offset);
  }

  void
  Step(Context & context) const
  {
    // A product cannot work in place, so each one changes sides, and the last must end in z.
    float * afterRows = IsFolded ? m_Vectors.z : m_Spare;
    float * spectrum = VAxes == 3 && IsFolded ? m_Spare : m_Vectors.z;
    TransformRows(context, m_Vectors.r, afterRows, false);
    TransformAcross(context, afterRows, spectrum, false);
    const recursion::Plan plan = recursion::PlanFor(m_Vectors.layout);
    Launch(
      context, recursion::Kernel<TLayout>, plan.grid, m_Vectors.layout, spectrum, m_Poles.Get(), plan.pairsPerSegment);
    TransformAcross(context, spectrum, afterRows, true);
    TransformRows(context, afterRows, m_Vectors.z, true);

    const int items = m_Vectors.Items();
    Launch(context, MeasureKernel<VAxes, TLayout>, Reducer::StridingGrid(items), m_Vectors, m_Reducer.Get());
    Launch(context, DescendKernel<VAxes, TLayout>, GridFor(items), m_Vectors);
  }

  void
  TransformRows(Context & context, float * from, float * to, bool inverse) const
  {
    if constexpr (IsFolded)
    {
      m_Fft->Run(from, to, inverse ? CUFFT_INVERSE : CUFFT_FORWARD, m_FftWork.Get(), context.Stream());
    }
    else
    {
      const TLayout & layout = m_Vectors.layout;
      const int       padded = layout.stride / 2;
      const int       rows = 2 * layout.pairs * layout.across;
      m_Product->Run(
        context.Stream(), rows, padded, padded, { from, padded }, m_RowMatrix->Get(inverse, true), { to, padded });
    }
  }

  void
  TransformAcross(Context & context, float * from, float * to, bool inverse) const
  {
    if constexpr (VAxes == 3)
    {
      const int across = m_Vectors.layout.across;
      const int plane = m_Vectors.layout.stride * m_Vectors.layout.pairs;
      m_Product->Run(
        context.Stream(), across, plane, across, m_AcrossMatrix->Get(inverse, false), { from, plane }, { to, plane });
    }
  }

  Context &                        m_Context;
  SolverVectors<TLayout>           m_Vectors;
  float *                          m_Spare;
  DeviceArray<Reducer>             m_Reducer;
  DeviceArray<recursion::PolePair> m_Poles;
  DeviceArray<Complex>             m_Twiddles;
  DeviceArray<char>                m_FftWork;
  std::unique_ptr<CufftLines>      m_Fft;
  std::unique_ptr<CosineMatrix>    m_RowMatrix;
  std::unique_ptr<CosineMatrix>    m_AcrossMatrix;
  std::unique_ptr<CublasProduct>   m_Product;
  std::unique_ptr<CudaGraph>       m_Steps;
};
} // namespace

std::size_t
CudaSolver::WorkBytes(const Lattice & lattice)
{
  const auto bytes = VectorBytes(lattice);
  return std::accumulate(bytes.begin(), bytes.end(), std::size_t{});
}

std::unique_ptr<CudaSolver>
CudaSolver::Create(Context & context, const LinearSystem & system)
{
  if (system.lattice.Axes() == 2)
  {
    return std::make_unique<Solver<2, FoldedLayout>>(context, system);
  }
  if (MultipliesRows(system.lattice))
  {
    return std::make_unique<Solver<3, PlainLayout>>(context, system);
  }
  return std::make_unique<Solver<3, FoldedLayout>>(context, system);
}
} // namespace itk::optics::cuda
