// SPDX-License-Identifier: Apache-2.0
#include "Commands/Mpi/Ranks.h"

#include "Commands/Mpi/Launcher.h"
#include "Core/detail/Accelerator.h"
#include "Core/detail/Error.h"
#include "Core/detail/System.h"
#include "itkMultiThreaderBase.h"

#include <array>

namespace itk::optics::cli
{
namespace
{
/** The words but for those in which the ranks of one job may differ. */
std::string
TaskOf(const std::vector<std::string> & words)
{
  std::string task;
  for (std::size_t i = 0; i < words.size(); ++i)
  {
    const std::string flag = words[i].substr(0, words[i].find('='));
    if (flag == "--backend" || flag == "--jobs")
    {
      i += flag == words[i] ? 1 : 0;
    }
    else
    {
      task += words[i] + '\0';
    }
  }
  return Text(std::hash<std::string>()(task));
}

struct RankPlace
{
  std::array<char, 256> machine;
  os::Cores             cores;
};
} // namespace

Ranks::Ranks(const std::vector<std::string> & words, bool isBatch)
{
  if (LaunchedRanks() == 1 || (!isBatch && (!IsWholeRank(words) || !WhyNoMpi().empty())))
  {
    return;
  }
  try
  {
    m_Messenger = OpenMessenger();
  }
  catch (const Error & error)
  {
    if (isBatch)
    {
      throw Error(Text(
        LaunchedRanks(), " ranks cannot share the batch: ", error.what(), " (with ITKOPTICS_MPI=0 each works alone)"));
    }
    return;
  }
  ShareMachine();
  if (const std::string task = TaskOf(words); m_Messenger->Exchange(task) != std::vector(m_Messenger->Size(), task))
  {
    std::exchange(m_Messenger, nullptr)->Close();
  }
}

void
Ranks::ShareMachine()
{
  RankPlace own{};
  os::MachineName().copy(own.machine.data(), own.machine.size());
  own.cores = os::AllowedCores();
  const std::vector<RankPlace> places = m_Messenger->Join(std::vector{ own });
  int                          sharers = 0;
  m_RanksHere = 0;
  for (int rank = 0; rank < m_Messenger->Size(); ++rank)
  {
    if (rank == m_Messenger->Rank())
    {
      TakeAcceleratorInTurn(m_RanksHere);
    }
    if (places[rank].machine == own.machine)
    {
      sharers += (own.cores & places[rank].cores).any() ? 1 : 0;
      ++m_RanksHere;
    }
  }
  if (sharers > 0 && !std::getenv("ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS"))
  {
    MultiThreaderBase::SetGlobalDefaultNumberOfThreads(std::max(1, static_cast<int>(own.cores.count()) / sharers));
  }
}

std::vector<std::string>
Ranks::Meet(Stage stage, const std::string & own)
{
  std::vector<std::string> all = m_Messenger->Exchange(static_cast<char>(stage) + own);
  const auto               isAt = [](Stage wanted) {
    return [=](const std::string & part) { return part[0] == static_cast<char>(wanted); };
  };
  if (const auto failed = std::find_if(all.begin(), all.end(), isAt(Stage::Failed)); failed != all.end())
  {
    const auto rank = failed - all.begin();
    m_Failure = { (*failed)[1] - '0', (rank > 0 ? Text("rank ", rank, ": ") : "") + failed->substr(2) };
  }
  else if (!std::all_of(all.begin(), all.end(), isAt(stage)))
  {
    m_Failure = { 1, "the ranks do not do the same work; they need the same files" };
  }
  std::for_each(all.begin(), all.end(), [](std::string & part) { part.erase(0, 1); });
  return all;
}

std::vector<std::string>
Ranks::Exchange(const std::string & own)
{
  std::vector all{ own };
  if (m_Messenger && !m_Failure)
  {
    all = Meet(Stage::Working, own);
  }
  if (m_Failure)
  {
    m_Failure->Throw();
  }
  return all;
}

void
Ranks::Gather(const void * own, std::size_t bytes, void * all)
{
  Exchange({});
  (m_Messenger ? *m_Messenger : Peers::Alone()).Gather(own, bytes, all);
}

void
Ranks::Run(const std::function<void()> & work)
{
  if (!m_Messenger)
  {
    work();
    return;
  }
  try
  {
    work();
    Meet(Stage::Finished, {});
  }
  catch (const std::exception &)
  {
    if (const Failure own = Failure::Current(); !m_Failure)
    {
      Meet(Stage::Failed, Text(own.status, own.cause));
    }
  }
  m_Messenger->Close();
  // Were another rank to end with a failure first, the launcher would stop rank 0 before it has said why.
  if (m_Failure && Rank() == 0)
  {
    m_Failure->Throw();
  }
}
} // namespace itk::optics::cli
