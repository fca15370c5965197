// SPDX-License-Identifier: Apache-2.0
#ifndef itkCameraAlignment_h
#define itkCameraAlignment_h

#include "Phase/detail/AffineMap.h"
#include "itkImageBase.h"
#include "itkTransform.h"

namespace itk
{
/** \class CameraAlignment
 * \brief Where a camera sees each pixel of the common grid: a matrix in pixels, or an ITK transform in space.
 *
 * The matrix (a, b, tx, c, d, ty) says that the output's pixel (x, y) is read from the camera at
 *
 * \f[ x' = a x + b y + t_x, \qquad y' = c x + d y + t_y, \f]
 *
 * counted from the centre of the first pixel. That is the direction of ResampleImageFilter and of ITK's registration,
 * and the inverse of Eq. 8 of Mistry et al., whose scattering leaves holes.
 *
 * \ingroup Optics
 */
class CameraAlignment
{
public:
  using MatrixType = FixedArray<double, 6>;
  using TransformType = Transform<double, 2, 2>;

  /** The identity. */
  CameraAlignment() = default;

  explicit CameraAlignment(const MatrixType & matrix);

  /** Copies what the transform does now. Throws unless it is linear. */
  explicit CameraAlignment(const TransformType & transform);

  /** The matrix in pixels, between the first slices of two images. */
  template <unsigned int VDimension>
  MatrixType
  GetMatrix(const ImageBase<VDimension> & output, const ImageBase<VDimension> & camera) const
  {
    return MatrixType(
      m_InSpace ? optics::Chain(optics::InverseOf(Placement(camera)), optics::Chain(m_Map, Placement(output))) : m_Map);
  }

  /** The alignment in space: the matrix and the offset of an AffineTransform, row by row. */
  template <unsigned int VDimension>
  MatrixType
  GetMatrixInSpace(const ImageBase<VDimension> & output, const ImageBase<VDimension> & camera) const
  {
    return MatrixType(
      m_InSpace ? m_Map : optics::Chain(Placement(camera), optics::Chain(m_Map, optics::InverseOf(Placement(output)))));
  }

  bool
  operator!=(const CameraAlignment & other) const
  {
    return m_Map != other.m_Map || m_InSpace != other.m_InSpace;
  }

  friend std::ostream &
  operator<<(std::ostream & out, const CameraAlignment & alignment)
  {
    return out << MatrixType(alignment.m_Map) << (alignment.m_InSpace ? " in space" : " in pixels");
  }

private:
  /** From pixels to space. */
  template <unsigned int VDimension>
  static optics::AffineMap
  Placement(const ImageBase<VDimension> & image)
  {
    const auto first =
      image.template TransformIndexToPhysicalPoint<double>(image.GetLargestPossibleRegion().GetIndex());
    const auto step = [&](int row, int column) {
      return image.GetDirection()(row, column) * image.GetSpacing()[column];
    };
    return { step(0, 0), step(0, 1), first[0], step(1, 0), step(1, 1), first[1] };
  }

  optics::AffineMap m_Map{ optics::IdentityMap };
  bool              m_InSpace{};
};

namespace optics
{
inline AffineMap
ToAffineMap(const CameraAlignment::MatrixType & matrix)
{
  return { matrix[0], matrix[1], matrix[2], matrix[3], matrix[4], matrix[5] };
}
} // namespace optics
} // namespace itk

#endif
