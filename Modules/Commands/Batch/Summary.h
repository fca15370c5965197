// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSummary_h
#define itkOpticsSummary_h

#include "Commands/Batch/Naming.h"
#include "Commands/Batch/Records.h"

#include <set>

namespace itk::optics::cli
{
/** Tells the user of each outcome of a batch, and of all at the end. */
class Summary
{
public:
  /** Both must outlive it. */
  Summary(const std::vector<Item> & items, const Naming & naming);

  void
  Add(const Outcome & outcome);

  /** Whether no further item is to start. */
  bool
  IsStopped() const
  {
    return !m_FatalCauses.empty();
  }

  /** Prints the sums, and returns the exit status. */
  int
  Conclude(int ranks) const;

  /** Adds the sums to `head`, and writes it with an entry for each item. */
  void
  WriteReport(std::ostream & stream, Json head, const Records & records, int ranks) const;

  /** Writes the rows of all items' tables under one title, each behind its input's name. An item that has failed gets
   * an empty row. */
  void
  WriteJointTable(std::ostream & stream, const std::string & title) const;

private:
  using State = Outcome::State;

  std::size_t
  Count(State state) const;

  double
  Seconds() const;

  const std::vector<Item> &             m_Items;
  const Naming &                        m_Naming;
  std::vector<State>                    m_States;
  std::map<std::size_t, Failure>        m_Failures;
  std::set<std::string>                 m_FatalCauses;
  std::size_t                           m_Ended{};
  std::chrono::steady_clock::time_point m_Start{ std::chrono::steady_clock::now() };
};
} // namespace itk::optics::cli

#endif
