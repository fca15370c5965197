// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTrials_h
#define itkOpticsTrials_h

#include "itkProcessObject.h"

#include <functional>
#include <map>
#include <vector>

namespace itk::optics::test
{
/** A filter on the GPU or the test device, with its input and parameters, and the floats of its output. */
struct Trial
{
  std::function<ProcessObject::Pointer()>            make;
  std::function<std::vector<float>(ProcessObject &)> pixelsOf;
};

/** One for each kind of work memory and plan, on images of about `side` x `side`. */
std::map<std::string, Trial>
Trials(int side);

std::vector<float>
PixelsFrom(const Trial & trial, ProcessObject & filter);
} // namespace itk::optics::test

#endif
