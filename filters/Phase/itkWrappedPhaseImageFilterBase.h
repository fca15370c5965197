// SPDX-License-Identifier: Apache-2.0
#ifndef itkWrappedPhaseImageFilterBase_h
#define itkWrappedPhaseImageFilterBase_h

#include "itkPhaseImageFilterBase.h"

namespace itk
{
/** \class WrappedPhaseImageFilterBase
 * \brief Base of the filters that read a wrapped phase.
 *
 * The input is one of:
 * - radians, from -pi to pi, from 0 to 2 pi, or anywhere within 2.2 pi of zero; beyond that Update() throws;
 * - a complex field, whose argument is taken;
 * - any numbers with an input range. Integers need one.
 *
 * A pixel is masked if it is NaN, infinite or a complex zero, or if the mask image is zero there. The mask must have
 * the input's size; its place in space is not looked at. An axis of length 1 is ignored.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT WrappedPhaseImageFilterBase : public PhaseImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(WrappedPhaseImageFilterBase);

  using Self = WrappedPhaseImageFilterBase;
  using Superclass = PhaseImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  using typename Superclass::MaskImageType;

  static_assert(std::is_same_v<typename TOutputImage::PixelType, float>, "The output must be float.");

  itkOverrideGetNameOfClassMacro(WrappedPhaseImageFilterBase);

  /** Zero where a pixel is to be left out. */
  itkOpticsSetInputMacro(MaskImage, "mask", MaskImageType);

  /** `minimum` stands for -pi. The period is maximum - minimum, and one more for integer pixel types: 0..4095 has 4096
   * steps. Integers outside the range are an error; other values wrap. (0, 0) goes back to radians. */
  void
  SetInputRange(double minimum, double maximum)
  {
    this->SetParameter(m_Input.minimum, minimum);
    this->SetParameter(m_Input.maximum, maximum);
  }

  double
  GetInputMinimum() const
  {
    return m_Input.minimum;
  }

  double
  GetInputMaximum() const
  {
    return m_Input.maximum;
  }

protected:
  WrappedPhaseImageFilterBase() = default;
  ~WrappedPhaseImageFilterBase() override = default;

  void
  Validate() override
  {
    m_Input.Validate(optics::PixelTypeOf<typename TInputImage::PixelType>());
    this->RequireSameSize("mask", "phase");
  }

  /** For Compute. */
  optics::PhaseInput
  BindPhaseInput()
  {
    optics::PhaseInput input = m_Input;
    input.lattice = this->GetLattice().Squeezed();
    input.mask = this->template BindNamedInput<unsigned char>("mask");
    return input;
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "InputRange: " << m_Input.minimum << ", " << m_Input.maximum << '\n';
  }

private:
  optics::PhaseInput m_Input;
};
} // namespace itk

#endif
