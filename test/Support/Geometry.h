// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsGeometry_h
#define itkOpticsGeometry_h

#include "itkImageBase.h"

namespace itk::optics::test
{
/** ImageBase::IsSameImageGeometryAs, which ITK 5.2 lacks. The tolerance of origin and spacing is in pixels. */
template <typename TFirst, typename TSecond>
bool
HaveSameGeometry(const TFirst & first, const TSecond & second, double tolerance = 1e-6)
{
  const double length = tolerance * first->GetSpacing()[0];
  return first->GetLargestPossibleRegion() == second->GetLargestPossibleRegion() &&
         first->GetOrigin().GetVnlVector().is_equal(second->GetOrigin().GetVnlVector(), length) &&
         first->GetSpacing().GetVnlVector().is_equal(second->GetSpacing().GetVnlVector(), length) &&
         first->GetDirection().GetVnlMatrix().is_equal(second->GetDirection().GetVnlMatrix(), 1e-6);
}
} // namespace itk::optics::test

#endif
