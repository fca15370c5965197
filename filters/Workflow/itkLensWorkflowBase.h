// SPDX-License-Identifier: Apache-2.0
#ifndef itkLensWorkflowBase_h
#define itkLensWorkflowBase_h

#include "itkMeasurementWorkflowBase.h"
#include "itkRayTraceLens.h"
#include "itkWorkflowEnums.h"

namespace itk
{
/** \class LensWorkflowBase
 * \brief Base of the workflows that try a camera's optics, in one design or in a grid of them.
 *
 * The lens is a pupil with diffraction and aberrations, to which a PSF, a Gaussian and a pillbox add; or those blurs
 * alone; or a ray-trace lens.
 *
 * \sa WavefrontOpticsImageFilter for the signs and the axes.
 * \ingroup Optics
 */
class LensWorkflowBase : public MeasurementWorkflowBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(LensWorkflowBase);

  using Self = LensWorkflowBase;
  using Superclass = MeasurementWorkflowBase;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(LensWorkflowBase);

  /** Unset, it is that of a Lens; that of a PSF, unless the pupil has a setting; and else diffraction. */
  itkOpticsOptionalMacro(Model, WorkflowEnums::LensModel);

  /** A PSF, or if it is complex an OTF, as OpticsLensFile::ReadPSF gives it or as an image with its spacing. */
  itkOpticsSeriesInputMacro(PSF);

  /** The standard deviations of a Gaussian blur along x and y. */
  itkOpticsOptionalMacro(Gaussian, PairType);

  /** The diameter of a blur by an even disc. */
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

  /** What the lens is focused on; it may be infinite. Unset, the whole scene is in focus. */
  itkOpticsOptionalMacro(FocusDistance, double);

  /** How far the sensor stands behind the focus. */
  itkOpticsOptionalMacro(Defocus, double);

  /** The root mean square path of each Zernike term, from OSA's number 0 on. */
  itkOpticsSettingMacro(ZernikeOSA, ValuesType, {});

  /** The same from Noll's number 1 on. The two lists add. */
  itkOpticsSettingMacro(ZernikeNoll, ValuesType, {});

  /** How far the focus of 656 nm lies behind that of 486 nm, as for one glass that is in focus at 588 nm. Or for each
   * band, how far its focus lies behind the nominal one. */
  itkOpticsSettingMacro(LongitudinalColour, ValuesType, {});

  /** The diameter of a central obstruction, over the pupil's. */
  itkOpticsOptionalMacro(Obstruction, double);

  /** Of an iris whose corners lie on the round pupil. */
  itkOpticsOptionalMacro(Blades, unsigned int);

  /** Turns the iris from x towards y. At zero a corner points along y. */
  itkOpticsSettingMacro(BladeAngle, double, 0);

  /** Those of a stack that has none; or those to resample a scene to, to give a picture, or to give an MTF for. */
  itkOpticsSettingMacro(Wavelengths, ValuesType, {});

  /** Gives bands outside the tables of the lens, the PSF or the sensor their nearest wavelength. */
  itkOpticsSwitchMacro(UseNearestWavelength, false);

  /** Of the sensor's pixels. */
  itkOpticsOptionalMacro(SensorPitch, double);

  /** The share of such a pixel's area that is sensitive. Unset, it is 1. */
  itkOpticsOptionalMacro(FillFactor, double);

  /** Adds an axis to the grid of designs: a numeric setting by its name, such as "FNumber", with the values that it
   * takes in turn. One Zernike term is named as in "ZernikeNoll:11". The axis that is added last varies fastest, and
   * one that is there already gets the new values. */
  void
  AddSweep(const std::string & setting, const ValuesType & values);

  void
  ClearSweeps();

#ifndef ITK_WRAPPING_PARSER
  using SweepsType = std::vector<std::pair<std::string, ValuesType>>;

  const SweepsType &
  GetSweeps() const
  {
    return m_Sweeps;
  }
#endif

  ModifiedTimeType
  GetMTime() const override
  {
    return std::max(Superclass::GetMTime(), m_Lens ? m_Lens->GetMTime() : 0);
  }

protected:
  using MeasurementWorkflowBase::MeasurementWorkflowBase;
  ~LensWorkflowBase() override = default;

private:
  RayTraceLens::ConstPointer                      m_Lens;
  std::vector<std::pair<std::string, ValuesType>> m_Sweeps;
};
} // namespace itk

#endif
