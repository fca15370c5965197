// SPDX-License-Identifier: Apache-2.0
#ifndef itkReferenceBackgroundRemovalImageFilter_h
#define itkReferenceBackgroundRemovalImageFilter_h

#include "itkPhaseImageFilterBase.h"

namespace itk
{
/** \class ReferenceBackgroundRemovalImageFilter
 * \brief Takes off the phase that the instrument shows without a sample.
 *
 * Input and background are each a complex field or a phase in radians, and have the same size. A complex input gives
 * \f$U / U_b\f$, or \f$U \exp(-i\phi_b)\f$; a real one gives \f$\phi - \phi_b\f$. It is best done before unwrapping,
 * where it also takes the instrument's fringes out of the unwrapper's way. A pixel whose background is masked or a
 * complex zero becomes NaN.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TBackgroundImage = TInputImage>
class ITK_TEMPLATE_EXPORT ReferenceBackgroundRemovalImageFilter : public PhaseImageFilterBase<TInputImage, TInputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(ReferenceBackgroundRemovalImageFilter);

  using Self = ReferenceBackgroundRemovalImageFilter;
  using Superclass = PhaseImageFilterBase<TInputImage, TInputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  static_assert(std::is_same_v<typename TInputImage::PixelType, float> ||
                  std::is_same_v<typename TInputImage::PixelType, std::complex<float>>,
                "The input must be float or std::complex<float>.");
  static_assert(!std::is_integral_v<typename TBackgroundImage::PixelType>, "Integers are not radians.");

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(ReferenceBackgroundRemovalImageFilter);

  /** The phase or the field without the sample. Required. */
  itkOpticsSetInputMacro(BackgroundImage, "background", TBackgroundImage);

  /** Wraps a real result to -pi..pi, for phases that are still wrapped. Off by default. */
  itkOpticsParameterMacro(Wrap, bool, m_Wrap);
  itkBooleanMacro(Wrap);

protected:
  ReferenceBackgroundRemovalImageFilter() = default;
  ~ReferenceBackgroundRemovalImageFilter() override = default;

  void
  Validate() override
  {
    if (!this->GetNamedInput("background"))
    {
      throw optics::Error("BackgroundImage is not set");
    }
    this->RequireSameSize("background", "input");
  }

  void
  Compute(optics::DataManager & data) override
  {
    optics::InputPort * background = this->template BindNamedInput<typename TBackgroundImage::PixelType>("background");
    const optics::SubtractReference step{
      data.input.On(data.device), background->On(data.device), m_Wrap, data.output.On(data.device)
    };
    m_Kernels.For(data.device, data.host).Run(this->GetLattice(), step);
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Wrap: " << (m_Wrap ? "On" : "Off") << '\n';
  }

private:
  bool                                      m_Wrap{};
  optics::KernelCache<optics::PhaseKernels> m_Kernels;
};
} // namespace itk

#endif
