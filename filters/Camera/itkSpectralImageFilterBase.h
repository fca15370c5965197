// SPDX-License-Identifier: Apache-2.0
#ifndef itkSpectralImageFilterBase_h
#define itkSpectralImageFilterBase_h

#include "Camera/detail/Bands.h"
#include "Camera/detail/Spectra.h"
#include "itkOpticsImageFilter.h"
#include "itkOpticsSpectrum.h"

namespace itk
{
/** \class SpectralImageFilterBase
 * \brief Base of the filters that take an image (x, y, band) of real pixels a batch of bands at a time.
 *
 * \sa OpticsSpectrum for the units.
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT SpectralImageFilterBase : public OpticsImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SpectralImageFilterBase);

  using Self = SpectralImageFilterBase;
  using Superclass = OpticsImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(SpectralImageFilterBase);

  static_assert(TInputImage::ImageDimension == 3 && std::is_arithmetic_v<typename TInputImage::PixelType> &&
                  std::is_same_v<typename TOutputImage::PixelType, float>,
                "The input must have three axes and real pixels, and the output be float.");

  static constexpr SizeValueType DefaultWorkMemory = 1'000'000'000;

  /** Caps the work memory, in bytes, but for what the least batch needs. A host image that is larger comes to a GPU a
   * batch at a time. Zero, the default, stands for 1 GB. A device with less to spare gets smaller batches. */
  itkOpticsParameterMacro(WorkMemoryLimit, SizeValueType, m_WorkMemoryLimit);

  using ValuesType = std::vector<double>;

  /** One for each band. Empty, the default, takes those in the input's metadata. */
  itkOpticsParameterMacro(Wavelengths, const ValuesType &, m_Wavelengths);

protected:
  SpectralImageFilterBase() = default;
  ~SpectralImageFilterBase() override = default;

  optics::Cube
  GetInputCube() const
  {
    const auto & size =
      static_cast<const ImageBase<3> *>(this->GetPrimaryInput())->GetLargestPossibleRegion().GetSize();
    if (size[0] * size[1] > optics::Lattice::MostPixels / 4 || size[1] * size[2] > optics::Lattice::MostPixels)
    {
      throw optics::Error(optics::Text("the image has ",
                                       optics::DescribeSize({ size.begin(), size.end() }),
                                       " pixels; the most is ",
                                       optics::Lattice::MostPixels / 4,
                                       " to a band"));
    }
    return { static_cast<int>(size[0]), static_cast<int>(size[1]), static_cast<int>(size[2]) };
  }

  std::size_t
  GetWorkMemory() const
  {
    return m_WorkMemoryLimit > 0 ? m_WorkMemoryLimit : DefaultWorkMemory;
  }

  virtual void
  ComputeBands(const optics::CameraRun & run) = 0;

  void
  Compute(optics::DataManager & data) final
  {
    const std::size_t limit = this->GetWorkMemory();
    optics::RunWithinMemory({ data, m_Kernels.For(data.device, data.host), limit, limit },
                            [this](const optics::CameraRun & run) { this->ComputeBands(run); });
  }

  /** Those of the input's bands. Throws if they are missing. */
  ValuesType
  FindWavelengths() const
  {
    const ValuesType wavelengths = m_Wavelengths.empty()
                                     ? OpticsSpectrum::GetWavelengths(this->GetPrimaryInput()->GetMetaDataDictionary())
                                     : m_Wavelengths;
    if (wavelengths.empty())
    {
      throw optics::Error(
        "Wavelengths are not set, and the input's metadata has none (stock ITK filters drop metadata)");
    }
    if (const int bands = this->GetInputCube().bands; wavelengths.size() != static_cast<std::size_t>(bands))
    {
      throw optics::Error(
        optics::Text("the image has ", bands, " bands, but there are ", wavelengths.size(), " wavelengths"));
    }
    optics::RequireWavelengths(wavelengths);
    return wavelengths;
  }

  void
  ComputeOutputMetaData(MetaDataDictionary & dictionary) const override
  {
    if (!m_Wavelengths.empty())
    {
      OpticsSpectrum::SetWavelengths(dictionary, m_Wavelengths);
    }
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "WorkMemoryLimit: " << this->GetWorkMemoryLimit() << '\n';
    os << indent << "Wavelengths: " << m_Wavelengths.size() << " set\n";
  }

private:
  SizeValueType                              m_WorkMemoryLimit{};
  optics::KernelCache<optics::CameraKernels> m_Kernels;
  ValuesType                                 m_Wavelengths;
};
} // namespace itk

#endif
