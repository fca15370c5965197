// SPDX-License-Identifier: Apache-2.0
#ifndef itkDoubleStarSimulation_h
#define itkDoubleStarSimulation_h

#include "itkTelescopeWorkflowBase.h"

namespace itk
{
/** \class DoubleStarSimulation
 * \brief Makes short exposures of a known pair of stars: `itk-optics simulate double-star`.
 *
 * The seeing is required, and the cut-off must be at most half a cycle a pixel. North is along y and east against x.
 * With a PixelScale the frames have world coordinates that say so. The findings have the offset_x_px and offset_y_px.
 *
 * \sa DoubleStarWorkflow, KolmogorovBurstImageFilter
 * \ingroup Optics
 */
class DoubleStarSimulation : public TelescopeWorkflowBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(DoubleStarSimulation);

  using Self = DoubleStarSimulation;
  using Superclass = TelescopeWorkflowBase;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(DoubleStarSimulation);

  /** In pixels, 8 by default. Zero is a single star. */
  itkOpticsSettingMacro(Separation, double, 8);

  /** Of the fainter star, from north through east. */
  itkOpticsSettingMacro(PositionAngle, double, 0);

  /** 1 by default. */
  itkOpticsSettingMacro(MagnitudeDifference, double, 1);

  /** Of both stars together, 20000 by default. Some fall outside the frame. */
  itkOpticsSettingMacro(PhotonsPerFrame, double, 20000);

  /** 128 x 128 by default. */
  itkOpticsSettingMacro(Size, Size<2>, Size<2>::Filled(128));

  /** 1000 by default. */
  itkOpticsSettingMacro(NumberOfFrames, unsigned int, 1000);

  /** Of the turbulence and the noise. */
  itkOpticsSettingMacro(Seed, unsigned int, 1);

protected:
  DoubleStarSimulation();
  ~DoubleStarSimulation() override = default;
};
} // namespace itk

#endif
