// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsBackends_h
#define itkOpticsBackends_h

#include "itkOpticsEnums.h"

#include <memory>
#include <string>

namespace itk
{
namespace optics
{
class Device;

/** The device behind a back end. Throws an Error that says why if it cannot be had. */
std::shared_ptr<Device>
DeviceFor(OpticsEnums::Backend backend);

/** Once Auto has had to pass over a GPU, the cause and the cure; else nothing. That first time it goes to ITK's output
 * window too, unless ITK's warnings are off. */
std::string
UnusableGpuWarning();
} // namespace optics

/** \class OpticsBackends
 * \brief Tells which back ends this machine has, and why one is missing.
 * \ingroup Optics
 */
class OpticsBackends
{
public:
  using BackendEnum = OpticsEnums::Backend;

  /** The back end of a new filter: the environment variable ITKOPTICS_BACKEND (auto, cpu or cuda), or else Auto.
   * Throws if the variable holds anything else. */
  static BackendEnum
  GetDefault();

  static bool
  IsAvailable(BackendEnum backend);

  /** The hardware and the libraries of a back end, or the reason why it is not available. */
  static std::string
  Describe(BackendEnum backend);

  /** Waits for the work that this thread has queued by updating device outputs. Needed only to time that work. */
  static void
  Synchronize();

  /** The number of the GPU that the filters use. Throws if there is none. */
  static int
  GetCudaDevice();

  /** The cudaStream_t on which this thread's filters work. Throws if there is no GPU. */
  static std::uintptr_t
  GetCudaStream();
};
} // namespace itk

#endif
