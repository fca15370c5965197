// SPDX-License-Identifier: Apache-2.0
#ifndef itkCameraWorkflow_h
#define itkCameraWorkflow_h

#include "itkOpticsSeriesFilter.h"
#include "itkRayTraceLens.h"
#include "itkWorkflowEnums.h"

namespace itk
{
/** \class CameraWorkflow
 * \brief Takes a spectral scene or a picture through a lens to irradiance or colour: `itk-optics camera`.
 *
 * A scene is radiance in photons/(s sr nm m^2), with a slice for each band. An RGB picture, or a grey one of integers,
 * is given spectra with a white of 80 cd/m^2; integers are sRGB, and floats are linear. What is not set is taken from
 * the scene's or the PSF's file, and else from ISET's camera: 3.862755 mm at f/4, and 10 degrees at 1.2 m.
 *
 * With a PixelPitch, that is the pitch on the sensor, in place of the field of view.
 *
 * \ingroup Optics
 */
class CameraWorkflow : public OpticsSeriesFilter
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CameraWorkflow);

  using Self = CameraWorkflow;
  using Superclass = OpticsSeriesFilter;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CameraWorkflow);

  /** Spectral, the default, or three planes of XYZ or of sRGB. */
  itkOpticsSettingMacro(Quantity, WorkflowEnums::Quantity, WorkflowEnums::Quantity::Spectral);

  /** Unset, it is what the next four imply, or else diffraction. */
  itkOpticsOptionalMacro(Model, WorkflowEnums::LensModel);

  /** A PSF, or if it is complex an OTF, as OpticsLensFile::ReadPSF gives it or as an image with its spacing. */
  itkOpticsSeriesInputMacro(PSF);

  /** The standard deviations of a Gaussian PSF along x and y. */
  itkOpticsOptionalMacro(Gaussian, PairType);

  /** The diameter of an even disc. */
  itkOpticsOptionalMacro(Pillbox, double);

  /** A ray-trace lens, which brings its own focal length, f-number and distance. */
  void
  SetLens(const RayTraceLens * lens)
  {
    this->SetParameter(m_Lens, lens);
  }
  const RayTraceLens *
  GetLens() const
  {
    return m_Lens;
  }

  /** The spacing of the PSF's samples, in place of its own. */
  itkOpticsOptionalMacro(PSFPitch, PairType);

  /** Of a thin lens. The distance may be infinite. */
  itkOpticsOptionalMacro(FNumber, double);
  itkOpticsOptionalMacro(FocalLength, double);
  itkOpticsOptionalMacro(SceneDistance, double);

  /** The scene's full horizontal angle. */
  itkOpticsOptionalMacro(FieldOfView, double);

  /** Those of a stack that has none; or those to resample a scene to, or to give a picture. */
  itkOpticsSettingMacro(Wavelengths, ValuesType, {});

  /** The scene is in watts rather than photons a second. Unset, it is in photons, and its colours are refused if it is
   * far too dark for that. */
  itkOpticsOptionalMacro(SceneInWatts, bool);
  itkBooleanMacro(SceneInWatts);

  /** Scales the scene to so many cd/m^2. */
  itkOpticsOptionalMacro(MeanLuminance, double);

  /** Exact by default. */
  itkOpticsSettingMacro(IrradianceFormula, CameraEnums::Irradiance, CameraEnums::Irradiance::Exact);

  /** One value, by default 1, or one for each band. */
  itkOpticsSettingMacro(Transmittance, ValuesType, { 1 });

  /** Whether a thin lens darkens the image off the axis. On by default. */
  itkOpticsSwitchMacro(FallOff, true);

  /** On each side, as a fraction of the scene's size. Unset, it is as much as the blur needs. */
  itkOpticsOptionalMacro(Padding, double);

  /** What lies outside the scene. Zero by default. */
  itkOpticsSettingMacro(PadWith, CameraEnums::PadWith, CameraEnums::PadWith::Zero);

  /** Whether the result has the scene's size, as by default, or keeps the padding. */
  itkOpticsSwitchMacro(CropToScene, true);

  /** Raises a thin lens's ringing below zero to zero. */
  itkOpticsSwitchMacro(ClipNegatives, false);

  /** Gives bands outside the tables of the lens or the PSF their nearest wavelength. */
  itkOpticsSwitchMacro(UseNearestWavelength, false);

  /** How a lens's PSFs are rotated. Bilinear by default. */
  itkOpticsSettingMacro(Rotation, CameraEnums::Rotation, CameraEnums::Rotation::Bilinear);

  /** Brightens sRGB by so many stops. At 0 the brightest pixel just fits. */
  itkOpticsSettingMacro(Exposure, double, 0);

  /** Caps the work memory, in bytes. Zero, the default, stands for 1 GB. */
  itkOpticsSettingMacro(MemoryLimit, SizeValueType, 0);

  /** Adds the scene's mean luminance and the image's mean illuminance to the findings, which takes both to the host. */
  itkOpticsSwitchMacro(MeasureLuminance, false);

  ModifiedTimeType
  GetMTime() const override
  {
    return std::max(Superclass::GetMTime(), m_Lens ? m_Lens->GetMTime() : 0);
  }

protected:
  CameraWorkflow();
  ~CameraWorkflow() override = default;

private:
  RayTraceLens::ConstPointer m_Lens;
};
} // namespace itk

#endif
