// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsWorkbench_h
#define itkOpticsWorkbench_h

#include "Speckle/detail/SpeckleKernels.h"
#include "itkOpticsBackends.h"
#include "itkOpticsImageFilterCommon.h"

#include <list>

namespace itk::optics::test
{
/** Lends threads and a device's speckle kernels to code that is below the filters. */
class Workbench : public ProcessObject
{
public:
  explicit Workbench(OpticsEnums::Backend backend = OpticsEnums::Backend::CPU)
  {
    data.device = DeviceFor(backend);
    ConnectToFilter(data, *this);
  }

  ~Workbench() override { m_ReferenceCount = 0; }

  SpeckleKernels &
  GetKernels()
  {
    return m_Kernels.For(data.device, data.host);
  }

  template <typename TValue>
  TValue *
  Take(std::size_t count)
  {
    m_Buffers.emplace_back().Resize(data.device, count * sizeof(TValue));
    return static_cast<TValue *>(m_Buffers.back().Write());
  }

  DataManager data;

private:
  KernelCache<SpeckleKernels> m_Kernels;
  std::list<Buffer>           m_Buffers;
};
} // namespace itk::optics::test

#endif
