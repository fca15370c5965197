// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsParticleSearch_h
#define itkOpticsParticleSearch_h

#include "Measurement/detail/Particles/DiscFit.h"

namespace itk::optics
{
/** Explains an in-line hologram as the waves of discs, after Soulez and others (JOSA A 24, 1164, 2007). It looks where
 * the fringes that are left come to a focus, fits discs there, takes their fringes off, and goes on until nothing
 * stands out. So neither twin images nor the rings of strong particles pass for weak ones. */
class ParticleSearch
{
public:
  /** `contrast` is the intensity over the illumination, less 1. `depths` are the least and the greatest. */
  std::vector<Particle>
  Run(DataManager & data, const RingOptics & optics, const Fringes & contrast, std::array<double, 2> depths);

  /** What the last run has left unexplained. */
  const Fringes &
  Residual() const
  {
    return m_Residual;
  }

private:
  /** Puts the waves of some discs in the place of others, and makes the residual anew. */
  void
  Exchange(const std::vector<FittedDisc> & before, const std::vector<FittedDisc> & after);

  /** The residual at each bin, 1, 2, 4 and so on. */
  void
  MakeLevels();

  /** The power of the residual at the frequencies that a disc has: round it, or over all if that is more. */
  double
  NoiseFor(const Particle & disc) const;

  /** Whether a disc is clear of the noise by that factor, and no echo of a stronger one. */
  bool
  IsReal(const FittedDisc & fitted, double clearly) const;

  /** Returns how many it has added. */
  std::size_t
  AddDiscs(const std::vector<Glint> & glints);

  void
  RefitAll();

  DataManager *                     m_Data{};
  const RingOptics *                m_Optics{};
  const Fringes *                   m_Contrast{};
  std::array<double, 2>             m_Depths{};
  std::array<DepthSweep, 8>         m_Sweeps; ///< one for each bin, with its plans
  std::array<std::vector<float>, 2> m_Wave;   ///< of all discs
  Fringes                           m_Trend;
  Fringes                           m_Residual;
  std::vector<Fringes>              m_Levels;
  std::vector<double>               m_MeanSquares; ///< of those
  std::vector<FittedDisc>           m_Discs;
};
} // namespace itk::optics

#endif
