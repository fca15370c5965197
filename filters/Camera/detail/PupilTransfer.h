// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPupilTransfer_h
#define itkOpticsPupilTransfer_h

#include "Camera/detail/Bands.h"
#include "Camera/detail/LensPupil.h"
#include "Core/detail/DeviceTable.h"

namespace itk::optics
{
/** How a pupil's OTFs are tabulated, so that they are right to some 3e-4.
 *
 * The work of IntegrateOverlap grows with the fourth power of an aberration, and that of a transform with the second.
 * So a wavefront that is steep or of high order is sampled and transformed instead. */
struct PupilPlan
{
  /** For the frequencies up to `highest`. Throws an Error if either way would take too long. */
  PupilPlan(LensPupil lensPupil, const std::vector<double> & bands, double highest);

  std::size_t
  ValuesPerBand() const
  {
    return static_cast<std::size_t>(shape.radii) * shape.Rows();
  }

  LensPupil           pupil;
  std::vector<double> wavelengths;
  std::vector<double> focalShifts;
  PolarOtf            shape{};   ///< without its pointers
  int                 samples{}; ///< across the pupil, if it is transformed
};

/** Makes those tables on the device, and keeps the last. */
class PupilTransfer
{
public:
  PolarOtf
  Tabulate(const CameraRun & run, const PupilPlan & plan, int first, int count);

private:
  using Key = std::tuple<LensPupil, std::vector<double>, float, int, int>;

  std::optional<Key> m_Key;
  Buffer             m_Values;
  DeviceTable<float> m_Wavelengths;
  DeviceTable<float> m_FocalShifts;
};
} // namespace itk::optics

#endif
