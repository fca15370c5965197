// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/Plugin.h"

#include "Core/detail/Error.h"
#include "itkOpticsConfigure.h"

#include <dlfcn.h>

#include <cerrno>

namespace itk::optics
{
namespace
{
std::filesystem::path
FindOwnFolder() noexcept
{
  static const char anchor = 0;
  Dl_info           self{};
  dladdr(&anchor, &self);
  std::error_code ignored;
  // With a static ITK this code is part of a program, which the loader knows only by the name that it was started with.
  const bool isProgram = !self.dli_fname || std::string_view(self.dli_fname) == program_invocation_name;
  return isProgram ? std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path()
                   : std::filesystem::absolute(self.dli_fname, ignored).parent_path();
}

/** Taken at load time, since the loader may hold a relative path and the program may change its folder. */
const std::filesystem::path ownFolder = FindOwnFolder();
} // namespace

std::filesystem::path
PluginPath(const std::string & name)
{
  const std::initializer_list<std::filesystem::path> places = {
    ownFolder,
    ownFolder.parent_path() / "lib",
#ifdef ITK_OPTICS_CUDA_BUILD_FOLDER
    ITK_OPTICS_CUDA_BUILD_FOLDER,
#endif
  };
  for (const auto & place : places)
  {
    if (std::error_code ignored; std::filesystem::exists(place / name, ignored))
    {
      return place / name;
    }
  }
  return ownFolder / name;
}

void *
PluginSymbol(const std::string & name, const char * symbol, const std::string & wrapped, bool isGlobal)
{
  const std::filesystem::path path = PluginPath(name);
  if (std::error_code ignored; !std::filesystem::exists(path, ignored))
  {
    throw Error(Text("this build has no ", wrapped, " (", path.string(), " is missing)"));
  }
  void * library = dlopen(path.c_str(), RTLD_NOW | (isGlobal ? RTLD_GLOBAL : RTLD_LOCAL));
  void * found = library ? dlsym(library, symbol) : nullptr;
  if (!found)
  {
    throw Error(Text(wrapped, " cannot be loaded: ", dlerror()));
  }
  return found;
}
} // namespace itk::optics
