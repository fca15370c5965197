// SPDX-License-Identifier: Apache-2.0
#ifndef itkDestretchWorkflow_h
#define itkDestretchWorkflow_h

#include "itkOpticsFilmMacro.h"
#include "itkOpticsSeriesFilter.h"
#include "itkWorkflowEnums.h"

namespace itk
{
/** \class DestretchWorkflow
 * \brief Aligns, derotates and destretches the frames of a film against their neighbours: `itk-optics destretch`.
 *
 * The slices of the input are a time series. All come to lie on the first. Of the local stretch only the jitter goes,
 * so that the object's own flows stay. The filter streams, and holds TrendLength frames. The findings have each frame's
 * shift_x, shift_y and stretch_rms in pixels, and its rotation_deg from x towards y.
 *
 * \sa SpeckleWorkflow, which does the same to the bursts of a long recording.
 * \ingroup Optics
 */
class DestretchWorkflow : public OpticsSeriesFilter
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(DestretchWorkflow);

  using Self = DestretchWorkflow;
  using Superclass = OpticsSeriesFilter;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(DestretchWorkflow);

  itkOpticsFilmMacro();

protected:
  DestretchWorkflow();
  ~DestretchWorkflow() override = default;
};
} // namespace itk

#endif
