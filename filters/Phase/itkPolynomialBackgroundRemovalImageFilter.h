// SPDX-License-Identifier: Apache-2.0
#ifndef itkPolynomialBackgroundRemovalImageFilter_h
#define itkPolynomialBackgroundRemovalImageFilter_h

#include "Phase/detail/Background.h"
#include "itkPhaseImageFilterBase.h"

namespace itk
{
/** \class PolynomialBackgroundRemovalImageFilter
 * \brief Subtracts the polynomial that fits the background of an unwrapped phase, by least squares.
 *
 * Order 0 is an offset, 1 adds tilt and 2 curvature. The polynomial is in all the image's coordinates.
 *
 * The background is where the mask image is not zero. Without a mask it is found, as the flat layer of pixels that the
 * objects all lie above, or all below. A tenth of the image is enough for that, if it is spread out. NaN pixels take no
 * part, and stay NaN.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<float, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT PolynomialBackgroundRemovalImageFilter
  : public PhaseImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(PolynomialBackgroundRemovalImageFilter);

  using Self = PolynomialBackgroundRemovalImageFilter;
  using Superclass = PhaseImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  using typename Superclass::MaskImageType;

  static_assert(std::is_arithmetic_v<typename TInputImage::PixelType> &&
                  std::is_same_v<typename TOutputImage::PixelType, float>,
                "The input must be real, and the output float.");

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(PolynomialBackgroundRemovalImageFilter);

  /** Up to 6. The default is 1. */
  itkOpticsParameterMacro(Order, unsigned int, m_Order);

  /** Not zero in the pixels that are fitted. */
  itkOpticsSetInputMacro(MaskImage, "background mask", MaskImageType);

  /** On by default. If it is off and there is no mask, all pixels are fitted. */
  itkOpticsParameterMacro(FindBackground, bool, m_FindBackground);
  itkBooleanMacro(FindBackground);

  /** The pixels that were fitted. */
  SizeValueType
  GetNumberOfBackgroundPixels() const
  {
    return m_Findings.pixels;
  }

  /** Their share of the image. */
  double
  GetBackgroundShare() const
  {
    return m_Findings.share;
  }

  /** Their standard deviation round the polynomial. */
  double
  GetResidual() const
  {
    return m_Findings.residual;
  }

  /** False if it was to be found, and nothing is flat enough to be one. The fit is then to the objects. */
  bool
  GetBackgroundFound() const
  {
    return m_Findings.isSure;
  }

protected:
  PolynomialBackgroundRemovalImageFilter() = default;
  ~PolynomialBackgroundRemovalImageFilter() override = default;

  void
  Validate() override
  {
    if (m_Order > optics::Polynomial::MostOrder)
    {
      throw optics::Error(optics::Text("Order is ", m_Order, "; the most is ", optics::Polynomial::MostOrder));
    }
    this->RequireSameSize("background mask", "phase");
  }

  void
  Compute(optics::DataManager & data) override
  {
    optics::InputPort * mask = this->template BindNamedInput<unsigned char>("background mask");
    m_Findings = m_Fitter.Run(data, this->GetLattice().Squeezed(), static_cast<int>(m_Order), mask, m_FindBackground);
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Order: " << m_Order << '\n';
    os << indent << "FindBackground: " << (m_FindBackground ? "On" : "Off") << '\n';
    os << indent << "NumberOfBackgroundPixels: " << m_Findings.pixels << '\n';
  }

private:
  unsigned int                       m_Order{ 1 };
  bool                               m_FindBackground{ true };
  optics::BackgroundFitter::Findings m_Findings;
  optics::BackgroundFitter           m_Fitter;
};
} // namespace itk

#endif
