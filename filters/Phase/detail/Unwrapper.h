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
  bool         followsReliability{};
  unsigned int oversampling{ 1 };
  AxisWeights  axes{ 1, 1, 1 };
  int          frame{ -1 }; ///< in a series; negative for an image on its own

  void
  Validate() const;
};

/** For the axes that are longer than 1. Spacings of very different sizes are of different things, and count alike. */
AxisWeights
AxisWeightsFor(const Lattice & lattice, const std::array<double, 3> & spacing);

struct UnwrapFindings
{
  std::size_t  validPixels{};
  std::size_t  islands{};
  std::size_t  largeIslands{};
  std::size_t  residues{};
  std::size_t  jumps{};
  unsigned int outerIterations{};
  std::size_t  innerIterations{};
  bool         converged{};
};

struct CoarseGrid;

/** Least-squares and minimum Lp norm unwrapping. It keeps its plans and its memory from one image to the next. */
class Unwrapper
{
public:
  UnwrapFindings
  Run(DataManager & data, const PhaseInput & input, const UnwrapSettings & settings);

private:
  KernelCache<PhaseKernels>   m_Kernels;
  Buffer                      m_Memory;
  Buffer                      m_Earlier;       ///< of a series
  std::array<int, 3>          m_EarlierSize{}; ///< zero if there is nothing in it
  float                       m_LastMedian{};
  std::shared_ptr<CoarseGrid> m_Coarse;
};

/** Every so manyth pixel of an oversampled phase. */
struct CoarseGrid
{
  DataManager    data;
  ResidentPixels wrapped;
  ResidentPixels unwrapped;
  Unwrapper      unwrapper;
};
} // namespace itk::optics

#endif
