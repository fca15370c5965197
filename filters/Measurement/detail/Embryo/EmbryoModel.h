// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsEmbryoModel_h
#define itkOpticsEmbryoModel_h

#include "Measurement/detail/Embryo/Ellipsoid.h"

namespace itk::optics::embryo
{
/** Two bodies that press on each other: the path has only once what lies in both. If the first is the shell's inner
 * surface, the second loses what lies beyond it. */
struct Contact
{
  int    first{};
  int    second{};
  double gap{}; ///< between their centres along the beam, as a path
};

struct EmbryoModel
{
  /** First the surfaces of the shell, from the outside in, each with the change of the index across it. Then cells, and
   * whatever else looks like one. */
  std::vector<Ellipsoid> bodies;
  int                    surfaces{};
  std::vector<Contact>   contacts;

  /** What cells have in common. Zero is not yet known. */
  double typicalStep{};
  double typicalBlur{ 0.5 };
  double typicalRadius{};

  /** No lower step could make the path in the room that there is. */
  double leastStep{};

  /** Whether the smallest body may be as small as it likes. */
  bool allowsPolarBody{ true };

  int
  Size() const
  {
    return static_cast<int>(bodies.size());
  }

  /** With its contacts. */
  void
  Remove(int body);

  /** Makes it the innermost surface, in the place of the second if there is one. */
  void
  SetInnerSurface(const Ellipsoid & surface);

  /** Without the cells. */
  EmbryoModel
  Shell() const;

  void
  UpdateTypical();

  /** At most so many of those within the shell, whose outlines are nearest to that of `place`. */
  std::vector<int>
  CellsNear(const Ellipsoid & place, std::size_t count) const;

  /** Of those within the shell; Size() if there are none. */
  int
  Smallest() const;

  void
  Scale(double factor);

  /** The share of their radii by which the centres of a contact are too close for spheres. */
  double
  Penetration(const Contact & contact) const;

  /** Those of the two bodies, both at the index of a cell. */
  std::array<float, 2>
  Heights(const Contact & contact) const;
};
} // namespace itk::optics::embryo

#endif
