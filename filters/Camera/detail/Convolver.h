// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsConvolver_h
#define itkOpticsConvolver_h

#include "Camera/detail/DepthLayers.h"
#include "Camera/detail/SceneSpectra.h"
#include "Camera/detail/TransferMaker.h"

namespace itk::optics
{
/** The models that go through the FFT. */
class Convolver
{
public:
  /** The padding in pixels with which less than 0.05 % of a diffraction pattern wraps round. */
  static std::array<double, 2>
  PaddingForDiffraction(const Shot & shot, double fNumber);

  void
  Diffract(const CameraRun & run, const Shot & shot, double fNumber, bool clips);

  /** By the model and the pupil, of which one may be empty. */
  void
  Blur(const CameraRun & run, const Shot & shot, const BlurModel & model, const LayeredPupil & layers, bool clips);

private:
  using TransferOf = std::function<Transfer(int first, int count, std::size_t layer)>;

  /** transferOf gives the OTF of a batch, which takes `tableBytes` for each band. */
  void
  Run(const CameraRun &    run,
      const Shot &         shot,
      bool                 clips,
      std::size_t          tableBytes,
      const LayeredPupil & layers,
      const TransferOf &   transferOf);

  SceneStream        m_Stream;
  SceneSpectra       m_Spectra;
  Buffer             m_Work;
  DeviceTable<float> m_AiryScales;
  DeviceTable<float> m_Ones;
  TransferMaker      m_Transfers;
};
} // namespace itk::optics

#endif
