// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCorrectionRows_h
#define itkOpticsCorrectionRows_h

#include "Options/SharedRows.h"

namespace itk::optics::cli
{
/** Adaptive optics, of a restoration or of a simulation. Each text tells a default. */
template <typename TWorkflow>
Parameters
CorrectionParameters(const std::string & usualModes, const std::string & usualEfficiency, const std::string & usualLock)
{
  return {
    Parameter(
      "ao-modes", Kind::Integer, "How many modes adaptive optics corrects, with tip and tilt. Default: " + usualModes)
      .Within(0, 1000)
      .Sets(ITK_OPTICS_SETTING(TWorkflow, CorrectedModes)),
    Parameter("ao-efficiency",
              Kind::Number,
              "The share of its amplitude that a mode loses: one for all, or one for each in Noll's order. Default: " +
                usualEfficiency)
      .Within(0, 1)
      .Values(1, 1000, "SHARE,SHARE...")
      .Sets(ITK_OPTICS_SETTING(TWorkflow, Efficiencies)),
    Parameter("lock-point", Kind::Number, "The pixel that adaptive optics locks on. Default: " + usualLock)
      .Within(0, 1e6)
      .Values(2, 2, "X,Y")
      .Sets(ITK_OPTICS_SETTING(TWorkflow, LockPoint)),
  };
}
} // namespace itk::optics::cli

#endif
