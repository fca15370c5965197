// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsMatWriter_h
#define itkOpticsMatWriter_h

#include <memory>
#include <mutex>
#include <string>
#include <vector>

struct _mat_t; // NOLINT(bugprone-reserved-identifier): matio's name
struct matvar_t;

namespace itk::optics::io
{
/** Writes the variables of a new MAT file. All throws an Error that names the cause but not the file. */
class MatWriter
{
public:
  /** Version 5, or 7.3 if a variable has more bytes than that allows. The comment goes into the header, which has
   * room for 90 letters. */
  MatWriter(const std::string & path, std::size_t largestBytes, const std::string & comment = {});

  /** As a column. */
  void
  Write(const char * name, std::vector<double> values);

  void
  WriteText(const char * name, std::string text);

  void
  WriteStruct(const char * name, const std::vector<std::pair<const char *, std::vector<double>>> & columns);

  /** Planes that are stored row by row, as rows x columns x planes. */
  void
  Write(const char * name, const float * pixels, std::size_t width, std::size_t height, std::size_t planes);

  void
  Close();

private:
  /** Writes and frees. It appends along the third axis. */
  void
  Put(matvar_t * created, bool appends = false);

  std::unique_lock<std::recursive_mutex>     m_Lock;
  std::unique_ptr<_mat_t, int (*)(_mat_t *)> m_File;
};
} // namespace itk::optics::io

#endif
