// SPDX-License-Identifier: Apache-2.0
// ENVI cubes: a text header beside raw samples.
#include "Core/detail/Error.h"
#include "IO/Formats/Decoders.h"
#include "IO/Formats/PlainSamples.h"
#include "IO/Support/NumberText.h"
#include "IO/Support/TextFile.h"
#include "itksys/SystemTools.hxx"

#include <filesystem>
#include <iomanip>

namespace itk::optics::io
{
namespace
{
namespace fs = std::filesystem;

/** Those of the samples' file, the likeliest first. */
constexpr std::array<const char *, 11> DataEndings{ "",     ".raw", ".img",  ".dat",  ".bil",   ".bip",
                                                    ".bsq", ".bin", ".cube", ".envi", ".hyspex" };

class EnviHeader
{
public:
  explicit EnviHeader(const std::string & path)
  {
    std::string * open = nullptr; // a value in braces that goes on
    for (std::string line : LinesOf(ReadText(path)))
    {
      itksys::SystemTools::ReplaceString(line, "\xc2\xa0", " "); // as pasted from a web page
      const std::size_t equals = line.find('=');
      if (Trimmed(line).rfind(';', 0) == 0 || (!open && equals == std::string::npos))
      {
        continue;
      }
      if (open)
      {
        *open += ' ' + line;
      }
      else
      {
        open = &(m_Fields[itksys::SystemTools::LowerCase(Trimmed(line.substr(0, equals)))] =
                   Trimmed(line.substr(equals + 1)));
      }
      const bool goesOn = open->rfind('{', 0) == 0 && line.find('}') == std::string::npos;
      open = goesOn ? open : nullptr;
    }
    if (open)
    {
      throw Error("its header has a { without its }");
    }
  }

  std::string
  Word(const std::string & key) const
  {
    const auto  found = m_Fields.find(key);
    std::string value = found == m_Fields.end() ? "" : found->second;
    if (value.rfind('{', 0) == 0)
    {
      value = value.substr(1, value.find('}') - 1);
    }
    return itksys::SystemTools::LowerCase(Trimmed(value));
  }

  std::size_t
  Count(const std::string & key, std::optional<std::size_t> usual = {}) const
  {
    const std::string word = Word(key);
    if (word.empty() && usual)
    {
      return *usual;
    }
    const double value = ToNumber(word).value_or(-1);
    if (value < 0 || value > 1e15 || value != std::floor(value))
    {
      throw Error(word.empty() ? "its header has no '" + key + "'"
                               : Text("its '", key, "' is ", Quoted(word), ", which is not a count"));
    }
    return static_cast<std::size_t>(value);
  }

private:
  std::map<std::string, std::string> m_Fields;
};

/** Empty if there is no such key. `name` is what messages call the values. */
std::vector<double>
ForEachBand(const EnviHeader & header, const std::string & key, const std::string & name, std::size_t bands)
{
  std::vector<double> values;
  try
  {
    values = ParseRows({ header.Word(key) }).values;
  }
  catch (const Error & error)
  {
    throw Error(Text("its list of ", name, std::string(error.what()).substr(std::strlen("line 1"))));
  }
  if (values.size() == 1 && bands == 2) // "400,500" is no decimal here
  {
    values = ParseRows({ header.Word(key), "0.0" }).values;
    values.pop_back();
  }
  if (!values.empty() && values.size() != bands)
  {
    throw Error(Text("its header lists ", values.size(), ' ', name, " for ", bands, " bands"));
  }
  return values;
}

/** In nanometres; none if the bands are of something else. */
std::vector<double>
WavelengthsOf(const EnviHeader & header, std::size_t bands)
{
  std::vector<double> values = ForEachBand(header, "wavelength", "wavelengths", bands);
  if (values.empty())
  {
    return values;
  }
  const std::string unit = header.Word("wavelength units");
  if (unit.empty() || unit == "unknown")
  {
    return Scaled(values, *std::max_element(values.begin(), values.end()) < 100 ? 1000 : 1);
  }
  if (unit == "wavenumber")
  {
    std::transform(
      values.begin(), values.end(), values.begin(), [](double perCentimetre) { return 1e7 / perCentimetre; });
    return values;
  }
  for (const auto & [start, factor] : { std::pair{ "n", 1.0 },
                                        { "mic", 1e3 },
                                        { "um", 1e3 },
                                        { "\xc2\xb5", 1e3 },
                                        { "\xce\xbc", 1e3 },
                                        { "\xb5", 1e3 },
                                        { "mil", 1e6 },
                                        { "mm", 1e6 },
                                        { "c", 1e7 },
                                        { "met", 1e9 },
                                        { "ang", 0.1 } })
  {
    if (unit.rfind(start, 0) == 0 || (unit == "m" && factor == 1e9))
    {
      return Scaled(values, factor);
    }
  }
  return {};
}

SampleCoding
CodingOf(const EnviHeader & header)
{
  using Kind = SampleCoding::Kind;
  static const std::map<std::size_t, SampleCoding> codings{ { 1, { Kind::Unsigned, 8 } },
                                                            { 2, { Kind::Signed, 16 } },
                                                            { 3, { Kind::Signed, 32 } },
                                                            { 4, { Kind::Float, 32 } },
                                                            { 5, { Kind::Float, 64 } },
                                                            { 6, { Kind::Float, 32, false, true } },
                                                            { 9, { Kind::Float, 64, false, true } },
                                                            { 12, { Kind::Unsigned, 16 } },
                                                            { 13, { Kind::Unsigned, 32 } },
                                                            { 14, { Kind::Signed, 64 } },
                                                            { 15, { Kind::Unsigned, 64 } } };
  const auto                                       found = codings.find(header.Count("data type"));
  if (found == codings.end())
  {
    throw Error(Text("its data type is ", header.Count("data type"), "; the numeric ones are 1 to 6, 9 and 12 to 15"));
  }
  SampleCoding coding = found->second;
  coding.isBigEndian = header.Count("byte order", 0) == 1;
  return coding;
}

void
ReadSamples(const EnviHeader & header, const std::string & path, Raster & raster)
{
  const auto [width, height, bands] = raster.size;
  const SampleCoding coding = CodingOf(header);
  raster.type = coding.isComplex ? PixelType::Complex64 : PixelType::Float32;
  raster.wasIntegers = coding.kind != SampleCoding::Kind::Float;
  const std::size_t offset = header.Count("header offset", 0);
  const std::size_t order = header.Count("byte order", 0);
  const std::string interleave = bands == 1 ? "bsq" : header.Word("interleave");
  if (order > 1 || (interleave != "bsq" && interleave != "bil" && interleave != "bip"))
  {
    throw Error(order > 1 ? "its byte order is neither 0 nor 1"
                          : "its interleave is " + Quoted(interleave) + ", not bsq, bil or bip");
  }
  const double needed = static_cast<double>(offset) + raster.ClaimedBytes() / static_cast<double>(raster.PixelBytes()) *
                                                        static_cast<double>(coding.BytesOf(1));
  const auto   held = static_cast<double>(fs::file_size(path));
  if (held != needed)
  {
    raster.warning =
      Text(std::fixed, std::setprecision(0), path, " has ", held, " bytes, and the header describes ", needed);
  }
  if (held < needed)
  {
    throw Error("it is truncated: " + raster.warning);
  }

  // The file is lines of one band, or of all bands pixel by pixel.
  auto *                    pixels = reinterpret_cast<float *>(raster.Allocate());
  const std::size_t         together = interleave == "bip" ? bands : 1;
  const std::size_t         floats = coding.isComplex ? 2 : 1;
  std::vector<std::uint8_t> line(width * together * SizeOf(coding.Type()));
  PlainSamples              plain{ OpenBytes(path), coding, offset };
  for (std::size_t number = 0; number < height * bands / together; ++number)
  {
    plain.ReadSlice(width * together, 1, line.data());
    plain.offset += coding.BytesOf(width * together);
    const std::size_t row = interleave == "bil" ? number % bands * height + number / bands : number;
    VisitPixelType(coding.Type(), [&, columns = raster.size[0]](auto type) {
      const auto * samples = reinterpret_cast<const decltype(type) *>(line.data());
      for (std::size_t band = 0; band < together; ++band)
      {
        float * to = pixels + (band * raster.Area() + row * columns) * floats;
        for (std::size_t x = 0; x < columns; ++x)
        {
          const Complex value = ToComplex(samples[x * together + band]);
          to[(x + 1) * floats - 1] = value.im;
          to[x * floats] = value.re; // over that, if they are real
        }
      }
    });
  }
}

/** Some programs write zero for none. */
double
ScaleFactorOf(const EnviHeader & header)
{
  const std::string scale = header.Word("reflectance scale factor");
  const double      divisor = scale.empty() || ToNumber(scale) == 0 ? 1 : ToNumber(scale).value_or(0);
  if (!std::isnormal(divisor))
  {
    throw Error("its reflectance scale factor is " + Quoted(scale) + ", which nothing can be divided by");
  }
  return divisor;
}

/** Applies each band's gain and offset, and the scale factor. What is marked as missing becomes 0. */
void
Calibrate(const EnviHeader & header, Raster & raster)
{
  const std::size_t bands = raster.size[2];
  const std::string kind =
    header.Word("data gain values").empty() && header.Word("data offset values").empty() ? "data reflectance" : "data";
  const auto        gains = ForEachBand(header, kind + " gain values", "gains", bands);
  const auto        offsets = ForEachBand(header, kind + " offset values", "offsets", bands);
  const double      divisor = ScaleFactorOf(header);
  const std::string word = header.Word("data ignore value");
  const double      ignored = word.empty() ? NAN : static_cast<float>(ToNumber(word).value_or(NAN));
  auto *            pixels = static_cast<float *>(raster.samples.get());
  std::size_t       missing = 0;
  for (std::size_t band = 0; band < bands; ++band)
  {
    const double gain = gains.empty() ? 1 : gains[band];
    const double offset = offsets.empty() ? 0 : offsets[band];
    raster.wasIntegers = raster.wasIntegers && gain == 1 && offset == 0 && divisor == 1;
    pixels = std::transform(pixels, pixels + raster.Area(), pixels, [&](float value) {
      const bool isMissing = word == "nan" ? std::isnan(value) : value == ignored;
      missing += isMissing && value != 0 ? 1 : 0;
      const float calibrated = isMissing ? 0 : static_cast<float>((value * gain + offset) / divisor);
      return std::isinf(calibrated) ? throw Error("it holds a value that float32 cannot; scale its values first")
                                    : calibrated;
    });
  }
  AddWarning(raster.warning, missing > 0 ? Text(missing, " samples are marked as missing, and are taken as 0") : "");
}

/** Leaves out the bands that the bad band list marks with 0, and their wavelengths. */
void
DropBadBands(const EnviHeader & header, Raster & raster, std::vector<double> & wavelengths)
{
  const auto  isGood = ForEachBand(header, "bbl", "marks of bad bands", raster.size[2]);
  auto *      pixels = static_cast<char *>(raster.samples.get());
  std::size_t kept = 0;
  for (std::size_t band = 0; band < raster.size[2]; ++band)
  {
    if (isGood.empty() || isGood[band] != 0)
    {
      std::memmove(pixels + kept * raster.SliceBytes(), pixels + band * raster.SliceBytes(), raster.SliceBytes());
      if (!wavelengths.empty())
      {
        wavelengths[kept] = wavelengths[band];
      }
      ++kept;
    }
  }
  if (kept == 0)
  {
    throw Error("its header marks all its bands as bad");
  }
  AddWarning(raster.warning,
             kept < raster.size[2] ? Text("bands that are marked as bad are left out: ", raster.size[2] - kept) : "");
  raster.size[2] = kept;
  wavelengths.resize(wavelengths.empty() ? 0 : kept);
}

/** The regular file whose name is `stem` and `ending`, in either case of that. */
std::string
Sibling(const fs::path & stem, const std::string & ending)
{
  for (const std::string & name : { stem.string() + ending, stem.string() + itksys::SystemTools::UpperCase(ending) })
  {
    if (std::error_code ignored; fs::is_regular_file(name, ignored))
    {
      return name;
    }
  }
  return {};
}
} // namespace

bool
IsEnviHeader(const std::string & start)
{
  const std::size_t name = start.find("ENVI");
  return (name != std::string::npos && start.find_first_not_of("\xef\xbb\xbf \t\r\n") == name) ||
         start.find(std::string("E\0N\0V\0I", 7)) <= 3;
}

std::string
FindEnviHeader(const std::string & path, bool anyEnding)
{
  const std::string ending = itksys::SystemTools::LowerCase(fs::path(path).extension());
  if (anyEnding || std::count(DataEndings.begin(), DataEndings.end(), ending) > 0)
  {
    for (const std::string & header : { Sibling(path, ".hdr"), Sibling(fs::path(path).replace_extension(), ".hdr") })
    {
      // A file that passes for another format counts only if the header has no likelier one.
      if (!header.empty() && IsEnviHeader(ReadStart(header, 64)) &&
          (anyEnding || fs::path(FindEnviData(header)) == fs::path(path)))
      {
        return header;
      }
    }
  }
  return {};
}

std::string
FindEnviData(const std::string & header)
{
  for (const char * ending : DataEndings)
  {
    if (const std::string path = Sibling(fs::path(header).replace_extension(), ending); !path.empty() && path != header)
    {
      return path;
    }
  }
  throw Error("it is an ENVI header, but its samples are missing: there is no " +
              fs::path(header).replace_extension().string() + ", with or without .raw, .img, .dat, .bil, .bip or .bsq");
}

Raster
DecodeEnvi(const std::string & headerPath, const std::string & dataPath)
{
  const EnviHeader header(headerPath);
  if (header.Count("file compression", 0) != 0)
  {
    throw Error("its samples are compressed; unpack them first");
  }
  Raster raster;
  raster.size = { header.Count("samples"), header.Count("lines"), header.Count("bands") };
  std::vector<double> wavelengths = WavelengthsOf(header, raster.size[2]);
  ReadSamples(header, dataPath, raster);
  raster.placement.dimension = raster.size[2] > 1 || !wavelengths.empty() ? 3 : 2;
  if (!IsComplex(raster.type))
  {
    Calibrate(header, raster);
  }
  else if (!header.Word("data gain values").empty() || !header.Word("data offset values").empty())
  {
    AddWarning(raster.warning, "gains and offsets are not applied to complex samples");
  }
  DropBadBands(header, raster, wavelengths);
  if (!wavelengths.empty())
  {
    NoteWavelengths(wavelengths, raster.notes);
  }
  return raster;
}
} // namespace itk::optics::io
