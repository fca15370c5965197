// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCpuPoissonSolver_h
#define itkOpticsCpuPoissonSolver_h

#include "Core/detail/Buffer.h"
#include "Core/detail/FftwLine.h"
#include "Core/detail/Host.h"
#include "Phase/detail/Poisson.h"

#include <optional>

namespace itk::optics
{
/** Poisson.h on the CPU, for one size of image. */
class CpuPoissonSolver
{
public:
  /** `lattice` is squeezed. */
  CpuPoissonSolver(const Lattice & lattice, const Host & host);

  bool
  Fits(const Lattice & lattice) const
  {
    return lattice.size == m_Lattice.size;
  }

  /** z = L^-1 r, up to a constant. */
  void
  Solve(const float * r, float * z);

  /** The plans and factors of the cosine transforms along one axis. */
  struct Transform
  {
    Transform(int samples, std::mutex & plannerLock);

    int                  length;
    FftwLine             fft;
    std::vector<Complex> twiddles;
  };

private:
  Complex *
  Lines(int worker) const
  {
    return m_Lines + worker * m_LinesPerWorker;
  }

  void
  TransformRows(const float * from, float * to, bool inverse);

  void
  TransformAcross(float * z, bool inverse);

  void
  Recurse(float * z);

  const Host &             m_Host;
  Lattice                  m_Lattice;
  PoissonAxes              m_Axes;
  std::ptrdiff_t           m_AlongStride;
  std::ptrdiff_t           m_AcrossStride;
  Transform                m_Rows;
  std::optional<Transform> m_Across;
  std::vector<Pole>        m_Poles; ///< by mode across, then by mode along x
  Buffer                   m_Scratch;
  Complex *                m_Lines{};
  std::ptrdiff_t           m_LinesPerWorker;
};
} // namespace itk::optics

#endif
