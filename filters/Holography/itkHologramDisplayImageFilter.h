// SPDX-License-Identifier: Apache-2.0
#ifndef itkHologramDisplayImageFilter_h
#define itkHologramDisplayImageFilter_h

#include "itkDisplayImageFilterBase.h"

namespace itk
{
/** \class HologramDisplayImageFilter
 * \brief Maps a complex field to an 8-bit picture.
 *
 * \f[ S = 255 \, \frac{(W W^*)^\gamma - T_{min}}{T_{max} - T_{min}} \f]
 *
 * rounded and clamped: Eqs. 7-9 of Ahrenberg et al. (see FresnelPropagationImageFilter). By default the thresholds are
 * automatic and clip 0.1 % of the pixels at each end, so that a zero order or a hot pixel does not darken the picture.
 * They come from 65536 evenly spread pixels, the same on both back ends. A stack gets one scale for all its slices.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<unsigned char, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT HologramDisplayImageFilter
  : public DisplayImageFilterBase<OpticsImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(HologramDisplayImageFilter);

  using Self = HologramDisplayImageFilter;
  using Superclass = DisplayImageFilterBase<OpticsImageFilter<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  static_assert(std::is_same_v<typename TInputImage::PixelType, std::complex<float>>,
                "The input must be std::complex<float>.");

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(HologramDisplayImageFilter);

protected:
  HologramDisplayImageFilter() = default;
  ~HologramDisplayImageFilter() override = default;

  void
  Compute(optics::DataManager & data) override
  {
    this->m_Display.Run(data.device, data.host, data.input.On(data.device), data.output.On(data.device));
  }
};
} // namespace itk

#endif
