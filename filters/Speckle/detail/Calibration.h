// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCalibration_h
#define itkOpticsCalibration_h

#include "Speckle/detail/ImageSteps.h"
#include "Speckle/detail/SeeingModel.h"
#include "Speckle/detail/SpeckleSettings.h"
#include "Speckle/detail/Tiling.h"

#include <optional>

namespace itk::optics
{
/** A function of the distance from zero frequency, at whole bins. */
using RadialTable = std::vector<double>;

/** Linearly, and beyond the last as there. */
double
Interpolate(const RadialTable & table, double radius);

/** <|H|^2> at whole bins. */
struct SpeckleTransfer
{
  RadialTable own;
  RadialTable seen; ///< with what the window leaks
};

/** A tile's rings, parted into signal and noise. */
class RingProfile
{
public:
  RingProfile(const RingOrder & order, const Ring * rings, int frames);

  /** The power that noise adds at every frequency. */
  double
  Noise() const
  {
    return m_Noise;
  }

  double
  Signal(int ring) const
  {
    return m_Rings[ring].power - m_Noise;
  }

  /** Signal over noise in one frame, at the ring's typical frequency. */
  double
  SignalToNoise(int ring) const;

  /** |<I>|^2 / <|I|^2>, without what noise and the finite number of frames add. */
  double
  SpectralRatio(int ring) const;

  /** The variance of |I|^2 over its squared mean, likewise. */
  double
  Flicker(int ring) const;

  double
  Frames() const
  {
    return m_Frames;
  }

  /** The share of the reconstruction at a ring that is signal, if its noise is `strength` times the usual. */
  double
  WienerFactor(int ring, double strength) const;

private:
  std::vector<Ring> m_Rings;
  double            m_Frames;
  double            m_LogNoise{};
  double            m_Noise{};
};

/** The seeing model as tiles of one size show it: from their rings to D/r0, and to the gains that undo the seeing. */
class Calibration
{
public:
  /** A window that `tapers` leaks power between neighbouring frequencies. */
  Calibration(const Host & host, const SeeingModel & model, int side, double cutoff, bool tapers);

  const RingOrder &
  Order() const
  {
    return m_Order;
  }

  struct Fit
  {
    double ratio;
    bool   isAtBound;
    bool   isSure; ///< the signal reaches to where the ratio falls
  };

  /** By the spectral ratio (O. von der Luehe, J. Opt. Soc. Am. A 1, 510, 1984). Nothing without signal. */
  std::optional<Fit>
  FitSeeing(const RingProfile & profile) const;

  /** Behind that correction, or without any at that D/r0. */
  SpeckleTransfer
  Transfer(double ratio, const std::optional<TileCorrection> & correction) const;

  /** In square pixels along one axis: of the energy of the speckles round a point, without the image motion. */
  double
  CloudVariance(double ratio) const;

  /** Appends a tile's table for AssembleSpectra. */
  void
  AppendGains(const RingProfile &     profile,
              const SpeckleTransfer & transfer,
              const SpeckleSettings & settings,
              std::vector<float> &    gains) const;

  /** The same for the narrow band, whose `rings` are of ProjectCrossPower. `own` are the tile's. */
  void
  AppendNarrowGains(const RingProfile &     profile,
                    const float *           own,
                    const Ring *            rings,
                    const SpeckleSettings & settings,
                    std::vector<float> &    gains) const;

  /** What a tile shows at `radius` of a function of the frequency, as a share of the cut-off. */
  double
  AsSeen(double radius, const std::function<double(double)> & function) const;

private:
  SpeckleTransfer
  CorrectedTransfer(const TileCorrection & correction) const;

  RingOrder                    m_Order;
  bool                         m_Tapers;
  RadialTable                  m_Telescope;
  std::vector<SpeckleTransfer> m_LogTransfers; ///< for each node of the model
  std::vector<RadialTable>     m_SpectralRatios;
  RadialTable                  m_CloudVariances; ///< by node
};
} // namespace itk::optics

#endif
