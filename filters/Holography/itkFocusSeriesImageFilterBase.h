// SPDX-License-Identifier: Apache-2.0
#ifndef itkFocusSeriesImageFilterBase_h
#define itkFocusSeriesImageFilterBase_h

#include "itkOutputGridImageFilterBase.h"

namespace itk
{
/** \class FocusSeriesImageFilterBase
 * \brief The slices of FocusStackImageFilter and AllInFocusImageFilter: slice k lies at Distance + k DistanceStep.
 *
 * All lie on one grid. Where the method's own pitch changes with the distance, the default is the coarsest.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT FocusSeriesImageFilterBase : public OutputGridImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(FocusSeriesImageFilterBase);

  using Self = FocusSeriesImageFilterBase;
  using Superclass = OutputGridImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(FocusSeriesImageFilterBase);

  static_assert(std::is_same_v<typename TOutputImage::PixelType, std::complex<float>> ||
                  std::is_same_v<typename TOutputImage::PixelType, float>,
                "The output must be std::complex<float> for the field, or float for its amplitude.");

  /** Of either sign. Required. */
  itkOpticsParameterMacro(DistanceStep, double, this->m_Sweep.step);

  /** Required. */
  itkOpticsParameterMacro(NumberOfSlices, unsigned int, m_NumberOfSlices);

protected:
  using typename Superclass::Geometry;

  FocusSeriesImageFilterBase() = default;
  ~FocusSeriesImageFilterBase() override = default;

  void
  ComputeOutputGeometry(Geometry & geometry) override
  {
    const double step = this->GetDistanceStep();
    if (step == 0 || m_NumberOfSlices == 0)
    {
      throw optics::Error(step == 0 ? "the distance step is not set" : "the number of slices is not set");
    }
    optics::RequireWithin("the distance step, in mm,", step, -1e6, 1e6);
    optics::RequireWithin("the number of slices", m_NumberOfSlices, 1, 1 << 20);
    const double last = this->GetDistance() + step * (m_NumberOfSlices - 1);
    if (this->GetMethod() == HolographyEnums::Method::Direct && last * this->GetDistance() < 0)
    {
      throw optics::Error("with the direct method all slices must lie on one side of zero");
    }
    this->ResolveGrid(geometry, last);
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "DistanceStep: " << this->GetDistanceStep() << '\n';
    os << indent << "NumberOfSlices: " << this->GetNumberOfSlices() << '\n';
  }

private:
  unsigned int m_NumberOfSlices{};
};
} // namespace itk

#endif
