// SPDX-License-Identifier: Apache-2.0
#include "Holography/detail/Demodulator.h"

#include "Core/detail/Checks.h"

#include <algorithm>

namespace itk::optics
{
namespace
{
constexpr std::size_t LeastSide = 16;

/** The amplitude, as a part of its root mean square, below which a reference counts as dark. */
constexpr double FaintReference = 0.15;

/** exp(-2 pi i bins x / length), with x counted from the first sample. */
Chirp
ShiftBy(double bins, int length)
{
  const int middle = length / 2;
  Chirp     shift{ length };
  shift.linear = -bins / length;
  shift.constant = shift.linear * middle;
  return shift;
}

/** Where a frame's spectrum lies. Half of a real frame's tells the rest. */
Plane
SpectrumIn(const Plane & work, const Plane & frame)
{
  return Plane::Dense(work.data, work.type, IsComplex(frame.type) ? frame.width : frame.width / 2 + 1, frame.height);
}

/** The zero order is twice as wide as the sideband, so they meet at a third of the carrier. A broad lobe gets more. */
double
RadiusFor(const std::array<double, 2> & bin, const Plane & frame, double lobeRadius)
{
  const double x = bin[0] / frame.width;
  const double y = bin[1] / frame.height;
  const double carrier = std::hypot(x, y);
  const double halfwayToTwin = std::hypot(std::remainder(x, 0.5), std::remainder(y, 0.5));
  return std::min(std::clamp(1.5 * lobeRadius, carrier / 3, 0.6 * carrier), halfwayToTwin);
}
} // namespace

int
Sideband::BinsAlong(int length) const
{
  const int half = static_cast<int>(static_cast<float>(radius * length) * (1 + KeepBand::Softness));
  return radius > 0 ? 2 * std::min(half, (length - 1) / 2) + 1 : length;
}

void
Demodulator::Validate(std::size_t width, std::size_t height) const
{
  if (std::min(width, height) < LeastSide)
  {
    throw Error(Text(
      "an off-axis hologram needs at least ", LeastSide, " pixels each way, but this one has ", width, " x ", height));
  }
  RequireWithin("the sideband's x", given.bin[0], -0.5 * static_cast<double>(width), 0.5 * static_cast<double>(width));
  RequireWithin(
    "the sideband's y", given.bin[1], -0.5 * static_cast<double>(height), 0.5 * static_cast<double>(height));
  RequireWithin("the sideband's radius, in cycles a pixel,", given.radius, 0, 0.5);
  RequireWithin("the output's width", outputSize[0], 0, static_cast<double>(width));
  RequireWithin("the output's height", outputSize[1], 0, static_cast<double>(height));
}

CoarseSpectrum
Demodulator::Survey(const Plane & frame, const Plane & work)
{
  const Plane    spectrum = SpectrumIn(work, frame);
  CoarseSpectrum coarse{ { frame.width, frame.height }, {}, {} };
  for (int axis = 0; axis < 2; ++axis)
  {
    Chirp scale{ coarse.size[axis] };
    scale.scale = 1.f / static_cast<float>(scale.length);
    LinePass pass;
    pass.columns = axis == 1;
    pass.length = scale.length;
    pass.source = axis == 0 ? frame : spectrum;
    pass.subtract = axis == 0 && !IsComplex(frame.type) ? m_Engine.Mean(frame) : nullptr;
    pass.forward = true;
    pass.after = m_Scales[axis].Holding(m_Engine, scale);
    pass.target = spectrum;
    m_Engine.Transform(pass);
    coarse.count[axis] =
      std::clamp(pass.length / 3, std::min(pass.length, CoarseSpectrum::MostCells / 2), CoarseSpectrum::MostCells);
  }
  const Lattice lattice{ { coarse.count[0], coarse.count[1], 1 } };
  auto *        cells = m_Cells.Take<SpectrumCell>(m_Engine.Data(), lattice.Count());
  m_Engine.Run(lattice, SumSpectrumCells{ spectrum, frame.width, coarse.count, cells });
  coarse.cells.resize(lattice.Count());
  m_Engine.Data().Fetch(cells, coarse.cells.data(), lattice.Count());
  return coarse;
}

std::array<double, 2>
Demodulator::BetweenBins(const Plane & frame, const Plane & work, const std::array<int, 2> & bin) const
{
  const Plane spectrum = SpectrumIn(work, frame);
  const auto  at = [&](int right, int down) {
    const int sign = (bin[0] + right + frame.width) % frame.width < spectrum.width ? 1 : -1;
    const int x = (sign * (bin[0] + right) + 2 * frame.width) % frame.width;
    const int y = (sign * (bin[1] + down) + 2 * frame.height) % frame.height;
    Complex   value{};
    m_Engine.Data().Fetch(spectrum.Row<Complex>(y) + x, &value);
    return sign > 0 ? value : Conjugate(value);
  };
  // Jacobsen's estimator, which is exact for one wave under a long rectangular window.
  const Complex peak = at(0, 0);
  const auto    offset = [&](const Complex & below, const Complex & above) {
    const Complex bend = peak * 2.f - below - above;
    const float   size = Intensity(bend);
    return size > 0 ? std::clamp(((below - above) * Conjugate(bend)).re / size, -0.5f, 0.5f) : 0.f;
  };
  return { static_cast<double>(bin[0]) + offset(at(-1, 0), at(1, 0)),
           static_cast<double>(bin[1]) + offset(at(0, -1), at(0, 1)) };
}

Sideband
Demodulator::Resolve(const Plane & frame)
{
  const bool isField = IsComplex(frame.type);
  Sideband   sideband = given;
  double     lobeRadius = 0;
  if (given.bin == Sideband{}.bin)
  {
    const Plane          work = m_Columns.Field(m_Engine.Data(), SpectrumIn({}, frame).width, frame.height);
    const CoarseSpectrum spectrum = Survey(frame, work);
    if (isField)
    {
      const auto lower = [](const SpectrumCell & a, const SpectrumCell & b) { return a.peak < b.peak; };
      sideband.bin =
        BetweenBins(frame, work, std::max_element(spectrum.cells.begin(), spectrum.cells.end(), lower)->peakBin);
    }
    else if (const auto lobe = FindLobe(spectrum))
    {
      lobeRadius = lobe->isBroad ? lobe->radius : 0;
      sideband.bin = lobe->isBroad ? std::array{ lobe->centroid[0] * frame.width, lobe->centroid[1] * frame.height }
                                   : BetweenBins(frame, work, lobe->peakBin);
    }
    else
    {
      throw BadFrame("the hologram has no carrier fringes: no sideband stands apart from its zero order. If it is "
                     "off-axis and the shutter was open, give the sideband");
    }
    sideband.bin = { std::remainder(sideband.bin[0], frame.width), std::remainder(sideband.bin[1], frame.height) };
    const double deciding = std::abs(sideband.bin[1]) < 0.5 ? sideband.bin[0] : sideband.bin[1];
    if (!isField && (deciding > 0) != opposite)
    {
      sideband.bin = { -sideband.bin[0], -sideband.bin[1] };
    }
  }
  else if (opposite && !isField)
  {
    sideband.bin = { -given.bin[0], -given.bin[1] };
  }
  if (sideband.radius == 0 && !isField)
  {
    sideband.radius = RadiusFor(sideband.bin, frame, lobeRadius);
    if (sideband.radius * std::min(frame.width, frame.height) < 1)
    {
      throw Error("the sideband lies too near to the zero order, or to its twin, to be cut out");
    }
  }
  return sideband;
}

Plane
Demodulator::Demodulate(const Plane & frame, const Sideband & sideband, WorkBuffer & kept, const Plane & field)
{
  const DataManager & data = m_Engine.Data();
  const std::array    size{ frame.width, frame.height };
  // Without a radius everything passes. The band is moved to the first bins, where it lies in one piece.
  std::array<int, 2>   centre{};
  std::array<int, 2>   bins = size;
  std::array<float, 2> radii{ INFINITY, INFINITY };
  for (int axis = 0; axis < 2 && sideband.radius > 0; ++axis)
  {
    radii[axis] = static_cast<float>(sideband.radius * size[axis]);
    bins[axis] = sideband.BinsAlong(size[axis]);
    centre[axis] = bins[axis] / 2;
  }
  if (field.width < bins[0] || field.height < bins[1])
  {
    throw Error(Text("the sideband covers ",
                     bins[0],
                     " x ",
                     bins[1],
                     " bins, which an output of ",
                     field.width,
                     " x ",
                     field.height,
                     " pixels cannot hold"));
  }
  const Plane      band = kept.Field(data, bins[0], bins[1]);
  const std::array stages{ frame, m_Columns.Field(data, bins[0], size[1]), band };
  const auto       along = [&](int axis, const Plane & source, const Plane & target) {
    LinePass pass;
    pass.columns = axis == 1;
    pass.length = size[axis];
    pass.source = source;
    pass.target = target;
    return pass;
  };
  for (int axis = 0; axis < 2; ++axis)
  {
    LinePass pass = along(axis, stages[axis], stages[axis + 1]);
    pass.subtract = axis == 0 && !IsComplex(frame.type) ? m_Engine.Mean(frame) : nullptr;
    pass.before = m_Carriers[axis].Holding(m_Engine, ShiftBy(sideband.bin[axis] - centre[axis], size[axis]));
    pass.forward = true;
    m_Engine.Transform(pass);
  }
  m_Engine.Run(LatticeOf(band),
               KeepBand{ band.Row<Complex>(0), centre, radii, static_cast<float>(1.0 / size[0] / size[1]) });
  const Plane columns = stages[1].Crop(0, 0, bins[0], field.height);
  for (int axis = 1; axis >= 0; --axis)
  {
    LinePass pass = axis == 0 ? along(0, columns, field) : along(1, band, columns);
    pass.length = axis == 0 ? field.width : field.height;
    // Each output pixel lies in the middle of the frame's pixels that it stands for.
    Chirp     centring{ pass.length == size[axis] ? 0 : pass.length };
    const int fromCentre = pass.length / 2 - centre[axis];
    centring.linear = 0.5 / pass.length - 0.5 / size[axis];
    centring.constant = centring.linear * fromCentre;
    pass.before = m_Centrings[axis].Holding(m_Engine, centring);
    pass.inverse = true;
    pass.after = m_Offsets[axis].Holding(m_Engine, ShiftBy(centre[axis], pass.length));
    m_Engine.Transform(pass);
  }
  return band;
}

void
Demodulator::RequireFringes(const Plane &               frame,
                            const std::optional<Lobe> & lobe,
                            const Sideband &            sideband,
                            double                      level)
{
  const auto isInBand = [&](double sign) {
    return std::hypot(std::remainder(sign * lobe->centroid[0] - sideband.bin[0] / frame.width, 1.0),
                      std::remainder(sign * lobe->centroid[1] - sideband.bin[1] / frame.height, 1.0)) < sideband.radius;
  };
  const double whole = m_Engine.RootMeanSquare(frame);
  if (level > 1e-6 * whole && (IsComplex(frame.type) || (lobe && (isInBand(1) || isInBand(-1)))))
  {
    return;
  }
  // Fringes that are not the strongest, or are too weak to be found, still give the band more than noise would.
  Complex mean{};
  m_Engine.Data().Fetch(m_Engine.Mean(frame), &mean);
  const double ofNoise = Pi * sideband.radius * sideband.radius * (whole * whole - Intensity(mean));
  if (level <= 1e-6 * whole || level * level < 2 * ofNoise)
  {
    throw Error(lobe
                  ? "the reference hologram has another carrier than the hologram; record both with the same beams"
                  : "the reference hologram has no carrier fringes; record it with both beams, and without the sample");
  }
}

const Complex *
Demodulator::ReferenceField(InputPort & reference, const Sideband & sideband, const Plane & shape)
{
  const DataManager & data = m_Engine.Data();
  const Plane         frame = reference.On(data.device);
  const Plane         field = m_Reference.Field(data, shape.width, shape.height);
  if (const ReferenceKey key{ reference.Generation(), data.device, sideband, { shape.width, shape.height } };
      key != m_ReferenceKey)
  {
    m_ReferenceKey = {};
    const auto lobe = IsComplex(frame.type)
                        ? std::nullopt
                        : FindLobe(Survey(frame, m_Columns.Field(data, SpectrumIn({}, frame).width, frame.height)));
    Demodulate(frame, sideband, m_ReferenceBand, field);
    const double level = m_Engine.RootMeanSquare(field);
    RequireFringes(frame, lobe, sideband, level);
    m_Faint = static_cast<float>(std::pow(FaintReference * level, 2));
    m_ReferenceKey = key;
  }
  return field.Row<Complex>(0);
}

Sideband
Demodulator::Run(DataManager & data, InputPort * reference)
{
  m_Engine.Bind(data);
  const Plane    frame = data.input.On(data.device);
  const Plane    field = data.output.On(data.device);
  const Sideband sideband = Resolve(frame);
  const Plane    band = Demodulate(frame, sideband, m_Band, field);
  if (reference)
  {
    const Complex * divisor = ReferenceField(*reference, sideband, field);
    auto *          match = m_Match.Take<Totals>(data, 1);
    // By Parseval's theorem the bands match as the fields do.
    const Complex * known = m_ReferenceBand.Take<Complex>(data, 0);
    m_Engine.Reduce(LatticeOf(band), MatchFields{ {}, band.Row<Complex>(0), known }, match);
    m_Engine.Run(LatticeOf(field), DivideFields{ field.Row<Complex>(0), divisor, match, m_Faint });
  }
  return sideband;
}
} // namespace itk::optics
