// SPDX-License-Identifier: Apache-2.0
#include "Commands/Mpi/Launcher.h"

#include "Core/detail/Error.h"
#include "Core/detail/Plugin.h"
#include "Core/detail/System.h"

#include <algorithm>
#include <array>

namespace itk::optics::cli
{
namespace
{
constexpr const char * MpiLibrary = "libITKOpticsMpi.so";

std::string
Variable(const char * name)
{
  const char * value = std::getenv(name);
  return value ? value : "";
}

OpenMessengerFunction
LoadMpi()
{
  // Global, since MPI's own plug-ins look for its symbols there.
  return reinterpret_cast<OpenMessengerFunction>(
    PluginSymbol(MpiLibrary, ITK_OPTICS_NAME_OF(ITK_OPTICS_OPEN_MESSENGER), "MPI", true));
}
} // namespace

int
LaunchedRanks()
{
  for (const char * name : { "OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS" })
  {
    if (!Variable(name).empty() && Variable("ITKOPTICS_MPI") != "0")
    {
      return std::max(1, static_cast<int>(std::strtol(Variable(name).c_str(), nullptr, 10)));
    }
  }
  return 1;
}

bool
IsWholeRank(const std::vector<std::string> & words)
{
  if (Variable("ITKOPTICS_MPI") == "1")
  {
    return true;
  }
  const std::array   names{ "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK" };
  const auto * const name = std::find_if(names.begin(), names.end(), [](const char * one) { return std::getenv(one); });
  if (name == names.end())
  {
    return false;
  }
  const auto variables = os::EnvironmentOfParent();
  if (std::count(variables.begin(), variables.end(), Text(*name, '=', Variable(*name))) == 0)
  {
    return true; // the parent is the launcher
  }
  // Or a wrapper that passes its arguments on, as `time` does.
  const auto parents = os::ArgumentsOfParent();
  return parents.size() > words.size() && std::equal(words.rbegin(), words.rend(), parents.rbegin());
}

std::string
WhyNoMpi()
try
{
  LoadMpi();
  return {};
}
catch (const Error & error)
{
  return error.what();
}

std::unique_ptr<Messenger>
OpenMessenger()
{
  std::unique_ptr<Messenger> messenger(LoadMpi()());
  if (messenger->Size() != LaunchedRanks())
  {
    messenger->Close();
    throw Error("the launcher does not belong to the MPI that this program was built with; use that one's mpirun, or "
                "srun --mpi=pmix");
  }
  return messenger;
}
} // namespace itk::optics::cli
