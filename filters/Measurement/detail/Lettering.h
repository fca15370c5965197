// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLettering_h
#define itkOpticsLettering_h

#include "Measurement/detail/Sketch.h"

namespace itk::optics
{
/** Prints small letters, digits and signs. */
struct Lettering
{
  int            dot; ///< in pixels
  Sketch::Colour colour;

  int
  LineHeight() const
  {
    return 10 * dot;
  }

  int
  WidthOf(const std::string & text) const
  {
    return 6 * dot * static_cast<int>(text.size());
  }

  void
  Print(Sketch & sketch, int left, int top, const std::string & text) const;
};
} // namespace itk::optics

#endif
