// SPDX-License-Identifier: Apache-2.0
// What to tell of a file that is not read.
#include "Core/detail/Error.h"
#include "IO/Formats/Decoders.h"
#include "itksys/SystemTools.hxx"

namespace itk::optics::io
{
namespace
{
using namespace std::string_view_literals;

struct UnreadFormat
{
  const char *     name;
  const char *     wayRound;
  std::string_view magic; ///< or, with a dot first, the ending of a format that has none
  std::size_t      at{};
};

constexpr const char * Unpack = "unpack it first";
constexpr const char * AsPicture = "save it as PNG or TIFF";
constexpr const char * ByBioFormats = "Bio-Formats's bfconvert, or Fiji, makes an OME-TIFF of it";
constexpr const char * ByGdal = "gdal_translate makes a TIFF of it";
constexpr const char * ByLibRaw = "LibRaw's unprocessed_raw -T makes a TIFF of it";
constexpr const char * ByFfmpeg = "'ffmpeg -i FILE -c:v ffv1 film.mkv' converts it";

constexpr std::array<UnreadFormat, 44> UnreadFormats{ {
  { "a ZIP archive, as an .npz file is", Unpack, "PK\3\4" },
  { "FreeSurfer's MGZ", "mri_convert makes NIfTI of it", ".mgz" },
  { "a gzip archive that holds neither NIfTI nor FITS", Unpack, "\x1f\x8b" },
  { "a bzip2 archive", Unpack, "BZh" },
  { "an xz archive", Unpack, "\3757zXZ" },
  { "a Zstandard archive", Unpack, "\x28\xb5\x2f\xfd" },
  { "a 7-Zip archive", Unpack, "7z\xbc\xaf" },
  { "a RAR archive", Unpack, "Rar!" },
  { "a tar archive", Unpack, "ustar", 257 },
  { "a GIF picture", AsPicture, "GIF8" },
  { "a WebP picture", AsPicture, "WEBP", 8 },
  { "a HEIF picture", AsPicture, "ftyphei", 4 },
  { "a HEIF picture", AsPicture, "ftypmif1", 4 },
  { "an AVIF picture", AsPicture, "ftypavi", 4 },
  { "a JPEG 2000 picture", AsPicture, "jP  ", 4 },
  { "a JPEG 2000 picture", AsPicture, "\xff\x4f\xff\x51" },
  { "a Photoshop picture", AsPicture, "8BPS" },
  { "an OpenEXR picture", "save it as a TIFF of floats", "v/1\1" },
  { "a Radiance picture", "save it as a TIFF of floats", "#?R" },
  { "a PFM picture", "save it as a TIFF of floats", ".pfm" },
  { "a PDF document", "give the image itself", "%PDF" },
  { "a raw picture of Canon's", ByLibRaw, "ftypcrx", 4 },
  { "a raw picture of Fujifilm's", ByLibRaw, "FUJIFILM" },
  { "a raw picture of Olympus's", ByLibRaw, "IIRO" },
  { "a raw picture of Panasonic's", ByLibRaw, "IIU\0"sv },
  { "Zeiss's CZI", ByBioFormats, "ZISRAWFILE" },
  { "Nikon's ND2", ByBioFormats, "\xda\xce\xbe\x0a" },
  { "Olympus's OIR", ByBioFormats, "OLYMPUSRAW" },
  { "Olympus's OIB", ByBioFormats, ".oib" },
  { "Leica's LIF", ByBioFormats, ".lif" },
  { "Hamamatsu's DCIMG", ByBioFormats, "DCIMG" },
  { "Andor's SIF", ByBioFormats, "Andor Tech" },
  { "Princeton's SPE", ByBioFormats, ".spe" },
  { "Gatan's DM3", ByBioFormats, ".dm3" },
  { "Gatan's DM4", ByBioFormats, ".dm4" },
  { "an MRC map", ByBioFormats, "MAP ", 208 },
  { "a classic netCDF file", ByGdal, "CDF" },
  { "an HDF4 file", ByGdal, "\x0e\3\x13\1" },
  { "a raster of ESRI's, or lacks its ENVI header", ByGdal, ".bil" },
  { "a header of Analyze's, ESRI's or another kind than ENVI's", "nib-convert or gdal_translate converts it", ".hdr" },
  { "Philips's PAR/REC", "dcm2niix makes NIfTI of it", ".par" },
  { "PixInsight's XISF", "save it as FITS", "XISF0100" },
  { "a Phantom camera's CINE", ByFfmpeg, "CI\x2c\0"sv },
  { "a Windows Media video", ByFfmpeg, "\x30\x26\xb2\x75" },
} };
} // namespace

std::string
NameUnreadFormat(const std::string & path)
{
  const std::string start = ReadStart(path, 512);
  const std::string ending = itksys::SystemTools::LowerCase(itksys::SystemTools::GetFilenameLastExtension(path));
  for (const auto & [name, wayRound, magic, at] : UnreadFormats)
  {
    if (magic[0] == '.' ? ending == magic : start.size() >= at && start.compare(at, magic.size(), magic) == 0)
    {
      return Text("its format is not read: it is ", name, "; ", wayRound);
    }
  }
  return {};
}
} // namespace itk::optics::io
