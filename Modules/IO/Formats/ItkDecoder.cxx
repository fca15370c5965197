// SPDX-License-Identifier: Apache-2.0
// The formats that ITK reads, with checks on what their headers claim.
#include "Core/detail/Error.h"
#include "Core/detail/ItkErrors.h"
#include "IO/Formats/Decoders.h"
#include "IO/Formats/Descriptions.h"
#include "IO/Formats/NrrdListHeader.h"
#include "IO/Support/LibraryLock.h"
#include "itkFITSImageIO.h"
#include "itkFloatingPointExceptions.h"
#include "itkMetaDataObject.h"
#include "itkMetaImageIO.h"
#include "itkNrrdImageIO.h"

#include <map>
#include <optional>

namespace itk::optics::io
{
namespace
{
ImageIOBase::Pointer
CreateIO(ItkFormat format)
{
  return format == ItkFormat::Nrrd ? ImageIOBase::Pointer(NrrdImageIO::New())
                                   : ImageIOBase::Pointer(MetaImageIO::New());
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
  raster.statesComplex = io.GetPixelType() == IOPixelEnum::COMPLEX;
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
      raster.time = { true, io.GetDimensions(axis), io.GetSpacing(axis), io.GetOrigin(axis) };
      raster.size[2] = ProductOf({ raster.size[2], raster.time.volumes });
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

SampleCoding
CodingOf(const ImageIOBase & io, const Raster & raster)
{
  SampleCoding coding = SampleCoding::Of(raster.type);
  if (raster.wasIntegers && raster.type == PixelType::Float64)
  {
    const IOComponentEnum stored = io.GetComponentType();
    const bool            isSigned = stored == IOComponentEnum::LONG || stored == IOComponentEnum::LONGLONG;
    coding.kind = isSigned ? SampleCoding::Kind::Signed : SampleCoding::Kind::Unsigned;
  }
  return coding;
}

Raster
HeaderOf(ImageIOBase & io, const std::string & path)
{
  io.SetFileName(path);
  io.ReadImageInformation();
  Raster raster;
  DescribePixels(io, raster);
  DescribeGrid(io, raster);
  raster.RequireSlice();
  return raster;
}

void
ReadSamples(ImageIOBase & io, Raster & raster)
{
  ImageIORegion whole(io.GetNumberOfDimensions());
  for (unsigned int axis = 0; axis < io.GetNumberOfDimensions(); ++axis)
  {
    whole.SetSize(axis, io.GetDimensions(axis));
  }
  io.SetIORegion(whole);
  std::uint8_t * samples = raster.Allocate();
  io.Read(samples);
  CodingOf(io, raster).Decode(samples, raster.Pixels() * raster.channels, samples);
}
} // namespace

void
MakeReadersGlobals()
{
  CreateIO(ItkFormat::MetaImage);
  FloatingPointExceptions::GetEnabled(); // as NRRD's reader asks
}

Raster
OpenFits(const std::string & path, const std::string & extension)
{
  const auto io = FITSImageIO::New();
  io->SetExtension(extension);
  io->StackExtensionsOn();
  Raster raster = HeaderOf(*io, path);
  ExposeMetaData(io->GetMetaDataDictionary(), FITSImageIO::CardsKey, raster.fitsCards);
  raster.notes = NotesInCards(raster.fitsCards, raster.SlicesPerVolume());
  if (const std::string axis = TextOfCard(raster.fitsCards, "CTYPE3");
      !raster.time.isStated && (io->GetNumberOfUnits() > 1 || axis == "TIME" || axis == "UTC"))
  {
    raster.time.volumes = raster.size[2];
  }
  const auto namesMosaic = [](const std::string & card) {
    return card.rfind("BAYERPAT", 0) == 0 && card.find('G', 9) < card.find('/');
  };
  if (std::any_of(raster.fitsCards.begin(), raster.fitsCards.end(), namesMosaic))
  {
    raster.warning = MosaicWarning;
  }
  raster.read = [io, coding = CodingOf(*io, raster), area = raster.size[0] * raster.size[1]](
                  std::size_t first, std::size_t count, unsigned int, std::uint8_t * to) {
    io->ReadSlices(first, count, to);
    coding.Decode(to, count * area, to);
  };
  // CFITSIO inflates a gzipped file whole, whenever it opens it.
  return ReadStart(path, 1) == "S" ? raster : Loaded(raster);
}

Raster
OpenWithItk(const std::string & path, ItkFormat format)
try
{
  auto                          lock = LockLibraries();
  const ImageIOBase::Pointer    io = CreateIO(format);
  const TextHeader              header(path, format);
  std::optional<NrrdListHeader> asList;
  if (format == ItkFormat::Nrrd && NrrdListHeader::IsNeeded(header))
  {
    asList.emplace(path, header);
  }
  Raster raster = HeaderOf(*io, asList ? asList->Path() : path);

  lock.unlock();
  raster.notes = header.GetNotes();
  raster.fitsCards = header.GetCards();
  header.ApplyTimeAxis(raster);
  header.ApplyUnits(raster.placement);
  raster.listsVolumes = (asList || header.HasListAxis()) && !raster.time.isStated;
  raster.time.isStated =
    raster.time.isStated || asList || (raster.listsVolumes && raster.notes.count(SlicesPerFrameKey) > 0);
  if (const auto plain = header.CheckData(raster, CodingOf(*io, raster)))
  {
    plain->Serve(raster);
    return raster;
  }
  header.RequireSoundDataName();
  lock.lock();
  ReadSamples(*io, raster);
  return raster;
}
catch (const ExceptionObject & error)
{
  throw Error(
    Text("ITK's reader of ", format == ItkFormat::Nrrd ? "NRRD" : "MetaImage", " refuses it: ", CauseOf(error)));
}
} // namespace itk::optics::io
