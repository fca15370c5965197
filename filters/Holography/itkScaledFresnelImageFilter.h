// SPDX-License-Identifier: Apache-2.0
#ifndef itkScaledFresnelImageFilter_h
#define itkScaledFresnelImageFilter_h

#include "itkOutputGridImageFilterBase.h"

namespace itk
{
/** \class ScaledFresnelImageFilter
 * \brief Carries a field to a parallel plane, and samples it there at any pitch, size and centre.
 *
 * With the direct method it evaluates
 *
 * \f[ W(u) = \frac{\delta_x\delta_y}{i\lambda d} \sum_x U(x) \exp(i\pi |u - x|^2 / (\lambda d)) \f]
 *
 * at the chosen points \f$u\f$, as a convolution (Bluestein's chirp z-transform). So the scale depends on neither the
 * distance nor the wavelength, and a part of the scene can be enlarged. With the other methods it interpolates their
 * result from its spectrum, and leaves out what a coarser pitch cannot hold. Lengths are in millimetres, and signs are
 * those of FresnelPropagationImageFilter.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<std::complex<float>, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT ScaledFresnelImageFilter : public OutputGridImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(ScaledFresnelImageFilter);

  using Self = ScaledFresnelImageFilter;
  using Superclass = OutputGridImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(ScaledFresnelImageFilter);

  static_assert(std::is_same_v<typename TOutputImage::PixelType, std::complex<float>>,
                "The output must be std::complex<float>.");

  /** Multiplies the field by exp(ikd), which is left out by default. */
  itkOpticsParameterMacro(IncludeConstantPhase, bool, this->m_Settings.constantPhase);
  itkBooleanMacro(IncludeConstantPhase);

protected:
  using typename Superclass::Geometry;

  ScaledFresnelImageFilter() = default;
  ~ScaledFresnelImageFilter() override = default;

  void
  ComputeOutputGeometry(Geometry & geometry) override
  {
    this->ResolveGrid(geometry, this->GetDistance());
  }

  void
  Compute(optics::DataManager & data) override
  {
    this->m_Sweep.Stack(data, 0, 1);
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "IncludeConstantPhase: " << this->GetIncludeConstantPhase() << '\n';
  }
};
} // namespace itk

#endif
