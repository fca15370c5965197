// SPDX-License-Identifier: Apache-2.0
#ifndef itkMinimumLpNormPhaseUnwrappingImageFilter_h
#define itkMinimumLpNormPhaseUnwrappingImageFilter_h

#include "itkPhaseUnwrappingImageFilterBase.h"

namespace itk
{
/** \class MinimumLpNormPhaseUnwrappingImageFilter
 * \brief Unwraps an image or a volume so that its differences depart from the wrapped ones in as few places as it can.
 *
 * It seeks the phase \f$\phi\f$, equal to the input \f$\psi\f$ but for multiples of \f$2\pi\f$, with the least
 *
 * \f[ \sum_{\text{edges}} w \, |m|^p, \qquad m = \Delta\phi - \mathrm{wrap}(\Delta\psi). \f]
 *
 * Starting from zero, each outer iteration
 * 1. weighs the edges by \f$w\,(\epsilon / (m^2 + \epsilon))^{1 - p/2}\f$;
 * 2. improves the weighted least-squares solution by conjugate gradients, preconditioned with the unweighted one,
 *    which cosine transforms give (20 iterations or a tolerance of 1e-3, by default);
 * 3. rounds it to be congruent with the input, and keeps the result if it is the best so far.
 *
 * It has converged when \f$\psi - \phi\f$ has no residues, and can be unwrapped exactly and added, or when reweighting
 * no longer changes the result. At the end single pixels move by whole cycles where that lowers the sum. For p below 1
 * the minimum is a local one. The output is congruent whether it has converged or not.
 *
 * Ghiglia and Romero's method, as in P. Mistry, S. Braganza, D. Kaeli and M. Leeser, "Accelerating phase unwrapping and
 * affine transformations for optical quadrature microscopy using CUDA", GPGPU 2009, Eqs. 11-16 and Algorithm 2.
 *
 * \sa WrappedPhaseImageFilterBase for the input, and PhaseUnwrappingImageFilterBase for weights and the offset.
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<float, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT MinimumLpNormPhaseUnwrappingImageFilter
  : public PhaseUnwrappingImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(MinimumLpNormPhaseUnwrappingImageFilter);

  using Self = MinimumLpNormPhaseUnwrappingImageFilter;
  using Superclass = PhaseUnwrappingImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(MinimumLpNormPhaseUnwrappingImageFilter);

  /** From 0, the default, which counts the jumps, to 2, which is least squares made congruent. */
  itkOpticsParameterMacro(P, double, this->m_Settings.p);

  /** The squared misfit, in square radians, below which an edge keeps its weight. The default is 0.1. */
  itkOpticsParameterMacro(Epsilon, double, this->m_Settings.epsilon);

  /** The default is 30. */
  itkOpticsParameterMacro(MaximumNumberOfOuterIterations, unsigned int, this->m_Settings.outerIterations);

  /** Also unwraps along the most reliable spanning tree, and starts again from that if its jumps cross far less smooth
   * ground. That rescues terrain with cliffs, and changes nothing in plain noise. Off by default. */
  itkOpticsParameterMacro(FollowReliability, bool, this->m_Settings.followsReliability);
  itkBooleanMacro(FollowReliability);

  /** The pixels to an independent one along a side, as in a demodulated hologram. A plane field with residues, and
   * without mask or weights, is then unwrapped on so much coarser a grid first. The default is 1. */
  itkOpticsParameterMacro(Oversampling, unsigned int, this->m_Settings.oversampling);

  unsigned int
  GetNumberOfOuterIterations() const
  {
    return this->m_Findings.outerIterations;
  }

  /** The pairs of valid neighbours in the output that are more than pi + 0.001 apart. */
  SizeValueType
  GetNumberOfJumps() const
  {
    return this->m_Findings.jumps;
  }

protected:
  MinimumLpNormPhaseUnwrappingImageFilter() = default;
  ~MinimumLpNormPhaseUnwrappingImageFilter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "P: " << this->GetP() << '\n';
    os << indent << "FollowReliability: " << (this->GetFollowReliability() ? "On" : "Off") << '\n';
    os << indent << "Oversampling: " << this->GetOversampling() << '\n';
    os << indent << "Epsilon: " << this->GetEpsilon() << '\n';
    os << indent << "MaximumNumberOfOuterIterations: " << this->GetMaximumNumberOfOuterIterations() << '\n';
    os << indent << "NumberOfOuterIterations: " << this->GetNumberOfOuterIterations() << '\n';
    os << indent << "NumberOfJumps: " << this->GetNumberOfJumps() << '\n';
  }
};
} // namespace itk

#endif
