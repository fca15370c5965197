// SPDX-License-Identifier: Apache-2.0
// The solver, against plain conjugate gradients in double, in every class of size that has code of its own.
#include "Support/Devices.h"
#include "Support/Phases.h"
#include "itkLeastSquaresPhaseUnwrappingImageFilter.h"

#include <numeric>

namespace itk::optics::test
{
namespace
{
using Filter = LeastSquaresPhaseUnwrappingImageFilter<Phase>;
using Vector = std::vector<double>;

ITK_OPTICS_ON_EACH_DEVICE(LeastSquares);

Phase::Pointer
Rough(const Size<3> & size)
{
  return DrawWrapped(size,
                     [](int x, int y, int z) { return 0.2 * std::sin(0.1 * x + 0.2 * y) + 1.5 * NoiseAt(x, y, z); });
}

/** The normal equations of the weighted problem. */
struct Equations
{
  struct Edge
  {
    std::size_t from;
    std::size_t to;
    double      weight;
  };

  std::vector<Edge> edges;
  Vector            b;

  Equations(const Phase & wrapped, const Phase * weights)
    : b(wrapped.GetBufferedRegion().GetNumberOfPixels())
  {
    const float * phase = wrapped.GetBufferPointer();
    ForEachEdge(wrapped, [&](std::size_t from, std::size_t to) {
      const double weight = weights ? std::min(weights->GetBufferPointer()[from], weights->GetBufferPointer()[to]) : 1;
      const double flux = weight * std::remainder(static_cast<double>(phase[to]) - phase[from], 2 * Pi);
      edges.push_back({ from, to, weight });
      b[to] += flux;
      b[from] -= flux;
    });
  }

  Vector
  Apply(const Vector & x) const
  {
    Vector result(x.size());
    for (const Edge & edge : edges)
    {
      result[edge.to] += edge.weight * (x[edge.to] - x[edge.from]);
      result[edge.from] -= edge.weight * (x[edge.to] - x[edge.from]);
    }
    return result;
  }

  static double
  Dot(const Vector & u, const Vector & v)
  {
    return std::inner_product(u.begin(), u.end(), v.begin(), 0.0);
  }

  Vector
  Solve() const
  {
    Vector x(b.size());
    Vector r = b;
    Vector p = b;
    for (double squares = Dot(r, r), goal = 1e-20 * squares; squares > goal;)
    {
      const Vector q = Apply(p);
      const double alpha = squares / Dot(p, q);
      for (std::size_t i = 0; i < x.size(); ++i)
      {
        x[i] += alpha * p[i];
        r[i] -= alpha * q[i];
      }
      const double beta = Dot(r, r) / squares;
      std::transform(r.begin(), r.end(), p.begin(), p.begin(), [&](double ri, double pi) { return ri + beta * pi; });
      squares *= beta;
    }
    return x;
  }
};

/** The greatest difference once the mean difference is gone. */
double
ErrorOfShape(const Phase & result, Vector reference)
{
  std::transform(reference.begin(), reference.end(), result.GetBufferPointer(), reference.begin(), std::minus<>());
  const auto [least, most] = std::minmax_element(reference.begin(), reference.end());
  EXPECT_TRUE(std::isfinite(std::accumulate(reference.begin(), reference.end(), 0.0)));
  return (*most - *least) / 2;
}

Filter::Pointer
Solve(const Phase * wrapped, const Phase * weights, Backend backend)
{
  auto filter = Filter::New();
  filter->SetInput(wrapped);
  filter->SetWeightImage(weights);
  filter->SetBackend(backend);
  filter->Update();
  EXPECT_GT(filter->GetNumberOfResidues(), 0U);
  EXPECT_TRUE(filter->GetConverged());
  return filter;
}

// Even, odd and prime sides; either of y and z the longer; rows that cuFFT or cuBLAS takes; axes of length 1 and 2.
constexpr Size<3> Sizes[] = { // NOLINT(modernize-avoid-c-arrays)
  { { 64, 48, 1 } }, { { 37, 53, 1 } }, { { 30, 2, 1 } },   { { 2, 301, 1 } }, { { 601, 7, 1 } },
  { { 1, 20, 33 } }, { { 45, 1, 18 } }, { { 16, 12, 9 } },  { { 15, 6, 21 } }, { { 17, 11, 8 } },
  { { 34, 5, 13 } }, { { 2, 2, 40 } },  { { 19, 530, 2 } }, { { 523, 3, 4 } }, { { 6, 1100, 1 } }
};

TEST_P(LeastSquares, WithoutWeightsThePreconditionerIsTheSolution)
{
  for (const Size<3> & size : Sizes)
  {
    SCOPED_TRACE(size);
    const auto wrapped = Rough(size);
    const auto filter = Solve(wrapped, nullptr, GetBackend());
    EXPECT_LT(ErrorOfShape(*filter->GetOutput(), Equations(*wrapped, nullptr).Solve()), 1e-4);
    const bool onTensorCores = GetParam() == std::string("GPU") && *std::min_element(size.begin(), size.end()) > 1;
    EXPECT_LE(filter->GetNumberOfSolverIterations(), onTensorCores ? 5U : 3U);
  }
}

TEST_P(LeastSquares, WithWeightsItAgreesWithDoublePrecision)
{
  for (const Size<3> & size : Sizes)
  {
    SCOPED_TRACE(size);
    const auto wrapped = Rough(size);
    const auto weights = Draw(size, [](int x, int y, int z) { return std::exp(0.7 * NoiseAt(x, y, z, 1)); });
    EXPECT_LT(ErrorOfShape(*Solve(wrapped, weights, GetBackend())->GetOutput(), Equations(*wrapped, weights).Solve()),
              1e-3);
  }
}

TEST_P(LeastSquares, LargeImagesSatisfyTheirEquations)
{
  for (const Size<3> & size : { MakeSize(4096, 130, 1), MakeSize(70, 9001, 1), MakeSize(131, 64, 70) })
  {
    SCOPED_TRACE(size);
    const auto      wrapped = Rough(size);
    const auto      filter = Solve(wrapped, nullptr, GetBackend());
    const auto      values = ValuesOf(*filter->GetOutput());
    const Equations equations(*wrapped, nullptr);
    Vector          residual = equations.Apply({ values.begin(), values.end() });
    std::transform(residual.begin(), residual.end(), equations.b.begin(), residual.begin(), std::minus<>());
    EXPECT_LT(std::sqrt(Equations::Dot(residual, residual) / Equations::Dot(equations.b, equations.b)), 1e-5);
    EXPECT_LE(filter->GetNumberOfSolverIterations(), 5U);
  }
}

TEST_P(LeastSquares, StopsAtItsLimitAndSaysSo)
{
  const auto size = MakeSize(40, 30, 1);
  const auto filter = Filter::New();
  filter->SetInput(Rough(size));
  filter->SetWeightImage(
    Draw(size, [](int x, int y, int z) { return std::exp(3 * NoiseAt(x, y, z, 1)); }).GetPointer());
  filter->SetBackend(GetBackend());
  for (const unsigned int limit : { 1U, 7U, 20U, 33U })
  {
    filter->SetMaximumNumberOfSolverIterations(limit);
    filter->Update();
    EXPECT_EQ(filter->GetNumberOfSolverIterations(), limit);
    EXPECT_FALSE(filter->GetConverged());
  }
}
} // namespace
} // namespace itk::optics::test
