// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDepthSteps_h
#define itkOpticsDepthSteps_h

#include "Camera/detail/SceneSteps.h"

/** The steps of depth of field. Layers are placed by vergence, the inverse of distance, in which blur is linear. */
namespace itk::optics
{
/** Depth maps mark the sky, and what was not measured, with zero or NaN. */
ITK_OPTICS_POINTWISE float
VergenceOf(float distance)
{
  return distance > 0 ? 1 / distance : 0.f;
}

/** Over the scene's pixels: the share of each that lies in a layer or behind it. A pixel between two layers is divided
 * between them, in eighths so that no share is lost in a blur's ringing. */
struct CoverLayer
{
  const float * distances;
  float         vergence;
  float         nextVergence; ///< of the layer in front
  float *       cover;
  int *         nearest; ///< gets the covered pixels' own indices, and -1 for the others

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const float share = (nextVergence - VergenceOf(distances[pixel.at])) / (nextVergence - vergence);
    const float eighths = floorf(8 * fminf(fmaxf(share, 0.f), 1.f) + 0.5f);
    cover[pixel.at] = eighths / 8;
    nearest[pixel.at] = eighths > 0 ? pixel.at : -1;
  }
};

/** A pass of jump flooding. After jumps that halve down to 1, each pixel has the index of a nearest covered one. */
struct FloodNearest
{
  const int * from;
  int         width;
  int         height;
  int         jump;
  int *       to;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const int x = pixel.position[0];
    const int y = pixel.position[1];
    int       best = from[pixel.at];
    float     least = HUGE_VALF;
    for (int i = 0; i < (best == pixel.at ? 0 : 9); ++i)
    {
      const int seed =
        from[Clamped(y + (i / 3 - 1) * jump, 0, height - 1) * width + Clamped(x + (i % 3 - 1) * jump, 0, width - 1)];
      const int  row = seed / width;
      const auto dx = static_cast<float>(seed - row * width - x);
      const auto dy = static_cast<float>(row - y);
      if (seed >= 0 && dx * dx + dy * dy < least)
      {
        least = dx * dx + dy * dy;
        best = seed;
      }
    }
    to[pixel.at] = best;
  }
};

/** The light of one layer, less what lies outside the scene. */
struct CutLayer
{
  SceneBands    scene;
  const float * cover;  ///< null for the nearest layer, which covers all
  const float * behind; ///< that of the layer before; null for the farthest
  float *       light;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const auto [x, y, band] = pixel.position;
    const int   at = y * scene.width + x;
    const float share = (cover ? cover[at] : 1.f) - (behind ? behind[at] : 0.f);
    light[pixel.at] = share * (scene.Inside(band, x, y) - scene.Fill(band));
  }
};

/** Adds to a layer's blurred light the picture so far, as far as it shows through that layer's blur. */
struct AddBackground
{
  const float * picture;
  const float * behind; ///< blurred
  float *       light;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    light[pixel.at] += behind[pixel.at] * picture[pixel.at];
  }
};

/** Divides that light by the blurred cover, which gives the picture without the layers in front. Where those hide
 * nearly all, the pixels that they leave free stand for what is hidden: the more of them, the farther they are. */
struct UncoverLayer
{
  const float *      light;
  const float *      cover; ///< blurred
  const int *        nearest;
  std::array<int, 2> sceneSize;
  std::array<int, 2> size;
  std::array<int, 2> before; ///< the padding that the picture keeps
  float              reach;  ///< of the widest blur, in pixels; nothing farther under an edge shows
  float *            picture;

  /** The free pixel of the scene that is nearest to one of the picture, as the latter counts. */
  ITK_OPTICS_POINTWISE std::array<int, 2>
                       FreeNear(int x, int y) const
  {
    const int seed =
      nearest[Clamped(y - before[1], 0, sceneSize[1] - 1) * sceneSize[0] + Clamped(x - before[0], 0, sceneSize[0] - 1)];
    return { seed % sceneSize[0] + before[0], seed / sceneSize[0] + before[1] };
  }

  ITK_OPTICS_POINTWISE float
  Hidden(const Pixel & pixel) const
  {
    const auto [x, y, band] = pixel.position;
    const auto        free = FreeNear(x, y);
    const Complex     way{ static_cast<float>(free[0] - x), static_cast<float>(free[1] - y) };
    const int         taps = Intensity(way) > 0 && Intensity(way) <= reach * reach ? 16 : 1;
    constexpr Complex goldenTurn{ -0.73736888f, 0.67549029f };
    Complex           spoke = way;
    float             sum = 0;
    for (int tap = 0; tap < taps; ++tap, spoke = spoke * goldenTurn)
    {
      const Complex offset = spoke * sqrtf(static_cast<float>(tap) / static_cast<float>(taps));
      const auto    from =
        tap == 0 ? free : FreeNear(x + static_cast<int>(rintf(offset.re)), y + static_cast<int>(rintf(offset.im)));
      const int at = (band * size[1] + from[1]) * size[0] + from[0];
      sum += light[at] / (cover[at] > 1e-7f ? cover[at] : 1e-7f);
    }
    return sum / static_cast<float>(taps);
  }

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    constexpr float least = 0.05f;
    const float     missing = cover[pixel.at] < least ? least - cover[pixel.at] : 0.f;
    picture[pixel.at] = (light[pixel.at] + (missing > 0 ? missing * Hidden(pixel) : 0.f)) / (cover[pixel.at] + missing);
  }
};

/** After the nearest layer. */
struct FinishLayers
{
  SceneBands    scene;
  const float * light;
  float         floor;
  float *       picture;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const float value = light[pixel.at] + scene.Fill(pixel.position[2]);
    picture[pixel.at] = value < floor ? floor : value;
  }
};
} // namespace itk::optics

#endif
