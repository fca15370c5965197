// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsMeasurementWorkflowBase_h
#define itkOpticsMeasurementWorkflowBase_h

#include "itkOpticsSeriesFilter.h"
#include "itkOpticsTable.h"

namespace itk
{
/** \class MeasurementWorkflowBase
 * \brief Base of the workflows that answer with numbers, and of the simulations that know those numbers.
 *
 * Beside its images, such a workflow has a table and a picture of what was found. Both tell of the frames that have
 * been computed, in whichever way.
 *
 * \ingroup Optics
 */
class MeasurementWorkflowBase : public OpticsSeriesFilter
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(MeasurementWorkflowBase);

  using Self = MeasurementWorkflowBase;
  using Superclass = OpticsSeriesFilter;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(MeasurementWorkflowBase);

  /** Computes all frames for the table. Unlike Update(), it keeps none of their images. */
  void
  Measure();

  /** A picture of what was found, with red, green and blue as its slices. Of a series it shows the last frame. */
  PictureImageType::Pointer
  GetOverview() const;

#ifndef ITK_WRAPPING_PARSER
  /** It has its columns even before a run. */
  OpticsTable
  GetTable() const;
#endif

protected:
  using OpticsSeriesFilter::OpticsSeriesFilter;
  ~MeasurementWorkflowBase() override = default;
};
} // namespace itk

#endif
