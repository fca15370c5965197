// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsEdgeMeasurement_h
#define itkOpticsEdgeMeasurement_h

#include "Core/detail/SeriesEngine.h"
#include "Workflow/detail/MtfCurve.h"
#include "itkMtfWorkflow.h"

namespace itk::optics
{
/** The curves of the slanted edge that an MtfWorkflow has as its input. */
class EdgeMeasurement
{
public:
  EdgeMeasurement(SeriesEngine & engine, const MtfWorkflow & settings)
    : m_Engine(engine)
    , m_Settings(settings)
  {}

  /** Returns the curves without numbers. Fills `frequencies` if that is empty. Without a pitch they are per pixel. */
  std::vector<MtfCurve>
  Plan(std::vector<double> & frequencies);

  void
  Compute(std::vector<MtfCurve> & curves, const std::vector<double> & frequencies);

private:
  /** A band, a frame or a picture's luminance, linear in the light. */
  std::vector<float>
  ReadLight(std::size_t curve) const;

  void
  Measure(std::size_t number, MtfCurve & curve, const std::vector<double> & frequencies);

  SeriesEngine &        m_Engine;
  const MtfWorkflow &   m_Settings;
  SeriesInput           m_Input;
  std::array<double, 2> m_Pitch{};
  ImageRegion<2>        m_Region;
  bool                  m_IsSrgb{};
};
} // namespace itk::optics

#endif
