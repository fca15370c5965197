// SPDX-License-Identifier: Apache-2.0
#include "Commands/Batch/Summary.h"

#include "Commands/Commands.h"
#include "Commands/Terminal.h"

#include <fstream>
#include <iomanip>

namespace itk::optics::cli
{
namespace
{
/** Puts the item's name before a message that lacks it. */
std::string
About(const Item & item, const std::string & message)
{
  const std::string & name = item.files.front();
  return message.find(name) == std::string::npos ? name + ": " + message : message;
}
} // namespace

Summary::Summary(const std::vector<Item> & items, const Naming & naming)
  : m_Items(items)
  , m_Naming(naming)
  , m_States(items.size(), State::NotStarted)
{}

void
Summary::Add(const Outcome & outcome)
{
  const Item & item = m_Items[outcome.number];
  m_States[outcome.number] = outcome.state == State::Fatal ? State::Failed : outcome.state;
  ++m_Ended;
  if (outcome.state == State::Done)
  {
    std::string line =
      Text('[', m_Ended, '/', m_Items.size(), "] ", item.files.front(), " -> ", m_Naming.OutputsOf(item).at("OUT"));
    std::for_each(outcome.lines.begin(), outcome.lines.end(), [&](const std::string & said) { line += "; " + said; });
    std::cout << line << '\n' << std::flush;
    for (const std::string & warning : outcome.warnings)
    {
      PrintDiagnostic("warning", About(item, warning));
    }
  }
  else if (outcome.state != State::Skipped)
  {
    const std::string & cause = outcome.failure.cause;
    m_Failures[outcome.number] = outcome.failure;
    if (outcome.state == State::Failed || m_FatalCauses.insert(cause).second)
    {
      PrintDiagnostic("error", outcome.state == State::Failed ? About(item, cause) : cause);
    }
  }
}

std::size_t
Summary::Count(State state) const
{
  return std::count(m_States.begin(), m_States.end(), state);
}

double
Summary::Seconds() const
{
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - m_Start).count();
}

int
Summary::Conclude(int ranks) const
{
  const auto isMisuse = [](const auto & entry) { return entry.second.status == 2; };
  if (m_Failures.size() == m_Ended && std::all_of(m_Failures.begin(), m_Failures.end(), isMisuse))
  {
    return 2;
  }
  const std::size_t left = Count(State::NotStarted);
  std::cout << Text(Count(State::Done),
                    " done, ",
                    Count(State::Skipped),
                    " skipped, ",
                    Count(State::Failed),
                    " failed",
                    left > 0 ? Text(", ", left, " not started") : "",
                    " in ",
                    std::fixed,
                    std::setprecision(1),
                    Seconds(),
                    " s",
                    ranks > 1 ? Text(" on ", ranks, " ranks") : "",
                    m_Failures.empty() ? "\n" : "; --resume does only what is missing\n")
            << std::flush;
  return m_Failures.empty() ? 0 : 1;
}

void
Summary::WriteReport(std::ostream & stream, Json head, const Records & records, int ranks) const
{
  const std::map<State, std::string> names{ { State::Done, "done" },
                                            { State::Skipped, "skipped" },
                                            { State::Failed, "failed" },
                                            { State::NotStarted, "not_started" } };
  for (const auto & [state, name] : names)
  {
    head[name] = Count(state);
  }
  head["ranks"] = ranks;
  head["seconds"]["total"] = Seconds();

  // The items go in one by one, before the head's closing brace, so that memory never holds all their reports.
  const std::string text = TextOf(head, 2);
  stream << text.substr(0, text.rfind("\n}")) << ",\n  \"items\": [";
  for (const Item & item : m_Items)
  {
    const State       state = m_States[item.number];
    const std::string output = m_Naming.OutputsOf(item).at("OUT");
    Json              entry{ { "inputs", item.files }, { "output", output }, { "status", names.at(state) } };
    if (state == State::Failed)
    {
      entry["error"] = m_Failures.at(item.number).cause;
    }
    else if (state != State::NotStarted)
    {
      entry["report"] = records.ReportOn(output);
    }
    stream << (item.number > 0 ? ",\n    " : "\n    ") << TextOf(entry);
  }
  stream << "\n  ]\n}\n";
}

void
Summary::WriteJointTable(std::ostream & stream, const std::string & title) const
{
  stream << JointTableStart << title;
  for (const Item & item : m_Items)
  {
    // CSV doubles a quote within quotes.
    const std::string & input = item.files.front();
    const std::string   name =
      input.find_first_of(",\"\n") == std::string::npos ? input : Text(std::quoted(input, '"', '"'));
    if (m_States[item.number] != State::Done && m_States[item.number] != State::Skipped)
    {
      stream << name << std::string(std::count(title.begin(), title.end(), ',') + 1, ',') << '\n';
      continue;
    }
    std::ifstream table(m_Naming.OutputsOf(item).at("OUT"));
    std::string   row;
    for (std::getline(table, row); std::getline(table, row);)
    {
      stream << name << ',' << row << '\n';
    }
  }
}
} // namespace itk::optics::cli
