// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPrecedent_h
#define itkOpticsPrecedent_h

#include "Commands/Report.h"

/** What one input of a batch chooses for all that follow it: a hologram's sideband and sign. It travels as JSON. */
namespace itk::optics::cli
{
/** Of an input's report. Empty if it has left the choice open. */
inline std::string
PrecedentIn(const Json & report)
{
  Json precedent = Json::object();
  for (const char * key : { "sideband", "phase_negated" })
  {
    if (report.contains(key))
    {
      precedent[key] = report[key];
    }
  }
  return report.is_object() && report.value("sign_settled", true) ? TextOf(precedent) : "";
}

inline OpticsFindings
FindingsOf(const std::string & precedent)
{
  OpticsFindings findings;
  const Json     json = precedent.empty() ? Json::object() : Json::parse(precedent);
  for (const auto & [key, value] : json.items())
  {
    value.is_boolean() ? findings.Set(key, value.get<bool>()) : findings.Set(key, value.get<std::vector<double>>());
  }
  return findings;
}
} // namespace itk::optics::cli

#endif
