// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/HologramPitch.h"

#include "itkOpticsUnits.h"

namespace itk::optics
{
namespace
{
constexpr double SmallestSensorPitch = 0.9 * OpticsUnits::um;
} // namespace

void
ResolveHologramPitch(SeriesHeader &            header,
                     const Vector<double, 2> & given,
                     double                    magnification,
                     bool                      needsPitch,
                     OpticsFindings &          findings)
{
  const double stated = std::max(header.placement.spacing[0], header.placement.spacing[1]);
  if (!std::isfinite(magnification) || magnification <= 0)
  {
    throw UsageError("`Magnification` must be positive");
  }
  if (constexpr double belowAnyPhone = 0.5 * OpticsUnits::um;
      magnification > 1 && given[0] > 0 && given[0] < belowAnyPhone)
  {
    throw UsageError(Text("no camera has pixels of ",
                          given[0] / OpticsUnits::um,
                          " um, so `PixelPitch` is at the specimen already; leave out `Magnification`"));
  }
  if (given.GetNorm() != 0)
  {
    header.SetPitch(given);
  }
  else if (!header.HasPitch())
  {
    if (needsPitch)
    {
      throw UsageError("`PixelPitch` is missing, and " + header.name + " does not state the pixel pitch");
    }
    return;
  }
  else if (needsPitch && (header.HasIntegers() ? stated > 0.06 : stated >= 1)) // as a resolution for printing is
  {
    throw UsageError(
      Text(header.name, " states a pixel pitch of ", stated, " mm, which is not plausible; give `PixelPitch`"));
  }
  else if (header.isCalibrated && magnification > 1 && stated < SmallestSensorPitch)
  {
    throw UsageError(Text(header.name,
                          " states pixels of ",
                          stated / OpticsUnits::um,
                          " um, which no camera has, so that is at the specimen already; leave out `Magnification`, or "
                          "give the sensor's `PixelPitch`"));
  }
  else if (header.isCalibrated && magnification != 1)
  {
    findings.Warn(header.name + " states its pixel size, which is divided by `Magnification`; leave that "
                                "out if the size is already the one at the specimen");
  }
  auto & spacing = header.placement.spacing;
  header.SetPitch(MakeVector(spacing[0] / magnification, spacing[1] / magnification));
  findings.Set("pitch_mm", std::array{ spacing[0], spacing[1] });
}

} // namespace itk::optics
