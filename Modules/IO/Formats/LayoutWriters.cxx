// SPDX-License-Identifier: Apache-2.0
#include "IO/Formats/LayoutWriters.h"

#include "Core/detail/Error.h"
#include "itkByteSwapper.h"
#include "itk_zlib.h"
#include "itksys/SystemTools.hxx"
#include "nifti1_io.h"

#include <tiffio.h>

#include <cstring>
#include <iomanip>

namespace itk::optics::io
{
void
WriteNiftiLike(const std::string & path,
               const std::string & header,
               const void *        pixels,
               std::size_t         bytes,
               std::string         comment)
{
  struct
  {
    nifti_1_header  fields;
    nifti1_extender extender;
  } start{};
  nifti_1_header & fields = start.fields;
  std::memcpy(&fields, header.data(), sizeof(fields));
  fields.dim[0] = std::min<short>(fields.dim[0], 4);
  std::fill(fields.dim + 5, fields.dim + 8, 1);
  fields.datatype = DT_FLOAT32;
  fields.bitpix = 32;
  if (!comment.empty())
  {
    const std::array<std::int32_t, 2> tag{ static_cast<std::int32_t>((comment.size() + 8) / 16 + 1) * 16,
                                           NIFTI_ECODE_COMMENT };
    comment.insert(0, reinterpret_cast<const char *>(tag.data()), sizeof(tag)).resize(tag[0]);
    start.extender.extension[0] = 1;
  }
  fields.vox_offset = static_cast<float>(sizeof(start) + comment.size());
  fields.scl_slope = 1;
  fields.scl_inter = fields.cal_min = fields.cal_max = 0;
  fields.intent_code = NIFTI_INTENT_NONE;

  const bool compressed = path.back() == 'z';
  gzFile     file = gzopen(path.c_str(), compressed ? "wb1" : "wbT");
  const bool written = file && gzfwrite(&start, sizeof(start), 1, file) == 1 &&
                       gzfwrite(comment.data(), 1, comment.size(), file) == comment.size() &&
                       gzfwrite(pixels, 1, bytes, file) == bytes;
  if (gzclose(file) != Z_OK || !written)
  {
    throw Error(std::generic_category().message(errno));
  }
}

std::string
NiftiHeaderOf(ImageIOBase & io)
{
  std::vector<SizeValueType> sides;
  ImageIORegion              voxel(io.GetNumberOfDimensions());
  for (unsigned int axis = 0; axis < io.GetNumberOfDimensions(); ++axis)
  {
    sides.push_back(io.GetDimensions(axis));
    io.SetDimensions(axis, 1);
    voxel.SetSize(axis, 1);
  }
  if (*std::max_element(sides.begin(), sides.end()) > std::numeric_limits<short>::max())
  {
    throw Error("a NIfTI-1 file has sides of up to 32767");
  }
  const float pixel = 0;
  io.SetIORegion(voxel);
  io.Write(&pixel);
  const std::unique_ptr<nifti_1_header, void (*)(void *)> fields(nifti_read_header(io.GetFileName(), nullptr, 0),
                                                                 std::free);
  if (!fields)
  {
    throw Error("its header was not written");
  }
  fields->dim[0] = static_cast<short>(sides.size());
  std::copy(sides.begin(), sides.end(), fields->dim + 1);
  return { reinterpret_cast<const char *>(fields.get()), sizeof(nifti_1_header) };
}

void
DescribeTiff(const std::string & path, const std::string & description)
{
  const std::unique_ptr<TIFF, void (*)(TIFF *)> file(TIFFOpen(path.c_str(), "r+"), TIFFClose);
  if (!file || !TIFFSetField(file.get(), TIFFTAG_IMAGEDESCRIPTION, description.c_str()) ||
      !TIFFRewriteDirectory(file.get()))
  {
    throw Error("its description was not written");
  }
}

void
WriteNrrd(const std::string & path, const ImageIOBase & io, bool endsInList, const Notes & notes, const void * pixels)
{
  const bool         isComplex = io.GetNumberOfComponents() == 2;
  const unsigned int dimension = io.GetNumberOfDimensions() - (endsInList ? 1 : 0);
  const auto         vector = [&](const auto & component) {
    std::string text;
    for (unsigned int i = 0; i < dimension; ++i)
    {
      text += Text(i == 0 ? '(' : ',', std::setprecision(17), component(i));
    }
    return text + ')';
  };
  std::string sizes = isComplex ? " 2" : "";
  std::string kinds = isComplex ? " complex" : "";
  std::string directions = isComplex ? " none" : "";
  for (unsigned int axis = 0; axis < io.GetNumberOfDimensions(); ++axis)
  {
    const auto step = [&](unsigned int i) { return io.GetSpacing(axis) * io.GetDirection(axis)[i]; };
    sizes += Text(' ', io.GetDimensions(axis));
    kinds += axis < dimension ? " domain" : " list";
    directions += ' ' + (axis < dimension ? vector(step) : "none");
  }
  std::ofstream file(path, std::ios::binary);
  file << Text("NRRD0004\ntype: ", io.GetComponentSize() == 1 ? "unsigned char" : "float", '\n')
       << Text("dimension: ", io.GetNumberOfDimensions() + (isComplex ? 1 : 0), '\n')
       << (dimension == 3 ? "space: left-posterior-superior\n" : Text("space dimension: ", dimension, '\n'))
       << Text("sizes:", sizes, "\nspace directions:", directions, "\nkinds:", kinds, '\n')
       << Text("endian: ", ByteSwapper<float>::SystemIsBigEndian() ? "big" : "little", "\nencoding: raw\n")
       << Text("space origin: ", vector([&](unsigned int i) { return io.GetOrigin(i); }), '\n');
  for (auto [key, value] : notes)
  {
    itksys::SystemTools::ReplaceString(value, "\\", "\\\\");
    itksys::SystemTools::ReplaceString(value, "\n", "\\n");
    itksys::SystemTools::ReplaceString(value, "\r", " ");
    file << key << ":=" << value << '\n';
  }
  file << '\n';
  if (!file.write(static_cast<const char *>(pixels), static_cast<std::streamsize>(io.GetImageSizeInBytes())).flush())
  {
    throw Error(std::generic_category().message(errno));
  }
}
} // namespace itk::optics::io
