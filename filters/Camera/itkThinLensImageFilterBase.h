// SPDX-License-Identifier: Apache-2.0
#ifndef itkThinLensImageFilterBase_h
#define itkThinLensImageFilterBase_h

#include "itkCameraImageFilterBase.h"

namespace itk
{
/** \class ThinLensImageFilterBase
 * \brief Base of the camera models with the geometry of a thin lens.
 *
 * A scene at the distance d is imaged at v = f d / (d - f), with a pitch of 2 v tan(FieldOfView / 2) / columns.
 *
 * A model that blurs multiplies each band's spectrum by an OTF, \f$ E' = \mathcal{F}^{-1} \{ H \mathcal{F} E \} \f$,
 * where E is the padded output of RadianceToIrradianceImageFilter. Light that spreads beyond the padding wraps round.
 *
 * For blur alone, of an image that is irradiance already: set IrradianceFormula to None and FallOff off, and leave
 * FieldOfView. Focal length and distance are then not needed.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT ThinLensImageFilterBase : public CameraImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(ThinLensImageFilterBase);

  using Self = ThinLensImageFilterBase;
  using Superclass = CameraImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(ThinLensImageFilterBase);

  /** These three have no default. The distance may be infinite. */
  itkOpticsParameterMacro(FNumber, double, m_Lens.fNumber);
  itkOpticsParameterMacro(FocalLength, double, m_Lens.focalLength);
  itkOpticsParameterMacro(SceneDistance, double, m_Lens.distance);

  /** Whether the image darkens off the axis, by the fourth power of the cosine. On by default. */
  itkOpticsParameterMacro(FallOff, bool, m_Lens.fallsOff);
  itkBooleanMacro(FallOff);

protected:
  ThinLensImageFilterBase() = default;
  ~ThinLensImageFilterBase() override = default;

  void
  PlanShot(optics::Shot & shot) override
  {
    m_Lens.Expose(this->m_Settings, shot);
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "FNumber: " << this->GetFNumber() << '\n';
    os << indent << "FocalLength: " << this->GetFocalLength() << '\n';
    os << indent << "SceneDistance: " << this->GetSceneDistance() << '\n';
    os << indent << "FallOff: " << this->GetFallOff() << '\n';
  }

  optics::ThinLens m_Lens;
};
} // namespace itk

#endif
