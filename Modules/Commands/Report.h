// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsReport_h
#define itkOpticsReport_h

#include "Options/Arguments.h"
#include "itkOpticsFindings.h"

#include <nlohmann/json.hpp>

namespace itk::optics::cli
{
using Json = nlohmann::ordered_json;

/** What --report writes: the command, the version, the parameters with lengths in millimetres, and the findings. A
 * slash in a finding's key goes into an object, and a number that is not finite becomes null. */
Json
ReportOf(const std::string &    command,
         const Parameters &     parameters,
         const Arguments &      arguments,
         const OpticsFindings & findings = {});

/** On one line unless it is indented. A file's name need not be UTF-8, which JSON must be. */
inline std::string
TextOf(const Json & json, int indent = -1)
{
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/** Takes the paths of DICOM inputs out of a report, since scanners name files and folders after the patient. */
void
HideScannersNames(const Parameters & parameters, const Arguments & arguments, Json & report);
} // namespace itk::optics::cli

#endif
