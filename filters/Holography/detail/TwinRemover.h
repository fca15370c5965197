// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTwinRemover_h
#define itkOpticsTwinRemover_h

#include "Holography/detail/FieldEngine.h"

namespace itk::optics
{
/** Finds the transmittance that explains an in-line hologram, by going to and fro between sensor and object. */
class TwinRemover
{
public:
  HolographyEnums::Constraint constraint{ HolographyEnums::Constraint::Absorbing };
  unsigned int                iterations{ 100 };

  /** `support` may be null. */
  void
  Run(DataManager & data, const PropagationSettings & settings, InputPort * support);

private:
  FieldEngine m_Engine;
  FieldEngine m_ForwardEngine; ///< has tables of its own
  Buffer      m_Work;
};
} // namespace itk::optics

#endif
