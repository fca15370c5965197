// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsRigidMotion_h
#define itkOpticsRigidMotion_h

#include "Core/detail/FftwSquare.h"

#include <complex>
#include <optional>
#include <vector>

namespace itk::optics
{
/** A turn about the middle of the field, from x towards y, and then a shift. Places are x + i y from that middle. */
struct RigidMotion
{
  using Point = std::complex<double>;

  double angle{};
  Point  shift;

  Point
  operator()(const Point & place) const
  {
    return std::polar(1.0, angle) * place + shift;
  }

  /** This motion after another. */
  RigidMotion
  After(const RigidMotion & first) const
  {
    return { angle + first.angle, (*this)(first.shift) };
  }
};

/** Finds the motion between two small pictures to about a pixel, at any shift that leaves them overlapping by half, and
 * any turn up to GreatestTurn. */
class MotionSearch
{
public:
  static constexpr double GreatestTurn = 15 * Pi / 180;

  MotionSearch(int width, int height, std::mutex & plannerLock);

  /** What is compared of a picture: its detail, with a faded edge and a norm of 1. Empty if it has none. */
  std::vector<float>
  DetailOf(const std::vector<float> & picture) const;

  /** Where the second shows what the first does. Nothing if they are not alike. */
  std::optional<RigidMotion>
  Find(const std::vector<float> & first, const std::vector<float> & second) const;

private:
  std::vector<Complex>
  SpectrumOf(const std::vector<float> & detail, double angle) const;

  int        m_Width;
  int        m_Height;
  int        m_Side;
  FftwSquare m_Fft;
};
} // namespace itk::optics

#endif
