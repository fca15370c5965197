// SPDX-License-Identifier: Apache-2.0
#ifndef itkPhaseResidueMapImageFilter_h
#define itkPhaseResidueMapImageFilter_h

#include "Phase/detail/PhaseSurvey.h"
#include "itkWrappedPhaseImageFilterBase.h"

namespace itk
{
/** \class PhaseResidueMapImageFilter
 * \brief Marks the loops of four pixels round which a wrapped phase does not close.
 *
 * In an image, pixel (x, y) gets the sum of the wrapped differences along (x, y), (x+1, y), (x+1, y+1), (x, y+1) and
 * back, in cycles: -1, 0 or 1. In a volume it gets the number of such loops, in the three planes, that do not close.
 * A loop with a masked corner counts as closed.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<float, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT PhaseResidueMapImageFilter : public WrappedPhaseImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(PhaseResidueMapImageFilter);

  using Self = PhaseResidueMapImageFilter;
  using Superclass = WrappedPhaseImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(PhaseResidueMapImageFilter);

  itkGetConstMacro(NumberOfResidues, SizeValueType);

protected:
  PhaseResidueMapImageFilter() = default;
  ~PhaseResidueMapImageFilter() override = default;

  void
  Compute(optics::DataManager & data) override
  {
    m_NumberOfResidues = m_Survey.WriteResidues(data, this->BindPhaseInput());
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "NumberOfResidues: " << m_NumberOfResidues << '\n';
  }

private:
  optics::PhaseSurvey m_Survey;
  SizeValueType       m_NumberOfResidues{};
};
} // namespace itk

#endif
