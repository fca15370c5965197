// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsImageFileReader_h
#define itkOpticsImageFileReader_h

#include "itkImageSource.h"
#include "itkOpticsImageFile.h"

namespace itk
{
/** \class OpticsImageFileReader
 * \brief Reads what cameras and microscopes save, and throws where it would have to guess.
 *
 * It stands in for ImageFileReader; OpticsImageFile has the formats. A 2D output is one frame and a 3D output a stack,
 * of which only the slices that are requested are read. A file that holds more than the output can needs a Frame, so
 * that none is dropped unnoticed. A value that the pixel type cannot hold is an error too.
 *
 * \code
 * auto reader = itk::OpticsImageFileReader<itk::Image<unsigned short, 2>>::New();
 * reader->SetFileName("night.ome.tif");
 * filter->SetInput(reader->GetOutput());
 * for (itk::SizeValueType frame = 0; frame < reader->GetNumberOfFrames(); ++frame)
 * {
 *   reader->SetFrame(frame);
 *   filter->Update();
 * }
 * \endcode
 *
 * \ingroup Optics
 */
template <typename TOutputImage>
class ITK_TEMPLATE_EXPORT OpticsImageFileReader : public ImageSource<TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(OpticsImageFileReader);

  using Self = OpticsImageFileReader;
  using Superclass = ImageSource<TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(OpticsImageFileReader);

  static constexpr unsigned int ImageDimension = TOutputImage::ImageDimension;
  static_assert(ImageDimension == 2 || ImageDimension == 3, "The output is a frame or a stack");

  /** What is read, with the settings for raw frames. The reader starts with one of its own. */
  void
  SetFile(OpticsImageFile * file);

  OpticsImageFile *
  GetFile() const
  {
    return m_File;
  }

  /** A file; or a folder of frames, in which frame2 comes before frame10; or a .txt file that lists them. */
  void
  SetFileName(const std::string & name)
  {
    m_File->SetFileName(name);
  }

  std::string
  GetFileName() const
  {
    return m_File->GetFileName();
  }

  /** Several of those, whose frames follow each other in the order given. */
  void
  SetFileNames(const std::vector<std::string> & names)
  {
    m_File->SetFileNames(names);
  }

  /** From 0. It is needed unless the other channels are blank or equal to one. */
  void
  SetChannel(int channel)
  {
    m_File->SetChannel(channel);
  }

  int
  GetChannel() const
  {
    return m_File->GetChannel();
  }

  /** From 0: the frame of a 2D output, or the volume of a 3D one. The default, -1, is the only one. */
  itkSetMacro(Frame, OffsetValueType);
  itkGetConstMacro(Frame, OffsetValueType);

  /** How many values Frame may take. It opens the file. */
  SizeValueType
  GetNumberOfFrames() const
  {
    return ImageDimension == 2 ? m_File->GetSize()[2] : m_File->GetNumberOfVolumes();
  }

  ModifiedTimeType
  GetMTime() const override
  {
    return std::max(Superclass::GetMTime(), m_File->GetMTime());
  }

protected:
  OpticsImageFileReader() = default;
  ~OpticsImageFileReader() override = default;

  void
  GenerateOutputInformation() override;

  /** To whole frames. */
  void
  EnlargeOutputRequestedRegion(DataObject * output) override;

  void
  GenerateData() override;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  OpticsImageFile::Pointer m_File{ OpticsImageFile::New() };
  OffsetValueType          m_Frame{ -1 };
  std::vector<std::string> m_Warned;
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkOpticsImageFileReader.hxx"
#endif

#endif
