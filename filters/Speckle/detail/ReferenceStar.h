// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsReferenceStar_h
#define itkOpticsReferenceStar_h

#include "Speckle/detail/Correction/CorrectionFit.h"

namespace itk::optics
{
/** A burst of a single star, and what it tells of the seeing. */
class ReferenceStar
{
public:
  struct Findings
  {
    double                        ratio; ///< D/r0 of the uncorrected seeing that looks most alike
    std::optional<TileCorrection> correction;
    SpeckleTransfer               transfer; ///< for the object's tiles
  };

  /** `tiles` must outlive it. */
  ReferenceStar(const Host & host, const SeeingModel & model, const Calibration & tiles, const Burst & frames);

  /** For a flat window, which takes nothing from the star's halo. */
  const RingOrder &
  Order() const
  {
    return m_Own.Order();
  }

  /** The rings give the transfer function's shape. The model that fits them gives the scale, which the star's flux
   * would only with all its halo and no sky, and takes over where the star is lost in noise. */
  Findings
  Measure(const RingProfile & profile, const AdaptiveOptics & adaptiveOptics) const;

  const Burst burst;

private:
  const Host &        m_Host;
  const Calibration & m_Tiles;
  Calibration         m_Own;
};
} // namespace itk::optics

#endif
