// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsAccelerator_h
#define itkOpticsAccelerator_h

#include "Core/detail/Device.h"

namespace itk::optics
{
/** The GPU, or why there is none. */
struct Accelerator
{
  std::shared_ptr<Device> device;
  std::string             whyMissing;
  bool                    isUnusable{}; ///< there is a GPU, and whyMissing has the cure
};

/** Opens the CUDA library at the first call, from the folder of this library, and never closes it. */
Accelerator
GetAccelerator();

/** Before that call: has process number `turn` of a machine, from 0, take the next of its GPUs, and so on round. */
void
TakeAcceleratorInTurn(int turn);

/** Puts a stand-in in the GPU's place, for tests. Null brings the real one back. */
void
ReplaceAccelerator(std::shared_ptr<Device> device);
} // namespace itk::optics

#endif
