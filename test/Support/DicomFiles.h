// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDicomFiles_h
#define itkOpticsDicomFiles_h

#include "Core/detail/Error.h"

#include <cstdint>
#include <map>
#include <vector>

namespace itk::optics::test
{
/** A data set in explicit little endian: by tag, the value representation and the bytes. */
struct DicomSet
{
  std::map<std::uint32_t, std::pair<std::string, std::string>> elements;

  template <typename TNumber>
  static std::string
  BytesOf(const std::vector<TNumber> & numbers)
  {
    return { reinterpret_cast<const char *>(numbers.data()), sizeof(TNumber) * numbers.size() };
  }

  static std::string
  Short(std::size_t number)
  {
    return BytesOf<std::uint16_t>({ static_cast<std::uint16_t>(number) });
  }

  DicomSet &
  Set(std::uint32_t tag, const std::string & kind, const std::string & value)
  {
    elements[tag] = { kind, value + std::string(value.size() % 2, kind == "UI" ? '\0' : ' ') };
    return *this;
  }

  DicomSet &
  SetItems(std::uint32_t tag, const std::vector<DicomSet> & items)
  {
    std::string bytes;
    for (const DicomSet & item : items)
    {
      bytes += Short(0xfffe) + Short(0xe000) + Short(item.Bytes().size()) + Short(0) + item.Bytes();
    }
    return Set(tag, "SQ", bytes);
  }

  std::string
  Bytes() const
  {
    std::string bytes;
    for (const auto & [tag, element] : elements)
    {
      const auto & [kind, value] = element;
      const bool isLong = kind == "SQ" || kind == "OW";
      bytes += Text(Short(tag >> 16),
                    Short(tag),
                    kind,
                    isLong ? Short(0) : "",
                    Short(value.size()),
                    isLong ? Short(value.size() >> 16) : "",
                    value);
    }
    return bytes;
  }

  std::string
  File() const
  {
    DicomSet meta;
    meta.Set(0x00020002, "UI", elements.at(0x00080016).second).Set(0x00020010, "UI", "1.2.840.10008.1.2.1");
    meta.Set(0x00020000, "UL", Short(meta.Bytes().size()) + Short(0));
    return std::string(128, '\0') + "DICM" + meta.Bytes() + Bytes();
  }
};

/** An MR image of a patient called Roe, with 12 bits in each pixel, and without its place. */
inline DicomSet
MrImage(std::size_t                        width,
        std::size_t                        height,
        const std::vector<std::uint16_t> & pixels,
        int                                series,
        const char *                       component)
{
  DicomSet set;
  set.Set(0x00080008, "CS", Text("ORIGINAL\\PRIMARY\\", component, "\\ND"))
    .Set(0x00080016, "UI", "1.2.840.10008.5.1.4.1.1.4");
  set.Set(0x00080070, "LO", "SIEMENS").Set(0x00100010, "PN", "Roe^Patient").Set(0x00100020, "LO", "Roe4711");
  set.Set(0x0020000e, "UI", Text("1.2.3.", series))
    .Set(0x00200011, "IS", Text(series))
    .Set(0x00280004, "CS", "MONOCHROME2");
  for (const auto & [element, value] : std::map<std::uint32_t, std::size_t>{ { 0x0002, 1 },
                                                                             { 0x0010, height },
                                                                             { 0x0011, width },
                                                                             { 0x0100, 16 },
                                                                             { 0x0101, 12 },
                                                                             { 0x0102, 11 },
                                                                             { 0x0103, 0 } })
  {
    set.Set(0x00280000 + element, "US", DicomSet::Short(value));
  }
  return set.Set(0x7fe00010, "OW", DicomSet::BytesOf(pixels));
}
} // namespace itk::optics::test

#endif
