// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsImageFile_h
#define itkOpticsImageFile_h

#include "itkImageBase.h"
#include "itkOpticsImageFilterCommon.h"
#include "itkOpticsSeries.h"

#include <memory>

namespace itk
{
/** \class OpticsImageFile
 * \brief The frames of a file as a camera or a microscope saved it, or of a folder of such files.
 *
 * It goes by the content, not by the name: TIFF (with ImageJ's and OME's axes and pixel size), PNG, JPEG, BMP, PGM,
 * NumPy, FITS, SER, NRRD, MetaImage, NIfTI-1, ENVI, and raw frames of a given size and type. It either gives the values
 * that are stored, or throws an ExceptionObject that names the file and the cause. Alpha is dropped. Lengths are in
 * millimetres.
 *
 * Whatever asks about the frames opens the files, and checks their headers against their lengths. Samples stay in the
 * files until they are read, so memory does not grow with the length of a stack. Several threads may ask and read, and
 * then take turns. A forked process opens the files for itself.
 *
 * It is an input of the workflows and of OpticsSeriesWriter as it is.
 *
 * \sa OpticsImageFileReader
 * \ingroup Optics
 */
class OpticsImageFile : public OpticsSeries
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(OpticsImageFile);

  using Self = OpticsImageFile;
  using Superclass = OpticsSeries;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(OpticsImageFile);

  static constexpr int ChannelInUse = -1;
  static constexpr int ChannelsAsFrames = -2;
  static constexpr int ChannelThatVariesMost = -3;
  static constexpr int ChannelsAsSlices = -4;

  /** A file; or a folder of frames, in which frame2 comes before frame10; or a .txt file that lists them; or a pattern
   * such as frame*.tif. */
  void
  SetFileName(const std::string & name);

  /** The first of the names, or nothing. */
  std::string
  GetFileName() const;

  /** Several of those, whose frames follow each other in the order given. */
  void
  SetFileNames(const std::vector<std::string> & names);
  itkGetConstReferenceMacro(FileNames, std::vector<std::string>);

  /** From 0, or ChannelsAsFrames (-2). With the default, ChannelInUse (-1), reading throws unless the other channels
   * are blank or equal to one; and two floats to a pixel are a complex number. ChannelThatVariesMost (-3) is the
   * commands' rule: it takes that one of colours that differ, with a warning. ChannelsAsSlices (-4) is for the colours
   * or bands of a scene. */
  itkSetMacro(Channel, int);
  itkGetConstMacro(Channel, int);

  /** The width and height of frames that have no header. Files that have one are still read by it. */
  itkSetMacro(RawSize, Size<2>);
  itkGetConstReferenceMacro(RawSize, Size<2>);

  /** As NumPy names it, from uint8 to complex128; or mono10p, mono12p or mono12packed, as GenICam does. */
  itkSetStringMacro(RawType);
  itkGetStringMacro(RawType);

  /** How many to take from each raw file. The default, 0, is all, which must then fill the file. */
  itkSetMacro(RawFrames, SizeValueType);
  itkGetConstMacro(RawFrames, SizeValueType);

  /** Bytes before the first raw frame. */
  itkSetMacro(RawOffset, SizeValueType);
  itkGetConstMacro(RawOffset, SizeValueType);

  /** Bytes between raw frames. */
  itkSetMacro(RawGap, SizeValueType);
  itkGetConstMacro(RawGap, SizeValueType);

  /** Whether raw samples have their high byte first. Off by default. */
  itkSetMacro(RawBigEndian, bool);
  itkGetConstMacro(RawBigEndian, bool);
  itkBooleanMacro(RawBigEndian);

  /** Width, height and the number of frames. Each slice of each volume counts as a frame. */
  Size<3>
  GetSize() const;

  /** More than 1 if the frames are the slices of a series of volumes, each with several. */
  SizeValueType
  GetNumberOfVolumes() const;

  /** As stored, without alpha. */
  unsigned int
  GetNumberOfChannels() const;

  /** NumPy's name for the smallest type that holds the samples. 64-bit integers count as float64. */
  std::string
  GetSampleType() const;

  /** Whether the spacing is a length that the file states. If not, it is 1. */
  bool
  GetHasPitch() const;

  std::vector<std::string>
  GetWarnings() const override;

  /** Gives `image` the region, the geometry and the metadata of all frames. */
  void
  Describe(ImageBase<3> * image) const;

  void
  RequireMemory(SizeValueType frames, SizeValueType bytesPerPixel) const override;

#ifndef ITK_WRAPPING_PARSER
  /** Writes `count` frames, row by row. It throws if a value does not fit TPixel; floating point may round. */
  template <typename TPixel>
  void
  Read(SizeValueType first, SizeValueType count, TPixel * pixels) const
  {
    this->ReadAs(first, count, optics::PixelTypeOf<TPixel>(), pixels);
  }

  /** For a type that is named as by GetSampleType. */
  void
  Read(SizeValueType first, SizeValueType count, const std::string & type, void * pixels) const;

  optics::SeriesHeader
  GetHeader() const override;

  void
  Refresh() const override;

  std::set<std::string>
  GetFiles() const override;

  void
  ReadStored(const optics::SeriesHeader & header,
             SizeValueType                first,
             SizeValueType                count,
             void *                       pixels) const override;

  DataObject::Pointer
  ReadDepthMap() const override;

  OpticsSeries::ConstPointer
  WithChannelsAsSlices() const override;
#endif

protected:
  OpticsImageFile();
  ~OpticsImageFile() override;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  struct State;

  void
  ReadAs(SizeValueType first, SizeValueType count, optics::PixelType type, void * pixels) const;

  /** Returns use(frames), having opened them again if a setting has changed or, with `looks`, the file. */
  template <typename TUse>
  auto
  WithFrames(const TUse & use, bool looks = true) const;

  std::vector<std::string> m_FileNames;
  int                      m_Channel{ ChannelInUse };
  Size<2>                  m_RawSize{};
  std::string              m_RawType;
  SizeValueType            m_RawFrames{};
  SizeValueType            m_RawOffset{};
  SizeValueType            m_RawGap{};
  bool                     m_RawBigEndian{};
  std::unique_ptr<State>   m_State;
};
} // namespace itk

#endif
