// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/Plugin.h"

#include "Core/detail/Error.h"
#include "Core/detail/System.h"
#include "itkOpticsConfigure.h"

namespace itk::optics
{
namespace
{
std::filesystem::path
FindOwnFolder() noexcept
{
  static const char anchor = 0;
  return os::BinaryHolding(&anchor).parent_path();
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
  try
  {
    void * found = os::FindSymbol(os::OpenLibrary(path.string(), isGlobal), symbol);
    return found ? found : throw Error(Text(path.string(), " belongs to another version of ITKOptics"));
  }
  catch (const Error & error)
  {
    throw Error(Text(wrapped, " cannot be loaded: ", error.what()));
  }
}
} // namespace itk::optics
