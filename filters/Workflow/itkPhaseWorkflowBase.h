// SPDX-License-Identifier: Apache-2.0
#ifndef itkPhaseWorkflowBase_h
#define itkPhaseWorkflowBase_h

#include "itkOpticsSeriesFilter.h"
#include "itkWorkflowEnums.h"

namespace itk
{
/** \class PhaseWorkflowBase
 * \brief The way from wrapped phase to a length, which three workflows share: unwrap, level, scale.
 *
 * A mask or weights have the size of the whole result, of one of its volumes or of one slice. If they and the input
 * say where they lie in space, they are matched there.
 *
 * \sa MinimumLpNormPhaseUnwrappingImageFilter, PolynomialBackgroundRemovalImageFilter
 * \ingroup Optics
 */
class PhaseWorkflowBase : public OpticsSeriesFilter
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(PhaseWorkflowBase);

  using Self = PhaseWorkflowBase;
  using Superclass = OpticsSeriesFilter;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(PhaseWorkflowBase);

  /** What the result holds. The default is the amplitude for holograms, and else the unwrapped phase. */
  itkOpticsSettingMacro(Quantity, WorkflowEnums::Quantity, WorkflowEnums::Quantity::UnwrappedPhase);

  /** In vacuum. Required for a length, and to propagate. */
  itkOpticsOptionalMacro(Wavelength, double);

  /** Of the medium and of the sample. Required for a thickness; for holograms the medium's is 1 by default. */
  itkOpticsOptionalMacro(RefractiveIndex, double);
  itkOpticsOptionalMacro(SampleIndex, double);

  /** Of an optical path or a thickness: OpticsUnits::nm, um, mm or m. The default is mm. */
  itkOpticsSettingMacro(LengthUnit, double, OpticsUnits::mm);

  /** Zero where a pixel is to be left out. */
  itkOpticsSeriesInputMacro(Mask);

  /** What masked pixels get. The default is NaN. */
  itkOpticsSettingMacro(FillValue, float, NAN);

  /** How far each pixel is trusted, on any scale: amplitude or coherence, say. */
  itkOpticsSeriesInputMacro(Weights);

  /** Trusts rough phase less from the start, and not just where that shows cliffs. */
  itkOpticsSwitchMacro(UseQualityWeights, false);

  /** The default, the minimum Lp norm, is congruent with the input. Least squares is smooth, and is not. */
  itkOpticsSettingMacro(Unwrapping, WorkflowEnums::Unwrapping, WorkflowEnums::Unwrapping::MinimumLpNorm);

  /** Those of the unwrapping filters, whose defaults hold unless they are set. */
  itkOpticsOptionalMacro(P, double);
  itkOpticsOptionalMacro(Epsilon, double);
  itkOpticsOptionalMacro(MaximumNumberOfOuterIterations, unsigned int);
  itkOpticsOptionalMacro(MaximumNumberOfSolverIterations, unsigned int);
  itkOpticsOptionalMacro(Tolerance, double);

  /** Subtracts a polynomial of this order, fitted to the background. Unset, a hologram loses what its instrument
   * is likely to add, or is refused if it shows too little background for that; other phases lose nothing. */
  itkOpticsOptionalMacro(BackgroundOrder, unsigned int);

  /** Not zero where the background is. By default the fit finds it. */
  itkOpticsSeriesInputMacro(BackgroundMask);

  /** Also makes GetResidueOutput(). */
  itkOpticsSwitchMacro(MapResidues, false);

  OutputImageType *
  GetResidueOutput()
  {
    return this->GetFurtherOutput("Residues");
  }

protected:
  explicit PhaseWorkflowBase(std::string command)
    : OpticsSeriesFilter(std::move(command))
  {
    this->AddFurtherOutput("Residues");
  }
  ~PhaseWorkflowBase() override = default;
};
} // namespace itk

#endif
