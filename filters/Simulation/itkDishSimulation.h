// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDishSimulation_h
#define itkOpticsDishSimulation_h

#include "itkMeasurementWorkflowBase.h"

namespace itk
{
/** \class DishSimulation
 * \brief Makes the optical path through a dish of cells that crawl, press on each other, grow and divide:
 * `itk-optics simulate dish`.
 *
 * The result is in nanometres, with blur, noise and a tilt. The table is the truth, with the columns of CellWorkflow.
 * The PixelPitch is 0.5 um by default.
 *
 * \ingroup Optics
 */
class DishSimulation : public MeasurementWorkflowBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(DishSimulation);

  using Self = DishSimulation;
  using Superclass = MeasurementWorkflowBase;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(DishSimulation);

  /** The default is 1024 x 1024. */
  itkOpticsSettingMacro(Size, Size<2>, Size<2>::Filled(1024));

  /** The share of the dish that cells cover in the last frame, up to 0.8. The default is 0.3. */
  itkOpticsSettingMacro(Coverage, double, 0.3);

  /** Of a cell of average size, 8 um by default. */
  itkOpticsSettingMacro(CellRadius, double, 8 * OpticsUnits::um);

  itkOpticsSettingMacro(NumberOfFrames, unsigned int, 1);

  /** In seconds, 600 by default. Cells double in about 20 hours, and move a sixth of their radius in a frame. */
  itkOpticsSettingMacro(FrameInterval, double, 600);

  /** Of the whole dish, from frame to frame. */
  itkOpticsSettingMacro(Drift, PairType, {});

  /** The standard deviation of the path, 3 nm by default. */
  itkOpticsSettingMacro(Noise, double, 3 * OpticsUnits::nm);

  itkOpticsSettingMacro(Seed, unsigned int, 1);

  /** The true track of each pixel. */
  OutputImageType *
  GetLabelOutput()
  {
    return this->GetFurtherOutput("Labels");
  }

protected:
  DishSimulation();
  ~DishSimulation() override = default;
};
} // namespace itk

#endif
