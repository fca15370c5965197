// SPDX-License-Identifier: Apache-2.0
#ifndef itkPhaseUnwrappingImageFilterBase_h
#define itkPhaseUnwrappingImageFilterBase_h

#include "Phase/detail/Unwrapper.h"
#include "itkWrappedPhaseImageFilterBase.h"

namespace itk
{
/** \class PhaseUnwrappingImageFilterBase
 * \brief What the unwrapping filters share: weights, the solver's limits, the offset and the findings.
 *
 * The output is in radians. Valid pixels that are joined through their faces form an island, and nothing ties one
 * island to another. Each is moved by a multiple of 2 pi so that its (lower) median lies between -pi and pi: a
 * background that fills half the image keeps its wrapped value.
 *
 * If the wrapped differences add up to zero round every loop, they are summed and no solver runs.
 *
 * The work takes 40 to 48 bytes a pixel beside input and output, and is kept for the next image of the same size.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT PhaseUnwrappingImageFilterBase : public WrappedPhaseImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(PhaseUnwrappingImageFilterBase);

  using Self = PhaseUnwrappingImageFilterBase;
  using Superclass = WrappedPhaseImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  using WeightImageType = Image<float, Superclass::ImageDimension>;

  itkOverrideGetNameOfClassMacro(PhaseUnwrappingImageFilterBase);

  /** How far each pixel is trusted, on any scale: amplitude or coherence, say. An edge takes the lesser of its two.
   * A weight of zero counts as far less than any other, and the pixel is still unwrapped; NaN masks it, and a negative
   * weight is an error. */
  itkOpticsSetInputMacro(WeightImage, "weight image", WeightImageType);

  /** Multiplies the weights by those of PhaseQualityWeightImageFilter, which steers the jumps into rough ground.
   * That rescues steep terrain, at the price of more jumps and more iterations. Off by default. */
  itkOpticsParameterMacro(UseQualityWeights, bool, m_Settings.qualityWeights);
  itkBooleanMacro(UseQualityWeights);

  /** Edges count for less along an axis whose pixels lie further apart, as between thick slices. Off by default. */
  itkOpticsParameterMacro(UseImageSpacing, bool, m_UseImageSpacing);
  itkBooleanMacro(UseImageSpacing);

  /** The input's number in a series, from 0. In a later frame, each island is moved so that its median change from the
   * frames before lies between -pi and pi. Negative, the default, is an image on its own. */
  itkOpticsParameterMacro(FrameNumber, int, m_Settings.frame);

  /** What masked pixels get. The default is NaN. */
  itkOpticsParameterMacro(FillValue, float, m_Settings.fill);

  /** One solve by conjugate gradients ends after this many iterations, */
  itkOpticsParameterMacro(MaximumNumberOfSolverIterations, unsigned int, m_Settings.innerIterations);

  /** A solve ends when its residual's norm has fallen by this factor. Below 1e-6 float32 has only noise left. */
  itkOpticsParameterMacro(Tolerance, double, m_Settings.tolerance);

  /** Of the input: the loops of four valid pixels, in all planes, round which the phase does not close. */
  SizeValueType
  GetNumberOfResidues() const
  {
    return m_Findings.residues;
  }

  /** Of all solves together. Zero after the short cut. */
  SizeValueType
  GetNumberOfSolverIterations() const
  {
    return m_Findings.innerIterations;
  }

  /** False if the iterations ran out. */
  bool
  GetConverged() const
  {
    return m_Findings.converged;
  }

  SizeValueType
  GetNumberOfValidPixels() const
  {
    return m_Findings.validPixels;
  }

  SizeValueType
  GetNumberOfIslands() const
  {
    return m_Findings.islands;
  }

  /** Those with more than a twentieth of the valid pixels. */
  SizeValueType
  GetNumberOfLargeIslands() const
  {
    return m_Findings.largeIslands;
  }

protected:
  PhaseUnwrappingImageFilterBase() = default;
  ~PhaseUnwrappingImageFilterBase() override = default;

  void
  Validate() override
  {
    Superclass::Validate();
    this->RequireSameSize("weight image", "phase");
    m_Settings.Validate();
  }

  void
  Compute(optics::DataManager & data) override
  {
    optics::PhaseInput input = this->BindPhaseInput();
    input.weights = this->template BindNamedInput<float>("weight image");
    std::array<double, 3> spacing{ 1, 1, 1 };
    std::copy_n(
      this->GetOutput()->GetSpacing().Begin(), m_UseImageSpacing ? Superclass::ImageDimension : 0, spacing.begin());
    m_Settings.axes = optics::AxisWeightsFor(this->GetLattice(), spacing);
    m_Findings = {};
    m_Findings = m_Unwrapper.Run(data, input, m_Settings);
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "UseQualityWeights: " << (m_Settings.qualityWeights ? "On" : "Off") << '\n';
    os << indent << "UseImageSpacing: " << (m_UseImageSpacing ? "On" : "Off") << '\n';
    os << indent << "FrameNumber: " << m_Settings.frame << '\n';
    os << indent << "FillValue: " << m_Settings.fill << '\n';
    os << indent << "MaximumNumberOfSolverIterations: " << m_Settings.innerIterations << '\n';
    os << indent << "Tolerance: " << m_Settings.tolerance << '\n';
    os << indent << "NumberOfResidues: " << m_Findings.residues << '\n';
    os << indent << "NumberOfSolverIterations: " << m_Findings.innerIterations << '\n';
    os << indent << "Converged: " << (m_Findings.converged ? "Yes" : "No") << '\n';
  }

  optics::UnwrapSettings m_Settings;
  optics::UnwrapFindings m_Findings;

private:
  optics::Unwrapper m_Unwrapper;
  bool              m_UseImageSpacing{};
};
} // namespace itk

#endif
