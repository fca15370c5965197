// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPlugin_h
#define itkOpticsPlugin_h

#include <filesystem>

/** The name of a plug-in's entry point, which a macro holds, as a string. */
#define ITK_OPTICS_NAME_OF(name) ITK_OPTICS_QUOTE(name)
#define ITK_OPTICS_QUOTE(name) #name

namespace itk::optics
{
/** Where a library of ours that is opened at run time lies, or else where it belongs: beside this one. */
std::filesystem::path
PluginPath(const std::string & name);

/** A symbol of such a library, which is never closed. `wrapped` names what it brings, for the Error if it cannot be
 * had. */
void *
PluginSymbol(const std::string & name, const char * symbol, const std::string & wrapped, bool isGlobal = false);
} // namespace itk::optics

#endif
