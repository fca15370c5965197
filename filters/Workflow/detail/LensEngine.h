// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLensEngine_h
#define itkOpticsLensEngine_h

#include "Measurement/detail/MeasurementEngine.h"
#include "Workflow/detail/DesignGrid.h"

namespace itk::optics
{
/** The engine of a LensWorkflowBase: what its settings say of the lens, for the design that they have now. */
class LensEngine : public MeasurementEngine
{
public:
  using Model = WorkflowEnums::LensModel;

  explicit LensEngine(LensWorkflowBase & workflow)
    : MeasurementEngine(workflow)
    , m_Lens(workflow)
  {}

  /** Throws a UsageError for settings that belong to different models. */
  Model
  ChooseModel() const;

  /** The setting, or else what the PSF's file says, or else ISET's. */
  double
  FNumber() const;

  double
  FocalLength() const;

  /** What the PSF's file says of its optics. */
  double
  PsfValue(const char * key, double usual) const;

  /** A RealImage, a ComplexImage for an OTF, or null. It warns if that is for other wavelengths than `bands`. */
  const ImageBase<3> *
  PsfTable(const std::vector<double> & bands);

protected:
  /** For Prepare. */
  void
  PlanGrid();

  DesignGrid m_Grid;

private:
  /** The first that is set of those that only a pupil has; or null. */
  const char *
  PupilSetting() const;

  template <typename TImage>
  ImageBase<3>::Pointer
  ReadTable(const SeriesInput & input) const;

  const LensWorkflowBase &      m_Lens;
  Cached<ImageBase<3>::Pointer> m_Table;
};
} // namespace itk::optics

#endif
