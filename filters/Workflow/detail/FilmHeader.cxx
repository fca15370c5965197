// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/FilmHeader.h"

#include "Core/detail/FitsCards.h"
#include "Core/detail/FitsDates.h"
#include "Core/detail/Quantile.h"

#include <algorithm>
#include <iomanip>
#include <numeric>
#include <regex>

namespace itk::optics
{
namespace
{
/** A pause is so many usual steps, and so many seconds, in which granules begin to change. */
constexpr double Pause = 10;

/** Of each frame, or none if they are not known. */
std::vector<double>
StatedTimes(const SeriesHeader & recording)
{
  for (const std::vector<double> & times : { recording.time.stamps, NotedNumbers(recording.notes, FrameTimesKey) })
  {
    if (times.size() == recording.size[2] && times.back() != times.front())
    {
      return times;
    }
  }
  const double        interval = NotedNumber(recording.notes, FrameIntervalKey).value_or(0);
  std::vector<double> times(interval > 0 ? recording.size[2] : 0);
  std::generate(times.begin(), times.end(), [&, frame = 0.0]() mutable { return interval * frame++; });
  return times;
}

/** The recording's third axis is not the film's, whose times count from the first frame. */
void
RestartTimeAxis(std::vector<std::string> & cards)
{
  const std::regex ofAxis("^((CTYPE|CUNIT|CDELT|CRPIX|CRVAL|CD3_|PC3_)3|DATEREF|M?JDREF[IF]?) *=");
  cards.erase(std::remove_if(
                cards.begin(), cards.end(), [&](const std::string & card) { return std::regex_search(card, ofAxis); }),
              cards.end());
  if (const std::string start = StartOf(cards); !start.empty())
  {
    cards.push_back("DATEREF = '" + start + "' / from which the times count");
  }
}
} // namespace

BurstPlan::BurstPlan(const SeriesHeader & recording, std::size_t frames, double interval)
  : length(frames)
{
  std::vector<double> stated = StatedTimes(recording);
  const bool          hasTimes = !stated.empty() || interval > 0;
  stated.resize(recording.size[2]);
  std::vector<double> steps(stated.size());
  std::adjacent_difference(stated.begin(), stated.end(), steps.begin());
  const double usual = Quantile(steps, 0.5);

  std::vector<double> each = stated;
  for (std::size_t frame = 0, run = 0; frame < each.size(); ++frame)
  {
    // Frames of one file may all bear its date.
    const double step = frame > 0 ? stated[frame] - stated[frame - 1] : 0;
    if (interval > 0 && frame > 0 && std::abs(step) <= Pause * usual)
    {
      each[frame] = each[frame - 1] + interval;
    }
    const bool isPause =
      frame > 0 && std::abs(each[frame] - each[frame - 1]) > Pause * std::max({ usual, interval, 1.0 });
    run = isPause && length < each.size() ? 1 : run + 1;
    if (run == length)
    {
      run = 0;
      starts.push_back(frame + 1 - length);
    }
  }
  // Names that hold the time of day start anew at midnight.
  std::stable_sort(starts.begin(), starts.end(), [&](std::size_t a, std::size_t b) { return each[a] < each[b]; });
  for (const std::size_t start : hasTimes ? starts : std::vector<std::size_t>())
  {
    times.push_back(std::accumulate(&each[start], &each[start] + length, 0.0) / static_cast<double>(length));
  }
}

SeriesHeader
HeaderOfFilm(const SeriesHeader & recording, const BurstPlan & bursts)
{
  const auto   unit = recording.notes.find(ValueUnitKey);
  SeriesHeader film = recording.OfResult(PixelType::Float32, unit == recording.notes.end() ? "" : unit->second);
  film.size[2] = bursts.starts.size();
  film.placement.dimension = film.size[2] > 1 ? 3 : 2;
  film.time = { false, film.size[2] };
  film.notes.erase(FrameIntervalKey);
  film.fitsCards = recording.fitsCards.empty() ? std::vector<std::string>{ TopDownCard } : recording.fitsCards;
  if (film.size[2] == 1)
  {
    return film;
  }
  if (bursts.length > 1 || !recording.time.stamps.empty() || TextOfCard(film.fitsCards, "CTYPE3").empty())
  {
    RestartTimeAxis(film.fitsCards);
  }
  const std::vector<double> & times = bursts.times;
  for (std::size_t frame = 0; frame < times.size(); ++frame)
  {
    film.notes[FrameTimesKey] += Text(frame > 0 ? " " : "", std::setprecision(10), times[frame]);
  }
  if (!times.empty() && times.back() > times.front())
  {
    film.notes[FrameIntervalKey] = NoteOf((times.back() - times.front()) / static_cast<double>(times.size() - 1));
  }
  return film;
}
} // namespace itk::optics
