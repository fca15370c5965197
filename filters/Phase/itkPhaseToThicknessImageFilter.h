// SPDX-License-Identifier: Apache-2.0
#ifndef itkPhaseToThicknessImageFilter_h
#define itkPhaseToThicknessImageFilter_h

#include "itkPhaseToOpticalPathImageFilter.h"

namespace itk
{
/** \class PhaseToThicknessImageFilter
 * \brief Turns unwrapped phase into the thickness of a uniform sample that the light passed once.
 *
 * \f[ t = \frac{\phi \lambda}{2\pi (n_\text{sample} - n_\text{medium})} \f]
 *
 * in the wavelength's unit, millimetres. None of the three parameters has a default.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<float, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT PhaseToThicknessImageFilter : public PhaseToOpticalPathImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(PhaseToThicknessImageFilter);

  using Self = PhaseToThicknessImageFilter;
  using Superclass = PhaseToOpticalPathImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(PhaseToThicknessImageFilter);

  /** The refractive indices of the sample and of the medium round it, which must differ. */
  itkOpticsParameterMacro(SampleIndex, double, m_SampleIndex);
  itkOpticsParameterMacro(MediumIndex, double, m_MediumIndex);

protected:
  PhaseToThicknessImageFilter() = default;
  ~PhaseToThicknessImageFilter() override = default;

  double
  GetLengthPerRadian() const override
  {
    return Superclass::GetLengthPerRadian() / (m_SampleIndex - m_MediumIndex);
  }

  void
  Validate() override
  {
    Superclass::Validate();
    this->RequirePositive("SampleIndex", m_SampleIndex);
    this->RequirePositive("MediumIndex", m_MediumIndex);
    if (m_SampleIndex == m_MediumIndex)
    {
      throw optics::Error("sample and medium have the same refractive index, so phase says nothing of thickness");
    }
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "SampleIndex: " << m_SampleIndex << '\n';
    os << indent << "MediumIndex: " << m_MediumIndex << '\n';
  }

private:
  double m_SampleIndex{};
  double m_MediumIndex{};
};
} // namespace itk

#endif
