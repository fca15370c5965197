// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDisplay_h
#define itkOpticsDisplay_h

#include "Core/detail/DataManager.h"
#include "Holography/detail/HolographyKernels.h"

#include <array>

namespace itk::optics
{
/** Turns a field into an 8-bit picture. Automatic thresholds are found and used on the device, without a wait. */
class Display
{
public:
  double gamma{ 0.5 };
  double lower{ NAN }; ///< NaN is automatic
  double upper{ NAN };

  /** The device memory that automatic thresholds take. */
  static constexpr std::size_t AutomaticBytes = AlignUp(sizeof(IntensityRange)) + HolographyKernels::RangeWorkBytes;

  void
  Validate() const;

  bool
  IsAutomatic() const
  {
    return std::isnan(lower) || std::isnan(upper);
  }

  /** Takes the memory that Run will need on `device`, and frees any other. */
  void
  Reserve(const std::shared_ptr<Device> & device)
  {
    m_Range.Resize(device, IsAutomatic() ? AutomaticBytes : 0);
  }

  /** `field` and `picture` lie on `device`. */
  void
  Run(const std::shared_ptr<Device> & device, const Host & host, const Plane & field, const Plane & picture);

  /** In place of Run when no threshold is automatic: the map, for another kernel to apply. */
  DisplayMap
  TakeFixedMap();

  /** The lower and the upper threshold of the last picture. Waits for the device if they were automatic. */
  std::array<double, 2>
  AppliedThresholds() const;

private:
  void
  Latch();

  KernelCache<HolographyKernels> m_Kernels;
  mutable Buffer                 m_Range;
  DisplayMap                     m_Applied;
};
} // namespace itk::optics

#endif
