// SPDX-License-Identifier: Apache-2.0
#ifndef itkChannelErrorImageFilter_h
#define itkChannelErrorImageFilter_h

#include "Camera/detail/Colours.h"
#include "itkOpticsSpectrum.h"
#include "itkSpectralImageFilterBase.h"

namespace itk
{
/** \class ChannelErrorImageFilter
 * \brief Compares an image with a reference, plane by plane. The output maps the root mean square error over the
 * planes.
 *
 * \f[ \mathrm{MSE} = \frac{1}{n} \sum (I - K)^2, \qquad \mathrm{PSNR} = 10 \log_{10} \frac{p^2}{\mathrm{MSE}} \f]
 *
 * in the pixels' unit squared, and in decibels. The sums are in double precision. They leave out pixels that are NaN in
 * either image, as masked ones are; the output is NaN there.
 *
 * D. Sheffield, "Accelerating optics simulations on modern graphics processing hardware", 2009, Eqs. 11 and 12.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<float, 2>>
class ITK_TEMPLATE_EXPORT ChannelErrorImageFilter : public SpectralImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(ChannelErrorImageFilter);

  using Self = ChannelErrorImageFilter;
  using Superclass = SpectralImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(ChannelErrorImageFilter);

  static_assert(TOutputImage::ImageDimension == 2, "The output is one plane.");

  /** What the input is compared with, of the same size. Required. */
  itkOpticsSetInputMacro(ReferenceImage, "reference", TInputImage);

  /** The p of PSNR, such as 255. Zero, the default, takes the reference's greatest value. */
  itkOpticsParameterMacro(Peak, double, m_Peak);

  /** The results of the last run. */
  double
  GetPeakUsed() const
  {
    return m_Peak > 0 ? m_Peak : m_Total.peak;
  }

  const std::vector<double> &
  GetChannelMeanSquaredErrors() const
  {
    return m_Errors;
  }

  std::vector<double>
  GetChannelPSNRs() const
  {
    std::vector<double> ratios(m_Errors.size());
    std::transform(
      m_Errors.begin(), m_Errors.end(), ratios.begin(), [this](double error) { return this->ToPSNR(error); });
    return ratios;
  }

  double
  GetMeanSquaredError() const
  {
    return m_Total.squaredErrors / m_Total.count;
  }

  /** Over all planes: those that are NaN in neither image, and those that are NaN in just one. */
  SizeValueType
  GetNumberOfComparedPixels() const
  {
    return static_cast<SizeValueType>(m_Total.count);
  }

  SizeValueType
  GetNumberOfUnmatchedPixels() const
  {
    return static_cast<SizeValueType>(m_Total.lopsided);
  }

  double
  GetPSNR() const
  {
    return this->ToPSNR(this->GetMeanSquaredError());
  }

  /** The L2 norm of the error over that of the reference. */
  double
  GetRelativeError() const
  {
    return m_Total.squaredErrors == 0 ? 0 : std::sqrt(m_Total.squaredErrors / m_Total.squares);
  }

protected:
  using typename Superclass::Geometry;

  ChannelErrorImageFilter() = default;
  ~ChannelErrorImageFilter() override = default;

  void
  ComputeOutputGeometry(Geometry & itkNotUsed(geometry)) override
  {
    if (!this->GetNamedInput("reference"))
    {
      throw optics::Error("ReferenceImage is not set");
    }
    this->RequireSameSize("reference", "image");
  }

  void
  ComputeOutputMetaData(MetaDataDictionary & dictionary) const override
  {
    dictionary.Erase(OpticsSpectrum::WavelengthsKey);
  }

  void
  ComputeBands(const optics::CameraRun & run) override
  {
    const optics::Cube cube = this->GetInputCube();
    m_Errors.clear();
    m_Total = {};
    for (const optics::RowErrors & band :
         m_Comparer.Run(run, cube, *this->template BindNamedInput<typename TInputImage::PixelType>("reference")))
    {
      m_Errors.push_back(band.squaredErrors / band.count);
      m_Total = optics::CompareRows::Merge(m_Total, band);
    }
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Peak: " << this->GetPeak() << '\n';
  }

private:
  double
  ToPSNR(double error) const
  {
    return error == 0 ? HUGE_VAL : 10 * std::log10(this->GetPeakUsed() * this->GetPeakUsed() / error);
  }

  double              m_Peak{};
  std::vector<double> m_Errors;
  optics::RowErrors   m_Total{};
  optics::Comparer    m_Comparer;
};
} // namespace itk

#endif
