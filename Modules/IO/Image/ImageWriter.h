// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsImageWriter_h
#define itkOpticsImageWriter_h

#include "IO/Image/FileLayout.h"
#include "IO/Support/PendingFile.h"
#include "itkImage.h"
#include "itkOpticsCompatibility.h"
#include "itkOpticsImageFilterCommon.h"

namespace itk::optics::io
{
/** An image file to be written, in the format that its name asks for. See PendingFile. */
class ImageWriter
{
public:
  /** The endings of all formats, for messages. */
  static constexpr const char * Endings = ".nrrd, .mha, .nii, .nii.gz, .fits, .mat, .npy, .tif or .png";

  static bool
  KnowsFormat(const std::string & path);

  /** Whether the format holds 8-bit pictures rather than numbers. */
  static bool
  IsPicture(const std::string & path);

  static bool
  HoldsComplex(const std::string & path);

  static bool
  HoldsGeometry(const std::string & path);

  /** Throws an Error at once if the format is unknown or `path` cannot be written. */
  explicit ImageWriter(const std::string & path, const std::string & subfolder = {});

  /** Writes unsigned char, float or complex float pixels. A `dimension` of 2 drops the third axis. In a TIFF
   * the volumes of a series are just pages. Float formats keep the notes of SceneNotes.h. */
  template <typename TPixel>
  void
  Write(const Image<TPixel, 3> & image, unsigned int dimension, const FileLayout & layout = {})
  {
    Write(image, dimension, layout, PixelTypeOf<TPixel>(), image.GetBufferPointer());
  }

  /** Writes a picture from three planes between 0 and 1. */
  void
  WriteColours(const Image<float, 3> & planes);

  void
  Commit()
  {
    m_File.Commit();
  }

private:
  void
  Write(const ImageBase<3> & grid,
        unsigned int         dimension,
        const FileLayout &   layout,
        PixelType            type,
        const void *         pixels);

  PendingFile m_File;
};
} // namespace itk::optics::io

#endif
