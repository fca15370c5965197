// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsBackground_h
#define itkOpticsBackground_h

#include "Phase/detail/Layers.h"
#include "Phase/detail/PhaseInput.h"

namespace itk::optics
{
/** Brings some thousand pixels of an image to the host. */
class BackgroundSampler
{
public:
  /** Those that are valid and lit, until the next run. */
  const PhaseSamples &
  Run(const DataManager & data,
      PhaseKernels &      kernels,
      const Lattice &     lattice,
      const Plane &       phase,
      const Light &       light,
      int                 reach);

  /** The intensity below which the last run took a pixel for dark. */
  float
  Faint() const
  {
    return m_Faint;
  }

private:
  /** Of those in m_Rows. */
  void
  KeepValid(int count);

  Buffer             m_Samples;
  std::vector<float> m_Rows;
  PhaseSamples       m_Valid;
  int                m_Capacity{};
  float              m_Faint{};
};

/** Fits a polynomial to the background of an image, and subtracts it. */
class BackgroundFitter
{
public:
  struct Findings
  {
    std::size_t pixels{}; ///< that were fitted
    double      share{};  ///< of the valid ones
    double      residual{};
    bool        isSure{};
  };

  /** Fits to what `mask` selects. Without one, it fits to all pixels or, with `findsBackground`, to those that it
   * finds. */
  Findings
  Run(DataManager & data, const Lattice & lattice, int order, InputPort * mask, bool findsBackground);

private:
  Background
  FindInAnyUnit(const Lattice & lattice, PhaseSamples samples, int order);

  KernelCache<PhaseKernels> m_Kernels;
  Buffer                    m_Moments;
  BackgroundSampler         m_Sampler;
  Layers                    m_Layers;
};
} // namespace itk::optics

#endif
