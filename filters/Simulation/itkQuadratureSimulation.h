// SPDX-License-Identifier: Apache-2.0
#ifndef itkQuadratureSimulation_h
#define itkQuadratureSimulation_h

#include "itkOpticsSeriesFilter.h"

namespace itk
{
/** \class QuadratureSimulation
 * \brief Makes the frames of an embryo through four misaligned, noisy cameras: `itk-optics simulate quadrature`.
 *
 * The output is the true phase, and the findings have the true matrices. The PixelPitch is that at the sample, 0.25 um
 * by default; with the Size it sets the embryo's size, and so its phase.
 *
 * \ingroup Optics
 */
class QuadratureSimulation : public OpticsSeriesFilter
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(QuadratureSimulation);

  using Self = QuadratureSimulation;
  using Superclass = OpticsSeriesFilter;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(QuadratureSimulation);

  /** 632.8 nm by default. */
  itkOpticsSettingMacro(Wavelength, double, 632.8e-6);

  /** The cameras', 640 x 480 by default. */
  itkOpticsSettingMacro(Size, Size<2>, MakeSize(640, 480));

  /** The most that cameras 1 to 3 are shifted, 3 pixels by default. They are turned and stretched by as much. */
  itkOpticsSettingMacro(Misalignment, double, 3);

  /** The reference beam's count in a pixel, 1000 by default. */
  itkOpticsSettingMacro(PhotonsPerPixel, double, 1000);

  /** Shot noise and read noise. On by default. */
  itkOpticsSwitchMacro(Noise, true);

  /** Of the noise and the misalignment. */
  itkOpticsSettingMacro(Seed, unsigned int, 1);

  /** `kind` is mixed, signal, reference, dark or target, and `camera` from 0 to 3. Null for any other. */
  OutputImageType *
  GetFrameOutput(const std::string & kind, unsigned int camera)
  {
    return this->GetFurtherOutput(kind + std::to_string(camera));
  }

protected:
  QuadratureSimulation();
  ~QuadratureSimulation() override = default;
};
} // namespace itk

#endif
