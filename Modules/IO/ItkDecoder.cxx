// SPDX-License-Identifier: Apache-2.0
// The formats that ITK reads, with checks on what their headers claim.
#include "Core/detail/Error.h"
#include "IO/ItkErrors.h"
#include "IO/LibraryLock.h"
#include "IO/NrrdListHeader.h"
#include "itkFITSImageIO.h"
#include "itkMetaDataObject.h"
#include "itkMetaImageIO.h"
#include "itkNiftiImageIO.h"
#include "itkNrrdImageIO.h"

#include <fstream>
#include <map>
#include <optional>

namespace itk::optics::io
{
namespace
{
ImageIOBase::Pointer
CreateIO(ItkFormat format)
{
  switch (format)
  {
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
    { IOComponentEnum::UCHAR, PixelType::UInt8 },      { IOComponentEnum::CHAR, PixelType::Int8 },
    { IOComponentEnum::USHORT, PixelType::UInt16 },    { IOComponentEnum::SHORT, PixelType::Int16 },
    { IOComponentEnum::UINT, PixelType::UInt32 },      { IOComponentEnum::INT, PixelType::Int32 },
    { IOComponentEnum::FLOAT, PixelType::Float32 },    { IOComponentEnum::DOUBLE, PixelType::Float64 },
    { IOComponentEnum::LONG, PixelType::Float64 },     { IOComponentEnum::ULONG, PixelType::Float64 },
    { IOComponentEnum::LONGLONG, PixelType::Float64 }, { IOComponentEnum::ULONGLONG, PixelType::Float64 }
  };
  const auto type = types.find(io.GetComponentType());
  if (type == types.end())
  {
    throw Error("pixels of type " + ImageIOBase::GetComponentTypeAsString(io.GetComponentType()) +
                " are not supported");
  }
  raster.type = type->second;
  raster.channels = io.GetNumberOfComponents();
  const bool floating = type->first == IOComponentEnum::FLOAT || type->first == IOComponentEnum::DOUBLE;
  raster.wasIntegers = !floating;
  if (io.GetPixelType() == IOPixelEnum::COMPLEX && !floating)
  {
    throw Error("complex pixels must be floating point");
  }
  raster.hasAlpha = raster.channels == 4 || (raster.channels == 2 && !floating);
}

void
DescribeGrid(const ImageIOBase & io, Raster & raster)
{
  const unsigned int dimension = io.GetNumberOfDimensions();
  Placement &        placement = raster.placement;
  placement.dimension = std::clamp(dimension, 2U, 3U);
  raster.size = { dimension > 0 ? 1U : 0U, 1, 1 };
  for (unsigned int axis = 0; axis < dimension; ++axis)
  {
    if (axis == 3)
    {
      raster.layout = { true, io.GetDimensions(axis), io.GetSpacing(axis), io.GetOrigin(axis) };
      raster.size[2] *= raster.layout.volumes;
      continue;
    }
    if (axis > 3)
    {
      if (io.GetDimensions(axis) != 1)
      {
        throw Error(Text("it has ", dimension, " axes, which is too many"));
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

/** Turns 64-bit integers into doubles, in place. */
template <typename TInteger>
void
WidenIntegers(const Raster & raster)
{
  auto * sample = static_cast<char *>(raster.samples.get());
  for (std::size_t i = raster.Pixels() * raster.channels; i > 0; --i, sample += sizeof(double))
  {
    TInteger integer = 0;
    std::memcpy(&integer, sample, sizeof(integer));
    const auto value = static_cast<double>(integer);
    std::memcpy(sample, &value, sizeof(value));
  }
}

void
ReadPlain(const TextHeader::Place & place, const Raster & raster)
{
  std::ifstream file(place.first, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(place.second));
  if (!file.read(static_cast<char *>(raster.samples.get()), static_cast<std::streamsize>(raster.ClaimedBytes())))
  {
    throw Error("its samples cannot be read to their end");
  }
}

void
ReadSamples(ImageIOBase & io, const Raster & raster)
{
  ImageIORegion whole(io.GetNumberOfDimensions());
  for (unsigned int axis = 0; axis < io.GetNumberOfDimensions(); ++axis)
  {
    whole.SetSize(axis, io.GetDimensions(axis));
  }
  io.SetIORegion(whole);
  io.Read(raster.samples.get());

  const IOComponentEnum stored = io.GetComponentType();
  if (raster.type == PixelType::Float64 && stored != IOComponentEnum::DOUBLE)
  {
    const bool isSigned = stored == IOComponentEnum::LONG || stored == IOComponentEnum::LONGLONG;
    isSigned ? WidenIntegers<std::int64_t>(raster) : WidenIntegers<std::uint64_t>(raster);
  }
}
} // namespace

Raster
DecodeFits(const std::string & path, const std::string & extension, bool stacksExtensions)
{
  const auto io = FITSImageIO::New();
  io->SetFileName(path);
  io->SetExtension(extension);
  io->SetStackExtensions(stacksExtensions);
  io->ReadImageInformation();
  Raster raster;
  DescribePixels(*io, raster);
  DescribeGrid(*io, raster);
  ExposeMetaData(io->GetMetaDataDictionary(), FITSImageIO::CardsKey, raster.fitsCards);
  raster.notes = NotesInCards(raster.fitsCards);
  const auto namesMosaic = [](const std::string & card) {
    return card.rfind("BAYERPAT", 0) == 0 && card.find('G', 9) < card.find('/');
  };
  if (std::any_of(raster.fitsCards.begin(), raster.fitsCards.end(), namesMosaic))
  {
    raster.warning = MosaicWarning;
  }
  raster.Allocate();
  ReadSamples(*io, raster);
  return raster;
}

Raster
DecodeWithItk(const std::string & path, ItkFormat format)
try
{
  auto                       lock = LockLibraries();
  const ImageIOBase::Pointer io = CreateIO(format);
  if (format == ItkFormat::Nifti && !io->CanReadFile(path.c_str()))
  {
    throw Error("it is truncated, or not a NIfTI-1 file with a name that ends in .nii or .nii.gz");
  }
  std::optional<TextHeader> header;
  if (format != ItkFormat::Nifti)
  {
    header.emplace(path, format);
  }
  std::optional<NrrdListHeader> asList;
  if (header && format == ItkFormat::Nrrd && NrrdListHeader::IsNeeded(*header))
  {
    asList.emplace(path, *header);
  }
  io->SetFileName(asList ? asList->Path() : path);
  io->ReadImageInformation();
  Raster raster;
  DescribePixels(*io, raster);
  DescribeGrid(*io, raster);
  if (!header)
  {
    raster.wasIntegers = false; // they may be scaled
    ReadNiftiSamples(path, raster);
    return raster;
  }

  lock.unlock();
  raster.Allocate();
  raster.notes = header->GetNotes();
  header->ApplyUnits(raster.placement);
  const auto place = header->CheckData(raster);
  raster.listsVolumes = (asList || header->HasListAxis()) && !raster.layout.isStated;
  raster.layout.isStated = raster.layout.isStated || asList;
  if (place && !(raster.wasIntegers && raster.type == PixelType::Float64))
  {
    ReadPlain(*place, raster); // beside other threads
    return raster;
  }
  lock.lock();
  ReadSamples(*io, raster);
  return raster;
}
catch (const ExceptionObject & error)
{
  throw Error("it is truncated or damaged (" + CauseOf(error) + ")");
}
} // namespace itk::optics::io
