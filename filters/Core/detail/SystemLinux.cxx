// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/System.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <sched.h>
#include <semaphore.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <fstream>
#include <utility>

namespace itk::optics::os
{
namespace
{
sem_t            stopSignals;
std::atomic<int> lastStopSignal{ 0 };
int              realStderr = STDERR_FILENO;

template <typename TResult>
TResult
Checked(TResult result)
{
  return result < 0 ? throw SystemError(errno) : result;
}

int
Descriptor(std::intptr_t handle)
{
  return static_cast<int>(handle);
}

/** The least cap on this process's control group and those above it. */
std::size_t
ControlGroupCap()
{
  std::size_t   bytes = SIZE_MAX;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);)
  {
    const bool isUnified = line.rfind("0::", 0) == 0;
    if (!isUnified && line.find(":memory:") == std::string::npos)
    {
      continue;
    }
    line += '/';
    for (std::size_t first = line.find('/'), end = first; end != std::string::npos; end = line.find('/', end + 1))
    {
      const std::string group = line.substr(first, end - first);
      std::ifstream     file(isUnified ? "/sys/fs/cgroup" + group + "/memory.max"
                                       : "/sys/fs/cgroup/memory" + group + "/memory.limit_in_bytes");
      if (std::size_t cap = 0; file >> cap)
      {
        bytes = std::min(bytes, cap);
      }
    }
  }
  return bytes;
}

std::vector<std::string>
StringsOfParent(const char * name)
{
  std::ifstream            file(Text("/proc/", getppid(), '/', name));
  std::vector<std::string> strings;
  for (std::string text; std::getline(file, text, '\0');)
  {
    strings.push_back(text);
  }
  return strings;
}

void
NoteStopSignal(int number)
{
  lastStopSignal = number;
  sem_post(&stopSignals);
}
} // namespace

File::File(const std::filesystem::path & path, Mode mode)
{
  constexpr int        create = O_WRONLY | O_CREAT;
  constexpr std::array flags{
    O_RDONLY, O_WRONLY, create | O_EXCL, create | O_EXCL, create | O_TRUNC, O_RDWR | O_CREAT
  };
  m_Handle = Checked(open(
    path.c_str(), flags.at(static_cast<std::size_t>(mode)) | O_CLOEXEC, mode == Mode::CreatePrivate ? 0600 : 0666));
}

File::~File()
{
  close(Descriptor(m_Handle));
}

std::uint64_t
File::Bytes() const
{
  return std::max<off_t>(lseek(Descriptor(m_Handle), 0, SEEK_END), 0);
}

bool
File::Read(std::uint64_t offset, std::size_t count, void * to) const
{
  for (std::size_t done = 0; done < count;)
  {
    const ssize_t got =
      pread(Descriptor(m_Handle), static_cast<char *>(to) + done, count - done, static_cast<off_t>(offset + done));
    if (got == 0)
    {
      return false;
    }
    done += got < 0 && errno == EINTR ? 0 : Checked(got);
  }
  return true;
}

void
File::Write(std::uint64_t offset, std::string_view bytes) const
{
  for (std::size_t done = 0; done < bytes.size();)
  {
    done += Checked(pwrite(Descriptor(m_Handle), &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done)));
  }
}

void
File::Resize(std::uint64_t bytes) const
{
  Checked(ftruncate(Descriptor(m_Handle), static_cast<off_t>(bytes)));
}

void
File::Sync() const
{
  Checked(fsync(Descriptor(m_Handle)));
}

std::shared_ptr<void>
File::Map(std::size_t bytes) const
{
  const auto map = [](void * at, std::size_t length, int flags, int descriptor) {
    void * start = mmap(at, length, PROT_READ, MAP_PRIVATE | flags, descriptor, 0);
    return start == MAP_FAILED ? throw SystemError(errno) : start;
  };
  std::shared_ptr<void> zeros(map(nullptr, bytes, MAP_ANONYMOUS, -1), [bytes](void * start) { munmap(start, bytes); });
  map(zeros.get(), std::min<std::size_t>(bytes, Bytes()), MAP_FIXED, Descriptor(m_Handle));
  return zeros;
}

void
File::LockShared() const
{
  flock(Descriptor(m_Handle), LOCK_SH);
}

bool
File::TryLockAlone() const
{
  return flock(Descriptor(m_Handle), LOCK_EX | LOCK_NB) == 0;
}

std::optional<std::pair<std::int64_t, std::int64_t>>
SizeAndTimeOf(const std::string & path)
{
  struct stat status{};
  if (stat(path.c_str(), &status) != 0)
  {
    return {};
  }
  return std::pair(status.st_size, std::int64_t{ status.st_mtim.tv_sec } * 1'000'000'000 + status.st_mtim.tv_nsec);
}

void
RequireWritable(const std::filesystem::path & file)
{
  Checked(access(file.c_str(), W_OK));
}

bool
MayList(const std::string & folder)
{
  return access(folder.c_str(), R_OK | X_OK) == 0;
}

std::vector<std::string>
Glob(const std::string & pattern)
{
  glob_t                                            found{};
  const std::unique_ptr<glob_t, void (*)(glob_t *)> owner(&found, globfree);
  if (glob(pattern.c_str(), GLOB_BRACE | GLOB_NOSORT | GLOB_TILDE, nullptr, &found) != 0)
  {
    return {};
  }
  return { found.gl_pathv, found.gl_pathv + found.gl_pathc };
}

bool
MatchesPattern(const std::string & path, const std::string & pattern)
{
  return fnmatch(pattern.c_str(), path.c_str(), FNM_PATHNAME) == 0;
}

std::size_t
MemoryLimit()
{
  static const std::size_t groupCap = ControlGroupCap();
  std::size_t bytes = std::min(groupCap, static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE));
  for (const auto resource : { RLIMIT_AS, RLIMIT_DATA })
  {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0)
    {
      bytes = std::min<std::size_t>(bytes, limit.rlim_cur);
    }
  }
  return bytes;
}

std::size_t
PeakMemory()
{
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<std::size_t>(usage.ru_maxrss) * 1024;
}

void *
AllocateAligned(std::size_t bytes, std::size_t alignment)
{
  constexpr std::size_t hugePage = std::size_t{ 2 } << 20;
  const bool            isHuge = bytes >= 2 * hugePage;
  void *                memory = nullptr;
  if (posix_memalign(&memory, isHuge ? hugePage : alignment, bytes) != 0)
  {
    return nullptr;
  }
  if (isHuge)
  {
    madvise(memory, bytes, MADV_HUGEPAGE);
  }
  return memory;
}

void
FreeAligned(void * memory) noexcept
{
  std::free(memory);
}

bool
HasGpuDevice()
{
  return access("/dev/nvidia-uvm", R_OK) == 0 || access("/dev/nvidia0", R_OK) == 0 || access("/dev/dxg", R_OK) == 0;
}

bool
LacksGpuKernelModule()
{
  const auto isCard = [](const std::filesystem::path & device) {
    std::string vendor;
    std::string kind;
    std::ifstream(device / "vendor") >> vendor;
    std::ifstream(device / "class") >> kind;
    return vendor == "0x10de" && kind.rfind("0x03", 0) == 0;
  };
  std::error_code ignored;
  return access("/proc/driver/nvidia", F_OK) != 0 &&
         std::any_of(std::filesystem::directory_iterator("/sys/bus/pci/devices", ignored), {}, isCard);
}

void *
OpenLibrary(const std::string & name, bool isGlobal)
{
  void * library = dlopen(name.c_str(), RTLD_NOW | (isGlobal ? RTLD_GLOBAL : RTLD_LOCAL));
  return library ? library : throw Error(dlerror());
}

void *
FindSymbol(void * library, const char * name)
{
  return dlsym(library ? library : RTLD_DEFAULT, name);
}

std::filesystem::path
BinaryHolding(const void * address)
{
  Dl_info holder{};
  dladdr(address, &holder);
  // The loader knows a program only by the name that it was started with.
  const bool      isProgram = !holder.dli_fname || std::string_view(holder.dli_fname) == program_invocation_name;
  std::error_code ignored;
  return isProgram ? OwnProgram() : std::filesystem::absolute(holder.dli_fname, ignored);
}

std::filesystem::path
OwnProgram()
{
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored);
}

void
BecomeProgram(std::vector<std::string> words)
{
  std::vector<char *> arguments(words.size() + 1);
  std::transform(words.begin(), words.end(), arguments.begin(), [](std::string & word) { return word.data(); });
  execvp(arguments.front(), arguments.data());
  throw SystemError(errno);
}

void
SetVariableIfUnset(const char * name, const char * value)
{
  setenv(name, value, 0);
}

std::int64_t
ProcessId()
{
  return getpid();
}

std::vector<std::string>
ArgumentsOfParent()
{
  return StringsOfParent("cmdline");
}

std::vector<std::string>
EnvironmentOfParent()
{
  return StringsOfParent("environ");
}

std::string
MachineName()
{
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

Cores
AllowedCores()
{
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof(allowed), &allowed);
  Cores cores;
  for (std::size_t core = 0; core < cores.size(); ++core)
  {
    cores[core] = CPU_ISSET(core, &allowed) != 0;
  }
  return cores;
}

void
CatchStopSignals()
{
  sem_init(&stopSignals, 0, 0);
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int number : { SIGINT, SIGTERM, SIGHUP })
  {
    struct sigaction action{};
    if (sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN)
    {
      action.sa_handler = NoteStopSignal;
      action.sa_flags = SA_RESTART;
      sigaction(number, &action, nullptr);
    }
  }
}

bool
TakeStopSignal(bool waits)
{
  while (waits && sem_wait(&stopSignals) != 0)
  {
  }
  return waits || sem_trywait(&stopSignals) == 0;
}

int
LastStopSignal()
{
  return lastStopSignal;
}

void
MuteStderr(bool isMuted)
{
  if (!isMuted && realStderr != STDERR_FILENO)
  {
    dup2(realStderr, STDERR_FILENO);
    close(std::exchange(realStderr, STDERR_FILENO));
  }
  if (const int nowhere = isMuted ? open("/dev/null", O_WRONLY | O_CLOEXEC) : -1; nowhere >= 0)
  {
    if (const int saved = dup(STDERR_FILENO); saved >= 0)
    {
      realStderr = saved;
      dup2(nowhere, STDERR_FILENO);
    }
    close(nowhere);
  }
}

void
WriteToStderr(const std::string & text)
{
  dprintf(realStderr, "%s", text.c_str());
}

bool
StderrIsTerminal()
{
  return isatty(realStderr) != 0;
}

std::time_t
SecondsSince1970(std::tm date)
{
  return timegm(&date);
}

std::optional<std::tm>
UtcDate(std::time_t secondsSince1970)
{
  std::tm date{};
  return gmtime_r(&secondsSince1970, &date) ? std::optional(date) : std::nullopt;
}
} // namespace itk::optics::os
