// SPDX-License-Identifier: Apache-2.0
#ifndef itkPyOpticsFrames_h
#define itkPyOpticsFrames_h

#include "itkOpticsImageFile.h"

namespace itk
{
/** \class PyOpticsFrames
 * \brief Reads frames into an array's memory, for the package itk_optics.
 * \ingroup Optics
 */
class PyOpticsFrames
{
public:
  /** `type` is NumPy's name for that of the array. */
  static void
  Read(const OpticsImageFile * file,
       unsigned long           first,
       unsigned long           count,
       const std::string &     type,
       unsigned long           address)
  {
#ifndef ITK_WRAPPING_PARSER
    file->Read(first, count, type, reinterpret_cast<void *>(address)); // NOLINT(performance-no-int-to-ptr)
#endif
  }
};
} // namespace itk

#endif
