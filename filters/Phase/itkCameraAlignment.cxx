// SPDX-License-Identifier: Apache-2.0
#include "itkCameraAlignment.h"

#include "itkOpticsCompatibility.h"

namespace itk
{
CameraAlignment::CameraAlignment(const MatrixType & matrix)
  : m_Map(optics::ToAffineMap(matrix))
{}

CameraAlignment::CameraAlignment(const TransformType & transform)
  : m_InSpace(true)
{
  if (!transform.IsLinear())
  {
    itkGenericExceptionMacro("A camera is aligned by a linear transform, which this " << transform.GetNameOfClass()
                                                                                      << " is not.");
  }
  const auto origin = transform.TransformPoint(MakePoint(0.0, 0.0));
  const auto x = transform.TransformPoint(MakePoint(1.0, 0.0)) - origin;
  const auto y = transform.TransformPoint(MakePoint(0.0, 1.0)) - origin;
  m_Map = { x[0], y[0], origin[0], x[1], y[1], origin[1] };
}
} // namespace itk
