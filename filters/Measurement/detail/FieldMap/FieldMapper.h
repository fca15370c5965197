// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFieldMapper_h
#define itkOpticsFieldMapper_h

#include "Core/detail/DataManager.h"
#include "Measurement/detail/MeasurementKernels.h"
#include "Phase/detail/PhaseKernels.h"

namespace itk::optics
{
/** Takes echoes one at a time to a field. It unwraps only the step from the first to the second in space, and each
 * later echo in time, so its memory is that of a few volumes. All pointers are into the device's memory. */
class FieldMapper
{
public:
  struct Findings
  {
    double voxels{};    ///< in the mask
    double strays{};    ///< among them, whose echoes do not lie on a line
    double oddOffset{}; ///< the size of every other echo's, in radians; zero if it is too small to be fitted
  };

  /** `echoes` is 1 for a phase difference. */
  void
  Begin(DataManager & data, const Lattice & lattice, std::size_t echoes);

  /** The least and the greatest value, with zero between them; and whether all are whole numbers. */
  std::tuple<float, float, bool>
  Extremes(const float * values);

  /** Of several echoes. */
  void
  TakeFirst(const float * phase, const float * magnitude);

  /** Or the phase difference. `mask` is above zero for tissue; without one the magnitude tells. */
  void
  TakeSecond(const float * phase, const float * magnitude, PhaseScale scale, const float * mask);

  /** The echoes come in their order. `time` is from the first, in units of the step to the second. */
  void
  TakeLater(const float * phase, const float * magnitude, double time);

  /** `seconds` are those of that step. */
  Findings
  Finish(double seconds, float fill, float * field, float * mask);

private:
  Totals
  Total(const MeasurementKernels::Reduction & step);

  /** Masks the step, and sets the scale of the magnitudes. */
  void
  FindTissue(const float * magnitude, const float * mask);

  /** Along the gentlest spanning tree. */
  void
  UnwrapStep(const float * magnitude, bool keepsSmallIslands);

  DataManager *                   m_Data{};
  KernelCache<MeasurementKernels> m_OwnCache;
  KernelCache<PhaseKernels>       m_PhaseCache;
  MeasurementKernels *            m_Kernels{};
  PhaseKernels *                  m_Phase{};
  Buffer                          m_Memory;
  Lattice                         m_Lattice;
  std::size_t                     m_Echoes{};
  std::size_t                     m_Taken{};
  PhaseScale                      m_Scale{};
  float                           m_PerMagnitude{};
  Totals *                        m_Totals{};
  std::array<float, 2> *          m_Samples{};
  float *                         m_First{};
  float *                         m_FirstMagnitude{};
  float *                         m_Step{};
  EchoSums                        m_Sums{};
  std::array<Link *, 4>           m_Work{}; ///< for the tree, in the memory that those have later
};
} // namespace itk::optics

#endif
