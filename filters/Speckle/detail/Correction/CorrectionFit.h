// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCorrectionFit_h
#define itkOpticsCorrectionFit_h

#include "Speckle/detail/Calibration.h"
#include "Speckle/detail/Correction/CorrectionModel.h"

namespace itk::optics
{
/** How well one kind of correction explains a tile, at the D/r0 that suits it best. */
struct KindFit
{
  float cost;      ///< chi squared
  float node;      ///< that D/r0, in the table's half octaves
  float precision; ///< the inverse of its variance
};
using KindFits = std::array<KindFit, Correction::Kinds>;

/** Compares a tile's rings with every kind of correction.
 *
 * It goes by two ratios from which the object cancels: the spectral ratio, and the flicker of the power from frame to
 * frame. Seeing makes amplitudes flicker more than phases, while noise, warping and a changing Sun treat both alike, so
 * the two together tell those apart. Neighbouring frequencies err together, and the least squares allow for that. */
class CorrectionFit
{
public:
  /** `calibration` must outlive it. */
  CorrectionFit(const Host & host, const Calibration & calibration);

  /** Nothing if too few frequencies stand above the noise. */
  std::optional<KindFits>
  Fit(const RingProfile & profile) const;

private:
  static constexpr int MostBands = 16;
  static constexpr int Features = 2 * MostBands;

  /** The table's Incoherence of each band, and then its Flicker. Those of bands that a small tile lacks are zero. */
  using Vector = std::array<float, Features>;
  using Matrix = std::array<Vector, Features>;

  struct Band
  {
    int    first; ///< ring
    int    end;
    double bins;
    double frequency; ///< as a share of the cut-off
  };

  struct Measured
  {
    double ratio;
    double flicker;
    double signalToNoise;
  };

  Vector
  Predict(int row, int node) const;

  Vector
  At(int kind, double node) const;

  /** The inverse of the Cholesky factor of the features' covariance, by columns. What the model lacks may take about
   * `lacking` from the spectral ratio. */
  Matrix
  Whitener(const std::vector<Measured> & measured, double frames, double lacking) const;

  KindFits
  FitEachKind(const Vector & features, const Matrix & whitener) const;

  const Calibration &                                       m_Calibration;
  std::vector<Band>                                         m_Bands;
  std::vector<std::array<Vector, correction_table::Ratios>> m_Predictions; ///< by kind
};
} // namespace itk::optics

#endif
