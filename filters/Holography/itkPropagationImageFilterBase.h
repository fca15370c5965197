// SPDX-License-Identifier: Apache-2.0
#ifndef itkPropagationImageFilterBase_h
#define itkPropagationImageFilterBase_h

#include "Holography/detail/Propagator.h"
#include "itkHologramImageFilterBase.h"
#include "itkHolographyEnums.h"

namespace itk
{
/** \class PropagationImageFilterBase
 * \brief The parameters and the geometry that FresnelPropagationImageFilter and HologramViewImageFilter share.
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT PropagationImageFilterBase : public HologramImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(PropagationImageFilterBase);

  using Self = PropagationImageFilterBase;
  using Superclass = HologramImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  using MethodEnum = HolographyEnums::Method;

  itkOverrideGetNameOfClassMacro(PropagationImageFilterBase);

  /** The default is the angular spectrum. */
  void
  SetMethod(MethodEnum method)
  {
    this->SetParameter(m_Settings.method, method);
  }
  MethodEnum
  GetMethod() const
  {
    return m_Settings.method;
  }

  /** The margin on each side, as a fraction of the size, rounded up to a fast FFT length: 0.5 doubles the window.
   * The direct method returns the whole window at a finer pitch; the others crop it. The default is none. */
  void
  SetPadding(double fraction)
  {
    this->SetParameter(m_Settings.padding, fraction);
  }
  double
  GetPadding() const
  {
    return m_Settings.padding;
  }

  /** Fills the margin, and what lies outside the aperture, with the mean instead of zero, so that the edge of an
   * in-line hologram does not diffract. The direct method ignores it. */
  void
  SetPadWithMean(bool on)
  {
    this->SetParameter(m_Settings.padWithMean, on);
  }
  bool
  GetPadWithMean() const
  {
    return m_Settings.padWithMean;
  }
  itkBooleanMacro(PadWithMean);

  /** Subtracts the mean over the aperture first, which suppresses the zero order of a raw frame. */
  void
  SetRemoveMean(bool on)
  {
    this->SetParameter(m_Settings.removeMean, on);
  }
  bool
  GetRemoveMean() const
  {
    return m_Settings.removeMean;
  }
  itkBooleanMacro(RemoveMean);

  /** Drops the waves that would move sideways by more than half the window and wrap round. The direct method
   * ignores it. */
  void
  SetBandLimit(bool on)
  {
    this->SetParameter(m_Settings.bandLimit, on);
  }
  bool
  GetBandLimit() const
  {
    return m_Settings.bandLimit;
  }
  itkBooleanMacro(BandLimit);

  /** The most GPU memory to take, in bytes; zero, the default, sets no limit. If the work does not fit under it, or
   * in what the GPU has free, the field stays on the host and goes through the GPU by rows and columns. The CPU
   * always works that way, and the limit only keeps it from holding a spectrum for the next distance. */
  void
  SetMemoryLimit(SizeValueType bytes)
  {
    this->SetParameter(m_Settings.memoryLimit, std::size_t{ bytes });
  }
  SizeValueType
  GetMemoryLimit() const
  {
    return m_Settings.memoryLimit;
  }

  /** Whether the last run went through the GPU by rows and columns. */
  bool
  GetLowMemoryModeUsed() const
  {
    return m_Propagator.UsedStrips();
  }

  /** The range of |distance| in which the method is sampled finely enough, as of UpdateOutputInformation(). */
  double
  GetMinimumValidDistance() const
  {
    return m_Settings.ValidDistances()[0];
  }
  double
  GetMaximumValidDistance() const
  {
    return m_Settings.ValidDistances()[1];
  }

  /** Empty if the distance is in that range. Otherwise the filter also issues it as a warning, once. */
  std::string
  GetSamplingWarning() const
  {
    return m_SamplingWarning;
  }

protected:
  using typename Superclass::Geometry;

  PropagationImageFilterBase() = default;
  ~PropagationImageFilterBase() override = default;

  void
  ComputeOutputGeometry(Geometry & geometry) override;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

  optics::PropagationSettings m_Settings;
  optics::Propagator          m_Propagator;

private:
  std::string m_SamplingWarning;
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkPropagationImageFilterBase.hxx"
#endif

#endif
