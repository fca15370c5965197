// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTileSolver_h
#define itkOpticsTileSolver_h

#include "Speckle/detail/Calibration.h"
#include "Speckle/detail/TileBatch.h"

namespace itk::optics
{
/** From the spectra of a batch of tiles to their images. */
class TileSolver
{
public:
  /** Takes its memory from `arena`. Without `order` it can only average, and with a shift limit of zero also measure
   * the rings. */
  TileSolver(Arena & arena, const TileBatch::Shape & shape, const RingOrder * order, int shiftLimit);

  /** Once, before all else. The arguments must outlive the solver. */
  void
  Attach(const DataManager & data, SpeckleKernels & kernels, const PreparedBurst & burst);

  TileBatch &
  Batch()
  {
    return m_Batch;
  }

  /** Sums the moments and the bispectra over the frames. */
  void
  Sum();

  std::vector<RingProfile>
  FetchProfiles();

  /** Goes outwards ring by ring. On the way it sweeps `refinements` times over the frequencies with most of the power.
   */
  void
  RecoverPhases(unsigned int refinements);

  /** The apodised images, unnormalised: the aligned means. */
  const float *
  Means();

  /** The restored tiles. For each tile it takes a table of gains. */
  const float *
  Images(const std::vector<float> & gains, const std::vector<TileSeeing> & seeing);

  /** After that, the narrow band's tiles. `gains` are those that Images() took. */
  const float *
  NarrowImages(const Calibration &              calibration,
               const std::vector<RingProfile> & profiles,
               const std::vector<float> &       gains,
               const SpeckleSettings &          settings);

  /** Of each tile, which Images() has undone. Null without a bispectrum. */
  const Shift *
  Pulls() const
  {
    return m_Pulls;
  }

private:
  template <int VCount>
  Neighbourhood<VCount>
  Round(const int * bins, std::size_t count, int lastKnownRing) const;

  const float *
  Assemble(const Moments * moments, const Complex * restored, const Shift * pulls);

  std::vector<Ring>
  FetchRings(const Moments * moments);

  TileBatch           m_Batch;
  const RingOrder *   m_Order;
  ShiftSet            m_Shifts;
  const DataManager * m_Data{};
  SpeckleKernels *    m_Kernels{};

  Moments *                m_Moments;
  Moments *                m_CrossSums{}; ///< of the narrow band
  int *                    m_Bins{};
  int *                    m_Starts{};
  int *                    m_NoiseBins{};
  int *                    m_Widths{};
  int *                    m_SignalBins{};
  int *                    m_RefinedBins{};
  Ring *                   m_Rings{};
  float *                  m_Gains{};
  Complex *                m_Bispectra{};
  Complex *                m_Biases{};
  Complex *                m_Steps{};
  float *                  m_InverseNorms{};
  std::array<Complex *, 2> m_Phasors{}; ///< the current ones first; at the end, the restored spectra
  float *                  m_Slopes{};
  TileSeeing *             m_Seeing{};
  float *                  m_Expected{};
  SumEnergyRows::Sum *     m_EnergyRows{};
  Shift *                  m_Pulls{};
};
} // namespace itk::optics

#endif
