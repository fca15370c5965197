// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsUnwrappingStages_h
#define itkOpticsUnwrappingStages_h

#include "Workflow/detail/LevellingStage.h"
#include "Workflow/detail/QuantityStage.h"
#include "itkPhaseWorkflowBase.h"

namespace itk::optics
{
inline bool
IsUnwrapped(Quantity quantity)
{
  return quantity == Quantity::UnwrappedPhase || quantity == Quantity::OpticalPath || quantity == Quantity::Thickness;
}

/** Notes the masked pixels of all frames, and warns if they are all there is. */
void
ConcludeMasked(const SeriesEngine & engine, OpticsFindings & all);

/** What is done to each frame of wrapped phase: unwrap it, level it, turn it into a length. */
class UnwrappingStages
{
public:
  UnwrappingStages(SeriesEngine & engine, const PhaseWorkflowBase & settings)
    : m_Engine(engine)
    , m_Settings(settings)
    , m_Filling(engine)
  {}

  /** Throws a UsageError if the quantity lacks a setting. */
  void
  CheckSettings() const;

  /** Declares the outputs, on `grid`, for frames of so many slices. Without `levelling`, only a BackgroundOrder levels.
   */
  void
  Prepare(const SeriesHeader & grid, std::size_t slices, const std::optional<Levelling> & levelling = {});

  /** Null if there is none. */
  const MaskImage *
  Mask(std::size_t frame)
  {
    return m_Mask.Get(frame);
  }

  /** Call it before each frame, also one that is passed over. */
  void
  Begin(std::size_t frame);

  /** Emits the outputs. For real input, `range` has the values of -pi and pi. */
  template <typename TPixel>
  void
  Compute(const OpticsDeviceImage<TPixel, 3> & wrapped, std::size_t frame, const std::array<double, 2> & range = {});

  void
  Conclude(OpticsFindings & all) const;

private:
  template <typename TFilter, typename TWrapped>
  const DeviceReal *
  Unwrap(const TWrapped & wrapped, std::size_t frame, const std::array<double, 2> & range);

  const DeviceReal *
  ToLength(const DeviceReal & phase);

  SeriesEngine &            m_Engine;
  const PhaseWorkflowBase & m_Settings;
  Companion<MaskImage>      m_Mask;
  Companion<RealImage>      m_Weights;
  Companion<MaskImage>      m_BackgroundMask;
  bool                      m_Levels{};
  LevellingStage            m_Levelling{ m_Engine };
  bool                      m_Ties{};       ///< the frames to each other
  bool                      m_IsHologram{}; ///< it is flattened, and has a phase everywhere
  int                       m_Unwrapped{};  ///< frames of this recording so far
  unsigned int              m_Oversampling{ 1 };
  QuantityStage             m_Filling;
};
} // namespace itk::optics

#endif
