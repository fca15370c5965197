// SPDX-License-Identifier: Apache-2.0
#ifndef itkKolmogorovBurstImageFilter_h
#define itkKolmogorovBurstImageFilter_h

#include "Speckle/detail/BurstSimulator.h"
#include "itkImageToImageFilter.h"
#include "itkOpticsCompatibility.h"
#include "itkOpticsTelescopeMacro.h"
#include "itkOpticsUnits.h"

/** For a filter that is no OpticsImageFilter, what itkOpticsParameterMacro declares. */
#define itkOpticsPlainParameterMacro(name, type, member)                                                               \
  void Set##name(type value) /* NOLINT(performance-unnecessary-value-param) */                                         \
  {                                                                                                                    \
    if (std::exchange(member, value) != value)                                                                         \
    {                                                                                                                  \
      this->Modified();                                                                                                \
    }                                                                                                                  \
  }                                                                                                                    \
  type Get##name() const                                                                                               \
  {                                                                                                                    \
    return member;                                                                                                     \
  }                                                                                                                    \
  ITK_MACROEND_NOOP_STATEMENT

namespace itk
{
/** \class KolmogorovBurstImageFilter
 * \brief Simulates short exposures of an object through turbulence and a telescope, on the CPU.
 *
 * Each frame has a new phase screen \f$\phi\f$ with the structure function \f$6.88\,(r / r_0)^{5/3}\f$, and is the
 * object convolved with \f$|\mathcal{F}[P\,e^{i\phi}]|^2\f$, for the pupil \f$P\f$ (D. L. Fried, J. Opt. Soc. Am. 56,
 * 1372, 1966). Without a FriedParameter or SeeingRatio the frames are the perfect telescope's image. The burst's mean
 * tilt is taken out, so that its reconstruction lies on that image.
 *
 * \ingroup Optics
 */
class KolmogorovBurstImageFilter : public ImageToImageFilter<Image<float, 2>, Image<float, 3>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(KolmogorovBurstImageFilter);

  using Self = KolmogorovBurstImageFilter;
  using Superclass = ImageToImageFilter<Image<float, 2>, Image<float, 3>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(KolmogorovBurstImageFilter);

  itkOpticsTelescopeMacro(itkOpticsPlainParameterMacro, m_Settings.telescope);

  /** There is no correction by default, and the efficiency is 0.8. With an IsoplanaticRadius the correction fades away
   * from the lock point. */
  itkOpticsCorrectionMacro(itkOpticsPlainParameterMacro, m_Settings.adaptiveOptics);

  /** The default is 100. */
  itkOpticsPlainParameterMacro(NumberOfFrames, unsigned int, m_Settings.frames);

  /** The mean count, with Poisson noise. Zero, the default, keeps the object's scale and adds none. */
  itkOpticsPlainParameterMacro(PhotonsPerPixel, double, m_Settings.photons);

  /** r0 at the right edge over the given one, which holds at the left. The default is 1. */
  itkOpticsPlainParameterMacro(SeeingGradient, double, m_Settings.rightSeeing);

  /** The distance in pixels over which the wavefront changes by 1 rad rms. Zero, the default, is no change at all. */
  itkOpticsPlainParameterMacro(IsoplanaticRadius, double, m_Settings.isoplanaticPixels);

  /** A seed fixes the burst, for one standard library. */
  itkOpticsPlainParameterMacro(Seed, unsigned int, m_Settings.seed);

protected:
  KolmogorovBurstImageFilter() = default;
  ~KolmogorovBurstImageFilter() override = default;

  void
  GenerateOutputInformation() override;

  void
  GenerateInputRequestedRegion() override;

  void
  EnlargeOutputRequestedRegion(DataObject * output) override;

  void
  GenerateData() override;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  optics::SimulationSettings m_Settings;
};
} // namespace itk

#endif
