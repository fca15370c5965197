// SPDX-License-Identifier: Apache-2.0
#ifndef itkFresnelPropagationImageFilter_h
#define itkFresnelPropagationImageFilter_h

#include "itkPropagationImageFilterBase.h"

namespace itk
{
/** \class FresnelPropagationImageFilter
 * \brief Carries a real or complex field to a parallel plane.
 *
 * Fields go as exp(+ikz). With the distance \f$d\f$ and the wavelength in the medium \f$\lambda\f$, the methods are:
 *
 * - AngularSpectrum, exact: \f$ W = F^{-1}[F(U) \exp(2\pi i d (\sqrt{\lambda^{-2} - f^2} - \lambda^{-1}))] \f$.
 *   Evanescent waves decay whatever the sign of \f$d\f$.
 * - Convolution, its paraxial form: \f$ W = F^{-1}[F(U) \exp(-i\pi\lambda d f^2)] \f$.
 * - Direct, the Fresnel integral as one FFT:
 *   \f$ W(u) = \frac{\delta_x\delta_y}{i\lambda d} \sum_x U(x) \exp(i\pi |u - x|^2 / (\lambda d)) \f$.
 *
 * The first two keep the geometry and hold up to about \f$|d| = N\delta^2/\lambda\f$, for \f$N\f$ pixels of pitch
 * \f$\delta\f$. The direct method holds from there outwards. Its output has the pitch \f$\lambda|d|/(N\delta)\f$ and is
 * centred on the same optical axis, upright for either sign of \f$d\f$. Outside its range a method gives a warning.
 *
 * To reconstruct an object that stood in front of the sensor, carry the hologram back: the distance is negative.
 * The aperture, if set, masks the input where it lies. Pixels must be finite: one NaN spreads over the whole field.
 *
 * After L. Ahrenberg, A. J. Page, B. M. Hennelly, J. B. McDonald and T. J. Naughton, "Using Commodity Graphics
 * Hardware for Real-Time Digital Hologram View-Reconstruction", 2009, Eqs. 3 and 4. The latter has its outer chirp
 * conjugated and its scale factor restored here, so that the field is right and not only the picture.
 *
 * \sa HologramViewImageFilter
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<std::complex<float>, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT FresnelPropagationImageFilter : public PropagationImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(FresnelPropagationImageFilter);

  using Self = FresnelPropagationImageFilter;
  using Superclass = PropagationImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  static_assert(std::is_same_v<typename TOutputImage::PixelType, std::complex<float>>,
                "The output must be std::complex<float>.");

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(FresnelPropagationImageFilter);

  /** Multiplies the field by exp(ikd), which is left out by default. */
  void
  SetIncludeConstantPhase(bool on)
  {
    this->SetParameter(this->m_Settings.constantPhase, on);
  }
  bool
  GetIncludeConstantPhase() const
  {
    return this->m_Settings.constantPhase;
  }
  itkBooleanMacro(IncludeConstantPhase);

protected:
  FresnelPropagationImageFilter() = default;
  ~FresnelPropagationImageFilter() override = default;

  void
  Compute(optics::DataManager & data) override
  {
    this->m_Propagator.Run(data, this->m_Settings, nullptr);
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "IncludeConstantPhase: " << (this->GetIncludeConstantPhase() ? "On" : "Off") << '\n';
  }
};
} // namespace itk

#endif
