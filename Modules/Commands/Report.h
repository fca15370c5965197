// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsReport_h
#define itkOpticsReport_h

#include "Commands/Arguments.h"

#include <memory>
#include <variant>

namespace itk::optics::cli
{
/** What --report writes: a JSON object. */
class Report
{
public:
  /** Starts with the command, the version and the parameters, lengths in millimetres. */
  Report(const std::string & command, const Parameters & parameters, const Arguments & arguments);
  Report(const Report &) = delete;
  Report &
  operator=(const Report &) = delete;
  ~Report();

  using Value = std::variant<bool,
                             double,
                             std::size_t,
                             std::string,
                             std::vector<double>,
                             std::vector<std::size_t>,
                             std::vector<std::string>>;

  /** A slash in `key` goes into an object. A number that is not finite becomes null. */
  void
  Set(const std::string & key, const Value & value);

  /** An entry at the top level as plain text: numbers between commas, sentences between semicolons. Empty if absent. */
  std::string
  TextOf(const std::string & key) const;

  std::string
  ToJson() const;

private:
  struct Document;
  std::unique_ptr<Document> m_Document;
};
} // namespace itk::optics::cli

#endif
