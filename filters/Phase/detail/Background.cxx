// SPDX-License-Identifier: Apache-2.0
#include "Phase/detail/Background.h"

#include "Core/detail/Error.h"
#include "Phase/detail/PolynomialFit.h"

namespace itk::optics
{
namespace
{
/** The pixels from which the background is told from the objects. */
constexpr int MostSamples = 4096;
} // namespace

std::size_t
BackgroundFitter::Run(DataManager & data, const Lattice & lattice, int order, InputPort * mask, bool findsBackground)
{
  PhaseKernels &  kernels = m_Kernels.For(data.device, data.host);
  const Plane     input = data.input.On(data.device);
  const Lattice   columns{ { lattice.size[0], (lattice.size[1] - 1) / ColumnMoments::Rows + 1, lattice.size[2] } };
  const int       sampleCount = std::min(MostSamples, lattice.Count());
  Sample *        samples = nullptr;
  ColumnMoments * moments = nullptr;
  Arena::LayOut(m_Memory, data.device, [&](Arena & arena) {
    samples = arena.Take<Sample>(sampleCount);
    moments = arena.Take<ColumnMoments>(columns.Count());
  });

  std::vector<Sample> valid(sampleCount);
  kernels.Run({ { sampleCount, 1, 1 } }, TakeSamples{ input, lattice.Count(), sampleCount, samples });
  data.Fetch(samples, valid.data(), sampleCount);
  valid.erase(std::remove_if(valid.begin(), valid.end(), [](const Sample & sample) { return !IsValid(sample.value); }),
              valid.end());
  const Consensus consensus =
    findsBackground && !mask ? FindConsensus(lattice, order, valid) : Consensus{ { lattice, 0, {} }, INFINITY };

  std::vector<ColumnMoments> sums(columns.Count());
  kernels.Run(
    columns,
    SumColumnMoments{ input, OptionalPlane(mask, data.device), consensus.polynomial, consensus.reach, moments });
  data.Fetch(moments, sums.data(), columns.Count());
  PolynomialFit fit(lattice, order);
  for (int column = 0; column < columns.Count(); ++column)
  {
    const auto position = PixelAt(columns, column).position;
    fit.Add(position[0], position[2], sums[column]);
  }
  if (fit.Count() == 0 && !valid.empty())
  {
    throw Error("the background mask selects no valid pixel");
  }
  kernels.Run(lattice, SubtractPolynomial{ input, fit.Solve(), data.output.On(data.device).Row<float>(0) });
  return fit.Count();
}
} // namespace itk::optics
