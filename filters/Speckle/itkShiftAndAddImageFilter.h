// SPDX-License-Identifier: Apache-2.0
#ifndef itkShiftAndAddImageFilter_h
#define itkShiftAndAddImageFilter_h

#include "itkBurstImageFilterBase.h"

namespace itk
{
/** \class ShiftAndAddImageFilter
 * \brief The mean of a burst's aligned frames: the baseline for speckle masking, and with SelectedFraction lucky
 * imaging.
 *
 * \f[ O(\mathbf{x}) = \frac{1}{K} \sum_k I_k(\mathbf{x} + \mathbf{s}_k) \f]
 *
 * The shifts, in pixels, are those at which each tile of a frame agrees best with the mean. They remove the image
 * motion but not the blur, so it needs to know nothing of the telescope.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<float, 2>>
class ITK_TEMPLATE_EXPORT ShiftAndAddImageFilter : public BurstImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(ShiftAndAddImageFilter);

  using Self = ShiftAndAddImageFilter;
  using Superclass = BurstImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(ShiftAndAddImageFilter);

protected:
  ShiftAndAddImageFilter() = default;
  ~ShiftAndAddImageFilter() override = default;
};
} // namespace itk

#endif
