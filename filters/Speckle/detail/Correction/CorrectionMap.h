// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCorrectionMap_h
#define itkOpticsCorrectionMap_h

#include "Speckle/detail/Correction/CorrectionFit.h"

namespace itk::optics
{
/** Decides the correction of one tile after the other, from the lock point outwards.
 *
 * A tile gets the mean of all kinds of correction, each weighted by its likelihood and by what is known. Weak
 * correction looks like better seeing without any, so it is assumed only on strong evidence. The tile with the
 * strongest evidence tells the later ones r0, which is the same all over the field; with that they can measure a
 * correction that has faded.
 */
class CorrectionMap
{
public:
  /** `ratio` is the given D/r0, or zero. */
  CorrectionMap(const AdaptiveOptics & given, double ratio, double frames);

  /** Nothing for a tile without correction. Only one that `mayLead` tells others of r0. */
  std::optional<TileCorrection>
  Judge(const KindFits & fits, bool mayLead);

private:
  /** A normal distribution over the table's nodes of D/r0. */
  struct Seeing
  {
    double node;
    double variance;
  };

  struct Weighed
  {
    double logWeight;
    Seeing seeing;
  };
  using Posterior = std::array<Weighed, Correction::Kinds>;

  Posterior
  Weigh(const KindFits & fits, const std::optional<Seeing> & known) const;

  /** The logarithm of the odds for any correction. */
  static double
  Evidence(const Posterior & posterior);

  static TileCorrection
  Mean(const Posterior & posterior, Seeing & seeing);

  bool                                  m_IsGiven;
  double                                m_Trust; ///< in the evidence
  bool                                  m_HasJudged{};
  std::array<double, Correction::Kinds> m_AtLock{}; ///< the logarithm of each kind's prior
  std::array<double, Correction::Kinds> m_Faded{};
  std::optional<Seeing>                 m_GivenSeeing;
  std::optional<Seeing>                 m_Lead;
  double                                m_LeadEvidence{};
  double                                m_LeadLooks{}; ///< the node of the uncorrected seeing that is most like it
};
} // namespace itk::optics

#endif
