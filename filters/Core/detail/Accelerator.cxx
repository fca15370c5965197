// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/Accelerator.h"

#include "Core/detail/Error.h"
#include "Core/detail/Plugin.h"
#include "itkOpticsConfigure.h"

#include <dlfcn.h>

#include <array>
#include <atomic>
#include <mutex>

namespace itk::optics
{
namespace
{
std::mutex              standInMutex;
std::shared_ptr<Device> standIn;
std::atomic<int>        gpuTurn{ -1 };

Accelerator
OpenCuda()
{
  const std::filesystem::path cudaLibraryPath = PluginPath(ITK_OPTICS_CUDA_LIBRARY);
  if (std::error_code ignored; !std::filesystem::exists(cudaLibraryPath, ignored))
  {
    return { nullptr,
             Text("the CUDA back end was not built or installed (there is no ", cudaLibraryPath.string(), ")") };
  }
  // Asked first, so that a machine without a GPU does not load cuFFT for nothing.
  if (!dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL))
  {
    return { nullptr, "no NVIDIA driver is installed (libcuda.so.1 was not found)" };
  }
  void * library = dlopen(cudaLibraryPath.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library)
  {
    return { nullptr, Text("the CUDA back end cannot be loaded: ", dlerror()) };
  }
  const auto open = reinterpret_cast<OpenDeviceFunction>(dlsym(library, ITK_OPTICS_NAME_OF(ITK_OPTICS_OPEN_DEVICE)));
  if (!open)
  {
    return { nullptr, Text(cudaLibraryPath.string(), " belongs to another version of ITKOptics") };
  }
  std::array<char, 512> reason{};
  Device *              device = open(gpuTurn, reason.data(), reason.size());
  if (!device)
  {
    return { nullptr, reason.data() };
  }
  return { std::shared_ptr<Device>(device, [](Device *) {}), {} };
}
} // namespace

Accelerator
GetAccelerator()
{
  {
    const std::scoped_lock lock(standInMutex);
    if (standIn)
    {
      return { standIn, {} };
    }
  }
  static const Accelerator cuda = OpenCuda();
  return cuda;
}

void
TakeAcceleratorInTurn(int turn)
{
  gpuTurn = turn;
}

void
ReplaceAccelerator(std::shared_ptr<Device> device)
{
  const std::scoped_lock lock(standInMutex);
  standIn = std::move(device);
}
} // namespace itk::optics
