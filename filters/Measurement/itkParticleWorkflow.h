// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsParticleWorkflow_h
#define itkOpticsParticleWorkflow_h

#include "itkMeasurementWorkflowBase.h"

namespace itk
{
/** \class ParticleWorkflow
 * \brief Finds, sizes and tracks the particles in in-line holograms: `itk-optics particles`.
 *
 * The slices of the input are a time series, lit by a plane wave. Each particle is fitted as a thin disc of any
 * transmittance. The table has a row for each particle and frame. The result is what they leave unexplained, as a share
 * of the illumination; it is binned where the pixels are far finer than the wavelength.
 *
 * \ingroup Optics
 */
class ParticleWorkflow : public MeasurementWorkflowBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(ParticleWorkflow);

  using Self = ParticleWorkflow;
  using Superclass = MeasurementWorkflowBase;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(ParticleWorkflow);

  /** In vacuum. Required. */
  itkOpticsOptionalMacro(Wavelength, double);

  /** Of the medium. The default is 1. */
  itkOpticsSettingMacro(RefractiveIndex, double, 1);

  /** Of the microscope. The pixel pitch is the sensor's; depths and results are in the object's space. */
  itkOpticsSettingMacro(Magnification, double, 1);

  /** The least and the greatest distance in front of the sensor. By default it is from zero to where the finest rings
   * are twice as wide as the frame. */
  itkOpticsOptionalMacro(DepthRange, PairType);

  /** In seconds. Zero, the default, takes the input's. */
  itkOpticsSettingMacro(FrameInterval, double, 0);

  /** Frames without light. Their mean is taken off all others. */
  itkOpticsSeriesInputMacro(Dark);

  /** Frames without the particles, or many in which they move. Each hologram is divided by their mean. */
  itkOpticsSeriesInputMacro(Background);

protected:
  ParticleWorkflow();
  ~ParticleWorkflow() override = default;
};
} // namespace itk

#endif
