// SPDX-License-Identifier: Apache-2.0
#include "Camera/detail/PupilTransfer.h"

#include "Camera/detail/SampledPupil.h"
#include "Core/detail/Error.h"

#include <iomanip>

namespace itk::optics
{
namespace
{
/** What the band that needs the most needs. */
struct Needs
{
  double radii{};
  double anglesPerRadian{};
  double cycles{};  ///< of the phase along a radius of the pupil, at the greatest shear
  double samples{}; ///< across the pupil

  void
  Add(const LensPupil & pupil, double wavelength, double focalShift, double highest)
  {
    const ZernikeWavefront::Slopes & slopes = pupil.wavefront.GetSlopes();
    const double                     shear = 2 * std::min(wavelength * pupil.fNumber * highest, 1.0);
    const double                     defocused = 2 * std::abs(pupil.Curvature(focalShift));
    const double                     typical = (slopes.typical + 0.85 * defocused) / wavelength;
    const double twist = std::min(2 * slopes.typicalTwist, shear * slopes.typicalTwistSlope) / wavelength;
    // Blades put kinks into the OTF, and an obstruction makes its features narrow.
    const double narrowing = 1 / (1 - pupil.obstruction / pupil.Apothem());
    const double kinked = pupil.blades > 0 ? 1 : 0;
    const double ofBlades = kinked * (4 * shear * typical + 50 + 150.0 / std::max(pupil.blades, 3u));
    radii = std::max(radii, 8 + shear * std::max(16 * typical, (48 + 112 * kinked) * narrowing));
    anglesPerRadian = std::max(anglesPerRadian, ofBlades + 12 * twist + 2.5 * slopes.azimuth);
    cycles =
      std::max(cycles, (shear * defocused + std::min(2 * slopes.greatest, shear * slopes.greatestBend)) / wavelength);
    samples = std::max(
      { samples, (256 + 512 * kinked) * narrowing, 16 * typical, 10 * (slopes.greatest + defocused) / wavelength });
  }
};

IntegrateOverlap
OverlapOf(const LensPupil & pupil)
{
  IntegrateOverlap step{};
  step.defocus = static_cast<float>(pupil.defocus);
  step.order = pupil.wavefront.Order();
  for (int j = 0; j <= step.order; ++j)
  {
    for (int i = 0; i + j <= step.order; ++i)
    {
      step.terms[j][i] = static_cast<float>(pupil.wavefront.Term(i, j));
    }
  }
  step.greatestSlope = static_cast<float>(pupil.wavefront.GetSlopes().greatest);
  step.greatestBend = static_cast<float>(pupil.wavefront.GetSlopes().greatestBend);
  step.obstruction = static_cast<float>(pupil.obstruction);
  step.blades = static_cast<int>(pupil.blades);
  step.apothem = static_cast<float>(pupil.Apothem());
  step.bladeNormal = PhaseFactor(pupil.BladeNormal() / (2 * Pi));
  step.openArea = static_cast<float>(Pi * pupil.OpenShare());
  return step;
}

/** The points of IntegrateOverlap at a typical node. */
double
PointsOf(const LensPupil & pupil, double cycles)
{
  using Step = IntegrateOverlap;
  const double least =
    (pupil.blades > 0 ? Step::KinkedPanels : 2) + (pupil.obstruction > 0 ? 2 * Step::KinkedPanels : 0);
  const double chords = Step::Points * (least + (1 + 2 * pupil.obstruction) * cycles / Step::CyclesPerPanel);
  const int    order = pupil.wavefront.Order();
  if (order <= 2 && pupil.blades > 0 && pupil.obstruction == 0)
  {
    return 10.0 * pupil.blades * pupil.blades; // its trapezoids
  }
  return chords * (order <= 2 ? 2 : Step::Points * (1.3 + 0.7 * cycles / Step::CyclesPerPanel) * (order <= 4 ? 1 : 2));
}
} // namespace

PupilPlan::PupilPlan(LensPupil lensPupil, const std::vector<double> & bands, double highest)
  : pupil(std::move(lensPupil))
  , wavelengths(bands)
  , focalShifts(pupil.FocalShifts(bands))
{
  highest *= 1.001;
  Needs needs;
  for (std::size_t band = 0; band < bands.size(); ++band)
  {
    needs.Add(pupil, bands[band], focalShifts[band], highest);
  }
  const bool isRound = pupil.wavefront.GetSlopes().azimuth == 0;
  const auto blades = static_cast<int>(pupil.blades);
  shape.sectors = isRound && blades > 0 ? blades * (1 + blades % 2) : 2;
  const double angles = std::ceil(needs.anglesPerRadian * 2 * Pi / shape.sectors);
  const double nodes = needs.radii * (angles > 0 ? angles + 3 : 1);

  // In points of Gauss's rule, for one band. A GPU does the small integrals much faster than the host transforms.
  constexpr double smallWork = 2e7;
  constexpr double mostWork = 4e9;
  constexpr double mostNodes = 3e7;
  const bool       isIntegrable = pupil.wavefront.Order() <= IntegrateOverlap::HighestOrder;
  const double     integrating = isIntegrable ? nodes * PointsOf(pupil, needs.cycles) : HUGE_VAL;
  const double     transforming =
    needs.samples <= MostPupilSamples ? smallWork + 100 * needs.samples * needs.samples + 60 * nodes : HUGE_VAL;
  if (std::min(integrating, transforming) > mostWork || nodes > mostNodes)
  {
    throw Error(Text("the wavefront is too steep to compute: its rays spread over ",
                     std::setprecision(3),
                     2 * pupil.Reach(bands),
                     " mm; check the units of the defocus and of the Zernike coefficients"));
  }
  shape.fNumber = static_cast<float>(pupil.fNumber);
  shape.highest = static_cast<float>(highest);
  shape.radii = static_cast<int>(needs.radii);
  shape.angles = static_cast<int>(angles);
  samples = transforming < integrating ? 2 * static_cast<int>(std::ceil(needs.samples / 2)) : 0;
}

PolarOtf
PupilTransfer::Tabulate(const CameraRun & run, const PupilPlan & plan, int first, int count)
{
  const auto narrowed = [](const std::vector<double> & all) { return std::vector<float>(all.begin(), all.end()); };
  const Key  key{ plan.pupil, plan.wavelengths, plan.shape.highest, first, count };
  const std::size_t bytes = sizeof(Complex) * plan.ValuesPerBand() * count;
  const bool        isKept = m_Values.Reserve(run.data.device, bytes, run.SpareBytes()) && m_Key == key;
  PolarOtf          otf = plan.shape;
  otf.wavelengths = m_Wavelengths.Holding(run.data, narrowed(plan.wavelengths)) + first;
  otf.values = static_cast<Complex *>(isKept ? m_Values.Read() : m_Values.Write());
  if (isKept)
  {
    return otf;
  }
  m_Key.reset();
  if (plan.samples > 0)
  {
    run.data.Send(AutocorrelatePupil(run.data.host, plan, first, count), otf.values);
  }
  else
  {
    IntegrateOverlap step = OverlapOf(plan.pupil);
    step.otf = otf;
    step.focalShifts = m_FocalShifts.Holding(run.data, narrowed(plan.focalShifts)) + first;
    run.kernels.Integrate(Lattice{ { otf.radii, otf.Rows(), count } }, step);
  }
  m_Key = key;
  return otf;
}
} // namespace itk::optics
