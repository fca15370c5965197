// SPDX-License-Identifier: Apache-2.0
#include "Holography/detail/FocusMeter.h"

#include "Core/detail/Error.h"
#include "Core/detail/FastLength.h"

namespace itk::optics
{
namespace
{
using Method = PropagationSettings::Method;

/** In pixels of the hologram. What is smoother than this reconstructs as the zero order. */
constexpr double ZeroOrderBlur = 3;

/** The part of a border's power that its mean may leave out. */

constexpr double UnevenBorder = 0.01;

/** The pixels of the direct method from one speckle grain to the next. */
int
GrainOf(const PropagationSettings & settings)
{
  return settings.method == Method::Direct ? static_cast<int>(std::lround(1 + 2 * settings.padding)) : 1;
}

int
FastLengthBelow(int most)
{
  int length = most;
  while (length > 2 && FastLength(length) != length)
  {
    --length;
  }
  return length;
}
} // namespace

int
FocusMeter::LeastSide(const PropagationSettings & settings, Object object)
{
  return object == Object::Speckle ? 4 * BinAmplitude::Side * GrainOf(settings) : 4;
}

void
FocusMeter::HideSeam(bool mayShrink)
{
  const Plane      source = m_Whole.source;
  const auto       marginFor = [](int size) { return std::max(size / 16, std::min(size / 8, 16)); };
  const std::array margin{ marginFor(source.width), marginFor(source.height) };
  const int        places = source.width + source.height;
  const Totals border = m_Engine.Total({ { places, 1, 1 } }, SumBorder{ {}, source, { margin[0] / 2, margin[1] / 2 } });
  const Complex mean =
    ToComplex(WideComplex{ border[SumBorder::Real] / places, border[SumBorder::Imaginary] / places });

  m_Whole.source = m_Faded.Field(m_Engine.Data(), source.width, source.height);
  m_Engine.Run(LatticeOf(source), FadeBorders{ source, mean, margin, m_Whole.source.Row<Complex>(0) });
  m_Whole.settings.padWithMean = m_Whole.settings.padding > 0;

  // Fading an uneven border makes an edge, which diffracts over about the root of the size.
  const double unevenness = 1 - Intensity(mean) * static_cast<double>(places) / border[SumBorder::Power];

  auto & [corner, size] = m_Whole.region;
  for (int axis = 0; axis < 2 && unevenness > UnevenBorder && mayShrink; ++axis)
  {
    corner[axis] = std::min(margin[axis] + static_cast<int>(std::sqrt(size[axis])), std::max(size[axis] / 4 - 1, 0));
    size[axis] -= 2 * corner[axis];
  }
}

Plane
FocusMeter::WithoutZeroOrder(const Plane & frame)
{
  const Lattice lattice = LatticeOf(frame);
  auto *        blurred = m_Filtered.Take<float>(m_Engine.Data(), 2 * static_cast<std::size_t>(lattice.Count()));
  float *       spare = blurred + lattice.Count();
  m_Engine.Run(lattice, RemoveBlurred{ frame, nullptr, blurred });
  m_Engine.Blur(lattice, ZeroOrderBlur, blurred, spare);
  m_Engine.Run(lattice, RemoveBlurred{ frame, blurred, spare });
  return Plane::Dense(spare, PixelType::Float32, frame.width, frame.height);
}

void
FocusMeter::Start(DataManager &               data,
                  const PropagationSettings & settings,
                  Object                      object,
                  const PixelBox &            region,
                  bool                        isChosen)
{
  m_Engine.Bind(data);
  m_Object = object;
  m_Level = {};
  m_Whole = { 1, settings, data.input.On(data.device), region, false };
  for (HologramAxis & axis : m_Whole.settings.axes)
  {
    axis = { axis.size, axis.pitch, 0, axis.size };
  }
  m_Amplitude = m_Engine.RootMeanSquare(m_Whole.source);
  if (!std::isfinite(m_Amplitude))
  {
    throw Error("the hologram holds pixels that are not finite");
  }
  if (!IsComplex(m_Whole.source.type) && (settings.method == Method::Direct || object == Object::Speckle))
  {
    m_Whole.source = WithoutZeroOrder(m_Whole.source);
    m_Whole.settings.removeMean = false;
  }
  if (settings.method != Method::Direct)
  {
    HideSeam(!isChosen && object != Object::Speckle && (object == Object::Phase || IsComplex(data.input.Shape().type)));
  }
}

void
FocusMeter::Reduce(int reduction)
{
  m_Level = m_Whole;
  m_Level.reduction = reduction;
  if (reduction == 1)
  {
    return;
  }
  // The direct method gets coarser through a smaller aperture, and the others through larger pixels.
  const bool isDirect = m_Whole.settings.method == Method::Direct;
  auto &     axes = m_Level.settings.axes;
  for (HologramAxis & axis : axes)
  {
    const int size = FastLengthBelow(axis.size / reduction);
    axis = { size, isDirect ? axis.pitch : axis.pitch * reduction, 0, size };
  }
  const Plane &    whole = m_Whole.source;
  const int        covered = isDirect ? 1 : reduction;
  const std::array margin{ whole.width / 2 - axes[0].size * covered / 2,
                           whole.height / 2 - axes[1].size * covered / 2 };
  m_Level.source = whole.Crop(margin[0], margin[1], axes[0].size * covered, axes[1].size * covered);
  if (!isDirect)
  {
    const Plane binned = m_Binned.Field(m_Engine.Data(), axes[0].size, axes[1].size);
    m_Engine.Run(LatticeOf(binned), BinField{ m_Level.source, reduction, binned.Row<Complex>(0) });
    m_Level.source = binned;
  }
  for (int axis = 0; axis < 2; ++axis)
  {
    const int    outputs = m_Level.settings.OutputSize(axis);
    const double scale = isDirect ? static_cast<double>(outputs) / m_Whole.settings.OutputSize(axis) : 1.0 / reduction;
    const int    corner = m_Whole.region.corner[axis] - (isDirect ? 0 : margin[axis]);
    int &        size = m_Level.region.size[axis];
    size = std::min(static_cast<int>(size * scale), outputs);
    m_Level.region.corner[axis] = std::clamp(static_cast<int>(corner * scale), 0, outputs - size);
  }
}

int
FocusMeter::Measure(const Plane & field, float scale, Totals * totals)
{
  const auto & [corner, size] = m_Level.region;
  const Plane part = field.Crop(corner[0], corner[1], size[0], size[1]);
  if (m_Object != Object::Speckle)
  {
    const Lattice inner{ { size[0] - 2, size[1] - 2, 1 } };
    m_Engine.Reduce(inner, SumSharpness<Complex>{ {}, part, scale }, totals);
    return inner.Count();
  }
  const int     grain = GrainOf(m_Level.settings);
  const int     side = BinAmplitude::Side * grain;
  const Lattice bins{ { size[0] / side, size[1] / side, 1 } };
  const Lattice inner{ { bins.size[0] - 2, bins.size[1] - 2, 1 } };
  auto *        smoothed = m_Smoothed.Take<float>(m_Engine.Data(), 2 * static_cast<std::size_t>(bins.Count()));
  m_Engine.Run(bins, BinAmplitude{ part, grain, smoothed });
  m_Engine.Blur(bins, 1, smoothed, smoothed + bins.Count());
  m_Engine.Reduce(
    inner,
    SumSharpness<float>{ {}, Plane::Dense(smoothed, PixelType::Float32, bins.size[0], bins.size[1]), scale },
    totals);
  return inner.Count();
}

std::vector<double>
FocusMeter::Score(const std::vector<double> & distances, int reduction, const std::function<void(double)> & progress)
{
  using Source = FieldEngine::Source;
  using Sums = SumSharpness<Complex>;
  if (reduction != m_Level.reduction)
  {
    Reduce(reduction);
  }
  const DataManager &   data = m_Engine.Data();
  PropagationSettings & settings = m_Level.settings;
  const Plane           field = m_Field.Field(data, settings.OutputSize(0), settings.OutputSize(1));
  auto *                onDevice = m_Totals.Take<Totals>(data, std::max<std::size_t>(distances.size(), 512));
  int                   pixels = 0;
  for (std::size_t i = 0; i < distances.size(); ++i)
  {
    settings.light.distance = distances[i];
    m_Engine.Propagate(
      settings, m_Level.source, field, m_Level.isPropagated ? Source::SameAsLast : Source::FirstOfMany, false);
    m_Level.isPropagated = true;
    // The direct method spreads the light over a larger plane. Undoing that keeps fourth powers within float's range.
    const double spread = settings.OutputPitch(0) * settings.Magnification() / settings.axes[0].pitch;
    pixels = Measure(field, static_cast<float>(m_Amplitude > 0 ? spread / m_Amplitude : 0), onDevice + i);
    progress(static_cast<double>(i + 1) / static_cast<double>(distances.size()));
  }
  std::vector<Totals> totals(distances.size());
  data.Fetch(onDevice, totals.data(), static_cast<int>(totals.size()));

  std::vector<double> scores(totals.size());
  std::transform(totals.begin(), totals.end(), scores.begin(), [&](const Totals & sums) {
    const double mean = m_Object == Object::Speckle && sums[Sums::Amplitude] > 0 ? sums[Sums::Amplitude] / pixels : 1;
    return m_Object == Object::Phase ? -sums[Sums::Slope] / pixels
                                     : std::sqrt(sums[Sums::SlopeSquared] / pixels) / (mean * mean);
  });
  return scores;
}
} // namespace itk::optics
