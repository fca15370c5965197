// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSharedLineTransform_h
#define itkOpticsSharedLineTransform_h

#include "Core/Fft/SharedFftTables.h"
#include "Holography/detail/LinePass.h"

#include <map>

namespace itk::optics::cuda
{
/** A LinePass as one kernel, for any length with factors up to 5. Those with a kernel of their own are faster. */
class SharedLineTransform
{
public:
  explicit SharedLineTransform(Context & context);

  bool
  Takes(const LinePass & pass) const;

  void
  Run(const LinePass & pass);

private:
  Context &                                       m_Context;
  std::map<std::pair<int, bool>, SharedFftTables> m_Plans;
};
} // namespace itk::optics::cuda

#endif
