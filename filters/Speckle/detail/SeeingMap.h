// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSeeingMap_h
#define itkOpticsSeeingMap_h

#include "Speckle/detail/Correction/CorrectionMap.h"

namespace itk::optics
{
/** Decides the seeing of one tile after the other, from the centre of contrast outwards. */
class SeeingMap
{
public:
  /** `given` is D/r0, or zero. Without `correction` there is no adaptive optics. `shifts` are the frames'. */
  SeeingMap(const Calibration &                 calibration,
            double                              given,
            const CorrectionFit *               correction,
            const AdaptiveOptics &              adaptiveOptics,
            const Place &                       field,
            std::vector<Shift>                  shifts,
            const std::optional<Pair<double>> & compactObject,
            bool                                hasSky);

  struct Fit
  {
    std::optional<Calibration::Fit> uncorrected;
    std::optional<KindFits>         corrected;
  };

  /** What tiles that are judged next say by themselves. */
  std::vector<Fit>
  FitEach(const Host & host, const std::vector<RingProfile> & profiles) const;

  /** Sets the ratio, its source and the correction, for a tile that has its place. */
  void
  Judge(const Fit & fits, TileFindings & tile);

  /** Once all tiles are judged. */
  void
  Warn(SpeckleFindings & findings) const;

private:
  /** Whether a tile would take something else for bad seeing: a compact object in the foot of its window, or the parts
   * of it that image motion leaves uncovered. */
  bool
  IsMisled(const TileFindings & tile) const;

  const Calibration &         m_Calibration;
  double                      m_Given;
  const CorrectionFit *       m_Correction;
  CorrectionMap               m_CorrectionMap;
  Place                       m_Field;
  std::vector<Shift>          m_Shifts;
  std::optional<Pair<double>> m_CompactObject;
  bool                        m_HasSky;
  std::vector<TileFindings>   m_Fitted;
};
} // namespace itk::optics

#endif
