// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/BurstSurvey.h"

#include "Core/detail/Error.h"
#include "Core/detail/Quantile.h"

#include <algorithm>
#include <numeric>

namespace itk::optics
{
namespace
{
double
Variance(const PatchSummary & part)
{
  const double mean = part.sum / std::max(part.count, 1);
  const double variance = part.squares / std::max(part.count, 1) - mean * mean;
  return variance > 1e-12 * mean * mean ? variance : 0;
}

struct Frame
{
  Frame(int frameNumber, const PatchSummary * patches)
    : number(frameNumber)
    , whole(std::accumulate(patches, patches + SurveyPatches::PerFrame, PatchSummary{}, SurveyPatches::Merge))
  {
    std::vector<double> variances(SurveyPatches::PerFrame);
    std::transform(patches, patches + SurveyPatches::PerFrame, variances.begin(), Variance);
    const double noise = 0.9 * Median(variances);
    evenPatches = static_cast<double>(std::count(variances.begin(), variances.end(), 0.0));
    std::vector<double> means;
    std::for_each_n(patches, SurveyPatches::PerFrame, [&](const PatchSummary & patch) {
      means.insert(means.end(), patch.count > 0 ? 1 : 0, patch.sum / patch.count);
    });
    floor = Quantile(means, 0.15);
    ceiling = Quantile(means, 0.99);
    litPatches = static_cast<double>(
      std::count_if(means.begin(), means.end(), [&](double mean) { return 2 * mean > floor + ceiling; }));
    floorSpread = Quantile(means, 0.3) - Quantile(means, 0.05);
    const double squares = std::accumulate(
      means.begin(), means.end(), 0.0, [&](double sum, double mean) { return sum + std::pow(mean - Mean(), 2); });
    relief = std::sqrt(squares / SurveyPatches::PerFrame);
    double weights = 0;
    std::for_each_n(patches, SurveyPatches::PerFrame, [&](const PatchSummary & patch) {
      const double weight = std::pow(std::max(Variance(patch) - noise, 0.0), 2);
      centre = { centre.x + weight * patch.brightestX, centre.y + weight * patch.brightestY };
      spread += weight * (std::pow(patch.brightestX, 2) + std::pow(patch.brightestY, 2));
      weights += weight;
    });
    centre = { centre.x / (weights + 1e-300), centre.y / (weights + 1e-300) };
    spread = std::sqrt(std::max(spread / (weights + 1e-300) - centre.x * centre.x - centre.y * centre.y, 0.0));
  }

  double
  Mean() const
  {
    return whole.sum / std::max(whole.count, 1);
  }

  double
  Flux() const
  {
    return Mean() - sky;
  }

  /** A single pixel is always the greatest. */
  double
  ClippedShare() const
  {
    return std::max(whole.atTop - 1.0, 0.0) / std::max(whole.count, 1);
  }

  int          number;
  PatchSummary whole;
  Pair<double> centre{};
  double       spread{};
  double       evenPatches{};
  double       floor{}; ///< the level of the dimmer patches
  double       floorSpread{};
  double       ceiling{};    ///< that of the brightest
  double       litPatches{}; ///< nearer to that
  double       relief{};     ///< the spread of the patches, which seeing hardly changes
  double       sky{};        ///< what no cloud dims: the empty sky's level, or the camera's offset
};
using Frames = std::vector<Frame>;

template <typename TMeasure>
double
MedianOf(const Frames & frames, const TMeasure & measure, double share = 0.5)
{
  std::vector<double> values(frames.size());
  std::transform(frames.begin(), frames.end(), values.begin(), measure);
  return Quantile(values, share);
}

template <typename TTest>
void
Drop(Frames & frames, const std::string & name, const char * fault, SpeckleFindings & findings, const TTest & hasFault)
{
  constexpr std::ptrdiff_t mostNamed = 8;
  Frames                   faulty;
  Frames                   sound;
  std::partition_copy(frames.begin(), frames.end(), std::back_inserter(faulty), std::back_inserter(sound), hasFault);
  std::string numbers;
  for (auto frame = faulty.begin(); frame != faulty.end(); ++frame)
  {
    findings.droppedFrames.push_back(frame->number);
    numbers += frame - faulty.begin() < mostNamed ? Text(frame == faulty.begin() ? "" : ", ", frame->number) : "";
  }
  if (const std::ptrdiff_t count = faulty.end() - faulty.begin(); count > 0)
  {
    findings.warnings.push_back(Text("dropped ",
                                     count,
                                     count == 1 ? " frame" : " frames",
                                     " of ",
                                     name,
                                     " as ",
                                     fault,
                                     ": ",
                                     numbers,
                                     count > mostNamed ? ", ..." : "",
                                     " (counted from 0)"));
  }
  frames = std::move(sound);
}

/** A cloud dims the object, and not the camera's offset. Those can be told apart if part of the field is empty. */
bool
HaveSky(const Frames & frames)
{
  const double above = MedianOf(frames, [](const Frame & frame) { return frame.Mean() - frame.floor; });
  return MedianOf(frames, std::mem_fn(&Frame::floorSpread)) < 0.1 * above;
}

/** Where the object fills the field, the offset is the mean at which a cloud would leave no relief. Zero unless the
 * frames show it clearly. */
double
OffsetUnderCloud(const Frames & frames)
{
  const auto count = static_cast<double>(frames.size());
  const auto average = [&](const auto & term) {
    return std::accumulate(
      frames.begin(), frames.end(), 0.0, [&](double sum, const Frame & frame) { return sum + term(frame) / count; });
  };
  const double mean = average(std::mem_fn(&Frame::Mean));
  const double relief = average(std::mem_fn(&Frame::relief));
  const double change = average([&](const Frame & frame) { return std::pow(frame.Mean() - mean, 2); });
  const double slope = average([&](const Frame & frame) { return (frame.Mean() - mean) * frame.relief; }) / change;
  const double misfit =
    average([&](const Frame & frame) { return std::pow(frame.relief - relief - slope * (frame.Mean() - mean), 2); });
  const double slopeError = std::sqrt(misfit / change / (count - 2));
  const double offset = mean - relief / slope;
  const bool   isClear = count > 5 && change > std::pow(0.05 * mean, 2) && slope > relief / mean + 3 * slopeError;
  return isClear && offset < 0.9 * MedianOf(frames, std::mem_fn(&Frame::Mean), 0) ? offset : 0;
}

/** Each test but the first compares a frame with the typical one of those that are left. */
void
DropFaulty(Frames & frames, const std::string & name, SpeckleFindings & findings)
{
  const std::size_t count = frames.size();
  const auto        variance = [](const Frame & frame) { return Variance(frame.whole); };
  Drop(frames, name, "blank or wholly saturated", findings, [&](const Frame & frame) { return variance(frame) == 0; });
  const double invalid = MedianOf(frames, [](const Frame & frame) { return frame.whole.invalid; });
  Drop(frames, name, "largely NaN", findings, [&](const Frame & frame) {
    return frame.whole.invalid > invalid + 0.1 * frame.whole.count;
  });
  const double lit = MedianOf(frames, variance, 0.75);
  Drop(frames, name, "blank", findings, [&](const Frame & frame) {
    return frames.size() > 4 && variance(frame) < 0.05 * lit;
  });
  const double top = MedianOf(frames, [](const Frame & frame) { return frame.whole.top; });
  const double clipped = MedianOf(frames, std::mem_fn(&Frame::ClippedShare));
  Drop(frames, name, "saturated", findings, [&](const Frame & frame) {
    return frame.whole.top >= top && frame.ClippedShare() > 3 * clipped + 0.002;
  });

  const double even = MedianOf(frames, std::mem_fn(&Frame::evenPatches), 0.75);
  Drop(frames, name, "partly blank", findings, [&](const Frame & frame) {
    return even < SurveyPatches::Side && frame.evenPatches >= even + SurveyPatches::Side;
  });
  const double disc = HaveSky(frames) ? MedianOf(frames, std::mem_fn(&Frame::litPatches)) : 0;
  const auto extent = [](const Frame & frame) { return (frame.Mean() - frame.floor) / (frame.ceiling - frame.floor); };
  const double usualExtent = MedianOf(frames, extent);
  Drop(frames, name, "partly dark", findings, [&](const Frame & frame) {
    return disc >= 6 && extent(frame) < 0.7 * usualExtent;
  });
  const double usual = MedianOf(frames, variance);
  Drop(frames, name, "torn, or unlike the others", findings, [&](const Frame & frame) {
    return variance(frame) > 36 * usual;
  });

  // One frame with a far brighter or darker spot than seeing can make would outweigh all the others.
  for (const bool upwards : { true, false })
  {
    const auto reach = [&](const Frame & frame) {
      return upwards ? frame.whole.brightest - frame.Mean() : frame.Mean() - frame.whole.darkest;
    };
    const auto   peakedness = [&](const Frame & frame) { return reach(frame) / std::sqrt(variance(frame)); };
    const double usualReach = MedianOf(frames, reach);
    const double usualPeakedness = MedianOf(frames, peakedness);
    Drop(frames,
         name,
         upwards ? "hit by a cosmic ray or a flash" : "torn or shadowed",
         findings,
         [&](const Frame & frame) {
           return reach(frame) > 6 * usualReach ||
                  (reach(frame) > 2 * usualReach && peakedness(frame) > 3 * usualPeakedness);
         });
  }
  std::sort(findings.droppedFrames.begin(), findings.droppedFrames.end());
  if (frames.size() < 2)
  {
    throw BadFrame(Text("of the ",
                        count,
                        " frames of ",
                        name,
                        ", ",
                        count - frames.size(),
                        " are blank, saturated or damaged; it needs at least two that are not"));
  }
  const auto isClipped = [&](const Frame & frame) { return frame.whole.top == top && frame.whole.atTop > 2; };
  if (clipped > 0.002 || 2 * std::count_if(frames.begin(), frames.end(), isClipped) >
                           std::max<std::ptrdiff_t>(frames.end() - frames.begin(), 8))
  {
    findings.warnings.push_back(
      Text("most frames of ", name, " are clipped at ", top, ", so the brightest parts will come out wrong"));
  }
}

/** Whether every frame has a flux to be judged by: not so if the mean was taken off. */
bool
HaveFlux(const Frames & frames)
{
  return std::all_of(frames.begin(), frames.end(), [](const Frame & frame) {
    return frame.Flux() > (frame.sky != 0 ? 0 : 0.02 * std::sqrt(Variance(frame.whole)));
  });
}

/** The power spectrum goes with the square of the transparency, so that a cloud would raise the contrast. */
void
EvenTransparency(const Frames & frames, PreparedBurst & prepared)
{
  const auto meanAndChange = [&](const auto & measure) {
    double mean = 0;
    double squares = 0;
    for (const Frame & frame : frames)
    {
      mean += measure(frame) / static_cast<double>(frames.size());
      squares += std::pow(measure(frame), 2) / static_cast<double>(frames.size());
    }
    return std::pair(mean, std::sqrt(std::max(squares / (mean * mean) - 1, 0.0)));
  };
  const auto [flux, change] = meanAndChange(std::mem_fn(&Frame::Flux));
  // A limb that drifts changes the flux too, but not the brightest part.
  const double atTop = meanAndChange([](const Frame & frame) { return frame.ceiling - frame.sky; }).second;
  const bool   evens = HaveFlux(frames) && change > 0.05 && atTop > 0.5 * change;
  for (const Frame & frame : frames)
  {
    prepared.levels.push_back(evens ? frame.Mean() : prepared.level);
    prepared.gains.push_back(evens ? flux / frame.Flux() : 1);
  }
}

/** Cosmic rays and hot pixels are few, or far above the noise, or next to nothing of the light. */
bool
ArePhotons(const Frames & frames, double roughness)
{
  const double spikes = MedianOf(frames, [](const Frame & frame) { return frame.whole.spikes; });
  const double light = MedianOf(frames, [](const Frame & frame) { return frame.whole.removed; });
  const double flux =
    MedianOf(frames, [](const Frame & frame) { return (frame.Mean() - frame.floor) * frame.whole.count; });
  return spikes >= 3 && light > 0.01 * flux && light < 30 * roughness * spikes;
}

void
KeepSharpest(Frames & frames, double share)
{
  const auto sharpness = [haveFlux = HaveFlux(frames)](const Frame & frame) {
    // Relative to the light, which haze changes.
    return frame.whole.sharpness / frame.whole.count / (haveFlux ? frame.Flux() * frame.Flux() : Variance(frame.whole));
  };
  std::sort(frames.begin(), frames.end(), [&](const Frame & a, const Frame & b) {
    return std::pair(-sharpness(a), a.number) < std::pair(-sharpness(b), b.number);
  });
  frames.erase(frames.begin() + std::max(std::lround(share * static_cast<double>(frames.size())), 2L), frames.end());
  std::sort(frames.begin(), frames.end(), [](const Frame & a, const Frame & b) { return a.number < b.number; });
}
} // namespace

void
PreparedBurst::KeepOnly(const std::vector<int> & wanted)
{
  std::size_t kept = 0;
  for (std::size_t i = 0; i < frames.size(); ++i)
  {
    if (std::binary_search(wanted.begin(), wanted.end(), frames[i]))
    {
      std::tie(frames[kept], wander[kept], levels[kept], gains[kept]) =
        std::tuple(frames[i], wander[i], levels[i], gains[i]);
      ++kept;
    }
  }
  frames.resize(kept);
  wander.resize(kept);
  levels.resize(kept);
  gains.resize(kept);
}

BurstSurvey::BurstSurvey(Arena & arena, const Burst & burst)
  : m_Burst(burst)
  , m_Rows(arena.Take<SumCalibration::Sum>(burst.height))
  , m_Bends(arena.Take<SampleRoughness::Sum>(SampleRoughness::Stretches))
  , m_Patches(arena.Take<PatchSummary>(std::size_t{ FramesAtOnce } * SurveyPatches::PerFrame))
{}

void
BurstSurvey::LevelFlat(const DataManager & data, SpeckleKernels & kernels, bool flatHasDark)
{
  kernels.Run(m_Burst.height, SumCalibration{ {}, m_Burst, m_Rows });
  std::vector<SumCalibration::Sum> rows(m_Burst.height);
  data.Fetch(m_Rows, rows.data(), m_Burst.height);
  const auto [flat, dark, count] =
    std::accumulate(rows.begin(), rows.end(), SumCalibration::Sum{}, SumCalibration::Merge);

  // A flat no brighter than the dark has been reduced to a gain table already.
  m_Burst.darkInFlat = flatHasDark && flat > dark ? 1 : 0;
  m_Burst.flatLevel = (flat - m_Burst.darkInFlat * dark) / count;
  if (std::isnan(m_Burst.flatLevel) || m_Burst.flatLevel <= 0)
  {
    throw Error("the flat image holds no light");
  }
}

double
BurstSurvey::MeasureRoughness(const DataManager & data, SpeckleKernels & kernels)
{
  kernels.Run(SampleRoughness::Stretches, SampleRoughness{ m_Burst, m_Bends });
  std::vector<SampleRoughness::Sum> stretches(SampleRoughness::Stretches);
  data.Fetch(m_Bends, stretches.data(), SampleRoughness::Stretches);
  std::vector<float> scales;
  std::vector<float> bends;
  for (const auto & [sum, least] : stretches)
  {
    bends.push_back(IsPlausible(sum) ? sum / SampleRoughness::Length : 0);
    // In a black sky the least bend is half a count, or half a photon, and a few of those are no spike.
    if (IsPlausible(sum) && sum > 0)
    {
      scales.push_back(std::max(sum / SampleRoughness::Length, least));
    }
  }
  m_Burst.roughness = 8 * Median(scales); // as many standard deviations of the noise
  return Median(bends);
}

PreparedBurst
BurstSurvey::Run(const DataManager &     data,
                 SpeckleKernels &        kernels,
                 const SpeckleSettings & settings,
                 const std::string &     name,
                 SpeckleFindings &       findings)
{
  if (m_Burst.flat)
  {
    LevelFlat(data, kernels, settings.flatHasDark);
  }
  const double noise = MeasureRoughness(data, kernels);
  if (!settings.removesSpikes)
  {
    m_Burst.roughness = Burst().roughness;
  }
  const auto survey = [&] {
    Frames                    all;
    std::vector<PatchSummary> patches;
    for (int first = 0; first < m_Burst.Frames(); first += FramesAtOnce)
    {
      const int count = std::min(FramesAtOnce, m_Burst.Frames() - first) * SurveyPatches::PerFrame;
      patches.resize(count);
      kernels.Run(count, SurveyPatches{ m_Burst, first, settings.keptShare < 1, m_Patches });
      data.Fetch(m_Patches, patches.data(), count);
      for (int at = 0; at < count; at += SurveyPatches::PerFrame)
      {
        all.emplace_back(static_cast<int>(all.size()), &patches[at]);
      }
    }
    return all;
  };
  Frames frames = survey();
  findings.photonsKept = settings.keepsPhotons && ArePhotons(frames, m_Burst.roughness);
  if (findings.photonsKept)
  {
    m_Burst.roughness = Burst().roughness;
    frames = survey();
  }
  DropFaulty(frames, name, findings);
  const bool   haveSky = HaveSky(frames);
  const double offset = haveSky || m_Burst.dark ? 0 : OffsetUnderCloud(frames);
  std::for_each(frames.begin(), frames.end(), [&](Frame & frame) { frame.sky = haveSky ? frame.floor : offset; });
  if (settings.keptShare < 1)
  {
    KeepSharpest(frames, settings.keptShare);
  }

  PreparedBurst prepared{ m_Burst, {} };
  const auto    count = static_cast<double>(frames.size());
  double        spikes = 0;
  for (const Frame & frame : frames)
  {
    prepared.frames.push_back(frame.number);
    prepared.level += frame.Mean() / count;
    prepared.deviation += std::sqrt(Variance(frame.whole)) / count;
    prepared.centre = { prepared.centre.x + frame.centre.x / count, prepared.centre.y + frame.centre.y / count };
    prepared.spread += frame.spread / count;
    findings.repairedPixels += frame.whole.spikes + frame.whole.invalid;
    spikes += frame.whole.spikes / count / frame.whole.count;
  }
  for (const Frame & frame : frames)
  {
    prepared.wander.push_back({ static_cast<float>(frame.centre.x - prepared.centre.x),
                                static_cast<float>(frame.centre.y - prepared.centre.y) });
  }
  if (m_Burst.dark && prepared.level < -prepared.deviation)
  {
    throw BadFrame("the dark image is brighter than " + name + ", so it is not of this camera's setting, or is a flat");
  }
  EvenTransparency(frames, prepared);
  prepared.noise = std::min(noise, prepared.deviation);
  prepared.hasSky = haveSky;
  findings.gains = prepared.gains;
  if (spikes > 0.002)
  {
    findings.warnings.push_back(Text(std::ceil(1000 * spikes) / 10,
                                     " % of the pixels of ",
                                     name,
                                     " were repaired as hot; if they are photons or stars, keep the spikes"));
  }
  return prepared;
}
} // namespace itk::optics
