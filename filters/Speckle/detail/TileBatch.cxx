// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/TileBatch.h"

#include "Speckle/detail/Tiling.h"

#include <algorithm>

namespace itk::optics
{
TileBatch::TileBatch(Arena & arena, const Shape & shape)
  : m_Shape(shape)
  , m_FrameNumbers(arena.Take<int>(shape.frames))
  , m_Corners(arena.Take<Place>(shape.tiles))
  , m_Set{ { shape.side }, shape.binning, shape.tiles, shape.frames, m_FrameNumbers, m_Corners, nullptr, nullptr }
  , m_Band{ { std::min(LowBand::GreatestSide, shape.side / 4 * 2) }, nullptr, nullptr, nullptr }
  , m_MeanShifts(arena.Take<Shift>(shape.tiles))
  , m_Window(arena.Take<float>(shape.side))
  , m_CoarseWindow(arena.Take<float>(shape.side))
{
  const std::size_t tiles = shape.tiles;
  const std::size_t all = tiles * shape.frames;
  const std::size_t held = tiles * shape.framesAtOnce;
  m_Set.shifts = arena.Take<Shift>(all);
  m_Own.scales = arena.Take<FrameScale>(shape.frames);
  m_Set.offsets = arena.Take<Place>(all);
  m_Band.asCut = arena.Take<Complex>(all * m_Band.plane.Bins());
  m_Band.aligned = arena.Take<Complex>(all * m_Band.plane.Bins());
  m_Band.reference = arena.Take<Complex>(tiles * m_Band.plane.Bins());
  m_Squares = arena.Take<float>(held * shape.side * shape.side);
  m_Own.spectra = arena.Take<Complex>(held * m_Set.plane.Bins());
  if (shape.hasNarrowBand)
  {
    m_Narrow = { nullptr, arena.Take<FrameScale>(shape.frames), arena.Take<Complex>(held * m_Set.plane.Bins()) };
  }
  m_Ramps = arena.Take<Complex>(held * (m_Set.plane.Width() + shape.side));
  m_Reference = arena.Take<Complex>(m_Set.plane.Bins());
}

void
TileBatch::Attach(const DataManager & data, SpeckleKernels & kernels, const PreparedBurst & burst)
{
  m_Data = &data;
  m_Kernels = &kernels;
  m_Set.frames = static_cast<int>(burst.frames.size());
  data.Send(burst.frames, m_FrameNumbers);
  Attach(m_Own, burst);
  data.Send(Window(m_Shape.side, m_Shape.tapers), m_Window);
  data.Send(Window(Coarse().plane.side, m_Shape.tapers), m_CoarseWindow);
}

void
TileBatch::Attach(Channel & channel, const PreparedBurst & burst)
{
  channel.burst = &burst;
  std::vector<FrameScale> scales(burst.frames.size());
  std::transform(
    burst.levels.begin(), burst.levels.end(), burst.gains.begin(), scales.begin(), [&](double level, double gain) {
      return FrameScale{ static_cast<float>(level), static_cast<float>(gain * ScaleOf(burst)) };
    });
  m_Data->Send(scales, channel.scales);
}

void
TileBatch::AttachNarrowBand(const PreparedBurst & burst)
{
  Attach(m_Narrow, burst);
}

const Complex *
TileBatch::NarrowSpectra(const Chunk & chunk)
{
  Transform(m_Narrow, m_Set, m_Window, chunk);
  return m_Narrow.spectra;
}

TileSet
TileBatch::Coarse() const
{
  TileSet set = m_Set;
  while (set.plane.side % 4 == 0 && set.plane.side >= 4 * LowBand::GreatestSide &&
         set.binning < TileSet::GreatestBinning)
  {
    set.plane.side /= 2;
    set.binning *= 2;
  }
  return set;
}

void
TileBatch::Transform(const Channel & channel, const TileSet & set, const float * window, const Chunk & chunk)
{
  const int count = set.tiles * chunk.count;
  m_Kernels->Cut({ channel.burst->burst, set, chunk, window, channel.scales, m_Squares });
  m_Kernels->Forward(set.plane, count, m_Squares, channel.spectra);
  if (m_Shape.tapers)
  {
    m_Kernels->Run({ { count, 1, 1 } }, RemoveMeans{ set.plane, channel.spectra });
  }
}

void
TileBatch::PlaceAt(const std::vector<Place> & corners, const std::vector<Shift> & shifts)
{
  m_Set.tiles = static_cast<int>(corners.size());
  std::vector<Shift> ofAll;
  for (int tile = 0; tile < m_Set.tiles; ++tile)
  {
    ofAll.insert(ofAll.end(), shifts.begin(), shifts.end());
  }
  m_Data->Send(corners, m_Corners);
  m_Data->Send(ofAll, m_Set.shifts);
  RoundOffsets();
}

void
TileBatch::RoundOffsets()
{
  m_Kernels->Run({ { m_Set.tiles * m_Set.frames, 1, 1 } }, RoundShifts{ m_Set });
  m_HoldsSpectra = false;
}

void
TileBatch::Centre()
{
  m_Kernels->Run(m_Set.tiles, AverageShifts{ {}, m_Set, m_MeanShifts });
  m_Kernels->Run({ { m_Set.frames, m_Set.tiles, 1 } }, CentreShifts{ m_Set.shifts, m_MeanShifts });
}

void
TileBatch::ForEachChunk(const std::function<void(const Chunk &, Complex *)> & visit)
{
  for (int first = 0; first < m_Set.frames; first += m_Shape.framesAtOnce)
  {
    const Chunk chunk = ChunkFrom(first);
    if (!m_HoldsSpectra)
    {
      Transform(m_Own, m_Set, m_Window, chunk);
    }
    m_HoldsSpectra = chunk.count == m_Set.frames;
    visit(chunk, m_Own.spectra);
  }
}

void
TileBatch::Search()
{
  const HalfPlane plane = m_Set.plane;
  const Plane     spectrum = Plane::Dense(m_Own.spectra, PixelType::Complex64, plane.Bins(), 1);
  // In faint frames only the seeing disc stands above the noise.
  const double noise = std::pow(m_Own.burst->noise / m_Own.burst->deviation, 2);
  const double share = noise / (noise + (1 - noise) * m_Shape.binning * m_Shape.binning);
  const auto   narrowing = static_cast<float>(1 + 15 * share * share);
  Transform(m_Own, m_Set, m_Window, { m_Set.frames / 2, 1 }); // a drift goes equally far to either side of it
  m_Data->device->ThreadQueue()->Copy(spectrum, spectrum.At(m_Reference));
  ForEachChunk([&](const Chunk & chunk, Complex * spectra) {
    m_Kernels->Run({ { plane.Bins(), chunk.count, 1 } }, CrossWithFrame{ plane, narrowing, m_Reference, spectra });
    m_Kernels->Inverse(plane, chunk.count, spectra, m_Squares);
    m_Kernels->Run(chunk.count, FindPeaks{ m_Set, chunk, m_Squares });
  });
  Centre();
  RoundOffsets();
}

void
TileBatch::Align(bool tiltOnly)
{
  const int  all = m_Set.tiles * m_Set.frames;
  const int  bins = m_Band.plane.Bins();
  const auto noise = static_cast<float>(std::pow(
    m_Own.burst->noise * ScaleOf(*m_Own.burst) * m_Shape.side * m_Shape.binning * (m_Shape.tapers ? 0.375 : 1), 2));
  const auto keep = [&](const TileSet & set, const Chunk & chunk) {
    m_Kernels->Run({ { bins, set.tiles * chunk.count, 1 } }, KeepLowBand{ set, chunk, m_Own.spectra, m_Band });
  };
  const auto refine = [&](std::initializer_list<float> exponents) {
    for (const float exponent : exponents)
    {
      m_Kernels->Run({ { m_Band.plane.Width(), m_Band.plane.side, all } }, UndoShifts{ m_Set, m_Band });
      m_Kernels->Run(m_Set.tiles * bins, WeighLowBand{ {}, m_Set.frames, m_Band, tiltOnly ? exponent : 1.f, noise });
      m_Kernels->Run(all, FitShifts{ {}, m_Set, m_Band });
    }
    Centre();
  };

  // The window does not move with the scene, and so hides part of a shift. After a second cut little is left to hide.
  for (int first = 0; first < m_Set.frames; first += m_Shape.framesAtOnce)
  {
    Transform(m_Own, Coarse(), m_CoarseWindow, ChunkFrom(first));
    keep(Coarse(), ChunkFrom(first));
  }
  refine({ 2, 2, 8, 48 });
  RoundOffsets();
  ForEachChunk([&](const Chunk & chunk, const Complex *) { keep(m_Set, chunk); });
  refine({ 48, 48, 48 });
}

void
TileBatch::SumMoments(const Chunk & chunk, Moments * moments)
{
  const MomentSum sum{ m_Set, chunk, m_Own.spectra, m_Ramps, moments };
  m_Kernels->Run({ { sum.RampLength(), m_Set.tiles * chunk.count, 1 } }, MakeRamps{ m_Set, chunk, m_Ramps });
  m_Kernels->Sum(sum);
}

const float *
TileBatch::TransformBack(const std::function<void(Complex *)> & assemble)
{
  m_HoldsSpectra = false;
  assemble(m_Own.spectra);
  m_Kernels->Inverse(m_Set.plane, m_Set.tiles, m_Own.spectra, m_Squares);
  return m_Squares;
}

std::vector<Shift>
TileBatch::FetchShifts() const
{
  std::vector<Shift> shifts(m_Set.frames);
  m_Data->Fetch(m_Set.shifts, shifts.data(), m_Set.frames);
  return shifts;
}
} // namespace itk::optics
