// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsMatFile_h
#define itkOpticsMatFile_h

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

struct _mat_t; // NOLINT(bugprone-reserved-identifier): matio's name
struct matvar_t;

/** MATLAB's files, through matio. All throws an Error that names the cause but not the file. */
namespace itk::optics::io
{
/** A variable, or a field of one. It may be missing, when using it is an Error that names it. */
class MatValue
{
public:
  /** Whether it is there, and not empty. */
  explicit
  operator bool() const;

  /** Missing unless this is a struct with that field. */
  MatValue
  operator[](const std::string & field) const;

  const std::string &
  Name() const
  {
    return m_Name;
  }

  /** The first is the number of rows. Beyond the last there is 1. */
  std::size_t
  Side(int axis) const;

  std::size_t
  Count() const;

  /** Whether it is there, and an array of numbers. */
  bool
  HasNumbers() const;

  bool
  IsInteger() const;

  bool
  IsComplex() const;

  double
  Number() const;

  /** In MATLAB's order, columns first. */
  std::vector<double>
  Numbers() const;

  /** Calls use(slice, values) for each matrix along the axes after the second, with its values row by row. */
  void
  ForEachSlice(const std::function<void(std::size_t, const std::vector<float> &)> & use, bool imaginary = false) const;

private:
  friend class MatFile;

  const matvar_t &
  Numeric() const;

  std::string               m_Name;
  std::shared_ptr<matvar_t> m_Variable;
  std::shared_ptr<_mat_t>   m_Unread; ///< the file, if the numbers are still in it
};

class MatFile
{
public:
  explicit MatFile(const std::string & path);

  /** A large cube stays in the file until ForEachSlice reads it. */
  MatValue
  operator[](const std::string & name) const;

  /** The first of two that is there. */
  MatValue
  Either(const std::string & name, const std::string & other) const;

  /** The names of the numeric arrays that have two sides above 4. */
  std::vector<std::string>
  Images() const;

  /** "it holds a, b and c", and what kind of ISET file that is. */
  std::string
  DescribeContents() const;

private:
  std::shared_ptr<_mat_t>  m_File;
  std::vector<std::string> m_Names;
};

/** ISET's struct optics, by itself or in an optical image. */
MatValue
OpticsIn(const MatFile & file);
} // namespace itk::optics::io

#endif
