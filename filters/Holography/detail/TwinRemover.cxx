// SPDX-License-Identifier: Apache-2.0
#include "Holography/detail/TwinRemover.h"

#include "Core/detail/Arena.h"
#include "Core/detail/Error.h"

namespace itk::optics
{
namespace
{
/** The shrinkage settles the low frequencies, of which a hologram says little. It fades, so that it leaves no bias. */
constexpr double FirstShrinkage = 0.04;
constexpr double LastMomentum = 0.9;

/** From the sensor to the object and back, on the whole padded window. */
std::array<PropagationSettings, 2>
RoundTrip(const PropagationSettings & settings)
{
  PropagationSettings back = settings.AsPlaneWave();
  for (int axis = 0; axis < 2; ++axis)
  {
    back.axes[axis] = { settings.Length(axis), back.axes[axis].pitch, 0, settings.Length(axis) };
  }
  back.padding = 0;
  back.padWithMean = back.removeMean = back.constantPhase = false;
  PropagationSettings forth = back;
  forth.light.distance = -back.light.distance;
  return { back, forth };
}

ConstrainObject::Rule
RuleFor(HolographyEnums::Constraint constraint)
{
  switch (constraint)
  {
    case HolographyEnums::Constraint::Absorbing:
      return ConstrainObject::Rule::Absorbing;
    case HolographyEnums::Constraint::NonNegativePhase:
      return ConstrainObject::Rule::NonNegativePhase;
    default:
      return ConstrainObject::Rule::None;
  }
}
} // namespace

void
TwinRemover::Run(DataManager & data, const PropagationSettings & settings, InputPort * support)
{
  m_Engine.Bind(data);
  m_ForwardEngine.Bind(data);
  const auto [back, forth] = RoundTrip(settings);
  Plane         window = Plane::Dense(nullptr, PixelType::Complex64, settings.Length(0), settings.Length(1));
  const Lattice lattice = LatticeOf(window);
  Complex *     field{};
  Complex *     previous{};
  float *       measured{};
  Totals *      levels{};
  Arena::LayOut(m_Work, data.device, [&](Arena & arena) {
    field = arena.Take<Complex>(lattice.Count());
    previous = arena.Take<Complex>(lattice.Count());
    measured = arena.Take<float>(lattice.Count());
    levels = arena.Take<Totals>(2);
  });
  window.data = field;

  const Plane              frame = Schedule(settings, true).Aperture(data.input.On(data.device));
  const std::array<int, 2> margin{ settings.Margin(0), settings.Margin(1) };
  const Complex *          mean = m_Engine.Mean(frame);
  Complex                  meanOnHost{};
  data.Fetch(mean, &meanOnHost);
  if (std::isnan(meanOnHost.re) || meanOnHost.re <= 0)
  {
    throw Error("twin-image removal needs a frame of intensities, but the mean of this one is not positive");
  }
  const std::array<int, 2> corner{ margin[0] + settings.axes[0].apertureStart,
                                   margin[1] + settings.axes[1].apertureStart };
  m_Engine.Run(lattice, StartFromFrame{ frame, corner, mean, measured, field, previous });

  // The first guess at the illumination favours bright pixels, since objects take light away.
  const Totals moments = m_Engine.Total(lattice, SumMoments{ {}, window, 1 });
  data.Send(std::vector<Totals>{ { 1, std::sqrt(moments[SumMoments::Fourth] / moments[SumMoments::Second]) } }, levels);

  const Plane mask = support ? support->On(data.device) : data.input.Shape();
  for (unsigned int i = 0; i < iterations; ++i)
  {
    const double   left = 1 - static_cast<double>(i) / iterations;
    const auto     shrinkage = static_cast<float>(FirstShrinkage * left * left);
    const auto     momentum = static_cast<float>(i + 1 < iterations ? LastMomentum * i / (i + 3.0) : 0);
    const Totals * level = levels + i % 2;
    m_Engine.Propagate(back, window, window, FieldEngine::Source::Single);
    m_Engine.Reduce(
      lattice, ConstrainObject{ {}, field, level, RuleFor(constraint), shrinkage, mask, margin }, levels + (i + 1) % 2);
    m_ForwardEngine.Propagate(forth, window, window, FieldEngine::Source::Single);
    m_Engine.Run(lattice, ImposeFrame{ measured, level, momentum, field, previous });
    data.progress((i + 1.0) / iterations);
  }
  m_Engine.Propagate(back, window, window, FieldEngine::Source::Single);
  const Plane output = data.output.On(data.device);
  m_Engine.Run(LatticeOf(output),
               TakeTransmittance{ window.Crop(margin[0], margin[1], output.width, output.height),
                                  levels + iterations % 2,
                                  output.Row<Complex>(0) });
}
} // namespace itk::optics
