// SPDX-License-Identifier: Apache-2.0
#ifndef itkHologramNormalizationImageFilter_h
#define itkHologramNormalizationImageFilter_h

#include "Holography/detail/FrameOperations.h"
#include "itkOpticsImageFilter.h"

namespace itk
{
/** \class HologramNormalizationImageFilter
 * \brief Takes the dark frame and the illumination out of an in-line hologram.
 *
 * \f[ H = (I - D) / (B - D) \f]
 *
 * with a background \f$B\f$, recorded without the object, and a dark frame \f$D\f$. Both are optional, and have the
 * input's size. Where \f$B \le D\f$ the result is 1, as if nothing were there.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<float, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT HologramNormalizationImageFilter : public OpticsImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(HologramNormalizationImageFilter);

  using Self = HologramNormalizationImageFilter;
  using Superclass = OpticsImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(HologramNormalizationImageFilter);

  static_assert(std::is_arithmetic_v<typename TInputImage::PixelType> &&
                  std::is_same_v<typename TOutputImage::PixelType, float>,
                "The input must be real, and the output float.");

  using CalibrationImageType = Image<float, TInputImage::ImageDimension>;

  /** Frames of the hologram's size: the background without the sample, and the dark frame without light. */
  itkOpticsSetInputMacro(BackgroundImage, "background", CalibrationImageType);
  itkOpticsSetInputMacro(DarkImage, "dark frame", CalibrationImageType);

  /** The pixels in which the background is not above the dark frame. If that is all of them, Update() throws. */
  itkGetConstMacro(NumberOfUnlitPixels, SizeValueType);

protected:
  using typename Superclass::Geometry;

  HologramNormalizationImageFilter() = default;
  ~HologramNormalizationImageFilter() override = default;

  void
  ComputeOutputGeometry(Geometry &) override
  {
    this->RequireSameSize("background", "hologram");
    this->RequireSameSize("dark frame", "hologram");
  }

  void
  Compute(optics::DataManager & data) override
  {
    m_NumberOfUnlitPixels = optics::NormalizeHologram(m_Engine,
                                                      data,
                                                      this->template BindNamedInput<float>("background"),
                                                      this->template BindNamedInput<float>("dark frame"));
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "NumberOfUnlitPixels: " << this->GetNumberOfUnlitPixels() << '\n';
  }

private:
  optics::FieldEngine m_Engine;
  SizeValueType       m_NumberOfUnlitPixels{};
};
} // namespace itk

#endif
