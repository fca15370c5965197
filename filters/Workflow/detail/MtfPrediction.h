// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsMtfPrediction_h
#define itkOpticsMtfPrediction_h

#include "Workflow/detail/LensEngine.h"
#include "Workflow/detail/MtfCurve.h"
#include "itkMtfWorkflow.h"

namespace itk::optics
{
/** The curves and the PSFs that an MtfWorkflow's designs should give. */
class MtfPrediction
{
public:
  MtfPrediction(LensEngine & engine, const MtfWorkflow & settings)
    : m_Engine(engine)
    , m_Settings(settings)
  {}

  /** Checks each design, and returns their curves without numbers. Fills `frequencies` if that is empty. */
  std::vector<MtfCurve>
  Plan(const DesignGrid & grid, std::vector<double> & frequencies);

  /** Of the PSFs of those curves, on one grid that holds each. */
  SeriesHeader
  PsfHeader(const std::vector<MtfCurve> & curves) const;

  /** The peers share the curves, and all get them. Only the first gets the PSFs, unless `psfs` is null. */
  void
  Compute(std::vector<MtfCurve> & curves, RealImage * psfs);

private:
  struct Case
  {
    LensResponse    response;
    QualityQuestion question;
  };

  std::vector<double>
  ChooseWavelengths() const;

  /** For each wavelength. */
  std::vector<LensResponse>
  OfThinLens(const std::vector<double> & wavelengths);

  std::vector<LensResponse>
  OfTracedLens(const std::vector<double> & wavelengths, double height) const;

  LensResponse
  Mixed(const std::vector<LensResponse> & responses) const;

  void
  AddDesign(std::size_t design, std::vector<MtfCurve> & curves);

  LensEngine &                            m_Engine;
  const MtfWorkflow &                     m_Settings;
  std::vector<double>                     m_Frequencies;
  std::vector<Case>                       m_Cases;
  std::vector<ImageBase<3>::ConstPointer> m_Tables; ///< which hold the samples of their blurs
};
} // namespace itk::optics

#endif
