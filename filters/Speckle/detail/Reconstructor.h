// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsReconstructor_h
#define itkOpticsReconstructor_h

#include "Core/detail/Peers.h"
#include "Speckle/detail/BurstSurvey.h"
#include "Speckle/detail/Calibration.h"

namespace itk::optics
{
/** A burst's further inputs, each optional. The star's frames have `starHeight` rows. */
struct BurstInputs
{
  int         height{};
  InputPort * dark{};
  InputPort * flat{};
  InputPort * star{};
  int         starHeight{};
  Peers *     peers{ &Peers::Alone() };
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

  KernelCache<SpeckleKernels>  m_Kernels;
  Buffer                       m_Memory;
  std::unique_ptr<SeeingModel> m_Model;
  std::unique_ptr<Calibration> m_Calibration;
};
} // namespace itk::optics

#endif
