// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLensRows_h
#define itkOpticsLensRows_h

#include "Options/SharedRows.h"

/** The rows that `camera` and `mtf` share. */
namespace itk::optics::cli
{
Condition
ForModels(std::string otherwise, const std::vector<std::string> & models);

/** Holds for all models but a ray-trace lens. */
Condition
ForThinLens();

/** The model, its blurs and its files. */
Parameters
BlurParameters();

Parameters
PupilParameters();

Parameter
FNumberParameter();

Parameter
FocalLengthParameter(const std::string & help);

Parameter
FocusDistanceParameter(const std::string & help);

/** A sensor's file, and the shape of its pixels. */
Parameters
PixelParameters(const std::string & ofPitch);

/** The rest of a sensor, which only `camera` has. */
Parameters
ReadOutParameters();

Parameter
SweepParameter();
} // namespace itk::optics::cli

#endif
