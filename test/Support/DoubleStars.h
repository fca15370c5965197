// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDoubleStars_h
#define itkOpticsDoubleStars_h

#include "Core/detail/SeriesInput.h"
#include "itkDoubleStarSimulation.h"
#include "itkDoubleStarWorkflow.h"

namespace itk::optics::test
{
/** The diffraction limit is 2.5 pixels. */
constexpr double PairCutoff = 0.4;

/** A pair of stars, and how it is observed. */
struct StarPair
{
  double       separation{};
  double       angle{};
  double       magnitudes{};
  unsigned int seed{ 1 };
  unsigned int frames{ 200 };
  unsigned int side{ 64 };
  double       seeingRatio{ 6 };
  double       photons{ 20000 };

  RealImage::Pointer
  Burst() const
  {
    // It keeps the turbulence of its last seed.
    static const auto simulation = DoubleStarSimulation::New();
    simulation->SetCutoffFrequency(PairCutoff);
    simulation->SetPixelScale(0.05 * OpticsUnits::arcsec);
    simulation->SetSeeingRatio(seeingRatio);
    simulation->SetSeparation(separation);
    simulation->SetPositionAngle(angle);
    simulation->SetMagnitudeDifference(magnitudes);
    simulation->SetPhotonsPerFrame(photons);
    simulation->SetSize(Size<2>::Filled(side));
    simulation->SetNumberOfFrames(frames);
    simulation->SetSeed(seed);
    simulation->Update();
    return SeriesInput(*simulation->GetOutput(), "the burst").ReadAll<RealImage>();
  }

  /** What was found less the truth, each with its stated error: along the pair and across it in pixels, and in
   * magnitudes. The quadrant counts only if it is said to be known. */
  std::array<std::array<double, 2>, 3>
  Misses(const OpticsFindings & found) const
  {
    const double turn = found.GetNumber("position_angle_deg") * Pi / 180 - angle;
    const double across = std::remainder(turn, found.GetNumber("quadrant_known") == 1 ? 2 * Pi : Pi);
    return { { { found.GetNumber("separation_px") - separation, found.GetNumber("separation_error_px") },
               { separation * across, separation * found.GetNumber("position_angle_error_deg") * Pi / 180 },
               { found.GetNumber("magnitude_difference") - magnitudes,
                 found.GetNumber("magnitude_difference_error") } } };
  }
};

inline DoubleStarWorkflow::Pointer
PairWorkflow(const DataObject * burst)
{
  auto workflow = DoubleStarWorkflow::New();
  workflow->SetInput(burst);
  workflow->SetCutoffFrequency(PairCutoff);
  return workflow;
}

inline OpticsFindings
FindingsOfPair(DoubleStarWorkflow & workflow)
{
  workflow.Measure();
  return workflow.GetFindings();
}
} // namespace itk::optics::test

#endif
