// SPDX-License-Identifier: Apache-2.0
// The formats that are a header and plain samples. ITK's writers take a whole image, so they write headers at most.
#include "IO/Formats/Encoders.h"

#include "IO/Formats/Descriptions.h"
#include "IO/Formats/SampleCoding.h"
#include "IO/Image/Raster.h"
#include "IO/Support/LibraryLock.h"
#include "itkByteSwapper.h"
#include "itkFITSImageIO.h"
#include "itkMetaDataObject.h"
#include "itkNiftiImageIO.h"
#include "itk_zlib.h"
#include "itksys/SystemTools.hxx"
#include "nifti1_io.h"

#include <cstring>
#include <filesystem>
#include <iomanip>

namespace itk::optics::io
{
namespace
{
template <typename TValues>
std::string
Listed(const TValues & values, const char * separator = " ")
{
  std::string text;
  for (const auto & value : values)
  {
    text += Text(text.empty() ? "" : separator, std::setprecision(17), value);
  }
  return text;
}

/** Has an ImageIO write a file of one pixel with those axes, for the sake of its header. */
void
WriteOnePixel(ImageIOBase & io, const std::string & path, const FileAxes & axes)
{
  const auto    count = static_cast<unsigned int>(axes.sides.size());
  ImageIORegion pixel(count);
  io.SetNumberOfDimensions(count);
  for (unsigned int axis = 0; axis < count; ++axis)
  {
    io.SetDimensions(axis, 1);
    io.SetSpacing(axis, axes.spacing[axis]);
    io.SetOrigin(axis, axes.origin[axis]);
    io.SetDirection(axis, axes.directions[axis]);
    pixel.SetSize(axis, 1);
  }
  const float value = 0;
  io.SetPixelTypeInfo(&value);
  io.SetIORegion(pixel);
  io.SetFileName(path);
  io.Write(&value);
}

nifti_1_header
NiftiHeaderOf(const std::string & path, const SeriesHeader & header)
{
  nifti_1_header fields{};
  if (!header.time.niftiHeader.empty() &&
      header.time.volumes <= std::numeric_limits<short>::max()) // so that both of its affines and their codes survive
  {
    std::memcpy(&fields, header.time.niftiHeader.data(), sizeof(fields));
    const std::vector<std::size_t> further(fields.dim + 4, fields.dim + std::max<short>(fields.dim[0], 3) + 1);
    if (ProductOf(further) != header.time.volumes)
    {
      fields.dim[0] = header.time.volumes == 1 ? short{ 3 } : short{ 4 };
      fields.dim[4] = static_cast<short>(header.time.volumes);
    }
    // Converters put the patient's name into its texts.
    std::memset(fields.data_type, 0, sizeof(fields.data_type));
    std::memset(fields.db_name, 0, sizeof(fields.db_name));
    std::memset(fields.descrip, 0, sizeof(fields.descrip));
    std::memset(fields.aux_file, 0, sizeof(fields.aux_file));
    std::memset(fields.intent_name, 0, sizeof(fields.intent_name));
    return fields;
  }
  const FileAxes axes(header, true);
  if (*std::max_element(axes.sides.begin(), axes.sides.end()) > std::numeric_limits<short>::max())
  {
    throw Error("a NIfTI-1 file has sides of up to 32767");
  }
  const auto lock = LockLibraries();
  WriteOnePixel(*NiftiImageIO::New(), path, axes);
  const std::unique_ptr<nifti_1_header, void (*)(void *)> written(nifti_read_header(path.c_str(), nullptr, 0),
                                                                  std::free);
  fields = written ? *written : throw Error("its header was not written");
  fields.dim[0] = static_cast<short>(axes.sides.size());
  for (std::size_t axis = 0; axis < 3 && header.SlicesPerVolume() > 1; ++axis) // ITK has left out any shear
  {
    fields.srow_x[axis] = static_cast<float>(-axes.directions[axis][0] * axes.spacing[axis]);
    fields.srow_y[axis] = static_cast<float>(-axes.directions[axis][1] * axes.spacing[axis]);
    fields.srow_z[axis] = static_cast<float>(axes.directions[axis][2] * axes.spacing[axis]);
  }
  std::copy(axes.sides.begin(), axes.sides.end(), fields.dim + 1);
  fields.xyzt_units = static_cast<char>(NIFTI_UNITS_MM | (axes.interval ? NIFTI_UNITS_SEC : 0));
  return fields;
}

/** What 3D Slicer needs to take the last axis for time. */
std::string
SequenceFields(const FileAxes & axes)
{
  std::vector<std::string> times(axes.sides.back());
  for (std::size_t volume = 0; volume < times.size(); ++volume)
  {
    times[volume] = NoteOf(static_cast<double>(volume) * axes.spacing.back());
  }
  return Text("labels: \"\" \"\" \"\" \"time\"\nunits: \"\" \"\" \"\" \"",
              axes.interval ? "s" : "",
              "\"\naxis 3 index type:=numeric\naxis 3 index values:=",
              Listed(times),
              '\n');
}

class FitsEncoder final : public PlainEncoder
{
public:
  static constexpr std::size_t Block = 2880;

  using PlainEncoder::PlainEncoder;

  void
  Append(const Plane & slices) override
  {
    for (int y = 0; y < slices.height; ++y)
    {
      m_Row.assign(slices.Row<float>(y), slices.Row<float>(y) + slices.width);
      ByteSwapper<float>::SwapRangeFromSystemToBigEndian(m_Row.data(), m_Row.size());
      Write(m_Row.data(), sizeof(float) * m_Row.size());
    }
    m_Bytes += slices.DenseBytes();
  }

  void
  Close() override
  {
    Write(std::string(Block, '\0').data(), (Block - m_Bytes % Block) % Block);
    PlainEncoder::Close();
  }

private:
  std::vector<float> m_Row;
  std::size_t        m_Bytes{};
};
} // namespace

PlainEncoder::PlainEncoder(const std::string & path, const std::string & header)
  : m_File(gzopen(path.c_str(), path.back() == 'z' ? "wb1e" : "wbTe"),
           [](void * file) { gzclose(static_cast<gzFile>(file)); })
{
  constexpr unsigned int bufferBytes = 1 << 18;
  gzbuffer(static_cast<gzFile>(m_File.get()), bufferBytes);
  Write(header.data(), header.size());
}

void
PlainEncoder::Write(const void * bytes, std::size_t count)
{
  if (gzfwrite(bytes, 1, count, static_cast<gzFile>(m_File.get())) != count)
  {
    throw Error(std::generic_category().message(errno));
  }
}

void
PlainEncoder::Close()
{
  if (gzclose(static_cast<gzFile>(m_File.release())) != Z_OK)
  {
    throw Error(std::generic_category().message(errno));
  }
}

FileAxes::FileAxes(const SeriesHeader & header, bool padsToVolumes)
  : endsInTime(header.time.isStated || header.time.volumes > 1)
  , interval(endsInTime ? NotedNumber(header.notes, FrameIntervalKey) : std::nullopt)
{
  const Placement & placement = header.placement;
  const std::size_t slices = header.SlicesPerVolume();
  // A plain series of images has time in the place of its third axis, and keeps that place unless it has an interval.
  const bool  isThird = endsInTime && !header.time.isStated && slices == 1 && !padsToVolumes;
  std::size_t inSpace = slices > 1 || (endsInTime && padsToVolumes) ? 3 : placement.dimension;
  inSpace = isThird ? 3 - interval.has_value() : inSpace;
  const std::size_t count = isThird ? 3 : inSpace + (endsInTime ? 1 : 0);
  // A tilted slice has no direction in two dimensions that keeps its lengths.
  const bool keepsDirection = inSpace == 3 || std::abs(placement.axes[2][2]) > 0.999;
  for (std::size_t axis = 0; axis < count; ++axis)
  {
    sides.push_back(axis < 2 ? header.size[axis] : slices);
    spacing.push_back(axis < inSpace ? placement.spacing[axis] : interval.value_or(header.time.step));
    origin.push_back(axis < inSpace ? placement.origin[axis] : header.time.start);
    directions.emplace_back(count)[axis] = 1;
    std::copy_n(placement.axes[std::min<std::size_t>(axis, 2)].begin(),
                axis < inSpace && keepsDirection ? inSpace : 0,
                directions[axis].begin());
  }
  sides.back() = endsInTime ? header.time.volumes : sides.back();
}

std::string
NrrdHeader(const SeriesHeader & header, bool isSequence)
{
  const bool isComplex = IsComplex(header.type);
  // By PixelType.
  constexpr std::array types{ "uint8", "int8",  "uint16", "int16", "uint32",
                              "int32", "float", "double", "float", "double" };
  const FileAxes       axes(header, isSequence);
  const bool endsInList = axes.endsInTime && !isComplex && (isSequence || (header.time.isList && header.time.isStated));
  const std::size_t count = axes.sides.size();
  const std::size_t inSpace = count - (endsInList ? 1 : 0);
  const auto        vector = [&](std::vector<double> values, double factor) {
    values.resize(inSpace);
    std::for_each(values.begin(), values.end(), [&](double & value) { value *= factor; });
    return '(' + Listed(values, ",") + ')';
  };
  std::vector<std::string> kinds(count, "domain");
  std::vector<std::string> directions(count, "none");
  std::vector<std::string> units(count, "\"mm\"");
  if (axes.endsInTime)
  {
    kinds.back() = endsInList ? "list" : "time";
    units.back() = axes.interval ? "\"s\"" : units.back();
  }
  units.resize(inSpace);
  for (std::size_t axis = 0; axis < inSpace; ++axis)
  {
    directions[axis] = vector(axes.directions[axis], axes.spacing[axis]);
  }
  std::vector<std::size_t> sides = axes.sides;
  if (isComplex)
  {
    kinds.insert(kinds.begin(), "complex");
    directions.insert(directions.begin(), "none");
    sides.insert(sides.begin(), 2);
  }
  const bool  isAnatomical = inSpace == 3 && (endsInList || !axes.interval);
  std::string text = Text("NRRD0004\ntype: ",
                          types.at(static_cast<std::size_t>(header.type)),
                          "\ndimension: ",
                          sides.size(),
                          '\n',
                          isAnatomical ? "space: left-posterior-superior" : Text("space dimension: ", inSpace),
                          "\nsizes: ",
                          Listed(sides),
                          "\nspace directions: ",
                          Listed(directions),
                          "\nkinds: ",
                          Listed(kinds),
                          "\nendian: ",
                          HostIsBigEndian ? "big" : "little",
                          "\nencoding: raw\nspace origin: ",
                          vector(axes.origin, 1),
                          '\n');
  text += header.HasPitch() || axes.interval ? "space units: " + Listed(units) + '\n' : "";
  for (const auto & [key, value] : NotesToStore(header, isSequence || !header.time.isStated))
  {
    text += Text(key, ":=", value, '\n');
  }
  for (const auto & [key, card] : CardsToStore(header))
  {
    text += Text(key, ":=", card, '\n');
  }
  return text + (endsInList && isSequence ? SequenceFields(axes) : "");
}

std::unique_ptr<Encoder>
StartNrrd(const std::string & path, const SeriesHeader & header)
{
  return std::make_unique<PlainEncoder>(
    path, NrrdHeader(header, itksys::SystemTools::StringEndsWith(path, ".seq.nrrd")) + '\n');
}

std::unique_ptr<Encoder>
StartMetaImage(const std::string & path, const SeriesHeader & header)
{
  const FileAxes           axes(header);
  std::vector<std::string> directions;
  std::transform(axes.directions.begin(), axes.directions.end(), std::back_inserter(directions), [](const auto & axis) {
    return Listed(axis);
  });
  std::string text = Text("ObjectType = Image\nNDims = ",
                          axes.sides.size(),
                          "\nBinaryData = True\nBinaryDataByteOrderMSB = ",
                          HostIsBigEndian ? "True" : "False",
                          "\nCompressedData = False\nTransformMatrix = ",
                          Listed(directions),
                          "\nOffset = ",
                          Listed(axes.origin),
                          "\nElementSpacing = ",
                          Listed(axes.spacing),
                          '\n');
  for (const auto & [key, value] : NotesToStore(header, true))
  {
    text += value.size() > 32000 ? throw Error("a MetaImage header cannot hold so many wavelengths or times; use .nrrd")
                                 : Text(key, " = ", value, '\n');
  }
  return std::make_unique<PlainEncoder>(path,
                                        Text(text,
                                             "DimSize = ",
                                             Listed(axes.sides),
                                             IsComplex(header.type) ? "\nElementNumberOfChannels = 2" : "",
                                             "\nElementType = MET_FLOAT\nElementDataFile = LOCAL\n"));
}

std::unique_ptr<Encoder>
StartNifti(const std::string & path, const SeriesHeader & header)
{
  nifti_1_header fields = NiftiHeaderOf(path, header);
  std::fill(fields.dim + fields.dim[0] + 1, fields.dim + 8, 1);
  fields.datatype = IsComplex(header.type) ? DT_COMPLEX64 : DT_FLOAT32;
  fields.bitpix = static_cast<short>(8 * SizeOf(header.type));
  fields.scl_slope = 1;
  fields.scl_inter = fields.cal_min = fields.cal_max = 0;
  fields.intent_code = NIFTI_INTENT_NONE;

  // The notes are a comment, in an extension.
  std::string                       comment = NotesAsText(NotesToStore(header, !header.time.isStated));
  const std::array<std::int32_t, 2> tag{ static_cast<std::int32_t>((comment.size() + 8) / 16 + 1) * 16,
                                         NIFTI_ECODE_COMMENT };
  comment.insert(0, reinterpret_cast<const char *>(tag.data()), sizeof(tag)).resize(tag[0]);
  comment.insert(0, "\1\0\0\0", sizeof(nifti1_extender));
  fields.vox_offset = static_cast<float>(sizeof(fields) + comment.size());
  return std::make_unique<PlainEncoder>(path,
                                        std::string(reinterpret_cast<const char *>(&fields), sizeof(fields)) + comment);
}

std::unique_ptr<Encoder>
StartFits(const std::string & path, const SeriesHeader & header)
{
  const FileAxes           axes(header);
  std::vector<std::string> cards =
    header.fitsCards.empty() ? std::vector<std::string>{ TopDownCard } : header.fitsCards;
  NoteInCards(NotesToStore(header, !header.time.isStated), cards);
  if (const std::size_t last = axes.sides.size(); axes.endsInTime && TextOfCard(cards, Text("CTYPE", last)).empty())
  {
    cards.push_back(TextCard(Text("CTYPE", last), "TIME"));
    if (axes.interval)
    {
      const std::vector<double> times = NotedNumbers(header.notes, FrameTimesKey);
      cards.insert(cards.end(),
                   { TextCard(Text("CUNIT", last), "s"),
                     NumberCard(Text("CDELT", last), *axes.interval, "frame interval"),
                     NumberCard(Text("CRPIX", last), 1, "the first frame"),
                     NumberCard(Text("CRVAL", last), times.empty() ? 0 : times[0], "its time") });
      if (NumberOfCard(cards, "CD1_1") || NumberOfCard(cards, "CD1_2")) // which overrule every CDELT
      {
        cards.push_back(NumberCard(Text("CD", last, '_', last), *axes.interval, "frame interval"));
      }
    }
  }
  // CFITSIO would fill the whole file if it were closed early, so it writes the header alone.
  const auto io = FITSImageIO::New();
  EncapsulateMetaData(io->GetMetaDataDictionary(), FITSImageIO::CardsKey, cards);
  WriteOnePixel(*io, path, axes);
  std::string text(std::filesystem::file_size(path) - FitsEncoder::Block, ' ');
  std::ifstream(path, std::ios::binary).read(text.data(), static_cast<std::streamsize>(text.size()));
  for (std::size_t axis = 0; axis < axes.sides.size(); ++axis)
  {
    text.replace(80 * (3 + axis) + 10, 20, Text(std::setw(20), axes.sides[axis])); // NAXISn has a fixed place
  }
  return std::make_unique<FitsEncoder>(path, text);
}
} // namespace itk::optics::io
