// SPDX-License-Identifier: Apache-2.0
#ifndef itkFreeSpaceImageFilterBase_h
#define itkFreeSpaceImageFilterBase_h

#include "itkHologramImageFilterBase.h"
#include "itkHolographyEnums.h"

namespace itk
{
/** \class FreeSpaceImageFilterBase
 * \brief The method, the padding and the illumination of every filter that propagates.
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT FreeSpaceImageFilterBase : public HologramImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(FreeSpaceImageFilterBase);

  using Self = FreeSpaceImageFilterBase;
  using Superclass = HologramImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(FreeSpaceImageFilterBase);

  using MethodEnum = HolographyEnums::Method;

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

  /** How far in front of the input plane a point source lies, on the optical axis; zero, the default, is a plane wave.
   * Input and output are then the field over the illumination. At the distance d the source, at L, magnifies by
   * L / (L + d), and the output has the object's own scale. This holds while the sensor looks small from the source. */
  itkOpticsParameterMacro(SourceDistance, double, m_Settings.sourceDistance);

  /** That magnification, as of UpdateOutputInformation(). */
  double
  GetMagnification() const
  {
    return m_Settings.Magnification();
  }

  /** The highest frequency in the input, in cycles a pixel: the radius of a demodulated sideband, say. The default is
   * 0.5. A lower one filters nothing, but widens the valid range and lets autofocus take longer steps. */
  itkOpticsParameterMacro(Bandwidth, double, m_Settings.bandwidth);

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

  FreeSpaceImageFilterBase() = default;
  ~FreeSpaceImageFilterBase() override = default;

  /** Completes and checks the settings, for a propagation by each of `distances`; they keep the first. */
  void
  ResolveSettings(Geometry & geometry, std::initializer_list<double> distances);

  /** Gives the geometry a new size and pitch, with its centre pixel at `centre` from the optical axis. */
  void
  Regrid(Geometry & geometry, unsigned int axis, int size, double pitch, double centre = 0) const;

  /** To the grid that the method yields. */
  void
  UseOwnGrid(Geometry & geometry) const;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

  optics::PropagationSettings m_Settings;

private:
  std::string m_SamplingWarning;
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkFreeSpaceImageFilterBase.hxx"
#endif

#endif
