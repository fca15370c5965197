// SPDX-License-Identifier: Apache-2.0
// NumPy's .npy, versions 1 to 3: a Python literal that gives type, order and shape, and then the samples.
// It has no place for notes. They follow as a second array, of text, which a reader of the first does not see.
#include "Core/detail/Error.h"
#include "IO/Formats/Decoders.h"
#include "IO/Formats/Descriptions.h"
#include "IO/Formats/Encoders.h"
#include "IO/Formats/PlainSamples.h"
#include "IO/Support/NumberText.h"

#include <cstring>
#include <numeric>

namespace itk::optics::io
{
namespace
{
constexpr std::string_view NpyMagic = "\x93NUMPY";
constexpr std::string_view NotesTitle = "itk-optics notes\n";

/** Of a type like '<u2'. */
SampleCoding
NpyCodingOf(std::string_view description)
{
  const std::string name(QuotedStart(description));
  const std::size_t at = name.find_first_not_of("<>|=");
  const char        letter = at > 1 ? ' ' : name[at];
  const auto        bytes = at > 1 ? std::nullopt : ToCount(name.substr(at + 1));
  if (!bytes || *bytes > 16 || std::string_view("buifc").find(letter) == std::string_view::npos)
  {
    throw Error(name.empty() ? "arrays of records are not supported"
                             : Text("its type, ", Quoted(name), ", is not one of numbers that is supported"));
  }
  SampleCoding coding;
  coding.isComplex = letter == 'c';
  coding.bits = *bytes * (coding.isComplex ? 4 : 8);
  coding.isBigEndian = name[0] == '>' || (name[0] != '<' && HostIsBigEndian);
  if (letter != 'b' && letter != 'u')
  {
    coding.kind = letter == 'i' ? SampleCoding::Kind::Signed : SampleCoding::Kind::Float;
  }
  return coding;
}

/** For an array that is stored with its first axis running fastest. */
void
ReverseAxes(const std::vector<std::size_t> & shape, Raster & raster)
{
  const Raster             stored = Loaded(raster);
  const std::size_t        bytes = SizeOf(raster.type);
  const auto *             from = static_cast<const std::uint8_t *>(stored.samples.get());
  std::uint8_t *           to = raster.Allocate();
  std::vector<std::size_t> index(shape.size());
  std::vector<std::size_t> strides(shape.size());
  std::exclusive_scan(shape.begin(), shape.end(), strides.begin(), bytes, std::multiplies());
  std::size_t at = 0;
  for (std::size_t left = raster.Pixels() * raster.channels; left > 0; --left, to += bytes)
  {
    std::memcpy(to, from + at, bytes);
    for (std::size_t axis = shape.size(); axis-- > 0;)
    {
      at += strides[axis];
      if (++index[axis] < shape[axis])
      {
        break;
      }
      at -= strides[axis] * std::exchange(index[axis], 0);
    }
  }
}

std::string
NpyHeader(const std::string & type, const std::vector<std::size_t> & sides)
{
  std::string text = Text("{'descr': '", type, "', 'fortran_order': False, 'shape': (");
  std::for_each(sides.rbegin(), sides.rend(), [&](std::size_t side) { text += Text(side, ", "); });
  text += ")}";
  text.append(63 - (NpyMagic.size() + 4 + text.size()) % 64, ' ') += '\n';
  return Text(NpyMagic, '\1', '\0', static_cast<char>(text.size()), static_cast<char>(text.size() >> 8), text);
}

class NpyEncoder final : public PlainEncoder
{
public:
  NpyEncoder(const std::string & path, const SeriesHeader & header)
    : PlainEncoder(
        path,
        NpyHeader(Text(HostIsBigEndian ? '>' : '<', IsComplex(header.type) ? "c8" : "f4"), FileAxes(header).sides))
    , m_Notes(NotesAsText(NotesToStore(header, true)))
  {}

  void
  Close() override
  {
    const std::string text = Text(NotesTitle, m_Notes);
    const std::string array = m_Notes.empty() ? "" : NpyHeader(Text("|S", text.size()), {}) + text;
    Write(array.data(), array.size());
    PlainEncoder::Close();
  }

private:
  std::string m_Notes;
};
} // namespace

Raster
RasterOfShape(std::vector<std::size_t> shape)
{
  constexpr std::size_t mostChannels = 4;
  Raster                raster;
  if (const auto side = shape.rbegin();
      shape.size() > 2 && side[0] <= mostChannels && side[1] > mostChannels && side[2] > mostChannels)
  {
    raster.channels = shape.back();
    shape.pop_back();
  }
  while (shape.size() > 4 && shape[0] == 1)
  {
    shape.erase(shape.begin());
  }
  if (shape.size() < 2 || shape.size() > 4)
  {
    throw Error(Text("an image has two to four axes, and this array has ", shape.size()));
  }
  std::reverse(shape.begin(), shape.end());
  raster.placement.dimension = shape.size() > 2 ? 3 : 2;
  raster.time.isStated = shape.size() == 4;
  shape.resize(4, 1);
  raster.size = { shape[0], shape[1], ProductOf({ shape[2], shape[3] }) };
  raster.time.volumes = shape[3];
  return raster;
}

Raster
OpenNpy(const std::string & path)
{
  const auto                   file = OpenBytes(path);
  std::array<std::uint8_t, 12> start{};
  file->Read(0, start.size(), start.data());
  const int version = start[NpyMagic.size()];
  if (version < 1 || version > 3)
  {
    throw Error(Text("version ", version, " of NumPy's format is not supported"));
  }
  const std::size_t lengthBytes = version == 1 ? 2 : 4;
  const std::size_t length = NumberIn(&start[8], lengthBytes, false);
  std::string       header(std::min<std::size_t>(length, 1 << 20), ' ');
  file->Read(8 + lengthBytes, header.size(), header.data());

  const auto             shape = CountsIn(ValueOfKey(header, "shape"));
  const std::string_view order = ValueOfKey(header, "fortran_order");
  const std::string_view type = ValueOfKey(header, "descr");
  const bool             isFortran = order.substr(0, 4) == "True";
  if (!shape || type.empty() || (!isFortran && order.substr(0, 5) != "False"))
  {
    throw Error("its header is damaged: it does not give type, order and shape");
  }
  const PlainSamples  plain{ file, NpyCodingOf(type), 8 + lengthBytes + length };
  Raster              raster = RasterOfShape(*shape);
  const std::uint64_t end = plain.Serve(raster);
  std::string         rest(std::min<std::uint64_t>(file->Bytes() - end, 1 << 22), ' ');
  file->Read(end, rest.size(), rest.data());
  if (const std::size_t at = rest.find(NotesTitle); at != std::string::npos)
  {
    raster.notes = NotesInText(rest.substr(at));
  }
  else if (!rest.empty())
  {
    raster.warning = "there is more after its array, which is left out";
  }
  raster.hasAlpha = raster.alphaIsGuess = raster.channels == 4 && raster.type == PixelType::UInt8;
  if (isFortran)
  {
    ReverseAxes(*shape, raster);
  }
  return raster;
}

std::unique_ptr<Encoder>
StartNpy(const std::string & path, const SeriesHeader & header)
{
  return std::make_unique<NpyEncoder>(path, header);
}
} // namespace itk::optics::io
