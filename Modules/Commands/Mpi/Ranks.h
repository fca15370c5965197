// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsRanks_h
#define itkOpticsRanks_h

#include "Commands/Failure.h"
#include "Commands/Mpi/Messenger.h"

#include <functional>

namespace itk::optics::cli
{
/** The ranks that run one command, or a process by itself. They succeed or fail together: one that fails tells the
 * others at their next exchange, so that none waits for it. */
class Ranks final : public Peers
{
public:
  /** Joins the other ranks if a launcher has started them with the same `words`, and takes this one's share of the
   * machine's cores and GPUs. A batch throws if it cannot join them, since each would do all of it. */
  Ranks(const std::vector<std::string> & words, bool isBatch);

  /** Runs `work` on every rank, and leaves MPI. If any has failed, rank 0 throws that failure and the others return. */
  void
  Run(const std::function<void()> & work);

  int
  Rank() const override
  {
    return m_Messenger ? m_Messenger->Rank() : 0;
  }

  int
  Size() const override
  {
    return m_Messenger ? m_Messenger->Size() : 1;
  }

  std::vector<std::string>
  Exchange(const std::string & own) override;

  void
  Gather(const void * own, std::size_t bytes, void * all) override;

  /** Null for a process by itself. */
  Messenger *
  GetMessenger() const
  {
    return m_Messenger.get();
  }

  int
  RanksOnThisMachine() const
  {
    return m_RanksHere;
  }

private:
  /** Where a rank is. All must be at the same, or they have parted ways. */
  enum class Stage : char
  {
    Working = 'w',
    Finished = 'f',
    Failed = 'x'
  };

  void
  ShareMachine();

  /** Sets m_Failure unless all are at `stage`. */
  std::vector<std::string>
  Meet(Stage stage, const std::string & own);

  std::unique_ptr<Messenger> m_Messenger;
  std::optional<Failure>     m_Failure;
  int                        m_RanksHere{ 1 };
};
} // namespace itk::optics::cli

#endif
