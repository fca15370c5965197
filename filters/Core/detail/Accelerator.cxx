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

/** Asks the driver alone, so that a machine without a GPU does not load cuFFT for nothing. Empty if there may be one.
 */
std::string
WhyNoGpu()
try
{
  constexpr int stubLibrary = 34;
  constexpr int noDevice = 100;
  const auto start = reinterpret_cast<int (*)(unsigned int)>(os::FindSymbol(os::OpenLibrary(os::CudaDriver), "cuInit"));
  const int  status = start ? start(0) : stubLibrary;
  if (status == stubLibrary)
  {
    return Text("the ", os::CudaDriver, " on the library path is the toolkit's stub, and no driver");
  }
  return status == noDevice ? "the NVIDIA driver sees no GPU (is CUDA_VISIBLE_DEVICES set?)" : "";
}
catch (const Error &)
{
  return Text("no NVIDIA driver is installed (", os::CudaDriver, " was not found)");
}

/** Throws an Error with the cause and the cure. */
Device *
OpenGpu()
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
    throw Error(Text(
      "the CUDA back end cannot be loaded (",
      error.what(),
      "); it needs cuFFT and cuBLAS: pip install 'itk-optics[cuda]', or put the CUDA toolkit's on the library path"));
  }
  const auto open =
    reinterpret_cast<OpenDeviceFunction>(os::FindSymbol(library, ITK_OPTICS_NAME_OF(ITK_OPTICS_OPEN_DEVICE)));
  if (!open)
  {
    throw Error(Text(path.string(), " belongs to another version of ITKOptics; install it again"));
  }
  std::array<char, 512> reason{};
  Device *              device = open(gpuTurn, reason.data(), reason.size());
  return device ? device : throw Error(reason.data());
}

Accelerator
OpenCuda()
try
{
  const std::string whyNoGpu = WhyNoGpu();
  return { whyNoGpu.empty() ? std::shared_ptr<Device>(OpenGpu(), [](Device *) {}) : nullptr, whyNoGpu };
}
catch (const Error & error)
{
  return { nullptr, error.what(), true };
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
