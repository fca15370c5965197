// SPDX-License-Identifier: Apache-2.0
#include "Holography/detail/FieldEngine.h"

#include "Core/detail/Error.h"

namespace itk::optics
{
Lattice
LatticeOf(const Plane & plane)
{
  if (static_cast<std::int64_t>(plane.width) * plane.height > Lattice::MostPixels)
  {
    throw Error(Text("a plane of ", plane.width, " x ", plane.height, " pixels is too large; the most is 2^29 pixels"));
  }
  return { { plane.width, plane.height, 1 } };
}

const Complex *
FieldEngine::Table::Holding(FieldEngine & engine, const Chirp & chirp, bool transformed)
{
  if (chirp.length == 0)
  {
    return nullptr;
  }
  if (!m_Values.Resize(engine.Data().device, sizeof(Complex) * chirp.length) || !(chirp == m_Chirp) ||
      transformed != m_Transformed)
  {
    m_Chirp = {};
    auto * values = static_cast<Complex *>(m_Values.Write());
    engine.m_Bound->Tabulate(chirp, values);
    if (transformed)
    {
      LinePass pass;
      pass.length = chirp.length;
      pass.source = pass.target = Plane::Dense(values, PixelType::Complex64, chirp.length, 1);
      pass.forward = true;
      engine.Transform(pass);
    }
    m_Chirp = chirp;
    m_Transformed = transformed;
  }
  return static_cast<const Complex *>(m_Values.Read());
}

Totals
FieldEngine::Total(const Lattice & lattice, const HolographyKernels::Reduction & step)
{
  auto * onDevice = m_Totals.Take<Totals>(*m_Data, 1);
  Reduce(lattice, step, onDevice);
  Totals totals{};
  m_Data->Fetch(onDevice, &totals);
  return totals;
}

double
FieldEngine::RootMeanSquare(const Plane & plane)
{
  const Lattice lattice = LatticeOf(plane);
  return std::sqrt(Total(lattice, SumMoments{ {}, plane, 1 })[SumMoments::Second] / lattice.Count());
}

void
FieldEngine::Transform(const LinePass & pass)
{
  m_Bound->Transform(pass, m_Scratch.Reserve(*m_Data, m_Bound->WorkBytes(pass)));
}

const Complex *
FieldEngine::Mean(const Plane & source)
{
  auto * mean = m_Mean.Take<Complex>(*m_Data, 1);
  m_Bound->Mean(source, mean, m_Scratch.Reserve(*m_Data, HolographyKernels::MeanWorkBytes));
  return mean;
}

void
FieldEngine::Propagate(const PropagationSettings & settings,
                       const Plane &               source,
                       const Plane &               target,
                       Source                      kind,
                       bool                        needsPhase)
{
  const Schedule schedule(settings, needsPhase);
  const Plane    shape = schedule.WorkShape();
  const bool     keepsSpectra = schedule.HasRowSpectra() && kind != Source::Single;
  Stages         stages;
  stages.input = source;
  stages.result = target;
  stages.work = shape.width == target.width ? target : m_Work.Field(*m_Data, shape.width, shape.height);
  stages.rowSpectra = keepsSpectra ? m_RowSpectra.Field(*m_Data, shape.width, shape.height) : stages.work;
  for (std::size_t i = 0; i < m_Tables.size(); ++i)
  {
    stages.tables[i] = m_Tables[i].Holding(*this, schedule.GetChirps()[i]);
  }
  if (schedule.NeedsMean())
  {
    stages.mean = kind == Source::SameAsLast ? m_Mean.Take<Complex>(*m_Data, 1) : Mean(schedule.Aperture(source));
  }
  const auto passes = schedule.GetPasses(stages);
  for (int i = keepsSpectra && kind == Source::SameAsLast ? 1 : 0; i < passes.count; ++i)
  {
    Transform(passes.list[i]);
  }
}

void
FieldEngine::Blur(const Lattice & lattice, double sigma, float * image, float * spare)
{
  // Variances add up. Each filter fills the gaps between the taps of the next.
  double left = sigma * sigma;
  for (int most = 1; left >= 0.5; most *= 2)
  {
    const int spacing = std::min(most, static_cast<int>(std::lround(std::sqrt(left))));
    Run(lattice, BlurAlong{ image, 0, lattice.size[0], 1, spacing, spare });
    Run(lattice, BlurAlong{ spare, 1, lattice.size[1], lattice.size[0], spacing, image });
    left -= spacing * spacing;
  }
}
} // namespace itk::optics
