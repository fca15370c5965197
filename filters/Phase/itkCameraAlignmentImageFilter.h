// SPDX-License-Identifier: Apache-2.0
#ifndef itkCameraAlignmentImageFilter_h
#define itkCameraAlignmentImageFilter_h

#include "Phase/detail/Quadrature.h"
#include "itkCameraAlignment.h"
#include "itkPhaseImageFilterBase.h"

namespace itk
{
/** \class CameraAlignmentImageFilter
 * \brief Resamples a camera's frame, or each slice of a stack, through a 2 x 3 affine matrix.
 *
 * The output has the input's grid. CameraAlignment says which way the matrix goes. OpticalQuadratureImageFilter aligns
 * its cameras itself; this filter is for other frames, and for looking at an alignment.
 *
 * \sa CameraAlignmentEstimator
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<float, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT CameraAlignmentImageFilter : public PhaseImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CameraAlignmentImageFilter);

  using Self = CameraAlignmentImageFilter;
  using Superclass = PhaseImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  using MatrixType = CameraAlignment::MatrixType;
  using TransformType = CameraAlignment::TransformType;

  static_assert(std::is_arithmetic_v<typename TInputImage::PixelType> &&
                  std::is_same_v<typename TOutputImage::PixelType, float>,
                "The input must be real, and the output float.");

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CameraAlignmentImageFilter);

  /** See CameraAlignment. The default is the identity. */
  void
  SetMatrix(const MatrixType & matrix)
  {
    this->SetParameter(m_Alignment, CameraAlignment(matrix));
  }

  /** In place of a matrix. Later changes to the transform are not seen. Null is the identity. */
  void
  SetTransform(const TransformType * transform)
  {
    this->SetParameter(m_Alignment, transform ? CameraAlignment(*transform) : CameraAlignment());
  }

  /** Keys' cubic, the default, keeps the contrast of fine fringes; otherwise bilinear. Beside the border or a masked
   * pixel it is always linear. */
  itkOpticsParameterMacro(CubicInterpolation, bool, m_Cubic);
  itkBooleanMacro(CubicInterpolation);

  /** For pixels that the camera does not see. The default is NaN. */
  itkOpticsParameterMacro(FillValue, float, m_FillValue);

protected:
  CameraAlignmentImageFilter() = default;
  ~CameraAlignmentImageFilter() override = default;

  void
  Validate() override
  {
    const auto & input = *this->GetNamedInput(this->GetPrimaryInputName());
    m_Map = optics::ToAffineMap(m_Alignment.GetMatrix(input, input));
    optics::ValidateAffineMap(m_Map, this->GetLattice(), "the matrix");
  }

  void
  Compute(optics::DataManager & data) override
  {
    m_Aligner.Run(data, this->GetLattice(), m_Map, m_Cubic, m_FillValue);
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Alignment: " << m_Alignment << '\n';
    os << indent << "CubicInterpolation: " << (m_Cubic ? "On" : "Off") << '\n';
    os << indent << "FillValue: " << m_FillValue << '\n';
  }

private:
  CameraAlignment   m_Alignment;
  optics::AffineMap m_Map{};
  bool              m_Cubic{ true };
  float             m_FillValue{ optics::Masked };
  optics::Aligner   m_Aligner;
};
} // namespace itk

#endif
