// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsBlankFrames_h
#define itkOpticsBlankFrames_h

#include "Core/detail/SeriesInput.h"

namespace itk::optics
{
/** Tells the frames of a series in which the shutter was closed, or a beam blocked, from those that are only dim. */
class BlankFrames
{
public:
  static constexpr const char * Cause = "there is no light or no fringe, as when the shutter is closed";

  /** Takes the liveliest of the first, the middle and the last set of so many slices as the yardstick. With `keeps`,
   * the earlier yardstick competes too. */
  void
  Measure(const SeriesInput & input, std::size_t slices, bool keeps);

  /** Of a run of such calls: whether what has come since shows its first frame to have been dark. */
  bool
  BeganInTheDark(bool fringes) const;

  /** A frame with `fringes` is blank once it has lost them; any other must be dark as well. */
  bool
  IsBlank(const Plane & frame, bool fringes) const;

  /** Whether more of its rows are all zero than in the frames that were measured, as after a broken transfer. */
  bool
  IsTorn(const Plane & frame) const;

  /** A quick look at part of every other row, which is enough for most frames that are whole. */
  static bool
  MayBeTorn(const Plane & strip);

  /** Whether one of a set's frames, which lie one below the other, is black noise while another shows a pattern. */
  static bool
  HasDarkStep(const Plane & set, std::size_t steps);

  /** A quick look at part of a frame, which is enough for fringes that are clear. */
  bool
  ShowsFringes(const Plane & part) const;

private:
  /** Their clarity, and the ways along and across them. */
  std::pair<double, std::array<std::ptrdiff_t, 2>>
  UsualFringes() const;

  struct Texture
  {
    double mean{};
    double deviation{};
    double correlation{}; ///< the greatest, in size, with the pixels one and two further along each axis

    /** How much pixels differ from those a little way off, for several slanting ways. Only fringes make these unlike.
     */
    std::array<double, 12> differences{};
  };

  static Texture
  TextureOf(const Plane & frame, bool withSlants);

  /** Given how much pixels differ along the usual fringes, and across them. */
  bool
  LacksFringes(double along, double across) const;

  bool
  IsNoise(const Texture & own, bool fringes) const;

  Texture            m_First;
  Texture            m_Yardstick;
  Texture            m_Fringes;  ///< of the frame with the strongest
  std::optional<int> m_ZeroRows; ///< the fewest of those frames
  std::string        m_Measured; ///< the input's stamp
};
} // namespace itk::optics

#endif
