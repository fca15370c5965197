// SPDX-License-Identifier: Apache-2.0
// The formats that ITK reads well, with checks on what their headers claim.
#include "Core/detail/Error.h"
#include "IO/ItkErrors.h"
#include "IO/Raster.h"
#include "itkMetaImageIO.h"
#include "itkNiftiImageIO.h"
#include "itkNrrdImageIO.h"
#include "itkPNGImageIO.h"
#include "itk_zlib.h"
#include "itksys/SystemTools.hxx"
#include "nifti1_io.h"

#include <filesystem>
#include <iomanip>
#include <map>

namespace itk::optics::io
{
namespace
{
ImageIOBase::Pointer
CreateIO(ItkFormat format)
{
  switch (format)
  {
    case ItkFormat::Png:
      return PNGImageIO::New();
    case ItkFormat::Nrrd:
      return NrrdImageIO::New();
    case ItkFormat::MetaImage:
      return MetaImageIO::New();
    default:
      return NiftiImageIO::New();
  }
}

void
DescribePixels(const ImageIOBase & io, Raster & raster)
{
  static const std::map<IOComponentEnum, PixelType> types{
    { IOComponentEnum::UCHAR, PixelType::UInt8 },   { IOComponentEnum::CHAR, PixelType::Int8 },
    { IOComponentEnum::USHORT, PixelType::UInt16 }, { IOComponentEnum::SHORT, PixelType::Int16 },
    { IOComponentEnum::UINT, PixelType::UInt32 },   { IOComponentEnum::INT, PixelType::Int32 },
    { IOComponentEnum::FLOAT, PixelType::Float32 }, { IOComponentEnum::DOUBLE, PixelType::Float64 }
  };
  const auto type = types.find(io.GetComponentType());
  if (type == types.end())
  {
    throw Error("pixels of type " + ImageIOBase::GetComponentTypeAsString(io.GetComponentType()) +
                " are not supported");
  }
  raster.type = type->second;
  raster.channels = io.GetNumberOfComponents();
  const bool floating = raster.type == PixelType::Float32 || raster.type == PixelType::Float64;
  if (io.GetPixelType() == IOPixelEnum::COMPLEX && !floating)
  {
    throw Error("complex pixels must be floating point");
  }
  if (raster.channels == 2 && floating)
  {
    // MetaImage cannot say that pixels are complex; two floats are nothing else in optics.
    raster.type = raster.type == PixelType::Float32 ? PixelType::Complex64 : PixelType::Complex128;
    raster.channels = 1;
  }
  raster.hasAlpha = raster.channels == 2 || raster.channels == 4;
}

void
DescribeGrid(const ImageIOBase & io, Raster & raster)
{
  const unsigned int dimension = io.GetNumberOfDimensions();
  Placement &        placement = raster.placement;
  placement.dimension = std::clamp(dimension, 2U, 3U);
  raster.size = { 1, 1, 1 };
  for (unsigned int axis = 0; axis < dimension; ++axis)
  {
    if (axis >= 3)
    {
      if (io.GetDimensions(axis) != 1)
      {
        throw Error(Text("it has ", dimension, " axes; the most is three"));
      }
      continue;
    }
    raster.size[axis] = io.GetDimensions(axis);
    placement.origin[axis] = io.GetOrigin(axis);
    // As in ITK's reader, a negative spacing turns the axis round.
    const double sign = io.GetSpacing(axis) < 0 ? -1 : 1;
    placement.spacing[axis] = sign * io.GetSpacing(axis);
    for (unsigned int i = 0; i < std::min(dimension, 3U); ++i)
    {
      placement.axes[axis][i] = sign * io.GetDirection(axis)[i];
    }
  }
}

/** ITK reads an NRRD's lengths as millimetres whatever its header says. */
void
ApplyNrrdUnits(const std::string & path, Placement & placement)
{
  static const std::map<std::string, double> millimetres{
    { "", 1 },           { "mm", 1 },        { "nm", 1e-6 },      { "um", 1e-3 },         { "\u00b5m", 1e-3 },
    { "\u03bcm", 1e-3 }, { "micron", 1e-3 }, { "microns", 1e-3 }, { "micrometer", 1e-3 }, { "cm", 10 },
    { "m", 1e3 }
  };
  std::istringstream header(ReadStart(path, 1 << 16));
  for (std::string line; std::getline(header, line) && line.size() > 1;)
  {
    if (line.rfind("space units:", 0) != 0 && line.rfind("units:", 0) != 0)
    {
      continue;
    }
    // An axis of channels has an empty unit, and is passed over.
    std::istringstream units(line.substr(line.find(':') + 1));
    unsigned int       axis = 0;
    for (std::string unit; axis < 3 && units >> std::quoted(unit);)
    {
      if (!unit.empty())
      {
        const auto   found = millimetres.find(unit);
        const double scale = found == millimetres.end() ? 1 : found->second;
        placement.spacing[axis] = found == millimetres.end() ? 1 : placement.spacing[axis] * scale;
        placement.origin[axis++] *= scale;
      }
    }
    return;
  }
}

/** The NIfTI library fills in what a file lacks, so its length is checked here. zlib reads plain files too. */
void
RequireWholeNifti(const std::string & path)
{
  const std::unique_ptr<gzFile_s, int (*)(gzFile)>            file(gzopen(path.c_str(), "rb"), gzclose);
  const std::unique_ptr<nifti_image, void (*)(nifti_image *)> header(nifti_image_read(path.c_str(), 0),
                                                                     nifti_image_free);
  if (!file || !header ||
      gzseek(file.get(), static_cast<z_off_t>(header->iname_offset + nifti_get_volsize(header.get()) - 1), SEEK_SET) <
        0 ||
      gzgetc(file.get()) < 0)
  {
    throw Error("it is truncated");
  }
}

/** MetaIO inflates as much as there is, and reports success. */
void
RequireWholeMetaImage(const std::string & path, MetaImage & header, double claimedBytes)
{
  const std::string           name = header.ElementDataFileName();
  const bool                  local = itksys::SystemTools::UpperCase(name) == "LOCAL";
  const std::filesystem::path dataPath =
    local ? std::filesystem::path(path) : std::filesystem::path(path).parent_path() / name;
  if (!std::filesystem::is_regular_file(dataPath) || !header.BinaryData())
  {
    return; // text, a list or a pattern of files: MetaIO's own checks apply
  }
  std::ifstream file(dataPath, std::ios::binary);
  for (std::string line; local && std::getline(file, line) && line.find("ElementDataFile") == std::string::npos;)
  {
  }
  double bytes = static_cast<double>(std::filesystem::file_size(dataPath)) - static_cast<double>(file.tellg());
  if (header.CompressedData())
  {
    z_stream           stream{};
    std::vector<char>  in(1 << 16);
    std::vector<Bytef> out(1 << 18);
    int                status = inflateInit2(&stream, 15 + 32); // either a zlib or a gzip header
    while (status == Z_OK)
    {
      if (stream.avail_in == 0)
      {
        stream.avail_in = file.read(in.data(), static_cast<std::streamsize>(in.size())).gcount();
        stream.next_in = reinterpret_cast<Bytef *>(in.data());
      }
      stream.next_out = out.data();
      stream.avail_out = out.size();
      status = inflate(&stream, Z_NO_FLUSH);
    }
    bytes = status == Z_STREAM_END ? static_cast<double>(stream.total_out) : 0;
    inflateEnd(&stream);
  }
  if (bytes < claimedBytes)
  {
    throw Error("it is truncated or damaged");
  }
}
} // namespace

Raster
DecodeWithItk(const std::string & path, ItkFormat format)
try
{
  const ImageIOBase::Pointer io = CreateIO(format);
  io->SetFileName(path);
  io->ReadImageInformation();
  Raster raster;
  DescribePixels(*io, raster);
  DescribeGrid(*io, raster);
  void * samples = raster.Allocate();

  if (format == ItkFormat::Png)
  {
    raster.placement = {}; // what PNG says of scale is about print
  }
  else if (format == ItkFormat::Nrrd)
  {
    ApplyNrrdUnits(path, raster.placement);
    // The NRRD library clears all memory before it reads. Deflate shrinks no data more than 1032-fold.
    const bool detached = ReadStart(path, 1 << 16).find("file:") != std::string::npos;
    if (!detached && raster.ClaimedBytes() > 1032.0 * static_cast<double>(std::filesystem::file_size(path)))
    {
      throw Error("it is truncated: its header claims far more pixels than it can hold");
    }
  }
  else if (format == ItkFormat::Nifti)
  {
    RequireWholeNifti(path);
  }
  else
  {
    RequireWholeMetaImage(path, *static_cast<MetaImageIO &>(*io).GetMetaImagePointer(), raster.ClaimedBytes());
  }

  ImageIORegion whole(io->GetNumberOfDimensions());
  for (unsigned int axis = 0; axis < io->GetNumberOfDimensions(); ++axis)
  {
    whole.SetSize(axis, io->GetDimensions(axis));
  }
  io->SetIORegion(whole);
  io->Read(samples);
  return raster;
}
catch (const ExceptionObject & error)
{
  throw Error("it is truncated or damaged (" + CauseOf(error) + ")");
}
} // namespace itk::optics::io
