// SPDX-License-Identifier: Apache-2.0
#include "IO/Formats/Tiff/GeoTiff.h"

#include "IO/Image/Conversion.h"
#include "IO/Support/NumberText.h"

#include <tiffio.h>

#include <filesystem>
#include <iomanip>

namespace itk::optics::io
{
namespace
{
/** In the order of GeoTiffKeys. */
constexpr std::array<std::pair<std::uint16_t, TIFFDataType>, GeoTiffKeys.size()> GeoTags{ { { 33550, TIFF_DOUBLE },
                                                                                            { 33922, TIFF_DOUBLE },
                                                                                            { 34264, TIFF_DOUBLE },
                                                                                            { 34735, TIFF_SHORT },
                                                                                            { 34736, TIFF_DOUBLE },
                                                                                            { 34737, TIFF_ASCII } } };
constexpr std::uint16_t                                                          NoDataTag = 42113;

/** The values of a tag that libtiff knows only from the file, or as plain text; nothing if it is of another type. */
template <typename TValue>
std::vector<TValue>
ValuesOf(TIFF * tiff, std::uint16_t tag, TIFFDataType type)
{
  const TIFFField * field = TIFFFindField(tiff, tag, TIFF_ANY);
  const TValue *    values = nullptr;
  std::uint32_t     count = 0;
  if (!field || TIFFFieldDataType(field) != type)
  {
    return {};
  }
  if (TIFFFieldReadCount(field) == TIFF_VARIABLE2)
  {
    TIFFGetField(tiff, tag, &count, &values);
  }
  else if (type == TIFF_ASCII && TIFFFieldPassCount(field) == 0 && TIFFGetField(tiff, tag, &values) == 1)
  {
    count = static_cast<std::uint32_t>(std::strlen(reinterpret_cast<const char *>(values)));
  }
  return { values, values + (values ? count : 0) };
}

std::string
TextOfTag(TIFF * tiff, std::uint16_t tag, TIFFDataType type)
{
  std::string text;
  const auto  list = [&](const auto & numbers) {
    std::for_each(numbers.begin(), numbers.end(), [&](auto number) {
      text += Text(text.empty() ? "" : " ", std::setprecision(17), number);
    });
  };
  if (type == TIFF_ASCII)
  {
    const std::vector<char> letters = ValuesOf<char>(tiff, tag, type);
    return { letters.begin(), std::find(letters.begin(), letters.end(), '\0') };
  }
  type == TIFF_SHORT ? list(ValuesOf<std::uint16_t>(tiff, tag, type)) : list(ValuesOf<double>(tiff, tag, type));
  return text;
}

template <typename TSample>
void
MaskSamples(std::uint8_t * bytes, std::size_t count, double noData, const std::vector<std::uint8_t> & mask)
{
  auto * samples = reinterpret_cast<TSample *>(bytes);
  // Text may put the least float a little beyond it.
  const double most = std::numeric_limits<TSample>::max();
  std::replace(samples,
               samples + count,
               static_cast<TSample>(std::isinf(noData) ? noData : std::clamp(noData, -most, most)),
               TSample{ NAN });
  for (std::size_t at = 0; at < mask.size(); ++at)
  {
    std::fill_n(samples + at * (count / mask.size()), mask[at] == 0 ? count / mask.size() : 0, TSample{ NAN });
  }
}

void
MaskNoData(double noData, const std::vector<std::uint8_t> & mask, Raster & raster)
{
  const Raster stored = raster;
  raster.wasIntegers = stored.HasIntegers();
  raster.fullScale = stored.HasIntegers() ? stored.FullScale() : stored.fullScale;
  raster.type = CommonType(stored.type, PixelType::Float32);
  raster.ReadSliceBySlice(
    [stored, noData, mask, type = raster.type](std::size_t slice, unsigned int part, std::uint8_t * to) {
      const std::size_t         count = stored.Area() * stored.channels / stored.parts;
      std::vector<std::uint8_t> bytes(count * SizeOf(stored.type));
      stored.read(slice, 1, part, bytes.data());
      ConvertSamples(bytes.data(), stored.type, count, to, type);
      const std::size_t bytesOut = count * SizeOf(type);
      type == PixelType::Float64 || type == PixelType::Complex128
        ? MaskSamples<double>(to, bytesOut / sizeof(double), noData, mask)
        : MaskSamples<float>(to, bytesOut / sizeof(float), noData, mask);
    });
}
} // namespace

void
TakeGeoTiff(TiffPages & pages, Raster & raster)
{
  TIFF * const tiff = pages.At(0).Get();
  for (std::size_t i = 0; i < GeoTags.size(); ++i)
  {
    if (const std::string text = TextOfTag(tiff, GeoTags[i].first, GeoTags[i].second); !text.empty())
    {
      raster.notes[GeoTiffKeys[i]] = text;
    }
  }

  const double noData = ToNumber(TextOfTag(tiff, NoDataTag, TIFF_ASCII)).value_or(NAN);
  const bool   marksData =
    !std::isnan(noData) && (!IsComplex(raster.type) || noData != 0); // a complex zero is masked as it is
  if (const std::vector<std::uint8_t> mask = pages.ReadMask(); marksData || !mask.empty())
  {
    MaskNoData(noData, mask, raster);
  }
}

std::vector<TiffTag>
ExtractGeoTiff(Notes & notes)
{
  std::vector<TiffTag> tags;
  for (std::size_t i = 0; i < GeoTags.size(); ++i)
  {
    const auto note = notes.extract(GeoTiffKeys[i]);
    if (!note)
    {
      continue;
    }
    const auto [number, type] = GeoTags[i];
    TiffTag            tag{ number, type, type == TIFF_ASCII ? note.mapped() + '\0' : "" };
    std::istringstream words(note.mapped());
    for (double value = 0; type != TIFF_ASCII && words >> value;)
    {
      const auto whole = static_cast<std::uint16_t>(std::clamp(value, 0.0, 65535.0));
      type == TIFF_SHORT ? tag.values.append(reinterpret_cast<const char *>(&whole), sizeof(whole))
                         : tag.values.append(reinterpret_cast<const char *>(&value), sizeof(value));
    }
    tags.push_back(tag);
  }
  if (!tags.empty())
  {
    tags.push_back({ NoDataTag, TIFF_ASCII, std::string("nan") + '\0' });
  }
  return tags;
}

std::string
MaskBeside(const std::string & path)
{
  for (const char * ending : { ".msk", ".MSK" })
  {
    if (std::error_code ignored; std::filesystem::exists(path + ending, ignored))
    {
      return path + ending;
    }
  }
  return {};
}
} // namespace itk::optics::io
