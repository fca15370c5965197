// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/Reconstruction.h"

#include "Core/detail/Error.h"
#include "Core/detail/Quantile.h"
#include "Speckle/detail/Mosaic.h"

#include <algorithm>

namespace itk::optics
{
namespace
{
/** The corner of a square round the burst's centre of contrast. */
Place
CornerRoundContrast(const PreparedBurst & prepared, int span)
{
  const auto along = [&](double centre, int size) {
    return std::clamp(static_cast<int>(centre) - span / 2, 0, size - span);
  };
  return { along(prepared.centre.x, prepared.burst.pixels.width), along(prepared.centre.y, prepared.burst.height) };
}

/** A CPU takes no more than keep its threads busy, so that what they sweep over stays in the cache that they share. */
int
MostTilesAtOnce(int side, const DataManager & data)
{
  constexpr int pixelsPerThread = 256 * 256;
  return data.device->SharesHostMemory() ? std::max(data.host.workers * pixelsPerThread / side / side, 1) : INT_MAX;
}
} // namespace

Reconstruction::Reconstruction(DataManager &           data,
                               SpeckleKernels &        kernels,
                               const SpeckleSettings & settings,
                               const Burst &           burst,
                               Tiling                  tiling,
                               const Calibration *     calibration,
                               const CorrectionFit *   correction)
  : m_Data(data)
  , m_Kernels(kernels)
  , m_Settings(settings)
  , m_Burst(burst)
  , m_Tiling(std::move(tiling))
  , m_Calibration(calibration)
  , m_Correction(correction)
{
  const int limit = calibration ? std::min(static_cast<int>(settings.shiftLimit), m_Tiling.side / 4) : 0;
  m_Stages = { SearchStage(burst),
               { { m_Tiling.side, 1, std::min(m_Tiling.Count(), 4096), burst.Frames(), burst.Frames(), true },
                 calibration ? &calibration->Order() : nullptr,
                 limit,
                 MostTilesAtOnce(m_Tiling.side, data) } };
  m_Findings.tileSize = m_Tiling.side;
}

void
Reconstruction::AddStar(const ReferenceStar & star)
{
  const int frames = star.burst.Frames();
  m_Star = &star;
  m_Stages.push_back(SearchStage(star.burst));
  m_Stages.push_back({ { star.Order().side, 1, 1, frames, frames, false }, &star.Order() });
}

void
Reconstruction::AddNarrowBand(const Burst & burst, bool flatHasDark, const Plane & result)
{
  m_Narrow = { { burst, {} }, flatHasDark, result };
  m_Stages[1].shape.hasNarrowBand = true;
}

std::size_t
Reconstruction::WorkBytes() const
{
  return m_Findings.workBytes;
}

SpeckleFindings
Reconstruction::Run(Buffer & memory, std::size_t room, TileSharing & sharing)
{
  const Plane mosaic = m_Data.output.On(m_Data.device);
  Allot(memory, room);
  if (m_Star)
  {
    MeasureStar();
  }
  PreparedBurst prepared = Survey(m_Burst, m_Settings, "the burst", m_Findings);
  if (m_Narrow)
  {
    SurveyNarrowBand(*m_Narrow, prepared);
  }
  const std::vector<Shift> shifts = AlignFrames(prepared, m_Stages[0]);
  if (m_Narrow)
  {
    RequireSameMotion(m_Narrow->prepared, shifts);
  }
  m_Findings.usedFrames.assign(prepared.frames.begin(), prepared.frames.end());
  for (const Shift & shift : shifts)
  {
    m_Findings.shifts.insert(m_Findings.shifts.end(), { shift.x, shift.y });
  }
  WarnOfFrames(prepared, shifts);
  MakeMosaic(prepared, shifts, mosaic, sharing);
  return m_Findings;
}

void
Reconstruction::Allot(Buffer & memory, std::size_t room)
{
  const std::size_t mosaicBytes = (m_Narrow ? 2 : 1) * Arena::Measure([&](Arena & arena) { Mosaic(arena, m_Tiling); });
  const std::size_t surveyBytes = Arena::Measure([&](Arena & arena) {
    BurstSurvey(arena, m_Star && m_Star->burst.height > m_Burst.height ? m_Star->burst : m_Burst);
  });
  const WorkPlan    plan =
    FitStages(m_Stages, mosaicBytes, surveyBytes, m_Settings.memoryLimit, room, *m_Data.device, m_Kernels);
  m_Findings.workBytes = plan.arrayBytes + plan.transformBytes;
  memory.Resize(m_Data.device, plan.arrayBytes);
  m_MosaicMemory = static_cast<char *>(memory.Write());
  m_Memory = m_MosaicMemory + mosaicBytes;
}

PreparedBurst
Reconstruction::Survey(const Burst &           burst,
                       const SpeckleSettings & settings,
                       const std::string &     name,
                       SpeckleFindings &       findings)
{
  Arena arena(m_Memory);
  return BurstSurvey(arena, burst).Run(m_Data, m_Kernels, settings, name, findings);
}

void
Reconstruction::SurveyNarrowBand(NarrowBand & narrow, PreparedBurst & broad)
{
  SpeckleSettings settings = m_Settings;
  settings.keptShare = 1;
  settings.flatHasDark = narrow.flatHasDark;
  SpeckleFindings own;
  narrow.prepared = Survey(narrow.prepared.burst, settings, "the narrow band", own);
  narrow.prepared.KeepOnly(broad.frames);
  broad.KeepOnly(narrow.prepared.frames);
  if (broad.frames.size() < 2)
  {
    throw BadFrame("fewer than two frames are sound in both the burst and the narrow band");
  }
  std::vector<unsigned int> dropped;
  std::set_union(own.droppedFrames.begin(),
                 own.droppedFrames.end(),
                 m_Findings.droppedFrames.begin(),
                 m_Findings.droppedFrames.end(),
                 std::back_inserter(dropped));
  m_Findings.droppedFrames = dropped;
  m_Findings.gains = broad.gains;
  m_Findings.warnings.insert(m_Findings.warnings.end(), own.warnings.begin(), own.warnings.end());
}

TileSolver
Reconstruction::Begin(const Stage & stage, const PreparedBurst & prepared)
{
  Arena      arena(m_Memory);
  TileSolver solver = stage.LayOut(arena);
  solver.Attach(m_Data, m_Kernels, prepared);
  return solver;
}

std::vector<Shift>
Reconstruction::AlignFrames(const PreparedBurst & prepared, const Stage & stage)
{
  std::vector<Shift> none(prepared.frames.size());
  if (!m_Settings.alignsFrames)
  {
    return none;
  }
  // An object on empty sky is followed however far it drifts.
  const bool  isAlone = 4 * prepared.spread < std::min(prepared.burst.pixels.width, prepared.burst.height);
  TileSolver  solver = Begin(stage, prepared);
  TileBatch & batch = solver.Batch();
  batch.PlaceAt({ CornerRoundContrast(prepared, stage.shape.side * stage.shape.binning) },
                isAlone ? prepared.wander : none);
  batch.Search();
  batch.Align(m_Settings.usesBispectrum);
  return batch.FetchShifts();
}

void
Reconstruction::RequireSameMotion(const PreparedBurst & narrow, const std::vector<Shift> & broad)
{
  if (narrow.noise > 0.9 * narrow.deviation)
  {
    return;
  }
  const std::vector<Shift> own = AlignFrames(narrow, m_Stages[0]);
  std::vector<float>       moved;
  std::vector<float>       apart;
  for (std::size_t frame = 0; frame < own.size(); ++frame)
  {
    moved.push_back(std::hypot(broad[frame].x, broad[frame].y));
    apart.push_back(std::hypot(broad[frame].x - own[frame].x, broad[frame].y - own[frame].y));
  }
  if (Median(apart) > std::max(0.6 * Median(moved), 0.5))
  {
    throw BadFrame("the narrow band does not move with the burst, so its frames are out of step, mirrored or turned");
  }
}

void
Reconstruction::WarnOfFrames(const PreparedBurst & prepared, const std::vector<Shift> & shifts)
{
  float farthest = 0;
  for (const Shift & shift : shifts)
  {
    farthest = std::max({ farthest, std::abs(shift.x), std::abs(shift.y) });
  }
  if (5 * farthest > static_cast<float>(std::min(m_Burst.pixels.width, m_Burst.height)))
  {
    m_Findings.warnings.push_back(Text("the frames move by up to ",
                                       std::lround(farthest),
                                       " pixels; within that of the edge, the result is not to be trusted"));
  }
  if (m_Calibration && !prepared.hasSky && prepared.noise > 0.97 * prepared.deviation)
  {
    m_Findings.warnings.emplace_back(
      "the frames are nearly all noise, so the contrast is uncertain unless r0 is given");
  }
  if (m_Calibration && shifts.size() < 10)
  {
    m_Findings.warnings.push_back(
      Text(shifts.size(), " frames are too few to average the speckles out; about a hundred are usual"));
  }
}

void
Reconstruction::MeasureStar()
{
  SpeckleFindings     findings;
  const PreparedBurst prepared = Survey(m_Star->burst, m_Settings, "the reference star", findings);
  m_Findings.warnings = findings.warnings;
  const std::vector<Shift> shifts = AlignFrames(prepared, m_Stages[2]);
  TileSolver               solver = Begin(m_Stages[3], prepared);
  solver.Batch().PlaceAt({ CornerRoundContrast(prepared, m_Stages[3].shape.side) }, shifts);
  solver.Batch().Align(true);
  solver.Sum();
  m_OfStar = m_Star->Measure(solver.FetchProfiles()[0], m_Settings.adaptiveOptics);
}

std::vector<int>
Reconstruction::OrderOfTiles(const PreparedBurst & prepared, bool isCompact)
{
  const auto inside = [&](double place, int size) {
    const double margin = isCompact ? 0 : std::min<double>(m_Tiling.side, size / 2.0);
    return std::clamp(place, margin, size - margin);
  };
  const std::vector<double> & lock = m_Settings.adaptiveOptics.lockPoint;
  const Pair<double> centre = lock.empty() ? Pair<double>{ inside(prepared.centre.x, prepared.burst.pixels.width),
                                                           inside(prepared.centre.y, prepared.burst.height) }
                                           : Pair<double>{ lock[0], lock[1] };
  for (int tile = 0; tile < m_Tiling.Count(); ++tile)
  {
    m_Findings.tiles.push_back({ m_Tiling.Centre(tile).x, m_Tiling.Centre(tile).y });
  }
  return m_Tiling.OrderFrom(centre);
}

void
Reconstruction::MakeMosaic(const PreparedBurst &      prepared,
                           const std::vector<Shift> & shifts,
                           const Plane &              result,
                           TileSharing &              sharing)
{
  Arena                 arena(m_MosaicMemory);
  Mosaic                mosaic(arena, m_Tiling);
  std::optional<Mosaic> narrowMosaic;
  if (m_Narrow)
  {
    narrowMosaic.emplace(arena, m_Tiling);
  }
  std::optional<Pair<double>> compactObject;
  if (prepared.spread < std::min(m_Tiling.side, std::min(result.width, result.height) / 2) / 4.0)
  {
    compactObject = prepared.centre;
    m_Tiling.CentreOn(prepared.centre);
  }
  mosaic.Begin(m_Data, m_Kernels, result);
  const std::vector<int>   order = OrderOfTiles(prepared, compactObject.has_value());
  TileSolver               solver = Begin(m_Stages[1], prepared);
  std::optional<SeeingMap> map;
  if (m_Narrow && narrowMosaic)
  {
    narrowMosaic->Begin(m_Data, m_Kernels, m_Narrow->result);
    solver.Batch().AttachNarrowBand(m_Narrow->prepared);
  }
  if (m_Calibration)
  {
    const double given = m_Star ? m_OfStar.ratio : m_Settings.telescope.SeeingRatio();
    map.emplace(*m_Calibration,
                given,
                m_Correction,
                m_Settings.adaptiveOptics,
                Place{ result.width, result.height },
                shifts,
                compactObject,
                prepared.hasSky);
  }
  sharing.Begin(m_Tiling, order, m_Stages[1].shape.tiles);
  while (sharing.NextRound())
  {
    m_Data.progress(sharing.Progress());
    const float * squares = Reconstruct(solver, sharing, shifts, map);
    sharing.AddRound(m_Data, squares, solver.Pulls(), mosaic);
    if (narrowMosaic)
    {
      squares = squares ? solver.NarrowImages(*m_Calibration, m_Profiles, m_Gains, m_Settings) : nullptr;
      sharing.AddRound(m_Data, squares, solver.Pulls(), *narrowMosaic);
    }
  }
  const auto finish = [&](Mosaic & own, const PreparedBurst & burst) {
    own.Finish(1 / (solver.Batch().ScaleOf(burst) * m_Tiling.side * m_Tiling.side), burst.level);
  };
  if (sharing.Leads())
  {
    finish(mosaic, prepared);
  }
  if (sharing.Leads() && m_Narrow && narrowMosaic)
  {
    finish(*narrowMosaic, m_Narrow->prepared);
  }
  if (map)
  {
    map->Warn(m_Findings);
  }
}

const float *
Reconstruction::Reconstruct(TileSolver &               solver,
                            TileSharing &              sharing,
                            const std::vector<Shift> & shifts,
                            std::optional<SeeingMap> & map)
{
  const std::vector<int> tiles = sharing.OwnTiles();
  if (tiles.empty())
  {
    if (map)
    {
      JudgeRound(sharing, {}, *map);
    }
    return nullptr;
  }
  std::vector<Place> corners(tiles.size());
  std::transform(tiles.begin(), tiles.end(), corners.begin(), [&](int tile) { return m_Tiling.Corner(tile); });
  solver.Batch().PlaceAt(corners, shifts);
  if (m_Settings.alignsTiles)
  {
    solver.Batch().Align(m_Settings.usesBispectrum);
  }
  solver.Sum();
  if (!map)
  {
    return solver.Means();
  }

  // A GPU recovers the phases while the host fits the seeing.
  m_Profiles = solver.FetchProfiles();
  solver.RecoverPhases(m_Settings.refinements);
  JudgeRound(sharing, m_Profiles, *map);
  std::vector<std::vector<float>> gains(tiles.size());
  std::vector<TileSeeing>         seeing(tiles.size());
  m_Data.host.parallelFor(static_cast<int>(tiles.size()), [&](int i, int) {
    const TileFindings &  tile = m_Findings.tiles[tiles[i]];
    const SpeckleTransfer transfer =
      m_Star ? m_OfStar.transfer : m_Calibration->Transfer(tile.seeingRatio, tile.correction);
    m_Calibration->AppendGains(m_Profiles[i], transfer, m_Settings, gains[i]);
    seeing[i] = { static_cast<float>(m_Profiles[i].Noise()),
                  static_cast<float>(m_Calibration->CloudVariance(tile.seeingRatio)) };
  });
  m_Gains.clear();
  for (const std::vector<float> & own : gains)
  {
    m_Gains.insert(m_Gains.end(), own.begin(), own.end());
  }
  return solver.Images(m_Gains, seeing);
}

void
Reconstruction::JudgeRound(TileSharing & sharing, const std::vector<RingProfile> & profiles, SeeingMap & map)
{
  const std::vector<SeeingMap::Fit> fits = sharing.GetPeers().Join(map.FitEach(m_Data.host, profiles));
  for (std::size_t i = 0; i < fits.size(); ++i)
  {
    TileFindings & tile = m_Findings.tiles[sharing.Round()[i]];
    map.Judge(fits[i], tile);
    tile.correction = m_Star ? m_OfStar.correction : tile.correction;
  }
}
} // namespace itk::optics
