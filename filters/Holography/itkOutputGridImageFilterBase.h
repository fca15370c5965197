// SPDX-License-Identifier: Apache-2.0
#ifndef itkOutputGridImageFilterBase_h
#define itkOutputGridImageFilterBase_h

#include "Core/detail/Checks.h"
#include "Holography/detail/FocusSweep.h"
#include "itkFreeSpaceImageFilterBase.h"

namespace itk
{
/** \class OutputGridImageFilterBase
 * \brief The parameters of the filters that reconstruct on a grid of the user's choice.
 *
 * Samples beyond the field of view that the hologram determines are zero.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT OutputGridImageFilterBase : public FreeSpaceImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(OutputGridImageFilterBase);

  using Self = OutputGridImageFilterBase;
  using Superclass = FreeSpaceImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(OutputGridImageFilterBase);

  using typename Superclass::PitchType;

  /** How far the field is carried forward; a negative distance carries it back. Required. */
  itkOpticsParameterMacro(Distance, double, m_Distance);

  /** Zero, the default, is the pitch that the method itself yields. */
  void
  SetOutputPitch(const PitchType & pitch)
  {
    this->SetParameter(m_OutputPitch, pitch);
  }
  void
  SetOutputPitch(double pitch)
  {
    this->SetOutputPitch(MakeVector(pitch, pitch));
  }
  itkGetConstReferenceMacro(OutputPitch, PitchType);

  /** Zero, the default, is the size that the method itself yields. */
  itkOpticsParameterMacro(OutputSize, Size<2>, m_OutputSize);

  /** Where the output's centre pixel lies, from the optical axis, along the image's axes. The default is on it. */
  itkOpticsParameterMacro(OutputCentre, PitchType, m_OutputCentre);

protected:
  using typename Superclass::Geometry;

  OutputGridImageFilterBase() = default;
  ~OutputGridImageFilterBase() override = default;

  /** For planes from the filter's distance to `last`. By default the grid holds the widest of their fields of view. */
  void
  ResolveGrid(Geometry & geometry, double last)
  {
    this->ResolveSettings(geometry, { this->GetDistance(), last });
    m_Sweep.settings = this->m_Settings;
    optics::PropagationSettings atLast = this->m_Settings;
    atLast.light.distance = last;
    for (int axis = 0; axis < 2; ++axis)
    {
      const double ownPitch = std::max(this->m_Settings.OutputPitch(axis), atLast.OutputPitch(axis));
      const double pitch = m_OutputPitch[axis] != 0 ? m_OutputPitch[axis] : ownPitch;
      optics::RequireWithin("the output pitch, in mm,", pitch, 1e-9, 1e6);
      optics::RequireWithin("the output size", static_cast<double>(m_OutputSize[axis]), 0, 1 << 20);
      optics::RequireWithin("the output centre, in mm,", m_OutputCentre[axis], -1e6, 1e6);
      const int size = m_OutputSize[axis] > 0 ? static_cast<int>(m_OutputSize[axis]) : atLast.OutputSize(axis);
      m_Sweep.grid[axis] = { size, pitch, m_OutputCentre[axis] };
      this->Regrid(geometry, axis, size, pitch, m_OutputCentre[axis]);
    }
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Distance: " << m_Distance << '\n';
    os << indent << "OutputPitch: " << this->GetOutputPitch() << '\n';
    os << indent << "OutputSize: " << this->GetOutputSize() << '\n';
    os << indent << "OutputCentre: " << this->GetOutputCentre() << '\n';
  }

  optics::FocusSweep m_Sweep;

private:
  double    m_Distance{ optics::Unset };
  PitchType m_OutputPitch{};
  Size<2>   m_OutputSize{};
  PitchType m_OutputCentre{};
};
} // namespace itk

#endif
