// SPDX-License-Identifier: Apache-2.0
#ifndef itkPyOpticsCards_h
#define itkPyOpticsCards_h

#include "itkMetaDataObject.h"

// Otherwise CastXML instantiates a private member whose return type ITK's generator cannot spell.
#ifdef ITK_WRAPPING_PARSER
extern template class itk::MetaDataObject<std::vector<std::string>>;
#endif

#endif
