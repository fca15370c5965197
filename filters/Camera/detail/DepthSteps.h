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

/** Over the scene's pixels: the light that the layers in front are taken to hide, less what lies outside the scene. It
 * is the median of free pixels round the nearest one, so that surfaces go on behind an edge and highlights do not.
 * Where no blur can show it, it is the pixel's own. */
struct FillHidden
{
  SceneBands    scene;
  const float * cover;
  const int *   nearest;
  float         reach; ///< of the wider of this layer's blur and the next, in pixels
  float *       light;

  static constexpr int Taps = 9;

  ITK_OPTICS_POINTWISE static float
  Median(std::array<float, Taps> values)
  {
    for (int pass = 0; pass <= Taps / 2; ++pass)
    {
      for (int i = 0; i + 1 < Taps - pass; ++i)
      {
        const float first = values[i];
        const float second = values[i + 1];
        values[i] = first < second ? first : second;
        values[i + 1] = first < second ? second : first;
      }
    }
    return values[Taps / 2];
  }

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const int   freeX = nearest[pixel.at] % scene.width;
    const int   freeY = nearest[pixel.at] / scene.width;
    const float way = sqrtf(Intensity(
      Complex{ static_cast<float>(freeX - pixel.position[0]), static_cast<float>(freeY - pixel.position[1]) }));
    const bool  shows = way > 0 && way <= 2 * reach + 2;

    constexpr Complex     eighthTurn{ 0.70710678f, 0.70710678f };
    Complex               spoke{ way + reach / 2 + 1, 0 };
    std::array<int, Taps> xs{ shows ? freeX : pixel.position[0] };
    std::array<int, Taps> ys{ shows ? freeY : pixel.position[1] };
    for (int tap = 1; tap < Taps; ++tap, spoke = spoke * eighthTurn)
    {
      const int seed =
        !shows ? 0
               : nearest[Clamped(freeY + static_cast<int>(rintf(spoke.im)), 0, scene.height - 1) * scene.width +
                         Clamped(freeX + static_cast<int>(rintf(spoke.re)), 0, scene.width - 1)];
      xs[tap] = seed % scene.width;
      ys[tap] = seed / scene.width;
    }
    const float share = 1 - cover[pixel.at];
    for (int band = 0; band < scene.count; ++band)
    {
      std::array<float, Taps> values{ scene.Inside(band, xs[0], ys[0]) };
      for (int tap = 1; shows && tap < Taps; ++tap)
      {
        values[tap] = scene.Inside(band, xs[tap], ys[tap]);
      }
      light[band * scene.width * scene.height + pixel.at] =
        share * ((shows ? Median(values) : values[0]) - scene.Fill(band));
    }
  }
};

/** Fits the picture so far to the next layer. The share of a pixel's rays that pass the edges in front was `before`
 * under the last blur, and is `after` under the next. Where it falls, the picture is dimmed. Where it rises, the new
 * rays see what was hidden. */
struct PassEdges
{
  const float * before;
  const float * after;
  const float * hidden;
  float *       picture;

  ITK_OPTICS_POINTWISE static float
  Share(float part, float whole)
  {
    return whole != 0 ? fminf(fmaxf(part / whole, 0.f), 1.f) : 0.f;
  }

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const float was = before[pixel.at];
    const float is = after[pixel.at];
    const float kept = 1 - Share(was - is, was);
    const float revealed = Share(is - was, 1 - was);
    const float ringing = is - kept * was - revealed * (1 - was); // zero while both lie between 0 and 1
    picture[pixel.at] = (kept + ringing) * picture[pixel.at] + (revealed + ringing) * hidden[pixel.at];
  }
};

/** Adds a layer's blurred light to the picture. The nearest layer gives back what lies outside the scene. */
struct AddLayer
{
  SceneBands    scene;
  const float * light;
  bool          isNearest;
  float         floor;
  float *       picture;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const float value = picture[pixel.at] + light[pixel.at] + (isNearest ? scene.Fill(pixel.position[2]) : 0.f);
    picture[pixel.at] = isNearest && value < floor ? floor : value;
  }
};
} // namespace itk::optics

#endif
