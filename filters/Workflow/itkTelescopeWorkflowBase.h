// SPDX-License-Identifier: Apache-2.0
#ifndef itkTelescopeWorkflowBase_h
#define itkTelescopeWorkflowBase_h

#include "itkOpticsApertureMacro.h"
#include "itkOpticsSeriesFilter.h"

namespace itk
{
/** \class TelescopeWorkflowBase
 * \brief The telescope and the seeing, which SpeckleWorkflow and BurstSimulation share. Zero leaves a setting unset.
 * \ingroup Optics
 */
class TelescopeWorkflowBase : public OpticsSeriesFilter
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(TelescopeWorkflowBase);

  using Self = TelescopeWorkflowBase;
  using Superclass = OpticsSeriesFilter;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(TelescopeWorkflowBase);

  itkOpticsApertureMacro();

  /** The seeing as r0, which needs the Diameter. */
  itkOpticsSettingMacro(FriedParameter, double, 0);

  /** The seeing as D/r0, in place of that. */
  itkOpticsSettingMacro(SeeingRatio, double, 0);

#ifndef ITK_WRAPPING_PARSER
#  ifndef ITK_WRAPPING_PARSER
  /** Checks that the settings say the cut-off once and the seeing at most once, and gives them to a filter. */
  template <typename TFilter>
  void
  GiveTelescope(TFilter & filter) const
  {
    this->CheckTelescope();
    filter.SetDiameter(m_Diameter);
    filter.SetWavelength(m_Wavelength);
    filter.SetPixelScale(m_PixelScale);
    filter.SetCutoffFrequency(m_CutoffFrequency);
    filter.SetObstruction(m_Obstruction);
    filter.SetFriedParameter(m_FriedParameter);
    filter.SetSeeingRatio(m_SeeingRatio);
  }

  void
  CheckTelescope() const;
#  endif
#endif

protected:
  explicit TelescopeWorkflowBase(std::string command)
    : OpticsSeriesFilter(std::move(command))
  {}
  ~TelescopeWorkflowBase() override = default;
};
} // namespace itk

#endif
