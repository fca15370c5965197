// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsContactSheet_h
#define itkOpticsContactSheet_h

#include "Camera/detail/CameraKernels.h"
#include "Measurement/detail/Lettering.h"
#include "Workflow/detail/DesignGrid.h"

namespace itk::optics
{
/** The pictures of a sweep's designs, side by side with their labels. They are shrunk on the device, and stay there
 * until the last, since their scale of brightness depends on all. */
class ContactSheet
{
public:
  /** For pictures of that size. The grid must last until the next call. */
  void
  LayOut(const DesignGrid & grid, const std::array<std::size_t, 2> & size);

  SeriesHeader
  Header() const;

  /** Takes three planes on the device, which `matrix` turns into linear sRGB. */
  void
  Add(const DataManager &  data,
      CameraKernels &      kernels,
      std::size_t          design,
      const DataObject &   planes,
      const ColourMatrix & matrix);

  /** The greatest value of all pictures. Each peer has added its share of the designs. */
  double
  Peak(const DataManager & data, CameraKernels & kernels, Peers & peers);

  /** `whites` are the values that show as white, for each design. Only the first peer gets the sheet. */
  Sketch
  Draw(const DataManager & data, CameraKernels & kernels, Peers & peers, const std::vector<float> & whites);

private:
  static constexpr int Gap = 6;

  int
  TileValues() const
  {
    return 3 * m_Tile[0] * m_Tile[1];
  }

  /** The first of a peer's designs, and their number. */
  std::array<int, 2>
  ShareOf(const Peers & peers) const;

  const float *
  TileOf(std::ptrdiff_t design);

  void
  Paste(Sketch & sketch, int design, const std::uint8_t * bytes) const;

  const DesignGrid * m_Grid{};
  std::array<int, 2> m_Tile{};
  std::array<int, 2> m_Cell{}; ///< with the labels and the gap
  std::array<int, 2> m_Cells{};
  Lettering          m_Letters{};
  Buffer             m_Tiles;
  Buffer             m_Work;
};
} // namespace itk::optics

#endif
