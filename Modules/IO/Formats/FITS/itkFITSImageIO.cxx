// SPDX-License-Identifier: Apache-2.0
#include "itkFITSImageIO.h"

#include "Core/detail/Error.h"
#include "FitsFile.h"
#include "itkMetaDataObject.h"
#include "itk_zlib.h"
#include "itksys/SystemTools.hxx"

#include <charconv>
#include <regex>

namespace itk
{
namespace
{
using optics::Error;
using optics::Text;
using optics::io::FitsFile;

struct SampleType
{
  IOComponentEnum component;
  int             stored; ///< CFITSIO's kind of image
  int             inMemory;
};

/** Of two for the same kind of image, the first is read. */
constexpr std::array<SampleType, 12> SampleTypes{ { { IOComponentEnum::UCHAR, BYTE_IMG, TBYTE },
                                                    { IOComponentEnum::CHAR, SBYTE_IMG, TSBYTE },
                                                    { IOComponentEnum::USHORT, USHORT_IMG, TUSHORT },
                                                    { IOComponentEnum::SHORT, SHORT_IMG, TSHORT },
                                                    { IOComponentEnum::UINT, ULONG_IMG, TUINT },
                                                    { IOComponentEnum::INT, LONG_IMG, TINT },
                                                    { IOComponentEnum::ULONGLONG, ULONGLONG_IMG, TULONGLONG },
                                                    { IOComponentEnum::LONGLONG, LONGLONG_IMG, TLONGLONG },
                                                    { IOComponentEnum::ULONG, ULONGLONG_IMG, TULONG },
                                                    { IOComponentEnum::LONG, LONGLONG_IMG, TLONG },
                                                    { IOComponentEnum::FLOAT, FLOAT_IMG, TFLOAT },
                                                    { IOComponentEnum::DOUBLE, DOUBLE_IMG, TDOUBLE } } };

template <typename TField>
const SampleType &
FindType(TField SampleType::* field, TField value)
{
  const auto * type = std::find_if(
    SampleTypes.begin(), SampleTypes.end(), [&](const SampleType & candidate) { return candidate.*field == value; });
  if (type == SampleTypes.end())
  {
    throw Error(Text("FITS has no pixels of type ", value));
  }
  return *type;
}

IOComponentEnum
ComponentOf(FitsFile & file)
{
  for (const char * keyword : { "BZERO", "BSCALE" })
  {
    // CFITSIO passes over one that it cannot parse, or reads a part of it.
    std::array<char, FLEN_CARD> card{};
    if (!file.Value(keyword).empty())
    {
      file.Call(fits_read_card, keyword, card.data());
      static const std::regex sound(R"([A-Z]+ *= *[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([EeD][-+]?[0-9]+)? *(/.*)?)");
      if (!std::regex_match(card.data(), sound) || (keyword == std::string("BSCALE") && file.NumberOr(keyword, 0) == 0))
      {
        throw Error(
          Text("its ", keyword, " is not a number that can scale the pixels, such as 32768.0: ", card.data()));
      }
    }
  }
  int kind = 0;
  file.Call(fits_get_img_equivtype, &kind);
  if (kind > 0 && (!file.Value("BLANK").empty() || !file.Value("ZBLANK").empty()))
  {
    kind = kind < LONG_IMG ? FLOAT_IMG : DOUBLE_IMG;
  }
  return FindType(&SampleType::stored, kind).component;
}

/** Moves to the unit, and returns its number from 1. */
int
FindImage(FitsFile & file, const std::string & extension)
{
  int          wanted = 0;
  const char * end = std::from_chars(extension.data(), extension.data() + extension.size(), wanted).ptr;
  const bool   isNumber = !extension.empty() && *end == 0;
  for (int unit = 1; file.MoveTo(unit); ++unit)
  {
    const bool isNamed = isNumber ? unit - 1 == wanted
                                  : itksys::SystemTools::Strucmp(file.Value("EXTNAME").c_str(), extension.c_str()) == 0;
    if ((extension.empty() || isNamed) && !file.Sides().empty())
    {
      return unit;
    }
  }
  throw Error(extension.empty() ? "it holds no image, or is truncated"
                                : "it has no image in an extension " + extension);
}

/** The present unit, and the later ones like it. */
std::vector<int>
SimilarUnits(FitsFile & file, int first)
{
  const auto describe = [&] {
    std::string name = file.Value("EXTNAME");
    name.erase(std::remove_if(name.begin(), name.end(), [](unsigned char letter) { return std::isdigit(letter); }),
               name.end());
    return std::tuple{ file.Sides(), ComponentOf(file), name == "PRIMARY" || name == "COMPRESSED_IMAGE" ? "" : name };
  };
  const auto       wanted = describe();
  std::vector<int> units{ first };
  int              unit = first + 1;
  for (; file.MoveTo(unit); ++unit)
  {
    if (!file.Sides().empty() && describe() == wanted)
    {
      file.RequireData();
      units.push_back(unit);
    }
  }
  file.MoveTo(1);
  if (const double promised = file.NumberOr("NEXTEND", 0); unit - 2 < promised)
  {
    throw Error(Text("it is truncated: it has ", unit - 2, " of its ", promised, " extensions"));
  }
  return units;
}

/** Calls visit(keyword, value, its default) for each number of the geometry, and stores what it returns. */
template <typename TVisit>
void
VisitGeometry(ImageIOBase & io, const TVisit & visit)
{
  const unsigned int axes = io.GetNumberOfDimensions();
  for (unsigned int axis = 0; axis < axes; ++axis)
  {
    io.SetSpacing(axis, visit(Text("ITKSPC", axis + 1), io.GetSpacing(axis), 1.0));
    io.SetOrigin(axis, visit(Text("ITKORG", axis + 1), io.GetOrigin(axis), 0.0));
    std::vector<double> direction = io.GetDirection(axis);
    for (unsigned int i = 0; i < axes; ++i)
    {
      direction[i] = visit(Text("ITKDIR", i + 1, axis + 1), direction[i], i == axis ? 1.0 : 0.0);
    }
    io.SetDirection(axis, direction);
  }
}
} // namespace

FITSImageIO::FITSImageIO()
{
  for (const char * ending : { ".fits", ".fit", ".fts" })
  {
    this->AddSupportedReadExtension(ending);
    this->AddSupportedWriteExtension(ending);
  }
  for (const char * ending : { ".fz", ".fits.gz" })
  {
    this->AddSupportedReadExtension(ending);
  }
}

bool
FITSImageIO::CanReadFile(const char * path)
{
  std::string start = "SIMPLE  =";
  const auto  wanted = start;
  gzFile      file = gzopen(path, "rb");
  const bool  isWhole = file && gzfread(start.data(), start.size(), 1, file) == 1;
  gzclose(file);
  return isWhole && start == wanted;
}

bool
FITSImageIO::CanWriteFile(const char * path)
{
  return this->HasSupportedWriteExtension(path);
}

void
FITSImageIO::ReadImageInformation()
try
{
  FitsFile        file(m_FileName, false);
  const CardsType primary = file.Cards();
  const int       unit = FindImage(file, m_Extension);
  file.RequireData();
  std::vector<long long> sides = file.Sides();
  while (sides.size() > 2 && sides.back() == 1)
  {
    sides.pop_back();
  }
  sides.resize(std::max<std::size_t>(sides.size(), 2), 1);
  const bool isNumbered = !m_Extension.empty() && std::isdigit(static_cast<unsigned char>(m_Extension[0]));
  m_Units = m_StackExtensions && !isNumbered && sides.size() == 2 ? SimilarUnits(file, unit) : std::vector{ unit };
  if (m_Units.size() > 1)
  {
    sides.push_back(static_cast<long long>(m_Units.size()));
  }

  file.MoveTo(unit);
  this->SetNumberOfDimensions(sides.size());
  for (unsigned int axis = 0; axis < sides.size(); ++axis)
  {
    this->SetDimensions(axis, sides[axis]);
  }
  this->SetPixelType(IOPixelEnum::SCALAR);
  this->SetNumberOfComponents(1);
  this->SetComponentType(ComponentOf(file));
  VisitGeometry(*this,
                [&](const std::string & keyword, double, double usual) { return file.NumberOr(keyword, usual); });
  EncapsulateMetaData(
    this->GetMetaDataDictionary(), CardsKey, unit > 1 ? optics::io::InheritCards(primary, file.Cards()) : primary);
}
catch (const Error & error)
{
  itkExceptionMacro(<< error.what() << "\nwhile reading " << m_FileName);
}

void
FITSImageIO::Read(void * buffer)
{
  const SizeValueType area = m_Units.empty() ? 1 : this->GetDimensions(0) * this->GetDimensions(1);
  this->ReadSlices(0, this->GetImageSizeInPixels() / area, buffer);
}

void
FITSImageIO::ReadSlices(SizeValueType first, SizeValueType count, void * buffer)
try
{
  const SizeValueType area = m_Units.empty() ? 0 : this->GetDimensions(0) * this->GetDimensions(1);
  if (area == 0 || first + count > this->GetImageSizeInPixels() / area)
  {
    throw Error("there are no such slices, or the header has not been read");
  }
  FitsFile            file(m_FileName, false);
  const int           type = FindType(&SampleType::component, this->GetComponentType()).inMemory;
  const bool          isStacked = m_Units.size() > 1;
  const SizeValueType step = isStacked ? 1 : count;
  auto *              to = static_cast<char *>(buffer);
  for (SizeValueType slice = first; slice < first + count; slice += step)
  {
    // Asked to mark undefined floats, CFITSIO would take infinity for one too. They are NaN already unless compressed.
    int kind = 0;
    file.MoveTo(m_Units[isStacked ? slice : 0]);
    file.Call(fits_get_img_type, &kind);
    float  singleNan = NAN;
    double doubleNan = NAN;
    void * undefined = nullptr;
    if ((type == TFLOAT || type == TDOUBLE) && (kind > 0 || !file.Value("ZIMAGE").empty()))
    {
      undefined = type == TFLOAT ? static_cast<void *>(&singleNan) : &doubleNan;
    }
    int anyUndefined = 0;
    file.Call(fits_read_img, type, 1 + (isStacked ? 0 : slice * area), step * area, undefined, to, &anyUndefined);
    to += step * area * this->GetComponentSize();
  }
}
catch (const Error & error)
{
  itkExceptionMacro(<< error.what() << "\nwhile reading " << m_FileName);
}

void
FITSImageIO::Write(const void * buffer)
try
{
  if (this->GetNumberOfComponents() != 1)
  {
    throw Error("a FITS image has one real number to a pixel");
  }
  const SampleType &     type = FindType(&SampleType::component, this->GetComponentType());
  std::vector<long long> sides(m_Dimensions.begin(), m_Dimensions.end());
  FitsFile               file(m_FileName, true);
  const bool             compresses = this->GetUseCompression() && type.stored > 0 && this->GetComponentSize() <= 4;
  if (compresses)
  {
    file.Call(fits_set_compression_type, RICE_1);
  }
  file.Call(fits_create_imgll, type.stored, static_cast<int>(sides.size()), sides.data());
  CardsType cards;
  ExposeMetaData(this->GetMetaDataDictionary(), CardsKey, cards);
  for (const std::string & card : optics::io::CardsToKeep(cards, sides.size()))
  {
    file.WriteCard(card);
  }
  VisitGeometry(*this, [&](const std::string & keyword, double value, double usual) {
    if (value != usual)
    {
      file.Call(fits_write_key_dbl, keyword.c_str(), value, -17, "geometry in ITK");
    }
    return value;
  });

  // The compressor changes the pixels that it is given.
  const auto *      bytes = static_cast<const char *>(buffer);
  std::vector<char> copy(bytes, bytes + (compresses ? this->GetImageSizeInBytes() : 0));
  file.Call(fits_write_img,
            type.inMemory,
            1,
            this->GetImageSizeInPixels(),
            compresses ? copy.data() : const_cast<char *>(bytes));
  file.Close();
}
catch (const Error & error)
{
  itkExceptionMacro(<< error.what() << "\nwhile writing " << m_FileName);
}

void
FITSImageIO::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "Extension: " << m_Extension << '\n';
  os << indent << "StackExtensions: " << m_StackExtensions << '\n';
}
} // namespace itk
