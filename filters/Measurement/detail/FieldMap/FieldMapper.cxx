// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/FieldMap/FieldMapper.h"

#include "Core/detail/Arena.h"
#include "Core/detail/Error.h"
#include "Core/detail/Quantile.h"

namespace itk::optics
{
namespace
{
/** For about 30000 samples. */
int
StrideFor(const Lattice & lattice)
{
  return static_cast<int>(std::pow(lattice.Count() / 3e4, 1.0 / lattice.Axes())) + 1;
}
} // namespace

void
FieldMapper::Begin(DataManager & data, const Lattice & lattice, std::size_t echoes)
{
  m_Data = &data;
  m_Kernels = &m_OwnCache.For(data.device, data.host);
  m_Phase = &m_PhaseCache.For(data.device, data.host);
  m_Lattice = lattice;
  m_Echoes = echoes;
  const std::size_t count = lattice.Count();
  const std::size_t stride = AlignUp(count * sizeof(float)) / sizeof(float);
  float *           shared{};
  Arena::LayOut(m_Memory, data.device, [&](Arena & arena) {
    m_Totals = arena.Take<Totals>(1);
    m_Samples = arena.Take<std::array<float, 2>>(SampleTissue::SamplesOf(lattice, StrideFor(lattice)).Count());
    m_First = arena.Take<float>(count);
    m_FirstMagnitude = arena.Take<float>(count);
    m_Step = arena.Take<float>(count);
    shared = arena.Take<float>(stride * EchoSums::Count);
  });
  for (std::size_t sum = 0; sum < EchoSums::Count; ++sum)
  {
    m_Sums.of[sum] = echoes > 2 ? shared + sum * stride : nullptr;
  }
  for (std::size_t work = 0; work < m_Work.size(); ++work)
  {
    m_Work[work] = reinterpret_cast<Link *>(shared + 2 * work * stride);
  }
}

Totals
FieldMapper::Total(const MeasurementKernels::Reduction & step)
{
  Totals totals{};
  m_Kernels->Reduce(m_Lattice, step, m_Totals);
  m_Data->Fetch(m_Totals, &totals);
  return totals;
}

std::tuple<float, float, bool>
FieldMapper::Extremes(const float * values)
{
  const Totals found = Total(FindExtremes{ {}, values });
  return { static_cast<float>(0 - found[1]), static_cast<float>(found[0]), found[2] == 0 };
}

void
FieldMapper::TakeFirst(const float * phase, const float * magnitude)
{
  m_Phase->Run(m_Lattice, Scale<float>{ phase, 1, m_First });
  m_Phase->Run(m_Lattice, Scale<float>{ magnitude, 1, m_FirstMagnitude });
}

void
FieldMapper::FindTissue(const float * magnitude, const float * mask)
{
  constexpr float roughAsNoise = 0.2f;
  const Lattice   taken = SampleTissue::SamplesOf(m_Lattice, StrideFor(m_Lattice));
  const int       count = taken.Count();
  if (mask)
  {
    m_Kernels->Run(m_Lattice, MaskBelow{ mask, 0, m_Step });
  }
  m_Kernels->Run(taken, SampleTissue{ m_Step, magnitude, m_Lattice, StrideFor(m_Lattice), m_Samples });
  std::vector<std::array<float, 2>> samples(count);
  m_Data->Fetch(m_Samples, samples.data(), count);
  std::vector<float> all;
  std::vector<float> ofNoise;
  for (const auto & [value, bend] : samples)
  {
    all.insert(all.end(), value > 0 ? 1 : 0, value);
    ofNoise.insert(ofNoise.end(), value > 0 && bend > roughAsNoise ? 1 : 0, value);
  }
  const float bright = Quantile(all, 0.99);
  if (!(bright > 0))
  {
    throw Error("the magnitude is zero throughout");
  }
  m_PerMagnitude = 1 / bright;
  if (mask)
  {
    return;
  }
  // Where the phase is noise, so is the magnitude. Of Rayleigh's, one voxel in 5000 has 3.5 times the median.
  const float noise = ofNoise.size() > all.size() / 20 ? Median(ofNoise) : 0;
  const float threshold = std::clamp(3.5f * noise, 0.07f * bright, 0.35f * bright);
  const auto  isTissue = [=](float value) { return value > threshold; };
  if (2 * std::count_if(ofNoise.begin(), ofNoise.end(), isTissue) > std::count_if(all.begin(), all.end(), isTissue))
  {
    throw Error("the phase is noise even where the magnitude is high; it needs the magnitude of the same scan, and its "
                "coils combined with their phases matched");
  }
  m_Kernels->Run(m_Lattice, MaskBelow{ magnitude, threshold, m_Step });
}

void
FieldMapper::UnwrapStep(const float * magnitude, bool keepsSmallIslands)
{
  Link * const  forest = m_Work[0];
  Link * const  joined = m_Work[1];
  auto * const  best = reinterpret_cast<EdgeKey *>(m_Work[2]);
  auto * const  doubt = reinterpret_cast<float *>(m_Work[3]);
  float * const spare = doubt + m_Lattice.Count();
  Totals        totals{};
  const auto    total = [&](const PhaseKernels::Reduction & step) {
    m_Phase->Reduce(m_Lattice, step, m_Totals);
    m_Data->Fetch(m_Totals, &totals);
    return totals[0];
  };
  m_Kernels->Run(m_Lattice, MapDoubt{ m_Step, magnitude, m_PerMagnitude, doubt });
  m_Phase->Run(m_Lattice, PlantForest{ forest, best });
  for (bool grows = true; grows;)
  {
    m_Kernels->Run(m_Lattice, ProposeGentleEdges{ m_Step, doubt, forest, best });
    grows = total(JoinParts{ {}, m_Lattice, m_Step, forest, best, joined }) > 0;
    m_Phase->Run(m_Lattice, FlattenForest{ joined, forest, best, spare });
  }

  auto * const label = reinterpret_cast<int *>(doubt);
  auto * const sums = reinterpret_cast<IslandSum *>(joined);
  auto * const sizes = reinterpret_cast<IslandSum *>(best);
  const auto   sumTo = [&](IslandSum * ofIslands) {
    m_Phase->Run(m_Lattice, ClearSums{ label, ofIslands });
    m_Phase->SumOverIslands(m_Lattice, WholeNumber{ spare }, label, ofIslands);
  };
  m_Kernels->Run(m_Lattice, ApplyForest{ forest, m_Step, label, spare });
  sumTo(sums);
  m_Phase->Run(m_Lattice, Fill{ spare, 1 });
  sumTo(sizes);
  // A speck's mean says little of its cycle.
  const double least = keepsSmallIslands ? 0 : total(FindGreatestSum{ {}, label, sizes }) / 50;
  m_Kernels->Run(m_Lattice, CentreIslands{ label, sums, sizes, static_cast<IslandSum>(least), m_Step });

  constexpr int mostSweeps = 8;
  for (int pass = 0, still = 0; pass < 3 * mostSweeps && still < 3; ++pass)
  {
    still = Total(FollowSlopes{ {}, m_Lattice, pass % 3, m_Step })[0] > 0 ? 0 : still + 1;
  }
}

void
FieldMapper::TakeSecond(const float * phase, const float * magnitude, PhaseScale scale, const float * mask)
{
  const float * first = m_Echoes > 1 ? m_FirstMagnitude : magnitude;
  m_Scale = scale;
  m_Taken = 2;
  m_Kernels->Run(m_Lattice, SubtractEchoes{ m_Echoes > 1 ? m_First : nullptr, phase, scale, m_Step });
  FindTissue(first, mask);
  UnwrapStep(magnitude, mask != nullptr);
  if (m_Echoes > 2)
  {
    m_Kernels->Run(m_Lattice, StartEchoSums{ m_Step, magnitude, m_FirstMagnitude, m_PerMagnitude, m_Sums });
    std::swap(m_Step, m_FirstMagnitude);
  }
}

void
FieldMapper::TakeLater(const float * phase, const float * magnitude, double time)
{
  const float follows = m_Taken > 2 ? 1 : 0;
  const auto  isOdd = static_cast<float>(m_Taken++ % 2);
  m_Kernels->Run(
    m_Lattice,
    AddEcho{
      m_First, m_Step, phase, magnitude, m_Scale, m_PerMagnitude, static_cast<float>(time), isOdd, follows, m_Sums });
}

FieldMapper::Findings
FieldMapper::Finish(double seconds, float fill, float * field, float * mask)
{
  constexpr double leastOddOffset = 0.05;
  Findings         found;
  if (m_Echoes > 2)
  {
    const Totals odd = Total(CompareOddEchoes{ {}, m_Step, m_Sums });
    const double size = odd[0] > 0 ? 2 * Pi * std::sqrt(odd[0] / odd[1]) : 0;
    found.oddOffset = size > leastOddOffset ? size : 0;
  }
  const Totals counts =
    Total(WriteField{ {}, m_Step, m_Sums, found.oddOffset > 0, static_cast<float>(1 / seconds), fill, field, mask });
  found.voxels = counts[0];
  found.strays = counts[1];
  return found;
}
} // namespace itk::optics
