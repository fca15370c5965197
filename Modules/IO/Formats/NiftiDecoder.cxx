// SPDX-License-Identifier: Apache-2.0
// NIfTI-1 and NIfTI-2, in one file or two. ITK's reader knows neither the second nor a shear, and the library under it
// turns NaN into zero, fills in what a truncated file lacks, and scales only half of a complex image.
#include "Core/detail/Error.h"
#include "IO/Formats/Decoders.h"
#include "IO/Formats/Descriptions.h"
#include "IO/Formats/PlainSamples.h"
#include "IO/Formats/Scanner/Scanner.h"
#include "nifti1_io.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <map>

namespace itk::optics::io
{
namespace
{
std::shared_ptr<ByteSource>
OpenUnpacked(const std::string & path)
{
  return ReadStart(path, 2) == "\x1f\x8b" ? OpenInflated(path) : OpenBytes(path);
}

/** Either version, in the terms of the first and in this machine's byte order. */
struct NiftiHeader
{
  static constexpr std::size_t SecondBytes = 540;

  explicit NiftiHeader(ByteSource & source)
  {
    source.Read(0, sizeof(fields), &fields);
    isBigEndian = NumberIn(&fields, 2, false) == 0;
    bytes = NumberIn(&fields, 4, isBigEndian) == SecondBytes ? SecondBytes : sizeof(fields);
    if (bytes == SecondBytes)
    {
      ReadSecond(source);
      return;
    }
    if (isBigEndian != HostIsBigEndian)
    {
      swap_nifti_header(&fields, 1);
    }
    std::copy_n(fields.dim, sides.size(), sides.begin());
    offset = fields.vox_offset > 0 && fields.vox_offset < 1e18f ? static_cast<std::uint64_t>(fields.vox_offset) : 0;
  }

  void
  ReadSecond(ByteSource & source)
  {
    std::array<char, SecondBytes> stored{};
    source.Read(0, stored.size(), stored.data());
    const auto whole = [&](std::size_t at, std::size_t count) { return NumberIn(&stored.at(at), count, isBigEndian); };
    const auto reals = [&](std::size_t at, std::size_t count, float * to) {
      for (std::size_t i = 0; i < count; ++i)
      {
        const std::uint64_t bits = whole(at + 8 * i, 8);
        double              value = 0;
        std::memcpy(&value, &bits, sizeof(value));
        to[i] = static_cast<float>(value);
      }
    };
    fields = {};
    fields.sizeof_hdr = sizeof(fields);
    std::copy_n(&stored[4], 2, fields.magic);
    fields.datatype = static_cast<short>(whole(12, 2));
    for (std::size_t axis = 0; axis < sides.size(); ++axis)
    {
      sides[axis] = static_cast<std::int64_t>(whole(16 + 8 * axis, 8));
      fields.dim[axis] = static_cast<short>(sides[axis]);
    }
    offset = whole(168, 8);
    reals(104, 8, fields.pixdim);
    reals(400, 4, fields.srow_x);
    reals(432, 4, fields.srow_y);
    reals(464, 4, fields.srow_z);
    for (const auto & [at, to] : { std::pair{ 176, &fields.scl_slope },
                                   { 184, &fields.scl_inter },
                                   { 216, &fields.toffset },
                                   { 352, &fields.quatern_b },
                                   { 360, &fields.quatern_c },
                                   { 368, &fields.quatern_d },
                                   { 376, &fields.qoffset_x },
                                   { 384, &fields.qoffset_y },
                                   { 392, &fields.qoffset_z } })
    {
      reals(at, 1, to);
    }
    fields.qform_code = static_cast<short>(whole(344, 4));
    fields.sform_code = static_cast<short>(whole(348, 4));
    fields.xyzt_units = static_cast<char>(whole(500, 4));
    fields.intent_code = static_cast<short>(whole(504, 4));
  }

  /** From 1 for x. Beyond the last axis there is 1. */
  std::size_t
  Side(int axis) const
  {
    return axis <= sides[0] ? std::max<std::int64_t>(sides.at(axis), axis > 1 ? 1 : 0) : 1;
  }

  double
  Step(int axis) const
  {
    return std::isnormal(fields.pixdim[axis]) ? std::abs(fields.pixdim[axis]) : 1;
  }

  nifti_1_header              fields{};
  std::array<std::int64_t, 8> sides{}; ///< their count first
  std::uint64_t               offset{};
  std::size_t                 bytes{};
  bool                        isBigEndian{};
};

/** Those of the comments among the extensions, which end at `end`. */
Notes
NotesInExtensions(ByteSource & source, const NiftiHeader & header, std::uint64_t end)
{
  constexpr std::size_t mostBytes = 1 << 24;
  std::string           all(std::min<std::uint64_t>(end - std::min<std::uint64_t>(end, header.bytes), mostBytes), '\0');
  source.Read(header.bytes, all.size(), all.data());
  Notes notes;
  for (std::size_t at = 4, size = 0; at + 8 <= all.size() && all[0] != 0; at += std::max<std::size_t>(size, 16))
  {
    size = NumberIn(&all[at], 4, header.isBigEndian);
    if (NumberIn(&all[at + 4], 4, header.isBigEndian) == NIFTI_ECODE_COMMENT && size > 8)
    {
      const std::string text = all.substr(at + 8, size - 8);
      notes.merge(NotesInText(text.substr(0, text.find('\0'))));
    }
  }
  return notes;
}

/** From indices to the patient's right, front and head. As in ITK, a qform prevails over an sform that is not the
 * scanner's own. */
std::optional<mat44>
AffineOf(const nifti_1_header & fields)
{
  mat44 sform{};
  std::copy_n(fields.srow_x, 4, sform.m[0]);
  std::copy_n(fields.srow_y, 4, sform.m[1]);
  std::copy_n(fields.srow_z, 4, sform.m[2]);
  const mat44 qform = nifti_quatern_to_mat44(fields.quatern_b,
                                             fields.quatern_c,
                                             fields.quatern_d,
                                             fields.qoffset_x,
                                             fields.qoffset_y,
                                             fields.qoffset_z,
                                             std::abs(fields.pixdim[1]),
                                             std::abs(fields.pixdim[2]),
                                             std::abs(fields.pixdim[3]),
                                             fields.pixdim[0]);
  const auto  isSound = [](const mat44 & affine) {
    const mat44 inverse = nifti_mat44_inverse(affine);
    return inverse.m[3][3] != 0 && std::isfinite(inverse.m[0][3] + inverse.m[1][3] + inverse.m[2][3]);
  };
  const bool hasQform = fields.qform_code > 0 && isSound(qform);
  if (fields.sform_code > 0 && isSound(sform) && (!hasQform || fields.sform_code == NIFTI_XFORM_SCANNER_ANAT))
  {
    return sform;
  }
  return hasQform ? std::optional(qform) : std::nullopt;
}

/** Of a placement that has its dimension. A shear stays in its axes. */
void
Place(const NiftiHeader & header, Placement & placement)
{
  constexpr std::array<double, 8> millimetres{ 1, 1e3, 1, 1e-3, 1, 1, 1, 1 };
  constexpr std::array            toLeftAndBack{ -1.0, -1.0, 1.0 };
  const double                    unit = millimetres[XYZT_TO_SPACE(header.fields.xyzt_units)];
  const auto                      affine = AffineOf(header.fields);
  for (unsigned int axis = 0; axis < placement.dimension; ++axis)
  {
    const double step = header.Step(static_cast<int>(axis) + 1);
    placement.spacing[axis] = unit * step;
    if (!affine)
    {
      placement.axes[axis][axis] = header.fields.pixdim[axis + 1] < 0 ? -1 : 1;
      continue;
    }
    const auto   along = [&](unsigned int i) { return toLeftAndBack[i] * affine->m[i][axis]; };
    const double length = std::hypot(along(0), along(1), along(2));
    const double seen = placement.dimension == 3 ? length : std::hypot(along(0), along(1));
    placement.spacing[axis] = unit * (std::abs(length / step - 1) < 1e-6 ? step : length);
    placement.origin[axis] = unit * toLeftAndBack[axis] * affine->m[axis][3] + 0;
    for (unsigned int i = 0; i < placement.dimension && seen > 0; ++i)
    {
      placement.axes[axis][i] = along(i) / seen + 0; // which makes no -0
    }
  }
}

/** Returns how many components a vector has; 1 for scalars, whose fifth and later axes go on in time. */
unsigned int
Shape(const NiftiHeader & header, Raster & raster)
{
  const nifti_1_header & fields = header.fields;
  if (header.sides[0] < 1 || header.sides[0] > 7)
  {
    throw Error(Text("its header is damaged: it claims ", header.sides[0], " axes"));
  }
  if (fields.intent_code >= 3000 && fields.intent_code < 3100)
  {
    throw Error("its format is not read: it is CIFTI; wb_command -cifti-separate makes a volume of it");
  }
  const bool isVector = fields.intent_code >= NIFTI_INTENT_GENMATRIX && fields.intent_code <= NIFTI_INTENT_VECTOR;
  const std::size_t further = ProductOf({ header.Side(5), header.Side(6), header.Side(7) });
  if (isVector && further > 65535)
  {
    throw Error(Text("it has ", further, " channels; the most is 65535"));
  }
  const std::size_t volumes = ProductOf({ header.Side(4), isVector ? 1 : further });
  raster.size = { header.Side(1), header.Side(2), ProductOf({ header.Side(3), volumes }) };
  raster.placement.dimension = raster.size[2] > 1 || (!isVector && header.sides[0] > 2) ? 3 : 2;
  if (volumes > 1)
  {
    const std::map<int, double> seconds{ { NIFTI_UNITS_SEC, 1 },
                                         { NIFTI_UNITS_MSEC, 1e-3 },
                                         { NIFTI_UNITS_USEC, 1e-6 } };
    const auto                  found = seconds.find(XYZT_TO_TIME(fields.xyzt_units));
    const double                unit = found == seconds.end() ? 1 : found->second;
    raster.time = { true, volumes, unit * header.Step(4), std::isfinite(fields.toffset) ? unit * fields.toffset : 0 };
    if (found != seconds.end())
    {
      raster.notes.try_emplace(FrameIntervalKey, Text(raster.time.step));
    }
  }
  if (volumes > header.Side(4) && header.Side(4) > 1)
  {
    raster.warning = Text("its axes from the fourth on are taken as one series of ", volumes, " volumes");
  }
  return isVector ? further : 1;
}

/** The other half of a pair, packed or not; or nothing. */
std::string
HalfBeside(std::filesystem::path path, const char * lower, const char * upper)
{
  const bool isPacked = path.extension() == ".gz";
  path = isPacked ? path.parent_path() / path.stem() : path;
  for (const std::string & ending :
       { Text(lower, isPacked ? ".gz" : ""), Text(upper), Text(lower), Text(lower, ".gz") })
  {
    if (std::error_code ignored; is_regular_file(std::filesystem::path(path).replace_extension(ending), ignored))
    {
      return path.replace_extension(ending);
    }
  }
  return {};
}

/** The '+' of a single file's magic, the 'i' of a pair's, or 0. */
char
KindOfNifti(const std::string & path)
{
  const std::string start = ReadUnpackedStart(path, sizeof(nifti_1_header));
  for (const auto & [at, version] : { std::pair<std::size_t, char>{ 344, '1' }, { 4, '2' } })
  {
    for (const char kind : { '+', 'i' })
    {
      if (start.size() >= at && start.compare(at, 4, std::string{ 'n', kind, version, '\0' }) == 0)
      {
        return kind;
      }
    }
  }
  return 0;
}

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

/** In the order of the file, since to go back is to inflate it again. */
void
LoadPlanes(Raster & raster)
{
  const Raster stored = raster;
  const auto   step = static_cast<std::ptrdiff_t>(raster.PixelBytes());
  auto *       to = raster.Allocate();
  Raster       plane = raster;
  plane.channels = 1;
  auto * from = plane.Allocate();
  for (unsigned int part = 0; part < stored.parts; ++part)
  {
    stored.read(0, raster.size[2], part, from);
    CopySpaced(from, sizeof(float), to + part * sizeof(float), step, sizeof(float), raster.Pixels());
  }
}
} // namespace

std::string
FindNiftiHeader(const std::string & path)
{
  if (KindOfNifti(path) != 0)
  {
    return path;
  }
  const std::string header = HalfBeside(path, ".hdr", ".HDR");
  const bool        isHalf =
    !header.empty() && std::filesystem::path(HalfBeside(header, ".img", ".IMG")) == std::filesystem::path(path);
  return isHalf && KindOfNifti(header) == 'i' ? header : "";
}

Raster
OpenNifti(const std::string & path)
{
  const auto        source = OpenUnpacked(path);
  NiftiHeader       header(*source);
  nifti_1_header &  fields = header.fields;
  const bool        isPair = fields.magic[1] == 'i';
  const std::string data = isPair ? HalfBeside(path, ".img", ".IMG") : path;
  if (data.empty())
  {
    throw Error("it is the header of a NIfTI pair, and the .img of its name is missing");
  }
  const bool          isCompressed = ReadStart(data, 2) == "\x1f\x8b" && (!isPair || data.back() == 'z');
  const std::uint64_t offset = isPair ? header.offset : std::max<std::uint64_t>(header.offset, header.bytes + 4);
  Raster              raster;
  raster.notes = isPair ? Notes() : NotesInExtensions(*source, header, offset);
  const unsigned int planes = Shape(header, raster);
  Place(header, raster.placement);
  auto [coding, parts] = VoxelType(fields.datatype);
  if (planes > 1 && parts > 1)
  {
    throw Error("vectors of colours or of complex numbers are not supported");
  }
  const bool  hasScale = parts < 3 && std::isnormal(fields.scl_slope);
  const float slope = hasScale ? fields.scl_slope : 1;
  const float intercept = hasScale && std::isfinite(fields.scl_inter) ? fields.scl_inter : 0;
  const bool  scaled = slope != 1 || intercept != 0;
  coding.isBigEndian = header.isBigEndian;
  raster.channels = parts * planes;
  raster.parts = planes; // components are stored one image after the other
  raster.statesComplex = parts == 2;
  raster.hasAlpha = raster.channels == 4 || (planes == 2 && !scaled && coding.kind != SampleCoding::Kind::Float);
  PlainSamples{ isCompressed ? OpenInflated(data) : OpenBytes(data), coding, offset }.Serve(raster);
  raster.wasIntegers = false; // they may be scaled
  if (std::equal(header.sides.begin(), header.sides.begin() + header.sides[0] + 1, fields.dim))
  {
    std::copy_n("n+1", sizeof(fields.magic), fields.magic);
    raster.time.niftiHeader.assign(reinterpret_cast<const char *>(&fields), sizeof(fields));
  }
  ReadSidecar(path, raster);
  if (scaled || planes > 1)
  {
    ScaleSamples(slope, intercept, raster);
  }
  if (isCompressed && planes > 1)
  {
    LoadPlanes(raster);
  }
  return raster;
}
} // namespace itk::optics::io
