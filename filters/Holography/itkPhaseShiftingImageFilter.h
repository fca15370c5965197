// SPDX-License-Identifier: Apache-2.0
#ifndef itkPhaseShiftingImageFilter_h
#define itkPhaseShiftingImageFilter_h

#include "Holography/detail/PhaseShifter.h"
#include "itkOpticsImageFilter.h"

namespace itk
{
/** \class PhaseShiftingImageFilter
 * \brief Makes a complex field of three or more phase-shifted frames, which are the slices of its input.
 *
 * Each pixel is fitted by least squares to
 *
 * \f[ I_k = g_k (A + B \cos(\varphi + \delta_k)) \f]
 *
 * and the output is \f$(B / 2) \exp(i\varphi)\f$: for frames \f$|R + O \exp(i\delta_k)|^2\f$ that is \f$O R^*\f$. Four
 * quarter waves give \f$((I_0 - I_2) + i (I_3 - I_1)) / 4\f$. Angles are in radians.
 *
 * With given steps the gains \f$g_k\f$ are 1. Otherwise both are estimated, from 16384 pixels, by turns with the phase
 * (after Wang and Han). That cannot tell which way the steps go, and throws if the phase varies too little across the
 * frame for its noise.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<std::complex<float>, 2>>
class ITK_TEMPLATE_EXPORT PhaseShiftingImageFilter : public OpticsImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(PhaseShiftingImageFilter);

  using Self = PhaseShiftingImageFilter;
  using Superclass = OpticsImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(PhaseShiftingImageFilter);

  static_assert(TInputImage::ImageDimension == 3 && std::is_arithmetic_v<typename TInputImage::PixelType> &&
                  std::is_same_v<typename TOutputImage::PixelType, std::complex<float>>,
                "The input must be a real stack, and the output std::complex<float>.");

  /** One for each frame. Empty, the default, estimates them. */
  itkOpticsParameterMacro(PhaseSteps, const std::vector<double> &, m_Shifter.shifts);

  /** Estimated steps rise from zero, or with this fall, which negates the phase. */
  itkOpticsParameterMacro(StepsFall, bool, m_Shifter.falling);
  itkBooleanMacro(StepsFall);

  /** Those of the last run. */
  std::vector<double>
  GetAppliedPhaseSteps() const
  {
    return m_Applied.shifts;
  }
  std::vector<double>
  GetAppliedGains() const
  {
    return m_Applied.gains;
  }

  /** What the model leaves of the frames, as a share of the fringes' amplitude B. Three frames always fit. */
  double
  GetResidual() const
  {
    return m_Applied.residual;
  }

  /** The part of that which is no noise, but comes of wrong steps or gains. */
  double
  GetMisfit() const
  {
    return m_Applied.misfit;
  }

protected:
  using typename Superclass::Geometry;

  PhaseShiftingImageFilter() = default;
  ~PhaseShiftingImageFilter() override = default;

  void
  ComputeOutputGeometry([[maybe_unused]] Geometry & geometry) override
  {
    m_Shifter.Validate(this->GetNamedInput(this->GetPrimaryInputName())->GetLargestPossibleRegion().GetSize(2));
    if constexpr (TOutputImage::ImageDimension == 3)
    {
      geometry.region.SetSize(2, 1);
    }
  }

  void
  Compute(optics::DataManager & data) override
  {
    m_Applied = m_Shifter.Run(data);
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "PhaseSteps:";
    for (const double shift : m_Shifter.shifts)
    {
      os << ' ' << shift;
    }
    os << '\n' << indent << "StepsFall: " << m_Shifter.falling << '\n';
  }

private:
  optics::PhaseShifter m_Shifter;
  optics::ShiftModel   m_Applied;
};
} // namespace itk

#endif
