// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/Accelerator.h"

#include "Core/detail/Error.h"
#include "itkOpticsConfigure.h"

#include <dlfcn.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <mutex>

#define ITK_OPTICS_QUOTE(name) #name
#define ITK_OPTICS_NAME_OF(name) ITK_OPTICS_QUOTE(name)

namespace itk::optics
{
namespace
{
std::mutex              standInMutex;
std::shared_ptr<Device> standIn;

/** Taken at load time, since the loader may hold a relative path and the program may change its folder. */
std::filesystem::path
CudaLibraryPath() noexcept
{
  Dl_info self{};
  dladdr(&standInMutex, &self);
  std::error_code ignored;
  // With a static ITK this code is part of a program, which the loader knows only by the name that it was started with.
  const bool isProgram = !self.dli_fname || std::string_view(self.dli_fname) == program_invocation_name;
  const auto folder = isProgram ? std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path()
                                : std::filesystem::absolute(self.dli_fname, ignored).parent_path();
  const std::initializer_list<std::filesystem::path> places = {
    folder,
    folder.parent_path() / "lib",
#ifdef ITK_OPTICS_CUDA_BUILD_FOLDER
    ITK_OPTICS_CUDA_BUILD_FOLDER,
#endif
  };
  for (const auto & place : places)
  {
    if (std::filesystem::exists(place / ITK_OPTICS_CUDA_LIBRARY, ignored))
    {
      return place / ITK_OPTICS_CUDA_LIBRARY;
    }
  }
  return folder / ITK_OPTICS_CUDA_LIBRARY;
}

const std::filesystem::path cudaLibraryPath = CudaLibraryPath();

Accelerator
OpenCuda()
{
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
  Device *              device = open(reason.data(), reason.size());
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
ReplaceAccelerator(std::shared_ptr<Device> device)
{
  const std::scoped_lock lock(standInMutex);
  standIn = std::move(device);
}
} // namespace itk::optics
