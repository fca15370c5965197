// SPDX-License-Identifier: Apache-2.0
#ifndef itkBurstSimulation_h
#define itkBurstSimulation_h

#include "itkSimulationEnums.h"
#include "itkTelescopeWorkflowBase.h"

namespace itk
{
/** \class BurstSimulation
 * \brief Makes short exposures through the atmosphere: `itk-optics simulate burst`.
 *
 * The input, if there is one, is an object of your own in place of Sky and Size. The seeing is required.
 *
 * \sa KolmogorovBurstImageFilter
 * \ingroup Optics
 */
class BurstSimulation : public TelescopeWorkflowBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(BurstSimulation);

  using Self = BurstSimulation;
  using Superclass = TelescopeWorkflowBase;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(BurstSimulation);

  /** Solar granulation by default. */
  itkOpticsSettingMacro(Sky, SimulationEnums::Sky, SimulationEnums::Sky::Granulation);

  /** 384 x 384 by default. */
  itkOpticsSettingMacro(Size, Size<2>, Size<2>::Filled(384));

  /** 100 by default. */
  itkOpticsSettingMacro(NumberOfFrames, unsigned int, 100);

  /** The mean count of a pixel, 20000 by default. Zero is no noise. */
  itkOpticsSettingMacro(PhotonsPerPixel, double, 20000);

  /** r0 at the right edge over that at the left. */
  itkOpticsSettingMacro(SeeingGradient, double, 1);

  /** In pixels. Zero, the default, is one wavefront for the whole field. */
  itkOpticsSettingMacro(IsoplanaticRadius, double, 0);

  /** How many Zernike modes adaptive optics corrects, in Noll's order from tip and tilt on. None by default. */
  itkOpticsSettingMacro(CorrectedModes, int, -1);

  /** The share of its amplitude that a mode loses: one for all, or one for each. The default is 0.8. */
  itkOpticsSettingMacro(Efficiencies, ValuesType, {});

  /** x and y in pixels, and the middle by default. With an IsoplanaticRadius the correction fades away from it. */
  itkOpticsSettingMacro(LockPoint, ValuesType, {});

  /** Of the turbulence and the noise. */
  itkOpticsSettingMacro(Seed, unsigned int, 1);

  /** The perfect telescope's image. */
  OutputImageType *
  GetTruthOutput()
  {
    return this->GetFurtherOutput("Truth");
  }

protected:
  BurstSimulation();
  ~BurstSimulation() override = default;
};
} // namespace itk

#endif
