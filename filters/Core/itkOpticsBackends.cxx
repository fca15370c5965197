// SPDX-License-Identifier: Apache-2.0
#include "itkOpticsBackends.h"

#include "Core/detail/Accelerator.h"
#include "Core/detail/Error.h"
#include "Core/detail/HostDevice.h"
#include "itkMacro.h"
#include "itkMultiThreaderBase.h"
#include "itksys/SystemTools.hxx"

#include <fftw3.h>

#include <atomic>

namespace itk
{
namespace
{
std::atomic<bool> hasPassedGpuOver{ false };
} // namespace

std::ostream &
operator<<(std::ostream & out, OpticsEnums::Backend value)
{
  switch (value)
  {
    case OpticsEnums::Backend::CPU:
      return out << "CPU";
    case OpticsEnums::Backend::CUDA:
      return out << "CUDA";
    default:
      return out << "Auto";
  }
}

std::shared_ptr<optics::Device>
optics::DeviceFor(OpticsEnums::Backend backend)
{
  if (backend != OpticsEnums::Backend::CPU)
  {
    Accelerator accelerator = GetAccelerator();
    if (accelerator.device)
    {
      return std::move(accelerator.device);
    }
    if (backend == OpticsEnums::Backend::CUDA)
    {
      throw Error("CUDA was asked for, but " + accelerator.whyMissing);
    }
    if (accelerator.isUnusable && !hasPassedGpuOver.exchange(true) && Object::GetGlobalWarningDisplay())
    {
      OutputWindowDisplayWarningText(Text("ITKOptics: ", UnusableGpuWarning(), '\n').c_str());
    }
  }
  return HostDevice();
}

std::string
optics::UnusableGpuWarning()
{
  return hasPassedGpuOver ? "the CPU does the work, though there is a GPU: " + GetAccelerator().whyMissing : "";
}

auto
OpticsBackends::GetDefault() -> BackendEnum
{
  std::string name;
  itksys::SystemTools::GetEnv("ITKOPTICS_BACKEND", name);
  if (name.empty())
  {
    return BackendEnum::Auto;
  }
  for (const BackendEnum backend : { BackendEnum::Auto, BackendEnum::CPU, BackendEnum::CUDA })
  {
    if (itksys::SystemTools::Strucmp(name.c_str(), optics::Text(backend).c_str()) == 0)
    {
      return backend;
    }
  }
  throw ExceptionObject(__FILE__, __LINE__, "ITKOPTICS_BACKEND is '" + name + "'; it must be auto, cpu or cuda");
}

bool
OpticsBackends::IsAvailable(BackendEnum backend)
{
  return backend != BackendEnum::CUDA || optics::GetAccelerator().device != nullptr;
}

std::string
OpticsBackends::Describe(BackendEnum backend)
{
  if (!IsAvailable(backend))
  {
    return optics::GetAccelerator().whyMissing;
  }
  const auto device = optics::DeviceFor(backend);
  if (device->SharesHostMemory())
  {
    return optics::Text(MultiThreaderBase::GetGlobalDefaultNumberOfThreads(), " threads, ", fftwf_version);
  }
  return device->Description();
}

void
OpticsBackends::Synchronize()
{
  if (const auto gpu = optics::GetAccelerator().device)
  {
    gpu->ThreadQueue()->Finish();
  }
}

int
OpticsBackends::GetCudaDevice()
{
  return optics::DeviceFor(BackendEnum::CUDA)->Ordinal();
}

std::uintptr_t
OpticsBackends::GetCudaStream()
{
  return optics::DeviceFor(BackendEnum::CUDA)->ThreadQueue()->Handle();
}
} // namespace itk
