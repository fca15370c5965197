// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCpuLineTransform_h
#define itkOpticsCpuLineTransform_h

#include "Core/detail/FftwLine.h"
#include "Core/detail/Host.h"
#include "Core/detail/PlanCache.h"
#include "Holography/detail/LinePass.h"

namespace itk::optics
{
/** Runs a LinePass with FFTW. A line stays in the first-level cache through all steps, so the pass reads and writes
 * the image once. Columns are gathered into lines a block at a time. */
class CpuLineTransform
{
public:
  explicit CpuLineTransform(const Host & host)
    : m_Host(host)
  {}

  std::size_t
  WorkBytes(const LinePass & pass) const;

  void
  Run(const LinePass & pass, void * work);

private:
  const Host &             m_Host;
  PlanCache<int, FftwLine> m_Plans;
};

/** `map` must be resolved. */
void
MapRowToGrey(const Complex * field, int count, DisplayMap map, std::uint8_t * picture);
} // namespace itk::optics

#endif
