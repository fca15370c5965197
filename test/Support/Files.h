// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFiles_h
#define itkOpticsFiles_h

#include <gtest/gtest.h>

#include <filesystem>
#include <set>

namespace itk::optics::test
{
/** A temporary folder, with a space and an accent in its name. */
class Folder
{
public:
  Folder();
  Folder(const Folder &) = delete;
  Folder &
  operator=(const Folder &) = delete;
  ~Folder();

  std::string
  operator/(const std::string & name) const
  {
    return m_Path / name;
  }

  /** Returns the file's path. */
  std::string
  Write(const std::string & name, const std::string & bytes) const;

  std::string
  Read(const std::string & name) const;

  std::set<std::string>
  Names() const;

  struct Outcome
  {
    int         status{};
    std::string out;
    std::string err;
  };

  /** Runs itk-optics in this folder. The shell reads `arguments`, and runs `before` first. */
  Outcome
  Run(const std::string & arguments, const std::string & before = "true") const;

private:
  std::filesystem::path m_Path;
};
} // namespace itk::optics::test

#endif
