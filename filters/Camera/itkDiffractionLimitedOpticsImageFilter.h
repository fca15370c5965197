// SPDX-License-Identifier: Apache-2.0
#ifndef itkDiffractionLimitedOpticsImageFilter_h
#define itkDiffractionLimitedOpticsImageFilter_h

#include "Camera/detail/Convolver.h"
#include "itkThinLensImageFilterBase.h"

namespace itk
{
/** \class DiffractionLimitedOpticsImageFilter
 * \brief The image of a scene through a perfect lens with a round pupil.
 *
 * \f[ H(\rho) = \frac{2}{\pi} \left( \arccos u - u \sqrt{1 - u^2} \right), \quad u = \rho \lambda N < 1 \f]
 *
 * with the frequency \f$\rho\f$ in cycles/mm and the f-number N. As in ISET, the cut-off takes no account of the
 * magnification. H is computed where it is applied, and never stored.
 *
 * D. Sheffield, "Accelerating optics simulations on modern graphics processing hardware", 2009, Algorithm 2.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<float, 3>>
class ITK_TEMPLATE_EXPORT DiffractionLimitedOpticsImageFilter
  : public ThinLensImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(DiffractionLimitedOpticsImageFilter);

  using Self = DiffractionLimitedOpticsImageFilter;
  using Superclass = ThinLensImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(DiffractionLimitedOpticsImageFilter);

  itkOpticsPaddingMacro();

  /** Pixels too coarse for the OTF ring beside bright points, to below zero. Clipping that adds light, and is
   * off by default. */
  itkOpticsParameterMacro(ClipNegatives, bool, m_ClipNegatives);
  itkBooleanMacro(ClipNegatives);

  /** With the padding, once the output's information is updated. */
  Size<2>
  GetPaddedSize() const
  {
    return MakeSize(this->m_Shot.padded[0], this->m_Shot.padded[1]);
  }

protected:
  DiffractionLimitedOpticsImageFilter() = default;
  ~DiffractionLimitedOpticsImageFilter() override = default;

  void
  PlanShot(optics::Shot & shot) override
  {
    optics::RequireSet("FNumber", this->GetFNumber());
    Superclass::PlanShot(shot);
    shot.PadForFft(this->m_Settings, optics::Convolver::PaddingForDiffraction(shot, this->GetFNumber()));
  }

  void
  ComputeBands(const optics::CameraRun & run) override
  {
    m_Convolver.Diffract(run, this->m_Shot, this->GetFNumber(), this->GetClipNegatives());
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    this->PrintPadding(os, indent);
    os << indent << "ClipNegatives: " << m_ClipNegatives << '\n';
  }

private:
  optics::Convolver m_Convolver;
  bool              m_ClipNegatives{};
};
} // namespace itk

#endif
