// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsReconstructor_h
#define itkOpticsReconstructor_h

#include "Core/detail/Peers.h"
#include "Speckle/detail/BurstSurvey.h"
#include "Speckle/detail/Correction/CorrectionFit.h"

namespace itk::optics
{
/** A second burst that was exposed together with the first. */
struct NarrowBandInputs
{
  InputPort * frames{}; ///< null if there is none
  InputPort * dark{};
  InputPort * flat{};
  bool        flatHasDark{ true };
  Plane       result; ///< on the host
};

/** A burst's further inputs, each optional. The star's frames have `starHeight` rows. */
struct BurstInputs
{
  int              height{};
  InputPort *      dark{};
  InputPort *      flat{};
  InputPort *      star{};
  int              starHeight{};
  NarrowBandInputs narrow;
  Peers *          peers{ &Peers::Alone() };
};

/** From a burst to its image, by speckle masking or by shift-and-add. It keeps its memory, plans and tables for the
 * next burst. */
class Reconstructor
{
public:
  SpeckleFindings
  Run(DataManager & data, const SpeckleSettings & settings, const BurstInputs & inputs);

private:
  const Calibration &
  CalibrationFor(const Host & host, const Telescope & telescope, int side);

  /** For the last calibration. */
  const CorrectionFit &
  CorrectionFor(const Host & host);

  KernelCache<SpeckleKernels>    m_Kernels;
  Buffer                         m_Memory;
  Buffer                         m_NarrowImage;
  std::unique_ptr<SeeingModel>   m_Model;
  std::unique_ptr<Calibration>   m_Calibration;
  std::unique_ptr<CorrectionFit> m_Correction; ///< for that calibration, once it is needed
};
} // namespace itk::optics

#endif
