// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDepthSweep_h
#define itkOpticsDepthSweep_h

#include "Holography/detail/FieldEngine.h"
#include "Measurement/detail/MeasurementKernels.h"
#include "Measurement/detail/Particles/Fringes.h"

namespace itk::optics
{
/** Where fringes come to a focus. */
struct Glint
{
  Particle place; ///< its radius is the bin at which it was seen
  double   depthStep{};
  double   intensity{}; ///< over the mean square of the fringes
};

/** Refocuses fringes plane by plane, and keeps only each pixel's brightest. */
class DepthSweep
{
public:
  /** The peaks of that which stand out. `fringes` have been binned so many times; the wavelength in the medium, the
   * depths and the results are in pixels before that. */
  std::vector<Glint>
  Run(DataManager & data, const Fringes & fringes, int bin, double wavelength, std::array<double, 2> depths);

private:
  FieldEngine                     m_Engine;
  KernelCache<MeasurementKernels> m_Kernels;
  WorkBuffer                      m_Source;
  WorkBuffer                      m_Field;
  WorkBuffer                      m_Brightest;
};
} // namespace itk::optics

#endif
