// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsArguments_h
#define itkOpticsArguments_h

#include "Core/detail/Error.h"
#include "Options/Parameter.h"

#include <algorithm>

namespace itk::optics::cli
{
/** The words after a -- are no options, whatever they look like. */
inline auto
EndOfOptions(const std::vector<std::string> & words)
{
  return std::find(words.begin(), words.end(), "--");
}

/** A command line, parsed and checked against a table of parameters, with the defaults filled in. */
class Arguments
{
public:
  /** Throws UsageError. */
  Arguments(const Parameters & parameters, const std::vector<std::string> & words);

  bool
  Has(const std::string & name) const
  {
    return m_Values.count(name) > 0;
  }

  /** Whether it is there, and other than its default. */
  bool
  IsSet(const std::string & name) const
  {
    return Has(name) && !m_Values.at(name).isDefault;
  }

  /** Whether it is there, and one of these words. */
  bool
  Is(const std::string & name, const std::vector<std::string> & words) const
  {
    return Has(name) && std::find(words.begin(), words.end(), Word(name)) != words.end();
  }

  const std::vector<std::string> &
  Texts(const std::string & name) const
  {
    return m_Values.at(name).texts;
  }

  const std::string &
  Word(const std::string & name) const
  {
    return Texts(name).front();
  }

  /** Lengths are in millimetres, and sizes in bytes. */
  const std::vector<double> &
  Numbers(const std::string & name) const
  {
    return m_Values.at(name).numbers;
  }

  double
  Number(const std::string & name) const
  {
    return Numbers(name).front();
  }

  template <typename TNumber>
  TNumber
  NumberOr(const std::string & name, TNumber fallback) const
  {
    return Has(name) ? static_cast<TNumber>(Number(name)) : fallback;
  }

  /** The options that are swept, in their order. Each is there with all its values, and one term of a list is an option
   * of its own, such as zernike-osa:12. */
  const Parameters &
  Swept() const
  {
    return m_Swept;
  }

  /** Gives a parameter other files, or with none takes it away. */
  void
  SetFiles(const std::string & name, std::vector<std::string> paths)
  {
    m_Values.erase(name);
    if (!paths.empty())
    {
      m_Values[name].texts = std::move(paths);
    }
  }

private:
  struct Value
  {
    std::vector<std::string> texts;
    std::vector<double>      numbers;
    bool                     isDefault{};
  };

  /** Sets the defaults. `swallowed` tells why a positional argument may be missing. */
  void
  Complete(const Parameters & parameters, const std::string & swallowed);

  void
  SetPositionals(const Parameters & parameters, const std::vector<std::string> & words);

  void
  Set(const Parameter & parameter, std::vector<std::string> texts);

  void
  AddSweep(const Parameters & parameters, const Parameter & sweep, const std::string & text);

  std::map<std::string, Value> m_Values;
  Parameters                   m_Swept;
};
} // namespace itk::optics::cli

#endif
