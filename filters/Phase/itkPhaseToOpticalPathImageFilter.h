// SPDX-License-Identifier: Apache-2.0
#ifndef itkPhaseToOpticalPathImageFilter_h
#define itkPhaseToOpticalPathImageFilter_h

#include "itkPhaseImageFilterBase.h"

namespace itk
{
/** \class PhaseToOpticalPathImageFilter
 * \brief Turns unwrapped phase, in radians, into optical path difference.
 *
 * \f[ \mathrm{OPD} = \phi \lambda / 2\pi \f]
 *
 * with \f$\lambda\f$ the vacuum wavelength. The output is in its unit, millimetres. A sample of higher index than its
 * medium has a positive phase and path.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<float, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT PhaseToOpticalPathImageFilter : public PhaseImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(PhaseToOpticalPathImageFilter);

  using Self = PhaseToOpticalPathImageFilter;
  using Superclass = PhaseImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  static_assert(std::is_floating_point_v<typename TInputImage::PixelType> &&
                  std::is_same_v<typename TOutputImage::PixelType, float>,
                "The input must be radians, and the output float.");

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(PhaseToOpticalPathImageFilter);

  /** Has no default. */
  itkOpticsParameterMacro(Wavelength, double, m_Wavelength);

protected:
  PhaseToOpticalPathImageFilter() = default;
  ~PhaseToOpticalPathImageFilter() override = default;

  virtual double
  GetLengthPerRadian() const
  {
    return m_Wavelength / (2 * optics::Pi);
  }

  static void
  RequirePositive(const char * name, double value)
  {
    if (value <= 0 || !std::isfinite(value))
    {
      throw optics::Error(value == 0 ? optics::Text(name, " is not set")
                                     : optics::Text(name, " is ", value, "; it must be positive"));
    }
  }

  void
  Validate() override
  {
    RequirePositive("Wavelength", m_Wavelength);
  }

  void
  Compute(optics::DataManager & data) override
  {
    const auto step = optics::Scaling(
      data.input.On(data.device), this->GetLengthPerRadian(), data.output.On(data.device).template Row<float>(0));
    m_Kernels.For(data.device, data.host).Run(this->GetLattice(), step);
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Wavelength: " << m_Wavelength << '\n';
  }

private:
  double                                    m_Wavelength{};
  optics::KernelCache<optics::PhaseKernels> m_Kernels;
};
} // namespace itk

#endif
