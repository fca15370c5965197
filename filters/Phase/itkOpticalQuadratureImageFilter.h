// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticalQuadratureImageFilter_h
#define itkOpticalQuadratureImageFilter_h

#include "Phase/detail/Quadrature.h"
#include "itkCameraAlignment.h"
#include "itkPhaseImageFilterBase.h"

namespace itk
{
/** \class OpticalQuadratureImageFilter
 * \brief Makes the complex field from the frames of a quadrature microscope's four cameras.
 *
 * Camera n gives a mixed frame \f$M_n\f$ and three calibration frames: signal alone \f$S_n\f$, reference alone
 * \f$R_n\f$, and dark \f$D_n\f$. For a sample of phase \f$\phi\f$ its fringes go as \f$\cos(\phi + n\pi/2)\f$. Then
 *
 * \f[ E = \frac14 \sum_{n=0}^{3} (-i)^n \frac{(M_n - D_n) - (S_n - D_n) - (R_n - D_n)}{\sqrt{R_n - D_n}}
 *       = \sqrt{S - D}\, e^{i\phi}. \f]
 *
 * These are Eqs. 9 and 10 of Mistry et al. (see MinimumLpNormPhaseUnwrappingImageFilter), with the dark frame taken
 * from all three, and conjugated, so that a sample of higher index has a positive phase. If the fringes move the other
 * way in your instrument, swap cameras 1 and 3.
 *
 * Each term is formed on its camera's own pixels, and then read through that camera's alignment. The output has the
 * grid of camera 0's mixed frame, which is the filter's input. It is NaN where a camera does not see, where a reference
 * is no brighter than its dark frame, and where a calibration frame is saturated.
 *
 * Calibration frames are uploaded and combined once. For the next frame, set the mixed ones or call Modified() on them.
 * Each kind of calibration frame may be left out, for all four cameras: it then counts as no light, and without a
 * reference nothing is divided.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<std::complex<float>, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT OpticalQuadratureImageFilter : public PhaseImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(OpticalQuadratureImageFilter);

  using Self = OpticalQuadratureImageFilter;
  using Superclass = PhaseImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  using typename Superclass::ImageBaseType;
  using typename Superclass::InputDeviceImageType;
  using typename Superclass::InputImageType;
  using typename Superclass::InputPixelType;
  using MatrixType = CameraAlignment::MatrixType;
  using TransformType = CameraAlignment::TransformType;

  static_assert(std::is_arithmetic_v<InputPixelType> &&
                  std::is_same_v<typename TOutputImage::PixelType, std::complex<float>>,
                "The frames must be real, and the output std::complex<float>.");

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(OpticalQuadratureImageFilter);

  static constexpr unsigned int NumberOfCameras = optics::CameraCount;

  /** A frame is an InputImageType or an InputDeviceImageType. Null removes it. */
  void
  SetMixedImage(unsigned int camera, const ImageBaseType * frame)
  {
    this->SetFrame("mixed", camera, frame);
  }

  /** A frame of the signal beam alone. */
  void
  SetSignalImage(unsigned int camera, const ImageBaseType * frame)
  {
    this->SetFrame("signal", camera, frame);
  }

  /** A frame of the reference beam alone. */
  void
  SetReferenceImage(unsigned int camera, const ImageBaseType * frame)
  {
    this->SetFrame("reference", camera, frame);
  }

  /** A frame without light. */
  void
  SetDarkImage(unsigned int camera, const ImageBaseType * frame)
  {
    this->SetFrame("dark", camera, frame);
  }

  /** See CameraAlignment. The default is the identity. */
  void
  SetMatrix(unsigned int camera, const MatrixType & matrix)
  {
    this->SetParameter(m_Alignments[this->CheckCamera(camera)], CameraAlignment(matrix));
  }

  /** In place of a matrix: from the output's space to that of the camera's mixed frame. Later changes to the transform
   * are not seen. Null is the identity in pixels. */
  void
  SetTransform(unsigned int camera, const TransformType * transform)
  {
    this->SetParameter(m_Alignments[this->CheckCamera(camera)],
                       transform ? CameraAlignment(*transform) : CameraAlignment());
  }

  /** \sa CameraAlignmentImageFilter::SetCubicInterpolation */
  itkOpticsParameterMacro(CubicInterpolation, bool, m_Cubic);
  itkBooleanMacro(CubicInterpolation);

  /** A calibration pixel of this value or more is masked. The default is the pixel type's greatest; a 12-bit camera in
   * 16-bit pixels needs 4095. */
  itkOpticsParameterMacro(SaturationLevel, double, m_SaturationLevel);

protected:
  OpticalQuadratureImageFilter() = default;
  ~OpticalQuadratureImageFilter() override = default;

  void
  Validate() override;

  void
  Compute(optics::DataManager & data) override;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  unsigned int
  CheckCamera(unsigned int camera) const;

  std::string
  NameOf(const std::string & kind, unsigned int camera) const;

  void
  SetFrame(const std::string & kind, unsigned int camera, const ImageBaseType * frame);

  std::array<CameraAlignment, NumberOfCameras>   m_Alignments;
  std::array<optics::AffineMap, NumberOfCameras> m_Maps{};
  bool                                           m_Cubic{ true };
  double                                         m_SaturationLevel{ std::numeric_limits<InputPixelType>::max() };
  optics::Quadrature                             m_Quadrature;
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkOpticalQuadratureImageFilter.hxx"
#endif

#endif
