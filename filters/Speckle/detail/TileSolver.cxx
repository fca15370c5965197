// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/TileSolver.h"

namespace itk::optics
{
TileSolver::TileSolver(Arena & arena, const TileBatch::Shape & shape, const RingOrder * order, int shiftLimit)
  : m_Batch(arena, shape)
  , m_Order(order)
  , m_Shifts{ shiftLimit }
  , m_Moments(arena.Take<Moments>(static_cast<std::size_t>(shape.tiles) * m_Batch.Set().plane.Bins()))
{
  const std::size_t tiles = shape.tiles;
  const std::size_t bins = tiles * m_Batch.Set().plane.Bins();
  m_CrossSums = shape.hasNarrowBand ? arena.Take<Moments>(bins) : nullptr;
  if (order)
  {
    m_Bins = arena.Take<int>(order->bins.size());
    m_Starts = arena.Take<int>(order->starts.size());
    m_Rings = arena.Take<Ring>(tiles * order->Count());
  }
  if (order && shiftLimit > 0)
  {
    m_NoiseBins = arena.Take<int>(order->noiseBins.size());
    m_Widths = arena.Take<int>(shape.side);
    m_SignalBins = arena.Take<int>(order->signalBins.size());
    m_RefinedBins = arena.Take<int>(order->refinedBins.size());
    m_Gains = arena.Take<float>(tiles * order->Count());
    m_Bispectra = arena.Take<Complex>(bins * m_Shifts.Count());
    m_Biases = arena.Take<Complex>(tiles * m_Shifts.Count());
    m_Steps = arena.Take<Complex>(tiles * m_Shifts.Count());
    m_InverseNorms = arena.Take<float>(bins);
    m_Phasors = { arena.Take<Complex>(bins), arena.Take<Complex>(bins) };
    m_Slopes = arena.Take<float>(shape.side);
    m_Seeing = arena.Take<TileSeeing>(tiles);
    m_Expected = arena.Take<float>(tiles * m_Shifts.Count());
    m_EnergyRows = arena.Take<SumEnergyRows::Sum>(tiles * shape.side);
    m_Pulls = arena.Take<Shift>(tiles);
  }
}

void
TileSolver::Attach(const DataManager & data, SpeckleKernels & kernels, const PreparedBurst & burst)
{
  m_Data = &data;
  m_Kernels = &kernels;
  m_Batch.Attach(data, kernels, burst);
  if (m_Order)
  {
    data.Send(m_Order->bins, m_Bins);
    data.Send(m_Order->starts, m_Starts);
  }
  if (m_Bispectra)
  {
    data.Send(m_Order->noiseBins, m_NoiseBins);
    data.Send(m_Order->widths, m_Widths);
    data.Send(m_Order->signalBins, m_SignalBins);
    data.Send(m_Order->refinedBins, m_RefinedBins);
    data.Send(WindowSlopes(m_Order->side), m_Slopes);
  }
}

void
TileSolver::Sum()
{
  const TileSet & set = m_Batch.Set();
  m_Batch.ForEachChunk([&](const Chunk & chunk, const Complex * spectra) {
    m_Batch.SumMoments(chunk, m_Moments);
    if (m_CrossSums)
    {
      m_Kernels->Run({ { set.plane.Bins(), set.tiles, 1 } },
                     SumCrossPower{ set.plane, chunk, m_Batch.NarrowSpectra(chunk), spectra, m_CrossSums });
    }
    if (m_Bispectra)
    {
      m_Kernels->Sum(
        BispectrumSum{ set.plane, m_Shifts, set.tiles, chunk.count, spectra, m_Bispectra, chunk.first > 0, m_Widths });
    }
  });
}

std::vector<Ring>
TileSolver::FetchRings(const Moments * moments)
{
  const TileSet &   set = m_Batch.Set();
  const int         count = m_Order->Count();
  const int         rows = set.tiles * count;
  std::vector<Ring> rings(rows);
  m_Kernels->Run(rows, AverageRings{ {}, set.plane, set.frames, moments, m_Bins, m_Starts, count, m_Rings });
  m_Data->Fetch(m_Rings, rings.data(), rows);
  return rings;
}

std::vector<RingProfile>
TileSolver::FetchProfiles()
{
  const std::vector<Ring>  rings = FetchRings(m_Moments);
  std::vector<RingProfile> profiles;
  for (std::size_t first = 0; first < rings.size(); first += m_Order->Count())
  {
    profiles.emplace_back(*m_Order, &rings[first], m_Batch.Set().frames);
  }
  return profiles;
}

template <int VCount>
Neighbourhood<VCount>
TileSolver::Round(const int * bins, std::size_t count, int lastKnownRing) const
{
  return {
    {}, m_Batch.Set().plane, m_Shifts, m_Bispectra, bins, static_cast<int>(count), lastKnownRing * (lastKnownRing + 1)
  };
}

void
TileSolver::RecoverPhases(unsigned int refinements)
{
  const TileSet & set = m_Batch.Set();
  const int       last = m_Order->lastSignalRing;
  const int       shifts = set.tiles * m_Shifts.Count();
  const auto      noiseBins = static_cast<int>(m_Order->noiseBins.size());
  m_Kernels->Run({ { set.plane.Bins(), set.tiles, 1 } }, InvertPowers{ m_Moments, m_InverseNorms });
  m_Kernels->Run(shifts, MeasureBias{ {}, set.plane, m_Bispectra, m_NoiseBins, noiseBins, m_Biases });
  m_Kernels->Run({ { m_Shifts.Count(), set.tiles, 1 } },
                 FindSteps{ set.plane, m_Shifts, set.frames, m_Moments, m_Steps });
  m_Kernels->Run(
    shifts * set.plane.side,
    LinkFrequencies{ {}, set.plane, m_Shifts, last, m_Widths, m_InverseNorms, m_Biases, m_Steps, m_Bispectra });
  for (Complex * phasors : m_Phasors)
  {
    m_Kernels->Run({ { 2 * set.plane.Bins(), set.tiles, 1 } }, ClearValues{ &phasors->re });
  }

  for (int ring = 1; ring <= last; ++ring)
  {
    const int start = m_Order->starts[ring];
    if (const auto next = Round<2>(m_Bins + start, m_Order->starts[ring + 1] - start, ring - 1); next.count > 0)
    {
      m_Kernels->Run(set.tiles * next.count,
                     RecoverPhase{ next, set.frames, m_Moments, m_Phasors[0], m_Phasors[0], 0 });
    }
    for (unsigned int sweep = 0; ring == m_Order->lastRefinedRing && sweep < refinements; ++sweep)
    {
      const auto  inner = Round<2>(m_RefinedBins, m_Order->refinedBins.size(), ring);
      const float momentum = sweep > 0 ? 0.6f : 0.f;
      m_Kernels->Run(set.tiles * inner.count,
                     RefinePhase{ { inner, set.frames, m_Moments, m_Phasors[0], m_Phasors[1], momentum } });
      std::swap(m_Phasors[0], m_Phasors[1]);
    }
  }
}

const float *
TileSolver::Assemble(const Moments * moments, const Complex * restored, const Shift * pulls)
{
  const TileSet & set = m_Batch.Set();
  return m_Batch.TransformBack([&](Complex * spectra) {
    const int rings = restored ? m_Order->Count() : 0;
    m_Kernels->Run({ { set.plane.Bins(), set.tiles, 1 } },
                   AssembleSpectra{ set.plane, set.frames, moments, restored, m_Gains, rings, pulls, spectra });
  });
}

const float *
TileSolver::Means()
{
  return Assemble(m_Moments, nullptr, nullptr);
}

const float *
TileSolver::Images(const std::vector<float> & gains, const std::vector<TileSeeing> & seeing)
{
  const TileSet & set = m_Batch.Set();
  const int       side = set.plane.side;
  const auto      all = Round<4>(m_SignalBins, m_Order->signalBins.size(), m_Order->lastSignalRing);
  m_Data->Send(gains, m_Gains);
  m_Data->Send(seeing, m_Seeing);
  m_Kernels->Run({ { set.plane.Bins(), set.tiles, 1 } },
                 ApplyModuli{ set.frames, m_Moments, m_Seeing, m_Phasors[0], m_Phasors[1] });
  m_Kernels->Run({ { m_Shifts.Count(), set.tiles, 1 } },
                 ExpectLinks{ set.plane, m_Shifts, set.frames, m_Moments, m_Seeing, m_Expected });
  m_Kernels->Run(set.tiles * all.count,
                 PoolNeighbours{ all, set.frames, m_InverseNorms, m_Expected, m_Seeing, m_Phasors[1], m_Phasors[0] });

  m_Kernels->Run(set.tiles * side,
                 SumEnergyRows{ {}, side, Assemble(m_Moments, m_Phasors[0], nullptr), m_Slopes, m_EnergyRows });
  m_Kernels->Run(set.tiles, FindPulls{ {}, side, m_EnergyRows, m_Seeing, m_Pulls });
  return Assemble(m_Moments, m_Phasors[0], m_Pulls);
}

const float *
TileSolver::NarrowImages(const Calibration &              calibration,
                         const std::vector<RingProfile> & profiles,
                         const std::vector<float> &       gains,
                         const SpeckleSettings &          settings)
{
  const TileSet & set = m_Batch.Set();
  m_Kernels->Run({ { set.plane.Bins(), set.tiles, 1 } },
                 ProjectCrossPower{ set.frames, m_Moments, m_Phasors[0], m_CrossSums, m_Phasors[1] });
  const std::vector<Ring> rings = FetchRings(m_CrossSums);
  std::vector<float>      narrow;
  for (const RingProfile & profile : profiles)
  {
    calibration.AppendNarrowGains(profile, &gains[narrow.size()], &rings[narrow.size()], settings, narrow);
  }
  m_Data->Send(narrow, m_Gains);
  return Assemble(m_CrossSums, m_Phasors[1], m_Pulls);
}
} // namespace itk::optics
