// SPDX-License-Identifier: Apache-2.0
#include "Core/Staging.h"

#include "Core/CudaContext.h"
#include "Core/Diagnostics.h"
#include "Core/detail/Threads.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <future>
#include <vector>

namespace itk::optics::cuda
{
namespace
{
constexpr std::size_t PieceBytes = std::size_t{ 2 } << 20;
constexpr std::size_t LeastBytes = 2 * PieceBytes; // below that, waking the threads takes what they gain
constexpr std::size_t MostLanes = 12;

constexpr std::size_t MailboxBytes = std::size_t{ 128 } << 10;
constexpr int         CopyThreads = 256;

template <typename TWord>
__global__ void
CopyWords(const TWord * from, TWord * to, int count)
{
  if (const int i = blockIdx.x * CopyThreads + threadIdx.x; i < count)
  {
    to[i] = from[i];
  }
}

bool
IsOrdinary(const void * memory)
{
  cudaPointerAttributes attributes{};
  Check(cudaPointerGetAttributes(&attributes, memory), "look at host memory");
  return attributes.type == cudaMemoryTypeUnregistered;
}
} // namespace

bool
CopyByKernel(void * to, const void * from, std::size_t bytes, cudaStream_t stream)
{
  constexpr std::size_t mostBytes = std::size_t{ 64 } << 20;
  const std::uintptr_t  bits = bytes | reinterpret_cast<std::uintptr_t>(from) | reinterpret_cast<std::uintptr_t>(to);
  const auto            copy = [&](auto word) {
    using Word = decltype(word);
    const auto               count = static_cast<int>(bytes / sizeof(Word));
    const cudaLaunchConfig_t config{ dim3((count - 1) / CopyThreads + 1), dim3(CopyThreads), 0, stream, nullptr, 0 };
    Check(cudaLaunchKernelEx(&config, CopyWords<Word>, static_cast<const Word *>(from), static_cast<Word *>(to), count),
          "start a kernel");
    LogKernel(reinterpret_cast<const void *>(CopyWords<Word>));
  };
  if (bytes == 0 || bytes > mostBytes || bits % sizeof(int) != 0)
  {
    return false;
  }
  bits % sizeof(int4) == 0 ? copy(int4{}) : copy(int{});
  return true;
}

Mailbox::~Mailbox()
{
  cudaFreeHost(m_Memory);
}

bool
Mailbox::Fetch(void * to, const void * from, std::size_t bytes, cudaStream_t stream)
{
  if (bytes > MailboxBytes)
  {
    return false;
  }
  if (!m_Memory && cudaHostAlloc(&m_Memory, MailboxBytes, cudaHostAllocMapped) != cudaSuccess)
  {
    cudaGetLastError();
    return false;
  }
  if (!CopyByKernel(m_Memory, from, bytes, stream))
  {
    return false;
  }
  Check(cudaStreamSynchronize(stream), "finish its work");
  std::memcpy(to, m_Memory, bytes);
  return true;
}

bool
CopyInStages(int ordinal, void * to, const void * from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream)
{
  static std::mutex        mutex;
  static void *            pinned = nullptr; // kept for the life of the process
  static const std::size_t lanes = std::min<std::size_t>(std::thread::hardware_concurrency(), MostLanes);
  const DeviceScope        scope(ordinal);
  const bool               uploads = kind == cudaMemcpyHostToDevice;
  if (bytes < LeastBytes || lanes < 2 || !IsOrdinary(uploads ? from : to))
  {
    return false;
  }
  const std::unique_lock lock(mutex, std::try_to_lock);
  if (!lock || (!pinned && cudaHostAlloc(&pinned, lanes * PieceBytes, cudaHostAllocPortable) != cudaSuccess))
  {
    cudaGetLastError();
    return false;
  }

  const std::size_t        step = bytes < 16 * PieceBytes ? PieceBytes / 2 : PieceBytes;
  std::atomic<std::size_t> next{ 0 };
  const auto               work = [&](void * piece) {
    const DeviceScope own(ordinal);
    cudaEvent_t       event{};
    Check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "create an event");
    const std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)> owner(event, cudaEventDestroy);
    for (std::size_t at = next.fetch_add(step); at < bytes; at = next.fetch_add(step))
    {
      const std::size_t count = std::min(step, bytes - at);
      void * const      target = static_cast<char *>(to) + at;
      const void *      source = static_cast<const char *>(from) + at;
      source = uploads ? std::memcpy(piece, source, count) : source;
      Check(cudaMemcpyAsync(uploads ? target : piece, source, count, kind, stream), "copy an image");
      Check(cudaEventRecord(event, stream), "record an event");
      Check(cudaEventSynchronize(event), "copy an image");
      std::memcpy(target, piece, uploads ? 0 : count);
    }
  };
  static auto & threads = *new std::array<BackgroundThread, MostLanes - 1>; // they wait for the life of the process
  std::vector<std::future<void>> shares;
  shares.reserve(lanes);
  shares.push_back(std::async(std::launch::deferred, work, pinned)); // this thread's own
  try
  {
    for (std::size_t lane = 1; lane < std::min(lanes, bytes / step + 1); ++lane)
    {
      shares.push_back(threads[lane - 1].Submit([&, lane] { work(static_cast<char *>(pinned) + lane * PieceBytes); }));
    }
  }
  catch (const std::exception &) // NOLINT(bugprone-empty-catch)
  {
    // The others do the share of a thread that cannot start.
  }
  std::for_each(shares.begin(), shares.end(), std::mem_fn(&std::future<void>::wait));
  std::for_each(shares.begin(), shares.end(), std::mem_fn(&std::future<void>::get));
  return true;
}
} // namespace itk::optics::cuda
