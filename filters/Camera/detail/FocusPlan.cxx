// SPDX-License-Identifier: Apache-2.0
#include "Camera/detail/FocusPlan.h"

#include "Camera/detail/DepthLayers.h"
#include "Core/detail/Error.h"

#include <iomanip>

namespace itk::optics
{
double
DefocusOf(const ThinLens & focused, double vergence)
{
  // Vergences are floats, and a scene at the distance of focus is to be exactly in it.
  return focused.focalLength * focused.ImageDistance() * (static_cast<float>(1 / focused.distance) - vergence);
}

LayeredPupil
PlanFocus(const CameraSettings &     settings,
          Shot &                     shot,
          const ThinLens &           focused,
          const LensPupil &          pupil,
          const BlurModel &          further,
          const std::vector<float> & vergences)
{
  const double shortest = *std::min_element(shot.wavelengths.begin(), shot.wavelengths.end());
  const double finest = std::min(shot.pitch[0], shot.pitch[1]);
  LayeredPupil layers;
  if (!vergences.empty())
  {
    // A pixel, or a quarter of a wave of defocus.
    const double step = std::max(finest, 2 * shortest * pupil.fNumber);
    const double perVergence = focused.focalLength * focused.ImageDistance();
    layers.vergences =
      ChooseLayers(vergences, 1 / focused.distance + pupil.defocus / perVergence, perVergence / pupil.fNumber, step);
  }
  double reach = 0;
  for (std::size_t layer = 0; layer < std::max<std::size_t>(layers.vergences.size(), 1); ++layer)
  {
    LensPupil own = pupil;
    own.defocus += vergences.empty() ? 0 : DefocusOf(focused, layers.vergences[layer]);
    layers.reaches.push_back(static_cast<float>(own.Reach(shot.wavelengths) / finest));
    reach = std::max(reach, own.Reach(shot.wavelengths));
    if (const int most = std::max({ shot.scene.width, shot.scene.height, Shot::LeastPaddingLimit });
        reach > most * finest)
    {
      throw Error(
        Text(std::setprecision(3),
             "a point is blurred over ",
             std::ceil(2 * reach / finest),
             " pixels, which is far more than the scene; check the units of the defocus, the wavefront and the "
             "distances"));
    }
    layers.pupils.emplace_back(own, shot.wavelengths, FrequencyGrid{ {}, shot.pitch }.Highest());
  }
  // The far light of a point comes from the pupil's edges.
  std::array<double, 2> needed = Convolver::PaddingForDiffraction(shot, pupil.fNumber / (1 - pupil.obstruction));
  for (int axis = 0; axis < 2; ++axis)
  {
    needed[axis] = std::max(needed[axis], (reach + further.Reach()[axis]) / shot.pitch[axis]);
  }
  shot.PadForFft(settings, needed);
  return layers;
}
} // namespace itk::optics
