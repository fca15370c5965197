// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/LevellingStage.h"

#include "itkPolynomialBackgroundRemovalImageFilter.h"

namespace itk::optics
{
Sign
Sign::In(const OpticsFindings & findings)
{
  return { findings.GetNumber("phase_negated") == 1,
           std::fmax(findings.GetNumber("sign_evidence"), 0),
           findings.GetNumber("sign_settled") == 1 };
}

void
LevellingStage::Restart()
{
  m_Earlier.reset();
  m_Sign = m_Levelling.earlier.isSettled ? Sign{} : m_Levelling.earlier;
}

const DeviceReal *
LevellingStage::Fitted(const DeviceReal & phase, const MaskImage * mask, Background & background)
{
  auto & filter = m_Engine.Stage<PolynomialBackgroundRemovalImageFilter<RealImage>>();
  filter.SetInput(&phase);
  filter.SetOrder(m_Levelling.model.leastOrder);
  filter.SetMaskImage(mask);
  const DeviceReal * levelled = m_Engine.Run(filter);
  background.share = filter.GetBackgroundShare();
  background.residual = filter.GetResidual();
  background.order = m_Levelling.model.leastOrder;
  background.isSure = filter.GetBackgroundFound();
  return levelled;
}

template <typename TStep>
Totals
LevellingStage::Sum(const TStep & step)
{
  m_Totals.Resize(m_Engine.data.device, sizeof(Totals));
  auto * onDevice = static_cast<Totals *>(m_Totals.Write());
  Kernels().Reduce(step.lattice, step, onDevice);
  Totals totals{};
  m_Engine.data.Fetch(onDevice, &totals);
  return totals;
}

void
LevellingStage::CheckInLine(const DeviceReal & levelled, const Light & light, const Lattice & lattice, double residual)
{
  const double widest = 1.7 * m_Levelling.fresnelLength;
  const Totals counts = Sum(CheckInLineObjects{ {},
                                                lattice,
                                                PixelsOf(levelled).plane.Row<float>(0),
                                                light,
                                                2.5f * m_Sampler.Faint(),
                                                static_cast<float>(std::max(3 * residual, 0.03)),
                                                static_cast<int>(std::ceil(widest / levelled.GetSpacing()[0])) });
  if (counts[CheckInLineObjects::Strong] > 0.0003 * counts[CheckInLineObjects::Objects])
  {
    throw BadFrame(
      "the object is opaque or its phase goes beyond pi, where `TwinRemoval` gives wrong values; record it off axis");
  }
  if (counts[CheckInLineObjects::Wide] > 0)
  {
    throw BadFrame(Text("an object is more than ",
                        std::lround(2 * widest / OpticsUnits::um),
                        " um across, so that it overlaps its twin; record it further from the sensor, or off axis"));
  }
}

void
LevellingStage::ChooseSign(const Plane &   levelled,
                           const Light &   light,
                           const Lattice & lattice,
                           double          residual,
                           std::size_t     frame)
{
  const auto   least = static_cast<float>(std::max(5 * residual, 0.1));
  const Totals sums = Sum(WeighObjects{ {}, lattice, levelled.Row<float>(0), light, m_Sampler.Faint(), least });
  const auto [less, more] = std::minmax(sums[WeighObjects::Above], sums[WeighObjects::Below]);
  const bool negates = sums[WeighObjects::Below] > sums[WeighObjects::Above];
  if (constexpr double leastObject = 10;
      more < std::max({ 2 * less, leastObject, (negates == m_Sign.negates ? 1 : 4) * m_Sign.evidence }))
  {
    return;
  }
  if (negates != m_Sign.negates && m_Sign.evidence > 0 && !m_Levelling.earlier.isSettled)
  {
    m_Engine.findings.Warn(
      Text("the sign changes at ",
           frame > 0 ? Text("frame ", frame) : "this input",
           ", since earlier ones show only specks of the other sign; to keep one, give `Sideband` or `PhaseSteps`"));
  }
  m_Sign.negates = negates;
  m_Sign.evidence = more;
  m_Sign.isSettled = more > 0.01 * lattice.Count();
}

BackgroundModel
LevellingStage::Model() const
{
  BackgroundModel model = m_Levelling.model;
  const bool      negates = m_Sign.isSettled ? m_Sign.negates : Negates();
  const int       side = negates ? -1 : 1;
  model.side = m_Levelling.choosesSign && !m_Sign.isSettled && !m_Levelling.earlier.isSettled ? 0 : side;
  model.isSideKnown = m_Sign.isSettled;
  return model;
}

double
LevellingStage::Roundness(const Light & light, const Lattice & lattice)
{
  const Totals sums = Sum(
    WeighOutlines{ {}, lattice, PixelsOf(*m_Levelled).plane.Row<float>(0), light, m_Sampler.Faint(), Reach(lattice) });
  const double high = sums[WeighOutlines::RoundHigh];
  const double low = sums[WeighOutlines::RoundLow];
  return (high - low) / (high + low + 1e-30);
}

Background
LevellingStage::Search(const DeviceReal & phase, const Light & light, const Lattice & lattice)
{
  const auto subtract = [&](const Background & background) {
    Kernels().Run(lattice,
                  background.AsStep(lattice,
                                    PixelsOf(phase).plane.Row<float>(0),
                                    Overwrite(*m_Levelled, phase, m_Engine.data.device).Row<float>(0)));
  };
  BackgroundModel model = Model();
  const Layers &  layers =
    m_Layers.Of(lattice,
                m_Sampler.Run(m_Engine.data, Kernels(), lattice, PixelsOf(phase).plane, light, Reach(lattice)),
                model.mostOrder,
                Reach(lattice));
  const bool isUnderWay = m_Earlier && (m_Sign.isSettled || !m_Levelling.choosesSign) && m_Levelling.fresnelLength == 0;

  Background found = FindBackground(layers, model, m_Earlier ? &*m_Earlier : nullptr);
  subtract(found);
  if (found.side == model.side || (isUnderWay && found.side == m_Earlier->side) || found.above < 0.02 ||
      found.isEmpty || !found.isSure)
  {
    return found;
  }

  // In a crowded dish the layer may be the tops of the cells, and what stands out of it the gaps. Crossing
  // fibres have hollow outlines too, but no second flat level. A grid has both, and cannot be told from such a dish.
  const bool   isFaint = found.above > 0.05 && found.cover < found.above / 2; // noise takes from the roundness
  const double roundness = found.side * Roundness(light, lattice);
  if (roundness < (isFaint ? -0.02 : -0.05))
  {
    model.side = -static_cast<int>(found.side);
    model.isSideKnown = true;
    model.mostOrder = std::max(found.order, model.leastOrder); // the tops follow the background
    Background other = FindBackground(layers, model);
    const bool hasTwoLevels = other.isSure && other.share + found.share < 1.2;
    if (hasTwoLevels && Model().side != 0)
    {
      subtract(other);
      return other;
    }
    found.isAmbiguous = hasTwoLevels;
    found.isSure = !hasTwoLevels && found.share >= 0.5 && !isFaint;
  }
  return found;
}

void
LevellingStage::RequireSure(const Background & background)
{
  if (background.isAmbiguous)
  {
    throw BadFrame("the phase has two flat levels, and either may be the background; give `Sideband` or `PhaseSteps`, "
                   "and the lower one is taken");
  }
  if (!background.isSure && m_Levelling.otherwise == Levelling::WithoutBackground::Refuse)
  {
    throw BadFrame(Text("too little flat background shows to tell the objects' phase from the instrument's, as in a "
                        "crowded field or under stray fringes; ",
                        m_Levelling.model.isDrift ? "" : "give a `Background` without the sample, ",
                        "take a wider field, or level it yourself with `BackgroundOrder` and `BackgroundMask`"));
  }
  if (!background.isSure && m_Levelling.otherwise == Levelling::WithoutBackground::Warn)
  {
    m_Engine.findings.Warn("the phase has no flat background, so its zero and its tilt are those of the objects");
  }
}

void
LevellingStage::NoteSign(OpticsFindings & findings) const
{
  if (m_Levelling.choosesSign)
  {
    findings.Set("phase_negated", Negates());
    findings.Set("sign_evidence", m_Sign.evidence);
    findings.Set("sign_settled", m_Sign.isSettled || m_Levelling.earlier.isSettled);
  }
  if (m_Sign.isSettled && m_Sign.negates != Negates())
  {
    findings.Warn("the objects have a negative path, by the sign that an earlier input has set; if they are no bubbles "
                  "and the instrument has changed, give these inputs a batch of their own");
  }
}

const DeviceReal *
LevellingStage::Level(const DeviceReal & phase, const DeviceField * field, const MaskImage * mask, std::size_t frame)
{
  const auto    size = phase.GetBufferedRegion().GetSize();
  const Lattice lattice =
    Lattice{ { static_cast<int>(size[0]), static_cast<int>(size[1]), static_cast<int>(size[2]) } }.Squeezed();
  const auto planeOf = [&](const DeviceField * image) {
    const StoredPixels pixels =
      image && image->GetBufferedRegion().GetSize() == size ? PixelsOf(*image) : StoredPixels{};
    return pixels.device == m_Engine.data.device ? pixels.plane : Plane{};
  };
  const Light light{ planeOf(field), planeOf(m_Levelling.beam) };
  const bool  searches = !mask && m_Levelling.model.mostOrder > m_Levelling.model.leastOrder;
  if (!searches && ((m_Levelling.choosesSign && !m_Sign.isSettled) || m_Levelling.fresnelLength > 0))
  {
    m_Sampler.Run(m_Engine.data,
                  Kernels(),
                  lattice,
                  PixelsOf(phase).plane,
                  light,
                  Reach(lattice)); // for what is too faint to count
  }

  Background         background;
  const DeviceReal * levelled = searches ? m_Levelled.GetPointer() : Fitted(phase, mask, background);
  if (searches)
  {
    m_Engine.Timed("compute",
                   [&] { m_Engine.Timed("stages/Levelling", [&] { background = Search(phase, light, lattice); }); });
  }
  RequireSure(background);
  m_Earlier = background.isSure ? background : m_Earlier;
  m_Engine.Record("background_share", frame, background.share);
  m_Engine.Record("background_residual_rad", frame, background.residual);
  m_Engine.Record("background_order", frame, background.order);

  if (m_Levelling.fresnelLength > 0)
  {
    CheckInLine(*levelled, light, lattice, background.residual);
  }
  if (m_Levelling.choosesSign && !m_Sign.isSettled)
  {
    ChooseSign(PixelsOf(*levelled).plane, light, lattice, background.residual, frame);
  }
  if (!Negates())
  {
    return levelled;
  }
  Kernels().Run(
    lattice, Scaling(PixelsOf(*levelled).plane, -1, Overwrite(*m_Negated, phase, m_Engine.data.device).Row<float>(0)));
  return m_Negated;
}
} // namespace itk::optics
