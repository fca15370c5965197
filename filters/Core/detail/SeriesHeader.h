// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSeriesHeader_h
#define itkOpticsSeriesHeader_h

#include "Core/detail/ItkErrors.h"
#include "Core/detail/Plane.h"
#include "itkImageBase.h"
#include "itkOpticsCompatibility.h"

#include <array>
#include <map>
#include <optional>

namespace itk::optics
{
/** What a header says beyond the grid, as text. In an ITK image, notes are strings in the metadata. */
using Notes = std::map<std::string, std::string>;

constexpr const char * WavelengthsKey = "wavelengths_nm";
constexpr const char * FieldOfViewKey = "field_of_view_deg";
constexpr const char * DistanceKey = "distance_mm";
constexpr const char * ValueUnitKey = "value_unit";
constexpr const char * FrameIntervalKey = "frame_interval_s";
constexpr const char * FrameTimesKey = "frame_times_s"; ///< of each frame of a film, from the start of its recording
constexpr const char * SlicesPerFrameKey = "slices_per_frame"; ///< 1 for a time series of images
constexpr const char * MakerKey = "software";                  ///< MakerPrefix, and the workflow's command
constexpr const char * MakerPrefix = "made by itk-optics ";
constexpr const char * ColourKey = "is_rgb";            ///< there if an image's slices are red, green and blue
constexpr const char * PhotonsKey = "is_photons";       ///< there if a scene's format leaves no doubt of its unit
constexpr const char * IrradianceKey = "is_irradiance"; ///< there if a scene's file says that it is an optical image
constexpr const char * ValueKindKey = "value_kind";     ///< "thickness", for a length that is no optical path

/** What a scanner's files say. None of it tells of a person. */
constexpr const char * EchoTimesKey = "echo_times_s"; ///< one for each volume, or the two of a phase difference
constexpr const char * ManufacturerKey = "manufacturer";
constexpr const char * ComponentKey = "complex_component"; ///< "magnitude", "phase", "real" or "imaginary"

/** FITS viewers show the first row at the bottom. Capture programs mark the other order with this card. */
constexpr const char * TopDownCard = "ROWORDER= 'TOP-DOWN'";

/** What a PSF's file may say of its optics, in millimetres. */
constexpr const char * PsfFNumberKey = "psf_f_number";
constexpr const char * PsfFocalLengthKey = "psf_focal_length";
constexpr const char * PsfShortestKey = "psf_shortest_wavelength";
constexpr const char * PsfLongestKey = "psf_longest_wavelength";
constexpr const char * PsfHasSpacingKey = "psf_has_spacing";

/** GeoTIFF's tags, which place the pixels on a map: each one's numbers, or its text. */
constexpr std::array<const char *, 6> GeoTiffKeys{ "geotiff_pixel_scale",    "geotiff_tie_points",
                                                   "geotiff_transformation", "geotiff_keys",
                                                   "geotiff_doubles",        "geotiff_text" };

/** The notes that files keep. */
constexpr std::array<const char *, 16> StoredKeys{
  MakerKey,          ValueUnitKey,   ValueKindKey,   EchoTimesKey,   FrameIntervalKey, FrameTimesKey,
  SlicesPerFrameKey, FieldOfViewKey, DistanceKey,    WavelengthsKey, GeoTiffKeys[0],   GeoTiffKeys[1],
  GeoTiffKeys[2],    GeoTiffKeys[3], GeoTiffKeys[4], GeoTiffKeys[5]
};

Notes
NotesOf(const MetaDataDictionary & dictionary);

void
AddNotes(const Notes & notes, MetaDataDictionary & dictionary);

std::string
NoteOf(double value);

/** Throws if the note is not a number. */
std::optional<double>
NotedNumber(const Notes & notes, const std::string & key);

/** Those of a note that lists them with blanks between. Throws for anything else. */
std::vector<double>
NotedNumbers(const Notes & notes, const std::string & key);

/** Where an image lies in space, in millimetres. A 2D image is one slice. */
struct Placement
{
  unsigned int                         dimension{ 2 };
  std::array<double, 3>                spacing{ 1, 1, 1 };
  std::array<double, 3>                origin{};
  std::array<std::array<double, 3>, 3> axes{ { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } } };
};

/** The pixels of a frame as its file had them, before the user gave them another pitch. */
struct RecordedGrid
{
  Placement                  placement;
  std::array<std::size_t, 2> size{};
};

/** The axis of time, or of echoes. Its volumes lie one after the other along an image's third axis; in a series of
 * images each has one slice. */
struct TimeAxis
{
  bool                isStated{}; ///< it is a further axis of the file's own, which the pages of a TIFF are not
  std::size_t         volumes{ 1 };
  double              step{ 1 };
  double              start{};
  bool                isList{};      ///< it is NRRD's list axis, which has no place in space
  bool                isOfFiles{};   ///< each volume is a file, and may as well be a run of frames
  std::string         niftiHeader{}; ///< in this machine's byte order; it can say more of geometry than an image can
  std::vector<double> stamps{};      ///< of each slice, in seconds from the first, if the files tell them
};

/** All that is known of a recording or a result, but for its pixels. */
struct SeriesHeader
{
  std::string                 name;            ///< for messages
  std::array<std::size_t, 3>  size{ 0, 0, 1 }; ///< with the slices of all volumes
  PixelType                   type{ PixelType::UInt8 };
  Placement                   placement;
  TimeAxis                    time;
  bool                        isCalibrated{}; ///< by ImageJ, OME or the user, so even a spacing of 1 is a length
  bool                        wasIntegers{};  ///< even if `type` is not, as for 64 bits
  bool                        isColour{};     ///< the slices are red, green and blue
  double                      fullScale{};    ///< the greatest value that could be stored; zero for that of the type
  std::array<float, 2>        displayRange{ NAN, NAN }; ///< black and white in a picture; NaN is the image's extreme
  unsigned int                storedChannels{ 1 };      ///< without alpha
  std::optional<unsigned int> chosenChannel;            ///< if the reader picked one of several that differ
  bool                        isHeaderless{};           ///< it was read as raw frames
  Notes                       notes;
  std::vector<std::string>    fitsCards;
  std::optional<RecordedGrid> recorded;

  std::size_t
  Area() const
  {
    return size[0] * size[1];
  }

  std::size_t
  Pixels() const
  {
    return Area() * size[2];
  }

  std::size_t
  SlicesPerVolume() const
  {
    return size[2] / time.volumes;
  }

  /** Whether the spacing is a length that was stated. */
  bool
  HasPitch() const
  {
    return isCalibrated || (placement.spacing[0] != 1 && placement.spacing[1] != 1);
  }

  bool
  HasIntegers() const
  {
    return IsInteger(type) || wasIntegers;
  }

  /** The greatest value that could be stored, or 1 for floats. */
  double
  FullScale() const;

  bool
  IsEightBit() const
  {
    return type == PixelType::UInt8 && FullScale() == 255;
  }

  /** The size as a file has it, with up to four axes. */
  std::vector<SizeValueType>
  Sides() const;

  /** In millimetres; empty if there are none. */
  std::vector<double>
  ListedWavelengths() const;

  /** Those, or an Error that names the series unless each slice has one. */
  std::vector<double>
  Wavelengths() const;

  /** The same, over again for each image of a series of spectral images. */
  std::vector<double>
  WavelengthsOfSlices() const;

  void
  SetWavelengths(const std::vector<double> & wavelengths);

  /** Drops what a file said of its place beyond the Placement, for a result on another grid. */
  void
  ForgetPlace();

  /** A pitch of zero changes nothing. */
  void
  SetPitch(const Vector<double, 2> & pitch);

  /** The header of a result on the same grid and at the same times. */
  SeriesHeader
  OfResult(PixelType resultType, const std::string & valueUnit = {}) const;

  /** Takes the size and the placement of an image. */
  void
  TakeGrid(const ImageBase<3> & image);

  /** Gives an image the geometry, with so many slices. */
  void
  GiveGrid(ImageBase<3> & image, std::size_t slices) const;

  /** Takes the notes, the FITS cards and the time axis. The size must be known. */
  void
  TakeMetaData(const MetaDataDictionary & dictionary);

  /** Puts them in the place of those that the dictionary has. */
  void
  GiveMetaData(MetaDataDictionary & dictionary) const;

  /** Turns the note SlicesPerFrameKey into the time axis. */
  void
  TakeNotedTimeAxis();
};

/** Throws an Error that names both unless their frames have one size, and `alsoFits` holds. */
void
RequireSameFrameSize(const SeriesHeader & other, const SeriesHeader & main, bool alsoFits = true);

/** Throws an Error that names both if one has 8-bit samples and the other wider integers, so that their counts are on
 * different scales. */
void
RequireSameDepth(const SeriesHeader & calibration, const SeriesHeader & frames);
} // namespace itk::optics

#endif
