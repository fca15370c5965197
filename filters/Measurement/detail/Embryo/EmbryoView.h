// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsEmbryoView_h
#define itkOpticsEmbryoView_h

#include "Measurement/detail/Embryo/CellSearch.h"
#include "Measurement/detail/Embryo/DicGuide.h"
#include "Measurement/detail/Embryo/EmbryoGrid.h"
#include "Measurement/detail/Embryo/Silhouette.h"

namespace itk::optics::embryo
{
/** An embryo on a grid round its centre. Lengths and paths are in that grid's pixels. */
class EmbryoView
{
public:
  /** With so many pixels across the embryo, unless the frame has fewer. `dic` may be null. */
  EmbryoView(const PathMap & path, const PathMap * dic, const Silhouette & silhouette, double pixelsAcross);

  /** The share of the embryo's outlines that is noise. */
  double
  NoiseShare() const;

  /** Just the shell, if there is one. */
  EmbryoModel
  Shell() const;

  CellSearch
  SearchFrom(EmbryoModel start) const;

  /** In micrometres from the frame's first pixel. */
  EmbryoModel
  InFrame(EmbryoModel model) const;

  /** The root mean square of what a model leaves of the path within the embryo, over that of the path. */
  double
  PathLeftBy(const EmbryoModel & model) const;

  double
  Pitch() const
  {
    return m_Grid.pitch;
  }

  /** What the cells lie within. */
  const Ellipsoid &
  Bounds() const
  {
    return m_Bounds;
  }

  const std::optional<DicGuide> &
  Guide() const
  {
    return m_Guide;
  }

private:
  Grid                    m_Grid;
  bool                    m_IsRound{};
  Ellipsoid               m_Bounds;
  Patch                   m_Path;
  std::optional<DicGuide> m_Guide;
};
} // namespace itk::optics::embryo

#endif
