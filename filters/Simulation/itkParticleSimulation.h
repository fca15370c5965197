// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsParticleSimulation_h
#define itkOpticsParticleSimulation_h

#include "itkMeasurementWorkflowBase.h"

namespace itk
{
/** \class ParticleSimulation
 * \brief Makes in-line holograms of opaque particles in a flow: `itk-optics simulate particles`.
 *
 * The light goes from one particle's plane to the next, so each lies in the shadows of those before it. The result
 * counts photons. The table is the truth, with the columns of ParticleWorkflow. The PixelPitch is required.
 *
 * \ingroup Optics
 */
class ParticleSimulation : public MeasurementWorkflowBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(ParticleSimulation);

  using Self = ParticleSimulation;
  using Superclass = MeasurementWorkflowBase;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(ParticleSimulation);

  /** In vacuum. Required. */
  itkOpticsOptionalMacro(Wavelength, double);

  /** The least and the greatest distance in front of the sensor. Required. */
  itkOpticsOptionalMacro(DepthRange, PairType);

  /** Of the medium. The default is 1. */
  itkOpticsSettingMacro(RefractiveIndex, double, 1);

  /** The sensor's, 1024 x 1024 by default. */
  itkOpticsSettingMacro(Size, Size<2>, Size<2>::Filled(1024));

  /** The default is 200. */
  itkOpticsSettingMacro(NumberOfParticles, unsigned int, 200);

  /** The least and the greatest. The default is 4 to 10 pixels. */
  itkOpticsOptionalMacro(Diameters, PairType);

  /** In the middle of the beam, which is a fifth dimmer in the corners. The default is 1000. */
  itkOpticsSettingMacro(PhotonsPerPixel, double, 1000);

  /** The particles swirl round the axis, by up to 8 pixels a frame. One that leaves comes back as another. */
  itkOpticsSettingMacro(NumberOfFrames, unsigned int, 1);

  /** In seconds. The default is 0.01. */
  itkOpticsSettingMacro(FrameInterval, double, 0.01);

  itkOpticsSettingMacro(Seed, unsigned int, 1);

protected:
  ParticleSimulation();
  ~ParticleSimulation() override = default;
};
} // namespace itk

#endif
