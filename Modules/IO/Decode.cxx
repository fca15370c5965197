// SPDX-License-Identifier: Apache-2.0
// Tells a file's format.
#include "Core/detail/Error.h"
#include "IO/MatFile.h"
#include "IO/Raster.h"
#include "itkFITSImageIO.h"
#include "itksys/SystemTools.hxx"

#include <filesystem>

namespace itk::optics::io
{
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

Raster
Decode(const std::string & name, bool stacksExtensions)
{
  const auto [path, extension] = SplitExtension(name);
  if (std::error_code ignored;
      std::filesystem::exists(path, ignored) && !std::filesystem::is_regular_file(path, ignored))
  {
    throw Error("it is not a regular file");
  }
  using namespace std::string_literals;
  const std::string start = ReadStart(path, 4096);
  const auto        has = [&](const std::string & magic, std::size_t at = 0) {
    return start.size() >= at && start.compare(at, magic.size(), magic) == 0;
  };
  if (FITSImageIO::New()->CanReadFile(path.c_str()))
  {
    return DecodeFits(path, extension, stacksExtensions);
  }
  if (!extension.empty())
  {
    throw Error("only a FITS file has extensions");
  }
  if (IsMatFile(start))
  {
    return DecodeIsetScene(path);
  }
  if (IsEnviHeader(start))
  {
    return DecodeEnvi(path, FindEnviData(path));
  }
  if (const std::string header = FindEnviHeader(path, false); !header.empty())
  {
    return DecodeEnvi(header, path); // raw samples may start as anything does
  }
  if (has("LUCAM-RECORDER") || itksys::SystemTools::LowerCase(std::filesystem::path(path).extension()) == ".ser")
  {
    return DecodeSer(path);
  }
  if (has("\xff\xd8\xff"))
  {
    return DecodeJpeg(path);
  }
  if (has("II*\0"s) || has("MM\0*"s) || has("II+\0"s) || has("MM\0+"s))
  {
    return DecodeTiff(path);
  }
  if (has("BM"))
  {
    return DecodeBmp(path);
  }
  if (has("\x89PNG"))
  {
    if (start.substr(0, start.find("IDAT")).find("\0\0\0\x08"s + "acTL") != std::string::npos)
    {
      throw Error("animated PNG is not supported");
    }
    return DecodePng(path);
  }
  if (has("NRRD"))
  {
    return DecodeWithItk(path, ItkFormat::Nrrd);
  }
  if (has("n+1\0"s, 344) || has("\x1f\x8b"))
  {
    return DecodeWithItk(path, ItkFormat::Nifti);
  }
  if (start.find("NDims") != std::string::npos)
  {
    return DecodeWithItk(path, ItkFormat::MetaImage);
  }
  if (const std::string header = FindEnviHeader(path, true); !header.empty())
  {
    return DecodeEnvi(header, path);
  }
  throw Error(start.empty()
                ? "it is empty"
                : "it is not a TIFF, PNG, JPEG, BMP, FITS, SER, NRRD, MetaImage, MAT, ENVI or single NIfTI-1 file");
}
} // namespace itk::optics::io
