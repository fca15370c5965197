// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDepthLayers_h
#define itkOpticsDepthLayers_h

#include "Camera/detail/PupilTransfer.h"

namespace itk::optics
{
class Arena;

/** The pupil as each layer of a scene meets it, from the farthest on. A flat scene has one, and needs no more. */
struct LayeredPupil
{
  std::vector<PupilPlan> pupils;
  std::vector<float>     vergences;
  std::vector<float>     reaches;     ///< of their blurs, in pixels
  const float *          distances{}; ///< of the scene's pixels, on the device
};

/** The vergences that a depth map holds, each once and rising. Throws for a distance that a lens cannot image. */
std::vector<float>
VergencesIn(const Plane & distances, double focalLength);

/** Chooses those of them that get a layer. The blur's diameter is `blurPerVergence` times the way from `focus`. From
 * layer to layer it changes by at most `step` or an eighth, unless no pixel lies between. */
std::vector<float>
ChooseLayers(const std::vector<float> & vergences, double focus, double blurPerVergence, double step);

/** Blurs a scene layer by layer, from the farthest to the nearest.
 *
 * Let c be the share of each pixel that lies behind a layer. The picture so far fills the share h' * c of the rays,
 * under the last layer's blur h'. It is brought to h * c under this layer's, and the layer's blurred light is added. So
 * an even scene stays even, layers of equal blur give just that blur, a sharp object hides the blur behind it, and a
 * blurred one lets the background through.
 *
 * The shares are those of H. Ikoma et al., "Depth from defocus with learned optics for imaging and occlusion-aware
 * depth estimation", ICCP 2021. They divide by h' * c, which multiplies a highlight beside an edge. Here a picture is
 * only ever dimmed, and what a blur reveals comes from a guess at the hidden surface. */
class LayerCompositor
{
public:
  /** For a convolution of these sizes, beside its own work memory. */
  static std::size_t
  WorkBytes(const Convolution & whole);

  /** `whole` lacks only the OTF, which transferOf(layer) gives. `ones`, one for each band, are on the device. */
  static void
  Run(const CameraRun &                            run,
      const Convolution &                          whole,
      const LayeredPupil &                         scenery,
      const float *                                ones,
      const std::function<Transfer(std::size_t)> & transferOf,
      void *                                       work);

private:
  LayerCompositor(const Convolution & whole, Arena & arena);

  /** Returns the one of the two that has the result. */
  const int *
  Flood(const CameraRun & run, const SceneBands & scene) const;

  std::array<float *, 2> m_Covers{};
  std::array<int *, 2>   m_Nearest{};
  float *                m_Layer{};
  float *                m_Light{};
  float *                m_Hidden{};
  float *                m_BlurredCover{};
};
} // namespace itk::optics

#endif
