// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/SeriesHeader.h"

#include "Camera/detail/Spectra.h"
#include "itkMetaDataObject.h"
#include "itkOpticsImageFilterCommon.h"
#include "itkOpticsSpectrum.h"

#include <charconv>
#include <iomanip>

namespace itk::optics
{
namespace
{
constexpr const char * FitsCardsKey = "FITS_Cards"; // FITSImageIO's

template <typename... TNumbers>
void
NoteNumber(const MetaDataDictionary & dictionary, const char * key, Notes & notes)
{
  const auto take = [&](auto number) {
    if (ExposeMetaData(dictionary, key, number))
    {
      notes[key] = NoteOf(static_cast<double>(number));
    }
  };
  (take(TNumbers{}), ...);
}
} // namespace

Notes
NotesOf(const MetaDataDictionary & dictionary)
{
  Notes notes;
  for (const char * key : StoredKeys)
  {
    if (std::string value; ExposeMetaData(dictionary, key, value))
    {
      notes[key] = value;
    }
    NoteNumber<double, float, int, unsigned int, long, unsigned long>(dictionary, key, notes);
  }
  return notes;
}

void
AddNotes(const Notes & notes, MetaDataDictionary & dictionary)
{
  for (const auto & [key, value] : notes)
  {
    EncapsulateMetaData(dictionary, key, value);
  }
}

std::string
NoteOf(double value)
{
  return Text(std::setprecision(12), value);
}

std::optional<double>
NotedNumber(const Notes & notes, const std::string & key)
{
  if (notes.count(key) == 0)
  {
    return {};
  }
  std::string text = notes.at(key);
  double      number = NAN;
  text.erase(text.find_last_not_of(" \t\r\n") + 1).erase(0, text.find_first_not_of(" \t+"));
  if (*std::from_chars(text.data(), text.data() + text.size(), number).ptr != 0 || std::isnan(number))
  {
    throw Error(Text("its ", key, " is '", text.substr(0, 40), "', which is not a number"));
  }
  return number;
}

std::vector<double>
NotedNumbers(const Notes & notes, const std::string & key)
{
  std::vector<double> numbers;
  std::istringstream  words(notes.count(key) > 0 ? notes.at(key) : "");
  for (std::string word; words >> word;)
  {
    numbers.push_back(NotedNumber({ { key, word } }, key).value_or(NAN));
  }
  return numbers;
}

double
SeriesHeader::FullScale() const
{
  const auto ofType = [](auto pixel) {
    if constexpr (std::is_integral_v<decltype(pixel)>)
    {
      return static_cast<double>(std::numeric_limits<decltype(pixel)>::max());
    }
    return 1.0;
  };
  return fullScale > 0 ? fullScale : VisitPixelType(type, ofType);
}

std::vector<SizeValueType>
SeriesHeader::Sides() const
{
  if (time.volumes > 1 && SlicesPerVolume() > 1)
  {
    return { size[0], size[1], SlicesPerVolume(), time.volumes };
  }
  return { size.begin(), size.begin() + (size[2] > 1 ? 3 : placement.dimension) };
}

std::vector<double>
SeriesHeader::ListedWavelengths() const
{
  MetaDataDictionary dictionary;
  AddNotes(notes, dictionary);
  return NamingTheFile(name, [&] { return OpticsSpectrum::GetWavelengths(dictionary); });
}

std::vector<double>
SeriesHeader::WavelengthsOfSlices() const
{
  const std::vector<double> listed = ListedWavelengths();
  if (listed.empty() || size[2] % listed.size() != 0)
  {
    return Wavelengths();
  }
  std::vector<double> all;
  while (all.size() < size[2])
  {
    all.insert(all.end(), listed.begin(), listed.end());
  }
  return all;
}

std::vector<double>
SeriesHeader::Wavelengths() const
{
  std::vector<double> wavelengths = ListedWavelengths();
  return NamingTheFile(name, [&] {
    if (!wavelengths.empty())
    {
      RequireWavelengths(wavelengths);
      if (wavelengths.size() != size[2])
      {
        throw Error(Text("it has ", size[2], " bands, but lists ", wavelengths.size(), " wavelengths"));
      }
    }
    return wavelengths;
  });
}

void
SeriesHeader::SetWavelengths(const std::vector<double> & wavelengths)
{
  MetaDataDictionary dictionary;
  OpticsSpectrum::SetWavelengths(dictionary, wavelengths);
  ExposeMetaData(dictionary, WavelengthsKey, notes[WavelengthsKey]);
}

void
SeriesHeader::ForgetPlace()
{
  time.niftiHeader.clear();
  std::for_each(GeoTiffKeys.begin(), GeoTiffKeys.end(), [&](const char * key) { notes.erase(key); });
}

void
SeriesHeader::SetPitch(const Vector<double, 2> & pitch)
{
  if (pitch[0] == 0 && pitch[1] == 0)
  {
    return;
  }
  if (!std::isfinite(pitch[0] + pitch[1]) || pitch[0] <= 0 || pitch[1] <= 0)
  {
    throw UsageError(Text("`PixelPitch` must be positive, not ", pitch));
  }
  recorded = recorded.value_or(RecordedGrid{ placement, { size[0], size[1] } });
  std::copy_n(pitch.begin(), 2, placement.spacing.begin());
  isCalibrated = true;
  time.niftiHeader.clear();
}

SeriesHeader
SeriesHeader::OfResult(PixelType resultType, const std::string & valueUnit) const
{
  SeriesHeader result;
  result.name = name;
  result.size = size;
  result.type = resultType;
  result.placement = placement;
  result.recorded = recorded;
  result.time = time;
  result.isCalibrated = isCalibrated;
  std::copy_if(notes.begin(), notes.end(), std::inserter(result.notes, result.notes.end()), [](const auto & note) {
    return note.first == FrameIntervalKey || std::count(GeoTiffKeys.begin(), GeoTiffKeys.end(), note.first) > 0;
  });
  if (!valueUnit.empty())
  {
    result.notes[ValueUnitKey] = valueUnit;
  }
  return result;
}

void
SeriesHeader::TakeGrid(const ImageBase<3> & image)
{
  const auto & region = image.GetLargestPossibleRegion();
  const auto   first = image.TransformIndexToPhysicalPoint<double>(region.GetIndex());
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    size[axis] = region.GetSize(axis);
    placement.spacing[axis] = image.GetSpacing()[axis];
    placement.origin[axis] = first[axis];
    for (unsigned int i = 0; i < 3; ++i)
    {
      placement.axes[axis][i] = image.GetDirection()(i, axis);
    }
  }
}

void
SeriesHeader::GiveGrid(ImageBase<3> & image, std::size_t slices) const
{
  ImageBase<3>::DirectionType direction;
  for (unsigned int i = 0; i < 9; ++i)
  {
    direction(i % 3, i / 3) = placement.axes[i / 3][i % 3];
  }
  image.SetRegions(MakeSize(size[0], size[1], slices));
  image.SetSpacing(placement.spacing.data());
  image.SetOrigin(placement.origin.data());
  image.SetDirection(direction);
}

void
SeriesHeader::TakeMetaData(const MetaDataDictionary & dictionary)
{
  notes = NotesOf(dictionary);
  if (dictionary.HasKey(IrradianceKey))
  {
    notes[IrradianceKey] = "";
  }
  isColour = dictionary.HasKey(ColourKey) && size[2] == 3;
  ExposeMetaData(dictionary, FitsCardsKey, fitsCards);
  TakeNotedTimeAxis();
}

void
SeriesHeader::GiveMetaData(MetaDataDictionary & dictionary) const
{
  std::for_each(StoredKeys.begin(), StoredKeys.end(), [&](const char * key) { dictionary.Erase(key); });
  AddNotes(notes, dictionary);
  dictionary.Erase(ColourKey);
  if (isColour)
  {
    EncapsulateMetaData<std::string>(dictionary, ColourKey, "1");
  }
  if (time.volumes > 1 && (!time.isOfFiles || SlicesPerVolume() == 1))
  {
    EncapsulateMetaData(dictionary, SlicesPerFrameKey, Text(SlicesPerVolume()));
  }
  if (!fitsCards.empty())
  {
    EncapsulateMetaData(dictionary, FitsCardsKey, fitsCards);
  }
}

void
SeriesHeader::TakeNotedTimeAxis()
{
  const double slices = NotedNumber(notes, SlicesPerFrameKey).value_or(0);
  const double volumes = static_cast<double>(size[2]) / slices;
  if (slices >= 1 && slices == std::floor(slices) && volumes >= 1 && volumes == std::floor(volumes))
  {
    time.volumes = static_cast<std::size_t>(volumes);
    time.isStated = time.isStated && slices > 1;
  }
  notes.erase(SlicesPerFrameKey);
}

void
RequireSameDepth(const SeriesHeader & calibration, const SeriesHeader & frames)
{
  if (IsInteger(calibration.type) && IsInteger(frames.type) &&
      (SizeOf(calibration.type) == 1) != (SizeOf(frames.type) == 1))
  {
    throw Error(Text(calibration.name,
                     " has samples of ",
                     8 * SizeOf(calibration.type),
                     " bits, and ",
                     frames.name,
                     " of ",
                     8 * SizeOf(frames.type),
                     ", so their counts are on different scales; record both in the same mode of the camera"));
  }
}

void
RequireSameFrameSize(const SeriesHeader & other, const SeriesHeader & main, bool alsoFits)
{
  if (other.size[0] != main.size[0] || other.size[1] != main.size[1] || !alsoFits)
  {
    throw Error(Text(other.name,
                     " has a size of ",
                     DescribeSize(other.Sides()),
                     ", but ",
                     main.name,
                     " has ",
                     DescribeSize(main.Sides())));
  }
}
} // namespace itk::optics
