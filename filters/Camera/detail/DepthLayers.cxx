// SPDX-License-Identifier: Apache-2.0
#include "Camera/detail/DepthLayers.h"

#include "Core/detail/Arena.h"
#include "Core/detail/Error.h"

#include <algorithm>

namespace itk::optics
{
std::vector<float>
VergencesIn(const Plane & distances, double focalLength)
{
  std::vector<float> vergences;
  for (int y = 0; y < distances.height; ++y)
  {
    for (int x = 0; x < distances.width; ++x)
    {
      const float distance = distances.Row<float>(y)[x];
      if (distance != 0 && distance <= focalLength)
      {
        throw Error(Text("the depth map has ",
                         distance,
                         " mm at (",
                         x,
                         ", ",
                         y,
                         "), which is not beyond the focal length, ",
                         focalLength,
                         " mm; check its unit"));
      }
      vergences.push_back(VergenceOf(distance));
    }
  }
  std::sort(vergences.begin(), vergences.end());
  vergences.erase(std::unique(vergences.begin(), vergences.end()), vergences.end());
  return vergences;
}

std::vector<float>
ChooseLayers(const std::vector<float> & vergences, double focus, double blurPerVergence, double step)
{
  constexpr double growth = 0.125;
  const auto       rank = [&](float vergence) {
    return std::asinh((vergence - focus) * blurPerVergence * growth / step) / growth;
  };
  // A change of a hundredth of a step shows nowhere, and is not worth a second layer.
  const bool         isFlat = rank(vergences.back()) - rank(vergences.front()) < 0.01;
  std::vector<float> layers{ vergences.front() };
  for (auto layer = vergences.begin(); !isFlat && layer + 1 != vergences.end();)
  {
    const auto beyond = std::partition_point(
      layer, vergences.end(), [&, last = rank(*layer) + 1](float vergence) { return rank(vergence) <= last; });
    layer = std::max(layer + 1, beyond - 1);
    layers.push_back(*layer);
  }
  return layers;
}

LayerCompositor::LayerCompositor(const Convolution & whole, Arena & arena)
{
  const auto area = static_cast<std::size_t>(whole.scene.width) * whole.scene.height;
  const auto resultPixels = static_cast<std::size_t>(whole.size[0]) * whole.size[1] * whole.scene.count;
  m_Covers = { arena.Take<float>(area), arena.Take<float>(area) };
  m_Nearest = { arena.Take<int>(area), arena.Take<int>(area) };
  m_Layer = arena.Take<float>(area * whole.scene.count);
  m_Light = arena.Take<float>(resultPixels);
  m_Hidden = arena.Take<float>(resultPixels);
  m_BlurredCover = arena.Take<float>(resultPixels);
}

std::size_t
LayerCompositor::WorkBytes(const Convolution & whole)
{
  return Arena::Measure([&](Arena & arena) { return LayerCompositor(whole, arena); });
}

const int *
LayerCompositor::Flood(const CameraRun & run, const SceneBands & scene) const
{
  std::array<int *, 2> nearest = m_Nearest;
  for (int jump = 1 << std::ilogb(std::max(scene.width, scene.height)); jump > 0; jump /= 2)
  {
    run.kernels.Run(Lattice{ { scene.width, scene.height, 1 } },
                    FloodNearest{ nearest[0], scene.width, scene.height, jump, nearest[1] });
    std::swap(nearest[0], nearest[1]);
  }
  return nearest[0];
}

void
LayerCompositor::Run(const CameraRun &                            run,
                     const Convolution &                          whole,
                     const LayeredPupil &                         scenery,
                     const float *                                ones,
                     const std::function<Transfer(std::size_t)> & transferOf,
                     void *                                       work)
{
  Arena                      arena(work);
  const LayerCompositor      memory(whole, arena);
  void *                     convolving = arena.Take<char>(0);
  const std::vector<float> & layers = scenery.vergences;
  const SceneBands &         scene = whole.scene;
  const Lattice              area{ { scene.width, scene.height, 1 } };
  const Lattice              picture{ { whole.size[0], whole.size[1], scene.count } };
  Convolution                part = whole;
  part.floor = -HUGE_VALF;
  // The depths at the scene's edge go on outside it.
  const auto blur = [&](const float * pixels, bool isCover, float * result) {
    part.scene = { pixels, scene.width, scene.height, scene.count, ones, {}, nullptr, isCover || scene.repeatsEdge,
                   isCover };
    part.result = result;
    run.kernels.Convolve(part, convolving);
  };
  for (std::size_t layer = 0; layer < layers.size(); ++layer)
  {
    float *       cover = layer + 1 < layers.size() ? memory.m_Covers[layer % 2] : nullptr;
    const float * behind = layer > 0 ? memory.m_Covers[(layer + 1) % 2] : nullptr;
    if (cover)
    {
      run.kernels.Run(area,
                      CoverLayer{ scenery.distances, layers[layer], layers[layer + 1], cover, memory.m_Nearest[0] });
    }
    part.transfer = transferOf(layer);
    if (behind)
    {
      blur(behind, true, memory.m_Light);
      run.kernels.Run(picture, PassEdges{ memory.m_BlurredCover, memory.m_Light, memory.m_Hidden, whole.result });
    }
    run.kernels.Run(Lattice{ { scene.width, scene.height, scene.count } },
                    CutLayer{ scene, cover, behind, memory.m_Layer });
    blur(memory.m_Layer, false, behind ? memory.m_Light : whole.result);
    if (behind)
    {
      run.kernels.Run(picture, AddLayer{ scene, memory.m_Light, cover == nullptr, whole.floor, whole.result });
    }
    if (cover)
    {
      const float reach = std::max(scenery.reaches[layer], scenery.reaches[layer + 1]);
      run.kernels.Run(area, FillHidden{ scene, cover, memory.Flood(run, scene), reach, memory.m_Layer });
      blur(memory.m_Layer, false, memory.m_Hidden);
      blur(cover, true, memory.m_BlurredCover);
    }
  }
}
} // namespace itk::optics
