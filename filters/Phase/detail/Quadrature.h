// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsQuadrature_h
#define itkOpticsQuadrature_h

#include "Phase/detail/PhaseInput.h"

namespace itk::optics
{
/** One camera's frames. Only `mixed` must be there. */
struct CameraPorts
{
  InputPort * mixed{};
  InputPort * signal{};
  InputPort * reference{};
  InputPort * dark{};
  AffineMap   map{ IdentityMap };
};

/** From camera frames to a complex field. What it makes of the calibration frames is kept until they change. */
class Quadrature
{
public:
  void
  Run(DataManager &                                data,
      const Lattice &                              lattice,
      const std::array<CameraPorts, CameraCount> & cameras,
      float                                        saturation,
      bool                                         cubic);

private:
  struct Calibration
  {
    Buffer                       response;
    std::array<std::uint64_t, 3> generations{};
    float                        saturation{ Masked };
  };

  KernelCache<PhaseKernels>            m_Kernels;
  std::array<Calibration, CameraCount> m_Calibrations;
  std::array<Buffer, CameraCount>      m_Fringes;
};

/** Resamples each slice of an image through an affine map. */
class Aligner
{
public:
  void
  Run(DataManager & data, const Lattice & lattice, const AffineMap & map, bool cubic, float fill);

private:
  KernelCache<PhaseKernels> m_Kernels;
  Buffer                    m_AsFloats;
};
} // namespace itk::optics

#endif
