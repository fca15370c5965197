// SPDX-License-Identifier: Apache-2.0
#ifndef itkUnwrapWorkflow_h
#define itkUnwrapWorkflow_h

#include "itkPhaseWorkflowBase.h"

namespace itk
{
/** \class UnwrapWorkflow
 * \brief Takes wrapped phase or complex fields to unwrapped phase, optical path or thickness: `itk-optics unwrap`.
 *
 * A stack is one volume, unless it is known to be a time series: then it goes volume by volume, or image by image. Each
 * follows on from those before it. The result has the input's size and geometry.
 *
 * Real values are radians within 2.2 pi of zero. Anything else, and all integers, need an InputRange.
 *
 * \ingroup Optics
 */
class UnwrapWorkflow : public PhaseWorkflowBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(UnwrapWorkflow);

  using Self = UnwrapWorkflow;
  using Superclass = PhaseWorkflowBase;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(UnwrapWorkflow);

  /** The value that stands for -pi, and the greatest. The period is their difference, and one more if they and all the
   * input's values are whole numbers, unless it is 360. */
  itkOpticsOptionalMacro(InputRange, PairType);
  void
  SetInputRange(double minimum, double maximum)
  {
    this->SetInputRange(MakeVector(minimum, maximum));
  }

  /** Unwraps the slices of a stack one by one. */
  itkOpticsSwitchMacro(SlicesAreFrames, false);

  /** A recording without the sample, which comes off before unwrapping. It is sized as a mask is. */
  itkOpticsSeriesInputMacro(Background);

protected:
  UnwrapWorkflow();
  ~UnwrapWorkflow() override = default;
};
} // namespace itk

#endif
