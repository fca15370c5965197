// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/LevellingStage.h"

#include "itkPolynomialBackgroundRemovalImageFilter.h"

namespace itk::optics
{
void
LevellingStage::Restart()
{
  m_Earlier.reset();
  m_Negates.reset();
}

Plane
LevellingStage::Overwrite(DeviceReal & result, const DeviceReal & like) const
{
  const Plane shape = PixelsOf(like).plane;
  result.CopyInformation(&like);
  result.SetRegions(like.GetBufferedRegion());
  result.Modified();
  return shape.At(result.GetResidentPixels().Overwrite(m_Engine.data.device, shape.DenseBytes()));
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

void
LevellingStage::LookAtObjects(const Plane & levelled, const Plane & light, const Lattice & lattice, double residual)
{
  const auto weigh = [&](double least) {
    m_Totals.Resize(m_Engine.data.device, sizeof(Totals));
    auto * onDevice = static_cast<Totals *>(m_Totals.Write());
    Kernels().Reduce(
      lattice,
      WeighObjects{ {}, lattice, levelled.Row<float>(0), light, m_Sampler.Faint(), static_cast<float>(least) },
      onDevice);
    Totals totals{};
    m_Engine.data.Fetch(onDevice, &totals);
    return std::pair(totals[WeighObjects::Above], totals[WeighObjects::Below]);
  };

  if (m_Levelling.isInLine)
  {
    if (const auto [above, below] = weigh(1.05 * Pi); above + below > 0)
    {
      throw BadFrame("the object's phase goes beyond pi, where `TwinRemoval` gives wrong values; record it off axis");
    }
  }
  if (m_Levelling.choosesSign && !m_Negates)
  {
    constexpr double leastObject = 10; // radians times pixels
    const auto [above, below] = weigh(std::max(5 * residual, 0.1));
    if (std::max(above, below) > std::max(2 * std::min(above, below), leastObject))
    {
      m_Negates = below > above;
    }
  }
}

const DeviceReal *
LevellingStage::Level(const DeviceReal & phase, const DeviceField * field, const MaskImage * mask, std::size_t frame)
{
  const auto    size = phase.GetBufferedRegion().GetSize();
  const Lattice lattice =
    Lattice{ { static_cast<int>(size[0]), static_cast<int>(size[1]), static_cast<int>(size[2]) } }.Squeezed();
  const StoredPixels  ofField = field ? PixelsOf(*field) : StoredPixels{};
  const Plane         light = ofField.device == m_Engine.data.device ? ofField.plane : Plane{};
  const Plane         input = PixelsOf(phase).plane;
  const bool          searches = !mask && m_Levelling.model.mostOrder > m_Levelling.model.leastOrder;
  std::vector<Sample> samples;
  if (searches || m_Levelling.choosesSign || m_Levelling.isInLine)
  {
    samples = m_Sampler.Run(m_Engine.data, Kernels(), lattice, input, light);
  }

  Background         background;
  const DeviceReal * levelled = searches ? m_Levelled.GetPointer() : Fitted(phase, mask, background);
  if (searches)
  {
    m_Engine.Timed("compute", [&] {
      background = FindBackground(lattice, samples, m_Levelling.model, m_Earlier ? &*m_Earlier : nullptr);
      Kernels().Run(
        lattice,
        SubtractPolynomial{ input, background.AsPolynomial(lattice), Overwrite(*m_Levelled, phase).Row<float>(0) });
    });
  }
  if (!background.isSure && m_Levelling.otherwise == Levelling::WithoutBackground::Refuse)
  {
    throw BadFrame(
      Text("too little flat background shows between the objects to tell their phase from the instrument's; ",
           m_Levelling.model.isDrift ? "" : "give a `Background` without the sample, ",
           "take a wider field, or level it yourself with `BackgroundOrder` and `BackgroundMask`"));
  }
  if (!background.isSure && m_Levelling.otherwise == Levelling::WithoutBackground::Warn)
  {
    m_Engine.findings.Warn("the phase has no flat background, so its zero and its tilt are those of the objects");
  }
  m_Earlier = background.isSure ? background : m_Earlier;
  m_Engine.Record("background_share", frame, background.share);
  m_Engine.Record("background_residual_rad", frame, background.residual);
  m_Engine.Record("background_order", frame, background.order);

  LookAtObjects(PixelsOf(*levelled).plane, light, lattice, background.residual);
  if (m_Levelling.choosesSign)
  {
    m_Engine.findings.Set("phase_negated", m_Negates.value_or(false));
  }
  if (!m_Negates.value_or(false))
  {
    return levelled;
  }
  Kernels().Run(lattice, Scale{ PixelsOf(*levelled).plane, -1, Overwrite(*m_Negated, phase).Row<float>(0) });
  return m_Negated;
}
} // namespace itk::optics
