// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/FieldMap/Scan.h"

#include "Core/detail/ScanNotes.h"
#include "itksys/SystemTools.hxx"

#include <numeric>

namespace itk::optics
{
namespace
{
std::string
NoteIn(const SeriesHeader & header, const char * key)
{
  return header.notes.count(key) > 0 ? header.notes.at(key) : "";
}

std::vector<double>
TimesIn(const SeriesHeader & header)
{
  return NamingTheFile(header.name, [&] { return NotedNumbers(header.notes, EchoTimesKey); });
}

bool
IsSameTime(double a, double b)
{
  return std::abs(a - b) < 1e-5;
}

void
RequireComponent(const SeriesHeader & header, const std::string & wanted)
{
  if (const std::string stated = NoteIn(header, ComponentKey); !stated.empty() && stated != wanted)
  {
    throw Error(Text(header.name, " is marked as ", stated, ", where the ", wanted, " belongs"));
  }
}

/** Of each volume, or the two of a phase difference. */
std::vector<double>
EchoTimesOf(const SeriesHeader & phase, const SeriesHeader & magnitude, const std::vector<double> & given)
{
  const std::size_t   wanted = std::max<std::size_t>(phase.time.volumes, 2);
  std::vector<double> times = given.empty() ? TimesIn(phase) : given;
  if (given.empty() && phase.time.volumes == 1 && phase.notes.count(EchoPairKey) > 0)
  {
    times = NotedNumbers(phase.notes, EchoPairKey);
  }
  // Siemens stores a phase difference under its later echo alone, and a magnitude for each of the two.
  if (const std::vector<double> ofMagnitude = TimesIn(magnitude);
      given.empty() && phase.time.volumes == 1 && times.size() == 1 && ofMagnitude.size() == 2 &&
      IsSameTime(times[0], std::max(ofMagnitude[0], ofMagnitude[1])))
  {
    times = ofMagnitude;
  }
  if (times.empty())
  {
    throw UsageError(phase.name +
                     " states no echo times, nor does a BIDS sidecar beside each of its files; give `EchoTimes`");
  }
  if (times.size() != wanted)
  {
    throw UsageError(
      phase.time.volumes == 1
        ? Text(phase.name, " is one volume, so it must be a phase difference; give `EchoTimes` of its two echoes")
        : Text(phase.name, " has ", wanted, " volumes, but ", times.size(), " echo times; give `EchoTimes` for each"));
  }
  for (const double time : times)
  {
    if (!(time > 0 && time < 0.5))
    {
      throw UsageError(
        Text("an echo time of ", time, " s is not that of a gradient echo; `EchoTimes` lie below 0.5 s"));
    }
  }
  return times;
}
} // namespace

Echoes::Echoes(const SeriesHeader & phase, const SeriesHeader & magnitude, const std::vector<double> & given)
  : phases(phase.time.volumes)
{
  RequireComponent(phase, "phase");
  if (NoteIn(phase, ValueUnitKey) == "Hz")
  {
    throw Error(phase.name + " holds hertz, so it is a field map already");
  }
  RequireComponent(magnitude, "magnitude");
  const std::vector<double> listed = EchoTimesOf(phase, magnitude, given);
  std::iota(phases.begin(), phases.end(), 0);
  std::sort(phases.begin(), phases.end(), [&](std::size_t a, std::size_t b) { return listed[a] < listed[b]; });
  times = listed;
  std::sort(times.begin(), times.end());
  if (const auto twice = std::adjacent_find(times.begin(), times.end(), IsSameTime); twice != times.end())
  {
    throw Error(
      Text(phase.name, " has the echo at ", 1e3 * *twice, " ms twice; give the echoes of one scan and one time"));
  }

  const std::size_t         volumes = magnitude.time.volumes;
  const std::vector<double> own = given.empty() ? TimesIn(magnitude) : std::vector<double>();
  if (volumes != 1 && volumes != times.size())
  {
    throw Error(
      Text(magnitude.name, " has ", volumes, " volumes for ", times.size(), " echoes; give one, or one for each"));
  }
  for (std::size_t echo = 0; echo < phases.size(); ++echo)
  {
    const auto same = std::find_if(own.begin(), own.end(), [&](double time) { return IsSameTime(time, times[echo]); });
    if (volumes > 1 && own.size() == volumes && same == own.end())
    {
      throw Error(Text(magnitude.name, " has no echo at ", 1e3 * times[echo], " ms, as ", phase.name, " has"));
    }
    magnitudes.push_back(volumes > 1 && own.size() == volumes ? same - own.begin() : phases[echo] % volumes);
  }
}

std::array<double, 2>
RangeOfPhase(const SeriesHeader & phase, double least, double most, bool areWhole)
{
  using Range = std::array<double, 2>;
  // Siemens's as they are stored and after the rescale; GE's and Philips's milliradians; and those of programs.
  const std::vector<Range> scales{ { 0, 4096 },   { -4096, 4096 }, { -1e3 * Pi, 1e3 * Pi }, { -2048, 2048 },
                                   { -180, 180 }, { -Pi, Pi },     { 0, 2 * Pi },           { -32768, 32768 } };
  const auto               holds = [&](const Range & range, double slack) {
    const double period = range[1] - range[0];
    return least >= range[0] - 1e-3 * period && most <= range[1] + 1e-3 * period &&
           least <= range[0] + slack * period && most >= range[1] - slack * period;
  };
  constexpr double full = 0.02;
  const bool       isSiemens = itksys::SystemTools::LowerCase(NoteIn(phase, ManufacturerKey)).rfind("siemens", 0) == 0;
  if (isSiemens && areWhole && least < -Pi && holds(scales[1], 1) && !holds(scales[3], full))
  {
    return scales[1];
  }
  for (const Range & range : scales)
  {
    if (holds(range, full))
    {
      return range[1] == 2 * Pi ? Range{ -Pi, Pi } : range; // angles start from zero
    }
  }
  const bool mayBeTurns = holds({ -1, 1 }, full) || holds({ -0.5, 0.5 }, full) || holds({ 0, 1 }, full);
  if (!areWhole && holds({ -Pi, Pi }, 1) && (!mayBeTurns || NoteIn(phase, ValueUnitKey) == "rad"))
  {
    return { -Pi, Pi };
  }
  throw UsageError(Text(phase.name,
                        " holds values from ",
                        least,
                        " to ",
                        most,
                        ", which fill no scale of phase that is known; give those of -pi and pi as `InputRange`"));
}
} // namespace itk::optics
