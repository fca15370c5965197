// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSystem_h
#define itkOpticsSystem_h

#include "Core/detail/Error.h"

#include <bitset>
#include <cstdint>
#include <ctime>
#include <filesystem>
#include <memory>
#include <optional>
#include <system_error>
#include <vector>

/** All that is asked of the operating system beyond the standard library. A port replaces SystemLinux.cxx. */
namespace itk::optics::os
{
class SystemError : public Error
{
public:
  explicit SystemError(int errorNumber)
    : Error(std::generic_category().message(errorNumber))
    , number(errorNumber)
  {}

  int number; ///< as errno has it
};

/** Any number of threads may read and write it at a time. Its failures are SystemErrors. */
class File
{
public:
  enum class Mode : std::uint8_t
  {
    Read,
    Change,        ///< writes to one that exists
    Create,        ///< fails if it exists
    CreatePrivate, ///< as Create, and other users cannot read it
    Replace,
    Share ///< for its locks; makes it if need be
  };

  File(const std::filesystem::path & path, Mode mode);
  File(const File &) = delete;
  File &
  operator=(const File &) = delete;
  ~File();

  std::uint64_t
  Bytes() const;

  /** False if the file ends too early. */
  bool
  Read(std::uint64_t offset, std::size_t count, void * to) const;

  void
  Write(std::uint64_t offset, std::string_view bytes) const;

  void
  Resize(std::uint64_t bytes) const;

  /** Returns when the disk has it. */
  void
  Sync() const;

  /** Its contents and then zeros, `bytes` in all, to be read only. It outlives this object. */
  std::shared_ptr<void>
  Map(std::size_t bytes) const;

  /** Waits for it. Where the file system has no locks, this does nothing and TryLockAlone fails. */
  void
  LockShared() const;

  bool
  TryLockAlone() const;

private:
  std::intptr_t m_Handle;
};

/** The bytes of a file or a folder, and the time of its last change in nanoseconds since 1970. */
std::optional<std::pair<std::int64_t, std::int64_t>>
SizeAndTimeOf(const std::string & path);

void
RequireWritable(const std::filesystem::path & file);

bool
MayList(const std::string & folder);

/** The paths that a shell's pattern matches, with its braces and tilde, in any order. */
std::vector<std::string>
Glob(const std::string & pattern);

bool
MatchesPattern(const std::string & path, const std::string & pattern);

/** The least of the machine's memory and of the caps on this process, as ulimit, a container or Slurm sets them. */
std::size_t
MemoryLimit();

std::size_t
PeakMemory();

/** Null if there is none. A walk down a column touches a new small page with every pixel, so images get huge pages. */
void *
AllocateAligned(std::size_t bytes, std::size_t alignment);

void
FreeAligned(void * memory) noexcept;

constexpr const char * CudaDriver = "libcuda.so.1";

/** Whether NVIDIA's driver offers a GPU. It is not started, since the children of a later fork could not use it. */
bool
HasGpuDevice();

/** Whether the machine has a card of NVIDIA's, and no driver is running. */
bool
LacksGpuKernelModule();

/** It is never closed. Throws the loader's complaint as an Error. Others can link to a global one. */
void *
OpenLibrary(const std::string & name, bool isGlobal = false);

/** Null if it is missing. Without a library, all that are loaded are searched. */
void *
FindSymbol(void * library, const char * name);

/** The file of the library or the program in which this address lies. */
std::filesystem::path
BinaryHolding(const void * address);

std::filesystem::path
OwnProgram();

/** Becomes the program that the first word names. Throws a SystemError if it cannot. */
[[noreturn]] void
BecomeProgram(std::vector<std::string> words);

void
SetVariableIfUnset(const char * name, const char * value);

std::int64_t
ProcessId();

std::vector<std::string>
ArgumentsOfParent();

/** Each as NAME=VALUE. */
std::vector<std::string>
EnvironmentOfParent();

std::string
MachineName();

using Cores = std::bitset<1024>;

Cores
AllowedCores();

/** From now on Ctrl-C, a request to end and a hang-up are noted and do not end the process, unless they are ignored. A
 * file that outgrows its limit is then an error like a full disk. */
void
CatchStopSignals();

/** Takes one that has been noted. Returns false if there is none and it is not to wait. */
bool
TakeStopSignal(bool waits);

/** Its number, or zero. */
int
LastStopSignal();

/** While it is muted, only WriteToStderr gets through. The caller serialises these three. */
void
MuteStderr(bool isMuted);

void
WriteToStderr(const std::string & text);

bool
StderrIsTerminal();

/** Of a date in UTC. */
std::time_t
SecondsSince1970(std::tm date);

std::optional<std::tm>
UtcDate(std::time_t secondsSince1970);
} // namespace itk::optics::os

#endif
