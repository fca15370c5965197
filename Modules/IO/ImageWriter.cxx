// SPDX-License-Identifier: Apache-2.0
#include "IO/ImageWriter.h"

#include "Core/detail/Error.h"
#include "IO/ItkErrors.h"
#include "itkMetaImageIO.h"
#include "itkNiftiImageIO.h"
#include "itkNrrdImageIO.h"
#include "itkPNGImageIO.h"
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
  return TImageIO::New();
}

constexpr std::array<Format, 7> Formats{ { { ".nrrd", Create<NrrdImageIO>, true, false },
                                           { ".mha", Create<MetaImageIO>, true, false },
                                           { ".nii", Create<NiftiImageIO>, true, false },
                                           { ".nii.gz", Create<NiftiImageIO>, true, false },
                                           { ".tif", Create<TIFFImageIO>, false, false },
                                           { ".tiff", Create<TIFFImageIO>, false, false },
                                           { ".png", Create<PNGImageIO>, false, true } } };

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

ImageWriter::ImageWriter(const std::string & path)
  : m_File(path, FormatOf(path).ending)
{}

void
ImageWriter::Write(const ImageBase<3> & grid,
                   unsigned int         dimension,
                   const Series &       series,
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
    dimension = 2;
  }

  const ImageIOBase::Pointer io = format.create();
  const bool                 isComplex = type == PixelType::Complex64;
  io->SetComponentType(type == PixelType::UInt8 ? IOComponentEnum::UCHAR : IOComponentEnum::FLOAT);
  io->SetPixelType(isComplex ? IOPixelEnum::COMPLEX : IOPixelEnum::SCALAR);
  io->SetNumberOfComponents(isComplex ? 2 : 1);
  io->SetUseCompression(format.isPicture);
  const unsigned int axes = (series.isStated || series.volumes > 1) && format.holdsComplex ? 4 : dimension;
  io->SetNumberOfDimensions(axes);
  const auto                   origin = grid.TransformIndexToPhysicalPoint<double>(region.GetIndex());
  std::array<SizeValueType, 4> size{ region.GetSize(0), region.GetSize(1), region.GetSize(2), series.volumes };
  size[2] /= axes == 4 ? series.volumes : 1;
  ImageIORegion whole(axes);
  for (unsigned int axis = 0; axis < axes; ++axis)
  {
    std::vector<double> direction(axes);
    direction[axis] = 1;
    for (unsigned int i = 0; i < dimension && axis < 3; ++i)
    {
      direction[i] = grid.GetDirection()(i, axis);
    }
    io->SetDimensions(axis, size[axis]);
    io->SetSpacing(axis, axis < 3 ? grid.GetSpacing()[axis] : series.step);
    io->SetOrigin(axis, axis < 3 ? origin[axis] : series.start);
    io->SetDirection(axis, direction);
    whole.SetSize(axis, size[axis]);
  }
  io->SetIORegion(whole);

  m_File.Write([&](const std::string & temporary) {
    try
    {
      io->SetFileName(temporary);
      io->Write(pixels);
    }
    catch (const ExceptionObject & error)
    {
      throw Error(CauseOf(error));
    }
  });
}
} // namespace itk::optics::io
