// SPDX-License-Identifier: Apache-2.0
#ifndef itkHologramViewImageFilter_h
#define itkHologramViewImageFilter_h

#include "itkDisplayImageFilterBase.h"
#include "itkPropagationImageFilterBase.h"

namespace itk
{
/** \class HologramViewImageFilter
 * \brief Makes an 8-bit view of a hologram: aperture, propagation and display in one filter.
 *
 * This is Algorithm 1 of Ahrenberg et al. It gives the picture of FresnelPropagationImageFilter followed by
 * HologramDisplayImageFilter, and has the parameters of both. With both thresholds set, the last FFT writes the picture
 * itself, and a whole view by the convolution or the direct method is two GPU kernels.
 *
 * The aperture masks the hologram where it lies. In the Fresnel approximation that gives the same picture as moving
 * and tilting it (SubApertureImageFilter), and it also holds at steep angles and at zero distance.
 *
 * The slices of a 3-D input are frames. Each gets its own view, all with the same thresholds, in as few kernels as one
 * takes. That is the way to keep up with a camera of many small frames.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<unsigned char, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT HologramViewImageFilter
  : public DisplayImageFilterBase<PropagationImageFilterBase<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(HologramViewImageFilter);

  using Self = HologramViewImageFilter;
  using Superclass = DisplayImageFilterBase<PropagationImageFilterBase<TInputImage, TOutputImage>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(HologramViewImageFilter);

protected:
  HologramViewImageFilter() = default;
  ~HologramViewImageFilter() override = default;

  void
  ComputeOutputGeometry(typename Superclass::Geometry & geometry) override
  {
    auto frames = geometry.region;
    if constexpr (TInputImage::ImageDimension == 3)
    {
      geometry.region.SetSize(2, 1);
    }
    Superclass::ComputeOutputGeometry(geometry);
    for (unsigned int axis = 0; axis < 2; ++axis)
    {
      frames.SetIndex(axis, geometry.region.GetIndex(axis));
      frames.SetSize(axis, geometry.region.GetSize(axis));
    }
    geometry.region = frames;
  }

  void
  Compute(optics::DataManager & data) override
  {
    this->m_Propagator.Run(data, this->m_Settings, &this->m_Display);
  }
};
} // namespace itk

#endif
