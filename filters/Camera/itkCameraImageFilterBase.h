// SPDX-License-Identifier: Apache-2.0
#ifndef itkCameraImageFilterBase_h
#define itkCameraImageFilterBase_h

#include "Camera/detail/CameraSettings.h"
#include "itkSpectralImageFilterBase.h"

namespace itk
{
/** \class CameraImageFilterBase
 * \brief Base of the filters that turn a scene's radiance into the irradiance on a sensor.
 *
 * The optical axis goes through the middle of the image, which is not inverted. Each filter does all the steps of its
 * model in one, so that no second cube is stored.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CameraImageFilterBase : public SpectralImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CameraImageFilterBase);

  using Self = CameraImageFilterBase;
  using Superclass = SpectralImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(CameraImageFilterBase);

  static_assert(TOutputImage::ImageDimension == 3, "The output is a spectral image.");

  using typename Superclass::ValuesType;
  using IrradianceEnum = CameraEnums::Irradiance;
  using PadWithEnum = CameraEnums::PadWith;

  /** The scene's full horizontal angle, in radians. It sets the output's pitch, with the axis at x = y = 0. Zero, the
   * default, takes the input's spacing for the pitch on the sensor. */
  itkOpticsParameterMacro(FieldOfView, double, m_Settings.fieldOfView);

  /** The pitch on the sensor along x and y, in place of the input's spacing. */
  void
  SetPixelPitch(double alongX, double alongY)
  {
    this->SetParameter(m_Settings.pitch, { alongX, alongY });
  }

  /** Multiplies the scene. 1 by default. */
  itkOpticsParameterMacro(RadianceScale, double, m_Settings.radianceScale);

  /** Exact by default. */
  itkOpticsParameterMacro(IrradianceFormula, IrradianceEnum, m_Settings.irradiance);

  /** One value, by default 1, or one for each band. */
  itkOpticsParameterMacro(Transmittance, const ValuesType &, m_Settings.transmittance);

#ifndef ITK_WRAPPING_PARSER
  /** Splits the bands between processes that have the same input and parameters, and update together. Rank 0 gets the
   * result of a single process, and each other one its own bands alone. `peers` must outlive the runs. */
  void
  SetPeers(optics::Peers & peers)
  {
    this->SetParameter(m_Peers, &peers);
  }

  /** For a run of designs on one scene: has the output be the three planes of SpectralToXYZImageFilter, if the model
   * has a faster way to those than through the bands. */
  itkOpticsParameterMacro(PreferXYZ, bool, m_Settings.prefersXyz);

  /** Whether it is, once the output's information is updated. */
  bool
  GivesXYZ() const
  {
    return m_Shot.givesXyz;
  }
#endif

protected:
  using typename Superclass::Geometry;

  CameraImageFilterBase() = default;
  ~CameraImageFilterBase() override = default;

  /** Checks the parameters, and completes a shot that has its scene, its wavelengths and the input's spacing. */
  virtual void
  PlanShot(optics::Shot & shot) = 0;

  void
  ComputeOutputGeometry(Geometry & geometry) final
  {
    m_Shot = {};
    m_Shot.peers = m_Peers;
    m_Shot.scene = this->GetInputCube();
    m_Shot.wavelengths = this->FindWavelengths();
    m_Shot.pitch = { geometry.spacing[0], geometry.spacing[1] };
    this->PlanShot(m_Shot);

    const bool        isCentred = m_Settings.fieldOfView != 0;
    Vector<double, 3> shift{};
    for (unsigned int axis = 0; axis < 2; ++axis)
    {
      const double middle = geometry.region.GetIndex(axis) + 0.5 * (geometry.region.GetSize(axis) - 1);
      shift[axis] = -m_Shot.pitch[axis] * ((isCentred ? middle : 0) + (m_Shot.crops ? 0 : m_Shot.before[axis]));
      geometry.origin[axis] = isCentred ? 0 : geometry.origin[axis];
      geometry.spacing[axis] = m_Shot.pitch[axis];
      geometry.region.SetSize(axis, axis == 0 ? m_Shot.Result().width : m_Shot.Result().height);
    }
    geometry.origin += geometry.direction * shift;
    geometry.region.SetSize(2, m_Shot.givesXyz ? 3 : m_Shot.scene.bands);
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "FieldOfView: " << this->GetFieldOfView() << '\n';
    os << indent << "RadianceScale: " << this->GetRadianceScale() << '\n';
    os << indent << "IrradianceFormula: " << this->GetIrradianceFormula() << '\n';
  }

  /** For the models that blur. */
  void
  PrintPadding(std::ostream & os, Indent indent) const
  {
    os << indent << "Padding: " << m_Settings.padding << '\n';
    os << indent << "PadWith: " << m_Settings.padWith << '\n';
    os << indent << "CropToScene: " << m_Settings.crops << '\n';
  }

  optics::CameraSettings m_Settings;
  optics::Shot           m_Shot;

private:
  optics::Peers * m_Peers{ &optics::Peers::Alone() };
};

/** Declares the parameters of the models that blur. */
#define itkOpticsPaddingMacro()                                                                                        \
  /** On each side, as a fraction of the scene's size; ISET's is 1/8. Negative, the default, is as much as the blur    \
   * needs. */                                                                                                         \
  itkOpticsParameterMacro(Padding, double, this->m_Settings.padding);                                                  \
  /** Zero by default. */                                                                                              \
  itkOpticsParameterMacro(PadWith, CameraEnums::PadWith, this->m_Settings.padWith);                                    \
  /** Whether the output has the scene's size, as by default, or keeps the padding. */                                 \
  itkOpticsParameterMacro(CropToScene, bool, this->m_Settings.crops);                                                  \
  itkBooleanMacro(CropToScene)
} // namespace itk

#endif
