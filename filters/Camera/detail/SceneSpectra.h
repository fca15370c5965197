// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSceneSpectra_h
#define itkOpticsSceneSpectra_h

#include "Camera/detail/SceneStream.h"

namespace itk::optics
{
/** The colours of a scene through one OTF after another. The bands' spectra are kept for as long as the scene, its
 * fall-off and its padding stay the same, and are summed to X, Y and Z before they are transformed back. */
class SceneSpectra
{
public:
  /** Whether they fit the work memory, beside the tables of an OTF with so many bytes to a band. */
  static bool
  Fit(const Shot & shot, std::size_t tableBytes, std::size_t memoryLimit);

  /** `whole` has the shot's sizes and the OTF of all bands. Writes the three planes to the output. */
  void
  Render(const CameraRun & run, const Shot & shot, const Convolution & whole);

private:
  /** The scene's generation, the padded size, the slope and the padding's kind. */
  using Key = std::tuple<std::uint64_t, std::array<int, 2>, std::array<float, 2>, CameraEnums::PadWith>;

  void
  Transform(const CameraRun & run, Shot shot, Convolution forward, std::ptrdiff_t area);

  std::optional<Key>  m_Key;
  SceneStream         m_Stream;
  Buffer              m_Spectra;
  Buffer              m_Sums;
  Buffer              m_Work;
  DeviceTable<Colour> m_Weights;
};
} // namespace itk::optics

#endif
