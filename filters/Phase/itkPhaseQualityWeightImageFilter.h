// SPDX-License-Identifier: Apache-2.0
#ifndef itkPhaseQualityWeightImageFilter_h
#define itkPhaseQualityWeightImageFilter_h

#include "Phase/detail/PhaseSurvey.h"
#include "itkWrappedPhaseImageFilterBase.h"

namespace itk
{
/** \class PhaseQualityWeightImageFilter
 * \brief A quality map of a wrapped phase, as weights for unwrapping it.
 *
 * \f[ w = (1 + v / 0.1)^{-2} \f]
 *
 * where \f$v\f$ is the variance of the wrapped forward differences at the 3 x 3 (x 3) pixels round each one, in square
 * radians and summed over the axes. An even slope gives 1, noise or a cliff about 0.001, and a masked pixel 0.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<float, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT PhaseQualityWeightImageFilter : public WrappedPhaseImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(PhaseQualityWeightImageFilter);

  using Self = PhaseQualityWeightImageFilter;
  using Superclass = WrappedPhaseImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(PhaseQualityWeightImageFilter);

protected:
  PhaseQualityWeightImageFilter() = default;
  ~PhaseQualityWeightImageFilter() override = default;

  void
  Compute(optics::DataManager & data) override
  {
    m_Survey.WriteQualityWeights(data, this->BindPhaseInput());
  }

private:
  optics::PhaseSurvey m_Survey;
};
} // namespace itk

#endif
