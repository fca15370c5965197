// SPDX-License-Identifier: Apache-2.0
// Gives a CLI logic its module, as Slicer's Qt layer does. slicer-core has these classes, but no headers for them and
// no Python wrappers for these calls. Its strings have the layout of libstdc++ before C++11.
#define _GLIBCXX_USE_CXX11_ABI 0
#include <array>
#include <cstddef>
#include <string>

struct ModuleDescription
{
  ModuleDescription();
  void
  SetType(const std::string &);
  void
  SetTarget(const std::string &);
  void
  SetLocation(const std::string &);

  std::array<std::max_align_t, 1024> room; // for its members
};

struct ModuleDescriptionParser
{
  int
  Parse(const std::string &, ModuleDescription &);
};

struct vtkSlicerCLIModuleLogic
{
  void
  SetDefaultModuleDescription(const ModuleDescription &);
};

/** Slicer starts `target`, through `location` if that is another program. Returns 0 if the parser takes the XML. */
extern "C" int
Describe(vtkSlicerCLIModuleLogic * logic, const char * xml, const char * target, const char * location)
{
  ModuleDescription description;
  const int         status = ModuleDescriptionParser().Parse(xml, description);
  description.SetType("CommandLineModule");
  description.SetTarget(target);
  description.SetLocation(location);
  logic->SetDefaultModuleDescription(description);
  return status;
}
