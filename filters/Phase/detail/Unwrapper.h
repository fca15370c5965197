// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsUnwrapper_h
#define itkOpticsUnwrapper_h

#include "Phase/detail/PhaseInput.h"

namespace itk::optics
{
struct UnwrapSettings
{
  bool         leastSquares{}; ///< one solve, and a result that is not made congruent
  double       p{};
  double       epsilon{ 0.1 }; ///< square radians
  bool         qualityWeights{};
  unsigned int outerIterations{ 30 };
  unsigned int innerIterations{ 20 };
  double       tolerance{ 1e-3 };
  float        fill{ Masked };

  void
  Validate() const;
};

struct UnwrapFindings
{
  std::size_t  validPixels{};
  std::size_t  islands{};
  std::size_t  residues{};
  std::size_t  jumps{};
  unsigned int outerIterations{};
  std::size_t  innerIterations{};
  bool         converged{};
};

/** Least-squares and minimum Lp norm unwrapping. It keeps its plans and its memory from one image to the next. */
class Unwrapper
{
public:
  UnwrapFindings
  Run(DataManager & data, const PhaseInput & input, const UnwrapSettings & settings);

private:
  KernelCache<PhaseKernels> m_Kernels;
  Buffer                    m_Memory;
};
} // namespace itk::optics

#endif
