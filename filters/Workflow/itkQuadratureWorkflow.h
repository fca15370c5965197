// SPDX-License-Identifier: Apache-2.0
#ifndef itkQuadratureWorkflow_h
#define itkQuadratureWorkflow_h

#include "itkCameraAlignment.h"
#include "itkPhaseWorkflowBase.h"

namespace itk
{
/** \class QuadratureWorkflow
 * \brief Takes the frames of a quadrature microscope's four cameras to phase or a length: `itk-optics quadrature`.
 *
 * Stacks of mixed frames are a time series, and stacks of any others are averaged. Each kind of calibration frame may
 * be left out, for all four cameras. The input is camera 0's mixed frames, whose grid the result has.
 *
 * \sa OpticalQuadratureImageFilter
 * \ingroup Optics
 */
class QuadratureWorkflow : public PhaseWorkflowBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(QuadratureWorkflow);

  using Self = QuadratureWorkflow;
  using Superclass = PhaseWorkflowBase;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(QuadratureWorkflow);

  /** Both beams, on a camera from 0 to 3. To push a frame, set those of cameras 1 to 3 and Push() camera 0's. */
  void
  SetMixedImage(unsigned int camera, const DataObject * frames);

  /** The signal beam alone. */
  void
  SetSignalImage(unsigned int camera, const DataObject * frames);

  /** The reference beam alone. */
  void
  SetReferenceImage(unsigned int camera, const DataObject * frames);

  /** No light. */
  void
  SetDarkImage(unsigned int camera, const DataObject * frames);

  /** Both beams without the sample. */
  void
  SetBackgroundImage(unsigned int camera, const DataObject * frames);

  /** In place of those four: their field, or its phase. */
  itkOpticsSeriesInputMacro(Background);

  /** A picture of a target, from which the alignment is estimated. One that is set is then the first guess. */
  void
  SetTargetImage(unsigned int camera, const DataObject * frames);

  /** In pixels; see CameraAlignment. The default is the identity. */
  void
  SetMatrix(unsigned int camera, const CameraAlignment::MatrixType & matrix);

  /** In place of a matrix, in the space that the mixed frames' files state; for a TIFF that is in pixels. Null unsets
   * the alignment. */
  void
  SetTransform(unsigned int camera, const CameraAlignment::TransformType * transform);

#ifndef ITK_WRAPPING_PARSER
#  ifndef ITK_WRAPPING_PARSER
  void
  SetAlignment(unsigned int camera, const std::optional<CameraAlignment> & alignment);

  const std::optional<CameraAlignment> &
  GetAlignment(unsigned int camera) const
  {
    return m_Alignments.at(camera);
  }
#  endif
#endif

  /** Masks calibration pixels from this value on. Unset, it is the brightest value of the calibration and of the first
   * mixed frames, if that is the top of 8, 10, 12, 14 or 16 bits. */
  itkOpticsOptionalMacro(SaturationLevel, double);

  /** Between a camera's pixels; or else linear. On by default. */
  itkOpticsSwitchMacro(CubicInterpolation, true);

protected:
  QuadratureWorkflow();
  ~QuadratureWorkflow() override = default;

private:
  unsigned int
  CheckCamera(unsigned int camera) const;

  std::array<std::optional<CameraAlignment>, optics::CameraCount> m_Alignments;
};
} // namespace itk

#endif
