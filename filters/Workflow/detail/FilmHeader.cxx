// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/FilmHeader.h"

#include <algorithm>
#include <iomanip>
#include <numeric>

namespace itk::optics
{
namespace
{
/** Of each frame, or none if they are not known. */
std::vector<double>
TimesOfFrames(const SeriesHeader & recording, double given)
{
  for (const std::vector<double> & times : { recording.time.stamps, NotedNumbers(recording.notes, FrameTimesKey) })
  {
    if (given == 0 && times.size() == recording.size[2] && times.back() > times.front())
    {
      return times;
    }
  }
  const double        interval = given > 0 ? given : NotedNumber(recording.notes, FrameIntervalKey).value_or(0);
  std::vector<double> times(interval > 0 ? recording.size[2] : 0);
  std::generate(times.begin(), times.end(), [&, frame = 0.0]() mutable { return interval * frame++; });
  return times;
}
} // namespace

SeriesHeader
HeaderOfFilm(const SeriesHeader & recording, std::size_t length, double interval)
{
  const auto   unit = recording.notes.find(ValueUnitKey);
  SeriesHeader film = recording.OfResult(PixelType::Float32, unit == recording.notes.end() ? "" : unit->second);
  film.size[2] = recording.size[2] / length;
  film.placement.dimension = film.size[2] > 1 ? 3 : 2;
  film.time = { false, film.size[2] };
  film.notes.erase(FrameIntervalKey);
  film.fitsCards = recording.fitsCards.empty() ? std::vector<std::string>{ TopDownCard } : recording.fitsCards;
  if (film.size[2] == 1)
  {
    return film;
  }

  // The recording's third axis is not the film's.
  const auto isOfThirdAxis = [](const std::string & card) {
    const auto starts = { "CTYPE3 ", "CUNIT3 ", "CDELT3 ", "CRPIX3 ", "CRVAL3 " };
    return std::any_of(starts.begin(), starts.end(), [&](const char * start) { return card.rfind(start, 0) == 0; });
  };
  film.fitsCards.erase(std::remove_if(film.fitsCards.begin(), film.fitsCards.end(), isOfThirdAxis),
                       film.fitsCards.end());
  if (const std::vector<double> times = TimesOfFrames(recording, interval); !times.empty())
  {
    std::vector<double> means;
    for (auto first = times.begin(); means.size() < film.size[2]; first += static_cast<std::ptrdiff_t>(length))
    {
      means.push_back(std::accumulate(first, first + static_cast<std::ptrdiff_t>(length), 0.0) /
                      static_cast<double>(length));
      film.notes[FrameTimesKey] += Text(means.size() > 1 ? " " : "", std::setprecision(10), means.back());
    }
    film.notes[FrameIntervalKey] = NoteOf((means.back() - means.front()) / static_cast<double>(means.size() - 1));
  }
  return film;
}
} // namespace itk::optics
