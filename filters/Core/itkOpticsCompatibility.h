// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCompatibility_h
#define itkOpticsCompatibility_h

// What the module uses of ITK 5.4 that 5.2 lacks.
#include "itkIndex.h"
#include "itkPoint.h"

#ifndef itkOverrideGetNameOfClassMacro
#  define itkOverrideGetNameOfClassMacro(thisClass) itkTypeMacro(thisClass, Superclass)
#endif

#if ITK_VERSION_MAJOR == 5 && ITK_VERSION_MINOR < 3
namespace itk
{
template <typename... TValues>
Index<sizeof...(TValues)>
MakeIndex(TValues... values)
{
  return { { static_cast<IndexValueType>(values)... } };
}

template <typename... TValues>
Size<sizeof...(TValues)>
MakeSize(TValues... values)
{
  return { { static_cast<SizeValueType>(values)... } };
}

template <typename TFirst, typename... TOthers>
Point<TFirst, 1 + sizeof...(TOthers)>
MakePoint(TFirst first, TOthers... others)
{
  return std::array{ first, static_cast<TFirst>(others)... }.data();
}

template <typename TFirst, typename... TOthers>
Vector<TFirst, 1 + sizeof...(TOthers)>
MakeVector(TFirst first, TOthers... others)
{
  return MakePoint(first, others...).GetVectorFromOrigin();
}
} // namespace itk
#endif

#endif
