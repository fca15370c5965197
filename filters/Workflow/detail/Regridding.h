// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsRegridding_h
#define itkOpticsRegridding_h

#include "Core/detail/SeriesHeader.h"

namespace itk::optics
{
/** Finds the pixels of a mask, say, at the places in space of another image's pixels. */
class Regridding
{
public:
  /** Nothing if the two lie on one grid, or if either does not say where it lies. Throws an Error that names both if
   * neither holds the other. */
  static std::optional<Regridding>
  Between(const SeriesHeader & from, const SeriesHeader & to);

  /** Writes one slice of a volume of `to`, from the nearest pixels of a volume of `from`. Outside that it is zero. */
  template <typename TPixel>
  void
  Resample(const TPixel * volume, std::size_t slice, TPixel * pixels) const
  {
    for (std::size_t at = 0; at < m_To[0] * m_To[1]; ++at)
    {
      const auto source = Source({ at % m_To[0], at / m_To[0], slice });
      pixels[at] = source ? volume[*source] : TPixel{};
    }
  }

private:
  using Index = std::array<std::size_t, 3>;

  Regridding(const SeriesHeader & from, const SeriesHeader & to);

  static std::optional<Regridding>
  InSpace(const SeriesHeader & from, const SeriesHeader & to);

  /** The index into a volume of `from`. */
  std::optional<std::size_t>
  Source(const Index & pixel) const;

  /** The share of `to` that lies within `from`. */
  double
  Cover() const;

  bool
  KeepsIndices() const;

  Index                                m_From;
  Index                                m_To;
  std::array<std::array<double, 4>, 3> m_Matrix{}; ///< from an index of `to`, and 1, to each coordinate of `from`'s
};
} // namespace itk::optics

#endif
