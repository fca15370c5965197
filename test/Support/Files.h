// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFiles_h
#define itkOpticsFiles_h

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <set>

namespace itk::optics::test
{
/** What a file holds that passes for a result, and so may be replaced. */
constexpr const char * EarlierResult = "made by itk-optics hologram";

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

  /** Nothing for a subfolder that is not there. */
  std::set<std::string>
  Names(const std::string & subfolder = "") const;

  struct Outcome
  {
    int         status{}; ///< or minus the signal that ended it
    std::string out;
    std::string err;
  };

  /** Runs itk-optics in this folder. The shell reads `arguments`, and runs `before` first. `launcher` comes before the
   * program's name. */
  Outcome
  Run(const std::string & arguments, const std::string & before = "true", const std::string & launcher = "") const;

private:
  std::filesystem::path m_Path;
};

/** As Folder::Run, but in the background. It is killed if it is not waited for. */
class RunningProgram
{
public:
  RunningProgram(const Folder &      folder,
                 const std::string & arguments,
                 const std::string & before = "true",
                 const std::string & launcher = "");
  RunningProgram(const RunningProgram &) = delete;
  RunningProgram &
  operator=(const RunningProgram &) = delete;
  ~RunningProgram();

  void
  Signal(int number) const;

  /** Waits until `holds`. False if the program ends first. */
  bool
  Await(const std::function<bool()> & holds) const;

  Folder::Outcome
  Wait();

private:
  Folder m_Streams;
  int    m_Process{};
};

/** Sanitizers reserve terabytes of addresses, and keep freed memory. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool IsSanitized = true;
#else
constexpr bool IsSanitized = false;
#endif
} // namespace itk::optics::test

#endif
