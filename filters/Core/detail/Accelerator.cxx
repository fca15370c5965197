// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/Accelerator.h"

#include "Core/detail/Error.h"
#include "Core/detail/Plugin.h"
#include "Core/detail/System.h"
#include "itkOpticsConfigure.h"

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

/** Throws an Error with the cause and the cure. */
OpenDeviceFunction
LoadBackEnd()
{
  const std::filesystem::path path = PluginPath(ITK_OPTICS_CUDA_LIBRARY);
  if (std::error_code ignored; !std::filesystem::exists(path, ignored))
  {
    throw Error(Text("the CUDA back end was not built or installed (there is no ",
                     path.string(),
                     "); install the wheel, or build with nvcc on the path"));
  }
  void * library = nullptr;
  try
  {
    library = os::OpenLibrary(path.string());
  }
  catch (const Error & error)
  {
    throw Error(
      Text("the CUDA back end cannot be loaded (",
           error.what(),
           "); it needs cuFFT and cuBLAS: pip install 'itk-optics[cuda]' ([cuda12] for a build with CUDA 12), "
           "or put the toolkit's on the library path"));
  }
  void * open = os::FindSymbol(library, ITK_OPTICS_NAME_OF(ITK_OPTICS_OPEN_DEVICE));
  return open ? reinterpret_cast<OpenDeviceFunction>(open)
              : throw Error(Text(path.string(), " belongs to another version of ITKOptics; install it again"));
}

Accelerator
StartGpu(void * driver, OpenDeviceFunction open)
{
  constexpr int stubLibrary = 34;
  constexpr int noDevice = 100;
  const auto    start = reinterpret_cast<int (*)(unsigned int)>(os::FindSymbol(driver, "cuInit"));
  const int     status = start ? start(0) : stubLibrary;
  if (status == stubLibrary)
  {
    return { nullptr, Text("the ", os::CudaDriver, " on the library path is the toolkit's stub, and no driver") };
  }
  if (status == noDevice && os::LacksGpuKernelModule())
  {
    return { nullptr,
             "the NVIDIA driver's kernel module is not loaded; install it for this kernel, and restart",
             true };
  }
  if (status == noDevice)
  {
    return { nullptr, "the NVIDIA driver sees no GPU (is CUDA_VISIBLE_DEVICES set?)" };
  }
  std::array<char, 512> reason{};
  Device *              device = open(gpuTurn, reason.data(), reason.size());
  return { device ? std::shared_ptr<Device>(device, [](Device *) {}) : nullptr, reason.data(), device == nullptr };
}

Accelerator
OpenCuda()
{
  void * driver = nullptr;
  try
  {
    driver = os::OpenLibrary(os::CudaDriver); // first, so that a machine without one does not load cuFFT for nothing
    return StartGpu(driver, LoadBackEnd());
  }
  catch (const Error & error)
  {
    if (!driver)
    {
      return { nullptr, Text("no NVIDIA driver is installed (", os::CudaDriver, " was not found)") };
    }
    const char * visible = std::getenv("CUDA_VISIBLE_DEVICES");
    return { nullptr, error.what(), os::HasGpuDevice() && !(visible && *visible == '\0') };
  }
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
