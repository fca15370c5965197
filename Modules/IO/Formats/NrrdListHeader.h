// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsNrrdListHeader_h
#define itkOpticsNrrdListHeader_h

#include "IO/Formats/TextHeader.h"

namespace itk::optics::io
{
/** ITK refuses an NRRD axis that has no direction in space unless its kind says that it lists components; time does
 * not. This is a temporary header over the same data that calls such an axis a list. */
class NrrdListHeader
{
public:
  NrrdListHeader(const std::string & path, const TextHeader & header);
  NrrdListHeader(const NrrdListHeader &) = delete;
  NrrdListHeader &
  operator=(const NrrdListHeader &) = delete;
  ~NrrdListHeader();

  /** Whether `header` has such an axis. */
  static bool
  IsNeeded(const TextHeader & header);

  const std::string &
  Path() const
  {
    return m_Path;
  }

private:
  std::string m_Path;
};
} // namespace itk::optics::io

#endif
