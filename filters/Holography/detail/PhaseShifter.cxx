// SPDX-License-Identifier: Apache-2.0
#include "Holography/detail/PhaseShifter.h"

#include "Core/detail/Checks.h"

namespace itk::optics
{
namespace
{
constexpr int         MostSamples = 1 << 14;
constexpr std::size_t MostFrames = 256;
} // namespace

void
PhaseShifter::Validate(std::size_t frames) const
{
  if (frames < 3 || frames > MostFrames)
  {
    throw Error(Text("phase shifting takes from 3 to ", MostFrames, " frames, not ", frames));
  }
  if (shifts.empty())
  {
    return;
  }
  if (shifts.size() != frames)
  {
    throw Error(Text("there are ", shifts.size(), " phase steps for ", frames, " frames"));
  }
  for (const double shift : shifts)
  {
    RequireWithin("a phase step", shift, -1e4, 1e4);
  }
  ShiftModel{ shifts, std::vector<double>(frames, 1) }.Weights();
}

ShiftModel
PhaseShifter::StepsOf(const Plane & frames, int width)
{
  const Lattice lattice{
    { frames.height, std::min(frames.width, shifts.empty() ? MostSamples : MostSamples / 16), 1 }
  };
  auto *             onDevice = m_Samples.Take<float>(m_Engine.Data(), lattice.Count());
  const SampleFrames sampler{ frames, onDevice };
  m_Engine.Run(lattice, sampler);
  std::vector<float> samples(lattice.Count());
  m_Engine.Data().Fetch(onDevice, samples.data(), lattice.Count());
  std::vector<std::array<double, 2>> places(lattice.size[1]);
  for (int i = 0; i < lattice.size[1]; ++i)
  {
    const int at = sampler.PixelOf(i);
    places[i] = { 2.0 * (at % width) / width - 1, 2.0 * at / frames.width - 1 };
  }
  ShiftModel steps = shifts.empty() ? ShiftModel::Estimate(samples, places)
                                    : ShiftModel{ shifts, std::vector<double>(shifts.size(), 1) };
  steps.Assess(samples);
  for (double & shift : steps.shifts)
  {
    shift = falling && shifts.empty() ? 0 - shift : shift;
  }
  return steps;
}

ShiftModel
PhaseShifter::Run(DataManager & data)
{
  m_Engine.Bind(data);
  const Plane   input = data.input.On(data.device);
  const Plane   output = data.output.On(data.device);
  const Lattice lattice = LatticeOf(output);
  const Plane   frames = Plane::Dense(input.data, input.type, lattice.Count(), input.height / output.height);
  ShiftModel    steps = StepsOf(frames, output.width);
  m_Engine.Run(lattice, CombineFrames{ frames, m_Weights.Holding(data, steps.Weights()), output.Row<Complex>(0) });
  return steps;
}
} // namespace itk::optics
