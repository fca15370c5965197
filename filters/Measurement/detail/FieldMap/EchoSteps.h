// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsEchoSteps_h
#define itkOpticsEchoSteps_h

#include "Phase/detail/WrappedPhase.h"

/** The steps that fit a line to the phase of each voxel, an echo at a time. Phases are in turns, and times are counted
 * from the first echo in units of the step to the second. */
namespace itk::optics
{
/** From a scanner's values to turns. */
struct PhaseScale
{
  float factor;
  float offset;

  ITK_OPTICS_POINTWISE float
  operator()(float value) const
  {
    return value * factor + offset;
  }
};

/** The greatest value and the negative of the least, each zero at least; and whether there are fractions. */
struct FindExtremes : Maximizing
{
  const float * values;

  ITK_OPTICS_POINTWISE Terms
  operator()(const Pixel & pixel) const
  {
    const float value = IsValid(values[pixel.at]) ? values[pixel.at] : 0.f;
    return { value, -value, fabsf(Wrap(value)) };
  }
};

/** The phase that the first step in time has added, in which the offset at zero time cancels. Without `first`, the
 * second is that already. */
struct SubtractEchoes
{
  const float * first;
  const float * second;
  PhaseScale    scale;
  float *       step;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    step[pixel.at] = Wrap(scale(second[pixel.at]) - (first ? scale(first[pixel.at]) : 0.f));
  }
};

/** The weighted sums over the echoes so far, each an image. The phase in them is what is left beyond the first step's
 * line. The first three are kept apart for every other echo too. */
struct EchoSums
{
  enum Sum : std::uint8_t
  {
    Weight,
    Time,
    Phase,
    TimeTime,
    TimePhase,
    PhasePhase,
    OddWeight,
    OddTime,
    OddPhase,
    Count
  };

  std::array<float *, Count> of;
};

/** With the first two echoes. That line is the voxel's own, unless its second echo is much darker than its neighbours',
 * as in a vessel: then it is theirs. */
struct StartEchoSums
{
  const float * step; ///< unwrapped
  const float * secondMagnitude;
  float *       magnitudeToLine; ///< the first magnitude, which gives way to the slope of the line
  float         perMagnitude;
  EchoSums      sums;

  /** The variance of a phase is one over the square of its magnitude. */
  static ITK_OPTICS_POINTWISE float
  WeightOf(float magnitude)
  {
    return (IsValid(magnitude) ? magnitude * magnitude : 0.f) + 1e-6f;
  }

  template <int VAxes>
  ITK_OPTICS_POINTWISE void
  operator()(const Site<VAxes> & site) const
  {
    const int   at = site.at;
    const float second = WeightOf(secondMagnitude[at] * perMagnitude);
    float       around = 0;
    float       weights = 0;
    float       greatest = 0;
    for (int axis = 0; axis < VAxes; ++axis)
    {
      const int   before = site.previous[axis];
      const int   after = site.next[axis];
      const float middle = (step[before] + step[after]) / 2;
      const float weight = WeightOf(fminf(secondMagnitude[before], secondMagnitude[after]) * perMagnitude);
      if (before != at && after != at && IsValid(middle))
      {
        around += weight * middle;
        weights += weight;
        greatest = fmaxf(greatest, weight);
      }
    }
    const float line = greatest > 4 * second && IsValid(step[at]) ? around / weights : step[at];
    const float left = IsValid(line) ? Wrap(step[at] - line) : 0.f;
    sums.of[EchoSums::Weight][at] = WeightOf(magnitudeToLine[at] * perMagnitude) + second;
    sums.of[EchoSums::Time][at] = sums.of[EchoSums::TimeTime][at] = second;
    sums.of[EchoSums::OddWeight][at] = sums.of[EchoSums::OddTime][at] = second;
    sums.of[EchoSums::Phase][at] = sums.of[EchoSums::TimePhase][at] = sums.of[EchoSums::OddPhase][at] = second * left;
    sums.of[EchoSums::PhasePhase][at] = second * left * left;
    magnitudeToLine[at] = line;
  }
};

/** Unwraps an echo about the line through those before it, and adds it. */
struct AddEcho
{
  const float * first;
  const float * step; ///< unwrapped
  const float * phase;
  const float * magnitude;
  PhaseScale    scale;
  float         perMagnitude;
  float         time;
  float         isOdd;
  float         follows; ///< 0 for the third echo, which goes by the first line alone; then 1
  EchoSums      sums;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const int   at = pixel.at;
    const auto  sum = [&](EchoSums::Sum which) -> float & { return sums.of[which][at]; };
    const float meanTime = sum(EchoSums::Time) / sum(EchoSums::Weight);
    const float slope = (sum(EchoSums::TimePhase) - meanTime * sum(EchoSums::Phase)) /
                        (sum(EchoSums::TimeTime) - meanTime * sum(EchoSums::Time) + 1e-12f);
    const float expected = follows * (sum(EchoSums::Phase) / sum(EchoSums::Weight) + slope * (time - meanTime));
    const float seen = expected + Wrap(scale(phase[at]) - scale(first[at]) - step[at] * time - expected);
    const float given = StartEchoSums::WeightOf(magnitude[at] * perMagnitude);
    const float weight = IsValid(seen) ? given : 0.f;
    const float left = IsValid(seen) ? seen : 0.f;
    sum(EchoSums::Weight) += weight;
    sum(EchoSums::Time) += weight * time;
    sum(EchoSums::Phase) += weight * left;
    sum(EchoSums::TimeTime) += weight * time * time;
    sum(EchoSums::TimePhase) += weight * time * left;
    sum(EchoSums::PhasePhase) += weight * left * left;
    sum(EchoSums::OddWeight) += isOdd * weight;
    sum(EchoSums::OddTime) += isOdd * weight * time;
    sum(EchoSums::OddPhase) += isOdd * weight * left;
  }
};

/** The line through a voxel's echoes. */
struct EchoLine
{
  /** With `isBipolar` every other echo has an offset of its own, as when the readout turns round for it. */
  ITK_OPTICS_POINTWISE
  EchoLine(const EchoSums & sums, int at, bool isBipolar)
  {
    const auto   sum = [&](EchoSums::Sum which) -> double { return sums.of[which][at]; };
    const double share = isBipolar ? 1 : 0;
    const double oddTime = sum(EchoSums::OddTime) / sum(EchoSums::OddWeight);
    const double oddPhase = sum(EchoSums::OddPhase) / sum(EchoSums::OddWeight);
    const double odd = share * sum(EchoSums::OddWeight);
    const double even = sum(EchoSums::Weight) - odd;
    const double evenTime = (sum(EchoSums::Time) - odd * oddTime) / even;
    const double evenPhase = (sum(EchoSums::Phase) - odd * oddPhase) / even;
    const double across = sum(EchoSums::TimePhase) - odd * oddTime * oddPhase - even * evenTime * evenPhase;
    const double rise =
      across / (sum(EchoSums::TimeTime) - odd * oddTime * oddTime - even * evenTime * evenTime + 1e-9);
    const double squares = sum(EchoSums::PhasePhase) - odd * oddPhase * oddPhase - even * evenPhase * evenPhase;
    slope = static_cast<float>(rise);
    oddOffset = static_cast<float>(oddPhase - evenPhase - rise * (oddTime - evenTime));
    variance = static_cast<float>((squares - rise * across) / sum(EchoSums::Weight));
  }

  float slope;
  float oddOffset;
  float variance;
};

/** Sums the product of the odd echoes' offset in neighbouring voxels, in which its noise cancels. */
struct CompareOddEchoes : Summing
{
  const float * step;
  EchoSums      sums;

  ITK_OPTICS_POINTWISE Terms
  operator()(const Site<2> & site) const
  {
    const int   next = site.next[0];
    const float product = EchoLine(sums, site.at, true).oddOffset * EchoLine(sums, next, true).oddOffset;
    const bool  counts = next != site.at && IsValid(step[site.at] + step[next] + product);
    const float weight = sums.of[EchoSums::Weight][site.at];
    return { counts ? weight * product : 0.f, counts ? weight : 0.f };
  }
};

/** Writes hertz and the mask. It counts the voxels of that, and those whose echoes stray from their line. */
struct WriteField : Summing
{
  static constexpr float Stray = 0.05f;

  const float * step;
  EchoSums      sums; ///< null without further echoes
  bool          isBipolar;
  float         hertz; ///< of a turn in each step
  float         fill;
  float *       field;
  float *       mask;

  ITK_OPTICS_POINTWISE Terms
  operator()(const Pixel & pixel) const
  {
    float turns = step[pixel.at];
    float variance = 0;
    if (sums.of[0])
    {
      const EchoLine line(sums, pixel.at, isBipolar);
      turns += line.slope;
      variance = line.variance;
    }
    const bool isInside = IsValid(turns);
    field[pixel.at] = isInside ? turns * hertz : fill;
    mask[pixel.at] = isInside ? 1.f : 0.f;
    return { isInside ? 1.f : 0.f, isInside && variance > Stray * Stray ? 1.f : 0.f };
  }
};
} // namespace itk::optics

#endif
