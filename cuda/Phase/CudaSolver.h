// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCudaSolver_h
#define itkOpticsCudaSolver_h

#include "Core/CudaContext.h"
#include "Phase/detail/ConjugateGradient.h"

#include <memory>

namespace itk::optics::cuda
{
/** The conjugate gradients of one linear system in one place in memory, with their plans, tables and recorded kernels.
 */
class CudaSolver
{
public:
  static std::size_t
  WorkBytes(const Lattice & lattice);

  static std::unique_ptr<CudaSolver>
  Create(Context & context, const LinearSystem & system);

  virtual ~CudaSolver() = default;

  virtual bool
  Fits(const LinearSystem & system) const = 0;

  virtual void
  Start(const SolverState & state) = 0;

  virtual void
  Iterate(int steps) = 0;
};
} // namespace itk::optics::cuda

#endif
