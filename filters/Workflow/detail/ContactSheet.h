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

  /** Brings the pictures of all to the first peer's host. Each has added its share of the designs. */
  void
  Collect(const DataManager & data, Peers & peers);

  /** The greatest of their values. */
  double
  Peak() const
  {
    return m_Peak;
  }

  /** whiteOf(design) is the value that shows as white. */
  Sketch
  Draw(const Host & host, const std::function<double(std::size_t)> & whiteOf) const;

private:
  static constexpr int Gap = 6;

  std::size_t
  TileArea() const
  {
    return static_cast<std::size_t>(m_Tile[0]) * m_Tile[1];
  }

  const DesignGrid *    m_Grid{};
  std::array<int, 2>    m_Tile{};
  std::array<int, 2>    m_Cell{}; ///< with the labels and the gap
  std::array<int, 2>    m_Cells{};
  Lettering             m_Letters{};
  Buffer                m_Tiles;
  std::shared_ptr<void> m_Collected;
  double                m_Peak{};
};
} // namespace itk::optics

#endif
