// SPDX-License-Identifier: Apache-2.0
#ifndef itkWavefrontFlatteningImageFilter_h
#define itkWavefrontFlatteningImageFilter_h

#include "Core/detail/Checks.h"
#include "Holography/detail/WavefrontFitter.h"
#include "itkOpticsImageFilter.h"

namespace itk
{
/** \class WavefrontFlatteningImageFilter
 * \brief Takes offset, tilt and curvature off the phase of a complex field, without unwrapping it.
 *
 * \f[ U' = U \exp(-i (a + b x + c y + d x^2 + e x y + f y^2)) \f]
 *
 * The polynomial is fitted to the background: first to the phase's slope from pixel to pixel, then to its differences
 * over longer and longer baselines. Each fit ignores what lies far from it, so objects do not bend it as long as a
 * third of the lit part is empty. The background ends up at zero radians, and the amplitude is kept.
 *
 * \sa PolynomialBackgroundRemovalImageFilter for a phase that is unwrapped.
 * \ingroup Optics
 */
template <typename TImage>
class ITK_TEMPLATE_EXPORT WavefrontFlatteningImageFilter : public OpticsImageFilter<TImage, TImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(WavefrontFlatteningImageFilter);

  using Self = WavefrontFlatteningImageFilter;
  using Superclass = OpticsImageFilter<TImage, TImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(WavefrontFlatteningImageFilter);

  static_assert(std::is_same_v<typename TImage::PixelType, std::complex<float>>,
                "The field must be std::complex<float>.");

  /** 0 is the offset, 1 adds the tilt, and 2, the default, the curvature. */
  itkOpticsParameterMacro(Order, unsigned int, m_Order);

  /** False if no such polynomial fits a third of the field, as with speckle. The output is then the input. */
  bool
  GetBackgroundFound() const
  {
    return m_Findings.isFound;
  }

  /** Of the lit area, that within 0.1 rad of the polynomial. If it is small, the polynomial may follow the objects. */
  double
  GetBackgroundShare() const
  {
    return m_Findings.share;
  }

protected:
  using typename Superclass::Geometry;

  WavefrontFlatteningImageFilter() = default;
  ~WavefrontFlatteningImageFilter() override = default;

  void
  ComputeOutputGeometry(Geometry & geometry) override
  {
    optics::RequireSinglePlane(geometry.region);
    optics::RequireWithin("the order", m_Order, 0, 2);
    if (std::min(geometry.region.GetSize(0), geometry.region.GetSize(1)) < 16)
    {
      throw optics::Error("a field needs at least 16 pixels each way to be flattened");
    }
  }

  void
  Compute(optics::DataManager & data) override
  {
    m_Findings = m_Fitter.Run(data, m_Order);
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Order: " << this->GetOrder() << '\n';
    os << indent << "BackgroundFound: " << this->GetBackgroundFound() << '\n';
  }

private:
  unsigned int                      m_Order{ 2 };
  optics::WavefrontFitter::Findings m_Findings;
  optics::WavefrontFitter           m_Fitter;
};
} // namespace itk

#endif
