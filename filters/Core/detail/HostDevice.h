// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsHostDevice_h
#define itkOpticsHostDevice_h

#include "Core/detail/Device.h"

namespace itk::optics
{
/** The CPU as a device: its queue works at once, and its memory is the host's. */
const std::shared_ptr<Device> &
HostDevice();

/** The most memory that this process could have: the machine's, less where a container, a job or a ulimit caps it. */
std::size_t
HostMemoryBytes();

/** Whether `bytes` are within that. As a double, the size that a damaged header claims does not overflow. */
bool
HostMemoryHolds(double bytes);
} // namespace itk::optics

#endif
