// SPDX-License-Identifier: Apache-2.0
#include "IO/Formats/MatWriter.h"

#include "Core/detail/Error.h"
#include "IO/Formats/Matio.h"
#include "IO/Support/LibraryLock.h"

#include <array>

namespace itk::optics::io
{
using namespace matio;

namespace
{
matvar_t *
CreateColumn(const char * name, std::vector<double> values)
{
  std::array<std::size_t, 2> sides{ values.size(), 1 };
  return Mat_VarCreate(name, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, sides.data(), values.data(), 0);
}
} // namespace

MatWriter::MatWriter(const std::string & path, std::size_t largestBytes, const std::string & comment)
  : m_File(nullptr, Mat_Close)
{
  Listen();
  const bool isHdf5 = largestBytes > 2 * MostBytesAtOnce;
  m_Lock = LockLibraries(); // HDF5 keeps global state
  m_File.reset(Mat_CreateVer(path.c_str(),
                             Text("MATLAB ", isHdf5 ? "7.3" : "5.0", " MAT-file\n", comment).c_str(),
                             isHdf5 ? MAT_FT_MAT73 : MAT_FT_MAT5));
  if (!isHdf5)
  {
    m_Lock.unlock();
  }
  if (!m_File)
  {
    throw Error(isHdf5 ? "matio cannot create a file of version 7.3, which so large an image needs"
                       : "matio cannot create it");
  }
}

void
MatWriter::Put(matvar_t * created, bool appends)
{
  const std::unique_ptr<matvar_t, void (*)(matvar_t *)> variable(created, Mat_VarFree);
  if (!created || (appends ? Mat_VarWriteAppend(m_File.get(), created, MAT_COMPRESSION_NONE, 3)
                           : Mat_VarWrite(m_File.get(), created, MAT_COMPRESSION_NONE)) != 0)
  {
    throw Error("matio failed to write a variable");
  }
}

void
MatWriter::Write(const char * name, std::vector<double> values)
{
  Put(CreateColumn(name, std::move(values)));
}

void
MatWriter::WriteText(const char * name, std::string text)
{
  std::array<std::size_t, 2> sides{ 1, text.size() };
  Put(Mat_VarCreate(name, MAT_C_CHAR, MAT_T_UINT8, 2, sides.data(), text.data(), 0));
}

void
MatWriter::WriteStruct(const char * name, const std::vector<std::pair<const char *, std::vector<double>>> & columns)
{
  std::vector<matvar_t *> fields(columns.size() + 1);
  std::transform(columns.begin(), columns.end(), fields.begin(), [](const auto & column) {
    return CreateColumn(column.first, column.second);
  });
  std::array<std::size_t, 2> one{ 1, 1 };
  Put(Mat_VarCreate(name, MAT_C_STRUCT, MAT_T_STRUCT, 2, one.data(), static_cast<void *>(fields.data()), 0));
}

void
MatWriter::Write(const char * name, const float * pixels, std::size_t width, std::size_t height, std::size_t planes)
{
  const bool                 appends = Mat_GetVersion(m_File.get()) == MAT_FT_MAT73;
  const std::size_t          area = width * height;
  std::array<std::size_t, 3> sides{ height, width, appends ? 1 : planes };
  std::vector<float>         columns(area * sides[2]);
  for (std::size_t plane = 0; plane < planes; ++plane)
  {
    Transpose(pixels + plane * area, width, height, &columns[plane % sides[2] * area]);
    if (appends || plane + 1 == planes)
    {
      Put(Mat_VarCreate(
            name, MAT_C_SINGLE, MAT_T_SINGLE, planes > 1 ? 3 : 2, sides.data(), columns.data(), MAT_F_DONT_COPY_DATA),
          appends && planes > 1);
    }
  }
}

void
MatWriter::Close()
{
  if (Mat_Close(m_File.release()) != 0 || !firstComplaint.empty())
  {
    throw Error("matio failed to finish it: " + firstComplaint);
  }
}
} // namespace itk::optics::io
