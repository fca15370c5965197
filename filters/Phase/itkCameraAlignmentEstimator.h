// SPDX-License-Identifier: Apache-2.0
#ifndef itkCameraAlignmentEstimator_h
#define itkCameraAlignmentEstimator_h

#include "itkCameraAlignment.h"
#include "itkImage.h"
#include "itkOpticsCompatibility.h"

namespace itk
{
/** \class CameraAlignmentEstimator
 * \brief Finds a camera's affine matrix from its picture of a calibration target, and another camera's.
 *
 * 1. Both images lose their hot pixels and their uneven illumination; gain and offset do not matter.
 * 2. A search on small copies tries shifts of up to a third of the image, turns of up to 12 degrees, and the mirrorings
 *    that beam splitters cause. Of matches that are about as good it takes the nearest to the identity.
 * 3. ITK's registration (CorrelationImageToImageMetricv4 over an AffineTransform) refines that, from coarse to fine.
 *
 * The target needs detail in both directions, over most of the field. A periodic or symmetric one is ambiguous: give
 * an initial matrix then, which replaces the search. It runs on the CPU, and takes about a second.
 *
 * \sa CameraAlignment for what the matrix means. Spacing and origin of the images are not looked at.
 * \ingroup Optics
 */
class CameraAlignmentEstimator : public Object
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CameraAlignmentEstimator);

  using Self = CameraAlignmentEstimator;
  using Superclass = Object;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  using ImageType = Image<float, 2>;
  using MatrixType = CameraAlignment::MatrixType;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CameraAlignmentEstimator);

  /** The target on the common grid, which is usually camera 0's. */
  itkSetConstObjectMacro(FixedImage, ImageType);
  itkGetConstObjectMacro(FixedImage, ImageType);

  /** The target as the camera sees it. */
  itkSetConstObjectMacro(MovingImage, ImageType);
  itkGetConstObjectMacro(MovingImage, ImageType);

  /** All zeros, the default, asks for the search. */
  itkSetMacro(InitialMatrix, MatrixType);
  itkGetConstReferenceMacro(InitialMatrix, MatrixType);

  /** Throws if an image is blank, smaller than 32 pixels or not finite, if the two do not match, or if the target
   * leaves the matrix open, as stripes do. */
  void
  Compute();

  itkGetConstReferenceMacro(Matrix, MatrixType);

  /** Of the aligned images' detail. Near 1 for a clean target; below 0.5 Compute() throws. */
  itkGetConstMacro(Correlation, double);

  /** Whether the search found another match as good, as it does on a periodic or symmetric target. */
  itkGetConstMacro(Ambiguous, bool);

protected:
  CameraAlignmentEstimator() = default;
  ~CameraAlignmentEstimator() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  ImageType::ConstPointer m_FixedImage;
  ImageType::ConstPointer m_MovingImage;
  MatrixType              m_InitialMatrix{};
  MatrixType              m_Matrix{};
  double                  m_Correlation{};
  bool                    m_Ambiguous{};
};
} // namespace itk

#endif
