// SPDX-License-Identifier: Apache-2.0
#ifndef itkTwinImageRemovalImageFilter_h
#define itkTwinImageRemovalImageFilter_h

#include "Holography/detail/TwinRemover.h"
#include "itkFreeSpaceImageFilterBase.h"

namespace itk
{
/** \class TwinImageRemovalImageFilter
 * \brief Reconstructs the transmittance of an object from its in-line hologram, without the twin image.
 *
 * With the propagation \f$P\f$ from object to sensor and the frame \f$I\f$, it repeats
 *
 * \f[ t \leftarrow C(P^{-1} U), \qquad U \leftarrow \sqrt{I} \, P t / |P t| \f]
 *
 * with momentum, on the device. The constraint \f$C\f$ is one of
 * - Absorbing: what would amplify the light is taken as empty, \f$t = 1\f$ (Latychevskaia and Fink's rule);
 * - NonNegativePhase: \f$|t| \le 1\f$, and the phase lies between 0 and \f$\pi\f$;
 * - Support: \f$t = 1\f$ outside the support image. That image, if it is set, also holds with the other two.
 *
 * The output is 1 where the object is empty: the illumination is found as the amplitude that most pixels have. It
 * must be even, so divide by a background first. The distance, in millimetres, is negative for an object in front of
 * the sensor. Padding and all outside the aperture count as not measured. The direct method is not available.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<std::complex<float>, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT TwinImageRemovalImageFilter : public FreeSpaceImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(TwinImageRemovalImageFilter);

  using Self = TwinImageRemovalImageFilter;
  using Superclass = FreeSpaceImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(TwinImageRemovalImageFilter);

  static_assert(std::is_arithmetic_v<typename TInputImage::PixelType> &&
                  std::is_same_v<typename TOutputImage::PixelType, std::complex<float>>,
                "The input must be real, and the output std::complex<float>.");

  using ConstraintEnum = HolographyEnums::Constraint;
  using SupportImageType = Image<unsigned char, TInputImage::ImageDimension>;

  /** How far the field is carried forward; a negative distance carries it back. Required. */
  itkOpticsParameterMacro(Distance, double, m_Distance);

  /** The default is an absorbing object. */
  itkOpticsParameterMacro(Constraint, ConstraintEnum, m_Remover.constraint);

  /** The default is 100. */
  itkOpticsParameterMacro(NumberOfIterations, unsigned int, m_Remover.iterations);

  /** Not zero where the object may be. It has the hologram's size. */
  itkOpticsSetInputMacro(SupportImage, "support", SupportImageType);

protected:
  using typename Superclass::Geometry;

  TwinImageRemovalImageFilter() = default;
  ~TwinImageRemovalImageFilter() override = default;

  void
  ComputeOutputGeometry(Geometry & geometry) override
  {
    if (this->GetMethod() == HolographyEnums::Method::Direct)
    {
      throw optics::Error("twin-image removal needs the angular spectrum or the convolution method");
    }
    if (m_Remover.constraint == ConstraintEnum::Support && !this->GetNamedInput("support"))
    {
      throw optics::Error("the support constraint needs a support image");
    }
    this->RequireSameSize("support", "hologram");
    this->ResolveSettings(geometry, { this->GetDistance() });
    this->UseOwnGrid(geometry);
  }

  void
  Compute(optics::DataManager & data) override
  {
    m_Remover.Run(data, this->m_Settings, this->template BindNamedInput<unsigned char>("support"));
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Distance: " << m_Distance << '\n';
    os << indent << "Constraint: " << this->GetConstraint() << '\n';
    os << indent << "NumberOfIterations: " << this->GetNumberOfIterations() << '\n';
  }

private:
  double              m_Distance{ optics::Unset };
  optics::TwinRemover m_Remover;
};
} // namespace itk

#endif
