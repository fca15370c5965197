// SPDX-License-Identifier: Apache-2.0
#ifndef itkRayTraceOpticsImageFilter_h
#define itkRayTraceOpticsImageFilter_h

#include "Camera/detail/RayTracer.h"
#include "itkCameraImageFilterBase.h"
#include "itkRayTraceLens.h"

namespace itk
{
/** \class RayTraceOpticsImageFilter
 * \brief The image of a scene through a lens with distortion, vignetting, and a blur that varies over the field.
 *
 * \f[ S(\mathbf{x}) = \frac{\pi T}{4 N_w^2} R(h) L(h \hat{\mathbf{x}}), \qquad
 *     E(\mathbf{y}) = \sum_\mathbf{x} S(\mathbf{x}) K_\mathbf{x}(\mathbf{y} - \mathbf{x}) \f]
 *
 * for each band, where h is the ideal height that the lens images at \f$|\mathbf{x}|\f$, R the relative illumination
 * and
 * \f$N_w\f$ the working f-number. Each source pixel has its own kernel K: the lens's PSFs are blended linearly in
 * height and wavelength, rotated to face the pixel, integrated over the sensor's pixels, and scaled to a sum of 1. The
 * pitch is 2 f tan(FieldOfView / 2) / columns. The classic formula divides by \f$1 + 4 N_w^2 (1 + |m|)^2\f$.
 *
 * D. Sheffield, "Accelerating optics simulations on modern graphics processing hardware", 2009, Algorithm 3.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<float, 3>>
class ITK_TEMPLATE_EXPORT RayTraceOpticsImageFilter : public CameraImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(RayTraceOpticsImageFilter);

  using Self = RayTraceOpticsImageFilter;
  using Superclass = CameraImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(RayTraceOpticsImageFilter);

  using RotationEnum = CameraEnums::Rotation;

  /** The tables of distortion, illumination and PSFs. Required. */
  void
  SetLens(const RayTraceLens * lens)
  {
    this->SetParameter(m_Lens, RayTraceLens::ConstPointer(lens));
  }
  itkGetConstObjectMacro(Lens, RayTraceLens);

  /** Bilinear by default. Nearest is cruder: it sums a PSF over a pixel's area first, and then takes the sample nearest
   * to each rotated tap. */
  itkOpticsParameterMacro(Rotation, RotationEnum, m_Rotation);

  /** Gives a band outside a table its nearest wavelength. Off by default, when it is an error. */
  itkOpticsParameterMacro(UseNearestWavelength, bool, this->m_Settings.holdsEnds);
  itkBooleanMacro(UseNearestWavelength);

  itkOpticsPaddingMacro();

  /** The side of the kernels in pixels, once the output's information is updated. */
  int
  GetKernelSize() const
  {
    return m_Tracer.GetFindings().kernelSide;
  }

  /** Bilinear rotation is tabulated at so many angles, between which it blends. The last run chose them. */
  int
  GetNumberOfAngles() const
  {
    return m_Tracer.GetFindings().angles;
  }

  /** An estimate of that blend's relative L2 error in the worst kernel. It is about 6e-4, unless the PSFs have more
   * fine detail than 2048 angles, or than the work memory, can follow. */
  double
  GetAngleError() const
  {
    return m_Tracer.GetFindings().angleError;
  }

  ModifiedTimeType
  GetMTime() const override
  {
    return std::max(Superclass::GetMTime(), m_Lens ? m_Lens->GetMTime() : 0);
  }

protected:
  RayTraceOpticsImageFilter() = default;
  ~RayTraceOpticsImageFilter() override = default;

  void
  PlanShot(optics::Shot & shot) override
  {
    if (!m_Lens)
    {
      throw optics::Error("Lens is not set");
    }
    m_Tracer.Plan(m_Lens->GetData(), m_Lens->GetMTime(), this->m_Settings, m_Rotation, shot);
  }

  void
  ComputeBands(const optics::CameraRun & run) override
  {
    m_Tracer.Run(run, m_Lens->GetData(), this->m_Shot);
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Lens: " << this->GetLens() << '\n';
    os << indent << "Rotation: " << this->GetRotation() << '\n';
    os << indent << "UseNearestWavelength: " << this->GetUseNearestWavelength() << '\n';
    this->PrintPadding(os, indent);
  }

private:
  RayTraceLens::ConstPointer m_Lens;
  RotationEnum               m_Rotation{ RotationEnum::Bilinear };
  optics::RayTracer          m_Tracer;
};
} // namespace itk

#endif
