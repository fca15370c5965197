// SPDX-License-Identifier: Apache-2.0
#ifndef itkDisplayImageFilterBase_h
#define itkDisplayImageFilterBase_h

#include "Holography/detail/Display.h"
#include "itkOpticsImageFilter.h"

namespace itk
{
/** \class DisplayImageFilterBase
 * \brief Adds gamma and thresholds to the filter class it derives from.
 * \sa HologramDisplayImageFilter for their meaning.
 * \ingroup Optics
 */
template <typename TParent>
class ITK_TEMPLATE_EXPORT DisplayImageFilterBase : public TParent
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(DisplayImageFilterBase);

  using Self = DisplayImageFilterBase;
  using Superclass = TParent;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  static_assert(std::is_same_v<typename TParent::OutputPixelType, unsigned char>, "The output must be unsigned char.");

  itkOverrideGetNameOfClassMacro(DisplayImageFilterBase);

  /** The power of the intensity to show, up to 2: 0.5, the default, is the amplitude. */
  void
  SetGamma(double gamma)
  {
    this->SetParameter(m_Display.gamma, gamma);
  }
  double
  GetGamma() const
  {
    return m_Display.gamma;
  }

  /** The value of intensity^gamma that becomes black. NaN, the default, is automatic. */
  void
  SetLowerThreshold(double threshold)
  {
    this->SetParameter(m_Display.lower, threshold);
  }
  double
  GetLowerThreshold() const
  {
    return m_Display.lower;
  }

  /** The value of intensity^gamma that becomes white. NaN, the default, is automatic. */
  void
  SetUpperThreshold(double threshold)
  {
    this->SetParameter(m_Display.upper, threshold);
  }
  double
  GetUpperThreshold() const
  {
    return m_Display.upper;
  }

  /** Makes both thresholds automatic again. */
  void
  UseAutomaticThresholds()
  {
    this->SetLowerThreshold(NAN);
    this->SetUpperThreshold(NAN);
  }

  /** The thresholds of the last picture, automatic or not. Setting them keeps the scale fixed for later frames. */
  double
  GetAppliedLowerThreshold() const
  {
    return m_Display.AppliedThresholds()[0];
  }
  double
  GetAppliedUpperThreshold() const
  {
    return m_Display.AppliedThresholds()[1];
  }

protected:
  using typename Superclass::Geometry;

  DisplayImageFilterBase() = default;
  ~DisplayImageFilterBase() override = default;

  void
  ComputeOutputGeometry(Geometry & geometry) override
  {
    m_Display.Validate();
    Superclass::ComputeOutputGeometry(geometry);
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Gamma: " << m_Display.gamma << '\n';
    os << indent << "LowerThreshold: " << m_Display.lower << '\n';
    os << indent << "UpperThreshold: " << m_Display.upper << '\n';
  }

  optics::Display m_Display;
};
} // namespace itk

#endif
