// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLevellingStage_h
#define itkOpticsLevellingStage_h

#include "Phase/detail/Background.h"
#include "Workflow/detail/FrameLoader.h"
#include "Workflow/detail/QuantityStage.h"

namespace itk::optics
{
/** Which way up the objects have shown a phase to be. */
struct Sign
{
  bool   negates{};
  double evidence{};  ///< the greatest sum over the objects of a frame, in radians
  bool   isSettled{}; ///< they were more than dust

  /** As NoteSign has left it. */
  static Sign
  In(const OpticsFindings & findings);
};

/** How a workflow levels its unwrapped phase. */
struct Levelling
{
  enum class WithoutBackground : std::uint8_t
  {
    Accept,
    Warn,
    Refuse
  };

  BackgroundModel   model;
  WithoutBackground otherwise{};
  bool              choosesSign{};  ///< the recording cannot tell the phase from its negative
  double fresnelLength{};           ///< the root of wavelength times distance, if twin-image removal has made the field
  const DeviceField * beam{};       ///< optional; the reference's field, which shows where there is light
  double              binning{ 1 }; ///< the camera's pixels to one of the phase, along a side

  unsigned int oversampling{ 1 }; ///< the pixels of the phase to an independent one, likewise
  Sign         earlier{};         ///< that of the run's earlier inputs
};

/** Puts the background of each frame at zero, and the objects above it. The frames must come in their order. */
class LevellingStage
{
public:
  explicit LevellingStage(SeriesEngine & engine)
    : m_Engine(engine)
  {}

  void
  Prepare(const Levelling & levelling)
  {
    m_Levelling = levelling;
  }

  /** Forgets the earlier frames. */
  void
  Restart();

  /** `field` shows where there is light, and `mask` where the background is; each may be null. Throws BadFrame. */
  const DeviceReal *
  Level(const DeviceReal & phase, const DeviceField * field, const MaskImage * mask, std::size_t frame);

  bool
  Negates() const
  {
    return (m_Levelling.earlier.isSettled ? m_Levelling.earlier : m_Sign).negates;
  }

  /** Notes the sign, if it was open. */
  void
  NoteSign(OpticsFindings & findings) const;

private:
  /** From 1, if all outlines in m_Levelled bend round what is higher, to -1. */
  double
  Roundness(const Light & light, const Lattice & lattice);

  int
  Reach(const Lattice & lattice) const
  {
    return std::max(static_cast<int>(std::lround(TakeSamples::Reach(lattice) / m_Levelling.binning)), 1);
  }

  /** Leaves the phase without the background in m_Levelled. */
  Background
  Search(const DeviceReal & phase, const Light & light, const Lattice & lattice);

  /** By the public filter, for a model of one order or a mask. */
  const DeviceReal *
  Fitted(const DeviceReal & phase, const MaskImage * mask, Background & background);

  /** With what the earlier frames have shown of the sign. */
  BackgroundModel
  Model() const;

  /** Or warns, or accepts it, as the levelling says. */
  void
  RequireSure(const Background & background);

  template <typename TStep>
  Totals
  Sum(const TStep & step);

  void
  CheckInLine(const DeviceReal & levelled, const Light & light, const Lattice & lattice, double residual);

  void
  ChooseSign(const Plane & levelled, const Light & light, const Lattice & lattice, double residual, std::size_t frame);

  PhaseKernels &
  Kernels()
  {
    return m_Kernels.For(m_Engine.data.device, m_Engine.data.host);
  }

  SeriesEngine &            m_Engine;
  Levelling                 m_Levelling;
  std::optional<Background> m_Earlier;
  Sign                      m_Sign;
  BackgroundSampler         m_Sampler;
  Layers                    m_Layers;
  KernelCache<PhaseKernels> m_Kernels;
  Buffer                    m_Totals;
  DeviceReal::Pointer       m_Levelled{ DeviceReal::New() };
  DeviceReal::Pointer       m_Negated{ DeviceReal::New() };
};
} // namespace itk::optics

#endif
