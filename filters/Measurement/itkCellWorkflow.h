// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCellWorkflow_h
#define itkOpticsCellWorkflow_h

#include "itkHologramWorkflow.h"
#include "itkPathWorkflowBase.h"

namespace itk
{
/** \class CellWorkflow
 * \brief Finds, weighs and tracks the cells in images of optical path: `itk-optics cells`.
 *
 * The slices of the input are a time series. The table has a row for each cell and frame. The result is an image of
 * labels, in which each cell has the number of its track. Dry mass is the integral of the path over the refraction
 * increment (Barer, Nature 169, 366, 1952). It runs on the CPU.
 *
 * \code
 * auto workflow = itk::CellWorkflow::New();
 * workflow->SetInput(path);
 * workflow->Measure();
 * std::ofstream("cells.csv") << workflow->GetTable();
 * \endcode
 *
 * \ingroup Optics
 */
class CellWorkflow : public PathWorkflowBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CellWorkflow);

  using Self = CellWorkflow;
  using Superclass = PathWorkflowBase;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CellWorkflow);

  /** In cubic micrometres a picogram, which is ml/g. The default is 0.18. */
  itkOpticsSettingMacro(RefractionIncrement, double, 0.18);

  /** In seconds. Zero, the default, takes the input's. */
  itkOpticsSettingMacro(FrameInterval, double, 0);

  /** In picograms: what has less is debris. Zero, the default, is 4 % of a usual cell, and 5 pg at most. */
  itkOpticsSettingMacro(MinimumMass, double, 0);

  /** Takes the input's zero for the dish, in place of a background that is found. */
  itkOpticsSwitchMacro(KeepZero, false);

  /** The cells, in place of those that are found: one image, or one for each frame. Each whole number other than zero
   * is a cell. If there is only one such number, each of its connected parts is. */
  itkOpticsSeriesInputMacro(Labels);

#ifndef ITK_WRAPPING_PARSER
  /** With one, the input is holograms, which it takes to optical path. It gets this workflow's input, pitch, wavelength
   * and back end, and its findings join these. */
  itkSetObjectMacro(Reconstruction, HologramWorkflow);
  itkGetModifiableObjectMacro(Reconstruction, HologramWorkflow);
#endif

  ModifiedTimeType
  GetMTime() const override;

protected:
  CellWorkflow();
  ~CellWorkflow() override = default;

private:
  HologramWorkflow::Pointer m_Reconstruction;
};
} // namespace itk

#endif
