// SPDX-License-Identifier: Apache-2.0
#include "IO/Formats/Scanner/DicomFile.h"

#include "Core/detail/Error.h"
#include "gdcmImageReader.h"
#include "gdcmSequenceOfItems.h"
#include "gdcmTrace.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>

namespace itk::optics::io
{
namespace
{
/** The elements that hold for one frame. In an enhanced file, its own functional groups and the shared ones come first.
 */
class DicomElements
{
public:
  explicit DicomElements(const gdcm::DataSet & file)
    : m_Sets{ &file }
  {}

  /** Puts the macros of a functional group before all that it has. */
  void
  Prefer(const gdcm::DataSet & group)
  {
    for (const gdcm::DataElement & macro : group.GetDES())
    {
      if (const auto items =
            macro.GetTag().IsPublic() && macro.GetTag().GetElement() != 0 ? macro.GetValueAsSQ() : nullptr;
          items && items->GetNumberOfItems() > 0)
      {
        m_Kept.push_back(items);
        m_Sets.insert(m_Sets.begin(), &items->GetItem(1).GetNestedDataSet());
      }
    }
  }

  std::string
  Bytes(const gdcm::Tag & tag) const
  {
    for (const gdcm::DataSet * set : m_Sets)
    {
      if (const auto * value = set->FindDataElement(tag) ? set->GetDataElement(tag).GetByteValue() : nullptr)
      {
        return { value->GetPointer(), value->GetLength() };
      }
    }
    return {};
  }

  std::vector<std::string>
  Words(const gdcm::Tag & tag) const
  {
    std::vector<std::string> words;
    std::istringstream       text(Bytes(tag));
    for (std::string word; std::getline(text, word, '\\');)
    {
      words.push_back(word.erase(word.find_last_not_of(std::string(" \0", 2)) + 1));
    }
    return words;
  }

  std::string
  Word(const gdcm::Tag & tag) const
  {
    const auto words = Words(tag);
    return words.empty() ? "" : words.front();
  }

  /** Empty unless there are just so many. */
  std::vector<double>
  Numbers(const gdcm::Tag & tag, std::size_t count) const
  {
    std::vector<double> numbers;
    for (const std::string & word : Words(tag))
    {
      const std::size_t start = std::min(word.find_first_not_of(" +"), word.size());
      double            number = NAN;
      std::from_chars(word.data() + start, word.data() + word.size(), number);
      numbers.insert(numbers.end(), std::isfinite(number) ? 1 : 0, number);
    }
    return numbers.size() == count ? numbers : std::vector<double>();
  }

  double
  Number(const gdcm::Tag & tag, double otherwise) const
  {
    const auto numbers = Numbers(tag, 1);
    return numbers.empty() ? otherwise : numbers[0];
  }

  template <typename TNumber>
  double
  Binary(const gdcm::Tag & tag, double otherwise) const
  {
    const std::string bytes = Bytes(tag);
    TNumber           number{};
    std::memcpy(&number, bytes.data(), std::min(bytes.size(), sizeof(number)));
    return bytes.size() == sizeof(number) ? number : otherwise;
  }

private:
  std::vector<const gdcm::DataSet *>                     m_Sets;
  std::vector<gdcm::SmartPointer<gdcm::SequenceOfItems>> m_Kept;
};

DicomSlice
SliceOf(const DicomElements & elements)
{
  DicomSlice                     slice;
  const std::vector<std::string> type = elements.Words({ 0x0008, 0x0008 });
  if (std::count(type.begin(), type.end(), "MOSAIC") > 0)
  {
    slice.refusal = "it is a Siemens mosaic of slices; convert it with dcm2niix";
  }
  if (elements.Binary<std::uint16_t>({ 0x0028, 0x0002 }, 1) != 1 ||
      elements.Word({ 0x0028, 0x0004 }) == "PALETTE COLOR")
  {
    slice.refusal = "it is a DICOM image in colour, and only grey ones are read";
  }
  slice.series = elements.Word({ 0x0020, 0x000e });
  slice.seriesNumber = Text(elements.Number({ 0x0020, 0x0011 }, 0));
  slice.imageType = type;
  slice.imageType.push_back(elements.Word({ 0x0008, 0x9208 }));
  slice.manufacturer = elements.Word({ 0x0008, 0x0070 });
  slice.instance = elements.Word({ 0x0008, 0x0018 });
  slice.size = { elements.Binary<std::uint16_t>({ 0x0028, 0x0011 }, 0),
                 elements.Binary<std::uint16_t>({ 0x0028, 0x0010 }, 0) };
  slice.pitch = elements.Numbers({ 0x0028, 0x0030 }, 2);
  slice.position = elements.Numbers({ 0x0020, 0x0032 }, 3);
  slice.orientation = elements.Numbers({ 0x0020, 0x0037 }, 6);
  slice.thickness = elements.Number({ 0x0018, 0x0050 }, 0);
  slice.echoTime = 1e-3 * elements.Binary<double>({ 0x0018, 0x9082 }, elements.Number({ 0x0018, 0x0081 }, 0));
  slice.order = { elements.Binary<std::uint32_t>({ 0x0020, 0x9128 }, elements.Number({ 0x0020, 0x0100 }, 0)),
                  elements.Number({ 0x0020, 0x0012 }, 0),
                  elements.Number({ 0x0020, 0x0013 }, 0) };
  slice.slope = elements.Number({ 0x0028, 0x1053 }, 1);
  slice.intercept = elements.Number({ 0x0028, 0x1052 }, 0);
  // GE tells the component only in an element of its own.
  if (const double own = elements.Binary<std::int16_t>({ 0x0043, 0x102f }, -1);
      slice.manufacturer.rfind("GE", 0) == 0 && own >= 0 && own < 4)
  {
    slice.imageType.emplace_back(1, "MPRI"[static_cast<int>(own)]);
  }
  return slice;
}

/** GDCM would print its doubts, with the values of elements in them. */
void
Open(gdcm::Reader & reader, const std::string & path)
{
  [[maybe_unused]] static const bool isQuiet = (gdcm::Trace::WarningOff(), gdcm::Trace::ErrorOff(), true);
  reader.SetFileName(path.c_str());
}

/** Whether compressed pixels come to their end. GDCM would decode what there is for ever. */
bool
HasLastDelimiter(const std::string & path)
{
  std::ifstream     file(path, std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  return bytes.rfind(std::string("\xfe\xff\xdd\xe0\0\0\0\0", 8)) + 1 >
         bytes.rfind(std::string("\xfe\xff\0\xe0", 4)) + 1;
}

/** GDCM's own exceptions tell of its source, and some are bare strings. */
template <auto VRead>
auto
Guarded(const std::string & path)
try
{
  return VRead(path);
}
catch (const Error &)
{
  throw;
}
catch (...)
{
  throw Error("it is damaged");
}

template <typename TSample>
std::vector<float>
FloatsOf(const std::vector<char> & bytes)
{
  const auto *      samples = reinterpret_cast<const TSample *>(bytes.data());
  const std::size_t count = bytes.size() / sizeof(TSample);
  return { samples, samples + count };
}

std::vector<DicomSlice>
ReadDicomHeader(const std::string & path)
{
  gdcm::Reader reader;
  Open(reader, path);
  // GDCM fills in the pixels that a file lacks, but its stream then has no position.
  const gdcm::Tag pixelData(0x7fe0, 0x0010);
  if (!reader.ReadUpToTag(pixelData) || (reader.GetFile().GetDataSet().FindDataElement(pixelData) &&
                                         reader.GetStreamCurrentPosition() == static_cast<std::size_t>(-1)))
  {
    throw Error("it is truncated or damaged");
  }
  const gdcm::DataSet & file = reader.GetFile().GetDataSet();
  if (file.FindDataElement(pixelData) && file.GetDataElement(pixelData).GetSequenceOfFragments() &&
      !HasLastDelimiter(path))
  {
    throw Error("it is truncated");
  }
  const auto groupsOf = [&](const gdcm::Tag & tag) {
    return file.FindDataElement(tag) ? file.GetDataElement(tag).GetValueAsSQ() : nullptr;
  };
  DicomElements shared(file);
  const auto    common = groupsOf({ 0x5200, 0x9229 });
  const auto    own = groupsOf({ 0x5200, 0x9230 });
  if (common && common->GetNumberOfItems() > 0)
  {
    shared.Prefer(common->GetItem(1).GetNestedDataSet());
  }
  const double frames =
    shared.Bytes({ 0x0028, 0x0010 }).empty() ? 0 : std::max(shared.Number({ 0x0028, 0x0008 }, 1), 1.0);
  if (frames > static_cast<double>(std::filesystem::file_size(path)) / 8 ||
      (own && frames > static_cast<double>(own->GetNumberOfItems())))
  {
    throw Error(Text("it cannot hold the ", frames, " frames that it claims"));
  }
  std::vector<DicomSlice> slices(static_cast<std::size_t>(frames));
  for (std::size_t frame = 0; frame < slices.size(); ++frame)
  {
    DicomElements elements = shared;
    if (own)
    {
      elements.Prefer(own->GetItem(frame + 1).GetNestedDataSet());
    }
    slices[frame] = SliceOf(elements);
    slices[frame].path = path;
    slices[frame].frame = frame;
  }
  return slices;
}

std::vector<float>
ReadDicomPixels(const std::string & path)
{
  gdcm::ImageReader reader;
  Open(reader, path);
  const bool          isRead = reader.Read();
  const gdcm::Image & image = reader.GetImage();
  if (const auto * plain = isRead ? image.GetDataElement().GetByteValue() : nullptr;
      plain && plain->GetLength() < image.GetBufferLength())
  {
    throw Error("it has fewer pixels than its header says");
  }
  std::vector<char> bytes(isRead ? image.GetBufferLength() : 0);
  if (!isRead || !image.GetBuffer(bytes.data()))
  {
    throw Error("its pixels are truncated, damaged, or compressed in a way that is not read");
  }
  using Format = gdcm::PixelFormat;
  static const std::map<Format::ScalarType, std::vector<float> (*)(const std::vector<char> &)> conversions{
    { Format::UINT8, FloatsOf<std::uint8_t> },   { Format::INT8, FloatsOf<std::int8_t> },
    { Format::UINT16, FloatsOf<std::uint16_t> }, { Format::INT16, FloatsOf<std::int16_t> },
    { Format::UINT32, FloatsOf<std::uint32_t> }, { Format::INT32, FloatsOf<std::int32_t> }
  };
  const auto conversion = conversions.find(image.GetPixelFormat().GetScalarType());
  return conversion != conversions.end() ? conversion->second(bytes)
                                         : throw Error("its pixels are not whole numbers of 8, 16 or 32 bits");
}
} // namespace
} // namespace itk::optics::io

extern "C" __attribute__((visibility("default"))) const itk::optics::io::DicomPlugin ITK_OPTICS_DICOM_PLUGIN{
  itk::optics::io::Guarded<itk::optics::io::ReadDicomHeader>,
  itk::optics::io::Guarded<itk::optics::io::ReadDicomPixels>
};
