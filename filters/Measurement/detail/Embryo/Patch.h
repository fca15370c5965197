// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsEmbryoPatch_h
#define itkOpticsEmbryoPatch_h

#include <vector>

namespace itk::optics::embryo
{
/** Pixels from (left, top) to before (right, bottom). Left and right are multiples of Lanes, so that no loop over a row
 * has a remainder. */
struct Box
{
  static constexpr int Lanes = 8;

  int left{};
  int top{};
  int right{};
  int bottom{};

  static Box
  Around(double x, double y, double reachX, double reachY);

  Box
  operator&(const Box & other) const;

  int
  Width() const
  {
    return right - left;
  }

  bool
  IsEmpty() const
  {
    return right <= left || bottom <= top;
  }
};

/** An image that is zero outside its box. */
struct Patch
{
  Patch() = default;
  explicit Patch(const Box & where);

  float *
  At(int x, int y)
  {
    return &values[(y - box.top) * box.Width() + x - box.left];
  }

  const float *
  At(int x, int y) const
  {
    return &values[(y - box.top) * box.Width() + x - box.left];
  }

  /** Within this one's box. */
  void
  Add(const Patch & other, double factor);

  /** Adds other(x + dx, y + dy), which must be in its box. */
  void
  AddShifted(const Patch & other, int dx, int dy);

  /** By one of the same box. */
  void
  Multiply(const Patch & other);

  Box                box;
  std::vector<float> values;
};

double
Dot(const Patch & a, const Patch & b);

/** How far Outlines spreads a pixel. */
constexpr int OutlineReach = 3;

/** The negative Laplacian of the smoothed path, plus `bulk` times that path. The rim of an ellipsoid, where its chord
 * rises as a square root, stands out in it however much lies above. It is not valid within OutlineReach of the box's
 * border, unless the path is zero there. */
Patch
Outlines(const Patch & path, double bulk);
} // namespace itk::optics::embryo

#endif
