// SPDX-License-Identifier: Apache-2.0
#ifndef itkHologramSimulation_h
#define itkHologramSimulation_h

#include "itkHolographyEnums.h"
#include "itkOpticsSeriesFilter.h"
#include "itkWorkflowEnums.h"

namespace itk
{
/** \class HologramSimulation
 * \brief Makes the hologram of a known object: `itk-optics simulate hologram`. The PixelPitch is required.
 * \ingroup Optics
 */
class HologramSimulation : public OpticsSeriesFilter
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(HologramSimulation);

  using Self = HologramSimulation;
  using Superclass = OpticsSeriesFilter;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(HologramSimulation);

  /** In vacuum; and how far in front of the sensor the object stands. Both are required. */
  itkOpticsOptionalMacro(Wavelength, double);
  itkOpticsOptionalMacro(ObjectDistance, double);

  /** Of the medium. The default is 1. */
  itkOpticsSettingMacro(RefractiveIndex, double, 1);

  /** The sensor's, 1024 x 1024 by default. */
  itkOpticsSettingMacro(Size, Size<2>, Size<2>::Filled(1024));

  /** A bar target, the default, or clear cells, both in line; or a diffuse die off the axis. */
  itkOpticsSettingMacro(ObjectType, HolographyEnums::ObjectType, HolographyEnums::ObjectType::Amplitude);

  /** Of the thickest cell. The default is 1. */
  itkOpticsSettingMacro(PeakPhase, double, 1);

  /** The intensity that the camera records, as by default, or the field of the object's wave at the sensor. */
  itkOpticsSettingMacro(Quantity, WorkflowEnums::Quantity, WorkflowEnums::Quantity::Intensity);

  /** Adds a tilted reference wave, which puts the object's wave at these FFT bins. */
  itkOpticsOptionalMacro(Sideband, PairType);

  /** Adds shot noise, for this mean count in a pixel. Zero, the default, is none. */
  itkOpticsSettingMacro(PhotonsPerPixel, double, 0);

  /** With more than one, the object goes once round a small circle, so that a replay loops without a jump. */
  itkOpticsSettingMacro(NumberOfFrames, unsigned int, 1);

  /** Of the noise and of the die's roughness. */
  itkOpticsSettingMacro(Seed, unsigned int, 1);

  /** The field just behind the object. */
  FieldImageType *
  GetTruthOutput()
  {
    return static_cast<FieldImageType *>(this->ProcessObject::GetOutput("TrueField"));
  }

protected:
  HologramSimulation();
  ~HologramSimulation() override = default;
};
} // namespace itk

#endif
