// SPDX-License-Identifier: Apache-2.0
#ifndef itkPropagationImageFilterBase_h
#define itkPropagationImageFilterBase_h

#include "Holography/detail/Propagator.h"
#include "itkFreeSpaceImageFilterBase.h"

namespace itk
{
/** \class PropagationImageFilterBase
 * \brief The distance and the memory limit that FresnelPropagationImageFilter and HologramViewImageFilter share.
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT PropagationImageFilterBase : public FreeSpaceImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(PropagationImageFilterBase);

  using Self = PropagationImageFilterBase;
  using Superclass = FreeSpaceImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(PropagationImageFilterBase);

  /** How far the field is carried forward; a negative distance carries it back. Required. */
  itkOpticsParameterMacro(Distance, double, m_Distance);

  /** The most GPU memory to take, in bytes; zero, the default, sets no limit. If the work does not fit under it, or
   * in what the GPU has free, the field stays on the host and goes through the GPU by rows and columns. The CPU
   * always works that way, and the limit only keeps it from holding a spectrum for the next distance. */
  void
  SetMemoryLimit(SizeValueType bytes)
  {
    this->SetParameter(this->m_Settings.memoryLimit, std::size_t{ bytes });
  }
  SizeValueType
  GetMemoryLimit() const
  {
    return this->m_Settings.memoryLimit;
  }

  /** Whether the last run went through the GPU by rows and columns. */
  bool
  GetLowMemoryModeUsed() const
  {
    return m_Propagator.UsedStrips();
  }

protected:
  using typename Superclass::Geometry;

  PropagationImageFilterBase() = default;
  ~PropagationImageFilterBase() override = default;

  void
  ComputeOutputGeometry(Geometry & geometry) override
  {
    this->ResolveSettings(geometry, { this->GetDistance() });
    this->UseOwnGrid(geometry);
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Distance: " << m_Distance << '\n';
    os << indent << "MemoryLimit: " << this->GetMemoryLimit() << '\n';
  }

  optics::Propagator m_Propagator;

private:
  double m_Distance{ optics::Unset };
};
} // namespace itk

#endif
