// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsEchoSimulation_h
#define itkOpticsEchoSimulation_h

#include "itkMeasurementWorkflowBase.h"

namespace itk
{
/** \class EchoSimulation
 * \brief Makes the gradient echoes of a head with a known field: `itk-optics simulate echoes`.
 *
 * The field is that of air in the sinuses and the ears, and of an imperfect shim. The phase has a coil's offset, and
 * the magnitude its shading and a decay. The result is wrapped radians, a volume for each echo, with the echo times in
 * its metadata. The volume spans 192 x 208 x 150 mm, whatever its size.
 *
 * \ingroup Optics
 */
class EchoSimulation : public MeasurementWorkflowBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(EchoSimulation);

  using Self = EchoSimulation;
  using Superclass = MeasurementWorkflowBase;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(EchoSimulation);

  /** In the plane, 96 x 96 by default. */
  itkOpticsSettingMacro(Size, Size<2>, Size<2>::Filled(96));

  /** The default is 64. */
  itkOpticsSettingMacro(NumberOfSlices, unsigned int, 64);

  /** In seconds. Required. */
  itkOpticsSettingMacro(EchoTimes, ValuesType, {});

  /** In tesla. The default is 3. */
  itkOpticsSettingMacro(FieldStrength, double, 3);

  /** Of the middle of the head at zero time. The default is 50. */
  itkOpticsSettingMacro(SignalToNoise, double, 50);

  /** What a bipolar readout adds to every other echo at one side of the volume, and takes at the other. */
  itkOpticsSettingMacro(OddEchoOffset, double, 0);

  itkOpticsSettingMacro(Seed, unsigned int, 1);

  OutputImageType *
  GetMagnitudeOutput()
  {
    return this->GetFurtherOutput("Magnitude");
  }

  /** In hertz, and NaN outside the tissue. */
  OutputImageType *
  GetTruthOutput()
  {
    return this->GetFurtherOutput("Truth");
  }

protected:
  EchoSimulation();
  ~EchoSimulation() override = default;
};
} // namespace itk

#endif
