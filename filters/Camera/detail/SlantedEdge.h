// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSlantedEdge_h
#define itkOpticsSlantedEdge_h

#include "Core/detail/Plane.h"

#include <vector>

namespace itk::optics
{
/** The response of a camera to a slanted edge, by the steps of ISO 12233: the edge's centroid in each row, a polynomial
 * through those, all pixels in fine bins by their distance from it, the derivative, a window and a transform.
 *
 * Bins are an eighth of a pixel wide rather than a quarter, and stand at the mean place of their pixels. So the result
 * does not depend on the slant. The four pixels of each 2 x 2 are first given the same two levels, so that a raw colour
 * mosaic does as well.
 */
class SlantedEdge
{
public:
  /** `pixels` are floats, and linear in the light. With `isChosen` all of them count; otherwise their border does not,
   * nor what lies far from the edge. Throws BadFrame if they show no edge that will do. */
  SlantedEdge(const Plane & pixels, bool isChosen);

  /** The axis that crosses the edge: 0 if that is nearer upright, and else 1. */
  int
  Axis() const
  {
    return m_Axis;
  }

  /** How far the edge moves along that axis from one line of pixels to the next. */
  double
  Slope() const
  {
    return m_Slope;
  }

  /** Whether a pupil that blurs as much could have spread over 1 % of the light beyond the pixels that count. The MTF
   * is too high by that share. */
  bool
  IsCramped() const
  {
    return m_IsCramped;
  }

  /** How much the two sides' own slopes add to the step within the window, as a share of it. */
  double
  Shading() const
  {
    return m_Shading;
  }

  /** At so many cycles per pixel along that axis. */
  double
  Mtf(double frequency) const;

private:
  /** The rise from one bin to the next. */
  struct Rise
  {
    double place;
    double width;
    double height;
  };

  int               m_Axis{};
  bool              m_IsCramped{};
  double            m_Slope{};
  double            m_Shading{};
  double            m_Spread{}; ///< the variance of the places within a bin
  std::vector<Rise> m_Rises;
};

/** Throws BadFrame if the values of an edge's pixels, as they were recorded, were cut off at the top of a range of
 * whole bits. An edge that only reaches the top slows down before it, and so has many values just below. */
void
RequireUnclipped(const std::vector<float> & values);
} // namespace itk::optics

#endif
