// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPathWorkflowBase_h
#define itkOpticsPathWorkflowBase_h

#include "itkMeasurementWorkflowBase.h"

namespace itk
{
/** \class PathWorkflowBase
 * \brief Base of the measurements on images of optical path. The input must state its pitch and its unit, or be given
 * them. Its background need not be level, and NaN is a pixel without data.
 * \ingroup Optics
 */
class PathWorkflowBase : public MeasurementWorkflowBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(PathWorkflowBase);

  using Self = PathWorkflowBase;
  using Superclass = MeasurementWorkflowBase;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(PathWorkflowBase);

  /** Of the input's values: "nm", "um", "mm", "m", or "rad" for unwrapped phase. By default, the one that it states. */
  itkOpticsSettingMacro(Unit, std::string, {});

  /** In vacuum. Required for radians. */
  itkOpticsOptionalMacro(Wavelength, double);

  /** For an input in which objects lie below their background. */
  itkOpticsSwitchMacro(Negate, false);

protected:
  using MeasurementWorkflowBase::MeasurementWorkflowBase;
  ~PathWorkflowBase() override = default;
};
} // namespace itk

#endif
