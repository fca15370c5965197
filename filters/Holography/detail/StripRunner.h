// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsStripRunner_h
#define itkOpticsStripRunner_h

#include "Core/detail/Buffer.h"
#include "Holography/detail/HolographyKernels.h"

#include <functional>

namespace itk::optics
{
/** The low-memory mode: runs a pass whose source and target lie on the host, a strip of lines at a time. */
class StripRunner
{
public:
  /** Sets aside device memory for strips, at most `budget` bytes. */
  void
  Reserve(const std::shared_ptr<Device> & device, std::size_t budget);

  void
  Release() noexcept
  {
    m_Memory.Release();
  }

  /** Calls `progress` with the fraction done after each strip. Throws OutOfMemory if not even one line fits. */
  void
  Run(HolographyKernels & kernels, const LinePass & pass, const std::function<void(double)> & progress);

private:
  int
  LinesPerStrip(HolographyKernels & kernels, const LinePass & pass) const;

  Buffer      m_Memory;
  std::size_t m_Bytes{};
};
} // namespace itk::optics

#endif
