// SPDX-License-Identifier: Apache-2.0
#include "IO/Image/ImageWriter.h"

#include "Core/detail/Error.h"
#include "IO/Formats/LayoutWriters.h"
#include "IO/Formats/NpyFile.h"
#include "IO/Formats/PngFile.h"
#include "IO/Image/SceneNotes.h"
#include "IO/Support/ItkErrors.h"
#include "IO/Support/LibraryLock.h"
#include "itkFITSImageIO.h"
#include "itkMetaDataObject.h"
#include "itkMetaImageIO.h"
#include "itkNiftiImageIO.h"
#include "itkNrrdImageIO.h"
#include "itkTIFFImageIO.h"
#include "itksys/SystemTools.hxx"

namespace itk::optics::io
{
namespace
{
struct Format
{
  const char * ending;
  ImageIOBase::Pointer (*create)();
  bool holdsComplex;
  bool isPicture;
};

template <typename TImageIO>
ImageIOBase::Pointer
Create()
{
  const auto lock = LockLibraries();
  return TImageIO::New();
}

constexpr std::array<Format, 12> Formats{ { { ".npy", nullptr, true, false },
                                            { ".mat", nullptr, false, false },
                                            { ".fits", Create<FITSImageIO>, false, false },
                                            { ".fit", Create<FITSImageIO>, false, false },
                                            { ".fts", Create<FITSImageIO>, false, false },
                                            { ".nrrd", Create<NrrdImageIO>, true, false },
                                            { ".mha", Create<MetaImageIO>, true, false },
                                            { ".nii", Create<NiftiImageIO>, true, false },
                                            { ".nii.gz", Create<NiftiImageIO>, true, false },
                                            { ".tif", Create<TIFFImageIO>, false, false },
                                            { ".tiff", Create<TIFFImageIO>, false, false },
                                            { ".png", nullptr, false, true } } };

const Format *
FindFormat(const std::string & path)
{
  for (const Format & format : Formats)
  {
    if (itksys::SystemTools::StringEndsWith(itksys::SystemTools::LowerCase(path), format.ending))
    {
      return &format;
    }
  }
  return nullptr;
}

const Format &
FormatOf(const std::string & path)
{
  if (const Format * format = FindFormat(path))
  {
    return *format;
  }
  throw Error(Text("cannot write ", path, ": its name must end in ", ImageWriter::Endings));
}

bool
IsNpy(const Format & format)
{
  return &format == FindFormat(".npy");
}

bool
HasSeriesAxis(const ImageBase<3> & grid, const FileLayout & layout)
{
  return layout.isStated || (layout.volumes > 1 && layout.volumes < grid.GetBufferedRegion().GetSize(2));
}

std::vector<std::size_t>
ArrayShapeOf(const ImageBase<3> & grid, unsigned int dimension, const FileLayout & layout)
{
  const auto               size = grid.GetBufferedRegion().GetSize();
  const std::size_t        volumes = HasSeriesAxis(grid, layout) ? layout.volumes : 1;
  std::vector<std::size_t> shape{ size[1], size[0] };
  if (dimension > 2 || size[2] > volumes)
  {
    shape.insert(shape.begin(), size[2] / volumes);
  }
  if (HasSeriesAxis(grid, layout))
  {
    shape.insert(shape.begin(), volumes);
  }
  return shape;
}

void
DescribeGrid(const ImageBase<3> & grid,
             unsigned int         dimension,
             const FileLayout &   layout,
             bool                 hasSeriesAxis,
             ImageIOBase &        io)
{
  const auto & region = grid.GetBufferedRegion();
  dimension = !hasSeriesAxis && region.GetSize(2) > 1 ? 3 : dimension;
  const unsigned int axes = dimension + (hasSeriesAxis ? 1 : 0);
  io.SetNumberOfDimensions(axes);
  const auto                   origin = grid.TransformIndexToPhysicalPoint<double>(region.GetIndex());
  std::array<SizeValueType, 4> size{ region.GetSize(0), region.GetSize(1), region.GetSize(2) };
  size[2] /= hasSeriesAxis ? layout.volumes : 1;
  size[dimension] = layout.volumes;
  ImageIORegion whole(axes);
  for (unsigned int axis = 0; axis < axes; ++axis)
  {
    std::vector<double> direction(axes);
    direction[axis] = 1;
    for (unsigned int i = 0; i < dimension && axis < dimension; ++i)
    {
      direction[i] = grid.GetDirection()(i, axis);
    }
    io.SetDimensions(axis, size[axis]);
    io.SetSpacing(axis, axis < dimension ? grid.GetSpacing()[axis] : layout.step);
    io.SetOrigin(axis, axis < dimension ? origin[axis] : layout.start);
    io.SetDirection(axis, direction);
    whole.SetSize(axis, size[axis]);
  }
  io.SetIORegion(whole);
}

void
WriteWith(ImageIOBase &       io,
          const std::string & path,
          const FileLayout &  layout,
          const Notes &       notes,
          const void *        pixels)
{
  io.SetFileName(path);
  const bool isFloats = io.GetComponentType() == IOComponentEnum::FLOAT && io.GetNumberOfComponents() == 1;
  if (dynamic_cast<NrrdImageIO *>(&io))
  {
    WriteNrrd(path, io, layout.isList && isFloats, notes, pixels);
    return;
  }
  if (dynamic_cast<FITSImageIO *>(&io))
  {
    io.Write(pixels);
    return;
  }
  const auto lock = LockLibraries();
  if (dynamic_cast<NiftiImageIO *>(&io) && isFloats && (!layout.niftiHeader.empty() || !notes.empty()))
  {
    const auto bytes = io.GetImageSizeInBytes();
    WriteNiftiLike(
      path, layout.niftiHeader.empty() ? NiftiHeaderOf(io) : layout.niftiHeader, pixels, bytes, NotesAsText(notes));
    return;
  }
  if (dynamic_cast<MetaImageIO *>(&io) && NotesAsText(notes).size() > 32000)
  {
    throw Error("a MetaImage header cannot hold so many wavelengths; use .nrrd");
  }
  io.Write(pixels);
  if (dynamic_cast<TIFFImageIO *>(&io) && !notes.empty())
  {
    DescribeTiff(path, NotesAsText(notes));
  }
}
} // namespace

bool
ImageWriter::KnowsFormat(const std::string & path)
{
  return FindFormat(path) != nullptr;
}

bool
ImageWriter::IsPicture(const std::string & path)
{
  return FormatOf(path).isPicture;
}

bool
ImageWriter::HoldsComplex(const std::string & path)
{
  return FormatOf(path).holdsComplex;
}

bool
ImageWriter::HoldsGeometry(const std::string & path)
{
  const Format & format = FormatOf(path);
  return !IsNpy(format) && !format.isPicture && format.create != Create<TIFFImageIO>;
}

ImageWriter::ImageWriter(const std::string & path, const std::string & subfolder)
  : m_File(path, FormatOf(path).ending, subfolder)
{}

void
ImageWriter::WriteColours(const Image<float, 3> & planes)
{
  const auto                size = planes.GetBufferedRegion().GetSize();
  const std::size_t         area = size[0] * size[1];
  std::vector<std::uint8_t> pixels(3 * area);
  for (std::size_t i = 0; i < pixels.size(); ++i)
  {
    pixels[i] = static_cast<std::uint8_t>(std::lround(255 * planes.GetBufferPointer()[i % 3 * area + i / 3]));
  }
  const auto grid = ImageBase<3>::New();
  grid->SetRegions(MakeSize(size[0], size[1], 1));
  m_File.Write([&](const std::string & temporary) { WritePng(temporary, *grid, 3, pixels.data()); });
}

void
ImageWriter::Write(const ImageBase<3> & grid,
                   unsigned int         dimension,
                   const FileLayout &   layout,
                   PixelType            type,
                   const void *         pixels)
{
  const Format & format = FormatOf(m_File.Path());
  const auto &   region = grid.GetBufferedRegion();
  if (format.isPicture)
  {
    if (region.GetSize(2) > 1)
    {
      throw Error(Text("cannot write ", m_File.Path(), ": a picture cannot hold ", region.GetSize(2), " slices"));
    }
    if (type != PixelType::UInt8)
    {
      throw Error(Text("cannot write ", m_File.Path(), ": a picture gets 8-bit values"));
    }
    m_File.Write(
      [&](const std::string & temporary) { WritePng(temporary, grid, 1, static_cast<const std::uint8_t *>(pixels)); });
    return;
  }

  if (IsNpy(format))
  {
    m_File.Write(
      [&](const std::string & temporary) { WriteNpy(temporary, ArrayShapeOf(grid, dimension, layout), type, pixels); });
    return;
  }

  if (!format.create)
  {
    if (type != PixelType::Float32)
    {
      throw Error(Text("cannot write ", m_File.Path(), ": a .mat file gets real numbers"));
    }
    m_File.Write(
      [&](const std::string & temporary) { WriteIsetCube(temporary, grid, static_cast<const float *>(pixels)); });
    return;
  }

  const ImageIOBase::Pointer io = format.create();
  const Notes                notes = type == PixelType::Float32 ? NotesOf(grid.GetMetaDataDictionary()) : Notes{};
  const bool                 isComplex = type == PixelType::Complex64;
  io->SetComponentType(type == PixelType::UInt8 ? IOComponentEnum::UCHAR : IOComponentEnum::FLOAT);
  io->SetPixelType(isComplex ? IOPixelEnum::COMPLEX : IOPixelEnum::SCALAR);
  io->SetNumberOfComponents(isComplex ? 2 : 1);
  io->SetUseCompression(false);
  if (format.create == Create<FITSImageIO>)
  {
    FITSImageIO::CardsType cards;
    ExposeMetaData(grid.GetMetaDataDictionary(), FITSImageIO::CardsKey, cards);
    NoteInCards(notes, cards);
    EncapsulateMetaData(io->GetMetaDataDictionary(), FITSImageIO::CardsKey, cards);
  }
  else if (format.create != Create<NiftiImageIO>)
  {
    AddNotes(notes, io->GetMetaDataDictionary());
  }
  DescribeGrid(grid, dimension, layout, format.holdsComplex && HasSeriesAxis(grid, layout), *io);

  m_File.Write([&](const std::string & temporary) {
    try
    {
      WriteWith(*io, temporary, layout, notes, pixels);
    }
    catch (const ExceptionObject & error)
    {
      throw Error(CauseOf(error));
    }
  });
}
} // namespace itk::optics::io
