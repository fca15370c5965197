// SPDX-License-Identifier: Apache-2.0
#ifndef itkFITSImageIO_h
#define itkFITSImageIO_h

#include "itkImageIOBase.h"
#include "itkOpticsCompatibility.h"

namespace itk
{
/** \class FITSImageIO
 * \brief Reads and writes FITS images and cubes, through CFITSIO.
 *
 * It reads the first image of a file, in the primary unit or in an extension, plain, tile-compressed (Rice and the
 * others) or gzipped. BZERO and BSCALE are applied, and give unsigned pixels where they stand for them. Integers with a
 * BLANK value are read as floating point, with NaN in its place. Row 0 is the first stored, which viewers of FITS show
 * at the bottom. A name is only ever a file's: CFITSIO's filters and URLs are not interpreted.
 *
 * The header is the entry CardsKey of the metadata dictionary, with the primary unit's cards before an extension's.
 * Writing keeps the cards, but for those that describe the stored data and the axes that the image no longer has.
 * Spacing, origin and direction go into cards of their own (ITKSPCn, ITKORGn, ITKDIRij), and never into the world
 * coordinates.
 *
 * FITS Standard 4.0, IAU FITS Working Group, 2018.
 *
 * \sa FITSImageIOFactory
 * \ingroup Optics
 */
class FITSImageIO : public ImageIOBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(FITSImageIO);

  using Self = FITSImageIO;
  using Superclass = ImageIOBase;
  using Pointer = SmartPointer<Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(FITSImageIO);

  using CardsType = std::vector<std::string>;
  static constexpr const char * CardsKey = "FITS_Cards";

  /** The unit to read: its EXTNAME, or its number, from 0 for the primary. Empty, the default, is the first image. */
  itkSetStringMacro(Extension);
  itkGetStringMacro(Extension);

  /** Reads the later 2D images of the same size, type and name, but for digits, as further slices, unless the
   * extension is given by number. Off by default. */
  itkSetMacro(StackExtensions, bool);
  itkGetConstMacro(StackExtensions, bool);
  itkBooleanMacro(StackExtensions);

  /** How many units those slices are, once the header is read. */
  SizeValueType
  GetNumberOfUnits() const
  {
    return m_Units.size();
  }

  bool
  SupportsDimension(unsigned long dimension) override
  {
    return dimension <= 9;
  }

  /** Goes by the content. */
  bool
  CanReadFile(const char * path) override;

  void
  ReadImageInformation() override;

  void
  Read(void * buffer) override;

  /** Reads some planes of x and y alone, counting those of all further axes in a row. */
  void
  ReadSlices(SizeValueType first, SizeValueType count, void * buffer);

  bool
  CanWriteFile(const char * path) override;

  void
  WriteImageInformation() override
  {}

  /** With UseCompression, integers of up to 32 bits are Rice-compressed, which loses nothing. */
  void
  Write(const void * buffer) override;

protected:
  FITSImageIO();
  ~FITSImageIO() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  std::string      m_Extension;
  bool             m_StackExtensions{};
  std::vector<int> m_Units; ///< those to read, from 1
};
} // namespace itk

#endif
