// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsEmbryoContacts_h
#define itkOpticsEmbryoContacts_h

#include "Measurement/detail/Embryo/ModelFit.h"

namespace itk::optics::embryo
{
/** In units of the misfit. It grows with the depth to which the bodies enter each other. */
double
PriceOf(const EmbryoModel & model, const Contact & contact);

/** Makes, moves or drops each contact that one of these bodies could have, as is worth its price. */
void
RenewContacts(const Evidence & evidence, EmbryoModel & model, const std::vector<int> & bodies);
} // namespace itk::optics::embryo

#endif
