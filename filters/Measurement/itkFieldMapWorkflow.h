// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFieldMapWorkflow_h
#define itkOpticsFieldMapWorkflow_h

#include "itkMeasurementWorkflowBase.h"

namespace itk
{
/** \class FieldMapWorkflow
 * \brief Takes the phase of gradient echoes to a map of B0 in hertz: `itk-optics fieldmap`.
 *
 * The input has a volume for each echo, or is the one volume of a phase difference. The result is one volume on its
 * grid. A phase that rises with time is a positive field. The mean field of each separate piece of tissue is taken to
 * lie within half a cycle between the first two echoes. It has no table.
 *
 * \ingroup Optics
 */
class FieldMapWorkflow : public MeasurementWorkflowBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(FieldMapWorkflow);

  using Self = FieldMapWorkflow;
  using Superclass = MeasurementWorkflowBase;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(FieldMapWorkflow);

  /** Of each echo, or of the first alone. Required. */
  itkOpticsSeriesInputMacro(Magnitude);

  /** In seconds: one for each volume, or the two of a phase difference. By default, those that the files state. */
  itkOpticsSettingMacro(EchoTimes, ValuesType, {});

  /** The values of -pi and pi. For whole numbers the second may be one less, as in -4096 and 4095. By default it is the
   * scanner's scale that the values fill, or else radians. */
  itkOpticsOptionalMacro(InputRange, PairType);
  void
  SetInputRange(double minimum, double maximum)
  {
    this->SetInputRange(MakeVector(minimum, maximum));
  }

  /** Zero where a voxel is to be left out. By default, that is where the magnitude is noise. */
  itkOpticsSeriesInputMacro(Mask);

  /** What those voxels get. The default is NaN. */
  itkOpticsSettingMacro(FillValue, float, NAN);

  /** 1 where the result has a field, and else 0. */
  OutputImageType *
  GetMaskOutput()
  {
    return this->GetFurtherOutput("Tissue");
  }

protected:
  FieldMapWorkflow();
  ~FieldMapWorkflow() override = default;
};
} // namespace itk

#endif
