// SPDX-License-Identifier: Apache-2.0
// Tells a file's format.
#include "Core/detail/Error.h"
#include "IO/Formats/Decoders.h"
#include "IO/Formats/Scanner/Scanner.h"
#include "IO/Image/FileList.h"
#include "itkFITSImageIO.h"
#include "itksys/SystemTools.hxx"

#include <filesystem>

namespace itk::optics::io
{
namespace
{
using namespace std::string_literals;
using Opener = std::function<Raster()>;

bool
HasMagic(const std::string & start, const std::string & magic, std::size_t at = 0)
{
  return start.size() >= at && start.compare(at, magic.size(), magic) == 0;
}

bool
IsNetpbm(const std::string & start)
{
  return start.size() > 2 && start[0] == 'P' && start[1] >= '1' && start[1] <= '6' &&
         (std::isspace(static_cast<unsigned char>(start[2])) != 0 || start[2] == '#');
}

/** A block of the user's may come first, as a MAT file's header does. */
bool
IsHdf5(const std::string & start)
{
  const std::array places{ 0, 512, 1024, 2048 };
  return !IsMatFile(start) &&
         std::any_of(places.begin(), places.end(), [&](int at) { return HasMagic(start, "\x89HDF\r\n\x1a\n", at); });
}

Opener
ByMagic(const std::string & path, const std::string & start)
{
  const std::vector<std::pair<std::string, Raster (*)(const std::string &)>> formats{
    { "LUCAM-RECORDER", OpenSer }, { "\xff\xd8\xff", OpenJpeg }, { "II*\0"s, OpenTiff }, { "MM\0*"s, OpenTiff },
    { "II+\0"s, OpenTiff },        { "MM\0+"s, OpenTiff },       { "BM", OpenBmp },      { "\x89PNG", OpenPng },
    { "\x93NUMPY", OpenNpy },      { "HOLO", OpenHolo }
  };
  for (const auto & format : formats)
  {
    if (HasMagic(start, format.first))
    {
      return [path, open = format.second] { return open(path); };
    }
  }
  const std::vector<std::tuple<std::size_t, std::string, const char *>> containers{
    { 8, "AVI ", "avi" }, { 0, "\x1a\x45\xdf\xa3", "matroska" }, { 4, "ftyp", "mp4" }
  };
  for (const auto & [at, magic, name] : containers)
  {
    if (HasMagic(start, magic, at) && NameUnreadFormat(path).empty()) // pictures have MP4's container too
    {
      return [path, container = name] { return OpenVideo(path, container); };
    }
  }
  const auto withItk = [&](ItkFormat format) { return [=] { return OpenWithItk(path, format); }; };
  if (IsNetpbm(start))
  {
    return [=] { return OpenNetpbm(path); };
  }
  if (HasMagic(start, "NRRD"))
  {
    return withItk(ItkFormat::Nrrd);
  }
  return start.find("NDims") == std::string::npos ? Opener() : withItk(ItkFormat::MetaImage);
}

/** Nothing for an unknown format. */
Opener
Recognise(const std::string & path, const std::string & extension)
{
  const std::string start = ReadStart(path, 4096);
  if (HasMagic(start, "SIMPLE  =") || (HasMagic(start, "\x1f\x8b") && FITSImageIO::New()->CanReadFile(path.c_str())))
  {
    return [=] { return OpenFits(path, extension); };
  }
  if (IsHdf5(start))
  {
    return [=] { return OpenHdf5(path, extension); };
  }
  if (IsDicom(path))
  {
    return [=] { return OpenDicom({ extension.empty() ? path : Text(path, '[', extension, ']') }); };
  }
  if (IsMatFile(start))
  {
    return [=] {
      Raster raster = DecodeMat(path, extension);
      raster.notes.merge(NotesInText(start.substr(0, 116)));
      return raster;
    };
  }
  if (!extension.empty())
  {
    throw Error("only FITS, HDF5, DICOM and MAT files have parts to name in brackets");
  }
  if (const std::string header = FindNiftiHeader(path); !header.empty())
  {
    return [=] { return OpenNifti(header); };
  }
  if (IsEnviHeader(start))
  {
    return [=] { return DecodeEnvi(path, FindEnviData(path)); };
  }
  const auto byEnviHeader = [&](bool anyEnding) {
    const std::string header = FindEnviHeader(path, anyEnding);
    return header.empty() ? Opener() : [=] { return DecodeEnvi(header, path); };
  };
  Opener opener = byEnviHeader(false); // raw samples may start as anything does
  opener = opener ? opener : ByMagic(path, start);
  if (!opener && itksys::SystemTools::LowerCase(std::filesystem::path(path).extension()) == ".ser")
  {
    return [=] { return OpenSer(path); }; // not every program writes its magic
  }
  return opener ? opener : byEnviHeader(true);
}

/** Raw frames that start by chance as some format does are still known by their length. */
std::optional<Raster>
IfRawFits(const std::string & path, const RawFormat & format)
try
{
  Raster raster = OpenRaw(path, format);
  return raster.warning.empty() ? std::optional(std::move(raster)) : std::nullopt;
}
catch (const Error &)
{
  return {};
}

std::string
WhyUnknown(const std::string & path)
{
  const std::string known = ReadStart(path, 1).empty() ? "it is empty" : NameUnreadFormat(path);
  return !known.empty() ? known
                        : "it is not a TIFF, PNG, JPEG, BMP, PGM, NumPy, FITS, SER, AVI, MKV, MP4, HDF5, HOLO, NRRD, "
                          "MetaImage, MAT, DICOM, ENVI or NIfTI file; raw frames need their size and type";
}
} // namespace

std::pair<std::string, std::string>
SplitExtension(const std::string & name)
{
  const std::size_t bracket = name.rfind('[');
  if (std::error_code ignored;
      bracket == std::string::npos || name.back() != ']' || std::filesystem::exists(name, ignored))
  {
    return { name, "" };
  }
  return { name.substr(0, bracket), name.substr(bracket + 1, name.size() - bracket - 2) };
}

std::string
MakerOf(const std::string & path)
try
{
  // Every other format that is written has it as plain text near its start.
  std::string start = ReadUnpackedStart(path, 8192);
  start = start.rfind("\x93NUMPY", 0) == 0 ? OpenNpy(path).notes[MakerKey] : start;
  start.erase(0, start.find(MakerPrefix)).erase(0, std::string_view(MakerPrefix).size());
  return start.substr(0, start.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
}
catch (const Error &)
{
  return {};
}

bool
IsImageFile(const std::string & path)
try
{
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && Recognise(path, "") && HeaderOrSelf(path) == path;
}
catch (const Error &)
{
  return false;
}

Raster
Open(const std::string & name, const Raw & raw)
{
  const auto [path, extension] = SplitExtension(name);
  if (std::error_code ignored;
      std::filesystem::exists(path, ignored) && !std::filesystem::is_regular_file(path, ignored))
  {
    throw Error("it is not a regular file");
  }
  const Opener opener = Recognise(path, extension);
  if (!opener)
  {
    return raw ? OpenRaw(path, *raw) : throw Error(WhyUnknown(path));
  }
  if (auto frames = raw && !IsNamedLikeImage(path) ? IfRawFits(path, *raw) : std::nullopt)
  {
    return std::move(*frames);
  }
  return opener();
}

void
RequireSameShape(const Raster & now, const Raster & before)
{
  if (now.size != before.size || now.channels != before.channels || now.type != before.type)
  {
    throw Error("it has changed while it was read");
  }
}
} // namespace itk::optics::io
