// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPrecedent_h
#define itkOpticsPrecedent_h

#include "Commands/Report.h"

/** What one input of a batch chooses for all that follow it: a hologram's sideband and sign. It travels as JSON. */
namespace itk::optics::cli
{
/** Of an input's report. Empty without one. */
inline std::string
PrecedentIn(const Json & report)
{
  Json precedent = Json::object();
  for (const char * key : { "sideband", "phase_negated", "sign_evidence", "sign_settled" })
  {
    if (report.contains(key))
    {
      precedent[key] = report[key];
    }
  }
  return report.is_object() ? TextOf(precedent) : "";
}

/** Whether the next input may still change it. */
inline bool
IsOpen(const std::string & precedent)
{
  return precedent.empty() || !Json::parse(precedent).value("sign_settled", true);
}

inline OpticsFindings
FindingsOf(const std::string & precedent)
{
  OpticsFindings findings;
  const Json     json = precedent.empty() ? Json::object() : Json::parse(precedent);
  for (const auto & [key, value] : json.items())
  {
    if (value.is_boolean())
    {
      findings.Set(key, value.get<bool>());
    }
    else if (!value.is_null())
    {
      findings.Set(key, value.is_array() ? value.get<std::vector<double>>() : std::vector{ value.get<double>() });
    }
  }
  return findings;
}
} // namespace itk::optics::cli

#endif
