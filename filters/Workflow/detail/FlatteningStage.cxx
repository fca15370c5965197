// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/FlatteningStage.h"

#include "itkMinimumLpNormPhaseUnwrappingImageFilter.h"
#include "itkPhaseResidueMapImageFilter.h"
#include "itkWavefrontFlatteningImageFilter.h"

namespace itk::optics
{
using Flattener = WavefrontFlatteningImageFilter<ComplexImage>;

constexpr const char * NotFlattened = "no smooth background was found in the phase, so it is not flattened; "
                                      "`BackgroundOrder` 2 works on the unwrapped phase, and needs less";

const DeviceField &
FlatteningStage::Flatten(const DeviceField & field, unsigned int order, bool warns)
{
  auto & filter = m_Engine.Stage<Flattener>();
  filter.SetInput(&field);
  filter.SetOrder(order);
  const DeviceField * flat = m_Engine.Run(filter);
  if (warns && !filter.GetBackgroundFound())
  {
    m_Engine.findings.Warn(NotFlattened);
  }
  return *flat;
}

bool
FlatteningStage::IsSpeckle(const DeviceField & field)
{
  auto & residues = m_Engine.Stage<PhaseResidueMapImageFilter<ComplexImage>>("flattening");
  residues.SetInput(&field);
  m_Engine.Run(residues);
  return 200 * residues.GetNumberOfResidues() > field.GetBufferedRegion().GetNumberOfPixels();
}

const DeviceField &
FlatteningStage::FlattenUnderCells(const DeviceField & field, const Levelling & levelling, std::size_t frame)
{
  const DeviceField & flat = Flatten(field, 2, false);
  const Flattener &   filter = m_Engine.Stage<Flattener>();
  if (filter.GetBackgroundFound() && filter.GetBackgroundShare() > 0.7)
  {
    return flat;
  }
  if (!filter.GetBackgroundFound() && IsSpeckle(flat))
  {
    m_Engine.findings.Warn(NotFlattened);
    return flat;
  }
  auto & unwrapping = m_Engine.Stage<MinimumLpNormPhaseUnwrappingImageFilter<ComplexImage>>("flattening");
  unwrapping.SetInput(&flat);
  unwrapping.FollowReliabilityOn();
  unwrapping.SetOversampling(levelling.oversampling);
  m_Levelling.Prepare(levelling);
  m_Levelling.Restart();
  try
  {
    const Plane phase = PixelsOf(*m_Levelling.Level(*m_Engine.Run(unwrapping), &flat, nullptr, frame)).plane;
    m_Kernels.For(m_Engine.data.device, m_Engine.data.host)
      .Run(Lattice{ { phase.width, phase.height, 1 } },
           ReplacePhase{ PixelsOf(flat).plane.Row<Complex>(0),
                         phase.Row<float>(0),
                         m_Levelling.Negates() ? -1.f : 1.f,
                         Overwrite(*m_Levelled, flat, m_Engine.data.device).Row<Complex>(0) });
    return *m_Levelled;
  }
  catch (const BadFrame &)
  {
    m_Engine.findings.Warn(
      "too little flat background shows, so the phase's zero and its curvature may be wrong; give a "
      "`Background` without the sample, or `Flattening` none");
    return flat;
  }
}
} // namespace itk::optics
