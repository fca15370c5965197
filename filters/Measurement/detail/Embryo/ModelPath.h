// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsEmbryoModelPath_h
#define itkOpticsEmbryoModelPath_h

#include "Measurement/detail/Embryo/EmbryoModel.h"

namespace itk::optics::embryo
{
/** The path of a model, and its derivatives. It keeps the domes of the bodies that stay. */
class ModelPath
{
public:
  explicit ModelPath(const EmbryoModel & model);

  void
  Repaint(const EmbryoModel & model, int body)
  {
    m_Domes[body] = model.bodies[body].Dome();
  }

  /** Of all bodies. */
  Box
  Extent() const;

  Patch
  Sum(const EmbryoModel & model, const Box & box) const;

  /** What a contact takes from the path that the model's other contacts leave. */
  Patch
  Loss(const EmbryoModel & model, const Contact & contact) const;

  std::array<Patch, Ellipsoid::Unknowns>
  Slopes(const EmbryoModel & model, int body) const;

  /** By its gap. */
  Patch
  Slope(const EmbryoModel & model, const Contact & contact) const;

private:
  Box
  BoxOf(const Contact & contact) const
  {
    return m_Domes[contact.first].box & m_Domes[contact.second].box;
  }

  /** Where three chords have a part in common, that is the least of what each two share, and it must be taken off only
   * twice. So a contact counts where it shares more than this, which is empty if there is no such third cell. */
  Patch
  TakenByOthers(const EmbryoModel & model, const Contact & contact) const;

  /** Adds term(first, second, gap, taken) to each pixel that a contact reaches, with half of each body's path there. */
  template <typename TTerm>
  void
  AddOver(const EmbryoModel & model, const Contact & contact, const Patch & taken, Patch & sum, const TTerm & term)
    const;

  /** As that, with term(first, second, gap), but only where the contact counts. */
  template <typename TTerm>
  void
  AddWhereItCounts(const EmbryoModel & model, const Contact & contact, Patch & sum, const TTerm & term) const;

  std::vector<Patch> m_Domes;
};
} // namespace itk::optics::embryo

#endif
