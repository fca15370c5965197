// SPDX-License-Identifier: Apache-2.0
#ifndef itkCameraWorkflow_h
#define itkCameraWorkflow_h

#include "itkLensWorkflowBase.h"

namespace itk
{
/** \class CameraWorkflow
 * \brief Takes a spectral scene or a picture through a lens to irradiance, colour or a sensor's counts: `itk-optics
 * camera`.
 *
 * A scene is radiance in photons/(s sr nm m^2), with a slice for each band. An RGB picture, or a grey one of integers,
 * is given spectra with a white of 80 cd/m^2; integers are sRGB, and floats are linear. What is not set is taken from
 * the scene's or the PSF's file, and else from ISET's camera: 3.862755 mm at f/4, and 10 degrees at 1.2 m.
 *
 * With a PixelPitch, that is the pitch on the sensor, in place of the field of view. With a FocusDistance the scene has
 * depth: that of the DepthMap, or else the SceneDistance, or else the depth map or the distance in its file.
 *
 * Any setting of a sensor puts one behind the lens; SensorImageFilter has its defaults.
 *
 * In a sweep the results follow each other as the volumes of a series, except that sRGB makes one contact sheet. The
 * table has a row for each design, and the overview is that sheet.
 *
 * \ingroup Optics
 */
class CameraWorkflow : public LensWorkflowBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CameraWorkflow);

  using Self = CameraWorkflow;
  using Superclass = LensWorkflowBase;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CameraWorkflow);

  /** Spectral, or three planes of XYZ or of sRGB; or a sensor's Electrons, Raw counts or Developed picture. With a
   * sensor, sRGB is that picture. The default, Unchanged, is the bands or a sensor's counts. */
  itkOpticsSettingMacro(Quantity, WorkflowEnums::Quantity, WorkflowEnums::Quantity::Unchanged);

  /** The distance of each of the scene's pixels along the axis. Zero and NaN are infinitely far. */
  itkOpticsSeriesInputMacro(DepthMap);

  /** The length that 1 stands for in it. Unset, a file must state its unit, and an image is in millimetres. */
  itkOpticsOptionalMacro(DepthUnit, double);

  /** The scene's full horizontal angle. */
  itkOpticsOptionalMacro(FieldOfView, double);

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

  /** How a lens's PSFs are rotated. Bilinear by default. */
  itkOpticsSettingMacro(Rotation, CameraEnums::Rotation, CameraEnums::Rotation::Bilinear);

  /** Brightens sRGB by so many stops. At 0 the brightest pixel just fits, or a sensor's saturation is white. */
  itkOpticsSettingMacro(Exposure, double, 0);

  /** Caps the work memory, in bytes. Zero, the default, stands for 1 GB. */
  itkOpticsSettingMacro(MemoryLimit, SizeValueType, 0);

  /** Adds the scene's mean luminance and the image's mean illuminance to the findings, which takes both to the host. */
  itkOpticsSwitchMacro(MeasureLuminance, false);

  /** One value or a curve, which usual colour filters multiply; or the whole curves of red, green and blue in a row. */
  itkOpticsSettingMacro(QuantumEfficiency, ValuesType, {});

  /** Those of a curve's values. Empty, the default, gives it one for each band. */
  itkOpticsSettingMacro(EfficiencyWavelengths, ValuesType, {});

  /** The colours of the sensor's first two pixels in its first two rows. */
  itkOpticsOptionalMacro(ColourFilterArray, CameraEnums::ColourFilterArray);

  /** In seconds. Unset, it takes the brightest pixel to 90 % of saturation. */
  itkOpticsOptionalMacro(ExposureTime, double);

  /** The temporal dark noise, in electrons. */
  itkOpticsOptionalMacro(ReadNoise, double);

  /** In electrons a second. */
  itkOpticsOptionalMacro(DarkCurrent, double);

  /** In electrons. Unset, there is no limit if there is a Gain, and else it is 10000. */
  itkOpticsOptionalMacro(FullWell, double);

  /** In counts per electron. Unset, it takes the full well to the greatest count. */
  itkOpticsOptionalMacro(Gain, double);

  /** Of a count. Unset, there are 12. */
  itkOpticsOptionalMacro(Bits, unsigned int);

  /** The count of no electrons. Unset, it is five read noises, rounded up. */
  itkOpticsOptionalMacro(BlackLevel, double);

  /** Whether the sensor has shot and read noise. On by default. */
  itkOpticsSwitchMacro(Noise, true);

  /** Of that noise. */
  itkOpticsSettingMacro(Seed, unsigned int, 1);

protected:
  CameraWorkflow();
  ~CameraWorkflow() override = default;
};
} // namespace itk

#endif
