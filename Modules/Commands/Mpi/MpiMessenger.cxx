// SPDX-License-Identifier: Apache-2.0
// The only source that knows MPI. It is a library of its own, so that the program starts where MPI is missing.
#include "Commands/Mpi/Messenger.h"

#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <list>
#include <numeric>
#include <thread>

namespace itk::optics::cli
{
namespace
{
constexpr int         PostTag = 1;
constexpr int         GatherTag = 2;
constexpr std::size_t MostBytesAtOnce = std::size_t{ 1 } << 30; ///< MPI counts in int

/** MPI's own wait spins, which takes a core from a rank that still works. */
void
AwaitGently(MPI_Request & request)
{
  using namespace std::chrono_literals;
  const auto start = std::chrono::steady_clock::now();
  for (int isDone = 0; MPI_Test(&request, &isDone, MPI_STATUS_IGNORE) == MPI_SUCCESS && isDone == 0;)
  {
    const auto waited = std::chrono::steady_clock::now() - start;
    waited < 1ms ? std::this_thread::yield() : std::this_thread::sleep_for(waited < 100ms ? 50us : 1000us);
  }
}

/** Errors are left to MPI's default, which ends the job. */
class MpiMessenger final : public Messenger
{
public:
  MpiMessenger()
  {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &m_Rank);
    MPI_Comm_size(MPI_COMM_WORLD, &m_Size);
  }

  int
  Rank() const override
  {
    return m_Rank;
  }

  int
  Size() const override
  {
    return m_Size;
  }

  std::vector<std::string>
  Exchange(const std::string & own) override
  {
    const std::vector<std::uint64_t> sizes = SizesOfAll(own.size());
    const std::vector<int>           counts(sizes.begin(), sizes.end());
    std::vector<int>                 starts(m_Size + 1);
    std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
    std::string all(starts.back(), '\0');
    MPI_Allgatherv(
      own.data(), counts[m_Rank], MPI_BYTE, all.data(), counts.data(), starts.data(), MPI_BYTE, MPI_COMM_WORLD);
    std::vector<std::string> parts(m_Size);
    for (int rank = 0; rank < m_Size; ++rank)
    {
      parts[rank] = all.substr(starts[rank], counts[rank]);
    }
    return parts;
  }

  void
  Gather(const void * own, std::size_t bytes, void * all) override
  {
    const std::vector<std::uint64_t> sizes = SizesOfAll(bytes);
    std::vector<MPI_Request>         requests;
    const auto                       transfer = [&](auto start, auto * data, std::size_t size, int other) {
      for (std::size_t at = 0; at < size; at += MostBytesAtOnce)
      {
        const auto count = static_cast<int>(std::min(size - at, MostBytesAtOnce));
        start(data + at, count, MPI_BYTE, other, GatherTag, MPI_COMM_WORLD, &requests.emplace_back());
      }
    };
    if (m_Rank > 0)
    {
      transfer(MPI_Isend, static_cast<const char *>(own), bytes, 0);
    }
    else if (own != all && bytes > 0)
    {
      std::memcpy(all, own, bytes);
    }
    for (std::size_t rank = 1, at = bytes; m_Rank == 0 && rank < sizes.size(); at += sizes[rank++])
    {
      transfer(MPI_Irecv, static_cast<char *>(all) + at, sizes[rank], static_cast<int>(rank));
    }
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  }

  void
  Post(int receiver, std::string text) override
  {
    Posted & posted = m_Posted.emplace_back(Posted{ std::move(text), MPI_REQUEST_NULL });
    MPI_Isend(posted.text.data(),
              static_cast<int>(posted.text.size()),
              MPI_BYTE,
              receiver,
              PostTag,
              MPI_COMM_WORLD,
              &posted.request);
  }

  std::optional<Message>
  Poll() override
  {
    m_Posted.remove_if([](Posted & posted) {
      int isSent = 0;
      MPI_Test(&posted.request, &isSent, MPI_STATUS_IGNORE);
      return isSent != 0;
    });
    int        hasCome = 0;
    MPI_Status status{};
    // Open MPI looks for a match before it fetches what has arrived.
    for (int look = 0; look < 2 && hasCome == 0; ++look)
    {
      MPI_Iprobe(MPI_ANY_SOURCE, PostTag, MPI_COMM_WORLD, &hasCome, &status);
    }
    if (hasCome == 0)
    {
      return std::nullopt;
    }
    int bytes = 0;
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    Message message{ status.MPI_SOURCE, std::string(bytes, '\0') };
    MPI_Recv(message.text.data(), bytes, MPI_BYTE, message.sender, PostTag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return message;
  }

  void
  Close() override
  {
    std::for_each(m_Posted.begin(), m_Posted.end(), [](Posted & posted) { AwaitGently(posted.request); });
    MPI_Finalize();
  }

private:
  struct Posted
  {
    std::string text;
    MPI_Request request;
  };

  /** Here the ranks wait for each other. */
  std::vector<std::uint64_t>
  SizesOfAll(std::uint64_t own) const
  {
    std::vector<std::uint64_t> sizes(m_Size);
    MPI_Request                request = MPI_REQUEST_NULL;
    MPI_Iallgather(&own, 1, MPI_UINT64_T, sizes.data(), 1, MPI_UINT64_T, MPI_COMM_WORLD, &request);
    AwaitGently(request);
    return sizes;
  }

  int               m_Rank{};
  int               m_Size{};
  std::list<Posted> m_Posted;
};
} // namespace
} // namespace itk::optics::cli

extern "C" __attribute__((visibility("default"))) itk::optics::cli::Messenger *
                                                  ITK_OPTICS_OPEN_MESSENGER()
                                                  {
                                                    return new itk::optics::cli::MpiMessenger;
                                                  }
                                                  