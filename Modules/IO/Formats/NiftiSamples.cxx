// SPDX-License-Identifier: Apache-2.0
// ITK reads a NIfTI file's geometry, but not its samples: the library under it turns NaN into zero, fills in what a
// truncated file lacks, scales only half of a complex image, and takes a.nii's data when asked for a.nii.gz.
#include "Core/detail/Error.h"
#include "IO/Formats/Decoders.h"
#include "IO/Formats/PlainSamples.h"
#include "nifti1_io.h"

#include <algorithm>
#include <map>

namespace itk::optics::io
{
namespace
{
/** A sample, and how many a voxel has. */
std::pair<SampleCoding, unsigned int>
VoxelType(int code)
{
  using Kind = SampleCoding::Kind;
  static const std::map<int, std::pair<SampleCoding, unsigned int>> types{
    { DT_UINT8, { { Kind::Unsigned, 8 }, 1 } },   { DT_INT8, { { Kind::Signed, 8 }, 1 } },
    { DT_UINT16, { { Kind::Unsigned, 16 }, 1 } }, { DT_INT16, { { Kind::Signed, 16 }, 1 } },
    { DT_UINT32, { { Kind::Unsigned, 32 }, 1 } }, { DT_INT32, { { Kind::Signed, 32 }, 1 } },
    { DT_UINT64, { { Kind::Unsigned, 64 }, 1 } }, { DT_INT64, { { Kind::Signed, 64 }, 1 } },
    { DT_FLOAT32, { { Kind::Float, 32 }, 1 } },   { DT_FLOAT64, { { Kind::Float, 64 }, 1 } },
    { DT_COMPLEX64, { { Kind::Float, 32 }, 2 } }, { DT_COMPLEX128, { { Kind::Float, 64 }, 2 } },
    { DT_RGB24, { { Kind::Unsigned, 8 }, 3 } },   { DT_RGBA32, { { Kind::Unsigned, 8 }, 4 } }
  };
  const auto found = types.find(code);
  if (found == types.end())
  {
    throw Error(Text("pixels of type ", nifti_datatype_string(code), " are not supported"));
  }
  return found->second;
}

/** Makes floats of the samples as they are read. */
void
ScaleSamples(float slope, float intercept, Raster & raster)
{
  const Raster stored = raster;
  raster.type = PixelType::Float32;
  raster.fullScale = 0;
  raster.ReadSliceBySlice([=](std::size_t slice, unsigned int part, std::uint8_t * to) {
    const std::size_t         count = stored.size[0] * stored.size[1] * (stored.channels / stored.parts);
    std::vector<std::uint8_t> bytes(count * SizeOf(stored.type));
    stored.read(slice, 1, part, bytes.data());
    VisitPixelType(stored.type, [&](auto sample) {
      const auto * from = reinterpret_cast<const decltype(sample) *>(bytes.data());
      std::transform(from, from + count, reinterpret_cast<float *>(to), [=](const auto & value) {
        return ToComplex(value).re * slope + intercept;
      });
    });
  });
}
} // namespace

void
ServeNiftiSamples(const std::string & path, const std::string & name, Raster & raster)
{
  const std::unique_ptr<nifti_image, void (*)(nifti_image *)> header(nifti_image_read(name.c_str(), 0),
                                                                     nifti_image_free);
  if (!header)
  {
    throw Error("its header is damaged");
  }
  for (int i = 0; i < header->num_ext; ++i)
  {
    if (const nifti1_extension & extension = header->ext_list[i]; extension.ecode == NIFTI_ECODE_COMMENT)
    {
      raster.notes.merge(NotesInText({ extension.edata, strnlen(extension.edata, extension.esize - 8) }));
    }
  }
  int swapped = 0;
  if (const std::unique_ptr<nifti_1_header, void (*)(void *)> fields(nifti_read_header(name.c_str(), &swapped, 0),
                                                                     std::free);
      fields)
  {
    raster.time.niftiHeader.assign(reinterpret_cast<const char *>(fields.get()), sizeof(nifti_1_header));
  }
  if (header->time_units != NIFTI_UNITS_UNKNOWN && raster.time.volumes > 1 && raster.time.step > 0)
  {
    raster.notes.try_emplace(FrameIntervalKey, Text(raster.time.step)); // ITK gives it in seconds
  }
  auto [coding, parts] = VoxelType(header->datatype);
  const unsigned int planes = header->ndim >= 5 ? std::max(header->nu, 1) : 1;
  if ((planes > 1 && parts > 1) || header->nvox != raster.Pixels() * planes)
  {
    throw Error("its layout of axes and components is not supported");
  }
  coding.isBigEndian = (header->byteorder != nifti_short_order()) != HostIsBigEndian;
  raster.channels = parts * planes;
  raster.parts = planes; // components are stored one image after the other
  const bool isCompressed = nifti_is_gzfile(name.c_str()) != 0;
  const auto offset = static_cast<std::uint64_t>(std::max(header->iname_offset, 0));
  PlainSamples{ isCompressed ? OpenInflated(path) : OpenBytes(path), coding, offset }.Serve(raster);
  raster.wasIntegers = false; // they may be scaled

  const bool scaled = parts < 3 && header->scl_slope != 0 && (header->scl_slope != 1 || header->scl_inter != 0);
  if (scaled || planes > 1)
  {
    ScaleSamples(scaled ? header->scl_slope : 1, scaled ? header->scl_inter : 0, raster);
  }
  if (isCompressed && planes > 1)
  {
    // In the order of the file, since to go back is to inflate it again.
    const Raster stored = raster;
    const auto   step = static_cast<std::ptrdiff_t>(raster.PixelBytes());
    auto *       to = raster.Allocate();
    Raster       plane = raster;
    plane.channels = 1;
    auto * from = plane.Allocate();
    for (unsigned int part = 0; part < planes; ++part)
    {
      stored.read(0, raster.size[2], part, from);
      CopySpaced(from, sizeof(float), to + part * sizeof(float), step, sizeof(float), raster.Pixels());
    }
  }
}
} // namespace itk::optics::io
