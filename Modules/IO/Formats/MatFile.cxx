// SPDX-License-Identifier: Apache-2.0
#include "IO/Formats/MatFile.h"

#include "Core/detail/Error.h"
#include "Core/detail/HostDevice.h"
#include "IO/Formats/Decoders.h"
#include "IO/Formats/Matio.h"
#include "IO/Support/Inflate.h"
#include "IO/Support/LibraryLock.h"
#include "IO/Support/NumberText.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <utility>

namespace itk::optics::io
{
using namespace matio;

namespace
{
void
RequireRead(bool succeeded)
{
  if (!succeeded || !firstComplaint.empty())
  {
    throw Error("it is truncated or damaged" + (firstComplaint.empty() ? "" : " (" + Quoted(firstComplaint) + ")"));
  }
}

/** matio takes the variables that a truncated file of version 5 has left for all, and checks no sums. */
void
RequireWhole(const std::string & path)
{
  const std::uintmax_t size = std::filesystem::file_size(path);
  const bool           isLittle = ReadStart(path, 128).back() == 'M';
  std::ifstream        file(path, std::ios::binary);
  std::uintmax_t       at = 128;
  for (std::array<char, 8> tag{};
       at < size && file.seekg(static_cast<std::streamoff>(at)).read(tag.data(), tag.size());)
  {
    std::uintmax_t bytes = 0;
    for (int i = 0; i < 4; ++i)
    {
      bytes = bytes << 8 | static_cast<std::uint8_t>(tag[isLittle ? 7 - i : 4 + i]);
    }
    std::size_t packed = 0;
    RequireRead(tag[isLittle ? 0 : 3] != MAT_T_COMPRESSED || InflatedBytes(file, packed) > 0);
    file.clear();
    at += tag.size() + bytes;
  }
  RequireRead(at == size);
}

template <typename TVisitor>
void
VisitClass(matio_classes type, const TVisitor & visitor)
{
  switch (type)
  {
    case MAT_C_DOUBLE:
      return visitor(double{});
    case MAT_C_SINGLE:
      return visitor(float{});
    case MAT_C_INT8:
      return visitor(std::int8_t{});
    case MAT_C_UINT8:
      return visitor(std::uint8_t{});
    case MAT_C_INT16:
      return visitor(std::int16_t{});
    case MAT_C_UINT16:
      return visitor(std::uint16_t{});
    case MAT_C_INT32:
      return visitor(std::int32_t{});
    case MAT_C_UINT32:
      return visitor(std::uint32_t{});
    case MAT_C_INT64:
      return visitor(std::int64_t{});
    default:
      return visitor(std::uint64_t{});
  }
}

bool
IsNumeric(const matvar_t & variable)
{
  return variable.class_type >= MAT_C_DOUBLE && variable.class_type <= MAT_C_UINT64;
}

const void *
PartOf(const matvar_t & variable, bool imaginary)
{
  if (!variable.isComplex || !variable.data)
  {
    return imaginary ? nullptr : variable.data;
  }
  const auto * parts = static_cast<const mat_complex_split_t *>(variable.data);
  return imaginary ? parts->Im : parts->Re;
}
} // namespace

MatValue::
operator bool() const
{
  return m_Variable && Count() > 0;
}

MatValue
MatValue::operator[](const std::string & field) const
{
  MatValue value;
  value.m_Name = m_Name + '.' + field;
  if (*this && m_Variable->class_type == MAT_C_STRUCT && m_Variable->data)
  {
    if (matvar_t * found = Mat_VarGetStructFieldByName(m_Variable.get(), field.c_str(), 0))
    {
      value.m_Variable = { m_Variable, found };
    }
  }
  return value;
}

std::size_t
MatValue::Side(int axis) const
{
  if (!m_Variable || !m_Variable->dims)
  {
    return 0;
  }
  return axis < m_Variable->rank ? m_Variable->dims[axis] : 1;
}

std::size_t
MatValue::Count() const
{
  auto count = static_cast<double>(Side(0));
  for (int axis = 1; count > 0 && axis < m_Variable->rank; ++axis)
  {
    count *= static_cast<double>(Side(axis));
  }
  if (!HostMemoryHolds(count * sizeof(float)))
  {
    throw Error(Text("its ", m_Name, " claims ", count, " values, which memory cannot hold"));
  }
  return static_cast<std::size_t>(count);
}

const matvar_t &
MatValue::Numeric() const
{
  if (!*this || !IsNumeric(*m_Variable))
  {
    throw Error(*this ? "its " + m_Name + " is not an array of numbers" : "it has no " + m_Name);
  }
  Listen();
  RequireRead(m_Unread ||
              (PartOf(*m_Variable, false) && m_Variable->nbytes >= Count() * Mat_SizeOfClass(m_Variable->class_type)));
  return *m_Variable;
}

bool
MatValue::HasNumbers() const
{
  return *this && IsNumeric(*m_Variable);
}

bool
MatValue::IsComplex() const
{
  return Numeric().isComplex != 0;
}

bool
MatValue::IsInteger() const
{
  return Numeric().class_type > MAT_C_SINGLE;
}

double
MatValue::Number() const
{
  const std::vector<double> values = Numbers();
  if (values.size() != 1)
  {
    throw Error(Text("its ", m_Name, " has ", values.size(), " values in place of one"));
  }
  return values[0];
}

std::vector<double>
MatValue::Numbers() const
{
  const matvar_t & variable = Numeric();
  if (m_Unread)
  {
    throw Error("its " + m_Name + " is a cube, and should be a list or a matrix");
  }
  std::vector<double> values(Count());
  VisitClass(variable.class_type, [&](auto type) {
    const auto * first = static_cast<const decltype(type) *>(PartOf(variable, false));
    std::copy_n(first, values.size(), values.begin());
  });
  return values;
}

void
MatValue::ForEachSlice(const std::function<void(std::size_t, const std::vector<float> &)> & use, bool imaginary) const
{
  const matvar_t &   variable = Numeric();
  const std::size_t  area = Side(0) * Side(1);
  const std::size_t  slices = Count() / area;
  std::vector<float> values(area);
  VisitClass(variable.class_type, [&](auto type) {
    using Sample = decltype(type);
    const std::size_t batch =
      m_Unread ? std::clamp<std::size_t>(MostBytesAtOnce / sizeof(Sample) / area, 1, slices) : slices;
    std::vector<Sample> read(m_Unread ? batch * area : 0);
    const Sample *      samples = m_Unread ? read.data() : static_cast<const Sample *>(PartOf(variable, imaginary));
    for (std::size_t slice = 0; slice < slices; ++slice)
    {
      if (m_Unread && !imaginary && slice % batch == 0)
      {
        const std::array start{ 0, 0, static_cast<int>(slice) };
        const std::array stride{ 1, 1, 1 };
        const std::array edge{ static_cast<int>(Side(0)),
                               static_cast<int>(Side(1)),
                               static_cast<int>(std::min(batch, slices - slice)) };
        RequireRead(Mat_VarReadData(m_Unread.get(),
                                    m_Variable.get(),
                                    read.data(),
                                    const_cast<int *>(start.data()),
                                    const_cast<int *>(stride.data()),
                                    const_cast<int *>(edge.data())) == 0);
      }
      if (samples)
      {
        Transpose(samples + slice % batch * area, Side(0), Side(1), values.data());
      }
      use(slice, values);
    }
  });
}

MatFile::MatFile(const std::string & path)
{
  if (ReadStart(path, 1) == "#")
  {
    throw Error("it is in Octave's text format; save it with -v7");
  }
  Listen();
  // Only version 7.3 goes through HDF5. Its number is 0x0200, in either byte order.
  const bool isHdf5 = ReadStart(path, 126).find('\2', 124) != std::string::npos;
  const auto lock = isHdf5 ? std::make_shared<decltype(LockLibraries())>(LockLibraries()) : nullptr;
  m_File.reset(Mat_Open(path.c_str(), MAT_ACC_RDONLY), [lock](mat_t * file) { return file ? Mat_Close(file) : 0; });
  RequireRead(m_File != nullptr);
  if (Mat_GetVersion(m_File.get()) == MAT_FT_MAT5)
  {
    RequireWhole(path);
  }
  std::size_t  count = 0;
  const auto * names = Mat_GetDir(m_File.get(), &count);
  std::copy_if(
    names, names + (names ? count : 0), std::back_inserter(m_Names), [](const char * name) { return name && *name; });
}

MatValue
MatFile::operator[](const std::string & name) const
{
  MatValue value;
  value.m_Name = name;
  if (std::count(m_Names.begin(), m_Names.end(), name) == 0)
  {
    return value;
  }
  Listen();
  value.m_Variable.reset(Mat_VarReadInfo(m_File.get(), name.c_str()), Mat_VarFree);
  firstComplaint.clear(); // it may be about a variable on the way
  RequireRead(value.m_Variable != nullptr);
  const matvar_t & variable = *value.m_Variable;
  if (IsNumeric(variable) && value.Count() * Mat_SizeOfClass(variable.class_type) > MostBytesAtOnce &&
      variable.rank == 3 && !variable.isComplex)
  {
    value.m_Unread = m_File;
    return value;
  }
  const int status = Mat_VarReadDataAll(m_File.get(), value.m_Variable.get());
  // A struct may have members that matio does not know, such as objects; a field that it lacks shows when it is used.
  if (IsNumeric(variable) || firstComplaint.find("nflate") != std::string::npos)
  {
    RequireRead(status == 0);
  }
  return value;
}

MatValue
MatFile::Either(const std::string & name, const std::string & other) const
{
  const MatValue value = (*this)[name];
  return value || std::count(m_Names.begin(), m_Names.end(), other) == 0 ? value : (*this)[other];
}

std::vector<std::string>
MatFile::Images() const
{
  std::vector<std::string> images;
  std::copy_if(m_Names.begin(), m_Names.end(), std::back_inserter(images), [&](const std::string & name) {
    MatValue value;
    value.m_Variable.reset(Mat_VarReadInfo(m_File.get(), name.c_str()), Mat_VarFree);
    return std::min(value.Side(0), value.Side(1)) > 4 && IsNumeric(*value.m_Variable);
  });
  return images;
}

std::string
MatFile::DescribeContents() const
{
  constexpr std::size_t shown = 6;
  std::string           text = m_Names.empty() ? "it holds no variables" : "it holds ";
  for (std::size_t i = 0; i < std::min(m_Names.size(), shown); ++i)
  {
    text += (i > 0 ? ", " : "") + Quoted(m_Names[i]);
  }
  text += m_Names.size() > shown ? " and more" : "";
  for (const auto & [name, kind] : { std::pair{ "psf", "a PSF" },

                                     { "mcCOEF", "a scene" },
                                     { "photons", "a scene" },
                                     { "scene", "a scene" } })
  {
    if (std::count(m_Names.begin(), m_Names.end(), name) > 0)
    {
      return Text(text, ", as a file of ", kind, " does");
    }
  }
  return text;
}

MatValue
OpticsIn(const MatFile & file)
{
  const MatValue outer = file.Either("optics", "oi");
  return outer.Name() == "oi" ? outer["optics"] : outer;
}
} // namespace itk::optics::io
