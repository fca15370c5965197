// SPDX-License-Identifier: Apache-2.0
#ifndef itkLeastSquaresPhaseUnwrappingImageFilter_h
#define itkLeastSquaresPhaseUnwrappingImageFilter_h

#include "itkPhaseUnwrappingImageFilterBase.h"

namespace itk
{
/** \class LeastSquaresPhaseUnwrappingImageFilter
 * \brief The smooth phase whose differences are nearest to the wrapped ones.
 *
 * It minimises \f$\sum w\,(\Delta\phi - \mathrm{wrap}(\Delta\psi))^2\f$ over all edges: Eq. 11 of Mistry et al. (see
 * MinimumLpNormPhaseUnwrappingImageFilter). Without a mask or weights a few iterations solve that; with them the
 * default limits are 500 iterations and a tolerance of 1e-6.
 *
 * Where the input has residues the result is NOT congruent with it, and its slopes are too shallow. Each island gets
 * the constant that brings it nearest to the input. The minimum Lp norm filter with p = 2 rounds it to be congruent.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<float, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT LeastSquaresPhaseUnwrappingImageFilter
  : public PhaseUnwrappingImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(LeastSquaresPhaseUnwrappingImageFilter);

  using Self = LeastSquaresPhaseUnwrappingImageFilter;
  using Superclass = PhaseUnwrappingImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(LeastSquaresPhaseUnwrappingImageFilter);

protected:
  LeastSquaresPhaseUnwrappingImageFilter()
  {
    this->m_Settings.leastSquares = true;
    this->m_Settings.innerIterations = 500;
    this->m_Settings.tolerance = 1e-6;
  }
  ~LeastSquaresPhaseUnwrappingImageFilter() override = default;
};
} // namespace itk

#endif
